import math

import numpy as np
import pytest
from fields import coauthors, ring_field
from polars.testing import assert_frame_equal
from scipy import sparse
from small import corpus_of, paper

from coscout import ranking
from coscout.errors import CoscoutError
from coscout.study import run_backtest
from coscout.study.intervals import Estimator
from coscout.study.partnerships import new_partners

PAPERS = ring_field()
CUTOFF = 2015


@pytest.fixture(scope="module")
def corpus():
    return corpus_of(PAPERS)


@pytest.fixture(scope="module")
def backtest(corpus):
    return run_backtest(corpus)


@pytest.mark.parametrize("model", ["logistic", "recent_walk"])
def test_scores_are_those_of_a_corpus_that_never_held_the_later_papers(backtest, model):
    past = corpus_of([p for p in PAPERS if p["year"] <= CUTOFF])
    ids, suggested = past.ids["author_id"], {}
    advice = ranking.recommender(past, ranking.train(past, model)).suggest(past.active())
    for person, candidate in advice.select("person", "candidate").iter_rows():
        suggested.setdefault(ids[person], []).append(ids[candidate])
    before, after = coauthors(PAPERS, 0, CUTOFF), coauthors(PAPERS, CUTOFF + 1, CUTOFF + 3)
    gains, rows = [1 / math.log2(rank + 2) for rank in range(10)], []
    for author in coauthors(PAPERS, CUTOFF - 2, CUTOFF):
        if partners := (after.get(author, set()) & before.keys()) - before[author]:
            hits = [other in partners for other in suggested.get(author, [])]
            ndcg = np.dot(hits, gains[: len(hits)]) / sum(gains[: len(partners)])
            rows.append((ndcg, any(hits), sum(hits) / len(partners), sum(hits)))
    assert (backtest.cutoff, backtest.scored) == (CUTOFF, len(rows))
    ours = backtest.models.filter(model=model).select("ndcg", "hit", "recall").row(0)
    assert ours == pytest.approx(np.mean(rows, axis=0)[:3])
    came_true = backtest.calibration.filter(model=model, band="all")["came_true"].item()
    assert came_true == pytest.approx(np.sum(rows, axis=0)[3] / len(advice))


def test_the_breakdowns_add_up(backtest):
    whole = backtest.models.filter(model="ranker").row(0, named=True)
    sets = backtest.by_productivity.filter(model="ranker")
    assert (sets["ndcg"] * sets["people"]).sum() / backtest.scored == pytest.approx(whole["ndcg"])
    assert whole["ndcg_low"] < whole["ndcg"] < whole["ndcg_high"]
    assert whole["recall"] <= whole["candidate_recall"]
    assert f"For {whole['hit']:.0%} of the {backtest.scored} researchers" in backtest.headline
    assert backtest.by_distance.filter(model="logistic")["found"].to_list()[1:] == [0, 0]
    assert "all years in view" in backtest.caveats[-1]


def test_asking_people_in_batches_changes_no_figure(corpus, backtest, monkeypatch):
    monkeypatch.setattr("coscout.ranking.interface.ROWS_AT_ONCE", 700)
    batched = run_backtest(corpus)
    assert batched.asked > 140
    assert_frame_equal(batched.models, backtest.models)
    assert_frame_equal(batched.calibration, backtest.calibration)


def test_new_partners_and_their_distances():
    chain = [paper(2010, a, b) for a, b in ("ab", "bc", "cd", "de")]
    crowd = paper(2010, "a", "x", *(f"m{n}" for n in range(20)))
    later = [*(paper(2011, "a", other) for other in "bcdexz"), paper(2014, "a", "y")]
    corpus = corpus_of([*chain, crowd, paper(2010, "y"), *later])
    ids = corpus.ids["author_id"]
    found = new_partners(corpus, 2010, np.array([ids.index_of("a")]), 10)
    assert {ids[c]: d for _, c, d in found.iter_rows()} == {"c": 2, "d": 3, "e": 4}


def test_intervals_cover_the_truth_about_as_often_as_they_say():
    """People have one or two papers, and are right when one of those is."""
    rng, covered = np.random.default_rng(0), {"together": [], "alone": []}
    alone = Estimator(sparse.eye_array(400, format="csr"))
    for _ in range(400):
        entries = np.repeat(np.arange(400), 2), rng.integers(150, size=800)
        wrote = sparse.csr_array((np.ones(800), entries), shape=(400, 150))
        right = wrote @ (rng.random(150) < 0.2)
        for name, estimator in (
            ("together", Estimator((wrote @ wrote.T).sign())),
            ("alone", alone),
        ):
            row = estimator.ratio("x", right, 2)
            covered[name].append(row["x_low"] < 0.2 < row["x_high"])
    assert 0.92 < np.mean(covered["together"]) < 0.98
    assert np.mean(covered["alone"]) < 0.7
    assert alone.ratio("x", np.zeros(400)) == {"x": 0, "x_low": 0, "x_high": 3 / 400}


def test_a_short_corpus_says_what_stood_in_and_what_is_missing():
    result = run_backtest(corpus_of(ring_field(years=range(2010, 2013))), sample=50)
    assert (result.cutoff, result.asked) == (2010, 50)
    assert "sampled researchers" in result.headline
    assert any("train the logistic regression" in caveat for caveat in result.caveats)
    assert any("fewer than 3 full years" in caveat for caveat in result.caveats)


@pytest.mark.parametrize(
    "options",
    [
        {"cutoff": 2018},
        {"cutoff": 1999},
        {"cutoff": "2015"},
        {"top": 0},
        {"sample": -1},
        {"top": 2.5},
    ],
)
def test_nonsense_is_refused(corpus, options):
    with pytest.raises(CoscoutError):
        run_backtest(corpus, **options)


def test_a_corpus_without_new_partners_is_refused():
    with pytest.raises(CoscoutError, match=r"new partner.*2010 \(1\), 2011 \(1\)"):
        run_backtest(corpus_of([paper(2010, "a", "b"), paper(2011, "a", "b")]))
