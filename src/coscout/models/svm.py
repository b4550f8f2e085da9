"""The linear support vector machine of Weka's SMO, solved in the primal.

It minimises ½‖w‖² + Σ max(0, 1 - y(w·x + b)) with x scaled to [0, 1] on the training rows. The
hinge's corner is rounded over ±`CORNER`, which lets Newton's method find the minimum; SMO stops
within the same distance of the margin.
"""

import math

import numpy as np

from coscout.arrays import Float64s, Mask
from coscout.blocks import kernel
from coscout.models.design import Design
from coscout.models.logistic import fit_within

CORNER = 1e-3
MAX_STEPS = 200


def fit_svm(design: Design, training: Mask, tolerance: float) -> Float64s:
    """Coefficients of the log odds, from a logistic fit to each machine's training margins."""
    whole = fit_plane(design)
    planes = _fit_fold_planes(design, training, whole)
    return fit_within(design, training, tolerance, _bases(whole[None])[0], _bases(planes))


def fit_plane(design: Design) -> Float64s:
    """The separating plane of all rows, as coefficients of the design's columns."""
    penalty = _penalties(design, np.ones((1, design.folds), np.bool_))[0]
    plane, pull, pilot = np.zeros(len(penalty)), np.zeros(len(penalty)), design.pilot_rows()
    for corner in (1.0, 0.1, 0.01):
        minimise_hinge(pilot, pull, penalty * len(pilot) / len(design.rows), plane, corner)
    for corner in (0.01, CORNER):
        minimise_hinge(design.rows, pull, penalty, plane, corner)
    return plane


def _penalties(design: Design, training: Mask) -> Float64s:
    """A weight on [0, 1] is the weight on z times the range of z among the training rows."""
    used = training[:, :, None]
    highest = np.where(used, design.highest, -np.inf).max(axis=1)
    ranges = highest - np.where(used, design.lowest, np.inf).min(axis=1)
    return np.column_stack([np.where(ranges > 0, ranges**2, 1), np.zeros(len(training))])


def _bases(planes: Float64s) -> Float64s:
    """A calibrated model is a multiple of the plane's direction plus an intercept."""
    bases = np.zeros((*planes.shape, 2))
    length = np.linalg.norm(planes[:, :-1], axis=1, keepdims=True)
    bases[:, :-1, 0] = planes[:, :-1] / np.where(length > 1e-12, length, np.inf)
    bases[:, -1, 1] = 1
    return bases


def _fit_fold_planes(design: Design, training: Mask, whole: Float64s) -> Float64s:
    """Each plane from the few rows that can cross the margin while it stays near `whole`.

    With S the rows' second moments, a move δ changes a row's margin by at most √(xᵀS⁻¹x)·√(δᵀSδ).
    Rows further than that from the margin add a constant slope or nothing, so a plane found within
    the radius is exact. The others are tried again with a larger one.
    """
    rows, penalties = design.rows, _penalties(design, training)
    moments = rows.T @ rows / len(rows) + 1e-9 * np.eye(len(whole))
    shortfall = 1 - rows @ whole
    leverage = np.sqrt(np.einsum("ij,ij->i", rows @ np.linalg.inv(moments), rows))
    safe_radius = (np.abs(shortfall) - CORNER) / leverage
    planes = np.stack([whole] * len(training))
    radius, pending = math.sqrt(len(whole) / len(rows)), np.flatnonzero(~training.all(axis=1))
    while len(pending):
        near = safe_radius <= radius
        near_rows = np.split(rows[near], np.searchsorted(np.flatnonzero(near), design.bounds[1:-1]))
        inside = np.split(~near & (shortfall > 0), design.bounds[1:-1])
        pulls = np.array([flags @ design.fold(k) for k, flags in enumerate(inside)])
        for fit in pending:
            own = np.concatenate([near_rows[k] for k in np.flatnonzero(training[fit])])
            planes[fit] = whole
            minimise_hinge(own, training[fit] @ pulls, penalties[fit], planes[fit], CORNER)
        moves = planes[pending] - whole
        pending = pending[(np.vecdot(moves @ moments, moves) > radius**2) & ~near.all()]
        radius *= 3
    return planes


@kernel
def minimise_hinge(
    rows: Float64s, pull: Float64s, penalty: Float64s, plane: Float64s, corner: float
) -> None:
    """Move `plane` to the minimum of ½Σ penalty·plane² - pull·plane + Σ hinge(1 - row·plane)."""
    count, width = rows.shape
    shortfall, rate = np.empty(count), np.empty(count)
    step, hessian = np.empty(width), np.empty((width, width))
    for _ in range(MAX_STEPS):
        for j in range(width):
            step[j] = pull[j] - penalty[j] * plane[j]
            for k in range(width):
                hessian[j, k] = penalty[j] + 1e-3 if j == k else 0.0
        for i in range(count):
            short = 1.0
            for j in range(width):
                short -= rows[i, j] * plane[j]
            shortfall[i] = short
            force = min(max(0.5 + short * (0.5 / corner), 0.0), 1.0)
            for j in range(width):
                step[j] += force * rows[i, j]
            if abs(short) < corner:
                for j in range(width):
                    for k in range(width):
                        hessian[j, k] += rows[i, j] * rows[i, k] * (0.5 / corner)
        gain = _solve(hessian, step)
        if gain < 1e-7:
            return
        slope = curvature = 0.0
        for j in range(width):
            slope += (penalty[j] * plane[j] - pull[j]) * step[j]
            curvature += penalty[j] * step[j] * step[j]
        for i in range(count):
            change = 0.0
            for j in range(width):
                change += rows[i, j] * step[j]
            rate[i] = change
        length = _line_search(shortfall, rate, slope, curvature, corner, gain)
        for j in range(width):
            plane[j] += length * step[j]


@kernel
def _solve(matrix: Float64s, vector: Float64s) -> float:
    """Overwrite v with M⁻¹v and return vᵀM⁻¹v, for a positive definite M, which is spoilt."""
    width, product = len(vector), 0.0
    for j in range(width):
        product += vector[j] * vector[j] / matrix[j, j]
        for below in range(j + 1, width):
            factor = matrix[below, j] / matrix[j, j]
            vector[below] -= factor * vector[j]
            for k in range(j, width):
                matrix[below, k] -= factor * matrix[j, k]
    for j in range(width - 1, -1, -1):
        for k in range(j + 1, width):
            vector[j] -= matrix[j, k] * vector[k]
        vector[j] /= matrix[j, j]
    return product


@kernel
def _line_search(
    shortfall: Float64s, rate: Float64s, slope: float, curvature: float, corner: float, gain: float
) -> float:
    """A length in (0, 1] at which the slope along the step, at first -gain, is nearly level."""
    low, high, length = 0.0, 1.0, 1.0
    for _ in range(60):
        first, second = slope + length * curvature, curvature
        for i in range(len(rate)):
            short = shortfall[i] - length * rate[i]
            first -= min(max(0.5 + short * (0.5 / corner), 0.0), 1.0) * rate[i]
            second += rate[i] * rate[i] * (0.5 / corner) * (abs(short) < corner)
        if abs(first) < 0.1 * gain or (first < 0 and length == 1):
            break
        low, high = (length, high) if first < 0 else (low, length)
        length -= first / second
        if not low < length < high:
            length = (low + high) / 2 if low > 0 else high / 8
    return length
