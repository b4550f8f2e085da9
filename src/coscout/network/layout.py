"""A graph renumbered so that a search stays within the processor's caches."""

from dataclasses import dataclass
from weakref import WeakKeyDictionary

import numpy as np

from coscout.arrays import Float64s, UInt32s
from coscout.network.graph import Graph, starts_of


@dataclass(frozen=True)
class Layout:
    """Only the linked nodes, each next to those that see nearly the same part of the network.

    A row keeps its neighbours in the order of their numbers in the graph, as PropFlow needs.
    """

    nodes: UInt32s  # by place: the node's number in the graph
    places: UInt32s  # by node
    edges: tuple[UInt32s, UInt32s]  # starts and neighbours, in places
    shares: Float64s  # by edge: its part of its row's total weight


_layouts: WeakKeyDictionary[Graph, Layout] = WeakKeyDictionary()


def layout_of(graph: Graph) -> Layout:
    """Made once for each graph."""
    if graph not in _layouts:
        nodes = _kindred_order(graph)
        places = np.zeros(graph.size, np.uint32)
        places[nodes] = np.arange(len(nodes))
        rows, degrees = graph.matrix[nodes], graph.degrees[nodes]
        shares = rows.data / np.repeat(graph.row_sums(graph.weights)[nodes], degrees)
        _layouts[graph] = Layout(nodes, places, (starts_of(degrees), places[rows.indices]), shares)
    return _layouts[graph]


def _kindred_order(graph: Graph) -> UInt32s:
    """Sort by the four best-connected among each node and its neighbours."""
    linked = np.flatnonzero(graph.degrees)
    ranks = np.empty(graph.size, np.uint32)
    ranks[np.argsort(~graph.degrees, kind="stable")] = np.arange(graph.size)
    around, keys = ranks[graph.neighbours], [ranks[linked]]
    for _ in range(3):
        keys.append(np.minimum.reduceat(around, graph.starts[linked]))
        around[around == np.repeat(keys[-1], graph.degrees[linked])] = graph.size
    return linked[np.lexsort(np.sort(keys, axis=0)[::-1])].astype(np.uint32)
