"""A conflict check as an office reads it: every name accounted for, and none cleared unchecked."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import polars as pl

from coscout.advice.conflicts import SAME_PERSON, find_conflicts, window_start
from coscout.advice.experts import Mask
from coscout.corpus import Corpus, match_roster
from coscout.errors import CoscoutError
from coscout.records import read_roster
from coscout.records.rosters import ROSTER

CONFLICT, UNCHECKED, NONE_FOUND = "conflict", "unchecked", "none found in this corpus"
MANY_AUTHORS = 100
MOST_PAIRS = 4_000_000

People = Path | str | Sequence[str]
"""A `Path` is a file that lists people. Text is a name, an ORCID or an id, and never a file."""

_EXPLANATIONS = {
    "not found": "nobody in this project matches",
    "ambiguous": "fits several people: give an id or ORCID",
    "hidden": "cannot be checked in this project",
}
_PAIR = ("applicant_id", "reviewer_id")


@dataclass(frozen=True)
class Conflicts:
    """The result of a check over the years from `since` to `until`."""

    conflicts: pl.DataFrame
    """One row a conflict, then one of kind "unchecked" for each name or pair that is."""
    pairs: pl.DataFrame
    """Every applicant with every reviewer: result, joint_papers, organisations."""
    people: pl.DataFrame
    """Every entry of both lists: role, line, written, checked, author_id, name, note."""
    since: int
    until: int

    def sheets(self) -> dict[str, pl.DataFrame]:
        return {"conflicts": self.conflicts, "pairs": self.pairs, "people": self.people}


def check_conflicts(corpus: Corpus, applicants: People, reviewers: People, years: int) -> Conflicts:
    since = window_start(corpus, years)
    ours, theirs = _listed(corpus, applicants, "applicant"), _listed(corpus, reviewers, "reviewer")
    if len(ours) * len(theirs) > MOST_PAIRS:
        raise CoscoutError(f"That is more than {MOST_PAIRS:,} pairs. Check one panel at a time.")
    found = find_conflicts(
        corpus, ours["person"].drop_nulls(), theirs["person"].drop_nulls(), since
    )
    rows = _evidence(corpus, found)
    people = pl.concat([ours, theirs]).drop("person", "candidates")
    return Conflicts(
        pl.concat([rows, _unchecked(people)], how="diagonal"),
        _pairs(ours, theirs, rows),
        people,
        since,
        corpus.last_year,
    )


def free_of_conflicts(corpus: Corpus, applicants: People, years: int) -> tuple[Mask, list[str]]:
    """Who has no conflict with any applicant, and the applicants who could not be checked.

    An ambiguous name bars the circles of everyone whom it may mean.
    """
    listed = _listed(corpus, applicants, "applicant")
    meant = listed["candidates"].explode().drop_nulls()
    everyone = np.arange(len(corpus.ids))
    found = find_conflicts(corpus, meant, everyone, window_start(corpus, years))
    free = np.ones(len(everyone), np.bool_)
    free[found["reviewer"].to_numpy()] = False
    return free, listed.filter(~pl.col("checked"))["written"].to_list()


def _listed(corpus: Corpus, people: People, role: str) -> pl.DataFrame:
    matched = match_roster(corpus, _roster(people, role))
    placed = corpus.affiliations.filter(pl.col("organisation").is_not_null())["person"]
    known = corpus.people.select("author_id", "name", "organisation")[matched["person"]]
    maybe = pl.Series(
        [
            None if status == "found" else _names(corpus, some[:3])
            for status, some in matched["status", "candidates"].rows()
        ],
        dtype=pl.String,
    )
    why = pl.concat_str(
        pl.col("status").replace(_EXPLANATIONS),
        "perhaps " + maybe,
        separator="; ",
        ignore_nulls=True,
    )
    checked = pl.col("person").is_not_null()
    return matched.select(
        pl.lit(role).alias("role"),
        "line",
        "written",
        checked.alias("checked"),
        *known,
        "person",
        "candidates",
        note=pl.when(~checked)
        .then(why)
        .when(~pl.col("person").is_in(placed.drop_nulls().implode()))
        .then(pl.lit("no address known, so only joint papers were checked")),
    )


def _names(corpus: Corpus, people: list[int]) -> str | None:
    about = pl.concat_str("author_id", "organisation", separator=", ", ignore_nulls=True)
    texts = corpus.people[people].select(pl.format("{} ({})", "name", about)).to_series()
    return "; ".join(texts) or None


def _roster(people: People, role: str) -> pl.DataFrame:
    if isinstance(people, Path):
        return read_roster(people)
    typed = (
        list(people) if isinstance(people, Iterable) and not isinstance(people, str) else [people]
    )
    if not all(isinstance(entry, str) for entry in typed) or not "".join(typed).strip():
        raise CoscoutError(f"Name at least one {role}, by name, ORCID or id.")
    rows = [
        {"line": line, "written": entry.strip(), "name": entry.strip()}
        for line, entry in enumerate(typed, 1)
        if entry.strip()
    ]
    return pl.DataFrame(rows, schema=ROSTER)


def _evidence(corpus: Corpus, found: pl.DataFrame) -> pl.DataFrame:
    """Conflicts by id and name. What involves a hidden duplicate leaves the pair unchecked."""
    withheld = found.filter("hidden").unique(["applicant", "reviewer"], maintain_order=True)
    withheld = withheld.select("applicant", "reviewer", "hidden", kind=pl.lit(UNCHECKED))
    found = pl.concat([found.filter(~pl.col("hidden")), withheld], how="diagonal")

    def told(side: str, column: str) -> pl.Series:
        return corpus.people[column].gather(found[side])

    notes = [
        pl.when(pl.col("hidden")).then(pl.lit("a possible duplicate cannot be checked")),
        pl.when(pl.col("authors") > MANY_AUTHORS).then(
            pl.format("a paper of {} authors", "authors")
        ),
        *(
            pl.when(pl.col(f"{side}_as") != pl.col(side)).then(
                pl.format(
                    f"if the {side} is also {{}} ({{}})",
                    told(f"{side}_as", "name"),
                    told(f"{side}_as", "author_id"),
                )
            )
            for side in ("applicant", "reviewer")
        ),
    ]
    papers = corpus.papers.select("paper_id", "title", "doi", "pmid", authors="size")
    return found.hstack(papers[found["paper"]]).select(
        applicant_id=told("applicant", "author_id"),
        reviewer_id=told("reviewer", "author_id"),
        kind="kind",
        applicant=told("applicant", "name"),
        reviewer=told("reviewer", "name"),
        year="year",
        evidence=pl.coalesce("organisation", "title", "paper_id"),
        note=pl.concat_str(notes, separator="; ", ignore_nulls=True).replace("", None),
        paper_id="paper_id",
        doi="doi",
        pmid="pmid",
        authors="authors",
        many_authors=pl.col("authors") > MANY_AUTHORS,
    )


def _unchecked(people: pl.DataFrame) -> pl.DataFrame:
    """So that a file of conflicts alone cannot read as clearing these people."""
    return people.filter(~pl.col("checked")).select(
        "note",
        *(pl.when(role=role).then("written").alias(role) for role in ("applicant", "reviewer")),
        kind=pl.lit(UNCHECKED),
    )


def _pairs(ours: pl.DataFrame, theirs: pl.DataFrame, rows: pl.DataFrame) -> pl.DataFrame:
    sides = [
        listed.select(
            pl.col("author_id").alias(f"{role}_id"),
            pl.coalesce("name", "written").alias(role),
            pl.col("line").alias(f"{role}_line"),
        )
        for listed, role in ((ours, "applicant"), (theirs, "reviewer"))
    ]
    kind = pl.col("kind")
    sums = rows.group_by(_PAIR).agg(
        certain=(kind != UNCHECKED).any(),
        same_person=(kind == SAME_PERSON).any(),
        joint_papers=pl.col("paper_id").count(),
        organisations=pl.col("evidence").filter(pl.col("paper_id").is_null()).drop_nulls(),
    )
    unknown = pl.any_horizontal(pl.col(*_PAIR).is_null()) | ~pl.col("certain")
    result = (
        pl.when("certain")
        .then(pl.lit(CONFLICT))
        .when(unknown)
        .then(pl.lit(UNCHECKED))
        .otherwise(pl.lit(NONE_FOUND))
    )
    return (
        sides[0]
        .join(sides[1], how="cross", maintain_order="left_right")
        .join(sums, on=_PAIR, how="left", maintain_order="left")
        .select(
            *_PAIR,
            "applicant",
            "reviewer",
            result.alias("result"),
            "same_person",
            "joint_papers",
            "organisations",
            "applicant_line",
            "reviewer_line",
        )
    )
