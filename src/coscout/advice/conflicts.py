"""Conflicts of interest between applicants and reviewers, as far as a corpus can show them."""

from collections.abc import Callable
from functools import partial

import numpy as np
import polars as pl
from numpy.typing import ArrayLike

from coscout.corpus import Corpus
from coscout.errors import whole_number

COAUTHOR, AFFILIATION, SAME_PERSON = "coauthor", "affiliation", "same person"

_SIDES = ("applicant", "reviewer")


def window_start(corpus: Corpus, years: int) -> int:
    """The first of the corpus's last `years` years."""
    years = whole_number(years, "The number of years")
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

    wrote = corpus.authorships.lazy().select("person", "paper", "year")
    papers = _meeting(
        ours, theirs, wrote, "paper", lambda rows: rows.filter(pl.col("year") >= since)
    )
    worked = corpus.affiliations.lazy().select("person", "organisation", "year").drop_nulls()
    places = _meeting(ours, theirs, worked, "organisation", partial(_current, since))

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
    own = pl.DataFrame({"a": np.asarray(people, np.uint32)}).unique()
    doubts = pl.concat([corpus.doubts.select("a", "b"), corpus.doubts.select(a="b", b="a")])
    selves = pl.concat([own.with_columns(b="a"), own.join(doubts, on="a")])
    return selves.rename({"a": side, "b": f"{side}_as"}).lazy()


def _current(since: int, worked: pl.LazyFrame) -> pl.LazyFrame:
    """Each person's organisations from `since` on, or else their last, with the last year there."""
    year = pl.col("year")
    return (
        worked.group_by("person", "organisation")
        .agg(year.max())
        .filter(year >= pl.min_horizontal(since, year.max().over("person")))
    )


def _meeting(
    ours: pl.LazyFrame,
    theirs: pl.LazyFrame,
    facts: pl.LazyFrame,
    place: str,
    counting: Callable[[pl.LazyFrame], pl.LazyFrame],
) -> pl.LazyFrame:
    """The pairs of two different people who have the same `place` in the facts that count."""

    def of(selves: pl.LazyFrame, side: str) -> pl.LazyFrame:
        own = facts.join(selves, left_on="person", right_on=side, how="semi")
        return selves.join(counting(own), left_on=side, right_on="person").cache()

    our_facts = of(ours, "applicant_as")
    # The reviewers may be everyone, and few of them were ever at one of our places.
    near = facts.join(our_facts, on=place, how="semi")
    theirs = theirs.join(near, left_on="reviewer_as", right_on="person", how="semi").cache()
    return (
        our_facts.join(of(theirs, "reviewer_as"), on=place)
        .filter(pl.col("applicant_as") != pl.col("reviewer_as"))
        .with_columns(year=pl.min_horizontal("year", "year_right"))
        .drop("year_right")
    )
