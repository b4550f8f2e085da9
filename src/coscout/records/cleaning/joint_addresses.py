"""Several addresses in one text, as journals give them to PubMed."""

import re

import polars as pl

from coscout.records.cleaning.linking import with_keys
from coscout.records.source import AUTHOR

_JOINT = r"; |[a-z][0-9]{1,2}[A-Z][a-z]|\[[0-9]\] "
_BETWEEN = re.compile(r"; (?:and )?(?![^()]{0,200}+\))|(?<=[a-z])\d{1,2}(?=[A-Z][a-z])| ?\[\d\] ")
_BRACKETS = re.compile(r"\(([^()]*)\)")
_INITIALS = re.compile(r"(?:[A-Z][a-z]{0,2}\.[-A-Za-z]{0,3}){2,}")
_TITLED = re.compile(r"(?:Drs?|Mr|Ms|Mss|Mrs|Messrs|Profs?) [A-Z]")


def separate(addresses: pl.DataFrame, authors: pl.DataFrame) -> pl.DataFrame:
    """Give each of several addresses its own row of (record, position, address).

    Some journals give every author the addresses of all, with initials to say whose each is. Those
    of other authors are then left to them.
    """
    joint = addresses.with_row_index("row").filter(pl.col("address").str.contains(_JOINT))
    if joint.is_empty():
        return addresses
    names = authors.select(*AUTHOR, "family", "given")
    joint = joint.join(names, on=AUTHOR, how="left", maintain_order="left")
    joint = with_keys(joint).drop("family", "given")
    split = {address: _split(address) for address in joint["address"].unique().to_list()}
    rows = [
        (row, record, position if _is_theirs(owners, family, given) else None, part)
        for row, record, position, address, family, given in joint.iter_rows()
        for part, owners in split[address]
    ]
    numbered = addresses.with_row_index("row")
    parted = pl.DataFrame(rows, schema=numbered.schema, orient="row")
    whole = numbered.join(joint, on="row", how="anti")
    return pl.concat([whole, parted]).sort("row", maintain_order=True).drop("row")


def _split(address: str) -> list[tuple[str, frozenset[str]]]:
    """The addresses, each with those whom it names: by first and last initial, or family name."""
    parts = _BETWEEN.split(address)
    owners = [_owners(part) for part in parts]
    if not any(owners) and not all("," in part for part in parts):
        return [(address, frozenset())]
    return list(zip(parts, owners, strict=True))


def _owners(part: str) -> frozenset[str]:
    owners = set()
    for note in _BRACKETS.findall(part):
        if _TITLED.match(note):
            owners |= set(re.findall(r"\w+", note.lower()))
        for initials in _INITIALS.findall(note):
            capitals = re.findall("[A-Z]", initials)
            owners |= {f"{capitals[0]}.{other}".lower() for other in capitals[1:]}
    return frozenset(owners)


def _is_theirs(owners: frozenset[str], family: str | None, given: str | None) -> bool:
    if not owners or not family:
        return True
    words = family.split()
    return any(word in owners or f"{(given or '')[:1]}.{word[0]}" in owners for word in words)
