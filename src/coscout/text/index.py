"""What papers are about, stored for search. Nothing here depends on who is who.

The *terms* of search are stems, then topics. Postings are SciPy matrices read by memory map, so
that a question gets the score of every paper at once and a read-only folder can be served.
"""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl
from numpy.typing import ArrayLike, NDArray
from scipy import sparse

from coscout.arrays import Float32s, Int32s, Integers
from coscout.files.stored import load_array, load_frame
from coscout.text.phrases import Phrasebook, stands_alone
from coscout.text.tokens import FIELDS, places, stems_of, tokenise, word_kinds, words_of

HALF_COUNT = 2  # a paper that counts a term this often says half of all that it could about it
RARITY = 0.75  # the power of a term's rarity in a paper's vector
SLACK = 2


@dataclass(frozen=True)
class Reading:
    """A user's text in the index's terms."""

    tokens: pl.DataFrame  # spelling, word, stem (null if unknown), sentence, and `word_kinds`
    topics: pl.DataFrame  # at, length, topic, alone


class Index:
    """A stored index. Each part is opened when it is first needed."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder

    @cached_property
    def topics(self) -> pl.DataFrame:
        """By topic: label, length (in words) and marks (bits that stand for its words)."""
        return load_frame(self._folder / "topics.parquet")

    @cached_property
    def mentions(self) -> sparse.csr_array:
        """Papers by topics: how much the paper says about the topic, from 0 to 1."""
        return self._matrix("mentions")

    @cached_property
    def postings(self) -> sparse.csr_array:
        """Terms by papers: 1 + ln(count), where a use counts its field's weight."""
        return self._matrix("postings")

    @cached_property
    def focus(self) -> Float32s:
        """By term: the share of its papers that have it in the title or among the keywords."""
        return self._array("focus")

    @cached_property
    def norms(self) -> Float32s:
        """By paper: the length of its vector of postings times rarity^RARITY."""
        return self._array("norms")

    @cached_property
    def lengths(self) -> Float32s:
        """By paper: the sum of its postings."""
        return self._array("lengths")

    @property
    def first_topic(self) -> int:
        """The term of topic 0."""
        return len(self._stems)

    def rarity(self, terms: Integers) -> Float32s:
        having = self.postings.indptr[terms + 1] - self.postings.indptr[terms]
        return rarity(having, self.postings.shape[1])

    def holders(self, term: int) -> tuple[Int32s, Float32s]:
        """The papers that have a term, and how much each says about it, from 0 to 1."""
        span = slice(*self.postings.indptr[term : term + 2])
        counts = np.exp(self.postings.data[span] - 1)
        return self.postings.indices[span], counts / (counts + HALF_COUNT)

    def sharing(self, stems: list[int]) -> tuple[Int32s, Float32s]:
        """Like `holders`, for the papers that have all of the stems, by their least amount."""
        papers, amounts = self.holders(stems[0])
        for stem in stems[1:]:
            others, more = self.holders(stem)
            rows = np.searchsorted(others, papers).clip(max=len(others) - 1)
            both = others[rows] == papers
            papers, amounts = papers[both], np.minimum(amounts[both], more[rows[both]])
        return papers, amounts

    def together(self, stems: list[int]) -> tuple[Int32s, Float32s]:
        """Like `sharing`, with at most `SLACK` other tokens among the stems, in any order."""
        papers, amounts = self.sharing(stems)
        if len(stems) == 1 or not len(papers):
            return papers, amounts
        starts = self._array("starts")[::FIELDS]
        at = places(starts[papers], starts[papers + 1])
        found = self._array("stem_of")[self._array("tokens")[at]]
        spots = [at[found == stem] for stem in set(stems)]
        opening = np.concatenate(spots)
        for spot in spots:
            ahead = np.append(spot, np.iinfo(np.int64).max)[np.searchsorted(spot, opening)]
            opening = opening[ahead - opening < len(stems) + SLACK]
        close = np.isin(papers, np.searchsorted(starts, opening, side="right") - 1)
        return papers[close], amounts[close]

    def read(self, text: str) -> Reading:
        """The text is words and nothing else: no character of it is an operator."""
        stream = tokenise(pl.Series([text.encode(errors="replace").decode()]))
        words = words_of(stream.spellings)
        tokens = pl.DataFrame(
            {
                "spelling": stream.spellings,
                "word": words,
                "stem": _look_up(self._stems, stems_of(words)),
            }
        ).hstack(word_kinds(words))
        numbers = _look_up(self._words, words).fill_null(0).to_numpy()[stream.tokens]
        topics = self._book.find(numbers).with_columns(alone=stands_alone())
        sentence = pl.col("spelling").is_in([".", "!", "?"]).cum_sum()
        return Reading(tokens[stream.tokens].with_columns(sentence=sentence), topics)

    @cached_property
    def _words(self) -> pl.Series:
        return load_frame(self._folder / "words.parquet").to_series().rechunk()

    @cached_property
    def _stems(self) -> pl.Series:
        return load_frame(self._folder / "stems.parquet").to_series().rechunk()

    @cached_property
    def _book(self) -> Phrasebook:
        return Phrasebook(self._array("phrase_keys"), self._array("phrase_topics"))

    def _array(self, name: str) -> NDArray[Any]:
        return stored_array(self._folder, name)

    def _matrix(self, name: str) -> sparse.csr_array:
        arrays = tuple(self._array(f"{name}_{part}") for part in ("data", "indices", "indptr"))
        return sparse.csr_array(arrays, shape=tuple(self._array(f"{name}_shape")))


def rarity(having: ArrayLike, papers: int) -> Float32s:
    """The inverse document frequency: ln((papers + 1) / (those having the term + 0.5))."""
    return np.asarray(np.log((papers + 1) / np.add(having, 0.5)), np.float32)


def _look_up(known: pl.Series, texts: pl.Series) -> pl.Series:
    """Each text's row in the sorted `known`; null for "" and for unknown texts."""
    rows = known.search_sorted(texts).clip(upper_bound=len(known) - 1).cast(pl.Int32)
    return pl.select(pl.when((known[rows] == texts) & (texts != "")).then(rows)).to_series()


def stored_array(folder: Path, name: str) -> NDArray[Any]:
    return load_array(folder / f"{name}.npy")
