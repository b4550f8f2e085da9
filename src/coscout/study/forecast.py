"""The links that the logistic weights predict among productive authors."""

import numpy as np
import polars as pl

from coscout.arrays import Float64s, UInt32s
from coscout.models.linear import LinearModel, prior_shift, probability
from coscout.network import FEATURES, Graph
from coscout.network.coauthors import coauthor_graph
from coscout.network.features import ends_of
from coscout.network.katz import katz
from coscout.network.local import pair_blocks
from coscout.network.propflow import propflow
from coscout.study.experiment import Experiment, Row, papers_in
from coscout.study.plan import Plan

FORECAST_PAPERS = 5


def forecast(experiment: Experiment, logistic: LinearModel) -> tuple[Row, pl.DataFrame]:
    """Counts, and the list of the pairs whose probability is at least 0.5.

    `probability` is on the balanced sample's scale, and `chance` at the real rate.
    """
    corpus, plan, linked = experiment.corpus, experiment.plan, experiment.linked
    productive = papers_in(corpus, plan.t1) + papers_in(corpus, plan.t2) >= FORECAST_PAPERS
    graph = coauthor_graph(corpus, plan.t1[0], plan.t2[1], plan.max_authors, productive)
    u, v, log_odds = _log_odds(graph, logistic, plan)
    chance = probability(log_odds + prior_shift(linked))
    predicted = log_odds >= 0
    counts: Row = {
        "authors": int(productive.sum()),
        "possible_links": len(u),
        "predicted_links": int(predicted.sum()),
        "expected_among_predicted": float(chance[predicted].sum()),
        "expected_links": float(chance.sum()),
    }
    ids, visible = corpus.ids["author_id"], corpus.visible
    rows = np.flatnonzero(predicted & visible[u] & visible[v])
    rows = rows[np.argsort(-log_odds[rows], kind="stable")]
    links = {
        "author_id": ids.gather(u[rows]),
        "candidate_id": ids.gather(v[rows]),
        "author": corpus.people["name"].gather(u[rows]),
        "candidate": corpus.people["name"].gather(v[rows]),
        "probability": probability(log_odds[rows]),
        "chance": chance[rows],
    }
    return counts, pl.DataFrame(links)


def _log_odds(graph: Graph, model: LinearModel, plan: Plan) -> tuple[UInt32s, UInt32s, Float64s]:
    """Of every pair two hops apart, summed as the features arrive: their table would be huge."""
    local, (per_walk, per_flow) = LinearModel(model.weights[:4], model.intercept), model.weights[4:]
    blocks = pair_blocks(graph, np.arange(graph.height), upwards=True)
    parts = ((*ends_of(block), local.log_odds(block[FEATURES[:4]].to_numpy())) for block in blocks)
    u, v, log_odds = map(np.concatenate, zip(*parts, strict=True))
    log_odds += per_walk * katz(graph, u, v, plan.beta, plan.length)
    log_odds += per_flow * propflow(graph, [(u, v), (v, u)], plan.length).mean(axis=0)
    return u, v, log_odds
