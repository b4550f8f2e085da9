"""New partners for one person, for everyone, and for the field as a whole."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import partial
from itertools import chain

import numpy as np
import polars as pl
from numpy.typing import ArrayLike

from coscout.advice.partners.chains import LONGEST_CHAIN
from coscout.advice.partners.needs import Newcomer, needs
from coscout.advice.partners.reasons import STEPS, Explainer, explain, listed, spoken_names
from coscout.arrays import Integers, Mask
from coscout.blocks import map_blocks, spans
from coscout.corpus import Corpus, Filters
from coscout.errors import CoscoutError
from coscout.ranking import Recommender
from coscout.ranking.interface import batches

PAIRS_PER_BLOCK = 50_000
FIRST_LOOK = 5  # suggestions a person from which `likeliest_links` starts
DEEPER = 4  # each further look is so many times as long


@dataclass(frozen=True)
class Constraints:
    """Who may be suggested."""

    filters: Filters = field(default_factory=Filters)
    beyond_circle: bool = False


def partners_of(
    explainer: Explainer, recommender: Recommender, person: int, top: int, constraints: Constraints
) -> pl.DataFrame:
    corpus = explainer.corpus
    allowed, barred = constraints.filters.allowed(corpus, person), corpus.dismissed.to_numpy()
    found = recommender.suggest(
        [person], top, allowed, constraints.beyond_circle, barred, explain=True
    )
    return _describe(explainer, found, recommender.name)


def partners_of_all(
    explainer: Explainer, recommender: Recommender, top: int, constraints: Constraints
) -> Iterator[pl.DataFrame]:
    """For everyone with a paper in the last three years, in pieces, in the order of their ids."""
    corpus = explainer.corpus
    people = _active(corpus, ~corpus.ids["hidden"].to_numpy())
    allowed, by_id = constraints.filters.allowed(corpus), corpus.ids["author_id"].rank("ordinal")

    def pieces(batch: Integers) -> Iterator[pl.DataFrame]:
        found = _suggest(corpus, recommender, batch, top, allowed, constraints, explain=True)
        found = found.sort(pl.lit(by_id.gather(found["person"])), "rank")
        return _pieces(explainer, found, recommender.name)

    people = people[np.argsort(by_id.to_numpy()[people])]
    return chain.from_iterable(map(pieces, batches(people, top)))


def first_look(corpus: Corpus, recommender: Recommender, constraints: Constraints) -> pl.DataFrame:
    """Every active person's first few suggestions. Both ends of a link must pass the filters."""
    allowed = constraints.filters.allowed(corpus)
    return _suggest(corpus, recommender, _active(corpus, allowed), FIRST_LOOK, allowed, constraints)


def likeliest_links(
    explainer: Explainer,
    recommender: Recommender,
    seen: pl.DataFrame,
    top: int,
    constraints: Constraints,
) -> pl.DataFrame:
    """The `top` pairs of the field, each from the side that rates it higher, given a first look."""
    corpus = explainer.corpus
    links, depth = strongest_links(corpus, seen, top), FIRST_LOOK
    # Whoever has all that was seen of their list among the best may have more there. Those lists
    # hold about twice `top` rows at most, so a look never costs much more than the answer.
    while len(crowded := _among_best(seen.filter(rank=depth), links, top)["person"]):
        depth *= DEEPER
        seen = _suggest(
            corpus, recommender, crowded, depth, constraints.filters.allowed(corpus), constraints
        )
        links = strongest_links(corpus, pl.concat([links, seen]), top)
    links = links.with_columns(rank=pl.int_range(1, pl.len() + 1, dtype=pl.UInt32))
    links = links.hstack(recommender.drivers(links["person"], links["candidate"]))
    described = _describe(explainer, links, recommender.name, addressed=False)
    own = corpus.people["organisation"].gather(links["person"]).alias("author_organisation")
    return described.insert_column(described.columns.index("organisation"), own)


def partners_who_know(
    explainer: Explainer,
    recommender: Recommender,
    person: int,
    text: str,
    top: int,
    constraints: Constraints,
) -> pl.DataFrame:
    """Those who know `text` and are within reach, with `expertise`, `reach`, `knows`, `papers`."""
    corpus = explainer.corpus
    allowed = constraints.filters.allowed(corpus, person)
    allowed[corpus.dismissed.filter(person=person)["candidate"].to_numpy()] = False
    barred = recommender.circles.eligible(
        np.array([person]), allowed, constraints.beyond_circle
    ).barred
    found = needs(explainer.expertise, recommender, person, text, top, allowed, barred.columns)
    found = found.with_columns(person=pl.lit(person, pl.UInt32), lift=pl.lit(None, pl.Float64))
    found = found.hstack(recommender.drivers(found["person"], found["candidate"]))
    described = _describe(explainer, found, recommender.name, steps=LONGEST_CHAIN)
    return _with_knowledge(explainer, described, found)


def partners_of_newcomer(
    explainer: Explainer,
    recommender: Recommender,
    newcomer: Newcomer,
    text: str | None,
    top: int,
    filters: Filters,
) -> pl.DataFrame:
    """For someone with no paper in the corpus. An introducer is at the newcomer's organisation."""
    corpus = explainer.corpus
    allowed, colleagues = filters.allowed(corpus), np.zeros(len(corpus.ids), np.bool_)
    if newcomer.organisation:
        colleagues = Filters(organisations=[newcomer.organisation]).allowed(corpus)
    if filters.other_organisation:
        if not newcomer.organisation:
            raise CoscoutError("Say where you work, so that people there can be left out.")
        allowed &= ~colleagues
    found = needs(explainer.expertise, recommender, newcomer, text, top, allowed)
    via = corpus.people[found["via"]]
    near = pl.lit(pl.Series(colleagues[found["candidate"].to_numpy()]))
    through = spoken_names(via["name"]) + " at " + via["organisation"] + " has written with them."
    reach = pl.when(near).then(pl.format("They work at {}.", "organisation")).otherwise(through)
    introducer = pl.when(found["via"].is_not_null()).then(
        via.select("author_id", "name").to_struct()
    )
    described = _candidates(corpus, found).with_columns(
        found["score"],
        reasons=pl.concat_list(reach).list.drop_nulls(),
        chain=pl.concat_list(introducer).list.drop_nulls(),
    )
    return _with_knowledge(explainer, described.insert_column(0, found["rank"]), found)


def _active(corpus: Corpus, among: Mask) -> Integers:
    people = corpus.active()
    return people[among[people]]


def _suggest(
    corpus: Corpus,
    recommender: Recommender,
    people: ArrayLike,
    top: int,
    allowed: Mask,
    constraints: Constraints,
    explain: bool = False,
) -> pl.DataFrame:
    barred, apart = corpus.dismissed.to_numpy(), {}
    if constraints.filters.other_organisation:
        places = corpus.people["organisation"].rank("dense").cast(pl.Int32).fill_null(-1)
        apart = {"apart": places.to_numpy()}
    return recommender.suggest(
        people, top, allowed, constraints.beyond_circle, barred, explain, **apart
    )


def _likelihood() -> pl.Expr:
    return pl.coalesce("chance", "score")


def strongest_links(corpus: Corpus, suggestions: pl.DataFrame, top: int) -> pl.DataFrame:
    ends = "person", "candidate"
    return (
        suggestions.join(corpus.dismissed, left_on=ends, right_on=ends[::-1], how="anti")
        .sort(_likelihood(), *ends, descending=[True, False, False])
        .filter(pl.struct(a=pl.min_horizontal(ends), b=pl.max_horizontal(ends)).is_first_distinct())
        .head(top)
    )


def _among_best(suggestions: pl.DataFrame, links: pl.DataFrame, top: int) -> pl.DataFrame:
    """The suggestions that would not stand behind the last of `top` links."""
    if len(links) < top:
        return suggestions
    least, person = links.select(_likelihood(), "person").row(-1)
    level = (_likelihood() == least) & (pl.col("person") <= person)
    return suggestions.filter((_likelihood() > least) | level)


def _candidates(corpus: Corpus, found: pl.DataFrame) -> pl.DataFrame:
    return corpus.people[found["candidate"]].select(
        candidate_id="author_id",
        candidate_name="name",
        organisation="organisation",
        country="country",
        paper_count="papers",
        last_year="last_year",
    )


def _describe(
    explainer: Explainer,
    found: pl.DataFrame,
    model: str,
    *,
    addressed: bool = True,
    steps: int = STEPS,
) -> pl.DataFrame:
    return pl.concat(_pieces(explainer, found, model, addressed=addressed, steps=steps))


def _pieces(
    explainer: Explainer,
    found: pl.DataFrame,
    model: str,
    *,
    addressed: bool = True,
    steps: int = STEPS,
) -> Iterator[pl.DataFrame]:
    """Suggestions as users get them: ids and names for numbers, and reasons."""
    blocks = [found[start:stop] for start, stop in spans(len(found), PAIRS_PER_BLOCK)] or [found]
    explained = partial(explain, addressed=addressed, steps=steps)
    authors = explainer.corpus.people.select("author_id", author_name="name")
    first = "author_id", "rank", "candidate_id"
    reasons = map_blocks(explained, explainer, blocks, "Finding reasons")
    for facts, block in zip(reasons, blocks, strict=True):
        who = authors[block["person"]], _candidates(explainer.corpus, block)
        numbers = block.select("rank", "chance", "lift", "score")
        table = pl.concat([*who, numbers, facts], how="horizontal")
        yield table.select(*first, pl.exclude(first), model=pl.lit(model))


def _with_knowledge(
    explainer: Explainer, described: pl.DataFrame, found: pl.DataFrame
) -> pl.DataFrame:
    knowing = "They have written on " + listed(found["knows"]) + "."
    return described.with_columns(
        *found.select("expertise", "reach", "knows"),
        reasons=pl.concat_list(pl.lit(knowing), "reasons").list.drop_nulls(),
        papers=explainer.expertise.cite(found["papers"]),
    )
