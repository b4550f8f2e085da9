"""BibTeX's syntax. An entry's key is passed over, as keys repeat and may hold anything."""

import re
from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

_MAX_DEPTH = 8
_MAX_EXPANSION = 100_000  # @string names that double each other would grow without end


def _braced(plain: str) -> str:
    pattern = rf"\{{(?:{plain})*+\}}"
    for _ in range(_MAX_DEPTH):
        pattern = rf"\{{(?:{plain}|{pattern})*+\}}"
    return pattern


def _part(plain: str) -> str:
    braced = _braced(plain)
    return rf'{braced}|"(?:[^"{{\\]++|\\.|{braced})*+"|[^\s,#"{{}}()]++'


_GAP = r"(?:[\s,]++|%[^\n]*+)*+"
# BibTeX itself counts escaped braces, but some databases write them unpaired.
_PARTS = (_part(r"[^{}]++"), _part(r"[^{}\\]++|\\."))
_START = re.compile(r"@(\w++)[ \t]*+[{(]")
_LINE_START = re.compile(r"\n[ \t]*+@\w++[ \t]*+[{(]")
_KEY = re.compile(r"[^=\n{}]{0,300},")
_END = re.compile(rf"{_GAP}[}})]")


class Entry(NamedTuple):
    start: int  # in the text
    kind: str
    fields: dict[str, str] | None  # by lower-case name; None if the entry is broken


def entries(text: str) -> Iterator[Entry]:
    """The entries, with @string names and # worked out. Of a repeated field the first counts."""
    strings: dict[str, str] = {}
    at = limit = 0
    while start := _START.search(text, at):
        kind, at = start[1].lower(), start.end()
        before = text[max(start.start() - 80, 0) : start.start()].rpartition("\n")[2]
        is_remark = before.lstrip().startswith("%") or before[-1:].isalnum()  # or an e-mail address
        if kind in ("comment", "preamble") or is_remark:
            continue
        if at > limit:  # a missing brace must not swallow the next entry
            following = _LINE_START.search(text, at)
            limit = following.start() if following else len(text)
        key = None if kind == "string" else _KEY.match(text, at, limit)
        fields, at = _fields(text, key.end() if key else at, limit, strings)
        if kind != "string":
            yield Entry(start.start(), kind, fields)
        elif fields:
            strings |= fields


def _fields(
    text: str, start: int, limit: int, strings: dict[str, str]
) -> tuple[dict[str, str] | None, int]:
    """An entry's fields and where it ends."""
    for part in _PARTS:
        field = _field(part)
        fields: dict[str, str] = {}
        at = start
        while match := field.match(text, at, limit):
            name, first, more = match.groups()
            value = _value(first, strings)
            if more:
                rest = (_value(each, strings) for each in re.findall(part, more, re.S))
                value = (value + "".join(rest))[:_MAX_EXPANSION]
            fields.setdefault(name.strip().lower(), value)
            at = match.end()
        if end := _END.match(text, at, limit):
            return fields, end.end()
    return None, limit


@cache
def _field(part: str) -> re.Pattern[str]:
    """A name, its value's first part, and any further parts."""
    return re.compile(rf"{_GAP}([^=,{{}}\n]++)=\s*+({part})((?:\s*+#\s*+(?:{part}))*+)", re.S)


def _value(part: str, strings: dict[str, str]) -> str:
    return part[1:-1] if part[0] in '{"' else strings.get(part.lower(), part)
