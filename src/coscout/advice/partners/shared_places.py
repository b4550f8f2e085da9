"""Where two people have both worked."""

import polars as pl

from coscout.corpus import Corpus

KINDS = ("organisation", "city", "country")


def shared_places(corpus: Corpus, pairs: pl.DataFrame) -> pl.DataFrame:
    """A row for each place in the addresses of both `person` and `candidate` of a pair.

    The columns are `pair` (its row), `kind`, `place`, and each one's first and last year there.
    A pair's organisations stand first, then cities and countries, each with the latest first.
    """
    involved = pl.concat([pairs["person"], pairs["candidate"]]).implode()
    known = corpus.affiliations.select("person", "year", *KINDS)
    addresses = known.filter(pl.col("person").is_in(involved)).lazy()
    # Cambridge in England is not Cambridge in Massachusetts.
    within = {"organisation": pl.lit(""), "city": pl.col("country"), "country": pl.lit("")}
    stays = (
        pl.concat(
            addresses.select(
                "person",
                "year",
                kind=pl.lit(kind, pl.Enum(KINDS)),
                place=kind,
                within=within[kind].fill_null(""),
            )
            for kind in KINDS
        )
        .drop_nulls("place")
        .group_by("person", "kind", "place", "within")
        .agg(first_year=pl.col("year").min(), last_year=pl.col("year").max())
        .collect(engine="in-memory")
    )
    theirs = stays.rename(
        {"person": "candidate", "first_year": "other_first_year", "last_year": "other_last_year"}
    )
    together = pl.min_horizontal("last_year", "other_last_year")
    stayed = pl.max_horizontal("first_year", "other_first_year")
    return (
        pairs.select("person", "candidate")
        .with_row_index("pair")
        .join(stays, on="person")
        .join(theirs, on=["candidate", "kind", "place", "within"])
        .sort("pair", "kind", -together, stayed, "place", "within")
        .drop("person", "candidate", "within")
    )
