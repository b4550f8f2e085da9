"""Turning a score into the chance of a first joint paper within three years.

A fit to all of the past's pairs gives log odds. Few of those pairs are ever suggested, so a `Curve`
then recalibrates the log odds on the outcomes of past top tens.
"""

from dataclasses import dataclass

import numpy as np
import polars as pl

from coscout.arrays import Float32s, Float64s, Integers, Mask
from coscout.models.linear import probability, weighted_sum
from coscout.models.logistic import fit_weighted

TOP = 10
"""The length of the lists on which chances are calibrated."""

# Between these quantiles of the new partners' scores, the log odds rise at a rate of their own.
_KNOTS = (0.3, 0.6, 0.85, 0.96)
# Likewise for the top tens' log odds. Below the first, where they tell little, the slope is 1.
_TOP_KNOTS = (0.1, 0.5, 0.8)
_LEAST_SLOPE = 0.05
_RIDGE = 1.0
# A model overfits the best of its training pairs, the more so the fewer they are. With
# n right suggestions in the past, the upper slope is divided by 1 + _OPTIMISM / √n.
_OPTIMISM = 6.0
# The highest thousandth of today's suggestions owe their lead mostly to the model's errors.
_TIP, _TIP_SLOPE = 0.999, 0.25
_YEARLY_WEIGHT = 0.6
_MOST_NEGATIVES = 80_000
# Good advice comes true early: a share s of the three years holds s^0.75 of it.
_ACCRUAL = 0.75


@dataclass(frozen=True)
class Calibration:
    """Log odds = a monotone piecewise linear function of the score + a linear term in traits.

    The ranker compares only one author's candidates, so it is the second term that says how likely
    the author is to find a new partner at all. `usual_rate` is the chance for an active author and
    a person taken at random.
    """

    knots: list[float]
    weights: list[float]  # the slopes, the traits' weights and the intercept
    usual_rate: float

    def log_odds(self, scores: Float32s, traits: Float32s) -> Float64s:
        terms = [*_pieces(self.knots, scores), *traits.astype(float).T, np.ones(len(scores))]
        return weighted_sum(terms, self.weights)


@dataclass(frozen=True)
class Curve:
    """A monotone piecewise linear map from a model's log odds to those that it states."""

    knots: list[float]
    slopes: list[float]
    intercept: float

    def chance(self, log_odds: Float64s) -> Float64s:
        return probability(weighted_sum(_pieces(self.knots, log_odds), self.slopes, self.intercept))


def calibrate(scores: Float32s, traits: Float32s, pairs: pl.DataFrame) -> Calibration:
    """Fit to `Examples.pairs`, each counted as all the pairs that it stands for."""
    linked, observed = pairs["linked"].to_numpy(), pairs["observed"].to_numpy()
    counts = pairs.select(_count()).to_numpy()[:, 0]
    usual_rate = float(counts[linked].sum() / (counts * observed).sum())
    knots = np.quantile(scores[linked], _KNOTS).tolist()

    stride = -(-len(scores) // _MOST_NEGATIVES)
    kept = linked | (np.arange(len(scores)) % stride == 0)
    counts = counts * np.where(linked, 1, stride)
    cutoffs = pairs["cutoff"].to_numpy()[kept]
    pieces = _pieces(knots, scores[kept])
    weights = _fit(pieces, [*traits[kept].T], linked[kept], counts[kept], cutoffs)
    return Calibration(knots, weights.tolist(), usual_rate)


def top_tens(pairs: pl.DataFrame) -> pl.DataFrame:
    """Those of `Examples.pairs`, with a `score`, that were suggested, and the `count` of each."""
    ranked = pairs.filter("retrieved").sort("score", descending=True, maintain_order=True)
    above = (pl.col("candidates").cum_sum() - pl.col("candidates")).over("cutoff", "person")
    return ranked.with_columns(count=_count()).filter(above < TOP - 0.5)


def top_rate(suggested: pl.DataFrame) -> float:
    """The share of `top_tens` that came true within three years.

    Recent cutoffs count most, though the corpus ends before their three years do.
    """
    first = pl.struct("cutoff", "person").is_first_distinct()
    offered = first * TOP * pl.col("observed") ** _ACCRUAL
    weight = _recency() * pl.col("authors")
    sums = suggested.select(hits=weight * pl.col("linked"), chances=weight * offered)
    hits, chances = sums.to_numpy().sum(0)
    return float((hits + 1) / (chances + 2))


def fit_curve(suggested: pl.DataFrame, today: Float64s, rate: float) -> Curve:
    """The shape comes from the past's top tens: their `log_odds`, `linked`, `count` and `cutoff`.

    The level makes the chances of `today`, the log odds of today's top tens, average `rate`. Scores
    rise as a corpus's history lengthens, but the share of advice that comes true does not.
    """
    log_odds, linked, counts, cutoffs = (
        suggested[name].to_numpy() for name in ("log_odds", "linked", "count", "cutoff")
    )
    knots = np.quantile(log_odds, _TOP_KNOTS, weights=counts, method="inverted_cdf").tolist()
    slopes = np.ones(len(knots) + 1)
    if 0 < linked.sum() < len(linked):
        slopes[1:] = _fit(_pieces(knots, log_odds), [], linked, counts, cutoffs)[1:-1]
        right = counts[linked].astype(float)
        slopes[-1] /= 1 + _OPTIMISM * np.sqrt((right**2).sum()) / right.sum()
    today = today if len(today) else log_odds
    knots.append(max(float(np.quantile(today, _TIP)), knots[-1]))
    slopes = np.append(slopes, slopes[-1] * _TIP_SLOPE)
    unlevelled = weighted_sum(_pieces(knots, today), slopes.tolist())
    intercept = 0.0
    for _ in range(20):
        intercept += float(np.log(rate / probability(unlevelled + intercept).mean()))
    return Curve(knots, slopes.tolist(), intercept)


def _recency() -> pl.Expr:
    return pl.lit(_YEARLY_WEIGHT) ** (pl.col("cutoff").max() - pl.col("cutoff"))


def _count() -> pl.Expr:
    return _recency() * pl.col("authors") * pl.col("candidates")


def _pieces(knots: list[float], values: Float32s | Float64s) -> list[Float64s]:
    wide = values.astype(float)
    edges = zip([-np.inf, *knots], [*knots, np.inf], [knots[0], *knots], strict=True)
    return [wide.clip(low, high) - origin for low, high, origin in edges]


def _fit(
    pieces: list[Float64s],
    traits: list[Float32s],
    linked: Mask,
    counts: Float64s,
    cutoffs: Integers,
) -> Float64s:
    """The pieces' slopes, shrunk to 1, the traits' weights, and the intercept.

    Each cutoff has a level of its own, and the result has the latest's.
    """
    levels = [cutoffs == cutoff for cutoff in np.unique(cutoffs)[:-1]]
    terms = np.stack([*levels, *pieces, *traits], axis=1)
    prior = np.repeat([0.0, 1.0, 0.0], [len(levels), len(pieces), len(traits)])
    weights = fit_weighted(terms, linked, counts / counts[linked].mean(), prior, _RIDGE)
    weights = weights[len(levels) :]
    weights[: len(pieces)] = weights[: len(pieces)].clip(_LEAST_SLOPE)
    return weights
