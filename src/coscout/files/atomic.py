"""Replacing a file in one step, so that it is always whole: the old one or the new."""

import errno
import os
import re
import secrets
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TypeVar

from coscout.errors import CoscoutError

Result = TypeVar("Result")

DRAFT_PREFIX = ".draft-"
PAUSES = (0.01, 0.02, 0.05, 0.1, 0.2, 0.4, 0.8, 1.5)  # seconds before each further attempt
_IN_USE = (errno.EACCES, errno.EPERM, errno.EBUSY)


class HeldOpen(CoscoutError):
    """A file cannot be replaced, as on Windows or a network drive while a program has it open."""


@contextmanager
def replacing(path: Path, otherwise: Path | None = None) -> Iterator[Path]:
    """Yield a draft beside `path` that takes its place when the block ends without an error.

    If `path` stays held open, the draft is kept as `otherwise`, and `HeldOpen` is raised.
    """
    draft = path.with_name(f"{DRAFT_PREFIX}{secrets.token_hex(4)}{path.suffix}")
    try:
        with disk_errors():
            yield draft
        flush(draft)
        try:
            move(draft, path)
        except HeldOpen:
            if otherwise is not None:
                move(draft, otherwise)
            raise
    finally:
        with suppress(OSError):
            draft.unlink()


def move(source: Path, path: Path) -> None:
    """Put `source` in the place of `path`, or raise `HeldOpen`."""
    try:
        patiently(lambda: source.replace(path))
    except OSError as error:
        if error.errno not in _IN_USE:
            raise
        raise HeldOpen(
            f"{path} is open in another program, or read-only. Close it there, and try again."
        ) from error


def patiently(action: Callable[[], Result]) -> Result:
    """Retry for three seconds while a file is in use: a scanner or a reader soon lets go of it."""
    for pause in PAUSES:
        try:
            return action()
        except OSError as error:
            if error.errno not in _IN_USE:
                raise
        time.sleep(pause)
    return action()


@contextmanager
def disk_errors() -> Iterator[None]:
    """Raise OSError for a full or failing disk, which Polars and NumPy word in their own ways."""
    try:
        yield
    except Exception as error:
        if isinstance(error, OSError) and re.fullmatch(
            r"\d+ requested and \d+ written", str(error)
        ):
            raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC)) from error
        code = re.search(r"\(os error (\d+)\)", str(error))
        if code is None or isinstance(error, CoscoutError):
            raise
        raise OSError(int(code[1]), os.strerror(int(code[1]))) from error


def flush(path: Path) -> None:
    """Wait until a file's content is on the disk."""
    with patiently(lambda: path.open("ab")) as file:
        os.fsync(file.fileno())
