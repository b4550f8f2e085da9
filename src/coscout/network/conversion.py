"""The co-authorship network as the objects of other libraries."""

from typing import Any, get_args

import numpy as np
import polars as pl

from coscout.choices import NetworkKind
from coscout.corpus import Corpus
from coscout.errors import CoscoutError, whole_number
from coscout.network.coauthors import coauthor_graph
from coscout.network.graph import Graph
from coscout.notebooks import require

_ATTRIBUTES = ("name", "organisation", "country", "papers", "first_year", "last_year")


def as_network(
    corpus: Corpus,
    kind: NetworkKind,
    years: tuple[int, int] | None,
    max_authors: int | None,
    order: pl.Series,
) -> Any:
    """A SciPy matrix with a row for each id of `order`, or a NetworkX graph of those of `years`."""
    if kind not in get_args(NetworkKind):
        raise CoscoutError(f"The kind is {' or '.join(get_args(NetworkKind))}, not {kind!r}.")
    first, last = (whole_number(year, "A year", 0, 9999) for year in years or (0, 9999))
    papers = corpus.published_in(first, last)
    if not papers.any():
        raise CoscoutError(
            f"The project has no papers of {first}-{last}. "
            f"Choose years within {corpus.first_year}-{corpus.last_year}."
        )
    u, v, weights = coauthor_graph(corpus, first, last, max_authors, corpus.visible).edges()
    ids = corpus.ids["author_id"]
    if kind == "scipy":
        rows = ids.replace_strict(order, np.arange(len(order)), default=-1).to_numpy()
        return Graph.from_edges(len(order), rows[u], rows[v], weights).to_scipy()
    graph = require("networkx").Graph()
    people = corpus.people.filter(pl.Series(corpus.papers_of @ papers > 0), hidden=False)
    graph.add_nodes_from(zip(people["author_id"], people[_ATTRIBUTES].to_dicts(), strict=True))
    graph.add_weighted_edges_from(
        zip(ids.gather(u), ids.gather(v), weights.astype(int).tolist(), strict=True)
    )
    return graph
