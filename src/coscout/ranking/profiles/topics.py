"""What each person writes about, cites and publishes in."""

from typing import NamedTuple

import numpy as np
from scipy import sparse

from coscout.ranking.profiles.past import Past
from coscout.ranking.rows import Rows, multiply, strongest

_DECAY = 0.8
_LEADING_TERMS = 16
_WRITERS = 60


class Topics(NamedTuple):
    terms: Rows  # people by terms, of length 1
    writers: Rows  # terms by the active people for whom they matter most


def words_of(past: Past) -> Topics:
    return _topics(past, past.corpus.bags.words, per_paper=32, per_person=64)


def references_of(past: Past) -> Topics:
    return _topics(past, past.corpus.bags.references, per_paper=64, per_person=96)


def venues_of(past: Past) -> Rows:
    return _profile(past, _weighted(past.corpus.bags.venues), per_person=16)


def leading(terms: Rows) -> Rows:
    """The few terms by which people find one another."""
    return strongest(terms, _LEADING_TERMS)


def _topics(past: Past, counts: sparse.csr_array, per_paper: int, per_person: int) -> Topics:
    terms = _profile(past, strongest(_weighted(counts), per_paper).normalised(2), per_person)
    writers = leading(terms).transposed().scaled(np.sqrt(past.activity))
    return Topics(terms, strongest(writers, _WRITERS))


def _weighted(counts: sparse.csr_array) -> Rows:
    """TF-IDF, less the terms of a single paper, which only co-authors can share."""
    rows = Rows.from_csr(counts)
    papers = np.bincount(counts.indices, minlength=rows.width)
    rarity = np.log((1 + rows.height) / papers.clip(1), dtype="f") * (papers > 1)
    return rows.holding(1 + np.log(rows.values)).scaled(rarity)


def _profile(past: Past, by_paper: Rows, per_person: int) -> Rows:
    wrote = past.circles.papers_of.scaled(_DECAY**past.ages)
    return multiply(wrote, by_paper, per_person).normalised(2)
