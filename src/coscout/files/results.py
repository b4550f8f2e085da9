"""Saving a result over an earlier one, which its user may well have open in Excel."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from itertools import count
from pathlib import Path

from coscout.files.atomic import HeldOpen, replacing

_put_off: ContextVar[list[HeldOpen] | None] = ContextVar("put_off", default=None)


@contextmanager
def saving(path: Path) -> Iterator[Path]:
    """`replacing` for a result: if `path` is held open, it is kept beside it as "name (2)"."""
    numbered = (path.with_stem(f"{path.stem} ({number})") for number in count(2))
    beside = next(other for other in numbered if not other.exists())
    try:
        with replacing(path, otherwise=beside) as draft:
            yield draft
    except HeldOpen:
        if not beside.exists():  # the error is that of another file, saved within this block
            raise
        error = HeldOpen(
            f"{path} is open in another program, or read-only, so the result is in {beside.name} "
            "beside it. To have it replaced, close it in Excel or whatever shows it."
        )
        if (errors := _put_off.get()) is None:
            raise error from None
        errors.append(error)


@contextmanager
def saving_all() -> Iterator[None]:
    """Save every file of a result before reporting those that were held open."""
    errors: list[HeldOpen] = []
    token = _put_off.set(errors)
    try:
        yield
    finally:
        _put_off.reset(token)
    if errors:
        raise HeldOpen("\n".join(error.cause for error in errors))
