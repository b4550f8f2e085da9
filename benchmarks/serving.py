"""How fast the web app answers, and whether a rebuild disturbs its readers.

    python benchmarks/serving.py latency PROJECT
    python benchmarks/serving.py rebuild PROJECT

Both start `coscout serve` on a free loopback port. `rebuild` works on a copy of the project.
"""

import argparse
import random
import shutil
import tempfile
import threading
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import httpx
import numpy as np
import polars as pl
from measuring import print_header, print_row, served

from coscout import Project

REQUESTS, BUSIEST = 150, 30
CLIENTS, SECONDS = 20, 60
LATER_PAUSE = 3  # seconds between a client's requests after that, until the rebuild has ended
LONGEST_REBUILD = 900


def questions(project):
    """Addresses by kind. People are drawn in proportion to their papers, as users would be."""
    rng, people = random.Random(1), project.authors().sort("author_id")
    active = people.filter(pl.col("last_year") > pl.col("last_year").max() - 3)
    drawn = active[rng.choices(range(len(active)), active["papers"].to_list(), k=REQUESTS)]
    busiest = people.top_k(BUSIEST, by=["papers", "author_id"])
    typed = [name[: rng.randint(1, len(name))] for name in drawn["name"]]
    return {
        "search as you type": [("/search/choices", {"q": text}) for text in typed],
        "a person's page": [("/person", {"id": id}) for id in drawn["author_id"]],
        "the page of someone with most papers": [
            ("/person", {"id": id}) for id in busiest["author_id"]
        ],
    }


def timed(client, path, asked):
    """The answer's status, or the name of what went wrong, and its milliseconds."""
    start = time.perf_counter()
    try:
        status = client.get(path, params=asked).status_code
    except httpx.HTTPError as error:
        status = type(error).__name__
    return status, 1000 * (time.perf_counter() - start)


def report(answers_by_kind):
    print_header("request", "count", "errors", "median, ms", "95th percentile, ms", "slowest, ms")
    for kind, answers in answers_by_kind.items():
        errors = dict(Counter(status for status, _ in answers if status != 200)) or 0
        times = np.quantile([took for _, took in answers], [0.5, 0.95, 1])
        print_row(kind, f"{len(answers):,}", errors, *(f"{each:,.0f}" for each in times))


def latency(project):
    asked, start = questions(project), time.perf_counter()
    with served(project.path) as client:
        timed(client, *asked["a person's page"].pop())
        print(f"From the command to the first person's page: {time.perf_counter() - start:.1f} s")
        time.sleep(3)  # the rest of the server's warming
        report({kind: [timed(client, *each) for each in asked[kind]] for kind in asked})


def rebuild(project):
    """Clients ask without a pause while 1,000 uploaded papers are built into the project."""
    mixed = [each for kind in questions(project).values() for each in kind]
    ended = threading.Event()

    def read(seed):
        rng, answers = random.Random(seed), []
        while (now := time.monotonic() - start) < SECONDS or not ended.wait(LATER_PAUSE):
            answers.append((now < SECONDS, timed(client, *rng.choice(mixed))))
        return [*answers, (False, timed(client, *rng.choice(mixed)))]

    with tempfile.TemporaryDirectory() as folder, ThreadPoolExecutor(CLIENTS) as clients:
        copy = shutil.copytree(project.path, Path(folder, "project"))
        files = [("files", ("more.jsonl", new_papers(project)))]
        with served(copy) as client:
            timed(client, *mixed[-1])
            job, start = (
                client.post("/data/files", files=files).headers["location"],
                time.monotonic(),
            )
            readers = [clients.submit(read, seed) for seed in range(CLIENTS)]
            try:
                for _ in range(LONGEST_REBUILD):
                    if client.get(f"{job}/progress").status_code != 200:
                        break
                    time.sleep(1)
            finally:
                ended.set()
            took, papers = time.monotonic() - start, client.get("/api/summary").json()["papers"]
            answers = [answer for reader in readers for answer in reader.result()]
    print(f"The rebuild took {took:.0f} s, from {project.summary().papers:,} to {papers:,} papers.")
    phases = {
        True: f"{CLIENTS} clients, no pause, {SECONDS} s",
        False: "then until the rebuild ends",
    }
    report({name: [a for early, a in answers if early == phase] for phase, name in phases.items()})


def new_papers(project, count=1000):
    """JSON Lines: made-up papers of the last year, by names that the project knows."""
    rng, year = random.Random(2), project.summary().last_year
    names = project.authors()["name"].sort().to_list()
    papers = [
        {"id": f"added-{n}", "year": year, "authors": [{"name": a} for a in rng.sample(names, 5)]}
        for n in range(count)
    ]
    return pl.DataFrame(papers).write_ndjson()


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("what", choices=["latency", "rebuild"])
    parser.add_argument("project", type=Project)
    arguments = parser.parse_args()
    {"latency": latency, "rebuild": rebuild}[arguments.what](arguments.project)
