"""Wrapper selection: every subset of the features, scored by cross-validated accuracy."""

from dataclasses import dataclass
from itertools import combinations

import numpy as np

from coscout.arrays import Float64s, Int64s, Mask
from coscout.blocks import map_blocks
from coscout.models.design import Design, design_matrix
from coscout.models.linear import LEARNERS

# Only the sign of the log odds counts here, so a looser fit than a reported one will do.
TOLERANCE = 1e-5

Subset = tuple[int, ...]


@dataclass(frozen=True)
class Selection:
    """A tie between subsets goes to the smaller, then to the earlier features."""

    subsets: list[Subset]
    accuracy: Float64s  # of each subset
    best: Subset
    best_without: list[Subset]  # for each fold, the choice made without seeing it
    nested_log_odds: Float64s  # of each row, from features and weights chosen without its fold


def select_features(learner: str, features: Float64s, labels: Mask, folds: Int64s) -> Selection:
    """The best subset over all folds, and the nested estimate of what choosing it is worth.

    For the nested estimate, each fold's subset is chosen by cross-validation among the other folds.
    """
    design, width = design_matrix(features, labels, folds), features.shape[1]
    subsets = [s for size in range(width) for s in combinations(range(width), size + 1)]
    label = f"Trying {len(subsets)} feature subsets ({learner})"
    trials = list(map_blocks(_try_subset, (learner, design), subsets, label))
    right = np.array([counts for counts, _ in trials])
    outer = right.trace(axis1=1, axis2=2)
    inner = right.sum(axis=2) - right.diagonal(axis1=1, axis2=2)
    chosen = inner.argmax(axis=0)
    nested = np.empty(len(labels))
    for fold, subset in enumerate(chosen):
        rows = design.fold(fold)[:, [*subsets[subset], -1]]
        nested[folds == fold] = rows @ trials[subset][1][fold] * rows[:, -1]
    best_without = [subsets[subset] for subset in chosen]
    return Selection(subsets, outer / len(labels), subsets[outer.argmax()], best_without, nested)


def _try_subset(shared: tuple[str, Design], subset: Subset) -> tuple[Int64s, Float64s]:
    """right[i, j]: the rows of fold j that a fit without folds i and j gets right.

    Also returns the fits without one fold.
    """
    learner, design = shared[0], shared[1].select(subset)
    first, second = np.triu_indices(design.folds)
    numbers = np.arange(design.folds)
    training = (numbers != first[:, None]) & (numbers != second[:, None])
    fits = np.empty((design.folds, design.folds, len(subset) + 1))
    fits[first, second] = fits[second, first] = LEARNERS[learner](design, training, TOLERANCE)
    right = [np.count_nonzero(fits[j] @ design.fold(j).T > 0, axis=1) for j in range(design.folds)]
    return np.column_stack(right), fits[numbers, numbers]
