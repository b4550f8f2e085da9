"""What became of every record."""

import json
from collections import Counter
from collections.abc import Sequence
from dataclasses import asdict, dataclass

import polars as pl

from coscout.records.files.archives import SkippedFile
from coscout.records.missing_fields import Gap, find_gaps
from coscout.records.selection import KEPT
from coscout.records.source import Problem, Source

# The fields of `Account` that, with `papers`, add up to `records`.
LEFT_OUT = {
    "merged": "merged with another copy",
    "not_papers": "peer reviews, covers and other paratext",
    "without_authors": "without a named author",
    "undated": "without a year",
    "errata": "errata and retraction notices",
    "retracted": "retracted",
    "other_types": "of other document types",
    "deleted": "deleted by PubMed",
    "unreadable": "unreadable",
}


@dataclass(frozen=True)
class FileSummary:
    name: str
    format: str
    records: int


@dataclass(frozen=True)
class Account:
    """Each of the `records` found is among the kept `papers` or under one other heading."""

    records: int
    papers: int
    authorships: int  # named persons in all the records found
    merged: int
    not_papers: int
    without_authors: int
    undated: int
    errata: int
    retracted: int
    other_types: int
    deleted: int
    unreadable: int
    # The rest describes the kept papers, and the files.
    first_year: int | None
    last_year: int | None
    full_name_share: float  # of authorships
    address_share: float  # of authorships
    abstract_share: float
    types: dict[str, int]
    lacking: list[Gap]
    files: list[FileSummary]
    problems: list[Problem]
    passed_over: list[SkippedFile]
    not_names: list[str]  # what stood in bylines and cannot be a person's name

    def left_out(self) -> dict[str, int]:
        """The records that are not among the papers, counted by reason in words."""
        counts = {reason: getattr(self, name) for name, reason in LEFT_OUT.items()}
        return {reason: count for reason, count in counts.items() if count}

    def to_json(self) -> str:
        return json.dumps(asdict(self), indent=2)

    @classmethod
    def from_json(cls, text: str) -> "Account":
        fields = json.loads(text)
        lists = {
            "lacking": Gap,
            "files": FileSummary,
            "problems": Problem,
            "passed_over": SkippedFile,
        }
        return cls(
            **fields
            | {name: [kind(**each) for each in fields[name]] for name, kind in lists.items()}
        )


def draw_up(
    sources: Sequence[Source], decided: pl.DataFrame, skipped: Sequence[SkippedFile] = ()
) -> Account:
    """The account of the sources, given `selection.decide` for the distinct ones among them."""
    sources = sorted(sources, key=lambda source: (source.name, source.digest))
    fates = Counter(dict(decided["fate"].value_counts().iter_rows()))
    fates["merged"] += sum(source.records.height for source in sources) - decided.height
    problems = [problem for source in sources for problem in source.problems]
    fates["unreadable"] = len(problems)
    kept = decided.filter(fate=KEPT)
    types = kept.select(pl.col("types").explode()).group_by("types").len()
    authors = pl.col("authors").sum()
    described = kept.select(
        first_year=pl.col("year").min(),
        last_year=pl.col("year").max(),
        full_name_share=_share(pl.col("full_names").sum() / authors),
        address_share=_share(pl.col("linked").sum() / authors),
        abstract_share=_share(pl.col("abstract").mean()),
    )
    return Account(
        records=sum(source.found for source in sources),
        authorships=sum(source.authors.height for source in sources),
        **{fate: fates[fate] for fate in (KEPT, *LEFT_OUT)},
        **described.row(0, named=True),
        types=dict(types.sort(-pl.col("len").cast(pl.Int64), "types").iter_rows()),
        lacking=find_gaps(kept, sources),
        files=[FileSummary(source.name, source.format, source.found) for source in sources],
        problems=problems,
        passed_over=sorted(skipped, key=str),
        not_names=sorted({text for source in sources for text in source.not_names}),
    )


def _share(ratio: pl.Expr) -> pl.Expr:
    return ratio.fill_nan(0).fill_null(0).round(4)
