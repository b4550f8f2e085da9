"""Citation counts and corresponding authors."""

import json

import pytest

from coscout.corpus.assembly import from_own_ids

WOS = (
    "PT J\nAU Li, X\n   Wu, Y\nAF Li, Xin\n   Wu, Yan\nTI Late thrombosis after discharge\n"
    "RP Wu, Y (corresponding author), Univ Oslo, Oslo, Norway.\nTC 12\nPY 2020\nER\nEF\n"
)
SCOPUS = (
    "Authors,Title,Year,Cited by,Correspondence Address,EID\n"
    'Li X.; Wu Y.,Late thrombosis after discharge,2020,15,"{}; Univ Oslo, Norway",2-s2.0-1\n'
)
AUTHORSHIPS = [
    {"raw_author_name": "Xin Li"},
    {"raw_author_name": "Yan Wu", "is_corresponding": True},
]
OPENALEX = json.dumps({"publication_year": 2020, "cited_by_count": 0, "authorships": AUTHORSHIPS})


@pytest.mark.parametrize(
    ("texts", "citations"),
    [
        ([WOS], 12),
        ([SCOPUS.format("Y. Wu")], 15),
        ([SCOPUS.format("Wu, Y.")], 15),
        ([WOS, SCOPUS.format("")], 15),
        ([OPENALEX], 0),
    ],
)
def test_exports_give_citations_and_the_corresponding_author(load, texts, citations):
    records, _ = load(*texts)
    assert records.papers["citations"].to_list() == [citations]
    assert records.authorships["corresponding"].to_list() == [None, True]


@pytest.mark.parametrize(("emailed", "marked"), [("C", [None, None, True]), ("ABC", [None] * 3)])
def test_an_email_in_pubmed_marks_an_author_unless_all_have_one(load, emailed, marked):
    byline = "".join(
        f"FAU - {who}erg, Jan\nAD  - Univ Oslo, Norway. {f'{who}erg@uio.no' * (who in emailed)}\n"
        for who in "ABC"
    )
    records, _ = load(f"PMID- 1\nDP  - 2020\n{byline}")
    assert records.authorships["corresponding"].to_list() == marked


def test_citations_stay_out_of_the_corpus_that_features_see(load):
    paper = {"year": 2020, "citations": 7, "authors": [{"name": "Li, Xin", "id": "a"}]}
    records, _ = load(json.dumps(paper))
    assert records.papers["citations"].to_list() == [7]
    assert "citations" not in from_own_ids(records).papers
