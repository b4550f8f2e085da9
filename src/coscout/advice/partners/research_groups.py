"""Suggested leaders with their research groups."""

import numpy as np
import polars as pl

from coscout.arrays import Mask
from coscout.corpus import Corpus
from coscout.corpus.leadership import LEADING_YEARS
from coscout.errors import CoscoutError

NAMED_MEMBERS = 5


def other_leaders(corpus: Corpus, person: int | None) -> Mask:
    """By person, whether they lead a group, and not at the organisation of `person`."""
    leaders = corpus.leadership.leaders
    if not leaders.any():
        raise CoscoutError(
            f"Nobody active was senior author of two papers in the last {LEADING_YEARS} years, so "
            "no group leader is known. Add more of the field's recent papers."
        )
    if person is None:
        return leaders
    place = corpus.place_numbers("organisation")
    return np.asarray(leaders & ((place != place[person]) | (place < 0)))


def one_per_group(corpus: Corpus, found: pl.DataFrame, top: int) -> pl.DataFrame:
    """Of each person's ranked leaders, the first `top` who share no group, ranked anew."""
    group = pl.Series(corpus.leadership.groups).gather(found["candidate"])
    asker = "person" if "person" in found.columns else pl.lit(0)
    kept = found.filter(pl.struct(asker=asker, group=pl.lit(group)).is_first_distinct())
    rank = pl.int_range(1, pl.len() + 1, dtype=pl.UInt32).over(asker)
    return kept.with_columns(rank=rank).filter(pl.col("rank") <= top)


def describe_groups(corpus: Corpus, leaders: pl.Series) -> pl.DataFrame:
    """By leader: `papers_led` lately, `group_size`, and the most published of the `group`."""
    leadership, distinct = corpus.leadership, leaders.unique().to_numpy()
    asked = pl.DataFrame({"leader": distinct, "of": leadership.groups[distinct]})
    people = np.flatnonzero(np.isin(leadership.groups, asked["of"]) & corpus.visible)
    members = corpus.people.select("author_id", "name", "papers", "last_year")[people]
    members = members.with_columns(person=people, of=leadership.groups[people])
    others = pl.struct("author_id", "name").filter(pl.col("person") != pl.col("leader"))
    groups = (
        asked.join(members, on="of")
        .sort("papers", "last_year", "person", descending=[True, True, False])
        .group_by("leader")
        .agg(group_size=pl.len(), group=others.head(NAMED_MEMBERS))
    )
    rows = leaders.to_frame("leader").with_columns(
        papers_led=leadership.led_lately[leaders.to_numpy()]
    )
    return rows.join(groups, on="leader", how="left", maintain_order="left").drop("leader")
