"""How strongly people are tied by the papers that they wrote together."""

import numpy as np

from coscout.arrays import Float32s
from coscout.arrays.csr import ALL, CSR, multiply
from coscout.ranking.eligibility import Coauthorship

DECAY = 0.7
"""What is left of a paper's weight after a year."""


def ties(
    coauthorship: Coauthorship, weights: Float32s, max_authors: int | None, keep: int = ALL
) -> CSR:
    """People by people: the summed `weights` of their joint papers of at most `max_authors`."""
    small = coauthorship.bylines.sizes <= (max_authors or ALL)
    papers_of = coauthorship.papers_of.scaled(weights * small)
    joint = multiply(papers_of.where(papers_of.values > 0), coauthorship.bylines, keep)
    return joint.where(joint.columns != joint.per_entry(np.arange(joint.height, dtype=np.uint32)))


def shares(coauthorship: Coauthorship, ages: Float32s, decay: float = DECAY) -> Float32s:
    """What each paper adds to a tie: decay^age / (authors - 1)."""
    return np.asarray(decay**ages / np.maximum(coauthorship.bylines.sizes - 1, 1), np.float32)
