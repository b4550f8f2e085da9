"""Authors and their addresses where one cell holds them all."""

import re

from coscout.names.parse import continues_name, less_degrees, starts_with_particle
from coscout.records.staging import items

_BETWEEN_NAMES = re.compile(r"[;|\n；、]")
_AND = re.compile(r" (?:and|&) ")
_QUOTED = re.compile(r"""(['"])(.{1,200}?)\1(?=[,\]])""")
_FOOTNOTE = re.compile("[*†‡§]")
_ET_AL = re.compile(r"[,; ]et\.? al\.?$|(?<![^\s,;])\. ?\. ?\.|\.\.\.$|…")
_DEGREES = re.compile(r"(?:,? (?:M\.?D|Ph\.? ?D|MPH|[BM]Sc|MBBS|FACS|FRC[PS]|RN)\.?)+(?=[A-Z]|$)")
_PREFIXES = ("Mac", "De", "Del", "Di", "Da", "Du", "La", "Le", "Lo", "Van", "Fitz", "El", "Al")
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
    cell = cell.replace("，", ";" if " " not in cell else ", ")
    names = _BETWEEN_NAMES.split(cell)
    if len(names) == 1:
        names = _AND.split(cell)
        if not commas_within:
            names = [name for part in names for name in _at_commas(part)]
    names = [name.strip(", ").removeprefix("and ").removeprefix("& ") for name in names]
    return [*filter(None, names)] + ["et al."] * bool(shortened)


def split_short_names(cell: str) -> list[str]:
    """The names of a database that gives only initials, so that a lone word is a whole name."""
    return split_authors(cell) if ";" in cell else _at_commas(cell, short=True)


def ends_in_initials(name: str) -> bool:
    family, _, last = name.rpartition(" ")
    return bool(family) and continues_name(last) and not continues_name(family)


def split_run_together(cell: str) -> list[str]:
    """The names in "Jan BergAnn McKayXin Li", as SpringerLink writes them."""
    names, pending = [""], ""
    for part in re.split(";", _DEGREES.sub(";", cell)):
        starts = [at for at in range(1, len(part)) if part[at].isupper() and part[at - 1].islower()]
        for start, end in zip([0, *starts], [*starts, len(part)], strict=True):
            piece, prefix = part[start:end], names[-1].rpartition(" ")[2]
            ends_name = " " not in piece and (prefix in _PREFIXES or end == len(part))
            if start and not pending and (ends_name or prefix == "Mc"):
                names[-1] += piece
            elif " " in piece or end == len(part):
                names, pending = [*names, pending + piece], ""
            else:
                pending += piece
    return [name.strip(", ") for name in names if name.strip(", ")]


def _are_short(parts: list[str]) -> bool:
    """Whether most are like "Li X", so that none is a given name."""
    return 2 * sum(map(ends_in_initials, parts[:20])) > len(parts[:20])


def _at_commas(text: str, short: bool = False) -> list[str]:
    names: list[str] = []
    parts = [*filter(None, map(str.strip, text.split(",")))]
    for part in parts:
        if (names and continues_name(part)) or (
            names and _is_family_name(names[-1], part) and not (short or _are_short(parts))
        ):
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
    """Write "X. Li, address. Email: li@a.org" as a staging table's `contacts`."""
    return items(f"[{name}] {address}" for name, address in _EMBASE_CONTACT.findall(cell))


def embase_addresses(cell: str) -> str:
    """Write "(Li X., li@a.org; Wu Y.) address , (…) …" as a staging table's `addresses`."""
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
