"""From a name alone to suggestions, against a local PubMed that serves the corpus `department`.

python benchmarks/starting.py accuracy [N]   nDCG@10 beside the whole corpus's, for N staff (30)
python benchmarks/starting.py time [N]       `coscout start` at NCBI's keyless pace, for N staff (2)

The service holds the papers up to the judge's cutoff, without author ids. `time` takes those with
most papers. `accuracy` ends with status 1 if a target is missed. Both need ../shared.
"""

import random
import sys
import tempfile
import time
from collections import Counter, defaultdict
from pathlib import Path

import numpy as np
from measuring import COSCOUT, SHARED, cost_of, print_header, print_row

from coscout import Project, fetch_pubmed, find_namesakes, progress
from coscout.choices import BUDGET

sys.path += [str(Path(__file__).resolve().parents[1] / "tests"), str(SHARED / "bench")]
import services
from judge import HORIZON, load, new_partners, ranking_scores

CORPUS = SHARED / "bench" / "corpora" / "department.jsonl.xz"
CUTOFF, FEWEST_PAPERS = 2021, 5
PACE = 1.1 / 3  # seconds between requests without a key


class Department:
    """The judge's side: fixed ids, the portal's labels, and who wrote with whom later."""

    def __init__(self):
        papers = [paper for paper in load(CORPUS) if paper["year"] <= CUTOFF + HORIZON]
        self.truth = new_partners(papers, CUTOFF)
        self.ids, self.credited = {}, defaultdict(dict)
        for paper in (paper for paper in papers if paper["year"] <= CUTOFF):
            for position, author in enumerate(paper["authors"], 1):
                self.ids[paper["id"], position] = author["id"]
                if "gold" in author:
                    self.credited[author["gold"]][paper["id"], position] = author
        rows = CORPUS.with_name("department-staff.csv").read_text("utf-8").splitlines()[1:]
        self.names = {gold: name for name, gold, *_ in (row.split(",") for row in rows)}

    def partners(self, gold):
        ids = Counter(author["id"] for author in self.credited[gold].values())
        return self.truth.get(ids.most_common(1)[0][0])

    def staff(self, count):
        """A seeded draw from those with some papers by the cutoff, and a new partner after it."""
        able = sorted(g for g, its in self.credited.items() if len(its) >= FEWEST_PAPERS)
        return random.Random(1).sample([g for g in able if self.partners(g)], count)

    def people_of(self, project):
        """By byline its person, and by person the fixed id that most of their bylines have."""
        bylines = project.authorships().join(project.papers()["paper_id", "pmid"], on="paper_id")
        persons = {(p, at): who for p, at, who in bylines["pmid", "position", "author_id"].rows()}
        fixed = defaultdict(Counter)
        for byline, person in persons.items():
            fixed[person][self.ids.get(byline)] += 1
        return persons, {person: ids.most_common(1)[0][0] for person, ids in fixed.items()}

    def ndcg(self, gold, project, person, fixed):
        suggested = [fixed[each] for each in project.recommend(person)["candidate_id"]]
        return ranking_scores({gold: self.partners(gold)}, {gold: suggested})["ndcg"]


def serve(pubmed):
    pubmed.papers = services.papers_in(CORPUS, CUTOFF)
    pubmed.index()


def accuracy(count=30):
    department = Department()
    with (
        services.serving_without_pauses(services.PubMed) as pubmed,
        tempfile.TemporaryDirectory() as folder,
        progress.listening(progress.Silent()),
    ):
        serve(pubmed)
        everything = [paper.number for paper in pubmed.papers]
        whole = Project(Path(folder, "whole"))
        whole.build(fetch_pubmed(output=Path(folder, "all"), pmids=everything).folder)
        persons, fixed = department.people_of(whole)
        best = {}
        for gold in department.staff(int(count)):
            them = Counter(persons[each] for each in department.credited[gold] if each in persons)
            best[gold] = department.ndcg(gold, whole, them.most_common(1)[0][0], fixed)
        met = summarise(department, pubmed, best, ticks=True)
        summarise(department, pubmed, best, ticks=False)
    if not met:
        sys.exit("Missed a target.")


def summarise(department, pubmed, best, ticks):
    print("\nThey tick their groups.\n" if ticks else "\nNobody ticks, so the guess stands.\n")
    print_header(
        *("staff", "papers", "groups", "ticks changed", "records", "requests", "CPU s"),
        *("nDCG@10", "with the whole corpus"),
    )
    rows = []
    for gold, ndcg in best.items():
        rows.append((*start_one(department, pubmed, gold, ticks), ndcg))
        print_row(gold, *rows[-1])
    columns = np.array(rows).T
    for name, figure in ("median", np.median), ("mean", np.mean), ("most", max):
        print_row(name, *(f"{figure(column):.4g}" for column in columns))
    *_, records, requests, _, ours, theirs = columns
    drawn = np.random.default_rng(0).integers(len(rows), size=(10_000, len(rows)))
    low, high = np.percentile(ours[drawn].sum(1) / theirs[drawn].sum(1), [2.5, 97.5])
    share = ours.sum() / theirs.sum()
    print(f"{share:.0%} of the whole corpus's nDCG@10 (95% interval {low:.0%} to {high:.0%}).")
    print(f"At the keyless pace, the most requests take {PACE * max(requests):.0f} s.", flush=True)
    return share >= 0.8 and max(records) <= BUDGET


def start_one(department, pubmed, gold, ticks):
    """With `ticks`, every group is chosen that has a paper which the portal credits to them."""
    pubmed.requests.clear()
    credited, began = {pmid for pmid, _ in department.credited[gold]}, time.process_time()
    with tempfile.TemporaryDirectory() as folder:
        found, project = find_namesakes(department.names[gold]), Project(folder)
        theirs = {group for id_, group in found.papers["id", "group"].rows() if id_ in credited}
        changed = theirs ^ {*found.groups.filter("likely")["group"]} if ticks else ()
        person = project.start(found, mine=found.papers_of(theirs) if ticks else None)
        seconds = round(time.process_time() - began)
        ndcg = department.ndcg(gold, project, person, department.people_of(project)[1])
    sizes = len(credited), len(found.groups), len(changed), fetched(pubmed), len(pubmed.requests)
    return *sizes, seconds, ndcg


def fetched(pubmed):
    return sum(each["id"].count(",") + 1 for each in pubmed.asked("efetch"))


def time_taken(count=2):
    department = Department()
    staff = sorted(department.credited, key=lambda gold: -len(department.credited[gold]))
    with services.serving(services.PubMed()) as pubmed, tempfile.TemporaryDirectory() as folder:
        serve(pubmed)
        print_header("staff", "records", "requests", "too fast", "seconds to the first suggestions")
        for gold in staff[: int(count)]:
            pubmed.requests.clear()
            cost = cost_of(*COSCOUT, "start", department.names[gold], "-p", Path(folder, gold))
            sizes = fetched(pubmed), len(pubmed.requests), pubmed.too_fast
            print_row(gold, *sizes, f"{cost.seconds:.0f}")


if __name__ == "__main__":
    run = {"accuracy": accuracy, "time": time_taken}.get(sys.argv[1] if sys.argv[1:] else "")
    run(*sys.argv[2:]) if run else sys.exit(__doc__)
