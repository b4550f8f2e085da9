"""What two people have in common: co-authors, places or papers."""

import numpy as np
from scipy import sparse

from coscout.arrays import Float32s, Int64s
from coscout.blocks import spans
from coscout.identity.model.features import Feature

PAIRS_AT_ONCE = 50_000


def in_common(feature: Feature, group: Int64s, a: Int64s, b: Int64s) -> tuple[Float32s, Float32s]:
    """The weight of the items that both people have, and of all that the poorer of them has."""
    rows = np.flatnonzero(np.isin(group, [a, b], kind="table"))
    held = feature.items[feature.of_byline[rows]].tocoo()
    kept = held.col != (-1 if feature.own is None else feature.own[rows[held.row]])
    places = group[rows[held.row[kept]]], held.col[kept]
    theirs = sparse.csr_array((np.ones(kept.sum(), bool), places), (len(group), held.shape[1]))
    mass = theirs @ feature.weight
    # A block at a time, since a person's whole circle is copied for each of their pairs.
    blocks = spans(len(a), PAIRS_AT_ONCE) or [(0, 0)]
    shared = [theirs[a[i:j]].multiply(theirs[b[i:j]]) @ feature.weight for i, j in blocks]
    return np.concatenate(shared), np.minimum(mass[a], mass[b])
