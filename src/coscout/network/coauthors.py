"""The co-authorship network of a span of years."""

from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from coscout.network.graph import Graph

if TYPE_CHECKING:
    from coscout.corpus import Corpus

MAX_AUTHORS = 100


def coauthor_graph(
    corpus: "Corpus",
    first: int | None = None,
    last: int | None = None,
    max_authors: int | None = MAX_AUTHORS,
    among: NDArray[Any] | None = None,
) -> Graph:
    """Link those who share a paper from `first` to `last`, with joint papers as weights.

    Nodes are person numbers. A paper with over `max_authors` authors makes no links (`None` lifts
    the limit). `among`, a mask or person numbers, keeps only the links between those people.
    """
    sizes = np.diff(corpus.bylines.indptr)
    counted = sizes > 1
    if first is not None:
        counted &= corpus.years >= first
    if last is not None:
        counted &= corpus.years <= last
    if max_authors is not None:
        counted &= sizes <= max_authors
    bylines = corpus.bylines[np.flatnonzero(counted)].astype(np.float32)
    bylines.data[:] = among is None
    if among is not None:
        kept = np.zeros(bylines.shape[1], np.bool_)
        kept[among] = True
        bylines.data[:] = kept[bylines.indices]
        bylines.eliminate_zeros()
    return Graph.from_symmetric(bylines.T @ bylines)
