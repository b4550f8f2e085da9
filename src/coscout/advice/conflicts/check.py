"""A conflict check as an office reads it: every name accounted for, and none cleared unchecked."""

from dataclasses import dataclass, replace

import numpy as np
import polars as pl

from coscout import progress
from coscout.advice.conflicts.detection import (
    AFFILIATION,
    COAUTHOR,
    SAME_PERSON,
    SIDES,
    bylines_of,
    cited_records,
    find_conflicts,
)
from coscout.advice.conflicts.parties import INNER, Party, match_panel, party_of
from coscout.advice.conflicts.window import Window
from coscout.advice.experts.expertise import Expertise
from coscout.advice.experts.scoring import find_experts
from coscout.arrays import Mask
from coscout.corpus import Corpus
from coscout.corpus.candidates import describe
from coscout.errors import CoscoutError
from coscout.names.compare import Fit
from coscout.notebooks import Displayed
from coscout.records import People

CONFLICT, UNCHECKED, NONE_FOUND = "conflict", "unchecked", "none found in this corpus"
MANY_AUTHORS = 100
MOST_PAIRS = 4_000_000

_UNKNOWN = "not checked: "
PAIR = ("applicant_number", "reviewer_number")  # the two entries, each counted from 1 on its list


@dataclass(frozen=True)
class Conflicts(Displayed):
    """The result of a check over the years from `since` to `until`."""

    conflicts: pl.DataFrame
    """One row a conflict, then one of kind "unchecked" for each pair that is."""
    pairs: pl.DataFrame
    """Every applicant with every reviewer: result, joint_papers, organisations."""
    people: pl.DataFrame
    """Every entry of both lists: role, number, written, checked, author_id, name, note and more."""
    since: int
    until: int
    caveats: tuple[str, ...]
    """What the check cannot have seen, such as the years since the corpus ends."""

    @property
    def findings(self) -> pl.DataFrame:
        """The `conflicts` that rest on a paper, a place or a person, not on an unknown name."""
        return self.conflicts.filter(~pl.col("note").fill_null("").str.starts_with(_UNKNOWN))

    def sheets(self) -> dict[str, pl.DataFrame]:
        return {"conflicts": self.conflicts, "pairs": self.pairs, "people": self.people}


def check_conflicts(
    corpus: Corpus,
    applicants: People | pl.DataFrame,
    reviewers: People | pl.DataFrame,
    years: int,
    final: Mask | None = None,
) -> Conflicts:
    """`final` marks the people whose ids are the user's own, and so beyond doubt."""
    window = Window.of(corpus, years)
    lists = (
        corpus.lists.resolve(applicants, "applicant"),
        corpus.lists.resolve(reviewers, "reviewer"),
    )
    if len(lists[0]) * len(lists[1]) > MOST_PAIRS:
        raise CoscoutError(
            f"{len(lists[0]):,} applicants and {len(lists[1]):,} reviewers are more than "
            f"{MOST_PAIRS:,} pairs. Check one panel at a time."
        )
    ours, theirs = (match_panel(corpus, *side) for side in zip(lists, SIDES, strict=True))
    asking, judging = (party_of(corpus, side.filter("sought"), final) for side in (ours, theirs))
    found = find_conflicts(corpus, asking, judging, window.since)
    rows = _evidence(corpus, found, ours, theirs)
    people = pl.concat([ours, theirs])
    window = _announced(window, people)
    return Conflicts(
        window.stamp(pl.concat([rows, _unchecked(ours, theirs)], how="diagonal")),
        window.stamp(_pairs(ours, theirs, rows)).drop("caveat"),
        people.drop(INNER),
        window.since,
        window.until,
        window.caveats,
    )


def find_reviewers(
    expertise: Expertise,
    text: str,
    top: int,
    allowed: Mask,
    applicants: People,
    years: int,
    final: Mask,
) -> pl.DataFrame:
    """`find_experts` among those free of conflicts, and how far that could be checked."""
    free, unchecked, window = free_of_conflicts(expertise.corpus, applicants, years, final)
    verdict = f"{UNCHECKED} against {'; '.join(unchecked)}" if unchecked else NONE_FOUND
    progress.note(str(window))
    if unchecked:
        progress.note(f"These reviewers are {verdict}. A check for conflicts says why.")
    found = find_experts(expertise, text, top, allowed & free)
    return window.stamp(found.with_columns(conflicts=pl.lit(verdict)))


def free_of_conflicts(
    corpus: Corpus, applicants: People, years: int, final: Mask | None = None
) -> tuple[Mask, list[str], Window]:
    """Who has no conflict with any applicant, the applicants who could not be checked, and when.

    An ambiguous or unread name bars the circles of everyone whom it may mean, and an applicant who
    is not found still bars the organisation at which they are listed.
    """
    window, count = Window.of(corpus, years), len(corpus.ids)
    panel = match_panel(corpus, corpus.lists.resolve(applicants, "applicant"), "applicant")
    ours = party_of(corpus, panel, final)
    found = find_conflicts(corpus, ours, Party.of_people(corpus, np.arange(count)), window.since)
    barred = _named_beside(corpus, ours, window.since)
    if final is not None:
        barred &= ~final
    barred[found["reviewer"].to_numpy()] = True
    return ~barred, panel.filter(~pl.col("checked"))["written"].to_list(), _announced(window, panel)


def _named_beside(corpus: Corpus, party: Party, since: int) -> Mask:
    """By person, whether a byline that could be theirs stands beside one of the party's."""
    theirs = bylines_of(corpus, party, since).select("paper", "position").unique()
    beside = corpus.authorships.join(theirs, on="paper")
    beside = beside.filter(pl.col("position") != pl.col("position_right"))
    named = np.zeros(len(corpus.ids), np.bool_)
    for name in beside["name"].unique():
        named[[p for p, one in corpus.matcher.people(name).items() if one.fit < Fit.TYPO]] = True
    return named


def _announced(window: Window, people: pl.DataFrame) -> Window:
    """The window with a caveat for those without an address. Each caveat becomes a note."""
    if count := people["unplaced"].sum():
        caveat = f"For {count:,} of those listed no address is known, so only joint papers count."
        window = replace(window, caveats=(*window.caveats, caveat))
    for caveat in window.caveats:
        progress.note(caveat)
    return window


def _evidence(corpus: Corpus, found: pl.DataFrame, *panels: pl.DataFrame) -> pl.DataFrame:
    """Conflicts by id and name. A pair with only uncertain or hidden ones is left unchecked."""
    shown = ~pl.col("hidden")
    sure = shown & ~pl.col("uncertain")
    withheld = found.filter(pl.col("hidden")).unique(SIDES, maintain_order=True)
    withheld = withheld.select(*SIDES, "hidden", uncertain=True)
    found = found.filter(sure | (shown & ~sure.any().over(SIDES)))
    found = pl.concat([found, withheld], how="diagonal").sort("uncertain", maintain_order=True)

    listed = {side: panel[found[side]] for side, panel in zip(SIDES, panels, strict=True)}

    def told(side: str, column: str) -> pl.Series:
        """Of the listed person or, for an open name, of the one who has the conflict."""
        return corpus.people[column].gather(listed[side]["person"].fill_null(found[f"{side}_as"]))

    def condition(side: str) -> pl.Expr:
        people, person = found[f"{side}_as"], listed[side]["person"]
        others = people.filter(people.ne_missing(person)).drop_nulls().unique()
        texts = describe(corpus.people[others])
        who = people.replace_strict(others, texts, default=None, return_dtype=pl.String)
        also = pl.when(person.is_null()).then(pl.lit("")).otherwise(pl.lit("also "))
        return pl.when(people.ne_missing(person)).then(
            pl.format(f"if the {side} is {{}}{{}}", also, pl.lit(who.cast(pl.String)))
        )

    notes = [
        pl.when(pl.col("hidden")).then(pl.lit("a possible duplicate cannot be checked")),
        "this record is " + pl.col("left_out"),
        pl.when("uncertain", pl.col("left_out").is_not_null()).then(
            pl.lit("its names fit other people too")
        ),
        pl.when(pl.col("authors") > MANY_AUTHORS).then(
            pl.format("a paper of {} authors", "authors")
        ),
        *map(condition, SIDES),
        pl.col("relation"),
        pl.when("guessed").then(pl.format("if it and {} are one organisation", "reviewer_at")),
    ]
    papers = cited_records(corpus).rename({"size": "authors"})
    return found.hstack(papers[found["paper"]]).select(
        applicant_id=told("applicant", "author_id"),
        reviewer_id=told("reviewer", "author_id"),
        kind=pl.when("uncertain").then(pl.lit(UNCHECKED)).otherwise("kind"),
        applicant=told("applicant", "name"),
        reviewer=told("reviewer", "name"),
        year="year",
        evidence=pl.coalesce("applicant_at", "title", "paper_id"),
        note=pl.concat_str(notes, separator="; ", ignore_nulls=True).replace("", None),
        paper_id="paper_id",
        doi="doi",
        pmid="pmid",
        authors="authors",
        many_authors=pl.col("authors") > MANY_AUTHORS,
        **{
            f"{side}_{part}": listed[side][part] for part in ("written", "number") for side in SIDES
        },
    )


def _unchecked(ours: pl.DataFrame, theirs: pl.DataFrame) -> pl.DataFrame:
    """A row for each pair with an unknown name, so that the file alone clears nobody."""
    sides = [
        listed.select(
            pl.col("author_id").alias(f"{role}_id"),
            pl.coalesce("name", "written").alias(role),
            pl.col("written", "number").name.prefix(f"{role}_"),
            pl.when(~pl.col("checked"))
            .then(pl.format("{} ({})", "written", "note"))
            .alias(f"why_{role}"),
        )
        for listed, role in ((ours, "applicant"), (theirs, "reviewer"))
    ]
    pairs = sides[0].join(sides[1], how="cross", maintain_order="left_right")
    why = pl.concat_str("^why_.*$", separator="; ", ignore_nulls=True)
    return pairs.filter(why != "").select(
        pl.exclude("^why_.*$"), kind=pl.lit(UNCHECKED), note=_UNKNOWN + why
    )


def _pairs(ours: pl.DataFrame, theirs: pl.DataFrame, rows: pl.DataFrame) -> pl.DataFrame:
    sides = [
        listed.select(
            pl.col("author_id").alias(f"{role}_id"),
            pl.coalesce("name", "written").alias(role),
            pl.col("line", "written", "number", "checked").name.prefix(f"{role}_"),
        )
        for listed, role in ((ours, "applicant"), (theirs, "reviewer"))
    ]
    kind = pl.col("kind")
    sums = rows.group_by(PAIR).agg(
        certain=(kind != UNCHECKED).any(),
        same_person=(kind == SAME_PERSON).any(),
        joint_papers=(kind == COAUTHOR).sum(),
        organisations=pl.col("evidence").filter(kind == AFFILIATION),
    )
    unknown = ~pl.all_horizontal("^.*_checked$") | ~pl.col("certain")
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
        .join(sums, on=PAIR, how="left", maintain_order="left")
        .select(
            "applicant_id",
            "reviewer_id",
            "applicant",
            "reviewer",
            result.alias("result"),
            "same_person",
            "joint_papers",
            "organisations",
            "applicant_line",
            "reviewer_line",
            "applicant_written",
            "reviewer_written",
            *PAIR,
        )
    )
