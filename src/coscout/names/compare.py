"""Whether two family names, or two given names, can be the same person's."""

from collections.abc import Sequence
from enum import IntFlag
from functools import lru_cache

from coscout.names.nicknames import are_forms
from coscout.names.normalise import given_words, is_east_asian, read_family, respell, sound

_SIMILAR = 0.75


class Fit(IntFlag):
    """The ways in which a byline departs from a name. A lower value is a closer fit."""

    FULL = 0  # everything in the name is in the byline
    VARIANT = 1  # an equivalent spelling: Mueller for Müller
    PART = 2  # a middle name is an initial or missing, or the family name is longer
    FORM = 4  # a nickname, the middle name that someone goes by, or a name turned round
    INITIALS = 8  # the byline spells out none of the given names
    BEGUN = 16  # the typed text is the start of the name
    DOUBTFUL = 32  # as often someone else: Bill for William, or half of a double name
    TYPO = 64
    FAR = 128  # only "Thomas, D" for "Thomas Deller": shown as a near miss, and never taken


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
    ('VARIANT|PART', None)
    """
    if "".join(wanted) == "".join(written):
        return Fit.FULL
    fit = Fit.FULL if len(wanted) <= len(written) else Fit.PART
    spelled = False
    for one, word in zip(wanted, written, strict=False):
        if one in (word, word[0]):
            spelled |= len(one) > 1
        elif word == one[0]:
            fit |= Fit.PART
        elif not east_asian and sound(one) == sound(word):
            fit, spelled = fit | Fit.VARIANT, True
        else:
            return None
    return fit | Fit.INITIALS if fit and not spelled and max(map(len, wanted)) > 1 else fit


def form_fit(wanted: Sequence[str], written: Sequence[str], east_asian: bool) -> Fit | None:
    """How given names that `given_fit` refuses may yet be one person's.

    >>> form_fit(["neale"], ["m", "neale"], False).name, form_fit(["bob"], ["robert"], False).name
    ('FORM', 'FORM|DOUBTFUL')
    """
    one, word = wanted[0], written[0]
    if min(len(one), len(word)) > 1 and not east_asian and are_forms(sound(one), sound(word)):
        rest = given_fit([word, *wanted[1:]], written, east_asian)
        doubt = Fit.FULL if one[0] == word[0] else Fit.DOUBTFUL
        return None if rest is None else rest | Fit.FORM | doubt
    for longer, used in (wanted, word), (written, one):
        if len(used) > 2 and used in longer[1:] and not (east_asian and len(longer[0]) > 1):
            return Fit.FORM if len(longer[0]) == 1 else Fit.FORM | Fit.DOUBTFUL
    return None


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
