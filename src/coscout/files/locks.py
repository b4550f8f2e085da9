"""File locks, which work between threads and between processes."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from coscout import progress
from coscout.errors import CoscoutError


@contextmanager
def locked(path: Path, waiting: str | CoscoutError) -> Iterator[None]:
    """Hold the lock file `path`, which is released even if its holder is killed.

    While another has it, wait as a task labelled `waiting`, or raise `waiting` if it is an error.
    """
    from filelock import FileLock, Timeout

    lock = FileLock(path, preserve_lock_file=True)
    try:
        with suppress(Timeout):
            lock.acquire(blocking=False)
        if not lock.is_locked:
            if isinstance(waiting, CoscoutError):
                raise waiting
            with progress.task(waiting) as advance:
                while not lock.is_locked:
                    advance(0)  # gives the listener its chance to cancel
                    with suppress(Timeout):
                        lock.acquire(timeout=0.2)
        yield
    finally:
        lock.release()
