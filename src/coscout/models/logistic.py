"""Logistic regression by Newton's method: maximum likelihood with a ridge of 1e-8, as in Weka.

A fit without some folds lies close to the fit on all of them, and the likelihood's derivatives are
sums over folds. So one pass over the table gives every such fit its first step.
"""

import math
from typing import NamedTuple

import numpy as np

from coscout.arrays import Float64s, Int64s, Mask
from coscout.blocks import kernel
from coscout.models.design import Design

RIDGE = 1e-8
MAX_STEPS = 100

Derivatives = tuple[Float64s, Float64s, Float64s]


class _Table(NamedTuple):
    rows: Float64s  # as in `Design`
    counts: Float64s  # how many rows each stands for
    bounds: Int64s


class _Prior(NamedTuple):
    """The loss gains Σ ridge · (coefficient - centre)²."""

    centre: Float64s
    ridge: Float64s

    @classmethod
    def sparing_intercept(cls, centre: Float64s, ridge: float) -> "_Prior":
        return cls(np.append(centre, 0), np.append(np.full(len(centre), ridge), 0))

    def penalty(self, points: Float64s) -> Float64s:
        return np.asarray((self.ridge * (points - self.centre) ** 2).sum(axis=1))


def fit_logistic(design: Design, training: Mask, tolerance: float) -> Float64s:
    """Coefficients of the log odds for each row of `training`, which flags the folds to learn from.

    A fit ends with a step whose mean square change of the log odds, weighted by p(1 - p), is under
    `tolerance`. The error that is left is of the order of that square.
    """
    identity = np.eye(design.rows.shape[1])
    return fit_within(design, training, tolerance, identity, np.stack([identity] * len(training)))


def fit_within(
    design: Design, training: Mask, tolerance: float, whole_basis: Float64s, bases: Float64s
) -> Float64s:
    """Like `fit_logistic`, but fit k is a combination of the columns of `bases[k]`.

    `whole_basis` is the same for a fit on all folds, from which the others start.
    """
    start = np.zeros((1, design.rows.shape[1]))
    prior = _Prior.sparing_intercept(start[0, :-1], RIDGE)
    pilot, everything = design.pilot_rows(), np.ones((1, 1), np.bool_)
    for rows in (pilot, design.rows) if len(pilot) < len(design.rows) else (pilot,):
        table = _Table(rows, np.ones(len(rows)), np.array([0, len(rows)]))
        start = _converge(table, prior, everything, whole_basis[None], start, 1e-5)

    alone = np.eye(design.folds, dtype=np.bool_)
    table = table._replace(bounds=design.bounds)
    by_fold = derivatives(*table, alone, start.repeat(design.folds, axis=0))
    _, gradient, hessian = (np.tensordot(training, sums, 1) for sums in by_fold)
    fits, change = _newton_step(
        start.repeat(len(training), axis=0), gradient, hessian, prior, bases
    )
    far = change > tolerance * (training @ np.diff(design.bounds))
    fits[far] = _converge(table, prior, training[far], bases[far], fits[far], tolerance)
    return fits


def fit_weighted(
    terms: Float64s, labels: Mask, counts: Float64s, centre: Float64s, ridge: float
) -> Float64s:
    """Each term's coefficient, shrunk to `centre`, and the intercept. Both labels must occur.

    A row of `terms` stands for `counts` rows, and the loss gains ridge · (coefficient - centre)².
    """
    rows = np.column_stack([terms, np.ones(len(terms))]) * np.where(labels, 1.0, -1.0)[:, None]
    table = _Table(np.ascontiguousarray(rows), counts.astype(float), np.array([0, len(rows)]))
    # Sums go through `einsum`, since BLAS's depend on its threads.
    odds = np.exp(np.einsum("pt,t->p", terms, centre))
    start = np.append(centre, np.log(counts[labels].sum() / (counts * odds).sum()))
    prior, everything = _Prior.sparing_intercept(centre, ridge), np.ones((1, 1), np.bool_)
    bases, tolerance = np.eye(len(start))[None], 1e-4 / counts.sum()
    return np.asarray(_converge(table, prior, everything, bases, start[None], tolerance)[0])


def _converge(
    table: _Table, prior: _Prior, training: Mask, bases: Float64s, start: Float64s, tolerance: float
) -> Float64s:
    """Newton steps for all fits at once. A step that raises the loss is halved."""
    sizes = training @ np.add.reduceat(table.counts, table.bounds[:-1])
    # All coefficients zero is the point to fall back towards if the start itself is poor.
    best = np.zeros_like(start)
    least = (sizes * math.log(2) + prior.penalty(best)) * (1 + 1e-9)
    trial, moving = start.copy(), np.arange(len(start))
    for _ in range(MAX_STEPS):
        if not len(moving):
            break
        loss, gradient, hessian = derivatives(*table, training[moving], trial[moving])
        loss += prior.penalty(trial[moving])
        better = loss <= least[moving]
        improved, overshot = moving[better], moving[~better]
        best[improved], least[improved] = trial[improved], loss[better]
        trial[overshot] = (trial[overshot] + best[overshot]) / 2
        trial[improved], change = _newton_step(
            best[improved], gradient[better], hessian[better], prior, bases[improved]
        )
        moving = np.concatenate([overshot, improved[change > tolerance * sizes[improved]]])
    trial[moving] = best[moving]
    return trial


def _newton_step(
    points: Float64s, gradient: Float64s, hessian: Float64s, prior: _Prior, bases: Float64s
) -> tuple[Float64s, Float64s]:
    """The minimum of the quadratic model at each point, within its basis; and δᵀHδ."""
    ridge = 2 * prior.ridge
    hessian = hessian + np.diag(ridge)
    target = np.matvec(hessian, points) - gradient - ridge * (points - prior.centre)
    # The small diagonal keeps the system solvable where a basis has a zero column.
    reduced = bases.mT @ hessian @ bases + 1e-12 * np.eye(bases.shape[2])
    minima = (bases @ np.linalg.solve(reduced, bases.mT @ target[..., None]))[..., 0]
    return minima, np.vecdot(minima - points, np.matvec(hessian, minima - points))


@kernel
def derivatives(
    rows: Float64s, counts: Float64s, bounds: Int64s, training: Mask, points: Float64s
) -> Derivatives:
    """Σ count · ln(1 + exp(-margin)) over each fit's folds, with its gradient and Hessian."""
    fits, width = points.shape
    loss = np.zeros(fits)
    gradient = np.zeros((fits, width))
    hessian = np.zeros((fits, width, width))
    for fit in range(fits):
        point, slope, curve = points[fit], gradient[fit], hessian[fit]
        product = 1.0  # of the terms inside the logarithm, which is dear and so seldom taken
        for fold in range(len(bounds) - 1):
            if not training[fit, fold]:
                continue
            part = rows[bounds[fold] : bounds[fold + 1]]
            for i, count in enumerate(counts[bounds[fold] : bounds[fold + 1]]):
                margin = 0.0
                for j in range(width):
                    margin += part[i, j] * point[j]
                tail = math.exp(-abs(margin))
                larger = 1 / (1 + tail)
                wrong = count * larger * (tail if margin > 0 else 1.0)
                loss[fit] += count * max(-margin, 0.0)
                if count == 1:
                    product *= 1 + tail
                else:
                    loss[fit] += count * math.log1p(tail)
                if product > 1e300:
                    loss[fit] += math.log(product)
                    product = 1.0
                for j in range(width):
                    slope[j] -= wrong * part[i, j]
                    weighted = count * tail * larger * larger * part[i, j]
                    for k in range(j + 1):
                        curve[j, k] += weighted * part[i, k]
        loss[fit] += math.log(product)
        for j in range(width):
            for k in range(j):
                curve[k, j] = curve[j, k]
    return loss, gradient, hessian
