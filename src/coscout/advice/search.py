"""From a user's text to the relevance of every paper."""

from dataclasses import dataclass, replace

import numpy as np
import polars as pl

from coscout.advice.index import Index, Reading, Scores
from coscout.advice.wording import Places
from coscout.errors import CoscoutError

MOST_CHARACTERS = 200_000
MOST_TERMS = 150
PHRASE = 0.5  # a topic's weight beside that of its words
FILLER = 0.1
FOCUS = 0.5
SHARPNESS = 6  # so that many passing mentions do not outweigh a few papers on the very subject


@dataclass(frozen=True)
class Question:
    reading: Reading
    terms: Places
    weights: Scores

    def reweighted(self, factors: Scores) -> "Question":
        return replace(self, weights=self.weights * factors)


def ask(index: Index, text: str) -> Question:
    """Weigh the text's stems and topics: sqrt(count) * rarity * focus^FOCUS.

    Focus quietens a call's boilerplate, which is rare in papers but never their subject.
    """
    reading = index.read(checked_text(text))
    stems = reading.tokens.drop_nulls("stem").select(
        term="stem", kind=pl.when("ends").then(FILLER).otherwise(1.0)
    )
    topics = reading.topics.select(term=pl.col("topic") + index.first_topic, kind=PHRASE)
    counted = (
        pl.concat([stems, topics], how="vertical_relaxed")
        .group_by("term")
        .agg(weight=pl.len().sqrt() * pl.col("kind").max())
        .sort("term")
    )
    terms = counted["term"].to_numpy().astype(np.int64)
    weights = counted["weight"].to_numpy() * index.rarity(terms) * index.focus[terms] ** FOCUS
    best = np.argsort(-weights, kind="stable")[:MOST_TERMS]
    return Question(reading, terms[best], weights[best].astype(np.float32))


def bm25(index: Index, question: Question) -> Scores:
    scores: Scores = question.weights @ index.postings[question.terms]
    return scores


def relevance(index: Index, question: Question, papers: int) -> Scores:
    """For the first `papers`: (BM25 / the best paper's BM25)^SHARPNESS."""
    scores = bm25(index, question)[:papers]
    shares: Scores = scores / scores.max(initial=1e-30)
    return shares**SHARPNESS


def checked_text(text: str) -> str:
    if not isinstance(text, str) or not text.strip():
        raise CoscoutError("Say what you are looking for: a phrase, an abstract or a whole call.")
    if len(text) > MOST_CHARACTERS:
        raise CoscoutError(
            f"The text has {len(text):,} characters and the limit is {MOST_CHARACTERS:,}. "
            "Give the part that describes the science."
        )
    return text
