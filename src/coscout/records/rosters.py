"""Lists of people: one a line, or a sheet."""

import os
import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple

import polars as pl

from coscout import progress
from coscout.errors import CoscoutError
from coscout.names.parse import less_signature
from coscout.records.cleaning.identifiers import parse_orcid
from coscout.records.files import workbooks
from coscout.records.files.decoding import read_bytes
from coscout.records.files.limits import MAX_PEOPLE
from coscout.records.files.sheets import SEPARATORS, SheetRows, check_widths, load_sheet, split_rows
from coscout.records.people_lists.column_roles import Heading, Person, find_people, parse_heading
from coscout.records.people_lists.mentions import Fields, is_nobody, looks_like_name, people_in

_TEXTS = ("written", "name", "orcid", "id", "organisation", "limit", "unread")
ROSTER = pl.Schema({"line": pl.UInt32()} | dict.fromkeys(_TEXTS, pl.String()))

_HEADER_ROWS = 20
_SAMPLE_ROWS = 200
_UNREAD = "Not read: "  # begins the heading of such names in `roster_text`

Listed = Iterator[tuple[int, Fields]]  # people, each with their line


People = str | os.PathLike[str] | Sequence[str]
"""Names, ORCIDs or ids, or a file of them.

A `str` is a file if it ends as one does, a kept list if it names one, and else one person.
"""

_LIST_ENDINGS = (".csv", ".tsv", ".txt", ".xlsx", ".xlsm", ".xls", ".ods")


class _Header(NamedTuple):
    at: int  # among the rows
    width: int
    headings: list[Heading]
    people: list[Person]


def read_roster(people: People, role: str = "") -> pl.DataFrame:
    """(line, written, name, orcid, id, organisation, limit, unread) for each person, or nulls.

    A sheet's columns are found by their headings, and a note says which were read. Without
    headings, a line holds names, ORCIDs or ids, each perhaps with an organisation. With a `role`,
    "applicant" or "reviewer", the other side's sheets and columns are passed over. Names that
    stand in a column or sheet that was not read have its title in `unread`.
    """
    path = list_file(people)
    if path is None:
        return _typed_roster(people, list_name(people, role))
    entries = (_entry(path, line, fields) for line, fields in _listed(path, role))
    roster = _frame(filter(None, entries), str(path))
    if roster["unread"].is_not_null().all():
        raise CoscoutError(f"{path} lists nobody. Write one name, ORCID or id a line.")
    return roster


def read_members(people: People, roster: pl.DataFrame | None = None) -> pl.DataFrame:
    """The rows of `read_roster`, or of their `roster`, that were read. A note names the others."""
    roster = read_roster(people) if roster is None else roster
    for (title,), rows in roster.drop_nulls("unread").group_by("unread", maintain_order=True):
        progress.note(
            f"Passed over in {list_name(people)}, since nothing says that {title} belongs to "
            "the list "
            f'(head it "Name" if it does): {"; ".join(rows["written"])}.'
        )
    return roster.filter(pl.col("unread").is_null())


def list_file(people: People) -> Path | None:
    """The file that `people` names, if any."""
    is_file = isinstance(people, str) and people.lower().endswith(_LIST_ENDINGS)
    if isinstance(people, os.PathLike) or (is_file and isinstance(people, str)):
        return Path(people).expanduser()
    return None


def list_name(people: People, role: str = "") -> str:
    """What messages call the list."""
    return path.name if (path := list_file(people)) else f"the list of {role or 'member'}s"


def _typed_roster(people: object, what: str) -> pl.DataFrame:
    texts: list[Any] = (
        list(people) if isinstance(people, Iterable) and not isinstance(people, str) else [people]
    )
    if not all(isinstance(text, str) for text in texts) or not "".join(texts).strip():
        raise CoscoutError(f"Give {what} as a file, or as at least one name, ORCID or id.")
    what = what.capitalize()
    check_length(len(texts), what)

    def entries() -> Iterator[dict[str, object]]:
        for line, text in enumerate(map(str.strip, texts), 1):
            people = people_in(text)
            if len(people) == 1 and "organisation" in people[0]:
                people[0]["id"] = text  # a user's own id may look like anything
            if len(people) > 1 or any("organisation" in fields for fields in people):
                yield from filter(None, (_entry(what, line, fields) for fields in people))
            elif text:
                yield {"line": line, "written": text, "name": text}

    return _frame(entries(), what)


def roster_text(roster: pl.DataFrame) -> str:
    """Text that `read_roster` reads as the same people: their columns, between tabs."""
    roster, unread = pl.concat([ROSTER.to_frame(), roster], how="diagonal"), pl.col("unread")
    columns = roster.select(
        pl.when(unread.is_null()).then(pl.col("name", "orcid", "id", "organisation", "limit")),
        *(
            pl.when(unread == title).then("written").alias(_UNREAD + title)
            for title in roster["unread"].drop_nulls().unique(maintain_order=True)
        ),
    )
    filled = pl.DataFrame([column for column in columns if column.count()])
    return filled.write_csv(separator="\t", include_header=filled.width > 1)


def check_length(people: int, what: str) -> None:
    if people > MAX_PEOPLE:
        raise CoscoutError(
            f"{what} has more than {MAX_PEOPLE:,} people, the most that a list may have. "
            "Split it, for example by faculty."
        )


def _frame(entries: Iterable[dict[str, object]], what: str) -> pl.DataFrame:
    rows = list(islice(entries, MAX_PEOPLE + 1))
    check_length(len(rows), what)
    return pl.DataFrame(rows, schema=ROSTER)


def _listed(path: Path, role: str) -> Listed:
    data = read_bytes(path)
    if not data.startswith((workbooks.ZIP, workbooks.OLD_OFFICE)):
        yield from _of_sheet(path.name, _split(str(load_sheet(path))), role)
        return
    sheets = {
        title: [
            (n, [cell.strip() for cell in row])
            for n, row in enumerate(rows, 1)
            if "".join(row).strip()
        ]
        for title, rows in workbooks.sheets(data, str(path))
    }
    headers = {title: _header(rows) for title, rows in sheets.items()}
    sides = {title: _side(title, headers[title]) for title in sheets}
    ours = [title for title in sheets if _is_ours(sides[title], role)] or list(sheets)
    if "members" in ours and sheets.keys() >= {"topics", "ties"}:  # a team that coscout chose
        ours = ["members"]
    chosen = [title for title in ours if headers[title] or sides[title]] or ours
    if len(sheets) > 1:
        _account(f"Sheets of {path.name}", chosen, [t for t in sheets if t not in chosen])
    for title in ours:
        if title in chosen:
            name = f"{path.name}, sheet {title}" if len(sheets) > 1 else path.name
            yield from _of_sheet(name, sheets[title], role)
        else:
            for at in range(max((len(cells) for _, cells in sheets[title]), default=0)):
                yield from _unread(sheets[title], at, f"sheet {title}")


def _side(title: str, header: _Header | None) -> str:
    """The side that a sheet's title names, or else all of its columns of people."""
    sides = {person.heading.side for person in header.people} if header else set()
    if len(sides - {""}) > 1:
        return ""
    return parse_heading(title).side or (sides.pop() if len(sides) == 1 else "")


def _is_ours(side: str, role: str) -> bool:
    return not role or side in ("", role)


def _split(text: str) -> SheetRows:
    """Cut text at the separator that gives the best header. Without one, a comma is a name's."""

    def quality(separator: str) -> tuple[int, int]:
        header = _header(list(islice(split_rows(text, separator), _SAMPLE_ROWS)))
        if header is None or header.width < 2:
            return 0, 0
        return sum(len(person.columns) for person in header.people), header.width

    unheaded = "," if re.search(r'",|,"', text) else "\t" if "\t" in text else ";"
    return list(split_rows(text, max(unheaded + SEPARATORS, key=quality)))


def _header(rows: SheetRows) -> _Header | None:
    """The first row that heads people. "Applicants" above a wider header is only its title."""
    found = [header for at in range(min(len(rows), _HEADER_ROWS)) if (header := _heads(rows, at))]
    return next((header for header in found if header.width > 1), found[0] if found else None)


def _heads(rows: SheetRows, at: int) -> _Header | None:
    cells = rows[at][1]
    headings = [parse_heading(cell) for cell in cells]
    people = find_people(headings)
    # "Last, Jane" is somebody.
    if not any(p.heading.is_plain and p.columns.keys() != {"family"} for p in people):
        return None
    # So is "Cy Dunn, Member", unless there are names below "Member".
    if all(p.columns.keys() <= {"name", "organisation"} and p.heading.owner for p in people):
        unknown = [cell for cell, heading in zip(cells, headings, strict=True) if not heading.part]
        below = rows[at + 1 : at + _SAMPLE_ROWS]
        if any(map(_names_in, unknown)) and not any(
            _names_in(cell) for p in people for _, cell in _column(below, p.columns["name"])
        ):
            return None
    return _Header(at, sum(map(bool, cells)), headings, people)


def _of_sheet(name: str, rows: SheetRows, role: str) -> Listed:
    header = _header(rows)
    above = rows[: header.at] if header else []
    titles = [" ".join(filter(None, cells)) for _, cells in above if not cells[0].startswith("#")]
    if header and header.width > 1:
        _note_titles(name, titles)
        return _of_columns(name, rows[header.at :], header, role)
    _note_titles(name, [title for title in titles if not _names_in(title)])
    kept = [row for row in above if _names_in(";".join(row[1]))]
    return _of_lines(name, kept + rows[len(above) :], role)


def _note_titles(name: str, titles: list[str]) -> None:
    if titles:
        progress.note(f"Taken for a title in {name}, not for people: {'; '.join(titles)}.")


def _of_lines(name: str, rows: SheetRows, role: str) -> Listed:
    """A line such as "Reviewers:" heads those that follow it."""
    sections: list[tuple[str, SheetRows]] = [("", [])]
    for line, cells in rows:
        if _heads([(line, cells)], 0) and sum(map(bool, cells)) == 1:
            sections.append(("".join(cells), []))
        elif not cells[0].startswith("#"):
            sections[-1][1].append((line, cells))
    sections = [section for section in sections if section[1]]
    ours = [s for s in sections if _is_ours(parse_heading(s[0]).side, role)] or sections
    if left := [section[0] for section in sections if section not in ours]:
        _account(f"Parts of {name}", [title or "the first" for title, _ in ours], left)
    for _, lines in ours:
        for line, cells in lines:
            yield from ((line, fields) for fields in people_in(";".join(cells), row=True))


def _of_columns(name: str, rows: SheetRows, header: _Header, role: str) -> Listed:
    check_widths(Path(name), rows)
    titles = [" ".join(cell.split()) or f"column {at + 1}" for at, cell in enumerate(rows[0][1])]
    body = [row for row in rows[1:] if row[1] != rows[0][1]]
    people = [p for p in header.people if not titles[min(p.columns.values())].startswith(_UNREAD)]
    # Beside a plain "Name", co-investigators are on whichever side that is.
    plain = not any(p.heading.side for p in people if not p.heading.is_further)
    titles = [title.removeprefix(_UNREAD) for title in titles]
    ours = [person for person in people if plain or _is_ours(person.heading.side, role)] or people
    read = sorted(at for person in ours for at in person.columns.values())
    left = [at for at in range(len(titles)) if at not in read and any(_column(body, at))]
    # Typed or loaded into a form, these headings are all read and need no account.
    if left or not set(titles) <= set(_TEXTS):
        _account(f"Columns of {name}", [titles[at] for at in read], [titles[at] for at in left])
    for line, cells in body:
        yield from ((line, fields) for person in ours for fields in _of_row(person, cells))
    known = {at for person in people for at in person.columns.values()}
    for at in left:
        marked = rows[0][1][at].startswith(_UNREAD)
        if marked or (
            at not in known and header.headings[at].part not in ("thing", "organisation")
        ):
            yield from _unread(body, at, titles[at])


def _of_row(person: Person, cells: list[str]) -> list[Fields]:
    """One person's columns. A cell may hold several people."""
    filled = {part: cells[at] for part, at in person.columns.items() if at < len(cells)}
    fields = {part: cell for part, cell in filled.items() if cell}
    family, given = fields.pop("family", ""), fields.pop("given", "")
    whole = fields.pop("name", "")
    if family and given:
        return [fields | {"name": f"{family}, {given}"}]
    if given and given not in (whole or family):
        return [fields | {"name": f"{whole}, {given}".strip(", ")}]
    people = people_in(whole or family)
    if len(people) < 2:
        return [
            (people[0] if people else {}) | {k: v for k, v in fields.items() if not is_nobody(v)}
        ]
    # The other cells list as many, or give one organisation for all, or cannot be shared out.
    for part, cell in fields.items():
        values = [value.strip() for value in re.split(r"[;\n]", cell) if value.strip()]
        if part == "organisation" and len(values) != len(people):
            values = [cell] * len(people)
        if len(values) == len(people):
            people = [{part: value} | one for one, value in zip(people, values, strict=True)]
        elif part == "orcid":
            people += [{part: value} for value in values]
    return people


def _unread(rows: SheetRows, at: int, title: str) -> Listed:
    """Each name of a column that was not read, if a third of its cells hold one."""
    cells = list(_column(rows, at))
    sample = cells[:: len(cells) // _SAMPLE_ROWS + 1]
    if 3 * sum(bool(_names_in(cell)) for _, cell in sample) < len(sample):
        return
    seen = set()
    for line, cell in cells:
        for name in _names_in(cell):
            if name not in seen:
                seen.add(name)
                yield line, {"name": name, "unread": title}


def _column(rows: SheetRows, at: int) -> Iterator[tuple[int, str]]:
    return ((line, row[at]) for line, row in rows if at < len(row) and not is_nobody(row[at]))


def _names_in(cell: str) -> list[str]:
    return [one["name"] for one in people_in(cell) if looks_like_name(one.get("name", ""))]


def _account(what: str, read: list[str], left: list[str]) -> None:
    rest = f" Not read: {', '.join(left)}." if left else ""
    progress.note(f"{what} read: {', '.join(read)}.{rest}")


def _entry(source: Path | str, line: int, fields: Fields) -> dict[str, object] | None:
    fields = {part: " ".join(value.split()) for part, value in fields.items()}
    name, stated = fields.get("name", ""), fields.get("orcid", "")
    orcid = parse_orcid(stated)
    if orcid is None and re.search(r"\d{4}", stated):
        raise CoscoutError(f"{source}, line {line}: {stated} is no valid ORCID. Check its digits.")
    written = fields.get("written") or name or orcid or fields.get("id")
    known = {"line": line, "written": written, "name": less_signature(name) or None, "orcid": orcid}
    return {**fields, **known} if written else None
