"""The two models of Yu et al. (2014), learned from a corpus's own past, as recommenders.

The study keeps only authors who go on publishing, which a recommender cannot know. So these models
learn from the whole network, over as many years as they are later applied to, and their chances
hold for every candidate.
"""

import numpy as np
import polars as pl
from numpy.typing import ArrayLike

from coscout.corpus import Corpus
from coscout.models.design import Floats
from coscout.models.linear import LinearModel, fit_linear, prior_shift, probability
from coscout.network import FEATURES, Graph, coauthor_graph, pair_features, two_hop_pairs
from coscout.network.graph import balanced_spans
from coscout.ranking.eligibility import Eligible
from coscout.ranking.interface import HORIZON, Recommender, checked_people
from coscout.ranking.model import Model
from coscout.ranking.protocol import (
    MODEL_NAMES,
    balanced_rows,
    enough,
    feature_matrix,
    last_full_year,
    span,
)
from coscout.ranking.rows import Numbers

NETWORK_YEARS = 6
# PropFlow searches from every candidate. At the study's five steps each search crosses much of a
# large network, and the ranking is no better for it.
WALK_LENGTH = 3
# Walks of two steps bound the pairs that are held at once. Katz and PropFlow search from both ends
# of each pair, so a few large blocks cost far less than many small ones.
WALKS_AT_ONCE = 8_000_000


def train_paper_model(corpus: Corpus, name: str, max_authors: int | None) -> Model | None:
    """Learn which two-hop pairs linked in the last three full years; None if too few did."""
    last = last_full_year(corpus)
    cutoff = last - HORIZON
    if cutoff < corpus.first_year:
        return None
    years = min(NETWORK_YEARS, cutoff - corpus.first_year + 1)
    graph = coauthor_graph(corpus, cutoff - NETWORK_YEARS + 1, cutoff, max_authors)
    rng = np.random.default_rng(0)
    people = rng.permutation(corpus.until(cutoff).active())
    people = people[np.cumsum(graph.two_step_walks[people]) <= WALKS_AT_ONCE]
    pairs = two_hop_pairs(graph, np.sort(people))
    earlier = coauthor_graph(corpus, None, cutoff - NETWORK_YEARS, max_authors)
    pairs = pairs.filter(~earlier.linked(pairs["u"], pairs["v"]))
    linked = coauthor_graph(corpus, cutoff + 1, last, max_authors).linked(pairs["u"], pairs["v"])
    if not enough(linked):
        return None
    rows = balanced_rows(linked, rng)
    features = feature_matrix(pair_features(graph, pairs[rows], length=WALK_LENGTH))
    fitted = fit_linear(name, features, linked[rows])
    scale = fit_linear("logistic", _damped(fitted.log_odds(features)), linked[rows])
    description = (
        f"Ranked by the {MODEL_NAMES[name]} of Yu et al. on six network features, learned from "
        f"which friends of friends in {span((cutoff - years + 1, cutoff))} first wrote together "
        f"in {span((cutoff + 1, last))}."
    )
    parameters = {
        "weights": dict(zip(FEATURES, fitted.weights.tolist(), strict=True)),
        "intercept": fitted.intercept,
        "chance_slope": float(scale.weights[0]),
        "chance_intercept": scale.intercept + prior_shift(linked),
        "usual_rate": float(linked.mean()),
    }
    return Model(name, description, max_authors, parameters)


def _damped(log_odds: Floats) -> Floats:
    """Log odds grow with features that have no bound, and would promise near certainty.

    So chances come from a second fit, to their asinh, which keeps the order of the pairs.
    """
    return np.arcsinh(log_odds)[:, None]


class PaperRecommender(Recommender):
    """Scores the pairs two hops apart in the network of the last six years, by their log odds.

    The lift is the chance over the usual rate among such pairs.
    """

    def __init__(self, corpus: Corpus, model: Model) -> None:
        super().__init__(corpus, model)
        first = last_full_year(corpus) - NETWORK_YEARS + 1
        self._graph: Graph = coauthor_graph(corpus, first, None, model.max_authors)
        weights = np.array([model.parameters["weights"][name] for name in FEATURES])
        self._model = LinearModel(weights, model.parameters["intercept"])
        slope = np.array([model.parameters["chance_slope"]])
        self._scale = LinearModel(slope, model.parameters["chance_intercept"])
        self._usual_rate = model.parameters["usual_rate"]

    def blocks(self, people: Numbers) -> list[Numbers]:
        spans = balanced_spans(self._graph.two_step_walks[people], WALKS_AT_ONCE)
        return [people[start:stop] for start, stop in spans if stop > start]

    def rate(self, eligible: Eligible, top: int | None, explain: bool) -> pl.DataFrame:
        pairs = two_hop_pairs(self._graph, eligible.people)
        admitted = eligible.admits(eligible.pairs(pairs["u"].to_numpy(), pairs["v"].to_numpy()))
        rated = self._score(pairs.filter(admitted))
        if top is not None:
            rated = rated.filter(pl.col("score").rank("min", descending=True).over("person") <= top)
        chance = self._chance(rated)
        return rated.with_columns(chance=chance, lift=chance / self._usual_rate)

    def chances(self, person: int, candidates: ArrayLike) -> Floats:
        """NaN for a candidate who is not two hops away, of whom the model knows nothing."""
        wanted = checked_people(candidates, self._graph.size)
        pairs = two_hop_pairs(self._graph, checked_people(person, self._graph.size))
        rated = self._score(pairs.filter(np.isin(pairs["v"].to_numpy(), wanted)))
        chances = np.full(self._graph.size, np.nan)
        chances[rated["candidate"].to_numpy()] = self._chance(rated)
        return chances[wanted]

    def _chance(self, rated: pl.DataFrame) -> Floats:
        return probability(self._scale.log_odds(_damped(rated["score"].to_numpy())))

    def _score(self, pairs: pl.DataFrame) -> pl.DataFrame:
        features = feature_matrix(pair_features(self._graph, pairs, length=WALK_LENGTH))
        log_odds = self._model.log_odds(features)
        return pairs.select(person="u", candidate="v").with_columns(score=log_odds)
