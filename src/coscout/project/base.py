"""What every part of `Project` stands on: the folder, its current state, and changing it."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from coscout import progress
from coscout.errors import Damaged
from coscout.project import store
from coscout.project.manifest import CORRECTIONS, FORMAT, MANIFEST, Manifest, corrections_digest
from coscout.project.recovery import restore_corrections
from coscout.project.snapshot import Snapshot

DEFAULT_FOLDER = "coscout-project"


class ProjectBase:
    def __init__(self, path: str | Path = DEFAULT_FOLDER) -> None:
        self.path = Path(path).expanduser().absolute()
        self._opened: tuple[object, Snapshot] | None = None

    def __repr__(self) -> str:
        return f"Project({str(self.path)!r})"

    def exists(self) -> bool:
        """Whether anything has been built in the folder yet."""
        return store.holds_project(self.path)

    def _state(self) -> Snapshot:
        """The current state. Ask once for each answer, so that the answer is of one state."""
        stamp = self._stamp()
        opened = self._opened
        if opened is not None and opened[0] == stamp:
            return opened[1]
        if Manifest.read(self.path).format < FORMAT:
            from coscout.project.update import migrate

            self._opened = (stamp, migrate(self.path))
            return self._opened[1]
        state = self._stored()
        if state.manifest.corrections != corrections_digest(self.path):
            # The file was edited by hand, or a correction was interrupted or is under way.
            try:
                return self._correct(lambda state, path: None, wait=False)
            except store.Busy:
                stamp = None
            except OSError as error:
                progress.note(f"The latest corrections are not applied yet: {error.strerror}.")
        self._opened = (stamp, state)
        return state

    def _stored(self) -> Snapshot:
        """The state that the manifest names, with whatever of it is loaded already."""
        opened = self._opened
        if opened is not None and opened[1].manifest == Manifest.read(self.path):
            return opened[1]
        return Snapshot.open(self.path)

    def _correct(self, edit: Callable[[Snapshot, Path], object], *, wait: bool = True) -> Snapshot:
        """Let `edit` change the corrections file, then switch to the state that reflects it."""
        from coscout.project.stages import settle

        Manifest.read(self.path)  # no project is an error, not a reason to make its folder
        with store.writing(self.path, wait=wait):
            state = self._stored()
            manifest = state.manifest
            for name in ("records", "grouping", "people"):
                if file := manifest.parts[name].changed(self.path):
                    raise Damaged(f"{self.path / file} is missing or changed")
            if corrections_digest(self.path) != manifest.corrections:
                restore_corrections(self.path, manifest)
            edit(state, self.path / CORRECTIONS)
            if (digest := corrections_digest(self.path)) != manifest.corrections:
                parts = settle(self.path, manifest.settings, manifest.parts, manifest.parts)
                state = self._switch(replace(manifest, parts=parts, corrections=digest))
        return state

    def _switch(self, manifest: Manifest) -> Snapshot:
        state = Snapshot(self.path, manifest)
        store.switch(self.path, manifest)
        self._opened = (None, state)
        return state

    def _stamp(self) -> object:
        """Changes whenever the manifest or the corrections do."""
        files = (self.path / name for name in (MANIFEST, CORRECTIONS))
        stats = (file.stat() for file in files if file.exists())
        return [(stat.st_ino, stat.st_mtime_ns, stat.st_size) for stat in stats]
