"""A small field in which people write with those near them, and real corpora with fixed ids."""

import json
import lzma
from collections import defaultdict

import numpy as np
from small import paper


def ring_field(seed=0, people=240, years=range(2010, 2019), papers_a_year=70):
    rng = np.random.default_rng(seed)
    papers = []
    for year in years:
        for _ in range(papers_a_year):
            team = rng.integers(people) + rng.normal(0, 5, rng.integers(2, 5))
            papers.append(paper(year, *sorted({f"a{round(n) % people:03}" for n in team})))
    return papers


def coauthors(papers, first, last):
    """By author id, the ids on their papers of these years, their own among them."""
    found = defaultdict(set)
    for one in papers:
        if first <= one["year"] <= last:
            ids = {author["id"] for author in one["authors"]}
            for author in ids:
                found[author] |= ids
    return dict(found)


def real_bylines(shared, name):
    """A benchmark corpus reduced to years and author ids."""
    with lzma.open(
        shared / "bench" / "corpora" / f"{name}.jsonl.xz", "rt", encoding="utf-8"
    ) as lines:
        papers = map(json.loads, lines)
        return [paper(p["year"], *(a["id"] for a in p["authors"]), id=p["id"]) for p in papers]
