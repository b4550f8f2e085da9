"""The pairs two hops apart, with the four features that depend only on their neighbours."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import polars as pl
from numpy.typing import ArrayLike

from coscout.arrays import UInt32s, UInt64s
from coscout.blocks import kernel, map_blocks
from coscout.network.graph import Graph, balanced_spans
from coscout.network.simd import trailing_zeros

COLUMNS = ("u", "v", "common_neighbors", "jaccard", "adamic_adar", "preferential_attachment")
WALKS_PER_BLOCK = 1 << 20


def two_hop_pairs(graph: Graph, sources: ArrayLike | None = None) -> pl.DataFrame:
    """The pairs that have a shared neighbour and no edge, with their local features.

    Without `sources`, every pair once, with u < v. With them, every pair whose u is one of them,
    in their order. Either way v ascends within u. With N(u) the neighbours of u and d(u) their
    number, the columns after `u` and `v` are

    - `common_neighbors`: the size of N(u) ∩ N(v);
    - `jaccard`: that, over the size of N(u) ∪ N(v);
    - `adamic_adar`: the sum of 1 / ln d(w) over the shared neighbours w;
    - `preferential_attachment`: d(u) · d(v).
    """
    nodes = np.arange(graph.height) if sources is None else sources
    return pl.concat(pair_blocks(graph, nodes, upwards=sources is None), rechunk=False)


def pair_blocks(graph: Graph, sources: ArrayLike, *, upwards: bool) -> Iterator[pl.DataFrame]:
    """`two_hop_pairs` a few sources at a time; `upwards` keeps only the pairs with u < v."""
    nodes = np.array(sources, np.uint32, ndmin=1)
    # A block clears scratch space for every node, so it must have that much other work to do.
    spans = balanced_spans(graph.two_step_walks[nodes], max(WALKS_PER_BLOCK, 4 * graph.height))
    return map_blocks(_block, (graph, upwards), [nodes[start:stop] for start, stop in spans])


def _block(shared: tuple[Graph, bool], sources: UInt32s) -> pl.DataFrame:
    graph, upwards = shared
    room = int(np.minimum(graph.two_step_walks[sources], graph.height).sum())
    kinds = np.uint32, np.uint32, np.uint32, np.float64, np.float64, np.int64
    columns = tuple(np.empty(room, kind) for kind in kinds)
    found = _find_pairs(graph.starts, graph.columns, sources, upwards, columns)
    for column in columns:
        column.resize(found, refcheck=False)
    return pl.DataFrame(dict(zip(COLUMNS, columns, strict=True)))


@kernel
def _find_pairs(
    starts: UInt32s, neighbours: UInt32s, sources: UInt32s, upwards: bool, columns: tuple[Any, ...]
) -> int:
    us, vs, commons, jaccards, adamic_adars, attachments = columns
    size = len(starts) - 1
    common, adamic_adar = np.zeros(size, np.uint32), np.zeros(size)
    bits, words = np.zeros(size // 64 + 1, np.uint64), np.zeros(size // 4096 + 1, np.uint64)
    reached = np.empty(size, np.uint32)
    found = 0
    for u in sources:
        degree = np.int64(starts[u + 1] - starts[u])
        lowest = np.uint32(u + 1 if upwards else 0)
        for w in neighbours[starts[u] : starts[u + 1]]:
            share = 1 / np.log(np.float64(starts[w + 1] - starts[w]))
            for v in neighbours[starts[w] : starts[w + 1]][::-1]:
                if v < lowest:
                    break
                common[v] += 1
                adamic_adar[v] += share
                bits[v >> 6] |= np.uint64(1) << np.uint64(v & 63)
                words[v >> 12] |= np.uint64(1) << np.uint64((v >> 6) & 63)
        common[u] = 0
        for w in neighbours[starts[u] : starts[u + 1]]:
            common[w] = 0
        for v in reached[: _drain(bits, words, reached)]:
            if common[v]:
                other = np.int64(starts[v + 1] - starts[v])
                us[found], vs[found], commons[found] = u, v, common[v]
                jaccards[found] = common[v] / (degree + other - common[v])
                adamic_adars[found], attachments[found] = adamic_adar[v], degree * other
                found += 1
            common[v], adamic_adar[v] = 0, 0.0
    return found


@kernel
def _drain(bits: UInt64s, words: UInt64s, nodes: UInt32s) -> int:
    """Empty a set of nodes into `nodes`, ascending: much cheaper than sorting them.

    `bits` has a bit for each node, and `words` one for each word of `bits` that is in use.
    """
    count = 0
    for high in range(len(words)):
        while words[high]:
            word = high * 64 + trailing_zeros(words[high])
            words[high] &= words[high] - np.uint64(1)
            left, bits[word] = bits[word], 0
            while left:
                nodes[count] = word * 64 + trailing_zeros(left)
                count += 1
                left &= left - np.uint64(1)
    return count
