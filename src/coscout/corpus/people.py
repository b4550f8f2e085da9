"""What to call a person, and where they work."""

import numpy as np
import polars as pl


def describe_people(
    authorships: pl.DataFrame, affiliations: pl.DataFrame, now: int
) -> pl.DataFrame:
    """One row a person, in the order of their numbers."""
    papers = np.bincount(authorships["person"].to_numpy())
    people, year = len(papers), pl.col("year")
    spelled_out = pl.col("given").str.contains(r"\p{Ll}").fill_null(False)
    # A year counts twice the one before it, and an author's first address more than the rest.
    recent = 2.0 ** (year - now).clip(-40, 1)  # so that sums stay exact
    first = pl.col("authorship").ne_missing(pl.col("authorship").shift())
    places = affiliations.select("person", "organisation", "country", weight=recent * (2 + first))
    places = places.drop_nulls("person")
    organisation = _favourite(places, "organisation", people)
    usual = organisation.gather(places["person"])
    unnamed = places.filter(pl.col("organisation").is_null())
    there = places.filter(pl.col("organisation").eq_missing(usual))
    return pl.DataFrame(
        [
            _favourite(authorships.with_columns(weight=1 + 999.0 * spelled_out), "name", people),
            _favourite(authorships.with_columns(weight=recent), "orcid", people),
            organisation,
            _favourite(there, "country", people).fill_null(_favourite(unnamed, "country", people)),
            pl.Series("papers", papers, pl.UInt32),
            _heaviest(authorships.with_columns(weight=-year), "year", people).alias("first_year"),
            _heaviest(authorships.with_columns(weight=year), "year", people).alias("last_year"),
        ]
    )


def describe_changed(
    authorships: pl.DataFrame,
    affiliations: pl.DataFrame,
    before: pl.Series,
    known: pl.DataFrame,
    now: int,
) -> pl.DataFrame:
    """`describe_people`, given the `known` description of the persons that these had `before`."""
    person, earlier = authorships["person"].to_numpy(), before.to_numpy()
    papers = np.bincount(person)
    source = np.empty(len(papers), np.int64)
    source[person] = earlier
    differs = papers != known["papers"].to_numpy()[source]
    differs[person[earlier != source[person]]] = True
    if differs.any():
        renumbered = (
            pl.Series(np.cumsum(differs) - 1).set(pl.Series(~differs), None).cast(pl.UInt32)
        )
        bylines, places = (
            table.with_columns(person=renumbered.gather(table["person"])).drop_nulls("person")
            for table in (authorships, affiliations)
        )
        source[differs] = len(known) + np.arange(differs.sum())
        known = pl.concat([known, describe_people(bylines, places, now)])
    return known[source]


def _favourite(rows: pl.DataFrame, column: str, people: int) -> pl.Series:
    """Each person's value of `column` with the greatest sum of weights."""
    value = pl.col(column).hash() + pl.col("person")  # one integer groups faster than two columns
    rows = rows.select("person", column, "weight").drop_nulls(column)
    return _heaviest(rows.with_columns(pl.col("weight").sum().over(value)), column, people)


def _heaviest(rows: pl.DataFrame, column: str, people: int) -> pl.Series:
    """`column` of each person's heaviest row, the earliest among equals; null if they have none."""
    person, weight = rows["person"].to_numpy(), rows["weight"].cast(pl.Float64).to_numpy()
    most = np.full(people, -np.inf)
    np.maximum.at(most, person, weight)
    tied = np.flatnonzero(weight == most[person])
    chosen = np.full(people, len(rows))
    np.minimum.at(chosen, person[tied], tied)
    return rows[column].gather(pl.Series(chosen).replace(len(rows), None))
