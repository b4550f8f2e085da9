"""Who knows most about a text."""

from collections.abc import Sequence

import numpy as np
import polars as pl
from numpy.typing import NDArray

from coscout.advice.experts.expertise import Expertise
from coscout.advice.experts.themes import known_by, split_call, strengths
from coscout.arrays import Float32s, Float64s, Int64s, Mask
from coscout.corpus import Corpus
from coscout.errors import CoscoutError, whole_number
from coscout.text.search import Query, parse_query

SHORTLIST = 400  # how many people are scored in full
PRODUCTIVITY = 0.2  # the power of a person's number of papers
PER_PAPER, CROWDING = 2, 0.7  # after so many of its authors, a paper keeps this share for each next


def find_experts(expertise: Expertise, text: str, top: int, allowed: Mask) -> pl.DataFrame:
    """The `top` allowed people: rank, who they are, score, knows (topics of the text), papers.

    The score is a share of the best allowed person's.
    """
    top = whole_number(top, "The number of people to list")
    query = parse_query(expertise.index, text)
    relevance = checked_relevance(expertise, query)
    people = top_indices((expertise.credit @ relevance) * allowed, max(SHORTLIST, top))
    scores = expert_scores(expertise, query, relevance, people)
    scores *= np.diff(expertise.credit.indptr)[people] ** PRODUCTIVITY
    scores = _diversified(expertise, relevance, people, scores / scores.max(initial=1e-300))
    order = top_indices(scores, top)
    shown = evidence(expertise, query, relevance, people[order])
    return (
        named(expertise.corpus, people[order].tolist())
        .with_columns(
            score=scores[order], knows=shown["knows"], papers=expertise.cite(shown["papers"])
        )
        .with_row_index("rank", 1)
    )


def expert_scores(
    expertise: Expertise, query: Query, relevance: Float32s, people: Int64s
) -> Float64s:
    """Credit times relevance, summed over a person's papers, times query likelihood; the best 1."""
    scores = (expertise.credit[people] @ relevance) * expertise.query_likelihood(query, people)
    return np.asarray(scores / scores.max(initial=1e-300))


def _diversified(
    expertise: Expertise, relevance: Float32s, people: Int64s, scores: Float64s
) -> Float64s:
    """Lower the scores of people who rest on one paper, so that its byline cannot fill the list."""
    theirs = expertise.credit[people]
    parts = pl.DataFrame(
        {
            "row": np.repeat(np.arange(len(people)), np.diff(theirs.indptr)),
            "paper": theirs.indices,
            "part": theirs.data * relevance[theirs.indices].astype(np.float64),
        }
    )
    part = pl.col("part")
    main_papers = parts.group_by("row", maintain_order=True).agg(
        pl.col("paper").get(part.arg_max()), share=part.max() / part.sum()
    )
    turn = pl.col("score").rank("ordinal", descending=True).over("paper").cast(pl.Int64)
    lost = pl.col("share") * (1 - CROWDING ** (turn - PER_PAPER).clip(0, 20))
    kept = main_papers.with_columns(score=scores).select(pl.col("score") * (1 - lost))
    return kept.to_series().to_numpy()


def evidence(
    expertise: Expertise, query: Query, relevance: Float32s, people: Int64s
) -> pl.DataFrame:
    """By person: which of the text's topics they know, and their best papers on it."""
    themes = split_call(expertise.index, query)
    knows = known_by(themes, strengths(expertise, themes, people))
    return pl.DataFrame([knows.alias("knows"), expertise.best_papers(people, relevance)])


def checked_relevance(expertise: Expertise, query: Query) -> Float32s:
    """Each paper's relevance; an error if the text has nothing in common with any."""
    relevance = expertise.relevance(query)
    if not relevance.any():
        papers = expertise.corpus.papers
        raise CoscoutError(
            "No paper in this project mentions that. Check the spelling, or try other words for it."
            if papers["title"].null_count() < len(papers) or len(expertise.index.topics)
            else "The project's papers have no titles. Export them with titles and abstracts."
        )
    return relevance


def top_indices(scores: NDArray[np.floating], top: int) -> Int64s:
    """The indices of the `top` highest scores above 0, highest first, the earlier among equals."""
    indices = np.flatnonzero(scores > 0)
    if len(indices) > top:
        indices = indices[scores[indices] >= np.partition(scores[indices], -top)[-top]]
    return indices[np.argsort(-scores[indices], kind="stable")[:top]]


def named(corpus: Corpus, people: Sequence[int | None]) -> pl.DataFrame:
    """What a result says of each person; nulls for `None`."""
    columns = corpus.people.select("author_id", "name", "organisation", "country", "last_year")
    return columns[pl.Series(people, dtype=pl.UInt32)]
