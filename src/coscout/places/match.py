"""Matching the organisations that users write with those of addresses."""

from functools import lru_cache

import polars as pl

from coscout.places.analysis import records_named
from coscout.places.organisations import abbreviate, organisation_key
from coscout.places.registry.table import load_registry
from coscout.spelling import fold


def names_place(typed: str, written: str) -> bool:
    """Whether each typed word is in `written`, in full, abbreviated or cut short.

    >>> names_place("Cardiology, University of Cologne", "Univ Cologne, Dept Cardiol")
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


def people_at(typed: str, affiliations: pl.DataFrame) -> set[int]:
    """The people of some affiliations who have an address at the typed place.

    If there are none, those whose organisation is a part of what was typed.
    """
    named = pl.concat_str("ror", "named", separator=" ", ignore_nulls=True)
    rows = affiliations.select("person", pl.col("organisation").fill_null(""), "address", named)
    key, places = organisation_key(typed), rows.unique().rows()
    return (
        {
            person
            for person, organisation, address, _ in places
            if organisation_key(organisation) == key or names_place(typed, address)
        }
        or {person for person, _, _, ids in places if ids and _records(typed) & {*ids.split()}}
        or {person for person, organisation, _, _ in places if names_place(organisation, typed)}
    )


@lru_cache(1 << 12)
def _records(typed: str) -> frozenset[str]:
    """The ids of what a text names, and of the institutions that those count as."""
    records = load_registry().records.filter(pl.col("ror").is_in(records_named([typed])[0]))
    return frozenset([*records["ror"], *records["institution"]])
