"""Which papers are retracted: by their own type or title, or by another record's notice."""

import polars as pl

from coscout.records.cleaning.document_types import NOTICE_TITLE, RETRACTED, RETRACTION

_RETRACTED_TITLE = (
    r"(?i)^\W*(?:retracted(?: article| chapter)?|withdrawn)\s*[:\]]|"
    r"[(\[]retracted(?: article| in\b|[)\]])[^()\[\]]*[)\]]?\W*$"
)
_CITATION = r"\s*(?:\[[^\[\]]*\]|\([^()]*\d{4}[^()]*\))\W*$"
_TELLING_LETTERS = 20


def is_retracted(records: pl.DataFrame) -> pl.Series:
    """By record. Titles do not count against one with an own id: users choose their own records."""
    title, unowned = pl.col("title"), pl.col("own_id").is_null()
    marked = title.str.contains(_RETRACTED_TITLE).fill_null(False)
    notice = title.str.contains(NOTICE_TITLE) | pl.col("types").list.contains(RETRACTION)
    flags = records.select(
        "title",
        "year",
        marked=marked & unowned,
        notice=notice | marked,
        typed=pl.col("types").list.contains(RETRACTED),
        listed=pl.col("pmid").is_in(pl.col("retracts").explode().implode()).fill_null(False),
        unowned=unowned,
    )
    named = _named_by(flags.filter("notice"), flags) & flags["unowned"]
    return flags["marked"] | flags["typed"] | flags["listed"] | named


def _named_by(notices: pl.DataFrame, records: pl.DataFrame) -> pl.Series:
    """Whether a notice of the same year or later bears the record's title."""

    def letters(title: pl.Expr) -> pl.Expr:
        return title.str.replace(_CITATION, "").str.to_lowercase().str.replace_all(r"\W+", "")

    title = pl.col("title")
    unmarked = title.str.replace(NOTICE_TITLE, "").str.replace(_RETRACTED_TITLE, "")
    latest = (
        notices.group_by(key=letters(unmarked))
        .agg(noticed=pl.col("year").fill_null(9999).max())
        .filter(pl.col("key").str.len_bytes() >= _TELLING_LETTERS)
    )
    if latest.is_empty():
        return pl.repeat(False, len(records), eager=True)
    found = records.select("year", key=letters(title)).join(
        latest, on="key", how="left", maintain_order="left"
    )
    return (found["year"].fill_null(0) <= found["noticed"]).fill_null(False)
