"""Which first names are forms of one another, by the list of the `nicknames` package."""

from collections import defaultdict
from functools import cache

from coscout.names.normalise import sound

SHORTEST_START = 3
# A name with so many short forms of its own is nobody's nickname: John is not Jonathan.
ESTABLISHED = 4


@cache
def other_forms() -> dict[str, frozenset[str]]:
    """For the `sound` of a first name, those of its nicknames, or of the names it is short for.

    Two spellings with a nickname in common are forms of one name too, if only an inner letter
    differs: Stephen and Steven, but not Christine and Christina.
    """
    from nicknames import NickNamer
    from rapidfuzz.distance import Levenshtein

    listed = NickNamer()
    forms: dict[str, set[str]] = defaultdict(set)
    for short, names in listed.canonical_lookup.items():
        longs = {sound(name) for name in names}
        own = sum(len(nickname) <= len(short) for nickname in listed.nicknames_of(short))
        for long in longs:
            if len(short) > 1 and own < ESTABLISHED:
                forms[long].add(sound(short))
                forms[sound(short)].add(long)
            forms[long].update(
                other
                for other in longs
                if (other[0], other[-1]) == (long[0], long[-1]) and len(long) > 5
                if Levenshtein.distance(long, other) == 1
            )
    return {name: frozenset(others - {name}) for name, others in forms.items()}


def are_forms(one: str, other: str) -> bool:
    """Whether two `sound`s can be one person's first name: listed so, or one cut short.

    >>> are_forms("bob", "robert"), are_forms("gord", "gordon"), are_forms("daniel", "daniela")
    (True, True, False)
    """
    short, long = (one, other) if len(one) < len(other) else (other, one)
    if long.startswith(short) and long[len(short) :] in ("a", "e", "na", "ne", "ine", "ina"):
        return False  # most often a man's name and a woman's
    is_start = SHORTEST_START <= len(short) <= len(long) - 2 and long.startswith(short)
    return is_start or other in other_forms().get(one, ())


def form_pairs(sounds: list[str]) -> list[tuple[str, str]]:
    """Each pair of the `sounds` that `are_forms`, in at least one order."""
    known = set(sounds)
    return [
        (one, other)
        for one in sounds
        for other in {*other_forms().get(one, ()), *(one[:cut] for cut in range(len(one)))}
        if other in known and are_forms(one, other)
    ]
