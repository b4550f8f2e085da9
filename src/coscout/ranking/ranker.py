"""The default model: retrieve candidates, describe each pair, score it, and give its chance."""

from copy import copy

import numpy as np
import polars as pl
from numpy.typing import ArrayLike

from coscout.arrays import Float32s, Float64s, Mask
from coscout.arrays.csr import ALL, CSR, top_k
from coscout.corpus import Corpus
from coscout.models.listwise import Scorer
from coscout.ranking.calibration import Calibration, Curve
from coscout.ranking.eligibility import Eligible
from coscout.ranking.features import as_table, block_features, columns_of, features_of_pairs
from coscout.ranking.interface import EVIDENCE, Recommender
from coscout.ranking.model import Model
from coscout.ranking.profiles import Profiles
from coscout.ranking.retrieval import Walks, retrieve


class Ranker(Recommender):
    """A pair's score and chance depend neither on filters nor on who else is asked about."""

    def __init__(self, corpus: Corpus, model: Model, profiles: Profiles) -> None:
        super().__init__(corpus, model)
        self._profiles = profiles
        self._names: list[str] = model.parameters["features"]
        self._scorer = Scorer.from_json(model.parameters["scorer"])
        self._order = self._scorer  # which of the two puts a list in order
        self._leaders = model.parameters.get("leaders")
        self._calibration: Calibration | None = None
        if chances := model.parameters.get("chances"):
            self._calibration = Calibration(**chances["calibration"])
            self._curve = Curve(**chances["curve"])

    def for_leaders(self) -> "Ranker":
        """Its order and scores are learned for that list. A pair's chance stays the same."""
        ranker = copy(self)
        ranker._order = Scorer.from_json(self._leaders) if self._leaders else self._scorer
        return ranker

    def rate(self, eligible: Eligible, top: int | None, explain: bool) -> pl.DataFrame:
        walks = Walks.of(self._profiles, eligible.people)
        pairs = retrieve(self._profiles, walks, eligible, top or 0)
        table = as_table(block_features(self._profiles, walks, pairs), self._names)
        scores = self._order.rate(table)
        best = _leading(pairs, scores, top or ALL)
        inputs, scores = self._scorer.standardise(table[best]), scores[best]
        persons = pairs.per_entry(eligible.people)[best]
        rated = pl.DataFrame({"person": persons, "candidate": pairs.columns[best], "score": scores})
        if self._calibration:
            usual = scores if self._order is self._scorer else self._scorer.score(inputs)
            chance = self._chance(inputs, usual)
            rated = rated.with_columns(chance=chance, lift=chance / self._calibration.usual_rate)
        return rated.hstack(self._drivers(inputs, scores)) if explain else rated

    def chances(self, person: int, candidates: ArrayLike) -> Float64s:
        inputs = self._inputs(np.full(np.size(candidates), person), candidates)
        return self._chance(inputs, self._scorer.score(inputs))

    def drivers(self, persons: ArrayLike, candidates: ArrayLike) -> pl.DataFrame:
        """The score less what it would be with no such evidence, or with average activity."""
        inputs = self._inputs(persons, candidates)
        return self._drivers(inputs, self._order.score(inputs))

    def traits(self, persons: ArrayLike) -> Float32s:
        """What a `Calibration` is told of each person."""
        people, rows = np.unique(persons, return_inverse=True)
        return self._inputs(people, people)[:, columns_of("author", self._names)][rows]

    def _inputs(self, persons: ArrayLike, candidates: ArrayLike) -> Float32s:
        features = features_of_pairs(self._profiles, persons, candidates)
        return self._scorer.standardise(as_table(features, self._names))

    def _chance(self, inputs: Float32s, scores: Float32s) -> Float64s:
        if self._calibration is None:
            return np.full(len(scores), np.nan)
        traits = inputs[:, columns_of("author", self._names)]
        return self._curve.chance(self._calibration.log_odds(scores, traits))

    def _drivers(self, inputs: Float32s, scores: Float32s) -> pl.DataFrame:
        nothing = self._scorer.standardise(np.zeros((1, len(self._names)), np.float32))
        nothing[:, columns_of("activity", self._names)] = 0
        raised = {
            kind: scores
            - self._order.score(np.where(columns_of(kind, self._names), nothing, inputs))
            for kind in EVIDENCE
        }
        return pl.DataFrame(raised).cast(pl.Float64)


def _leading(pairs: CSR, scores: Float32s, top: int) -> Mask:
    """The entries with each row's `top` scores, and those that equal the last of them."""
    odds = pairs.with_values(np.exp(scores.clip(-80, 80)))
    leading: Mask = odds.values >= pairs.per_entry(top_k(odds, top).reduce(np.minimum))
    return leading
