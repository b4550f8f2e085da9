import numpy as np
import pytest
from polars.testing import assert_frame_equal
from small import corpus_of, number, paper

from coscout import CoscoutError, Filters

OSLO = "Univ Oslo, Dept Cardiol, Oslo, Norway"
HOSPITAL = "Oslo Univ Hosp, Dept Surg, Oslo, Norway"
LEEDS = "Univ Leeds, Sch Med, Leeds, England"


def at(name, *places):
    return {"name": name, "id": name, "affiliations": list(places)}


PAPERS = [
    paper(2001, at("ann", OSLO), at("bo", OSLO), title="Bone loss"),
    paper(2010, at("bo", OSLO), at("cy", HOSPITAL), title="Hip fracture", references=["r"]),
    paper(2015, at("bo", LEEDS), at("di", LEEDS), "ed", title="Hip pain"),
]


def test_a_cut_equals_the_corpus_of_the_earlier_papers():
    cut, alone = corpus_of(PAPERS).until(2012), corpus_of(PAPERS[:2])
    for table in ("papers", "authorships", "affiliations", "people"):
        assert_frame_equal(getattr(cut, table), getattr(alone, table))
    assert np.array_equal(cut.bags.words.toarray(), alone.bags.words.toarray())
    assert np.array_equal(cut.bylines.toarray(), [[1, 1, 0], [0, 1, 1]])


def test_a_person_works_where_they_wrote_lately():
    corpus = corpus_of(PAPERS)
    bo = number(corpus, "bo")
    assert "Leeds" in corpus.people["organisation"][bo]
    assert "Oslo" in corpus.until(2010).people["organisation"][bo]
    assert corpus.people["papers", "first_year", "last_year"].row(bo) == (3, 2001, 2015)


@pytest.mark.parametrize(
    ("filters", "expected"),
    [
        (Filters(), "ann bo cy di ed"),
        (Filters(countries="norway"), "ann cy"),
        (Filters(countries=["UK", "Norway"]), "ann bo cy di"),
        (Filters(organisations="University of Leeds"), "bo di"),
        (Filters(organisations="University of Oslo"), "ann cy"),  # its hospital bears its name
        (Filters(organisations="oslo"), "ann cy"),
        (Filters(other_organisation=True), "ann cy ed"),
        (Filters(active_since=2010), "bo cy di ed"),
        (Filters(stage="early"), "di"),
        (Filters(stage="mid", exclude="ann"), "bo"),
    ],
)
def test_filters(filters, expected):
    corpus = corpus_of(PAPERS)
    allowed = filters.allowed(corpus, number(corpus, "bo"))
    assert corpus.ids["author_id"].filter(allowed).to_list() == expected.split()


@pytest.mark.parametrize(
    "wrong", [{"countries": "Peru"}, {"organisations": "Yale"}, {"stage": "x"}]
)
def test_a_filter_that_nobody_can_pass_is_a_mistake(wrong):
    with pytest.raises(CoscoutError, match=next(iter(wrong.values()))):
        Filters(**wrong).allowed(corpus_of(PAPERS))
