"""Who knows most about a text, on a scale that is the same for every text."""

from collections.abc import Iterable, Sequence

import numpy as np
import polars as pl
from numpy.typing import NDArray

from coscout import progress
from coscout.advice.experts.expertise import Expertise
from coscout.advice.experts.interpretation import MATCHING, announce, announce_related, no_match
from coscout.advice.experts.themes import known_by, split_call, strengths
from coscout.arrays import Float32s, Float64s, Int64s, Mask
from coscout.corpus import Corpus
from coscout.errors import whole_number
from coscout.text.search import Query, familiarity, parse_query

SHORTLIST = 400  # how many people are scored in full
PRODUCTIVITY = 0.2  # the power of a person's number of papers
HALF_PHRASE = 0.6  # the sum of credit times relevance, with its factors, that gives even odds
HALF_TEXT, TEXT_POWER = 0.35, 0.5  # likewise for a longer text, whose sums lie much further apart
FAIR, STRONG = 0.25, 0.6  # the scores from which a match is called so; below both it is weak
PER_PAPER, CROWDING = 2, 0.7  # after so many of its authors, a paper keeps this share for each next

EVIDENCE = pl.Schema(
    {
        "knows": pl.List(pl.String),
        "papers": pl.List(pl.UInt32),
        "matching_papers": pl.UInt32(),
        "match": pl.String(),
    }
)


def find_experts(expertise: Expertise, text: str, top: int, allowed: Mask) -> pl.DataFrame:
    """The `top` allowed people: rank, who they are, and the columns of `evidence`."""
    top = whole_number(top, "The number of people to list")
    query = parse_query(expertise.index, text)
    relevance = checked_relevance(expertise, query)
    people = shortlist(expertise, query, relevance, allowed, top)
    scores = expert_scores(expertise, query, relevance, people, as_list=True)
    order = best_for_all_needs(expertise, query, people, scores, top)
    shown = evidence(expertise, query, relevance, people[order], scores[order])
    return listing(expertise, people[order].tolist(), scores[order], shown)


def shortlist(
    expertise: Expertise, query: Query, relevance: Float32s, allowed: Mask, top: int
) -> Int64s:
    """The allowed people with most credit on the text, or on any one of its needs."""
    matches = [need.match[: len(relevance)] for need in query.needs] or [relevance]
    count = max(SHORTLIST, top)
    found = [top_indices((expertise.credit @ match) * allowed, count) for match in matches]
    return pl.Series(np.concatenate(found)).unique(maintain_order=True).to_numpy()


def best_for_all_needs(
    expertise: Expertise, query: Query, people: Int64s, scores: Float64s, top: int
) -> Int64s:
    """`top_indices`, with up to half of the places kept for those who know each need best."""
    first, single = np.zeros(len(people)), expertise.corpus.without_duplicates(people, scores)
    for need in query.needs if 1 < len(query.needs) <= top // 2 else []:
        match = need.match[: len(expertise.corpus.papers)]
        knowing = expertise.credit[people] @ (match * (match >= MATCHING))
        first[top_indices(knowing * single, top // 2 // len(query.needs))] = 1
    chosen = top_indices((scores + first) * single, top)
    return chosen[np.argsort(-scores[chosen], kind="stable")]


def listing(
    expertise: Expertise, people: list[int], scores: Float64s, shown: pl.DataFrame
) -> pl.DataFrame:
    shown = shown.with_columns(expertise.cite(shown["papers"]))
    who = named(expertise.corpus, people).with_row_index("rank", 1)
    return who.with_columns(pl.Series("score", scores), *shown)


def score_texts(expertise: Expertise, texts: Iterable[str], people: Int64s) -> Float64s:
    """Texts by people: `expert_scores`, which is 0 where the two have nothing in common."""
    queries = (parse_query(expertise.index, text) for text in texts)
    rows = [
        expert_scores(expertise, query, expertise.relevance(query), people) for query in queries
    ]
    return np.array(rows).reshape(len(rows), len(people))


def expert_scores(
    expertise: Expertise,
    query: Query,
    relevance: Float32s,
    people: Int64s,
    *,
    as_list: bool = False,
) -> Float64s:
    """From 0 to 1: odds / (odds + 1). `as_list` keeps one byline from filling a list.

    Of several needs, the best one's score and their mean count equally, so that knowing all beats
    knowing one. A longer text's odds fall if the field does not speak its language.
    """
    theirs = expertise.credit[people]
    factors = expertise.query_likelihood(query, people) * np.diff(theirs.indptr) ** PRODUCTIVITY
    if query.needs:
        matches = [need.match[: len(relevance)] for need in query.needs]
        each = np.array([_need_scores(expertise, people, match, factors) for match in matches])
        scores = (each.max(axis=0) + each.mean(axis=0)) / 2
        weights, power = scores / (1 - scores), 1.0
    else:
        weights = (theirs @ relevance) * factors * familiarity(expertise.index, query) / HALF_TEXT
        power = TEXT_POWER
    odds = (_diversified(expertise, relevance, people, weights) if as_list else weights) ** power
    return np.asarray(odds / (odds + 1))


def _need_scores(
    expertise: Expertise, people: Int64s, match: Float32s, factors: Float64s
) -> Float64s:
    """The odds stay below the number of matching papers plus a third.

    So without one a match is weak, and with only one it is never strong.
    """
    odds = (expertise.credit[people] @ match) * factors / HALF_PHRASE
    matching = expertise.corpus.papers_of[people] @ (expertise.substance * (match >= MATCHING))
    ceiling = matching + FAIR / (1 - FAIR)
    odds = odds * ceiling / (odds + ceiling)
    return np.asarray(odds / (odds + 1))


def _diversified(
    expertise: Expertise, relevance: Float32s, people: Int64s, scores: Float64s
) -> Float64s:
    """Lower the weights of people who rest on one paper, so that its byline fills no list."""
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
    expertise: Expertise, query: Query, relevance: Float32s, people: Int64s, scores: Float64s
) -> pl.DataFrame:
    """By person: knows (topics of the text), their best papers, matching_papers, and match.

    Notes say how the text was understood, and before that if nobody is a real match.
    """
    themes = split_call(expertise.index, query)
    theirs = expertise.corpus.papers_of[people]
    matching = theirs @ (relevance >= MATCHING)
    grades = np.searchsorted([FAIR, STRONG], scores, side="right")
    if len(people) and not grades.any():
        progress.note("Nobody here is a real match. Those listed are only the nearest.")
    announce(query, themes)
    if not grades.any():
        announce_related(expertise.index, query)
    for need in query.needs if len(query.needs) > 1 and len(people) else []:
        if need.match[theirs.indices].max() < MATCHING <= need.match.max():
            progress.note(f"Nobody listed has written on “{need.label}”. Ask for it on its own.")
    knows = known_by(themes, strengths(expertise, themes, people))
    grade = pl.Series(["weak", "fair", "strong"]).gather(grades)
    columns = knows, expertise.best_papers(people, relevance), matching.astype(np.uint32), grade
    return pl.DataFrame(dict(zip(EVIDENCE, columns, strict=True)))


def checked_relevance(expertise: Expertise, query: Query) -> Float32s:
    """Each paper's relevance; an error if the text has nothing in common with any."""
    relevance = expertise.relevance(query)
    if not relevance.any():
        raise no_match(expertise, query)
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
