"""The Data page in a real browser."""

import threading

from playwright.sync_api import expect
from services import made_up_papers
from small import paper, project_of, write_jsonl

from coscout import Project

PATIENCE = 240_000  # milliseconds: a first build compiles the kernels


def press(page, button):
    page.get_by_role("button", name=button).click()


def see(page, heading):
    expect(page.get_by_role("heading", level=1)).to_have_text(heading, timeout=PATIENCE)


def upload(page, *files):
    page.locator("input[name=files]").set_input_files(files)
    press(page, "Read these files")


def test_bad_files_a_removal_its_undoing_and_starting_over(open_app, tmp_path):
    project = project_of([paper(2020, "Ann", "Bob", title="Heart")], tmp_path)
    good = write_jsonl(tmp_path / "good.jsonl", [paper(2021, "Bob", "Cy", title="Lung")])
    (tmp_path / "empty.txt").touch()
    (tmp_path / "letter.txt").write_text("Dear all,\nthe weather is fine.\n", "utf-8")
    page = open_app(project)
    page.goto("/data")
    upload(page, tmp_path / "empty.txt", good, tmp_path / "letter.txt")
    for bad in ("empty.txt", "letter.txt"):
        expect(page.locator(".note.bad")).to_contain_text(bad)
    press(page, "Go on with good.jsonl")
    see(page, "1 paper added")

    page.get_by_label("Begins with “Heart”").check()
    press(page, "Take the ticked files out")
    see(page, "1 paper taken out")
    press(page, "Undo")
    see(page, "1 paper added")
    assert project.summary().papers == 2

    page.on("dialog", lambda dialog: dialog.accept())
    page.get_by_text("Start over", exact=True).click()
    press(page, "Delete everything")
    expect(page.get_by_role("button", name="Try the demo")).to_be_visible()
    assert not project.exists()


def test_pubmeds_summary_text_becomes_a_project_by_one_button(open_app, pubmed, tmp_path):
    pubmed.papers = made_up_papers(30)
    cited = (
        f"{at}: A B. {p.title}. PMID: {p.number}.\n\n" for at, p in enumerate(pubmed.papers, 1)
    )
    (summary := tmp_path / "summary.txt").write_text("".join(cited), "utf-8")
    page = open_app(Project(tmp_path / "project"))
    upload(page, summary)
    press(page, "Get 30 papers from PubMed")
    see(page, "Your field is ready")


def test_a_query_outlasts_a_failure_and_a_cancelled_hanging_request(open_app, pubmed, tmp_path):
    hanging, released = threading.Event(), threading.Event()
    page = open_app(Project(tmp_path / "project"))
    page.get_by_label("Your field").fill('"gout" <b>')
    page.get_by_label("From", exact=True).fill("2001")
    press(page, "Get these papers")
    expect(page.locator(".note.bad")).to_contain_text("finds nothing")

    pubmed.faults["esearch"] = [lambda reply: (hanging.set(), released.wait(110), reply)[-1]]
    press(page, "Get these papers")
    assert hanging.wait(60)
    press(page, "Cancel")
    expect(page.get_by_text("Cancelled.")).to_be_visible()
    released.set()
    expect(page.get_by_label("Your field")).to_have_value('"gout" <b>')
    expect(page.get_by_label("From", exact=True)).to_have_value("2001")
