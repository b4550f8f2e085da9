"""Building the index: topics, concepts, abbreviations and postings."""

from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np
import polars as pl
from scipy import sparse

from coscout import progress
from coscout.arrays import Float32s, Float64s, Int32s
from coscout.files.stored import save_arrays, save_frame
from coscout.text.abbreviations import find_definitions, tabulate_abbreviations
from coscout.text.concepts import MESH, tag_papers
from coscout.text.counts import count_terms, count_uses
from coscout.text.index import IDF_POWER, saturate
from coscout.text.tokens import ABSTRACT, FIELDS, KEYWORDS, Stream, factorise, stems_of
from coscout.text.topics import Topics, find_topics
from coscout.text.typos import make_lexicon
from coscout.text.weighting import document_frequencies, idf

FIELD_WEIGHTS = (3, 2, 1)  # title, keywords, abstract
KEY_FIELDS = (1, 1, 0)
CONCRETE_BRANCHES = "[ABCD]|E0[1-4]|F03"
# Groups of people, health services, publication types, places and study designs.
VAGUE_BRANCHES = "[MNVZ]|E05.318"
MOST_SHARE, FEW_PAPERS = 0.4, 500  # of the papers, taken to be at least so many
LEAST_KEYPHRASENESS = 0.3


def build_index(stream: Stream, into: Path) -> None:
    """Store the stream of `tokenise_papers`, and its index."""
    into.mkdir(parents=True, exist_ok=True)
    with progress.task("Indexing topics", 2) as advance:
        stream.save(into)
        concepts, definitions = tag_papers(stream), find_definitions(stream)
        abbreviations = tabulate_abbreviations(stream, definitions, concepts)
        save_frame(abbreviations, into / "abbreviations.parquet")
        save_frame(make_lexicon(stream), into / "lexicon.parquet")
        topics = find_topics(stream, definitions, concepts)
        save_arrays(into, trie=topics.trie, mentions=_mentions(stream, topics))
        advance(1)

        vocabulary, word_of = stream.vocabulary
        stems, stem_of = factorise(stems_of(vocabulary))
        for name, texts in {"words": vocabulary, "stems": stems}.items():
            save_frame(texts.to_frame("text"), into / f"{name}.parquet")
        stem_of = stem_of[word_of]
        postings, keyphraseness = _postings(stream, stem_of, topics, concepts)
        terms = slice(len(stems), len(stems) + len(topics.table))
        shares = np.diff(postings.indptr)[terms] / max(postings.shape[1], FEW_PAPERS)
        table = _with_interest(topics.table, keyphraseness[terms], shares)
        save_frame(table, into / "topics.parquet")
        save_arrays(into, postings=postings, keyphraseness=keyphraseness, stem_of=stem_of)
        written = postings[: -len(MESH.concepts)]
        save_arrays(into, norms=_norms(written), lengths=written.sum(axis=0))
        advance(1)


def _mentions(stream: Stream, topics: Topics) -> sparse.csr_array:
    """What each paper is about, in its authors' words: a topic of its title, or named twice.

    Keywords alone count only for want of an abstract, and never in capitals, as Keywords Plus are:
    a database derives those from the titles of a paper's references.
    """
    uses = topics.uses.filter("alone")
    at, paper, field = (uses[name].to_numpy() for name in ("at", "paper", "field"))
    bare = np.diff(stream.starts)[ABSTRACT::FIELDS] == 1
    lower = stream.spellings.str.contains(r"\p{Ll}").to_numpy()[stream.tokens[at]]
    own = uses.filter((field != KEYWORDS) | (bare[paper] & lower))
    shape = len(stream) // FIELDS, len(topics.table)
    mentions = count_uses(uses, "topic", shape, FIELD_WEIGHTS)
    mentions = mentions.multiply(count_uses(own, "topic", shape, FIELD_WEIGHTS) > 0).tocsr()
    mentions.data = saturate(mentions.data) * (mentions.data > 1)
    mentions.eliminate_zeros()
    return mentions


def _with_interest(topics: pl.DataFrame, keyphraseness: Float32s, shares: Float64s) -> pl.DataFrame:
    """Add how `telling` each topic is to a reader, from 0 to 1, and the first of its `synonyms`.

    A phrase is telling. A lone word is if it is a symbol ("APOE4"), or in MeSH a part of the body,
    an organism, a disease, a substance or a method. Any other must often be a paper's subject.
    What most of the field shares tells nothing.
    """
    concept = topics["concept"]
    concrete, vague = (
        pl.Series(MESH.in_branches(branches)).gather(concept.cast(pl.UInt32)).fill_null(False)
        for branches in (CONCRETE_BRANCHES, VAGUE_BRANCHES)
    )
    row = pl.int_range(pl.len(), dtype=pl.Int32)
    return topics.with_columns(row=row).select(
        pl.exclude("row", "fragment"),
        telling=pl.when(pl.col("fragment") | pl.Series(shares > MOST_SHARE))
        .then(0)
        .when(pl.col("length") > 1)
        .then(1.0)
        .when(vague & ~concrete)
        .then(0)
        .when(pl.lit(concrete) | pl.col("label").str.contains(r"\p{Lu}|\d"))
        .then(0.8)
        .otherwise(pl.Series(0.6 * (keyphraseness >= LEAST_KEYPHRASENESS))),
        synonyms=pl.when(concept.is_null())
        .then("row")
        .otherwise(pl.col("row").min().over("concept")),
    )


def _postings(
    stream: Stream, stem_of: Int32s, topics: Topics, concepts: pl.DataFrame
) -> tuple[sparse.csr_array, Float32s]:
    def counts(weights: Sequence[int]) -> Iterator[sparse.csr_array]:
        yield count_terms(stream, stem_of, weights)
        papers = len(stream) // FIELDS
        yield count_uses(topics.uses, "topic", (papers, len(topics.table)), weights)
        yield count_uses(concepts, "concept", (papers, len(MESH.concepts)), weights)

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
