"""From a user's table of edges to a graph whose node numbers do not depend on the rows' order."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import polars as pl
import polars.selectors as cs

from coscout import progress
from coscout.errors import CoscoutError
from coscout.network.graph import Graph

_ENDS = [("u", "v"), ("source", "target"), ("from", "to"), ("src", "dst")]
_ENDS += [("fromnodeid", "tonodeid")]
_ENDS += [
    (thing + one, thing + other)
    for thing in ("node", "author", "id", "name", "person", "vertex")
    for one, other in ("12", "ab")
]
_WEIGHTS = ("weight", "weights", "w", "value", "strength", "count", "papers")
_SMALL_INTEGERS = pl.Int8, pl.Int16, pl.Int32, pl.Int64, pl.UInt8, pl.UInt16, pl.UInt32
# What spreadsheets and data frames make of a missing or a long number.
_DAMAGED = r"(?i)^(?:nan|n/?a|null|none|-?inf(?:inity)?|#.*[!?A]|[\d.,]+e[+-]\d+)$"
_INTEGER = r"^[+-]?[0-9]+$"


@dataclass(frozen=True)
class Network:
    """A graph, and the user's name for each of its nodes."""

    graph: Graph
    names: pl.Series


def named_ends(headings: Sequence[str]) -> tuple[int, int] | None:
    """The places of an edge's two ends, if they have usual names."""
    keys = _keys(headings)
    return next(((keys.index(u), keys.index(v)) for u, v in _ENDS if {u, v} <= {*keys}), None)


def column_roles(headings: Sequence[str] | None, width: int, table: str) -> dict[str, int]:
    """The places of `u`, `v` and any `weight`: by name, or else the first three in that order."""
    if headings is None:
        return dict(zip(("u", "v", "weight"), range(width), strict=False))
    keys = _keys(headings)
    weights = [keys.index(name) for name in _WEIGHTS if name in keys]
    others = [at for at, heading in enumerate(headings) if heading and at not in weights]
    ends = named_ends(headings) or others
    if len(ends) != 2 and not (len(ends) == 3 and not weights):
        raise CoscoutError(
            f"{table} has the columns {', '.join(headings[:8])}. "
            "Call an edge's ends u and v, and its weight, if it has one, weight."
        )
    roles = dict(zip(("u", "v", "weight"), (*ends[:2], *weights[:1]), strict=False))
    unused = [
        heading for at, heading in enumerate(headings) if heading and at not in roles.values()
    ]
    if unused and not weights:
        progress.note(
            f"Every edge has weight 1. If `{unused[0]}` holds weights, call that column weight."
        )
    return roles


def from_edges(edges: pl.DataFrame, where: str) -> Network:
    """`edges` has `u`, `v`, perhaps `weight`, and the `line` to quote after `where` in an error.

    Direction is ignored, repeated edges add their weights, and self-loops and edges of weight 0
    are left out. Integer names are numbered in numeric order, before any others.
    """
    if edges.is_empty():
        raise CoscoutError(f"{where.rpartition(',')[0]} has no edges.")
    edges = edges.with_columns((cs.by_name("u", "v") & cs.float()).fill_nan(None))
    ends = _as_names(pl.concat([edges[end].cast(_common_type(edges)) for end in "uv"]))
    _check_ends(ends, pl.concat([edges["line"]] * 2), where)
    names = _in_order(ends.unique())
    numbers = ends.replace_strict(names, pl.int_range(len(names), eager=True)).to_numpy()
    u, v = np.sort(numbers.reshape(2, -1), axis=0)
    weights = _weights(edges, where)
    _note_dropped(int((u == v).sum()), int((weights == 0).sum()))
    if weights.max() > np.finfo(float).max / len(weights):
        raise CoscoutError("The weights are too large to add up. Divide them all by one number.")
    # The sum of repeated edges must not depend on the order of the rows, even in its last digit.
    ordered = pl.DataFrame({"u": u, "v": v, "weight": weights}).sort("u", "v", "weight")
    return Network(Graph.from_edges(len(names), *(column.to_numpy() for column in ordered)), names)


def _keys(headings: Sequence[str]) -> list[str]:
    return [re.sub(r"[\W_]", "", heading).lower() for heading in headings]


def _common_type(edges: pl.DataFrame) -> type[pl.DataType]:
    return pl.Int64 if all(edges[end].dtype in _SMALL_INTEGERS for end in "uv") else pl.String


def _as_names(ends: pl.Series) -> pl.Series:
    """Integers if nothing is lost by that, as with "7" or "7.0" but not "007"; otherwise text."""
    if ends.dtype != pl.String:
        return ends
    whole = ends.str.strip_suffix(".0")
    numbers = whole.cast(pl.Int64, strict=False)
    if numbers.cast(pl.String).equals(whole):
        return numbers
    return (
        ends.str.normalize("NFC").str.replace_all(r"\s+", " ").str.strip_chars().replace("", None)
    )


def _check_ends(ends: pl.Series, lines: pl.Series, where: str) -> None:
    """Refuse gaps, and point out names that are probably not meant to be nodes of their own."""
    if ends.has_nulls():
        line = min(lines.filter(ends.is_null()))
        raise CoscoutError(f"{where} {line} lacks one end of its edge. Is the table cut off?")
    if ends.dtype != pl.String:
        return
    words = ~ends.str.contains(_INTEGER)
    if 0 < words.sum() <= len(ends) / 4:
        damaged = ends.str.contains(_DAMAGED)
        odd = damaged if damaged.any() else words
        found = f"{where} {lines.filter(odd)[0]} has the node {ends.filter(odd)[0]} among numbers."
        if damaged.any():
            raise CoscoutError(f"{found} Write the node's number in full, or delete the edge.")
        progress.note(f"{found} It counts as a name of its own.")
    names = ends.unique().sort()
    keys = names.str.normalize("NFKC").str.to_lowercase().str.strip_chars_end(".")
    if keys.is_duplicated().any():
        alike = names.filter(keys == keys.filter(keys.is_duplicated())[0])
        progress.note(f"{alike[0]!r} and {alike[1]!r} count as different nodes.")


def _in_order(names: pl.Series) -> pl.Series:
    names = names.sort()
    if names.dtype != pl.String:
        return names
    whole = names.str.contains(_INTEGER) & (names.str.len_bytes() < 1000)
    numeric = pl.Series(sorted(names.filter(whole), key=int), dtype=pl.String)
    return pl.concat([numeric, names.filter(~whole)])


def _weights(edges: pl.DataFrame, where: str) -> np.ndarray:
    if "weight" not in edges.columns:
        return np.ones(len(edges))
    written = edges["weight"]
    if written.dtype.is_numeric() or written.dtype == pl.Boolean:
        weights = written.cast(pl.Float64)
    else:
        weights = _with_points(written.cast(pl.String), edges["line"], where)
        weights = weights.cast(pl.Float64, strict=False)
    if len(bad := (~weights.is_finite() | (weights < 0)).fill_null(True).arg_true()):
        value, number = written[bad[0]], weights[bad[0]]
        fault = "negative" if number is not None and number < 0 else "not a finite number"
        fault = "no weight" if value is None else f"the weight {value}, which is {fault}"
        raise CoscoutError(
            f"{where} {edges['line'][bad[0]]} has {fault}. Give every edge a weight above 0, "
            "or leave the column out."
        )
    return weights.to_numpy()


def _with_points(written: pl.Series, lines: pl.Series, where: str) -> pl.Series:
    """Decimal commas as points, unless they might separate thousands."""
    commas = written.str.contains(",", literal=True).fill_null(False)
    if not commas.any():
        return written
    thousands = written.filter(commas).str.contains(r"^[1-9]\d{0,2},\d{3}$").all()
    if thousands or written.str.contains(".", literal=True).any():
        raise CoscoutError(
            f"{where} {lines.filter(commas)[0]} has the weight {written.filter(commas)[0]}, whose "
            "comma may mark decimals or thousands. Write weights as 1234.5."
        )
    return written.str.replace(",", ".", literal=True)


def _note_dropped(loops: int, weightless: int) -> None:
    counts = {"Self-loops": loops, "Edges of weight 0": weightless}
    for kind, count in counts.items():
        if count:
            progress.note(f"{kind} are left out: {count:,}.")
