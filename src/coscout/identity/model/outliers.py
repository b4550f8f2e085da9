"""Keeping one faulty byline from splitting a person.

A byline that conflicts with a person can never join them. Left alone, it would also draw away those
of their bylines that resemble it most.
"""

import numpy as np
import polars as pl

from coscout.arrays import Int64s, Mask
from coscout.identity.grouping import has_several
from coscout.identity.model.identifiers import Seeds

# So many bylines with one ORCID cast doubt on a single one of their name with another.
WELL_ATTESTED = 3


def suspects(seeds: Seeds, name: Int64s, paper: Int64s) -> Mask:
    """The bylines that may have someone else's ORCID, or repeat an author of their own paper."""
    orcid = seeds.marks[:, 1]
    uses = np.bincount(orcid)[orcid] * (orcid > 0)
    most = np.zeros(name.max(initial=0) + 1, np.int64)
    np.maximum.at(most, name, uses)
    repeats = ~pl.Series(paper * len(most) + name).is_first_distinct().to_numpy()
    alone = np.bincount(seeds.group)[seeds.group] == 1
    found: Mask = alone & (repeats | ((uses == 1) & (most[name] >= WELL_ATTESTED)))
    return found


def by_majority(marks: Int64s, seed: Int64s, block: Int64s) -> Int64s:
    """Where an identifier joins conflicting names, the commonest spelling speaks for them all."""
    agreed = marks.copy()
    for column in agreed.T:
        rows = np.flatnonzero(column)
        rows = rows[has_several(seed[rows], column[rows])]
        votes = pl.DataFrame({"seed": seed[rows], "block": block[rows], "mark": column[rows]})
        votes = votes.with_columns(count=pl.len().over(votes.columns))
        winner = pl.col("mark").sort_by("count", maintain_order=True).last().over("seed", "block")
        column[rows] = votes.select(winner).to_series().to_numpy()
    return agreed
