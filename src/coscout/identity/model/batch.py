"""Some whole name blocks, with just the features that two of their bylines have in common."""

from dataclasses import dataclass

import numpy as np
from scipy import sparse

from coscout.arrays import Float32s, Int32s, Int64s, Mask
from coscout.blocks import kernel
from coscout.identity.model.features import Feature


@dataclass(frozen=True)
class Bylines:
    """All that the model knows, by byline."""

    features: dict[str, Feature]
    traits: dict[str, Float32s]
    block: Int64s
    name: Int64s  # the same for one family name and first name
    marks: Int64s  # see `link`
    paper: Int64s
    seed: Int64s  # the group that identifiers put it in
    suspect: Mask  # see `strays`


@dataclass(frozen=True)
class Batch:
    """`rows` of `Bylines`, block by block. Everything else is numbered within the batch.

    No item occurs in two blocks. `mass` is each byline's total weight for each of `kinds`,
    including the items that were left out since nobody shares them.
    """

    rows: Int64s
    kinds: tuple[str, ...]
    items: sparse.csr_array
    weight: Float32s
    kind: Int32s
    mass: Float32s
    traits: dict[str, Float32s]
    block: Int64s
    name: Int64s
    marks: Int64s


def make_batch(bylines: Bylines, rows: Int64s) -> Batch:
    block = np.unique(bylines.block[rows], return_inverse=True)[1]
    parts, weights, masses = [], [], []
    for feature in bylines.features.values():
        own = np.full(len(rows), -1) if feature.own is None else feature.own[rows]
        begin, end = (
            feature.items.indptr[feature.of_byline[rows] + k].astype(np.int64) for k in (0, 1)
        )
        starts, items, weight, mass = _shared_items(
            feature.items.indices, begin, end, own, feature.weight, block
        )
        ones = np.ones(len(items), np.float32)
        parts.append(sparse.csr_array((ones, items, starts), shape=(len(rows), len(weight))))
        weights.append(weight)
        masses.append(mass)
    return Batch(
        rows,
        tuple(bylines.features),
        sparse.hstack(parts, format="csr"),
        np.concatenate(weights),
        np.repeat(np.arange(len(parts), dtype=np.int32), [len(weight) for weight in weights]),
        np.stack(masses, axis=1),
        {name: values[rows] for name, values in bylines.traits.items()},
        block,
        np.unique(bylines.name[rows], return_inverse=True)[1],
        bylines.marks[rows],
    )


@kernel
def _shared_items(
    items: Int32s, begin: Int64s, end: Int64s, own: Int64s, weight: Float32s, block: Int64s
) -> tuple[Int32s, Int32s, Float32s, Float32s]:
    """Keep the weighty items that occur twice in a block, numbered anew for each block."""
    # 0 unseen, -1 seen once, else the new number plus 1. Only what a block uses is cleared: all of
    # it for each batch would take time with the square of the corpus.
    number = np.empty(len(weight), np.int32)
    size = np.sum(end - begin)
    starts, kept_items = np.zeros(len(block) + 1, np.int32), np.empty(size, np.int32)
    kept_weight, mass = np.empty(size + 1, np.float32), np.zeros(len(block), np.float32)
    met, stops = np.empty(size, np.uint32), np.zeros(len(block) + 1, np.int64)
    first = found = numbered = kept = 0
    for last in range(len(block)):
        total = np.float32(0)
        for item in items[begin[last] : end[last]]:
            met[found] = item
            counts = (item != own[last]) & (weight[met[found]] > 0)
            total += weight[met[found]] * counts
            number[met[found]] = 0
            found += counts
        mass[last], stops[last + 1] = total, found
        if last + 1 == len(block) or block[last + 1] != block[last]:
            # No branch depends on an item, since the processor could not foresee it.
            for held in met[stops[first] : found]:
                seen = number[held]
                kept_weight[numbered] = weight[held]
                numbered += seen < 0
                number[held] = seen + (seen < 0) * (numbered + 1) - (seen == 0)
            for row in range(first, last + 1):
                for held in met[stops[row] : stops[row + 1]]:
                    kept_items[kept] = number[held] - 1
                    kept += number[held] > 0
                starts[row + 1] = kept
            first = last + 1
    return starts, kept_items[:kept], kept_weight[:numbered], mass
