"""Comparing text regardless of accents, script, letter case and punctuation."""

import re

import polars as pl
from anyascii import anyascii

_SILENT = "['`]"
_BREAKS = "[^a-z0-9 ][^a-z0-9]*| [^a-z0-9]+"  # a lone space is left alone, which saves time


def fold(text: str) -> str:
    """Lower-case ASCII words between single spaces.

    >>> fold("O’Brien-Müller, J.")
    'obrien muller j'
    """
    return re.sub(_BREAKS, " ", re.sub(_SILENT, "", anyascii(text).lower())).strip()


def fold_all(texts: pl.Series) -> pl.Series:
    """`fold` for a column; nulls stay."""
    accented = texts.filter(texts.str.len_bytes() != texts.str.len_chars()).unique()
    if len(accented):
        texts = texts.replace(accented, [anyascii(text) for text in accented])
    plain = texts.str.to_lowercase().str.replace_all(_SILENT, "")
    return plain.str.replace_all(_BREAKS, " ").str.strip_chars()
