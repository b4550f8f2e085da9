"""One unchanging state of a project, loaded as far as it is used."""

import threading
import weakref
from collections.abc import Callable, Hashable
from contextlib import ExitStack
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar, cast

from coscout.errors import Damaged
from coscout.project.manifest import Manifest
from coscout.project.settings import Settings
from coscout.project.store import lease

if TYPE_CHECKING:
    from coscout.corpus import Corpus
    from coscout.records import Account, Records

Value = TypeVar("Value")
ACCOUNT = "account.json"


class Snapshot:
    """Its parts stay on disk for as long as the object lives, whatever writers do meanwhile."""

    def __init__(self, project: Path, manifest: Manifest) -> None:
        self.project, self.manifest = project, manifest
        self._memos: dict[Hashable, Any] = {}
        self._making: dict[Hashable, threading.Lock] = {}
        with ExitStack() as leases:
            manifest.check_current(project)
            for part in manifest.parts.values():
                try:
                    leases.enter_context(lease(project / part.folder))
                except OSError as error:
                    raise Damaged(f"{project / part.folder}: {error.strerror}") from None
                if file := part.resized(project):
                    raise Damaged(f"{project / file} is missing or changed")
            weakref.finalize(self, leases.pop_all().close)

    @classmethod
    def open(cls, project: Path) -> "Snapshot":
        while True:
            manifest = Manifest.read(project)
            try:
                return cls(project, manifest)
            except Damaged:
                if Manifest.read(project) == manifest:  # else a writer switched just now
                    raise

    @property
    def settings(self) -> Settings:
        return self.manifest.settings

    def part(self, name: str) -> Path:
        return self.project / self.manifest.parts[name].folder

    def memo(self, key: Hashable, make: Callable[[], Value]) -> Value:
        """`make()`, computed once for this state however many threads ask."""
        with self._making.setdefault(key, threading.Lock()):
            if key not in self._memos:
                self._memos[key] = make()
            return cast(Value, self._memos[key])

    def load(self, key: Hashable, read: Callable[[], Value]) -> Value:
        """`memo` for what is read from parts: unreadable content is reported as damage."""
        try:
            return self.memo(key, read)
        except (OSError, ValueError) as error:
            raise Damaged(f"{self.project}: {error}") from error

    @property
    def corpus(self) -> "Corpus":
        from coscout.corpus.storage import load_corpus

        folders = self.part("records"), self.part("people") / "corpus"
        return self.load("corpus", lambda: load_corpus(*folders))

    @property
    def records(self) -> "Records":
        """The records in full, with abstracts, references and every identifier."""
        from coscout.corpus.storage import load_records

        return self.load("records", lambda: load_records(self.part("records")))

    @property
    def account(self) -> "Account":
        from coscout.records import Account

        path = self.part("records") / ACCOUNT
        return self.load("account", lambda: Account.from_json(path.read_text("utf-8")))
