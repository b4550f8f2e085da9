"""Replacing a file in one step, so that it is always whole: the old one or the new."""

import errno
import os
import re
import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from coscout.errors import CoscoutError

DRAFT_PREFIX = ".draft-"


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yield a draft beside `path` that takes its place when the block ends without an error."""
    draft = path.with_name(f"{DRAFT_PREFIX}{secrets.token_hex(4)}{path.suffix}")
    try:
        with disk_errors():
            yield draft
        flush(draft)
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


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
    with path.open("ab") as file:
        os.fsync(file.fileno())
