"""Lists of people: one a line, or a sheet."""

import re
from pathlib import Path

import polars as pl

from coscout.errors import CoscoutError
from coscout.records.identifiers import parse_orcid
from coscout.records.sheets import SEPARATORS, Rows, heading_key, load_sheet, split_rows

ROSTER = pl.Schema(
    {"line": pl.UInt32()}
    | dict.fromkeys(("written", "name", "orcid", "id", "organisation"), pl.String())
)

_HEADINGS = {
    "name": "name names fullname author authors authorname person people researcher researchers "
    "researchername applicant applicants applicantname reviewer reviewers reviewername member "
    "members staff staffname investigator displayname",
    "family": "familyname family lastname last surname nachname",
    "given": "givenname givennames given firstname firstnames first forename forenames vorname",
    "orcid": "orcid orcids orcidid",
    "id": "authorid personid candidateid id",
    "organisation": "organisation organization institution affiliation university employer",
}
_COLUMNS = {
    heading: column for column, headings in _HEADINGS.items() for heading in headings.split()
}
_ORCID_LIKE = re.compile(
    r"(?i)(?:\S*orcid\.org/|orcid:? *)?\b\d{4}[-‐-― ]?(?:\d{4}[-‐-― ]?){2}\d{2,4}x?\b"
)
_BULLET = re.compile(r"^(?:[-*•]|\d{1,3}[.)])\s+")
_EMAIL = re.compile(r"<?\S+@\S+")
_HEADER_ROWS = 20


def read_roster(path: str | Path) -> pl.DataFrame:
    """(line, written, name, orcid, id, organisation) for each person listed; unknown parts are null.

    A sheet's columns are found by their headings. Without headings, a line is a name, an ORCID or
    an id, perhaps with an organisation in brackets or in a second cell.
    """
    path = Path(path)
    content = load_sheet(path)
    readings = (
        [list(split_rows(content, each)) for each in SEPARATORS]
        if isinstance(content, str)
        else [content]
    )
    headed = [found for rows in readings if (found := _headed(rows))]
    if headed and (best := max(headed, key=lambda found: found[0]))[0] > 1:
        _, columns, rows = best
        people = [
            (line, {name: cells[at] for name, at in columns.items() if at < len(cells)})
            for line, cells in _fitted(path, rows)
        ]
    else:
        rows = _lines(content) if isinstance(content, str) else content
        start = headed[0][2][0][0] if headed else 0
        people = [
            (line, _unheaded(cells))
            for line, cells in rows
            if line > start and not cells[0].startswith("#")
        ]
    entries = [entry for line, fields in people if (entry := _entry(path, line, fields))]
    if not entries:
        raise CoscoutError(f"{path} lists nobody. Write one name, ORCID or id a line.")
    return pl.DataFrame(entries, schema=ROSTER, orient="row")


def _headed(rows: Rows) -> tuple[int, dict[str, int], Rows] | None:
    """The number of headings, the place of each known column, and the rows from the header on."""
    for start, (_, cells) in enumerate(rows[:_HEADER_ROWS]):
        keys = [heading_key(cell) for cell in cells]
        columns = {
            column: keys.index(heading)
            for heading, column in reversed(_COLUMNS.items())
            if heading in keys
        }
        # "Last, Jane" is somebody, and "Applicants" above a sheet's header is its title.
        if columns.keys() & {"name", "orcid", "id"} or columns.keys() >= {"family", "given"}:
            headings = sum(map(bool, cells))
            below = _headed(rows[start + 1 : start + 4]) if headings == 1 else None
            if below is None:
                return headings, columns, rows[start:]
    return None


def _fitted(path: Path, rows: Rows) -> Rows:
    (_, header), *body = rows
    for line, cells in body:
        if any(cells[len(header) :]):
            raise CoscoutError(
                f"{path}, line {line} has more cells than headings. "
                'Put double quotes around a name with a comma, as in "Smith, Jane".'
            )
    return [(line, cells) for line, cells in body if cells != header]


def _lines(text: str) -> Rows:
    """Cells of a list without headings, where a bare comma stands within a name."""
    separator = "," if re.search(r'",|,"', text) else "\t" if "\t" in text else ";"
    return list(split_rows(text, separator))


def _unheaded(cells: list[str]) -> dict[str, str]:
    fields: dict[str, str] = {}
    rest = []
    for cell in cells:
        if orcid := _ORCID_LIKE.search(cell):
            fields["orcid"], cell = orcid[0], cell.replace(orcid[0], "")
        cell = _EMAIL.sub("", _BULLET.sub("", cell))
        rest += [part.strip(" ,;") for part in re.split(r"[()\[\]]", cell) if part.strip(" ,;")]
    if len(rest) > 1 and rest[0].isdecimal():
        del rest[0]  # a row number
    if (
        len(rest) > 1
        and re.fullmatch(r"\D[^ ,]*", rest[0])
        and len(cells) > 1
        and not re.search(r"\d", rest[0])
    ):
        rest[:2] = [f"{rest[0]}, {rest[1]}"]
    if rest:
        # One word may be a name or an id; whoever looks it up tries the id first.
        if " " not in rest[0] and "," not in rest[0]:
            fields["id"] = rest[0]
        if "id" not in fields or not re.search(r"\d", rest[0]):
            fields["name"] = rest[0]
    return fields | ({"organisation": rest[1]} if len(rest) > 1 else {})


def _entry(path: Path, line: int, fields: dict[str, str]) -> tuple[int | str | None, ...] | None:
    fields = {name: " ".join(value.split()) for name, value in fields.items() if value}
    name = fields.get("name")
    if "family" in fields:
        name = ", ".join(fields[part] for part in ("family", "given") if part in fields)
    elif name and "given" in fields and fields["given"] not in name:
        name = f"{name}, {fields['given']}"
    elif name and _ORCID_LIKE.fullmatch(name):
        name, fields["orcid"] = None, name
    stated = fields.get("orcid", "")
    orcid = parse_orcid(stated)
    if orcid is None and re.search(r"\d{4}", stated):
        raise CoscoutError(f"{path}, line {line}: {stated} is no valid ORCID. Check its digits.")
    written = name or orcid or fields.get("id")
    if written is None:
        return None
    return line, written, name, orcid, fields.get("id"), fields.get("organisation")
