"""Matching the organisations that users write with those of addresses."""

import re
from collections.abc import Iterable
from functools import lru_cache

import polars as pl

from coscout.places.organisations import abbreviate, is_generic, organisation_key
from coscout.spelling import fold

_LONGEST_NAME = 8  # words of an organisation that another's name may begin or end with


def names_place(typed: str, written: str) -> bool:
    """Whether each typed word is in `written`, in full, abbreviated or cut short.

    >>> names_place("Cardiology, Universität zu Köln", "Univ Cologne, Dept Cardiol")
    True
    """
    wanted, words = _words(typed), _words(written)
    return bool(wanted) and all(any(_same_word(one, word) for word in words) for one in wanted)


@lru_cache(1 << 16)
def _words(name: str) -> tuple[str, ...]:
    return tuple(filter(abbreviate, fold(name).split()))


def _same_word(one: str, other: str) -> bool:
    short, long = (one, other) if len(one) < len(other) else (other, one)
    return (len(short) >= 3 and long.startswith(short)) or abbreviate(one) == abbreviate(other)


def organisations_named(typed: str, known: list[str]) -> list[str]:
    """The known organisations that a typed name means."""
    # "UCL" is not UCLA, nor "University of Washington" Washington University.
    key = organisation_key(typed)
    if same := [name for name in known if organisation_key(name) == key]:
        return same
    fitting = [name for name in known if names_place(typed, name)]
    # "Univ Oslo" means itself, not also "Oslo Univ Hosp".
    return [name for name in fitting if names_place(name, typed)] or fitting


def people_at(typed: str, affiliations: pl.DataFrame) -> set[int]:
    """The people of (person, organisation, address) rows who have an address at the typed place.

    If there are none, those whose organisation is a part of what was typed.
    """
    rows = affiliations.select("person", pl.col("organisation").fill_null(""), "address")
    key, places = organisation_key(typed), rows.unique().rows()
    return {
        person
        for person, organisation, address in places
        if organisation_key(organisation) == key or names_place(typed, address)
    } or {person for person, organisation, _ in places if names_place(organisation, typed)}


def parent_organisations(names: pl.Series, known: Iterable[str]) -> pl.DataFrame:
    """Each name (`at`) with its `key`, and with the key of each `parent` that it may belong to.

    That is itself, and any known organisation with which a part of it begins or ends: "UCL
    Institute of Neurology" may belong to University College London.
    """
    names = names.unique()
    keys = {key for key in map(organisation_key, [*known, *names]) if not is_generic(key)}
    rows = []
    for name in names:
        key = organisation_key(name)
        ends: list[str] = []
        for words in (part.split() for part in re.split(r"[,;/-]| and ", name)):
            for count in range(1, min(len(words), _LONGEST_NAME) + 1):
                ends += " ".join(words[:count]), " ".join(words[-count:])
        parents = {key, *keys.intersection(map(organisation_key, ends))}
        rows += [(name, key, parent) for parent in parents]
    return pl.DataFrame(rows, dict.fromkeys(("at", "key", "parent"), pl.String), orient="row")
