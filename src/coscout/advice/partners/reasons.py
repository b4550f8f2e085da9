"""Why someone is suggested: facts that can be checked, in the order in which they counted."""

from dataclasses import dataclass

import numpy as np
import polars as pl
from numpy.typing import NDArray

from coscout.advice.experts.expertise import Expertise
from coscout.advice.partners.chains import Chains, Introductions
from coscout.advice.partners.shared_places import shared_places
from coscout.arrays import Int32s, Integers, Mask
from coscout.arrays.lists import as_lists
from coscout.corpus import ACTIVE_YEARS, Corpus
from coscout.names.display import display_names
from coscout.ranking.interface import EVIDENCE

INTRODUCERS = 3
STEPS = 4  # a longer chain is no reason, and finding one searches much of the field
MIN_SHARE = 0.05  # a kind of evidence with less of what raised a score is not called a reason


@dataclass(frozen=True)
class Explainer:
    """What the facts about a pair are drawn from."""

    corpus: Corpus
    expertise: Expertise
    introductions: Introductions


@dataclass(frozen=True)
class _Pronouns:
    """What to call the two people of each pair."""

    you: pl.Series
    they: pl.Series
    them: pl.Series
    they_have: pl.Series

    @classmethod
    def of(cls, corpus: Corpus, pairs: pl.DataFrame, addressed: bool) -> "_Pronouns":
        if addressed:
            words = "you", "they", "them", "They have"
            return cls(*(pl.Series([word]).new_from_index(0, len(pairs)) for word in words))
        names = corpus.people["name"]
        one, other = (display_names(names.gather(pairs[end])) for end in ("person", "candidate"))
        return cls(one, other, other, other + " has")


def explain(
    explainer: Explainer, pairs: pl.DataFrame, *, addressed: bool = True, steps: int = STEPS
) -> pl.DataFrame:
    """The facts about each `person` and `candidate`, as sentences and as columns.

    `reasons` has a sentence for each kind of `EVIDENCE` whose column in `pairs` shows that it
    raised the score, the strongest first. `also` has those that are true but did not. Sentences
    say "you" and "them" if they are `addressed` to the person, and else give both names.
    """
    corpus = explainer.corpus
    persons, candidates = pairs["person"].to_numpy(), pairs["candidate"].to_numpy()
    chains = explainer.introductions.between(persons, candidates, INTRODUCERS, steps)
    topics = explainer.expertise.compare(persons, candidates)
    pronouns = _Pronouns.of(corpus, pairs, addressed)
    places = _closest_place(corpus, pairs, pronouns)
    sentences = {
        "network": _network_sentence(explainer, chains, pronouns),
        "place": places["sentence"],
        "topic": "Both have written on " + listed(topics["shared"]) + ".",
        "activity": _activity_sentence(corpus, candidates, pronouns),
    }
    drivers = np.maximum(pairs.select(EVIDENCE).fill_null(0).to_numpy(), 0)
    counted = drivers > MIN_SHARE * drivers.sum(axis=1, keepdims=True)
    # Being active is too common to mention unless it counted.
    telling = np.ones_like(counted)
    telling[:, EVIDENCE.index("activity")] = False
    spoken = [sentences[kind] for kind in EVIDENCE]
    return pl.DataFrame(
        {
            "reasons": _in_order(spoken, drivers, counted),
            "also": _in_order(spoken, drivers, telling & ~counted),
            **_chain_columns(corpus, chains),
            "shared_place": places["place"],
            "shared_topics": topics["shared"],
            "brings": topics["brings"],
        }
    )


def listed(items: pl.Series) -> pl.Series:
    """Lists as "a, b and c"; null for an empty one."""
    count, last = pl.lit(items).list.len(), pl.lit(items).list.last()
    first = pl.lit(items).list.head(count.clip(lower_bound=1) - 1).list.join(", ")
    return pl.select(pl.when(count > 1).then(first + " and " + last).otherwise(last)).to_series()


def _at(column: pl.Series, numbers: Integers) -> pl.Series:
    """The column's values at `numbers`, row by row, with null for -1."""
    return column.gather(pl.Series(numbers.ravel()).cast(pl.UInt32, strict=False))


def _in_order(sentences: list[pl.Series], drivers: NDArray[np.floating], kept: Mask) -> pl.Series:
    order = np.argsort(-drivers, axis=1, kind="stable")
    cells = order * len(drivers) + np.arange(len(drivers))[:, None]
    kept = np.take_along_axis(kept, order, axis=1)
    return as_lists(pl.concat(sentences).gather(cells[kept]), kept)


def _people(corpus: Corpus, numbers: Int32s) -> pl.DataFrame:
    return corpus.people.select("author_id", "name")[numbers]


def _chain_columns(corpus: Corpus, chains: Chains) -> dict[str, pl.Series]:
    paper_ids = corpus.papers["paper_id"]
    direct = (chains.steps == 2)[:, None] & (chains.people[:, :, 1] >= 0)
    joint, latest = chains.joint[direct], chains.latest[direct]
    introducers = _people(corpus, chains.people[direct][:, 1]).with_columns(
        papers_with_author=joint[:, 0],
        paper_with_author=paper_ids.gather(latest[:, 0]),
        papers_with_candidate=joint[:, 1],
        paper_with_candidate=paper_ids.gather(latest[:, 1]),
    )
    links = chains.latest[:, 0] >= 0
    between = chains.people[:, 0, 1:-1][links[:, 1:]]
    return {
        "steps": pl.Series(chains.steps).cast(pl.UInt8, strict=False),
        "common_coauthors": pl.Series(chains.common).cast(pl.UInt32),
        "through_large_papers": pl.Series(chains.through_large).cast(pl.UInt32),
        "introducers": as_lists(introducers.to_struct(), direct),
        "chain": as_lists(_people(corpus, between).to_struct(), links[:, 1:]),
        "chain_papers": as_lists(paper_ids.gather(chains.latest[:, 0][links]), links),
    }


def _papers(count: pl.Expr) -> pl.Expr:
    return pl.when(count == 1).then(pl.lit("1 paper")).otherwise(pl.format("{} papers", count))


def _network_sentence(explainer: Explainer, chains: Chains, pronouns: _Pronouns) -> pl.Series:
    corpus = explainer.corpus

    def name(chain: int, place: int) -> pl.Series:
        return display_names(_at(corpus.people["name"], chains.people[:, chain, place]))

    def tie(link: int) -> pl.Expr:
        count = pl.lit(pl.Series(chains.joint[:, 0, link]))
        year = pl.lit(_at(corpus.papers["year"], chains.latest[:, 0, link]))
        last = pl.when(count == 1).then(pl.lit("")).otherwise(pl.lit("last "))
        return pl.format("{}, {}{}", _papers(count), last, year)

    places = range(1, chains.people.shape[2] - 1)
    facts = pl.DataFrame(
        {"steps": chains.steps, "common": chains.common, "large": chains.through_large}
        | {"runner_up": name(1, 1), "you": pronouns.you, "them": pronouns.them}
        | {f"via_{place}": name(0, place) for place in places}
    )
    steps, common, large = pl.col("steps"), pl.col("common"), pl.col("large")
    others = (
        pl.when(large > 0)
        .then(pl.lit(""))
        .when(common == 2)
        .then(pl.format(" So has {}.", "runner_up"))
        .when(common == 3)
        .then(pl.format(" So have {} and 1 other.", "runner_up"))
        .when(common > 3)
        .then(pl.format(" So have {} and {} others.", "runner_up", common - 2))
        .otherwise(pl.lit(""))
    )
    introducer = "{} has written with {} ({}) and with {} ({}).{}"
    between = [pl.when(steps > place).then(f"via_{place}") for place in places]
    chain = pl.concat_str(between, separator=" → ", ignore_nulls=True)
    way = (
        pl.when(steps == 2)
        .then(pl.format(introducer, "via_1", "you", tie(0), "them", tie(1), others))
        .when(steps > 2)
        .then(pl.format("Linked by co-authors: {} → {} → {}.", "you", chain, "them"))
    )
    only = f"only through papers of over {explainer.introductions.max_authors} authors."
    count = (
        pl.when(large.is_between(1, common - 1))
        .then(pl.format(f"Co-authors in common: {{}}, {{}} of them {only}", common, large))
        .when(large > 0)
        .then(pl.format(f"Co-authors in common: {{}}, {only}", common))
    )
    return facts.select(pl.coalesce(way + " " + count, way, count)).to_series()


def _closest_place(corpus: Corpus, pairs: pl.DataFrame, pronouns: _Pronouns) -> pl.DataFrame:
    """By pair: the `place` and a `sentence`, if it is closer than a country."""
    closest = shared_places(corpus, pairs).filter(
        pl.col("pair").is_first_distinct(), pl.col("kind") != "country"
    )
    asked = pairs[closest["pair"]]
    mine, theirs = (corpus.last_years[asked[end].to_numpy()] for end in ("person", "candidate"))
    stayed = (closest["last_year"] == mine) & (closest["other_last_year"] == theirs)
    left = pl.min_horizontal("last_year", "other_last_year")
    ours, other = pl.col("last_year"), pl.col("other_last_year")
    who = (
        pl.when(ours < other)
        .then(pronouns.you.gather(closest["pair"]))
        .when(other < ours)
        .then(pronouns.they.gather(closest["pair"]))
        .otherwise(pl.lit("both"))
    )
    at = pl.when(pl.col("kind") == "organisation").then(pl.lit("at")).otherwise(pl.lit("in"))
    told = closest.select(
        "place",
        sentence=pl.when(pl.lit(stayed) & (left > corpus.now - ACTIVE_YEARS))
        .then(pl.format("Both work {} {}.", at, "place"))
        .otherwise(pl.format("Both have worked {} {} ({} until {}).", at, "place", who, left)),
    )
    rows = np.full(len(pairs), -1)
    rows[closest["pair"].to_numpy()] = np.arange(len(closest))
    return pl.DataFrame([_at(column, rows) for column in told])


def _activity_sentence(corpus: Corpus, candidates: Integers, pronouns: _Pronouns) -> pl.Series:
    since = corpus.now - ACTIVE_YEARS + 1
    theirs = corpus.papers_of[candidates]
    count, recent, last = pl.col("count"), pl.col("recent"), pl.col("last")
    lately = (
        pl.when(recent > 1)
        .then(pl.format(f"{{}} since {since}", recent))
        .otherwise(pl.format("the latest in {}", last))
    )
    careers = {
        "count": np.diff(theirs.indptr),
        "recent": (theirs @ corpus.published_in(since, None)).astype(np.int64),
        "last": corpus.last_years[candidates],
        "they_have": pronouns.they_have,
    }
    sentence = (
        pl.when(count > 1)
        .then(pl.format("{} {} papers here, {}.", "they_have", count, lately))
        .otherwise(pl.format("{} 1 paper here, from {}.", "they_have", last))
    )
    return pl.DataFrame(careers).select(sentence).to_series()
