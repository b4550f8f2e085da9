"""Places for the nodes of a network on a sheet, with a patch of its own for each community.

Communities are packed as discs, the tied ones side by side. Their nodes then settle under Noack's
(2007) LinLog energy: ties pull, neighbours push, and other communities are kept at a distance.
The work is done in a unit square, which is then stretched, since labels are wide.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from scipy import optimize, sparse
from scipy.spatial import KDTree

from coscout.arrays import Float64s, Int64s
from coscout.network.communities import between

FILL = 0.8  # of the square, by the discs
SPARE = 0.018  # the share of all nodes' room that each community gets for its title and margin
MARGIN = 0.024
TITLE = 0.03  # the height kept free at the top of a disc
PACKINGS = 16

Energy = Callable[[Float64s], tuple[float, Float64s]]


@dataclass(frozen=True)
class _Disc:
    centre: Float64s
    radius: float


def place(
    weights: sparse.csr_array, labels: Int64s, radii: Float64s, width: float, height: float
) -> Float64s:
    """Each node's x and y on the sheet.

    `labels` number the communities from 0. The nodes with -1 share a patch in the lower right.
    """
    aside = bool((labels < 0).any())
    labels = np.where(labels < 0, labels.max() + 1, labels)
    rng = np.random.default_rng(0)
    room = np.bincount(labels, 0.45 + 0.55 * radii / radii.mean()) / len(labels) + SPARE
    reach = np.sqrt(FILL * room / room.sum() / np.pi)
    centres = _pack(between(weights, labels), reach, aside, rng)
    places, sheet = centres[labels], np.array([width, height])
    degrees = np.sqrt(np.maximum(weights.sum(axis=1), 1e-12))
    pull = (weights / degrees[:, None] / degrees).tocsr()
    for label, (centre, radius) in enumerate(zip(centres, reach, strict=True)):
        own = labels == label
        towards = centres[labels[~own]] - centre
        outward = pull[own][:, ~own] @ (towards / np.hypot(*towards.T)[:, None])
        disc = _Disc(centre + np.array([0, TITLE / 2]), radius - MARGIN - TITLE / 3)
        inside = _settle(pull[own][:, own].toarray(), outward, radii[own] / radii.mean(), rng)
        places[own] = disc.centre + disc.radius * inside
    return _separate(places * sheet, radii)


def _minimise(energy: Energy, start: Float64s, steps: int) -> tuple[float, Float64s]:
    def flat(values: Float64s) -> tuple[float, Float64s]:
        value, slope = energy(values.reshape(-1, 2))
        return value, slope.ravel()

    found = optimize.minimize(
        flat, start.ravel(), jac=True, method="L-BFGS-B", options={"maxiter": steps}
    )
    return found.fun, found.x.reshape(-1, 2)


def _distances(points: Float64s) -> Float64s:
    x, y = points.T
    return np.asarray(np.sqrt((x[:, None] - x) ** 2 + (y[:, None] - y) ** 2 + 1e-6))


def _slope(by_distance: Float64s, distances: Float64s, points: Float64s) -> Float64s:
    """The gradient of a sum over pairs, from each term's derivative by its distance."""
    factors = by_distance / distances
    np.fill_diagonal(factors, 0)
    return np.asarray(factors.sum(axis=1)[:, None] * points - factors @ points)


def _pack(ties: Float64s, reach: Float64s, aside: bool, rng: np.random.Generator) -> Float64s:
    """The centres of discs in the unit square: the best of several tries.

    With `aside` the last one is drawn to a corner.
    """
    totals = np.sqrt(np.maximum(ties.sum(axis=1), 1e-12))
    pull = ties / totals[:, None] / totals
    np.fill_diagonal(pull, 0)
    pull /= max(pull.sum(), 1e-12)
    drift = np.zeros((len(reach), 2))
    drift[-1] = -0.1 * aside
    touching = reach[:, None] + reach
    np.fill_diagonal(touching, 0)

    def energy(stiffness: float) -> Energy:
        def of(centres: Float64s) -> tuple[float, Float64s]:
            distances, off = _distances(centres), centres - 0.5
            overlap = np.maximum(touching - distances, 0)
            beyond = np.maximum(np.abs(off) + reach[:, None] - 0.5, 0)
            value = (pull * distances + stiffness * overlap**2).sum() / 2
            slope = _slope(pull - 2 * stiffness * overlap, distances, centres)
            walls = 4 * stiffness * beyond * np.sign(off)
            value += 2 * stiffness * (beyond**2).sum() + (drift * centres).sum()
            return value, slope + walls + drift

        return of

    def one_try() -> tuple[float, Float64s]:
        loose = _minimise(energy(0.3), rng.uniform(0.2, 0.8, (len(reach), 2)), 25)[1]
        return _minimise(energy(20), loose, 40)

    return min((one_try() for _ in range(PACKINGS)), key=lambda tried: tried[0])[1]


def _settle(
    pull: Float64s, outward: Float64s, sizes: Float64s, rng: np.random.Generator
) -> Float64s:
    """Places in the unit disc. `outward` draws a node to the side where its other ties lie."""
    count = len(sizes)
    if count == 1:
        return np.zeros((1, 2))
    push = np.outer(sizes, sizes) ** 0.5 / count
    np.fill_diagonal(push, 0)
    room = 0.45 + 0.55 * sizes
    apart = 0.84 * (room[:, None] + room) / np.sqrt((room**2).sum())
    np.fill_diagonal(apart, 0)

    def energy(stiffness: float) -> Energy:
        def of(points: Float64s) -> tuple[float, Float64s]:
            distances, squares = _distances(points), (points**2).sum(axis=1)
            overlap = np.maximum(apart - distances, 0)
            pairs = 1.5 * pull * distances - push * np.log(distances) + stiffness * overlap**2
            value = pairs.sum() / 2 + 0.4 * (sizes * squares).sum() - (outward * points).sum() / 2
            by_distance = 1.5 * pull - push / distances - 2 * stiffness * overlap
            slope = _slope(by_distance, distances, points) + 0.8 * sizes[:, None] * points
            return value, slope - outward / 2

        return of

    loose = _minimise(energy(0), rng.normal(0, 0.3, (count, 2)), 60)[1]
    points = _minimise(energy(count / 2), loose, 60)[1]
    points -= (points.max(axis=0) + points.min(axis=0)) / 2
    return np.asarray(points / np.hypot(*points.T).max() * min(1, 0.45 + count / 16))


def _separate(places: Float64s, radii: Float64s, gap: float = 2) -> Float64s:
    """Move dots that overlap apart."""
    for _ in range(30):
        one, other = KDTree(places).query_pairs(2 * radii.max() + gap, output_type="ndarray").T
        offsets = places[one] - places[other]
        distances = np.maximum(np.hypot(*offsets.T), 1e-6)
        overlap = np.maximum(radii[one] + radii[other] + gap - distances, 0)
        if overlap.max(initial=0) < 0.1:
            break
        steps = offsets * (overlap / distances / 2)[:, None]
        np.add.at(places, one, steps)
        np.add.at(places, other, -steps)
    return places
