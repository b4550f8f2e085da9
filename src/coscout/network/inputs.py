"""`link_features` of any network: a file, a table, a SciPy matrix or a NetworkX graph."""

import os
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl
from scipy import sparse

from coscout.errors import CoscoutError, Damaged
from coscout.files.stored import load_frame
from coscout.network.edge_tables import Network, column_roles, from_edges
from coscout.network.features import BETA, LENGTH, check_walks
from coscout.network.graph import Graph
from coscout.network.stream import MOST_PAIRS, feature_blocks

MOST_PAIRS_IN_MEMORY = 100_000_000
_GAPS = dict.fromkeys(("None", "nan", "<NA>"))  # how Python, NumPy and pandas print a missing value


def link_features(network: Any, *, beta: float = BETA, length: int = LENGTH) -> pl.DataFrame:
    """The six features of every pair two hops apart, sorted by `u` and `v`, with u < v.

    `network` is a SciPy sparse matrix, a NetworkX graph, a file's path, or a table of `u`, `v` and
    an optional `weight`: a Polars or pandas frame, a dict of columns, or rows. Direction is
    ignored, repeated edges add their weights, and self-loops are left out. Katz counts walks of up
    to `length` steps, damped by `beta` a step, and PropFlow spreads as far.

    >>> link_features([("ann", "bo"), ("bo", "cy")]).select("u", "v", "jaccard", "propflow").rows()
    [('ann', 'cy', 1.0, 0.5)]
    """
    blocks = link_feature_blocks(network, beta=beta, length=length, most=MOST_PAIRS_IN_MEMORY)
    return pl.concat(blocks, rechunk=False)


def link_feature_blocks(
    network: Any, *, beta: float = BETA, length: int = LENGTH, most: int = MOST_PAIRS
) -> Iterator[pl.DataFrame]:
    """`link_features` in consecutive pieces, in bounded memory. Over `most` pairs are refused."""
    check_walks(beta, length)
    named = _as_network(network)
    return (
        block.with_columns(named.names.gather(block[end]).alias(end) for end in "uv")
        for block in feature_blocks(named.graph, beta, length, most)
    )


def _as_network(network: Any) -> Network:
    if isinstance(network, str | os.PathLike):
        if Path(network).suffix.lower() == ".parquet":
            return _as_network(_read_parquet(Path(network)))
        from coscout.network.edge_files import read_edge_file

        return read_edge_file(Path(network))
    if sparse.issparse(network):
        return _from_matrix(network)
    if hasattr(network, "adjacency") and hasattr(network, "edges"):
        return _from_networkx(network)
    if isinstance(network, np.ndarray) and network.shape == network.shape[::-1]:
        raise CoscoutError(
            "A square array could be a matrix or a list of edges. "
            "Pass scipy.sparse.csr_array(array), or array.tolist()."
        )
    if isinstance(network, pl.LazyFrame):
        network = network.collect()
    if isinstance(network, dict) or hasattr(network, "columns"):
        headings = list(network if isinstance(network, dict) else network.columns)
        columns = [network[heading] for heading in headings]
        return _from_columns(columns, [str(heading) for heading in headings])
    return _from_rows(network)


def _read_parquet(path: Path) -> pl.DataFrame:
    try:
        return load_frame(path)
    except Damaged as error:
        raise CoscoutError(f"{path} cannot be read as Parquet: {error.__cause__}") from None


def _from_matrix(matrix: Any) -> Network:
    if matrix.ndim != 2 or matrix.shape[0] != matrix.shape[1] or matrix.dtype.kind == "c":
        raise CoscoutError(
            f"The matrix must be square and real, not {matrix.dtype} {matrix.shape}."
        )
    if not matrix.nnz:
        return Network(Graph.from_edges(1, [], [], []), pl.Series([0]))
    entries = sparse.coo_array(matrix, dtype=np.float64)
    edges = {"line": entries.row, "u": entries.row, "v": entries.col, "weight": entries.data}
    return from_edges(pl.DataFrame(edges), "The matrix, row")


def _from_networkx(graph: Any) -> Network:
    if len({str(node) for node in graph}) < len(graph):
        raise CoscoutError("Two of the graph's nodes read the same as text. Relabel them.")
    if not graph.number_of_edges():
        return _from_matrix(sparse.csr_array((1, 1)))
    return _from_rows(graph.edges(data="weight", default=1))


def _from_rows(network: Any) -> Network:
    try:
        rows = [() if isinstance(row, str | bytes) else tuple(row) for row in network]
    except TypeError:
        rows = [()]
    if {len(row) for row in rows} not in (set(), {2}, {3}):
        raise CoscoutError(
            "A network is a SciPy sparse matrix, a NetworkX graph, a file, a table, or rows that "
            f"are all (u, v) or all (u, v, weight). This {type(network).__name__} is none of those."
        )
    return _from_columns(list(zip(*rows, strict=True)) or [(), ()], None)


def _from_columns(columns: list[Any], headings: list[str] | None) -> Network:
    roles = column_roles(headings, len(columns), "The table")
    if len({len(columns[at]) for at in roles.values()}) > 1:
        raise CoscoutError("The table's columns differ in length.")
    edges = pl.DataFrame({role: _series(columns[at]) for role, at in roles.items()})
    return from_edges(edges.with_row_index("line", 1), "The table, row")


def _series(values: Any) -> pl.Series:
    """Numbers as they are, and anything else as its text."""
    if isinstance(values, pl.Series) and not values.dtype.is_nested():
        return values
    if isinstance(getattr(values, "dtype", None), np.dtype) and values.dtype.kind in "iufb":
        return pl.Series(np.asarray(values))
    texts = (
        value if isinstance(value, str) else _GAPS.get(str(value), str(value)) for value in values
    )
    return pl.Series(list(texts), dtype=pl.String)
