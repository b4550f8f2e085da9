"""Comparing text regardless of accents, script, letter case and punctuation."""

import re
from collections.abc import Callable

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


def rewritten(texts: pl.Series, sign: str, rewrite: Callable[[pl.Series], pl.Series]) -> pl.Series:
    """A slow rewrite, spent only on the few texts that hold the pattern `sign`."""
    rows = texts.str.contains(sign).arg_true()
    return texts.clone().scatter(rows, rewrite(texts.gather(rows))) if len(rows) else texts


def replaced(texts: pl.Series, sign: str, pattern: str, replacement: str) -> pl.Series:
    return rewritten(texts, sign, lambda some: some.str.replace_all(pattern, replacement))
