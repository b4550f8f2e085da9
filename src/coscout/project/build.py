"""Putting export files into a project, and taking them out again."""

import shutil
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path, PurePath
from typing import TYPE_CHECKING, Any, Self

from coscout import progress
from coscout.errors import CoscoutError, Damaged
from coscout.project import store
from coscout.project.base import ProjectBase
from coscout.project.manifest import Manifest, StoredSource, corrections_digest
from coscout.project.settings import Settings

if TYPE_CHECKING:
    from coscout.records import Source

# An update keeps the trained model until the number of papers has changed by this share.
RETRAIN_SHARE = 0.1
SOURCE_ID_LENGTH = 8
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
        `retrain` reuses no earlier work, and so gives what a fresh build gives, ids aside.
        """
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
        self._manifest()  # and so is a newer format
        added = read([Path(path).expanduser() for path in paths]) if paths else []
        unwanted = [str(name) for name in ([remove] if isinstance(remove, str | Path) else remove)]
        with store.writing(self.path):
            old = self._manifest()
            if added and old.settings.synthetic:
                progress.note("These papers take the place of the demo's synthetic ones.")
                old = Manifest()
            self._rebuild(old, added, unwanted, changes, retrain)
        return self

    def build_demo(self, papers: int = DEMO_PAPERS, seed: int = 1) -> Self:
        """Build from a synthetic medical field, written as Web of Science text to `demo-exports`.

        A project of real papers is refused, and building from real files later replaces the demo.
        """
        from coscout.demo import write_field
        from coscout.records import read

        with store.writing(self.path):
            old = self._manifest()
            if old.sources and not old.settings.synthetic:
                raise CoscoutError(
                    f"{self.path} holds real papers. Give the demo another folder with --project."
                )
            shutil.rmtree(self.path / DEMO_EXPORTS, ignore_errors=True)
            added = read(write_field(self.path / DEMO_EXPORTS, papers, seed))
            if old.sources.keys() != {source.digest for source in added}:
                old = Manifest()
            self._rebuild(old, added, [], {"synthetic": True}, retrain=False)
        return self

    def _manifest(self) -> Manifest:
        return Manifest.read(self.path) if self.exists() else Manifest()

    def _rebuild(
        self,
        old: Manifest,
        added: list["Source"],
        unwanted: list[str],
        changes: dict[str, Any],
        retrain: bool,
    ) -> None:
        from coscout.project.identities import knows_ids
        from coscout.project.stages import digest_papers, group, select_records, settle

        settings = replace(old.settings, **changes)
        kept = _without(old.sources, unwanted)
        new = {source.digest: source for source in added}
        intact = {name: part for name, part in old.parts.items() if not part.damage(self.path)}
        keeps_ids = "people" in old.parts and knows_ids(self.path / old.parts["people"].folder)
        if old.parts and not keeps_ids:
            progress.note("The stored ids are damaged, so people may get new ones.")
            intact.pop("people", None)
        same = settings == old.settings and kept.keys() | new.keys() == old.sources.keys()
        if same and old.parts and intact == old.parts and not retrain:
            return

        kept = {digest: source for digest, source in kept.items() if digest not in new}
        records, account = select_records([*self._load(kept), *new.values()], settings)
        for digest in list(new):
            source = new.pop(digest)
            kept[digest] = StoredSource(
                source.name, store.add_part(self.path, "source", source.save)
            )
        added.clear()  # the sources' memory is needed for what follows

        earlier = intact if settings == old.settings and not retrain else {}
        parts = digest_papers(self.path, records, account, earlier)
        papers, trained_on = len(records.papers), old.trained_on
        del records
        parts["grouping"] = group(self.path, settings, parts, earlier)
        if "models" in earlier and abs(papers - trained_on) <= RETRAIN_SHARE * trained_on:
            parts["models"] = earlier["models"]
        else:
            trained_on = papers
        corrections = corrections_digest(self.path)
        parts = settle(self.path, settings, parts, old.parts if keeps_ids else {})
        self._switch(Manifest(settings, kept, parts, corrections, trained_on))

    def _load(self, sources: Mapping[str, StoredSource]) -> list["Source"]:
        from coscout.records import Source

        loaded = []
        for digest, source in sources.items():
            try:
                loaded.append(Source.load(self.path / source.part.folder))
            except (OSError, ValueError, Damaged) as error:
                raise CoscoutError(
                    f"The project's copy of {source.name} is damaged. Give that file to `coscout "
                    f"build` again, or take it out with --remove {digest[:SOURCE_ID_LENGTH]}."
                ) from error
        return loaded


def _without(sources: Mapping[str, StoredSource], unwanted: list[str]) -> dict[str, StoredSource]:
    """Drop the sources named by id, by file name, or by the folder or archive that held them."""
    kept = dict(sources)
    for name in unwanted:
        wanted = f"/{PurePath(name).as_posix()}/"
        paths = {digest: f"/{source.name}/" for digest, source in sources.items()}
        found = [d for d in sources if d[:SOURCE_ID_LENGTH] == name or wanted in paths[d]]
        if not found:
            raise CoscoutError(
                f"No file of the project is called {name}. `coscout sources` lists them."
            )
        if len(found) > 1 and any(paths[digest].endswith(wanted) for digest in found):
            ids = ", ".join(digest[:SOURCE_ID_LENGTH] for digest in found)
            raise CoscoutError(f"Several files are called {name}. Give the id of one: {ids}.")
        for digest in found:
            kept.pop(digest, None)
    return kept
