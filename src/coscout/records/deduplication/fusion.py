"""One paper from its copies, with the richest of each field."""

import polars as pl

from coscout.records.cleaning.linking import link_names
from coscout.records.source import ADDRESSES, AUTHOR, AUTHORS, gathered

_INHERITED = (
    *("suffix", "orcid", "researcher_id", "scopus_id", "openalex_id", "inferred_orcid", "email"),
    "corresponding",
)


def combined_records(records: pl.DataFrame, copies: pl.DataFrame) -> pl.DataFrame:
    """A row for each `best` among `copies` (record, best, rank), with the fields of them all."""
    copies = copies.sort("best", "rank")
    fields = gathered(records, copies["record"]).with_columns(best=copies["best"])
    return fields.group_by("best", maintain_order=True).agg(
        pl.col("own_id", "doi", "pmid", "title", "venue").drop_nulls().first(),
        pl.col("citations").max(),
        pl.col("abstract").get(pl.col("abstract").str.len_bytes().fill_null(0).arg_max()),
        *(
            pl.col(name).get(pl.col(name).list.len().arg_max())
            for name in ("mesh", "references", "groups")
        ),
        pl.col("keywords").explode().unique(maintain_order=True),
    )


def enriched(
    authors: pl.DataFrame, addresses: pl.DataFrame, copies: pl.DataFrame
) -> tuple[pl.DataFrame, pl.DataFrame]:
    """Give the best copies' authors the fuller names, identifiers and addresses of the others.

    Their new rows come last and their old ones lose their `record`, so that no other is copied.
    """
    lesser = copies.filter(pl.col("rank") > 0)
    if lesser.is_empty():
        return authors, addresses
    donors = _donors(authors, lesser)
    letters = pl.col("given").str.count_matches(r"\p{Ll}|\p{Lo}").fill_null(0)
    offered = donors.group_by("best", "heir").agg(
        pl.col(_INHERITED).drop_nulls().first(), pl.col("given").get(letters.arg_max())
    )
    inherits = pl.col("record").is_in(lesser["best"].implode())
    heirs = authors.filter(inherits).join(
        offered, left_on=AUTHOR, right_on=["best", "heir"], how="left", maintain_order="left"
    )
    fuller = pl.col("given_right").str.count_matches(r"\p{Ll}|\p{Lo}") > letters
    heirs = heirs.with_columns(
        *(pl.coalesce(name, f"{name}_right") for name in _INHERITED),
        given=pl.when(fuller).then("given_right").otherwise("given"),
    )
    others = authors.with_columns(pl.when(~inherits).then("record"))
    return pl.concat([others, heirs.select(AUTHORS.names())]), _inherited(addresses, donors, lesser)


def _donors(authors: pl.DataFrame, lesser: pl.DataFrame) -> pl.DataFrame:
    """The lesser copies' authors by rank, each with `heir`: their position in the best copy."""
    written = pl.concat_str(
        "family", pl.lit(", "), pl.col("given").fill_null("")
    ).str.strip_chars_end()
    heirs = authors.join(lesser, left_on="record", right_on="best", how="semi")
    heirs = heirs.with_columns(written=written, short_name=pl.lit(None, pl.String))
    donors = authors.join(lesser, on="record").with_columns(written=written)
    linked = link_names(donors.select("written", record="best"), heirs)
    donors = donors.with_columns(heir=linked["position"]).drop_nulls("heir")
    return donors.unique(["record", "heir"], keep="none").sort("rank")


def _inherited(addresses: pl.DataFrame, donors: pl.DataFrame, lesser: pl.DataFrame) -> pl.DataFrame:
    """Whoever has no address takes those of the first copy that has some, and so does a paper."""
    nobody = lesser.select("record", "best", "rank", position=pl.lit(None, pl.UInt16))
    givers = pl.concat(
        [donors.select(*nobody.columns, "heir"), nobody.with_columns(heir="position")]
    )
    offered = addresses.join(givers, on=AUTHOR, nulls_equal=True, maintain_order="left").select(
        "address", "rank", record="best", position="heir"
    )
    offered = offered.filter(pl.col("rank") == pl.col("rank").min().over(AUTHOR)).select(
        ADDRESSES.names()
    )
    tied = offered.drop_nulls().join(addresses, on=AUTHOR, how="anti", maintain_order="left")
    # Addresses that are tied to nobody are worth keeping only while nothing better is known.
    outdone = pl.col("position").is_null() & pl.col("record").is_in(tied["record"].implode())
    addresses = pl.concat([addresses.filter(~outdone), tied])
    loose = offered.filter(pl.col("position").is_null())
    return pl.concat(
        [addresses, loose.join(addresses, on="record", how="anti", maintain_order="left")]
    )
