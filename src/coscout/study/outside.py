"""Outside models as recommenders: a table of scores, a function that gives one, or an estimator."""

import copy
import inspect
import os
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl

from coscout import ranking
from coscout.errors import CoscoutError, Remedy
from coscout.ranking import Model, Recommender
from coscout.ranking.eligibility import Eligible
from coscout.study.past import Past, described_candidates
from coscout.study.score_tables import Scores, as_score_table, read_score_file, usable_scores

# The finest of the ways in which an estimator may score comes first.
_SCORING_METHODS = ("decision_function", "predict_proba", "predict")


def checked(models: Mapping[str, object]) -> dict[str, object]:
    """The models with their files and tables read, or an error. Call it before long work."""
    if not isinstance(models, Mapping) or not all(isinstance(n, str) and n for n in models):
        raise CoscoutError('Give each outside model a name: models={"mine": ...}.')
    if taken := [name for name in models if name in ranking.MODELS]:
        raise CoscoutError(f"{taken[0]} is one of coscout's models. Give yours another name.")
    return {name: _checked(name, model) for name, model in models.items()}


def _checked(name: str, model: object) -> object:
    if isinstance(model, str | os.PathLike):
        return read_score_file(Path(model).expanduser())
    if isinstance(model, type):
        raise CoscoutError(f"{name} is a class. Give an instance: {model.__name__}().")
    if hasattr(model, "fit") and not any(hasattr(model, each) for each in _SCORING_METHODS):
        raise CoscoutError(f"{name} cannot score: it has none of {', '.join(_SCORING_METHODS)}.")
    return model if hasattr(model, "fit") or callable(model) else as_score_table(model, name)


def recommender(name: str, model: Any, past: Past) -> Recommender:
    """One of the `checked` models, trained on the past if it learns."""
    if hasattr(model, "fit"):
        return EstimatorRecommender(name, model, past)
    if callable(model):
        table = as_score_table(model(past), f"The result of {name}", past.people["author_id"])
        return ScoreRecommender(name, table, past, "a function of the papers up to the cutoff")
    return ScoreRecommender(name, model, past, "outside scores. What they saw is not known here")


class ScoreRecommender(Recommender):
    """Ranks the pairs of a table. Whoever has no row gets no suggestion."""

    def __init__(self, name: str, table: pl.DataFrame, past: Past, origin: str) -> None:
        super().__init__(past.corpus, Model(name, f"Ranked by {origin}.", past.max_authors))
        self.scores: Scores = usable_scores(name, table, past.corpus, past.cutoff)

    def rate(self, eligible: Eligible, top: int | None, explain: bool) -> pl.DataFrame:
        pairs, people = self.scores.pairs, eligible.people
        start, stop = np.searchsorted(pairs["person"].to_numpy(), [people[0], people[-1] + 1])
        near = pairs[int(start) : int(stop)]
        return near.filter(np.isin(near["person"].to_numpy(), people))


class EstimatorRecommender(Recommender):
    """A copy of a scikit-learn estimator, with the ranker's examples, candidates and features.

    One whose `fit` takes `group`, as those of LightGBM's and XGBoost's rankers do, is told the
    size of each list.
    """

    def __init__(self, name: str, estimator: Any, past: Past) -> None:
        description = f"Ranked by {type(estimator).__name__}, trained on the ranker's features."
        super().__init__(past.corpus, Model(name, description, past.max_authors))
        training = past.training
        if training["label"].n_unique() < 2:
            cause = f"The papers up to {past.cutoff} are too few to train {name}."
            raise CoscoutError(cause, Remedy.CUTOFF)
        self._profiles, self._estimator = past.profiles, copy.deepcopy(estimator)
        lists = {}
        if "group" in inspect.signature(estimator.fit).parameters:
            sizes = training.group_by("cutoff", "author_id", maintain_order=True).len()
            lists["group"] = sizes["len"].to_numpy()
        features, labels = training[past.features], training["label"]
        self._estimator.fit(features.to_numpy(writable=True), labels.to_numpy(), **lists)

    def rate(self, eligible: Eligible, top: int | None, explain: bool) -> pl.DataFrame:
        pairs = described_candidates(self._profiles, eligible, top or 0)
        ends, scores = pairs.select("person", "candidate"), np.zeros(0)
        if len(pairs):
            method = next(each for each in _SCORING_METHODS if hasattr(self._estimator, each))
            features = pairs.drop(ends.columns).to_numpy(writable=True)
            found = np.asarray(getattr(self._estimator, method)(features), np.float64)
            scores = found.reshape(len(pairs), -1)[:, -1]  # of two classes, the links'
        if np.isnan(scores).any():
            raise CoscoutError(f"{self.name} gave a score that is not a number.")
        return ends.with_columns(score=scores)
