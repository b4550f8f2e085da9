"""Which bylines are worth comparing: a fixed number for each, however crowded its name."""

import numpy as np

from coscout.arrays import Float32s, Int32s, Int64s
from coscout.blocks import kernel
from coscout.identity.model.batch import Batch

NEIGHBOURS = 10
# How many earlier holders of an item are looked at.
LOOK_BACK = 8
# How much an item of each kind says for a neighbour, times its own weight.
PULL = {
    "email": 30,
    "openalex_id": 30,
    "inferred_orcid": 30,
    "coauthor_names": 4,
    "coauthor_initials": 4,
    "organisation": 3,
    "address": 1,
    "city": 1,
    "references": 0.5,
    "words": 0.3,
    "spelling": 0.3,
    "venues": 0.3,
}


def neighbours(batch: Batch) -> tuple[Int64s, Int64s]:
    """Pair each byline with the earlier ones of its block that share most and do not conflict."""
    pull = np.array([PULL.get(kind, 0) for kind in batch.kinds], np.float32)
    starts, items = (x.astype(np.int32) for x in (batch.items.indptr, batch.items.indices))
    return _neighbours(starts, items, pull[batch.kind] * batch.weight, batch.block, batch.marks)


@kernel
def _neighbours(
    starts: Int32s, items: Int32s, pull: Float32s, block: Int64s, marks: Int64s
) -> tuple[Int64s, Int64s]:
    count = len(block)
    holders = np.empty((len(pull), LOOK_BACK), np.int32)  # each item's latest rows, in a ring
    held = np.zeros(len(pull), np.int32)
    score, met = np.zeros(count, np.float32), np.empty(count, np.int64)
    a, b = np.empty(count * NEIGHBOURS, np.int64), np.empty(count * NEIGHBOURS, np.int64)
    pairs = 0
    for row in range(count):
        found = 0
        for other in range(max(row - NEIGHBOURS, 0), row):
            if block[other] == block[row]:
                score[other], met[found] = 1e-6, other
                found += 1
        for item in items[starts[row] : starts[row + 1]]:
            if pull[item] > 0:
                for slot in range(min(held[item], LOOK_BACK)):
                    other = holders[item, slot]
                    met[found] = other
                    found += score[other] == 0
                    score[other] += pull[item]
                holders[item, held[item] % LOOK_BACK] = row
                held[item] += 1
        taken = 0  # the best so far stand in order at the end of `b`
        for other in met[:found]:
            if taken == NEIGHBOURS and score[other] <= score[b[pairs + taken - 1]]:
                continue
            free = True
            for mark in range(marks.shape[1]):
                mine, theirs = marks[row, mark], marks[other, mark]
                free &= mine == theirs or mine == 0 or theirs == 0
            if free:
                taken = min(taken + 1, NEIGHBOURS)
                at = pairs + taken - 1
                while at > pairs and score[b[at - 1]] < score[other]:
                    b[at] = b[at - 1]
                    at -= 1
                a[pairs + taken - 1], b[at] = row, other
        pairs += taken
        for other in met[:found]:
            score[other] = 0
    return a[:pairs], b[:pairs]
