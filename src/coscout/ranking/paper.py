"""The two models of Yu et al. (2014), learned from a corpus's own past, as recommenders.

The study keeps only authors who go on publishing, which a recommender cannot know. So these models
learn from the whole network, over as many years as they are later applied to, and their chances
hold for every candidate.
"""

from dataclasses import asdict

import numpy as np
import polars as pl
from numpy.typing import ArrayLike

from coscout.arrays import Float64s, Integers
from coscout.corpus import Corpus
from coscout.corpus.calendar import last_full_year
from coscout.models.linear import LinearModel, fit_linear
from coscout.network import FEATURES, Graph, pair_features, two_hop_pairs
from coscout.network.coauthors import coauthor_graph
from coscout.network.graph import balanced_spans
from coscout.ranking.calibration import TOP, Curve, fit_curve
from coscout.ranking.eligibility import Eligible
from coscout.ranking.interface import HORIZON, Recommender, checked_people
from coscout.ranking.model import Model
from coscout.ranking.protocol import MODEL_NAMES, balanced_rows, enough, feature_matrix
from coscout.years import span

NETWORK_YEARS = 6
# PropFlow searches from every candidate. At the study's five steps each search crosses much of a
# large network, and the ranking is no better for it.
WALK_LENGTH = 3
# Walks of two steps bound the pairs that are held at once. Katz and PropFlow search from both ends
# of each pair, so a few large blocks cost far less than many small ones.
WALKS_AT_ONCE = 8_000_000


def train_paper_model(corpus: Corpus, name: str, max_authors: int | None) -> Model | None:
    """Learn which two-hop pairs linked in the last three full years; None if too few did."""
    last = last_full_year(corpus.field_years)
    cutoff = last - HORIZON
    if cutoff < corpus.first_year:
        return None
    graph, people, pairs = _sample_candidates(
        corpus.until(cutoff), cutoff, max_authors, WALKS_AT_ONCE
    )
    later = coauthor_graph(corpus, cutoff + 1, last, max_authors)
    linked = later.linked(pairs["u"], pairs["v"])
    if not enough(linked):
        return None
    rows = balanced_rows(linked, np.random.default_rng(0))
    features = _features(graph, pairs[rows])
    fitted = fit_linear(name, features, linked[rows])
    scale = fit_linear("logistic", _asinh(fitted.log_odds(features)), linked[rows])

    def top_tens(graph: Graph, pairs: pl.DataFrame) -> pl.DataFrame:
        scores = fitted.log_odds(_features(graph, pairs))
        rated = pairs.with_columns(score=scores, log_odds=scale.log_odds(_asinh(scores)))
        return rated.filter(pl.col("score").rank("ordinal", descending=True).over("u") <= TOP)

    graph, _, pairs = _sample_candidates(
        corpus.until(cutoff), cutoff, max_authors, WALKS_AT_ONCE // 4
    )
    suggested = top_tens(graph, pairs)
    right = later.linked(suggested["u"], suggested["v"])
    graph, today, pairs = _sample_candidates(corpus, last, max_authors, WALKS_AT_ONCE // 4)
    curve = fit_curve(
        suggested.with_columns(linked=right, count=1.0, cutoff=cutoff),
        top_tens(graph, pairs)["log_odds"].to_numpy(),
        (right.sum() + 1) / (len(right) + 2),
    )
    # As a network fills in, people get many more candidates but not many more partners. So today's
    # real rate is taken from the past's links per person, and is at most the past's own.
    rate = min(linked.sum() / people * today / max(len(pairs), 1), linked.mean())
    first = max(cutoff - NETWORK_YEARS + 1, corpus.first_year)
    description = (
        f"Ranked by the {MODEL_NAMES[name]} of Yu et al. on six network features, learned from "
        f"which friends of friends in {span((first, cutoff))} first wrote together "
        f"in {span((cutoff + 1, last))}."
    )
    parameters = {
        "weights": dict(zip(FEATURES, fitted.weights.tolist(), strict=True)),
        "intercept": fitted.intercept,
        "chance_slope": float(scale.weights[0]),
        "chance_intercept": scale.intercept,
        "curve": asdict(curve),
        "usual_rate": float(rate or linked.mean()),
    }
    return Model(name, description, max_authors, parameters)


def _network(corpus: Corpus, year: int, max_authors: int | None) -> Graph:
    return coauthor_graph(corpus, year - NETWORK_YEARS + 1, None, max_authors)


def _sample_candidates(
    corpus: Corpus, year: int, max_authors: int | None, walks: int
) -> tuple[Graph, int, pl.DataFrame]:
    """The recent network, how many active people were drawn within `walks`, and their pairs."""
    graph = _network(corpus, year, max_authors)
    people = np.random.default_rng(0).permutation(corpus.active())
    people = people[np.cumsum(graph.two_step_walks[people]) <= walks]
    pairs = two_hop_pairs(graph, np.sort(people))
    earlier = coauthor_graph(corpus, None, year - NETWORK_YEARS, max_authors)
    return graph, len(people), pairs.filter(~earlier.linked(pairs["u"], pairs["v"]))


def _features(graph: Graph, pairs: pl.DataFrame) -> Float64s:
    return feature_matrix(pair_features(graph, pairs, length=WALK_LENGTH))


def _asinh(log_odds: Float64s) -> Float64s:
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
        self._graph = _network(corpus, last_full_year(corpus.field_years), model.max_authors)
        weights = np.array([model.parameters["weights"][name] for name in FEATURES])
        self._model = LinearModel(weights, model.parameters["intercept"])
        slope = np.array([model.parameters["chance_slope"]])
        self._scale = LinearModel(slope, model.parameters["chance_intercept"])
        self._curve = Curve(**model.parameters["curve"])
        self._usual_rate = model.parameters["usual_rate"]

    def blocks(self, people: Integers) -> list[Integers]:
        spans = balanced_spans(self._graph.two_step_walks[people], WALKS_AT_ONCE)
        return [people[start:stop] for start, stop in spans if stop > start]

    def rate(self, eligible: Eligible, top: int | None, explain: bool) -> pl.DataFrame:
        pairs = two_hop_pairs(self._graph, eligible.people)
        admitted = eligible.admits(eligible.pairs(pairs["u"].to_numpy(), pairs["v"].to_numpy()))
        if top is None:  # only who the candidates are is asked, which takes no search
            return pairs.select(person="u", candidate="v", score=0.0)
        rated = self._score(pairs.filter(admitted))
        rated = rated.filter(pl.col("score").rank("min", descending=True).over("person") <= top)
        chance = self._chance(rated)
        return rated.with_columns(chance=chance, lift=chance / self._usual_rate)

    def chances(self, person: int, candidates: ArrayLike) -> Float64s:
        """NaN for a candidate who is not two hops away, of whom the model knows nothing."""
        wanted = checked_people(candidates, self._graph.height)
        pairs = two_hop_pairs(self._graph, checked_people(person, self._graph.height))
        rated = self._score(pairs.filter(np.isin(pairs["v"].to_numpy(), wanted)))
        chances = np.full(self._graph.height, np.nan)
        chances[rated["candidate"].to_numpy()] = self._chance(rated)
        return chances[wanted]

    def _chance(self, rated: pl.DataFrame) -> Float64s:
        return self._curve.chance(self._scale.log_odds(_asinh(rated["score"].to_numpy())))

    def _score(self, pairs: pl.DataFrame) -> pl.DataFrame:
        log_odds = self._model.log_odds(_features(self._graph, pairs))
        return pairs.select(person="u", candidate="v").with_columns(score=log_odds)
