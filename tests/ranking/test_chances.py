import numpy as np
import pytest
from fields import ring_field
from placed_field import placed_field
from small import corpus_of

from coscout import ranking

CUTOFF = 2015


def stated_and_true(papers, model, top):
    """Of the field's `top` likeliest suggestions."""
    whole = corpus_of(papers)
    past, later = whole.until(CUTOFF), whole.bylines[whole.years > CUTOFF]
    found = ranking.recommender(past, ranking.train(past, model)).suggest(past.active())
    best = found.top_k(top, by="chance")
    joint = (later.T @ later).toarray()[best["person"], best["candidate"]]
    return best["chance"].mean(), (joint > 0).mean()


def small_field(seed):
    return placed_field(seed, people=400, papers_a_year=60)


@pytest.mark.parametrize(
    ("model", "field", "top"), [("ranker", ring_field, 20), ("logistic", small_field, 100)]
)
def test_the_highest_chances_come_true_as_often_as_stated(model, field, top):
    fields = [stated_and_true(field(seed=seed), model, top) for seed in range(20)]
    stated, true = np.mean(fields, axis=0)
    assert stated == pytest.approx(true, rel=0.2)


def test_a_longer_list_has_ever_smaller_chances():
    corpus = corpus_of(ring_field())
    found = ranking.recommender(corpus, ranking.train(corpus)).suggest(corpus.active(), 200)
    for _, own in found.unique(["person", "score"], maintain_order=True).group_by("person"):
        assert (np.diff(own["chance"]) < 0).all()
