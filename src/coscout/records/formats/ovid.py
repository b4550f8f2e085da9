"""Ovid's fields, which its tagged text and its Excel sheets share, for any of its databases."""

import re
from collections.abc import Mapping

from coscout.records.formats.author_lists import embase_contacts
from coscout.records.formats.named_addresses import named_addresses
from coscout.records.staging import ITEM, Row, items

TAGS = (
    *("DB", "UI", "AN", "PM", "DO", "TI", "AB", "SO", "JN", "YR", "DP", "PT", "DT"),
    *("AU", "FA", "AI", "IN", "AD", "CN", "CA", "KW", "KF", "ID", "MH", "SH"),
)

_YEAR = r"(?:1[89]|20)\d\d"
# "Journal. 37(4) (pp 1990-1995), 1974. Date of …", "Journal. 37(4):355-65, 1974 Oct."
_YEAR_IN_SOURCE = re.compile(
    rf"Date of Publication:[^.]*?({_YEAR})|"
    rf", (?:[A-Z][a-z]{{2}}[-A-Za-z]* (?:\d\d?, )?)?({_YEAR})(?![-\d])"
)
_AFTER_JOURNAL = re.compile(r"\. +(?:Conference:|Vol\b|\(|[^ ]*\d)")
_NAMED_ORCID = re.compile(r"(.*?); ORCID: *(\S+)")


def record(values: Mapping[str, list[str]]) -> Row:
    def each(*tags: str) -> list[str]:
        return [value for tag in tags for value in values.get(tag, ())]

    def text(*tags: str) -> str:
        return next((" ".join(values[tag]).replace(ITEM, " ") for tag in tags if each(tag)), "")

    short, full = each("AU"), each("FA")
    names = full if len(full) >= len(short) else short
    source, from_medline = text("SO"), "medline" in text("DB").lower()
    in_source = [first or second for first, second in _YEAR_IN_SOURCE.findall(source)]
    headings = [term.lstrip("*").partition("/")[0].partition(" [")[0] for term in each("MH", "SH")]
    keywords = [word.lstrip("*") for word in each("KW", "KF", "ID")]
    orcids = filter(None, map(_NAMED_ORCID.match, each("AI")))
    return {
        "pmid": (text("UI", "AN") if from_medline else text("PM")).partition(" ")[0],
        "doi": text("DO"),
        "year": items([text("YR"), *in_source[-1:], text("DP")], " "),
        "title": text("TI"),
        "abstract": text("AB"),
        "venue": text("JN") or _AFTER_JOURNAL.split(source)[0],
        "types": items(each("DT") or each("PT")),
        "keywords": items(keywords if from_medline else keywords + headings),
        "mesh": items(headings) if from_medline else None,
        "groups": items(each("CN", "CA")),
        "names": items(name.replace(ITEM, " ") for name in names),
        "named_orcids": items(f"{match[1]}/{match[2]}" for match in orcids),
        "addresses": items(address for line in each("IN") for address in _addresses(line, names)),
        "contacts": embase_contacts("\n".join(each("AD")).replace(ITEM, " ")),
    }


def _addresses(text: str, names: list[str]) -> list[str]:
    """MEDLINE names the authors in full, even where the byline was exported with initials."""
    entries = [text] if text.startswith("(") else _entries(text, names)
    found = []
    for entry in entries:
        name, stop, address = entry.partition(". ")
        is_name = stop and name.count(",") == 1 and _opens_with_author(name, names)
        found += named_addresses(entry, names) or [f"[{name}] {address}" if is_name else entry]
    return found


def _entries(text: str, names: list[str]) -> list[str]:
    """A line that does not open with an author's name continues the line before it."""
    entries: list[str] = []
    for line in text.split(ITEM):
        if entries and not _opens_with_author(line, names):
            entries[-1] += f" {line}"
        else:
            entries.append(line)
    return entries


def _opens_with_author(text: str, names: list[str]) -> bool:
    family = text.partition(",")[0]
    return any(name.startswith((f"{family},", f"{family} ")) for name in names[:200])
