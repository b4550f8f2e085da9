"""The author, address and reference cells of Scopus, whose syntax has changed over the years."""

import re

from coscout.names.parse import continues_name, starts_with_particle
from coscout.records.formats.accessions import find_source_id
from coscout.records.formats.author_lists import split_authors, split_short_names
from coscout.records.staging import PART, Row, items

_NAME_AND_ID = re.compile(r"(.*) \((\d*+)\)")
# Since 2025 semicolons also stand between a reference's authors, each after an initial.
_BETWEEN_REFERENCES = re.compile(r"; (?<![A-Z]\.; )")
_CONTACT = re.compile(
    r"(?:^|; )([^;,@:]{1,60}, (?:\w\.-?){1,4}|(?:\w\.-?){1,4} [^;,@:]{1,60})"
    r"(?:; (?!email:)([^;]*)|(?=;|email:|$))"
)
_AFTER_NAME = 3  # how many authors an entry may skip: some have none


def references(cell: str) -> str:
    return items(_BETWEEN_REFERENCES.split(cell))


def contacts(cell: str) -> str:
    """Write "A. Li; address; email: li@a.org; B. Wu; address" as a staging table's `contacts`."""
    return items(f"[{name}] {address or '.'}" for name, address in _CONTACT.findall(cell))


def finish(cells: dict[str, str]) -> Row:
    short = split_authors(cells["authors"])
    full = [name for name in cells["full_names"].split("; ") if name]
    ids = [each.strip() for each in cells["author_ids"].rstrip("; ").split(";")]
    if not full and (len(ids) > len(short) or not cells["author_ids"]):
        short = split_short_names(cells["authors"])
    if len(full) >= len(short):
        found = [_NAME_AND_ID.fullmatch(name) for name in full]
        names = [match[1] if match else name for match, name in zip(found, full, strict=True)]
        ids = [match[2] if match else "" for match in found] if any(found) else ids
    else:
        names = [_family_first(name) for name in short]
    known = [each for each in cells["addresses"].split("; ") if each]
    return {
        "source_id": find_source_id(f"{cells['source_id']} {cells['link']}"),
        "names": items(names),
        "scopus_ids": items(each if each.isdecimal() else None for each in ids),
        "affiliations": items(map(PART.join, _affiliations(cells["linked"], names, known))),
        "addresses": items(known),
        "references": references(cells["references"]),
        "contacts": contacts(cells["contact"]),
        "emails": cells["contact"],
    }


def _family_first(name: str) -> str:
    """Old records may have a given name in the place of the initials."""
    family, _, given = name.rpartition(" ")
    is_person = (" " not in family and not continues_name(family)) or starts_with_particle(family)
    is_plain = family and "," not in name and given.istitle() and given[-1] != "." and is_person
    return f"{family}, {given}" if is_plain and not continues_name(given) else name


def _affiliations(cell: str, names: list[str], known: list[str]) -> list[list[str]]:
    """Each author's addresses in "Name, address, address; Name, …"."""
    entries = cell.split("; ")
    families = [name.partition(",")[0].partition(" ")[0] for name in names]
    longest_first = sorted(known, key=len, reverse=True)
    found: list[list[str]] = [[] for _ in names]
    following = 0
    for entry in entries:
        near = range(following, min(following + _AFTER_NAME, len(names)))
        fitting = (
            at
            for at in near
            if len(entries) == len(names) or families[at] in entry[:80].split(", ")[0]
        )
        if (author := next(fitting, None)) is not None:
            found[author], following = _addresses(entry, longest_first), author + 1
    return found


def _addresses(entry: str, known: list[str]) -> list[str]:
    """Only commas part one author's addresses, so they are told apart by the paper's list."""
    parts = entry.split(", ")[1:]
    rest = ", ".join(parts)
    while (
        parts
        and not rest.startswith(tuple(known))
        and (continues_name(parts[0]) or ", ".join(parts[1:]).startswith(tuple(known)))
    ):
        parts = parts[1:]
        rest = ", ".join(parts)
    addresses = []
    while rest:
        address = next((each for each in known if rest.startswith(each)), rest)
        addresses.append(address)
        rest = rest[len(address) :].lstrip(", ")
    return addresses
