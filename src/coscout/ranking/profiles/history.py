"""Publication history up to a cutoff: the arrays from which every profile is built."""

from dataclasses import dataclass

import numpy as np

from coscout.arrays import Float32s, Integers, Mask
from coscout.corpus import Corpus
from coscout.corpus.ties import DECAY
from coscout.ranking.eligibility import Coauthorship


@dataclass(frozen=True)
class History:
    corpus: Corpus
    max_authors: int | None
    coauthorship: Coauthorship
    ages: Float32s  # by paper
    activity: Float32s  # by person: the sum of 0.7^age over their papers
    idle: Float32s  # by person: the age of their latest paper
    paper: Integers  # this and the rest by authorship
    person: Integers
    first: Mask
    last: Mask

    @classmethod
    def of(cls, corpus: Corpus, max_authors: int | None) -> "History":
        coauthorship, ages = Coauthorship.of(corpus), corpus.ages
        papers_of = coauthorship.papers_of
        paper, person = (corpus.authorships[c].to_numpy() for c in ("paper", "person"))
        first = np.append(True, paper[1:] != paper[:-1])
        last = np.append(first[1:], True) & ~first
        activity = papers_of.dot(DECAY**ages)
        idle = ages[papers_of.columns[papers_of.starts[1:] - 1]]
        return cls(
            corpus, max_authors, coauthorship, ages, activity, idle, paper, person, first, last
        )

    @property
    def people(self) -> int:
        return len(self.activity)
