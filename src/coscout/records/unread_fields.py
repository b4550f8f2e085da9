"""Which fields that a reader passes over seem to hold what its papers would be said to lack."""

import re
from collections import defaultdict
from collections.abc import Iterable

ADDRESSES, ABSTRACTS, REFERENCES, FULL_NAMES = (
    "addresses",
    "abstracts",
    "references",
    "full given names",
)
SAMPLED_RECORDS = 30
_SAMPLED_TEXTS = 6  # of each field
_SHORTEST, _LOOKED_AT = 5, 600  # characters of a text

Unread = tuple[tuple[str, str], ...]  # what is held, and the tag, heading or key that holds it

_ORGANISATION = re.compile(
    r"\b(?:Univ|Hosp|H[oô]pital|Inst(?:itut|\b)|Dep(?:t\b|art[ae]ment)|School|College|Facult|"
    r"[CK]lini[ck]s?\b|Klinikum|Laborator|Cent(?:er|re)\b)|大学|大學|医院"
)
_OTHER_ORGANISATIONS = re.compile(
    r"(?i)publish|fund|sponsor|grant|acknowl|conference|meeting|copyright|rights|journal|source|"
    r"title|editor|^(?:PB|PU|CY|CR|GI|GS|NO|FU|FX|CF|T3|KW)$"
)
_CITED = re.compile(r"\((?:19|20)\d\d[a-z]?\)|\b(?:19|20)\d\d ?[;,|]|\b10\.\d{4,9}/")
_FULL_NAME = re.compile(r"[A-Z][a-z]+,? [A-Z][a-z]+")
_PROSE = re.compile(r"\b(?:the|of|and|we|was|were|with)\b")


def find_unread(fields: Iterable[tuple[str, str]]) -> Unread:
    """From some records' unread fields, each as its name and its text."""
    texts = defaultdict(list)
    for name, text in fields:
        if len(text) > _SHORTEST:
            texts[name].append(text[:_LOOKED_AT])
    found = []
    for name, some in texts.items():
        if _OTHER_ORGANISATIONS.search(name):
            continue
        kinds = [_kind(name, text) for text in some[:_SAMPLED_TEXTS]]
        found += [
            (kind, name) for kind in set(kinds) if kind and 3 * kinds.count(kind) > len(kinds)
        ]
    return tuple(sorted(found))


def is_citation(text: str) -> bool:
    return bool(_CITED.search(text))


def is_organisation(text: str) -> bool:
    return bool(_ORGANISATION.search(text))


def _kind(name: str, text: str) -> str | None:
    if len(text) > 40 and (
        re.search("(?i)references|refs|bibliograph", name) or len(_CITED.findall(text)) > 3
    ):
        return REFERENCES
    if re.search("(?i)abstract|summary", name) and " " in text:
        return ABSTRACTS
    organisations = len(_ORGANISATION.findall(text))
    if len(text) > 300 and organisations < 3 and len(_PROSE.findall(text)) > len(text) / 60:
        return ABSTRACTS
    if organisations or (re.search("(?i)affil|institut|organi[sz]ation", name) and " " in text):
        return ADDRESSES
    if re.search("(?i)full.?name|^(?:FA|AF|FAU)$", name) and _FULL_NAME.search(text):
        return FULL_NAMES
    return None
