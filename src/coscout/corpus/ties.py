"""Tie strength: how strongly two people are tied by the papers that they wrote together."""

import numpy as np
from scipy import sparse

from coscout.arrays import Float32s, Integers, Mask
from coscout.corpus.corpus import Corpus

DECAY = 0.7
"""What is left of a paper's weight after a year."""

MAX_AUTHORS = 100
"""By default, a paper with more authors ties none of them."""


def within_limit(corpus: Corpus, max_authors: int | None) -> Mask:
    """By paper, whether it has few enough authors to make ties. `None` is no limit."""
    return np.asarray(np.diff(corpus.bylines.indptr) <= (max_authors or np.inf))


def tie_weights(
    corpus: Corpus,
    max_authors: int | None,
    decay: float = DECAY,
    undiluted: int = 1,
    ages: Float32s | None = None,
) -> Float32s:
    """What each paper adds to a tie: decay^age / (authors - 1), and 0 over `max_authors`.

    This is Newman's (2001) collaboration weight, fading with time. A paper counts in full up to
    `undiluted` co-authors, and beyond that they share so many parts. `ages` replaces the corpus's.
    """
    coauthors = np.diff(corpus.bylines.indptr) - 1
    recency = decay ** (corpus.ages if ages is None else ages)
    weights = recency / np.maximum(coauthors / undiluted, 1)
    return np.asarray(weights * within_limit(corpus, max_authors), np.float32)


def tie_strengths(corpus: Corpus, people: Integers, weights: Float32s) -> sparse.csr_array:
    """`people` by everyone, themselves included: the summed `weights` of their joint papers."""
    return corpus.papers_of[people].multiply(weights).tocsr() @ corpus.bylines
