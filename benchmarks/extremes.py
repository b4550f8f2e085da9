"""Whether one extreme in an ordinary field blows up the time or memory of any command.

    python benchmarks/extremes.py

Each case is added to 10,000 synthetic papers, and the questions are about its own people.
"""

import contextlib
import json
import random
import tempfile
from pathlib import Path

from measuring import COSCOUT, cost_of, print_header, print_row

from coscout import Project
from coscout.demo import write_field

PAPERS = 10_000
HUB = {"name": "Hubbard, Helena", "affiliations": ["Dept Cardiol, Larchmere Univ, Leeds, England"]}


def cases(names, titles, rng):
    """For each extreme, its papers."""

    def paper(*authors):
        title = f"{rng.choice(titles)} {rng.random()}"
        return {"year": rng.randint(2005, 2013), "title": title, "authors": list(authors)}

    def others(count):
        return [{"name": name} for name in rng.sample(names, count)]

    def wang():
        place = f"Dept Med, Univ {rng.randrange(300)}, Beijing, Peoples R China"
        return {"name": "Wang, Y.", "affiliations": [place]}

    few = [paper(HUB, *others(3)) for _ in range(3)]
    return {
        "none": few,
        "5 papers of 5,000 authors": few + [paper(HUB, *others(5000)) for _ in range(5)],
        "an author of 5,000 papers": [paper(HUB | {"id": "hub"}, *others(5)) for _ in range(5000)],
        "20,000 bylines of one name": few + [paper(wang(), *others(2)) for _ in range(20_000)],
    }


def commands(hub):
    return {
        "build": ["build", "field", "extreme.jsonl"],
        "search": ["authors", "search", "wang y"],
        "show": ["authors", "show", hub],
        "review": ["authors", "review"],
        "recommend": ["recommend", hub],
        "team": ["team", "heart failure", "--lead", hub],
        "conflicts": ["conflicts", "--applicants", "hub.txt", "--reviewers", "panel.txt"],
        "--all": ["recommend", "--all", "--output", "all.parquet"],
        "study": ["study", "--output", "study"],
    }


def main():
    field = Project("ordinary").build(*write_field("field", PAPERS, 1))
    names, titles = field.authors()["name"].to_list(), field.papers()["title"].to_list()
    print_header("extreme", *commands(""), "most memory")
    for number, (case, papers) in enumerate(cases(names, titles, random.Random(1)).items()):
        Path("extreme.jsonl").write_text("\n".join(map(json.dumps, papers)), "utf-8")
        project = Project(f"project-{number}")
        costs = [cost_of(*COSCOUT, *commands("")["build"], "--project", project.path)]
        people = project.authors().sort("papers", descending=True)
        hub = people.filter(name=HUB["name"])["author_id"][0]
        Path("hub.txt").write_text(hub)
        Path("panel.txt").write_text("\n".join(people["author_id"][:100]))
        for words in list(commands(hub).values())[1:]:
            costs.append(cost_of(*COSCOUT, *words, "--project", project.path))
        most = max(cost.megabytes for cost in costs)
        print_row(case, *(f"{cost.seconds:.1f} s" for cost in costs), f"{most:,.0f} MB")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
        main()
