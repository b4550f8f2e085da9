"""From a draft to the tables of a source."""

import polars as pl

from coscout.records import identifiers
from coscout.records.bylines import read_bylines
from coscout.records.draft import ITEM, filled, one_line
from coscout.records.kinds import document_type
from coscout.records.source import RECORDS

_MARKUP = r"(?i)</?(?:i|b|u|em|strong|sub|sup|inf|scp|p|span|italic|bold|(?:jats|mml):[\w-]+)(?: [^<>]*)?>"


def tidy(draft: pl.DataFrame) -> tuple[pl.DataFrame, pl.DataFrame, pl.DataFrame]:
    """The records, authors and addresses of a draft's readable rows."""
    draft = draft.with_row_index("record")
    bylines = read_bylines(draft)
    among_names = bylines.groups.group_by("record").agg(pl.col("group").str.join(ITEM))
    item = pl.element()
    records = draft.join(among_names, on="record", how="left", maintain_order="left").select(
        filled(pl.col("own_id")),
        filled(pl.col("source_id")),
        identifiers.doi(pl.col("doi").str.replace_all("%2[Ff]", "/")),
        identifiers.pmid(pl.col("pmid")),
        "revised",
        identifiers.year(pl.col("year")),
        one_line(pl.col("title").str.replace_all(_MARKUP, "")),
        filled(
            pl.col("abstract").str.replace_all(ITEM, " ", literal=True).str.replace_all(_MARKUP, "")
        ),
        one_line(pl.col("venue")),
        _list(pl.col("types"), document_type(item)).list.unique().list.sort(),
        _list(pl.col("keywords"), filled(item)),
        _list(pl.col("mesh"), filled(item)),
        _list(pl.col("references"), pl.coalesce(identifiers.doi(item), filled(item))),
        _list(pl.concat_str("groups", "group", separator=ITEM, ignore_nulls=True), one_line(item)),
        shortened=pl.col("cut").is_not_null() | pl.col("record").is_in(bylines.shortened.implode()),
    )
    return records.match_to_schema(RECORDS), bylines.authors, bylines.addresses


def _list(joined: pl.Expr, each: pl.Expr) -> pl.Expr:
    return joined.fill_null("").str.split(ITEM).list.eval(each).list.drop_nulls()
