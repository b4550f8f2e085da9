"""A project's folder: its current snapshot, and the changes that lead to the next."""

import shutil
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager, nullcontext
from dataclasses import replace
from itertools import count
from pathlib import Path
from typing import Any

from coscout import progress
from coscout.errors import CoscoutError, Damaged, Remedy
from coscout.files.atomic import HeldOpen, move, patiently
from coscout.identity import Correction, append_correction, read_corrections
from coscout.project import stages, store
from coscout.project.claims import adopt_claims
from coscout.project.corrections import Corrected, list_corrections
from coscout.project.intake import read_incoming
from coscout.project.manifest import (
    CORRECTIONS,
    DOWNLOADS,
    FORMAT,
    MANIFEST,
    PENDING,
    QUERIES,
    Manifest,
    corrections_digest,
)
from coscout.project.recovery import recover_manifest, restore_corrections
from coscout.project.registries import discard_registries, keep_registry, read_registry
from coscout.project.settings import Settings
from coscout.project.snapshot import Snapshot
from coscout.project.update import migrate, rebuild, replaces_demo
from coscout.records import Source

DEMO_EXPORTS = "demo-exports"


class Folder:
    def __init__(self, path: Path) -> None:
        self.path = path
        self._opened: tuple[object, Snapshot] | None = None

    def snapshot(self) -> Snapshot:
        """The current state. Ask once for each answer, so that the answer is of one state."""
        store.finish_switch(self.path)
        stamp, opened = self._stamp(), self._opened
        if opened is not None and opened[0] == stamp:
            return opened[1]
        outdated = Manifest.read(self.path).format < FORMAT
        snapshot = migrate(self.path) if outdated else self._stored()
        if snapshot.manifest.corrections != corrections_digest(snapshot.project):
            # The file was edited by hand, or a correction was interrupted or is under way.
            try:
                with store.writing(self.path, wait=False):
                    return self._apply_corrections(self._checked())
            except (store.Busy, HeldOpen):
                stamp = None
            except OSError as error:
                progress.note(f"The latest corrections are not applied yet: {error.strerror}.")
        self._opened = (stamp, snapshot)
        return snapshot

    def build(
        self,
        paths: list[Path | Source],
        background: list[Path | Source],
        unwanted: Sequence[str],
        changes: Mapping[str, Any],
        retrain: bool,
        root: Path | None = None,
        registry: str | Path | None = None,
    ) -> None:
        """Add and take out sources, and change settings. A bad request is refused first."""
        replace(Settings(), **changes)
        store.check_writable(self.path)
        if not paths and not background and not store.holds_project(self.path):
            raise CoscoutError("Name the export files, folders or archives to build from.")
        if not retrain:
            self._manifest()
        added = read_incoming(paths, root) + read_incoming(background, root, background=True)
        loaded = read_registry(registry)
        batches = (each.source.name for each in added if each.provenance.origin)
        downloads = sorted({((root or Path()) / name).parent for name in batches})
        with store.writing(self.path):
            old, self._opened = self._manifest(recover=retrain), None
            if registry is not None:
                changes = {**changes, "registry": keep_registry(self.path, loaded)}
            with self._without_corrections() if replaces_demo(old, added) else nullcontext():
                rebuild(self.path, old, added, unwanted, changes, retrain)
            discard_registries(self.path, but=Manifest.read(self.path).settings.registry)
        if downloads:
            from coscout.project.queries import remember  # it loads the HTTP client

            with progress.listening(progress.Silent()):  # too late to cancel
                for download in downloads:
                    adopt_claims(self, download)
                remember(self.snapshot(), downloads)

    def check(self) -> None:
        """Refuse a folder that no build could change, before anything is downloaded for it."""
        store.check_writable(self.path)
        self._manifest()

    def put_back(self) -> None:
        Manifest.read(self.path)
        with store.writing(self.path):
            old, self._opened = self._manifest(), None
            if not old.removed:
                raise CoscoutError("No file is waiting to be put back.")
            rebuild(self.path, old, [], put_back=True)

    def start_over(self) -> None:
        if not store.holds_project(self.path):
            raise CoscoutError(f"There is no project in {self.path}.", Remedy.BUILD)
        with store.writing(self.path), self._without_corrections():
            self._opened = None
            store.discard_all(self.path)
            discard_registries(self.path, but="")
            (self.path / QUERIES).unlink(missing_ok=True)
            shutil.rmtree(self.path / DOWNLOADS, ignore_errors=True)
            shutil.rmtree(self.path / DEMO_EXPORTS, ignore_errors=True)

    def build_demo(self, papers: int, seed: int) -> None:
        from coscout.demo import write_field

        with store.writing(self.path):
            old, self._opened = self._manifest(), None
            if old.sources and not old.settings.synthetic:
                raise CoscoutError(f"{self.path} holds real papers.", Remedy.OTHER_FOLDER)
            shutil.rmtree(self.path / DEMO_EXPORTS, ignore_errors=True)
            added = read_incoming(write_field(self.path / DEMO_EXPORTS, papers, seed))
            with self._without_corrections() if replaces_demo(old, added) else nullcontext():
                rebuild(self.path, old, added, changes={"synthetic": True})

    def correct(self, make: Callable[..., Correction], *request: Any) -> Corrected:
        """Append `make(snapshot, *request)` to the corrections file, and apply it."""
        self.snapshot()  # takes in edits by hand, so that names mean what the user sees
        path = self.path / CORRECTIONS
        with store.writing(self.path):
            snapshot = self._checked()
            entry, corpus = append_correction(path, make(snapshot, *request)), snapshot.corpus
            snapshot = self._apply_corrections(snapshot)  # lets go of the old parts
            about = [
                c for c in read_corrections(path) if c.number == (entry.undoes or entry.number)
            ]
        row = list_corrections(corpus, snapshot, about).row(0, named=True)
        return Corrected(row["number"], row["description"], tuple(row["author_ids"]))

    @contextmanager
    def _without_corrections(self) -> Iterator[None]:
        """Set the corrections aside under another name, and bring them back if the change fails."""
        path = self.path / CORRECTIONS
        if not path.exists():
            yield
            return
        names = (path.with_stem(f"earlier-corrections-{number}") for number in count(1))
        aside = next(name for name in names if not name.exists())
        patiently(lambda: path.rename(aside))
        try:
            yield
        except BaseException:
            if not (self.path / PENDING).exists():
                move(aside, path)
            raise
        progress.note(f"The corrections made so far no longer apply. They are kept in {aside}.")

    def _checked(self) -> Snapshot:
        """The stored snapshot, once all that a correction builds on is known to be whole."""
        snapshot = self._stored()
        for name in ("records", "grouping", "people"):
            if file := snapshot.manifest.parts[name].changed(self.path):
                raise Damaged(f"{self.path / file} is missing or changed")
        if corrections_digest(self.path) != snapshot.manifest.corrections:
            restore_corrections(self.path, snapshot.manifest)
        return snapshot

    def _apply_corrections(self, snapshot: Snapshot) -> Snapshot:
        old = snapshot.manifest
        if (digest := corrections_digest(self.path)) != old.corrections:
            parts = stages.finish(self.path, old.settings, old.parts, old.parts)
            snapshot = Snapshot(self.path, replace(old, parts=parts, corrections=digest))
            store.switch(self.path, snapshot.manifest)
        self._opened = (None, snapshot)
        return snapshot

    def _stored(self) -> Snapshot:
        """The snapshot that the manifest names, with whatever of it is loaded already."""
        opened = self._opened
        if opened is not None and opened[1].manifest == Manifest.read(self.path):
            return opened[1]
        return Snapshot.open(self.path)

    def _manifest(self, *, recover: bool = False) -> Manifest:
        if not store.holds_project(self.path):
            return Manifest()
        manifest = recover_manifest(self.path) if recover else Manifest.read(self.path)
        if not recover:
            manifest.check_current(self.path)
        return manifest

    def _stamp(self) -> object:
        """Changes whenever the manifest or the corrections do."""
        files = (self.path / name for name in (MANIFEST, CORRECTIONS))
        stats = (file.stat() for file in files if file.exists())
        return [(stat.st_ino, stat.st_mtime_ns, stat.st_size) for stat in stats]
