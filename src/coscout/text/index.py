"""What papers are about, stored for search. Nothing here depends on who is who.

The *terms* of search are stems, then topics, then concepts. Postings are SciPy matrices read by
memory map, so that a question gets the score of every paper at once and a read-only folder can be
served.
"""

from bisect import bisect_left
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl
from numpy.typing import NDArray
from scipy import sparse
from Stemmer import Stemmer

from coscout.arrays import Float32s, Int32s, Int64s, Integers
from coscout.arrays.lists import concat_ranges
from coscout.files.stored import load_arrays, load_frame
from coscout.text.concepts import MESH
from coscout.text.phrases import PhraseTrie, stands_alone
from coscout.text.tokens import (
    CAPITALS,
    FIELDS,
    listed_words,
    look_up,
    stems_of,
    tokenise,
    word_kinds,
    words_of,
)
from coscout.text.weighting import idf

HALF_COUNT = 2  # the count at which `saturate` gives a half
IDF_POWER = 0.75  # in a paper's vector
SHORT_TEXT = 40  # tokens
MOST_READ = 500
SLOP = 2  # other tokens allowed among the words of a phrase


@dataclass(frozen=True)
class AnalysedText:
    """A user's text in the index's terms."""

    tokens: pl.DataFrame  # spelling, word, stem (null if unknown), sentence, and `word_kinds`
    topics: pl.DataFrame  # at, length, topic, alone
    concepts: pl.DataFrame  # at, length, concept


class Index:
    """A stored index.

    Attributes:
        postings: terms by papers: 1 + ln(count), where a use counts its field's weight.
        mentions: papers by topics: how much the paper says about the topic, from 0 to 1.
        topics: by topic: label, length (in words), signature (a Bloom filter of its words),
            concept, how telling it is, and the first of its synonyms.
        keyphraseness: by term: the share of its papers that have it in the title or keywords.
        norms: by paper: the length of its vector of stems and topics, each times idf^IDF_POWER.
        lengths: by paper: the sum of those postings.
    """

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self.postings = load_arrays(folder, "postings", sparse.csr_array)
        self.mentions = load_arrays(folder, "mentions", sparse.csr_array)
        self.topics = load_frame(folder / "topics.parquet")
        self.keyphraseness: Float32s = self._array("keyphraseness")
        self.norms: Float32s = self._array("norms")
        self.lengths: Float32s = self._array("lengths")
        self._trie = load_arrays(folder, "trie", PhraseTrie)
        self.first_concept: int = self.postings.shape[0] - len(MESH.concepts)
        self.first_topic = self.first_concept - len(self.topics)  # the term of topic 0

    def idf(self, terms: Integers) -> Float32s:
        return idf(self.frequencies(terms), self.postings.shape[1])

    def frequencies(self, terms: Integers) -> Int32s:
        return np.asarray(self.postings.indptr[terms + 1] - self.postings.indptr[terms])

    def papers_with(self, term: int) -> tuple[Int32s, Float32s]:
        """The papers that have a term, and its count in each, weighted by field."""
        span = slice(*self.postings.indptr[term : term + 2])
        return self.postings.indices[span], np.exp(self.postings.data[span] - 1)

    def papers_with_all(self, stems: list[int]) -> tuple[Int32s, Float32s]:
        """Like `papers_with`, for the papers that have all of the stems, by their least count."""
        papers, counts = self.papers_with(stems[0])
        for stem in stems[1:]:
            others, more = self.papers_with(stem)
            rows = np.searchsorted(others, papers).clip(max=len(others) - 1)
            both = others[rows] == papers
            papers, counts = papers[both], np.minimum(counts[both], more[rows[both]])
        return papers, counts

    def papers_with_phrase(self, stems: list[int]) -> tuple[Int32s, Float32s]:
        """Like `papers_with_all`, with the stems in any order and at most `SLOP` tokens between.

        Of many papers, only the `MOST_READ` with the highest counts are read. A phrase that is
        really so common is a topic, and has postings of its own.
        """
        papers, counts = self.papers_with_all(stems)
        if len(stems) == 1 or not len(papers):
            return papers, counts
        read = np.sort(np.argsort(-counts, kind="stable")[:MOST_READ])
        papers, counts = papers[read], counts[read]
        tokens, starts, stem_of = self._stream
        at = concat_ranges(starts[papers], starts[papers + 1])
        found = stem_of[tokens[at]]
        spots = [at[found == stem] for stem in set(stems)]
        opening = np.concatenate(spots)
        for spot in spots:
            ahead = np.append(spot, np.iinfo(np.int64).max)[np.searchsorted(spot, opening)]
            opening = opening[ahead - opening < len(stems) + SLOP]
        close = np.isin(papers, np.searchsorted(starts, opening, side="right") - 1)
        return papers[close], counts[close]

    def top_topics(self, topics: Integers, weights: NDArray[np.floating], top: int) -> list[int]:
        """The indices of the `top` heaviest topics, the earlier among equals.

        A topic is skipped if it is a heavier one's synonym, or its words a subset or superset.
        """
        signatures = self.topics["signature"].to_numpy()[topics].tolist()
        synonyms = self.topics["synonyms"].to_numpy()[topics]
        kept: list[int] = []
        for row in np.argsort(-weights, kind="stable").tolist():
            if len(kept) == top:
                break
            own, others = signatures[row], (signatures[other] for other in kept)
            if synonyms[row] not in synonyms[kept] and all(
                own & other not in (own, other) for other in others
            ):
                kept.append(row)
        return kept

    def analyse(self, text: str) -> AnalysedText:
        """Tokenise a text and find its stems, topics and concepts. No character is an operator."""
        stream = tokenise(pl.Series([text.encode(errors="replace").decode()]))
        words = words_of(stream.spellings)
        tokens = pl.DataFrame(
            {
                "spelling": stream.spellings,
                "word": words,
                "stem": look_up(self._stems, stems_of(words)),
            }
        ).hstack(word_kinds(words))
        numbers = look_up(self._words, words).fill_null(0).to_numpy()[stream.tokens]
        topics = self._trie.find(numbers).with_columns(alone=stands_alone())
        # Whoever types a few words may spare the capitals of an abbreviation.
        capitals = stream.spellings.str.contains(CAPITALS).to_numpy()
        capitals = capitals[stream.tokens] | (len(stream.tokens) <= SHORT_TEXT)
        concepts = MESH.find(MESH.numbers(words)[stream.tokens], capitals)
        sentence = pl.col("spelling").is_in([".", "!", "?"]).cum_sum()
        return AnalysedText(tokens[stream.tokens].with_columns(sentence=sentence), topics, concepts)

    def stems(self, words: list[str]) -> list[int | None]:
        """The term of each word that is no stop word; None if no paper has it."""
        known, stop = self._stems, listed_words("stop")[0].to_list()
        stems = Stemmer("english", 0).stemWords(
            [word for word in words if word and word not in stop]
        )
        rows = (bisect_left(known, stem, hi=len(known) - 1) for stem in stems)
        return [row if known[row] == stem else None for row, stem in zip(rows, stems, strict=True)]

    @cached_property
    def abbreviations(self) -> pl.DataFrame:
        """See `tabulate_abbreviations`."""
        return load_frame(self._folder / "abbreviations.parquet").rechunk()

    @cached_property
    def lexicon(self) -> pl.DataFrame:
        """See `make_lexicon`."""
        return load_frame(self._folder / "lexicon.parquet").rechunk()

    @cached_property
    def _words(self) -> pl.Series:
        return load_frame(self._folder / "words.parquet").to_series().rechunk()

    @cached_property
    def _stems(self) -> pl.Series:
        return load_frame(self._folder / "stems.parquet").to_series().rechunk()

    @cached_property
    def _stream(self) -> tuple[Int32s, Int64s, Int32s]:
        """The tokens, where each paper starts, and each spelling's stem."""
        return self._array("tokens"), self._array("starts")[::FIELDS].copy(), self._array("stem_of")

    def _array(self, name: str) -> NDArray[Any]:
        return load_arrays(self._folder, name, np.ndarray)


def saturate(counts: Float32s) -> Float32s:
    """Counts as amounts from 0 to 1: count / (count + HALF_COUNT), as in BM25."""
    return np.asarray(counts / (counts + HALF_COUNT))
