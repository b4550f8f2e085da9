"""Each paper's words, references and venue, counted once for every later stage."""

from dataclasses import dataclass, fields
from pathlib import Path

import numpy as np
import polars as pl
from scipy import sparse

from coscout.files.stored import load_array
from coscout.text.counts import item_counts, word_counts

_ARRAYS = ("data", "indices", "indptr")


@dataclass(frozen=True)
class Bags:
    """Counts, papers by items."""

    words: sparse.csr_array
    references: sparse.csr_array
    venues: sparse.csr_array

    def head(self, papers: int) -> "Bags":
        """The bags of the first papers, as if there were no others."""
        return Bags(*(_head(getattr(self, field.name), papers) for field in fields(self)))

    def save(self, folder: Path) -> None:
        for field in fields(self):
            counts = getattr(self, field.name)
            np.save(folder / f"{field.name}.shape.npy", counts.shape)
            for array in _ARRAYS:
                np.save(folder / f"{field.name}.{array}.npy", getattr(counts, array))

    @classmethod
    def load(cls, folder: Path) -> "Bags":
        def counts(name: str) -> sparse.csr_array:
            arrays = (load_array(folder / f"{name}.{array}.npy") for array in _ARRAYS)
            return sparse.csr_array(tuple(arrays), tuple(load_array(folder / f"{name}.shape.npy")))

        return cls(*(counts(field.name) for field in fields(cls)))


def make_bags(papers: pl.DataFrame) -> Bags:
    """A paper's words are those of its title, keywords, MeSH headings and abstract."""
    terms = pl.col("keywords", "mesh").list.join(" ")
    columns = papers.select(
        text=pl.concat_str("title", terms, "abstract", separator=" ", ignore_nulls=True),
        venue=pl.concat_list("venue"),
    )
    return Bags(
        word_counts(columns["text"]),
        item_counts(papers["references"]),
        item_counts(columns["venue"]),
    )


def _head(counts: sparse.csr_array, rows: int) -> sparse.csr_array:
    end = counts.indptr[rows]
    indices = counts.indices[:end]
    shape = (rows, int(indices.max(initial=-1)) + 1)
    return sparse.csr_array((counts.data[:end], indices, counts.indptr[: rows + 1]), shape=shape)
