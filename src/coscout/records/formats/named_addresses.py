"""Addresses that say whose they are, as Ovid and EBSCO write them, as "[Name] address" items."""

import re

from coscout.records.formats.author_lists import embase_addresses
from coscout.records.staging import ITEM

_MOST_NAMES = 200
_NEW_ENTRY = re.compile(rf"[{ITEM}\n]\s*(?=\()")
_AFFILIATIONS = re.compile(r"\bAffiliations?: +(.*?)(?:[;.] [A-Z][A-Za-z/ -]{2,30}: |$)")
_NUMBER = re.compile(r"(?:^|;? +)(\d{1,3}) ?: ")


def named_addresses(text: str, names: list[str]) -> list[str]:
    """Of "(Berg, Li) address", "Berg, Jan. address" or "Berg, Jan: address"; else nothing."""
    if text.startswith("(") and ") " in text:
        return [_bracketed(entry.replace(ITEM, " "), names) for entry in _NEW_ENTRY.split(text)]
    names = names[:_MOST_NAMES]
    if text[:4] not in ITEM.join(names):
        return []
    text, starts = text.replace(ITEM, " "), [name.rstrip(".") for name in names]
    fitting = (
        (len(start), name)
        for start, name in zip(starts, names, strict=False)
        if text.startswith(start) and text.startswith((".", ":", ","), len(start))
    )
    length, name = max(fitting, default=(0, ""))
    return [f"[{name}] {text[length:].lstrip('.:, ')}"] if length else []


def _bracketed(entry: str, names: list[str]) -> str:
    people, _, address = entry[1:].partition(") ")
    if "." in people:
        return embase_addresses(entry)
    return f"[{'; '.join(_bearers(people.split(', '), names[:_MOST_NAMES]))}] {address}"


def _bearers(families: list[str], names: list[str]) -> list[str]:
    """Ovid gives family names in the byline's order. Namesakes count where that order tells."""

    def earliest(wanted: list[str], places: range) -> list[int | None]:
        found: list[int | None] = []
        for family in wanted:
            fitting = (
                at for at in places if f"{names[at]} ".startswith((f"{family} ", f"{family},"))
            )
            found.append(at := next(fitting, None))
            places = places if at is None else places[places.index(at) + 1 :]
        return found

    everyone = range(len(names))
    first, last = earliest(families, everyone), earliest(families[::-1], everyone[::-1])[::-1]
    return [
        family if at is None else names[at]
        for family, at, other in zip(families, first, last, strict=True)
        if at == other
    ]


def numbered_addresses(note: str, names: list[str]) -> list[str]:
    """Of EBSCO's "Berg, Jan 1,2; Li, Xin 2; Affiliations: 1: address; 2: address; Issue …"."""
    found = _AFFILIATIONS.search(note)
    if not found:
        return []
    unnumbered, *parts = _NUMBER.split(found[1])
    owners: dict[str, list[str]] = {number: [] for number in parts[::2]}
    at = 0
    for name in names:
        start = note.find(f"{name} ", at, found.start())
        if start >= 0:
            at = start + len(name)
            numbers = re.match(r"[\d, ]*", note[at : at + 60])
            for number in re.findall(r"\d+", numbers[0] if numbers else ""):
                owners.get(number, []).append(name)
    numbered = zip(parts[::2], parts[1::2], strict=True)
    return [
        *filter(None, unnumbered.split("; ")),
        *(f"[{'; '.join(owners[number])}] {address}" for number, address in numbered),
    ]
