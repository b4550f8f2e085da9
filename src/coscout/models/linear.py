"""Fitting and cross-validating logistic regression and the SVM. Both give linear log odds."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np

from coscout.arrays import Float64s, Int64s, Mask
from coscout.models.design import Design, design_matrix
from coscout.models.logistic import fit_logistic
from coscout.models.svm import fit_svm

LEARNERS: dict[str, Callable[[Design, Mask, float], Float64s]] = {
    "logistic": fit_logistic,
    "svm": fit_svm,
}
TOLERANCE = 1e-8


@dataclass(frozen=True)
class LinearModel:
    """Log odds = weights · features + intercept, with the features in their own units."""

    weights: Float64s
    intercept: float

    def log_odds(self, features: Float64s) -> Float64s:
        return weighted_sum(features.T, self.weights, self.intercept)


def weighted_sum(columns: Any, weights: Iterable[float], start: float = 0.0) -> Float64s:
    """Summed column by column, so that a row's value does not depend on the rows around it."""
    total = np.full(len(columns[0]), start)
    for column, weight in zip(columns, weights, strict=True):
        total += weight * column
    return total


def probability(log_odds: Float64s) -> Float64s:
    """1 / (1 + exp(-log odds))."""
    with np.errstate(over="ignore"):
        return np.asarray(1 / (1 + np.exp(-log_odds)))


def prior_shift(labels: Mask) -> float:
    """What to add to log odds learned on a balanced sample of these, to reach their real rate."""
    return float(np.log(labels.sum() / (~labels).sum()))


def fit_linear(learner: str, features: Float64s, labels: Mask) -> LinearModel:
    """Fit `logistic` or `svm` to all rows."""
    design = design_matrix(features, labels)
    return _in_own_units(design, LEARNERS[learner](design, np.ones((1, 1), np.bool_), TOLERANCE)[0])


def fit_folds(learner: str, features: Float64s, labels: Mask, folds: Int64s) -> list[LinearModel]:
    """For each fold, the model fitted to all the others."""
    design = design_matrix(features, labels, folds)
    fits = LEARNERS[learner](design, ~np.eye(design.folds, dtype=np.bool_), TOLERANCE)
    return [_in_own_units(design, fit) for fit in fits]


def held_out_log_odds(models: list[LinearModel], features: Float64s, folds: Int64s) -> Float64s:
    """Each row's log odds under the model of its fold."""
    log_odds = np.empty(len(folds))
    for fold, model in enumerate(models):
        rows = np.flatnonzero(folds == fold)
        log_odds[rows] = model.log_odds(features[rows])
    return log_odds


def cross_validate(learner: str, features: Float64s, labels: Mask, folds: Int64s) -> Float64s:
    """Each row's log odds under the model that did not see its fold."""
    return held_out_log_odds(fit_folds(learner, features, labels, folds), features, folds)


def _in_own_units(design: Design, coefficients: Float64s) -> LinearModel:
    weights = coefficients[:-1] / design.spread
    return LinearModel(weights, float(coefficients[-1] - weights @ design.centre))
