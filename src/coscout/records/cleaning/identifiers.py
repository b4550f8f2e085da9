"""ORCIDs, DOIs, PMIDs, years and counts, however they are written."""

import re

import polars as pl

_ORCID = re.compile(
    r"(?:(?:https?://)?(?:www\.)?orcid\.org/|orcid(?: id)?:?\s*)?"
    r"(\d{4})[-‐-― ]?(\d{4})[-‐-― ]?(\d{4})[-‐-― ]?(\d{3}[\dx])/?",
    re.IGNORECASE | re.ASCII,
)


def parse_orcid(text: str) -> str | None:
    """The ORCID in its standard form, or None unless `text` is one with a valid checksum.

    >>> parse_orcid("https://orcid.org/000000021825 0097")
    '0000-0002-1825-0097'
    """
    match = _ORCID.fullmatch(text.strip())
    if match is None:
        return None
    orcid = "-".join(match.groups()).upper()
    digits = orcid.replace("-", "")
    # ISO 7064 weighs the digits by powers of 2 modulo 11, where 13 is 2.
    check = (12 - 2 * int(digits[:15], 13)) % 11
    return orcid if digits[15] == "0123456789X"[check] else None


def orcids(texts: pl.Series) -> pl.Series:
    """`parse_orcid` for a column."""
    distinct = texts.drop_nulls().unique()
    parsed = pl.Series([parse_orcid(text) for text in distinct.to_list()], dtype=pl.String)
    return texts.replace(distinct, parsed)


def doi(text: pl.Expr) -> pl.Expr:
    """The first DOI in the text, in lower case. A space inside one was a hyphen once."""
    found = text.str.extract(r"10\.[0-9]{4,9}/[^\x00- ,|\]]+(?: [0-9A-Za-z][^\x00- ,|\]]*)*", 0)
    return (
        found.str.strip_chars_end(".;").str.replace_all(" ", "-", literal=True).str.to_lowercase()
    )


def pmid(text: pl.Expr) -> pl.Expr:
    """A PMID given bare, labelled, as a link or as a spreadsheet's number."""
    pattern = r"^(?:(?i:pmid):? *|https?://[^ ]*/)?([1-9][0-9]{0,8})(?:[.,]0+|/)?$"
    return _plain_number(text).str.extract(pattern)


def year(text: pl.Expr) -> pl.Expr:
    """The first year from 1500 to 2099 in the text: 1998 for "1998 Dec-1999 Jan" or "19981224"."""
    pattern = r"(?:^|[^0-9])(1[5-9][0-9]{2}|20[0-9]{2})(?:[^0-9]|$|[01][0-9][0-3][0-9])"
    return _plain_number(text).str.extract(pattern).cast(pl.Int16)


def count(text: pl.Expr) -> pl.Expr:
    """A whole number, also as a spreadsheet writes one."""
    return _plain_number(text).str.extract(r"^([0-9]{1,9})(?:[.,]0+)?$").cast(pl.UInt32)


def _plain_number(text: pl.Expr) -> pl.Expr:
    """Less the separators that a spreadsheet puts between thousands, and in ASCII digits."""
    grouped = r"^([0-9]{1,3})[.,' ]([0-9]{3})(?:[.,' ]([0-9]{3}))?$"
    ascii_digits = text.str.replace_many([*"０１２３４５６７８９\u00a0\u202f"], [*"0123456789  "])
    return ascii_digits.str.strip_chars().str.replace(grouped, "$1$2$3")
