"""What the people are called, and the ways in which a byline writes that."""

from dataclasses import dataclass
from functools import cache
from operator import add
from typing import Any, NamedTuple

import numpy as np
from numpy.random import Generator

from coscout.arrays import Int64s, Mask
from coscout.demo.lexicon import combine_parts, lexicon, words
from coscout.demo.sampling import weighted, zipf
from coscout.demo.teams import Field

BORN_ABROAD = 0.12
WITH_ORCID = 0.08
INITIALS_ONLY = 0.07  # of papers
NAME_VARIES = 0.15  # of authorships
MIDDLE_INITIALS = "AJMLERCSDPBGHKTWFNV"


class Written(NamedTuple):
    """Authorships as printed: "Smith, JA", "Smith, John A.", and "Smith, John A./iD" or ""."""

    short: list[str]
    full: list[str]
    orcid: list[str]


@dataclass(frozen=True)
class Names:
    """By person: a family name, a given name and a middle initial, as rows of the word lists."""

    families: list[str]
    givens: list[str]
    family: Int64s
    given: Int64s
    middle: Int64s  # -1 for none
    has_orcid: Mask

    def short(self, people: Int64s) -> list[str]:
        """Names as a cited reference has them: "Smith J"."""
        rows = zip(self.family[people].tolist(), self.given[people].tolist(), strict=True)
        return [f"{self.families[family]} {self.givens[given][0]}" for family, given in rows]

    def written(self, rng: Generator, people: Int64s, paper: Int64s) -> Written:
        """Authorships as printed. Some papers give initials alone; some bylines drop a part."""
        initials_only = (rng.random(paper.max() + 1) < INITIALS_ONLY)[paper]
        varies = rng.random(len(people)) < NAME_VARIES
        states_orcid = self.has_orcid[people] & (rng.random(len(people)) < 0.7)
        surnames = [self.families[family] for family in self.family[people].tolist()]
        givens = [self.givens[given] for given in self.given[people].tolist()]
        middles = self.middle[people].tolist()
        forms = map(_forms, givens, middles, initials_only.tolist(), varies.tolist())
        letters, forenames = zip(*forms, strict=True)
        short, full = (list(map(add, surnames, rest)) for rest in (letters, forenames))
        orcids = [""] * len(people)
        for seat in np.flatnonzero(states_orcid).tolist():
            orcids[seat] = f"{full[seat]}/{_orcid(int(people[seat]))}"
        return Written(short, full, orcids)


def name_people(rng: Generator, field: Field) -> Names:
    """Names in the tradition of each person's first country. Namesakes arise by chance."""
    traditions, countries = lexicon("names"), lexicon("places")["countries"]
    count = len(field.home_lab)
    shares = np.array([country["weight"] for country in countries], dtype=float)
    abroad = rng.random(count) < BORN_ABROAD
    born = np.where(abroad, weighted(rng, shares, count), field.labs.country[field.home_lab])
    follows = np.array([list(traditions).index(country["names"]) for country in countries])[born]
    family, given, middle = np.full((3, count), -1)
    families: list[str] = []
    givens: list[str] = []
    for number, tradition in enumerate(traditions.values()):
        people = np.flatnonzero(follows == number)
        family[people] = _pick(rng, families, *_families(rng, tradition), len(people))
        given[people] = _pick(rng, givens, *_givens(rng, tradition), len(people))
        people = people[rng.random(len(people)) < tradition.get("middle", 0)]
        middle[people] = zipf(rng, len(MIDDLE_INITIALS), len(people), flatness=6)
    return Names(families, givens, family, given, middle, rng.random(count) < WITH_ORCID)


def _families(rng: Generator, tradition: dict[str, Any]) -> tuple[list[str], list[str]]:
    parts = [tradition[part] for part in ("heads", "links", "tails") if part in tradition]
    return words(tradition["families"]), combine_parts(rng, *parts) if parts else []


def _givens(rng: Generator, tradition: dict[str, Any]) -> tuple[list[str], list[str]]:
    syllables, joint = words(tradition.get("syllables", "")), tradition.get("joint", "")
    pairs = [f"{a}{joint}{b}".title() for a in syllables for b in syllables if a != b]
    return words(tradition["given"]), pairs


def _pick(
    rng: Generator, listed: list[str], common: list[str], rare: list[str], count: int
) -> Int64s:
    """Add both kinds of name to `listed` and draw `count` rows; one in six is a common name."""
    rows = zipf(rng, len(common), count, flatness=8 if len(common) < 80 else 2)
    if rare:
        rows = np.where(rng.random(count) < 1 / 6, rows, len(common) + rng.choice(len(rare), count))
    rows += len(listed)
    listed += common + rare
    return rows


@cache
def _forms(given: str, middle: int, initials_only: bool, varies: bool) -> tuple[str, str]:
    """What follows the family name: (", JA", ", John A."), or varied, (", J", ", John")."""
    initial = MIDDLE_INITIALS[middle] if middle >= 0 and not varies else ""
    letters = "".join(part[0] for part in given.split("-")) + initial
    if initials_only:
        given = " ".join(f"{letter}." for letter in letters)
    elif varies:
        given = given.replace("-", " ")
    elif initial:
        given = f"{given} {initial}."
    return f", {letters}", f", {given}"


def _orcid(person: int) -> str:
    """An iD with a right check digit (ISO 7064 11,2), below the ranges that ORCID issues."""
    digits = f"{person + 1:015d}"
    total = 0
    for digit in digits:
        total = (total + int(digit)) * 2
    digits += "0123456789X"[(12 - total % 11) % 11]
    return "-".join(digits[start : start + 4] for start in range(0, 16, 4))
