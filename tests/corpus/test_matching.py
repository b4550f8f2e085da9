"""Names as people write them, for a PERSON argument, search and a list alike."""

import pytest
from small import corpus_of, paper

from coscout import AmbiguousName, CoscoutError
from coscout.corpus import find_person, match_roster, search_people
from coscout.records import read_roster

FUDAN, LEEDS = "Fudan University, Shanghai, China", "University of Leeds, Leeds, UK"
PEOPLE = {  # id: name, papers, address
    "yusuf": ("Yusuf, Salim", 40, LEEDS),
    "turned": ("Salim, Yusuf", 3, LEEDS),
    "namesake": ("Yusuf, Salim", 2, FUDAN),
    "schroeder": ("Schroeder, Tania", 1, LEEDS),
    "hofbauer": ("Hofbauer, Lorenz C.", 2, LEEDS),
    "chen": ("Chen, H.", 1, FUDAN),
    "weitzmann": ("Weitzmann, M. Neale", 2, LEEDS),
    "blennow": ("Blennow, Kaj", 2, LEEDS),
    "busse": ("Busse, Jason W", 2, LEEDS),
    "salloway": ("Salloway, Stephen", 2, LEEDS),
    "klunk": ("Klunk, William E", 2, LEEDS),
    "shanghai": ("Zhang, Wei", 2, FUDAN),
    "leeds": ("Zhang, Wei", 3, LEEDS),
    "smith": ("Smith, John", 9, FUDAN),
}


def author(id_):
    return {"id": id_, "name": PEOPLE[id_][0], "affiliations": [PEOPLE[id_][2]]}


@pytest.fixture(scope="module")
def corpus():
    papers = [
        paper(2020, author(id_)) for id_, (_, count, _) in PEOPLE.items() for _ in range(count)
    ]
    return corpus_of([*papers, paper(2021, *map(author, ("leeds", "busse", "blennow")))])


def matched(corpus, *lines):
    rows = match_roster(corpus, read_roster(lines))
    return corpus.ids["author_id"].gather(rows["person"]).to_list()


@pytest.mark.parametrize(
    ("typed", "expected"),
    [
        ("Salim Yusuf", "yusuf"),
        ("Schröder", "schroeder"),
        ("Hofbauer L.C.", "hofbauer"),
        ("Neale Weitzmann", "weitzmann"),
        ("Jason Walter Busse", "busse"),
        ("Kaj Erik Blennow", "blennow"),
        ("Prof. Dr. med. Lorenz Hofbauer", "hofbauer"),
        ("Kaj Blennow, M.D., Ph.D.", "blennow"),
        ("Steve Salloway", "salloway"),
        ("Steven Salloway", "salloway"),
        ("Wei Zhang Shanghai", "shanghai"),
        ("Zhang, Wei (Leeds)", "leeds"),
    ],
)
def test_every_way_of_asking_finds_the_same_person(corpus, typed, expected):
    assert corpus.ids["author_id"][find_person(corpus, typed)] == expected
    assert search_people(corpus, typed)["author_id"][0] == expected
    assert matched(corpus, typed) == [expected]


def test_initials_are_not_the_start_of_a_family_name(corpus):
    assert search_people(corpus, "Hofbauer L.C.")["author_id"].to_list() == ["hofbauer"]


def test_one_who_dominates_is_named_but_never_corrected_on_a_guess(corpus, caplog):
    find_person(corpus, "Salim Yusuf")
    assert "40 papers" in caplog.text
    assert "also fits 2 others" in caplog.text
    with pytest.raises(AmbiguousName):
        find_person(corpus, "Salim Yusuf", typos=False)


@pytest.mark.parametrize("typed", ["Wei Zhang", "Bill Klunk", "Hua Chen", "Jason Peter Busse"])
def test_what_is_open_or_may_be_a_stranger_is_not_taken(corpus, typed):
    with pytest.raises(CoscoutError):
        find_person(corpus, typed)
    assert matched(corpus, typed) == [None]


def test_a_listed_place_confirms_a_weak_fit_and_refutes_a_common_name(corpus):
    lines = "Bill Klunk (Univ Leeds)", "John Smith (Univ Leeds)", "Kaj Blennow (Fudan University)"
    assert matched(corpus, *lines) == ["klunk", None, "blennow"]


def test_coauthors_on_the_list_tell_namesakes_apart(corpus):
    assert matched(corpus, "Wei Zhang", "Jason Busse", "Kaj Blennow")[0] == "leeds"


def test_a_place_is_found_under_another_name_beside_those_who_write_it_as_listed():
    places = {
        "Quill, Ada": "UCL, London, UK",
        "Smith, John": "University College London, London, UK",
    }
    authors = [{"id": name, "name": name, "affiliations": [at]} for name, at in places.items()]
    corpus = corpus_of([paper(2020, one) for one in authors])
    assert matched(corpus, "Ada Quill (UCL)", "John Smith (UCL)") == list(places)


def test_a_place_that_cannot_be_identified_is_no_evidence(corpus):
    places = "WashU", "Univ Leeds", "Leeds", "Kyoto University"
    rows = match_roster(corpus, read_roster([f"John Smith ({place})" for place in places]))
    assert rows["status"].to_list() == ["found", "uncertain", "uncertain", "uncertain"]
    assert rows["evidence"].str.contains("never at").to_list() == [False, True, True, True]
    assert "WashU is not a known organisation and counts neither way" in rows["evidence"][0]
    assert matched(corpus, "Bill Klunk (WashU)", "Wei Zhang (WashU)") == [None, None]
