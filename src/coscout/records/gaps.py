"""What an export lacks, what that costs, and how to get it."""

from dataclasses import dataclass

import polars as pl

_AUTHORS = pl.col("authors")
# For each gap: which papers have it, from what share of a format's papers it is told, and its cost.
_GAPS = {
    "full given names": (pl.col("full_names") * 2 < _AUTHORS, 0.3, "Namesakes are harder to tell apart."),
    "addresses": (~pl.col("any_address"), 0.3, "People have no organisation or country, so filters and conflicts miss them and namesakes are harder to tell apart."),
    "links from authors to addresses": (pl.col("any_address") & (pl.col("linked") * 2 < _AUTHORS), 0.3, "Most of their authors get no organisation from them."),
    "abstracts": (~pl.col("abstract"), 0.5, "Topics and experts rest on titles and keywords alone."),
    "references": (~pl.col("references"), 0.9, "Shared reading cannot suggest a partner or tell namesakes apart."),
    "some of their authors": (pl.col("shortened"), 0.0, "Those left out miss the paper and its co-authors."),
    "proper family names": (pl.col("one_letter") * 2 > _AUTHORS, 0.0, "Most are single letters, so the author list was probably misread."),
}  # fmt: skip

_WOS = 'Export as "Plain text file" with "Full Record and Cited References".'
_PUBMED = "`coscout fetch pubmed --pmids FILE` gets the full records."
# By the beginning of a format's name, and then by gap; None stands for the other gaps.
_REMEDIES: dict[str, dict[str | None, str]] = {
    "Web of Science": {
        "full given names": f"{_WOS} Records before 2006 have only initials.",
        "links from authors to addresses": f"{_WOS} Records before 2008 have no such links.",
        None: _WOS,
    },
    "PubMed XML": {
        "full given names": "PubMed has only initials before 2002.",
        "links from authors to addresses": "PubMed has only first authors' addresses before 2014.",
        None: "PubMed has no more; add an export from another database.",
    },
    "PubMed MEDLINE": {
        "links from authors to addresses": "PubMed has only first authors' addresses before 2014.",
        None: _PUBMED,
    },
    "PubMed": {None: _PUBMED},
    "Scopus": {
        None: 'Export as CSV with every field ticked, "Include references" too, and nothing truncated.'
    },
    "OpenAlex": {None: "`coscout fetch openalex` gets all that OpenAlex has."},
    "Embase": {
        None: 'Export as CSV with "Full record"; Embase has only initials and no references.'
    },
    "JSON Lines": {None: "Add them to the file if you have them."},
    "": {None: f"Use the database's own full export. For papers with a PMID, {_PUBMED}"},
}


@dataclass(frozen=True)
class Gap:
    format: str
    lacking: str
    papers: int  # that lack it
    of: int  # kept papers from this format
    cost: str
    remedy: str

    def __str__(self) -> str:
        return f"{self.papers:,} of {self.of:,} papers from {self.format} lack {self.lacking}."


def find_gaps(papers: pl.DataFrame) -> list[Gap]:
    """The gaps worth telling of, among the kept rows of `selection.decide`."""
    counts = papers.group_by("format").agg(
        pl.len(), **{gap: test.sum() for gap, (test, _, _) in _GAPS.items()}
    )
    return [
        Gap(row["format"], gap, row[gap], row["len"], cost, _remedy(row["format"], gap))
        for row in counts.sort("format").iter_rows(named=True)
        for gap, (_, share, cost) in _GAPS.items()
        if row[gap] > share * row["len"]
    ]


def _remedy(format: str, gap: str) -> str:
    remedies = next(each for name, each in _REMEDIES.items() if format.startswith(name))
    return remedies.get(gap, remedies[None])
