"""All that ties two people together, with the papers behind each claim."""

from dataclasses import dataclass

import numpy as np
import polars as pl

from coscout import progress
from coscout.advice.experts.expertise import CITATION, Expertise
from coscout.advice.partners.chains import LONGEST_CHAIN, Chains
from coscout.advice.partners.reasons import Explainer
from coscout.advice.partners.shared_places import shared_places
from coscout.corpus import Corpus
from coscout.errors import CoscoutError
from coscout.notebooks import Displayed
from coscout.ranking import Recommender

CHAINS, CHAINS_SEEN = 5, 30
TOPICS, PAPERS_ON_TOPIC = 5, 3


@dataclass(frozen=True)
class Pair(Displayed):
    """Lists of papers have the newest first, each with title, year, doi, pmid and paper_id."""

    people: pl.DataFrame  # the one and the other, as in `Project.authors`
    chance: float | None  # None if they have written together, or if the model has no chances
    same_person: float | None  # the model's probability, if they may be one person
    same_person_reason: str | None  # why they may be, if the model never judged them
    joint_papers: pl.DataFrame
    steps: int | None  # of the chains: 2 if a co-author in common can introduce them
    common_coauthors: int  # those in both people's lists of co-authors
    through_large_papers: int  # those of them who share only large papers with one of the two
    max_authors: int | None  # a paper with more is large, and is no link of a chain
    chains: pl.DataFrame  # a row a link: chain, step, author_id, name, other_id, other_name, papers
    topics: pl.DataFrame  # topic, kind (shared, or only one's or other's), papers, other_papers
    places: pl.DataFrame  # kind, place, and the first and last year of each there

    def sheets(self) -> dict[str, pl.DataFrame]:
        return {
            "chains": self.chains,
            "joint papers": self.joint_papers,
            "topics": self.topics,
            "places": self.places,
            "people": self.people.with_columns(
                chance=pl.lit(self.chance, pl.Float64),
                common_coauthors=self.common_coauthors,
                through_large_papers=self.through_large_papers,
            ),
        }


def describe_pair(explainer: Explainer, recommender: Recommender, one: int, other: int) -> Pair:
    corpus = explainer.corpus
    if one == other:
        raise CoscoutError(f"Both of these are {corpus.people['name'][one]}. Name two people.")
    joint = _joint(corpus, one, other)
    known = corpus.acquaintances.filter("likeliest", pl.col("person").is_in([one, other]))
    both = pl.col("person", "position").n_unique().over("record") > 1
    left_out = known.filter(pl.all_horizontal(both)).unique("record", maintain_order=True)
    for record in left_out.iter_rows(named=True):
        progress.note(
            f"They wrote “{record['title'] or record['paper_id']}” together. That record is "
            f"{record['reason']}, and so not among the papers."
        )
    chance = np.nan if joint or len(left_out) else recommender.chances(one, [other])[0]
    doubts = corpus.doubts.filter(pl.col("a").is_in([one, other]), pl.col("b").is_in([one, other]))
    chains = explainer.introductions.between([one], [other], CHAINS_SEEN, LONGEST_CHAIN)
    ends = pl.DataFrame({"person": [one], "candidate": [other]}).cast(pl.UInt32)
    return Pair(
        corpus.people[[one, other]].drop("hidden"),
        None if np.isnan(chance) else float(chance),
        next(iter(doubts["probability"]), None),
        next(iter(doubts["reason"]), None),
        corpus.papers.select(CITATION)[joint],
        int(chains.steps[0]) if chains.steps[0] > 0 else None,
        int(chains.common[0]),
        int(chains.through_large[0]),
        explainer.introductions.max_authors,
        _links(explainer.expertise, chains),
        _topics(explainer.expertise, one, other),
        shared_places(corpus, ends).drop("pair").cast({"kind": pl.String}),
    )


def _joint(corpus: Corpus, one: int, other: int) -> list[int]:
    """Newest first."""
    return [int(paper) for paper in corpus.joint_papers(one, other)[::-1]]


def _cited(expertise: Expertise, papers: list[list[int]]) -> pl.Series:
    return expertise.cite(pl.Series(papers, dtype=pl.List(pl.UInt32)))


def _links(expertise: Expertise, chains: Chains) -> pl.DataFrame:
    corpus = expertise.corpus
    kept = np.arange(CHAINS)
    if chains.steps[0] > 2:  # every author of a paper in the middle makes much the same chain
        kept = np.sort(np.unique(chains.latest[0], axis=0, return_index=True)[1])[:CHAINS]
    people = chains.people[0, kept]
    chain, step = np.nonzero(people[:, 1:] >= 0)
    ones, others = people[chain, step], people[chain, step + 1]
    papers = [_joint(corpus, *link) for link in zip(ones, others, strict=True)]
    return pl.DataFrame({"chain": chain + 1, "step": step + 1}).with_columns(
        *corpus.people.select("author_id", "name")[ones],
        *corpus.people.select(other_id="author_id", other_name="name")[others],
        papers=_cited(expertise, papers),
    )


def _topics(expertise: Expertise, one: int, other: int) -> pl.DataFrame:
    (shared, others), (_, ones) = expertise.compare([one, other], [other, one], TOPICS).rows()
    kinds = {"shared": shared, "one": ones, "other": others}
    rows = [(topic, kind) for kind, topics in kinds.items() for topic in topics]
    index = expertise.index
    numbers = [index.topics["label"].index_of(topic) or 0 for topic, _ in rows]
    holders = [index.papers_with(index.first_topic + number)[0] for number in numbers]

    def papers_of(person: int) -> pl.Series:
        own = expertise.corpus.papers_by(person)[::-1]
        return _cited(
            expertise, [own[np.isin(own, on)][:PAPERS_ON_TOPIC].tolist() for on in holders]
        )

    table = pl.DataFrame(rows, {"topic": pl.String, "kind": pl.String}, orient="row")
    return table.with_columns(papers=papers_of(one), other_papers=papers_of(other))
