"""Pairs grouped by the end that a search starts from."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from coscout.blocks import kernel
from coscout.network.graph import Nodes, starts_of


@dataclass(frozen=True)
class Requests:
    """Node s is asked about `targets[starts[s]:starts[s + 1]]`, which were the pairs at `rows`."""

    starts: Nodes
    targets: Nodes
    rows: Nodes

    @classmethod
    def of(cls, size: int, sources: Nodes, targets: Nodes) -> Self:
        starts = starts_of(np.bincount(sources, minlength=size))
        rows = _rows_by_source(starts[:-1].copy(), sources)
        return cls(starts, targets[rows], rows)


@kernel
def _rows_by_source(next_slot: Nodes, sources: Nodes) -> Nodes:
    rows = np.empty(len(sources), np.uint32)
    for row, source in enumerate(sources):
        rows[next_slot[source]] = row
        next_slot[source] += 1
    return rows
