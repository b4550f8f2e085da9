"""Communities of a small weighted network, few enough to tell apart by colour."""

import numpy as np
from scipy import sparse

from coscout.arrays import Float64s, Int64s

RESTARTS = 3
LEANING = 0.12


def strongest_ties(weights: sparse.csr_array, each: int) -> sparse.csr_array:
    """A symmetric network less the ties that are among the `each` strongest of neither end.

    >>> triangle = sparse.csr_array([[0, 3, 1], [3, 0, 2], [1, 2, 0]])
    >>> strongest_ties(triangle, 1).toarray().tolist()
    [[0, 3, 0], [3, 0, 2], [0, 2, 0]]
    """
    ties = weights.tocoo()
    order = np.lexsort((ties.col, -ties.data, ties.row))
    rows = ties.row[order]
    kept = order[np.arange(len(rows)) - np.searchsorted(rows, rows) < each]
    chosen = sparse.csr_array((ties.data[kept], (ties.row[kept], ties.col[kept])), ties.shape)
    return chosen.maximum(chosen.T).tocsr()


def find_communities(weights: sparse.csr_array, resolution: float = 1) -> Int64s:
    """A number for each node: the best of a few runs of Louvain (Blondel et al., 2008).

    Louvain can leave a community in pieces, so each connected piece gets a number of its own.
    """
    import networkx as nx

    labels = np.arange(weights.shape[0])
    if weights.nnz:
        graph = nx.from_scipy_sparse_array(weights.astype(np.float64))
        runs = (
            nx.community.louvain_communities(graph, resolution=resolution, seed=seed)
            for seed in range(RESTARTS)
        )
        best = max(runs, key=lambda run: nx.community.modularity(graph, run, resolution=resolution))
        for members in best:
            labels[list(members)] = min(members)
    ties = weights.tocoo()
    inside = labels[ties.row] == labels[ties.col]
    own = sparse.csr_array((ties.data[inside], (ties.row[inside], ties.col[inside])), ties.shape)
    return np.asarray(sparse.csgraph.connected_components(own, directed=False)[1], np.int64)


def between(weights: sparse.csr_array, labels: Int64s) -> Float64s:
    """Communities by communities: the summed weight of the ties between them."""
    nodes = np.arange(len(labels))
    members = sparse.csr_array((np.ones(len(labels)), (labels, nodes)))
    return np.asarray((members @ weights @ members.T).toarray())


def fewer_communities(
    weights: sparse.csr_array, labels: Int64s, worth: Float64s, most: int, least: int
) -> Int64s:
    """At most `most` communities of `least` nodes or more, numbered by their nodes' summed `worth`.

    The community that leans most on a weightier one joins it, if that has `LEANING` of its ties.
    When none does, the one of least worth is given up, and its nodes get -1.
    """
    labels = np.unique(labels, return_inverse=True)[1]
    ties, sizes = between(weights, labels), np.bincount(labels)
    worth = np.asarray(np.bincount(labels, worth), np.float64)
    while True:
        alive = np.flatnonzero(sizes)
        small = alive[sizes[alive] < least]
        movers = small if len(small) else alive if len(alive) > most else alive[:0]
        if not len(movers):
            break
        shares = ties[movers] / np.maximum(ties[movers].sum(axis=1, keepdims=True), 1e-12)
        shares *= (sizes > 0) & ((worth >= worth[movers, None]) | (len(small) > 0))
        shares[np.arange(len(movers)), movers] = 0
        row, host = np.unravel_index(np.argmax(shares), shares.shape)
        if shares[row, host] >= LEANING:
            mover = movers[row]
            labels[labels == mover] = host
            for sums in (sizes, worth, ties, ties.T):
                sums[host] += sums[mover]
                sums[mover] = 0
        else:
            lost = small if len(small) else movers[[np.argmin(worth[movers])]]
            labels[np.isin(labels, lost)] = -1
            sizes[lost] = worth[lost] = 0
    ranks = np.argsort(np.argsort(-worth, kind="stable"))
    return np.where(labels < 0, -1, ranks[labels])
