"""Who is who: how right, and how fast.

    python benchmarks/identity.py accuracy            each corpus by a model that never saw it
    python benchmarks/identity.py speed PROJECT...    projects made by `coscout demo --papers N`
    python benchmarks/identity.py crowds              one very common name; very large teams
    python benchmarks/identity.py largest PROJECT     the largest people, for reading
    python benchmarks/identity.py matching PROJECT    lists of known and unknown names

The real corpora and their scorer are in ../shared/bench.
"""

import argparse
import json
import random
import sys
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path
from statistics import geometric_mean

import numpy as np
import polars as pl
from measuring import SHARED, print_header, print_row, watching

from coscout import Project
from coscout.corpus.storage import load_records
from coscout.identity import identify
from coscout.identity.grouping import first_rows
from coscout.identity.model.pipeline import group_by_model
from coscout.names.display import display_name
from coscout.project.manifest import Manifest
from coscout.records import merge, read
from coscout.spelling import fold_all
from coscout.text import Bags, make_bags

sys.path += [str(Path(__file__).resolve().parents[1] / "scripts"), str(SHARED / "bench")]
from labelled_bylines import b_cubed, load, unfragmented, with_initials, without_identifiers

CROWDED = 10  # full names under one family name and first initial
LARGEST = 20


def baselines(task):
    return json.loads((SHARED / "bench" / "baselines.json").read_text("utf-8"))[task]


def accuracy():
    from train_identity import CORPORA, examples_of, train

    corpora = {name: load(name) for name in (*CORPORA, "namesakes", "department")}
    examples = {name: examples_of(corpora[name], name) for name in CORPORA}
    models = {name: train(e for other, e in examples.items() if other != name) for name in CORPORA}
    models["namesakes"] = models["bone"]  # it is made of the same papers
    models["department"] = train(examples.values())  # as shipped: it is not among them

    def groups(name, change=lambda records: records):
        records, bags = change(corpora[name].records), corpora[name].bags
        return group_by_model(records, bags, model=models[name]).bylines["group"].to_numpy()

    ratios, found = [], {name: groups(name) for name in corpora if name != "alzheimer"}
    print_header("held out", "F1", "precision", "recall", "× paper's key", "× best baseline")
    for name, spec in baselines("identity").items():
        scores = b_cubed(corpora[name].person, found[name])
        errors = {rival: 1 - its["f1"] for rival, its in spec["baselines"].items()}
        ratios.append([e / (1 - scores[0]) for e in (errors["paper"], min(errors.values()))])
        print_row(name, *(f"{s:.4f}" for s in scores), *(f"{r:.1f}" for r in ratios[-1]))
    print_row(
        "geometric mean",
        "",
        "",
        "",
        *(f"{geometric_mean(r):.1f}" for r in zip(*ratios, strict=True)),
    )
    print()
    print_header("held out", "people with 20 papers", "with no fragment", "recall")
    for name in ("department", "archaeology", "song"):
        whole, people = unfragmented(corpora[name].person, found[name])
        recall = b_cubed(corpora[name].person, found[name])[2]
        print_row(name, str(people), f"{whole:.1%}", f"{recall:.4f}")
    print()
    print_header(
        "held out, initials only", "F1", "precision", "recall", "precision in crowded blocks"
    )
    for name in ("bone", "archaeology", "song"):
        group, corpus = groups(name, with_initials), corpora[name]
        crowded = b_cubed(crowded_full_names(corpus.records.authorships), group)[1]
        print_row(name, *(f"{s:.4f}" for s in (*b_cubed(corpus.person, group), crowded)))


def crowded_full_names(bylines):
    """A number for each full name in a crowded block; -1 for every other byline."""
    given = fold_all(bylines["given"]).str.replace_all(" ", "")
    names = pl.DataFrame([fold_all(bylines["family"]), given])
    full = pl.lit(bylines["given"].str.contains(r"\p{Ll}").fill_null(False))
    crowd = pl.col("given").filter("full").n_unique().over("family", pl.col("given").str.head(1))
    judged = names.with_columns(full=full).select(pl.col("full") & (crowd >= CROWDED))
    return np.where(judged.to_series(), first_rows(names), -1)


def speed(*projects):
    """Without identifiers, which would spare the model work. Memory includes the records."""
    print_header("names", "bylines", "seconds", "peak MB")
    for project in projects:
        for names in ("full", "initials"):
            with ProcessPoolExecutor(1, get_context("spawn")) as fresh:
                print_row(names, *fresh.submit(identify_stored, Path(project), names).result())


def identify_stored(project, names):
    folder = project / Manifest.read(project).parts["records"].folder
    records, bags = without_identifiers(load_records(folder)), Bags.load(folder)
    return timed(with_initials(records) if names == "initials" else records, bags)


def timed(records, bags):
    with watching(None) as sizes:
        start = time.perf_counter()
        identify(records, bags)
        return (
            f"{len(records.authorships):,}",
            f"{time.perf_counter() - start:.1f}",
            f"{max(sizes):.0f}",
        )


def crowds():
    draw = random.Random(1)
    names = ["".join(draw.choices("bdgklmnprstaeiou", k=9)).title() + ", Ann" for _ in range(6000)]

    def author(name):
        return {"name": name, "affiliations": [f"University {draw.randrange(500)}, China"]}

    def one_name(papers):
        return [
            [author(name) for name in ("Wang, Y", *draw.sample(names, 2))] for _ in range(papers)
        ]

    cases = {
        "2,000 papers by Wang, Y": one_name(2000),
        "20,000 papers by Wang, Y": one_name(20_000),
        "20 papers of 5,000 authors": [[*map(author, draw.sample(names, 5000))] for _ in range(20)],
        "2 papers of 5,000 called Wang, Y": [
            [author("Wang, Y") for _ in range(5000)] for _ in "ab"
        ],
    }
    print_header("case", "bylines", "seconds", "peak MB")
    for case, teams in cases.items():
        with tempfile.TemporaryDirectory() as folder:
            papers = [{"id": str(n), "year": 2020, "authors": team} for n, team in enumerate(teams)]
            records = merge(read([written(papers, folder)]))[0]
        print_row(case, *timed(records, make_bags(records.papers)))


def written(papers, folder):
    source = Path(folder, "papers.jsonl")
    source.write_text("".join(json.dumps(paper) + "\n" for paper in papers), "utf-8")
    return source


def largest(project):
    """With the papers that share neither a co-author nor an organisation with the rest."""
    project = Project(project)
    for author_id in project.authors().sort("papers", descending=True)["author_id"][:LARGEST]:
        who = project.person(author_id)
        print("; ".join(f"{name} ({papers})" for name, papers in who.names.rows()))
        for place, _, papers, first, last in who.organisations.rows():
            print(f"    at {place} ({papers}, {first}-{last})")
        for paper in who.papers.filter(pl.col("evidence").is_null()).iter_rows(named=True):
            print(f"    alone: {paper['name']} {paper['year']} {paper['title']}")


def matching(project):
    """In a warm process. An unknown name has a real given name and a made-up family name."""
    project, draw = Project(project), random.Random(1)
    known = [display_name(name) for name in project.authors()["name"]]

    def unknown():
        family = "".join(draw.choices("aeioulmnrst", k=8)).title()
        return f"{draw.choice(known).split()[0]} {family}"

    project.match([known[0], unknown()])
    print_header("names", "seconds")
    for count in (1000, 49_000):
        lists = {
            "known": draw.choices(known, k=count),
            "unknown": [unknown() for _ in range(count)],
        }
        for kind, names in lists.items():
            start = time.perf_counter()
            project.match(names)
            print_row(f"{count:,} {kind}", f"{time.perf_counter() - start:.2f}")


if __name__ == "__main__":
    parts = {f.__name__: f for f in (accuracy, speed, crowds, largest, matching)}
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("part", choices=parts)
    parser.add_argument("projects", nargs="*")
    arguments = parser.parse_args()
    parts[arguments.part](*arguments.projects)
