"""Where each person works."""

from typing import NamedTuple

import numpy as np
import polars as pl

from coscout.arrays.csr import CSR, add, multiply, top_k
from coscout.corpus.ties import DECAY
from coscout.ranking.profiles.history import History
from coscout.text import item_counts, word_counts

_LEVELS = {
    "department": (pl.concat_str("organisation", "department", separator="\n"), 1.0),
    "organisation": (pl.col("organisation"), 1.0),
    "city": (pl.concat_str("city", pl.col("country").fill_null(""), separator="\n"), 0.7),
    "country": (pl.col("country"), 0.5),
}
_PLACES = 12
_MEMBERS = 100
_ALLIES = 60


class Places(NamedTuple):
    """All but the last two are people by places, weighted by rarity and of length 1."""

    department: CSR
    organisation: CSR
    country: CSR
    address: CSR  # its words, which match where spellings of an organisation do not
    address_parts: CSR  # what stands between its commas: a laboratory, a hospital, a state
    belongs: CSR  # people by the places of all four levels, as shares within each level
    members: CSR  # those places by their most active people, as shares of all their activity


def places_of(past: History) -> Places:
    table = past.corpus.affiliations.drop_nulls("address")
    numbers = _numbered(table["address"])
    addresses = table.filter(numbers.is_first_distinct())
    written = _by_authorship(
        past, table.select("paper", "authorship", address=numbers), len(addresses)
    )
    usual = _by_person(past, written)
    keys = addresses.select(**{level: key for level, (key, _) in _LEVELS.items()})
    levels = {key.name: multiply(usual, _one_hot(key), _PLACES) for key in keys}
    belongs = _side_by_side([rows.normalised() for rows in levels.values()])
    words = CSR.from_scipy(word_counts(addresses["address"])).ones()
    parts = CSR.from_scipy(item_counts(addresses["address"].str.split(", "))).ones()
    return Places(
        department=_by_rarity(levels["department"]),
        organisation=_by_rarity(levels["organisation"]),
        country=_by_rarity(levels["country"]),
        address=_by_rarity(multiply(usual, words, 2 * _PLACES)),
        address_parts=_by_rarity(multiply(usual, parts, _PLACES)),
        belongs=belongs,
        members=_members(past, belongs, [rows.width for rows in levels.values()]),
    )


def partner_organisations_of(past: History, organisations: CSR, ties: CSR) -> CSR:
    """Organisations by those at which their people have co-authors, as shares per head there."""
    works_at = organisations.normalised()
    staff = works_at.transposed().scaled(past.activity)
    allies = multiply(multiply(staff, ties), works_at, _ALLIES)
    return allies.normalised().scaled(1 / (1 + staff.reduce()))


def _by_authorship(past: History, table: pl.DataFrame, addresses: int) -> CSR:
    """An author without an address of their own is taken to be at one of the paper's."""

    def listed(table: pl.DataFrame, by: str, height: int) -> CSR:
        rows, columns = table[by].to_numpy(), table["address"].to_numpy()
        summed = add([CSR.from_entries(rows, columns, None, (height, addresses))])
        return top_k(summed, _PLACES)

    own = listed(table.drop_nulls("authorship"), "authorship", len(past.paper))
    lacking = CSR.one_hot(past.paper, len(past.ages)).where(own.sizes == 0)
    borrowed = multiply(lacking, listed(table, "paper", len(past.ages)))
    return add([own.normalised(2), borrowed.normalised()], (1, 0.5))


def _by_person(past: History, written: CSR) -> CSR:
    """Addresses fade from the person's own latest paper on, however long ago that was."""
    weights = DECAY ** (past.ages[past.paper] - past.idle[past.person])
    shape = (past.people, len(past.paper))
    wrote = CSR.from_entries(past.person, np.arange(len(past.paper)), weights, shape)
    return multiply(wrote, written)


def _numbered(keys: pl.Series) -> pl.Series:
    """Values numbered by first appearance, so that later papers change no number."""
    numbers = keys.drop_nulls().unique(maintain_order=True).to_frame("key").with_row_index()
    return keys.to_frame("key").join(numbers, on="key", how="left", maintain_order="left")["index"]


def _one_hot(keys: pl.Series) -> CSR:
    numbers = _numbered(keys)
    known = numbers.is_not_null().arg_true().to_numpy()
    places = numbers.drop_nulls().to_numpy()
    return CSR.from_entries(known, places, None, (len(keys), int(places.max(initial=0)) + 1))


def _by_rarity(places: CSR) -> CSR:
    people = places.frequencies()
    return places.scaled(np.log((1 + places.height) / people.clip(1), dtype="f")).normalised(2)


def _side_by_side(parts: list[CSR]) -> CSR:
    *offsets, width = np.cumsum([0, *(part.width for part in parts)]).tolist()
    shifted = zip(parts, offsets, strict=True)
    return add([CSR.of(p.starts, p.columns + offset, p.values, width) for p, offset in shifted])


def _members(past: History, belongs: CSR, widths: list[int]) -> CSR:
    everyone = belongs.transposed().scaled(past.activity).normalised()
    members = top_k(everyone, _MEMBERS)
    weights = np.repeat([weight for _, weight in _LEVELS.values()], widths)
    return members.with_values(members.values * members.per_entry(weights))
