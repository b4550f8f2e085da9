"""The paper's own tables and figures."""

from dataclasses import replace
from itertools import cycle

import numpy as np
import polars as pl

from coscout.arrays import Float64s
from coscout.models.design import stratified_folds
from coscout.models.linear import LEARNERS, LinearModel, probability
from coscout.models.wrapper import Subset, select_features
from coscout.network import FEATURES
from coscout.study.experiment import Experiment, Row, Sample, frame
from coscout.study.plan import FOLDS

PRODUCTIVITY_SETS = (1, 5, 10, 25, 50, 100)


def by_productivity(experiment: Experiment) -> pl.DataFrame:
    """Table 2 and Figures 1 and 2: each set with its own balanced sample."""
    return frame(experiment.results(PRODUCTIVITY_SETS))


def accuracy(experiment: Experiment, sample: Sample) -> pl.DataFrame:
    """Table 3: both models on the true labels, and on the same labels shuffled."""
    rng = experiment.plan.random("shuffle")
    labels = rng.permutation(sample.labels)
    shuffled = replace(sample, labels=labels, folds=stratified_folds(labels, FOLDS, rng))
    return frame(
        [
            {"labels": name, **row}
            for name, labelled in (("true", sample), ("shuffled", shuffled))
            for row in experiment.evaluate([(labelled, model) for model in LEARNERS])
        ]
    )


def selection(experiment: Experiment, sample: Sample) -> tuple[pl.DataFrame, pl.DataFrame]:
    """Table 4 with the nested estimate, and the accuracy of every subset."""
    stages: list[Row] = []
    subsets: list[Row] = []
    for model in LEARNERS:
        found = select_features(model, sample.features, sample.labels, sample.folds)
        chosen = {"before": tuple(range(len(FEATURES))), "after": found.best}
        rows = experiment.evaluate([(_only(sample, subset), model) for subset in chosen.values()])
        for (stage, subset), row in zip(chosen.items(), rows, strict=True):
            stages.append({"stage": stage, "features": _names(subset), **row})
        nested = experiment.measures(sample, found.nested_log_odds)
        stages.append({"stage": "nested", "model": model, **nested})
        subsets += [
            {
                "model": model,
                "features": _names(subset),
                "accuracy": right,
                "chosen_in_folds": found.best_without.count(subset),
            }
            for subset, right in zip(found.subsets, found.accuracy.tolist(), strict=True)
        ]
    return frame(stages), frame(subsets)


def single_features(experiment: Experiment, sample: Sample) -> pl.DataFrame:
    """Figure 3: each feature alone."""
    alone = [_only(sample, (feature,)) for feature in range(len(FEATURES))]
    rows = experiment.evaluate([(one, model) for model in LEARNERS for one in alone])
    return frame([{"feature": name, **row} for name, row in zip(cycle(FEATURES), rows)])


def _only(sample: Sample, subset: Subset) -> Sample:
    return replace(sample, features=sample.features[:, subset])


def _names(subset: Subset) -> list[str]:
    return [FEATURES[feature] for feature in subset]


def weights(sample: Sample, fits: dict[str, LinearModel]) -> pl.DataFrame:
    """Each model's log odds per unit of a feature, and per standard deviation in the sample."""
    spread = sample.features.std(axis=0)
    reach = 1.96 * _standard_errors(sample, fits["logistic"])
    rows: list[Row] = []
    for model, fit in fits.items():
        for name, weight, sd, half in zip(FEATURES, fit.weights, spread, reach, strict=True):
            row = {"model": model, "feature": name, "weight": weight, "per_sd": weight * sd}
            if model == "logistic":
                row |= {"per_sd_low": weight * sd - half, "per_sd_high": weight * sd + half}
            rows.append(row)
        rows.append({"model": model, "feature": "intercept", "weight": fit.intercept})
    return frame(rows)


def _standard_errors(sample: Sample, fit: LinearModel) -> Float64s:
    """Of the logistic weights per standard deviation: a sandwich estimate clustered on authors.

    Each pair counts under both of its authors, which errs on the wide side, as resampling does.
    """
    centred = sample.features - sample.features.mean(axis=0)
    spread = centred.std(axis=0)
    design = np.column_stack([centred / np.where(spread > 0, spread, 1), np.ones(len(centred))])
    chance = probability(fit.log_odds(sample.features))
    bread = np.linalg.pinv((design.T * chance * (1 - chance)) @ design)
    influence = (design * (sample.labels - chance)[:, None]) @ bread
    ends = sample.ends.ravel()
    by_author = np.array([np.bincount(ends, column.repeat(2)) for column in influence.T[:-1]])
    return np.asarray(np.linalg.norm(by_author, axis=1))


def feature_table(experiment: Experiment, sample: Sample) -> pl.DataFrame:
    """The labelled sample, with each row's fold, for others to check.

    A hidden person's rows stay, so that the measures can be reproduced, but without their id.
    """
    pairs = experiment.pairs[sample.rows]
    ids = experiment.corpus.ids.select(pl.when(~pl.col("hidden")).then("author_id")).to_series()
    return pairs.select(
        ids.gather(pairs["u"]),
        ids.gather(pairs["v"]).alias("candidate_id"),
        **dict(zip(FEATURES, sample.features.T, strict=True)),
        fold=pl.Series(sample.folds),
        label=pl.Series(sample.labels).cast(pl.Int8),
    ).cast({"common_neighbors": pl.Int64, "preferential_attachment": pl.Int64})
