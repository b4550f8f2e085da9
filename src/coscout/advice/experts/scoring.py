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
from coscout.text.search import Question, ask

SHORTLIST = 400  # how many people are scored in full
STANDING = 0.2  # the power of a person's number of papers
PER_PAPER, CROWDING = 2, 0.7  # after so many of its authors, a paper keeps this share for each next


def find_experts(expertise: Expertise, text: str, top: int, allowed: Mask) -> pl.DataFrame:
    """The `top` allowed people: rank, who they are, score, knows (topics of the text), papers.

    The score is a share of the best allowed person's.
    """
    top = whole_number(top, "The number of people to list")
    question = ask(expertise.index, text)
    worth = matching(expertise, question)
    people = best((expertise.credit @ worth) * allowed, max(SHORTLIST, top))
    scores = expert_scores(expertise, question, worth, people)
    scores *= np.diff(expertise.credit.indptr)[people] ** STANDING
    scores = _uncrowded(expertise, worth, people, scores / scores.max(initial=1e-300))
    order = best(scores, top)
    shown = evidence(expertise, question, worth, people[order])
    return (
        named(expertise.corpus, people[order].tolist())
        .with_columns(
            score=scores[order], knows=shown["knows"], papers=expertise.cite(shown["papers"])
        )
        .with_row_index("rank", 1)
    )


def expert_scores(
    expertise: Expertise, question: Question, worth: Float32s, people: Int64s
) -> Float64s:
    """Credit times relevance, summed over a person's papers, times query likelihood; the best 1."""
    scores = (expertise.credit[people] @ worth) * expertise.query_likelihood(question, people)
    return np.asarray(scores / scores.max(initial=1e-300))


def _uncrowded(expertise: Expertise, worth: Float32s, people: Int64s, scores: Float64s) -> Float64s:
    """So that the byline of one fitting paper does not fill the list."""
    theirs = expertise.credit[people]
    parts = pl.DataFrame(
        {
            "row": np.repeat(np.arange(len(people)), np.diff(theirs.indptr)),
            "paper": theirs.indices,
            "part": theirs.data * worth[theirs.indices].astype(np.float64),
        }
    )
    part = pl.col("part")
    mainstays = parts.group_by("row", maintain_order=True).agg(
        pl.col("paper").get(part.arg_max()), share=part.max() / part.sum()
    )
    turn = pl.col("score").rank("ordinal", descending=True).over("paper").cast(pl.Int64)
    lost = pl.col("share") * (1 - CROWDING ** (turn - PER_PAPER).clip(0, 20))
    kept = mainstays.with_columns(score=scores).select(pl.col("score") * (1 - lost))
    return kept.to_series().to_numpy()


def evidence(
    expertise: Expertise, question: Question, worth: Float32s, people: Int64s
) -> pl.DataFrame:
    """By person: which of the text's topics they know, and their best papers on it."""
    themes = split_call(expertise.index, question)
    knows = known_by(themes, strengths(expertise, themes, people))
    return pl.DataFrame([knows.alias("knows"), expertise.best_papers(people, worth)])


def matching(expertise: Expertise, question: Question) -> Float32s:
    """Each paper's relevance; an error if the text has nothing in common with any."""
    worth = expertise.relevance(question)
    if not worth.any():
        papers = expertise.corpus.papers
        raise CoscoutError(
            "No paper in this project mentions that. Check the spelling, or try other words for it."
            if papers["title"].null_count() < len(papers) or len(expertise.index.topics)
            else "The project's papers have no titles. Export them with titles and abstracts."
        )
    return worth


def best(scores: NDArray[np.floating], top: int) -> Int64s:
    """The places of the `top` highest scores above 0, highest first, the earlier among equals."""
    places = np.flatnonzero(scores > 0)
    if len(places) > top:
        places = places[scores[places] >= np.partition(scores[places], -top)[-top]]
    return places[np.argsort(-scores[places], kind="stable")[:top]]


def named(corpus: Corpus, people: Sequence[int | None]) -> pl.DataFrame:
    """What a result says of each person; nulls for `None`."""
    columns = corpus.people.select("author_id", "name", "organisation", "country", "last_year")
    return columns[pl.Series(people, dtype=pl.UInt32)]
