"""The topics that two people share and that one brings to the other, for many pairs at once."""

import numpy as np
from scipy import sparse

from coscout.arrays import Float32s, Int32s, Int64s, UInt64s
from coscout.blocks import kernel


def compare_profiles(
    profiles: sparse.csr_array,
    signatures: UInt64s,
    synonyms: Int32s,
    ours: Int64s,
    theirs: Int64s,
    top: int,
) -> Int32s:
    """For pairs of rows, the best shared topics and then the best brought ones, padded with -1.

    A shared topic weighs the lesser of its two weights. A topic is passed over if it repeats
    the words or is a synonym of one already listed for the pair. Our side is brought no synonym of
    what it has, or was brought by an earlier pair.
    """
    order = np.argsort(ours, kind="stable")
    rows = profiles.indptr.astype(np.int64), profiles.indices.astype(np.int32), profiles.data
    found = np.empty((2, len(ours), top), np.int32)
    found[:, order] = _compare(
        *rows, signatures.copy(), synonyms.copy(), ours[order], theirs[order], top
    )
    return found


@kernel
def _compare(
    starts: Int64s,
    topics: Int32s,
    weights: Float32s,
    signatures: UInt64s,
    synonyms: Int32s,
    ours: Int64s,
    theirs: Int64s,
    top: int,
) -> Int32s:
    found = np.full((2, len(ours), top), -1, np.int32)
    own = np.zeros(len(signatures), np.float32)
    owner = np.full(len(signatures), -1, np.int64)
    holder = np.full(len(signatures), -1, np.int64)  # by first synonym
    left = np.empty(len(signatures), np.float32)
    for pair in range(len(ours)):
        person, first, stop = ours[pair], starts[theirs[pair]], starts[theirs[pair] + 1]
        if pair == 0 or person != ours[pair - 1]:
            for at in range(starts[person], starts[person + 1]):
                own[topics[at]], owner[topics[at]] = weights[at], person
                holder[synonyms[topics[at]]] = person
        # Shared topics are positive and brought ones negative; 0 is out of the running.
        for at in range(first, stop):
            if owner[topics[at]] == person:
                left[at - first] = min(weights[at], own[topics[at]])
            else:
                left[at - first] = -weights[at] * (holder[synonyms[topics[at]]] != person)
        for side in range(2):
            for place in range(top):
                best, most = -1, 0.0
                for at in range(first, stop):
                    weight = left[at - first] * (1 - 2 * side)
                    if weight > most or (weight == most and topics[at] < best):
                        best, most = topics[at], weight
                if best < 0:
                    break
                found[side, pair, place] = best
                holder[synonyms[best]] = person
                for at in range(first, stop):
                    common = signatures[topics[at]] & signatures[best]
                    echoes = common == signatures[best] or common == signatures[topics[at]]
                    if echoes or synonyms[topics[at]] == synonyms[best]:
                        left[at - first] = 0
    return found
