"""The people that identifiers alone establish, before any model is asked."""

from dataclasses import dataclass
from itertools import product, starmap
from typing import Any

import numpy as np
import polars as pl

from coscout.arrays import Int64s, Mask
from coscout.identity.grouping import DOUBTS, TIES, first_rows
from coscout.identity.model.blocking import Names
from coscout.identity.model.union_find import link
from coscout.names.compare import are_similar

# In order of trust.
IDENTIFIERS = {
    "own_id": "your id",
    "orcid": "ORCID",
    "researcher_id": "ResearcherID",
    "scopus_id": "Scopus id",
}


@dataclass(frozen=True)
class Seeds:
    """By byline: its `group`, the identifier that ties it there, and `marks` for own id and ORCID.

    `conflicts` are doubts: bylines with one identifier that had to stay apart.
    """

    group: Int64s
    tie: pl.Series
    marks: Int64s
    conflicts: pl.DataFrame


def trusted(authorships: pl.DataFrame, column: str) -> pl.Series:
    """A column of identifiers, less those that stand twice on one paper."""
    stated = authorships[column]
    if not stated.count():
        return stated
    keys = authorships.select("paper", pl.col(column).hash()).with_row_index("row")
    twice = keys.filter(stated.is_not_null()).filter(pl.struct("paper", column).is_duplicated())
    return stated.clone().scatter(twice["row"], None) if len(twice) else stated


def seed(authorships: pl.DataFrame, names: Names) -> Seeds:
    """Join bylines that share an identifier. Only an own id joins names that contradict it."""
    stated = {column: trusted(authorships, column) for column in IDENTIFIERS}
    marks = np.stack([_numbers(stated["own_id"]), _numbers(stated["orcid"])], axis=1)
    paper = authorships["paper"].to_numpy().astype(np.int64) + 1
    group = np.where(marks[:, 0] > 0, marks[:, 0] - 1, np.arange(len(paper)))
    tie = pl.repeat(None, len(paper), dtype=TIES, eager=True).scatter(
        stated["own_id"].is_not_null().arg_true(), "your id"
    )
    conflicts = [DOUBTS.to_frame()]
    for column, label in list(IDENTIFIERS.items())[1:]:
        number = _numbers(stated[column])
        rows = np.flatnonzero(number)
        leader = _leaders(rows, number[rows], names)
        group = link(group, leader, rows, marks, paper)[0]
        tied = (group[rows] == group[leader]) & (leader != rows)
        newly = np.union1d(rows[tied], leader[tied])
        tie = tie.scatter(newly[tie.gather(newly).is_null().to_numpy()], label)
        apart = rows[group[rows] != group[number[rows] - 1]]
        apart = apart[_half_alike(names, number[apart] - 1, apart)]
        conflicts.append(_conflicts(number[apart] - 1, apart, label, group, marks[:, 1]))
    return Seeds(group, tie, marks, pl.concat(conflicts))


def _numbers(identifiers: pl.Series) -> Int64s:
    """One more than the first row with the same identifier; 0 for none."""
    rows = identifiers.is_not_null().arg_true().to_numpy().astype(np.int64)
    numbers = np.zeros(len(identifiers), np.int64)
    numbers[rows] = rows[first_rows(identifiers.drop_nulls().to_frame())] + 1
    return numbers


def _half_alike(names: Names, a: Int64s, b: Int64s) -> Mask:
    """Whether the family or first name agrees. If not, the identifier is on the wrong byline."""
    one, other = (names.table["parts"].gather(names.of_byline[x]).struct.unnest() for x in (a, b))
    agree = (one["head"] == other["head"]) | (one["first"] == other["first"])
    return agree.fill_null(False).to_numpy()


def _conflicts(a: Int64s, b: Int64s, label: str, group: Int64s, orcid: Int64s) -> pl.DataFrame:
    held = np.zeros_like(orcid)
    np.maximum.at(held, group, orcid)
    mine, theirs = held[group[a]], held[group[b]]
    two_orcids = pl.Series((mine != theirs) & (mine > 0) & (theirs > 0))
    but = pl.when(two_orcids).then(pl.lit("two ORCIDs")).otherwise(pl.lit("conflicting names"))
    doubts = pl.DataFrame({"a": a, "b": b})
    return doubts.with_columns(probability=None, reason=f"one {label}, but " + but).cast(DOUBTS)


def _leaders(rows: Int64s, identifier: Int64s, names: Names) -> Int64s:
    """For each row, a row with its identifier and a name that could be the same person's."""
    name = names.of_byline[rows]
    person_name = names.table["person_name"].to_numpy()[name]
    bearers = pl.DataFrame({"identifier": identifier, "person_name": person_name})
    leader = rows[first_rows(bearers)]
    varied = (
        bearers.with_columns(row=pl.Series(rows), name=pl.Series(name))
        .unique(bearers.columns, keep="first")
        .filter(pl.len().over("identifier") > 1)
    )
    parts = names.table.select("parts", "letters", "east_asian", "first")
    varied = varied.hstack(parts[varied["name"]]).sort("identifier", pl.col("first") == 0, "row")
    circles: dict[int, list[list[dict[str, Any]]]] = {}
    target = np.arange(len(names.of_byline))
    for form in varied.iter_rows(named=True):
        known = circles.setdefault(form["identifier"], [])
        circle = next(
            (c for c in known if any(_could_be_one(form, f) for f in c if f["first"] or f is c[0])),
            None,
        )
        if circle is None:
            known.append(circle := [])
        circle.append(form)
        target[form["row"]] = circle[0]["row"]
    leaders: Int64s = target[leader]
    return leaders


def _could_be_one(one: dict[str, Any], other: dict[str, Any]) -> bool:
    """Whether an identifier may join two names: one of their halves may change, but not both."""
    family, other_family = (_parts(form, "head", "tail") for form in (one, other))
    given, other_given = (_parts(form, "first", "second", "joined") for form in (one, other))
    strict = one["east_asian"] and other["east_asian"]
    initials = not (one["letters"] and other["letters"]) or {*one["letters"]} & {*other["letters"]}
    if _alike(family, other_family, strict):
        if one["first"] and other["first"]:
            by_middle_name = not strict and one["letters"][0] != other["letters"][0] and initials
            return _alike(given, other_given, strict) or bool(by_middle_name)
        return bool(initials)
    swapped = _alike(family, other_given, False) or _alike(given, other_family, False)
    return swapped or (not strict and bool(given & other_given))  # a changed family name


def _parts(form: dict[str, Any], *kinds: str) -> set[str]:
    return {word for kind in kinds if (word := form["parts"][kind])}


def _alike(words: set[str], others: set[str], strict: bool) -> bool:
    return bool(words & others) if strict else any(starmap(are_similar, product(words, others)))
