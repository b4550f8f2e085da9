import json
import re
import threading

import pytest
from services import made_up_papers
from small import paper

from coscout import Project, progress


def export(*papers):
    return "".join(json.dumps(each) + "\n" for each in papers).encode()


FIRST = export(paper(2020, "Ann", "Bob", title="Heart"), paper(2021, "Bob", "Cy", title="Lung"))
SECOND = export(paper(2022, "Cy", "Di", title="Liver"))
UNDATED = export(paper(None, "Ed", title="Skin"))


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


def test_each_upload_says_what_it_added_and_names_a_repeat(fresh):
    upload(fresh, ("savedrecs.txt", FIRST))
    page = fresh.words(upload(fresh, ("copy.txt", FIRST)).url)
    assert "No new papers" in page and "Your field is ready" not in page
    assert "copy.txt is the same as savedrecs.txt" in page
    page = fresh.words(upload(fresh, ("savedrecs.txt", SECOND + UNDATED)).url)
    assert "1 paper added" in page and "1 record added no paper" in page
    assert "2 records of 2020–2021" in page and "Begins with “Liver”" in page
    assert fresh.site.project.sources()["name"].to_list() == ["savedrecs.txt"] * 2


def test_an_offer_lapses_with_its_files_when_other_work_starts(fresh):
    stopped = upload(fresh, ("good.txt", FIRST), ("empty.txt", b""))
    upload(fresh, ("other.txt", SECOND))
    assert not any(fresh.site.scratch.iterdir())
    assert "no longer here" in fresh.post(f"{stopped.url}/offers/0").text


def test_a_failed_download_of_a_list_can_be_tried_again(fresh, pubmed):
    pubmed.papers, pubmed.withdrawn = made_up_papers(20, 21000), set(range(21000, 21010))
    listed = "\n".join(
        paper.doi if paper.number > 21015 else str(paper.number) for paper in pubmed.papers
    )
    stopped = upload(fresh, ("good.txt", FIRST), ("ids.txt", listed.encode()))
    assert "Get 20 papers from PubMed and read good.txt" in stopped.text
    assert not pubmed.requests
    failed = fresh.finish(fresh.post(f"{stopped.url}/offers/0"))
    assert "The rest is in the download." in failed.text and "Try again" in failed.text
    pubmed.withdrawn = set()
    assert "22 papers" in fresh.finish(fresh.post(f"{failed.url}/offers/0")).text
    assert not any(fresh.site.scratch.iterdir())


def test_a_bad_line_of_a_list_is_named(fresh):
    page = upload(fresh, ("ids.txt", b"21000\n21001\nPMC7\n21002\n")).text
    assert 'role="alert">ids.txt, line 3: PMC7 is not a PMID' in page


def test_a_cut_off_export_is_not_offered_as_a_list(fresh):
    cut = (
        b"PMID,Title,Authors,Citation,First Author,Journal/Book,Publication Year,DOI\n"
        b"1001,Heart,Ashby A.,BMJ,Ashby A,BMJ,2020,\n1002,Lu"
    )
    page = upload(fresh, ("cut.csv", cut)).text
    assert "ends in the middle" in page and "from PubMed" not in page


def test_no_message_shows_a_temporary_folder(fresh, pubmed):
    pubmed.papers, pubmed.withdrawn = made_up_papers(20), set(range(1000, 1010))
    asked = {"query": "coronary", "first": 2008, "last": 2013}
    page = fresh.finish(fresh.post("/data/pubmed", data=asked)).text
    assert "did not deliver" in page and str(fresh.site.scratch) not in page
    earlier = fresh.site.scratch.with_name("coscout-x_1") / "tmp2" / "a.txt"
    assert fresh.site.public_message(f"{earlier} is damaged.") == "a.txt is damaged."


def test_a_download_is_one_row_that_is_taken_out_as_a_whole(fresh, pubmed, monkeypatch):
    monkeypatch.setattr("coscout.download.batches.BATCH_RECORDS", 10)
    monkeypatch.setattr("coscout.download.pubmed.PER_REQUEST", 10)
    pubmed.papers = made_up_papers(30)
    upload(fresh, ("mine.txt", FIRST))
    asked = {"query": "coronary", "first": 2008, "last": 2013}
    page = fresh.finish(fresh.post("/data/pubmed", data=asked))
    assert "PubMed: coronary, 2008–2013 new 30 records" in fresh.words(page.url)
    (batches,) = re.findall(r'name="id" value="(\w+ \w+ \w+)"', page.text)
    removal = fresh.finish(fresh.post("/data/remove", data={"id": batches}))
    assert "30 papers taken out" in removal.text


def test_a_token_may_come_with_spaces_around_it(visit, tmp_path):
    app = visit(Project(tmp_path / "project"), token="sixteen-letters-x")
    assert app.get("/", params={"token": " sixteen-letters-x \n"}).status_code == 200
