"""Means over people, with intervals that allow for people writing together."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike
from scipy import sparse, special

from coscout.study.experiment import Row


@dataclass(frozen=True)
class Estimator:
    """`together` is people by people: 1 for oneself, and for those with whom one's luck is shared.

    One joint paper proves the suggestions to all its authors right at once. So the variance of a
    sum is Σᵢⱼ togetherᵢⱼ eᵢ eⱼ over the residuals e, as for clusters that may overlap, and at least
    the Σ eᵢ² of independent people. Student's t counts n² / Σ together effective clusters.
    """

    together: sparse.csr_array

    def among(self, people: ArrayLike) -> "Estimator":
        rows = np.asarray(people, np.int64)
        return Estimator(self.together[rows][:, rows])

    def ratio(
        self,
        name: str,
        values: ArrayLike,
        weights: ArrayLike = 1,
        limits: tuple[float, float] = (0, 1),
    ) -> Row:
        """Σ values / Σ weights, with its 95% interval as `name_low` and `name_high`."""
        above = np.asarray(values, np.float64)
        below = np.broadcast_to(np.asarray(weights, np.float64), above.shape)
        if not below.sum():
            return dict.fromkeys((name, f"{name}_low", f"{name}_high"), np.nan)
        ratio = above.sum() / below.sum()
        residuals = above - ratio * below
        variance = max(np.sum(residuals * (self.together @ residuals)), np.sum(residuals**2))
        clusters = max(len(above) ** 2 / self.together.nnz, 2)
        error = np.sqrt(variance * clusters / (clusters - 1)) / below.sum()
        half = special.stdtrit(clusters - 1, 0.975) * error
        if not ratio and not limits[0]:
            half = 3 / clusters  # the rule of three: having seen none does not prove none exist
        return {
            name: ratio,
            f"{name}_low": float(max(ratio - half, limits[0])),
            f"{name}_high": float(min(ratio + half, limits[1])),
        }
