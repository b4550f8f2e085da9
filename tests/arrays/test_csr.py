"""The kernels against dense arithmetic. Values are small whole numbers, so sums are exact."""

import numpy as np
import pytest

from coscout.arrays.csr import CSR, add, look_up, multiply, row_dots, top_k


def matrix(rng, height, width):
    """With empty rows, equal values, stored zeros and columns in any order."""
    dense = rng.integers(0, 4, (height, width)) * (rng.random((height, 1)) < 0.8)
    stored = rng.random(dense.shape) < rng.random()
    rows, columns = rng.permutation(np.argwhere(stored)).reshape(-1, 2).T
    return CSR.from_entries(rows, columns, dense[rows, columns], dense.shape), dense * stored


def dense(rows):
    return rows.to_scipy().toarray()


@pytest.fixture(params=range(25))
def rng(request):
    return np.random.default_rng(request.param)


def test_products_and_sums(rng):
    height, inner, width = rng.integers(1, 40, 3)
    (left, a), (right, b), (other, c) = (
        matrix(rng, *shape) for shape in ((height, inner), (inner, width), (height, inner))
    )
    product = multiply(left, right)
    np.testing.assert_array_equal(dense(product), a @ b)
    assert product.values.all()
    np.testing.assert_array_equal(dense(add([left, other], (2, 3))), 2 * a + 3 * c)


def test_the_largest_entries_are_kept_and_of_equals_the_first(rng):
    (left, _), (right, _) = matrix(rng, 20, 30), matrix(rng, 30, 30)
    keep = int(rng.integers(1, 30))
    for whole, kept in (
        (left, top_k(left, keep)),
        (multiply(left, right), multiply(left, right, keep)),
    ):
        for row in range(whole.height):
            entries = whole.between(row, row + 1)
            best = np.sort(np.argsort(-entries.values, kind="stable")[:keep])
            best = best[entries.values[best] > 0]
            found = kept.between(row, row + 1)
            assert found.columns.tolist() == entries.columns[best].tolist()
            assert found.values.tolist() == entries.values[best].tolist()


def test_values_and_dot_products_of_pairs(rng):
    (left, a), (right, b), (pairs, _) = (matrix(rng, 25, 25) for _ in range(3))
    at = pairs.per_entry(np.arange(25)), pairs.columns
    np.testing.assert_array_equal(look_up(left, pairs), a[at])
    np.testing.assert_array_equal(row_dots(left, right, pairs), (a @ b.T)[at])
