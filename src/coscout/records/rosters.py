"""Lists of people: one a line, or a sheet."""

import re
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import polars as pl

from coscout import progress
from coscout.errors import CoscoutError
from coscout.records import workbooks
from coscout.records.decoding import read_bytes
from coscout.records.identifiers import parse_orcid
from coscout.records.sheets import (
    SEPARATORS,
    Rows,
    check_widths,
    heading_key,
    load_sheet,
    split_rows,
)

_TEXTS = ("written", "name", "orcid", "id", "organisation")
ROSTER = pl.Schema({"line": pl.UInt32()} | dict.fromkeys(_TEXTS, pl.String()))

# Each column's possible headings, the best first.
_HEADINGS = {
    "name": "fullname name names authorname author authors person people researchername researcher "
    "researchers applicantname applicant applicants reviewername reviewer reviewers member members "
    "staffname staff investigator displayname principalinvestigator piname pi leadapplicant "
    "chiefinvestigator referee referees panelmember employeename",
    "family": "familyname family lastname last surname nachname",
    "given": "givenname givennames given firstname firstnames first forename forenames vorname "
    "initials",
    "orcid": "orcid orcids orcidid",
    "id": "authorid personid candidateid id",
    "organisation": "organisation organization institution affiliation university employer "
    "hostinstitution institutionname organisationname organizationname institute hospital",
}
# Further columns of people, each of whom becomes an entry.
_OTHERS = re.compile(
    r"(?:co(?:applicant|investigator|pi|lead)|collaborator|teammember|mentor|supervisor)s?\d*"
    r"(?:names?)?|(?:applicant|investigator|reviewer|referee|member|name)\d+(?:name)?"
)
_NOBODY = frozenset({"", "-", "n/a", "na", "none", "tbc", "tbd"})
_PLACE = re.compile(
    r"(?i)\b(univ|college|hosp|institut|cent(re|er)\b|school|clinic|dep(t|artment))"
)
_HEADER_ROWS = 20
_ORCID_LIKE = re.compile(
    r"(?i)(?:(?:https?://)?(?:www\.)?orcid\.org/|orcid:? *)?"
    r"\b(?:\d{4}[-‐-― ]){3}\d{2,4}x?\b|\b000\d{12}[\dx]\b"
)
# Bullets and e-mail addresses.
_DECORATION = re.compile(r"^(?:[-*•]|\d{1,3}[.)])\s+|(?<!\S)[^\s@]++@\S+")

Fields = dict[str, str]


class _Header(NamedTuple):
    width: int
    columns: dict[str, int]
    others: dict[int, list[int]]  # columns of further people, and of their organisations
    rows: Rows  # from the header on


def read_roster(path: str | Path, role: str = "") -> pl.DataFrame:
    """(line, written, name, orcid, id, organisation) for each person; unknown parts are null.

    A sheet's columns are found by their headings. Without headings, a line is a name, an ORCID or
    an id, perhaps with an organisation in brackets or in a further cell. A sheet or a column
    whose title names the `role` ("reviewer") is preferred; else all sheets of people are read.
    """
    path = Path(path)
    people = (
        person for content in _contents(path, role) for person in _people(path, content, role)
    )
    entries = [entry for line, fields in people if (entry := _entry(path, line, fields))]
    if not entries:
        raise CoscoutError(f"{path} lists nobody. Write one name, ORCID or id a line.")
    return pl.DataFrame(entries, schema=ROSTER, orient="row")


def _contents(path: Path, role: str) -> Sequence[Rows | str]:
    data = read_bytes(path)
    if not data.startswith((workbooks.ZIP, workbooks.OLD_OFFICE)):
        return [load_sheet(path)]
    sheets = {
        title: [
            (n, [cell.strip() for cell in row])
            for n, row in enumerate(rows, 1)
            if "".join(row).strip()
        ]
        for title, rows in workbooks.sheets(data, str(path))
    }
    chosen = (
        [title for title in sheets if role and role in title.lower()]
        or [title for title in sheets if title == "members"]  # of a team that coscout chose
        or [title for title, rows in sheets.items() if _header(rows)]
        or list(sheets)
    )
    if len(sheets) > 1:
        progress.note(f"Of the {len(sheets)} sheets of {path.name}, read: {', '.join(chosen)}.")
    return [sheets[title] for title in chosen]


def _people(path: Path, content: Rows | str, role: str) -> list[tuple[int, Fields]]:
    readings = (
        [list(split_rows(content, mark)) for mark in SEPARATORS]
        if isinstance(content, str)
        else [content]
    )
    headers = [header for rows in readings if (header := _header(rows, role))]
    best = max(headers, key=lambda header: (len(header.columns), header.width), default=None)
    if best and best.width > 1:
        check_widths(path, best.rows)
        return [
            (line, fields)
            for line, cells in best.rows[1:]
            if cells != best.rows[0][1]
            for fields in _headed(best, cells)
        ]
    rows = _lines(content) if isinstance(content, str) else content
    above = best.rows[0][0] if best else 0
    if titles := [cells[0] for line, cells in rows if line < above and cells[0][:1] != "#"]:
        progress.note(f"Taken for a title in {path.name}, not for people: {'; '.join(titles)}.")
    listed = [(line, cells) for line, cells in rows if line > above]
    return [(line, _unheaded(cells)) for line, cells in listed if not cells[0].startswith("#")]


def _headed(header: _Header, cells: list[str]) -> list[Fields]:
    """The people of a row. A cell may hold several, between semicolons or on lines of their own."""
    fields = {name: cells[at] for name, at in header.columns.items() if at < len(cells)}
    cells = cells + [""] * len(header.rows[0][1])
    groups = [[cells[at] for at in (name, *place)] for name, place in header.others.items()]
    if re.search(r";.|\s(and|&)\s", fields.get("name", "")):
        groups.insert(0, [fields.pop("name"), fields.get("organisation", "")])
    return [fields] + [
        _unheaded([name]) | ({"organisation": place[0]} if any(place) else {})
        for names, *place in groups
        for name in map(str.strip, re.split(r"[;\n]| and | & ", names))
        if name.lower() not in _NOBODY
    ]


def _places_of(keys: list[str], names: list[int]) -> list[int]:
    """The columns such as "Reviewer institution" that go with one such as "Reviewer name"."""
    stems = [keys[at].removesuffix("name") for at in names]
    headings = {stem + end for stem in stems for end in _HEADINGS["organisation"].split()}
    return [at for at, key in enumerate(keys) if key in headings]


def _header(rows: Rows, role: str = "") -> _Header | None:
    for start, (_, cells) in enumerate(rows[:_HEADER_ROWS]):
        keys = [heading_key(cell.partition("(")[0]) for cell in cells]
        places = {
            column: [keys.index(heading) for heading in headings.split() if heading in keys]
            for column, headings in _HEADINGS.items()
        }
        places["name"].sort(key=lambda at: role not in keys[at])
        places["organisation"] += _places_of(keys, places["name"][:1])
        columns = {column: found[0] for column, found in places.items() if found}
        others = {
            at: _places_of(keys, [at]) for at, key in enumerate(keys) if _OTHERS.fullmatch(key)
        }
        # "Last, Jane" is somebody, and "Applicants" above a sheet's header is its title.
        named = columns.keys() & {"name", "orcid", "id"} or columns.keys() >= {"family", "given"}
        if named or len(others) > 1:
            width = sum(map(bool, cells))
            if width > 1 or _header(rows[start + 1 : start + 4]) is None:
                return _Header(width, columns, others, rows[start:])
    return None


def _lines(text: str) -> Rows:
    """The cells of a list without headings, in which a bare comma stands within a name."""
    separator = "," if re.search(r'",|,"', text) else "\t" if "\t" in text else ";"
    rows = list(split_rows(text, separator))
    inverted = all(
        cell.count(",") == 1 and not _PLACE.search(cell)
        for _, cells in rows
        for cell in cells
        if cell
    )
    if separator == ";" and (len(rows) == 1 or inverted):  # bylines, pasted
        return [(line, [cell]) for line, cells in rows for cell in cells if cell]
    return rows


def _unheaded(cells: list[str]) -> Fields:
    """A name or an id, then an organisation; an ORCID may stand anywhere."""
    fields: Fields = {}
    texts = []
    for cell in cells:
        if orcid := _ORCID_LIKE.search(cell):
            fields["orcid"], cell = orcid[0], cell.replace(orcid[0], "")
        texts.append(_DECORATION.sub("", cell).strip(" ,;"))
    texts = list(filter(None, texts))
    if len(texts) > 1 and texts[0].isdecimal():  # a row number
        del texts[0]
    if len(texts) > 1 and re.fullmatch(r"[^\d ,]+", texts[0]):  # family and given name
        texts[:2] = [f"{texts[0]}, {texts[1]}"]
    parts = [part.strip(" ,;") for text in texts for part in re.split(r"[()\[\]]| [-–—] ", text)]
    pieces = parts[0].split(",") if parts else []
    if cut := next((at for at, piece in enumerate(pieces) if at and _PLACE.search(piece)), 0):
        parts[:1] = ",".join(pieces[:cut]), ",".join(pieces[cut:]).strip()
    who, place, *_ = [*filter(None, parts), "", ""]
    # One word may be a name or an id. Whoever looks it up tries the id first.
    is_word = not re.search("[ ,]", who)
    is_code = is_word and bool(re.search(r"\d", who))
    return fields | {
        "id": who if is_word else "",
        "name": "" if is_code else who,
        "organisation": place,
    }


def _entry(path: Path, line: int, fields: Fields) -> tuple[int | str | None, ...] | None:
    fields = {name: " ".join(value.split()) for name, value in fields.items() if value}
    name, stated = fields.get("family", fields.get("name")), fields.get("orcid", "")
    if name and "family" in fields and "given" not in fields:
        name = fields.get("name", name)
    elif name and "given" in fields and ("family" in fields or fields["given"] not in name):
        name = f"{name}, {fields['given']}"
    if name and _ORCID_LIKE.fullmatch(name):
        name, stated = "", name
    orcid = parse_orcid(stated)
    if orcid is None and re.search(r"\d{4}", stated):
        raise CoscoutError(f"{path}, line {line}: {stated} is no valid ORCID. Check its digits.")
    written = name or orcid or fields.get("id")
    return (
        (line, written, name or None, orcid, fields.get("id"), fields.get("organisation"))
        if written
        else None
    )
