"""A corpus split at a cutoff: the past that the models see, and the answers that score them."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import polars as pl
from scipy import sparse

from coscout.arrays import Int64s
from coscout.corpus import Corpus
from coscout.corpus.calendar import last_full_year
from coscout.corpus.ties import DECAY, MAX_AUTHORS
from coscout.errors import Remedy, whole_number
from coscout.network.coauthors import coauthor_graph
from coscout.ranking import HORIZON
from coscout.study.partnerships import new_partners
from coscout.study.plan import refusal

Resolver = Callable[[int], Corpus]
"""Gives the papers up to a year, with who is who resolved from them alone."""


@dataclass(frozen=True, eq=False)
class Split:
    """People are the person numbers of `past`."""

    past: Corpus
    cutoff: int
    last_year: int  # of those that follow and are scored
    full_years: bool  # whether three whole years follow
    frozen: bool  # whether who is who was resolved from the past alone
    max_authors: int | None
    active: Int64s  # those with a paper in the three years up to the cutoff
    asked: Int64s
    truth: pl.DataFrame  # person, candidate, distance: the new partners of the asked, sorted
    together: sparse.csr_array  # people by people: 1 if they share a paper after the cutoff


def split_corpus(
    corpus: Corpus,
    cutoff: int | None = None,
    *,
    sample: int | None = None,
    max_authors: int | None = MAX_AUTHORS,
    seed: int = 1,
    resolve: Resolver | None = None,
) -> Split:
    """Everyone active at the cutoff is asked, or a `sample` of them.

    With `resolve`, the past has its own people. The answers still come from those of `corpus`,
    since only they tell who wrote the later papers.
    """
    cutoff = _choose_cutoff(corpus, cutoff)
    if sample is not None:
        whole_number(sample, "The sample", 1)
    known = corpus.until(cutoff)
    past = resolve(cutoff) if resolve else known
    active = past.active(cutoff - HORIZON + 1)
    active = active[past.visible[active]]
    asked = np.sort(np.random.default_rng(seed).permutation(active)[:sample])
    counterpart = counterparts(known, past)
    truth = new_partners(corpus, cutoff, np.flatnonzero(np.isin(counterpart, asked)), max_authors)
    if past is not known:
        truth = _renumbered(truth, counterpart, past)
    if truth.is_empty():
        cause = f"Nobody asked at the end of {cutoff} took on a new partner known by then."
        raise refusal(corpus, cause, Remedy.CUTOFF)
    later = coauthor_graph(
        corpus, cutoff + 1, cutoff + HORIZON, max_authors, np.flatnonzero(known.visible)
    )
    u, v = (counterpart[end] for end in later.edges()[:2])
    links = sparse.csr_array((np.ones(len(u)), (u, v)), shape=(len(past.ids),) * 2)
    return Split(
        past=past,
        cutoff=cutoff,
        last_year=min(cutoff + HORIZON, corpus.now),
        full_years=cutoff + HORIZON <= last_full_year(corpus.field_years),
        frozen=resolve is not None,
        max_authors=max_authors,
        active=active,
        asked=asked,
        truth=truth.sort("person", "candidate"),
        together=(links + links.T + sparse.eye_array(len(past.ids), format="csr")).sign(),
    )


def _choose_cutoff(corpus: Corpus, cutoff: int | None) -> int:
    if cutoff is None:
        cutoff = max(last_full_year(corpus.field_years) - HORIZON, corpus.first_year)
    whole_number(cutoff, "The cutoff year", 0)
    if not corpus.first_year <= cutoff < corpus.now:
        raise refusal(
            corpus, f"A backtest needs papers up to {cutoff} and after it.", Remedy.CUTOFF
        )
    return int(cutoff)


def counterparts(known: Corpus, past: Corpus) -> Int64s:
    """For each person of `known`, the person of `past` who has most of their recent bylines."""
    bylines = known.authorships.select("person", other=past.authorships["person"])
    recency = DECAY ** known.ages[known.authorships["paper"].to_numpy()].astype(np.float64)
    shares = bylines.with_columns(share=recency).group_by("person", "other").sum()
    ranked = shares.sort("person", -pl.col("share").round(9), "other")
    return ranked.filter(pl.col("person").is_first_distinct())["other"].cast(pl.Int64).to_numpy()


def _renumbered(truth: pl.DataFrame, counterpart: Int64s, past: Corpus) -> pl.DataFrame:
    """The answers among the people of `past`, less those who are one there, or co-authors."""
    person, candidate = (counterpart[truth[end].to_numpy()] for end in ("person", "candidate"))
    joint_papers = past.papers_of[person].multiply(past.papers_of[candidate]).sum(axis=1)
    pairs = truth.with_columns(person=person, candidate=candidate).cast(pl.UInt32)
    pairs = pairs.filter((joint_papers == 0) & past.suggestible[candidate])
    return pairs.group_by("person", "candidate").min()
