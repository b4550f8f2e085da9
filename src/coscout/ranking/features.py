"""What the ranker knows of a pair. A feature's name starts with its kind of evidence.

No feature is negative, 0 means no evidence, and none depends on the other candidates.
"""

from collections.abc import Callable

import numpy as np
from numpy.typing import ArrayLike

from coscout.blocks import map_blocks, spans
from coscout.errors import CoscoutError
from coscout.ranking.interface import BLOCK, checked_people
from coscout.ranking.profiles import Profiles
from coscout.ranking.retrieval import Walks
from coscout.ranking.rows import (
    Floats,
    Mask,
    Numbers,
    Rows,
    add,
    look_up,
    multiply,
    overlap,
    strongest,
)

Features = dict[str, Floats]

AUTHOR_TRAITS = (
    "papers",
    "activity",
    "recent_activity",
    "idle_years",
    "career_years",
    "team_size",
    "last_author",
    "leadership",
    "coauthors",
    "fresh_coauthors",
    "coauthor_activity",
    "organisation_size",
)
# How many of those whom a walk reaches pass it on, and whose profiles stand for a circle's.
_NEAREST = 12


def describe(profiles: Profiles, walks: Walks, pairs: Rows) -> Features:
    """The features of each entry of `pairs`, a matrix of the walks' people by candidates."""
    kinds: dict[str, Callable[[Profiles, Walks, Rows], Features]] = {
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


def describe_any(profiles: Profiles, persons: ArrayLike, candidates: ArrayLike) -> Features:
    """The features of any pairs, retrieved or not, in the pairs' order."""
    count = len(profiles.careers)
    persons, candidates = checked_people(persons, count), checked_people(candidates, count)
    people, rows = np.unique(persons, return_inverse=True)
    pairs = Rows.from_entries(rows, candidates, None, (len(people), count))
    blocks = [
        (people[start:stop], pairs.between(start, stop))
        for start, stop in spans(len(people), BLOCK) or [(0, 0)]
    ]
    parts = list(map_blocks(_describe_block, profiles, blocks))
    order = np.argsort(np.argsort(rows, kind="stable"))
    return {name: np.concatenate([part[name] for part in parts])[order] for name in parts[0]}


def as_table(features: Features, names: list[str]) -> Floats:
    """Pairs by the features that a model was trained on."""
    if list(features) != names:
        raise CoscoutError("Another release trained this model. Run `coscout build --retrain`.")
    return np.stack(list(features.values())).T


def columns_of(kind: str, names: list[str]) -> Mask:
    return np.array([name.startswith(f"{kind}.") for name in names])


def _describe_block(profiles: Profiles, block: tuple[Numbers, Rows]) -> Features:
    people, pairs = block
    return describe(profiles, Walks.of(profiles, people), pairs)


def _network(profiles: Profiles, walks: Walks, pairs: Rows) -> Features:
    network, people = profiles.network, walks.people
    strength = profiles.careers["tie_strength"]
    # Ties are symmetric, so the walk back is the walk there times this ratio.
    back = pairs.each(strength[people]) / np.maximum(strength[pairs.columns], 1e-6)
    features = {}
    for length, ends in enumerate(walks.steps[1:], 2):
        features[f"walk_{length}"] = look_up(ends, pairs)
        features[f"walk_{length}_back"] = features[f"walk_{length}"] * back
    for name, ties, degree in (
        ("lasting", network.lasting, profiles.careers["coauthors"]),
        ("fresh", network.fresh, profiles.careers["fresh_coauthors"]),
    ):
        own = ties.take(people)
        common = look_up(multiply(own, ties), pairs)
        either = pairs.each(degree[people]) + degree[pairs.columns]
        rare = own.holding(own.values / (1 + degree[own.columns]))
        features[f"{name}_common"] = common
        features[f"{name}_dice"] = common / np.maximum(either, 1e-6)
        features[f"{name}_rare_common"] = look_up(multiply(rare, ties), pairs)
    leaders = network.leaders.take(people)
    return features | {
        "close_to_fresh": look_up(multiply(walks.steps[0], network.fresh), pairs),
        "same_leaders": overlap(leaders, network.leaders, pairs),
        "leaders_followers": look_up(multiply(leaders, network.followers), pairs),
        "leaders_coauthors": look_up(multiply(leaders, network.steps), pairs),
    }


def _place(profiles: Profiles, walks: Walks, pairs: Rows) -> Features:
    places, circle = profiles.places, strongest(walks.steps[0], _NEAREST)
    features = {
        "walk": look_up(walks.place, pairs),
        "colleagues_coauthors": _then_a_tie(profiles, walks.place, pairs),
    }
    for level in ("department", "organisation", "city", "country", "address", "latest"):
        rows = getattr(places, level)
        features[level] = overlap(rows.take(walks.people), rows, pairs)
    for level in ("department", "organisation", "city", "country"):
        features[f"circle_{level}"] = _like_theirs(circle, getattr(places, level), pairs)
    return features


def _topic(profiles: Profiles, walks: Walks, pairs: Rows) -> Features:
    circle = strongest(walks.steps[0], _NEAREST)
    features = {
        "peers_coauthors": _then_a_tie(profiles, add([walks.words, walks.references]), pairs),
        "venues": overlap(profiles.venues.take(walks.people), profiles.venues, pairs),
    }
    for name, terms, peers in (
        ("words", profiles.words.terms, walks.words),
        ("references", profiles.references.terms, walks.references),
    ):
        features[name] = overlap(terms.take(walks.people), terms, pairs)
        features[f"{name}_walk"] = look_up(peers, pairs)
        features[f"circle_{name}"] = _like_theirs(circle, terms, pairs)
        features[f"peers_{name}"] = _like_theirs(strongest(peers, _NEAREST), terms, pairs)
    return features


def _activity(profiles: Profiles, walks: Walks, pairs: Rows) -> Features:
    careers = profiles.careers.take(pairs.columns)
    return {name: careers[name] for name in careers.dtype.names or ()}


def _author(profiles: Profiles, walks: Walks, pairs: Rows) -> Features:
    careers = profiles.careers.take(walks.people)
    return {name: pairs.each(careers[name]) for name in AUTHOR_TRAITS}


def _then_a_tie(profiles: Profiles, ends: Rows, pairs: Rows) -> Floats:
    """A walk taken one step further, to the co-authors of those whom it reaches best."""
    return look_up(multiply(strongest(ends, 2 * _NEAREST), profiles.network.steps), pairs)


def _like_theirs(company: Rows, profile: Rows, pairs: Rows) -> Floats:
    """The cosine between a candidate's profile and the blended profiles of a person's company."""
    return overlap(multiply(company, profile).normalised(2), profile, pairs)
