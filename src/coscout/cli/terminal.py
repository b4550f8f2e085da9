"""Progress and notes on standard error."""

import re
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager

from coscout import progress

DELAY = 0.5  # seconds before a task is shown: quick answers need no bar
_CONTROLS = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")


def printable(text: str) -> str:
    """Blank the control characters that records may hold, since a terminal would obey them."""
    return _CONTROLS.sub(" ", text)


def print_error(message: str) -> None:
    print(printable(message), file=sys.stderr, flush=True)


@contextmanager
def showing_progress() -> Iterator[None]:
    with progress.listening(_Bars() if sys.stderr.isatty() else _Lines()):
        yield


class _Lines(progress.Listener):
    """For logs: a line for each task that takes a while."""

    @contextmanager
    def task(self, label: str, total: int | None) -> Iterator[progress.Advance]:
        timer = threading.Timer(DELAY, self.note, [f"{label}..."])
        timer.start()
        try:
            yield lambda steps: None
        finally:
            timer.cancel()

    def note(self, message: str) -> None:
        print_error(message)


class _Bars(progress.Listener):
    """For terminals: live bars, and a line that stays for each long task."""

    def __init__(self) -> None:
        from rich import progress as columns
        from rich.console import Console

        self._bars = columns.Progress(
            columns.SpinnerColumn(),
            columns.TextColumn("{task.description}", markup=False),
            columns.BarColumn(),
            columns.TaskProgressColumn(),
            columns.TimeElapsedColumn(),
            console=Console(stderr=True, markup=False, emoji=False, highlight=False),
            transient=True,
            redirect_stdout=False,
            refresh_per_second=5,
        )

    @contextmanager
    def task(self, label: str, total: int | None) -> Iterator[progress.Advance]:
        bars, label, start = self._bars, printable(label), time.monotonic()
        bar = bars.add_task(label, total=total)
        bars.start()
        try:
            yield lambda steps: bars.advance(bar, steps)
        finally:
            bars.remove_task(bar)
            if not bars.tasks:
                bars.stop()
        if (took := time.monotonic() - start) > DELAY and not bars.tasks:
            bars.console.print(f"✓ {label} ({took:.1f} s)", style="dim")

    def note(self, message: str) -> None:
        self._bars.console.print(printable(message), style="yellow")
