"""The PMIDs in a list, a sheet or an export."""

import os
import re
from collections.abc import Iterable
from itertools import chain, islice
from pathlib import Path

import polars as pl

from coscout import progress, records
from coscout.download.request import Location, location
from coscout.errors import CoscoutError
from coscout.records.identifiers import pmid
from coscout.records.sheets import guess_separator, load_sheet, split_rows

_HEADING = re.compile(r"(?i)\W*(?:pmid|pubmed[ _-]?id)s?\W*")
_WORDS = re.compile(r"(?i)(?:pmid:?\s*)?[^\s,;]+")

Cells = list[tuple[str, str]]  # each after where it stands


def read_pmids(source: Location | Iterable[int | str]) -> set[str]:
    """The PMIDs of a collection, or of a file: a list, a sheet with their column, or an export."""
    if isinstance(source, str | os.PathLike):
        path = location(source)
        cells = _listed(path)
        found = _exported(path) if cells is None else _parsed(cells)
    elif isinstance(source, Iterable):
        found = _parsed([(f"Item {at}", str(item)) for at, item in enumerate(source, 1)])
    else:
        raise CoscoutError(f"Give the PMIDs as a file or a list, not as {source!r}.")
    if not found:
        raise CoscoutError(f"{source} holds no PMIDs. Fetch these papers by a query instead.")
    return found


def _listed(path: Path) -> Cells | None:
    """What stands for PMIDs in a list or under a PMID heading; None for any other file."""
    try:
        sheet = load_sheet(path)
    except CoscoutError:
        return None  # a folder or an archive, or else the reader of exports will name the fault
    rest = split_rows(sheet, guess_separator(sheet)) if isinstance(sheet, str) else iter(sheet)
    top = list(islice(rest, 200))
    for start, (_, header) in enumerate(top[:20], 1):
        columns = [at for at, cell in enumerate(header) if _HEADING.fullmatch(cell)]
        if columns and sum(map(bool, header)) == 1:
            return _words(path, chain(top[start:], rest))
        if columns:
            at = columns[0]
            rows = [(line, cells[at : at + 1]) for line, cells in chain(top[start:], rest)]
            _note_lacking(sum(not any(cells) for _, cells in rows), len(rows))
            return _words(path, rows)
    sample = _words(path, top)
    return sample + _words(path, rest) if _pmids(sample).count() > len(sample) / 2 else None


def _words(path: Path, rows: Iterable[tuple[int, list[str]]]) -> Cells:
    return [
        (f"{path}, line {line}", word)
        for line, cells in rows
        if not "".join(cells).startswith("#")
        for cell in cells
        if not _HEADING.fullmatch(cell)
        # Where the comma is the decimal mark, a spreadsheet may have made "123,0" of 123.
        for word in _WORDS.findall(re.sub(r",0+$", "", cell))
        if word not in ("NA", "nan")
    ]


def _pmids(cells: Cells) -> pl.Series:
    words = pl.DataFrame({"word": [word for _, word in cells]}, schema={"word": pl.String})
    return words.select(pmid(pl.col("word"))).to_series()


def _parsed(cells: Cells) -> set[str]:
    pmids = _pmids(cells).to_list()
    if None in pmids:
        where, word = cells[pmids.index(None)]
        raise CoscoutError(f"{where}: {word[:60]} is not a PMID. Correct or delete it.")
    return set(pmids)


def _exported(path: Path) -> set[str]:
    pmids = pl.concat(source.records["pmid"] for source in records.read(path))
    _note_lacking(pmids.null_count(), len(pmids))
    return set(pmids.drop_nulls())


def _note_lacking(lacking: int, total: int) -> None:
    if 0 < lacking < total:
        progress.note(f"Passed over for lack of a PMID: {lacking:,} of {total:,} records.")
