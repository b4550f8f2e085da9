"""Present and suggested partner institutions as tables, with the people on both sides."""

import numpy as np
import polars as pl

from coscout.advice.maps.subjects import Subjects
from coscout.advice.outlook.institutions import QUIET_YEARS, Institutions
from coscout.advice.outlook.unit import PAPERS, PEOPLE, Schema, largest
from coscout.arrays import Integers, Mask
from coscout.ranking import Recommender

_PLACE: Schema = {"organisation": pl.String, "city": pl.String, "country": pl.String}
_SIDES: Schema = {"topics": pl.List(pl.String), "ours": PEOPLE, "theirs": PEOPLE}
_PARTNERS: Schema = {**_PLACE, "papers_ids": PAPERS, "earlier_papers_ids": PAPERS, **_SIDES}
_PROSPECTS: Schema = {
    **_PLACE,
    "last_joint_year": pl.Int64,
    "joint_papers_ids": PAPERS,
    "their_papers_ids": PAPERS,
    **_SIDES,
}
_PAIRS = 2


def present_partners(places: Institutions, subjects: Subjects, top: int = 8) -> pl.DataFrame:
    """Those with most recent joint papers, and a few more from abroad, less the lapsed ones."""
    unit = places.unit
    counts = (places.joint @ unit.recent) * (places.last_joint > unit.corpus.now - QUIET_YEARS)
    chosen = largest(counts, top)
    counts[chosen] = 0
    chosen = np.append(chosen, largest(counts * places.abroad * (counts > 1), top // 2))
    recent, earlier = (
        places.joint[chosen].multiply(span).tocsr() for span in (unit.recent, unit.earlier)
    )
    recent.eliminate_zeros()
    topics = subjects.named(subjects.distinctive(recent, unit.recent, 2)).to_list()
    rows = []
    for at, row in enumerate(chosen):
        papers, before = recent[[at]].indices, earlier[[at]].nonzero()[1]
        signed = places.outside.filter(row=row).unique(["paper", "person"])
        there = signed.filter(unit.recent[signed["paper"].to_numpy()])["person"].to_numpy()
        theirs = np.bincount(there, minlength=len(unit.people)) * unit.corpus.visible
        sides = unit.foremost(papers, unit.people, _PAIRS), unit.named(largest(theirs, _PAIRS))
        figures = unit.cite(papers), unit.cite(before)
        rows.append((*places.table.row(int(row)), *figures, topics[at], *sides))
    return pl.DataFrame(rows, _PARTNERS, orient="row")


def suggested_partners(
    places: Institutions, subjects: Subjects, recommender: Recommender, top: int = 10
) -> pl.DataFrame:
    """The likeliest of the institutions with no recent joint paper.

    `ours` and `theirs` are pairs, in step: former co-authors, then the ranker's likeliest new ones,
    and for want of both those who write most on the shared topics. A person is asked once or twice.
    """
    unit, corpus = places.unit, places.unit.corpus
    likely = places.likely_pairs(recommender).sort("chance", descending=True, maintain_order=True)
    lately = corpus.published_in(unit.since, None)
    own = np.log1p(subjects.counts(unit.recent))
    asked, rows = np.zeros(len(unit.people), np.int64), []
    for row in places.evidence(likely)["row"].head(top):
        staff = (places.at == row) & ~unit.people & corpus.suggestible
        staff &= corpus.last_years >= unit.since
        papers = lately & (corpus.bylines @ staff > 0)
        counts = np.maximum(subjects.counts(papers) - 0.9, 0)  # one paper makes no subject
        topics = subjects.best(own * counts * subjects.weights**3, 3)
        on_them = subjects.of_papers[:, topics].sum(axis=1) > 0
        joint = places.joint[[row]].indices
        by_topic = (
            largest(corpus.papers_of @ (side & on_them) * who, 3 * _PAIRS)
            for side, who in ((unit.recent, unit.current), (papers, staff))
        )
        offered = [
            *_former_coauthors(places, joint, staff),
            *likely.filter(row=row).select("person", "candidate").rows(),
            *zip(*by_topic, strict=False),
        ]
        pairs: list[tuple[int, int]] = []
        for ours, theirs in offered:
            free = all(ours != one and theirs != other for one, other in pairs)
            if len(pairs) < _PAIRS and free and staff[theirs] and asked[ours] < _PAIRS:
                pairs.append((ours, theirs))
                asked[ours] += 1
        figures = unit.cite(joint), unit.cite(np.flatnonzero(papers & on_them))
        sides = (unit.named(pair[side] for pair in pairs) for side in (0, 1))
        last, labels = int(places.last_joint[row]) or None, subjects.labels.gather(topics).to_list()
        rows.append((*places.table.row(int(row)), last, *figures, labels, *sides))
    return pl.DataFrame(rows, _PROSPECTS, orient="row")


def _former_coauthors(places: Institutions, joint: Integers, staff: Mask) -> list[tuple[int, int]]:
    """The one pair of the unit's people and of the `staff` with most of the `joint` papers."""
    bylines = places.unit.corpus.bylines[joint]
    shared = (bylines.multiply(places.unit.current).T @ bylines.multiply(staff)).tocoo()
    return [(shared.row[at], shared.col[at]) for at in largest(shared.data, 1)]
