"""How strongly people are tied, and walks along their ties."""

import numpy as np

from coscout.ranking.eligibility import Circles
from coscout.ranking.rows import ALL, Floats, Rows, multiply

DECAY = 0.7
"""What is left of a paper's weight after a year."""


def ties(circles: Circles, weights: Floats, max_authors: int | None) -> Rows:
    """People by people: the summed `weights` of their joint papers of at most `max_authors`."""
    small = circles.bylines.sizes <= (max_authors or ALL)
    joint = multiply(circles.papers_of.scaled(weights * small), circles.bylines)
    return joint.where(joint.columns != joint.each(np.arange(joint.height, dtype=np.int32)))


def shares(circles: Circles, ages: Floats, decay: float = DECAY) -> Floats:
    """What each paper adds to a tie: decay^age / (authors - 1)."""
    return (decay**ages / np.maximum(circles.bylines.sizes - 1, 1)).astype(np.float32)
