"""An undirected weighted network as its adjacency matrix."""

from functools import cached_property
from itertools import pairwise
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy import sparse

from coscout.arrays import Float64s, Mask, UInt32s
from coscout.arrays.csr import CSR
from coscout.network.layout import Layout, layout_of


class Graph(CSR):
    """A symmetric matrix with an empty diagonal. A node's row holds its neighbours, ascending.

    Weights are positive, and float64, since PropFlow is held to its reference to 1e-12.
    """

    @classmethod
    def from_edges(cls, size: int, u: ArrayLike, v: ArrayLike, weights: ArrayLike) -> Self:
        """Repeated edges, in either direction, add their weights."""
        edges = sparse.csr_array((weights, (u, v)), shape=(size, size), dtype=np.float64)
        return cls.from_symmetric(edges + edges.T)

    @classmethod
    def from_symmetric(cls, matrix: Any) -> Self:
        """Take a symmetric SciPy matrix, less its diagonal and its stored zeros."""
        rows = sparse.csr_array(matrix)
        rows.sum_duplicates()
        rows.eliminate_zeros()
        return cls.from_scipy(rows, np.float64).off_diagonal()

    @property
    def edge_count(self) -> int:
        return len(self.columns) // 2

    @cached_property
    def two_step_walks(self) -> Float64s:
        """By node, the walks of two steps that leave it: the cost of listing its pairs."""
        return self._replace(values=self.sizes.astype(np.float64)[self.columns]).reduce()

    @cached_property
    def layout(self) -> Layout:
        return layout_of(self)

    def edges(self) -> tuple[UInt32s, UInt32s, Float64s]:
        """Each edge once, as (u, v, weight) with u < v, in ascending order."""
        rows = self.per_entry(np.arange(self.height, dtype=np.uint32))
        once = rows < self.columns
        return rows[once], self.columns[once], self.values[once]

    def linked(self, u: ArrayLike, v: ArrayLike) -> Mask:
        """Whether each (u[i], v[i]) is an edge."""
        if not np.size(u):
            return np.zeros(0, np.bool_)
        return np.asarray(self.to_scipy()[np.array(u, np.int32), np.array(v, np.int32)] != 0)


def balanced_spans(costs: NDArray[Any], budget: float) -> list[tuple[int, int]]:
    """Cut `range(len(costs))` into (start, stop) blocks that cost about `budget` each."""
    shares = (np.cumsum(costs, dtype=np.float64) - costs) // budget
    cuts = [0, *(np.flatnonzero(np.diff(shares)) + 1).tolist(), len(costs)]
    return list(pairwise(cuts))
