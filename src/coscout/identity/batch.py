"""Some whole name blocks, with just the clues that two of their bylines have in common."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from coscout.blocks import kernel
from coscout.identity.clues import Clue
from coscout.identity.grouping import Rows

Floats = NDArray[np.float32]
Items = NDArray[np.int32]


@dataclass(frozen=True)
class Bylines:
    """All that the model knows, by byline."""

    clues: dict[str, Clue]
    traits: dict[str, Floats]
    block: Rows
    name: Rows  # the same for one family name and first name
    marks: Rows  # see `link`
    paper: Rows
    seed: Rows  # the group that identifiers put it in


@dataclass(frozen=True)
class Batch:
    """`rows` of `Bylines`, block by block. Everything else is numbered within the batch.

    No item occurs in two blocks. `mass` is each byline's total weight for each of `kinds`,
    including the items that were left out since nobody shares them.
    """

    rows: Rows
    kinds: tuple[str, ...]
    items: sparse.csr_array
    weight: Floats
    kind: Items
    mass: Floats
    traits: dict[str, Floats]
    block: Rows
    name: Rows
    marks: Rows


def make_batch(bylines: Bylines, rows: Rows) -> Batch:
    block = np.unique(bylines.block[rows], return_inverse=True)[1]
    parts, weights, masses = [], [], []
    for clue in bylines.clues.values():
        held = clue.items[clue.of_byline[rows]]
        own = np.full(len(rows), -1) if clue.own is None else clue.own[rows]
        starts, items, weight, mass = _shared_items(
            held.indptr.astype(np.int32), held.indices.astype(np.int32), own, clue.weight, block
        )
        ones = np.ones(len(items), np.float32)
        parts.append(sparse.csr_array((ones, items, starts), shape=(len(rows), len(weight))))
        weights.append(weight)
        masses.append(mass)
    return Batch(
        rows,
        tuple(bylines.clues),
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
    starts: Items, items: Items, own: Rows, weight: Floats, block: Rows
) -> tuple[Items, Items, Floats, Floats]:
    """Keep the weighty items that occur twice in a block, numbered anew for each block."""
    number = np.zeros(len(weight), np.int32)  # 0 unseen, -1 seen once, else the new number plus 1
    new_starts, new_items = np.zeros(len(starts), np.int32), np.empty(len(items), np.int32)
    new_weight, mass = np.empty(len(items), np.float32), np.zeros(len(block), np.float32)
    first = numbered = kept = 0
    while first < len(block):
        end = first
        while end < len(block) and block[end] == block[first]:
            for item in items[starts[end] : starts[end + 1]]:
                if item != own[end] and weight[item] > 0:
                    mass[end] += weight[item]
                    if number[item] < 0:
                        new_weight[numbered] = weight[item]
                        numbered += 1
                        number[item] = numbered
                    elif number[item] == 0:
                        number[item] = -1
            end += 1
        for row in range(first, end):
            for item in items[starts[row] : starts[row + 1]]:
                if item != own[row] and number[item] > 0:
                    new_items[kept] = number[item] - 1
                    kept += 1
            new_starts[row + 1] = kept
        for item in items[starts[first] : starts[end]]:
            number[item] = 0
        first = end
    return new_starts, new_items[:kept], new_weight[:numbered], mass
