"""The whole study of Yu et al. (2014) on one corpus."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any

import polars as pl

from coscout import progress
from coscout.corpus import Corpus
from coscout.corpus.growth import growth
from coscout.errors import Remedy
from coscout.models.linear import LEARNERS, fit_linear
from coscout.ranking.protocol import MIN_LINKS, enough
from coscout.study import description, replication, robustness, sensitivity
from coscout.study.backtest import Backtest, run_backtest
from coscout.study.experiment import Experiment, Row, frame
from coscout.study.forecast import forecast
from coscout.study.plan import Plan, Unanswerable, refusal
from coscout.years import span

BACKTEST_SAMPLE = 5000


@dataclass(frozen=True)
class Origin:
    """Where the corpus came from, which the corpus itself does not know."""

    identity: str = "own ids"
    left_out: Mapping[str, int] = field(default_factory=dict)  # records, by reason
    without_organisation: int | None = None  # bylines, which the paper's key has only a name for
    synthetic: bool = False
    sources: Mapping[str, str] = field(default_factory=dict)  # file names, by SHA-256 of content
    build: Mapping[str, Any] = field(default_factory=dict)  # the project's settings
    corrections: int = 0  # in force


@dataclass(frozen=True, eq=False, repr=False)
class Study:
    """Each measure has its 95% interval in the columns `_low` and `_high`.

    `precision`, `recall` and `f1` are weighted over both classes, as the paper's are.
    """

    plan: Plan
    origin: Origin
    counts: Row  # authors, new_links, possible_links, and what the candidates leave out
    steps: pl.DataFrame  # what is dropped and what remains at each step
    by_productivity: pl.DataFrame  # Table 2, Figures 1 and 2
    accuracy: pl.DataFrame  # Table 3
    selection: pl.DataFrame  # Table 4, with the nested estimate
    subsets: pl.DataFrame
    single_features: pl.DataFrame  # Figure 3
    weights: pl.DataFrame
    forecast: Row
    forecast_links: pl.DataFrame
    all_candidates: pl.DataFrame
    curves: pl.DataFrame
    forward: pl.DataFrame
    by_identity: pl.DataFrame
    by_author_limit: pl.DataFrame
    beyond_topology: pl.DataFrame
    features: pl.DataFrame  # the labelled sample
    papers: pl.DataFrame  # paper_id, doi, year, authors, window (T1, T2 or none), makes_links
    growth: pl.DataFrame  # by year: papers, authors, newcomers, partial
    degrees: pl.DataFrame  # by window and number of coauthors: people, share_at_least
    backtest: Backtest | None  # at the end of T1

    def __repr__(self) -> str:
        auc = self.accuracy.filter(labels="true", model="logistic")["auc"].item()
        return f"<Study of {span(self.plan.t1)} and {span(self.plan.t2)}: logistic AUC {auc:.3f}>"


def run_study(
    corpus: Corpus,
    plan: Plan,
    origin: Origin | None = None,
    identities: Mapping[str, Callable[[], Corpus]] | None = None,
) -> Study:
    """`identities` makes the same papers' corpus under each other way of identifying people."""
    origin, experiment = origin or Origin(), Experiment(corpus, plan)
    with progress.task("Finding the candidates"):
        _check(experiment)
    # The steps that need the most memory come before those whose large results must be kept.
    backtest = _backtest(corpus, plan)
    with progress.task("Computing the candidates' features"):
        sample = experiment.sample()
    with progress.task("Cross-validating both models"):
        accuracy = replication.accuracy(experiment, sample)
        by_productivity = replication.by_productivity(experiment)
        fits = {model: fit_linear(model, sample.features, sample.labels) for model in LEARNERS}
    selection, subsets = replication.selection(experiment, sample)
    beyond_topology = sensitivity.beyond_topology(experiment, sample)
    with progress.task("Scoring every candidate"):
        all_candidates, curves = robustness.all_candidates(experiment, sample)
        coverage, forward = robustness.coverage(experiment), robustness.forward(experiment, sample)
    with progress.task("Forecasting future links"):
        forecasted, forecast_links = forecast(experiment, fits["logistic"])
    counts = by_productivity.select("authors", "new_links", "possible_links").row(0, named=True)
    return Study(
        plan=plan,
        origin=origin,
        counts=counts | coverage | {"papers_over_limit": int(experiment.over_limit.sum())},
        steps=_steps(experiment, origin, len(sample.rows)),
        by_productivity=by_productivity,
        accuracy=accuracy,
        selection=selection,
        subsets=subsets,
        single_features=replication.single_features(experiment, sample),
        weights=replication.weights(sample, fits),
        forecast=forecasted,
        forecast_links=forecast_links,
        all_candidates=all_candidates,
        curves=curves,
        forward=forward,
        by_identity=sensitivity.by_identity(
            experiment, by_productivity, origin.identity, identities or {}
        ),
        by_author_limit=sensitivity.by_author_limit(experiment, by_productivity),
        beyond_topology=beyond_topology,
        features=replication.feature_table(experiment, sample),
        papers=description.papers_used(corpus, plan),
        growth=growth(corpus),
        degrees=description.degrees(corpus, plan),
        backtest=backtest,
    )


def _check(experiment: Experiment) -> None:
    corpus, t1, t2 = experiment.corpus, span(experiment.plan.t1), span(experiment.plan.t2)
    if not experiment.kept.any():
        raise refusal(corpus, f"Nobody published in both {t1} and {t2}.")
    if experiment.too_dense:
        raise Unanswerable(
            "Papers with many hundreds of authors make the network too dense to study.",
            Remedy.MAX_AUTHORS,
        )
    if not enough(linked := experiment.linked):
        raise refusal(
            corpus,
            f"Of the {len(linked):,} pairs two hops apart in {t1}, {linked.sum() or 'none'} made a "
            f"new link in {t2}. The study needs {MIN_LINKS} that did and {MIN_LINKS} that did not.",
        )


def _steps(experiment: Experiment, origin: Origin, sampled: int) -> pl.DataFrame:
    corpus, limit = experiment.corpus, experiment.plan.max_authors
    papers = len(corpus.papers)
    dropped = {
        ("records", "Records found", papers + sum(origin.left_out.values())): {
            **origin.left_out,
            "outside both windows": int((~experiment.in_windows).sum()),
            **({f"with over {limit} authors": int(experiment.over_limit.sum())} if limit else {}),
        },
        ("people", "People", len(corpus.ids)): {
            "without a paper in T1": int((experiment.productivity == 0).sum()),
            "without a paper in T2": int(((experiment.productivity > 0) & ~experiment.kept).sum()),
        },
        ("pairs", "Pairs two hops apart in T1", len(experiment.linked)): {
            "not drawn for the balanced sample": len(experiment.linked) - sampled
        },
    }
    rows: list[Row] = []
    for (unit, start, remaining), reasons in dropped.items():
        rows.append({"unit": unit, "step": start, "dropped": None, "remaining": remaining})
        for reason, count in reasons.items():
            remaining -= count
            rows.append({"unit": unit, "step": reason, "dropped": count, "remaining": remaining})
    return frame(rows)


def _backtest(corpus: Corpus, plan: Plan) -> Backtest | None:
    try:
        return run_backtest(
            corpus, plan.t1[1], sample=BACKTEST_SAMPLE, max_authors=plan.max_authors, seed=plan.seed
        )
    except Unanswerable:
        return None
