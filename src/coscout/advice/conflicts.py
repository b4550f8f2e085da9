"""Conflicts of interest between applicants and reviewers, as far as a corpus can show them."""

import numpy as np
import polars as pl
from numpy.typing import ArrayLike

from coscout.advice.experts import checked_count
from coscout.corpus import Corpus

COAUTHOR, AFFILIATION, SAME_PERSON = "coauthor", "affiliation", "same person"

_SIDES = ("applicant", "reviewer")


def window_start(corpus: Corpus, years: int) -> int:
    """The first of the corpus's last `years` years."""
    years = checked_count(years, "The number of years")
    return max(corpus.last_year - years + 1, corpus.first_year)


def find_conflicts(
    corpus: Corpus, applicants: ArrayLike, reviewers: ArrayLike, since: int
) -> pl.DataFrame:
    """One row for each joint paper and each shared organisation of a pair, from `since` on.

    Columns: applicant, reviewer, kind, paper, organisation, year (for an organisation, the earlier
    of the two people's last years there), applicant_as and reviewer_as (who exactly has the
    conflict: the person, or else a possible duplicate), and hidden (whether either of those is).
    Someone with no address from `since` on is taken to be where they last were.
    """
    ours, theirs = (
        _selves(corpus, people, side)
        for people, side in zip((applicants, reviewers), _SIDES, strict=True)
    )
    same = ours.join(theirs, left_on="applicant_as", right_on="reviewer_as", coalesce=False)

    wrote = corpus.authorships.lazy().filter(pl.col("year") >= since)
    papers = _meeting(ours, theirs, wrote.select("person", "paper", "year"), "paper")
    worked = (
        corpus.affiliations.lazy()
        .drop_nulls(["person", "organisation"])
        .group_by("person", "organisation")
        .agg(pl.col("year").max())
        .filter(pl.col("year") >= pl.min_horizontal(since, pl.col("year").max().over("person")))
    )
    places = _meeting(ours, theirs, worked, "organisation")

    kinds = {SAME_PERSON: same, COAUTHOR: papers, AFFILIATION: places}
    found = pl.concat(
        [rows.with_columns(kind=pl.lit(kind)) for kind, rows in kinds.items()], how="diagonal"
    ).collect(engine="in-memory")
    hidden = corpus.ids["hidden"]
    doubtful = sum((pl.col(side) != pl.col(f"{side}_as")).cast(pl.Int8) for side in _SIDES)
    return (
        found.filter((pl.col("kind") == SAME_PERSON) | (pl.col("applicant") != pl.col("reviewer")))
        .with_columns(
            hidden=pl.lit(hidden).gather("applicant_as") | pl.lit(hidden).gather("reviewer_as")
        )
        .sort("hidden", doubtful, "applicant_as", "reviewer_as")
        .unique([*_SIDES, "kind", "paper", "organisation"], keep="first")
        .sort(
            *_SIDES,
            "kind",
            "paper",
            "organisation",
            descending=[False, False, True, True, False],
        )
    )


def _selves(corpus: Corpus, people: ArrayLike, side: str) -> pl.LazyFrame:
    """Each of the people as themself, and as each of their possible duplicates."""
    own = pl.DataFrame({"a": np.unique(np.asarray(people, np.uint32))})
    doubts = pl.concat([corpus.doubts.select("a", "b"), corpus.doubts.select(a="b", b="a")])
    selves = pl.concat([own.with_columns(b="a"), own.join(doubts, on="a")])
    return selves.rename({"a": side, "b": f"{side}_as"}).lazy()


def _meeting(
    ours: pl.LazyFrame, theirs: pl.LazyFrame, facts: pl.LazyFrame, place: str
) -> pl.LazyFrame:
    """The pairs of two different people whose `facts` have the same `place`."""
    facts = facts.cache()
    return (
        ours.join(facts, left_on="applicant_as", right_on="person")
        .join(theirs.join(facts, left_on="reviewer_as", right_on="person"), on=place)
        .filter(pl.col("applicant_as") != pl.col("reviewer_as"))
        .with_columns(year=pl.min_horizontal("year", "year_right"))
        .drop("year_right")
    )
