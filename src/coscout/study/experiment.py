"""One run of the paper's protocol: authors, candidates, features, samples and their measures."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import product

import numpy as np
import polars as pl

from coscout.arrays import Float64s, Int64s, Mask
from coscout.blocks import map_blocks
from coscout.corpus import Corpus
from coscout.corpus.ties import within_limit
from coscout.models.design import stratified_folds
from coscout.models.linear import LEARNERS, cross_validate
from coscout.models.measures import Draws, Ends, draw_authors, interval, measure
from coscout.network import Graph, pair_features, two_hop_pairs
from coscout.network.coauthors import coauthor_graph
from coscout.ranking.protocol import balanced_rows, enough, feature_matrix
from coscout.study.plan import FOLDS, Plan
from coscout.years import Years

# A paper with n of the study's authors makes n³ walks of two steps: about 1,250 is the most.
MAX_WALKS = 2e9

Row = dict[str, object]


def papers_in(corpus: Corpus, years: Years) -> Int64s:
    """By person, their papers in these years."""
    return np.asarray(corpus.papers_of @ corpus.published_in(*years).astype(np.float32), np.int64)


def with_intervals(resampled: dict[str, Float64s]) -> Row:
    """Each measure as the columns `name`, `name_low` and `name_high`."""
    return {
        name + suffix: value
        for name, values in resampled.items()
        for suffix, value in zip(("", "_low", "_high"), interval(values), strict=True)
    }


def frame(rows: list[Row]) -> pl.DataFrame:
    """Rows as a table, with nulls for what a row lacks."""
    return pl.DataFrame(rows, infer_schema_length=None).fill_nan(None)


@dataclass(frozen=True, eq=False)
class Sample:
    """Balanced rows of an experiment's candidates, dealt into folds."""

    rows: Int64s
    ends: Ends
    features: Float64s
    labels: Mask
    folds: Int64s


@dataclass(frozen=True, eq=False)
class Experiment:
    """Each step is computed when first needed, and once."""

    corpus: Corpus
    plan: Plan

    @cached_property
    def productivity(self) -> Int64s:
        """By person, their papers in T1."""
        return papers_in(self.corpus, self.plan.t1)

    @cached_property
    def kept(self) -> Mask:
        """By person, whether they published in both windows."""
        return (self.productivity > 0) & (papers_in(self.corpus, self.plan.t2) > 0)

    @cached_property
    def over_limit(self) -> Mask:
        """By paper, whether it lies in a window and has too many authors to make links."""
        return self.in_windows & ~within_limit(self.corpus, self.plan.max_authors)

    @cached_property
    def in_windows(self) -> Mask:
        return self.corpus.published_in(*self.plan.t1) | self.corpus.published_in(*self.plan.t2)

    @property
    def too_dense(self) -> bool:
        sizes = self.corpus.bylines @ self.kept.astype(np.float64)
        return bool((sizes[self.in_windows & ~self.over_limit] ** 3).sum() > MAX_WALKS)

    def network(self, years: Years) -> Graph:
        return coauthor_graph(self.corpus, *years, self.plan.max_authors, self.kept)

    @cached_property
    def before(self) -> Graph:
        return self.network(self.plan.t1)

    @cached_property
    def after(self) -> Graph:
        return self.network(self.plan.t2)

    @cached_property
    def pairs(self) -> pl.DataFrame:
        """The candidates: u < v, and their four local features."""
        return two_hop_pairs(self.before)

    @cached_property
    def features(self) -> Float64s:
        """Candidates by the six features."""
        return self._search(self.pairs)

    def features_of(self, rows: Int64s) -> Float64s:
        return self.features[rows]

    def _search(self, pairs: pl.DataFrame) -> Float64s:
        return feature_matrix(pair_features(self.before, pairs, self.plan.beta, self.plan.length))

    @cached_property
    def linked(self) -> Mask:
        """By candidate, whether the two share a paper in T2."""
        return self.after.linked(self.pairs["u"], self.pairs["v"])

    @cached_property
    def draws(self) -> Draws:
        return draw_authors(int(self.kept.sum()), self.plan.random("intervals"))

    @cached_property
    def ends(self) -> Ends:
        ends: Ends = (np.cumsum(self.kept, dtype=np.int32) - 1)[self.pairs["u", "v"].to_numpy()]
        return ends

    def members(self, papers: int) -> Int64s:
        """The candidates of which at least one author has so many papers in T1."""
        productive = self.productivity[self.kept] >= papers
        return np.flatnonzero(productive[self.ends[:, 0]] | productive[self.ends[:, 1]])

    def sample(self, papers: int = 1) -> Sample:
        """The balanced sample of `members(papers)`, which must be `enough`."""
        return self._samples({papers: self.members(papers)})[papers]

    def _samples(self, sets: Mapping[int, Int64s]) -> dict[int, Sample]:
        """A sample from the members of each set, with the features of all fetched at once."""
        drawn = {}
        for papers, members in sets.items():
            rng = self.plan.random(f"sample {papers}")
            rows = members[balanced_rows(self.linked[members], rng)]
            drawn[papers] = rows, stratified_folds(self.linked[rows], FOLDS, rng)
        if not drawn:
            return {}
        needed = np.unique(np.concatenate([rows for rows, _ in drawn.values()]))
        features = self.features_of(needed)
        return {
            papers: Sample(
                rows, self.ends[rows], features[needed.searchsorted(rows)], self.linked[rows], folds
            )
            for papers, (rows, folds) in drawn.items()
        }

    def measures(self, sample: Sample, log_odds: Float64s) -> Row:
        return with_intervals(measure(log_odds, sample.labels, sample.ends, self.draws))

    def evaluate(self, trials: Sequence[tuple[Sample, str]]) -> list[Row]:
        """The measures of each model on its sample, under cross-validation."""
        return list(map_blocks(_evaluate, self.draws, trials))

    def results(self, sets: Sequence[int] = (1,)) -> list[Row]:
        """By productivity set and model: the counts and, unless it has too few, the measures."""
        members = {papers: self.members(papers) for papers in sets}
        samples = self._samples({n: own for n, own in members.items() if enough(self.linked[own])})
        trials = list(product(samples, LEARNERS))
        measured = self.evaluate([(samples[papers], model) for papers, model in trials])
        measures = dict(zip(trials, measured, strict=True))
        return [
            {
                "min_papers": papers,
                "authors": int((self.productivity[self.kept] >= papers).sum()),
                "new_links": int(self.linked[members[papers]].sum()),
                "possible_links": len(members[papers]),
                **measures.get((papers, model), {"model": model}),
                "remark": None if papers in samples else "too few",
            }
            for papers, model in product(sets, LEARNERS)
        ]


class SampledExperiment(Experiment):
    """An experiment of which only samples are used, so that only their pairs get features."""

    def features_of(self, rows: Int64s) -> Float64s:
        return self._search(self.pairs[rows])


def _evaluate(draws: Draws, trial: tuple[Sample, str]) -> Row:
    sample, model = trial
    log_odds = cross_validate(model, sample.features, sample.labels, sample.folds)
    return {"model": model, **with_intervals(measure(log_odds, sample.labels, sample.ends, draws))}
