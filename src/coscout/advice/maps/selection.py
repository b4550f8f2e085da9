"""Choosing the items that a map shows, and sorting them into clusters."""

from dataclasses import dataclass

import numpy as np
from scipy import sparse

from coscout.advice.maps.items import Items, Scope
from coscout.advice.maps.subjects import Subjects
from coscout.arrays import Float64s, Int64s
from coscout.corpus.ties import within_limit
from coscout.network.communities import fewer_communities, find_communities, strongest_ties

MOST_CLUSTERS = 16
MOST_WITH_EVERYONE = 20
POOL = 2  # clusters are looked for among so many times as many items as are shown
ALWAYS = 0.2  # the share of the places that go to the most prominent, whatever their ties
TIES_EACH = 8
LEAST_JOINT = 2  # papers among its people, without which a cluster is no group
RESOLUTION = {"people": 1.6, "organisations": 1.2, "countries": 1.0, "topics": 1.1}
_FADING = 0.9


@dataclass(frozen=True)
class Selection:
    items: Items  # the most prominent first
    ties: sparse.csr_array  # each item's strongest
    clusters: Int64s  # from 0, the largest first; -1 for an item in none


def select(
    subjects: Subjects, items: Items, scope: Scope, size: int, everyone: bool = False
) -> Selection:
    """The `size` most prominent items of the largest clusters, or with `everyone` of any."""
    prominence = _prominence(subjects, items)
    order = np.argsort(-prominence, kind="stable")[: np.count_nonzero(prominence) or None]
    items = items[order[: size * (1 if everyone else POOL)]]
    ties, clusters = _cluster(
        subjects, items, scope, MOST_WITH_EVERYONE if everyone else MOST_CLUSTERS
    )
    if len(items) > size:
        wanted = (clusters >= 0) | (np.arange(len(items)) < ALWAYS * size)
        items = items[np.sort(np.argsort(~wanted, kind="stable")[:size])]
        ties, clusters = _cluster(subjects, items, scope)
        shown = np.flatnonzero((clusters >= 0) | (np.arange(size) < ALWAYS * size))
        if 2 * len(shown) > size:
            return Selection(items[shown], ties[shown][:, shown], clusters[shown])
    return Selection(items, ties, clusters)


def _cluster(
    subjects: Subjects, items: Items, scope: Scope, most: int = MOST_CLUSTERS
) -> tuple[sparse.csr_array, Int64s]:
    ties = strongest_ties(_strengths(subjects, items, scope), TIES_EACH)
    found = find_communities(ties, RESOLUTION[items.level])
    worth = _prominence(subjects, items)
    clusters = fewer_communities(ties, found, worth, most, min(4, 2 + len(items) // 60))
    return ties, _groups_only(items, clusters) if items.level == "people" else clusters


def _groups_only(items: Items, clusters: Int64s) -> Int64s:
    """Dissolve the clusters that are a single byline, and number the rest anew."""
    signed = (items.papers[clusters == at].sum(axis=0) for at in range(clusters.max() + 1))
    kept = np.array([np.count_nonzero(members > 1) >= LEAST_JOINT for members in signed], np.bool_)
    numbers = np.append(np.where(kept, np.cumsum(kept) - 1, -1), -1)
    return np.asarray(numbers[clusters], np.int64)


def _prominence(subjects: Subjects, items: Items) -> Float64s:
    """Papers, the recent ones counting more, and for people those that they led twice."""
    corpus, numbers = subjects.corpus, items.table["number"].to_numpy()
    recency = _FADING ** corpus.ages.astype(np.float64)
    if items.level == "topics":
        return np.asarray(items.papers @ recency * subjects.interest[numbers])
    if items.level != "people":
        return np.asarray(items.papers @ recency)
    shared = recency * np.minimum(1, 10 / np.maximum(np.diff(corpus.bylines.indptr), 1))
    led = items.papers.multiply(corpus.leadership.led[numbers])
    return np.asarray(items.papers @ shared + led @ recency)


def _strengths(subjects: Subjects, items: Items, scope: Scope) -> sparse.csr_array:
    """Fractional counts of joint papers, over the root of the product of both ends' totals.

    A paper gives each of its items one unit of ties in all (Perianes-Rodriguez et al., 2016), so
    that a consortium does not pass for a group. The division keeps the largest from drawing all.
    """
    limit = None if items.level == "topics" else scope.max_authors
    others = np.maximum(items.papers.sum(axis=0) - 1, 1)
    joint = items.links(within_limit(subjects.corpus, limit) / others).tocoo()
    totals = np.sqrt(items.counts)
    joint.data = joint.data / (totals[joint.row] * totals[joint.col])
    return joint.tocsr()
