"""Titles, abstracts and keywords that follow the interests of a paper's labs."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numpy.random import Generator

from coscout.arrays import Int64s
from coscout.arrays.lists import offsets
from coscout.demo.labs import NICHES_PER_TOPIC, Labs
from coscout.demo.lexicon import combine_parts, lexicon
from coscout.demo.sampling import zipf

LOYALTY = 0.6  # how often a lab writes about its favourite
NUMBERS = {
    "count": (40, 3000),
    "few": (2, 10),
    "months": (6, 61),
    "age": (52, 79),
    "share": (31, 90),
}


class Prose(NamedTuple):
    title: str
    abstract: str
    keywords: list[str]


class Writer:
    """Fills the forms of prose.toml with the phrases of topics.toml."""

    def __init__(self, rng: Generator, labs: Labs) -> None:
        self._rng = rng
        self._topic = labs.topic
        forms, topics = lexicon("prose"), lexicon("topics")["topics"]
        self._phrases = {kind: listed.split("|") for kind, listed in forms["phrases"].items()}
        self._phrases |= {
            kind: combine_parts(rng, *parts) for kind, parts in forms["coinages"].items()
        }
        self._favourite = {
            kind: zipf(rng, len(self._phrases[kind]), len(labs), flatness=50)
            for kind in forms["coinages"]
        }
        self._bounds = {}
        for kind in ("subjects", "approaches", "outcomes"):
            by_topic = [topic[kind].split("|") for topic in topics]
            self._phrases[kind] = [phrase for phrases in by_topic for phrase in phrases]
            self._bounds[kind] = offsets(np.array([len(phrases) for phrases in by_topic]))
            self._favourite[kind] = rng.integers(0, 60, len(labs))
        self._favourite["subjects"] = labs.niche % NICHES_PER_TOPIC

    def write(self, lab: Int64s, partner: Int64s) -> Iterator[Prose]:
        """The text of one paper for each leading lab and its partner, which may be itself."""
        forms = lexicon("prose")
        blanks = self._blanks(lab, partner)
        titles = self._any(forms["titles"], len(lab))
        abstracts = zip(*(self._any(s, len(lab)) for s in forms["sentences"]), strict=True)
        rows = zip(*blanks.values(), strict=True)
        for form, sentences, row in zip(titles, abstracts, rows, strict=True):
            filled = dict(zip(blanks, row, strict=True))
            title = form.format_map(filled)
            keywords = (filled[key] for key in ("subject", "approach", "outcome", "borrowed"))
            yield Prose(
                title[0].upper() + title[1:],
                " ".join(sentences).format_map(filled),
                list(dict.fromkeys(keywords)),
            )

    def _blanks(self, lab: Int64s, partner: Int64s) -> dict[str, list[str]]:
        count = len(lab)
        approach, outcome = self._choice("approaches", lab), self._choice("outcomes", lab)
        other = self._rng.integers(1, 3, count)
        borrowed = np.where(
            self._topic[partner] == self._topic[lab],
            approach + other + 2,
            self._choice("approaches", partner),
        )
        blanks = {
            "subject": self._of_topic("subjects", lab, self._choice("subjects", lab)),
            "approach": self._of_topic("approaches", lab, approach),
            "rival": self._of_topic("approaches", lab, approach + other),
            "borrowed": self._of_topic("approaches", partner, borrowed),
            "outcome": self._of_topic("outcomes", lab, outcome),
            "second_outcome": self._of_topic("outcomes", lab, outcome + other),
            "second_marker": self._coined("marker", partner, loyalty=0),
        }
        for kind in lexicon("prose")["coinages"]:
            blanks[kind] = self._coined(kind, lab, LOYALTY)
        for kind in lexicon("prose")["phrases"]:
            blanks[kind] = self._at(kind, zipf(self._rng, len(self._phrases[kind]), count, 4))
        factor = zipf(self._rng, len(self._phrases["factor"]), count, 4)
        for kind in ("factor", "second_factor", "third_factor"):
            blanks[kind] = self._at("factor", factor % len(self._phrases["factor"]))
            factor = factor + self._rng.integers(1, 20, count)
        for kind, (low, high) in NUMBERS.items():
            blanks[kind] = list(map(str, self._rng.integers(low, high, count).tolist()))
        return blanks

    def _choice(self, kind: str, lab: Int64s) -> Int64s:
        loyal = self._rng.random(len(lab)) < LOYALTY
        return np.where(loyal, self._favourite[kind][lab], self._rng.integers(0, 60, len(lab)))

    def _of_topic(self, kind: str, lab: Int64s, choice: Int64s) -> list[str]:
        first, end = self._bounds[kind][self._topic[lab]], self._bounds[kind][self._topic[lab] + 1]
        return self._at(kind, first + choice % (end - first))

    def _coined(self, kind: str, lab: Int64s, loyalty: float) -> list[str]:
        loyal = self._rng.random(len(lab)) < loyalty
        stray = zipf(self._rng, len(self._phrases[kind]), len(lab), flatness=20)
        return self._at(kind, np.where(loyal, self._favourite[kind][lab], stray))

    def _at(self, kind: str, rows: Int64s) -> list[str]:
        phrases = self._phrases[kind]
        return [phrases[row] for row in rows.tolist()]

    def _any(self, forms: list[str], count: int) -> list[str]:
        return [forms[row] for row in self._rng.integers(0, len(forms), count).tolist()]
