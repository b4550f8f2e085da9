"""All six link features for pairs two hops apart."""

import numpy as np
import polars as pl

from coscout.blocks import kernel
from coscout.network.graph import Graph, Nodes, Values
from coscout.network.requests import Requests

FEATURES = (
    "common_neighbors",
    "jaccard",
    "adamic_adar",
    "preferential_attachment",
    "katz",
    "propflow",
)
BETA = 0.005
LENGTH = 5


def pair_features(
    graph: Graph, pairs: pl.DataFrame, beta: float = BETA, length: int = LENGTH
) -> pl.DataFrame:
    """Add `katz`, `propflow_uv`, `propflow_vu` and `propflow` to any rows of `two_hop_pairs`."""
    u, v = (pairs[end].to_numpy().astype(np.uint32) for end in "uv")
    asked = Requests.of(graph.size, np.concatenate((u, v)), np.concatenate((v, u)))
    shares = graph.weights / np.repeat(graph.row_sums(graph.weights), graph.degrees)
    katz, flow = np.empty(2 * len(u)), np.empty(2 * len(u))
    katz[asked.rows], flow[asked.rows] = _both(
        graph.starts, graph.neighbours, shares, asked.starts, asked.targets, float(beta), length
    )
    there, back = flow[: len(u)], flow[len(u) :]
    return pairs.with_columns(
        katz=katz[: len(u)], propflow_uv=there, propflow_vu=back, propflow=(there + back) / 2
    )


@kernel
def _both(
    starts: Nodes,
    neighbours: Nodes,
    shares: Values,
    asked: Nodes,
    targets: Nodes,
    beta: float,
    length: int,
) -> tuple[Values, Values]:
    size = len(starts) - 1
    katz, flow = np.empty(len(targets)), np.empty(len(targets))
    score, seen, queue = np.zeros(size), np.full(size, -1), np.empty(size, np.uint32)
    now, then, ends = np.zeros(size), np.zeros(size), np.zeros(length + 2, np.int64)
    for s in range(size):
        if asked[s] == asked[s + 1]:
            continue
        queue[0], seen[s], score[s], head, tail = s, s, 1.0, 0, 1
        ends[0] = 1
        for depth in range(length):
            for x in queue[head:tail]:
                head += 1
                for e in range(starts[x], starts[x + 1]):
                    y = neighbours[e]
                    if seen[y] != s and depth < (length + 1) // 2 + 1 and (depth < 3 or length > 5):
                        seen[y], score[y], queue[tail] = s, 0.0, y
                        tail += 1
                    score[y] += score[x] * shares[e]
            ends[depth + 1] = tail
        for step in range(1, length + 1):
            now[s] += 1
            if step <= 3:
                for x in queue[: ends[step - 1]]:
                    for y in neighbours[starts[x] : starts[x + 1]]:
                        then[y] += beta * now[x]
            else:
                for x in queue[: ends[min(step, length - step + 2)]]:
                    total = 0.0
                    for y in neighbours[starts[x] : starts[x + 1]]:
                        total += now[y]
                    then[x] = beta * total
            for x in queue[:tail]:
                now[x], then[x] = then[x], 0.0
        for i in range(asked[s], asked[s + 1]):
            katz[i], flow[i] = now[targets[i]], score[targets[i]]
        for x in queue[:tail]:
            now[x] = 0.0
    return katz, flow
