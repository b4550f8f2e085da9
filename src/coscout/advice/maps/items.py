"""What a map or a network file is made of: items with their papers, and the links between them."""

from dataclasses import dataclass, replace
from typing import get_args

import numpy as np
import polars as pl
from scipy import sparse

from coscout.advice.maps.subjects import Subjects
from coscout.arrays import Float64s, Integers, Mask
from coscout.choices import Level
from coscout.corpus import Corpus, Filters
from coscout.corpus.ties import within_limit
from coscout.errors import CoscoutError, whole_number

LEVELS = get_args(Level)


@dataclass(frozen=True)
class Scope:
    """The papers and the people that count."""

    papers: Mask
    people: Mask
    first: int
    last: int
    max_authors: int | None

    @classmethod
    def of(
        cls, corpus: Corpus, years: tuple[int, int], filters: Filters, max_authors: int | None
    ) -> "Scope":
        """The field's papers of these years. With filters, only those of the people who pass."""
        first, last = (whole_number(year, "A year", 0, 9999) for year in years)
        papers, people = corpus.published_in(first, last) & corpus.in_field, filters.allowed(corpus)
        if not papers.any():
            raise CoscoutError(
                f"The project has no papers of {first}-{last}. "
                f"Choose years within {corpus.first_year}-{corpus.last_year}."
            )
        if filters != Filters():
            papers &= corpus.bylines @ people > 0
        if not papers.any():
            raise CoscoutError("Nobody who passes the filters has a paper in those years.")
        found = corpus.years[papers]
        return cls(papers, people, int(found[0]), int(found[-1]), max_authors)


@dataclass(frozen=True)
class Items:
    level: Level
    table: pl.DataFrame  # number (of the person or topic), id, label, and perhaps places
    papers: sparse.csr_array  # items by papers, 1 for each of theirs within the scope

    def __len__(self) -> int:
        return len(self.table)

    def __getitem__(self, rows: Integers) -> "Items":
        return replace(self, table=self.table[rows], papers=self.papers[rows])

    @property
    def counts(self) -> Integers:
        return np.asarray(np.diff(self.papers.indptr))

    def described(self, corpus: Corpus) -> pl.DataFrame:
        """`table` with papers, first_year, last_year and mean_year."""
        years, starts = corpus.years[self.papers.indices], self.papers.indptr[:-1]
        return self.table.with_columns(
            papers=self.counts.astype(np.int64),
            first_year=np.minimum.reduceat(years, starts),
            last_year=np.maximum.reduceat(years, starts),
            mean_year=(self.papers @ corpus.years.astype(np.float64) / self.counts).round(2),
        )

    def links(self, weights: Float64s | Mask) -> sparse.csr_array:
        """Items by items: the summed `weights` of the papers that two share."""
        joint = (self.papers.multiply(weights).tocsr() @ self.papers.T).tocoo()
        kept = (joint.row != joint.col) & (joint.data > 0)
        return sparse.csr_array((joint.data[kept], (joint.row[kept], joint.col[kept])), joint.shape)

    def joint_papers(self, corpus: Corpus, max_authors: int | None) -> sparse.csr_array:
        """`links` that counts papers, less those with too many authors to tie anyone."""
        return self.links(within_limit(corpus, None if self.level == "topics" else max_authors))


def items_of(subjects: Subjects, level: Level, scope: Scope) -> Items:
    """Every item of a level that has a paper in the scope."""
    corpus = subjects.corpus
    if level == "people":
        table = corpus.people.select(
            "orcid", "organisation", "country", id="author_id", label="name"
        )
        papers = corpus.papers_of.multiply(scope.people[:, None])
    elif level == "topics":
        table = pl.DataFrame({"id": subjects.labels, "label": subjects.labels})
        papers = subjects.of_papers.T
    elif level in LEVELS:
        table, papers = places_of(corpus, "country" if level == "countries" else "organisation")
    else:
        raise CoscoutError(f"The level is one of {', '.join(LEVELS)}, not {level!r}.")
    papers = sparse.csr_array(papers.multiply(scope.papers))
    papers.eliminate_zeros()
    papers.sort_indices()
    items = Items(level, table.with_row_index("number"), papers)
    if not papers.nnz:
        raise CoscoutError(f"These papers name no {level}. Choose another level.")
    return items[np.flatnonzero(items.counts)]


def places_of(corpus: Corpus, kind: str) -> tuple[pl.DataFrame, sparse.csr_array]:
    """Each "organisation" or "country" (id, label, country), and those by the papers they sign."""
    signed = corpus.affiliations.select("paper", "city", "country", id=kind).drop_nulls("id")
    table = (
        signed.group_by("id", "city", "country")
        .len()
        .sort("id", pl.col("city").is_null(), -pl.col("len").cast(pl.Int64), "city", "country")
        .unique("id", keep="first", maintain_order=True)
        .select("id", label="id", city="city", country="country")
    )
    rows = signed["id"].cast(pl.Enum(table["id"])).to_physical().to_numpy().astype(np.int64)
    entries = np.ones(len(rows), np.float32), (rows, signed["paper"].to_numpy())
    papers = sparse.csr_array(entries, shape=(len(table), len(corpus.papers))).minimum(1)
    return table.drop("city", "country") if kind == "country" else table, papers
