"""Which records are umbrellas, which count as another, and what each is called."""

import re
from collections import defaultdict
from typing import Any

import polars as pl

from coscout.spelling import fold_all

_MANY_MEMBERS = 25  # of a body that is no university
_MANY_CAMPUSES = 15
_MANY_COLLEGES = 3  # that do not bear their parent's name
_DEGREES = re.compile(r"\b(?:univ\w+|college|hochschule|ecole)\b")
_SCHOOL = re.compile(r"\b(?:college|school|faculty) of\b|\bmedical (?:college|school)\b")
_SYSTEM = re.compile(r"(?<!health) system$|^[a-z ]*(?:university|state|college) system of ")
_NATIONAL = re.compile(r"\bacademy of (?:\w+ ){0,3}sciences\b|^ministry\b")
_LONGEST_NAME = 8  # words

Record = dict[str, Any]


def with_hierarchy(table: pl.DataFrame) -> pl.DataFrame:
    """Add `umbrella`, `part_of` (the record that it counts as) and `label` (if not its name)."""
    bare = fold_all(table["name"].str.replace(r" \([^()]*\)$", "")).str.strip_prefix("the ")
    records = {row["ror"]: row for row in table.with_columns(bare=bare).iter_rows(named=True)}
    children = defaultdict(list)
    for record in records.values():
        for parent in record["parents"] if record["status"] == "active" else ():
            children[parent].append(record)
    for record in records.values():
        record["umbrella"] = _is_umbrella(record, children)
    universities = {
        (record["country"], record["bare"]): record
        for record in records.values()
        if _is_university(record) and record["status"] == "active" and " " in record["bare"]
    }
    above = {ror: _owner(record, records, universities) for ror, record in records.items()}
    table = table.with_columns(
        umbrella=pl.Series([record["umbrella"] for record in records.values()]),
        part_of=pl.Series([_top(ror, above) for ror in records], dtype=pl.String),
    )
    return table.with_columns(label=_labels(table))


def _is_university(record: Record) -> bool:
    return bool(record["kind"] == "education" and not record["umbrella"])


def _bears_name(record: Record, of: Record) -> bool:
    return f" {of['bare']} " in f" {record['bare']} "


def _is_umbrella(record: Record, children: dict[str, list[Record]]) -> bool:
    """Whether its members are employers in their own right, and too many to know each other."""
    members = children.get(record["ror"], [])
    colleges = [
        member
        for member in members
        if member["kind"] == "education"
        and _DEGREES.search(member["bare"])
        and not _SCHOOL.search(member["bare"])
    ]
    strangers = sum(not _bears_name(college, record) for college in colleges)
    if record["kind"] == "education":
        # A university that has absorbed a few colleges still has laboratories of its own.
        schools = sum(member["kind"] == "education" for member in members)
        federal = strangers >= _MANY_COLLEGES and 2 * schools > len(members)
        return bool(_SYSTEM.search(record["bare"])) or federal or len(colleges) >= _MANY_CAMPUSES
    below = len(members) + sum(len(children.get(member["ror"], ())) for member in members)
    national = len(members) > 2 and _NATIONAL.search(record["bare"]) is not None
    return record["kind"] != "company" and (below >= _MANY_MEMBERS or national)


def _owner(
    record: Record, records: dict[str, Record], universities: dict[tuple[str, str], Record]
) -> str | None:
    """The record of which this is a school, a campus, a branch or an obsolete copy."""
    if record["status"] == "withdrawn" and len(record["successors"]) == 1:
        return str(record["successors"][0])
    parents = [records[ror] for ror in record["parents"]]
    near = [p for p in parents if not p["umbrella"] and p["country"] == record["country"]]
    if named := [parent for parent in near if _bears_name(record, parent)]:
        return str(named[0]["ror"])
    own_degrees = _DEGREES.search(record["bare"]) and not _SCHOOL.search(record["bare"])
    if record["kind"] == "education" and own_degrees:
        return None
    if record["kind"] == "company":
        return None
    if (
        len(parents) == len(near) == 1
        and _is_university(near[0])
        and record["kind"] != "healthcare"
    ):
        return str(near[0]["ror"])
    # Johns Hopkins Medicine is a university's school and clinics.
    owner = universities.get(
        (record["country"], record["bare"].replace(" medicine", " university"))
    )
    if owner and record["bare"].endswith(" medicine"):
        return str(owner["ror"])
    words = record["bare"].split()
    for length in range(min(len(words) - 1, _LONGEST_NAME), 1, -1):
        for start in range(len(words) - length + 1):
            name = " ".join(words[start : start + length])
            university = universities.get((record["country"], name))
            # "George Washington University Hospital" does not belong to Washington University.
            whole = start == 0 or words[start - 1] in ("of", "at", "to", "the", "hospital")
            if university and whole and "univ" in name:
                return str(university["ror"])
    return None


def _top(ror: str, above: dict[str, str | None]) -> str | None:
    path = [ror]
    while (owner := above[path[-1]]) is not None:
        if owner in path:
            return None
        path.append(owner)
    return path[-1] if len(path) > 1 else None


def _labels(table: pl.DataFrame) -> pl.Series:
    """Namesakes get their country, or else their city, or else their id. Null for all others."""
    name, live = pl.col("name"), (pl.col("status") == "active") & pl.col("part_of").is_null()

    def alone(*by: str) -> pl.Expr:
        return (pl.len().over("name", *by) == 1) | (live & (live.sum().over("name", *by) == 1))

    place = pl.coalesce(
        pl.when(alone("country")).then("country"), pl.when(alone("city")).then("city"), "ror"
    )
    table = table.with_columns(label=pl.when(~alone()).then(pl.format("{} ({})", name, place)))
    shown = pl.coalesce("label", name)
    taken = shown.is_duplicated() & pl.col("label").is_not_null()
    return table.select(
        pl.when(taken).then(pl.format("{} ({})", name, "ror")).otherwise("label")
    ).to_series()
