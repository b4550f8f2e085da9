"""Finding the table that has certain headings, in a text file or on any sheet of a workbook."""

import re
from collections.abc import Callable, Iterator
from itertools import islice
from pathlib import Path

from coscout.records.files import workbooks
from coscout.records.files.decoding import read_bytes
from coscout.records.files.sheets import SEPARATORS, SheetRows, load_sheet, split_rows
from coscout.spelling import fold

HEADER_ROWS = 20


def heading_words(heading: str) -> str:
    """A heading in lower case, without punctuation and what follows in brackets.

    >>> heading_words("Proposal_No. (internal)"), heading_words("#")
    ('proposal no', 'no')
    """
    return fold(
        re.sub(
            r"[_#]", lambda mark: " no " * (mark[0] == "#") or " ", heading[:200].partition("(")[0]
        )
    )


def tables_with(path: Path, wanted: Callable[[str], object]) -> Iterator[SheetRows]:
    """Each sheet's rows from its header on: the first row with most `wanted` headings."""

    def fit(cells: list[str]) -> tuple[int, bool]:
        return sum(bool(wanted(heading_words(cell))) for cell in cells), sum(map(bool, cells)) > 1

    def header(rows: SheetRows) -> tuple[tuple[int, bool], int]:
        fits = [fit(cells) for _, cells in rows[:HEADER_ROWS]]
        return (max(fits), fits.index(max(fits))) if fits else ((0, False), 0)

    data = read_bytes(path)
    if data.startswith((workbooks.ZIP, workbooks.OLD_OFFICE)):
        sheets = [
            [(n, [cell.strip() for cell in row]) for n, row in enumerate(rows, 1) if any(row)]
            for _, rows in workbooks.sheets(data, str(path))
        ]
    else:
        text = str(load_sheet(path))
        starts = {mark: list(islice(split_rows(text, mark), HEADER_ROWS)) for mark in SEPARATORS}
        sheets = [list(split_rows(text, max(starts, key=lambda mark: header(starts[mark])[0])))]
    for rows in sorted(sheets, key=lambda rows: header(rows)[0], reverse=True):
        (found, _), at = header(rows)
        if found:
            yield rows[at:]
