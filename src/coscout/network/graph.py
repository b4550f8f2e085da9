"""An undirected weighted network as sorted adjacency arrays."""

from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy import sparse

from coscout.arrays import Float64s, Mask, UInt32s

# Unsigned, so that Numba leaves out its test for a negative index.


@dataclass(frozen=True, eq=False)
class Graph:
    """Node u's neighbours are `neighbours[starts[u]:starts[u + 1]]`, ascending.

    Every edge stands under both of its ends with one positive weight, and there are no self-loops.
    """

    starts: UInt32s
    neighbours: UInt32s
    weights: Float64s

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
        owners = np.repeat(np.arange(rows.shape[0], dtype=np.int32), np.diff(rows.indptr))
        kept = (rows.indices != owners) & (rows.data != 0)
        return cls(
            starts_of(np.bincount(owners[kept], minlength=rows.shape[0])),
            rows.indices[kept].astype(np.uint32),
            rows.data[kept].astype(np.float64),
        )

    @property
    def size(self) -> int:
        """The number of nodes, linked or not."""
        return len(self.starts) - 1

    @property
    def edge_count(self) -> int:
        return len(self.neighbours) // 2

    @cached_property
    def degrees(self) -> UInt32s:
        return np.diff(self.starts)

    @cached_property
    def matrix(self) -> Any:
        """The weights as a symmetric SciPy CSR array."""
        arrays = self.weights, self.neighbours.view(np.int32), self.starts.view(np.int32)
        return sparse.csr_array(arrays, shape=(self.size, self.size))

    @cached_property
    def two_step_walks(self) -> Float64s:
        """By node, the walks of two steps that leave it: what a look at its pairs costs."""
        return self.row_sums(self.degrees[self.neighbours])

    def row_sums(self, by_edge: NDArray[Any]) -> Float64s:
        """Add up, for each node, a value that is given for every entry of `neighbours`."""
        sums = np.zeros(self.size)
        linked = np.flatnonzero(self.degrees)
        sums[linked] = np.add.reduceat(by_edge, self.starts[linked], dtype=np.float64)
        return sums

    def neighbours_of(self, node: int) -> UInt32s:
        return self.neighbours[self.starts[node] : self.starts[node + 1]]

    def edges(self) -> tuple[UInt32s, UInt32s, Float64s]:
        """Each edge once, as (u, v, weight) with u < v, in ascending order."""
        owners = np.repeat(np.arange(self.size, dtype=np.uint32), self.degrees)
        once = owners < self.neighbours
        return owners[once], self.neighbours[once], self.weights[once]

    def linked(self, u: ArrayLike, v: ArrayLike) -> Mask:
        """Whether each (u[i], v[i]) is an edge."""
        if not np.size(u):
            return np.zeros(0, np.bool_)
        return np.asarray(self.matrix[np.array(u, np.int32), np.array(v, np.int32)] != 0)


def starts_of(lengths: ArrayLike) -> UInt32s:
    """Where each of a run of rows begins, and last where the run ends."""
    return np.concatenate(([0], np.cumsum(lengths, dtype=np.int64))).astype(np.uint32)


def balanced_spans(costs: NDArray[Any], budget: float) -> list[tuple[int, int]]:
    """Cut `range(len(costs))` into (start, stop) blocks that cost about `budget` each."""
    shares = (np.cumsum(costs, dtype=np.float64) - costs) // budget
    cuts = [0, *(np.flatnonzero(np.diff(shares)) + 1).tolist(), len(costs)]
    return list(pairwise(cuts))
