"""Keeping the name blocks that an update did not touch."""

import math

import numpy as np
import polars as pl

from coscout.arrays import Int64s, UInt64s
from coscout.identity.grouping import Grouping
from coscout.identity.model.batch import Bylines
from coscout.identity.model.classifier import PairModel
from coscout.records import Records

# How rare a name or a word is drifts as papers are added. Nothing is kept across this growth.
GROWTH = 1.25


def stamp(records: Records, bylines: Bylines, model: PairModel) -> UInt64s:
    """A number for each byline that changes with the model and with anything about its block."""
    epoch = int(math.log(len(records.papers), GROWTH)) + int(model.leaves.view(np.uint32).sum())
    papers = records.papers.select("paper_id", "year", "title").hash_rows(epoch)
    own = records.authorships.with_columns(paper=papers.gather(bylines.paper))
    mark = own.hash_rows().to_numpy(writable=True)
    places = records.affiliations.drop_nulls("authorship")
    np.add.at(mark, places["authorship"].to_numpy(), places["address"].hash().to_numpy())
    # What identifiers say of a byline can change through a paper in another block.
    seeded = mark[bylines.seed] * (
        np.uint64(2) + (bylines.marks[:, -2:] > 0) @ np.array([2, 4], np.uint64)
    )
    block = np.zeros(bylines.block.max() + 1, np.uint64)
    np.add.at(block, bylines.block, mark + seeded)
    stamps: UInt64s = mark + block[bylines.block]
    return stamps


def unchanged(previous: Grouping, stamps: UInt64s) -> tuple[Int64s, Grouping]:
    """The rows that `previous` resolved in the same block, and its result for them, renumbered."""
    earlier = previous.bylines.select("stamp", "probability", group="group_in_block")
    kept = (
        pl.DataFrame({"stamp": stamps})
        .with_row_index("row")
        .join(earlier.with_row_index("was"), on="stamp")
    )
    rows, now = kept["row"].to_numpy().astype(np.int64), np.full(len(earlier), -1)
    now[kept["was"].to_numpy()] = rows
    doubts = previous.doubts.filter(pl.col("reason").is_null())
    doubts = doubts.with_columns(pl.Series(end, now[doubts[end].to_numpy()]) for end in "ab")
    bylines = kept.select("probability", group=pl.Series(now[kept["group"].to_numpy()]))
    return rows, Grouping(bylines, doubts.filter(pl.col("a") >= 0))
