""" "None found" is a claim about names, whatever the clusters say."""

import pytest
from small import corpus_of, number, paper, project_of

from coscout.advice.conflicts.check import check_conflicts, free_of_conflicts

PEOPLE = {
    "stephen": "Salloway, Stephen",
    "steven": "Salloway, Steven",
    "cummings": "Cummings, Jeffrey L",
    "jeff": "Cummings, Jeff",
    "w1": "Wang, Wei",
    "w2": "Wang, Wei",
    "andreas": "Berg, Andreas",
    "anna": "Berg, Anna",
    "roe": "Roe, Ian",
    "fenn": "Fenn, Eve",
}


def by(*ids, **names):
    return paper(2020, *({"id": id_, "name": names.get(id_, PEOPLE[id_])} for id_ in ids))


def results(corpus, applicants, reviewers):
    return check_conflicts(corpus, applicants, reviewers, 5).pairs["result"].to_list()


@pytest.mark.parametrize(
    ("joint", "result"),
    [
        ([by("steven", "cummings")], "unchecked"),
        ([by("steven", "jeff")], "unchecked"),
        ([by("steven", "cummings"), by("steven", "roe"), by("stephen", "roe")], "conflict"),
    ],
)
def test_a_byline_that_could_be_theirs_clears_nobody(joint, result):
    corpus = corpus_of([*[by("stephen"), by("cummings")] * 9, *joint, by("fenn")])
    found = results(corpus, ["Stephen Salloway"], ["Jeffrey Cummings", "Eve Fenn"])
    assert found == [result, "none found in this corpus"]
    free = free_of_conflicts(corpus, ["Stephen Salloway"], 5)[0]
    assert [free[number(corpus, one)] for one in ("cummings", "fenn")] == [False, True]


def test_only_the_fitting_bylines_of_a_namesake_count():
    theirs = by("andreas", "roe", andreas="Berg, A"), by("andreas", "fenn")
    corpus = corpus_of([by("anna"), *theirs])
    found = results(corpus, ["Anna Berg"], ["Ian Roe", "Eve Fenn"])
    assert found == ["unchecked", "none found in this corpus"]


def test_an_ambiguous_name_is_checked_against_all_whom_it_may_mean():
    corpus = corpus_of([by("w1"), by("w2", "roe"), by("fenn")])
    check = check_conflicts(corpus, ["Wei Wang"], ["Dr Ian Roe", "Eve Fenn"], 5)
    assert check.pairs["result"].to_list() == ["conflict", "none found in this corpus"]
    (row,) = check.conflicts.to_dicts()
    assert (row["applicant_written"], row["applicant_id"]) == ("Wei Wang", "w2")
    assert (row["reviewer_written"], row["kind"]) == ("Dr Ian Roe", "coauthor")
    assert row["note"].startswith("if the applicant is Wang, Wei (")


def test_those_whose_only_joint_record_is_left_out_have_no_chance_of_a_first(tmp_path, caplog):
    undated = by("roe", "fenn") | {"year": None, "title": "Gout"}
    project = project_of([by("roe", "anna"), by("fenn", "anna"), undated], tmp_path)
    assert project.pair("roe", "fenn").chance is None
    assert "They wrote “Gout” together" in caplog.text
