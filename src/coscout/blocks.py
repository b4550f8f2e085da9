"""Parallel map: a pure function of shared read-only data and one block, on threads or Dask."""

import os
import signal
import sys
import threading
import time
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sized
from concurrent.futures import CancelledError, ThreadPoolExecutor
from contextlib import ExitStack, contextmanager, nullcontext, suppress
from contextvars import ContextVar
from dataclasses import dataclass
from functools import partial
from itertools import chain, islice
from multiprocessing import parent_process
from multiprocessing.process import BaseProcess
from typing import TYPE_CHECKING, Any, TypeVar, cast

from coscout import progress
from coscout.errors import CoscoutError

if TYPE_CHECKING:
    from distributed import Client

Shared = TypeVar("Shared")
Block = TypeVar("Block")
Result = TypeVar("Result")
Sliceable = TypeVar("Sliceable", bound=Any)
Function = TypeVar("Function", bound=Callable[..., Any])

ATTEMPTS = 4  # at a block whose data is lost with a worker
MOST_PROCESSES = 60  # Windows cannot wait on more at once

_cluster: ContextVar["Client | None"] = ContextVar("cluster", default=None)


def kernel(function: Function) -> Function:
    """Compile with Numba, cached on disk and free of the interpreter lock."""
    from coscout.compiling import compile_kernel  # Numba is slow to import, and readers need none

    return compile_kernel(function)


def worker_count() -> int:
    """`COSCOUT_THREADS`, or the cores that this process may use."""
    if wanted := os.environ.get("COSCOUT_THREADS"):
        if not wanted.isdecimal() or int(wanted) < 1:
            raise CoscoutError(f"COSCOUT_THREADS must be a whole number above 0, not {wanted!r}.")
        return int(wanted)
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def spans(count: int, size: int) -> list[tuple[int, int]]:
    """Cut `range(count)` into (start, stop) blocks of at most `size`."""
    return [(start, min(start + size, count)) for start in range(0, count, size)]


def split(items: Sliceable, size: int) -> list[Sliceable]:
    """An array or a table in slices of at most `size`. An empty one gives one empty slice."""
    return [items[start:stop] for start, stop in spans(len(items), size)] or [items]


@contextmanager
def cluster(scheduler: str | None) -> Iterator[None]:
    """Run the enclosed work's blocks on a Dask scheduler; `None` keeps them on this machine."""
    if scheduler is None:
        yield
        return
    try:
        from distributed import Client
    except ImportError:
        raise CoscoutError("A scheduler needs Dask: install coscout's `cluster` extra.") from None
    try:
        client = Client(scheduler, timeout=10, set_as_default=False)
    except (OSError, ValueError) as error:
        raise CoscoutError(f"No Dask scheduler answers at {scheduler}: {error}") from None
    token = _cluster.set(client)
    try:
        _await_workers(client)
        yield
    finally:
        _cluster.reset(token)
        client.close()


def map_blocks(
    function: Callable[[Shared, Block], Result],
    shared: Shared,
    blocks: Iterable[Block],
    label: str | None = None,
    *,
    processes: bool = False,
) -> Iterator[Result]:
    """Yield `function(shared, block)` for each block, in order, with few results in memory.

    `function` must be importable, and what it takes and gives must pickle, so that a cluster can
    run it. `processes` is for work that holds the interpreter lock; `shared` then travels with
    every block, so keep it small. `label` names the progress bar. `blocks` is drawn on only as
    workers come free, so it may be a stream.
    """
    total = len(blocks) if isinstance(blocks, Sized) else None
    announced = progress.task(label, total) if label else nullcontext(lambda steps: None)
    with announced as advance:
        for result in _results(function, shared, blocks, processes):
            advance(1)
            yield result


def _results(
    function: Callable[[Shared, Block], Result],
    shared: Shared,
    blocks: Iterable[Block],
    processes: bool,
) -> Iterator[Result]:
    client, workers = _cluster.get(), worker_count()
    rest = iter(blocks)
    first = list(islice(rest, 2))
    alone, blocks = len(first) < 2, chain(first, rest)
    if alone or (workers == 1 and client is None):
        yield from (function(shared, block) for block in blocks)
        return
    submit: Callable[..., Any]  # takes a block, gives a future
    with ExitStack() as stack:
        if client is not None:
            workers = _await_workers(client)
            submit = partial(_Task, _Remote(client, function, shared))
        elif processes:
            from loky import ProcessPoolExecutor

            follow = partial(_follow_parent, os.getpid())
            workers = min(workers, MOST_PROCESSES)
            pool = ProcessPoolExecutor(workers, env={"POLARS_MAX_THREADS": "1"}, initializer=follow)
            stack.callback(pool.shutdown, kill_workers=True)
            submit = partial(pool.submit, function, shared)
        else:
            threads = ThreadPoolExecutor(workers, "block", initializer=progress.heir())
            stack.callback(threads.shutdown, wait=False, cancel_futures=True)
            submit = partial(threads.submit, partial(function, shared))
        running: deque[Any] = deque()
        for block in blocks:
            running.append(submit(block))
            if len(running) > 2 * workers:
                yield running.popleft().result()
        while running:
            yield running.popleft().result()


def _follow_parent(parent: int) -> None:
    """A worker process leaves Ctrl-C to its parent, and ends with it even if that is killed."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)

    def watch() -> None:
        if sys.platform == "win32":  # where an orphan keeps the id of its parent
            cast(BaseProcess, parent_process()).join()
        else:
            while os.getppid() == parent:
                time.sleep(0.5)
        os._exit(1)

    threading.Thread(target=watch, daemon=True).start()


def _await_workers(client: "Client") -> int:
    """The number of the workers' threads, once there are any. They may be queued for a machine."""
    if not (threads := client.nthreads()):
        address = client.scheduler.address if client.scheduler else "SCHEDULER"
        progress.note(
            "The Dask scheduler has no workers. Start one with "
            f"`dask worker {address} --nworkers auto`."
        )
        with progress.task("Waiting for a Dask worker") as advance:
            while not (threads := client.nthreads()):
                advance(0)
                time.sleep(0.2)
    return sum(threads.values())


class _Opaque:
    """Hides a value from Dask, which would otherwise search and rebuild its containers."""

    def __init__(self, value: object) -> None:
        self.value = value


def _run_block(function: Callable[[Any, Any], object], shared: _Opaque, block: _Opaque) -> object:
    return function(shared.value, block.value)


@dataclass
class _Remote:
    """One map on a cluster. Its data is scattered, since a task graph is to stay small."""

    client: "Client"
    function: Callable[[Any, Any], object]
    shared: object
    held: Any = None  # the future of `shared`

    def submit(self, block: object) -> Any:
        if self.held is None or self.held.status != "finished":
            self.held = self._scatter(self.shared)
        parts = self.function, self.held, self._scatter(block)
        return self.client.submit(_run_block, *parts, pure=False)

    def _scatter(self, value: object) -> Any:
        for _ in range(ATTEMPTS - 1):
            with suppress(OSError):  # the worker died just now, or was the last
                return self.client.scatter(_Opaque(value), hash=False)
            _await_workers(self.client)
        return self.client.scatter(_Opaque(value), hash=False)


class _Task:
    """A block on a cluster. Dask cancels it if scattered data is lost, so it is then sent again."""

    def __init__(self, remote: _Remote, block: object) -> None:
        self._remote, self._block, self._future = remote, block, remote.submit(block)

    def result(self) -> Any:
        for _ in range(ATTEMPTS):
            try:
                return self._future.result()
            except CancelledError:
                self._future = self._remote.submit(self._block)
        raise CoscoutError("The Dask workers keep dying. Check their logs and their memory.")
