"""The assignment itself: a transportation problem, then a max-min program over its solutions."""

import time
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np
from scipy import sparse
from scipy.optimize import Bounds, LinearConstraint, linprog, milp

from coscout.advice.assignment.local_search import raise_floor
from coscout.advice.assignment.problem import TOLERANCE, Problem
from coscout.arrays import Float64s, Int64s, Mask

FAIRNESS_COST = 0.02  # the share of the best total that may go to help the worst-served proposal
SECONDS = 10  # for the integer programs together, after which the best solution so far stands
FIRST_PAIRS = 12  # of each proposal and each reviewer, which start the column generation
SEARCHED_PAIRS = 10_000  # an integer program of more pairs is cut down to those of low regret
SPARE_PAIRS = 6  # that a proposal then keeps, beside one for each seat


@dataclass(frozen=True)
class Solution:
    chosen: Mask  # by pair
    best_total: float  # of any assignment, however unfair
    proven: bool  # that the worst-served proposal can be served no better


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

    Local search gives a first answer. What the weakest proposals could get if there were no others
    is an upper bound, which is usually attained; only otherwise is the whole program solved.
    """

    def worst(pairs: Mask) -> float:
        return float(problem.served(pairs)[full].min())

    rank = _ranks(problem.proposal, -problem.score)
    seats = problem.seats[problem.proposal]
    bound = worst(rank < seats)
    weak = full & (problem.served(chosen) < bound - TOLERANCE)
    if not weak.any():
        return chosen, True
    fair = raise_floor(problem, full, chosen, bound, least_total)
    program = partial(_program, time.monotonic() + SECONDS)
    with_best = problem.served(rank < seats - 1)[problem.proposal] + problem.score
    useful = fair | ~full[problem.proposal] | (with_best >= worst(fair) - TOLERANCE)
    theirs, searched = useful & weak[problem.proposal], useful
    if useful.sum() > SEARCHED_PAIRS:
        likely = _ranks(problem.proposal, regret) < seats + SPARE_PAIRS
        searched = fair | (useful & likely) | (theirs & (theirs.sum() <= SEARCHED_PAIRS))
    if worst(fair) < bound - TOLERANCE and theirs.sum() <= SEARCHED_PAIRS:
        alone, exact = program(
            replace(problem, seats=problem.seats * weak), theirs, weak, most=bound
        )
        if alone is not None and exact:
            bound = min(bound, problem.served(alone)[weak].min())
    best, _ = program(problem, searched, full, least_total, floor=bound)
    if best is not None or worst(fair) >= bound - TOLERANCE:
        return fair if best is None else best, True
    best, exact = program(problem, searched, full, least_total, most=bound)
    fair = fair if best is None else max(fair, best, key=worst)
    best, _ = program(problem, searched, full, least_total, floor=worst(fair))
    return fair if best is None else max(
        fair, best, key=problem.score.dot
    ), exact and searched is useful


def _program(
    deadline: float,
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
    if (seconds := deadline - time.monotonic()) <= 0:
        return None, False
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
        options={"time_limit": seconds, "mip_rel_gap": TOLERANCE if floor is None else 1e-4},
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
