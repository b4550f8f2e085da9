"""Changing a project folder safely.

A writer takes the lock, adds new parts beside the old ones and replaces the manifest. Readers take
no turn in that: they lease the parts they use, and a part is swept away only when the manifest no
longer names it and nobody leases it.
"""

import secrets
import shutil
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from coscout.atomic import DRAFT_PREFIX, disk_errors, flush
from coscout.errors import CoscoutError
from coscout.locks import holding
from coscout.project.manifest import MANIFEST, Manifest, Part

LOCK = ".coscout-lock"
PARTS = "parts"
LEASE = ".lease"
CONTENT = "content"


class Busy(CoscoutError):
    """Another writer is at work."""


def check_writable(project: Path) -> None:
    """Refuse a folder that holds anything but a project, or the start of one."""
    if project.is_file():
        raise CoscoutError(f"{project} is a file. Name a folder with --project.")
    ours = (project / MANIFEST).exists() or (project / LOCK).exists()
    if project.is_dir() and not ours and any(project.iterdir()):
        raise CoscoutError(
            f"{project} holds other files and is not a coscout project, so it is left alone. "
            "Name a new or empty folder with --project."
        )


@contextmanager
def writing(project: Path, *, wait: bool = True) -> Iterator[None]:
    """Be the project's one writer. Whatever the manifest does not name afterwards is cleared."""
    check_writable(project)
    project.mkdir(0o700, parents=True, exist_ok=True)  # it holds e-mail addresses
    busy = Busy(f"{project} is being changed. Try again when that has finished.")
    with holding(project / LOCK, "Waiting for another change to this project" if wait else busy):
        _sweep(project)
        try:
            yield
        finally:
            _sweep(project)


def add_part(project: Path, name: str, fill: Callable[[Path], object]) -> Part:
    """Have `fill` write a new part's folder. It counts once a manifest names it."""
    folder = project / PARTS / f"{name}-{secrets.token_hex(4)}"
    folder.mkdir(parents=True)
    (folder / LEASE).touch()
    return Part(folder.relative_to(project).as_posix(), _write(folder, fill))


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
            draft.rename(content)
        except OSError:
            if not content.is_dir():
                raise
        finally:
            shutil.rmtree(draft, ignore_errors=True)
    return content


def _write(folder: Path, fill: Callable[[Path], object]) -> dict[str, int]:
    """Fill a folder durably, and give the sizes of its files."""
    with disk_errors():
        fill(folder)
    sizes = {}
    for path in sorted(folder.rglob("*")):
        if path.is_file():
            flush(path)
            sizes[path.relative_to(folder).as_posix()] = path.stat().st_size
    return sizes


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
    manifest = Manifest.read(project) if (project / MANIFEST).exists() else Manifest()
    parts = [*manifest.parts.values(), *(source.part for source in manifest.sources.values())]
    in_use = {project / part.folder for part in parts}
    for draft in project.glob(f"{DRAFT_PREFIX}*"):
        draft.unlink()
    for folder in {
        *project.glob(f"{PARTS}/*"),
        *project.glob(f"{PARTS}/*/{DRAFT_PREFIX}*"),
    } - in_use:
        with suppress(OSError):  # still leased: a later writer clears it
            if (folder / LEASE).exists():
                lease(folder, alone=True).close()
                (folder / LEASE).unlink()
            shutil.rmtree(folder)
