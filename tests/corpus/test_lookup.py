import pytest
from small import corpus_of, paper

from coscout import AmbiguousName, CoscoutError
from coscout.corpus import find_person, match_roster, search_people
from coscout.records import read_roster

ORCID, SECOND_ORCID = "0000-0002-1825-0097", "0000-0001-5109-3700"
PEOPLE = {
    "muller": "Müller, Jürgen W.",
    "berg": "van der Berg, Anna",
    "garcia": "García López, María",
    "obrien": "O'Brien, JW",
    "yan": "Wang, Yan",
    "yan2": "Wang, Yan",
    "yu": "Wang, Yu",
    "hu": "Li, Cheng-Hu",
}


@pytest.fixture(scope="module")
def corpus():
    authors = {id_: {"id": id_, "name": name} for id_, name in PEOPLE.items()}
    authors["yan"]["affiliations"] = ["Peking Univ, Dept Cardiol, Beijing, Peoples R China"]
    authors["yan2"]["affiliations"] = ["Univ Leeds, Sch Med, Leeds, England"]
    authors["yu"]["orcid"] = ORCID
    return corpus_of([paper(2020, author, title=f"By {id_}") for id_, author in authors.items()])


@pytest.mark.parametrize(
    ("typed", "expected"),
    [
        ("Müller, Jürgen W.", "muller"),
        ("jurgen muller", "muller"),
        ("MULLER JW", "muller"),
        ("J. W. Muller", "muller"),
        ("Prof. Dr. Jurgen Muller, MD", "muller"),
        ("Mueller, Jurgen", "muller"),
        ("Muller, Jrugen", "muller"),
        ("Juergen Mueller", "muller"),
        ("Jurgen, Muller", "muller"),
        ("Anna van der Berg", "berg"),
        ("Berg, A", "berg"),
        ("Maria Garcia", "garcia"),
        ("Maria Garcia-Lopez", "garcia"),
        ("John O’Brien", "obrien"),
        ("Chenghu Li", "hu"),
        ("Li CH", "hu"),
        ("Yu Wang", "yu"),
        (f"https://orcid.org/{ORCID}", "yu"),
        (" yan2 ", "yan2"),
    ],
)
def test_names_are_found_as_people_type_them(corpus, typed, expected):
    assert corpus.ids["author_id"][find_person(corpus, typed)] == expected


def test_an_ambiguous_name_lists_its_people(corpus):
    with pytest.raises(AmbiguousName, match=r"(?s)3 people.*yan2 .*Leeds.*2020") as raised:
        find_person(corpus, "Wang Y")
    assert set(raised.value.people["author_id"]) == {"yan", "yan2", "yu"}


@pytest.mark.parametrize("typed", ["", " , ", "Karl Muller", "Zzyzx", "(*["])
def test_an_unknown_name_is_a_clear_error(corpus, typed):
    with pytest.raises(CoscoutError, match="Nobody"):
        find_person(corpus, typed)


@pytest.mark.parametrize("typed", ["mul", "Jurgen Mü", "muller ju", "Muller, Jurg"])
def test_search_takes_unfinished_words(corpus, typed):
    assert search_people(corpus, typed)["recent_title"].to_list() == ["By muller"]


def test_a_roster_is_never_matched_by_guessing(corpus, tmp_path):
    sheet = tmp_path / "roster.csv"
    rows = ["Yan Wang,,University of Leeds", "Yan Wang,,", f"Y Wang,{ORCID},", "Jurgen Mullar,,"]
    sheet.write_text("\n".join(["Name,ORCID,Organisation", *rows]), encoding="utf-8")
    matched = match_roster(corpus, read_roster(sheet))
    assert matched["status"].to_list() == ["found", "ambiguous", "found", "not found"]
    assert corpus.ids["author_id"].gather(matched["person"]).to_list() == ["yan2", None, "yu", None]


@pytest.fixture(scope="module")
def lookalikes():
    bylines = [
        {"id": "kassem", "name": "Kassem, Moustapha", "orcid": ORCID},
        {"id": "kassem", "name": "Kassem, Moustapha", "orcid": ORCID},
        {"id": "kassem", "name": "Kassem, M", "orcid": SECOND_ORCID},
        {"id": "thomas", "name": "Thomas, D. P."},
        {"id": "patrick", "name": "Patrick, Chabrand"},
    ]
    return corpus_of([paper(2020, byline) for byline in bylines])


@pytest.mark.parametrize("typed", ["Maria Kassem", "Thomas Deller", "Patrick C May", "Thomas Du"])
def test_a_stranger_is_never_taken_for_somebody_else(lookalikes, typed, tmp_path):
    with pytest.raises(CoscoutError, match="Nobody"):
        find_person(lookalikes, typed)
    (tmp_path / "list.txt").write_text(typed)
    assert match_roster(lookalikes, read_roster(tmp_path / "list.txt"))["status"][0] == "not found"


@pytest.mark.parametrize(
    ("typed", "expected"),
    [
        ("Kassem Moustapha", "kassem"),
        ("Kassem Moustapha A", "kassem"),
        ("Mustapha Kassem", "kassem"),
        (SECOND_ORCID, "kassem"),
        ("Thomas D", "thomas"),
    ],
)
def test_order_and_initials_still_find_their_person(lookalikes, typed, expected):
    assert search_people(lookalikes, typed)["author_id"].to_list() == [expected]
    assert lookalikes.ids["author_id"][find_person(lookalikes, typed)] == expected


def test_a_row_whose_name_and_orcid_disagree_is_nobody(lookalikes, tmp_path):
    unknown = "0000-0002-1694-233X"
    rows = [f"Chabrand Patrick,{ORCID}", f"Moustapha Kassem,{unknown}", f"Moustapha Ali,{ORCID}"]
    (tmp_path / "list.csv").write_text("\n".join(["Name,ORCID", *rows]))
    matched = match_roster(lookalikes, read_roster(tmp_path / "list.csv"))
    assert matched["status"].to_list() == ["mismatched", "mismatched", "found"]


def test_initials_under_a_common_family_name_may_be_a_stranger(lookalikes):
    matched = match_roster(lookalikes, read_roster(["David Thomas", "D. P. Thomas"]))
    assert matched["status"].to_list() == ["uncertain", "found"]
    with pytest.raises(AmbiguousName, match=r"If this person is meant.*\n.*Thomas, D\. P\."):
        find_person(lookalikes, "Thomas, David")


@pytest.fixture(scope="module")
def umlauts():
    names = {
        "schroeder": "Schroeder, Juergen",
        "baer": "Baer, Ute",
        "bar": "Bar, Ute",
        "baer_k": "Baer, K",
        "bar_k": "Bar, K",
        "yuen": "Yuen, Chang",
        "davis": "Davis, Joe R.",
        "davis_a": "Davis, Ann",
    }
    return corpus_of([paper(2020, {"id": id_, "name": name}) for id_, name in names.items()])


@pytest.mark.parametrize(
    ("typed", "expected"),
    [
        ("Jürgen Schröder", "schroeder"),
        ("Schröder J", "schroeder"),
        ("Ute Baer", "baer"),
        ("Ute Bar", "bar"),
        ("Karl Baer", "baer_k"),
        ("Karl Bar", "bar_k"),
        ("Davis JR", "davis"),
    ],
)
def test_equivalent_spellings_match_and_the_exact_one_wins(umlauts, typed, expected, tmp_path):
    person = find_person(umlauts, typed, typos=False)
    assert umlauts.ids["author_id"][person] == expected
    assert search_people(umlauts, typed)["author_id"][0] == expected
    (tmp_path / "list.txt").write_text(typed, encoding="utf-8")
    assert match_roster(umlauts, read_roster(tmp_path / "list.txt"))["person"][0] == person


@pytest.mark.parametrize("typed", ["Schröd", "Schroed"])
def test_search_completes_either_spelling(umlauts, typed):
    assert search_people(umlauts, typed)["author_id"].to_list() == ["schroeder"]


@pytest.mark.parametrize("typed", ["Chang Yun", "Cang Yuen"])
def test_east_asian_syllables_have_no_equivalents(umlauts, typed):
    with pytest.raises(CoscoutError, match="Nobody"):
        find_person(umlauts, typed, typos=False)
