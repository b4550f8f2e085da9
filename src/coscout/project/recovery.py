"""Getting back what a project folder has lost: its manifest, or its corrections file."""

import json
from dataclasses import replace
from pathlib import Path

from coscout import progress
from coscout.errors import CoscoutError, Damaged
from coscout.files.atomic import replacing
from coscout.identity import in_force, read_corrections
from coscout.project.manifest import (
    CORRECTIONS,
    MANIFEST,
    PARTS,
    SPARE,
    Manifest,
    Part,
    StoredSource,
    stored_sources,
)
from coscout.project.provenance import PROVENANCE, Provenance
from coscout.project.settings import Settings
from coscout.project.store import file_sizes

SETTINGS = "settings.json"  # in the part `people`, beside a copy of the corrections


def recover_manifest(project: Path) -> Manifest:
    """The manifest, or if it is lost or out of date, one of all sources and the latest ids."""
    try:
        manifest = Manifest.read(project)
        if not (found := manifest.unlisted(project)) and "people" in _present(project, manifest):
            return manifest
    except Damaged:
        manifest, found = Manifest(), stored_sources(project)
    sources = dict(manifest.sources)
    for folder in found:
        try:
            described = json.loads((folder / "source.json").read_bytes())
            part, provenance = _part(project, folder), Provenance()
            if PROVENANCE in part.sizes:
                provenance = Provenance.from_json(json.loads((folder / PROVENANCE).read_bytes()))
            sources[described["digest"]] = StoredSource(
                described["name"], part, described.get("background", False), provenance
            )
        except (OSError, ValueError, KeyError, TypeError) as error:
            raise CoscoutError(
                f"The stored source {folder} is damaged. Restore it from a backup, or move it out "
                "of the project and add its export again."
            ) from error
    if found:
        progress.note(f"Recovered {len(found):,} stored source(s) that {MANIFEST} did not list.")
    manifest = replace(manifest, sources=sources, parts={})
    ledgers = project.glob(f"{PARTS}/people-*/ledger.parquet")
    in_use = [ledger for ledger in ledgers if not ledger.with_name(SPARE).exists()]
    if not in_use:
        return manifest
    people = _part(project, max(in_use, key=lambda ledger: ledger.stat().st_mtime_ns).parent)
    if SETTINGS in people.sizes and not people.changed(project, SETTINGS):
        stored = json.loads((project / people.folder / SETTINGS).read_bytes())
        manifest = replace(manifest, settings=Settings(**stored))
    elif manifest.settings == Settings():
        progress.note("The settings could not be recovered. Give any that you had again.")
    return replace(manifest, parts={"people": people})


def restore_corrections(project: Path, manifest: Manifest) -> None:
    """Put back a corrections file that is gone or blank, and name entries deleted by hand."""
    path, people = project / CORRECTIONS, manifest.parts.get("people")
    lost = not path.exists() or not path.read_bytes().strip(b"\xef\xbb\xbf\0 \t\r\n")
    if people is None or CORRECTIONS not in people.sizes or people.changed(project, CORRECTIONS):
        if manifest.corrections and not path.exists():
            raise CoscoutError(
                f"{path} is missing, and the project has no copy of it. Put it back, or make an "
                "empty file of that name to go on without your corrections."
            )
        return
    copy = project / people.folder / CORRECTIONS
    applied = in_force(read_corrections(copy))
    if lost and applied:
        with replacing(path) as draft:
            draft.write_bytes(copy.read_bytes())
        progress.note(
            f"{CORRECTIONS} was missing or empty, so it has been restored from the project's copy. "
            "To withdraw a correction, undo it or delete its entry."
        )
    listed = {(c.action, c.bylines, c.others, c.organisations) for c in read_corrections(path)}
    for c in applied:
        if (c.action, c.bylines, c.others, c.organisations) not in listed:
            about = c.organisations[0] if c.organisations else c.bylines[0].name
            progress.note(
                f"Correction {c.number} ({c.action} {about}) was deleted from "
                f"{CORRECTIONS} or changed there, and no longer holds as it was."
            )


def _part(project: Path, folder: Path) -> Part:
    return Part(folder.relative_to(project).as_posix(), file_sizes(folder))


def _present(project: Path, manifest: Manifest) -> list[str]:
    return [name for name, part in manifest.parts.items() if (project / part.folder).is_dir()]
