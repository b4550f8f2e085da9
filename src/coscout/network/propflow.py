"""PropFlow: how much of a unit that spreads outwards from one node arrives at another."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from coscout.arrays import Float64s, UInt32s
from coscout.arrays.csr import CSR
from coscout.blocks import kernel
from coscout.network.graph import Graph
from coscout.network.layout import Layout
from coscout.network.multi_source import LOOK_AHEAD, Searches, clear, search_pairs
from coscout.network.simd import (
    LANES,
    every_lane,
    lane_table,
    plus,
    prefetch,
    row_of,
    set_row,
    times,
)

# Nodes deeper than three hops have no neighbour two hops from the source.
DEEPEST = 4
# Row m has 1 in the lanes whose bit is set in m.
LANES_OF_MASK = (np.arange(1 << LANES)[:, None] >> np.arange(LANES) & 1).astype(np.float64)


def propflow(graph: Graph, directions: Sequence[tuple[UInt32s, UInt32s]], length: int) -> Float64s:
    """For pairs two hops apart, the flow from u that arrives at v: a row for each (u, v).

    Start with score(u) = 1 and search breadth first, first in first out, taking neighbours in
    ascending order. Each node less than `length` hops away is expanded once: it adds its score at
    that moment to every neighbour, in proportion to the edges' weights. Flow that reaches a node
    already expanded counts there and goes no further (Lichtenwalter, Lussier and Chawla, 2010).
    """
    shared = graph.layout, min(int(length), DEEPEST)
    return search_pairs(_block, shared, graph, directions, "Spreading PropFlow")


def _block(shared: tuple[Layout, int], searches: Searches) -> Float64s:
    layout, length = shared
    scratch = lane_table(len(layout.nodes)), LANES_OF_MASK
    return _propflow(layout.transitions, layout.nodes, length, searches, scratch)


@kernel
def _propflow(
    graph: CSR,
    numbers: UInt32s,
    length: int,
    searches: Searches,
    scratch: tuple[Float64s, Float64s],
) -> Float64s:
    """Eight searches share one queue, whose entries are a node and a mask of lanes.

    Each lane meets its own entries in just the order of its own search, so the result is exact.
    Where lanes reach a node along the same path, one pass over its edges serves them all.
    """
    sources, (starts, targets, _, _) = searches
    scores, lanes_of_mask = scratch
    room = (len(scores) + 1) * LANES
    queue, masks = np.empty(room, np.uint32), np.empty(room, np.uint8)
    seen, values = np.zeros(len(scores), np.uint8), np.empty(len(targets))
    for first in range(0, len(sources), LANES):
        batch = sources[first : first + LANES]
        done, count = len(batch), _enqueue_first_hop(graph, numbers, batch, seen, queue, masks)
        for _ in range(2, max(length, 3)):
            done, count = count, _enqueue_next_hop(graph, seen, queue, masks, done, count)
        # Flow is left behind beyond the queue's nodes, so a score is cleared before its use.
        clear(queue[:count], seen, scores)
        for lane, source in enumerate(batch):
            scores[source, lane] = 1
        expanded = queue[: done if length == 2 else count]
        _spread(graph, expanded, masks, lanes_of_mask, scores)
        for lane in range(len(batch)):
            for pair in range(starts[first + lane], starts[first + lane + 1]):
                values[pair] = scores[targets[pair], lane]
    return values


@kernel
def _enqueue_first_hop(
    graph: CSR, numbers: UInt32s, batch: UInt32s, seen: Any, queue: UInt32s, masks: Any
) -> int:
    """The sources, then their neighbours merged by their `numbers`; gives the queue's length."""
    starts, neighbours = graph.starts, graph.columns
    cursors = np.empty(len(batch), np.uint32)
    for lane, source in enumerate(batch):
        queue[lane], masks[lane], cursors[lane] = source, 1 << lane, starts[source]
        seen[source] = 1 << lane
    count = len(batch)
    while True:
        lowest, mask = np.uint32(0), 0
        for lane, source in enumerate(batch):
            if cursors[lane] < starts[source + 1]:
                y = neighbours[cursors[lane]]
                if not mask or numbers[y] < numbers[lowest]:
                    lowest, mask = y, 0
                mask |= (y == lowest) << lane
        if not mask:
            return count
        queue[count], masks[count] = lowest, mask
        seen[lowest] |= mask
        count += 1
        for lane in range(len(batch)):
            cursors[lane] += mask >> lane & 1


@kernel
def _enqueue_next_hop(
    graph: CSR, seen: Any, queue: UInt32s, masks: Any, first: int, count: int
) -> int:
    """Add what each lane newly reaches from `queue[first:count]`; gives the queue's length."""
    starts, neighbours = graph.starts, graph.columns
    tail = np.uint64(count)
    for entry in range(first, count):
        x, mask = queue[entry], masks[entry]
        for edge in range(np.uint64(starts[x]), np.uint64(starts[x + 1])):
            y = neighbours[edge]
            known = seen[y]
            # Written either way: a branch here cannot be predicted.
            queue[tail], masks[tail], seen[y] = y, mask & ~known, known | mask
            tail += np.uint64(mask & ~known != 0)
    return int(np.int64(tail))


@kernel
def _spread(
    graph: CSR, queue: UInt32s, masks: Any, lanes_of_mask: Float64s, scores: Float64s
) -> None:
    starts, neighbours, shares, _ = graph
    for entry, x in enumerate(queue):
        soon = starts[queue[min(entry + LOOK_AHEAD, len(queue) - 1)]]
        for offset in range(0, 32, 8):
            prefetch(shares, soon + offset)
            prefetch(neighbours, soon + offset)
        flow = times(row_of(scores, x), row_of(lanes_of_mask, masks[entry]))
        for edge in range(np.uint64(starts[x]), np.uint64(starts[x + 1])):
            y = neighbours[edge]
            set_row(scores, y, plus(row_of(scores, y), times(flow, every_lane(shares[edge]))))
