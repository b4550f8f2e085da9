"""Long work in the background: one job at a time, which can be watched and cancelled."""

import logging
import threading
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from itertools import count
from typing import Literal

from coscout import progress
from coscout.download import NCBI_NOTICE
from coscout.errors import CoscoutError

Status = Literal["running", "done", "failed", "cancelled"]
Work = Callable[[], object]
INTERNAL_ERROR = "This is a fault in coscout. The terminal that runs it has the details."
KEPT_JOBS = 20
SHORTEST_STEP = 0.3  # seconds: a finished step that took less is not worth its line


class Cancelled(BaseException):
    """Not an Exception, so that no retry or fallback on its way out takes it for a fault."""


@dataclass(frozen=True)
class Offer:
    """A way to go on, as a button that starts another job."""

    label: str
    title: str
    work: Work


@dataclass(frozen=True)
class Onward:
    """An outcome that names the page of what was made."""

    address: str
    after_notes: bool = False  # any notes are shown first


class Undecided(CoscoutError):
    """Work has stopped, and its user may choose how to go on until another job starts.

    `discard` frees what the offers need. The cause is empty if nothing was wrong.
    """

    def __init__(self, cause: str, offers: Sequence[Offer], discard: Work) -> None:
        super().__init__(cause)
        self.offers, self.discard = offers, discard


@dataclass(eq=False)
class Step:
    label: str
    total: int | None
    done: int = 0
    seconds: float | None = None  # once it has finished


@dataclass(eq=False)
class Job(progress.Listener):
    number: int
    title: str
    result: str  # the address of what it makes
    public_message: Callable[[str | CoscoutError], str]  # applied to every message
    typed: Mapping[str, object]  # into the `form` that started it, on the page `back`
    status: Status = "running"
    outcome: object = None  # what the work returned
    undecided: Undecided | None = None
    steps: list[Step] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    error: str | None = None
    cancelling: bool = False

    @property
    def remarks(self) -> list[str]:
        """The notes that are still worth reading once the work is done, each once."""
        passing = NCBI_NOTICE, progress.COMPILING
        return [note for note in dict.fromkeys(self.notes) if note not in passing]

    @contextmanager
    def task(self, label: str, total: int | None) -> Iterator[progress.Advance]:
        step, start = Step(self.public_message(label), total), time.monotonic()

        def advance(steps: int) -> None:
            self.check()
            step.done += steps

        advance(0)
        self.steps.append(step)
        yield advance
        step.seconds = time.monotonic() - start
        if step.seconds < SHORTEST_STEP:
            self.steps.remove(step)

    def note(self, message: str) -> None:
        self.notes.append(self.public_message(message))

    def check(self) -> None:
        if self.cancelling:
            raise Cancelled

    def run(self, work: Work, finish: Work) -> None:
        """`finish` cannot be cancelled, since by then the change has been made."""
        try:
            with progress.listening(self):
                self.outcome = work()
            self.steps.append(Step("Getting ready for questions", None))
            finish()
        except Cancelled:
            self.status = "cancelled"
        except CoscoutError as error:
            self.undecided = error if isinstance(error, Undecided) else None
            self._fail(error)
        except OSError as error:
            self._fail(f"{error.strerror or error}.")
        except BaseException:  # Polars panics are no Exceptions, and the job must still end
            logging.getLogger("coscout").exception("%s failed", self.title)
            self._fail(INTERNAL_ERROR)
        else:
            self.status = "done"

    def _fail(self, message: str | CoscoutError) -> None:
        self.error, self.status = self.public_message(message), "failed"


class Jobs:
    def __init__(self, public_message: Callable[[str | CoscoutError], str], finish: Work) -> None:
        self._public_message, self._finish = public_message, finish
        self._jobs: list[Job] = []
        self._numbers = count(1)
        self._lock = threading.RLock()
        self._thread: threading.Thread | None = None

    @property
    def running(self) -> Job | None:
        return next((job for job in self._jobs if job.status == "running"), None)

    def find(self, number: int) -> Job | None:
        return next((job for job in self._jobs if job.number == number), None)

    def check_idle(self) -> None:
        if job := self.running:
            raise CoscoutError(f"“{job.title}” is still under way. Wait for it, or cancel it.")

    def start(self, title: str, result: str, work: Work, **typed: object) -> Job:
        with self._lock:
            self.check_idle()
            for earlier in self._jobs:
                if earlier.undecided:
                    earlier.undecided.discard()
                    earlier.undecided = None
            job = Job(next(self._numbers), title, result, self._public_message, typed)
            self._jobs = [*self._jobs[-KEPT_JOBS:], job]
            self._thread = threading.Thread(target=job.run, args=[work, self._finish], daemon=True)
            self._thread.start()
        return job

    def accept(self, job: Job, offer: int) -> Job:
        with self._lock:
            if not job.undecided or offer not in range(len(job.undecided.offers)):
                raise CoscoutError("Those files are no longer here. Add them again.")
            chosen, job.undecided = job.undecided.offers[offer], None
            return self.start(chosen.title, job.result, chosen.work)

    def stop(self, timeout: float = 5) -> None:
        """Cancel what runs. A build that is cut short leaves the project as it was."""
        if (job := self.running) and self._thread:
            job.cancelling = True
            self._thread.join(timeout)
