"""The features of all of a network's pairs, in order and in bounded memory.

A pair needs PropFlow from both of its ends, whose searches are far apart in time. Where the pairs
are too many to hold, each search therefore runs once and leaves its values in temporary files,
one for each band of the output.
"""

from collections.abc import Iterable, Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import polars as pl

from coscout import progress
from coscout.arrays import Float64s, UInt32s
from coscout.errors import CoscoutError, Remedy
from coscout.network.features import ends_of, pair_features, with_walks
from coscout.network.graph import Graph
from coscout.network.katz import katz
from coscout.network.local import pair_blocks
from coscout.network.propflow import propflow

MOST_PAIRS = 1_000_000_000
PAIRS_AT_ONCE = 5_000_000
_SPILLED = np.dtype([("pair", np.uint64), ("value", np.float64)])
_KINDS = "katz", "there", "back"


def feature_blocks(graph: Graph, beta: float, length: int, most: int) -> Iterator[pl.DataFrame]:
    """`pair_features` of `two_hop_pairs`, as at least one consecutive piece."""
    _refuse_over(most, _pairs_around_hub(graph))
    bands = _bands(graph)
    first = next(bands)
    if len(first) < PAIRS_AT_ONCE:
        _refuse_over(most, len(first))
        yield pair_features(graph, first, beta, length)
        return
    count, lowest = len(first), [0]
    del first
    with progress.task("Counting pairs"):
        for band in filter(len, bands):
            count, lowest = count + len(band), [*lowest, band["u"][0]]
            _refuse_over(most, count)
    with TemporaryDirectory(prefix="coscout-") as name:
        folder = Path(name)
        _search_all(graph, beta, length, np.array(lowest), folder, 2 * count)
        for number, band in enumerate(filter(len, _bands(graph))):
            yield with_walks(band, *(_collect(folder / f"{kind}-{number}") for kind in _KINDS))


def _pairs_around_hub(graph: Graph) -> int:
    """At least this many pairs share the best-connected node as a neighbour."""
    degree = int(graph.sizes.max(initial=0))
    return degree * (degree - 1) // 2 - graph.edge_count


def _refuse_over(most: int, pairs: int) -> None:
    if pairs > most:
        cause = f"This network has over {most:,} pairs two hops apart, which is the limit here."
        if most < MOST_PAIRS:
            raise CoscoutError(cause, Remedy.IN_PIECES)
        raise CoscoutError(f"{cause} Leave out its largest hubs.")


def _bands(graph: Graph) -> Iterator[pl.DataFrame]:
    return _bundles(pair_blocks(graph, np.arange(graph.height), upwards=True))


def _bundles(blocks: Iterable[pl.DataFrame]) -> Iterator[pl.DataFrame]:
    """Join blocks until they have `PAIRS_AT_ONCE` rows; only the last bundle has fewer."""
    held: list[pl.DataFrame] = []
    for block in blocks:
        held.append(block)
        if sum(map(len, held)) >= PAIRS_AT_ONCE:
            yield pl.concat(held, rechunk=False)
            held = []
    if held:
        yield pl.concat(held, rechunk=False)


def _search_all(
    graph: Graph, beta: float, length: int, lowest: UInt32s, folder: Path, total: int
) -> None:
    blocks = pair_blocks(graph, graph.layout.nodes, upwards=False)
    with progress.task("Searching from every node", total) as advance:
        for bundle in _bundles(block.select("u", "v") for block in blocks):
            u, v = ends_of(bundle)
            flow, up = propflow(graph, [(u, v)], length)[0], u < v
            _spill(folder / "katz", lowest, u[up], v[up], katz(graph, u[up], v[up], beta, length))
            _spill(folder / "there", lowest, u[up], v[up], flow[up])
            _spill(folder / "back", lowest, v[~up], u[~up], flow[~up])
            advance(len(u))


def _spill(stem: Path, lowest: UInt32s, u: UInt32s, v: UInt32s, values: Float64s) -> None:
    """Append each pair's value to the file of its band, given each band's lowest u."""
    bands = np.searchsorted(lowest[1:], u, side="right").astype(np.uint16)
    order = np.argsort(bands, kind="stable")
    entries = np.empty(len(u), _SPILLED)
    entries["pair"], entries["value"] = (u.astype(np.uint64) << 32 | v)[order], values[order]
    cuts = np.cumsum(np.bincount(bands, minlength=len(lowest)))[:-1]
    for number, part in enumerate(np.split(entries, cuts)):
        with Path(f"{stem}-{number}").open("ab") as file:
            file.write(part.data)


def _collect(path: Path) -> Float64s:
    entries = np.fromfile(path, _SPILLED)
    path.unlink()
    values: Float64s = entries["value"][np.argsort(entries["pair"])]
    return values
