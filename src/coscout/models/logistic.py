"""Logistic regression by Newton's method: maximum likelihood with a ridge of 1e-8, as in Weka.

A fit without some folds lies close to the fit on all of them, and the likelihood's derivatives are
sums over folds. So one pass over the table gives every such fit its first step.
"""

import math

import numpy as np

from coscout.blocks import kernel
from coscout.models.design import Design, Flags, Floats, Integers

RIDGE = 1e-8
MAX_STEPS = 100

Derivatives = tuple[Floats, Floats, Floats]


def fit_logistic(design: Design, training: Flags, tolerance: float) -> Floats:
    """Coefficients of the log odds for each row of `training`, which flags the folds to learn from.

    A fit ends with a step whose mean square change of the log odds, weighted by p(1 - p), is under
    `tolerance`. The error that is left is of the order of that square.
    """
    identity = np.eye(design.rows.shape[1])
    return fit_within(design, training, tolerance, identity, np.stack([identity] * len(training)))


def fit_within(
    design: Design, training: Flags, tolerance: float, whole_basis: Floats, bases: Floats
) -> Floats:
    """Like `fit_logistic`, but fit k is a combination of the columns of `bases[k]`.

    `whole_basis` is the same for a fit on all folds, from which the others start.
    """
    start = np.zeros((1, design.rows.shape[1]))
    pilot, everything = design.pilot_rows(), np.ones((1, 1), np.bool_)
    for rows in (pilot, design.rows) if len(pilot) < len(design.rows) else (pilot,):
        bounds = np.array([0, len(rows)])
        start = _converge(rows, bounds, everything, whole_basis[None], start, 1e-5)

    alone = np.eye(design.folds, dtype=np.bool_)
    by_fold = derivatives(design.rows, design.bounds, alone, start.repeat(design.folds, axis=0))
    _, gradient, hessian = (np.tensordot(training, sums, 1) for sums in by_fold)
    fits, change = _newton_step(start.repeat(len(training), axis=0), gradient, hessian, bases)
    far = change > tolerance * (training @ np.diff(design.bounds))
    fits[far] = _converge(
        design.rows, design.bounds, training[far], bases[far], fits[far], tolerance
    )
    return fits


def _converge(
    rows: Floats, bounds: Integers, training: Flags, bases: Floats, start: Floats, tolerance: float
) -> Floats:
    """Newton steps for all fits at once. A step that raises the loss is halved."""
    sizes = training @ np.diff(bounds)
    # All coefficients zero is the point to fall back towards if the start itself is poor.
    best, least = np.zeros_like(start), sizes * math.log(2) * (1 + 1e-9)
    trial, moving = start.copy(), np.arange(len(start))
    for _ in range(MAX_STEPS):
        if not len(moving):
            break
        loss, gradient, hessian = derivatives(rows, bounds, training[moving], trial[moving])
        loss += RIDGE * (trial[moving, :-1] ** 2).sum(axis=1)
        better = loss <= least[moving]
        improved, overshot = moving[better], moving[~better]
        best[improved], least[improved] = trial[improved], loss[better]
        trial[overshot] = (trial[overshot] + best[overshot]) / 2
        trial[improved], change = _newton_step(
            best[improved], gradient[better], hessian[better], bases[improved]
        )
        moving = np.concatenate([overshot, improved[change > tolerance * sizes[improved]]])
    trial[moving] = best[moving]
    return trial


def _newton_step(
    points: Floats, gradient: Floats, hessian: Floats, bases: Floats
) -> tuple[Floats, Floats]:
    """The minimum of the quadratic model at each point, within its basis; and δᵀHδ."""
    ridge = np.append(np.full(points.shape[1] - 1, 2 * RIDGE), 0)
    hessian = hessian + np.diag(ridge)
    target = np.matvec(hessian, points) - gradient - ridge * points
    # The small diagonal keeps the system solvable where a basis has a zero column.
    reduced = bases.mT @ hessian @ bases + 1e-12 * np.eye(bases.shape[2])
    minima = (bases @ np.linalg.solve(reduced, bases.mT @ target[..., None]))[..., 0]
    return minima, np.vecdot(minima - points, np.matvec(hessian, minima - points))


@kernel
def derivatives(rows: Floats, bounds: Integers, training: Flags, points: Floats) -> Derivatives:
    """Σ ln(1 + exp(-margin)) over each fit's folds, with its gradient and Hessian."""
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
            for i in range(len(part)):
                margin = 0.0
                for j in range(width):
                    margin += part[i, j] * point[j]
                tail = math.exp(-abs(margin))
                larger = 1 / (1 + tail)
                wrong = larger * (tail if margin > 0 else 1.0)
                loss[fit] += max(-margin, 0.0)
                product *= 1 + tail
                if product > 1e300:
                    loss[fit] += math.log(product)
                    product = 1.0
                for j in range(width):
                    slope[j] -= wrong * part[i, j]
                    weighted = tail * larger * larger * part[i, j]
                    for k in range(j + 1):
                        curve[j, k] += weighted * part[i, k]
        loss[fit] += math.log(product)
        for j in range(width):
            for k in range(j):
                curve[k, j] = curve[j, k]
    return loss, gradient, hessian
