"""Public ids for people, which derive from content and last through updates and corrections."""

import hashlib
from dataclasses import dataclass

import numpy as np
import polars as pl

from coscout.arrays import Int64s, Mask, UInt64s
from coscout.identity.corrections.anchors import paper_sources
from coscout.identity.grouping import has_several
from coscout.records import Records

LEDGER = pl.Schema(
    {
        "paper_id": pl.String(),
        "position": pl.UInt16(),
        "author_id": pl.String(),
        "holder": pl.Int64(),  # the same number for the same id, which is quicker to compare
        "current": pl.Boolean(),
        "split_off": pl.Boolean(),
    }
)
_ALPHABET = np.frombuffer(b"0123456789abcdefghjkmnpqrstvwxyz", np.uint8)
_LENGTH = 9


@dataclass(frozen=True)
class Naming:
    """Who has which id. `ledger` lists the bylines of every id ever given, for the next naming."""

    author_ids: pl.Series
    aliases: pl.DataFrame
    ledger: pl.DataFrame


def fresh_ids(records: Records, group: Int64s) -> pl.Series:
    """The id of each authorship: its person's own id, or a digest of their first byline."""
    return name_people(records, group, np.zeros(len(group), bool), LEDGER.to_frame()).author_ids


def name_people(records: Records, group: Int64s, split_off: Mask, ledger: pl.DataFrame) -> Naming:
    """Give each person the id that most of their bylines had, or else a new one.

    An id that nobody keeps becomes an alias of the person with most of its bylines, and returns
    when those bylines are a person again. `group` names each person by their first row.
    """
    bylines = records.authorships
    own = (
        pl.DataFrame({"group": group, "author_id": bylines["own_id"]}).drop_nulls().unique("group")
    )
    claims = _claims(records, group, split_off, ledger)
    named = pl.concat([own, _kept_ids(claims, own)])
    unnamed = np.zeros(len(group), bool)
    unnamed[group] = True
    unnamed[named["group"].to_numpy()] = False
    taken = pl.concat([own["author_id"], ledger["author_id"]])
    named = pl.concat([named, _new_ids(records, np.flatnonzero(unnamed), taken)])
    place = np.empty(len(group), np.int64)
    place[named["group"].to_numpy()] = np.arange(len(named))
    author_ids = named["author_id"].gather(place[group])

    retired = ~pl.col("author_id").is_in(named["author_id"].implode())
    aliases = claims.filter(retired).unique("author_id", keep="first", maintain_order=True)
    current = bylines.select(
        records.papers["paper_id"].gather(bylines["paper"]),
        "position",
        author_ids,
        holder=pl.Series(group),
        current=True,
        split_off=pl.Series(split_off),
    )
    holder = len(group) + pl.col("holder").rank("dense").cast(pl.Int64)
    former = ledger.filter(retired).with_columns(holder=holder, current=False)
    return Naming(
        author_ids,
        aliases.select(alias="author_id", author_id=author_ids.gather(aliases["group"])),
        pl.concat([current, former]),
    )


def _claims(records: Records, group: Int64s, split_off: Mask, ledger: pl.DataFrame) -> pl.DataFrame:
    """Each person's claims on earlier ids, the strongest first.

    Bylines that have another id to return to, or that a split has just moved, make the weaker
    claim. So a split leaves the id where it was, and an undo puts every id back.
    """
    entries, rows = _present(records, ledger)
    person, holder = group[rows], ledger["holder"].to_numpy()[entries]
    contested = has_several(person, holder) | has_several(holder, person)
    plain = np.full(len(group), -1)
    plain[person[~contested]] = entries[~contested]
    people = np.flatnonzero(plain >= 0)
    undisputed = pl.DataFrame(
        {"group": people, "author_id": ledger["author_id"].gather(plain[people])}
    )

    found, rows = ledger[entries[contested]], rows[contested]
    returning = np.isin(rows, rows[~found["current"].to_numpy()])
    settled = ~returning & (split_off[rows] == found["split_off"].to_numpy())
    disputed = (
        found.hstack(pl.DataFrame({"group": group[rows], "row": rows, "settled": settled}))
        .group_by("group", "author_id")
        .agg(pl.col("current").first(), pl.col("settled").sum(), pl.len(), pl.col("row").min())
        .sort("current", "settled", "len", "row", "author_id", descending=[True] * 3 + [False] * 2)
    )
    return pl.concat([disputed.select(undisputed.columns), undisputed])


def _present(records: Records, ledger: pl.DataFrame) -> tuple[Int64s, Int64s]:
    """The ledger's entries whose bylines are in the records, and their rows there."""
    if ledger.is_empty():
        return np.empty(0, np.int64), np.empty(0, np.int64)
    runs = ledger["paper_id"].rle().struct.unnest().rename({"value": "paper_id"})
    runs = runs.join(
        paper_sources(records.papers, runs["paper_id"]),
        on="paper_id",
        how="left",
        maintain_order="left",
    )
    paper = np.repeat(runs["paper"].cast(pl.Int64).fill_null(-1).to_numpy(), runs["len"].to_numpy())
    bylines = records.authorships
    here = (bylines["paper"].to_numpy().astype(np.int64) << 16) + bylines["position"].to_numpy()
    sought = (paper << 16) + ledger["position"].to_numpy()
    rows = np.searchsorted(here, sought).clip(max=len(here) - 1)
    entries = np.flatnonzero(here[rows] == sought)
    return entries, rows[entries]


def _kept_ids(claims: pl.DataFrame, own: pl.DataFrame) -> pl.DataFrame:
    """Grant claims in order, at most one for each person and each id."""
    kept, granted = [own.clear()], own
    while True:
        claims = claims.filter(~pl.col(c).is_in(granted[c].implode()) for c in claims.columns)
        if claims.is_empty():
            return pl.concat(kept)
        granted = claims.filter(pl.col(c).is_first_distinct() for c in claims.columns)
        kept.append(granted)


def _new_ids(records: Records, rows: Int64s, taken: pl.Series) -> pl.DataFrame:
    """Ids for the people whose first bylines are `rows`; a clash is digested again."""
    papers, paper = np.unique(records.authorships["paper"].to_numpy()[rows], return_inverse=True)
    digests = b"".join(
        hashlib.blake2b(paper_id.encode(), digest_size=8).digest()
        for paper_id in records.papers["paper_id"].gather(papers).to_list()
    )
    bits = _mix(
        np.frombuffer(digests, "<u8")[paper] + records.authorships["position"].to_numpy()[rows]
    )
    while True:
        ids = _spell(bits)
        clash = (
            ids.is_in(taken.filter(taken.is_in(ids.implode())).implode()) | ~ids.is_first_distinct()
        )
        if not clash.any():
            return pl.DataFrame({"group": rows, "author_id": ids})
        bits = np.where(clash.to_numpy(), _mix(bits + np.uint64(1)), bits)


def _mix(bits: UInt64s) -> UInt64s:
    """The finaliser of SplitMix64, which is the same on every machine and in every release."""
    bits = (bits ^ (bits >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    bits = (bits ^ (bits >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return bits ^ (bits >> np.uint64(31))


def _spell(bits: UInt64s) -> pl.Series:
    """The letter "a" and nine base-32 digits: no spreadsheet takes that for a number or a date."""
    letters = np.full((len(bits), 1 + _LENGTH), ord("a"), np.uint8)
    for place in range(_LENGTH):
        letters[:, 1 + place] = _ALPHABET[(bits >> np.uint64(5 * place)) & np.uint64(31)]
    return pl.Series(letters.view(f"S{1 + _LENGTH}").ravel(), dtype=pl.Binary).cast(pl.String)
