"""Sources as an earlier format stored them. All other parts are made anew from those."""

from dataclasses import replace

import polars as pl

from coscout.names.parse import split_names
from coscout.records import Source
from coscout.records.cleaning import emails
from coscout.records.source import AUTHORS, RECORDS


def upgrade_source(source: Source) -> Source:
    """Format 1 lacks some columns, and may have e-mail addresses in names and texts."""
    records = source.records.with_columns(
        pl.lit([], RECORDS[name]).alias(name) for name in ("retracts", "organisations")
    )
    records = records.with_columns(
        pl.lit(None, RECORDS["citations"]).alias("citations"),
        *(emails.out_of_prose(records[name]) for name in ("title", "abstract", "venue")),
        pl.col("keywords", "mesh", "groups", "references").list.eval(
            pl.element().str.replace_all(emails.EMAIL, "…")
        ),
    )
    return replace(source, records=records.select(RECORDS.names()), authors=_authors(source))


def _authors(source: Source) -> pl.DataFrame:
    authors = source.authors.with_row_index("row").with_columns(
        corresponding=pl.lit(None, pl.Boolean)
    )
    written = pl.concat_str("family", "given", separator=", ", ignore_nulls=True)
    marred = authors.select("row", written=written).filter(pl.col("written").str.contains("@"))
    mended = emails.out_of_names(marred["written"]).str.strip_chars(", ").replace("", "?")
    names = split_names(mended).drop("suffix").with_columns(marred["row"])
    return authors.update(names, on="row", include_nulls=True).select(AUTHORS.names())
