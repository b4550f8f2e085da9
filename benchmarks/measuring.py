"""What the benchmarks share: timing a whole command, a served project, and printing a table."""

import re
import subprocess
import sys
import threading
import time
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import NamedTuple

import httpx
import psutil

SHARED = Path(__file__).resolve().parents[2] / "shared"
COSCOUT = [sys.executable, "-m", "coscout"]
BETWEEN_LOOKS = 0.05  # seconds


class Cost(NamedTuple):
    seconds: float
    megabytes: float  # the most that was resident at once, worker processes included


def cost_of(*command):
    """Run a command to its end, start-up included. A failure ends the benchmark."""
    start = time.perf_counter()
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.PIPE, "encoding": "utf-8"}
    with subprocess.Popen(map(str, command), **quiet) as process, watching(process.pid) as sizes:
        errors = process.communicate()[1]
        seconds = time.perf_counter() - start
    if process.returncode:
        sys.exit(f"This failed: {' '.join(map(str, command))}\n{errors}")
    return Cost(seconds, max(sizes))


@contextmanager
def watching(pid):
    """A growing list of the megabytes that a process and its children hold."""
    sizes, done, parent = [0.0], threading.Event(), psutil.Process(pid)

    def watch():
        while not done.wait(BETWEEN_LOOKS):
            with suppress(psutil.NoSuchProcess):
                family = [parent, *parent.children(recursive=True)]
                sizes.append(sum(process.memory_info().rss for process in family) / 2**20)

    threading.Thread(target=watch).start()
    try:
        yield sizes
    finally:
        done.set()


@contextmanager
def served(folder):
    """A client of `coscout serve` on a free loopback port. Its `pid` is the server's."""
    command = [*COSCOUT, "serve", "--port", "0", "--no-browser", "--project", folder]
    with subprocess.Popen(command, stdout=subprocess.PIPE, encoding="utf-8") as server:
        try:
            origin, token = re.search(
                r"(http://\S+)/\?token=(\S+)", server.stdout.readline()
            ).groups()
            with httpx.Client(base_url=origin, timeout=1800, trust_env=False) as client:
                client.headers["Authorization"] = f"Bearer {token}"
                client.pid = server.pid
                yield client
        finally:
            server.terminate()


def print_row(*cells):
    print("|", " | ".join(map(str, cells)), "|", flush=True)


def print_header(*names):
    """A Markdown table's head: names in the first column, and figures in the rest."""
    print_row(*names)
    print("|---|" + "--:|" * (len(names) - 1))
