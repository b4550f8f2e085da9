"""Topics on which one set of papers says more, or less, than another."""

from collections import Counter

import numpy as np
import polars as pl
from scipy.special import xlogy

from coscout.advice.maps.subjects import Subjects
from coscout.advice.outlook.unit import PAPERS, PEOPLE, Schema, Unit
from coscout.arrays import Float64s, Mask

LEAST_RATIO = 1.5
LEAST_PAPERS = 4
LEAST_EVIDENCE = 6.63  # the G statistic that chance exceeds once in 100 times
MOST_OVERLAP = 0.5  # a topic with more of its papers under listed topics says nothing new
BROAD = 0.2  # but a topic with this share of all the papers hides no other
MOST_EACH = 2  # topics that are mainly one person's
SCHEMA: Schema = {
    "topic": pl.String,
    "papers_ids": PAPERS,
    "share": pl.Float64,
    "other_papers_ids": PAPERS,
    "other_share": pl.Float64,
    "people": PEOPLE,
}


def g_statistic(hits: Float64s, total: int, other_hits: Float64s, other_total: int) -> Float64s:
    """Dunning's (1993) log-likelihood ratio for two shares being different.

    >>> g_statistic(np.array([10, 20]), 100, np.array([100, 100]), 1000).round(1)
    array([0. , 7.9])
    """

    def likelihood(some: Float64s, of: int) -> Float64s:
        return np.asarray(xlogy(some, some / of) + xlogy(of - some, 1 - some / of))

    apart = likelihood(hits, total) + likelihood(other_hits, other_total)
    return np.maximum(2 * (apart - likelihood(hits + other_hits, total + other_total)), 0)


def contrast(
    unit: Unit,
    subjects: Subjects,
    ours: Mask,
    others: Mask,
    more: bool,
    people: Mask,
    top: int = 8,
) -> pl.DataFrame:
    """The topics with a clearly larger share of `ours` than of `others`, or a smaller one.

    Each has those among `people` who wrote most of the side where it is the larger.
    """
    rows: list[tuple[object, ...]] = []
    if not (ours.any() and others.any()):
        return pl.DataFrame(rows, SCHEMA)
    high, low = (ours, others) if more else (others, ours)
    hits, rivals, total, rival_total = (
        subjects.counts(high),
        subjects.counts(low),
        high.sum(),
        low.sum(),
    )
    evidence = g_statistic(hits, total, rivals, rival_total)
    clear = (hits >= LEAST_PAPERS) & (hits / total >= LEAST_RATIO * rivals / rival_total)
    scores = clear * (evidence >= LEAST_EVIDENCE) * evidence * subjects.interest
    covered, times = np.zeros(len(ours), np.bool_), Counter[str]()
    for topic in subjects.best(scores, 6 * top):
        on_it = subjects.papers_on(topic)
        own = np.flatnonzero(on_it & high)
        if len(rows) == top or covered[own].mean() > MOST_OVERLAP:
            continue
        who = unit.foremost(own, people)
        times.update(person["author_id"] for person in who[:1])
        if who and times[who[0]["author_id"]] > MOST_EACH:
            continue
        covered[own] |= len(own) < BROAD * total
        figures = [
            figure
            for side in (ours, others)
            for figure in (unit.cite(np.flatnonzero(on_it & side)), on_it[side].mean())
        ]
        rows.append((subjects.labels[int(topic)], *figures, who))
    return pl.DataFrame(rows, SCHEMA, orient="row")
