"""How well `assign` scores, and how fast it is.

    python benchmarks/assignment.py scores [CORPUS...] [--model NAME]
    python benchmarks/assignment.py speed PROJECT

`scores` indexes six years of a corpus and draws a panel of authors. Their later papers stand for
proposals that they know, and each other's for proposals of the same field that they may not know.
`speed` writes a round of 1,000 of a project's abstracts, with their authors as the applicants, and
its 300 most prolific people as the panel.
"""

import argparse
import tempfile
from pathlib import Path

import numpy as np
import polars as pl
from measuring import COSCOUT, SHARED, cost_of, print_header, print_row

from coscout import Project
from coscout.advice import Expertise
from coscout.advice.assignment.affinity import KNOWN, Affinity, Meanings
from coscout.advice.assignment.sentences import SentenceModel, passages
from coscout.corpus import from_own_ids
from coscout.records import Records, merge, read
from coscout.text.indexing import build_index
from coscout.text.tokens import tokenise_papers

CUTOFFS = {"acl": 2019, "archaeology": 2019, "department": 2021}
PANEL, OWN, LEAST_PAPERS = 60, 4, 5


def years(records, first, last):
    """The papers of some years, numbered from 0."""
    start, stop = np.searchsorted(records.papers["year"], [first, last + 1]).tolist()
    bylines = records.authorships.filter(pl.col("paper").is_between(start, stop - 1))
    bylines = bylines.with_columns(pl.col("paper") - start)
    return Records(records.papers[start:stop], bylines, records.affiliations.clear())


def panel_and_proposals(corpus, later):
    """People, later papers, and by paper and person whether they wrote it."""
    known = corpus.people.with_row_index("person").filter(pl.col("papers") >= LEAST_PAPERS)
    readable = later.papers["abstract"].str.len_chars().gt(200).arg_true().implode()
    wrote = later.authorships.filter(pl.col("paper").is_in(readable)).join(
        known.select("person", own_id="author_id"), on="own_id", maintain_order="left"
    )
    people = wrote["person"].unique().sort().sample(PANEL, seed=0).to_numpy()
    wrote = wrote.filter(pl.col("person").is_in(people)).select("paper", "person")
    papers = wrote.group_by("person").head(OWN)["paper"].unique().sort()
    pairs = set(wrote.rows())
    own = np.array([[(paper, person) in pairs for person in people] for paper in papers])
    return people, later.papers[papers], own


def figures(scores, own):
    def misordered(scores, own):
        return np.mean([(s[o][:, None] < s[~o]).mean() for s, o in zip(scores, own, strict=True)])

    return (
        f"{misordered(scores, own):.3f}",
        f"{misordered(scores.T, own.T):.3f}",
        f"{np.median(scores[own]):.2f}",
        f"{np.median(scores[~own]):.2f}",
        f"{(scores[own] < KNOWN).mean():.0%}",
        f"{(scores[~own] < KNOWN).mean():.0%}",
    )


def score(options):
    misordered = "reviewers misordered", "proposals misordered"
    print_header("", *misordered, "median: author", "other", f"below {KNOWN}: author", "other")
    for name in options.corpora or CUTOFFS:
        records = merge(read([SHARED / "bench/corpora" / f"{name}.jsonl.xz"]))[0]
        cutoff = CUTOFFS[name]
        past, later = years(records, cutoff - 5, cutoff), years(records, cutoff + 1, cutoff + 3)
        with tempfile.TemporaryDirectory() as folder:
            build_index(tokenise_papers(past.papers), Path(folder))
            expertise = Expertise(from_own_ids(past), Path(folder))
            people, proposals, own = panel_and_proposals(expertise.corpus, later)
            affinity = Affinity(expertise, proposals["title"], proposals["abstract"])
            every = np.arange(len(proposals))
            print_row(name, *figures(affinity.scores(every, people), own))
            if options.model:
                model = SentenceModel(options.model)

                def encoded(papers, model=model, past=past):
                    return model.vectors(passages(past.papers[papers]), "papers")

                meanings = Meanings(model.vectors(passages(proposals), "proposals"), encoded)
                scores = affinity.scores(every, people, meanings)
                print_row(f"{name}, with the model", *figures(scores, own))


def write_round(folder, project, proposals=1000, reviewers=300):
    bylines = project.authorships().filter(pl.col("position") <= 3)
    applicants = bylines.group_by("paper_id").agg(applicants=pl.col("name").str.join("; "))
    papers = project.papers().drop_nulls("abstract").sample(proposals, seed=0)
    papers = papers.join(applicants, on="paper_id", maintain_order="left")
    papers.select("title", "abstract", "applicants", id="paper_id").write_csv(folder / "round.csv")
    panel = project.authors().sort("papers", "author_id", descending=True).head(reviewers)
    panel.select("name", "author_id").write_csv(folder / "panel.csv")


def speed(options):
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        write_round(folder, Project(options.project))
        command = [*COSCOUT, "assign", folder / "round.csv", "--project", options.project]
        command += ["--output", folder / "seats.xlsx"]
        panel = ["--reviewers", folder / "panel.csv"]
        print_header("1,000 proposals", "seconds", "MB")
        for title, more in {
            "300 reviewers": panel,
            "no two from one organisation": [*panel, "--distinct-organisations"],
            "the whole corpus": [],
        }.items():
            cost = cost_of(*command, *more)
            print_row(title, f"{cost.seconds:.1f}", f"{cost.megabytes:.0f}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    tasks = parser.add_subparsers(required=True)
    scoring = tasks.add_parser("scores")
    scoring.add_argument("corpora", nargs="*")
    scoring.add_argument("--model")
    scoring.set_defaults(run=score)
    timing = tasks.add_parser("speed")
    timing.add_argument("project")
    timing.set_defaults(run=speed)
    arguments = parser.parse_args()
    arguments.run(arguments)
