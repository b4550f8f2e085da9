"""Robustness checks: the same models without balanced sampling, and forward in time."""

from dataclasses import replace

import numpy as np
import polars as pl

from coscout.arrays import Float64s, Mask
from coscout.blocks import map_blocks
from coscout.models.linear import (
    LEARNERS,
    fit_folds,
    fit_linear,
    held_out_log_odds,
    prior_shift,
    probability,
)
from coscout.models.measures import Draws, measure
from coscout.network.coauthors import coauthor_graph
from coscout.network.features import ends_of
from coscout.network.local import pair_blocks
from coscout.ranking.protocol import enough
from coscout.study.experiment import (
    Experiment,
    Row,
    Sample,
    SampledExperiment,
    frame,
    with_intervals,
)
from coscout.study.plan import FOLDS
from coscout.years import span

TOPS = (10, 100, 1000)
CURVE_POINTS = 300


def all_candidates(experiment: Experiment, sample: Sample) -> tuple[pl.DataFrame, pl.DataFrame]:
    """Measures and curves when no candidate is sampled away, and no model scores its own rows."""
    folds = experiment.plan.random("unsampled").integers(FOLDS, size=len(experiment.linked))
    folds[sample.rows] = sample.folds
    everything = Sample(
        np.arange(len(folds)), experiment.ends, experiment.features, experiment.linked, folds
    )
    scored = list(map_blocks(_score_all, (sample, everything, experiment.draws), list(LEARNERS)))
    return frame([row for row, _ in scored]), pl.concat(curves for _, curves in scored)


def _score_all(shared: tuple[Sample, Sample, Draws], model: str) -> tuple[Row, pl.DataFrame]:
    sample, everything, draws = shared
    fits = fit_folds(model, sample.features, sample.labels, sample.folds)
    log_odds = held_out_log_odds(fits, everything.features, everything.folds)
    order = np.argsort(-log_odds, kind="stable")
    log_odds, labels, ends = log_odds[order], everything.labels[order], everything.ends[order]
    resampled = measure(log_odds, labels, ends, draws)
    for top in (top for top in TOPS if top <= len(order)):
        counts = draws[ends[:top]].prod(axis=1, dtype=np.float64)
        total = counts.sum(axis=0)
        resampled[f"precision_at_{top}"] = labels[:top] @ counts / np.where(total, total, np.nan)
    row = {
        "model": model,
        "real_rate": labels.mean(),
        "mean_probability": probability(log_odds).mean(),
        "mean_chance": probability(log_odds + prior_shift(labels)).mean(),
        **with_intervals(resampled),
    }
    sampled = np.isin(order, sample.rows, kind="table")
    curves = pl.concat(
        _curve(log_odds[kept], labels[kept]).with_columns(model=pl.lit(model), pairs=pl.lit(name))
        for name, kept in (("sample", sampled), ("all", slice(None)))
    )
    return row, curves


def _curve(falling: Float64s, labels: Mask) -> pl.DataFrame:
    """Points of the ROC and precision-recall curves, evenly spread over both axes."""
    last = np.flatnonzero(np.diff(falling, append=-np.inf))
    hits = np.cumsum(labels)[last]
    recall, alarms = hits / hits[-1], (last + 1 - hits) / (len(labels) - hits[-1])
    at = np.unique(np.searchsorted(recall + alarms, np.linspace(0, 2, CURVE_POINTS)[1:]))
    points = {"false_positive_rate": alarms, "recall": recall, "precision": hits / (last + 1)}
    return pl.DataFrame({name: values[at] for name, values in points.items()})


def forward(experiment: Experiment, sample: Sample) -> pl.DataFrame:
    """Models that learn one window earlier, with T1 as their labels, scored on the whole sample.

    Empty if the corpus does not reach back that far, or had too few links then.
    """
    t1 = experiment.plan.t1
    t0 = max(2 * t1[0] - t1[1] - 1, experiment.corpus.first_year), t1[0] - 1
    earlier = SampledExperiment(experiment.corpus, replace(experiment.plan, t1=t0, t2=t1))
    if earlier.too_dense or not enough(earlier.linked):
        return pl.DataFrame()
    past = earlier.sample()
    rows: list[Row] = []
    for model in LEARNERS:
        log_odds = fit_linear(model, past.features, past.labels).log_odds(sample.features)
        rows.append({"model": model, "t0": span(t0), **experiment.measures(sample, log_odds)})
    return frame(rows)


def coverage(experiment: Experiment) -> Row:
    """What the candidates leave out: links from further apart, and authors who stop publishing."""
    plan, after = experiment.plan, experiment.after
    u, v, _ = after.edges()
    whole = coauthor_graph(experiment.corpus, *plan.t1, plan.max_authors)
    pairs = links = 0
    for block in pair_blocks(whole, np.flatnonzero(whole.sizes), upwards=True):
        pairs += len(block)
        one, other = ends_of(block)
        both = experiment.kept[one] & experiment.kept[other]
        links += int(after.linked(one[both], other[both]).sum())
    return {
        "new_partnerships": int((~experiment.before.linked(u, v)).sum()),
        "possible_links_of_everyone": pairs,
        "new_links_of_everyone": links,
    }
