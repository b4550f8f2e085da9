"""Helping the worst-served proposals by swapping reviewers, which is quick but proves nothing."""

import numpy as np

from coscout.advice.assignment.problem import TOLERANCE, Problem
from coscout.arrays import Int64s, Mask

BISECTIONS = 9


def raise_floor(
    problem: Problem, full: Mask, chosen: Mask, bound: float, least_total: float
) -> Mask:
    """Bisect for the highest sum, up to `bound`, to which swaps lift every `full` proposal."""
    floor = bound
    for _ in range(BISECTIONS):
        lifted = _lift(problem, full, chosen, floor, least_total)
        chosen, bound = (chosen, floor) if lifted is None else (lifted, bound)
        reached = problem.served(chosen)[full].min()
        if reached >= bound - TOLERANCE:
            break
        floor = (reached + bound) / 2
    return chosen


def _lift(
    problem: Problem, full: Mask, chosen: Mask, floor: float, least_total: float
) -> Mask | None:
    """While a proposal is below the floor, make the swap that lessens the lack most cheaply."""
    proposal, reviewer, score = problem.proposal, problem.reviewer, problem.score
    width, slot = len(problem.capacity), problem.slot
    keys = proposal * width + reviewer
    order = np.argsort(keys, kind="stable")
    keys = keys[order]

    def pair(proposals: Int64s | int, reviewers: Int64s) -> Int64s:
        """Its number, or -1 if it may not be assigned."""
        wanted = proposals * width + reviewers
        at = np.searchsorted(keys, wanted).clip(max=len(keys) - 1)
        return np.where(keys[at] == wanted, order[at], -1)

    seats, served = np.flatnonzero(chosen & ~problem.pinned), problem.served(chosen)
    chosen, slack = chosen.copy(), score[chosen].sum() - least_total
    occupied = np.bincount(slot, chosen) > 0
    while (short := np.where(full, floor - served, -np.inf)).max() > TOLERANCE:
        worst = int(short.argmax())
        own, others = seats[proposal[seats] == worst, None], seats[proposal[seats] != worst]
        gets, gives = pair(worst, reviewer[others]), pair(proposal[others], reviewer[own])
        gain, change = score[gets] - score[own], score[gives] - score[others]
        theirs = short[proposal[others]]
        relief = gain.clip(max=short[worst]) + theirs.clip(0) - (theirs - change).clip(0)
        possible = (gets >= 0) & (gives >= 0) & ~chosen[gets] & ~chosen[gives]
        possible &= ~occupied[slot[gets]] | (slot[gets] == slot[own])
        possible &= ~occupied[slot[gives]] | (slot[gives] == slot[others])
        possible &= (gain > 0) & (relief > TOLERANCE) & (slack + gain + change >= 0)
        if not possible.any():
            return None
        price = np.where(possible, (TOLERANCE - gain - change) / relief.clip(TOLERANCE), np.inf)
        one, other = np.unravel_index(price.argmin(), price.shape)
        old, new = [own[one, 0], others[other]], [gets[other], gives[one, other]]
        chosen[old], chosen[new] = False, True
        occupied[slot[old]], occupied[slot[new]] = False, True
        seats = np.r_[seats[chosen[seats]], new]
        served[proposal[old]] += score[new] - score[old]
        slack += (score[new] - score[old]).sum()
    return chosen
