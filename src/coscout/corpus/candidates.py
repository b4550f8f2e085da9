"""Weighing the people whom a name may mean, and deciding whether one of them clearly is meant."""

from collections.abc import Collection, Mapping, Sequence
from functools import cache
from itertools import chain
from math import isqrt
from typing import NamedTuple

import numpy as np
import polars as pl

from coscout.corpus.corpus import Corpus
from coscout.names.compare import Fit
from coscout.names.match import Bearer
from coscout.places.analysis import records_named
from coscout.places.match import people_at
from coscout.records import parse_orcid
from coscout.spelling import fold, fold_all

# How much less likely each departure makes it that a person is the one meant.
LIKELIHOOD = {
    Fit.VARIANT: 0.1,
    Fit.PART: 0.2,
    Fit.FORM: 0.1,
    Fit.INITIALS: 0.1,
    Fit.DOUBTFUL: 0.2,
}
DOMINANT = 0.8  # of all the weight, counting a person's probable duplicates with them
ADDRESSES = 40  # of a person's latest, in which a place is sought

Bearers = dict[int, Bearer]


class Verdict(NamedTuple):
    """`shares` has every candidate's part of the weight, the likeliest first."""

    person: int | None
    shares: dict[int, float]


def identified(corpus: Corpus, key: str) -> list[int]:
    """The people with this id, former id or ORCID."""
    key = key.strip()
    if (person := corpus.numbers.get(key)) is not None:
        return [person]
    return corpus.by_orcid.get(orcid, []) if (orcid := parse_orcid(key)) else []


def named(corpus: Corpus, typed: str, *, begun: bool = False, typos: bool = False) -> Bearers:
    """Whom an id, an ORCID, a name, or a name followed by a place may mean."""
    typed.encode()  # refuses a name that the terminal garbled, which would pass for a typo
    if (known := identified(corpus, typed)) or parse_orcid(typed):
        return dict.fromkeys(known, Bearer(Fit.FULL, 1, False))
    found = corpus.matcher.people(typed, begun=begun, typos=typos)
    if "(" not in typed and any(bearer.fit <= Fit.VARIANT for bearer in found.values()):
        return found
    words = typed.replace("(", " ").replace(")", " ").split()
    for cut in range(min(len(words) - 1, 4), 1, -1):
        place = " ".join(words[cut:])
        bearers = corpus.matcher.people(" ".join(words[:cut]).rstrip(",")) if place[2:] else {}
        bearers = {person: one for person, one in bearers.items() if one.fit < Fit.BEGUN}
        if bearers and (there := working_at(corpus, {place: [bearers]})[place]):
            # Only some of their papers may be from there, so their number says less.
            return {p: bearers[p]._replace(bylines=isqrt(bearers[p].bylines)) for p in there}
    return found


def working_at(
    corpus: Corpus, asked: Mapping[str, Sequence[Collection[int]]]
) -> dict[str, set[int]]:
    """For each typed place, those of its groups of namesakes who have an address there."""
    everyone = pl.Series(list(set[int]().union(*chain(*asked.values()))), dtype=pl.UInt32)
    places = corpus.affiliations.filter(pl.col("person").is_in(everyone.implode()))
    # An organisation's latest address stands for the others, unless there are few.
    places = places.reverse().filter(
        (pl.int_range(pl.len()).over("person") < ADDRESSES)
        | pl.struct("person", "organisation").is_first_distinct()
    )
    places = places.sort("person")
    starts = np.searchsorted(places["person"].to_numpy(), np.arange(len(corpus.ids) + 1))

    def at(place: str, groups: Sequence[Collection[int]]) -> set[int]:
        """A group with nobody there is asked about again, since looser matches are then tried."""
        people = set[int]().union(*groups)
        rows = [row for person in people for row in range(starts[person], starts[person + 1])]
        there = people_at(place, places[rows]) if rows else set()
        rest = [group for group in groups if there.isdisjoint(group)]
        return there | at(place, rest) if there and rest else there

    return {place: at(place, groups) for place, groups in asked.items()}


def unknown_places(corpus: Corpus, typed: Collection[str]) -> set[str]:
    """Those that are no organisation of the registry or the corpus, and no city or country."""
    if not typed:
        return set()
    regions = corpus.affiliations.select(pl.col("city").unique().append(pl.col("country").unique()))
    known = set(fold_all(regions.to_series().drop_nulls()))
    return {
        place
        for place, records in zip(typed, records_named(list(typed)), strict=True)
        if not records
        and known.isdisjoint(map(fold, place.split(",")))
        and corpus.organisations.directory.search(place).is_empty()
    }


def weight(bearer: Bearer) -> float:
    """One byline more than they have, so that four papers against one decide nothing."""
    return (bearer.bylines + 1) * _likelihood(bearer.fit)


def decide(corpus: Corpus, bearers: Bearers, odds: Mapping[int, float] | None = None) -> Verdict:
    """Weigh each by their bylines, their fit and any further `odds`; take one who dominates."""
    weights = {person: weight(one) * (odds or {}).get(person, 1) for person, one in bearers.items()}
    total = sum(weights.values())
    shares = {p: weights[p] / total for p in sorted(weights, key=lambda p: (-weights[p], p))}
    if not shares:
        return Verdict(None, shares)
    first = next(iter(shares))
    held = sum(shares.get(person, 0) for person in {first, *corpus.duplicates.get(first, ())})
    return Verdict(first if held >= DOMINANT else None, shares)


def needs_support(bearer: Bearer) -> bool:
    """Whether a stranger would fit as well, were the one who is meant not in the project."""
    return bearer.fit >= (Fit.FORM if bearer.common else Fit.DOUBTFUL)


def closest(bearers: Bearers) -> Bearers:
    """Those who fit as typed; or else those who fit with a typo; or else the rest."""
    for worst in (Fit.TYPO, Fit.TYPO | Fit.DOUBTFUL, Fit.FAR):
        if some := {person: one for person, one in bearers.items() if one.fit < worst}:
            return some
    return bearers


def describe(people: pl.DataFrame) -> list[str]:
    """Each row of `Corpus.people`, so that two of one name can be told apart."""
    return [
        f"{person['name']} ({person['organisation'] or 'no address'}; {_career(person)})"
        for person in people.iter_rows(named=True)
    ]


def _career(person: Mapping[str, object]) -> str:
    first, last, papers = person["first_year"], person["last_year"], person["papers"]
    years = first if first == last else f"{first}-{last}"
    return f"{papers:,} {'paper' if papers == 1 else 'papers'}, {years}"


@cache
def _likelihood(fit: Fit) -> float:
    return float(np.prod([value for flag, value in LIKELIHOOD.items() if flag in fit]))
