"""The compressed sparse row (CSR) matrix, and the kernels for its products and top-k.

Each kernel treats a row by itself and adds in a fixed order, so that a person's result depends
neither on who else is in the block nor on the number of threads.
"""

from collections.abc import Sequence
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import DTypeLike, NDArray
from scipy.sparse import csr_array

from coscout.arrays import Float32s, Int64s, Integers, Mask, UInt32s
from coscout.arrays.lists import offsets
from coscout.blocks import kernel

ALL = 2**31 - 1
_CACHE_LINE = 16
_INFINITY_BITS = 0x7F800000


class CSR(NamedTuple):
    """A matrix in compressed rows. No value is negative, and columns stand in any order.

    Indices are unsigned, which spares the kernels a test for negative ones at every step. Values
    are float32, for which the kernels here are compiled; only `network` keeps other types.
    """

    starts: UInt32s
    columns: UInt32s
    values: NDArray[Any]
    width: int

    @classmethod
    def of(
        cls, starts: Integers, columns: Integers, values: Any, width: int, dtype: DTypeLike = "f"
    ) -> Self:
        """Rows in the one memory layout for which the kernels are compiled."""
        return cls(
            np.require(starts, np.uint32, ["C", "W", "E"]),
            np.require(columns, np.uint32, ["C", "W", "E"]),
            np.require(values, dtype, ["C", "W", "E"]),
            int(width),
        )

    @classmethod
    def from_scipy(cls, matrix: Any, dtype: DTypeLike = "f") -> Self:
        return cls.of(matrix.indptr, matrix.indices, matrix.data, matrix.shape[1], dtype)

    @classmethod
    def from_entries(
        cls, rows: Integers, columns: Integers, values: NDArray[Any] | None, shape: tuple[int, int]
    ) -> "CSR":
        """Entries keep their order within a row; without `values`, each is 1."""
        order = np.argsort(rows, kind="stable")
        starts = offsets(np.bincount(rows, minlength=shape[0]))
        values = np.ones(len(rows)) if values is None else values[order]
        return cls.of(starts, columns[order], values, shape[1])

    @classmethod
    def one_hot(cls, columns: Integers, width: int) -> "CSR":
        """One row for each of `columns`, with a 1 in that column."""
        return cls.of(np.arange(len(columns) + 1), columns, np.ones(len(columns)), width)

    @property
    def height(self) -> int:
        return len(self.starts) - 1

    @property
    def sizes(self) -> Int64s:
        return np.diff(self.starts).astype(np.int64)

    def per_entry(self, by_row: NDArray[Any]) -> NDArray[Any]:
        """A row's value, once for each of its entries."""
        return np.repeat(by_row, self.sizes, axis=0)

    def with_values(self, values: NDArray[Any]) -> "CSR":
        return CSR.of(self.starts, self.columns, values, self.width)

    def ones(self) -> "CSR":
        return self.with_values(np.ones(len(self.columns), np.float32))

    def scaled(self, by_column: NDArray[Any]) -> "CSR":
        return self.with_values(self.values * by_column.take(self.columns))

    def dot(self, by_column: NDArray[Any]) -> Float32s:
        """The product of the matrix with a vector."""
        return self.scaled(by_column).reduce()

    def where(self, kept: Mask) -> Self:
        """Only the entries that are `kept`."""
        at = np.flatnonzero(kept)
        starts = np.searchsorted(at, self.starts).astype(np.uint32)
        return self._replace(starts=starts, columns=self.columns[at], values=self.values[at])

    def off_diagonal(self) -> Self:
        return self.where(self.columns != self.per_entry(np.arange(self.height, dtype=np.uint32)))

    def between(self, start: int, stop: int) -> "CSR":
        starts = self.starts[start : stop + 1]
        entries = slice(starts[0], starts[-1])
        return CSR(starts - starts[0], self.columns[entries], self.values[entries], self.width)

    def take(self, rows: Integers) -> "CSR":
        return multiply(CSR.one_hot(rows, self.height), self)

    def reduce(self, operation: np.ufunc = np.add) -> NDArray[Any]:
        """Each row's sum, or its minimum with `np.minimum`; 0 for an empty row."""
        filled = self.sizes > 0
        result = np.zeros(self.height, self.values.dtype)
        result[filled] = operation.reduceat(self.values, self.starts[:-1][filled])
        return result

    def normalised(self, power: int = 1) -> "CSR":
        """Rows of length 1: shares with power 1, and ready for cosines with power 2."""
        lengths = self.with_values(self.values**power).reduce() ** (1 / power)
        return self.with_values(self.values / self.per_entry(np.maximum(lengths, 1e-30)))

    def frequencies(self) -> Int64s:
        """How many rows have each column."""
        return np.bincount(self.columns, minlength=self.width)

    def to_scipy(self) -> csr_array:
        arrays = (self.values, self.columns.view(np.int32), self.starts.view(np.int32))
        return csr_array(arrays, (self.height, self.width))

    def transposed(self) -> "CSR":
        return CSR.from_scipy(self.to_scipy().T.tocsr())


def stack(parts: Sequence[CSR]) -> CSR:
    """The rows of all parts, one part below the other."""
    return CSR.of(
        offsets(np.concatenate([part.sizes for part in parts])),
        np.concatenate([part.columns for part in parts]),
        np.concatenate([part.values for part in parts]),
        parts[0].width,
    )


def add(parts: Sequence[CSR], weights: Sequence[float] | None = None) -> CSR:
    """The weighted sum of matrices of one shape."""
    height, count = parts[0].height, len(parts)
    picks = CSR.of(
        np.arange(height + 1) * count,
        (np.arange(height)[:, None] + height * np.arange(count)).ravel(),
        np.tile(weights or np.ones(count), height),
        height * count,
    )
    return multiply(picks, stack(parts))


def multiply(left: CSR, right: CSR, keep: int = ALL) -> CSR:
    """The matrix product, less its zeros, with at most the `keep` largest entries of each row.

    Among equal entries, those reached first are kept.
    """
    return CSR(*_multiply(left, right, min(keep, ALL)), right.width)


def top_k(rows: CSR, keep: int) -> CSR:
    """The `keep` largest entries of each row, less zeros. Among equals, the first are kept."""
    return CSR(*_top_k(rows, min(keep, ALL)), rows.width)


def random_walks(transitions: CSR, sources: Integers, steps: int, frontier: int) -> list[CSR]:
    """Where walks from `sources` stand after each step. Only the `frontier` likeliest go on."""
    ends = [transitions.take(sources)]
    for _ in range(steps - 1):
        ends.append(multiply(top_k(ends[-1], frontier), transitions))
    return ends


@kernel
def look_up(rows: CSR, pairs: CSR) -> Float32s:
    """`rows[i, j]` for each entry (i, j) of `pairs`."""
    found = np.empty(len(pairs.columns), np.float32)
    dense = np.zeros(rows.width, np.float32)
    for row in range(len(pairs.starts) - 1):
        for at in range(rows.starts[row], rows.starts[row + 1]):
            dense[rows.columns[at]] = rows.values[at]
        for pair in range(pairs.starts[row], pairs.starts[row + 1]):
            found[pair] = dense[pairs.columns[pair]]
        for at in range(rows.starts[row], rows.starts[row + 1]):
            dense[rows.columns[at]] = 0
    return found


@kernel
def row_dots(left: CSR, right: CSR, pairs: CSR) -> Float32s:
    """The dot product of `left[i]` and `right[j]` for each entry (i, j) of `pairs`."""
    found = np.zeros(len(pairs.columns), np.float32)
    dense = np.zeros(left.width, np.float32)
    for row in range(len(pairs.starts) - 1):
        if left.starts[row] == left.starts[row + 1] or pairs.starts[row] == pairs.starts[row + 1]:
            continue
        for at in range(left.starts[row], left.starts[row + 1]):
            dense[left.columns[at]] = left.values[at]
        found[pairs.starts[row]] = _prefetch(
            right, pairs.columns[pairs.starts[row] : pairs.starts[row + 1]]
        )
        for pair in range(pairs.starts[row], pairs.starts[row + 1]):
            other = pairs.columns[pair]
            total = np.float32(0)
            for at in range(right.starts[other], right.starts[other + 1]):
                total += dense[right.columns[at]] * right.values[at]
            found[pair] = total
        for at in range(left.starts[row], left.starts[row + 1]):
            dense[left.columns[at]] = 0
    return found


@kernel
def _multiply(left: CSR, right: CSR, keep: int) -> tuple[UInt32s, UInt32s, Float32s]:
    height, room = len(left.starts) - 1, 0
    for row in range(height):
        products = 0
        for at in range(left.starts[row], left.starts[row + 1]):
            via = left.columns[at]
            products += int(np.int64(right.starts[via + 1] - right.starts[via]))
        room += min(products, keep, right.width)
    starts = np.zeros(height + 1, np.uint32)
    columns, values = np.empty(room + 1, np.uint32), np.empty(room + 1, np.float32)
    dense = np.zeros(right.width, np.float32)
    reached, sums = np.empty(right.width + 1, np.uint32), np.empty(right.width + 1, np.float32)
    for row in range(height):
        sums[0] = _prefetch(right, left.columns[left.starts[row] : left.starts[row + 1]])
        count = 0
        for at in range(left.starts[row], left.starts[row + 1]):
            via, weight = left.columns[at], left.values[at]
            for onward in range(right.starts[via], right.starts[via + 1]):
                column, product = right.columns[onward], weight * right.values[onward]
                # Written always and counted only if new, since a branch here cannot be predicted.
                reached[np.uint64(count)] = column
                before = dense[column]
                count += (before == 0) & (product > 0)
                dense[column] = before + product
        for at in range(count):
            sums[at] = dense[reached[at]]
            dense[reached[at]] = 0
        end = starts[row]
        starts[row + 1] = end + _select(reached, sums[:count], keep, columns[end:], values[end:])
    return starts, columns[: starts[-1]], values[: starts[-1]]


@kernel
def _top_k(rows: CSR, keep: int) -> tuple[UInt32s, UInt32s, Float32s]:
    height = len(rows.starts) - 1
    room = min(len(rows.columns), height * keep)
    starts = np.zeros(height + 1, np.uint32)
    columns, values = np.empty(room + 1, np.uint32), np.empty(room + 1, np.float32)
    for row in range(height):
        first, last, end = rows.starts[row], rows.starts[row + 1], starts[row]
        starts[row + 1] = end + _select(
            rows.columns[first:last], rows.values[first:last], keep, columns[end:], values[end:]
        )
    return starts, columns[: starts[-1]], values[: starts[-1]]


@kernel
def _select(
    columns: UInt32s, values: Float32s, keep: int, kept: UInt32s, kept_values: Float32s
) -> int:
    """Copy the `keep` largest entries above 0, with room for one more, and say how many they are.

    Positive floats sort as their bits do. Bisecting those needs only counts, which vectorise,
    and beats a heap several times over.
    """
    bits = values.view(np.int32)
    least = ties = 0
    if len(bits) > keep:
        low, least, ties = -1, _INFINITY_BITS, keep
        while least - low > 1 and ties > 0:
            middle, above = np.int32((low + least) // 2), 0
            for at in range(len(bits)):
                above += bits[at] > middle
            if above > keep:
                low = int(middle)
            else:
                least, ties = int(middle), keep - above
    count = 0
    for at in range(len(bits)):
        kept[np.uint64(count)], kept_values[np.uint64(count)] = columns[at], values[at]
        count += bits[at] > least
        if ties > 0 and least > 0 and bits[at] == least:
            count, ties = count + 1, ties - 1
    return count


@kernel
def _prefetch(matrix: CSR, rows: UInt32s) -> np.float32:
    """Bring rows into the cache at once, by loads that wait for nothing. The result is noise."""
    noise = np.float32(0)
    for row in rows:
        for at in range(matrix.starts[row], matrix.starts[row + 1], _CACHE_LINE):
            noise += matrix.values[at] + np.float32(matrix.columns[at])
    return noise
