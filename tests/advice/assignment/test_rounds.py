"""Whole rounds, through `Project.assign` and the command."""

import os

import polars as pl
import pytest
from funding import PANEL, SUBJECTS, author, funding_project, write_panel, write_round
from small import paper, project_of

from coscout import CoscoutError, Filters, Project
from coscout.advice.assignment.sentences import SentenceModel
from coscout.records import read_table
from coscout.records.files import workbooks

MODEL = "Xenova/all-MiniLM-L6-v2"


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    return funding_project(tmp_path_factory.mktemp("funding"))


@pytest.fixture
def assign(project, tmp_path):
    def ask(proposals=None, reviewers=PANEL, per_proposal=2, **options):
        proposals = proposals or write_round(tmp_path)
        return project.assign(proposals, reviewers, per_proposal=per_proposal, **options)

    return ask


def seated(result, proposal):
    return set(result.seats.filter(proposal=proposal)["reviewer_id"])


def about(result, proposal):
    return result.proposals.row(by_predicate=pl.col("proposal") == proposal, named=True)


def test_experts_without_conflicts_at_the_least_load(assign):
    result = assign()
    assert result.max_load == 1 and len(result.seats) == 6 == result.seats["reviewer_id"].n_unique()
    assert seated(result, "H1") == {"hart", "valk"} and seated(result, "B1") == {"bone", "femur"}
    assert result.scores.drop_nulls("conflict")["proposal", "reviewer_id", "conflict"].rows() == [
        ("H1", "pulse", "coauthor of Dr Ada Quill"),
        ("B1", "ulna", "same organisation as Chen, Bo"),
        ("E1", "pulse", "coauthor of Ada Quill"),
    ]
    first = result.seats.row(0, named=True)
    assert first["reserve_id"] == "corda" and "Mitral" in first["papers"][0]["title"]


def test_a_subject_that_the_panel_lacks_is_flagged_and_outsiders_can_be_pinned(assign):
    result = assign()
    assert result.proposals["flag"].to_list()[:2] == [None, None]
    assert about(result, "E1")["flag"] == "nobody on the panel knows this subject"
    assert result.outsiders["proposal", "reviewer_id"].rows() == [("E1", "iris")]
    invited = assign(pin=[("E1", "Sam Iris")])
    assert invited.seats.filter(reviewer_id="iris")["proposal", "pinned"].rows() == [("E1", True)]
    assert about(invited, "E1")["flag"] is None


def test_a_score_depends_on_neither_the_panel_nor_the_other_proposals(assign, tmp_path):
    (tmp_path / "one.csv").write_text("id,title\nH,Mitral valve repair\n")
    (tmp_path / "two.csv").write_text("id,title\nB,Fracture healing\nH,Mitral valve repair\n")
    alone, among = assign(tmp_path / "one.csv", ["hart"]), assign(tmp_path / "two.csv")
    assert alone.scores.rows() == among.scores.filter(proposal="H", reviewer_id="hart").rows()
    assert alone.caveats == ("No proposal names its applicants, so no conflict was looked for.",)


def test_without_a_panel_the_corpus_reviews(assign):
    result = assign(reviewers=None, per_proposal=1, filters=Filters(exclude=["hart", "valk"]))
    assert (seated(result, "H1"), seated(result, "E1")) == ({"corda"}, {"iris"})
    assert ("H1", "an applicant") in result.scores["proposal", "conflict"].rows()


def test_own_limits_pins_bars_and_organisations(assign, project, tmp_path):
    assert seated(assign(distinct_organisations=True, max_load=2), "H1") > {"corda"}
    assert seated(assign(bar=[("H1", "Ida Valk")], max_load=2), "H1") == {"hart", "corda"}
    sheet = write_round(tmp_path, **{"Must review": "Ola Bone", "Excluded reviewers": "E. Hart"})
    assert seated(assign(sheet, max_load=2), "H1") == {"bone", "valk"}
    project.match(write_panel(tmp_path, Hart=0, Bone=1), keep="the panel")
    for panel in (tmp_path / "Panel.xlsx", "the panel"):
        result = assign(reviewers=panel, per_proposal=3)
        loads = dict(result.reviewers["reviewer_id", "load"].rows())
        assert (loads["hart"], loads["bone"], len(result.seats)) == (0, 1, 9)
        assert not {"hart", "bone"} & set(result.seats["reserve_id"])


@pytest.mark.parametrize(
    ("options", "why"),
    [
        ({"per_proposal": 3, "max_load": 1}, "are full: allow a load of 2, or add reviewers"),
        ({"per_proposal": 7}, "6 of 7 may review it (1 in conflict): add reviewers"),
        ({"per_proposal": 6, "distinct_organisations": True}, "are from 5 organisations"),
    ],
)
def test_open_seats_say_what_would_fill_them(assign, options, why):
    short = assign(**options).proposals.filter(pl.col("open_seats") > 0)
    assert len(short) > 1 and (short["open_seats"] == 1).all()
    assert all(why in told for told in short["why_open"])


def test_own_limits_that_leave_seats_open_are_named(assign, tmp_path):
    (tmp_path / "panel.csv").write_text("Name;Limit\nEve Hart;1\nOla Bone;1\n")
    result = assign(reviewers=tmp_path / "panel.csv", per_proposal=1)
    assert "at their own limits: ask " in about(result, "E1")["why_open"]


def test_an_unknown_applicant_leaves_seats_open_until_cleared(assign, tmp_path):
    sheet = write_round(tmp_path, "Zed Newcomer; Ada Quill")
    result = assign(sheet)
    assert not seated(result, "H1") and about(result, "H1")["unchecked"] == ["Zed Newcomer"]
    assert result.scores.filter(proposal="H1")["conflict"].null_count() == 0
    result = assign(sheet, per_proposal=6, cleared=["zed newcomer"])
    assert len(seated(result, "H1") - {"pulse"}) == 6 and "Cleared by you" in result.caveats[-1]


@pytest.mark.parametrize("typed", ["Zed Newcomer", "NEWCOMER, Zed", "Prof. Zed Newcomer, PhD"])
def test_a_cleared_name_is_compared_as_a_name(assign, tmp_path, typed):
    sheet = write_round(tmp_path, "Dr. Zed Newcomer", **{"Co-Is": "Zoe Newcomer"})
    assert about(assign(sheet, cleared=[typed]), "H1")["unchecked"] == ["Zoe Newcomer"]


def test_outsiders_are_sought_beyond_the_applicants_circle(tmp_path):
    circle = [f"friend{n}" for n in range(40)]
    heart, bone = SUBJECTS["heart"], SUBJECTS["bone"]
    papers = [
        paper(2023, author("Quill, Ada"), friend, title=f"{heart} {n}")
        for friend in circle
        for n in range(3)
    ]
    papers.append(paper(2022, author("Corda, Leo"), title=f"{heart} after surgery"))
    papers += [paper(2023, author("Bone, Ola"), title=f"{bone} {n}") for n in range(120)]
    (tmp_path / "round.csv").write_text(f"id,title,applicants\nH,{heart},Ada Quill\n")
    project = project_of(papers, tmp_path)
    result = project.assign(tmp_path / "round.csv", ["friend0", "bone"], per_proposal=1)
    assert about(result, "H")["flag"] == "all on the panel who know this subject have a conflict"
    assert result.outsiders["reviewer_id"].to_list() == ["corda"]


def test_words_for_no_limit_and_a_kept_list_with_a_bad_one(assign, project, tmp_path):
    project.match(write_panel(tmp_path, Hart="n/a", Valk="-", Bone="None", Ulna=1), keep="spring")
    limits = assign(reviewers="spring").reviewers.drop_nulls("limit")
    assert limits["reviewer_id", "limit"].rows() == [("ulna", 1)]
    project.match(write_panel(tmp_path, Hart="a few"), keep="spring")
    with pytest.raises(CoscoutError, match=r"not 'a few'.*keep the list again"):
        assign(reviewers="spring")


def test_a_cleared_applicants_stated_organisation_still_counts(assign, tmp_path):
    sheet = write_round(tmp_path, "Zed Newcomer", **{"Host institution": "Univ. of Leeds"})
    scores = assign(sheet, cleared=["Zed Newcomer"]).scores.filter(proposal="H1")
    assert dict(scores.drop_nulls()["reviewer_id", "conflict"].rows()) == dict.fromkeys(
        ("hart", "valk"), "same organisation as Zed Newcomer"
    )


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"pin": [("H1", "Max Pulse")]}, "pinned to H1, but is coauthor of Dr Ada Quill"),
        ({"pin": [("H1", "hart")], "bar": [("H1", "hart")]}, "but is barred"),
        ({"pin": [("H1", "hart"), ("B1", "hart")], "max_load": 1}, "than the limit of 1"),
        ({"pin": [("H1", "hart"), ("H1", "bone")], "per_proposal": 1}, "more pins than"),
        ({"pin": [("H1", "hart"), ("H1", "valk")], "distinct_organisations": True}, "Leeds"),
        ({"pin": [("H9", "hart")]}, "no proposal has that id"),
        ({"pin": [("H1", "Zed Newcomer")]}, "is not found"),
        ({"pin": ["H1"]}, "as a pair"),
        ({"cleared": ["Zed Newcomer"]}, "No applicant is written as"),
        ({"reviewers": ["Zed Newcomer"]}, "Nobody in the list of reviewers"),
        ({"per_proposal": 0}, "from 1 to 20"),
        ({"reviewers": None, "sentence_model": "."}, "List the reviewers"),
        ({"sentence_model": "."}, "must hold tokenizer.json"),
    ],
)
def test_a_request_that_cannot_hold_is_refused(assign, options, message):
    with pytest.raises(CoscoutError, match=message):
        assign(**options)


def test_the_command_writes_seats_and_scores(coscout, project, tmp_path):
    sheet, seats, scores = write_round(tmp_path), tmp_path / "seats.xlsx", tmp_path / "scores.csv"
    asked = "assign", sheet, "--reviewers", write_panel(tmp_path), "--project", project.path
    ran = coscout(*asked, "--bar", "H1=Eve Hart", "--output", seats, "--scores", scores)
    assert ran.status == 0 and "Filled 9 of 9 seats for 3 proposals" in ran.out
    assert "E1: Nobody on the panel knows this subject. From outside, try Iris, Sam." in ran.out
    book = dict(workbooks.sheets(seats.read_bytes(), "seats"))
    assert book["seats"][0][:3] == ["proposal", "reviewer_id", "score"] and len(book["seats"]) == 10
    pairs = read_table(scores)
    assert len(pairs) == 21 and pairs["conflict"].count() == 4
    assert coscout(*asked, "--pin", "H1").status == 2
    before = sheet.read_bytes()
    assert coscout(*asked, "--scores", sheet).status == 2 and sheet.read_bytes() == before


@pytest.mark.skipif(not os.environ.get("COSCOUT_TEST_EVERYTHING"), reason="downloads a model")
def test_the_sentence_model_knows_other_words_and_reads_a_paper_once(
    project, tmp_path, monkeypatch
):
    sheet = tmp_path / "lay.csv"
    sheet.write_text("id,title\nH,A cardiac murmur\nB,Mending a broken skeleton\n")
    assert project.assign(sheet, PANEL).scores["score"].max() == 0
    result = project.assign(sheet, PANEL, per_proposal=2, sentence_model=MODEL)
    assert seated(result, "H") < {"hart", "valk", "corda", "pulse"}
    assert seated(result, "B") < {"bone", "femur", "ulna"}
    read, encode = [], SentenceModel._encode
    monkeypatch.setattr(
        SentenceModel, "_encode", lambda m, text: read.append(text) or encode(m, text)
    )
    again = Project(project.path).assign(sheet, PANEL, per_proposal=2, sentence_model=MODEL)
    assert again.scores.equals(result.scores)
    assert read[1:] == ["A cardiac murmur", "Mending a broken skeleton"]
