"""Changing a project folder safely.

A writer takes the lock, adds new parts beside the old ones and replaces the manifest. Readers take
no turn in that: they lease the parts they use. A part is deleted only if a writer has marked it as
spare, the manifest does not name it and nobody leases it. So a lost manifest costs no data.
"""

import json
import secrets
import shutil
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path
from typing import BinaryIO

from coscout.errors import CoscoutError, Damaged, Remedy
from coscout.files.atomic import DRAFT_PREFIX, disk_errors, flush, move, patiently
from coscout.files.litter import is_litter
from coscout.files.locks import locked
from coscout.project.manifest import (
    CHECKSUMS,
    MANIFEST,
    PARTS,
    PENDING,
    SPARE,
    Manifest,
    Part,
    checksum,
    stored_sources,
)

LOCK = ".coscout-lock"
LEASE = ".lease"
CONTENT = "content"


class Busy(CoscoutError):
    """Another writer is at work."""


def holds_project(project: Path) -> bool:
    """Whether anything was built in the folder, even if it has lost its manifest since."""
    return (project / MANIFEST).is_file() or bool(stored_sources(project))


def check_writable(project: Path) -> None:
    """Refuse a folder that holds anything but a project, or the start of one."""
    if project.is_file():
        raise CoscoutError(f"{project} is a file.", Remedy.OTHER_FOLDER)
    ours = holds_project(project) or (project / LOCK).exists()
    if project.is_dir() and not ours and not all(is_litter(f.name) for f in project.iterdir()):
        raise CoscoutError(
            f"{project} holds other files and is not a coscout project, so it is left alone.",
            Remedy.OTHER_FOLDER,
        )


@contextmanager
def writing(project: Path, *, wait: bool = True) -> Iterator[None]:
    """Be the project's one writer. Spare parts are cleared before and after."""
    check_writable(project)
    project.mkdir(0o700, parents=True, exist_ok=True)  # it holds e-mail addresses
    busy = Busy(f"{project} is being changed. Try again when that has finished.")
    with locked(project / LOCK, "Waiting for another change to this project" if wait else busy):
        if (project / PENDING).exists():
            move(project / PENDING, project / MANIFEST)
        _sweep(project)
        try:
            yield
        finally:
            _sweep(project)


def finish_switch(project: Path) -> None:
    """Put in force a change that was kept because the manifest was held open, if it can be now."""
    if (project / PENDING).exists():
        with suppress(Busy, OSError), locked(project / LOCK, Busy("")):
            (project / PENDING).replace(project / MANIFEST)
            _sweep(project)


def add_part(project: Path, name: str, fill: Callable[[Path], object]) -> Part:
    """Have `fill` write a new part's folder. It counts once a manifest names it."""
    folder = project / PARTS / f"{name}-{secrets.token_hex(4)}"
    folder.mkdir(parents=True)
    (folder / SPARE).touch()
    (folder / LEASE).touch()

    def fill_with_checksums(folder: Path) -> None:
        fill(folder)
        checksums = {name: checksum(folder / name) for name in file_sizes(folder)}
        (folder / CHECKSUMS).write_text(json.dumps(checksums), "utf-8")

    _write(folder, fill_with_checksums)
    return Part(folder.relative_to(project).as_posix(), file_sizes(folder))


def switch(project: Path, manifest: Manifest, dropped: Iterable[Part] = ()) -> None:
    """Put `manifest` in force. That frees all other derived parts, but only `dropped` sources."""
    derived = {f for f in project.glob(f"{PARTS}/*-*") if not f.name.startswith("source-")}
    freed = derived | {project / part.folder for part in dropped}
    for folder in freed - manifest.folders(project):
        if folder.is_dir():
            (folder / SPARE).touch()
    manifest.write(project)


def discard_all(project: Path) -> None:
    """Free every part, and so leave a folder that holds no project."""
    for folder in project.glob(f"{PARTS}/*-*"):
        if folder.is_dir():
            (folder / SPARE).touch()
    (project / MANIFEST).unlink(missing_ok=True)


def file_sizes(folder: Path) -> dict[str, int]:
    files = (path for path in sorted(folder.rglob("*")) if path.is_file() and path.name != SPARE)
    return {path.relative_to(folder).as_posix(): path.stat().st_size for path in files}


def fill_once(part: Path, fill: Callable[[Path], object]) -> Path:
    """The content of a part that may have been left for its first reader to write.

    No lock is needed: whoever writes it writes the same, and it appears in one step.
    """
    content = part / CONTENT
    if not content.is_dir():
        draft = part / f"{DRAFT_PREFIX}{secrets.token_hex(4)}"
        draft.mkdir()
        try:
            (draft / LEASE).touch()
            with lease(draft):
                _write(draft, fill)
            patiently(lambda: content.is_dir() or draft.rename(content))
        except OSError:
            if not content.is_dir():
                raise
        finally:
            shutil.rmtree(draft, ignore_errors=True)
    return content


def _write(folder: Path, fill: Callable[[Path], object]) -> None:
    """Fill a folder durably."""
    with disk_errors():
        fill(folder)
    for name in file_sizes(folder):
        flush(folder / name)


def lease(folder: Path, *, alone: bool = False) -> BinaryIO:
    """Keep a part from being swept while the returned file is open, or raise OSError."""
    file = (folder / LEASE).open("rb")
    if sys.platform != "win32":  # there, an open file is enough to keep its folder in place
        import fcntl

        try:
            fcntl.flock(file, (fcntl.LOCK_EX if alone else fcntl.LOCK_SH) | fcntl.LOCK_NB)
        except OSError:
            file.close()
            raise
    return file


def _sweep(project: Path) -> None:
    if (project / PENDING).exists():  # both states are still needed
        return
    try:
        manifest = Manifest.read(project) if (project / MANIFEST).exists() else Manifest()
    except Damaged:
        return
    for folder in manifest.folders(project):
        patiently(partial(Path.unlink, folder / SPARE, missing_ok=True))
    for draft in project.glob(f"{DRAFT_PREFIX}*"):
        with suppress(OSError):
            draft.unlink()
    spare = {marker.parent for marker in project.glob(f"{PARTS}/*/{SPARE}")}
    spare -= {project / source.part.folder for source in manifest.removed.values()}
    empty = (f for f in project.glob(f"{PARTS}/*") if f.is_dir() and not any(f.iterdir()))
    for folder in {*spare, *empty, *project.glob(f"{PARTS}/**/{DRAFT_PREFIX}*")}:
        with suppress(OSError):  # still leased: a later writer clears it
            if (folder / LEASE).exists():
                lease(folder, alone=True).close()
                (folder / LEASE).unlink()
            # Under a draft's name, what a crash leaves of it is cleared too.
            shutil.rmtree(folder.rename(folder.with_name(f"{DRAFT_PREFIX}{secrets.token_hex(4)}")))
