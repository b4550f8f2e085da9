"""Names in the order in which they are read: "Given Family"."""

import re

import polars as pl

_FAMILY_FIRST = r"^([^,]+), ([^,]+),?"


def display_name(name: str) -> str:
    """Turn a stored "Family, Given, Suffix" round.

    >>> display_name("Quill, Ada, Jr"), display_name("Sukarno")
    ('Ada Quill Jr', 'Sukarno')
    """
    return re.sub(_FAMILY_FIRST, r"\2 \1", name)


def display_names(names: pl.Series) -> pl.Series:
    """`display_name` for a column."""
    return names.str.replace(_FAMILY_FIRST, "$2 $1")
