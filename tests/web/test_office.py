"""A funding round and a list of collaborators, in a real browser."""

import re

import pytest
from funding import SUBJECTS, funding_project, write_panel, write_round
from playwright.sync_api import expect

from coscout.records.files import workbooks


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    return funding_project(tmp_path_factory.mktemp("funding"))


def excel(page):
    with page.expect_download() as saved:
        page.get_by_role("link", name="as Excel").click()
    return dict(workbooks.sheets(saved.value.path().read_bytes(), "saved"))


def test_a_round_from_its_sheets_to_excel(open_app, project, tmp_path):
    page = open_app(project)
    page.get_by_role("link", name="Assign", exact=True).click()
    page.locator("[name=files]").set_input_files(write_round(tmp_path, "Ada Quill; Zed Newcomer"))
    page.locator("[data-fills=reviewers]").set_input_files(write_panel(tmp_path, Valk=0))
    expect(page.locator("#reviewers")).to_have_value(re.compile("Valk, Ida\t0"))
    page.get_by_label("Reviewers a proposal").fill("2")
    page.get_by_role("button", name="Assign").click()

    expect(page.get_by_role("heading", name="2 seats could not be filled")).to_be_visible()
    expect(page.get_by_role("heading", name="B1 Healing <b>fractures</b>")).to_be_visible()
    page.get_by_role("link", name="I checked Zed Newcomer myself").click()
    expect(page.get_by_role("heading", name="Every seat is filled")).to_be_visible()
    expect(page.locator("#proposal-E1")).to_contain_text("Nobody on the panel knows this subject")
    page.get_by_role("link", name="Pin Sam Iris to E1").click()
    expect(page.locator("#proposal-E1")).to_contain_text("Pinned")
    page.get_by_role("link", name="Bar Ola Bone from B1").click()
    expect(page.get_by_label("Ola Bone is barred from B1")).to_be_checked()

    book = excel(page)
    seats = {(row[0], row[1]) for row in book["seats"][1:]}
    assert {("H1", "hart"), ("H1", "corda"), ("E1", "iris"), ("B1", "femur")} < seats
    assert len(seats) == 6 and ("B1", "bone") not in seats and len(book["conflicts"]) == 5

    page.get_by_label("Ola Bone is barred from B1").uncheck()
    page.get_by_role("button", name="Assign").click()
    expect(page.get_by_role("link", name="Bar Ola Bone from B1")).to_be_visible()
    expect(page.locator("#proposal-E1")).to_contain_text("Pinned")
    page.set_viewport_size({"width": 360, "height": 700})
    assert page.evaluate("document.documentElement.scrollWidth") <= 360

    address = page.url
    page.get_by_role("button", name="Delete these proposals").click()
    expect(page.get_by_text("Add the proposals and the panel")).to_be_visible()
    page.goto(address)
    expect(page.get_by_role("alert").first).to_contain_text("no longer here")


def test_documents_without_a_panel_after_a_wrong_file(open_app, project, tmp_path):
    page = open_app(project)
    page.goto("/assign")
    page.locator("[name=files]").set_input_files(write_panel(tmp_path))
    page.get_by_label("Reviewers a proposal").fill("1")
    page.get_by_role("button", name="Assign").click()
    expect(page.locator("#results")).to_contain_text(re.compile(r"^\s*Panel.xlsx has no column"))
    for subject, text in SUBJECTS.items():
        (tmp_path / f"{subject}.txt").write_text(f"Title: {text}\nApplicant: Ada Quill\n\n{text}")
    page.locator("[name=files]").set_input_files(sorted(tmp_path.glob("*.txt")))
    page.get_by_role("button", name="Assign").click()
    expect(page.locator("#proposal-eye .seat")).to_contain_text("Sam Iris")


def test_collaborators_from_a_persons_page(open_app, project):
    page = open_app(project)
    page.goto("/person/papers?id=quill")
    page.get_by_role("link", name="For funders").click()
    page.get_by_label("Months to look back").fill("600")
    page.get_by_role("button", name="List").click()
    expect(page).to_have_url(re.compile("months=600"))
    expect(page.get_by_text("was not completed")).to_be_visible()
    expect(page.get_by_role("link", name="Max Pulse")).to_be_visible()
    _, (kind, name, organisation, *_) = excel(page)["table 4"]
    assert (kind, name) == ("A:", "Pulse, Max") and "Bergen" in organisation
