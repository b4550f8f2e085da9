import pytest
from small import paper, project_of, write_jsonl

from coscout import CoscoutError, Project

LINE = [
    paper(2017, "Ann", "Bo", title="Gout flares."),
    paper(2018, "Bo", "Cy", title="Gout and diet."),
    paper(2019, "Cy", "Di", title="Asthma in children"),
    paper(2020, "Di", "Ed", title="Sepsis scores"),
    paper(2020, "Fay", title="Coral reefs"),
]


@pytest.fixture
def project(tmp_path):
    return project_of(LINE, tmp_path)


def test_there_is_a_letter_for_a_chain_of_any_length_and_for_none(project):
    near, far, none = (project.letters("Ann", other) for other in ("Cy", "Ed", "Fay"))
    assert [letters["to"].to_list() for letters in (near, far, none)] == [
        *(["Bo", "Cy"], ["Bo", "Ed"], ["Fay"])
    ]
    assert "You wrote “Gout and diet” with Cy in 2018. Would you introduce us?" in near["body"][0]
    assert (
        "and Cy has written with Di, who has written with Ed. Would you introduce me to Cy?"
        in far["body"][0]
    )
    assert none["body"][0].startswith("Dear Fay,") and none["body"][0].endswith("\nAnn")
    assert "We wrote “Gout flares” together in 2017" in project.letters("Ann", "Bo")["body"].item()
    assert "who knows sepsis." in project.letters("Ann", "Ed", need="sepsis")["body"][1]


def test_a_shortlist_lasts_and_follows_its_people(project, tmp_path):
    project.add_to_shortlist("Ann", "Ed", "=met in Oslo")
    project.add_to_shortlist("Ann", "Fay")
    project.add_to_shortlist("Ann", "Ed")  # keeps the note
    project.add_to_shortlist("Bo", "Di", "theirs")
    project.build(write_jsonl(tmp_path / "new.jsonl", [paper(2020, "Gus")]))
    project.add_to_shortlist("Ann", "Gus", "soon gone")
    project.build(remove="new.jsonl")
    project.hide("Fay")
    kept = Project(project.path).shortlist("Ann")
    assert kept["candidate_name", "note", "in_project"].rows() == [
        *(("Ed", "=met in Oslo", True), ("Gus", "soon gone", False))
    ]
    project.remove_from_shortlist("Ann", "Gus")
    assert project.shortlist("Ann")["candidate_id"].to_list() == ["Ed"]
    with pytest.raises(CoscoutError, match="not on this shortlist"):
        project.remove_from_shortlist("Ann", "Di")


def test_an_unreadable_shortlist_is_never_overwritten(project):
    (project.path / "shortlists.json").write_text("[{")
    with pytest.raises(CoscoutError, match="cannot be read"):
        project.add_to_shortlist("Ann", "Ed")
    assert (project.path / "shortlists.json").read_text() == "[{"


def test_the_commands(project, coscout):
    where = "-p", project.path
    assert "Dear Bo," in coscout("pair", "Ann", "Ed", "--letter", *where).out
    assert (
        "ask in May"
        in coscout("shortlist", "Ann", "--add", "Ed", "--note", "ask in May", *where).out
    )
    emptied = coscout("shortlist", "Ann", "--remove", "Ed", *where)
    assert "Nobody is on it" in emptied.out + emptied.err
