import numpy as np
import pytest
from fields import ring_field
from small import corpus_of, paper, project_of

from coscout import CoscoutError, ranking


def at(name, place):
    return {"name": name, "id": name, "affiliations": [f"University of {place}, Norway"]}


def lab(place, title, *names):
    return [paper(2020, *(at(name, place) for name in names), title=title)] * 2


PAPERS = [
    *lab("Oslo", "Gout flares", "zed", "yan", "me"),
    *lab("Oslo", "Gout and diet", "xi", "wu", "neighbour"),
    *lab("Bergen", "Asthma in children", "vera", "uma", "one"),
    *lab("Bergen", "Asthma registries", "vera", "one", "uma"),
    *lab("Tromso", "Sepsis scores", "tom", "sam", "far"),
    paper(2020, at("zed", "Oslo"), at("vera", "Bergen"), title="Gout and asthma"),
    paper(2012, at("gone", "Bergen"), at("zed", "Oslo"), title="Gout in the past"),
    *[paper(year, "steady") for year in range(2013, 2020)],
]


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    return project_of(PAPERS, tmp_path_factory.mktemp("leaders"))


def test_leaders_are_elsewhere_and_one_for_each_group(project):
    found = project.recommend("me", leaders=True)
    assert found["rank"].to_list() == [1, 2]
    bergen, tromso = found.sort("organisation").to_dicts()
    assert (tromso["candidate_id"], tromso["papers_led"], tromso["group_size"]) == ("far", 2, 3)
    group = {bergen["candidate_id"], *(member["author_id"] for member in bergen["group"])}
    assert bergen["candidate_id"] in ("one", "uma") and group == {"one", "uma", "vera"}
    everyone = project.recommend_all(leaders=True)
    assert everyone.filter(author_id="me")["candidate_id"].equals(found["candidate_id"])
    assert set(everyone["candidate_id"]) <= {"me", "neighbour", "one", "uma", "far"}


def test_each_need_has_its_own_people(project):
    found = project.recommend("me", 1, needs=["sepsis", "asthma", "zzzyx"], leaders=True)
    assert found["need", "rank"].rows() == [("sepsis", 1), ("asthma", 1)]
    assert found["organisation"].str.contains("Troms").to_list() == [True, False]
    newcomer = project.recommend_newcomer("gout", top=1, needs=["sepsis", "asthma"], leaders=True)
    assert newcomer["candidate_id"][0] == "far" and len(newcomer) == 2


def test_someone_who_left_the_field_is_marked(project, coscout):
    found = project.recommend("me", 50)
    assert found.filter(active=False)["candidate_id"].to_list() == ["gone"]
    assert "no paper since 2012" in coscout("recommend", "me", "--top", 50, "-p", project.path).out


def test_a_field_without_leaders_says_so(tmp_path):
    with pytest.raises(CoscoutError, match="no group leader is known"):
        project_of([paper(2020, "a", "b"), paper(2020, "c")], tmp_path).recommend("a", leaders=True)


def test_the_list_has_its_own_model_and_the_same_chances():
    corpus = corpus_of(ring_field())
    usual = ranking.recommender(corpus, ranking.train(corpus))
    person, allowed = corpus.active()[0], corpus.leadership.leaders
    own = usual.for_leaders().suggest([person], 10, allowed)
    assert not own["score"].equals(usual.suggest([person], 10, allowed)["score"])
    assert np.allclose(own["chance"], usual.chances(person, own["candidate"]), rtol=1e-4)
