"""Sheets of any kind as people save them: CSV with any separator, or a workbook."""

import csv
import io
from collections import Counter
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

import polars as pl

from coscout.errors import CoscoutError
from coscout.records import workbooks
from coscout.records.decoding import decode, read_bytes
from coscout.records.limits import MAX_WHOLE_BYTES
from coscout.spelling import fold

SEPARATORS = "\t;,|"
_SAMPLE_ROWS = 200
_SPELLINGS = frozenset({"alias", "aliases", "spelling", "spellings", "variant", "from", "label"})
_HEADINGS = _SPELLINGS | {"organisation", "organization", "institution", "name"}

Rows = list[tuple[int, list[str]]]  # each with the line on which it starts


def heading_key(heading: str) -> str:
    """A column's name regardless of letter case, spaces and punctuation."""
    return fold(heading).replace(" ", "")


def split_rows(text: str, separator: str) -> Iterator[tuple[int, list[str]]]:
    """The rows that hold anything, with their cells stripped, each after its first line's number."""
    csv.field_size_limit(MAX_WHOLE_BYTES)
    reader = csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True)
    line = 1
    for row in reader:
        cells = [cell.strip() for cell in row]
        if any(cells):
            yield line, cells
        line = reader.line_num + 1


def load_sheet(path: Path) -> Rows | str:
    """The rows of a workbook's first sheet that holds anything, or else the file's text."""
    data = read_bytes(path)
    if data.startswith((workbooks.ZIP, workbooks.OLD_OFFICE)):
        _, rows = next(workbooks.sheets(data, str(path)), ("", []))
        stripped = ([cell.strip() for cell in row] for row in rows)
        return [(line, cells) for line, cells in enumerate(stripped, 1) if any(cells)]
    text = decode(data, str(path))
    if "\0" in text:
        raise CoscoutError(f"{path} is neither text nor a workbook. Save it as CSV in UTF-8.")
    return text


def guess_separator(text: str) -> str:
    """The separator that cuts most of the first rows into one number of cells, above one."""

    def regular_rows(separator: str) -> int:
        rows = islice(split_rows(text[: 1 << 20], separator), _SAMPLE_ROWS)
        widths = Counter(len(cells) for _, cells in rows if len(cells) > 1)
        return max(widths.values(), default=0)

    return max(SEPARATORS, key=regular_rows)


def read_rows(path: Path) -> Rows:
    """A sheet's rows from its header on: titles and comments above that are left out."""
    rows = load_sheet(path)
    if isinstance(rows, str):
        rows = list(split_rows(rows, guess_separator(rows)))
    rows = [row for row in rows if not row[1][0].lower().startswith("sep=")]
    if not rows:
        raise CoscoutError(f"{path} is empty.")
    filled = [sum(map(bool, cells)) for _, cells in rows[:_SAMPLE_ROWS]]
    usual = Counter(filled[len(filled) // 2 :]).most_common(1)[0][0]
    start = next(at for at, count in enumerate(filled) if count >= max(usual, min(max(filled), 2)))
    return rows[start:]


def read_table(path: str | Path) -> pl.DataFrame:
    """A user's sheet as strings, with null for an empty cell. Columns keep their headings.

    Any encoding, separator and line end will do, and so will title rows, empty rows and workbooks.
    """
    (_, header), *body = read_rows(Path(path))
    for line, cells in body:
        if any(cells[len(header) :]):
            raise CoscoutError(
                f"{path}, line {line} has {len(cells)} cells under {len(header)} headings. "
                "Put double quotes around any cell that holds the separator."
            )
    columns: dict[str, list[str | None]] = {}
    for at, heading in enumerate(header):
        values = [cells[at] or None if at < len(cells) else None for _, cells in body]
        if heading or any(values):
            taken = not heading or heading in columns
            columns[f"{heading or 'column'}_{at + 1}" if taken else heading] = values
    return pl.DataFrame(columns, schema=dict.fromkeys(columns, pl.String))


def read_aliases(path: str | Path) -> dict[str, str]:
    """A sheet of two columns, a spelling and its organisation, with or without headings."""
    rows = [(line, [cell for cell in cells if cell]) for line, cells in read_rows(Path(path))]
    headings = [heading_key(cell) for cell in rows[0][1]]
    if _HEADINGS.intersection(headings):
        backwards = headings[0].startswith(("organi", "institution")) and headings[-1] in _SPELLINGS
        rows = [(line, cells[::-1] if backwards else cells) for line, cells in rows[1:]]
    aliases: dict[str, str] = {}
    for line, cells in rows:
        if len(cells) != 2:
            raise CoscoutError(
                f"{path}, line {line} must hold two cells: a spelling, and its organisation's name. "
                "Put double quotes around a name with a comma."
            )
        if aliases.setdefault(cells[0], cells[1]) != cells[1]:
            raise CoscoutError(
                f"{path}, line {line} gives {cells[0]} a second organisation. Keep one."
            )
    return aliases
