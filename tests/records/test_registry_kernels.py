"""The registry's compiled kernels against slow and obvious twins."""

import numpy as np
import polars as pl
import pytest

from coscout.places.registry.alignment import compare_rivals
from coscout.places.registry.resolver import _add_products, candidates_of
from coscout.places.registry.retrieval import ADDRESS, KEPT_ALIKE, NAME, START, STOP, STRIDE
from coscout.places.registry.table import load_registry


@pytest.mark.parametrize("seed", range(3))
def test_products_are_a_matrix_product_whatever_rows_stand_beside(seed):
    random = np.random.default_rng(seed)
    inputs, weights, biases = (
        random.standard_normal(shape, np.float32) for shape in ((40, 13), (13, 7), (40, 7))
    )
    inputs[random.random(inputs.shape) < 0.4] = 0
    outputs, alone = biases.copy(), biases[5:6].copy()
    _add_products(inputs, weights, outputs)
    _add_products(inputs[5:6], weights, alone)
    np.testing.assert_allclose(outputs, biases + inputs @ weights, atol=1e-5)
    assert np.array_equal(alone[0], outputs[5])


def rivalries(span, other_span, owner, other_owner):
    """Whether the other counts in each column. Spans are sets of places."""
    apart = span.isdisjoint(other_span)
    child = owner[0] in other_owner[1:3]
    parent = other_owner[0] in owner[1:3] and not child
    across = not (apart or span <= other_span or span >= other_span)
    return [
        *(span == other_span, span < other_span, span > other_span, across, apart),
        *(apart and parent, apart and child, apart and other_owner[3] == 1),
        *(not apart and parent, not apart and child),
    ]


@pytest.mark.parametrize("seed", range(3))
def test_rivals_are_the_best_other_records_of_each_kind(seed):
    random, count = np.random.default_rng(seed), 120
    found = np.zeros((count, 6), np.int32)
    found[:, ADDRESS] = np.sort(random.integers(15, size=count))
    found[:, START] = random.integers(5, size=count)
    found[:, STOP] = found[:, START] + random.integers(1, 4, count)
    records = np.column_stack([range(8), random.integers(-1, 8, (8, 2)), np.arange(8) % 2])
    owners = records[random.integers(8, size=count)].astype(np.int32)
    scores = random.random(count, np.float32)
    spans = [set(range(start, stop)) for start, stop in found[:, [START, STOP]]]
    expected, rivals = np.zeros((2, count, 10), np.float32)
    for one, other in np.argwhere(found[:, [ADDRESS]] == found[:, ADDRESS]):
        if owners[one, 0] != owners[other, 0]:
            kinds = rivalries(spans[one], spans[other], owners[one], owners[other])
            expected[one, kinds] = np.maximum(expected[one, kinds], scores[other])
    compare_rivals(found, owners, scores, rivals)
    assert expected.any(axis=0).all() and np.array_equal(rivals, expected)


@pytest.mark.parametrize("before", ["Department of Surgery, ", "Qqzx, " * (STRIDE + 18)], ids=len)
def test_a_name_is_retrieved_from_an_address_that_holds_it_whole(before):
    """The longer address has the name across the end of its first window."""
    registry = load_registry()
    records = registry.records.with_columns(pl.col("name").str.replace(r" \([^()]*\)$", ""))
    records = records.filter(pl.col("status") != "withdrawn", pl.len().over("name") <= KEPT_ALIKE)
    records = records[np.random.default_rng(0).choice(len(records), 300, replace=False)]
    written = pl.concat_str("name", "city", separator=", ", ignore_nulls=True)
    addresses = records.select(before + written).to_series()
    index, tokens = registry.index.arrays, registry.index.encode(addresses, records["country"])
    found = candidates_of(index, tokens, 0, len(addresses)).found
    own = index.name_record[found[:, NAME]] == records["record"].to_numpy()[found[:, ADDRESS]]
    missed = np.setdiff1d(np.arange(len(addresses)), found[own, ADDRESS])
    assert records["name"].gather(missed).to_list() == []
