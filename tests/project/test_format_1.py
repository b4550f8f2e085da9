"""`format-1.tar.xz` was stored by coscout 0.1.0, and is never made anew.

It has 18 papers from `field.jsonl` and one from `more.ris`, and a correction of every kind. Each
later release must open it whole, as it is or through a migration.
"""

import errno
import tarfile
from pathlib import Path

import pytest
from small import paper, write_jsonl

from coscout import Project
from coscout.project import store

PEOPLE = {
    "af0n8pckjf": "Okonkwo, Adaeze",
    "abagdz1kca": "Lindqvist, Torsten",
    "a9r4d2ccw2": "Harlow, Jane",
    "av4jymab9m": "Müller, Jürgen",
    "akbagxs7vc": "Ismail, Norazah",
    "a40baatqee": "Petrakis, Jane",
}
JANE, MERGED_AWAY = "a40baatqee", "af21ee4hqa"


@pytest.fixture
def project(tmp_path):
    with tarfile.open(Path(__file__).with_name("format-1.tar.xz")) as archive:
        archive.extractall(tmp_path, filter="data")
    return Project(tmp_path / "format-1")


def people(project):
    return dict(project.authors().select("author_id", "name").rows())


def test_its_papers_people_and_settings_are_whole(project):
    summary = project.summary()
    assert (summary.papers, summary.first_year, summary.last_year) == (19, 2015, 2021)
    assert summary.settings.aliases == {"Rikshospitalet": "Oslo University Hospital"}
    assert project.sources()["name"].to_list() == ["field.jsonl", "more.ris"]
    assert project.papers().filter(paper_id="p0")["abstract"].item() == "Valves calcify with age."
    assert people(project) == PEOPLE
    assert project.person(MERGED_AWAY).author_id == JANE


def test_its_corrections_hold(project):
    actions = ["hide", "dismiss", "separate", "split", "merge"]
    assert project.corrections().select("action", "status").rows() == [
        (a, "applied") for a in actions
    ]
    project.undo()
    assert project.person(MERGED_AWAY).author_id == MERGED_AWAY


def test_it_answers_questions(project):
    suggested = project.recommend("Okonkwo")["candidate_name"].to_list()
    assert "Müller, Jürgen" in suggested
    assert "Ismail, Norazah" not in suggested  # dismissed
    assert project.experts("sepsis", top=1)["name"].item() == "Müller, Jürgen"
    assert project.conflicts(["Okonkwo"], ["Lindqvist"]).pairs["result"].item() == "conflict"


@pytest.mark.parametrize("retrain", [False, True])
def test_it_takes_more_papers_and_keeps_its_ids(project, tmp_path, retrain):
    project.build(write_jsonl(tmp_path / "new.jsonl", [paper(2022, "newcomer")]), retrain=retrain)
    assert people(project) == PEOPLE | {"newcomer": "newcomer"}


def test_an_interrupted_migration_leaves_it_intact(project, monkeypatch):
    def contents():
        return {path: path.read_bytes() for path in project.path.rglob("*") if path.is_file()}

    def interrupt(*_):
        raise KeyboardInterrupt

    before = contents()
    with monkeypatch.context() as patched, pytest.raises(KeyboardInterrupt):
        patched.setattr("coscout.project.manifest.Manifest.write", interrupt)
        project.authors()
    assert contents() == before
    assert people(project) == PEOPLE


def test_it_opens_from_a_read_only_folder(project, monkeypatch):
    def writing(folder):
        if folder == project.path:
            raise PermissionError(errno.EACCES, "read-only")
        return usual(folder)

    usual, manifest = store.writing, (project.path / "coscout.json").read_bytes()
    monkeypatch.setattr(store, "writing", writing)
    assert people(project) == PEOPLE
    assert (project.path / "coscout.json").read_bytes() == manifest


def test_it_is_recovered_without_its_manifest(project):
    (project.path / "coscout.json").unlink()
    assert people(project.build(retrain=True)) == PEOPLE
