"""How far an unfinished fetch from OpenAlex has come, so that no budget is spent twice.

It holds counts, cursors and listed ids. Only the store says which records have arrived, so the two
need not be written in step.
"""

import hashlib
import time
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

import orjson

from coscout.download.works import FIRST_PAGE

LIFETIME = 14 * 24 * 3600  # seconds without progress, after which the listing starts afresh


@dataclass
class Walk:
    """A search's way through its pages."""

    count: int
    cursor: str | None = FIRST_PAGE  # None after the last page
    ids: set[str] = field(default_factory=set)


class Journal:
    """A hidden file to which each step adds a line."""

    def __init__(self, folder: Path, request: str) -> None:
        self._path = folder / f".fetch-{hashlib.sha256(request.encode()).hexdigest()[:12]}"
        self.walks: dict[str, Walk] = {}
        if self._path.exists() and time.time() - self._path.stat().st_mtime > LIFETIME:
            self.discard()
        for line in self._path.read_bytes().splitlines() if self._path.exists() else ():
            with suppress(ValueError, TypeError):  # cut off by a kill: that step is taken again
                self._apply(*orjson.loads(line))

    def record(self, search: str, count: int, cursor: str | None, ids: Iterable[str] = ()) -> None:
        step = search, count, cursor, list(ids)
        with self._path.open("ab") as file:
            file.write(b"\n" + orjson.dumps(step))
        self._apply(*step)

    def discard(self) -> None:
        self._path.unlink(missing_ok=True)

    def _apply(self, search: str, count: int, cursor: str | None, ids: list[str]) -> None:
        walk = self.walks.setdefault(search, Walk(count))
        walk.count, walk.cursor = count, cursor
        walk.ids.update(ids)
