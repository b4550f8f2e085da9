"""Many lists at once: their offsets in one flat array, and Polars columns of them."""

import numpy as np
import polars as pl
from numpy.typing import ArrayLike

from coscout.arrays import Int64s, Mask


def offsets(sizes: ArrayLike) -> Int64s:
    """Where each of consecutive lists of these sizes starts, and where the last one ends.

    >>> offsets([2, 0, 1]).tolist()
    [0, 2, 2, 3]
    """
    return np.concatenate([[0], np.cumsum(sizes, dtype=np.int64)])


def as_lists(values: pl.Series, kept: Mask) -> pl.Series:
    """A list for each row of `kept`, of the values that are given for its cells in turn.

    >>> as_lists(pl.Series(["a", None, "b"]), np.array([[1, 1], [0, 0], [0, 1]], bool)).to_list()
    [['a'], [], ['b']]
    """
    cells = pl.DataFrame({"row": np.nonzero(kept)[0], "value": values}).drop_nulls("value")
    lists = cells.set_sorted("row").group_by("row", maintain_order=True).agg("value")
    found = np.full(len(kept), len(lists))
    found[lists["row"].to_numpy()] = np.arange(len(lists))
    return pl.concat([lists["value"], values.clear().implode()]).gather(found)


def concat_ranges(starts: Int64s, stops: Int64s) -> Int64s:
    """The ranges from each start to its stop, end to end."""
    sizes = stops - starts
    return np.arange(sizes.sum()) + np.repeat(stops - np.cumsum(sizes), sizes)
