"""What to call a person, and where they work."""

import polars as pl


def describe_people(authorships: pl.DataFrame, affiliations: pl.DataFrame) -> pl.DataFrame:
    """One row a person, in the order of their numbers."""
    bylines = authorships.lazy()
    careers = bylines.group_by("person").agg(
        pl.col("orcid").drop_nulls().last(),
        papers=pl.len(),
        first_year=pl.col("year").min(),
        last_year=pl.col("year").max(),
    )
    spelled_out = pl.col("given").str.contains(r"\p{Ll}").fill_null(False)
    names = _favourite(bylines, "name", pl.when(spelled_out).then(1000).otherwise(1))
    # A year counts twice the one before it, and an author's first address more than the rest.
    recent = 2.0 ** (pl.col("year") - pl.col("year").max()).clip(lower_bound=-900)
    weight = recent * pl.when(pl.col("authorship").is_first_distinct()).then(1.5).otherwise(1.0)
    places = affiliations.lazy().drop_nulls("person")
    described = careers
    for part in (names, *(_favourite(places, c, weight) for c in ("organisation", "country"))):
        described = described.join(part, on="person", how="left")
    return (
        described.sort("person")
        .select("name", "orcid", "organisation", "country", "papers", "first_year", "last_year")
        .collect(engine="in-memory")
    )


def _favourite(rows: pl.LazyFrame, column: str, weight: pl.Expr) -> pl.LazyFrame:
    """Each person's value of `column` with the greatest weight; the earliest among equals."""
    return (
        rows.with_columns(weight=weight)
        .drop_nulls(column)
        .group_by("person", column, maintain_order=True)
        .agg(pl.col("weight").sum())
        .group_by("person")
        .agg(pl.col(column).get(pl.col("weight").arg_max()))
    )
