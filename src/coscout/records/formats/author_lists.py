"""Authors and their addresses where one cell holds them all."""

import re

from coscout.names.parse import continues_name, less_degrees, starts_with_particle
from coscout.records.draft import items

_BETWEEN_NAMES = re.compile(r"[;|\n]")
_AND = re.compile(r" (?:and|&) ")
_QUOTED = re.compile(r"""(['"])(.{1,200}?)\1(?=[,\]])""")
_FOOTNOTE = re.compile("[*†‡§]")
_ET_AL = re.compile(r"[, ]et\.? al\.?$")
_EMBASE_ENTRY = re.compile(r"(?:^|\n|\s, {1,3})\((?=[^().]{0,200}+\.)")
_EMBASE_CONTACT = re.compile(r"^ *((?:\w\.-?){1,4} [^,\n]{1,60}), (.+)", re.MULTILINE)
_EMAIL = re.compile(r"(?<![^\s,])[^\s,;@]++@[^\s,;]++")


def split_authors(cell: str, commas_within: bool = False) -> list[str]:
    """The names in "A; B", "A and B", "Li X, Wu Y", "Li, X., Wu, Y." or "Li, Xin, Wu, Yan".

    `commas_within` says that commas are known not to stand between names.
    """
    if cell.startswith(("['", '["')):  # a list, as pandas writes one into a cell
        return [name for _, name in _QUOTED.findall(cell)]
    cell, shortened = _ET_AL.subn("", less_degrees(_FOOTNOTE.sub("", cell)))
    names = _BETWEEN_NAMES.split(cell)
    if len(names) == 1:
        names = _AND.split(cell)
        if not commas_within:
            names = [name for part in names for name in _at_commas(part)]
    names = [name.strip(", ").removeprefix("and ").removeprefix("& ") for name in names]
    return [*filter(None, names)] + ["et al."] * shortened


def _at_commas(text: str) -> list[str]:
    names: list[str] = []
    for part in filter(None, map(str.strip, text.split(","))):
        if names and (continues_name(part) or _is_family_name(names[-1], part)):
            names[-1] += f", {part}"
        else:
            names.append(part)
    return names


def _is_family_name(text: str, following: str) -> bool:
    """Whether a given name must follow: "Li", "van Berg", or "García López" before "Ana"."""
    *others, last = text.split()
    if "," in text or (others and continues_name(last)):
        return False
    return not others or starts_with_particle(text) or " " not in following


def embase_contacts(cell: str) -> str:
    """Write "X. Li, address. Email: li@a.org" as a draft's `contacts`."""
    return items(f"[{name}] {address}" for name, address in _EMBASE_CONTACT.findall(cell))


def embase_addresses(cell: str) -> str:
    """Write "(Li X., li@a.org; Wu Y.) address , (…) …" as a draft's `addresses`."""
    addresses = []
    for entry in filter(None, _EMBASE_ENTRY.split(cell)):
        people, bracket, address = entry.partition(") ")
        if not bracket:
            addresses.append(entry)
            continue
        addresses.append(f"[{_EMAIL.sub('', people).replace(',', '')}] {address}")
        for person in people.split(";"):
            if email := _EMAIL.search(person):
                name = person[: email.start()].strip(", ")
                addresses.append(f"[{name}] {email[0]}")
    return items(addresses)
