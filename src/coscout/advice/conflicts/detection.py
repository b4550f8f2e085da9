"""Conflicts of interest between applicants and reviewers, as far as a corpus can show them."""

from dataclasses import dataclass, field

import numpy as np
import polars as pl
from numpy.typing import ArrayLike

from coscout.corpus import Corpus
from coscout.errors import whole_number
from coscout.places.match import parent_organisations

COAUTHOR, AFFILIATION, SAME_PERSON = "coauthor", "affiliation", "same person"
SIDES = ("applicant", "reviewer")
NAMESAKES = pl.Schema({"person": pl.UInt32(), "other": pl.UInt32(), "close": pl.Boolean()})
STATED = pl.Schema({"person": pl.UInt32(), "organisation": pl.String()})


@dataclass(frozen=True)
class Party:
    """One side of a check."""

    people: ArrayLike
    namesakes: pl.DataFrame = field(default_factory=NAMESAKES.to_frame)
    """Others who bear a person's name. They are `close` if the two have a co-author in common."""
    stated: pl.DataFrame = field(default_factory=STATED.to_frame)
    """Where the list itself says that people work."""


def window_start(corpus: Corpus, years: int) -> int:
    """The first of the corpus's last `years` years."""
    years = whole_number(years, "The number of years")
    return max(corpus.now - years + 1, int(corpus.years[0]))


def find_conflicts(corpus: Corpus, applicants: Party, reviewers: Party, since: int) -> pl.DataFrame:
    """One row for each joint record and each shared organisation of a pair, from `since` on.

    Columns: applicant, reviewer, kind, paper, year (for an organisation, the earlier of the two
    people's last years there), and for each side `_as` (who exactly has the conflict: the person,
    a possible duplicate or a namesake) and `_at` (their organisation). A row is `uncertain` if it
    rests on a namesake, on a left-out byline that fits several people, or on two organisations of
    which one's name holds the other's. It is `hidden` if it involves someone who is.
    """
    parties = applicants, reviewers
    selves = [_possible_selves(corpus, party) for party in parties]
    wrote = _wrote(corpus, since)
    worked = [_worked(corpus, *side, since) for side in zip(parties, selves, strict=True)]
    known = corpus.affiliations["organisation"].drop_nulls().unique()
    parents = parent_organisations(pl.concat([rows["at"] for rows in worked]), known)
    kinds = {
        SAME_PERSON: _join_sides([rows.with_columns(who="other") for rows in selves], "who"),
        COAUTHOR: _join_sides([rows.join(wrote, on="other") for rows in selves], "paper"),
        AFFILIATION: _join_sides([rows.join(parents, on="at") for rows in worked], "parent"),
    }
    found = pl.concat(
        [rows.with_columns(kind=pl.lit(kind)) for kind, rows in kinds.items()], how="diagonal"
    )
    one_person = (pl.col("applicant") == pl.col("reviewer")) | (
        pl.col("applicant_as") == pl.col("reviewer_as")
    )
    one_byline = (pl.col("position") == pl.col("position_right")).fill_null(False)
    hidden = corpus.ids["hidden"].arg_true().implode()
    doubtful = sum((pl.col(side) != pl.col(f"{side}_as")).cast(pl.Int8) for side in SIDES)
    return (
        found.filter((pl.col("kind") == SAME_PERSON) | ~(one_person | one_byline))
        .with_columns(
            year=pl.min_horizontal("year", "year_right"),
            hidden=pl.any_horizontal(pl.col("applicant_as", "reviewer_as").is_in(hidden)),
            uncertain=pl.any_horizontal(
                "^namesake.*$",
                pl.col("^guessed.*$").fill_null(False),
                pl.col("key").ne_missing(pl.col("key_right")),
            ),
        )
        .sort(
            "hidden",
            "uncertain",
            doubtful,
            "^.*_as$",
            "year",
            "^.*_at$",
            "parent",
            nulls_last=True,
        )
        .unique([*SIDES, "kind", "paper", "key"], keep="first")
        .sort(*SIDES, "kind", "paper", "key", descending=[False, False, True, True, False])
        .select(*SIDES, "kind", "paper", "year", "^.*_a[st]$", "uncertain", "hidden")
    )


def cited_records(corpus: Corpus) -> pl.DataFrame:
    """By the `paper` of a conflict: paper_id, title, doi, pmid, size, and why it is `left_out`."""
    columns = "paper_id", "title", "doi", "pmid", "size"
    left_out = corpus.acquaintances.select(*columns, left_out="reason")
    return pl.concat([corpus.papers.select(columns), left_out], how="diagonal")


def _wrote(corpus: Corpus, since: int) -> pl.DataFrame:
    """Bylines from `since` on. Left-out records follow the papers; an undated one may be new."""
    kept = corpus.authorships.select("paper", "year", other="person")
    left_out = corpus.acquaintances.with_row_index("row").select(
        "year",
        "position",
        paper=pl.min("row").over("record") + len(corpus.papers),
        other="person",
        guessed=~pl.col("sure"),
    )
    recent = pl.col("year").fill_null(since) >= since
    return pl.concat([kept.filter(recent), left_out.filter(recent)], how="diagonal")


def _possible_selves(corpus: Corpus, party: Party) -> pl.DataFrame:
    """Each person with each `other` who may be them: themself, duplicates and namesakes."""
    own = pl.DataFrame({"a": np.asarray(party.people, np.uint32)}).unique()
    doubts = pl.concat([corpus.doubts.select("a", "b"), corpus.doubts.select(a="b", b="a")])
    selves = pl.concat([own.with_columns(b="a"), own.join(doubts, on="a")])
    selves = selves.select(person="a", other="b", close=True, namesake=False)
    return pl.concat([selves, party.namesakes.with_columns(namesake=True)])


def _worked(corpus: Corpus, party: Party, selves: pl.DataFrame, since: int) -> pl.DataFrame:
    """Organisations (`at`) from `since` on, or else the last ones, and those that are stated."""
    selves, year = selves.filter("close"), pl.col("year")
    current = (
        corpus.affiliations.select("year", other="person", at="organisation")
        .filter(pl.col("other").is_in(selves["other"].implode()), pl.col("at").is_not_null())
        .group_by("other", "at")
        .agg(year.max())
        .filter(year >= pl.min_horizontal(since, year.max().over("other")))
    )
    stated = party.stated.select("person", other="person", at="organisation", namesake=False)
    return pl.concat([selves.join(current, on="other"), stated], how="diagonal")


def _join_sides(sides: list[pl.DataFrame], on: str) -> pl.DataFrame:
    """The rows of the two sides that agree `on` a column. Two namesakes prove nothing."""
    ours, theirs = (
        rows.rename({"person": side, "other": f"{side}_as", "at": f"{side}_at"}, strict=False)
        for rows, side in zip(sides, SIDES, strict=True)
    )
    return ours.join(theirs, on=on).filter(
        (~pl.col("namesake") | ~pl.col("namesake_right")) | pl.all_horizontal("^close.*$")
    )
