"""Precision, recall, F1, AUC and average precision of scored pairs, under resampling of authors."""

import numpy as np
from numpy.typing import NDArray

from coscout.arrays import Float64s, Int32s, Mask
from coscout.blocks import kernel

RESAMPLES = 500

Draws = NDArray[np.uint8]
Ends = Int32s  # by pair, its two authors as rows of the draws


def draw_authors(authors: int, rng: np.random.Generator, resamples: int = RESAMPLES) -> Draws:
    """How often each author (row) is drawn in each resample (column). Column 0 is the data."""
    draws = np.ones((resamples + 1, authors), np.uint8)
    for resample in draws[1:]:
        resample[:] = np.bincount(rng.integers(authors, size=authors), minlength=authors)
    return np.ascontiguousarray(draws.T)


def interval(values: Float64s) -> tuple[float, float, float]:
    """The value in the data, and the central 95% of the resamples in which it is defined."""
    defined = values[1:][np.isfinite(values[1:])]
    low, high = np.quantile(defined, [0.025, 0.975]) if len(defined) else (np.nan, np.nan)
    return float(values[0]), float(low), float(high)


def measure(log_odds: Float64s, labels: Mask, pairs: Ends, draws: Draws) -> dict[str, Float64s]:
    """Each measure in each resample, where a pair counts draws(u) · draws(v) times.

    A pair is predicted to link when its log odds exceed 0. `precision`, `recall` and `f1` are the
    two classes' values weighted by class size; `positive_*` are those of the links alone. A class
    that is never predicted has precision 0.
    """
    order, ends = np.argsort(-log_odds), pairs.astype(np.int32, copy=False)
    hits, alarms, positives, negatives, area, precisions = tally(
        log_odds[order], labels[order], ends.take(order, axis=0), draws
    )
    rejections = negatives - alarms
    with np.errstate(divide="ignore", invalid="ignore"):
        links = _class_measures(hits, hits + alarms, positives)
        others = _class_measures(rejections, rejections + positives - hits, negatives)
        share = positives / (positives + negatives)
        return {
            **{name: share * links[name] + (1 - share) * others[name] for name in links},
            "auc": area / (positives * negatives),
            **{f"positive_{name}": values for name, values in links.items()},
            "average_precision": precisions / positives,
        }


def _class_measures(right: Float64s, predicted: Float64s, actual: Float64s) -> dict[str, Float64s]:
    return {
        "precision": right / np.maximum(predicted, 1),
        "recall": right / actual,
        "f1": 2 * right / (predicted + actual),
    }


@kernel
def tally(scores: Float64s, labels: Mask, pairs: Ends, draws: Draws) -> Float64s:
    """One sweep down the falling scores for all resamples at once; tied pairs enter together.

    Rows: positives and negatives above 0, positives and negatives in all, the area under the ROC
    curve in pairs, and the sum of the precision at each positive.
    """
    resamples = draws.shape[1]
    sums = np.zeros((6, resamples))
    positives, negatives, area, precisions = sums[2], sums[3], sums[4], sums[5]
    earlier_positives, earlier_negatives = np.zeros(resamples), np.zeros(resamples)
    found = False
    for i in range(len(scores)):
        last = i + 1 == len(scores)
        one, other = draws[pairs[i, 0]], draws[pairs[i, 1]]
        counts = positives if labels[i] else negatives
        for r in range(resamples):
            counts[r] += np.float64(one[r]) * np.float64(other[r])
        found |= labels[i]
        if not last and scores[i + 1] == scores[i]:
            continue
        # A run of negatives is one level stretch of the curve, so it can wait for its end.
        if (
            found
            or last
            or labels[i + 1]
            or (i + 2 < len(scores) and scores[i + 2] == scores[i + 1])
        ):
            for r in range(resamples):
                gained = positives[r] - earlier_positives[r]
                area[r] += (negatives[r] - earlier_negatives[r]) * (positives[r] - gained / 2)
                precisions[r] += gained * positives[r] / max(positives[r] + negatives[r], 1.0)
                earlier_positives[r], earlier_negatives[r] = positives[r], negatives[r]
            found = False
        if scores[i] > 0 and (last or scores[i + 1] <= 0):
            for r in range(resamples):
                sums[0, r], sums[1, r] = positives[r], negatives[r]
    return sums
