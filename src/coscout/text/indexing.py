"""Building the index: topics and postings."""

from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np
import polars as pl
from scipy import sparse

from coscout import progress
from coscout.arrays import Float32s, Int32s
from coscout.files.stored import save_arrays, save_frame
from coscout.text.counts import count_terms
from coscout.text.index import IDF_POWER, saturate
from coscout.text.tokens import FIELDS, Stream, factorise, stems_of
from coscout.text.topics import Topics, find_topics
from coscout.text.weighting import document_frequencies, idf

FIELD_WEIGHTS = (3, 2, 1)  # title, keywords, abstract
KEY_FIELDS = (1, 1, 0)


def build_index(stream: Stream, into: Path) -> None:
    """Store the stream of `tokenise_papers`, and its index."""
    into.mkdir(parents=True, exist_ok=True)
    with progress.task("Indexing topics", 2) as advance:
        stream.save(into)
        topics = find_topics(stream)
        save_frame(topics.table, into / "topics.parquet")
        mentions = _count_topics(stream, topics, topics.uses.filter("alone"), FIELD_WEIGHTS)
        mentions.data = saturate(mentions.data)
        save_arrays(into, trie=topics.trie, mentions=mentions)
        advance(1)

        vocabulary, word_of = stream.vocabulary
        stems, stem_of = factorise(stems_of(vocabulary))
        for name, texts in {"words": vocabulary, "stems": stems}.items():
            save_frame(texts.to_frame("text"), into / f"{name}.parquet")
        stem_of = stem_of[word_of]
        postings, keyphraseness = _postings(stream, stem_of, topics)
        save_arrays(into, postings=postings, keyphraseness=keyphraseness, stem_of=stem_of)
        save_arrays(into, norms=_norms(postings), lengths=postings.sum(axis=0))
        advance(1)


def _postings(stream: Stream, stem_of: Int32s, topics: Topics) -> tuple[sparse.csr_array, Float32s]:
    def counts(weights: Sequence[int]) -> Iterator[sparse.csr_array]:
        yield count_terms(stream, stem_of, weights)
        yield _count_topics(stream, topics, topics.uses, weights)

    postings = sparse.vstack([part.T.tocsr() for part in counts(FIELD_WEIGHTS)], format="csr")
    postings.data = 1 + np.log(postings.data)
    as_key = np.concatenate([document_frequencies(part) for part in counts(KEY_FIELDS)])
    # One more paper, with the usual share, keeps a rare term's figure modest.
    return postings, ((as_key + 0.2) / (np.diff(postings.indptr) + 1)).astype(np.float32)


def _norms(postings: sparse.csr_array) -> Float32s:
    squares = sparse.csr_array(
        (postings.data**2, postings.indices, postings.indptr), postings.shape
    )
    weights = idf(np.diff(postings.indptr), postings.shape[1]) ** (2 * IDF_POWER)
    return np.asarray(np.sqrt(weights @ squares).clip(min=1e-9))


def _count_topics(
    stream: Stream, topics: Topics, uses: pl.DataFrame, weights: Sequence[int]
) -> sparse.csr_array:
    """Papers by topics, where a use counts its field's weight."""
    paper, field, topic = (uses[name].to_numpy() for name in ("paper", "field", "topic"))
    shape = len(stream) // FIELDS, len(topics.table)
    counts = sparse.csr_array((np.array(weights, np.float32)[field], (paper, topic)), shape=shape)
    counts.eliminate_zeros()
    return counts
