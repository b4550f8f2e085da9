"""Who each line of a list of people is, and on what evidence."""

import re
from collections import defaultdict
from dataclasses import dataclass, field
from functools import cache
from typing import Any

import numpy as np
import polars as pl

from coscout import progress
from coscout.arrays import Mask
from coscout.corpus.candidates import (
    Bearers,
    closest,
    decide,
    identified,
    named,
    needs_support,
    unknown_places,
    working_at,
)
from coscout.corpus.corpus import Corpus
from coscout.corpus.lists import NOBODY
from coscout.names.compare import Fit
from coscout.records.people_lists.mentions import looks_like_name
from coscout.spelling import fold

FOUND, AMBIGUOUS, UNCERTAIN, NOT_FOUND = "found", "ambiguous", "uncertain", "not found"
MOST_GUESSED = 2000  # on a longer list nobody reads near misses
# Having written with so many others on the list makes a namesake so much likelier.
COLLEAGUES, COLLEAGUE_ODDS = 2, 10
LARGEST_TEAM = 50  # a larger byline makes no colleagues
ELSEWHERE_ODDS = 0.01
_SPELLED_OUT = re.compile(r"(?!St\b|[A-Z]{2})\w\S+(?: \S+)* \w[^\sA-Z]\S*")  # not "UC Davis"
_MATCH = {
    "status": pl.String(),
    "person": pl.UInt32(),
    "candidates": pl.List(pl.UInt32),
    "shares": pl.List(pl.Float64),
    "loosely": pl.Boolean(),
    "evidence": pl.String(),
}
_FITS = {
    Fit.TYPO: "a similar name",
    Fit.DOUBTFUL: "a related name",
    Fit.INITIALS: "initials only",
    Fit.FORM: "another form of the name",
    Fit.PART: "most of the name fits",
    Fit.VARIANT: "another spelling",
    Fit.FULL: "the name fits",
}

Row = dict[str, Any]


@dataclass
class _Line:
    row: Row
    bearers: Bearers = field(default_factory=dict)  # while the name is still to decide
    status: str = NOT_FOUND
    person: int | None = None
    shares: dict[int, float] = field(default_factory=dict)
    loosely: bool = False
    evidence: str = "nobody in this project has this name"


def match_roster(corpus: Corpus, roster: pl.DataFrame, *, typos: bool = True) -> pl.DataFrame:
    """Add to a roster's rows `status`, `person`, `candidates`, `shares`, `loosely` and `evidence`.

    The status is "found", "ambiguous", "uncertain" where the likeliest may well be a stranger,
    "not found", "hidden", or "mismatched" where a name and an ORCID point to different people.
    The user's choice, an id or a known ORCID decides. Else the
    organisation and co-authors on the list tell namesakes apart, and one who dominates is taken.
    With `typos`, a name that is not found has its near misses as candidates. `loosely` marks those
    found under another form or by initials. A row that holds several people becomes a row for each.
    """
    matcher, lines = _Matcher(corpus, typos and len(roster) <= MOST_GUESSED), list[_Line]()
    with progress.task("Finding the people on the list", len(roster)) as advance:
        for listed in roster.iter_rows(named=True):
            lines += map(matcher.look_up, matcher.people_in(listed))
            advance(1)
        _decide_names(corpus, [line for line in lines if line.bearers], lines)
    visible = corpus.visible

    def shown(line: _Line) -> Row:
        if line.person is not None and not visible[line.person]:
            line = _Line(line.row, status="hidden", evidence="cannot be matched in this project")
        shares = {person: share for person, share in line.shares.items() if visible[person]}
        return line.row | vars(line) | {"candidates": [*shares], "shares": [*shares.values()]}

    rows = [*map(shown, lines)]
    # Polars builds a column of short lists slowly from Python's, and quickly from a flat one.
    sizes = np.array([len(row["candidates"]) for row in rows], np.int64)

    def column(name: str, kind: pl.DataType) -> pl.Series:
        if not isinstance(kind, pl.List):
            return pl.Series(name, [row[name] for row in rows], kind)
        flat = pl.Series(name, [value for row in rows for value in row[name]], kind.inner)
        owner = pl.DataFrame([pl.Series("row", np.repeat(np.arange(len(rows)), sizes)), flat])
        lists = pl.DataFrame({"row": np.arange(len(rows))}).join(
            owner.group_by("row").agg(name), on="row", how="left", maintain_order="left"
        )
        return lists[name].fill_null([])

    return pl.DataFrame(column(*each) for each in {**roster.schema, **_MATCH}.items())


class _Matcher:
    """Looks up the entries of one list, and no name twice."""

    def __init__(self, corpus: Corpus, typos: bool) -> None:
        self.corpus = corpus
        self.has_orcid = corpus.people["orcid"].is_not_null().to_numpy()
        self.named = cache(lambda name: closest(named(corpus, name, typos=typos)))

    def people_in(self, row: Row) -> list[Row]:
        """Only the corpus can tell "Ada Quill, Cy Dunn" from "García López, Ana María", and
        "Ada Quill - Cy Dunn" from "Ada Quill - Johns Hopkins".
        """

        def entry(name: str) -> Row:
            return row | {"written": name, "name": name, "orcid": None, "id": None}

        rows, found = [row], list[Row]()
        halves = [half.strip() for half in (row["name"] or "").split(",")]
        if len(halves) == 2 and all(map(looks_like_name, halves)) and not self._knows(row["name"]):
            rows = [*map(entry, halves)] if any(map(self._knows, halves)) else rows
        texts = re.split("([,;] ?| and | & )", row["organisation"] or "")
        for at in range(len(texts) - 1, -1, -2):  # from the end, as each place follows its person
            if _SPELLED_OUT.fullmatch(texts[at]) and self._knows(texts[at], Fit.VARIANT):
                found.insert(
                    0, entry(texts[at]) | {"organisation": "".join(texts[at + 2 :]) or None}
                )
                del texts[max(at - 1, 0) :]
        return [one | {"organisation": "".join(texts) or None} for one in rows] + found

    def _knows(self, name: str, below: Fit = Fit.DOUBTFUL) -> bool:
        return any(bearer.fit < below for bearer in self.named(name).values())

    def look_up(self, row: Row) -> _Line:
        name, chosen = row["name"], row.get("chosen")
        if chosen == NOBODY:
            return _Line(row, evidence="your choice: not in this project")
        for key, evidence in (
            (chosen, "your choice"),
            (row["id"], "the id"),
            (row["orcid"], "ORCID"),
        ):
            people = identified(self.corpus, key) if key else []
            if people and name and key == row["id"] != chosen and key.isdecimal():
                people = [p for p in people if p in self.named(name)]  # it may be a staff number
            if people and name and evidence == "ORCID" and not self._might_be_called(people, name):
                return _mismatched(row, [*people, *self.named(name)])
            if people:
                return _identified(row, people, evidence)
        bearers = self.named(name or row["written"])
        if people := identified(self.corpus, name or row["written"]):
            return _identified(row, people, "the id or ORCID")
        if all(bearer.fit >= Fit.TYPO for bearer in bearers.values()):
            return _Line(row, shares=decide(self.corpus, bearers).shares)
        free = {p: one for p, one in bearers.items() if not (row["orcid"] and self.has_orcid[p])}
        return _Line(row, free) if free else _mismatched(row, list(bearers))

    def _might_be_called(self, people: list[int], name: str) -> bool:
        """Whether the name fits or shares a word with one of theirs: family names do change."""
        if not self.named(name).keys().isdisjoint(people):
            return True
        written = self.corpus.authorships.filter(pl.col("person").is_in(people))["name"].unique()
        words = {word for word in fold(name).split() if len(word) > 2}
        return not words.isdisjoint(fold(" ".join(written)).split())


def _identified(row: Row, people: list[int], evidence: str) -> _Line:
    shares = dict.fromkeys(people, 1 / len(people))
    if len(people) > 1:
        return _Line(row, {}, AMBIGUOUS, None, shares, evidence="several people have this ORCID")
    return _Line(row, {}, FOUND, people[0], shares, evidence=evidence)


def _mismatched(row: Row, people: list[int]) -> _Line:
    why = "the name and the ORCID are not the same person's here"
    return _Line(row, {}, "mismatched", None, dict.fromkeys(people, 1 / len(people)), evidence=why)


def _decide_names(corpus: Corpus, open_lines: list[_Line], lines: list[_Line]) -> None:
    """First each line by itself, then the doubtful ones in the light of those that were found."""
    asked = defaultdict[str, list[Bearers]](list)
    for line in open_lines:
        if place := line.row["organisation"]:
            asked[place].append(line.bearers)
    there = working_at(corpus, asked) if asked else {}
    unknown = unknown_places(corpus, [place for place, people in there.items() if not people])
    there = {place: people for place, people in there.items() if place not in unknown}
    placed = corpus.people["organisation"].is_not_null().to_numpy()
    for line in open_lines:
        _decide(corpus, line, there.get(line.row["organisation"]), placed, {})
    if open_lines := [line for line in open_lines if line.person is None or line.loosely]:
        found = {line.person for line in lines if line.person is not None}
        colleagues = _colleagues(corpus, {p for line in open_lines for p in line.bearers}, found)
        for line in open_lines:
            _decide(corpus, line, there.get(line.row["organisation"]), placed, colleagues)


def _decide(
    corpus: Corpus, line: _Line, there: set[int] | None, placed: Mask, colleagues: dict[int, int]
) -> None:
    """`there` is None unless the line has a place that could be identified."""
    bearers, place = line.bearers, line.row["organisation"]
    local = bearers.keys() & (there or ())
    known = {person for person in bearers if colleagues.get(person, 0) >= COLLEAGUES}
    odds = {
        person: (ELSEWHERE_ODDS if local and person not in local else 1)
        * (COLLEAGUE_ODDS if person in known else 1)
        for person in bearers
    }
    person, line.shares = decide(corpus, bearers, odds)
    line.status, line.person, line.loosely = AMBIGUOUS, None, False
    first = next(iter(line.shares))
    bearer = bearers[first]
    elsewhere = there is not None and first not in local and placed[first]
    supported = first in local or first in known
    # People do move, so a rare name is taken wherever it is.
    rare = not bearer.common and bearer.fit < Fit.FORM and len(bearers) == 1
    facts = [next(told for fit, told in _FITS.items() if fit in bearer.fit)]
    facts += [f"at {place}"] * (first in local) + [f"never at {place}"] * bool(elsewhere)
    unread = [f"{place} is not a known organisation and counts neither way"]
    unread *= bool(place) and there is None
    facts += [f"wrote with {colleagues.get(first)} others on the list"] * (first in known)
    if person is None:
        line.evidence = ", ".join([f"fits {len(bearers):,} people", *unread])
    elif not supported and (needs_support(bearer) or (elsewhere and not rare)):
        line.status, line.evidence = UNCERTAIN, "may be someone else: " + ", ".join(facts + unread)
    else:
        facts += [f"by far the likeliest of {len(bearers):,}"] * (len(bearers) > 1)
        line.status, line.person, line.evidence = FOUND, person, ", ".join(facts + unread)
        line.loosely = not supported and (bearer.fit >= Fit.FORM or bool(elsewhere))


def _colleagues(corpus: Corpus, people: set[int], listed: set[int]) -> dict[int, int]:
    """For each of `people`, with how many of the `listed` they have written."""
    rows, small = sorted(people), corpus.papers["size"].to_numpy() <= LARGEST_TEAM
    joint = corpus.papers_of[rows].multiply(small[None, :]) @ corpus.papers_of[sorted(listed)].T
    counts = (joint > 0).sum(axis=1) - np.isin(rows, list(listed))
    return dict(zip(rows, counts.tolist(), strict=True))
