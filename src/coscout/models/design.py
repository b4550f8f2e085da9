"""The design matrix, sorted by fold so that the fits of a cross-validation share their work."""

from dataclasses import dataclass, replace

import numpy as np

from coscout.arrays import Float64s, Int64s, Mask

# A fit on this many rows is close enough to spare a large table most of its Newton steps.
PILOT_ROWS = 16_000


@dataclass(frozen=True)
class Design:
    """Rows y·(z, 1) in order of fold, for labels y = ±1 and z-scored features z.

    So `rows @ coefficients` is each row's margin, positive where the model is right.
    """

    rows: Float64s
    bounds: Int64s  # fold k is rows[bounds[k] : bounds[k + 1]]
    order: Int64s  # the place of each row in the table it came from
    centre: Float64s
    spread: Float64s
    lowest: Float64s  # of z, by fold and feature
    highest: Float64s

    @property
    def folds(self) -> int:
        return len(self.bounds) - 1

    def fold(self, number: int) -> Float64s:
        return self.rows[self.bounds[number] : self.bounds[number + 1]]

    def select(self, features: tuple[int, ...]) -> "Design":
        """The same rows with only these features."""
        kept = list(features)
        return replace(
            self,
            rows=self.rows.take([*kept, -1], axis=1),
            centre=self.centre[kept],
            spread=self.spread[kept],
            lowest=self.lowest[:, kept],
            highest=self.highest[:, kept],
        )

    def pilot_rows(self) -> Float64s:
        """Evenly spaced rows, or all of a small table."""
        return np.ascontiguousarray(self.rows[:: max(len(self.rows) // PILOT_ROWS, 1)])


def design_matrix(features: Float64s, labels: Mask, folds: Int64s | None = None) -> Design:
    """Without `folds`, all rows form one. Folds are numbered from 0, and none is empty."""
    if folds is None:
        folds = np.zeros(len(labels), np.int64)
    order = np.argsort(folds, kind="stable")
    bounds = np.searchsorted(folds[order], np.arange(folds.max() + 2))
    columns = np.asarray(features, np.float64).T.take(order, axis=1)
    centre = columns.mean(axis=1)
    spread = np.where(np.ptp(columns, axis=1) > 0, columns.std(axis=1), np.inf)
    scores = (columns - centre[:, None]) / spread[:, None]
    signs = np.where(labels[order], 1.0, -1.0)
    return Design(
        rows=np.ascontiguousarray(np.vstack([scores * signs, signs]).T),
        bounds=bounds,
        order=order,
        centre=centre,
        spread=spread,
        lowest=np.minimum.reduceat(scores, bounds[:-1], axis=1).T,
        highest=np.maximum.reduceat(scores, bounds[:-1], axis=1).T,
    )


def stratified_folds(labels: Mask, count: int, rng: np.random.Generator) -> Int64s:
    """Deal the rows of each class, shuffled, into `count` folds."""
    shuffled = rng.permutation(len(labels))
    folds = np.empty(len(labels), np.int64)
    folds[shuffled[np.argsort(labels[shuffled], kind="stable")]] = np.arange(len(labels)) % count
    return folds
