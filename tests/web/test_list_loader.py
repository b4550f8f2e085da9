"""Loading lists of people in a real browser."""

from string import ascii_lowercase

import pytest
from playwright.sync_api import expect
from python_calamine import CalamineWorkbook
from small import paper, project_of

from coscout.records import read_table

ROUND = "Applicant,Sponsor,Reviewer 1,Reviewer 2\nAda Quill,Cy Dunn,Ben Rook,Eve Fenn\n"


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    twins = [{"name": "Wang, Wei", "id": key} for key in ("w1", "w2")]
    bylines = [["Quill, Ada", "Rook, Ben"], ["Fenn, Eve"], ["Dunn, Cy"], twins[:1], twins[1:]]
    papers = [paper(2012 + n % 2, *names, title=f"Gout {n}") for n, names in enumerate(bylines)]
    return project_of(papers, tmp_path_factory.mktemp("lists"))


@pytest.fixture
def page(open_app, project):
    return open_app(project)


def load(page, box, text):
    file = {"name": "round.csv", "mimeType": "text/csv", "buffer": text.encode()}
    page.locator(f"[data-fills={box}]").set_input_files(file)
    expect(page.locator(f"#{box}")).not_to_have_value("")


def download(page, kind, folder):
    with page.expect_download() as started:
        page.get_by_role("link", name=f"as {kind}").click()
    started.value.save_as(folder / started.value.suggested_filename)
    return folder / started.value.suggested_filename


def test_each_box_takes_its_own_side_and_keeps_unread_names(page, tmp_path):
    page.goto("/conflicts")
    load(page, "applicants", ROUND)
    load(page, "reviewers", ROUND.replace("Sponsor,", "").replace("Cy Dunn,", ""))
    expect(page.locator("#reviewers")).to_have_value("Ben Rook\nEve Fenn\n")
    expect(page.get_by_text("read: Applicant. Not read: Sponsor, Reviewer 1, Rev")).to_be_visible()
    page.get_by_role("button", name="Check").click()
    expect(page.locator(".matrix tbody tr")).to_have_text(
        ["Ada Quill 1 paper None found", "Cy Dunn Unchecked Unchecked"], use_inner_text=True
    )
    expect(page.get_by_text("This corpus ends in 2013")).to_be_visible()
    rows = read_table(download(page, "CSV", tmp_path))
    assert rows["applicant", "kind", "since", "until"].unique(maintain_order=True).rows() == [
        ("Quill, Ada", "coauthor", "2012", "2013"),
        ("Cy Dunn", "unchecked", "2012", "2013"),
    ]


def test_choosing_a_namesake_keeps_the_others_on_that_line(page):
    page.goto("/conflicts?applicants=Wei Wang; Ada Quill%0AEve Fenn&reviewers=Ben Rook")
    page.get_by_role("link", name="Choose the right one").click()
    page.locator("#results .choice").first.click()
    expect(page.locator(".matrix tbody th")).to_have_text(["Wei Wang", "Ada Quill", "Eve Fenn"])


def test_the_page_and_its_downloads_name_all_who_were_left_out(page, tmp_path):
    strangers = [f"Anne Nobody{letter}" for letter in ascii_lowercase]
    page.goto("/experts?text=gout")
    page.get_by_text("Filters").click()
    load(page, "roster", "\n".join(["Ada Quill", *strangers]))
    page.get_by_role("button", name="Find experts").click()
    page.get_by_text("Left out of your list: show all 26").click()
    expect(page.locator("#results")).to_contain_text(strangers[-1], use_inner_text=True)
    book = CalamineWorkbook.from_path(download(page, "Excel", tmp_path))
    sheet = download(page, "CSV", tmp_path).read_text("utf-8")
    for told in str(book.get_sheet_by_name("notes", load_merged_cells=False).to_python()), sheet:
        assert [name for name in strangers if name not in told] == []


def test_the_loader_refuses_a_list_that_is_too_long(visit, project):
    app = visit(project)
    for lines, told in (50_001, "50,000 people"), (46_000, "500,000 characters"):
        answer = app.post("/api/list", files={"file": ("a.txt", b"Ada Quill\n" * lines)})
        assert (answer.status_code, told in answer.json()["detail"]) == (400, True)
