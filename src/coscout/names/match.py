"""The matcher of names: which bylines, and so which people, a typed name can mean."""

from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from functools import cached_property, lru_cache
from typing import NamedTuple

import polars as pl

from coscout.names.compare import Fit, form_fit, given_fit
from coscout.names.index import NameIndex
from coscout.names.nicknames import other_forms
from coscout.names.normalise import are_initials, is_east_asian, respell, sound
from coscout.names.readings import Reading, is_common, readings

# A person is not the one meant if more than one in so many of their bylines contradicts the name.
STRAY = 10
_SAYS_LESS = Fit.PART | Fit.INITIALS


class Spelling(NamedTuple):
    """The bylines that write a name in one way."""

    fit: Fit  # of the key under which it is filed
    words: tuple[str, ...]
    compact_given: str
    rows: list[int]
    people: dict[int, int]  # with their number of bylines


class Bearer(NamedTuple):
    """How a person bears a name."""

    fit: Fit  # the best of their bylines
    bylines: int  # those that fit at all
    common: bool  # whether millions have that family name


class Family(NamedTuple):
    spellings: list[Spelling]
    by_initial: dict[str, list[Spelling]]
    by_sound: dict[str, list[Spelling]]  # under each given name that is spelled out


Hit = tuple[Spelling, Fit | None]  # None where the given names contradict each other


class NameMatcher:
    """An index with the person of each byline. A family name is unpacked when first asked for."""

    def __init__(self, index: NameIndex, persons: pl.Series) -> None:
        runs = index.table["family"].rle().struct.unnest()
        self._table, self._persons = index.table.drop("family"), persons.to_numpy()
        self._keys: list[str] = runs["value"].to_list()
        self._starts: list[int] = [0, *runs["len"].cum_sum().to_list()]
        self._families: dict[str, Family] = {}

    def people(self, typed: str, *, begun: bool = False, typos: bool = False) -> dict[int, Bearer]:
        """Everyone whom the name may mean.

        With `begun`, the last word may be unfinished. `typos` are tried if nothing else fits.
        """
        ways = list(readings(typed))
        found = _bearers((way, self._hits(way, begun)) for way in ways)
        if typos and all(bearer.fit >= Fit.DOUBTFUL for bearer in found.values()):
            found = _bearers((way, self._typos(way)) for way in ways) | found
        return found

    def bylines(self, typed: str) -> dict[int, Fit]:
        """Each authorship that the name may stand for, whoever it has been given to."""
        hits = (hit for way in readings(typed) for hit in self._hits(way, False))
        fitting = [(fit, one.rows) for one, fit in hits if fit is not None and fit < Fit.TYPO]
        return {row: fit for fit, rows in sorted(fitting, reverse=True) for row in rows}

    def _hits(self, reading: Reading, begun: bool) -> Iterator[Hit]:
        for key, fit in {respell(reading.family): Fit.VARIANT, reading.family: Fit.FULL}.items():
            if family := self._family(key):
                yield from _fitting(family, reading, fit, begun and not reading.family_last)
            if begun and reading.family_last:
                yield from self._completions(key, reading, fit | Fit.BEGUN)

    def _completions(self, start: str, reading: Reading, fit: Fit) -> Iterator[Hit]:
        """One pass over the rows, since a letter or two begin thousands of family names."""
        first, last = (self._starts[bisect_left(self._keys, key)] for key in (start, start + "~"))
        rows = self._table[first:last]
        if given := reading.given_words:
            rows = rows.filter(pl.col("words").str.starts_with(given[0][0]))
        return _fitting(self._unpacked(rows), reading, fit, False)

    def _typos(self, reading: Reading) -> Iterator[Hit]:
        if reading.at_best >= Fit.DOUBTFUL:
            return
        near = {
            key
            for end in _ends(reading.family)
            for key in _near(reading.family, self._alike.get(end, ()))
        }
        for key in sorted(near):
            if not (family := self._family(key)):
                continue
            yield from _fitting(family, reading, Fit.TYPO, False)
            if key == reading.family and (given := reading.given_words):
                for other in _near(sound(given[0]), list(family.by_sound)):
                    yield from ((one, Fit.TYPO) for one in family.by_sound[other])
                if len(start := given[0][:3]) == 3 and not reading.unusual:
                    alike = family.by_initial.get(start[0], ())
                    near_miss = Fit.TYPO | Fit.DOUBTFUL  # Albina for Alba
                    yield from ((one, near_miss) for one in alike if one.words[0][:3] == start)

    @cached_property
    def _alike(self) -> dict[tuple[int, str], list[str]]:
        alike = defaultdict(list)
        for key in filter(None, self._keys):
            for end in _ends(key):
                alike[end].append(key)
        return alike

    def _family(self, key: str) -> Family | None:
        if key not in self._families:
            at = bisect_left(self._keys, key)
            if self._keys[at : at + 1] != [key]:
                return None
            start, stop = self._starts[at : at + 2]
            self._families[key] = self._unpacked(self._table.slice(start, stop - start))
        return self._families[key]

    def _unpacked(self, table: pl.DataFrame) -> Family:
        rows, *about = (column.to_list() for column in table.get_columns())
        persons, grouped = self._persons[rows].tolist(), defaultdict(list)
        for at, key in enumerate(zip(*about, strict=True)):
            grouped[key].append(at)
        family = Family([], {}, {})
        for (fit, words, compact), ats in grouped.items():
            people = Counter([persons[at] for at in ats]) if ats[1:] else {persons[ats[0]]: 1}
            one = Spelling(
                Fit(fit), tuple(words.split()), compact, [rows[at] for at in ats], people
            )
            family.spellings.append(one)
            family.by_initial.setdefault(words[:1], []).append(one)
            for word in one.words:
                if len(word) > 1:
                    family.by_sound.setdefault(sound(word), []).append(one)
        return family


def _bearers(hits: Iterator[tuple[Reading, Iterator[Hit]]]) -> dict[int, Bearer]:
    """ "Maria" fits "M", but not someone who is "Moustapha" on their other papers."""
    found: dict[int, Bearer] = {}
    for reading, spellings in hits:
        fits: dict[int, Fit] = {}
        agree: dict[int, int] = {}
        against, seen = [], set()
        for one, fit in spellings:
            if fit is None:
                against.append(one.people)
                continue
            new = one.rows[0] not in seen  # it may be filed under two keys
            seen.add(one.rows[0])
            for person, count in one.people.items():
                fits[person] = min(fit, fits.get(person, fit))
                agree[person] = agree.get(person, 0) + count * new
        if not fits:
            continue
        differ = Counter[int]()
        for people in against:
            for person in people.keys() & fits.keys():
                differ[person] += people[person]
        common = is_common(reading.family)
        for person, fit in fits.items():
            if person in differ and fit & _SAYS_LESS and differ[person] * STRAY > agree[person]:
                continue
            old = found.get(person, Bearer(fit, 0, common))
            closer = old if old.fit <= fit else Bearer(fit, 0, common)
            found[person] = Bearer(closer.fit, max(old.bylines, agree[person]), closer.common)
    return found


def _fitting(family: Family, reading: Reading, at_best: Fit, begun: bool) -> Iterator[Hit]:
    at_best |= reading.at_best
    if not (typed := reading.given_words):
        yield from ((one, one.fit | at_best) for one in family.spellings)
        return
    compact, east_asian = reading.compact_given, is_east_asian(reading.family)
    sounds = [sound(word) for word in typed if len(word) > 1]
    sounds += sorted(other_forms().get(sounds[0], ())) if sounds and not east_asian else ()
    others = [
        one
        for word in sounds
        for one in family.by_sound.get(word, ())
        if one.words[0][0] != typed[0][0]
    ]
    for one in family.by_initial.get(typed[0][0], []) + others:
        fit = Fit.FULL if one.compact_given == compact else _given_fit(typed, one.words, east_asian)
        if fit == Fit.FULL and one.compact_given != compact != "".join(typed):
            fit = Fit.VARIANT  # a particle was dropped
        if fit is None and begun and one.compact_given.startswith(compact):
            fit = Fit.BEGUN
        if fit and reading.unusual and fit >= Fit.FORM and not fit & Fit.BEGUN:
            fit |= Fit.FAR
        yield one, None if fit is None else fit | one.fit | at_best


@lru_cache(1 << 18)
def _given_fit(typed: tuple[str, ...], written: tuple[str, ...], east_asian: bool) -> Fit | None:
    """Initials may be typed in lower case."""
    fit = given_fit(typed, written, east_asian)
    if len(typed) == 1 < len(written) and fit is None and are_initials(typed[0].upper()):
        fit = given_fit(typed[0], written, east_asian)
    return form_fit(typed, written, east_asian) if fit is None else fit


def _ends(word: str) -> list[tuple[int, str]]:
    """One typo leaves at least one of these as it is."""
    return [(0, word[:2]), (1, word[-2:]), (len(word) + 1, word[0] + word[-1])]


def _near(word: str, words: Sequence[str]) -> list[str]:
    from rapidfuzz.distance import OSA
    from rapidfuzz.process import extract

    typos = 0 if len(word) < 4 else 1 if len(word) < 9 else 2
    close = extract(word, words, scorer=OSA.distance, score_cutoff=typos, limit=50)
    return [other for other, _, _ in close]
