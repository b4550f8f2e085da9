"""Whom each person writes with, and who leads their papers."""

from typing import NamedTuple

import numpy as np

from coscout.ranking.profiles.past import Past
from coscout.ranking.rows import Rows, multiply, strongest
from coscout.ranking.ties import DECAY, shares, ties

# Bounds the cost of a step through someone with thousands of co-authors.
_TIES = 250
_LEADERS = 12


class Network(NamedTuple):
    """People by people."""

    steps: Rows  # each tie as a share of the person's ties
    lasting: Rows  # ties of at most 1 that fade slowly
    fresh: Rows  # ties of at most 1 from the last three years, which fade fast
    leaders: Rows  # the senior authors of the person's papers, as shares
    followers: Rows  # the reverse, weighted by activity


def network_of(past: Past) -> Network:
    circles, ages = past.circles, past.ages

    def bonds(weights: np.ndarray) -> Rows:
        summed = ties(circles, weights, past.max_authors, _TIES)
        return summed.holding(np.minimum(summed.values, 1))

    leaders = _leaders(past)
    return Network(
        ties(circles, shares(circles, ages), past.max_authors, _TIES).normalised(),
        bonds(0.9**ages),
        bonds(0.6**ages * (ages < 3)),
        leaders,
        strongest(leaders.transposed().scaled(np.sqrt(past.activity)), _TIES),
    )


def _leaders(past: Past) -> Rows:
    """An author leads a paper in proportion to their papers so far, and twice that if last."""
    papers_of = past.circles.papers_of
    standing = papers_of.sizes[past.person] * (1 + past.last)
    led_by = Rows.from_entries(past.paper, past.person, standing, (len(past.ages), past.people))
    led_by = strongest(led_by, _LEADERS).normalised()
    return multiply(papers_of.scaled(DECAY**past.ages), led_by, _LEADERS).normalised()
