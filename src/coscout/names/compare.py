"""Whether two family names, or two given names, can be the same person's."""

from collections.abc import Sequence
from enum import IntEnum
from functools import lru_cache

from coscout.names.normalise import given_words, is_east_asian, read_family, respell, sound

_SIMILAR = 0.75


class Fit(IntEnum):
    """How well a byline matches a name; lower is better. VARIANT and PART combine as bits."""

    FULL = 0  # everything in the name is in the byline
    VARIANT = 1  # in an equivalent spelling: Mueller for Müller
    PART = 2  # the byline says less (initials only), or has a longer family name
    PART_VARIANT = 3  # the worst fit that identifies someone on a list
    BEGUN = 4  # the typed text is the start of the name
    VAGUE = 5  # the start of the family name, with a byline that says less
    TYPO = 6
    FAR = 7  # only "Thomas, D" for "Thomas Deller": shown as a near miss, and never taken


@lru_cache(1 << 16)
def family_keys(folded: str) -> tuple[str, str, str]:
    """Ever looser keys of a family name: all of it, its first part and its last part.

    Databases differ on where a family name of several words begins and ends.

    >>> family_keys("von mueller lopez")
    ('vonmullerlopez', 'muller', 'lopez')
    """
    head, tail, _ = read_family(folded)
    return respell(folded), head, tail or head


def same_family(one: str, other: str) -> bool:
    """Whether two folded family names agree in one of their `family_keys`."""
    return any(a == b for a, b in zip(family_keys(one), family_keys(other), strict=True))


def given_fit(wanted: Sequence[str], written: Sequence[str], east_asian: bool) -> Fit | None:
    """How well a byline's `given_words` match the wanted ones; None if they conflict.

    East Asian syllables have no equivalent spellings: Chang is not Kang.

    >>> given_fit(["jurgen", "w"], ["juergen"], False).name, given_fit(["jun"], ["jie"], True)
    ('PART_VARIANT', None)
    """
    if "".join(wanted) == "".join(written):
        return Fit.FULL
    fit: int = Fit.FULL if len(wanted) <= len(written) else Fit.PART
    for one, word in zip(wanted, written, strict=False):
        if one in (word, word[0]):
            continue
        if word == one[0]:
            fit |= Fit.PART
        elif not east_asian and sound(one) == sound(word):
            fit |= Fit.VARIANT
        else:
            return None
    return Fit(fit)


@lru_cache(1 << 16)
def same_first_name(given: str, other: str, family: str) -> bool:
    """A lenient `given_fit`, for two written names on one paper with the same folded `family`.

    "J" and "Jon" may be "Jonathan", and "Andy" "Andrew", but "Jianqi" is not "Jiandong".
    """
    east_asian = is_east_asian(family)
    ours, theirs = (given_words(name, east_asian)[:1] for name in (given, other))
    if given_fit(ours, theirs, east_asian) is not None:
        return True
    short, long = sorted(ours + theirs, key=len)
    alike = not east_asian and (short[:3] == long[:3] or are_similar(sound(short), sound(long)))
    return alike or long.startswith(short)


def are_similar(one: str, other: str) -> bool:
    """Whether two words are close enough, given other evidence that they name one person."""
    from rapidfuzz.distance import Indel

    short, long = sorted((one, other), key=len)
    return (len(short) > 2 and short in long) or Indel.normalized_similarity(one, other) >= _SIMILAR
