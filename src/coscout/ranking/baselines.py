"""Two baselines that need no training: a random walk on recent ties, and Adamic/Adar."""

import numpy as np
import polars as pl

from coscout.arrays.csr import ALL, CSR, add, random_walks, top_k
from coscout.corpus import Corpus
from coscout.corpus.ties import tie_weights
from coscout.ranking.eligibility import Eligible
from coscout.ranking.interface import Recommender, scored_pairs
from coscout.ranking.model import Model

# Walks go on from this many people. The rest hold too little weight to change a top ten.
_FRONTIER = 400

SCORE_DIGITS = 12
"""Scores that agree so far are a tie, in whatever order their terms were added."""


class RecentWalk(Recommender):
    """T² + 0.7 T³ + 0.5 T⁴, where T holds each person's ties as shares of their sum.

    A paper adds 0.7^age / (authors - 1) to a tie.
    """

    def __init__(self, corpus: Corpus, model: Model) -> None:
        super().__init__(corpus, model)
        ages = np.maximum(corpus.now - corpus.years, 0).astype(np.float32)
        weights = tie_weights(corpus, model.max_authors, ages=ages)
        self._steps = self.coauthorship.ties(weights).normalised()

    def rate(self, eligible: Eligible, top: int | None, explain: bool) -> pl.DataFrame:
        walks = random_walks(self._steps, eligible.people, 4, _FRONTIER)
        scores = add(walks[1:], (1, 0.7, 0.5))
        return scored_pairs(eligible.people, eligible.best(scores, top or ALL))


class AdamicAdar(Recommender):
    """The sum of 1 / ln(degree) over common co-authors of all years.

    It is exact, ties included, so that another program's scores give the same suggestions.
    """

    def __init__(self, corpus: Corpus, model: Model) -> None:
        super().__init__(corpus, model)
        links = self.coauthorship.ties(tie_weights(corpus, model.max_authors)).ones()
        self._links = links.to_scipy()
        self._weighted = self._links.multiply(
            1 / np.log(np.maximum(links.sizes, 2))[:, None]
        ).tocsr()

    def rate(self, eligible: Eligible, top: int | None, explain: bool) -> pl.DataFrame:
        sums = CSR.from_scipy(self._links[eligible.people] @ self._weighted, np.float64)
        rough = sums.with_values(sums.values * eligible.admits(sums))
        least = rough.per_entry(top_k(rough, top or ALL).reduce(np.minimum))
        leading = scored_pairs(eligible.people, sums.where(rough.values >= least))
        return leading.with_columns(pl.col("score").round_sig_figs(SCORE_DIGITS))
