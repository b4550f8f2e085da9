"""Sheets and JSON Lines that users make themselves."""

import pytest


def bylines(records):
    names = records.authorships.group_by("paper", maintain_order=True).agg("name")
    return names["name"].to_list()


@pytest.mark.parametrize(
    "sheet",
    [
        'Year,Authors\n2020,"Berg, Jan; Li, Xin"',
        'Year,Authors\n2020,"Jan Berg*, Xin Li†"',
        'Year,Authors\n2020,"Jan Berg, MD, PhD, Xin Li, MS"',
        "year,authors\n2020,\"['Berg, Jan', 'Li, Xin']\"",
        'AU,AF,PY\nBerg J;Li X,"Berg, Jan;Li, Xin",2020',
        "Year,Author 1,Author 2,Author 3\n2020,Jan Berg,Xin Li,",
        'Year,First author,Co-authors\n2020,"Berg, Jan",Xin Li',
        "Title,Year,Author\nBone,2020,Jan Berg\nBone,2020,Xin Li",
        "Paper ID,Year,Last name,First name\n1,2020,Berg,Jan\n1,2020,Li,Xin",
    ],
)
def test_a_byline_in_any_layout(load, sheet):
    records, _ = load(sheet)
    assert bylines(records) == [["Berg, Jan", "Li, Xin"]]


def test_namesakes_with_their_own_ids_share_a_paper(load):
    records, _ = load("paper_id,year,author,author_id\np,2020,Li X,1\np,2020,Li X,2")
    assert records.authorships.select("paper", "own_id").rows() == [(0, "1"), (0, "2")]


@pytest.mark.parametrize("frame", ["{}", "[{}]"])
def test_nan_from_pandas_is_a_missing_value(load, frame):
    paper = '{"year": 2020, "title": "A \\"NaN\\" test", "abstract": NaN, "authors": ["Li, Xin"]}'
    records, _ = load(frame.format(paper))
    assert records.papers.select("title", "abstract").rows() == [('A "NaN" test', None)]


def test_html_entities_part_no_name_or_address(load):
    author = '{"name": "O&#x27;Brien, Sam", "affiliations": ["Texas A&amp;M University, TX"]}'
    records, _ = load(f'{{"year": 2020, "authors": [{author}]}}')
    assert bylines(records) == [["O'Brien, Sam"]]
    assert records.affiliations["organisation"].to_list() == ["Texas A&M University"]


def test_sheets_that_differ_on_a_family_name_hold_one_paper(load):
    sheet = "Title\tYear\tAuthors\nConsistency of comparison matrices\t2009\t{};"
    assert load(sheet.format("Antonio Gomez, Jose"), sheet.format("Gomez, J. A."))[1].papers == 1
    assert load(sheet.format("Antonio Gomez, Jose"), sheet.format("Ruiz, J. A."))[1].papers == 2
