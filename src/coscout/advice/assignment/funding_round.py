"""A funding round from its files to its result."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
import polars as pl

from coscout import progress
from coscout.advice.assignment.affinity import KNOWN, Affinity, Meanings
from coscout.advice.assignment.pairs import PairScorer
from coscout.advice.assignment.panel import fixed_pairs, organisation_groups, read_panel
from coscout.advice.assignment.proposals import read_proposals
from coscout.advice.assignment.result import Assignment, describe_assignment
from coscout.advice.assignment.seats import seat_reviewers
from coscout.advice.experts.expertise import Expertise
from coscout.arrays import Mask
from coscout.corpus import Corpus, Filters, search_people
from coscout.errors import CoscoutError, whole_number
from coscout.records import People

MOST_SEATS = 20
OUTSIDERS = 3
CANDIDATES = 5  # from the corpus, for each seat


@dataclass(frozen=True)
class Rules:
    per_proposal: int
    max_load: int | None
    pin: Sequence[tuple[str, str]]
    bar: Sequence[tuple[str, str]]
    distinct_organisations: bool
    cleared: Sequence[str]
    years: int
    filters: Filters

    def __post_init__(self) -> None:
        whole_number(self.per_proposal, "The number of reviewers a proposal", most=MOST_SEATS)
        whole_number(self.years, "The number of years")
        if self.max_load is not None:
            whole_number(self.max_load, "The greatest load")
        if any(isinstance(pair, str) or len(pair) != 2 for pair in (*self.pin, *self.bar)):
            raise CoscoutError("Give each pin and bar as a pair: a proposal's id, and a person.")


def assign_reviewers(
    expertise: Expertise,
    source: str | Path,
    reviewers: People | None,
    rules: Rules,
    final: Mask,
    read_meanings: Callable[[pl.DataFrame], Meanings] | None = None,
) -> Assignment:
    """`final` marks the people whose ids are the user's own. Without `reviewers`, anyone may be."""
    corpus = expertise.corpus
    proposals = read_proposals(source, lambda name: len(search_people(corpus, name, 1)) > 0)
    table, rows = proposals.table, np.arange(len(proposals.table))
    allowed = rules.filters.allowed(corpus)
    panel = None if reviewers is None else read_panel(corpus, reviewers)
    if panel is not None and rules.filters != Filters():
        passes = pl.Series(allowed).gather(panel["person"])
        panel = panel.with_columns(
            note=pl.when(~passes).then(pl.lit("filtered out")).otherwise("note")
        )
    if rules.filters.active_since is None:
        allowed &= np.isin(np.arange(len(allowed)), corpus.active())
    allowed[_duplicates(corpus, allowed, panel)] = False
    pins = fixed_pairs(corpus, table, panel, "pinned", rules.pin)
    bars = fixed_pairs(corpus, table, panel, "barred", rules.bar)
    meanings = read_meanings(table) if read_meanings else None
    with progress.task("Comparing proposals with papers"):
        affinity = Affinity(expertise, table["title"], table["abstract"])
    scorer = PairScorer(
        corpus, affinity, proposals.applicants, bars, rules.cleared, rules.years, final
    )
    if panel is None:
        pairs = scorer.of_corpus(rows, allowed, CANDIDATES * max(rules.per_proposal, 3))
    else:
        members = panel.filter(pl.col("note").is_null())
        if members.is_empty():
            raise CoscoutError("None of the reviewers passes the filters.")
        with progress.task("Scoring the panel and checking for conflicts"):
            pairs = scorer.of_panel(rows, members, meanings)
        allowed[panel["person"].drop_nulls().to_numpy()] = False
    pairs = _with_pins(scorer, pairs, pins, meanings)
    people = _reviewers(corpus, pairs, panel)
    groups = np.arange(len(people))
    if rules.distinct_organisations:
        groups = organisation_groups(corpus, people["organisation"])
    people = people.with_columns(group=groups)
    with progress.task("Assigning"):
        seating = seat_reviewers(
            table["proposal"], people, pairs, rules.per_proposal, rules.max_load
        )
    unchecked = {
        row: f"{'; '.join(sorted(names))} could not be checked for conflicts: add their papers or "
        "ORCID, or check them yourself and mark them as cleared"
        for row, names in scorer.unchecked.items()
    }
    seating = replace(seating, shortages=seating.shortages | unchecked)
    served = seating.seats.filter(pl.col("score") >= KNOWN)["row"]
    needy = np.setdiff1d(
        np.union1d(np.setdiff1d(rows, served), list(seating.shortages)), list(unchecked)
    ).astype(np.int64)
    outsiders = pairs[:0]
    if panel is not None and len(needy):
        outsiders = scorer.of_corpus(needy, allowed, CANDIDATES * OUTSIDERS)
        outsiders = outsiders.join(pins, on=["row", "person"], how="anti", maintain_order="left")
        outsiders = outsiders.filter(pl.col("conflict").is_null(), pl.col("score") >= KNOWN)
        outsiders = outsiders.group_by("row", maintain_order=True).head(OUTSIDERS)
    return describe_assignment(
        scorer, table, panel, people, pairs, seating, outsiders, rules.per_proposal
    )


def _duplicates(corpus: Corpus, allowed: Mask, panel: pl.DataFrame | None) -> list[int]:
    """Entries that may be a panellist, or an allowed person with more papers: nobody sits twice."""
    listed = set() if panel is None else set(panel["person"])
    papers = np.diff(corpus.papers_of.indptr)
    return [
        person
        for person, others in corpus.duplicates.items()
        for other in others
        if other in listed or (allowed[other] and (papers[other], other) > (papers[person], person))
    ]


def _with_pins(
    scorer: PairScorer, pairs: pl.DataFrame, pins: pl.DataFrame, meanings: Meanings | None
) -> pl.DataFrame:
    """Mark the `pinned` pairs. Someone pinned from outside gets those proposals and no other."""
    on = ["row", "person"]
    if len(new := pins.join(pairs, on=on, how="anti")):
        rows, people = new["row"].unique().sort(), new.select("person").unique().sort("person")
        scored = scorer.of_panel(rows.to_numpy(), people, meanings)
        pairs = pl.concat([pairs, scored.join(new, on=on, how="semi")])
    marked = pairs.join(pins.with_columns(pinned=True), on=on, how="left")
    return marked.with_columns(pl.col("pinned").fill_null(False)).sort(on)


def _reviewers(corpus: Corpus, pairs: pl.DataFrame, panel: pl.DataFrame | None) -> pl.DataFrame:
    """Everyone in a pair: person, name, organisation (as listed, if it is) and limit."""
    people = pairs["person"].unique().sort()
    known = corpus.people.select("name", "organisation")[people].with_columns(people)
    if panel is None:
        return known.with_columns(limit=pl.lit(None, pl.Int64))
    listed = panel.select("person", "limit", listed_at="organisation")
    known = known.join(listed, on="person", how="left", maintain_order="left")
    return known.select(
        "person", "name", "limit", organisation=pl.coalesce("listed_at", "organisation")
    )
