"""Growing people from bylines in rounds, the surest links first."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from coscout.arrays import Float32s, Int64s, Mask
from coscout.identity.model.batch import Batch
from coscout.identity.model.candidates import neighbours
from coscout.identity.model.pair_features import Comparison, compare
from coscout.identity.model.union_find import link

# The probability that a link needs in each round. The last holds until nothing more joins.
NEEDED = (0.9, 0.7, 0.5)
MOST_ROUNDS = 12
SUSPECTS_ROUND = 7  # suspect bylines sit out the earlier ones, while the others find each other
# A pair below this is compared again only after one of its groups has grown.
HOPELESS = 0.05

Judge = Callable[[Comparison], Float32s]


@dataclass(frozen=True)
class Outcome:
    """Each row's group, the weakest link by which it joined a larger one, and what stayed apart."""

    group: Int64s
    linked_at: Float32s
    a: Int64s
    b: Int64s
    probability: Float32s


def grow(batch: Batch, group: Int64s, judge: Judge, suspect: Mask) -> Outcome:
    """In each round every group joins its likeliest neighbour, if that is likely enough.

    Groups are compared as wholes, so evidence adds up, and one stray byline bridges nothing.
    """
    a, b = neighbours(batch)
    chance = np.ones(len(a), np.float32)
    linked_at = np.full(len(group), np.nan, np.float32)
    paper, grew = _contested_papers(batch), True
    for turn in range(MOST_ROUNDS + 1):
        a, b, chance = _between_groups(group, a, b, chance)
        if grew and len(again := np.flatnonzero(chance >= HOPELESS)):
            chance[again] = judge(compare(batch, group, a[again], b[again]))
        waiting = (suspect[a] | suspect[b]) & (turn < SUSPECTS_ROUND)
        best = _best_pairs(a, b, chance * ~waiting, NEEDED[min(turn, len(NEEDED) - 1)])
        if turn == MOST_ROUNDS or (turn >= len(NEEDED) - 1 and not len(best) and not waiting.any()):
            break
        before = group
        group, joined = link(group, a[best], b[best], batch.marks, paper)
        best, grew = best[joined], bool(joined.any())
        drawing, drawn = np.full((2, len(group)), np.nan, np.float32)
        np.fmax.at(drawing, a[best], chance[best])
        np.fmax.at(drawn, b[best], chance[best])
        linked_at = np.fmin(
            np.where(np.isnan(linked_at), drawing[before], linked_at), drawn[before]
        )
        grown = ~np.isnan(np.fmax(drawing, drawn))
        chance[grown[a] | grown[b]] = 1
    return Outcome(group, linked_at, a, b, chance)


def _contested_papers(batch: Batch) -> Int64s:
    """For bylines whose paper has another of the same block, a number for that paper; else 0."""
    papers = np.flatnonzero(batch.kind == batch.kinds.index("paper"))
    numbers = np.zeros(len(batch.kind))
    numbers[papers] = np.arange(len(papers)) + 1
    contested: Int64s = (batch.items @ numbers).astype(np.int64)
    return contested


def _between_groups(
    group: Int64s, a: Int64s, b: Int64s, chance: Float32s
) -> tuple[Int64s, Int64s, Float32s]:
    """Each pair of groups once, the larger first, in order."""
    a, b, size = group[a], group[b], np.bincount(group)
    turned = (size[a] < size[b]) | ((size[a] == size[b]) & (a < b))
    a, b = np.where(turned, b, a), np.where(turned, a, b)
    kept = np.unique(a * len(group) + b, return_index=True)[1]
    kept = kept[a[kept] != b[kept]]
    return a[kept], b[kept], chance[kept]


def _best_pairs(a: Int64s, b: Int64s, chance: Float32s, needed: float) -> Int64s:
    """The pairs that are the likeliest of one of their groups, the likeliest first."""
    likely = np.flatnonzero(chance >= needed)
    likely = likely[np.argsort(-chance[likely], kind="stable")]
    first_mentions = np.unique(np.stack([a[likely], b[likely]], axis=1), return_index=True)[1]
    best: Int64s = likely[np.unique(first_mentions // 2)]
    return best
