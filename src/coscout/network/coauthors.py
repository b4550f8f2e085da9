"""The co-authorship network of a span of years."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from coscout.corpus import Corpus
from coscout.corpus.ties import MAX_AUTHORS, within_limit
from coscout.network.graph import Graph


def coauthor_graph(
    corpus: Corpus,
    first: int | None = None,
    last: int | None = None,
    max_authors: int | None = MAX_AUTHORS,
    among: NDArray[Any] | None = None,
) -> Graph:
    """Link those who share a paper from `first` to `last`, with joint papers as weights.

    Nodes are person numbers. A paper with over `max_authors` authors makes no links (`None` lifts
    the limit). `among`, a mask or person numbers, keeps only the links between those people.
    """
    counted = corpus.published_in(first, last) & within_limit(corpus, max_authors)
    bylines = corpus.bylines[np.flatnonzero(counted)]
    if among is not None:
        kept = np.zeros(bylines.shape[1], np.bool_)
        kept[among] = True
        bylines.data[:] = kept[bylines.indices]
        bylines.eliminate_zeros()
    return Graph.from_symmetric(bylines.T @ bylines)
