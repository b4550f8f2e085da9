"""Finding candidates: walks from a block of people through ties, places and topics."""

from dataclasses import dataclass

import numpy as np

from coscout.ranking.eligibility import Eligible
from coscout.ranking.profiles import Profiles
from coscout.ranking.profiles.topics import Topics, leading
from coscout.ranking.rows import Numbers, Rows, add, multiply, overlap, strongest

_FRONTIER = 60
_BY_TIES, _BY_PLACE, _BY_TOPIC = 90, 50, 30
# Whoever has fewer candidates than this is offered more from a reserve of the most active.
_ENOUGH, _RESERVE = 40, 600


@dataclass(frozen=True)
class Walks:
    """Where walks from each of `people` end. No filter has touched them."""

    people: Numbers
    steps: tuple[Rows, ...]  # after 1, 2, 3 and 4 steps along ties
    place: Rows  # person, place, person
    words: Rows  # person, word, person
    references: Rows  # person, reference, person

    @classmethod
    def of(cls, profiles: Profiles, people: Numbers) -> "Walks":
        ties, places = profiles.network.steps, profiles.places
        steps = [ties.take(people)]
        for _ in range(3):
            steps.append(multiply(strongest(steps[-1], _FRONTIER), ties))

        def through(topics: Topics) -> Rows:
            return multiply(leading(topics.terms.take(people)), topics.writers)

        place = multiply(places.belongs.take(people), places.members)
        return cls(
            people, tuple(steps), place, through(profiles.words), through(profiles.references)
        )


def retrieve(profiles: Profiles, walks: Walks, eligible: Eligible, wanted: int) -> Rows:
    """People by candidates. Each walk is filtered before it is cut to its best.

    Everyone gets at least `wanted` candidates, if so many are eligible.
    """
    ties = add(walks.steps[1:], (1, 0.7, 0.5)).scaled(profiles.prominence)
    found = add(
        [
            eligible.best(ties, max(_BY_TIES, wanted)),
            eligible.best(walks.place, _BY_PLACE),
            eligible.best(add([walks.words, walks.references]), _BY_TOPIC),
        ]
    )
    enough = max(_ENOUGH, wanted)
    short = found.sizes < enough
    if short.any():
        found = add([found, eligible.best(_reserve(profiles, eligible, short, enough), enough)])
    return found.ones()


def _reserve(profiles: Profiles, eligible: Eligible, short: np.ndarray, wanted: int) -> Rows:
    """The most active of the allowed people, scored by topic, for those who are `short`."""
    allowed = np.flatnonzero(eligible.allowed)
    sizes = np.minimum(_RESERVE + wanted + eligible.most_refused(), len(allowed)) * short
    everyone = Rows.of(
        np.array([0, len(allowed)]), allowed, profiles.prominence[allowed], len(eligible.allowed)
    )
    active = strongest(everyone, sizes.max())
    ranked = active.columns[np.argsort(-active.values, kind="stable")]
    columns = np.concatenate([ranked[:size] for size in sizes])
    pool = Rows.of(np.cumsum([0, *sizes]), columns, profiles.prominence[columns], active.width)
    terms = profiles.words.terms
    return pool.holding(pool.values * (0.01 + overlap(terms.take(eligible.people), terms, pool)))
