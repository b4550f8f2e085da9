"""An assignment problem as arrays, and how many of its seats can be filled."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import maximum_flow

from coscout.arrays import Float64s, Int64s, Mask

TOLERANCE = 1e-6


@dataclass(frozen=True)
class Problem:
    """The first four arrays describe the pairs that may be assigned."""

    proposal: Int64s
    reviewer: Int64s
    score: Float64s
    pinned: Mask
    seats: Int64s  # by proposal
    capacity: Int64s  # by reviewer
    group: Int64s  # by reviewer: a proposal has at most one reviewer from each group

    def only(self, kept: Mask) -> "Problem":
        names = "proposal", "reviewer", "score", "pinned"
        return replace(self, **{name: getattr(self, name)[kept] for name in names})

    @cached_property
    def slot(self) -> Int64s:
        """By pair, a number that it shares with the pairs of the same proposal and group."""
        keys = self.proposal * (self.group.max(initial=0) + 1) + self.group[self.reviewer]
        return np.unique(keys, return_inverse=True)[1]

    def served(self, chosen: Mask) -> Float64s:
        """By proposal, the sum of its reviewers' scores."""
        return np.asarray(np.bincount(self.proposal, self.score * chosen, len(self.seats)), float)


def most_seats(problem: Problem) -> int:
    """How many seats can be filled: a maximum flow from proposals through slots to reviewers."""
    pinned = problem.pinned
    seats = problem.seats - np.bincount(problem.proposal[pinned], minlength=len(problem.seats))
    room = problem.capacity - np.bincount(problem.reviewer[pinned], minlength=len(problem.capacity))
    free = ~np.isin(problem.slot, problem.slot[pinned])
    proposals, reviewers = 2 + np.arange(len(seats)), 2 + len(seats) + np.arange(len(room))
    slot = 2 + len(seats) + len(room) + problem.slot[free]
    slots, first = np.unique(slot, return_index=True)
    tails = np.r_[0 * proposals, proposals[problem.proposal[free][first]], slot, reviewers]
    heads = np.r_[proposals, slots, reviewers[problem.reviewer[free]], 0 * reviewers + 1]
    limits = np.r_[seats, np.ones(len(slots) + len(slot)), room].astype(np.int32)
    nodes = max(tails.max(), heads.max()) + 1
    graph = sparse.csr_array((limits, (tails, heads)), shape=(nodes, nodes))
    return int(maximum_flow(graph, 0, 1).flow_value + pinned.sum())
