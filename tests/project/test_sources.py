"""Telling sources apart, taking them out and putting them back, and starting over."""

from datetime import date

import pytest
from small import paper, project_of, write_jsonl

from coscout import CoscoutError, Project
from coscout.project import stages

OLD = [paper(2019, "ann", "bo", title="Heart"), paper(2020, "bo", "cy", title="Lung")]
NEW = [paper(2021, "cy", "di", title="Liver")]


@pytest.fixture
def project(tmp_path):
    return project_of(OLD, tmp_path).build(write_jsonl(tmp_path / "new.jsonl", NEW))


def stored_sources(project):
    return len(list(project.path.glob("parts/source-*")))


def test_a_source_is_described_even_after_the_manifest_was_lost(project, tmp_path):
    shown = ["records", "first_year", "last_year", "first_title", "added", "origin"]
    before = project.sources()
    assert before[shown].row(1) == (2, 2019, 2020, "Heart", date.today(), tmp_path.name)
    (project.path / "coscout.json").unlink()
    assert Project(project.path).build(retrain=True).sources().equals(before)


def test_a_repeated_file_is_named_and_the_first_keeps_its_name(project, tmp_path, caplog):
    (copy := tmp_path / "copy.jsonl").write_bytes((tmp_path / "new.jsonl").read_bytes())
    project.build(copy, write_jsonl(tmp_path / "more.jsonl", NEW))
    assert "copy.jsonl is the same as new.jsonl" in caplog.text
    assert not project.sources()["name"].str.contains("copy").any()


def test_every_bad_file_is_named(project, tmp_path, coscout):
    (tmp_path / "empty.txt").touch()
    (tmp_path / "letter.txt").write_text("Dear colleague,\nsee you soon.\n", "utf-8")
    files = (tmp_path / name for name in ("empty.txt", "new.jsonl", "letter.txt"))
    ran = coscout("build", *files, "--project", project.path)
    assert ran.status == 2
    assert "empty.txt" in ran.err and "letter.txt" in ran.err and "new.jsonl" not in ran.err


def test_a_removal_can_be_undone_without_the_file_and_after_other_changes(
    project, tmp_path, coscout
):
    before = project.authorships()
    (tmp_path / "new.jsonl").unlink()
    project.build(remove="new.jsonl").hide("ann")
    project.build(max_authors=9).undo()
    assert project.sources(removed=True)["records"].to_list() == [1]
    assert coscout("build", "--put-back", "--project", project.path).status == 0
    assert project.authorships().equals(before)
    with pytest.raises(CoscoutError, match="No file is waiting"):
        project.put_back()


def test_the_next_removal_deletes_the_one_before(project, tmp_path):
    project.build(write_jsonl(tmp_path / "more.jsonl", NEW), remove="new.jsonl")
    assert stored_sources(project) == 3
    project.build(remove="more.jsonl")
    assert stored_sources(project) == 2


def test_starting_over_leaves_nothing_but_a_copy_of_the_corrections(project, tmp_path):
    project.build(remove="new.jsonl").hide("cy")
    assert not project.start_over().exists()
    assert not list(project.path.glob("parts/*"))
    assert "hide" in (project.path / "earlier-corrections-1.toml").read_text("utf-8")
    project.build(tmp_path / "new.jsonl")
    assert project.authors()["author_id"].to_list() == ["cy", "di"]


def test_the_demos_corrections_go_with_the_demo_and_no_sooner(tmp_path, monkeypatch):
    project = Project(tmp_path / "project").build_demo(200)
    project.hide(project.authors()["author_id"][0])
    real = write_jsonl(tmp_path / "real.jsonl", OLD)
    with monkeypatch.context() as patch, pytest.raises(ZeroDivisionError):
        patch.setattr(stages, "finish", lambda *_: 1 / 0)
        project.build(real)
    assert project.corrections()["status"].to_list() == ["applied"]
    assert project.build(real).corrections().is_empty()
    assert project.sources(removed=True).is_empty()


@pytest.mark.parametrize(
    ("last_year", "papers", "partial"),
    [(2020, 10, False), (2020, 4, True), (date.today().year, 10, True)],
)
def test_growth_marks_a_part_year(tmp_path, last_year, papers, partial):
    years = [last_year - 2] * 10 + [last_year - 1] * 10 + [last_year] * papers
    project = project_of([paper(year, "ann", f"p{n}") for n, year in enumerate(years)], tmp_path)
    assert project.growth()["partial"].to_list() == [False, False, partial]
