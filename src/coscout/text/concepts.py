"""Concepts: the descriptors of MeSH, found in any text by their names and synonyms."""

from bisect import bisect_left
from collections.abc import Callable
from functools import cache, cached_property
from pathlib import Path

import numpy as np
import polars as pl

from coscout.arrays import Int32s, Int64s, Mask
from coscout.blocks import kernel, map_blocks, spans
from coscout.files.stored import load_frame
from coscout.text.tokens import BLOCK_TEXTS, CAPITALS, FIELDS, Stream, look_up

FOLDER = Path(__file__).with_name("mesh")
MOST_WORDS = 8
SKIPPED = ("of", "the")  # within a term, so that "cancer of the lung" is "Cancer, Lung"
_UNKNOWN, _SKIP = 0, -1


class Mesh:
    """The shipped tables, each read when it is first used. A concept is a row of `concepts`."""

    @cached_property
    def concepts(self) -> pl.DataFrame:
        """id, name, and the name's words between spaces."""
        return _table("concepts")

    @cached_property
    def words(self) -> pl.Series:
        """The words of all terms, sorted."""
        return _table("words").to_series()

    def numbers(self, words: pl.Series) -> Int32s:
        """Words as `find` takes them."""
        numbers = look_up(self.words, words).fill_null(_UNKNOWN).to_numpy()
        return np.where(words.is_in(SKIPPED).to_numpy(), _SKIP, numbers).astype(np.int32)

    def find(self, words: Int32s, capitals: Mask, *, compiled: bool = False) -> pl.DataFrame:
        """The terms (at, length, concept) that lie within no longer one, in order.

        A synonym of up to four letters counts only in `capitals`: "AIDS", but not "aids". Loading
        the compiled search takes longer than the plain one needs for a question.
        """
        search = _compiled_search() if compiled else _search
        return pl.DataFrame(
            search(words, capitals, *self._terms), ["at", "length", "concept"], orient="row"
        )

    def narrower(self, concept: int) -> Int32s:
        """All concepts below this one, in any of its trees."""
        numbers, concepts = self._tree
        own = (numbers[int(row)] for row in np.flatnonzero(concepts == concept))
        below = [
            concepts[bisect_left(numbers, f"{n}.") : bisect_left(numbers, f"{n}/")] for n in own
        ]
        return np.unique(np.concatenate([concepts[:0], *below]))

    def in_branches(self, pattern: str) -> Mask:
        """By concept, whether one of its tree numbers starts with the pattern."""
        numbers, concepts = self._tree
        chosen = concepts[numbers.str.contains(f"^(?:{pattern})").to_numpy()]
        return np.bincount(chosen, minlength=len(self.concepts)) > 0

    @cached_property
    def _terms(self) -> tuple[Int32s, Int64s, Int32s, Mask]:
        table = _table("terms")
        terms = table.drop("concept", "acronym").to_numpy(order="fortran", writable=True).T
        firsts = np.searchsorted(terms[0], np.arange(len(self.words) + 1, dtype=np.int32))
        return terms, firsts, table["concept"].to_numpy(), table["acronym"].to_numpy()

    @cached_property
    def _tree(self) -> tuple[pl.Series, Int32s]:
        table = _table("tree")
        return table["number"], table["concept"].to_numpy()


MESH = Mesh()


def tag_papers(stream: Stream) -> pl.DataFrame:
    """The concepts in the stream of `tokenise_papers`: at, length, concept, paper, field."""
    vocabulary, word_of = stream.vocabulary
    capitals = stream.spellings.str.contains(CAPITALS).to_numpy()
    shared = stream.tokens, stream.starts, MESH.numbers(vocabulary)[word_of], capitals
    return pl.concat(map_blocks(_tag_block, shared, spans(len(stream), BLOCK_TEXTS) or [(0, 0)]))


def _tag_block(shared: tuple[Int32s, Int64s, Int32s, Mask], block: tuple[int, int]) -> pl.DataFrame:
    tokens, starts, number_of, capitals = shared
    starts = starts[block[0] : block[1] + 1]
    tokens = tokens[starts[0] : starts[-1]]
    found = MESH.find(number_of[tokens], capitals[tokens], compiled=True)
    at = found["at"].to_numpy() + starts[0]
    text = np.repeat(np.arange(*block, dtype=np.int32), np.diff(np.searchsorted(at, starts)))
    return found.with_columns(at=at, paper=text // FIELDS, field=(text % FIELDS).astype(np.int8))


def _search(
    words: Int32s, capitals: Mask, terms: Int32s, firsts: Int64s, concepts: Int32s, acronyms: Mask
) -> Int32s:
    """`terms` is places by terms, sorted and padded with 0, so each next word narrows a range."""
    found = np.empty((len(words), 3), np.int32)
    count = reached = 0
    for at in range(len(words)):
        if words[at] <= 0:
            continue
        low, high = firsts[words[at]], firsts[words[at] + 1]
        place, end, longest, stop = 1, at + 1, -1, 0
        while low < high:
            whole = place == MOST_WORDS or terms[place, low] == 0
            if whole and (capitals[at] or not acronyms[low]):
                longest, stop = low, end
            while end < len(words) and words[end] == _SKIP:
                end += 1
            if place == MOST_WORDS or end == len(words) or words[end] == _UNKNOWN:
                break
            following = terms[place, low:high]
            high = low + np.searchsorted(following, words[end], side="right")
            low += np.searchsorted(following, words[end])
            place, end = place + 1, end + 1
        if stop > reached:
            found[count, 0], found[count, 1], found[count, 2] = at, stop - at, concepts[longest]
            count, reached = count + 1, stop
    return found[:count].copy()


@cache
def _compiled_search() -> Callable[..., Int32s]:
    return kernel(_search)


def _table(name: str) -> pl.DataFrame:
    return load_frame(FOLDER / f"{name}.parquet").rechunk()
