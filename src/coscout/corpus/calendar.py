"""A corpus's present, the ages of its papers, and how much of its last years it covers.

Each function takes the years of the papers in ascending order.
"""

from datetime import date
from typing import TYPE_CHECKING

import numpy as np

from coscout.arrays import Float32s, Float64s, Int16s

if TYPE_CHECKING:
    from coscout.corpus.corpus import Corpus


# An export's last year is seldom over, and papers in press can add a further one.
_OPEN_YEARS = 2
_FULL_YEAR = 0.6
_TRICKLE = 0.05
_OLDEST = 30
_NAMED_PAPERS = 10


def present_year(years: Int16s) -> int:
    """The year in which the corpus ends, which a few papers dated later cannot move.

    They are few if their number is below the square root of that of the others, and they either
    follow a longer gap than is usual in the corpus or are under 5% of the year before them. No
    year after today's is the present.

    >>> present_year(np.array([2012, 2013, 2013, 2013, 2019]))
    2013
    """
    past = years[years <= max(date.today().year, years[0])]
    distinct, counts = np.unique(past, return_counts=True)
    so_far = np.cumsum(counts)[:-1]
    later = len(past) - so_far
    gaps = np.diff(distinct)
    usual = [np.median(gaps[:at]) if at else 1 for at in range(len(gaps))]
    set_off = (gaps > usual) | (later < _TRICKLE * counts[:-1])
    return int(distinct[np.argmax([*(set_off & (later**2 < so_far)), True])])


def year_lengths(years: Int16s) -> Float64s:
    """How much of each year, from the first to the present, the papers cover.

    That is all of it, except that the last two are measured against the leaner of the two years
    before each. The leaner, because fields with biennial meetings alternate.
    """
    counts = np.bincount(years[years <= present_year(years)] - years[0])
    lengths = np.ones(len(counts))
    for year in range(max(len(counts) - _OPEN_YEARS, 1), len(counts)):
        earlier = counts[:year]
        lengths[year] = min(counts[year] / earlier[earlier > 0][-2:].min(), 1)
    return lengths


def last_full_year(years: Int16s) -> int:
    """The last year before any of which the papers cover less than 60%, or else the present."""
    lengths = year_lengths(years)
    partial = np.flatnonzero((lengths > 0) & (lengths < _FULL_YEAR))
    return int(years[years < years[0] + min(partial, default=len(lengths))][-1])


def paper_ages(years: Int16s, of: Int16s | None = None) -> Float32s:
    """Years before the present: 0, 1, 2… where the last year is whole, and less where it is not.

    `of` has the years to date by the calendar of `years`, if they are others.
    """
    lengths = year_lengths(years)
    since_middle = np.cumsum(lengths[::-1])[::-1] - lengths / 2
    since_first = (years if of is None else of) - years[0]
    ages = since_middle.take(since_first, mode="clip") - 0.5 - since_first.clip(max=0)
    return np.asarray(ages.clip(0, _OLDEST), np.float32)


def late_note(corpus: "Corpus") -> str | None:
    """A sentence that names the papers dated after the present, if there are any."""
    late = corpus.late_papers
    if late.is_empty():
        return None
    named = [
        f'"{(title or paper_id).rstrip(".")}" ({year})'
        for paper_id, year, title in late.reverse().head(_NAMED_PAPERS).iter_rows()
    ]
    if len(late) > len(named):
        named.append(f"and {len(late) - len(named):,} more, which end the export of the papers")
    count = "1 paper dated later counts" if len(late) == 1 else f"{len(late):,} dated later count"
    return f"The papers end in {corpus.now}. {count} as of that year: {'; '.join(named)}."
