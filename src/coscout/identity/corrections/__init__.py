"""The user's corrections: their file, the bylines that they name, and applying them."""
