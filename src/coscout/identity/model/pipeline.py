"""The learned identity: identifiers first, then the pair model within each name block."""

import numpy as np
import polars as pl

from coscout import progress
from coscout.arrays import Int64s
from coscout.blocks import map_blocks
from coscout.identity.grouping import DOUBTS, TIES, Grouping, first_rows
from coscout.identity.model.batch import Bylines, make_batch
from coscout.identity.model.blocking import AMBIGUITY, MARKS, Names, read_names
from coscout.identity.model.classifier import PairModel, shipped_model
from coscout.identity.model.clustering import Judge, Outcome, grow
from coscout.identity.model.features import gather_features
from coscout.identity.model.fragments import join_fragments
from coscout.identity.model.identifiers import Seeds, seed
from coscout.identity.model.incremental import stamp, unchanged
from coscout.identity.model.near_duplicates import near_duplicates
from coscout.identity.model.outliers import by_majority, suspects
from coscout.records import Records
from coscout.text import Bags

BATCH_BYLINES = 6000
# Fewer bylines are resolved anew in a second or two, which gives what a fresh build gives.
WORTH_REUSING = 100_000
# Two people this likely to be one go to review, and are kept out of each other's suggestions.
PROBABLE_DUPLICATE = 0.2


def group_by_model(
    records: Records,
    bags: Bags,
    previous: Grouping | None = None,
    model: PairModel | None = None,
    analysed: pl.DataFrame | None = None,
) -> Grouping:
    """With the `previous` grouping, a large corpus keeps the name blocks that did not change."""
    model = model or shipped_model()
    with progress.task("Reading names and addresses"):
        names = read_names(records.authorships, analysed)
        bylines, seeds = describe(records, bags, names)
    group = np.arange(len(bylines.block))
    linked_at = np.full(len(group), np.nan, np.float32)
    doubts = [seeds.conflicts]
    stamps, open_rows = stamp(records, bylines, model), np.ones(len(group), bool)
    if previous is not None and "stamp" in previous.bylines and len(group) >= WORTH_REUSING:
        rows, kept = unchanged(previous, stamps)
        group[rows], linked_at[rows] = kept.bylines["group"], kept.bylines["probability"]
        open_rows[rows] = False
        doubts.append(kept.doubts)
    blocks = batches(bylines, np.flatnonzero(open_rows))
    outcomes = map_blocks(_resolve, (bylines, model), blocks, "Working out who is who")
    for rows, outcome in zip(blocks, outcomes, strict=True):
        group[rows], linked_at[rows] = rows[outcome.group], outcome.linked_at
        doubts.append(_doubts(rows, outcome))
    person = _across_blocks(group, seeds.group, bylines.paper)
    person, unjoined = join_fragments(names, bylines, seeds, person)
    table = pl.DataFrame(
        {
            "group": person,
            "tie": seeds.tie.fill_null("model").cast(TIES),
            "probability": pl.Series(linked_at).fill_nan(None),
            "group_in_block": group,
            "stamp": stamps,
        }
    )
    known = pl.concat(doubts)
    a, b = (person[known[end].to_numpy()] for end in "ab")
    judged = pl.DataFrame({"a": np.minimum(a, b), "b": np.maximum(a, b)})
    alike = pl.concat([near_duplicates(names, bylines, person), unjoined]).unique(
        maintain_order=True
    )
    alike = alike.join(judged, on=["a", "b"], how="anti", maintain_order="left")
    return Grouping(table, pl.concat([known, alike]))


def describe(records: Records, bags: Bags, names: Names | None = None) -> tuple[Bylines, Seeds]:
    names = names or read_names(records.authorships)
    seeds = seed(records.authorships, names)
    paper = records.authorships["paper"].to_numpy().astype(np.int64)
    block = names.column("block")
    traits = {t: names.column(t) for t in AMBIGUITY}
    traits["year"] = records.papers["year"].to_numpy()[paper]
    traits["own_address"] = np.zeros_like(paper)
    traits["own_address"][records.affiliations["authorship"].drop_nulls().to_numpy()] = 1
    name, marks = names.column("person_name"), np.column_stack([names.column(m) for m in MARKS])
    bylines = Bylines(
        gather_features(records, bags, names),
        {name: values.astype(np.float32) for name, values in traits.items()},
        block,
        name,
        np.column_stack([by_majority(marks, seeds.group, block), *_seed_marks(seeds, block)]),
        paper,
        seeds.group,
        suspects(seeds, name, paper),
    )
    return bylines, seeds


def batches(bylines: Bylines, rows: Int64s) -> list[Int64s]:
    """Those of the whole blocks `rows` that have a namesake, by name, with bare initials last."""
    rows = rows[np.bincount(bylines.block)[bylines.block[rows]] > 1]
    order = pl.DataFrame(
        {
            "block": bylines.block[rows],
            "bare": bylines.marks[rows, 0] == 0,
            "name": bylines.name[rows],
        }
    )
    rows = order.with_columns(row=rows).sort(*order.columns, "row")["row"].to_numpy()
    starts = np.flatnonzero(np.diff(bylines.block[rows], prepend=-1))
    cuts = starts[np.unique(starts // BATCH_BYLINES, return_index=True)[1]]
    return np.split(rows, cuts)[1:]


def resolve(bylines: Bylines, rows: Int64s, judge: Judge) -> Outcome:
    start = first_rows(pl.DataFrame({"block": bylines.block[rows], "seed": bylines.seed[rows]}))
    return grow(make_batch(bylines, rows), start, judge, bylines.suspect[rows])


def _resolve(shared: tuple[Bylines, PairModel], rows: Int64s) -> Outcome:
    return resolve(shared[0], rows, shared[1].probability)


def _seed_marks(seeds: Seeds, block: Int64s) -> tuple[Int64s, Int64s]:
    """Two own ids never join. Nor do two seeds that have an ORCID or reach into another block,
    since what they join there is not in view.
    """
    own_id, closed = np.zeros_like(block), np.zeros(len(block), bool)
    np.maximum.at(own_id, seeds.group, seeds.marks[:, 0])
    closed[seeds.group[(seeds.marks[:, 1] > 0) | (block != block[seeds.group])]] = True
    return own_id[seeds.group], (seeds.group + 1) * closed[seeds.group]


def _doubts(rows: Int64s, outcome: Outcome) -> pl.DataFrame:
    kept = outcome.probability >= PROBABLE_DUPLICATE
    a, b = rows[outcome.a[kept]], rows[outcome.b[kept]]
    doubts = pl.DataFrame({"a": a, "b": b, "probability": outcome.probability[kept]})
    return doubts.with_columns(reason=None).cast(DOUBTS)


def _across_blocks(group: Int64s, seeds: Int64s, paper: Int64s) -> Int64s:
    """Join the parts of a seed that lay in several blocks.

    Where that puts a person twice on a paper, only a byline of the seed itself stays.
    """
    strays = np.flatnonzero(group != group[seeds])
    target = np.arange(len(group))
    target[group[strays]] = group[seeds[strays]]
    group = target[group]
    of_seed = np.isin(seeds, seeds[strays])
    rows = np.flatnonzero(np.isin(group, group[strays]))
    rows = rows[np.argsort(~of_seed[rows], kind="stable")]
    first = first_rows(pl.DataFrame({"group": group[rows], "paper": paper[rows]}))
    again = rows[first != np.arange(len(rows))]
    group[again] = len(group) + again
    return first_rows(pl.DataFrame({"group": group}))
