"""An organisation or a list of staff as a dean sees it: groups, partners, strengths and people."""
