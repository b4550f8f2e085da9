"""Where each person works."""

from typing import NamedTuple

import numpy as np
import polars as pl
from scipy import sparse

from coscout.arrays.csr import CSR, add, multiply, top_k
from coscout.corpus.ties import DECAY
from coscout.ranking.profiles.history import History
from coscout.text import idf, item_counts, word_counts
from coscout.text.counts import number_by_appearance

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
    """All but the last two are people by places, weighted by IDF and of length 1."""

    department: CSR
    organisation: CSR
    country: CSR
    address: CSR  # its words, which match where spellings of an organisation do not
    address_parts: CSR  # what stands between its commas: a laboratory, a hospital, a state
    belongs: CSR  # people by the places of all four levels, as shares within each level
    members: CSR  # those places by their most active people, as shares of all their activity


def places_of(past: History) -> Places:
    table = past.corpus.affiliations.drop_nulls("address")
    numbers = number_by_appearance(table["address"])
    addresses = table.filter(pl.col("address").is_first_distinct())
    written = _by_authorship(
        past, table.select("paper", "authorship", address=numbers), len(addresses)
    )
    usual = _by_person(past, written)
    keys = addresses.select(**{level: key for level, (key, _) in _LEVELS.items()})
    levels = {key.name: multiply(usual, _present(item_counts(key)), _PLACES) for key in keys}
    shares = [rows.normalised().to_scipy() for rows in levels.values()]
    belongs = CSR.from_scipy(sparse.hstack(shares, format="csr"))
    words = _present(word_counts(addresses["address"]))
    parts = _present(item_counts(addresses["address"].str.split(", ")))
    return Places(
        department=_idf_weighted(levels["department"]),
        organisation=_idf_weighted(levels["organisation"]),
        country=_idf_weighted(levels["country"]),
        address=_idf_weighted(multiply(usual, words, 2 * _PLACES)),
        address_parts=_idf_weighted(multiply(usual, parts, _PLACES)),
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


def _present(counts: sparse.csr_array) -> CSR:
    return CSR.from_scipy(counts).ones()


def _idf_weighted(places: CSR) -> CSR:
    return places.scaled(idf(places.frequencies(), places.height)).normalised(2)


def _members(past: History, belongs: CSR, widths: list[int]) -> CSR:
    everyone = belongs.transposed().scaled(past.activity).normalised()
    members = top_k(everyone, _MEMBERS)
    weights = np.repeat([weight for _, weight in _LEVELS.values()], widths)
    return members.with_values(members.values * members.per_entry(weights))
