"""A backtest's measures: nDCG, hit rate, recall and calibration, with their intervals."""

from collections.abc import Mapping
from dataclasses import dataclass
from itertools import pairwise, permutations

import numpy as np
import polars as pl

from coscout.arrays import Int64s
from coscout.ranking import Recommender
from coscout.ranking.interface import batches
from coscout.study.experiment import Row
from coscout.study.intervals import Estimator
from coscout.study.partnerships import DISTANCES

PAIR = ["person", "candidate"]
MEASURES = ("ndcg", "hit", "recall")
PRODUCTIVITY = {"1": (1, 1), "2–4": (2, 4), "5–9": (5, 9), "10+": (10, np.inf)}
CHANCE_BANDS = (0, 0.005, 0.01, 0.02, 0.05, 0.1, 0.2, 1)
BANDS = [f"{100 * low:g}–{100 * high:g}%" for low, high in pairwise(CHANCE_BANDS)]


@dataclass(frozen=True)
class Trial:
    model: str  # the one that answered, which is a fallback where the past is too short
    description: str
    tallies: pl.DataFrame  # by band and person: suggestions, and the sums of chance and came_true
    partners: pl.DataFrame  # person, distance, found
    people: pl.DataFrame  # those with a new partner, ascending, and their `MEASURES`
    retrieved: pl.DataFrame  # for some of them, the share of their partners that were `scored`


def try_model(
    advisor: Recommender, truth: pl.DataFrame, asked: Int64s, probed: Int64s, top: int
) -> Trial:
    """nDCG is Σ 1 / log₂(rank + 1) over the right suggestions, over its highest possible value."""
    right, tallies = [], []
    for batch in batches(asked, top):
        suggestions = _flag(advisor.suggest(batch, top), truth, "came_true")
        right.append(suggestions.filter("came_true").select(*PAIR, "rank"))
        tallies.append(_tally(suggestions))
    partners = truth.join(pl.concat(right), PAIR, "left", maintain_order="left")
    partners = partners.with_columns(found=pl.col("rank").is_not_null())
    place = pl.int_range(1, pl.len() + 1)
    people = partners.group_by("person", maintain_order=True).agg(
        ndcg=_gain(pl.col("rank")).sum() / _gain(place.filter(place <= top)).sum(),
        hit=pl.col("found").any().cast(pl.Float64),
        recall=pl.col("found").mean(),
    )
    retrieved = (
        _flag(truth.filter(np.isin(truth["person"], probed)), advisor.candidates(probed), "scored")
        .group_by("person", maintain_order=True)
        .agg(pl.col("scored").mean())
    )
    return Trial(advisor.name, advisor.description, pl.concat(tallies), partners, people, retrieved)


def _tally(suggestions: pl.DataFrame) -> pl.DataFrame:
    """A band goes by its place in `BANDS`. Without a chance it is null, and the sum NaN."""
    chance = pl.col("chance")
    band = pl.sum_horizontal(*(chance > low for low in CHANCE_BANDS[1:-1]), ignore_nulls=False)
    return suggestions.group_by("person", band.alias("band"), maintain_order=True).agg(
        chance.fill_null(np.nan).sum(), pl.col("came_true").sum(), suggestions=pl.len()
    )


def _gain(rank: pl.Expr) -> pl.Expr:
    return 1 / (rank + 1).log(2)


def _flag(pairs: pl.DataFrame, among: pl.DataFrame, name: str) -> pl.DataFrame:
    marks = among.select(*PAIR, pl.lit(True).alias(name))
    flagged = pairs.join(marks, PAIR, "left", maintain_order="left")
    return flagged.with_columns(pl.col(name).fill_null(False))


def _means(people: pl.DataFrame, estimator: Estimator) -> Row:
    among = estimator.among(people["person"])
    return {k: v for name in MEASURES for k, v in among.ratio(name, people[name]).items()}


def overall(trial: Trial, paper: Trial, estimator: Estimator) -> Row:
    """`over_paper` is the nDCG as a multiple of the paper's, person by person."""
    scored, probed = (estimator.among(rows["person"]) for rows in (trial.people, trial.retrieved))
    return {
        **_means(trial.people, estimator),
        **probed.ratio("candidate_recall", trial.retrieved["scored"]),
        **scored.ratio("over_paper", trial.people["ndcg"], paper.people["ndcg"], (0, np.inf)),
        "answered_by": trial.model,
        "description": trial.description,
    }


def differences(trials: Mapping[str, Trial], estimator: Estimator) -> list[Row]:
    """Each model's measures less each other's, paired by person."""
    scored = estimator.among(next(iter(trials.values())).people["person"])
    rows: list[Row] = []
    for model, other in permutations(trials, 2):
        rows.append({"model": model, "other": other})
        for name in MEASURES:
            gains = trials[model].people[name] - trials[other].people[name]
            rows[-1] |= scored.ratio(name, gains, limits=(-1, 1))
    return rows


def by_productivity(trial: Trial, papers: Int64s, estimator: Estimator) -> list[Row]:
    rows: list[Row] = []
    for name, (low, high) in PRODUCTIVITY.items():
        people = trial.people.filter((papers >= low) & (papers <= high))
        rows.append({"papers": name, "people": len(people), **_means(people, estimator)})
    return rows


def by_distance(trial: Trial, estimator: Estimator) -> list[Row]:
    rows: list[Row] = []
    for steps, name in DISTANCES.items():
        partners = trial.partners.filter(distance=steps)
        people = partners.group_by("person", maintain_order=True).agg(pl.sum("found"), pl.len())
        found = estimator.among(people["person"]).ratio("found", people["found"], people["len"])
        counts = {"partners": len(partners), "share": len(partners) / len(trial.partners)}
        rows.append({"distance": name, **counts, **found})
    return rows


def calibration(trial: Trial, estimator: Estimator) -> list[Row]:
    """Over everyone asked, whether or not they wrote again. Null for a model without chances."""
    bands = {"all": trial.tallies}
    for place, name in enumerate(BANDS):
        if len(band := trial.tallies.filter(band=place)):
            bands[name] = band
    return [{"band": name, **_stated_and_true(band, estimator)} for name, band in bands.items()]


def _stated_and_true(tallies: pl.DataFrame, estimator: Estimator) -> Row:
    people = tallies.drop("band").group_by("person", maintain_order=True).sum()
    count, among = int(people["suggestions"].sum()), estimator.among(people["person"])
    return {
        "suggestions": count,
        "chance": people["chance"].to_numpy().sum() / count if count else np.nan,
        **among.ratio("came_true", people["came_true"], people["suggestions"]),
    }
