"""The fetch that a batch came from.

It stands in the comment of the batch's gzip header (RFC 1952), so that it is written in the same
step as the records, travels with the file, and is no part of the content.
"""

import gzip
import json
from dataclasses import asdict, dataclass
from datetime import date
from pathlib import Path
from typing import Self

_MAGIC, _HAS_COMMENT, _HEADER_BYTES = b"\x1f\x8b\x08", 0x10, 10
_LONGEST_COMMENT = 1 << 18


@dataclass(frozen=True)
class Origin:
    """What was asked of which service, and on which day."""

    service: str  # "PubMed" or "OpenAlex"
    query: str | None
    years: tuple[int, int] | None
    date: str  # as 2026-01-31
    people: int = 0  # on the roster
    listed: int = 0  # PMIDs and DOIs
    purpose: str | None = None  # of a fetch that chose its own searches, as "around Jane Harlow"
    background: bool = False  # the fetch brought these papers only to tell about people

    def __str__(self) -> str:
        asked = [part for part in (self.purpose, self.query) if part]
        if self.people:
            asked.append(f"a roster of {self.people:,}")
        if self.listed:
            asked.append(f"{self.listed:,} by PMID or DOI")
        span = ", " + "–".join(map(str, dict.fromkeys(self.years))) if self.years else ""
        return f"{self.service}: {' + '.join(asked)}{span}"

    @classmethod
    def from_json(cls, stored: object) -> Self | None:
        """None for anything but what `asdict` gives, since any file may carry a comment."""
        match stored:
            case {
                "service": str(service),
                "query": str() | None as query,
                "years": [int(), int()] | None as years,
                "date": str(day),
                "people": int(people),
                "listed": int(listed),
                **more,
            }:
                span = (years[0], years[1]) if years else None
                day, purpose = date.fromisoformat(day).isoformat(), more.get("purpose")
                role = purpose if isinstance(purpose, str) else None, more.get("background") is True
                return cls(service, query, span, day, people, listed, *role)
        return None


def compress(content: bytes, origin: Origin) -> bytes:
    packed = gzip.compress(content, compresslevel=4, mtime=0)
    header = _MAGIC + bytes([_HAS_COMMENT]) + packed[len(_MAGIC) + 1 : _HEADER_BYTES]
    return header + json.dumps(asdict(origin)).encode() + b"\0" + packed[_HEADER_BYTES:]


def origin_of(path: Path) -> Origin | None:
    """None unless the file is a batch."""
    try:
        with path.open("rb") as file:
            if not file.read(_HEADER_BYTES).startswith(_MAGIC + bytes([_HAS_COMMENT])):
                return None
            return Origin.from_json(json.loads(file.read(_LONGEST_COMMENT).partition(b"\0")[0]))
    except (OSError, ValueError, RecursionError):
        return None
