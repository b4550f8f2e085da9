"""How close each proposal is to each reviewer's papers.

Scores are on one scale for every proposal and panel: 1 is about what researchers get for their own
next paper, and 0 or less is no closer than the field at large.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
import polars as pl
from scipy import sparse

from coscout.advice.experts.expertise import Expertise
from coscout.advice.experts.scoring import top_indices
from coscout.arrays import Float32s, Float64s, Int32s, Int64s, Mask
from coscout.text.index import SHORT_TEXT, Index
from coscout.text.tokens import stems_of, tokenise
from coscout.text.weighting import idf

TITLE_WEIGHT = 3  # as in the index
PHRASE = 0.7  # the weight of a topic or a MeSH concept beside that of a word
MOST_TERMS = 400  # of a proposal, the heaviest
FIELD = 0.25  # how much of the field's mean is taken from each paper, as in Rocchio's method
SHRINKAGE = 2  # added to a profile's squared length, so that a single paper makes no expert
POOLED = 10  # a reviewer's nearest papers, which count 1, 1/2, 1/3 and so on
ENCODED = 30  # of a reviewer's papers, those with most credit, which the sentence model reads
OWN_WORDS = 0.15  # the usual similarity of authors to their next paper
ANY_MEANING, OWN_MEANING = 0.28, 0.58  # by the sentence model: of anyone in the field, and of them
KNOWN = 0.4  # most authors score more for their own next paper, and most others less
NEAREST = 100  # papers or more, whose authors are the candidates for a proposal
TEXTS_AT_ONCE = 200


@dataclass(frozen=True)
class Meanings:
    """A sentence model's unit vectors: those of the proposals, and of any papers on request."""

    proposals: Float32s
    papers: Callable[[Int64s], Float32s]


class Affinity:
    """Proposals and papers as TF-IDF vectors of the index's terms."""

    def __init__(self, expertise: Expertise, titles: pl.Series, texts: pl.Series) -> None:
        self.expertise, index = expertise, expertise.index
        terms = np.arange(index.postings.shape[0])
        weights = index.idf(terms) * np.where(terms < index.first_topic, 1, np.float32(PHRASE))
        papers = index.postings.T.tocsr()[: len(expertise.corpus.papers)]
        papers.data *= weights[papers.indices]
        self._papers = _unit_rows(papers)
        self._mean = self._papers.sum(axis=0) / papers.shape[0]
        starts = range(0, len(texts), TEXTS_AT_ONCE)
        parts = [(titles.slice(at, TEXTS_AT_ONCE), texts.slice(at, TEXTS_AT_ONCE)) for at in starts]
        vectors = [_vectors(index, weights, *part) for part in parts]
        self._proposals = sparse.vstack(vectors, format="csr")
        self._credit = expertise.credit.sqrt()  # what a paper is about matters more than its age

    def scores(
        self, proposals: Int64s, people: Int64s, meanings: Meanings | None = None
    ) -> Float64s:
        """Proposals by people. With `meanings`, the mean of the scores by words and by meaning."""
        scores = self._by_words(proposals, people)
        if meanings is None:
            return scores
        return (scores + self._by_meaning(meanings.proposals[proposals], people, meanings)) / 2

    def candidates(self, proposals: Int64s, allowed: Mask, top: int) -> Int64s:
        """For each proposal, the `top` allowed people with most credit in the papers nearest it."""
        found = []
        for cosines in (self._papers @ self._proposals[proposals].T).T.tocsr():
            nearest = top_indices(cosines.data, max(NEAREST, top))
            credit = self._credit[:, cosines.indices[nearest]] @ cosines.data[nearest] ** 2
            found.append(top_indices(credit * allowed, top))
        return np.unique(np.concatenate(found))

    def evidence(self, proposals: Sequence[int], people: Sequence[int]) -> pl.DataFrame:
        """For each pair: the proposal's topics that the person `knows`, and their best `papers`."""
        index, knows, best = self.expertise.index, [], []
        labels, telling = index.topics["label"], index.topics["telling"].to_numpy()
        for proposal, person in zip(proposals, people, strict=True):
            papers, credit = self._papers_of(person)
            wanted = self._proposals[[proposal]]
            shared = self._papers[papers][:, wanted.indices].toarray() * wanted.data
            closeness = shared.sum(axis=1) * credit
            best.append(papers[top_indices(closeness, 3)].tolist())
            topics, weights = wanted.indices - index.first_topic, credit @ shared
            kept = (topics >= 0) & (topics < len(labels)) & (weights > 0)
            kept[kept] = telling[topics[kept]] > 0
            topics, weights = topics[kept], weights[kept] * telling[topics[kept]]
            knows.append(labels[topics[index.top_topics(topics, weights, 4)]].to_list())
        cited = self.expertise.cite(pl.Series("papers", best, pl.List(pl.UInt32)))
        return pl.DataFrame([pl.Series("knows", knows, pl.List(pl.String)), cited])

    def _by_words(self, proposals: Int64s, people: Int64s) -> Float64s:
        """The cosine with each person's profile: the sum of their papers less FIELD of the mean."""
        credit, wanted, mean = self._credit[people], self._proposals[proposals], self._mean
        sums, taken = credit @ self._papers, FIELD * credit.sum(axis=1)
        squares = sums.power(2).sum(axis=1) - 2 * taken * (sums @ mean) + taken**2 * (mean @ mean)
        products = (wanted @ sums.T).toarray() - np.outer(wanted @ mean, taken)
        return np.asarray(products / np.sqrt(squares + SHRINKAGE) / OWN_WORDS, np.float64)

    def _by_meaning(self, wanted: Float32s, people: Int64s, meanings: Meanings) -> Float64s:
        """The weighted mean cosine of each person's nearest papers, on the scale of the words."""
        theirs = [
            papers[top_indices(credit, ENCODED)] for papers, credit in map(self._papers_of, people)
        ]
        papers = np.unique(np.concatenate(theirs)).astype(np.int64)
        cosines = np.inner(wanted, meanings.papers(papers))
        pooled = []
        for own in theirs:
            nearest = -np.sort(-cosines[:, np.searchsorted(papers, own)])[:, :POOLED]
            weights = 1 / np.arange(1, nearest.shape[1] + 1)
            pooled.append(nearest @ weights / weights.sum())
        return np.asarray((np.transpose(pooled) - ANY_MEANING) / (OWN_MEANING - ANY_MEANING))

    def _papers_of(self, person: int) -> tuple[Int32s, Float32s]:
        span = slice(*self._credit.indptr[person : person + 2])
        return self._credit.indices[span], self._credit.data[span]


def _vectors(
    index: Index, weights: Float32s, titles: pl.Series, texts: pl.Series
) -> sparse.csr_array:
    """Proposals by terms. Words that no paper has count in a vector's length, as the rarest."""
    fields = pl.select(pl.concat_list(titles.fill_null(""), texts.fill_null(""))).to_series()
    fields = fields.explode()
    # The tokens of `tokenise(fields)` in one call, padded so that none is read as a short query.
    analysed = index.analyse(" . ".join(fields) + " ." * SHORT_TEXT)
    sizes = np.diff(tokenise(fields).starts)
    field = np.repeat(np.arange(len(fields)), sizes)
    words = analysed.tokens.with_row_index("at")
    unknown = words.filter(pl.col("stem").is_null())
    unknown = unknown.with_columns(stem=stems_of(unknown["word"])).filter(pl.col("stem") != "")
    uses = pl.concat(
        [
            words.select("at", term="stem").drop_nulls(),
            analysed.topics.select("at", term=pl.col("topic") + index.first_topic),
            analysed.concepts.select("at", term=pl.col("concept") + index.first_concept),
            unknown.select("at", term=pl.col("stem").rank("dense") + len(weights) - 1),
        ],
        how="vertical_relaxed",
    )
    field, term = field[uses["at"].to_numpy()], uses["term"].to_numpy()
    counts = np.where(field % 2, 1, TITLE_WEIGHT).astype(np.float32)
    width = len(weights) + len(unknown)
    vectors = sparse.csr_array((counts, (field // 2, term)), (len(texts), width))
    rarest = idf(np.zeros(len(unknown)), index.postings.shape[1])
    vectors.data = (1 + np.log(vectors.data)) * np.r_[weights, rarest][vectors.indices]
    for row in np.split(vectors.data, vectors.indptr[1:-1]):
        row[np.argsort(-row, kind="stable")[MOST_TERMS:]] = 0
    vectors.eliminate_zeros()
    return _unit_rows(vectors)[:, : len(weights)]


def _unit_rows(matrix: sparse.csr_array) -> sparse.csr_array:
    matrix.data /= np.repeat(np.sqrt(matrix.power(2).sum(axis=1)), np.diff(matrix.indptr))
    return matrix
