import numpy as np
import polars as pl
import pytest
from fields import coauthors, ring_field
from small import corpus_of

from coscout import ranking
from coscout.ranking import paper

PAPERS = ring_field(people=900, years=range(2005, 2019), papers_a_year=200)


@pytest.fixture(scope="module")
def past():
    return corpus_of(PAPERS).until(2015)


@pytest.fixture(scope="module", params=["logistic", "svm"])
def advisor(request, past, tmp_path_factory):
    path = tmp_path_factory.mktemp("model") / "model.json"
    ranking.train(past, request.param).save(path)
    return ranking.recommender(past, ranking.load_model(path))


def test_chances_are_at_the_real_rate(advisor, past):
    rated, ids = advisor.suggest(past.active(), 10**6), past.ids["author_id"].to_list()
    pairs = rated["person", "candidate"]
    assert advisor.candidates(past.active()).equals(pairs.sort(pairs.columns))
    after = coauthors(PAPERS, 2016, 2018)
    came_true = [ids[b] in after.get(ids[a], ()) for a, b in pairs.rows()]
    assert rated["chance"].mean() == pytest.approx(np.mean(came_true), rel=0.2)
    assert np.mean(came_true, where=rated["rank"].to_numpy() <= 3) > 1.5 * np.mean(came_true)
    assert "2007–2012" in advisor.description


def test_one_person_gets_what_everyone_gets_whatever_the_blocks(advisor, past, monkeypatch):
    everyone = advisor.suggest(past.active())
    person = everyone["person"][100]
    own = everyone.filter(person=person)
    assert advisor.suggest([person])["candidate"].equals(own["candidate"])
    assert advisor.chances(person, own["candidate"]) == pytest.approx(own["chance"].to_numpy())
    assert np.isnan(advisor.chances(person, [person])).all()
    monkeypatch.setattr(paper, "WALKS_AT_ONCE", 5000)
    assert advisor.suggest(past.active()).equals(everyone)


def test_a_filter_applies_before_the_cut(advisor, past):
    allowed = np.arange(len(past.ids)) % 3 == 0
    full = advisor.suggest([5], 10**6).filter(pl.col("candidate") % 3 == 0)
    assert advisor.suggest([5], 3, allowed)["candidate"].equals(full["candidate"][:3])


def test_too_short_a_past_gives_way_to_the_walk(past):
    model = ranking.train(past.until(2007), "logistic")
    assert model.name == "recent_walk"
    assert "too short" in model.description
