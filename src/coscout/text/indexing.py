"""Making the index: tokens, topics and postings."""

from pathlib import Path
from typing import Any

import numpy as np
import polars as pl
from numpy.typing import NDArray
from scipy import sparse

from coscout import progress
from coscout.arrays import Float32s, Int32s, Int64s, UInt64s
from coscout.blocks import map_blocks, spans
from coscout.files.stored import load_frame, save_frame
from coscout.text.index import HALF_COUNT, RARITY, rarity, stored_array
from coscout.text.tokens import (
    ABSTRACT,
    FIELDS,
    Stream,
    join_streams,
    number,
    paper_texts,
    stems_of,
    tokenise,
    words_of,
)
from coscout.text.topics import BLOCK_TEXTS, Topics, find_topics

FIELD_WEIGHTS = np.array([3, 2, 1], np.float32)  # title, keywords, abstract
TOKENISER = 2  # changes with `tokenise` and `paper_texts`, so that old tokens are not reused


def build_index(papers: pl.DataFrame, into: Path, previous: Path | None = None) -> None:
    """Store the index of the papers. `previous` saves work and never changes the result."""
    into.mkdir(parents=True, exist_ok=True)
    with progress.task("Indexing topics", 4) as advance:
        stream, digests = _read_papers(papers, previous)
        save_frame(stream.spellings.to_frame("spelling"), into / "spellings.parquet")
        _save(into, tokens=stream.tokens, starts=stream.starts, digests=digests)
        advance(2)

        vocabulary, word_of = number(words_of(stream.spellings))
        words = word_of[stream.tokens]
        topics = find_topics(stream, words, vocabulary)
        save_frame(topics.table, into / "topics.parquet")
        _save(into, phrase_keys=topics.book.keys, phrase_topics=topics.book.topics)
        alone = topics.uses.filter("alone")
        mentions = _count_uses(alone, len(digests), len(topics.table)).tocsr()
        mentions.data /= mentions.data + HALF_COUNT
        _save_matrix(into, "mentions", mentions)
        advance(1)

        stems, stem_of = number(stems_of(vocabulary))
        for name, texts in {"words": vocabulary, "stems": stems}.items():
            save_frame(texts.to_frame("text"), into / f"{name}.parquet")
        postings, focus = _postings(stream.starts, words, stem_of, topics)
        _save_matrix(into, "postings", postings)
        _save(into, focus=focus, stem_of=stem_of[word_of], **_measures(postings))
        advance(1)


def _read_papers(papers: pl.DataFrame, previous: Path | None) -> tuple[Stream, UInt64s]:
    """The papers' tokens, and a digest of each paper by which a later build can reuse them."""
    texts = papers.select("title", "keywords", "mesh", "abstract")
    digests = texts.hash_rows(TOKENISER).to_numpy()
    streams, known = [], digests[:0]
    if previous is not None and (previous / "digests.npy").exists():
        spellings = load_frame(previous / "spellings.parquet").to_series()
        old = Stream(spellings, stored_array(previous, "tokens"), stored_array(previous, "starts"))
        distinct, rows = np.unique(stored_array(previous, "digests"), return_index=True)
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


def _texts_of(papers: Int64s) -> Int64s:
    return (FIELDS * papers[:, None] + np.arange(FIELDS)).ravel()


def _postings(
    starts: Int64s, words: Int32s, stem_of: Int32s, topics: Topics
) -> tuple[sparse.csr_array, Float32s]:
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


def _measures(postings: sparse.csr_array) -> dict[str, Float32s]:
    squares = sparse.csr_array(
        (postings.data**2, postings.indices, postings.indptr), postings.shape
    )
    weights = rarity(np.diff(postings.indptr), postings.shape[1]) ** (2 * RARITY)
    return {"norms": np.sqrt(weights @ squares).clip(min=1e-9), "lengths": postings.sum(axis=0)}


def _count_stems(
    shared: tuple[Int64s, Int32s, Int32s], block: tuple[int, int]
) -> tuple[sparse.csr_array, Int32s]:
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


def _count(paper: Int32s, field: Int32s, term: Int32s, shape: tuple[int, int]) -> sparse.csc_array:
    return sparse.csc_array((FIELD_WEIGHTS[field], (paper, term)), shape=shape)


def _save(folder: Path, **arrays: NDArray[Any]) -> None:
    for name, array in arrays.items():
        np.save(folder / f"{name}.npy", array)


def _save_matrix(folder: Path, name: str, matrix: sparse.csr_array) -> None:
    parts = ("data", "indices", "indptr", "shape")
    _save(folder, **{f"{name}_{part}": np.asarray(getattr(matrix, part)) for part in parts})
