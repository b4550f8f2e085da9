"""Exports with a row for each record: finding the header, and reading rows by a vendor's columns."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import islice

import polars as pl

from coscout.records.draft import CUT_OFF, DRAFT, Row, drafted
from coscout.records.formats import own_sheet, wos
from coscout.records.formats.vendors import VENDORS, WOS_TAB, Cells, Vendor
from coscout.records.pieces import Format, Piece
from coscout.records.sheets import SEPARATORS, heading_key, split_rows

_HEADER_ROWS = 30
_MAX_HEADING = 80
_LINE = re.compile(rb"\n|\r(?=[^\n])")
_QUOTED = re.compile(r'"((?:[^"]|"")*+)"')
_NUMBERED_AUTHOR = re.compile(r"author\d{1,3}")
_BY_NAME = {vendor.name: vendor for vendor in (*VENDORS, own_sheet.OWN_SHEET)}


@dataclass(frozen=True)
class Layout:
    """How one sheet is read. Calling it gives the draft of that sheet's pieces."""

    vendor: str
    separator: str
    header: tuple[str, ...]
    line: int  # of the header

    def __call__(self, pieces: Sequence[Piece]) -> pl.DataFrame:
        vendor = _BY_NAME[self.vendor]
        problems: list[Row] = []
        if vendor is own_sheet.OWN_SHEET:
            rows = [
                row for piece in pieces for row in own_sheet.papers(self._cells(piece, problems))
            ]
            draft = drafted(rows)
        elif vendor.finish:
            found = (each for piece in pieces for each in self._cells(piece, problems))
            copied = [name for name in vendor.columns if name in DRAFT]
            draft = drafted(
                [
                    place | {name: cells[name] for name in copied} | vendor.finish(cells)
                    for place, cells in found
                ]
            )
        else:
            found = list(each for piece in pieces for each in self._cells(piece, problems))
            columns = {
                name: [place.get(name) for place, _ in found]
                for name in ("piece", "line", "problem")
            }
            columns |= {tag: [cells[tag] or None for _, cells in found] for tag in vendor.columns}
            frame = pl.DataFrame(
                columns, schema={name: DRAFT.get(name, pl.String()) for name in columns}
            )
            draft = wos.from_tags(frame, between="; ")
        return pl.concat([draft, drafted(problems)]).sort("piece", "line")

    def _cells(self, piece: Piece, problems: list[Row]) -> Iterator[tuple[Row, Cells]]:
        """Each sound row's place and fields. A row out of step with the header joins `problems`."""
        vendor, width = _BY_NAME[self.vendor], len(self.header)
        keys = [heading_key(heading) for heading in self.header]
        places = _places(vendor, keys)
        absent = dict.fromkeys(vendor.columns, "")
        numbered = [at for at, key in enumerate(keys) if _NUMBERED_AUTHOR.fullmatch(key)]
        text = piece.text()
        unquoted = vendor is WOS_TAB and self.separator == "\t"
        rows = list(_split_tabs(text) if unquoted else split_rows(text, self.separator))
        for line, cells in rows:
            place: Row = {"piece": piece.number, "line": piece.line + line - 1}
            if piece.line + line - 1 <= self.line or tuple(cells[:width]) == self.header:
                continue
            if any(cells[width:]) and "fundingtext1" in keys:
                # Scopus gives a second funding text a cell, but no heading.
                at = keys.index("fundingtext1")
                del cells[at : at + len(cells) - width]
            last = piece.last and line == rows[-1][0] and vendor is not own_sheet.OWN_SHEET
            if last and len(cells) < width and not text.endswith("\n"):
                problems.append(place | {"problem": CUT_OFF})
            elif any(cells[width:]):
                problems.append(
                    place | {"problem": f"it has {len(cells)} cells under {width} headings"}
                )
            else:
                cells += [""] * (width - len(cells))
                fields = absent | {
                    name: cells[at] for name, at in places.items() if cells[at] not in _BLANKS
                }
                if numbered and "authors" not in places:
                    fields["authors"] = ";".join(cells[at] for at in numbered) + ";"
                yield place, fields


_BLANKS = frozenset({"NA", "[No abstract available]", "[No title available]"})


def recognise(head: str) -> Format | str | None:
    """The format of a sheet, or why a sheet that is nearly an export cannot be used."""
    refusal = None
    for separator in SEPARATORS:
        for line, cells in islice(split_rows(head, separator), _HEADER_ROWS):
            while not cells[-1]:
                cells.pop()
            keys = [heading_key(cell[:_MAX_HEADING]) for cell in cells[:1000]]
            vendor = next((each for each in VENDORS if _is_of(each, keys)), own_sheet.OWN_SHEET)
            fields = _places(vendor, keys).keys()
            named = bool(fields & set(vendor.authors)) or any(map(_NUMBERED_AUTHOR.fullmatch, keys))
            dated = bool(fields & {"year", "PY", "EA", "EY"})
            if (
                named
                and dated
                and (
                    "name" not in keys
                    or len(fields) > 2
                    or vendor.marks
                    or any("auth" in key for key in keys)
                )
            ):
                return _format(Layout(vendor.name, separator, tuple(cells), line))
            if len(fields) > 1 and (vendor.marks or "title" in fields):
                lacking = "year" if named else "author"
                refusal = refusal or (
                    f"has no {lacking} column, and a paper needs both authors and a year. "
                    f'Export the full record again, or head that column "{"Year" if named else "Authors"}"'
                )
    return refusal


def _format(layout: Layout) -> Format:
    if layout.vendor == own_sheet.OWN_SHEET.name:
        return Format("your own sheet", layout, None)  # its rows are judged all together
    quoted = not (layout.vendor == WOS_TAB.name and layout.separator == "\t")
    return Format(layout.vendor, layout, _LINE, quoted=quoted)


def _is_of(vendor: Vendor, keys: list[str]) -> bool:
    return any(key in keys for key in _keys(vendor.marks)) and len(_places(vendor, keys)) > 1


def _places(vendor: Vendor, keys: list[str]) -> dict[str, int]:
    """The column of each of the vendor's fields that the header has."""
    found = {
        name: [keys.index(key) for key in _keys(headings) if key in keys]
        for name, headings in vendor.columns.items()
    }
    return {name: places[0] for name, places in found.items() if places}


@cache
def _keys(headings: str) -> list[str]:
    return [heading_key(heading) for heading in headings.split(" | ")]


def _split_tabs(text: str) -> Iterator[tuple[int, list[str]]]:
    """Web of Science quotes nothing, so a title may open with a quote; Excel quotes whole cells."""
    for line, row in enumerate(text.split("\n"), 1):
        if row and not row.isspace():
            cells = [cell.strip() for cell in row.split("\t")]
            if '"' in row:
                cells = [
                    m[1].replace('""', '"') if (m := _QUOTED.fullmatch(cell)) else cell
                    for cell in cells
                ]
            if any(cells):
                yield line, cells
