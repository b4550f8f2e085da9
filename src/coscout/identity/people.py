"""From a grouping and the user's corrections to people with lasting ids."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import polars as pl

from coscout.identity.corrections.constraints import Regrouping
from coscout.identity.corrections.file import Correction, in_force
from coscout.identity.corrections.trail import Trail, extend_trail, locate_sides, note_unplaced
from coscout.identity.grouping import PRIORITY, TIES, Grouping
from coscout.identity.ids import name_people
from coscout.records import Records


@dataclass(frozen=True)
class People:
    """Who is who, by `author_id`."""

    author_ids: pl.Series  # by authorship
    aliases: pl.DataFrame  # alias, author_id
    doubts: pl.DataFrame  # author_id, other_id, probability, reason
    hidden: list[str]
    dismissed: pl.DataFrame  # author_id, candidate_id
    ties: pl.DataFrame  # by authorship: tie (null for a lone byline) and probability
    orcids: pl.Series  # by authorship, less those that a split has shown to be another's
    ledger: pl.DataFrame  # what the next settling needs to keep the ids
    trail: Trail  # and to follow the corrections' people


def settle(
    records: Records,
    grouping: Grouping,
    corrections: Sequence[Correction],
    ledger: pl.DataFrame,
    trail: Trail,
) -> People:
    """Apply the corrections in order and name the people. Those about absent people wait."""
    standing = [correction for correction in in_force(corrections) if not correction.organisations]
    sides = locate_sides(records.papers, records.authorships, standing, trail)
    note_unplaced(records, standing, sides)
    located = [(c.action, *rows) for c, rows in zip(standing, sides, strict=True)]
    regrouping = Regrouping(records, grouping.bylines["group"].to_numpy())
    concerned = []
    for action, rows, others in located:
        if action in ("split", "separate"):
            regrouping.separate(rows, others)
        concerned.append((regrouping.whole(rows), regrouping.whole(others)))
        if action in ("split", "merge"):
            regrouping.merge(rows if action == "split" else np.union1d(rows, others))
    naming = name_people(records, regrouping.group, regrouping.split_off, ledger)
    ids = naming.author_ids
    hidden = {one for action, rows, _ in located if action == "hide" for one in ids.gather(rows)}
    dismissed = [
        (ids.gather(rows).mode().min(), ids.gather(others).mode().min())
        for action, rows, others in located
        if action == "dismiss" and len(rows) and len(others)
    ]
    return People(
        ids,
        naming.aliases,
        _open_doubts(records, grouping.doubts, regrouping, ids),
        sorted(hidden),
        pl.DataFrame(dismissed, {"author_id": pl.String, "candidate_id": pl.String}, orient="row"),
        _ties(grouping.bylines, regrouping),
        regrouping.orcids((rows, others) for action, rows, others in located if action == "split"),
        naming.ledger,
        extend_trail(records, standing, concerned, trail),
    )


def _open_doubts(
    records: Records, doubts: pl.DataFrame, regrouping: Regrouping, ids: pl.Series
) -> pl.DataFrame:
    """The doubts that no correction has answered, and that own ids do not rule out."""
    group = regrouping.group
    a, b = (group[doubts[end].to_numpy()] for end in "ab")
    a, b = np.minimum(a, b), np.maximum(a, b)
    owned = np.zeros(len(group), bool)
    owned[group[records.authorships["own_id"].is_not_null().to_numpy()]] = True
    answered = [
        min(x, y) * len(group) + max(x, y)
        for rows, others in regrouping.apart
        for x in np.unique(group[rows])
        for y in np.unique(group[others])
    ]
    still_open = (a != b) & ~(owned[a] & owned[b]) & ~np.isin(a * len(group) + b, answered)
    return (
        doubts.with_columns(a=pl.Series(a), b=pl.Series(b))
        .filter(still_open)
        .sort(PRIORITY, "a", "b", descending=[True, False, False], maintain_order=True)
        .unique(["a", "b"], keep="first", maintain_order=True)
        .select(
            pl.lit(ids).gather(pl.col("a")).alias("author_id"),
            pl.lit(ids).gather(pl.col("b")).alias("other_id"),
            "probability",
            "reason",
        )
    )


def _ties(bylines: pl.DataFrame, regrouping: Regrouping) -> pl.DataFrame:
    """A byline that an identifier ties keeps that reason; the user's word replaces the model's."""
    group, tie = regrouping.group, pl.col("tie")
    overruled = pl.Series(regrouping.corrected) & (bylines["tie"] >= "model")
    tie = pl.when(overruled).then(pl.lit("your correction", TIES)).otherwise(tie)
    tie = pl.when(pl.Series(np.bincount(group)[group] > 1) | (tie == "your id")).then(tie)
    return bylines.select(tie.alias("tie"), pl.when(tie == "model").then("probability"))
