"""Putting export files into a project, and taking them out again."""

import shutil
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path, PurePath
from typing import Any, Self

from coscout.errors import CoscoutError
from coscout.project import store
from coscout.project.base import ProjectBase
from coscout.project.manifest import Manifest
from coscout.project.recovery import recover_manifest
from coscout.project.settings import Settings

DEMO_PAPERS = 4000
DEMO_EXPORTS = "demo-exports"


class Building(ProjectBase):
    def build(
        self,
        *paths: str | Path,
        remove: Iterable[str | Path] = (),
        identity: str | None = None,
        max_authors: int | None = None,
        types: Sequence[str] | None = None,
        keep_retracted: bool | None = None,
        keep_errata: bool | None = None,
        aliases: str | Path | Mapping[str, str] | None = None,
        retrain: bool = False,
    ) -> Self:
        """Read files, folders and archives into the project, and leave it ready for questions.

        An existing project is added to, and keeps the settings that are not given. `remove` takes
        files out by their name or id in `sources()`. `max_authors=0` lifts the limit on authors
        per paper. `aliases` maps spellings to organisations, or is a sheet of two such columns.
        `retrain` reuses no earlier work, and so gives what a fresh build gives, ids aside. It also
        recovers a project whose manifest is lost.
        """
        from coscout.project.update import rebuild
        from coscout.records import read, read_aliases

        if not all(isinstance(path, str | PurePath) for path in paths):
            raise CoscoutError("Give each file as an argument of its own: build(*files).")
        changes: dict[str, Any] = {
            "identity": identity,
            "max_authors": max_authors,
            "types": [types] if isinstance(types, str) else types and list(types),
            "keep_retracted": keep_retracted,
            "keep_errata": keep_errata,
            "aliases": read_aliases(Path(aliases)) if isinstance(aliases, str | Path) else aliases,
        }
        changes = {name: value for name, value in changes.items() if value is not None}
        if max_authors == 0:
            changes["max_authors"] = None
        replace(Settings(), **changes)  # a bad value is refused before any work
        store.check_writable(self.path)
        if not paths and not self.exists():
            raise CoscoutError(
                "Name the export files, folders or archives to build the project from."
            )
        if not retrain:
            _current(self.path)  # and so are a lost manifest and a newer format
        added = read([Path(path).expanduser() for path in paths]) if paths else []
        unwanted = [str(name) for name in ([remove] if isinstance(remove, str | Path) else remove)]
        with store.writing(self.path):
            old = recover_manifest(self.path) if retrain and self.exists() else _current(self.path)
            self._opened = None
            rebuild(self.path, old, added, unwanted, changes, retrain)
        return self

    def build_demo(self, papers: int = DEMO_PAPERS, seed: int = 1) -> Self:
        """Build from a synthetic medical field, written as Web of Science text to `demo-exports`.

        A project of real papers is refused, and building from real files later replaces the demo.
        """
        from coscout.demo import write_field
        from coscout.project.update import rebuild
        from coscout.records import read

        with store.writing(self.path):
            old = _current(self.path)
            if old.sources and not old.settings.synthetic:
                raise CoscoutError(
                    f"{self.path} holds real papers. Give the demo another folder with --project."
                )
            shutil.rmtree(self.path / DEMO_EXPORTS, ignore_errors=True)
            added = read(write_field(self.path / DEMO_EXPORTS, papers, seed))
            self._opened = None
            rebuild(self.path, old, added, [], {"synthetic": True})
        return self


def _current(project: Path) -> Manifest:
    if not store.holds_project(project):
        return Manifest()
    manifest = Manifest.read(project)
    manifest.check_current(project)
    return manifest
