"""The map and the report on an organisation, in a real browser."""

from itertools import combinations

import polars as pl
import pytest
from playwright.sync_api import expect

from coscout.names.display import display_name
from coscout.records import read_table

SHOWN = ".labels text:not([display=none])"
BOXES = "texts => texts.map(text => text.getBoundingClientRect().toJSON())"


@pytest.fixture(scope="module")
def organisation(demo_project):
    return demo_project.authors()["organisation"].drop_nulls().mode().sort()[0]


def overlapping(page):
    """Pairs of labels that cover each other. A line of text has some air above and below."""
    return [
        (one, other)
        for one, other in combinations(page.locator(SHOWN).evaluate_all(BOXES), 2)
        if min(one["right"], other["right"]) > max(one["left"], other["left"])
        and min(one["bottom"], other["bottom"]) - 3 > max(one["top"], other["top"])
    ]


def test_from_the_field_page_through_search_to_a_person(open_app, demo_project):
    page = open_app(demo_project)
    page.goto("/field")
    found = demo_project.map()
    expect(page.locator(".dots circle")).to_have_count(len(found.members))
    assert not overlapping(page)
    before = page.locator(SHOWN).count()
    for _ in range(3):
        page.get_by_role("button", name="Zoom in").click()
    assert page.locator(SHOWN).count() > before and not overlapping(page)

    expect(page.locator(".predicted path:visible")).to_have_count(0)
    page.get_by_label("Predicted links").check()
    expect(page.locator(".predicted path:visible")).to_have_count(len(found.predicted))

    person = found.members.filter(pl.col("label").is_unique()).row(0, named=True)
    page.get_by_label("Find on the map").fill(person["label"].upper())
    page.keyboard.press("Enter")
    expect(page.locator(".map-card h3")).to_have_text(person["label"])
    page.get_by_role("link", name="Open the page").click()
    expect(page.get_by_role("heading", level=1)).to_have_text(person["label"])


def test_levels_filters_and_downloads(open_app, demo_project, tmp_path):
    page = open_app(demo_project, viewport={"width": 390, "height": 800})
    page.goto("/map")
    page.get_by_role("link", name="Topics", exact=True).click()
    page.get_by_label("How many").fill("30")
    page.get_by_role("button", name="Draw the map").click()
    topics = demo_project.map("topics", 30)
    expect(page.locator(".dots circle")).to_have_count(len(topics.members))
    assert page.evaluate("document.documentElement.scrollWidth") == 390
    page.locator(".map-key button").first.click()
    expect(page.locator(".map-card li")).to_have_count(topics.clusters["members"][0])
    for link, name in (("Download the members as Excel", "m.xlsx"), ("Picture for print", "m.svg")):
        with page.expect_download() as saved:
            page.get_by_role("link", name=link).click()
        saved.value.save_as(tmp_path / name)
    assert sorted(read_table(tmp_path / "m.xlsx")["id"]) == sorted(topics.members["id"])
    assert (tmp_path / "m.svg").read_text("utf-8") == topics.svg()


def test_a_staff_sheet_gives_a_report_whose_figures_open_their_papers(
    open_app, demo_project, organisation, tmp_path
):
    staff = demo_project.authors().filter(pl.col("name").is_unique(), organisation=organisation)
    names = [display_name(name) for name in staff.sort("papers", "name")["name"].tail(20)]
    sheet = pl.DataFrame({"Room": range(21), "Name": [*names, "Nobody Known"]})
    sheet.write_excel(tmp_path / "staff.xlsx", position="A3")
    page = open_app(demo_project)
    page.goto("/field")
    page.get_by_role("link", name="Report on an organisation").click()
    page.locator("input[type=file]").set_input_files(tmp_path / "staff.xlsx")
    expect(page.locator("#roster")).not_to_be_empty()
    page.get_by_label("Heading").fill("Surgery <b>")
    page.get_by_role("button", name="Make the report").click()
    expect(page.get_by_role("heading", level=1)).to_have_text("Surgery <b>")
    expect(page.get_by_text("1 name on the list could not be tied")).to_be_visible()

    figure = page.locator("#partners a.count").first
    figure.click()
    expect(page.locator("dialog li")).to_have_count(int(figure.inner_text()))
    page.keyboard.press("Escape")
    with page.expect_download() as saved:
        page.get_by_role("link", name="Download the report as Excel").click()
    saved.value.save_as(tmp_path / "report.xlsx")
    total = page.locator(".totals a.count").first.inner_text()
    assert str(read_table(tmp_path / "report.xlsx")["papers"][0]) == total.replace(",", "")


def test_the_saved_report_works_offline(browser, demo_project, organisation, tmp_path):
    made = demo_project.report(organisation, output=tmp_path)
    page, requests = browser.new_page(offline=True), []
    page.on("request", lambda request: requests.append(request.url))
    page.goto((tmp_path / "report.html").as_uri())
    page.locator(".dots circle").first.dispatch_event("click")
    page.get_by_role("link", name="See the papers").click()
    expect(page.locator("dialog li")).to_have_count(made.map.members["papers"][0])
    page.close()
    assert requests == [(tmp_path / "report.html").as_uri()]


def test_the_api_gives_the_tables_and_names_a_mistake(demo, demo_project, organisation):
    assert len(demo.get("/api/map").json()["members"]) == len(demo_project.map().members)
    assert demo.get("/api/report", params={"organisation": organisation}).json()["partners"]
    assert "Atlantis" in demo.words("/report", organisation="Atlantis")
    assert "no papers of" in demo.words("/map", first=1900, last=1901)
