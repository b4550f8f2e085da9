"""The cells and headings of a list of people."""
