"""All six link features for pairs two hops apart."""

from numbers import Real

import polars as pl

from coscout.arrays import Float64s, UInt32s
from coscout.errors import CoscoutError, whole_number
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
LONGEST = 30  # the number of longer walks may not fit in a float


def pair_features(
    graph: Graph, pairs: pl.DataFrame, beta: float = BETA, length: int = LENGTH
) -> pl.DataFrame:
    """Add `katz`, `propflow_uv`, `propflow_vu` and `propflow` to any rows of `two_hop_pairs`.

    `propflow` is the mean of both directions. The cost is a search from each distinct u and v.
    """
    check_walks(beta, length)
    u, v = ends_of(pairs)
    there, back = propflow(graph, [(u, v), (v, u)], length)
    return with_walks(pairs, katz(graph, u, v, beta, length), there, back)


def check_walks(beta: object, length: object) -> None:
    whole_number(length, "The length of walks", 2, LONGEST)
    if isinstance(beta, bool) or not isinstance(beta, Real) or not 0 < float(beta) <= 1:
        raise CoscoutError(f"Katz's beta must be above 0 and at most 1, not {beta!r}.")


def ends_of(pairs: pl.DataFrame) -> tuple[UInt32s, UInt32s]:
    u, v = (pairs[end].cast(pl.UInt32).to_numpy(writable=True) for end in "uv")
    return u, v


def with_walks(
    pairs: pl.DataFrame, walks: Float64s, there: Float64s, back: Float64s
) -> pl.DataFrame:
    return pairs.with_columns(
        katz=walks, propflow_uv=there, propflow_vu=back, propflow=(there + back) / 2
    )
