"""Train the network from which every project's ranker starts, and write it into the package.

    python scripts/train_ranker.py

Each corpus is cut at its benchmark cutoff as it is read, so nothing later can reach the model.
"""

import json
import lzma
import tempfile
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from coscout.corpus import Corpus, from_own_ids
from coscout.corpus.ties import MAX_AUTHORS
from coscout.models.listwise import Lists, Schedule, Scorer, fit
from coscout.ranking import Model
from coscout.ranking.examples import Examples, gather_examples
from coscout.ranking.training import SHIPPED, ranked_lists, ranker_model
from coscout.records import merge, read

BENCH = Path(__file__).resolve().parents[2] / "shared" / "bench"
SCHEDULE = Schedule(rate=0.003, epochs=4, decay=1.5)
SHORT_YEARS = 5

Paper = dict[str, Any]


def benchmarks() -> dict[str, Any]:
    """By corpus: its cutoff and its baselines' scores."""
    return dict(json.loads((BENCH / "baselines.json").read_text("utf-8"))["ranking"])


def papers_of(name: str, last_year: int) -> list[Paper]:
    with lzma.open(BENCH / "corpora" / f"{name}.jsonl.xz", "rt", encoding="utf-8") as lines:
        return [paper for paper in map(json.loads, lines) if paper["year"] <= last_year]


def corpus_of(papers: Iterable[Paper]) -> Corpus:
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "papers.jsonl")
        path.write_text("".join(json.dumps(paper) + "\n" for paper in papers), encoding="utf-8")
        return from_own_ids(merge(read([path]))[0])


def examples_of(papers: list[Paper]) -> list[Examples]:
    """From the whole corpus, and from a short export of it that lacks references, as many do."""
    start = max(paper["year"] for paper in papers) - SHORT_YEARS
    short = [paper | {"references": []} for paper in papers if paper["year"] > start]
    found = (
        gather_examples(corpus_of(papers), MAX_AUTHORS, authors=20_000),
        gather_examples(corpus_of(short), MAX_AUTHORS, authors=4_000),
    )
    return [examples for examples in found if examples is not None]


def starting_model(examples: list[Examples]) -> Model:
    lists = Lists.joined([ranked_lists(some) for some in examples])
    scorer = fit(Scorer.untrained(lists.features[::5]), lists, SCHEDULE)
    description = "The network from which every ranker starts."
    return ranker_model(scorer, examples[0].names, description, MAX_AUTHORS)


if __name__ == "__main__":
    pasts = (papers_of(name, spec["cutoff"]) for name, spec in benchmarks().items())
    starting_model([some for papers in pasts for some in examples_of(papers)]).save(SHIPPED)
