"""Each paper's words, references and venue, counted once for every later stage."""

from pathlib import Path
from typing import NamedTuple

import polars as pl
from scipy import sparse

from coscout.files.stored import load_arrays, save_arrays
from coscout.text.counts import count_words, item_counts
from coscout.text.tokens import FIELDS, Stream, tokenise_papers


class Bags(NamedTuple):
    """Counts, papers by items."""

    words: sparse.csr_array
    references: sparse.csr_array
    venues: sparse.csr_array

    def head(self, papers: int) -> "Bags":
        """The bags of the first papers, as if there were no others."""
        return Bags(*(_head(counts, papers) for counts in self))

    def save(self, folder: Path) -> None:
        save_arrays(folder, bags=self)

    @classmethod
    def load(cls, folder: Path) -> "Bags":
        return load_arrays(folder, "bags", cls)


def make_bags(papers: pl.DataFrame, stream: Stream | None = None) -> Bags:
    """A paper's words are those of its title, keywords, MeSH headings and abstract.

    `stream` is `tokenise_papers(papers)`, for a caller who already has it.
    """
    words = count_words(tokenise_papers(papers) if stream is None else stream, FIELDS)
    return Bags(words, item_counts(papers["references"]), item_counts(papers["venue"]))


def _head(counts: sparse.csr_array, rows: int) -> sparse.csr_array:
    end = counts.indptr[rows]
    indices = counts.indices[:end]
    shape = (rows, int(indices.max(initial=-1)) + 1)
    return sparse.csr_array((counts.data[:end], indices, counts.indptr[: rows + 1]), shape=shape)
