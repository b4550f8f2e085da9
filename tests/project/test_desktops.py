"""What Windows and macOS do differently: paths, files in use, litter and few descriptors."""

import errno
import os
import sys
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

import polars as pl
import psutil
import pytest
from small import paper, project_of, write_jsonl

from coscout import CoscoutError, Project
from coscout.files import atomic
from coscout.files.results import saving_all
from coscout.project.manifest import Manifest
from coscout.report.tables import write_file

OLD, NEW = [paper(2019, "ann", "bo"), paper(2020, "bo", "cy")], [paper(2021, "cy", "di")]


@pytest.fixture
def held(monkeypatch):
    """Hold a file open. Other systems than Windows are made to refuse its replacement too."""
    paths, replace_file = set(), os.replace

    def refusing(source, target):
        if Path(target).absolute() in paths:
            raise PermissionError(errno.EACCES, "Access is denied", str(source))
        replace_file(source, target)

    if sys.platform != "win32":
        monkeypatch.setattr(os, "replace", refusing)
    monkeypatch.setattr(atomic, "PAUSES", (0.01, 0.02))

    @contextmanager
    def hold(path):
        paths.add(path)
        with path.open("rb"):
            yield
        paths.remove(path)

    return hold


def people(project):
    return " ".join(project.authors()["author_id"])


def test_a_file_that_is_soon_let_go_is_replaced(tmp_path, held, monkeypatch):
    write_file(path := tmp_path / "a.txt", "old")
    (scanner := held(path)).__enter__()
    monkeypatch.setattr(atomic.time, "sleep", lambda _: scanner.__exit__(None, None, None))
    write_file(path, "new")
    assert [file.read_text() for file in tmp_path.iterdir()] == ["new"]


def test_a_result_is_kept_beside_a_file_that_is_open_in_excel(tmp_path, held, coscout):
    project = project_of(OLD, tmp_path)
    write_file(path := tmp_path / "people.csv", "old")
    with held(path):
        ran = coscout("export", "authors", "--output", path, "--project", project.path)
    assert ran.status == 2
    assert "people (2).csv" in ran.err and "close it in Excel" in ran.err
    assert path.read_text() == "old"
    assert len(pl.read_csv((tmp_path / "people (2).csv").read_bytes())) == 3


def test_one_open_file_does_not_cost_the_rest_of_a_result(tmp_path, held):
    write_file(tmp_path / "a.txt", "old")
    with held(tmp_path / "a.txt"), pytest.raises(CoscoutError, match="Excel"), saving_all():
        for name in ("a.txt", "b.txt"):
            write_file(tmp_path / name, "new")
    texts = {file.name: file.read_text() for file in tmp_path.iterdir()}
    assert texts == {"a.txt": "old", "a (2).txt": "new", "b.txt": "new"}


@pytest.mark.parametrize("next_step", ["reading", "writing"])
def test_a_build_is_kept_while_the_manifest_is_held_open(tmp_path, held, next_step):
    project, new = project_of(OLD, tmp_path), write_jsonl(tmp_path / "new.jsonl", NEW)
    with held(project.path / "coscout.json"):
        with pytest.raises(CoscoutError, match="The change is kept"):
            project.build(new)
        assert people(project) == "ann bo cy"
        with pytest.raises(CoscoutError, match="open in another program"):
            project.build(retrain=True)
    if next_step == "writing":
        project.build(retrain=True)
    assert people(project) == "ann bo cy di"


@pytest.mark.parametrize("name", ["new.jsonl", "NEW.jsonl", r"exports\new.jsonl", "exports/"])
def test_a_file_added_on_windows_can_be_removed(tmp_path, name):
    project = project_of(OLD, tmp_path).build(write_jsonl(tmp_path / "new.jsonl", NEW))
    manifest = Manifest.read(project.path)
    for digest, source in manifest.sources.items():
        if source.name.endswith("new.jsonl"):
            manifest.sources[digest] = replace(source, name=r"C:\Users\Ann\exports\new.jsonl")
    manifest.write(project.path)
    assert people(project.build(remove=name)) == "ann bo cy"


def test_an_export_in_a_folder_is_never_overwritten(tmp_path, coscout):
    export, text = tmp_path / "exports" / "a.csv", 'Authors,Year,Title\n"Berg, Jan",2020,Valves'
    write_file(export, text)
    project = Project(tmp_path / "project").build(export.parent)
    for path in filter(Path.exists, [export, export.with_name("A.CSV")]):
        ran = coscout("export", "papers", "--output", path, "--project", project.path)
        assert (ran.status, export.read_text()) == (2, text)


def test_litter_is_neither_an_export_nor_in_the_way(tmp_path):
    for folder in ("exports", "project"):
        for name in (".DS_Store", "Thumbs.db", "desktop.ini"):
            write_file(tmp_path / folder / name, b"\0\0\0\1Bud1")
    write_jsonl(tmp_path / "exports" / "p.jsonl", OLD)
    project = Project(tmp_path / "project").build(tmp_path / "exports")
    assert (people(project), len(project.account().passed_over)) == ("ann bo cy", 0)


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no limit on open files")
def test_an_open_project_holds_few_descriptors(demo_project):
    def opened():
        project = Project(demo_project.path)
        project.recommend(project.authors().sort("papers")["author_id"][-1])
        project.experts("anticoagulation")
        return project

    projects, before = [opened()], psutil.Process().num_fds()
    projects.append(opened())
    assert psutil.Process().num_fds() - before <= len(Manifest.read(demo_project.path).parts)


def test_running_out_of_descriptors_is_no_damage(tmp_path, monkeypatch):
    def lease(folder):
        raise OSError(errno.EMFILE, "Too many open files")

    project = project_of(OLD, tmp_path)
    monkeypatch.setattr("coscout.project.snapshot.lease", lease)
    with pytest.raises(OSError, match="Too many open files"):
        Project(project.path).summary()
