"""From an empty folder and a name to a letter, and keeping the project current."""

from dataclasses import replace
from datetime import date

from playwright.sync_api import expect
from services import Paper, around_jane

from coscout import Project, fetch_pubmed

PATIENCE = 240_000  # milliseconds: a first build compiles the kernels


def press(page, button):
    page.get_by_role("button", name=button, exact=True).click()


def see(page, heading):
    expect(page.get_by_role("heading", level=1)).to_have_text(heading, timeout=PATIENCE)


def test_from_a_name_to_a_letter(open_app, pubmed, tmp_path):
    pubmed.papers, project = around_jane(), Project(tmp_path / "project")
    page = open_app(project)
    page.get_by_label("Your name or ORCID").fill("Jane Harlwo")
    assert not pubmed.requests
    press(page, "Find my papers")
    expect(page.locator(".note.bad")).to_contain_text("Check the spelling")
    page.get_by_label("Your name or ORCID").fill("Jane Harlow")
    press(page, "Find my papers")

    see(page, "Which papers are yours?")
    expect(page.get_by_label("With Kim Booth")).to_be_checked()
    expect(page.get_by_label("With Ren Tanaka")).not_to_be_checked()
    page.get_by_text("Choose paper by paper").last.click()
    page.locator("[data-paper='4']").check()
    expect(page.get_by_text("4 papers ticked.")).to_be_visible()
    page.get_by_label("A subject").fill("guot")
    press(page, "Find my partners")
    expect(page.locator(".note.bad")).to_contain_text("nothing on guot")
    page.get_by_label("A subject").fill("")
    press(page, "Try again with the same papers")

    see(page, "Jane Harlow")
    assert sorted(project.person("0000-0002-1825-0097").papers["pmid"]) == ["1", "2", "3", "4"]
    expect(page.get_by_text("Record completed from PubMed on")).to_be_visible()
    page.locator(".partner", has_text="Kim Cyprian").first.get_by_text("Draft a letter").click()
    assert "Kim Cyprian" in page.get_by_label("Your letter to Kim Booth").input_value()

    pubmed.papers[8] = replace(pubmed.papers[8], is_retracted=True, revised=date.today())
    pubmed.papers.append(Paper(20, 2013, "Fresh", pubmed.papers[6].authors, date.today()))
    page.goto("/data")
    expect(page.locator("#update")).to_contain_text("searches to PubMed again")
    press(page, "Fetch what is new")
    see(page, "1 new paper, 1 retracted")


def test_narrowing_ticks_only_what_is_shown(open_app, pubmed, tmp_path):
    pubmed.papers = around_jane()
    pubmed.papers += [replace(pubmed.papers[3], number=n, title=f"Rice {n}") for n in range(30, 40)]
    page = open_app(Project(tmp_path / "project"))
    page.get_by_label("Your name or ORCID").fill("Jane Harlow")
    press(page, "Find my papers")
    expect(page.get_by_text("12 papers ticked.")).to_be_visible(timeout=PATIENCE)
    page.get_by_label("Narrow the list").fill("RICE")
    press(page, "Untick all shown")
    page.get_by_label("Narrow the list").fill("booth")
    press(page, "Tick all shown")
    assert sorted(page.locator("[name=mine]").input_value().split()) == ["1", "2", "3", "4", "5"]


def test_a_staff_list_becomes_a_project_and_a_kept_list(visit, pubmed, tmp_path):
    pubmed.papers = around_jane()
    app = visit(project := Project(tmp_path / "project"))
    assert "lists nobody" in app.finish(app.post("/start/list")).text
    done = app.finish(app.post("/start/list", data={"people": "Kim Booth\r\nKim Dixon"}))
    assert (done.url.path, done.url.params["people"]) == ("/lists", "Staff")
    assert project.match("Staff")["author_id"].count() == 2
    done = app.finish(app.post("/start/list", data={"people": "Kim Edgar\r\nNo Body"}))
    assert "ORCID): No Body." in done.text and "/lists?people=Staff+2" in done.text


def test_the_conflicts_page_looks_up_other_papers(open_app, pubmed, tmp_path):
    pubmed.papers = around_jane()
    few = fetch_pubmed(output=tmp_path / "few", pmids=[1, 4]).folder
    page = open_app(Project(tmp_path / "project").build(few))
    page.goto("/conflicts?applicants=Kim+Booth&reviewers=Kim+Cyprian")
    expect(page.get_by_text("0 of 2 records completed")).to_be_visible()
    page.get_by_text("Look up their other papers").click()
    press(page, "Look up")
    see(page, "5 new papers")
    page.get_by_role("link", name="Go on").click()
    for text in ("2 of 2 records completed", "1 pair in conflict"):
        expect(page.get_by_text(text)).to_be_visible()
