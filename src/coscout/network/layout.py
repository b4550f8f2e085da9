"""A graph renumbered so that a search stays within the processor's caches."""

from dataclasses import dataclass

import numpy as np

from coscout.arrays import UInt32s
from coscout.arrays.csr import CSR


@dataclass(frozen=True)
class Layout:
    """Only the linked nodes, each next to those that see nearly the same part of the network.

    A row keeps its neighbours in the order of their numbers in the graph, as PropFlow needs.
    """

    nodes: UInt32s  # by place: the node's number in the graph
    places: UInt32s  # by node
    transitions: CSR  # places by places: each edge's part of its row's total weight


def layout_of(graph: CSR) -> Layout:
    nodes = _locality_order(graph)
    places = np.zeros(graph.height, np.uint32)
    places[nodes] = np.arange(len(nodes))
    rows = graph.to_scipy()[nodes]
    shares = rows.data / np.repeat(graph.reduce()[nodes], graph.sizes[nodes])
    return Layout(nodes, places, CSR.of(rows.indptr, places[rows.indices], shares, len(nodes), "d"))


def _locality_order(graph: CSR) -> UInt32s:
    """Sort by the four best-connected among each node and its neighbours."""
    degrees, linked = graph.sizes, np.flatnonzero(graph.sizes)
    ranks = np.empty(graph.height, np.uint32)
    ranks[np.argsort(-degrees, kind="stable")] = np.arange(graph.height)
    around, keys = ranks[graph.columns], [ranks[linked]]
    for _ in range(3):
        keys.append(np.minimum.reduceat(around, graph.starts[linked]))
        around[around == np.repeat(keys[-1], degrees[linked])] = graph.height
    return linked[np.lexsort(np.sort(keys, axis=0)[::-1])].astype(np.uint32)
