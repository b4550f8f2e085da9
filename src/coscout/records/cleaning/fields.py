"""From a staging table to the tables of a source."""

import html

import polars as pl

from coscout.records.cleaning import emails, identifiers
from coscout.records.cleaning.bylines import read_bylines
from coscout.records.cleaning.document_types import document_type
from coscout.records.cleaning.stated_organisations import tidy_stated
from coscout.records.source import RECORDS, Tables
from coscout.records.staging import ITEM, composed, filled, one_line
from coscout.spelling import replaced, rewritten

_MARKUP = (
    r"</?(?i:i|b|u|em|strong|sub|sup|inf|scp|p|span|italic|bold|(?:jats|mml):[a-z-]+)"
    r"(?: [^<>]*)?>"
)
_ENTITY = (
    r"&(?:amp|lt|gt|quot|apos|nbsp|szlig|#[0-9]{2,5}|#x[0-9A-Fa-f]{2,4}|"
    r"[A-Za-z](?:acute|grave|uml|circ|tilde|cedil|slash|ring|caron));"
)
_SHOWN = ("title", "abstract", "venue", "types", "keywords", "mesh", "groups", "references")


def tidy(staging: pl.DataFrame) -> tuple[Tables, pl.DataFrame]:
    """The tables of a staging table's readable rows, and (chunk, written) of what was no name."""
    staging = staging.with_row_index("record")
    staging = staging.with_columns(
        _less_markup(staging[name]) for name in ("names", "affiliations")
    )
    beside_names = pl.col("names").str.extract_all(emails.EMAIL).list.join(ITEM).replace("", None)
    staging = staging.with_columns(
        *(emails.out_of_prose(staging[name]) for name in _SHOWN),
        emails.out_of_names(staging["names"]),
        emails=pl.concat_str("emails", beside_names, separator=ITEM, ignore_nulls=True),
    )
    bylines = read_bylines(staging)
    among_names = bylines.groups.group_by("record").agg(pl.col("group").str.join(ITEM))
    staging = staging.join(among_names, on="record", how="left", maintain_order="left")
    groups = staging.select(pl.concat_str("groups", "group", separator=ITEM, ignore_nulls=True))
    abstracts = _less_markup(staging["abstract"].str.replace_all(ITEM, " ", literal=True))
    item = pl.element()
    records = staging.select(
        "revised",
        own_id=filled(pl.col("own_id")),
        source_id=filled(pl.col("source_id")),
        doi=identifiers.doi(pl.col("doi").str.replace_all("%2[Ff]", "/")),
        pmid=identifiers.pmid(pl.col("pmid")),
        year=identifiers.year(pl.col("year")),
        citations=identifiers.count(pl.col("citations")),
        title=one_line(_less_markup(staging["title"])),
        abstract=filled(pl.lit(composed(abstracts))),
        venue=one_line(_less_markup(staging["venue"])),
        types=_list(pl.col("types"), document_type(item)).list.unique().list.sort(),
        keywords=_list(pl.col("keywords"), filled(item)),
        mesh=_list(pl.col("mesh"), filled(item)),
        references=_list(pl.col("references"), pl.coalesce(identifiers.doi(item), filled(item))),
        groups=_list(pl.lit(groups.to_series()), filled(item)),
        retracts=_list(pl.col("retracts"), filled(item)),
        organisations=tidy_stated(staging),
        shortened=pl.col("cut").is_not_null() | pl.col("record").is_in(bylines.shortened.implode()),
    )
    return (records.match_to_schema(RECORDS), bylines.authors, bylines.addresses), bylines.rejected


def _list(joined: pl.Expr, each: pl.Expr) -> pl.Expr:
    return joined.fill_null("").str.split(ITEM).list.eval(each).list.drop_nulls()


def _less_markup(texts: pl.Series) -> pl.Series:
    """Publishers' HTML survives in OpenAlex and Lens."""

    def unescaped(some: pl.Series) -> pl.Series:
        return pl.Series([html.unescape(text) for text in some.to_list()], dtype=pl.String)

    texts = rewritten(texts, _ENTITY, unescaped)
    return replaced(texts, "</", _MARKUP, "")
