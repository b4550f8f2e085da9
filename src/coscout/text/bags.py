"""Each paper's words, concepts, references and venue, counted once for every later stage."""

from pathlib import Path
from typing import NamedTuple

import polars as pl
from scipy import sparse

from coscout.files.stored import load_arrays, save_arrays
from coscout.text.concepts import tag_papers
from coscout.text.counts import count_uses, count_words, item_counts, number_by_appearance
from coscout.text.tokens import FIELDS, Stream, tokenise_papers


class Bags(NamedTuple):
    """Counts, papers by items."""

    words: sparse.csr_array
    references: sparse.csr_array
    venues: sparse.csr_array
    concepts: sparse.csr_array

    def head(self, papers: int) -> "Bags":
        """The bags of the first papers, as if there were no others."""
        return Bags(*(_head(counts, papers) for counts in self))

    def save(self, folder: Path) -> None:
        save_arrays(folder, bags=self)

    @classmethod
    def load(cls, folder: Path) -> "Bags":
        return load_arrays(folder, "bags", cls)


def make_bags(papers: pl.DataFrame, stream: Stream | None = None) -> Bags:
    """A paper's words and concepts are those of its title, keywords, MeSH headings and abstract.

    `stream` is `tokenise_papers(papers)`, for a caller who already has it.
    """
    stream = tokenise_papers(papers) if stream is None else stream
    references, venues = item_counts(papers["references"]), item_counts(papers["venue"])
    return Bags(count_words(stream, FIELDS), references, venues, _count_concepts(stream))


def _count_concepts(stream: Stream) -> sparse.csr_array:
    """By MeSH's own terms alone, since the corpus's abbreviations come from later papers too."""
    uses = tag_papers(stream)
    columns = number_by_appearance(uses["concept"])
    shape = len(stream) // FIELDS, columns.max(initial=-1) + 1
    return count_uses(uses.with_columns(concept=columns), "concept", shape, [1] * FIELDS)


def _head(counts: sparse.csr_array, rows: int) -> sparse.csr_array:
    end = counts.indptr[rows]
    indices = counts.indices[:end]
    shape = (rows, int(indices.max(initial=-1)) + 1)
    return sparse.csr_array((counts.data[:end], indices, counts.indptr[: rows + 1]), shape=shape)
