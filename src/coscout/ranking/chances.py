"""Turning a score into the chance of a first joint paper within three years."""

from dataclasses import dataclass, replace

import numpy as np
import polars as pl
from numpy.typing import NDArray

from coscout.models.linear import probability
from coscout.ranking.rows import Floats

Doubles = NDArray[np.float64]

TOP = 10
"""The length of the lists for which chances are held to the past."""

# Between these quantiles of the new partners' scores, the log odds rise at a rate of their own.
_KNOTS = (0.3, 0.6, 0.85, 0.96)
_LEAST_SLOPE = 0.05
_RIDGE = 2.0
_YEARLY_WEIGHT = 0.6
_MOST_NEGATIVES = 80_000
# Good advice comes true early: a share s of the three years holds s^0.75 of it.
_ACCRUAL = 0.75


@dataclass(frozen=True)
class Calibration:
    """Log odds = a rising broken line in the score + a linear term in the author's traits.

    The ranker compares only one author's candidates, so it is the second term that says how likely
    the author is to find a new partner at all. `usual_rate` is the chance for an active author and
    a person taken at random.
    """

    knots: list[float]
    weights: list[float]  # the slopes, the traits' weights and the intercept
    usual_rate: float

    def chance(self, scores: Floats, traits: Floats) -> Doubles:
        terms = zip(_terms(self.knots, scores, traits), self.weights, strict=True)
        return probability(sum((term * weight for term, weight in terms), np.zeros(len(scores))))


def calibrate(scores: Floats, traits: Floats, pairs: pl.DataFrame) -> Calibration:
    """Fit to `Examples.pairs`, each counted as all the pairs that it stands for.

    Each cutoff has a level of its own, and the result has the latest's. `levelled` sets today's.
    """
    linked, observed = pairs["linked"].to_numpy(), pairs["observed"].to_numpy()
    counts = pairs.select(_recency() * pl.col("authors") * pl.col("candidates")).to_numpy()[:, 0]
    usual_rate = float(counts[linked].sum() / (counts * observed).sum())
    knots = np.quantile(scores[linked], _KNOTS).tolist()

    stride = -(-len(scores) // _MOST_NEGATIVES)
    kept = linked | (np.arange(len(scores)) % stride == 0)
    counts = (counts * np.where(linked, 1, stride) / counts[linked].mean())[kept]
    cutoffs = pairs["cutoff"].to_numpy()[kept]
    levels = [cutoffs == cutoff for cutoff in np.unique(cutoffs)[:-1]]
    design = np.stack([*levels, *_terms(knots, scores[kept], traits[kept])])
    prior = np.zeros(len(design))
    slopes = slice(len(levels), len(levels) + len(knots) + 1)
    prior[slopes] = 1
    weights = _logistic(design, linked[kept], counts, prior)
    weights[slopes] = weights[slopes].clip(_LEAST_SLOPE)
    return Calibration(knots, weights[len(levels) :].tolist(), usual_rate)


def top_rate(scores: Floats, pairs: pl.DataFrame) -> float:
    """The share of the past's top tens that came true within three years.

    Recent cutoffs count most, though the corpus ends before their three years do.
    """
    author = ("cutoff", "person")
    ranked = pairs.with_columns(score=scores).filter("retrieved").sort("score", descending=True)
    above = (pl.col("candidates").cum_sum() - pl.col("candidates")).over(author)
    right = pl.col("linked") & (above < TOP - 0.5)
    offered = pl.struct(author).is_first_distinct() * TOP * pl.col("observed") ** _ACCRUAL
    weight = _recency() * pl.col("authors")
    hits, chances = ranked.select(hits=weight * right, chances=weight * offered).to_numpy().sum(0)
    return float((hits + 1) / (chances + 2))


def levelled(calibration: Calibration, chances: Doubles, rate: float) -> Calibration:
    """Move all log odds by as much as makes `chances`, those of today's top tens, average `rate`.

    Scores rise as a corpus's history lengthens, but the share of advice that comes true does not.
    """
    log_odds, shift = np.log(chances / (1 - chances).clip(1e-12)), 0.0
    for _ in range(20):
        shift += np.log(rate / probability(log_odds + shift).mean())
    *others, intercept = calibration.weights
    return replace(calibration, weights=[*others, float(intercept + shift)])


def _recency() -> pl.Expr:
    return pl.lit(_YEARLY_WEIGHT) ** (pl.col("cutoff").max() - pl.col("cutoff"))


def _terms(knots: list[float], scores: Floats, traits: Floats) -> list[Doubles]:
    wide = scores.astype(float)
    edges = zip([-np.inf, *knots], [*knots, np.inf], [knots[0], *knots], strict=True)
    pieces = [wide.clip(low, high) - origin for low, high, origin in edges]
    return [*pieces, *traits.astype(float).T, np.ones(len(wide))]


def _logistic(
    design: Doubles, linked: NDArray[np.bool_], counts: Doubles, prior: Doubles
) -> Doubles:
    """Weighted logistic regression by Newton's method, shrunk to `prior` but for the intercept.

    `design` is terms by pairs. Sums go through `einsum`, since BLAS's depend on its threads.
    """
    ridge = np.append(np.full(len(prior) - 1, _RIDGE), 1e-9)
    weights = prior.copy()
    odds = np.exp(np.einsum("t,tp->p", weights, design))
    weights[-1] = np.log(counts[linked].sum() / (counts * odds).sum())
    for _ in range(50):
        chances = probability(np.einsum("t,tp->p", weights, design))
        slope = np.einsum("tp,p->t", design, counts * (chances - linked)) + ridge * (
            weights - prior
        )
        curve = np.einsum("sp,tp->st", design * (counts * chances * (1 - chances)), design)
        step = np.linalg.solve(curve + np.diag(ridge), slope)
        size = np.abs(step).max()
        weights -= step / max(size, 1)
        if size < 1e-3:
            break
    return weights
