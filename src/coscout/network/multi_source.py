"""Multi-source search: pairs are grouped by source, so that each source is searched once."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from coscout.arrays import Float64s, UInt32s
from coscout.arrays.csr import CSR
from coscout.arrays.lists import offsets
from coscout.blocks import kernel, map_blocks
from coscout.network.graph import Graph, balanced_spans
from coscout.network.simd import LANES, every_lane, set_row

WALKS_PER_BLOCK = 1 << 19
LOOK_AHEAD = 3  # nodes: how early their edges are asked into the cache

# Sources, and for each a row whose columns are its targets and whose values number the pairs.
Searches = tuple[UInt32s, CSR]


def search_pairs(
    search: Callable[[Any, Searches], Float64s],
    shared: Any,
    graph: Graph,
    directions: Sequence[tuple[UInt32s, UInt32s]],
    label: str | None,
) -> Float64s:
    """A row of values for each of the equally long (sources, targets) in `directions`.

    `search(shared, searches)` gives the values of a block.
    Searches are given as places in the graph's layout, so that nearby ones share their lanes.
    """
    layout, pairs = graph.layout, len(directions[0][0])
    asked = [np.bincount(ends, minlength=graph.height) for ends, _ in directions]
    counts = np.sum(asked, axis=0)[layout.nodes]
    order = np.flatnonzero(counts).astype(np.uint32)
    slots = offsets(counts).astype(np.uint32)
    rows, grouped = np.empty((2, slots[-1]), np.uint32)
    for number, (sources, targets) in enumerate(directions):
        _group(slots, layout.places, sources, targets, number * pairs, rows, grouped)
    wanted = CSR.of(offsets(counts[order]), grouped, rows, len(layout.nodes), np.uint32)
    # A block clears scratch space for every node, so it must have that much other work to do.
    budget = max(WALKS_PER_BLOCK, 2 * len(layout.nodes))
    costs = graph.two_step_walks[layout.nodes[order]]
    costs = np.add.reduceat(costs, np.arange(0, len(order), LANES))
    spans = [(LANES * a, min(LANES * b, len(order))) for a, b in balanced_spans(costs, budget)]
    blocks = [(order[first:stop], wanted.between(first, stop)) for first, stop in spans]
    values = np.empty(len(rows))
    answers = map_blocks(search, shared, blocks, label if len(blocks) > 1 else None)
    for answer, (_, block) in zip(answers, blocks, strict=True):
        values[block.values] = answer
    return values.reshape(len(directions), pairs)


@kernel
def _group(
    slots: UInt32s,
    places: UInt32s,
    sources: UInt32s,
    targets: UInt32s,
    first: int,
    rows: UInt32s,
    grouped: UInt32s,
) -> None:
    """Counting sort: each source's rows from `first` on, and their targets' places, at its slot."""
    for row in range(len(sources)):
        place = places[sources[row]]
        slot = slots[place]
        rows[slot], grouped[slot], slots[place] = first + row, places[targets[row]], slot + 1


@kernel
def clear(nodes: UInt32s, seen: Any, table: Float64s) -> None:
    """Reset scratch space only where it was used: all of it would make the cost quadratic."""
    for node in nodes:
        seen[node] = 0
        set_row(table, node, every_lane(0.0))
