"""The backtest and the study of the Field page, as the project changes under them."""

import io
import re
import zipfile

import polars as pl
import pytest
from fields import ring_field
from playwright.sync_api import expect
from python_calamine import CalamineWorkbook
from small import paper, project_of

PATIENCE = 240_000  # milliseconds


@pytest.fixture
def project(tmp_path):
    papers = [
        paper(one["year"], *({"id": a["id"], "name": f"N{a['id']}, Ann"} for a in one["authors"]))
        for one in ring_field()
    ]
    return project_of(papers, tmp_path)


def unpacked(archive):
    with zipfile.ZipFile(io.BytesIO(archive)) as files:
        return {name: files.read(name) for name in files.namelist()}


def test_after_a_correction_both_are_out_of_date_and_can_be_run_again(open_app, project, tmp_path):
    page = open_app(project)
    outdated = page.get_by_text("out of date")

    def run_both(again):
        page.goto("/field")
        expect(outdated).to_have_count(2 if again else 0, timeout=5000)
        for button, link in (("Test the advice", "full test"), ("Run the study", "the report")):
            expect(page.get_by_role("link", name=link)).to_have_count(0)
            page.get_by_role("button", name=button).click()
            expect(page.get_by_role("link", name=link)).to_be_visible(timeout=PATIENCE)
        expect(outdated).to_have_count(0)

    def download(link):
        with page.expect_download() as saved:
            page.get_by_role("link", name=link).click()
        return saved.value.path().read_bytes()

    run_both(again=False)
    project.hide("a100")
    run_both(again=True)

    folder = tmp_path / "study"
    study = project.study(output=folder)
    book = CalamineWorkbook.from_filelike(io.BytesIO(download("study’s tables as Excel")))
    assert book.sheet_names == list(study.tables())
    assert download("study’s tables as CSV") == (folder / "tables/accuracy.csv").read_bytes()
    files = unpacked(download("all its files"))
    assert files == {f.relative_to(folder).as_posix(): f.read_bytes() for f in folder.rglob("*.*")}
    named = re.findall(r"<code>(\w+\.\w+)</code>", page.request.get("/field/study.html").text())
    assert named
    assert set(named) <= set(files)


def test_a_kept_study_holds_nobody_and_is_not_given_out_once_somebody_is_hidden(visit, project):
    app = visit(project)
    app.finish(app.post("/field/study"))
    archive = app.get("/api/study.zip").content
    hidden = pl.read_csv(unpacked(archive)["forecast.csv"])["author_id"][0]
    project.dismiss("a001", "a050")  # has no bearing on the study
    assert app.get("/api/study").status_code == 200

    project.hide(hidden)
    for path in ("/field/study.html", "/api/study", "/api/study.zip", "/api/study.xlsx"):
        refused = app.get(path)
        assert (refused.status_code, "out of date" in refused.text) == (404, True)
    assert "out of date" in visit(project, read_only=True).words("/field")
    for kept in (project.path / "reports").iterdir():
        contents = [kept.read_bytes()]
        if kept.suffix == ".parquet":
            contents = [pl.read_parquet(kept).write_csv().encode()]
        elif kept.suffix in (".zip", ".xlsx"):
            contents = unpacked(contents[0]).values()
        assert not any(re.search(rf"\bN?{hidden}\b".encode(), one) for one in contents), kept

    project.undo()
    assert unpacked(app.get("/api/study.zip").content) == unpacked(archive)


def test_a_merge_outdates_the_backtest(visit, own_project):
    app = visit(own_project)
    app.finish(app.post("/field/backtest"))
    doubt = own_project.review(1).row(0, named=True)
    own_project.merge(doubt["author_id"], doubt["other_id"])
    assert "out of date" in app.get("/api/backtest.csv").text


def test_a_result_that_a_correction_overtook_is_not_kept(visit, project, monkeypatch):
    app, backtest = visit(project), project.backtest

    def overtaken(**settings):
        project.hide("a100")
        return backtest(**settings)

    monkeypatch.setattr(project, "backtest", overtaken)
    assert "changed meanwhile" in app.finish(app.post("/field/backtest")).text
    project.undo()
    assert app.get("/api/backtest").status_code == 404
