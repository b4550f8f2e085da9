import polars as pl
import pytest
from small import paper, project_of, write_jsonl

from coscout import CoscoutError, Filters

TWINS = [{"name": "Wang, Wei", "id": id_} for id_ in ("w1", "w2")]


@pytest.fixture
def project(tmp_path):
    papers = [
        paper(2020, twin, "Bob" if twin is TWINS[0] else "Cy", title="Gout") for twin in TWINS
    ]
    return project_of(papers, tmp_path)


def test_a_choice_lasts_and_every_list_argument_takes_the_name(project, tmp_path):
    assert project.match(["Wei Wang", "Bob"], keep="Our staff")["author_id"].to_list() == [
        None,
        "Bob",
    ]
    project.choose("our staff", "wei wang", "w2")
    project.choose("our staff", 2, None)
    project.build(write_jsonl(tmp_path / "more.jsonl", [paper(2019, "Dee")]), retrain=True)
    again = project.match(["Dee", "Bob", "Wei Wang"], keep="our staff")
    assert again["author_id", "chosen"].rows() == [("Dee", False), (None, True), ("w2", True)]
    assert project.experts("gout", filters=Filters(roster="our staff"))["author_id"].item() == "w2"
    assert project.conflicts("our staff", ["Cy"]).findings["applicant_id"].to_list() == ["w2"]
    assert "Cy" not in project.experts("gout", no_conflicts_with="our staff")["author_id"]
    project.reopen("our staff", 3)
    assert project.match("our staff")["doubtful"].to_list() == [False, False, True]
    assert project.listed("our staff") == ["Dee", "Bob", "Wei Wang"]
    project.forget_list("our staff")
    assert project.lists().is_empty()


def test_the_commands(project, coscout, tmp_path):
    (staff := tmp_path / "staff.csv").write_text("Name\nWei Wang\nBob\n", "utf-8")
    at, out = ("-p", project.path), tmp_path / "out.csv"
    ran = coscout("authors", "match", staff, "--keep", "2027 panel", *at)
    assert "Found 1 of 2; 1 to look at" in ran.out
    assert "w2  Wang, Wei" in ran.out
    coscout("authors", "choose", "2027 panel", 1, "w1", *at)
    coscout("authors", "match", "2027 panel", *at, "-o", out)
    assert pl.read_csv(out)["written", "author_id"].rows() == [("Wei Wang", "w1"), ("Bob", "Bob")]
    assert "2027 panel" in coscout("authors", "lists", *at).out
    coscout("conflicts", "--applicants", "2027 panel", "--reviewers", staff, *at, "-o", out)
    assert "coauthor" in pl.read_csv(out)["kind"]


def test_mistakes_name_their_cause(project):
    project.match(["Bob", "Bob"], keep="staff")
    for ask, told in [
        (lambda: project.match(["Bob"], keep="staff.csv"), "not like a file"),
        (lambda: project.match(["Bob"], keep=" ! "), "Name the list"),
        (lambda: project.choose("stuff", 1, "Bob"), "Kept: staff"),
        (lambda: project.choose("staff", "Bob", "Bob"), "several lines"),
        (lambda: project.choose("staff", 3, "Bob"), "from 1 to 2"),
    ]:
        with pytest.raises(CoscoutError, match=told):
            ask()
    next((project.path / "lists").glob("*.json")).write_text("{", "utf-8")
    with pytest.raises(CoscoutError, match="Mend or delete"):
        project.match("staff")
