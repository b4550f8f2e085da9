"""A prolific person's stray papers, and the strangers who must stay apart from them."""

import pytest
from small import paper, records_of

from coscout.identity import group
from coscout.text import make_bags

TEAM = ["Okonkwo, Adaeze", "Lindqvist, Torsten", "Brzezinski, Ottokar"]
STRANGERS = ["Ismail, Nor", "Vantongeren, Pim"]
BROWN, LUND = "Brown University, Providence, RI, USA", "Lund University, Lund, Sweden"


def written(name, team=TEAM, place=BROWN, **fields):
    authors = [{"name": one, "affiliations": [place]} for one in [name, *team]]
    authors[0] |= fields
    return paper(2020, *authors, title="Amyloid" if team is TEAM else "Glaciers")


def first_authors(*papers):
    records = records_of(papers)
    groups = group(records, make_bags(records.papers)).bylines["group"]
    return groups.filter(records.authorships["position"] == 1).n_unique()


FRAGMENTS = [
    ("Yusuf, Salim", "Salim, Yusuf"),
    ("Jaeschke, Roman Z", "Jaeschke, Roman C"),
    ("Cuello-Garcia, Carlos A", "Garcia, Carlos A Cuello"),
    ("Olde Rikkert, Marcel", "Rikkert, Marcel"),
    ("Evans, H. Martyn", "Evans, Martyn"),
    ("Blackhouse, Gordon", "Blackhouse, Gord"),
    ("Klunk, William E", "Klunk, Bill"),
    ("Thoma, Achilleas", "Thoma, Achilles"),
]


@pytest.mark.parametrize(("name", "stray"), FRAGMENTS)
def test_a_fragment_joins_its_person(name, stray):
    assert first_authors(*[written(name)] * 10, written(stray)) == 1


@pytest.mark.parametrize(("name", "stray"), [FRAGMENTS[n] for n in (1, 4, 6)])
def test_the_same_name_elsewhere_is_a_stranger(name, stray):
    assert first_authors(*[written(name)] * 10, written(stray, STRANGERS, LUND)) == 2


def test_three_forms_of_a_first_name_at_one_place_are_one_person():
    others = written("Salloway, Steven", STRANGERS), written("Salloway, Steve", ["Quill, Ada"])
    assert first_authors(*[written("Salloway, Stephen")] * 10, *others) == 1


def test_a_second_address_with_the_same_team_is_the_same_person():
    papers = [written("Quill, Ada")] * 10 + [written("Quill, Ada", place=LUND)]
    assert first_authors(*papers) == 1


def test_two_orcids_or_a_joint_paper_keep_two_people_apart():
    stephen = [written("Salloway, Stephen", orcid="0000-0002-1825-0097")] * 10
    assert first_authors(*stephen, written("Salloway, Steve", orcid="0000-0001-5109-3700")) == 2
    assert first_authors(*stephen, written("Salloway, Steve", ["Salloway, Stephen", *TEAM])) == 2


@pytest.mark.parametrize("other", ["Harlow, Daniela", "Harlow, David"])
def test_a_relative_in_the_same_team_is_no_fragment(other):
    assert first_authors(*[written("Harlow, Daniel")] * 10, written(other)) == 2
