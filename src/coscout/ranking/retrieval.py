"""Finding candidates: walks from a block of people through ties, places and topics."""

from dataclasses import dataclass

import numpy as np

from coscout.arrays import Integers
from coscout.arrays.csr import CSR, add, multiply, random_walks, row_dots, top_k
from coscout.ranking.eligibility import Eligible
from coscout.ranking.profiles import Profiles
from coscout.ranking.profiles.topics import leading

_FRONTIER = 50
_BY_TIES, _BY_PLACE, _BY_TOPIC = 90, 55, 20
# Whoever has fewer candidates than this is offered more from a reserve of the most active.
_ENOUGH, _RESERVE = 40, 600


@dataclass(frozen=True)
class Walks:
    """Where walks from each of `people` end. No filter has touched them."""

    people: Integers
    fresh: list[CSR]  # after 1, 2, 3 and 4 steps along fresh ties
    lasting: list[CSR]  # and along lasting ones
    place: CSR  # person, place, person
    words: CSR  # person, word, person

    @classmethod
    def of(cls, profiles: Profiles, people: Integers) -> "Walks":
        network, places = profiles.network, profiles.places
        return cls(
            people,
            random_walks(network.fresh, people, 4, _FRONTIER),
            random_walks(network.lasting, people, 4, _FRONTIER),
            multiply(places.belongs.take(people), places.members),
            multiply(leading(profiles.words.take(people)), profiles.writers),
        )


def retrieve(profiles: Profiles, walks: Walks, eligible: Eligible, wanted: int) -> CSR:
    """People by candidates. Each walk is filtered before it is cut to its best.

    Everyone gets at least `wanted` candidates, if so many are eligible.
    """
    ties = add([walks.fresh[2], walks.lasting[1], walks.lasting[3]]).scaled(profiles.prominence)
    found = add(
        [
            eligible.best(ties, max(_BY_TIES, wanted)),
            eligible.best(walks.place, _BY_PLACE),
            eligible.best(walks.words, _BY_TOPIC),
        ]
    )
    enough = max(_ENOUGH, wanted)
    short = found.sizes < enough
    if short.any():
        found = add([found, eligible.best(_reserve(profiles, eligible, short, enough), enough)])
    return found.ones()


def _reserve(profiles: Profiles, eligible: Eligible, short: np.ndarray, wanted: int) -> CSR:
    """The most active of the allowed people, scored by topic, for those who are `short`."""
    allowed = np.flatnonzero(eligible.allowed)
    sizes = np.minimum(_RESERVE + wanted + eligible.most_refused(), len(allowed)) * short
    everyone = CSR.of(
        np.array([0, len(allowed)]), allowed, profiles.prominence[allowed], len(eligible.allowed)
    )
    active = top_k(everyone, sizes.max())
    ranked = active.columns[np.argsort(-active.values, kind="stable")]
    columns = np.concatenate([ranked[:size] for size in sizes])
    pool = CSR.of(np.cumsum([0, *sizes]), columns, profiles.prominence[columns], active.width)
    terms = profiles.words
    return pool.with_values(
        pool.values * (0.01 + row_dots(terms.take(eligible.people), terms, pool))
    )
