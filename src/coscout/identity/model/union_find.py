"""Joining bylines into people without ever joining a conflict, also not through a chain."""

import numpy as np

from coscout.arrays import Int64s, Mask
from coscout.blocks import kernel


@kernel
def link(group: Int64s, a: Int64s, b: Int64s, marks: Int64s, paper: Int64s) -> tuple[Int64s, Mask]:
    """Join the groups of each pair of rows in turn; give the new groups and the pairs that joined.

    A pair is passed over if its groups have by then different non-zero values in a column of
    `marks`, or the same `paper` (which counts from 1; 0 is any). A group is named by its first row.
    """
    parent, marks = group.copy(), marks.copy()
    following = np.full(len(group), -1)  # each group's rows that have a paper, as a linked list
    first = np.full(len(group), -1)
    most = 0
    for row in range(len(group)):
        for mark in range(marks.shape[1]):
            marks[group[row], mark] = max(marks[group[row], mark], marks[row, mark])
        if paper[row]:
            following[row], first[group[row]] = first[group[row]], row
            most = max(most, paper[row])
    seen = np.full(most + 1, -1)
    joined = np.zeros(len(a), np.bool_)
    for pair in range(len(a)):
        one, other = a[pair], b[pair]
        while parent[one] != one:
            parent[one] = one = parent[parent[one]]
        while parent[other] != other:
            parent[other] = other = parent[parent[other]]
        one, other = min(one, other), max(one, other)
        free = one != other
        for mark in range(marks.shape[1]):
            mine, theirs = marks[one, mark], marks[other, mark]
            free &= mine == theirs or mine == 0 or theirs == 0
        row, last = first[one], -1
        while free and row >= 0:
            seen[paper[row]], last, row = pair, row, following[row]
        row = first[other]
        while free and row >= 0:
            free, row = seen[paper[row]] != pair, following[row]
        if free:
            parent[other], joined[pair] = one, True
            for mark in range(marks.shape[1]):
                marks[one, mark] = max(marks[one, mark], marks[other, mark])
            if last < 0:
                first[one] = first[other]
            else:
                following[last] = first[other]
    for row in range(len(group)):
        parent[row] = parent[parent[row]]  # an earlier row, so already final
    return parent, joined
