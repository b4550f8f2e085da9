"""The assignment itself: a transportation problem, then a max-min program over its solutions."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
from scipy import sparse
from scipy.optimize import Bounds, LinearConstraint, linprog, milp
from scipy.sparse.csgraph import maximum_flow

from coscout.arrays import Float64s, Int64s, Mask

FAIRNESS_COST = 0.02  # the share of the best total that may go to help the worst-served proposal
SECONDS = 10  # for each integer program, after which its best solution so far stands
TOLERANCE = 1e-6
FIRST_PAIRS = 12  # of each proposal and each reviewer, which start the column generation
SPARE_PAIRS = 6  # of a proposal that is served well enough, which are tried first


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


@dataclass(frozen=True)
class Solution:
    chosen: Mask  # by pair
    best_total: float  # of any assignment, however unfair
    proven: bool  # that the worst-served proposal can be served no better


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


def solve(problem: Problem) -> Solution:
    """Meet these aims in turn, none at the cost of an earlier one.

    1. Fill the most seats, and spread those that stay open evenly.
    2. Keep the total score within `FAIRNESS_COST` of the highest.
    3. Give the worst-served proposal, among those with no open seat, the highest sum of scores.
    4. Reach the highest total.
    """
    if not len(problem.score):
        return Solution(problem.pinned, 0, proven=True)
    chosen, regret = _highest_total(problem)
    total = float(problem.score[chosen].sum())
    filled = np.bincount(problem.proposal[chosen], minlength=len(problem.seats))
    full = filled == problem.seats
    if not full.any():
        return Solution(chosen, total, proven=True)
    least_total = total - FAIRNESS_COST * abs(total)
    chosen, proven = _fairest(replace(problem, seats=filled), full, chosen, regret, least_total)
    return Solution(chosen, total, proven)


def _highest_total(problem: Problem) -> tuple[Mask, Float64s]:
    """The best assignment, and each pair's reduced cost: the least that taking it would lose.

    The constraints are those of a flow, so the simplex method ends on whole numbers. It starts with
    the likeliest pairs, and adds those whose reduced cost is negative until there is none.
    """
    # The nth open seat of a proposal costs n times more than any rearrangement can gain.
    owner = np.repeat(np.arange(len(problem.seats)), problem.seats)
    step = (np.abs(problem.score).max() * 2 + 1) * min(len(problem.seats), len(problem.capacity))
    penalties = step * (1 + _ranks(owner, np.zeros(len(owner))))
    seated, limited, limits = _constraints(problem)
    taken = problem.pinned | (_ranks(problem.proposal, -problem.score) < FIRST_PAIRS)
    taken |= _ranks(problem.reviewer, -problem.score) < FIRST_PAIRS
    while True:
        lower = np.r_[problem.pinned[taken], np.zeros(len(owner))]
        result = linprog(
            np.r_[-problem.score[taken], penalties],
            sparse.hstack([limited[:, taken], sparse.csc_array((len(limits), len(owner)))]),
            limits,
            sparse.hstack([seated[:, taken], _incidence(owner, len(problem.seats))]),
            problem.seats,
            np.c_[lower, np.ones(len(lower))],
            method="highs-ds",
        )
        prices = result.eqlin.marginals @ seated + result.ineqlin.marginals @ limited
        regret = -problem.score - prices
        wanted = ~taken & (regret < -TOLERANCE)
        if not wanted.any():
            return _spread(result.x, taken), regret
        order = np.where(wanted, regret, np.inf)
        first = np.minimum(_ranks(problem.proposal, order), _ranks(problem.reviewer, order))
        taken |= wanted & (first < FIRST_PAIRS)


def _fairest(
    problem: Problem, full: Mask, chosen: Mask, regret: Float64s, least_total: float
) -> tuple[Mask, bool]:
    """Aims 3 and 4, and whether the third was proven within the time.

    What the weakest proposals could get if there were no others is an upper bound. It is usually
    attained with the pairs of low `regret` alone, and only otherwise are all pairs searched.
    """

    def worst(pairs: Mask) -> float:
        return float(problem.served(pairs)[full].min())

    rank = _ranks(problem.proposal, -problem.score)
    seats = problem.seats[problem.proposal]
    bound = worst(rank < seats)
    weak = full & (problem.served(chosen) < bound - TOLERANCE)
    if not weak.any():
        return chosen, True
    with_best = problem.served(rank < seats - 1)[problem.proposal] + problem.score
    useful = chosen | ~full[problem.proposal] | (with_best >= worst(chosen) - TOLERANCE)
    theirs = useful & weak[problem.proposal]
    alone, exact = _program(replace(problem, seats=problem.seats * weak), theirs, weak, most=bound)
    if alone is not None and exact:
        bound = min(bound, problem.served(alone)[weak].min())
    if worst(chosen) >= bound - TOLERANCE:
        return chosen, True
    likely = chosen | theirs | (useful & (_ranks(problem.proposal, regret) < seats + SPARE_PAIRS))
    if alone is not None:
        floor = min(bound, problem.served(alone)[weak].min())
        fair, _ = _program(problem, likely, full, least_total, floor=floor)
        if fair is not None:
            return fair, floor >= bound - TOLERANCE and exact
    fair, exact = _program(problem, useful, full, least_total, most=bound)
    if fair is None or worst(fair) <= worst(chosen) + TOLERANCE:
        return chosen, exact
    richest, _ = _program(problem, useful, full, least_total, floor=worst(fair))
    return max(fair, fair if richest is None else richest, key=problem.score.dot), exact


def _program(
    whole: Problem,
    among: Mask,
    counted: Mask,
    least_total: float = -np.inf,
    *,
    most: float = np.inf,
    floor: float | None = None,
) -> tuple[Mask | None, bool]:
    """An assignment `among` some pairs if one was found, and whether the search came to its end.

    It maximises the least sum of a `counted` proposal, known to be at `most` so high. Given a
    `floor` for that sum, it maximises the total.
    """
    problem = whole.only(among)
    seated, limited, limits = _constraints(problem)
    pairs = len(problem.score)

    def rows(matrix: Any, least_sum: float, lower: Any, upper: Any) -> LinearConstraint:
        last = sparse.csc_array(np.full((matrix.shape[0], 1), least_sum))
        return LinearConstraint(sparse.hstack([matrix, last]), lower, upper)

    result = milp(
        np.r_[np.zeros(pairs), -1] if floor is None else np.r_[-problem.score, 0],
        integrality=np.r_[np.ones(pairs), 0],
        bounds=Bounds(
            np.r_[problem.pinned, -np.inf if floor is None else floor - TOLERANCE],
            np.r_[np.ones(pairs), most],
        ),
        constraints=[
            rows(seated, 0, problem.seats, problem.seats),
            rows(limited, 0, -np.inf, limits),
            rows((seated * problem.score).tocsr()[counted], -1, 0, np.inf),
            rows(sparse.csr_array(problem.score[None]), 0, least_total, np.inf),
        ],
        options={"time_limit": SECONDS, "mip_rel_gap": TOLERANCE if floor is None else 1e-4},
    )
    return None if result.x is None else _spread(result.x, among), result.status == 0


def _constraints(problem: Problem) -> tuple[sparse.csc_array, sparse.csc_array, Int64s]:
    """Proposals by pairs; reviewers and shared slots by pairs; and the limits of the latter."""
    sizes = np.bincount(problem.slot)
    slots = _incidence(problem.slot, len(sizes)).tocsr()[sizes > 1]
    loads = _incidence(problem.reviewer, len(problem.capacity))
    limits = np.r_[problem.capacity, np.ones(slots.shape[0], np.int64)]
    seated = _incidence(problem.proposal, len(problem.seats))
    return seated, sparse.vstack([loads, slots], format="csc"), limits


def _incidence(rows: Int64s, height: int) -> sparse.csc_array:
    columns = len(rows)
    return sparse.csc_array((np.ones(columns), rows, np.arange(columns + 1)), (height, columns))


def _ranks(groups: Int64s, values: Float64s) -> Int64s:
    """Each value's place in its group, from 0 for the lowest."""
    order = np.lexsort((values, groups))
    ranks = np.empty(len(order), np.int64)
    ranks[order] = np.arange(len(order)) - np.searchsorted(groups[order], groups[order])
    return ranks


def _spread(solved: Float64s, among: Mask) -> Mask:
    chosen = np.zeros(len(among), np.bool_)
    chosen[among] = solved[: among.sum()] > 0.5
    return chosen
