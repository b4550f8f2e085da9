"""People whose work is growing, and people who are moving from first to senior author."""

import numpy as np
import polars as pl
from scipy import sparse
from scipy.special import bdtrc

from coscout.advice.maps.subjects import Subjects
from coscout.advice.outlook.unit import PAPERS, Unit
from coscout.arrays import Integers, Mask
from coscout.corpus.calendar import last_full_year
from coscout.spelling import fold_all

SPAN = 3
LEAST_PAPERS = 5
LEAST_GROWTH = 2  # times that of the whole corpus
BY_CHANCE = 0.05
SHOWN_YEARS = 10


def spans(unit: Unit) -> tuple[tuple[int, int], tuple[int, int]]:
    """The last three full years, and the three before."""
    last = last_full_year(unit.corpus.field_years)
    return (last - SPAN + 1, last), (last - 2 * SPAN + 1, last - SPAN)


def growing(unit: Unit, subjects: Subjects) -> pl.DataFrame:
    """Those whose papers grew twice as fast as the corpus, beyond chance (a binomial test)."""
    corpus = unit.corpus
    later, before = (corpus.published_in(*span) for span in spans(unit))
    trend = later.sum() / max(before.sum(), 1)
    later, before = later & unit.papers, before & unit.papers
    now, then = (np.asarray(corpus.papers_of @ span, np.int64) for span in (later, before))
    people = np.flatnonzero(
        unit.current & (now >= LEAST_PAPERS) & (now >= LEAST_GROWTH * trend * then)
    )
    chance = bdtrc(now[people] - 1, (now + then)[people], trend / (1 + trend))
    people = people[(chance < BY_CHANCE) & (corpus.first_year <= spans(unit)[1][0])]
    lists = {
        "papers_ids": corpus.papers_of[people].multiply(later),
        "earlier_papers_ids": corpus.papers_of[people].multiply(before),
    }
    return _described(unit, subjects, people, lists)


def stepping_up(unit: Unit, subjects: Subjects) -> pl.DataFrame:
    """Those who were mostly first author, and of late are senior author at least as often.

    Before the last three full years they were first of three or more on two papers or more, and
    senior on at most half as many. Since then they have been senior on two or more, and on more
    than in all the years before.
    """
    corpus = unit.corpus
    lately = corpus.published_in(spans(unit)[0][0], None) & unit.papers
    before = unit.papers & ~lately
    firsts = corpus.authorships.filter(position=1).select("person", "paper").to_numpy()
    firsts = firsts[corpus.papers["size"].to_numpy()[firsts[:, 1]] >= 3]
    entries = np.ones(len(firsts)), tuple(firsts.T)
    first, led = sparse.csr_array(entries, shape=corpus.papers_of.shape), corpus.leadership.led
    was_first = first @ before >= np.maximum(2 * (led @ before), 2)
    leads = (led @ lately >= np.maximum(first @ lately, 2)) & (led @ lately > led @ before)
    people = np.flatnonzero(unit.current & was_first & leads)
    lists = {
        "led_ids": led[people].multiply(lately),
        "earlier_first_ids": first[people].multiply(before),
        "earlier_led_ids": led[people].multiply(before),
    }
    return _described(unit, subjects, people, lists)


def _described(
    unit: Unit, subjects: Subjects, people: Integers, lists: dict[str, sparse.coo_array]
) -> pl.DataFrame:
    """The people in the order of their family names, with their papers in each of ten years."""
    corpus = unit.corpus
    recent = corpus.papers_of[people].multiply(unit.recent).tocsr()
    recent.eliminate_zeros()
    years = np.arange(corpus.now - SHOWN_YEARS + 1, corpus.now + 1)
    of_year: Mask = corpus.years.clip(max=corpus.now)[:, None] == years

    def cited(name: str, rows: sparse.csr_array) -> pl.Series:
        return pl.Series(
            name, [unit.cite(rows[[at]].nonzero()[1]) for at in range(len(people))], PAPERS
        )

    def by_year(name: str, papers: sparse.csr_array) -> pl.Series:
        return pl.Series(
            name,
            (papers[people] @ (of_year & unit.papers[:, None])).astype(int).tolist(),
            pl.List(pl.Int64),
        )

    who = pl.DataFrame(unit.named(people), dict.fromkeys(("author_id", "name"), pl.String))
    table = who.with_columns(
        *(cited(name, rows.tocsr()) for name, rows in lists.items()),
        subjects.named(subjects.distinctive(recent, corpus.in_field, 3)),
        by_year("papers_by_year", corpus.papers_of),
        by_year("led_by_year", corpus.leadership.led),
    )
    return table[fold_all(corpus.people["name"].gather(people)).arg_sort()]
