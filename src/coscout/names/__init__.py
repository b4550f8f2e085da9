"""People's names: parsing, normalising and matching them."""
