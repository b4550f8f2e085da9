"""Groups of one unit that work on one subject and have no tie."""

import numpy as np
import polars as pl
from scipy import sparse

from coscout.advice.maps.subjects import Subjects
from coscout.advice.outlook.unit import PAPERS, PEOPLE, Schema, Unit, largest
from coscout.arrays import Integers, Mask
from coscout.corpus.ties import tie_strengths, tie_weights
from coscout.spelling import fold

LEAST_PAPERS = 2  # that each of the two has on the subject
LEAST_SIMILAR = 0.08
FEW_PAPERS = 10  # a likeness that rests on so many counts half
MOST_CONSIDERED = 1000
FEW_LEADERS = 12  # with fewer, anyone with a few recent papers who led one of them will do
SCHEMA: Schema = {
    "subject": pl.String,
    "author_id": pl.String,
    "name": pl.String,
    "papers_ids": PAPERS,
    "other_id": pl.String,
    "other_name": pl.String,
    "other_papers_ids": PAPERS,
    "also": pl.List(pl.String),
    "introducers": PEOPLE,
    "similarity": pl.Float64,
}


def who_should_meet(
    unit: Unit, subjects: Subjects, max_authors: int | None, top: int = 12
) -> pl.DataFrame:
    """Pairs of group leaders, the most alike first. No person and no subject comes twice.

    Likeness is the cosine of their recent papers' topics. The two have never shared a paper, and
    nobody in the one's group has shared a recent one with anybody in the other's.
    """
    corpus, people = unit.corpus, _leaders(unit)
    counts = (corpus.papers_of[people].multiply(unit.recent).tocsr() @ subjects.of_papers).tocsr()
    profiles = _profiles(counts, subjects)
    similar = np.triu((profiles @ profiles.T).toarray(), 1) * ~_tied(unit, people)
    papers = corpus.papers_of[people] @ unit.recent
    known = papers / (papers + FEW_PAPERS)
    telling = profiles.multiply(counts >= LEAST_PAPERS).tocsr()
    weights = tie_weights(corpus, max_authors)
    told: set[int] = set()
    rows: list[tuple[object, ...]] = []
    free = np.ones(len(people), np.bool_)
    for pair in largest(
        (similar * (similar >= LEAST_SIMILAR) * np.outer(known, known)).ravel(), 400 * top
    ):
        ends = list(divmod(int(pair), len(people)))
        if len(rows) == top or not free[ends].all() or _may_be_one(unit, *people[ends]):
            continue
        both = telling[ends[:1]].multiply(telling[ends[1:]]).tocsr()
        shared = subjects.best(both.data, 3, both.indices)
        if not len(shared) or shared[0] in told:
            continue
        free[ends] = False
        told.update(shared[:2])
        on_it = unit.recent & subjects.papers_on(shared[0])
        sides = [
            (*who.values(), unit.cite(unit.own(person, on_it)))
            for person, who in zip(people[ends], unit.named(people[ends]), strict=True)
        ]
        to_both = tie_strengths(corpus, people[ends], weights).toarray().min(axis=0)
        introducers = unit.named(largest(to_both * unit.current, 2))
        subject, *also = subjects.labels.gather(shared)
        rows.append((subject, *sides[0], *sides[1], also, introducers, similar[*ends].round(3)))
    return pl.DataFrame(rows, SCHEMA, orient="row")


def _leaders(unit: Unit) -> Integers:
    papers = unit.corpus.papers_of @ unit.recent
    leaders = unit.current & unit.corpus.leadership.leaders
    if leaders.sum() < FEW_LEADERS:
        senior = unit.corpus.leadership.led @ unit.recent > 0
        leaders = unit.current & senior & (papers > LEAST_PAPERS)
    return largest(papers * leaders, MOST_CONSIDERED)


def _profiles(counts: sparse.csr_array, subjects: Subjects) -> sparse.csr_array:
    """Rows of length 1: the root of the count of papers, times each topic's rarity and interest."""
    rows = counts.sqrt().multiply(subjects.weights).tocsr()
    return rows.multiply(1 / np.sqrt((rows * rows).sum(axis=1)).clip(1e-9)[:, None]).tocsr()


def _tied(unit: Unit, people: Integers) -> Mask:
    corpus, groups = unit.corpus, unit.corpus.leadership.groups
    heads = np.where(groups[people] < 0, people, groups[people])
    members = np.flatnonzero(np.isin(groups, heads))
    entries = np.ones(len(members)), (groups[members], members)
    of_group = sparse.csr_array(entries, shape=(len(groups), len(groups)))[heads]
    lately = (of_group @ corpus.papers_of).multiply(corpus.published_in(unit.since, None)).tocsr()
    own = corpus.papers_of[people]
    return np.asarray((own @ own.T + lately @ lately.T).toarray() > 0)


def _may_be_one(unit: Unit, one: int, other: int) -> bool:
    """Two entries for one person have the same subject and no joint paper."""
    names = [fold(unit.corpus.people["name"][int(end)]).split() for end in (one, other)]
    doubted = unit.corpus.doubts.filter(pl.all_horizontal(pl.col("a", "b").is_in([one, other])))
    initials = [(name[:1], [word[0] for word in name[1:2]]) for name in names]
    return len(doubted) > 0 or initials[0] == initials[1] or sorted(names[0]) == sorted(names[1])
