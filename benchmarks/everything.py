"""Every feature through the command line, Python and HTTP, with peak memory.

    python benchmarks/everything.py [CORPUS...] [--keep DIR] [--all | --brief]

A corpus is a number of synthetic papers, the name of a real one in ../shared/bench, or "real" for
four of those together, without their ids. A command's time includes its start-up. Python and HTTP
are warm: the median of several different questions. `--brief` leaves out the longest questions.
`--keep` holds on to the synthetic exports, which take minutes to write at the largest size.
From a million papers on, questions about the whole field take hours, and run only with `--all`.
"""

import argparse
import contextlib
import json
import lzma
import os
import random
import re
import statistics
import sys
import tempfile
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from functools import partial
from multiprocessing import get_context
from pathlib import Path

from measuring import COSCOUT, SHARED, cost_of, print_header, print_row, served, watching

CORPORA = ["wos-bone", "real", "1250000"]
REAL = ("department", "archaeology", "bone", "acl")
HUGE = 1_000_000
WHOLE_FIELD = ("predict", "recommend --all", "export network", "backtest", "study")
QUESTIONS = 7
PANEL = 30
ADDED = 1000
SAMPLE = 20_000  # people in a backtest, as in the web app
UPLOAD = "/data/files"


@dataclass(frozen=True)
class Question:
    person: str
    name: str
    other: str
    paper: str  # one of the person's
    text: str
    more: Path  # exports to add
    applicants: list[str]
    reviewers: list[str]
    organisation: str


@dataclass(frozen=True)
class Feature:
    """Each way of asking takes a question. Over HTTP, a path outside /api is a form to send."""

    command: Callable
    python: Callable
    http: Callable | None = None
    times: int = QUESTIONS


FEATURES = {
    "search": Feature(
        lambda q: ["authors", "search", q.name],
        lambda p, q: p.search(q.name),
        lambda q: ("/api/search", {"q": q.name}),
    ),
    "a person": Feature(
        lambda q: ["authors", "show", q.person],
        lambda p, q: p.person(q.person),
        lambda q: ("/api/person", {"id": q.person}),
    ),
    "recommend": Feature(
        lambda q: ["recommend", q.person],
        lambda p, q: p.recommend(q.person),
        lambda q: ("/api/partners", {"id": q.person}),
    ),
    "recommend --leaders": Feature(
        lambda q: ["recommend", q.person, "--leaders"],
        lambda p, q: p.recommend(q.person, leaders=True),
        lambda q: ("/api/partners", {"id": q.person, "leaders": True}),
    ),
    "recommend --needs": Feature(
        lambda q: ["recommend", q.person, "--needs", q.text],
        lambda p, q: p.recommend(q.person, needs=q.text),
        lambda q: ("/api/partners", {"id": q.person, "needs": q.text}),
    ),
    "pair": Feature(
        lambda q: ["pair", q.person, q.other],
        lambda p, q: p.pair(q.person, q.other),
        lambda q: ("/api/pair", {"a": q.person, "b": q.other}),
    ),
    "experts": Feature(
        lambda q: ["experts", q.text],
        lambda p, q: p.experts(q.text),
        lambda q: ("/api/experts", {"text": q.text}),
    ),
    "team of 8": Feature(
        lambda q: ["team", q.text, "--size", 8, "--lead", q.person],
        lambda p, q: p.team(q.text, 8, lead=q.person),
        lambda q: ("/api/team", {"text": q.text, "size": 8, "lead": q.person}),
    ),
    f"conflicts, {PANEL} by {PANEL}": Feature(
        lambda q: ["conflicts", "--applicants", "applicants.txt", "--reviewers", "reviewers.txt"],
        lambda p, q: p.conflicts(q.applicants, q.reviewers),
        lambda q: (
            "/api/conflicts",
            {"applicants": "\n".join(q.applicants), "reviewers": "\n".join(q.reviewers)},
        ),
    ),
    f"match a list of {PANEL}": Feature(
        lambda q: ["authors", "match", "reviewers.txt"],
        lambda p, q: p.match(q.reviewers),
        lambda q: ("/api/match", {"people": "\n".join(q.reviewers)}),
    ),
    f"assign {PANEL} proposals": Feature(
        lambda q: ["assign", "proposals.csv", "--reviewers", "reviewers.txt"],
        lambda p, q: p.assign("proposals.csv", q.reviewers),
        times=1,
    ),
    "collaborators": Feature(
        lambda q: ["collaborators", q.person],
        lambda p, q: p.collaborators(q.person),
        lambda q: ("/api/person/collaborators", {"id": q.person}),
    ),
    "organisations": Feature(
        lambda q: ["organisations", "search", q.organisation],
        lambda p, q: p.organisations(q.organisation),
        lambda q: ("/api/organisations", {"q": q.organisation}),
    ),
    "map": Feature(
        lambda q: ["map", "--output", "map.html"],
        lambda p, q: p.map(),
        lambda q: ("/api/map", {}),
        1,
    ),
    "report": Feature(
        lambda q: ["report", "--organisation", q.organisation, "--output", "report"],
        lambda p, q: p.report(q.organisation),
        lambda q: ("/api/report", {"organisation": q.organisation}),
        1,
    ),
    "review": Feature(
        lambda q: ["authors", "review"], lambda p, q: p.review(), lambda q: ("/api/review", {})
    ),
    "predict": Feature(
        lambda q: ["predict"], lambda p, q: p.predict(), lambda q: ("/api/links", {}), 1
    ),
    "recommend --all": Feature(
        lambda q: ["recommend", "--all", "--output", "all.parquet"],
        lambda p, q: p.recommend_all(),
        times=1,
    ),
    "export authorships": Feature(
        lambda q: ["export", "authorships", "--output", "all.parquet"],
        lambda p, q: p.authorships(),
        times=1,
    ),
    "export network": Feature(
        lambda q: ["export", "network", "--output", "all.graphml"],
        lambda p, q: p.export_network("all.graphml"),
        times=1,
    ),
    "backtest": Feature(
        lambda q: ["backtest", "--sample", SAMPLE],
        lambda p, q: p.backtest(sample=SAMPLE),
        lambda q: ("/field/backtest", {}),
        1,
    ),
    "study": Feature(
        lambda q: ["study", "--output", "study"],
        lambda p, q: p.study(output="study"),
        lambda q: ("/field/study", {}),
        1,
    ),
    "hide a person": Feature(
        lambda q: ["authors", "hide", q.applicants[0]],
        lambda p, q: p.hide(q.applicants[0]),
        lambda q: ("/corrections/hide", {"person": q.applicants[0], "back": "/review"}),
        1,
    ),
    "split off a paper": Feature(
        lambda q: ["authors", "split", q.person, q.paper],
        lambda p, q: p.split(q.person, q.paper),
        lambda q: ("/corrections/split", {"person": q.person, "paper": q.paper, "back": "/review"}),
        1,
    ),
    "the next recommend": Feature(
        lambda q: ["recommend", q.person],
        lambda p, q: p.recommend(q.person),
        lambda q: ("/api/partners", {"id": q.person}),
        1,
    ),
    f"add {ADDED:,} papers": Feature(
        lambda q: ["build", q.more], lambda p, q: p.build(q.more), lambda q: (UPLOAD, q.more), 1
    ),
}


def prepare(corpus, folder):
    """A corpus's exports, and three other files of papers to add to it."""
    from coscout.demo import write_field

    more = [write_field(folder / f"more-{seed}", ADDED, seed)[0] for seed in (2, 3, 4)]
    for number, file in enumerate(more):  # every field numbers its papers from 1
        file.write_bytes(re.sub(rb"/synthetic|WOS:SYNTH", rb"\g<0>%d" % number, file.read_bytes()))
    if corpus == "real":
        return without_ids(folder / corpus), more
    if not corpus.isdecimal():
        return next((SHARED / "bench").glob(f"*/{corpus}.*")), more
    if not (folder / corpus).is_dir():
        write_field(folder / corpus, int(corpus), 1)
    return folder / corpus, more


def without_ids(folder):
    """The real corpora as users have them: who is who is left to coscout."""
    folder.mkdir(exist_ok=True)
    for name in (name for name in REAL if not (folder / f"{name}.jsonl").exists()):
        with lzma.open(SHARED / "bench" / "corpora" / f"{name}.jsonl.xz") as lines:
            papers = [json.loads(line) for line in lines]
        for paper in papers:
            paper.pop("id")
            paper["authors"] = [
                {k: a[k] for k in ("name", "affiliations")} for a in paper["authors"]
            ]
        (folder / f"{name}.jsonl").write_text("".join(json.dumps(p) + "\n" for p in papers))
    return folder


def questions(more):
    """For each interface its own. People are drawn in proportion to their papers, as users are."""
    from coscout import Project

    project, rng = Project(), random.Random(1)
    people = project.authors().sort("author_id")
    people = people.filter(
        people["last_year"] > people["last_year"].max() - 3, people["papers"] > 1
    )
    titles = project.papers()["title"].drop_nulls()
    proposals = project.papers().drop_nulls("abstract").tail(PANEL)
    proposals.select("title", "abstract").with_row_index("id").write_csv("proposals.csv")
    largest = project.organisations()["organisation"].head(10).to_list()
    spare = rng.sample(people["author_id"].to_list(), 2 * PANEL + len(more))
    people = people.filter(~people["author_id"].is_in(spare))

    def question(number, file):
        one, other = people[rng.choices(range(len(people)), people["papers"], k=2)].to_dicts()
        return Question(
            one["author_id"],
            one["name"],
            other["author_id"],
            project.person(one["author_id"]).papers["paper_id"][0],
            titles[rng.randrange(len(titles))],
            file,
            spare[number : number + PANEL],
            spare[-PANEL:],
            rng.choice(largest),
        )

    return [[question(*each) for _ in range(QUESTIONS)] for each in enumerate(more)]


def by_command(features, asked):
    Path("applicants.txt").write_text("\n".join(asked.applicants), "utf-8")
    Path("reviewers.txt").write_text("\n".join(asked.reviewers), "utf-8")
    return {name: cost_of(*COSCOUT, *FEATURES[name].command(asked)) for name in features}


def in_python(features, asked):
    from coscout import Project

    project = Project()
    with watching(os.getpid()) as sizes:
        times = {
            name: median_time(partial(FEATURES[name].python, project), asked, FEATURES[name].times)
            for name in features
        }
    return times, max(sizes)


def over_http(features, asked):
    def ask(feature, question):
        path, sent = feature.http(question)
        if path.startswith("/api/"):
            client.get(path, params=sent).raise_for_status()
            return
        form = {"files": {"files": sent.read_bytes()}} if path == UPLOAD else {"data": sent}
        answer = client.post(path, **form)
        assert answer.is_redirect, answer.text
        following = answer.headers["location"]
        while (
            following.startswith("/jobs/")
            and client.get(f"{following}/progress").status_code == 200
        ):
            time.sleep(0.05)
        if following.startswith("/jobs/") and not client.get(following).is_redirect:
            sys.exit(f"The job of {path} failed.")

    offered = {name: FEATURES[name] for name in features if FEATURES[name].http}
    with served("coscout-project") as client, watching(client.pid) as sizes:
        times = {name: median_time(partial(ask, f), asked, f.times) for name, f in offered.items()}
    return times, max(sizes)


def median_time(ask, asked, times):
    seconds = []
    for question in asked[:times]:
        start = time.perf_counter()
        ask(question)
        seconds.append(time.perf_counter() - start)
    return statistics.median(seconds)


def apart(function, *arguments):
    """Call in a new process, so that one interface's memory and caches are not the next one's."""
    with ProcessPoolExecutor(1, get_context("spawn")) as pool:
        return pool.submit(function, *arguments).result()


def shown(seconds):
    if seconds is None:
        return ""
    return f"{1000 * seconds:.0f} ms" if seconds < 1 else f"{seconds:.1f} s"


def measure(corpus, features, keep):
    exports, more = apart(prepare, corpus, keep)
    print(f"\n### {f'{int(corpus):,} synthetic papers' if corpus.isdecimal() else corpus}\n")
    print_header("feature", "command", "its memory", "Python", "HTTP")
    for name in ("inspect", "build"):
        cost = cost_of(*COSCOUT, name, exports)
        print_row(name, shown(cost.seconds), f"{cost.megabytes:,.0f} MB", "", "")
    asked = apart(questions, more)
    commands = by_command(features, asked[0][0])
    python, python_peak = apart(in_python, features, asked[1])
    http, http_peak = over_http(features, asked[2])
    for name, cost in commands.items():
        warm = shown(python[name]), shown(http.get(name))
        print_row(name, shown(cost.seconds), f"{cost.megabytes:,.0f} MB", *warm)
    print_row("memory over all of these", "", "", f"{python_peak:,.0f} MB", f"{http_peak:,.0f} MB")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("corpora", nargs="*", default=CORPORA)
    parser.add_argument("--keep", type=lambda name: Path(name).absolute())
    parser.add_argument("--all", action="store_true")
    parser.add_argument("--brief", action="store_true")
    options = parser.parse_args()
    for corpus in options.corpora:
        huge = corpus.isdecimal() and int(corpus) >= HUGE and not options.all
        wanted = [n for n in FEATURES if not ((huge or options.brief) and n in WHOLE_FIELD)]
        with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
            measure(corpus, wanted, options.keep or Path(folder))
