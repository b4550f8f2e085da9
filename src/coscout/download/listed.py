"""The PMIDs and DOIs in a list, a sheet, PubMed's summary or abstract text, or an export."""

import os
import re
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import chain, islice
from pathlib import Path
from urllib.parse import unquote

import polars as pl

from coscout import progress, records
from coscout.download.request import Location, location
from coscout.errors import CoscoutError
from coscout.records.cleaning.identifiers import doi, pmid
from coscout.records.files.sheets import guess_separator, load_sheet, split_rows

_HEADING = re.compile(r"(?i)\W*(?:pmid|pubmed[ _-]?id|doi)s?\W*")
# Some DOIs of the 1990s end in a semicolon and a check digit.
_WORDS = re.compile(r"(?i)(?:(?:pmid|doi):?\s*)?[^\s,;]+(?:;2-[\w#](?!\w))?")
_CITATION = re.compile(r"(?m)(?:\A\s*|^\s*\n)\d+[:.] (?=\S)")
_CITED_PMID = re.compile(r"PMID:\s*(\d+)")
_NOTHING = ("NA", "nan")

Cells = list[tuple[str, str]]  # each after where it stands


@dataclass(frozen=True)
class Listed:
    """Papers, each by one identifier."""

    pmids: frozenset[str] = frozenset()
    dois: frozenset[str] = frozenset()

    def __len__(self) -> int:
        return len(self.pmids) + len(self.dois)

    def __or__(self, other: "Listed") -> "Listed":
        return Listed(self.pmids | other.pmids, self.dois | other.dois)


def read_listed(source: Location | Iterable[int | str], *, only_dois: bool = False) -> Listed:
    """The papers of a collection or a file, by PMID where they have one and else by DOI."""
    if isinstance(source, str | os.PathLike):
        papers = _of_file(location(source))
    elif isinstance(source, Iterable):
        papers = _parsed([(f"Item {at}", str(item)) for at, item in enumerate(source, 1)])
    else:
        raise CoscoutError(f"Give the papers as a file or a list, not as {source!r}.")
    if only_dois:
        papers = papers.with_columns(pmid=pl.lit(None, pl.String))
    by_doi = papers.filter(pl.col("pmid").is_null())["doi"]
    listed = Listed(frozenset(papers["pmid"].drop_nulls()), frozenset(by_doi.drop_nulls()))
    kind = "DOI" if only_dois else "PMID or DOI"
    if not listed:
        raise CoscoutError(f"{source} holds no {kind}. Fetch these papers by a query instead.")
    if lacking := by_doi.null_count():
        progress.note(f"Passed over for lack of a {kind}: {lacking:,} of {len(papers):,} records.")
    return listed


def _of_file(path: Path) -> pl.DataFrame:
    """The `pmid` and `doi` of each paper."""
    try:
        exported = pl.concat(source.records["pmid", "doi"] for source in records.read(path))
    except CoscoutError:
        if (listed := _of_list(path)) is None:
            raise
        return listed
    if exported["pmid"].count() or exported["doi"].count():
        return exported
    listed = _of_list(path)  # a sheet may have them under a heading that no export has
    return exported if listed is None else listed


def _of_list(path: Path) -> pl.DataFrame | None:
    """None for a file that is no list and has no column of identifiers."""
    try:
        sheet = load_sheet(path)
    except CoscoutError:
        return None  # a folder or an archive, or else the reader of exports names the fault
    if isinstance(sheet, str) and _CITATION.match(sheet) and _CITED_PMID.search(sheet):
        return _of_citations(sheet)
    rest = split_rows(sheet, guess_separator(sheet)) if isinstance(sheet, str) else iter(sheet)
    top = list(islice(rest, 200))
    for start, (_, header) in enumerate(top[:20], 1):
        columns = [at for at, cell in enumerate(header) if _HEADING.fullmatch(cell)]
        if columns and sum(map(bool, header)) == 1:
            return _parsed(_words(path, chain(top[start:], rest)))
        if columns:
            return _of_columns(path, list(chain(top[start:], rest)), header, columns)
    sample = _words(path, top)
    if _identified(sample).select(pl.coalesce("pmid", "doi").count()).item() > len(sample) / 2:
        return _parsed(sample + _words(path, rest))
    return None


def _of_citations(text: str) -> pl.DataFrame:
    """A citation's own PMID stands after those of its errata and updates."""
    if own := re.findall(r"(?m)^PMID: (\d+)(?: \[.*)?\s*$", text):  # as in the abstract text
        return _identified([("", each) for each in own])
    cited = (_CITED_PMID.findall(citation) for citation in _CITATION.split(text))
    return _identified([("", pmids[-1]) for pmids in cited if pmids])


def _of_columns(
    path: Path, rows: list[tuple[int, list[str]]], header: list[str], columns: list[int]
) -> pl.DataFrame:
    """A cell that is not what its heading says is an error only in a column of PMIDs."""
    first = {"doi" if "doi" in header[at].lower() else "pmid": at for at in reversed(columns)}
    if "pmid" in first:
        at = first["pmid"]
        listed = _parsed(_words(path, [(line, cells[at : at + 1]) for line, cells in rows]))
        if "doi" not in first:
            lacking = sum(not any(cells[at : at + 1]) for _, cells in rows)
            return pl.concat([listed, listed.clear(lacking)])
    of_kind = {
        kind: _identified([("", "".join(cells[at : at + 1])) for _, cells in rows])[kind]
        for kind, at in first.items()
    }
    return pl.DataFrame({"pmid": pl.Series([None] * len(rows), dtype=pl.String)} | of_kind)


def _words(path: Path, rows: Iterable[tuple[int, list[str]]]) -> Cells:
    return [
        (f"{path}, line {line}", word)
        for line, cells in rows
        if not "".join(cells).startswith("#")
        # Where the comma is the decimal mark, a spreadsheet may have made "123,0" of 123.
        for word in _WORDS.findall(
            ";".join(re.sub(r",0+$", "", cell) for cell in cells if not _HEADING.fullmatch(cell))
        )
        if word not in _NOTHING
    ]


def _identified(cells: Cells) -> pl.DataFrame:
    words = pl.DataFrame({"word": [unquote(word) for _, word in cells]}, {"word": pl.String})
    as_doi = doi(pl.col("word"))  # first, since a link to one may end in a number
    return words.select(pmid=pl.when(as_doi.is_null()).then(pmid(pl.col("word"))), doi=as_doi)


def _parsed(cells: Cells) -> pl.DataFrame:
    papers = _identified(cells)
    if unread := (papers["pmid"].is_null() & papers["doi"].is_null()).arg_true().to_list():
        where, word = cells[unread[0]]
        raise CoscoutError(f"{where}: {word[:60]} is not a PMID or a DOI. Correct or delete it.")
    return papers
