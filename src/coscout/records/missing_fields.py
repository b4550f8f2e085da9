"""What an export lacks, what that costs, and how to get it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import polars as pl

from coscout.errors import Remedy
from coscout.records.source import Source
from coscout.records.unread_fields import ABSTRACTS, ADDRESSES, FULL_NAMES, REFERENCES

_Advice = tuple[str, Remedy | None]


class _Want(NamedTuple):
    test: pl.Expr  # true of the papers that lack it
    share: float  # of a format's papers, above which it is worth telling
    cost: str


_HALF = pl.col("authors") / 2
_NAMES, _LINKS = FULL_NAMES, "links from authors to addresses"
_WANTS = {
    _NAMES: _Want(pl.col("full_names") < _HALF, 0.3, "Namesakes are harder to tell apart."),
    ADDRESSES: _Want(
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
    ABSTRACTS: _Want(~pl.col("abstract"), 0.5, "Topics rest on titles and keywords alone."),
    REFERENCES: _Want(~pl.col("references"), 0.9, "Shared reading cannot point to a partner."),
    "part of the byline": _Want(pl.col("shortened"), 0, "Those left out miss these co-authors."),
    "proper family names": _Want(
        pl.col("one_letter") > _HALF, 0, "Most are one letter, so the list was probably misread."
    ),
}

_WOS = 'Export as "Plain text file" with "Full Record and Cited References".'
_OVID = 'Export as RIS with "Complete Reference".'
_PUBMED = Remedy.FETCH_PUBMED
_OLD_PUBMED: dict[str, _Advice] = {
    _NAMES: ("PubMed has only initials before 2002.", None),
    _LINKS: ("PubMed has only first authors' addresses before 2014.", None),
}
_NO_MORE = "PubMed has no more. Add an export from another database."
# By the beginning of a format's name, and then by what is lacking; "" stands for anything else.
_REMEDIES: dict[str, dict[str, _Advice]] = {
    "Web of Science": {
        _NAMES: (f"{_WOS} Records before 2006 have only initials.", None),
        _LINKS: (f"{_WOS} Records before 2008 have no such links.", None),
        "": (_WOS, None),
    },
    "PubMed XML": _OLD_PUBMED | {"": (_NO_MORE, None)},
    "PubMed MEDLINE": _OLD_PUBMED | {"": ("", _PUBMED)},
    "PubMed": {"": ("", _PUBMED)},
    "Scopus": {
        "": ('Export as CSV with all fields and "Include references", not truncated.', None)
    },
    "OpenAlex": {"": ("", Remedy.FETCH_OPENALEX)},
    "Embase": {
        _NAMES: ("Embase has only initials.", _PUBMED),
        "": ('Export as CSV with "Full record".', None),
    },
    "Ovid": {"": (f"{_OVID} PubMed may have more.", _PUBMED)},
    "JSON Lines": {"": ("Add them to the file if you have them.", None)},
    "": {"": ("Use a database's own full export, or the papers' PMIDs or DOIs.", _PUBMED)},
}
_HEADINGS = {ADDRESSES: "Affiliations", ABSTRACTS: "Abstract", FULL_NAMES: "Author full names"}


@dataclass(frozen=True)
class Gap:
    format: str
    lacking: str
    papers: int  # that lack it
    of: int  # the kept papers from this format
    cost: str
    remedy: str
    download: str | None = None  # the name of the `Remedy` that gets fuller records
    unread: str | None = None  # the tags or columns, not read, that seem to hold it

    def __str__(self) -> str:
        counts = f"{self.papers:,} of {self.of:,}"
        if self.unread:
            return (
                f"{self.format}: no {self.lacking} were read for {counts}, though {self.unread} "
                "seems to hold some."
            )
        return f"{self.format}: {counts} {'lacks' if self.papers == 1 else 'lack'} {self.lacking}."

    def advised(self, advice: Mapping[Remedy, str]) -> str:
        """The remedy, followed by an interface's own words for the download."""
        return f"{self.remedy} {advice[Remedy[self.download]] if self.download else ''}".strip()


def find_gaps(papers: pl.DataFrame, sources: Sequence[Source]) -> list[Gap]:
    """The gaps worth telling of, among the kept rows of `selection.decide`."""
    tallies = (want.test.sum().alias(name) for name, want in _WANTS.items())
    counts = papers.group_by("format").agg(pl.len(), *tallies).sort("format")
    return [
        _gap(row["format"], name, row[name], row["len"], sources)
        for row in counts.iter_rows(named=True)
        for name, want in _WANTS.items()
        if row[name] > want.share * row["len"]
    ]


def _gap(format: str, lacking: str, papers: int, of: int, sources: Sequence[Source]) -> Gap:
    remedies = next(each for name, each in _REMEDIES.items() if format.startswith(name))
    remedy, download = remedies.get(lacking, remedies[""])
    fields = {
        f"“{field}”"
        for source in sources
        for kind, field in source.unread
        if (source.format, kind) == (format, lacking)
    }
    if fields and format == "own sheet" and lacking in _HEADINGS:
        remedy, download = f'To have that column read, head it "{_HEADINGS[lacking]}".', None
    unread = " or ".join(sorted(fields)) or None
    cost = _WANTS[lacking].cost
    return Gap(format, lacking, papers, of, cost, remedy, download and download.name, unread)
