"""Where each paper appears, and which earlier works it cites."""

from itertools import pairwise

import numpy as np
from numpy.random import Generator

from coscout.arrays import Int64s
from coscout.demo.careers import FIRST_YEAR, LAST_YEAR
from coscout.demo.lexicon import lexicon
from coscout.demo.names import Names
from coscout.demo.sampling import Urn, owners, weighted, zipf
from coscout.demo.teams import Field

OLDEST = FIRST_YEAR - 20
YEARS = LAST_YEAR - OLDEST + 1
MEAN_REFERENCES = 22
# Where a cited work comes from: the paper's own lab, its niche, its topic.
SOURCES = np.array([0.15, 0.55, 0.30])


def doi(work: int) -> str:
    """No registrant has the prefix 10.0000."""
    return f"10.0000/synthetic.{work + 1}"


class Literature:
    """The field's papers, followed by half as many older works that are only cited."""

    def __init__(self, rng: Generator, field: Field, names: Names) -> None:
        self._rng = rng
        labs, older = field.labs, len(field.year) // 2 + 200
        heads = weighted(rng, labs.productivity, older)
        self._lab = np.concatenate([field.leading_lab, heads])
        self._year = np.concatenate([field.year, FIRST_YEAR - 1 - zipf(rng, 20, older)])
        works = np.arange(len(self._lab))
        fame = rng.lognormal(0, 1.3, len(works))
        self._groups = [np.arange(len(labs)), labs.niche, labs.topic]
        self._urns = [
            Urn(works, group[self._lab] * YEARS + self._year - OLDEST, fame)
            for group in self._groups
        ]
        self._journals, self._journal = _place_in_journals(rng, labs.topic[self._lab])
        self._page = rng.integers(1, 2400, len(works))
        authors = np.concatenate([field.person[field.bounds[:-1]], heads])
        citations: list[str] = []
        for part in np.array_split(works, len(works) // 10_000 + 1):
            citations += self._cite(part, names.short(authors[part]))
        alphabetical = np.argsort(np.array(citations, dtype=object))
        self._citations = np.array(citations, dtype=object)[alphabetical]
        self._rank = np.argsort(alphabetical)

    def sources(self, works: Int64s) -> list[tuple[str, int, int, int]]:
        """The journal, year, volume and first page of each work."""
        rows = np.column_stack([self._journal[works], self._year[works], self._page[works]])
        return [
            (self._journals[journal], year, year - OLDEST + 1 + journal % 30, page)
            for journal, year, page in rows.tolist()
        ]

    def references(self, papers: Int64s) -> list[list[str]]:
        """Each paper's cited references, all from earlier years, in alphabetical order."""
        counts = self._rng.negative_binomial(5, 5 / (5 + MEAN_REFERENCES), len(papers))
        citing = papers[owners(counts)]
        source = weighted(self._rng, SOURCES, len(citing))
        cited = np.empty_like(citing)
        for number, (group, urn) in enumerate(zip(self._groups, self._urns, strict=True)):
            paper = citing[source == number]
            earlier = self._year[paper] - OLDEST
            cited[source == number] = urn.draw(self._rng, group[self._lab[paper]] * YEARS, earlier)
        works = len(self._rank)
        pairs = np.unique((citing * works + self._rank[cited])[cited >= 0])
        citations = self._citations[pairs % works].tolist()
        bounds = [*np.searchsorted(pairs, papers * works).tolist(), len(pairs)]
        return [citations[first:end] for first, end in pairwise(bounds)]

    def _cite(self, works: Int64s, authors: list[str]) -> list[str]:
        rows = zip(works.tolist(), authors, self.sources(works), strict=True)
        short = {journal: _abbreviate(journal) for journal in self._journals}
        return [
            f"{author}, {year}, {short[journal]}, V{volume}, P{page}, DOI {doi(work)}"
            for work, author, (journal, year, volume, page) in rows
        ]


def _place_in_journals(rng: Generator, topic: Int64s) -> tuple[list[str], Int64s]:
    """The journals, and one for each work: of its topic, or for one in four a general one."""
    forms, topics = lexicon("prose"), lexicon("topics")["topics"]
    scopes = [*(each["journal"] for each in topics), forms["general_journal"]]
    journals = [form.format(scope) for scope in scopes for form in forms["journals"]]
    scope = np.where(rng.random(len(topic)) < 0.25, len(topics), topic)
    return journals, scope * len(forms["journals"]) + zipf(rng, len(forms["journals"]), len(topic))


def _abbreviate(journal: str) -> str:
    short = lexicon("prose")["abbreviations"]
    return " ".join(filter(None, (short.get(word, word) for word in journal.split())))
