"""The Katz index: short walks between two nodes, the longer ones counting less."""

from typing import Any

import numpy as np

from coscout.arrays import Float64s, UInt32s
from coscout.arrays.csr import CSR
from coscout.blocks import kernel
from coscout.network.graph import Graph
from coscout.network.multi_source import LOOK_AHEAD, Searches, clear, search_pairs
from coscout.network.simd import LANES, every_lane, lane_table, plus, prefetch, row_of, set_row


def katz(graph: Graph, u: UInt32s, v: UInt32s, beta: float, length: int) -> Float64s:
    """For pairs two hops apart, the sum for k = 1..length of β^k times their walks of k steps.

    Weights are ignored. Walks are counted before they are scaled, so that a value is the same to
    the last digit from either end and whichever other pairs are asked for.
    """
    scales = float(beta) ** np.arange(1, length + 1)
    shared = graph.layout.transitions, scales
    return search_pairs(_block, shared, graph, [(u, v)], "Counting walks for Katz").ravel()


def _block(shared: tuple[CSR, Float64s], searches: Searches) -> Float64s:
    graph, scales = shared
    return _katz(graph, scales, searches, (lane_table(graph.height), lane_table(graph.height)))


@kernel
def _katz(
    graph: CSR, scales: Float64s, searches: Searches, tables: tuple[Float64s, Float64s]
) -> Float64s:
    sources, (starts, targets, _, _) = searches
    walks, longer = tables
    values = np.zeros(len(targets))
    seen, reached = np.zeros(len(walks), np.uint8), np.empty(len(walks) + 1, np.uint32)
    marked, needed = np.zeros(len(walks), np.uint8), np.empty(len(walks) + 1, np.uint32)
    for first in range(0, len(sources), LANES):
        stop = min(first + LANES, len(sources))
        ends = _list_new(targets[starts[first] : starts[stop]], marked, needed)
        near = _list_neighbours(graph, marked, needed, ends)
        count = _list_new(sources[first:stop], seen, reached)
        for lane in range(stop - first):
            walks[sources[first + lane], lane] = 1
        for step, scale in enumerate(scales):
            left = len(scales) - 1 - step
            # Walks fan out from the sources; the last two steps need only lead to a target.
            if step < 3 or left > 1:
                count = _push(graph, seen, reached, count, walks, longer)
            else:
                _pull(graph, needed[: near if left else ends], walks, longer)
            walks, longer = longer, walks
            for lane in range(stop - first):
                for pair in range(starts[first + lane], starts[first + lane + 1]):
                    values[pair] += scale * walks[targets[pair], lane]
        clear(reached[:count], seen, walks)
        clear(reached[:count], seen, longer)
        for node in needed[:near]:
            marked[node] = 0
    return values


@kernel
def _push(
    graph: CSR, seen: Any, reached: UInt32s, count: int, walks: Float64s, longer: Float64s
) -> int:
    """Move the walks one step on, out of `walks` and into `longer`; gives the nodes reached."""
    starts, neighbours = graph.starts, graph.columns
    tail = np.uint64(count)
    for x in reached[:count]:
        here = row_of(walks, x)
        set_row(walks, x, every_lane(0.0))
        for edge in range(np.uint64(starts[x]), np.uint64(starts[x + 1])):
            y = neighbours[edge]
            set_row(longer, y, plus(row_of(longer, y), here))
            reached[tail] = y
            tail += np.uint64(seen[y] == 0)
            seen[y] = 1
    return int(np.int64(tail))


@kernel
def _pull(graph: CSR, nodes: UInt32s, walks: Float64s, longer: Float64s) -> None:
    """Count into `longer` the walks that reach `nodes` with one more step."""
    starts, neighbours = graph.starts, graph.columns
    for i, x in enumerate(nodes):
        soon = starts[nodes[min(i + LOOK_AHEAD, len(nodes) - 1)]]
        prefetch(neighbours, soon)
        prefetch(neighbours, soon + 16)
        total = every_lane(0.0)
        for edge in range(np.uint64(starts[x]), np.uint64(starts[x + 1])):
            total = plus(total, row_of(walks, neighbours[edge]))
        set_row(longer, x, total)


@kernel
def _list_neighbours(graph: CSR, seen: Any, listed: UInt32s, count: int) -> int:
    """Add the unseen neighbours of `listed[:count]` to the list, and give its new length."""
    starts, neighbours = graph.starts, graph.columns
    tail = np.uint64(count)
    for x in listed[:count]:
        for edge in range(np.uint64(starts[x]), np.uint64(starts[x + 1])):
            y = neighbours[edge]
            listed[tail] = y
            tail += np.uint64(seen[y] == 0)
            seen[y] = 1
    return int(np.int64(tail))


@kernel
def _list_new(nodes: UInt32s, seen: Any, listed: UInt32s) -> int:
    """List each of `nodes` once, and mark it as seen; gives their number."""
    count = np.uint64(0)
    for node in nodes:
        listed[count] = node  # Written either way: a branch here cannot be predicted.
        count += np.uint64(seen[node] == 0)
        seen[node] = 1
    return int(np.int64(count))
