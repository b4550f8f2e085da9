"""Whom each person writes with, and who leads their papers."""

from typing import NamedTuple

import numpy as np

from coscout.arrays.csr import CSR, multiply, top_k
from coscout.corpus.ties import DECAY, tie_weights
from coscout.ranking.profiles.history import History

# Bounds the cost of a step through someone with thousands of co-authors.
_TIES = 150
_LEADERS = 8
_FRESH_DECAY, _LASTING_DECAY = 0.45, 0.85


class Network(NamedTuple):
    """People by people. In all but the last, a row holds shares of the person's whole."""

    fresh: CSR  # ties that fade within a year or two
    lasting: CSR  # ties that fade slowly, with the weak ones lifted by a square root
    leaders: CSR  # the senior authors of the person's papers
    followers: CSR  # the reverse, weighted by activity


def network_of(past: History) -> Network:
    def ties(decay: float) -> CSR:
        return past.coauthorship.ties(tie_weights(past.corpus, past.max_authors, decay), _TIES)

    lasting = ties(_LASTING_DECAY**2)
    lasting = lasting.with_values(np.sqrt(lasting.values))
    leaders = _leaders(past)
    followers = top_k(leaders.transposed().scaled(np.sqrt(past.activity)), _TIES)
    return Network(ties(_FRESH_DECAY).normalised(), lasting.normalised(), leaders, followers)


def _leaders(past: History) -> CSR:
    """An author leads a paper in proportion to their papers so far, and twice that if last."""
    papers_of = past.coauthorship.papers_of
    standing = papers_of.sizes[past.person] * (1 + past.last)
    led_by = CSR.from_entries(past.paper, past.person, standing, (len(past.ages), past.people))
    led_by = top_k(led_by, _LEADERS).normalised()
    return multiply(papers_of.scaled(DECAY**past.ages), led_by, _LEADERS).normalised()
