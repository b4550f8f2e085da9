"""The solver against every possible assignment."""

from collections import Counter
from dataclasses import replace
from itertools import combinations, product

import numpy as np
import pytest

from coscout.advice.assignment import solver
from coscout.advice.assignment.problem import Problem, most_seats
from coscout.advice.assignment.solver import solve


def random_problem(seed, proposals=4, reviewers=5):
    random = np.random.default_rng(seed)
    proposal, reviewer = np.nonzero(random.random((proposals, reviewers)) < 0.85)
    # Scores close together leave room to trade the total for fairness.
    score = (random.random(len(proposal)) * 0.3 + random.choice([-0.1, 0.7])).round(3)
    pinned = (np.arange(len(score)) == 0) & (seed % 3 == 0)
    capacity = random.integers(1, 4, reviewers)
    group = random.integers(0, 4, reviewers) if seed % 2 else np.arange(reviewers)
    return Problem(proposal, reviewer, score, pinned, np.full(proposals, 2), capacity, group)


def every_assignment(problem):
    options = [
        [
            some
            for size in range(seats + 1)
            for some in combinations(np.flatnonzero(problem.proposal == row).tolist(), size)
            if len({problem.group[problem.reviewer[pair]] for pair in some}) == size
            and {*np.flatnonzero(problem.pinned & (problem.proposal == row))} <= {*some}
        ]
        for row, seats in enumerate(problem.seats)
    ]
    reviewer, capacity = problem.reviewer.tolist(), problem.capacity.tolist()
    for choice in product(*options):
        loads = Counter(reviewer[pair] for some in choice for pair in some)
        if all(load <= capacity[one] for one, load in loads.items()):
            yield choice


@pytest.mark.parametrize("seed", range(30))
def test_the_aims_are_met_in_turn(seed, monkeypatch):
    monkeypatch.setattr(solver, "FIRST_PAIRS", 1)  # so that pairs must be priced in
    problem = random_problem(seed)
    found = solve(problem)
    ours = tuple(
        tuple(np.flatnonzero(found.chosen & (problem.proposal == row)).tolist()) for row in range(4)
    )
    possible, score = list(every_assignment(problem)), problem.score.tolist()
    assert ours in possible and found.proven

    def sizes(choice):
        return [len(some) for some in choice]

    def total(choice):
        return sum(score[pair] for some in choice for pair in some)

    def worst(choice):
        return min((total([some]) for some in choice if len(some) == 2), default=0)

    assert sum(sizes(ours)) == most_seats(problem) == max(sum(sizes(one)) for one in possible)
    evenest = max(sorted(sizes(one)) for one in possible)
    assert sorted(sizes(ours)) == evenest
    best = max(total(one) for one in possible if sorted(sizes(one)) == evenest)
    assert found.best_total == pytest.approx(best)
    cheap = [c for c in possible if sizes(c) == sizes(ours) and total(c) >= best - 0.02 * abs(best)]
    assert worst(ours) == pytest.approx(max(map(worst, cheap)))
    richest = max(total(one) for one in cheap if worst(one) > worst(ours) - 1e-9)
    assert total(ours) == pytest.approx(richest, abs=1e-3)


@pytest.mark.parametrize(("second", "reviewers"), [(0.59, [1, 0]), (0.5, [0, 1])])
def test_the_worst_served_proposal_gains_only_at_a_cost_of_two_percent(second, reviewers):
    scores, ones = np.array([1, second, 0.5, 0.1]), np.ones(2, np.int64)
    pairs = np.array([0, 0, 1, 1]), np.array([0, 1, 0, 1])
    problem = Problem(*pairs, scores, np.zeros(4, bool), ones, ones, np.arange(2))
    assert problem.reviewer[solve(problem).chosen].tolist() == reviewers


@pytest.mark.parametrize("seed", range(5))
def test_with_no_time_swaps_still_help_and_break_no_rule(seed, monkeypatch):
    problem = random_problem(seed, proposals=40, reviewers=60)
    monkeypatch.setattr(solver, "FAIRNESS_COST", 0)
    monkeypatch.setattr(solver, "SECONDS", 0)
    # The later a proposal, the more it gains from a good reviewer, and the earlier ones get none.
    score = problem.reviewer * (1 + problem.proposal / 1000)
    problem = replace(problem, score=score)
    unfair = problem.served(solve(problem).chosen)
    monkeypatch.setattr(solver, "FAIRNESS_COST", 0.02)
    found = solve(problem)
    chosen = found.chosen
    assert problem.served(chosen).min() > 1.3 * unfair.min() and not found.proven
    assert score[chosen].sum() >= 0.98 * found.best_total and chosen[problem.pinned].all()
    assert (np.bincount(problem.reviewer[chosen], minlength=60) <= problem.capacity).all()
    assert (np.bincount(problem.proposal[chosen]) == 2).all()
    assert len(set(problem.slot[chosen])) == chosen.sum()
