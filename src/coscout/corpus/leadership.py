"""Group leaders, their groups and career stages, inferred from who signs as senior author."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np
import polars as pl
from scipy import sparse

from coscout.arrays import Int64s, Mask
from coscout.spelling import fold_all

if TYPE_CHECKING:
    from coscout.corpus.corpus import Corpus

LEADING_YEARS = 5
"""A leader was senior author of at least two papers in so many years."""

_LED = 2
_TEAM = 3  # in a shorter byline the last place says little
_TELLING = 4  # so many names stand in alphabetical order by chance once in 24 times
_ALPHABETICAL, _SAMPLE = 0.3, 2000
_EARLY_YEARS, _SENIOR_YEARS, _SENIOR_LED = 5, 12, 5


@dataclass(frozen=True)
class Leadership:
    """Who leads which papers and people."""

    led: sparse.csr_array  # people by papers, 1 where they are a senior author
    led_lately: Int64s  # this and the next three by person
    leaders: Mask  # led two papers in the last five years, and has one in the last three
    groups: Int64s  # the leader of the person's group, or -1
    stages: pl.Series  # "early", "mid", "senior", or null where the papers do not tell
    caveat: str | None  # a sentence on a field that signs alphabetically

    @classmethod
    def of(cls, corpus: "Corpus") -> "Leadership":
        share = alphabetical_share(corpus)
        alphabetical = share >= _ALPHABETICAL
        led = senior_authors(corpus, alphabetical)
        lately = corpus.published_in(corpus.now - LEADING_YEARS + 1, None)
        led_lately = np.asarray(led @ lately, np.int64)
        leaders = np.zeros(len(led_lately), np.bool_)
        leaders[corpus.active()] = True
        leaders &= led_lately >= _LED
        caveat = (
            f"{share:.0%} of this field's bylines are alphabetical, so the last place says little. "
            "On those papers the most published author counts as the leader."
        )
        groups = _groups(corpus, led.multiply(lately).tocsr(), lately, leaders)
        stages = _stages(corpus, led)
        return cls(led, led_lately, leaders, groups, stages, caveat if alphabetical else None)


def alphabetical_share(corpus: "Corpus") -> float:
    """Of a sample of the field's bylines of four or more, the share in alphabetical order."""
    telling = np.flatnonzero((corpus.papers["size"].to_numpy() >= _TELLING) & corpus.in_field)
    sampled = np.zeros(len(corpus.papers), np.bool_)
    sampled[telling[:: len(telling) // _SAMPLE + 1]] = True
    return float(_in_order(corpus, sampled).sum() / max(sampled.sum(), 1))


def senior_authors(corpus: "Corpus", alphabetical: bool) -> sparse.csr_array:
    """People by papers: the last of three or more authors, and corresponding ones but the first.

    In an `alphabetical` field, the most published author of such a byline stands in for the last.
    """
    bylines = corpus.authorships
    paper, person = (bylines[column].to_numpy() for column in ("paper", "person"))
    first = np.append(True, paper[1:] != paper[:-1])
    senior = np.append(first[1:], True)
    if alphabetical:
        published = bylines.select("paper", papers=np.diff(corpus.papers_of.indptr)[person])
        most = published.select(pl.col("papers").rank("ordinal", descending=True).over("paper"))
        in_order = _in_order(corpus, np.ones(len(corpus.papers), np.bool_))
        senior = np.where(in_order[paper], most.to_series().to_numpy() == 1, senior)
    senior &= corpus.papers["size"].to_numpy()[paper] >= _TEAM
    senior |= bylines["corresponding"].fill_null(False).to_numpy() & ~first
    entries = np.ones(senior.sum(), np.float32), (person[senior], paper[senior])
    return sparse.csr_array(entries, shape=corpus.papers_of.shape).minimum(1)


def _in_order(corpus: "Corpus", among: Mask) -> Mask:
    """By paper, whether it is `among` these and its family names stand in alphabetical order."""
    bylines = corpus.authorships.select("paper", "family")
    bylines = bylines.filter(among[bylines["paper"].to_numpy()])
    family, paper = fold_all(bylines["family"]), bylines["paper"]
    falls = paper.filter((paper == paper.shift()) & (family < family.shift()))
    return np.asarray(among & (np.bincount(falls.to_numpy(), minlength=len(among)) == 0))


def _groups(corpus: "Corpus", led: sparse.csr_array, lately: Mask, leaders: Mask) -> Int64s:
    """Someone belongs to the group that led most of their recent papers, and at least half.

    Two leaders who each sign most of the other's papers are one group, under the one who led more.
    People who are known to work at different organisations are never in one group.
    """
    recent, count = corpus.papers_of.multiply(lately).tocsr(), led.sum(axis=1, dtype=np.int64)
    place, people = corpus.place_numbers("organisation"), len(leaders)
    groups = np.where(leaders, np.arange(people), -1)

    def under_heads() -> tuple[Int64s, Int64s, Int64s]:
        """Each person, the head of a group nearby, and how many of its papers they signed."""
        numbers = np.flatnonzero(leaders)
        heads = sparse.csr_array((np.ones(len(numbers)), (groups[numbers], numbers)), (people,) * 2)
        signed = (recent @ (heads @ led).minimum(1).T).tocoo()
        here, there = place[signed.row], place[signed.col]
        near = (here == there) | (np.minimum(here, there) < 0)
        person, head, joint = (a[near].astype(np.int64) for a in (*signed.coords, signed.data))
        order = np.lexsort((-head, count[head], joint))  # the best is written last
        return person[order], head[order], joint[order]

    person, head, joint = under_heads()
    signs = leaders[person] & (2 * joint > count[head])
    mutual = signs & np.isin(head * people + person, (person * people + head)[signs])
    joins = mutual & (count[person] * people - person < count[head] * people - head)
    groups[person[joins]] = head[joins]
    while not np.array_equal(heads := np.where(leaders, groups[groups], -1), groups):
        groups = heads
    person, head, joint = under_heads()
    joins = ~leaders[person] & (2 * joint >= recent.sum(axis=1)[person])
    groups[person[joins]] = head[joins]
    return groups


def _stages(corpus: "Corpus", led: sparse.csr_array) -> pl.Series:
    """Senior people led five papers, or two in a career of twelve years.

    Mid-career people led two, or published over more than five years. Early ones began within five
    years and have led nothing.
    """
    count = pl.Series(np.diff(led.indptr))
    first, last = corpus.people["first_year"], corpus.people["last_year"]
    stage = (
        pl.when((count >= _SENIOR_LED) | ((count >= _LED) & (last - first >= _SENIOR_YEARS)))
        .then(pl.lit("senior"))
        .when((count >= _LED) | (last - first >= _EARLY_YEARS))
        .then(pl.lit("mid"))
        .when((count == 0) & (corpus.now - first < _EARLY_YEARS))
        .then(pl.lit("early"))
    )
    return pl.select(stage=stage).to_series()
