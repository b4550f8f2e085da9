"""What an export lacks, what that costs, and how to get it."""

from dataclasses import dataclass
from typing import NamedTuple

import polars as pl


class _Want(NamedTuple):
    test: pl.Expr  # true of the papers that lack it
    share: float  # of a format's papers, above which it is worth telling
    cost: str


_HALF = pl.col("authors") / 2
_NAMES, _LINKS = "full given names", "links from authors to addresses"
_WANTS = {
    _NAMES: _Want(pl.col("full_names") < _HALF, 0.3, "Namesakes are harder to tell apart."),
    "addresses": _Want(
        ~pl.col("any_address"),
        0.3,
        "Filters and conflicts know no organisation or country, and namesakes are harder to tell "
        "apart.",
    ),
    _LINKS: _Want(
        pl.col("any_address") & (pl.col("linked") < _HALF),
        0.3,
        "Most of their authors get no organisation from them.",
    ),
    "abstracts": _Want(~pl.col("abstract"), 0.5, "Topics rest on titles and keywords alone."),
    "references": _Want(~pl.col("references"), 0.9, "Shared reading cannot point to a partner."),
    "part of the byline": _Want(pl.col("shortened"), 0, "Those left out miss these co-authors."),
    "proper family names": _Want(
        pl.col("one_letter") > _HALF, 0, "Most are one letter, so the list was probably misread."
    ),
}

_WOS = 'Export as "Plain text file" with "Full Record and Cited References".'
FETCH_PUBMED = "`coscout fetch pubmed --pmids FILE` gets the full records."
_OLD_PUBMED = {
    _NAMES: "PubMed has only initials before 2002.",
    _LINKS: "PubMed has only first authors' addresses before 2014.",
}
# By the beginning of a format's name, and then by what is lacking; "" stands for anything else.
_REMEDIES = {
    "Web of Science": {
        _NAMES: f"{_WOS} Records before 2006 have only initials.",
        _LINKS: f"{_WOS} Records before 2008 have no such links.",
        "": _WOS,
    },
    "PubMed XML": _OLD_PUBMED | {"": "PubMed has no more. Add an export from another database."},
    "PubMed MEDLINE": _OLD_PUBMED | {"": FETCH_PUBMED},
    "PubMed": {"": FETCH_PUBMED},
    "Scopus": {"": 'Export as CSV with all fields and "Include references", not truncated.'},
    "OpenAlex": {"": "`coscout fetch openalex` gets all that OpenAlex has."},
    "Embase": {
        _NAMES: f"Embase has only initials. {FETCH_PUBMED}",
        "": 'Export as CSV with "Full record".',
    },
    "JSON Lines": {"": "Add them to the file if you have them."},
    "": {"": f"Use a database's own full export. For papers with a PMID, {FETCH_PUBMED}"},
}


@dataclass(frozen=True)
class Gap:
    format: str
    lacking: str
    papers: int  # that lack it
    of: int  # the kept papers from this format
    cost: str
    remedy: str

    def __str__(self) -> str:
        verb = "lacks" if self.papers == 1 else "lack"
        return f"{self.format}: {self.papers:,} of {self.of:,} {verb} {self.lacking}."


def find_gaps(papers: pl.DataFrame) -> list[Gap]:
    """The gaps worth telling of, among the kept rows of `selection.decide`."""
    tallies = (want.test.sum().alias(name) for name, want in _WANTS.items())
    counts = papers.group_by("format").agg(pl.len(), *tallies).sort("format")
    return [
        Gap(row["format"], name, row[name], row["len"], want.cost, _remedy(row["format"], name))
        for row in counts.iter_rows(named=True)
        for name, want in _WANTS.items()
        if row[name] > want.share * row["len"]
    ]


def _remedy(format: str, lacking: str) -> str:
    remedies = next(each for name, each in _REMEDIES.items() if format.startswith(name))
    return remedies.get(lacking, remedies[""])
