"""Weighted draws, many at a time."""

import numpy as np
from numpy.random import Generator

from coscout.arrays import Float64s, Int64s
from coscout.arrays.lists import offsets


class Urn:
    """Items in numbered groups, each drawn in proportion to its weight within its group."""

    def __init__(self, items: Int64s, groups: Int64s, weights: Float64s) -> None:
        order = np.argsort(groups, kind="stable")
        self._items = items[order]
        self._running = np.concatenate([[0.0], np.cumsum(weights[order])])
        self._starts = offsets(np.bincount(groups))

    def draw(self, rng: Generator, groups: Int64s, span: Int64s | int = 1) -> Int64s:
        """One item for each of `groups`, out of the `span` groups from there on; -1 if none."""
        if not len(self._items):
            return np.full(len(groups), -1)
        low = self._running[self._starts.take(groups, mode="clip")]
        high = self._running[self._starts.take(groups + span, mode="clip")]
        points = rng.uniform(low, high)
        order = np.argsort(points)  # searching in order stays within the processor's cache
        found = np.empty_like(order)
        found[order] = np.searchsorted(self._running, points[order], side="right") - 1
        return np.where(high > low, self._items.take(found, mode="clip"), -1)


def weighted(rng: Generator, weights: Float64s, count: int) -> Int64s:
    """`count` indices into `weights`, each as likely as its weight."""
    return rng.choice(len(weights), count, p=weights / weights.sum())


def zipf(rng: Generator, kinds: int, count: int, flatness: float = 2.0) -> Int64s:
    """`count` ranks below `kinds`, with chances proportional to 1 / (rank + flatness)."""
    ranks = flatness * (1 + kinds / flatness) ** rng.random(count) - flatness
    return np.minimum(ranks.astype(np.int64), kinds - 1)


def owners(sizes: Int64s) -> Int64s:
    """Each index as many times as its size: [2, 0, 1] gives [0, 0, 2]."""
    return np.repeat(np.arange(len(sizes)), sizes)
