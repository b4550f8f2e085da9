"""What people know: their papers' topics and terms, weighted by recency and place in the byline."""

from functools import cached_property
from itertools import accumulate
from pathlib import Path

import numpy as np
import polars as pl
from numpy.typing import ArrayLike
from scipy import sparse

from coscout.arrays import Float32s, Float64s, Int32s, Int64s, Integers
from coscout.arrays.lists import as_lists
from coscout.corpus import Corpus
from coscout.text.index import Index
from coscout.text.search import Query, cosine

DECAY = 0.85  # what is left of a paper's weight after a year
MIDDLE = 0.7  # a middle author's part, the first and the last having 1
CROWD = 10  # beyond this many authors, the middle ones share that many parts
SHARPNESS = 3  # so that many passing mentions do not outweigh a few papers on the very subject
CLOSE = 0.25  # the cosine at which a paper has a relevance of 1
DIRICHLET_PRIOR = 1000  # words of the field added to a person's own, about five papers' worth
LIKELIHOOD = 6  # the weight of `query_likelihood`
FEW_TERMS = 40  # for a text of so many terms, `query_likelihood` counts half
SLIGHT = dict.fromkeys(
    ("editorial", "letter", "comment", "news", "news item", "interview"), 0.15
) | {
    "book review": 0.15,
    "note": 0.5,
    "meeting abstract": 0.5,
}
CITATION = ("title", "year", "doi", "pmid", "paper_id")


class Expertise:
    """A corpus together with the index of its papers."""

    def __init__(self, corpus: Corpus, folder: Path) -> None:
        self.corpus = corpus
        self.index = Index(folder)

    @cached_property
    def credit(self) -> sparse.csr_array:
        """People by papers: DECAY^age, times the paper's substance and the author's part in it."""
        corpus = self.corpus
        person, paper, position = (
            corpus.authorships[name].cast(pl.Int32).to_numpy()
            for name in ("person", "paper", "position")
        )
        size = corpus.papers["size"].to_numpy()[paper]
        middle = MIDDLE * np.minimum(1, CROWD / size)
        part = np.where((position == 1) | (position >= size), 1, middle)
        weights = (part * (self.recency * self.substance)[paper]).astype(np.float32)
        return sparse.csr_array((weights, (person, paper)), (len(corpus.ids), len(corpus.papers)))

    @cached_property
    def recency(self) -> Float32s:
        """By paper: DECAY^age."""
        recency: Float32s = (DECAY**self.corpus.ages).astype(np.float32)
        return recency

    @cached_property
    def substance(self) -> Float32s:
        """By paper: 1 for research, and less for a letter, an editorial or the like."""
        kind = pl.element().replace_strict(SLIGHT, default=1, return_dtype=pl.Float32)
        return self.corpus.papers["types"].list.eval(kind).list.min().fill_null(1).to_numpy()

    def relevance(self, query: Query) -> Float32s:
        """By paper: how well it matches the best of the needs, or else the text as a whole.

        A paper on the very subject has about a half, whatever the question.
        """
        if query.needs:
            found = np.max([need.match for need in query.needs], axis=0)
        else:
            found = (cosine(self.index, query) / CLOSE) ** SHARPNESS
        return np.asarray(found[: len(self.corpus.papers)], np.float32)

    def query_likelihood(self, query: Query, people: Int64s) -> Float64s:
        """How much likelier than the field each person is to use the text's terms, as a factor.

        It is exp(LIKELIHOOD * the mean log likelihood ratio), with Dirichlet smoothing. Unlike
        relevance it rewards having written on all of the text, if in different papers.
        """
        theirs = self._credit_of(people)
        usual = query.postings.sum(axis=1) / self.index.lengths.sum()
        used = (query.postings @ theirs.T).toarray().astype(np.float64)
        lengths = theirs @ self.index.lengths
        ratios = (used / usual[:, None] + DIRICHLET_PRIOR) / (lengths + DIRICHLET_PRIOR)
        logs = (query.weights[:, None] * np.log(ratios)).sum(axis=0)
        return np.asarray(np.exp(LIKELIHOOD * logs / (query.weights.sum() + FEW_TERMS)))

    def topics(self, person: int, top: int = 10) -> pl.DataFrame:
        """A person's main topics: topic, papers, and weight (1 for the first)."""
        return self._main_topics(
            self._profiles(np.array([person])), self.corpus.papers_by(person), top
        )

    def topics_of_papers(self, papers: Integers, top: int = 10) -> pl.DataFrame:
        """`topics` for any set of papers, such as a cluster on a map."""
        profile = (
            sparse.csr_array(np.ones((1, len(papers)), np.float32)) @ self.index.mentions[papers]
        )
        profile.data *= self._interest[profile.indices]
        return self._main_topics(profile, papers, top)

    def _main_topics(self, profile: sparse.csr_array, papers: Integers, top: int) -> pl.DataFrame:
        profile.eliminate_zeros()
        profile.sort_indices()
        order = self.index.top_topics(profile.indices, profile.data, top)
        topics, weights = profile.indices[order], profile.data[order].astype(np.float64)
        counts = [
            np.isin(self.index.papers_with(self.index.first_topic + topic)[0], papers).sum()
            for topic in topics
        ]
        return pl.DataFrame(
            {
                "topic": self.index.topics["label"][topics],
                "papers": pl.Series(counts, dtype=pl.UInt32),
                "weight": weights / weights.max(initial=1e-30),
            }
        )

    def compare(self, persons: ArrayLike, candidates: ArrayLike, top: int = 3) -> pl.DataFrame:
        """For each pair: `shared` topics, and those that the candidate `brings`, strongest first.

        A topic is brought if no paper of the person is about it or a synonym, and if none of that
        person's earlier candidates brings it.
        """
        from coscout.advice.experts.topic_overlap import compare_profiles

        pairs = np.stack([np.asarray(side, np.int64).ravel() for side in (persons, candidates)])
        people, rows = np.unique(pairs, return_inverse=True)
        signatures, synonyms = (self.index.topics[c].to_numpy() for c in ("signature", "synonyms"))
        ours, theirs = rows.reshape(2, -1)
        found = compare_profiles(self._profiles(people), signatures, synonyms, ours, theirs, top)
        return pl.DataFrame({"shared": self._labels(found[0]), "brings": self._labels(found[1])})

    def best_papers(self, people: ArrayLike, relevance: Float32s, top: int = 3) -> pl.Series:
        """Each person's papers that add most to `credit @ relevance`, less negligible ones."""
        theirs = self.credit[np.asarray(people, np.int64)]
        lists = []
        for start, stop in zip(theirs.indptr[:-1], theirs.indptr[1:], strict=True):
            papers = theirs.indices[start:stop]
            # The root lets what a paper is about count for more than its age.
            weights = np.sqrt(theirs.data[start:stop]) * relevance[papers]
            order = np.lexsort((-papers, -weights))[:top]
            lists.append(papers[order[weights[order] > 0.05 * weights.max(initial=0)]].tolist())
        return pl.Series("papers", lists, pl.List(pl.UInt32))

    def cite(self, papers: pl.Series) -> pl.Series:
        """Lists of paper numbers as lists of structs with the fields of `CITATION`."""
        lists = papers.to_list()
        numbers = pl.Series([paper for some in lists for paper in some], dtype=pl.UInt32)
        cited = self.corpus.papers[CITATION][numbers].to_struct(papers.name)
        ends = accumulate(map(len, lists))
        parts = [cited[end - len(some) : end] for some, end in zip(lists, ends, strict=True)]
        return pl.Series(papers.name, parts, pl.List(cited.dtype))

    def _profiles(self, people: Int64s) -> sparse.csr_array:
        """People by topics: the root of credit times mention, times the topic's interest.

        The root lets a long line of work outweigh the latest paper.
        """
        profiles = self._credit_of(people).sqrt() @ self.index.mentions
        profiles.data *= self._interest[profiles.indices]
        return profiles

    def _credit_of(self, people: Int64s) -> sparse.csr_array:
        """Their rows of `credit`, as wide as the index, of which a cut corpus has only a part."""
        theirs = self.credit[people]
        theirs.resize(len(people), len(self.index.lengths))
        return theirs

    @cached_property
    def _interest(self) -> Float32s:
        """By topic: more if it is rare, often a paper's subject, and telling."""
        terms = self.index.first_topic + np.arange(len(self.index.topics))
        telling = self.index.topics["telling"].to_numpy()
        interest = self.index.idf(terms) * np.sqrt(self.index.keyphraseness[terms]) * telling
        return np.asarray(interest, np.float32)

    def _labels(self, topics: Int32s) -> pl.Series:
        """Rows of topic numbers, padded with -1, as lists of labels."""
        return as_lists(self.index.topics["label"].gather(topics[topics >= 0]), topics >= 0)
