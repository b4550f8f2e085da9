"""The ways in which a typed name divides into a family name and given names."""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from anyascii import anyascii

from coscout.names.compare import Fit
from coscout.names.normalise import (
    COMMON_FAMILIES,
    PARTICLES,
    are_initials,
    given_words,
    is_east_asian,
    respell,
)
from coscout.names.parse import is_affix, less_signature
from coscout.spelling import fold

MAX_WORDS = 10
_WORD = re.compile(r"[^\s.,;/‐-―-]+\.?")


class Word(NamedTuple):
    written: str
    key: str  # folded, without spaces
    initials: bool


class Reading(NamedTuple):
    family: str  # folded, without spaces
    given: tuple[Word, ...]
    in_capitals: bool  # the family name
    family_last: bool
    at_best: Fit = Fit.FULL
    unusual: bool = False  # the order is not the one that the text suggests

    @property
    def compact_given(self) -> str:
        return "".join(word.key for word in self.given)

    @property
    def given_words(self) -> tuple[str, ...]:
        text = " ".join(word.written for word in self.given)
        words = given_words(text, is_east_asian(self.family), self.in_capitals)
        return tuple(words or fold(text).split())


def readings(typed: str) -> Iterator[Reading]:
    """Titles and degrees are left off. "Smith MD" has initials, so only a full name loses those."""
    before, _, after = less_signature(typed).partition(",")
    written = [
        [word for word in map(_word, _WORD.findall(part)[:MAX_WORDS]) if word.key]
        for part in (before, after)
    ]
    bare = [[word for word in words if not is_affix(word.written)] for words in written]
    affixed = bare != written and sum(map(len, bare)) > 1
    for head, tail in [written, bare] if affixed else [written]:
        yield from _with_comma(head, tail) if head and tail else _without_comma(head + tail)


def is_common(family: str) -> bool:
    """Whether millions bear this folded family name."""
    return is_east_asian(family) or respell(family) in COMMON_FAMILIES


def _with_comma(family: list[Word], given: list[Word]) -> Iterator[Reading]:
    yield _reading(family, given, False)
    if not given[-1].initials:
        yield _reading(given, family, False, Fit.PART | Fit.VARIANT, unusual=True)
    yield from _halves(family, given)


def _without_comma(name: list[Word]) -> Iterator[Reading]:
    for cut in range(1, len(name) + 1):
        start, end = name[:cut], name[cut:]
        if not end or _can_be_family(start):
            unusual = not all(word.initials for word in end)
            yield _reading(start, end, not end, Fit.PART if unusual else Fit.FULL, unusual)
        if end and _can_be_family(end):
            yield _reading(end, start, True)
            if len(end) == 2:
                yield from _halves(end, start)


def _can_be_family(words: list[Word]) -> bool:
    """ "L.C." cannot, but "LI" can."""
    last = words[-1]
    return len(last.key) > 1 and not (last.initials and last.written.endswith("."))


def _halves(family: list[Word], given: list[Word]) -> Iterator[Reading]:
    """Many sign with one half of a double name."""
    if len(family) == 2 and not any(w.initials or w.key in PARTICLES for w in family):
        yield from (_reading([half], given, False, Fit.DOUBTFUL, True) for half in family)


def _reading(
    family: list[Word], given: list[Word], last: bool, fit: Fit = Fit.FULL, unusual: bool = False
) -> Reading:
    in_capitals = all(word.written.isupper() for word in family)
    key = "".join(word.key for word in family)
    return Reading(key, tuple(given), in_capitals, last, fit, unusual)


@lru_cache(1 << 16)
def _word(written: str) -> Word:
    letters = anyascii(written).rstrip(".")
    return Word(written, fold(written).replace(" ", ""), len(letters) < 2 or are_initials(letters))
