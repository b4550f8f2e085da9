"""What sets of papers are about, and what sets them apart from other papers."""

from collections.abc import Iterable
from functools import cached_property
from itertools import pairwise

import numpy as np
import polars as pl
from scipy import sparse

from coscout.advice.experts.expertise import Expertise
from coscout.arrays import Float64s, Integers, Mask
from coscout.text import idf

SUBJECT = 0.5  # the mention of a title, a keyword, or two uses in an abstract


class Subjects:
    """The topics that each paper is about, as against those that it mentions in passing."""

    def __init__(self, expertise: Expertise) -> None:
        self.corpus, self.index = expertise.corpus, expertise.index
        self.labels = self.index.topics["label"]

    @cached_property
    def of_papers(self) -> sparse.csr_array:
        """Papers by topics, 1 where it is a subject. Synonyms count under the commonest of them."""
        about = (self.index.mentions[: len(self.corpus.papers)] >= SUBJECT).tocoo()
        uses = np.bincount(about.col, minlength=len(self.labels))
        topics = self.index.topics.select("synonyms", uses=uses).with_row_index()
        commonest = pl.col("index").get(pl.col("uses").arg_max()).over("synonyms")
        columns = topics.select(commonest).to_series().to_numpy()[about.col]
        entries = np.ones(len(columns), np.float32), (about.row, columns)
        return sparse.csr_array(entries, shape=about.shape).minimum(1)

    @cached_property
    def interest(self) -> Float64s:
        """By topic, how well it serves as a name: it tells something, and titles have it."""
        terms = self.index.first_topic + np.arange(len(self.labels))
        telling = self.index.topics["telling"].to_numpy()
        return np.asarray(np.sqrt(self.index.keyphraseness[terms]) * telling, np.float64)

    @cached_property
    def weights(self) -> Float64s:
        """By topic, its `interest` times its rarity in the field."""
        in_field = self.corpus.in_field
        return idf(self.counts(in_field), int(in_field.sum())) * self.interest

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

    def distinctive(
        self, sets: sparse.csr_array, usual: Mask, top: int, factors: sparse.csr_array | None = None
    ) -> list[Integers]:
        """For each row of weights on papers, the topics that mark it off from the `usual` papers.

        A topic scores p·ln²(p/q), with p its share in the row and q its usual share. Its heaviest
        paper counts little, since one paper makes no subject.
        `factors`, rows by topics, scale the scores.
        """
        shares = (self.counts(usual) + 0.5) / (usual.sum() + 1)
        chosen = []
        for row, (start, stop) in enumerate(pairwise(sets.indptr)):
            weights = sets.data[start:stop] / sets.data[start:stop].sum()
            rows = self.of_papers[sets.indices[start:stop]].tocoo()
            topics, at = np.unique(rows.col, return_inverse=True)
            heaviest = np.zeros(len(topics))
            np.maximum.at(heaviest, at, weights[rows.row])
            own = np.bincount(at, weights[rows.row]) - 0.9 * heaviest
            lift = np.log(np.maximum(own / shares[topics], 1.05)) ** 2
            if factors is not None:
                lift *= factors[[row]].toarray()[0, topics]
            chosen.append(self.best(own * lift * self.interest[topics], top, topics))
        return chosen

    def named(self, lists: Iterable[Integers]) -> pl.Series:
        labels = [self.labels.gather(topics).to_list() for topics in lists]
        return pl.Series("topics", labels, pl.List(pl.String))
