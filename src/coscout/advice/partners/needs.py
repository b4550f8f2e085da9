"""Partners who have what someone lacks, and whom that someone can plausibly reach."""

from dataclasses import dataclass, replace

import numpy as np
import polars as pl

from coscout.advice.experts.expertise import Expertise
from coscout.advice.experts.scoring import (
    FAIR,
    SHORTLIST,
    best_for_all_needs,
    checked_relevance,
    evidence,
    expert_scores,
    shortlist,
    top_indices,
)
from coscout.arrays import Float64s, Int64s, Mask
from coscout.corpus import Corpus
from coscout.corpus.ties import tie_strengths, tie_weights
from coscout.ranking import Recommender
from coscout.text.search import Query, parse_query

LEAST_EXPERTISE = 0.4  # a weak match below this share of the best is no answer, however near
STRANGER = 0.1  # what is left of an expert's score if they are out of reach
FAMILIAR = 0.6  # how much of its weight a term loses if the seeker knows it well
NEAREST = 300  # how many of the seeker's likeliest partners are looked at
# A newcomer's reach to someone at their organisation, to its co-authors, and at most by subject.
COLLEAGUE, INTRODUCED, SAME_SUBJECT = 1.0, 0.6, 0.4


@dataclass(frozen=True)
class Newcomer:
    """Someone with no paper in the corpus."""

    about: str
    colleagues: Int64s  # those at their organisation


def needs(
    expertise: Expertise,
    recommender: Recommender,
    seeker: int | Newcomer,
    text: str | None,
    top: int,
    open_to: Mask,
) -> pl.DataFrame:
    """The best of `open_to`: rank, candidate, score, expertise, reach, chance, via, and `evidence`.

    The score is expertise² * (STRANGER + (1 - STRANGER) * reach), both parts from 0 to 1. Expertise
    is the expert's score, in which a longer text's terms count less if the seeker knows them. Reach
    is the root of the model's chance as a share of that of the seeker's likeliest partner.
    """
    if isinstance(seeker, Newcomer):
        question = parse_query(expertise.index, text or seeker.about)
        reach = _newcomer_reach(expertise, seeker, open_to, recommender.max_authors)
    else:
        question = _lacking(expertise, parse_query(expertise.index, text or ""), seeker)
        reach = _likely_partners(recommender, seeker, open_to)
    worth = checked_relevance(expertise, question)
    scores = (expertise.credit @ worth) * open_to
    near = reach["candidate"].to_numpy().astype(np.int64)
    people = np.union1d(
        shortlist(expertise, question, worth, open_to, top),
        near[top_indices(scores[near], SHORTLIST)],
    )
    knowing = expert_scores(expertise, question, worth, people, as_list=True)
    found = (
        pl.DataFrame({"candidate": pl.Series(people, dtype=pl.UInt32), "expertise": knowing})
        .filter(pl.col("expertise") >= min(LEAST_EXPERTISE * knowing.max(initial=0), FAIR))
        .join(reach, on="candidate", how="left", maintain_order="left")
        .with_columns(pl.col("reach").fill_null(0), chance=pl.lit(None, pl.Float64))
    )
    if not isinstance(seeker, Newcomer):
        found = _with_chances(found, recommender, seeker, reach)
    found = found.with_columns(
        score=pl.col("expertise") ** 2 * (STRANGER + (1 - STRANGER) * pl.col("reach"))
    )
    candidates = found["candidate"].to_numpy().astype(np.int64)
    order = best_for_all_needs(expertise, question, candidates, found["score"].to_numpy(), top)
    found = found[order].select("candidate", "score", "expertise", "reach", "chance", "via")
    chosen = found["candidate"].to_numpy().astype(np.int64)
    shown = evidence(expertise, question, worth, chosen, found["expertise"].to_numpy())
    return found.hstack(shown).with_row_index("rank", 1)


def _lacking(expertise: Expertise, question: Query, person: int) -> Query:
    papers = np.diff(question.postings[:, expertise.corpus.papers_by(person)].indptr)
    weights = question.weights * (1 - FAMILIAR * papers / (papers + 2))
    return replace(question, weights=weights.astype(np.float32))


def _likely_partners(recommender: Recommender, person: int, open_to: Mask) -> pl.DataFrame:
    score = pl.col("score").clip(lower_bound=0)
    return recommender.suggest([person], NEAREST, open_to).select(
        "candidate",
        reach=(score / score.max()).sqrt().fill_nan(0),
        via=pl.lit(None, pl.UInt32),
    )


def _with_chances(
    found: pl.DataFrame, recommender: Recommender, person: int, likely: pl.DataFrame
) -> pl.DataFrame:
    """Reach by chance, which unlike a score exists for everyone, if the model has chances."""
    asked = pl.concat([found["candidate"], likely["candidate"].head(1)]).to_numpy()
    chances = recommender.chances(person, asked) if len(asked) else np.empty(0)
    if np.isnan(chances).all():
        return found
    own = chances[: len(found)]
    return found.with_columns(chance=own, reach=np.sqrt(own / max(chances.max(), 1e-300)))


def _newcomer_reach(
    expertise: Expertise, seeker: Newcomer, open_to: Mask, max_authors: int | None
) -> pl.DataFrame:
    """By place, directly or through a colleague (`via`), and by similarity of subject."""
    about = expertise.credit @ expertise.relevance(parse_query(expertise.index, seeker.about))
    reach: Float64s = SAME_SUBJECT * np.sqrt(about.astype(np.float64) / about.max(initial=1e-30))
    via = _introducers(expertise.corpus, seeker.colleagues, max_authors)
    via[seeker.colleagues] = -1
    place = np.where(via >= 0, INTRODUCED, 0)
    place[seeker.colleagues] = COLLEAGUE
    reach += (1 - reach) * place
    people = np.flatnonzero((reach > 0) & open_to)
    return pl.DataFrame({"candidate": people, "reach": reach[people], "via": via[people]}).select(
        pl.col("candidate").cast(pl.UInt32), "reach", pl.col("via").cast(pl.UInt32, strict=False)
    )


def _introducers(corpus: Corpus, colleagues: Int64s, max_authors: int | None) -> Int64s:
    """For each person, the colleague with the strongest tie to them, or -1."""
    ties = tie_strengths(corpus, colleagues, tie_weights(corpus, max_authors)).tocoo()
    order = np.lexsort((-ties.row, ties.data))
    via = np.full(len(corpus.ids), -1)
    via[ties.col[order]] = colleagues[ties.row[order]]  # the strongest is written last
    return via
