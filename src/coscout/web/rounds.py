"""Uploaded proposals. They are confidential, so they stay out of addresses and of the project."""

import secrets
import shutil
import threading
from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from fastapi import UploadFile

import coscout
from coscout.errors import CoscoutError
from coscout.web.uploads import save_uploads

KEPT_ROUNDS = 10

Result = tuple["coscout.Assignment", list[str]]  # with the notes that arose


@dataclass
class Round:
    folder: Path
    files: list[Path]
    _latest: tuple[Hashable, Result] | None = None
    _lock: threading.Lock = field(default_factory=threading.Lock)

    @property
    def proposals(self) -> Path:
        return self.files[0] if len(self.files) == 1 else self.folder

    def result(self, key: Hashable, make: Callable[[], Result]) -> Result:
        """The latest is kept, so that a download is the assignment that was on the page."""
        with self._lock:
            if self._latest is None or self._latest[0] != key:
                self._latest = key, make()
            return self._latest[1]


class Rounds:
    """The latest uploads, each under a name that cannot be guessed, until the app stops."""

    def __init__(self, scratch: Path) -> None:
        self._scratch = scratch
        self._rounds: dict[str, Round] = {}

    def add(self, uploads: Sequence[UploadFile]) -> str:
        name = secrets.token_hex(12)
        folder = self._scratch / name
        folder.mkdir()
        self._rounds[name] = Round(folder, save_uploads(uploads, folder))
        for oldest in list(self._rounds)[:-KEPT_ROUNDS]:
            self.forget(oldest)
        return name

    def find(self, name: str) -> Round:
        if found := self._rounds.get(name):
            return found
        raise CoscoutError("These proposals are no longer here. Choose their files again.")

    def forget(self, name: str) -> None:
        if found := self._rounds.pop(name, None):
            shutil.rmtree(found.folder, ignore_errors=True)
