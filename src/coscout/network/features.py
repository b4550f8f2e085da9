"""All six link features for pairs two hops apart."""

import numpy as np
import polars as pl

from coscout.network.graph import Graph
from coscout.network.katz import katz
from coscout.network.propflow import propflow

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
    there, back = np.split(
        propflow(graph, np.concatenate((u, v)), np.concatenate((v, u)), length), 2
    )
    return pairs.with_columns(
        katz=katz(graph, u, v, beta, length),
        propflow_uv=there,
        propflow_vu=back,
        propflow=(there + back) / 2,
    )
