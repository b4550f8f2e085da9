"""Downloads on their way into a project."""

import hashlib
import shutil
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from coscout.download.journal import LIFETIME
from coscout.project import store
from coscout.project.folder import Folder
from coscout.project.manifest import DOWNLOADS


@contextmanager
def staging(project: Path, *request: object) -> Iterator[Path]:
    """A folder that is kept if the work fails, so that the same request goes on from there."""
    with store.writing(project):  # which marks a new folder as a project's
        staged = project / DOWNLOADS / hashlib.sha256(repr(request).encode()).hexdigest()[:12]
    yield staged
    for folder in staged.parent.glob("*"):
        if folder == staged or time.time() - folder.stat().st_mtime > LIFETIME:
            shutil.rmtree(folder, ignore_errors=True)


def add_download(folder: Folder, staged: Path) -> None:
    """Each batch says itself whether it is background."""
    if batches := sorted(staged.glob("[!.]*.gz")):
        folder.build([*batches], [], [], {}, retrain=False, root=staged)
