"""Exports with a row for each record: finding the header, and reading by a vendor's columns."""

import heapq
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import islice

import polars as pl

from coscout.records.files.chunks import LINE_END, Chunk, Format
from coscout.records.files.sheets import SEPARATORS, heading_key, split_rows
from coscout.records.formats import own_sheet, wos
from coscout.records.formats.own_sheet import OWN_SHEET, StagedRows
from coscout.records.formats.unsupported import SCOPUS_IN_ENGLISH
from coscout.records.formats.vendors import SCOPUS, VENDORS, WOS_TAB, Vendor
from coscout.records.staging import CUT_OFF, STAGING, Row, staged
from coscout.records.unread_fields import SAMPLED_RECORDS, Unread, find_unread

_HEADER_ROWS = 30
_MAX_COLUMNS, _MAX_HEADING = 1000, 80
_QUOTED = re.compile(r'"((?:[^"]|"")*+)"')
_NUMBERED_AUTHOR = re.compile(r"author\d{1,3}")
_BLANKS = frozenset({"NA", "[No abstract available]", "[No title available]"})
_YEARS = frozenset({"year", "PY", "EA", "EY"})


@dataclass(frozen=True)
class Layout:
    """How one sheet is read. Calling it gives the staging table of chunks that have this layout."""

    vendor: Vendor
    separator: str
    keys: tuple[str, ...]  # of the headings
    line: int  # of the header

    @property
    def quoted(self) -> bool:
        return not (self.vendor == WOS_TAB and self.separator == "\t")

    def __call__(self, chunks: Sequence[Chunk]) -> pl.DataFrame:
        problems: list[Row] = []
        tables = [_staging(self.vendor, self._rows(chunk, problems)) for chunk in chunks]
        return pl.concat([*tables, staged(problems)]).sort("chunk", "line")

    def _rows(self, chunk: Chunk, problems: list[Row]) -> StagedRows:
        """Each sound row's place and fields. A row out of step with the header is a problem."""
        text, width = chunk.text(), len(self.keys)
        rows = list(split_rows(text, self.separator) if self.quoted else _split_tabs(text))
        # People leave rows short and files unended, but databases do not.
        unended = chunk.last and not text.endswith("\n") and self.vendor != OWN_SHEET
        places = _places(self.vendor, self.keys)
        numbered = [at for at, key in enumerate(self.keys) if _NUMBERED_AUTHOR.fullmatch(key)]
        absent = dict.fromkeys(self.vendor.columns, "")
        found: StagedRows = []
        for line, cells in rows:
            if chunk.line + line - 1 <= self.line or self._is_header(cells):
                continue
            place: Row = {"chunk": chunk.number, "line": chunk.line + line - 1}
            if any(cells[width:]) and "fundingtext1" in self.keys:
                # Scopus gives further funding texts a cell each, but no heading.
                at = self.keys.index("fundingtext1")
                del cells[at : at + len(cells) - width]
            if unended and line == rows[-1][0] and len(cells) < width:
                problems.append(place | {"problem": CUT_OFF})
            elif any(cells[width:]):
                problems.append(place | {"problem": f"it has more cells than the {width} headings"})
            else:
                cells += [""] * (width - len(cells))
                fields = {
                    name: cells[at] for name, at in places.items() if cells[at] not in _BLANKS
                }
                if numbered and "authors" not in places:
                    fields["authors"] = "".join(f"{cells[at]};" for at in numbered)
                found.append((place, absent | fields))
        return found

    def _is_header(self, cells: list[str]) -> bool:
        """Joined files repeat it."""
        if next(filter(str.isdecimal, cells), self.keys[0]) not in self.keys:  # such as its year
            return False
        pairs = zip(cells, self.keys, strict=False)
        return len(cells) >= len(self.keys) and all(_key(cell) == key for cell, key in pairs)


def recognise(head: str) -> Format | str | None:
    """The format of a sheet, or why a sheet that is nearly an export cannot be used."""
    refusal = None
    for line, separator, cells in _first_rows(head):
        while not cells[-1]:
            cells.pop()
        keys = tuple(map(_key, cells[:_MAX_COLUMNS]))
        vendor = next((each for each in VENDORS if _is_of(each, keys)), OWN_SHEET)
        fields = _places(vendor, keys).keys()
        dated, named = bool(fields & _YEARS), _has_authors(vendor, keys)
        if named and dated:
            layout = Layout(vendor, separator, keys, line)
            # The rows of an own sheet are judged all together, so it is never cut.
            boundary = None if vendor == OWN_SHEET else LINE_END
            unread = _unread_columns(head, layout, cells)
            return Format(vendor.name, layout, boundary, layout.quoted, unread=unread)
        if refusal is None and len(fields) > 1 and (vendor.marks or named or "title" in fields):
            lacking, heading = ("year", "Year") if named else ("author", "Authors")
            refusal = (
                f"has no {lacking} column, and a paper needs both authors and a year. Export "
                f'the full record again, or head that column "{heading}"'
            )
            if vendor == SCOPUS and not "".join(cells).isascii():
                refusal = SCOPUS_IN_ENGLISH
    return refusal


def _unread_columns(head: str, layout: Layout, headings: list[str]) -> Unread:
    """A second choice for a field that is read, such as Lens's other dates, does not count."""
    known = {key for each in layout.vendor.columns.values() for key in _keys(each)}
    known = known if layout.vendor != OWN_SHEET else set()
    read = _places(layout.vendor, layout.keys).values()
    others = [at for at, key in enumerate(layout.keys) if at not in read and key not in known]
    if layout.vendor.finish is None and layout.vendor != OWN_SHEET:
        return ()  # all of Web of Science's columns are known
    rows = (cells for line, cells in split_rows(head, layout.separator) if line > layout.line)
    return find_unread(
        (headings[at][:_MAX_HEADING], cells[at])
        for cells in islice(rows, SAMPLED_RECORDS)
        for at in others
        if at < len(cells)
    )


def _first_rows(head: str) -> Iterator[tuple[int, str, list[str]]]:
    """Each row as every separator splits it, the earliest first, as a header is seldom far down."""

    def split(separator: str) -> Iterator[tuple[int, str, list[str]]]:
        for line, cells in islice(split_rows(head, separator), _HEADER_ROWS):
            yield line, separator, cells

    return heapq.merge(*map(split, SEPARATORS), key=lambda row: row[0])


def _staging(vendor: Vendor, rows: StagedRows) -> pl.DataFrame:
    if vendor == OWN_SHEET:
        return staged(list(own_sheet.papers(rows)))
    if vendor.finish is None:
        tags = {tag: [cells[tag] or None for _, cells in rows] for tag in vendor.columns}
        places = staged([place for place, _ in rows]).select("chunk", "line", "problem")
        fields = pl.DataFrame(tags, schema=dict.fromkeys(tags, pl.String))
        return wos.from_tags(places.hstack(fields), between="; ")
    copied = [name for name in vendor.columns if name in STAGING]
    return staged(
        [
            {**place, **{name: cells[name] for name in copied}, **vendor.finish(cells)}
            for place, cells in rows
        ]
    )


def _is_of(vendor: Vendor, keys: Sequence[str]) -> bool:
    return any(key in keys for key in _keys(vendor.marks)) and len(_places(vendor, keys)) > 1


def _has_authors(vendor: Vendor, keys: Sequence[str]) -> bool:
    """A column "name" or "surname" holds authors only beside one that says what they wrote."""
    places = _places(vendor, keys)
    headings = {keys[places[field]] for field in vendor.authors if field in places}
    if headings and headings <= {"name", *_keys(OWN_SHEET.columns["family"])}:
        return bool(places.keys() & {"title", "doi", "pmid", "own_id"})
    return bool(headings) or any(map(_NUMBERED_AUTHOR.fullmatch, keys))


def _places(vendor: Vendor, keys: Sequence[str]) -> dict[str, int]:
    """The column of each of the vendor's fields that the header has."""
    found = {
        name: [keys.index(key) for key in _keys(headings) if key in keys]
        for name, headings in vendor.columns.items()
    }
    return {name: places[0] for name, places in found.items() if places}


def _key(cell: str) -> str:
    return heading_key(cell[:_MAX_HEADING])


@cache
def _keys(headings: str) -> list[str]:
    return [heading_key(heading) for heading in headings.split(" | ")]


def _split_tabs(text: str) -> Iterator[tuple[int, list[str]]]:
    """Web of Science quotes nothing, so a title may open with a quote. Excel quotes whole cells."""
    for line, row in enumerate(text.split("\n"), 1):
        cells = [cell.strip() for cell in row.split("\t")]
        if '"' in row:
            cells = [_unquoted(cell) for cell in cells]
        if any(cells):
            yield line, cells


def _unquoted(cell: str) -> str:
    quoted = _QUOTED.fullmatch(cell)
    return quoted[1].replace('""', '"').strip() if quoted else cell
