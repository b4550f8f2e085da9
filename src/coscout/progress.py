"""How long work reports on itself, without knowing who listens.

The command line listens with progress bars and the web app with a live page. A listener cancels the
work by raising from any of its methods.
"""

import logging
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import partial

Advance = Callable[[int], None]
COMPILING = "Compiling for this machine. That takes a little while, and only once."


class Listener:
    """The default listener: it ignores tasks and sends notes to the `coscout` logger."""

    @contextmanager
    def task(self, label: str, total: int | None) -> Iterator[Advance]:
        yield lambda steps: None

    def note(self, message: str) -> None:
        logging.getLogger("coscout").warning(message)

    def check(self) -> None:
        """Called while the work waits, only so that it can be cancelled."""


class Silent(Listener):
    """It ignores notes too."""

    def note(self, message: str) -> None:
        pass


_listener = ContextVar("listener", default=Listener())  # noqa: B039 (it has no state)


@contextmanager
def listening(listener: Listener) -> Iterator[None]:
    """Send the tasks and notes of the enclosed work to `listener`."""
    token = _listener.set(listener)
    try:
        yield
    finally:
        _listener.reset(token)


@contextmanager
def noting(note: Callable[[str], None]) -> Iterator[None]:
    """Send the notes of the enclosed work to `note`. Its tasks go to the present listener."""
    listener = Listener()
    vars(listener).update(task=_listener.get().task, note=note)
    with listening(listener):
        yield


def heir() -> Callable[[], object]:
    """A function that gives a new thread the present listener."""
    return partial(_listener.set, _listener.get())


@contextmanager
def task(label: str, total: int | None = None) -> Iterator[Advance]:
    """Announce a piece of work; call the yielded function with each number of steps done."""
    with _listener.get().task(label, total) as advance:
        yield advance


def note(message: str) -> None:
    """Tell the user something about a result, such as which fallback produced it."""
    _listener.get().note(message)


def check() -> None:
    """Give the listener its chance to cancel, without announcing a task."""
    _listener.get().check()
