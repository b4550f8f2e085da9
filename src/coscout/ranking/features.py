"""The ranker's features of a pair. A feature's name starts with its kind of evidence.

No feature is negative, 0 means no evidence, and none depends on the other candidates.
"""

from collections.abc import Callable

import numpy as np
from numpy.typing import ArrayLike

from coscout.arrays import Float32s, Integers, Mask, UInt32s
from coscout.arrays.csr import CSR, look_up, multiply, row_dots, top_k
from coscout.blocks import kernel, map_blocks, spans
from coscout.errors import CoscoutError, Remedy
from coscout.ranking.interface import BLOCK, checked_people
from coscout.ranking.profiles import Profiles
from coscout.ranking.retrieval import Walks

Features = dict[str, Float32s]

AUTHOR_TRAITS = (
    "activity",
    "idle_years",
    "career_years",
    "team_size",
    "last_author",
    "coauthors",
    "coauthor_activity",
    "organisation_size",
)
# How many of a person's co-authors stand for their circle.
_NEAREST = 12


def block_features(profiles: Profiles, walks: Walks, pairs: CSR) -> Features:
    """The features of each entry of `pairs`, a matrix of the walks' people by candidates."""
    kinds: dict[str, Callable[[Profiles, Walks, CSR], Features]] = {
        "network": _network,
        "place": _place,
        "topic": _topic,
        "activity": _activity,
        "author": _author,
    }
    return {
        f"{kind}.{name}": values
        for kind, features in kinds.items()
        for name, values in features(profiles, walks, pairs).items()
    }


def features_of_pairs(profiles: Profiles, persons: ArrayLike, candidates: ArrayLike) -> Features:
    """The features of any pairs, retrieved or not, in the pairs' order."""
    count = len(profiles.careers)
    persons, candidates = checked_people(persons, count), checked_people(candidates, count)
    people, rows = np.unique(persons, return_inverse=True)
    pairs = CSR.from_entries(rows, candidates, None, (len(people), count))
    blocks = [
        (people[start:stop], pairs.between(start, stop))
        for start, stop in spans(len(people), BLOCK) or [(0, 0)]
    ]
    parts = list(map_blocks(_features_of_block, profiles, blocks))
    order = np.argsort(np.argsort(rows, kind="stable"))
    return {name: np.concatenate([part[name] for part in parts])[order] for name in parts[0]}


def as_table(features: Features, names: list[str]) -> Float32s:
    """Pairs by the features that a model was trained on."""
    if list(features) != names:
        raise CoscoutError("Another release trained this model.", Remedy.RETRAIN)
    return np.stack(list(features.values())).T


def columns_of(kind: str, names: list[str]) -> Mask:
    return np.array([name.startswith(f"{kind}.") for name in names])


def _features_of_block(profiles: Profiles, block: tuple[Integers, CSR]) -> Features:
    people, pairs = block
    return block_features(profiles, Walks.of(profiles, people), pairs)


def _network(profiles: Profiles, walks: Walks, pairs: CSR) -> Features:
    network = profiles.network
    features = {
        f"{name}_walk_{length}": look_up(ends, pairs)
        for name, steps in (("fresh", walks.fresh), ("lasting", walks.lasting))
        for length, ends in enumerate(steps[1:], 2)
    }
    leaders = network.leaders.take(walks.people)
    return features | {
        "common_coauthors": _common_coauthors(walks.lasting[0], network.lasting, pairs),
        "same_leaders": row_dots(leaders, network.leaders, pairs),
        "leaders_followers": look_up(multiply(leaders, network.followers), pairs),
        "leaders_coauthors": look_up(multiply(leaders, network.fresh), pairs),
    }


def _place(profiles: Profiles, walks: Walks, pairs: CSR) -> Features:
    places, people = profiles.places, walks.people
    circle, colleagues = top_k(walks.fresh[0], _NEAREST), top_k(walks.place, _NEAREST)
    wider_circle = top_k(walks.lasting[1], 2 * _NEAREST)
    circle_places = multiply(circle, places.belongs, _NEAREST)
    partners = multiply(places.organisation.take(people), profiles.partners)
    return {
        "walk": look_up(walks.place, pairs),
        "circle_walk": look_up(multiply(circle_places, places.members), pairs),
        "colleagues_coauthors": look_up(multiply(colleagues, profiles.network.lasting), pairs),
        "address": _cosine(places.address, people, pairs),
        "address_parts": _cosine(places.address_parts, people, pairs),
        "allies": row_dots(partners, places.organisation, pairs),
        "circle_department": _group_cosine(circle, places.department, pairs),
        "circle_organisation": _group_cosine(wider_circle, places.organisation, pairs),
        "circle_country": _group_cosine(circle, places.country, pairs),
    }


def _topic(profiles: Profiles, walks: Walks, pairs: CSR) -> Features:
    alike = _dots(profiles.themes, walks.people.astype(np.uint32), pairs)
    return {
        "themes": np.expm1(3 * alike.clip(0)),
        "words": _cosine(profiles.words, walks.people, pairs),
        "words_walk": look_up(walks.words, pairs),
        "concepts": _cosine(profiles.concepts, walks.people, pairs),
        "references": _cosine(profiles.references, walks.people, pairs),
        "venues": _cosine(profiles.venues, walks.people, pairs),
    }


def _activity(profiles: Profiles, walks: Walks, pairs: CSR) -> Features:
    careers = profiles.careers.take(pairs.columns)
    return {name: careers[name] for name in careers.dtype.names or ()}


def _author(profiles: Profiles, walks: Walks, pairs: CSR) -> Features:
    careers = profiles.careers.take(walks.people)
    return {name: pairs.per_entry(careers[name]) for name in AUTHOR_TRAITS}


def _common_coauthors(own: CSR, ties: CSR, pairs: CSR) -> Float32s:
    theirs = ties.take(own.columns).ones()
    each = CSR.of(own.starts, np.arange(theirs.height), np.ones(theirs.height), theirs.height)
    return look_up(multiply(each, theirs), pairs)


def _cosine(profile: CSR, people: Integers, pairs: CSR) -> Float32s:
    return row_dots(profile.take(people), profile, pairs)


def _group_cosine(group: CSR, profile: CSR, pairs: CSR) -> Float32s:
    """The cosine between a candidate's profile and the blended profiles of a person's group."""
    return row_dots(multiply(group, profile).normalised(2), profile, pairs)


@kernel
def _dots(vectors: Float32s, people: UInt32s, pairs: CSR) -> Float32s:
    found = np.empty(len(pairs.columns), np.float32)
    for row, person in enumerate(people):
        for pair in range(pairs.starts[row], pairs.starts[row + 1]):
            other, total = pairs.columns[pair], np.float32(0)
            for at in range(vectors.shape[1]):
                total += vectors[person, at] * vectors[other, at]
            found[pair] = total
    return found
