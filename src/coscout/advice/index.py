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

from coscout import progress
from coscout.advice.phrases import Phrasebook, stands_alone
from coscout.advice.topics import BLOCK_TEXTS, Topics, find_topics
from coscout.advice.wording import (
    ABSTRACT,
    FIELDS,
    Numbers,
    Places,
    Stream,
    join_streams,
    number,
    paper_texts,
    places,
    stems_of,
    tokenise,
    word_kinds,
    words_of,
)
from coscout.blocks import map_blocks, spans
from coscout.records import Records

FIELD_WEIGHTS = np.array([3, 2, 1], np.float32)  # title, keywords, abstract
HALF_COUNT = 2  # a paper that counts a term this often says half of all that it could about it
RARITY = 0.75  # the power of a term's rarity in a paper's vector
SLACK = 2
TOKENISER = 1  # changes with `tokenise` and `paper_texts`, so that old tokens are not reused

Scores = NDArray[np.float32]


def build_index(records: Records, into: Path, previous: Path | None = None) -> None:
    """Store the index of the papers. `previous` saves work and never changes the result."""
    into.mkdir(parents=True, exist_ok=True)
    with progress.task("Indexing topics", 4) as advance:
        stream, digests = _read_papers(records.papers, previous)
        stream.spellings.to_frame("spelling").write_parquet(into / "spellings.parquet")
        _save(into, tokens=stream.tokens, starts=stream.starts, digests=digests)
        advance(2)

        vocabulary, word_of = number(words_of(stream.spellings))
        words = word_of[stream.tokens]
        topics = find_topics(stream, words, vocabulary)
        topics.table.write_parquet(into / "topics.parquet")
        _save(into, phrase_keys=topics.book.keys, phrase_topics=topics.book.topics)
        alone = topics.uses.filter("alone")
        mentions = _count_uses(alone, len(digests), len(topics.table)).tocsr()
        mentions.data /= mentions.data + HALF_COUNT
        _save_matrix(into, "mentions", mentions)
        advance(1)

        stems, stem_of = number(stems_of(vocabulary))
        for name, texts in {"words": vocabulary, "stems": stems}.items():
            texts.to_frame("text").write_ipc(into / f"{name}.arrow")
        postings, focus = _postings(stream.starts, words, stem_of, topics)
        _save_matrix(into, "postings", postings)
        _save(into, focus=focus, stem_of=stem_of[word_of], **_measures(postings))
        advance(1)


@dataclass(frozen=True)
class Reading:
    """A user's text in the index's terms."""

    tokens: pl.DataFrame  # spelling, word, stem (null if unknown or not searched), `word_kinds`
    topics: pl.DataFrame  # at, length, topic, alone


class Index:
    """A stored index. Each part is opened when it is first needed."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder

    @cached_property
    def topics(self) -> pl.DataFrame:
        """By topic: label, length (in words) and marks (bits that stand for its words)."""
        return pl.read_parquet(self._folder / "topics.parquet")

    @cached_property
    def mentions(self) -> sparse.csr_array:
        """Papers by topics: how much the paper says about the topic, from 0 to 1."""
        return self._matrix("mentions")

    @cached_property
    def postings(self) -> sparse.csr_array:
        """Terms by papers: 1 + ln(count), where a use counts its field's weight."""
        return self._matrix("postings")

    @cached_property
    def focus(self) -> Scores:
        """By term: the share of its papers that have it in the title or among the keywords."""
        return self._array("focus")

    @cached_property
    def norms(self) -> Scores:
        """By paper: the length of its vector of postings times rarity^RARITY."""
        return self._array("norms")

    @cached_property
    def lengths(self) -> Scores:
        """By paper: the sum of its postings."""
        return self._array("lengths")

    @property
    def first_topic(self) -> int:
        """The term of topic 0."""
        return len(self._stems)

    def rarity(self, terms: NDArray[np.integer]) -> Scores:
        having = self.postings.indptr[terms + 1] - self.postings.indptr[terms]
        return rarity(having, self.postings.shape[1])

    def holders(self, term: int) -> tuple[Numbers, Scores]:
        """The papers that have a term, and how much each says about it, from 0 to 1."""
        span = slice(*self.postings.indptr[term : term + 2])
        counts = np.exp(self.postings.data[span] - 1)
        return self.postings.indices[span], counts / (counts + HALF_COUNT)

    def together(self, stems: list[int]) -> tuple[Numbers, Scores]:
        """Like `holders`, for stems in any order with at most `SLACK` other tokens between."""
        papers, amounts = self.holders(stems[0])
        for stem in stems[1:]:
            others, more = self.holders(stem)
            papers, ours, theirs = np.intersect1d(papers, others, True, return_indices=True)
            amounts = np.minimum(amounts[ours], more[theirs])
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
        return Reading(tokens[stream.tokens], topics)

    @cached_property
    def _words(self) -> pl.Series:
        return pl.read_ipc(self._folder / "words.arrow").to_series()

    @cached_property
    def _stems(self) -> pl.Series:
        return pl.read_ipc(self._folder / "stems.arrow").to_series()

    @cached_property
    def _book(self) -> Phrasebook:
        return Phrasebook(self._array("phrase_keys"), self._array("phrase_topics"))

    def _array(self, name: str) -> NDArray[Any]:
        return _load(self._folder, name)

    def _matrix(self, name: str) -> sparse.csr_array:
        arrays = tuple(self._array(f"{name}_{part}") for part in ("data", "indices", "indptr"))
        return sparse.csr_array(arrays, shape=tuple(self._array(f"{name}_shape")))


def rarity(having: ArrayLike, papers: int) -> Scores:
    """The inverse document frequency: ln((papers + 1) / (those having the term + 0.5))."""
    return np.asarray(np.log((papers + 1) / np.add(having, 0.5)), np.float32)


def _look_up(known: pl.Series, texts: pl.Series) -> pl.Series:
    """Each text's row in the sorted `known`; null for "" and for unknown texts."""
    rows = known.search_sorted(texts).clip(upper_bound=len(known) - 1).cast(pl.Int32)
    return pl.select(pl.when((known[rows] == texts) & (texts != "")).then(rows)).to_series()


def _read_papers(papers: pl.DataFrame, previous: Path | None) -> tuple[Stream, NDArray[np.uint64]]:
    """The papers' tokens, and a digest of each paper by which a later build can reuse them."""
    texts = papers.select("title", "keywords", "mesh", "abstract")
    digests = texts.hash_rows(TOKENISER).to_numpy()
    streams, known = [], digests[:0]
    if previous is not None and (previous / "digests.npy").exists():
        spellings = pl.read_parquet(previous / "spellings.parquet").to_series()
        old = Stream(spellings, _load(previous, "tokens"), _load(previous, "starts"))
        distinct, rows = np.unique(_load(previous, "digests"), return_index=True)
        reused = np.isin(digests, distinct)
        streams.append(old.take(_texts_of(rows[np.searchsorted(distinct, digests[reused])])))
        known, texts = np.flatnonzero(reused), texts.filter(~reused)
    blocks = [texts[start:stop] for start, stop in spans(len(texts), BLOCK_TEXTS // FIELDS)]
    stream = join_streams([*streams, *map_blocks(_tokenise_papers, None, blocks)])
    if len(known):
        stream = stream.take(_texts_of(np.argsort(np.r_[known, np.flatnonzero(~reused)])))
    return stream, digests


def _tokenise_papers(_: None, papers: pl.DataFrame) -> Stream:
    return tokenise(paper_texts(papers))


def _texts_of(papers: Places) -> Places:
    return (FIELDS * papers[:, None] + np.arange(FIELDS)).ravel()


def _postings(
    starts: Places, words: Numbers, stem_of: Numbers, topics: Topics
) -> tuple[sparse.csr_array, Scores]:
    papers, stems = (len(starts) - 1) // FIELDS, int(stem_of.max()) + 1
    blocks = spans(len(starts) - 1, BLOCK_TEXTS)
    counted = list(map_blocks(_count_stems, (starts, words, stem_of), blocks))
    counts = sparse.vstack([part for part, _ in counted], format="csr")
    uses = _count_uses(topics.uses, papers, len(topics.table))
    postings = sparse.vstack([counts.T.tocsr(), uses.T], format="csr")
    postings.data = 1 + np.log(postings.data)

    featured = _count_uses(topics.uses.filter(pl.col("field") != ABSTRACT), *uses.shape)
    features = np.r_[sum((part for _, part in counted), np.zeros(stems)), np.diff(featured.indptr)]
    # One more paper, with the usual share, keeps a rare term's figure modest.
    return postings, ((features + 0.2) / (np.diff(postings.indptr) + 1)).astype(np.float32)


def _measures(postings: sparse.csr_array) -> dict[str, Scores]:
    squares = sparse.csr_array(
        (postings.data**2, postings.indices, postings.indptr), postings.shape
    )
    weights = rarity(np.diff(postings.indptr), postings.shape[1]) ** (2 * RARITY)
    return {"norms": np.sqrt(weights @ squares).clip(min=1e-9), "lengths": postings.sum(axis=0)}


def _count_stems(
    shared: tuple[Places, Numbers, Numbers], block: tuple[int, int]
) -> tuple[sparse.csr_array, Numbers]:
    """Papers by stems, and for each stem how many of the papers have it outside the abstract."""
    starts, words, stem_of = shared
    starts = starts[block[0] : block[1] + 1]
    stem = stem_of[words[starts[0] : starts[-1]]]
    text = np.repeat(np.arange(len(starts) - 1, dtype=np.int32), np.diff(starts))[stem > 0]
    stem = stem[stem > 0]
    paper, field = np.divmod(text, FIELDS)
    shape = ((len(starts) - 1) // FIELDS, int(stem_of.max()) + 1)
    ahead = field != ABSTRACT
    featured = _count(paper[ahead], field[ahead], stem[ahead], shape)
    return _count(paper, field, stem, shape).tocsr(), np.diff(featured.indptr)


def _count_uses(uses: pl.DataFrame, papers: int, topics: int) -> sparse.csc_array:
    paper, field, topic = (uses[name].to_numpy() for name in ("paper", "field", "topic"))
    return _count(paper, field, topic, (papers, topics))


def _count(
    paper: Numbers, field: Numbers, term: Numbers, shape: tuple[int, int]
) -> sparse.csc_array:
    return sparse.csc_array((FIELD_WEIGHTS[field], (paper, term)), shape=shape)


def _save(folder: Path, **arrays: NDArray[Any]) -> None:
    for name, array in arrays.items():
        np.save(folder / f"{name}.npy", array)


def _save_matrix(folder: Path, name: str, matrix: sparse.csr_array) -> None:
    parts = ("data", "indices", "indptr", "shape")
    _save(folder, **{f"{name}_{part}": np.asarray(getattr(matrix, part)) for part in parts})


def _load(folder: Path, name: str) -> NDArray[Any]:
    return np.asarray(np.load(folder / f"{name}.npy", mmap_mode="r"))
