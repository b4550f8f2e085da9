"""People who stay apart, but are never offered to each other."""

import random

import polars as pl
import pytest
from small import paper, project_of, records_of

from coscout.identity import group
from coscout.names.typos import near_words
from coscout.text import make_bags

TEAM = [{"name": n} for n in ("Okonkwo, Adaeze", "Lindqvist, Torsten", "Brzezinski, Ottokar")]
STRANGERS = [{"name": "Ismail, Nor"}]
ORCIDS = "0000-0002-1825-0097", "0000-0001-5109-3700"


def doubted(*teams):
    records = records_of([paper(2020, *team) for team in teams])
    doubts = group(records, make_bags(records.papers)).doubts
    return [set(records.authorships["name"].gather(pair)) for pair in doubts["a", "b"].rows()]


@pytest.mark.parametrize(
    "names",
    [
        ("Amir, Eitan", "Amir, Ethan"),
        ("Yao, Zhenqiang", "Yao, Zhengiang"),
        ("Gibson, Laura F.", "Gibson, Laura E."),
        ("Kaneko, Yosuke", "Keneko, Yosuke"),
        ("Trojanowski, JQ", "Trojanoswki, JQ"),
    ],
    ids=lambda names: names[1],
)
def test_near_names_are_doubted_only_within_one_circle(names):
    one, other, *rest = ({"name": name} for name in names)
    rest = [[someone] for someone in rest]
    assert {*names[:2]} in doubted([one, *TEAM], [other, *TEAM], *rest)
    assert {*names[:2]} not in doubted([one, *TEAM], [other, *STRANGERS], *rest)
    assert {*names[:2]} not in doubted([one, other, *TEAM], *rest)


@pytest.mark.parametrize("names", [("Wang, Yan", "Wang, Yang"), ("Harlow, Jane", "Harlow, John")])
def test_different_names_in_one_circle_are_not_doubted(names):
    assert doubted(*([{"name": name}, *TEAM] for name in names)) == []


@pytest.mark.parametrize("name", ["Harlow, Jane", "Harlow, J", "Wang, Wei"])
def test_one_name_with_two_orcids_is_not_offered_to_itself(name, tmp_path):
    papers = [paper(2020, {"name": name, "orcid": orcid}, *TEAM) for orcid in ORCIDS]
    project = project_of([*papers, paper(2020, TEAM[0], *STRANGERS)], tmp_path)
    assert project.review()["name", "other_name"].rows() == [(name, name)]
    assert project.recommend(ORCIDS[0])["candidate_name"].to_list() == ["Ismail, Nor"]


def test_an_orcid_on_a_stranger_s_byline_raises_no_doubt():
    names = "Harlow, Jane", "Petrakis, Nikos", "Harlow, John"
    found = doubted(*([{"name": name, "orcid": ORCIDS[0]}] for name in names))
    assert found == [{"Harlow, Jane", "Harlow, John"}]


def test_near_words_beside_a_slow_twin():
    draw = random.Random(1)
    words = sorted({"".join(draw.choices("abc", k=draw.randint(3, 7))) for _ in range(200)})

    def remainders(word):
        return {word[:at] + word[at + 1 :] for at in range(len(word) + 1)}

    expected = {
        (one, other)
        for one in words[::3]
        for other in words
        if one != other and min(len(one), len(other)) >= 4
        if remainders(one) & remainders(other) or other.startswith(one)
    }
    assert set(near_words(pl.Series(words[::3]), pl.Series(words)).rows()) == expected


def test_a_probable_duplicate_is_no_second_expert_and_no_stand_in(tmp_path):
    twins = [{"name": "Harlow, Jane", "orcid": orcid} for orcid in ORCIDS]
    about = {"title": "Gout in adults", "keywords": ["gout"]}
    papers = [paper(2020, twin, *TEAM, **about) for twin in twins]
    project = project_of([*papers, paper(2020, twins[0], **about)], tmp_path)
    assert project.experts("gout")["name"].to_list().count("Harlow, Jane") == 1
    members = project.team("gout", 4, include=[ORCIDS[0]]).members
    assert members["stand_in"].drop_nulls().to_list() == []
