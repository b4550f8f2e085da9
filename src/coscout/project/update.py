"""Taking a project from one set of sources and settings to the next. The caller holds the lock."""

import errno
import json
import shutil
import tempfile
import weakref
from collections.abc import Mapping, Sequence
from dataclasses import asdict, replace
from pathlib import Path, PureWindowsPath
from typing import Any

from coscout import progress
from coscout.errors import CoscoutError, Damaged, Remedy
from coscout.project import stages, store
from coscout.project.identities import knows_ids
from coscout.project.intake import Incoming, distinct
from coscout.project.manifest import (
    FORMAT,
    SOURCE_ID_LENGTH,
    Manifest,
    Part,
    StoredSource,
    corrections_digest,
)
from coscout.project.migration import upgrade_source
from coscout.project.provenance import PROVENANCE, Provenance
from coscout.project.recovery import restore_corrections
from coscout.project.settings import Settings
from coscout.project.snapshot import Snapshot
from coscout.records import Source

# An update keeps the trained model until the number of papers has changed by this share.
RETRAIN_SHARE = 0.1

Sources = Mapping[str, StoredSource]


def rebuild(
    project: Path,
    old: Manifest,
    added: list[Incoming],
    unwanted: Sequence[str] = (),
    changes: Mapping[str, Any] | None = None,
    retrain: bool = False,
    put_back: bool = False,
) -> None:
    """Switch to the `old` sources with the `added` and without the `unwanted`. Empties `added`.

    `put_back` also adds those that were taken out last.
    """
    changes = changes or {}
    dropped = [source.part for source in old.sources.values()]
    if replaces_demo(old, added):
        if not changes.get("synthetic"):
            progress.note("These papers take the place of the demo's synthetic ones.")
        old = Manifest()
    kept = _without(old.sources, unwanted) | (old.removed if put_back else {})
    incoming = distinct(added, {} if changes.get("synthetic") else kept)
    new = {digest: each.source for digest, each in incoming.items()}
    provenances = {digest: each.provenance for digest, each in incoming.items()}
    added.clear()
    del incoming
    settings = replace(old.settings, **changes)
    reusable = old.format == FORMAT and settings == old.settings and not retrain
    earlier = {n: part for n, part in old.parts.items() if reusable and not part.changed(project)}
    same_sources = _roles({**kept, **new}) == _roles(old.sources)
    whole = earlier and earlier == old.parts
    intact = same_sources and whole and not any(s.part.changed(project) for s in kept.values())
    if intact and _read_alike(project, kept, new):
        return
    restore_corrections(project, old)
    people = _earlier_people(project, old)

    loaded = _load(project, {digest: kept[digest] for digest in kept.keys() - new.keys()}) | new
    leaving = {digest: old.sources[digest] for digest in old.sources.keys() - loaded.keys()}
    if people and new and leaving:
        people = _bridge(project, settings, loaded, leaving, earlier, people)
    memo = stages.memo_of(project, earlier)
    records, account = stages.select_records(project, list(loaded.values()), settings, memo)
    for digest, source in loaded.items():
        if digest in kept and digest in new:  # given again, which mends a damaged copy
            first = kept[digest]
            kept[digest] = _store(project, replace(source, name=first.name), first.provenance)
        elif digest in new:
            kept[digest] = _store(project, source, provenances[digest])
        elif kept[digest].part.of_format_1:
            kept[digest] = _store(project, source, Provenance.of_content(source))
    del loaded, new, source  # the sources' memory is needed for what follows

    stream = stages.tokenise(project, records, earlier)
    parts = {"records": stages.store_records(project, records, account, stream, memo)}
    papers, trained_on = len(records.papers), old.trained_on
    del records
    parts["index"] = stages.index_papers(project, stream)
    del stream
    parts["grouping"] = stages.group(project, settings, parts, earlier)
    if "models" in earlier and abs(papers - trained_on) <= RETRAIN_SHARE * trained_on:
        parts["models"] = earlier["models"]
    else:
        trained_on = papers
    corrections = corrections_digest(project)
    parts = stages.finish(project, settings, parts, people)
    removed = leaving or {d: source for d, source in old.removed.items() if d not in kept}
    manifest = Manifest(settings, kept, parts, corrections, trained_on, removed=removed)
    store.switch(project, manifest, dropped)


def replaces_demo(old: Manifest, added: Sequence[Incoming]) -> bool:
    return old.settings.synthetic and any(each.source.digest not in old.sources for each in added)


def migrate(project: Path) -> Snapshot:
    """Bring a project of an earlier format up to date; a read-only one, in a temporary copy."""
    try:
        with store.writing(project):
            if (old := Manifest.read(project)).format < FORMAT:
                progress.note("An earlier coscout stored this project. Bringing it up to date.")
                rebuild(project, old, [])
            return Snapshot.open(project)
    except OSError as error:
        if error.errno not in (errno.EACCES, errno.EPERM, errno.EROFS):
            raise
    copy = Path(tempfile.mkdtemp(prefix="coscout-")) / "project"
    for path in project.rglob("*"):
        if path.is_file():  # copied without its permissions
            (copy / path.relative_to(project)).parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(path, copy / path.relative_to(project))
    state = migrate(copy)
    weakref.finalize(state, shutil.rmtree, copy.parent, ignore_errors=True)
    return state


def _read_alike(project: Path, kept: Sources, again: Mapping[str, Source]) -> bool:
    """Whether files that are given again yield what is stored. A later release may read more."""
    return all(
        getattr(stored, table).equals(getattr(source, table))
        for digest, source in again.items()
        for stored in _load(project, {digest: kept[digest]}).values()
        for table in ("records", "authors", "addresses")
    )


def _roles(sources: Mapping[str, Source | StoredSource]) -> dict[str, bool]:
    return {digest: source.background for digest, source in sources.items()}


def _store(project: Path, source: Source, provenance: Provenance) -> StoredSource:
    def fill(folder: Path) -> None:
        source.save(folder)
        (folder / PROVENANCE).write_text(json.dumps(asdict(provenance)), "utf-8")

    return StoredSource(
        source.name, store.add_part(project, "source", fill), source.background, provenance
    )


def _earlier_people(project: Path, old: Manifest) -> dict[str, Part]:
    if "people" in old.parts and knows_ids(project, old.parts["people"]):
        return {"people": old.parts["people"]}
    if old.sources:
        progress.note("The stored ids are damaged, so people may get new ones.")
    return {}


def _bridge(
    project: Path,
    settings: Settings,
    staying: Mapping[str, Source],
    leaving: Sources,
    earlier: stages.Parts,
    people: stages.Parts,
) -> dict[str, Part]:
    """The people of the old and new sources together, so that ids and corrections pass over."""
    readable = {digest: s for digest, s in leaving.items() if not s.part.changed(project)}
    both = [*staying.values(), *_load(project, readable).values()]
    memo = stages.memo_of(project, earlier)
    records, account = stages.select_records(project, both, settings, memo)
    stream = stages.tokenise(project, records, earlier)
    parts = {"records": stages.store_records(project, records, account, stream, memo)}
    del records, stream
    parts["grouping"] = stages.group(project, settings, parts, earlier)
    return {"people": stages.list_people(project, settings, parts, people)[0]}


def _load(project: Path, sources: Sources) -> dict[str, Source]:
    loaded = {}
    for digest, stored in sources.items():
        try:
            if file := stored.part.changed(project):
                raise Damaged(file)
            source = Source.load(project / stored.part.folder)
        except (OSError, ValueError, Damaged) as error:
            raise CoscoutError(
                f"The project's copy of {stored.name} (id {digest[:SOURCE_ID_LENGTH]}) is damaged.",
                Remedy.ADD_AGAIN,
            ) from error
        loaded[digest] = upgrade_source(source) if stored.part.of_format_1 else source
    return loaded


def _without(sources: Sources, unwanted: Sequence[str]) -> dict[str, StoredSource]:
    """Drop the sources named by id, by file name, or by the folder or archive that held them."""
    kept = dict(sources)
    for name in unwanted:
        wanted = _slashed(name)
        paths = {digest: _slashed(source.name) for digest, source in sources.items()}
        if not any(wanted in path for path in paths.values()):
            wanted, paths = wanted.casefold(), {d: path.casefold() for d, path in paths.items()}
        found = [d for d in sources if d[:SOURCE_ID_LENGTH] == name or wanted in paths[d]]
        if not found:
            raise CoscoutError(f"No file of the project is called {name}.", Remedy.SOURCES)
        if len(found) > 1 and any(paths[digest].endswith(wanted) for digest in found):
            ids = ", ".join(digest[:SOURCE_ID_LENGTH] for digest in found)
            raise CoscoutError(f"Several files are called {name}. Give the id of one: {ids}.")
        for digest in found:
            kept.pop(digest, None)
    return kept


def _slashed(name: str) -> str:
    """A path of any system, with a slash before and after each of its parts."""
    return f"/{PureWindowsPath(name).as_posix()}/"
