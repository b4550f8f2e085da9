"""Sensitivity analyses: name ambiguity, very large teams, and evidence beyond topology."""

from collections.abc import Callable, Mapping
from dataclasses import replace

import numpy as np
import polars as pl

from coscout import progress, ranking
from coscout.arrays import Float64s
from coscout.blocks import map_blocks
from coscout.corpus import Corpus
from coscout.models.linear import LEARNERS, cross_validate
from coscout.models.measures import measure
from coscout.study.experiment import (
    Experiment,
    Row,
    Sample,
    SampledExperiment,
    frame,
    with_intervals,
)
from coscout.study.replication import by_productivity

AUTHOR_LIMITS = (10, 25, 100, None)


def by_identity(
    experiment: Experiment, own: pl.DataFrame, name: str, others: Mapping[str, Callable[[], Corpus]]
) -> pl.DataFrame:
    """`by_productivity` under each way of identifying people; `own` is the experiment's."""

    def named(table: pl.DataFrame, identity: str, corpus: Corpus) -> pl.DataFrame:
        return table.select(
            pl.lit(identity).alias("identity"), pl.lit(len(corpus.ids)).alias("people"), pl.all()
        )

    tables = [named(own, name, experiment.corpus)]
    for identity, make in others.items():
        with progress.task(f"Repeating the study with people told by {identity}"):
            corpus = make()
            tables.append(
                named(by_productivity(SampledExperiment(corpus, experiment.plan)), identity, corpus)
            )
    return pl.concat(tables, how="diagonal_relaxed")


def by_author_limit(experiment: Experiment, own: pl.DataFrame) -> pl.DataFrame:
    """Counts and measures as the limit on authors per paper moves; null is no limit."""
    limits = sorted({*AUTHOR_LIMITS, experiment.plan.max_authors}, key=lambda n: n or np.inf)
    # Two limits that leave out equally many papers leave out the same ones.
    known = {int(experiment.over_limit.sum()): own.filter(min_papers=1).to_dicts()}
    rows: list[Row] = []
    with progress.task("Moving the limit on authors per paper", len(limits)) as advance:
        for limit in limits:
            other = SampledExperiment(
                experiment.corpus, replace(experiment.plan, max_authors=limit)
            )
            over = int(other.over_limit.sum())
            if over not in known:
                dense: list[Row] = [{"model": model, "remark": "too dense"} for model in LEARNERS]
                known[over] = dense if other.too_dense else other.results()
            rows += [{"max_authors": limit, "papers_over": over, **row} for row in known[over]]
            advance(1)
    return frame(rows).drop("min_papers")


def beyond_topology(experiment: Experiment, sample: Sample) -> pl.DataFrame:
    """Logistic regression on the six features and the ranker's, kind by kind, at the end of T1."""
    past, pairs = experiment.corpus.until(experiment.plan.t1[1]), experiment.pairs[sample.rows]
    with progress.task("Gathering evidence beyond the network"):
        evidence = ranking.describe_pairs(past, pairs["u"], pairs["v"], experiment.plan.max_authors)
    varying = [column.name for column in evidence if column.min() != column.max()]
    kinds: dict[str, list[str]] = {kind: [] for kind in ranking.EVIDENCE}
    for name in varying:
        # The careers of a pair's two authors are one kind here, since the pair has no direction.
        kinds.get(name.partition(".")[0], kinds["activity"]).append(name)
    added = {"nothing": [], **kinds, "everything": varying}
    trials = {kind: names for kind, names in added.items() if names or kind not in kinds}
    shared = sample, evidence
    scores = map_blocks(_score_with, shared, list(trials.values()), "Adding kinds of evidence")
    resampled = {
        kind: measure(log_odds, sample.labels, sample.ends, experiment.draws)
        for kind, log_odds in zip(trials, scores, strict=True)
    }
    rows: list[Row] = []
    for kind, names in added.items():
        row: Row = {"added": kind, "features": sample.features.shape[1] + len(names)}
        if measures := resampled.get(kind):
            gain = measures["auc"] - resampled["nothing"]["auc"]
            row |= with_intervals({**measures, "auc_gain": gain})
        rows.append({**row, "remark": None if measures else "not in these records"})
    return frame(rows)


def _score_with(shared: tuple[Sample, pl.DataFrame], names: list[str]) -> Float64s:
    sample, evidence = shared
    features = np.column_stack([sample.features, *(evidence[name] for name in names)])
    return cross_validate("logistic", features, sample.labels, sample.folds)
