import pickle
from dataclasses import replace

import numpy as np
import polars as pl
import pytest
from placed_field import placed_field
from polars.testing import assert_frame_equal
from small import corpus_of, paper

from coscout import ranking
from coscout.corpus.calendar import paper_ages, year_lengths
from coscout.errors import CoscoutError
from coscout.ranking.examples import gather_examples
from coscout.ranking.features import as_table, features_of_pairs
from coscout.ranking.profiles import Profiles

CUTOFF = 2015


@pytest.fixture(scope="module")
def papers():
    return placed_field()


@pytest.fixture(scope="module")
def whole(papers):
    return corpus_of(papers)


@pytest.fixture(scope="module")
def past(papers):
    """Read from the earlier papers alone, so it cannot hold a trace of the later ones."""
    return corpus_of([p for p in papers if p["year"] <= CUTOFF])


@pytest.fixture(scope="module")
def model(past):
    return ranking.train(past)


@pytest.fixture(scope="module")
def ranker(past, model):
    return ranking.recommender(past, model)


def test_later_papers_change_no_feature_at_the_cutoff(whole, past):
    persons = np.repeat(np.arange(0, len(past.ids), 20), len(past.ids))
    candidates = np.resize(np.arange(len(past.ids)), len(persons))
    alone = ranking.describe_pairs(past, persons, candidates)
    assert min(alone.select(pl.all().n_unique()).row(0)) > 1
    cut = ranking.describe_pairs(whole.until(CUTOFF), persons, candidates)
    assert_frame_equal(cut, alone, check_exact=True)


def test_later_papers_change_no_weight(whole, model):
    assert ranking.train(whole.until(CUTOFF)) == model


def test_training_sees_the_values_that_serving_would_have(whole, past, tmp_path):
    examples = gather_examples(whole, 100, 2000)
    rows = (examples.pairs["cutoff"] == CUTOFF).to_numpy()
    pairs = examples.pairs.filter(rows)
    ranking.prepare(past, tmp_path)
    served = features_of_pairs(Profiles.load(tmp_path), pairs["person"], pairs["candidate"])
    assert len(pairs) > 1000
    np.testing.assert_array_equal(as_table(served, examples.names), examples.features[rows])


def test_threads_change_nothing(past, model, ranker, monkeypatch):
    expected = ranker.suggest(past.active(), explain=True)
    for threads in ("1", "5"):
        monkeypatch.setenv("COSCOUT_THREADS", threads)
        assert ranking.train(past) == model
        found = ranking.recommender(past, model).suggest(past.active(), explain=True)
        assert_frame_equal(found, expected, check_exact=True)


def test_a_stored_or_shipped_off_ranker_answers_alike(past, model, ranker, tmp_path):
    model.save(tmp_path / "model.json")
    ranking.prepare(past, tmp_path)
    stored = ranking.recommender(past, ranking.load_model(tmp_path / "model.json"), tmp_path)
    for other in (stored, pickle.loads(pickle.dumps(stored))):
        assert_frame_equal(other.suggest(range(50)), ranker.suggest(range(50)), check_exact=True)


def test_a_pair_has_one_chance_and_one_set_of_drivers_however_it_is_asked(past, ranker):
    found = ranker.suggest(past.active(), explain=True).filter(person=7)
    assert found["chance"].is_sorted(descending=True)
    np.testing.assert_array_equal(ranker.chances(7, found["candidate"]), found["chance"])
    backwards = ranker.drivers(found["person"].reverse(), found["candidate"].reverse())
    assert_frame_equal(backwards.reverse(), found.select(ranking.EVIDENCE), check_exact=True)
    allowed = np.isin(np.arange(len(past.ids)), found["candidate"][5:])
    assert ranker.suggest([7], 10, allowed)["chance"].equals(found["chance"][5:])


def came_true(corpus, suggestions):
    later = corpus.bylines[corpus.years > CUTOFF]
    joint = (later.T @ later).toarray()
    return joint[suggestions["person"], suggestions["candidate"]] > 0


def test_it_beats_walks_where_places_and_topics_matter(whole, past, ranker):
    walk = ranking.recommender(past, ranking.train(past, "recent_walk"))
    ours, theirs = (came_true(whole, r.suggest(past.active())).sum() for r in (ranker, walk))
    assert ours > 1.15 * theirs


def test_chances_match_what_came_true(whole, past, ranker):
    best = ranker.suggest(past.active())
    assert best["chance"].mean() == pytest.approx(came_true(whole, best).mean(), rel=0.3)
    everyone = ranker.suggest(past.active()[::4], top=len(past.ids))
    rate = came_true(whole, everyone).mean()
    assert everyone["chance"].mean() == pytest.approx(rate, rel=0.3)
    assert (best["chance"] / best["lift"]).mean() == pytest.approx(rate, rel=0.3)


def test_a_last_year_just_begun_does_not_lower_the_chances(papers, past, ranker):
    begun = corpus_of(papers[: len(past.papers) + 10])
    found = ranking.recommender(begun, ranking.train(begun)).suggest(past.active())
    expected = ranker.suggest(past.active())["chance"].mean()
    assert found["chance"].mean() == pytest.approx(expected, rel=0.15)


def test_ages_count_a_part_year_as_a_part():
    def ages(*counts):
        years = np.repeat(np.arange(len(counts), dtype=np.int16), counts)
        return paper_ages(years)[np.cumsum(counts) - 1].tolist()

    assert ages(8, 8, 8) == [2, 1, 0]
    assert ages(8, 8, 2) == [1.25, 0.25, 0]
    assert ages(4, 8, 4, 8, 4) == [4, 3, 2, 1, 0]
    assert year_lengths(np.array([2020], np.int16)).tolist() == [1]


def test_evidence_that_a_corpus_lacks_drives_nothing(papers):
    bare = corpus_of([paper(p["year"], *(a["id"] for a in p["authors"])) for p in papers[:500]])
    found = ranking.recommender(bare, ranking.train(bare)).suggest(range(50), explain=True)
    assert (found["place"] == 0).all() and (found["topic"] == 0).all()
    assert found["network"].mean() > 1


@pytest.mark.parametrize(
    "papers",
    [
        [paper(2020, "a", "b"), paper(2020, "b", "c"), paper(2020, "d")],
        [paper(2018, "a", "b"), paper(2019, "b", "c"), paper(2020, "d")],
        [paper(1700, "a", "b"), paper(2019, "b", "c"), paper(2020, "d")],
    ],
)
def test_a_tiny_corpus_gets_the_shipped_model_and_no_chances(papers):
    corpus = corpus_of(papers)
    ranker = ranking.recommender(corpus, ranking.train(corpus))
    found = ranker.suggest([0])
    assert "comes with coscout" in ranker.description
    assert sorted(found["candidate"]) == [2, 3]
    assert found["score"].is_finite().all() and found["chance"].is_null().all()
    assert np.isnan(ranker.chances(0, [2])).all()


def test_a_lone_author_gets_an_empty_list():
    corpus = corpus_of([paper(2020, "a")])
    assert ranking.recommender(corpus, ranking.train(corpus)).suggest([0], explain=True).is_empty()


def test_a_model_with_other_features_is_refused(past, model):
    older = replace(model, parameters=model.parameters | {"features": ["network.katz"]})
    with pytest.raises(CoscoutError, match="retrain=True"):
        ranking.recommender(past, older).suggest([0])


@pytest.mark.parametrize("beyond_circle", [False, True])
def test_a_filter_that_admits_none_of_the_usual_candidates_still_fills_ten(
    past, ranker, beyond_circle
):
    allowed = np.ones(len(past.ids), bool)
    allowed[ranker.candidates([7])["candidate"].to_numpy()] = False
    found = ranker.suggest([7], 10, allowed, beyond_circle)["candidate"].to_numpy()
    assert len(found) == 10 and allowed[found].all()


def test_a_short_list_is_the_head_of_a_longer_one(past, ranker):
    longer = ranker.suggest(past.active(), 30).filter(pl.col("rank") <= 3)
    assert_frame_equal(ranker.suggest(past.active(), 3), longer, check_exact=True)


def test_a_short_history_does_not_inflate_the_chances(papers):
    whole = corpus_of([p for p in papers if p["year"] > CUTOFF - 3])
    past = whole.until(CUTOFF)
    best = ranking.recommender(past, ranking.train(past)).suggest(past.active())
    assert best["chance"].mean() == pytest.approx(came_true(whole, best).mean(), rel=0.3)
