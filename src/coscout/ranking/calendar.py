"""How old papers are, in a corpus that may end part of the way through a year."""

import numpy as np
from numpy.typing import NDArray

from coscout.ranking.rows import Floats

# An export's last year is seldom over, and papers in press can add a further one.
_OPEN_YEARS = 2
_OLDEST = 30


def year_lengths(years: NDArray[np.int16]) -> NDArray[np.float64]:
    """How much of each year, from the first to the last, the papers cover.

    That is all of it, except that the last two are measured against the leaner of the two years
    before each. The leaner, because fields with biennial meetings alternate.
    """
    counts = np.bincount(years - years[0])
    lengths = np.ones(len(counts))
    for year in range(max(len(counts) - _OPEN_YEARS, 1), len(counts)):
        earlier = counts[:year]
        lengths[year] = min(counts[year] / earlier[earlier > 0][-2:].min(), 1)
    return lengths


def paper_ages(years: NDArray[np.int16]) -> Floats:
    """Years before the present: 0, 1, 2… where the last year is whole, and less where it is not."""
    lengths = year_lengths(years)
    since_middle = np.cumsum(lengths[::-1])[::-1] - lengths / 2
    return np.asarray(np.clip(since_middle - 0.5, 0, _OLDEST)[years - years[0]], np.float32)
