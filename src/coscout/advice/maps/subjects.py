"""What sets of papers are about, and what sets them apart from other papers."""

from collections.abc import Iterable
from functools import cached_property
from itertools import pairwise

import numpy as np
import polars as pl
from scipy import sparse

from coscout.advice.experts.expertise import Expertise
from coscout.arrays import Float64s, Integers, Mask

SUBJECT = 0.5  # the mention of a title, a keyword, or two uses in an abstract


class Subjects:
    """The topics that each paper is about, as against those that it mentions in passing."""

    def __init__(self, expertise: Expertise) -> None:
        self.corpus, self.index = expertise.corpus, expertise.index
        self.labels = self.index.topics["label"]

    @cached_property
    def of_papers(self) -> sparse.csr_array:
        """Papers by topics, 1 where it is a subject."""
        mentions = self.index.mentions[: len(self.corpus.papers)]
        return sparse.csr_array(mentions >= SUBJECT, dtype=np.float32)

    @cached_property
    def interest(self) -> Float64s:
        """By topic, how well it serves as a name: more if authors put it in their titles."""
        terms = self.index.first_topic + np.arange(len(self.labels))
        phrase = np.where(self.index.topics["length"].to_numpy() > 1, 1, 0.8)
        return np.asarray(self.index.keyphraseness[terms] * phrase, np.float64)

    def counts(self, papers: Mask) -> Float64s:
        """By topic, how many of these papers are about it."""
        return np.asarray(papers @ self.of_papers, np.float64)

    def papers_on(self, topic: int) -> Mask:
        """By paper, whether it is about the topic."""
        return np.asarray(self._by_topic[[topic]].toarray()[0] > 0)

    @cached_property
    def _by_topic(self) -> sparse.csr_array:
        return self.of_papers.T.tocsr()

    def best(self, scores: Float64s, top: int, topics: Integers | None = None) -> Integers:
        """The `topics`, by default all, with the highest positive scores, less repetitive ones."""
        first = np.argsort(-scores, kind="stable")[: min(6 * top, int((scores > 0).sum()))]
        found = first if topics is None else topics[first]
        return found[self.index.top_topics(found, scores[first], top)]

    def distinctive(self, sets: sparse.csr_array, usual: Mask, top: int) -> list[Integers]:
        """For each row of weights on papers, the topics that mark it off from the `usual` papers.

        A topic scores p·ln(p/q), with p its share in the row and q its usual share. Its heaviest
        paper counts little, since one paper makes no subject.
        """
        shares = (self.counts(usual) + 0.5) / (usual.sum() + 1)
        chosen = []
        for start, stop in pairwise(sets.indptr):
            weights = sets.data[start:stop] / sets.data[start:stop].sum()
            rows = self.of_papers[sets.indices[start:stop]].tocoo()
            topics, at = np.unique(rows.col, return_inverse=True)
            own, heaviest = np.bincount(at, weights[rows.row]), np.zeros(len(topics))
            np.maximum.at(heaviest, at, weights[rows.row])
            own = own - 0.9 * heaviest
            lift = np.log(np.maximum(own / shares[topics], 1.02))
            chosen.append(self.best(own * lift * self.interest[topics], top, topics))
        return chosen

    def named(self, lists: Iterable[Integers]) -> pl.Series:
        labels = [self.labels.gather(topics).to_list() for topics in lists]
        return pl.Series("topics", labels, pl.List(pl.String))
