"""New partners for one person, for everyone, and for the field as a whole."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from itertools import chain, pairwise

import numpy as np
import polars as pl
from numpy.typing import ArrayLike

from coscout import progress
from coscout.advice.partners.chains import LONGEST_CHAIN
from coscout.advice.partners.needs import Newcomer, needs
from coscout.advice.partners.reasons import STEPS, Explainer, explain, listed
from coscout.advice.partners.research_groups import describe_groups, one_per_group, other_leaders
from coscout.arrays import Integers, Mask
from coscout.blocks import map_blocks
from coscout.corpus import ACTIVE_YEARS, Corpus, Filters
from coscout.errors import CoscoutError, whole_number
from coscout.names.display import display_names
from coscout.places.directory import UnknownOrganisation
from coscout.ranking import Recommender
from coscout.ranking.interface import MOST_EACH, MOST_LISTED, batches

PAIRS_PER_BLOCK = 50_000
MOST_NEEDS = 20
FIRST_DEPTH = 5  # suggestions a person from which `likeliest_links` starts
DEPTH_FACTOR = 4  # each further pass lists so many times as many


@dataclass(frozen=True)
class Suggester:
    """A model's suggestions under one set of constraints, with names and reasons."""

    explainer: Explainer
    recommender: Recommender
    filters: Filters
    beyond_circle: bool = False
    leaders: bool = False  # only group leaders at other organisations, one for each group

    @property
    def corpus(self) -> Corpus:
        return self.explainer.corpus

    def for_person(self, person: int, top: int) -> pl.DataFrame:
        allowed = self._allowed(person)
        return self._describe(self._suggest([person], _length(top), allowed, explain=True))

    def for_all(self, top: int) -> Iterator[pl.DataFrame]:
        """For everyone with a paper in the last three years, in pieces, ordered by id."""
        top, corpus = _length(top, "suggestions a person", MOST_EACH), self.corpus
        people = _active(corpus, corpus.visible)
        allowed, by_id = self._allowed(), corpus.ids["author_id"].rank("ordinal")

        def pieces(batch: Integers) -> Iterator[pl.DataFrame]:
            found = self._suggest(batch, top, allowed, explain=True)
            return self._pieces(found.sort(pl.lit(by_id.gather(found["person"])), "rank"))

        people = people[np.argsort(by_id.to_numpy()[people])]
        return chain.from_iterable(map(pieces, batches(people, top)))

    def likeliest_links(self, top: int) -> pl.DataFrame:
        """The `top` pairs of the field, each from the side that rates it higher."""
        top, corpus = _length(top, "links"), self.corpus
        allowed, seen = self._first_pass
        links, depth = best_links(corpus, seen, top), FIRST_DEPTH
        # A person whose last listed suggestion is among the best links may have more. Those
        # lists hold about twice `top` rows at most, so a pass costs little more than the answer.
        while len(crowded := _among_best(seen.filter(rank=depth), links, top)["person"]):
            depth *= DEPTH_FACTOR
            seen = self._suggest(crowded, depth, allowed)
            links = best_links(corpus, pl.concat([links, seen]), top)
        links = links.with_columns(rank=pl.int_range(1, pl.len() + 1, dtype=pl.UInt32))
        described = self._describe(self._with_drivers(links), addressed=False)
        own = corpus.people["organisation"].gather(links["person"]).alias("author_organisation")
        return described.insert_column(described.columns.index("organisation"), own)

    def for_needs(self, person: int, texts: Sequence[str], top: int) -> pl.DataFrame:
        """For each text, those who know it and are within reach.

        It adds the columns need, expertise, reach, knows and papers.
        """
        expertise, recommender, top = self.explainer.expertise, self.recommender, _length(top)
        allowed = self._allowed(person)
        allowed[self.corpus.dismissed.filter(person=person)["candidate"].to_numpy()] = False
        eligible = recommender.coauthorship.eligible(
            np.array([person]), allowed, self.beyond_circle
        )
        allowed[eligible.barred.columns] = False

        def best_for(text: str) -> pl.DataFrame:
            found = needs(expertise, recommender, person, text, self._depth(top), allowed)
            found = self._cut(found, top).with_columns(
                person=pl.lit(person, pl.UInt32), lift=pl.lit(None, pl.Float64)
            )
            described = self._describe(self._with_drivers(found), steps=LONGEST_CHAIN)
            return self._with_knowledge(described, found)

        return _each_need(best_for, texts)

    def for_newcomer(
        self, about: str, organisation: str | None, texts: Sequence[str], top: int
    ) -> pl.DataFrame:
        """For someone with no paper in the corpus. An introducer is at their organisation."""
        best_for = partial(self._for_newcomer, about, organisation, _length(top))
        return _each_need(best_for, texts) if texts else best_for(None)

    def _for_newcomer(
        self, about: str, organisation: str | None, top: int, text: str | None
    ) -> pl.DataFrame:
        corpus = self.corpus
        allowed, colleagues = self._allowed(), np.zeros(len(corpus.ids), np.bool_)
        if organisation:
            try:
                colleagues = Filters(organisations=[organisation]).allowed(corpus)
            except UnknownOrganisation as error:
                progress.note(f"{error.cause} So no colleague can introduce you.")
        if self.filters.other_organisation and not organisation:
            raise CoscoutError("Say where you work, so that people there can be left out.")
        if self.filters.other_organisation or self.leaders:
            allowed &= ~colleagues
        expertise, newcomer = self.explainer.expertise, Newcomer(about, np.flatnonzero(colleagues))
        found = needs(expertise, self.recommender, newcomer, text, self._depth(top), allowed)
        found = self._cut(found, top)
        via = corpus.people[found["via"]]
        near = pl.lit(pl.Series(colleagues[found["candidate"].to_numpy()]))
        through = (
            display_names(via["name"]) + " at " + via["organisation"] + " has written with them."
        )
        reach = pl.when(near).then(pl.format("They work at {}.", "organisation")).otherwise(through)
        introducer = via.select("author_id", "name").to_struct()
        described = self._candidates(found).with_columns(
            found["score"],
            reasons=pl.concat_list(reach).list.drop_nulls(),
            chain=pl.concat_list(
                pl.when(found["via"].is_not_null()).then(introducer)
            ).list.drop_nulls(),
        )
        return self._with_knowledge(described.insert_column(0, found["rank"]), found)

    @cached_property
    def _first_pass(self) -> tuple[Mask, pl.DataFrame]:
        """Who passes the filters, and the first few suggestions of those of them who are active."""
        allowed = self.filters.allowed(self.corpus)
        return allowed, self._suggest(_active(self.corpus, allowed), FIRST_DEPTH, allowed)

    def _suggest(
        self, people: ArrayLike, top: int, allowed: Mask, explain: bool = False
    ) -> pl.DataFrame:
        barred = self.corpus.dismissed.to_numpy()
        elsewhere = self.filters.other_organisation or self.leaders
        apart = self.corpus.place_numbers("organisation") if elsewhere else None
        found = self.recommender.suggest(
            people, self._depth(top), allowed, self.beyond_circle, barred, explain, apart
        )
        return self._cut(found, top)

    def _allowed(self, person: int | None = None) -> Mask:
        allowed = self.filters.allowed(self.corpus, person)
        return allowed & other_leaders(self.corpus, person) if self.leaders else allowed

    def _depth(self, top: int) -> int:
        """How many to rank so that `top` are left after `_cut`."""
        return top + top // 2 + 2 if self.leaders else top

    def _cut(self, found: pl.DataFrame, top: int) -> pl.DataFrame:
        return one_per_group(self.corpus, found, top) if self.leaders else found

    def _candidates(self, found: pl.DataFrame) -> pl.DataFrame:
        corpus = self.corpus
        described = corpus.people[found["candidate"]].select(
            candidate_id="author_id",
            candidate_name="name",
            organisation="organisation",
            country="country",
            paper_count="papers",
            last_year="last_year",
            active=pl.col("last_year") > corpus.now - ACTIVE_YEARS,
        )
        if self.leaders:
            return described.hstack(describe_groups(corpus, found["candidate"]))
        return described

    def _with_drivers(self, pairs: pl.DataFrame) -> pl.DataFrame:
        return pairs.hstack(self.recommender.drivers(pairs["person"], pairs["candidate"]))

    def _describe(
        self, found: pl.DataFrame, *, addressed: bool = True, steps: int = STEPS
    ) -> pl.DataFrame:
        return pl.concat(self._pieces(found, addressed, steps))

    def _pieces(
        self, found: pl.DataFrame, addressed: bool = True, steps: int = STEPS
    ) -> Iterator[pl.DataFrame]:
        """Suggestions as users get them: ids and names for numbers, and reasons."""
        # No person's list is cut, since what a candidate brings depends on those before.
        firsts = found["person"].is_first_distinct().arg_true().to_numpy().astype(np.int64)
        cuts = [0, *firsts[1:][np.diff(firsts // PAIRS_PER_BLOCK) > 0].tolist(), len(found)]
        blocks = [found[start:stop] for start, stop in pairwise(cuts)]
        explained = partial(explain, addressed=addressed, steps=steps)
        authors = self.corpus.people.select("author_id", author_name="name")
        first = "author_id", "rank", "candidate_id"
        reasons = map_blocks(explained, self.explainer, blocks, "Finding reasons")
        for facts, block in zip(reasons, blocks, strict=True):
            who = authors[block["person"]], self._candidates(block)
            numbers = block.select("rank", "chance", "lift", "score")
            table = pl.concat([*who, numbers, facts], how="horizontal")
            yield table.select(*first, pl.exclude(first), model=pl.lit(self.recommender.name))

    def _with_knowledge(self, described: pl.DataFrame, found: pl.DataFrame) -> pl.DataFrame:
        shown = (found["match"] != "weak") | (found["matching_papers"] > 0)
        knowing = ("They have written on " + listed(found["knows"]) + ".").set(~shown, None)
        return described.with_columns(
            *found.select("expertise", "reach", "knows", "matching_papers", "match"),
            reasons=pl.concat_list(pl.lit(knowing), "reasons").list.drop_nulls(),
            papers=self.explainer.expertise.cite(found["papers"]),
        )


def _length(top: int, of: str = "suggestions", most: int = MOST_LISTED) -> int:
    return whole_number(top, f"The number of {of}", most=most)


def _each_need(best_for: Callable[[str], pl.DataFrame], texts: Sequence[str]) -> pl.DataFrame:
    """The lists one below the other. A need without an answer is named, and stops no other."""
    if len(texts) > MOST_NEEDS:
        raise CoscoutError(f"Ask for at most {MOST_NEEDS} needs at once.")
    lists, errors = [], []
    for text in dict.fromkeys(texts):
        try:
            lists.append(best_for(text).with_columns(need=pl.lit(text)))
        except CoscoutError as error:
            errors.append((text, error))
    if not lists:
        raise errors[0][1]
    for text, cause in errors:
        progress.note(f"Nobody was found for {text[:60]!r}. {cause}")
    return pl.concat(lists)


def _active(corpus: Corpus, among: Mask) -> Integers:
    people = corpus.active()
    return people[among[people]]


def _likelihood() -> pl.Expr:
    return pl.coalesce("chance", "score")


def best_links(corpus: Corpus, suggestions: pl.DataFrame, top: int) -> pl.DataFrame:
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
