from typing import NamedTuple

import numpy as np
import pytest
from scipy.sparse import csr_array

from coscout.errors import Damaged
from coscout.files.stored import load_arrays, save_arrays

MATRIX = csr_array(np.array([[0, 2, 0], [1, 0, 0]], np.float32))


class Inner(NamedTuple):
    counts: csr_array
    width: int


class Outer(NamedTuple):
    inner: Inner
    weights: np.ndarray


def is_mapped(array):
    return array is not None and (not isinstance(array, np.ndarray) or is_mapped(array.base))


def test_nested_tuples_come_back_equal_and_memory_mapped(tmp_path):
    save_arrays(tmp_path, outer=Outer(Inner(MATRIX, 7), np.arange(3.0)), empty=np.zeros(0))
    (counts, width), weights = load_arrays(tmp_path, "outer", Outer)
    assert counts.toarray().tolist() == [[0, 2, 0], [1, 0, 0]]
    assert (type(width), width, weights.tolist()) == (int, 7, [0, 1, 2])
    assert all(map(is_mapped, (counts.data, counts.indices, weights)))
    assert load_arrays(tmp_path, "empty", np.ndarray).shape == (0,)


def test_a_missing_or_mismatched_part_is_damage(tmp_path):
    save_arrays(tmp_path, counts=MATRIX)
    np.save(tmp_path / "counts.indptr.npy", [0])
    with pytest.raises(Damaged, match="counts"):
        load_arrays(tmp_path, "counts", csr_array)
    (tmp_path / "counts.data.npy").unlink()
    with pytest.raises(Damaged, match=r"counts\.data\.npy"):
        load_arrays(tmp_path, "counts", csr_array)
