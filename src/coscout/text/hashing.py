"""Words as numbers. Imported where it is used, since most commands need no Numba."""

import numpy as np
from numpy.typing import NDArray

from coscout.arrays import Int32s, Int64s, UInt64s
from coscout.blocks import kernel


@kernel
def hash_words(letters: NDArray[np.uint8], ends: Int64s) -> tuple[UInt64s, Int64s]:
    """FNV-1a of each word of lower-case UTF-8 texts that all end in a space."""
    hashes = np.empty(len(letters) // 3 + 1, np.uint64)
    starts = np.zeros(len(ends) + 1, np.int64)
    basis, prime = np.uint64(0xCBF29CE484222325), np.uint64(0x100000001B3)
    value = singular = basis
    found = length = begin = 0
    lettered = False
    for text in range(len(ends)):
        for at in range(begin, ends[text]):
            byte = letters[at]
            letter = byte >= 128 or ord("a") <= byte <= ord("z")
            if letter or ord("0") <= byte <= ord("9"):
                singular, value = value, (value ^ np.uint64(byte)) * prime
                length += 1
                lettered |= letter
                continue
            if lettered and length > 1:
                plural = length > 3 and letters[at - 1] == ord("s") and letters[at - 2] != ord("s")
                hashes[found] = singular if plural else value
                found += 1
            value, length, lettered = basis, 0, False
        starts[text + 1], begin = found, ends[text]
    return hashes[:found], starts


@kernel
def number(hashes: UInt64s) -> tuple[Int32s, UInt64s]:
    """Number values by first appearance; also give the distinct values in that order."""
    size = 16
    while size < 2 * len(hashes):
        size *= 2
    slots = np.zeros(size, np.int32)  # a value's number plus one; open addressing
    numbers = np.empty(len(hashes), np.int32)
    distinct = np.empty(len(hashes), np.uint64)
    count = 0
    for at, value in enumerate(hashes):
        slot = int(np.int64(value >> np.uint64(20))) & (size - 1)
        while slots[slot] and distinct[slots[slot] - 1] != value:
            slot = (slot + 1) & (size - 1)
        if not slots[slot]:
            distinct[count] = value
            count += 1
            slots[slot] = count
        numbers[at] = slots[slot] - 1
    return numbers, distinct[:count].copy()
