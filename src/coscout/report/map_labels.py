"""Which labels of a map fit at each zoom, and on which side of their dots.

Text keeps its size as the map is zoomed, so more labels find room at each step. The page's script
only looks up what is decided here, and a printed map is the step with zoom 1.
"""

import unicodedata
from collections.abc import Sequence

import numpy as np

from coscout.arrays import Float64s

ZOOMS = (0.28, 0.42, 0.6, 0.75, 0.87, 1, 1.2, 1.5, 2, 2.8, 4, 6)
SIDES = "barlc"  # below, above, right, left, and centred on the dot
HIDDEN = "-"
_GAP = 1.5
_AWKWARD = np.array([0, 0.1, 0.2, 0.3, 0.4])  # by side, to choose among equals
_COVERED = 0.5  # a label may cover other dots up to this part of the area of its own
_FOREMOST = 0.3  # the share of the labels that may cover any unlabelled dot
_WIDTHS = {"iljI.,'’:;|!": 0.27, " ftr-()/·": 0.36, "mwMW": 0.87}


def text_width(text: str, size: float) -> float:
    """A little over the width of the text in Arial or Inter."""

    def width(letter: str) -> float:
        if unicodedata.east_asian_width(letter) in "WF":
            return 1
        usual = 0.69 if letter.isupper() else 0.57
        return next((wide for letters, wide in _WIDTHS.items() if letter in letters), usual)

    return size * sum(map(width, text))


def dot_scale(zoom: float) -> float:
    """Dots shrink with the map, but grow more slowly than it does."""
    return float(zoom ** (0.8 if zoom < 1 else 0.3))


def offsets(radius: float, half_width: float, half_height: float) -> Float64s:
    """From a dot to the middle of its label, for each of `SIDES`."""
    down, across = radius + half_height, radius + half_width + 2 * _GAP
    return np.array([[0, down], [0, -down], [across, 0], [-across, 0], [0, 0]])


def place_labels(
    places: Float64s,
    radii: Float64s,
    halves: Float64s,
    titles: Sequence[Float64s],
    sheet: tuple[float, float],
) -> list[str]:
    """For each item, a letter of `SIDES` or `HIDDEN` at each of `ZOOMS`. Earlier items come first.

    `halves` are the labels' half widths and heights. `titles` has, for each zoom, the boxes to keep
    clear: the x and y of the middle, and the two halves.
    """
    by_zoom = [
        _place(places * zoom, radii * dot_scale(zoom), halves, boxes, np.multiply(sheet, zoom))
        for zoom, boxes in zip(ZOOMS, titles, strict=True)
    ]
    return ["".join(sides) for sides in zip(*by_zoom, strict=True)]


def _place(
    places: Float64s, radii: Float64s, halves: Float64s, titles: Float64s, sheet: Float64s
) -> list[str]:
    """A label covers no other label, and no dot that has one. It covers as few others as it can."""
    count = len(places)
    dots = np.column_stack([places, 0.8 * radii, 0.8 * radii])
    boxes = np.concatenate([dots, np.full((count, 4), -1e9), titles])
    costs = np.concatenate([radii**2, np.full(count + len(titles), np.inf)])
    sides = []
    for item, (half, radius) in enumerate(zip(halves, radii, strict=True)):
        middles = places[item] + offsets(radius, *half)
        near = np.flatnonzero(np.abs(boxes[:, 1] - places[item, 1]) < boxes[:, 3] + radius + 40)
        near = near[near != item]
        apart = np.abs(middles[:, None] - boxes[near, :2]) - boxes[near, 2:] - half
        cost = np.where((apart < (2 * _GAP, 0)).all(axis=2), costs[near], 0).sum(axis=1)
        cost[((middles < half) | (middles > sheet - half)).any(axis=1)] = np.inf
        cost[-1] += 0.6 * radius**2 if radius > 1.2 * half[1] else np.inf
        side = int(np.argmin(cost + _AWKWARD))
        covered = (np.abs(places[item] - boxes[count:, :2]) < boxes[count:, 2:]).all(axis=1).any()
        if cost[side] > (1e6 if item < _FOREMOST * count else _COVERED * radius**2) or covered:
            sides.append(HIDDEN)
        else:
            sides.append(SIDES[side])
            boxes[count + item], costs[item] = (*middles[side], *half), np.inf
    return sides
