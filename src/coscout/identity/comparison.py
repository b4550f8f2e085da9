"""The features of a pair of groups, each of which may be a single byline or a whole career."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from coscout.blocks import kernel
from coscout.identity.batch import Batch, Floats, Items
from coscout.identity.grouping import Rows
from coscout.identity.names import MARKS

Features = dict[str, Floats]


@dataclass(frozen=True)
class Comparison:
    """Groups `a` and `b`, named by their first rows in `group`, and the features of each pair."""

    group: Rows
    a: Rows
    b: Rows
    features: Features
    conflict: NDArray[np.bool_]


def compare(batch: Batch, group: Rows, a: Rows, b: Rows) -> Comparison:
    """`a` should be sorted, and be the larger group: its profile is then unpacked only once."""
    rows = np.flatnonzero(np.isin(group, np.concatenate([a, b]), kind="table"))
    places = group[rows].astype(np.int32), rows.astype(np.int32)
    members = sparse.csr_array((np.ones(len(rows), np.float32), places), shape=(len(group),) * 2)
    features = _overlaps(batch, members, a, b) | _careers(batch, group, a, b)
    marks = np.zeros_like(batch.marks)
    np.maximum.at(marks, group[rows], batch.marks[rows])
    mine, theirs = marks[a], marks[b]
    conflict = ((mine != theirs) & (mine > 0) & (theirs > 0)).any(axis=1)
    for mark in ("first", "second_initial", "tail"):
        column = MARKS.index(mark)
        mine_known, theirs_known = mine[:, column] > 0, theirs[:, column] > 0
        features[f"{mark}_both"] = (mine_known & theirs_known).astype(np.float32)
        features[f"{mark}_one"] = (mine_known != theirs_known).astype(np.float32)
    features |= _rivals(batch, group, marks[:, MARKS.index("first")] > 0, a, b)
    return Comparison(group, a, b, features, conflict | (features["paper_shared"] > 0))


def _overlaps(batch: Batch, members: sparse.csr_array, a: Rows, b: Rows) -> Features:
    """For each kind of clue: the weight of the items in common, and the share of each side's
    weight that lies on them. `_unlike` is what even the better covered side lacks, if both have any.
    """
    profiles, mass = members @ batch.items, (members @ batch.mass).T.copy()
    starts, items = (x.astype(np.int32) for x in (profiles.indptr, profiles.indices))
    sums = _sum_shared(starts, items, profiles.data, batch.weight, batch.kind, len(mass), a, b)
    features = {}
    for kind, (shared, of_a, of_b), masses in zip(batch.kinds, sums, mass, strict=True):
        mass_a, mass_b = masses[a], masses[b]
        of_a, of_b = of_a / (mass_a + 1e-9), of_b / (mass_b + 1e-9)
        features[f"{kind}_shared"] = shared
        features[f"{kind}_least"] = np.minimum(of_a, of_b)
        features[f"{kind}_most"] = most = np.maximum(of_a, of_b)
        features[f"{kind}_unlike"] = (1 - most) * (mass_a * mass_b > 0)
    return features


def _careers(batch: Batch, group: Rows, a: Rows, b: Rows) -> Features:
    def extreme(kind: np.ufunc, trait: str) -> Floats:
        values = batch.traits[trait].copy()
        kind.at(values, group, batch.traits[trait])
        return values

    size = np.bincount(group, minlength=len(group)).astype(np.float32)
    begins, ends = extreme(np.minimum, "year"), extreme(np.maximum, "year")
    namesakes, placed = extreme(np.minimum, "namesakes"), extreme(np.maximum, "own_address")
    return {
        "smaller": np.minimum(size[a], size[b]),
        "larger": np.maximum(size[a], size[b]),
        "years_apart": np.maximum(begins[a] - ends[b], begins[b] - ends[a]),
        "namesakes": np.maximum(namesakes[a], namesakes[b]),
        "own_addresses": np.minimum(placed[a], placed[b]),
    } | {trait: batch.traits[trait][a] for trait in ("common", "crowd", "relatives", "initials")}


def _rivals(batch: Batch, group: Rows, named: NDArray[np.bool_], a: Rows, b: Rows) -> Features:
    """How many groups the pair's names would fit as well, and the pair's share of their bylines."""
    leads = group == np.arange(len(group))
    size = np.bincount(group, minlength=len(group))
    both = named[a] & named[b]

    def among(weights: NDArray[np.integer] | NDArray[np.bool_]) -> Floats:
        by_name, by_block = (np.bincount(key, weights)[key[a]] for key in (batch.name, batch.block))
        return np.where(both, by_name, by_block).astype(np.float32)

    share = (size[a] + size[b]).astype(np.float32) / np.maximum(among(size), 1)
    in_block = np.bincount(batch.block, leads)[batch.block[a]].astype(np.float32)
    return {"rivals": among(leads), "share": np.minimum(share, 1), "block_rivals": in_block}


@kernel
def _sum_shared(
    starts: Items,
    items: Items,
    counts: Floats,
    weight: Floats,
    kind: Items,
    kinds: int,
    a: Rows,
    b: Rows,
) -> Floats:
    """By kind and pair, over the items of both: their weight, and that times each side's counts."""
    sums = np.zeros((kinds, 3, len(a)), np.float32)
    unpacked = np.zeros(len(weight), np.float32)
    for pair in range(len(a)):
        if pair == 0 or a[pair] != a[pair - 1]:
            for at in range(starts[a[pair]], starts[a[pair] + 1]):
                unpacked[items[at]] = counts[at]
        for at in range(starts[b[pair]], starts[b[pair] + 1]):
            item = items[at]
            if unpacked[item] > 0:
                sums[kind[item], 0, pair] += weight[item]
                sums[kind[item], 1, pair] += weight[item] * unpacked[item]
                sums[kind[item], 2, pair] += weight[item] * counts[at]
        if pair + 1 == len(a) or a[pair] != a[pair + 1]:
            for at in range(starts[a[pair]], starts[a[pair] + 1]):
                unpacked[items[at]] = 0
    return sums
