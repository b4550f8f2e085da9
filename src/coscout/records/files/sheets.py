"""Sheets of any kind as people save them: CSV with any separator, or a workbook."""

import csv
from collections import Counter
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from statistics import multimode

import polars as pl

from coscout.errors import CoscoutError
from coscout.records.files import workbooks
from coscout.records.files.decoding import decode, read_bytes
from coscout.records.files.limits import MAX_WHOLE_BYTES
from coscout.spelling import fold

SEPARATORS = "\t;,|"
_SAMPLE_ROWS = 200
_SPELLINGS = frozenset({"alias", "aliases", "spelling", "spellings", "variant", "from", "label"})
_HEADINGS = _SPELLINGS | {"organisation", "organization", "institution", "name"}

SheetRows = list[tuple[int, list[str]]]  # each with the line on which it starts


def heading_key(heading: str) -> str:
    """A column's name regardless of letter case, spaces and punctuation."""
    return fold(heading).replace(" ", "")


def split_rows(text: str, separator: str) -> Iterator[tuple[int, list[str]]]:
    """The rows that hold anything: each one's first line, and its stripped cells."""
    csv.field_size_limit(MAX_WHOLE_BYTES)
    lines = (f"{line}\n" for line in text.split("\n"))
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True)
    line = 1
    for row in reader:
        cells = [cell.strip() for cell in row]
        if any(cells) and not cells[0].startswith("```"):  # the fence of a pasted table
            yield line, cells
        line = reader.line_num + 1


def load_sheet(path: Path) -> SheetRows | str:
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


def read_rows(path: Path) -> SheetRows:
    """A sheet's rows from its header on: titles and comments above that are left out."""
    rows = load_sheet(path)
    if isinstance(rows, str):
        rows = list(split_rows(rows, guess_separator(rows)))
    if not rows:
        raise CoscoutError(f"{path} is empty.")
    widths = [sum(map(bool, cells)) for _, cells in rows[:_SAMPLE_ROWS]]
    usual = max(multimode(widths[len(widths) // 2 :]))
    for start, ((line, cells), width) in enumerate(zip(rows[:-1], widths, strict=False)):
        set_off = rows[start + 1][0] > line + 1
        title = width < usual and (width == 1 or 2 * width < usual or set_off)
        if not title and not cells[0].lower().startswith(("# ", "sep=")):
            return rows[start:]
    return rows[-1:]


def check_widths(path: Path, rows: SheetRows) -> None:
    """Refuse a row with more cells than the header, which is the first of the rows."""
    width = len(rows[0][1])
    for line, cells in rows:
        if any(cells[width:]):
            raise CoscoutError(
                f"{path}, line {line} has more cells than the {width} headings. Put double quotes "
                'around any cell that holds the separator, as in "Smith, Jane".'
            )


def read_table(path: str | Path) -> pl.DataFrame:
    """A user's sheet as strings, with null for an empty cell. Columns keep their headings.

    Any separator and line end will do, and so will title rows, empty rows and workbooks.
    """
    rows = read_rows(Path(path))
    check_widths(Path(path), rows)
    (_, header), *body = rows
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
                f"{path}, line {line} must hold two cells: a spelling and its organisation. "
                "Put double quotes around a name with a comma."
            )
        if aliases.setdefault(cells[0], cells[1]) != cells[1]:
            raise CoscoutError(
                f"{path}, line {line} gives {cells[0]} a second organisation. Keep one."
            )
    return aliases
