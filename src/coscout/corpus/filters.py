"""Narrowing who may be suggested."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import get_args

import numpy as np
import polars as pl

from coscout import progress
from coscout.arrays import Mask
from coscout.choices import Stage
from coscout.corpus.corpus import Corpus
from coscout.corpus.lists import NOBODY
from coscout.corpus.lookup import find_person
from coscout.corpus.matching import match_roster
from coscout.errors import CoscoutError, as_tuple
from coscout.places.countries import parse_country
from coscout.places.regions import parse_countries
from coscout.records.rosters import People, check_length, list_name, read_members
from coscout.spelling import fold

STAGES = get_args(Stage)


@dataclass(frozen=True)
class Filters:
    """Conditions that a suggested person meets, all at once. Places are where they work now."""

    countries: Sequence[str] = ()
    organisations: Sequence[str] = ()
    other_organisation: bool = False  # not at the asking person's own
    roster: People | None = None
    active_since: int | None = None
    stage: Stage | None = None
    exclude: Sequence[str] = ()  # names, ORCIDs or ids

    def __post_init__(self) -> None:
        for name in ("countries", "organisations", "exclude"):
            object.__setattr__(self, name, as_tuple(getattr(self, name)))
        check_length(len(self.exclude), "The list of those to leave out")
        if self.active_since is not None and self.active_since not in range(1000, 10_000):
            raise CoscoutError(f"Write the year with four digits, not as {self.active_since!r}.")
        if self.stage is not None and self.stage not in STAGES:
            raise CoscoutError(
                f"The career stage is one of {', '.join(STAGES)}, not {self.stage!r}."
            )

    def allowed(self, corpus: Corpus, person: int | None = None) -> Mask:
        """For each person, whether they pass. `other_organisation` applies if `person` asks."""
        people = corpus.people
        passes = corpus.suggestible
        if self.countries:
            passes &= _in_countries(people["country"], self.countries)
        if self.organisations:
            passes &= _at_organisations(corpus, self.organisations)
        own = None if person is None else people["organisation"][person]
        if self.other_organisation and own is not None:
            passes &= people["organisation"].ne_missing(own).to_numpy()
        elif self.other_organisation and person is not None:
            progress.note(f"{people['name'][person]} has no known organisation to leave out.")
        if self.roster is not None:
            passes &= _on_roster(corpus, self.roster)
        if self.active_since is not None:
            passes &= corpus.last_years >= self.active_since
        if self.stage is not None:
            passes &= in_stage(corpus, self.stage)
        for typed in self.exclude:
            passes[find_person(corpus, typed)] = False
        return passes


def in_stage(corpus: Corpus, stage: Stage) -> Mask:
    """By person, whether their papers show them to be at this stage of a career."""
    return corpus.leadership.stages.eq_missing(stage).to_numpy()


def _in_countries(countries: pl.Series, wanted: Sequence[str]) -> Mask:
    """A region or a list may hold countries where nobody works, as long as somebody does in one."""
    known = {fold(country): country for country in countries.drop_nulls().unique()}
    chosen: list[str] = []
    for typed in wanted:
        named = parse_countries(typed)
        present = [known[key] for key in map(fold, named) if key in known]
        strange = [name for name in named if fold(name) not in known and not parse_country(name)]
        if strange or not present:
            commonest = countries.drop_nulls().value_counts(sort=True)[:5, 0].to_list()
            hint = f"Most work in {', '.join(commonest)}." if commonest else "It has no addresses."
            raise CoscoutError(f"Nobody in this project works in {[*strange, typed][0]!r}. {hint}")
        chosen += present
    return countries.is_in(chosen).fill_null(False).to_numpy()


def _at_organisations(corpus: Corpus, wanted: Sequence[str]) -> Mask:
    places = corpus.organisations
    there: Mask = np.any([places.people_at(places.find(typed)) for typed in wanted], axis=0)
    return there


def _on_roster(corpus: Corpus, people: People) -> Mask:
    called = corpus.lists.name_of(people) or list_name(people)
    roster = match_roster(corpus, read_members(people, corpus.lists.resolve(people)), typos=False)
    missing = roster.filter(pl.col("person").is_null())
    if len(missing) == len(roster):
        raise CoscoutError(f"Nobody in {called} could be identified in this project.")
    if len(missing := missing.filter(pl.col("chosen").ne_missing(NOBODY))):
        names = missing.select(pl.format("{} ({})", "written", "status")).to_series()
        progress.note(
            f"Left out of {called}: {'; '.join(names)}. That is {len(missing):,} of "
            f"{len(roster):,}. An ORCID or an institution beside a name tells namesakes apart."
        )
    if len(loose := roster.filter("loosely")):
        name = corpus.people["name"].gather(loose["person"])
        guesses = loose.select(pl.format("{} (as {}: {})", "written", name, "evidence")).to_series()
        progress.note(f"Check that these are the people meant: {'; '.join(guesses)}.")
    listed = np.zeros(len(corpus.ids), np.bool_)
    listed[roster["person"].drop_nulls().to_numpy()] = True
    return listed
