import json
import threading

import pytest
from services import made_up_papers
from small import paper

from coscout import Project, progress


def export(*papers):
    return "".join(json.dumps(each) + "\n" for each in papers).encode()


FIRST = export(paper(2020, "Ann", "Bob", title="Heart"), paper(2021, "Bob", "Cy", title="Lung"))
SECOND = export(paper(2022, "Cy", "Di", title="Liver"))


@pytest.fixture
def fresh(visit, tmp_path):
    return visit(Project(tmp_path / "project"))


def upload(app, *files):
    return app.finish(app.post("/data/files", files=[("files", file) for file in files]))


def test_without_a_project_every_page_leads_to_the_start(fresh):
    for path in ("/", "/experts", "/team", "/conflicts", "/newcomer", "/field", "/person?id=a"):
        assert "Try the demo" in fresh.words(path), path
    assert fresh.get("/api/people").json() == {
        "detail": "There are no papers yet. Add some on the start page."
    }


def test_an_upload_ends_with_what_was_read_and_what_is_lacking(fresh):
    page = upload(fresh, ("mine.jsonl", FIRST)).text
    assert "Your field is ready" in page
    assert "2 papers of 2020–2021, by 3 people" in page
    assert "lack abstracts" in page
    scratch = fresh.site.scratch
    assert str(scratch) not in page + fresh.get("/api/account").text
    assert not any(scratch.iterdir())


def test_files_of_one_name_are_all_read_and_can_be_taken_out(fresh):
    upload(fresh, ("savedrecs.txt", FIRST), ("savedrecs.txt", SECOND))
    files = {row["name"]: row["id"] for row in fresh.rows("files")}
    assert files.keys() == {"savedrecs.txt", "savedrecs (2).txt"}
    fresh.finish(fresh.post("/data/remove", data={"id": files["savedrecs.txt"]}))
    assert fresh.get("/api/summary").json()["papers"] == 1
    upload(fresh, ("again.txt", FIRST))
    assert fresh.get("/api/summary").json()["papers"] == 3


def test_a_file_that_is_no_export_is_named_without_the_server_s_folder(fresh):
    page = upload(fresh, ("holiday.txt", b"Dear all,\nthe weather is fine.\n")).text
    assert 'role="alert">holiday.txt' in page
    assert "Try the demo" in fresh.words("/")


def test_a_pubmed_query_becomes_a_project(fresh, pubmed):
    pubmed.papers += made_up_papers(60)
    page = fresh.finish(
        fresh.post("/data/pubmed", data={"query": "coronary", "first": 2008, "last": 2013})
    )
    assert "60 papers of 2008–2013" in page.text


def test_a_query_without_hits_says_so(fresh, pubmed):
    page = fresh.finish(
        fresh.post("/data/pubmed", data={"query": "nothing", "first": 2008, "last": 2013})
    )
    assert 'class="note bad"' in page.text
    assert "PubMed" in page.text.split('class="note bad"')[1].split("</p>")[0]


def test_a_rebuild_shows_progress_lets_readers_read_and_can_be_cancelled(fresh, monkeypatch):
    from coscout.project import stages

    upload(fresh, ("first.jsonl", FIRST))
    halfway, go_on = threading.Event(), threading.Event()

    def pause(*arguments):
        with progress.task("Pondering", 4) as advance:
            advance(2)
            progress.note("Half is done.")
            halfway.set()
            go_on.wait(60)
            advance(2)

    monkeypatch.setattr(stages, "prepare_serving", pause)
    job = fresh.post("/data/files", files={"files": ("second.jsonl", SECOND)}).url
    assert halfway.wait(60)
    assert "Pondering 50% Half is done." in fresh.words(f"{job}/progress")
    assert "Reading 1 file is under way" in fresh.words("/person/papers", id="Bob")
    assert "still under way" in fresh.post("/data/demo").text
    correction = {"person": "Bob", "back": "/review"}
    assert "still under way" in fresh.post("/corrections/hide", data=correction).text

    stopping = fresh.post(f"{job}/cancel")
    go_on.set()
    assert "Cancelled. Nothing was changed." in fresh.finish(stopping).text
    assert fresh.get("/api/summary").json()["papers"] == 2


def test_a_fault_ends_the_job_without_showing_its_details(fresh, monkeypatch):
    monkeypatch.setattr(Project, "build_demo", lambda self: 1 / 0)
    page = fresh.finish(fresh.post("/data/demo")).text
    assert "a fault in coscout" in page
    assert "division" not in page


def test_the_demo_is_marked_until_real_papers_replace_it(fresh, monkeypatch):
    monkeypatch.setattr(Project.build_demo, "__defaults__", (300, 1))
    assert "These people and papers are made up" in fresh.finish(fresh.post("/data/demo")).text
    assert "made up" not in upload(fresh, ("mine.jsonl", FIRST)).text


def test_every_unreadable_record_can_be_found(fresh):
    page = upload(fresh, ("mine.jsonl", FIRST + b'{"year": \n' * 60)).text
    assert "the first 50" in page
    assert [row["line"] for row in fresh.rows("unreadable")] == list(range(3, 63))
