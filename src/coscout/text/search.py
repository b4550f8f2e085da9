"""A user's text as a weighted query, and its cosine with every paper."""

import re
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import polars as pl
from scipy import sparse

from coscout.arrays import Float32s, Int64s
from coscout.errors import CoscoutError
from coscout.text.index import IDF_POWER, AnalysedText, Index
from coscout.text.tokens import listed_words

MOST_CHARACTERS = 200_000
MOST_TERMS = 200
PHRASE = 0.5  # a topic's weight beside that of its words
REPEATS = 0.25  # the power of a term's count in the text
OPENING = 1.4  # the weight of a term of the first sentence, which is often the title

_PARAGRAPH = re.compile(r"\n[ \t\r]*\n")


@dataclass(frozen=True)
class Query:
    analysed: AnalysedText
    terms: Int64s
    weights: Float32s
    postings: sparse.csr_array  # of these terms


def parse_query(index: Index, text: str) -> Query:
    """The text's stems and topics.

    Of a long text, those stay that are frequent in it, rare in the corpus, and often a paper's
    subject. That leaves out its digressions.
    """
    analysed = _without_boilerplate(index.analyse(_PARAGRAPH.sub(" . ", checked_text(text))))
    stems = analysed.tokens.filter(~pl.col("word").is_in(listed_words("request")))["stem"]
    if analysed.tokens["ends"].all() and stems.null_count() == len(stems):
        stems = analysed.tokens["stem"]
    found = np.r_[stems.drop_nulls(), analysed.topics["topic"] + index.first_topic]
    terms, counts = np.unique(found.astype(np.int64), return_counts=True)
    importance = counts * index.idf(terms) * index.keyphraseness[terms]
    kept = np.argsort(-importance, kind="stable")[:MOST_TERMS]
    terms, counts = terms[kept], counts[kept]
    weights = counts**REPEATS * np.where(terms < index.first_topic, 1, PHRASE)
    weights *= np.where(np.isin(terms, _opening(index, analysed)), OPENING, 1)
    return Query(analysed, terms, weights.astype(np.float32), index.postings[terms])


def cosine(index: Index, query: Query, papers: int) -> Float32s:
    """For the first `papers`: the TF-IDF cosine with the text, as a share of the highest."""
    weights = query.weights * index.idf(query.terms) ** (1 + IDF_POWER)
    cosines = ((weights @ query.postings) / index.norms)[:papers]
    shares: Float32s = cosines / cosines.max(initial=1e-30)
    return shares


def _opening(index: Index, analysed: AnalysedText) -> Int64s:
    """The terms of the first sentence, if others follow."""
    tokens = analysed.tokens.with_row_index("at").drop_nulls("stem")
    first = tokens.filter(
        pl.col("sentence") == pl.col("sentence").min(), pl.col("sentence").n_unique() > 1
    )
    topics = analysed.topics.filter(pl.col("at").is_in(first["at"].cast(pl.Int64).implode()))
    return np.asarray(np.r_[first["stem"], topics["topic"] + index.first_topic], np.int64)


def _without_boilerplate(analysed: AnalysedText) -> AnalysedText:
    """Blank the sentences that speak of money or rules and have at most one topic."""
    tokens, topics = analysed.tokens, analysed.topics
    sentence = tokens["sentence"].to_numpy()
    mentions = np.bincount(sentence[topics.filter("alone")["at"]], minlength=sentence[-1] + 1)
    admin = sentence[tokens["word"].is_in(listed_words("admin")).to_numpy()]
    boilerplate = np.isin(sentence, admin) & (mentions[sentence] <= 1)
    if boilerplate[tokens["stem"].is_not_null().to_numpy()].all():
        return analysed
    blank = pl.Series(boilerplate)
    return AnalysedText(
        tokens.with_columns(stem=pl.when(~blank).then("stem"), ends=pl.col("ends") | blank),
        topics.filter(~blank[topics["at"]]),
    )


def checked_text(text: str) -> str:
    if isinstance(text, Path) or re.fullmatch(r"\S+\.(txt|md|pdf|docx?)", str(text)):
        raise CoscoutError(f"{text} is the name of a file. Give the text itself.")
    if not isinstance(text, str) or not text.strip():
        raise CoscoutError("Say what you are looking for: a phrase, an abstract or a whole call.")
    if len(text) > MOST_CHARACTERS:
        raise CoscoutError(
            f"The text has {len(text):,} characters and the limit is {MOST_CHARACTERS:,}. "
            "Give the part that describes the science."
        )
    return text
