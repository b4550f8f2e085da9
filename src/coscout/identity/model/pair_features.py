"""The features of a pair of groups, each of which may be a single byline or a whole career."""

from dataclasses import dataclass
from itertools import zip_longest
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from coscout.arrays import Float32s, Int32s, Int64s, Integers, Mask
from coscout.blocks import kernel
from coscout.identity.model.batch import Batch
from coscout.identity.model.blocking import AMBIGUITY, MARKS

Features = dict[str, Float32s]


@dataclass(frozen=True)
class Comparison:
    """Groups `a` and `b`, named by their first rows in `group`, and the features of each pair."""

    group: Int64s
    a: Int64s
    b: Int64s
    features: Features
    conflict: Mask


def compare(batch: Batch, group: Int64s, a: Int64s, b: Int64s) -> Comparison:
    """`a` should be sorted, and be the larger group: its profile is then unpacked only once."""
    compared = np.zeros(len(group), bool)
    compared[a] = compared[b] = True
    rows = np.flatnonzero(compared[group])
    places = group[rows].astype(np.int32), rows.astype(np.int32)
    members = sparse.csr_array((np.ones(len(rows), np.float32), places), shape=(len(group),) * 2)
    features = _overlaps(batch, members, a, b) | _careers(batch, group, a, b)
    conflict = features["paper_shared"] > 0
    for mark, values in zip_longest(MARKS, batch.marks.T):
        held = _extreme(np.maximum, values, group)
        mine, theirs = held[a], held[b]
        both = (mine > 0) & (theirs > 0)
        conflict |= both & (mine != theirs)
        if mark in ("first", "second_initial", "tail"):
            features[f"{mark}_both"] = both.astype(np.float32)
            features[f"{mark}_one"] = ((mine > 0) != (theirs > 0)).astype(np.float32)
    features |= _rivals(batch, group, features["first_both"] > 0, a, b)
    return Comparison(group, a, b, features, conflict)


def _extreme(kind: np.ufunc, values: NDArray[Any], group: Int64s) -> NDArray[Any]:
    """The least or greatest of each group's values, at its first row."""
    extremes = values.copy()
    kind.at(extremes, group, values)
    return extremes


def _overlaps(batch: Batch, members: sparse.csr_array, a: Int64s, b: Int64s) -> Features:
    profiles = members @ batch.items
    starts, items = (x.astype(np.int32, copy=False) for x in (profiles.indptr, profiles.indices))
    mass = members @ batch.mass
    table = _overlap(starts, items, profiles.data, batch.weight, batch.kind, mass, a, b)
    return {
        f"{kind}_{measure}": values
        for kind, measures in zip(batch.kinds, table, strict=True)
        for measure, values in zip(("shared", "most", "unlike"), measures, strict=True)
    }


def _careers(batch: Batch, group: Int64s, a: Int64s, b: Int64s) -> Features:
    def extreme(kind: np.ufunc, trait: str) -> Float32s:
        return _extreme(kind, batch.traits[trait], group)

    size = np.bincount(group, minlength=len(group)).astype(np.float32)
    begins, ends = extreme(np.minimum, "year"), extreme(np.maximum, "year")
    placed = extreme(np.maximum, "own_address")
    # A group is as ambiguous as its fullest name, and a pair as its more ambiguous group.
    fullest = {trait: extreme(np.minimum, trait) for trait in AMBIGUITY}
    return {
        "smaller": np.minimum(size[a], size[b]),
        "larger": np.maximum(size[a], size[b]),
        "years_apart": np.maximum(begins[a] - ends[b], begins[b] - ends[a]),
        "own_addresses": np.minimum(placed[a], placed[b]),
    } | {trait: np.maximum(values[a], values[b]) for trait, values in fullest.items()}


def _rivals(batch: Batch, group: Int64s, both: Mask, a: Int64s, b: Int64s) -> Features:
    """How many groups the pair's names would fit as well, and the pair's share of their bylines."""
    leads = group == np.arange(len(group))
    size = np.bincount(group, minlength=len(group))

    def among(weights: Integers | Mask) -> Float32s:
        by_name, by_block = (np.bincount(key, weights)[key[a]] for key in (batch.name, batch.block))
        return np.where(both, by_name, by_block).astype(np.float32)

    unseen = 2 * batch.traits["common"][a]  # bearers of a common name that a small corpus lacks
    share = (size[a] + size[b]).astype(np.float32) / (among(size) + unseen)
    in_block = np.bincount(batch.block, leads)[batch.block[a]].astype(np.float32)
    return {
        "rivals": among(leads) + unseen,
        "share": np.minimum(share, 1),
        "block_rivals": in_block + unseen,
    }


@kernel
def _overlap(
    starts: Int32s,
    items: Int32s,
    counts: Float32s,
    weight: Float32s,
    kind: Int32s,
    mass: Float32s,
    a: Int64s,
    b: Int64s,
) -> Float32s:
    """By kind of feature, measure and pair.

    `shared` is the weight of the items that both groups have. `most` is the larger of the two
    groups' shares of their mass that lie on those items. `unlike` is 1 - most, or 0 if either group
    has no feature of the kind.
    """
    kinds = mass.shape[1]
    table = np.empty((kinds, 3, len(a)), np.float32)
    sums = np.zeros((kinds, 3), np.float32)
    unpacked = np.zeros(len(weight), np.float32)
    for pair in range(len(a)):
        one, other = a[pair], b[pair]
        if pair == 0 or one != a[pair - 1]:
            for at in range(np.uint32(starts[one]), np.uint32(starts[one + 1])):
                unpacked[np.uint32(items[at])] = counts[at]
        for at in range(np.uint32(starts[other]), np.uint32(starts[other + 1])):
            item = np.uint32(items[at])
            if unpacked[item] > 0:
                sums[kind[item], 0] += weight[item]
                sums[kind[item], 1] += weight[item] * unpacked[item]
                sums[kind[item], 2] += weight[item] * counts[at]
        if pair + 1 == len(a) or one != a[pair + 1]:
            for at in range(np.uint32(starts[one]), np.uint32(starts[one + 1])):
                unpacked[np.uint32(items[at])] = 0
        for k in range(kinds):
            most = max(sums[k, 1] / mass[one, k], sums[k, 2] / mass[other, k]) if sums[k, 0] else 0
            table[k, 0, pair], table[k, 1, pair] = sums[k, 0], most
            table[k, 2, pair] = 1 - most if mass[one, k] * mass[other, k] > 0 else 0
            sums[k, 0] = sums[k, 1] = sums[k, 2] = 0
    return table
