"""The organisations that an export itself names for a record, beside the addresses.

Web of Science lists unified names for the whole record. OpenAlex and PubMed give ROR ids, each for
one address. An item is a name or an id, and then `PART` and its address if it has one.
"""

import polars as pl

from coscout.records.cleaning.emails import out_of_addresses
from coscout.records.staging import PART, listed, one_line

_ID = r"^(?:(?:https?://)?ror\.org/)?(0[0-9a-z]{6}[0-9]{2})/?$"


def tidy_stated(staging: pl.DataFrame) -> pl.Series:
    """Each record's items, with their addresses spelled as in the table of addresses."""
    rows = listed(staging, "organisations")
    halves = rows["organisations"].str.splitn(PART, 2).struct.unnest()
    tidied = pl.DataFrame(
        [out_of_addresses(one_line(half)).str.strip_chars(" .,;") for half in halves]
    )
    item = pl.concat_str(pl.all(), separator=PART, ignore_nulls=True)
    rows = rows.with_columns(tidied.select(organisations=item)).filter(tidied["field_0"] != "")
    lists = rows.unique(maintain_order=True).group_by("record").agg("organisations")
    lists = staging.select("record").join(lists, on="record", how="left", maintain_order="left")
    return lists["organisations"].fill_null([])


def stated_rows(papers: pl.DataFrame) -> pl.DataFrame:
    """A row for each item of (paper, organisations): paper, `ror` or else `name`, and address."""
    rows = papers.explode("organisations").drop_nulls().unique(maintain_order=True)
    halves = rows["organisations"].str.splitn(PART, 2).struct.unnest()
    ror = pl.col("field_0").str.extract(_ID)
    return halves.with_columns(rows["paper"]).select(
        "paper", ror=ror, name=pl.when(ror.is_null()).then("field_0"), address="field_1"
    )
