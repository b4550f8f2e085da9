"""Splitting and joining on a person's Papers tab, in a real browser."""

import pytest
from playwright.sync_api import expect
from small import paper, project_of


@pytest.fixture
def project(tmp_path):
    """Ashby has three pages of papers."""
    papers = [paper(2020, {"name": "Ashby, Anna"}, title=f"Study number {n}") for n in range(230)]
    papers.append(paper(2021, {"name": "Berg, K"}, title="A stranger's paper"))
    return project_of(papers, tmp_path, identity="name")


@pytest.fixture
def page(open_app, project):
    page = open_app(project)
    page.goto("/person/papers?id=Anna+Ashby")
    return page


@pytest.mark.parametrize("typed", ["Karin Berg", "Berg", "Berg, K"])
def test_enter_on_a_typed_name_asks_before_joining(page, project, typed):
    page.get_by_label("Find the other entry").fill(typed)
    with page.expect_navigation():
        page.keyboard.press("Enter")
    assert project.corrections().is_empty()
    offer = page.get_by_role("listitem").filter(has_text="A stranger's paper")
    offer.get_by_role("button", name="Same person").click()
    expect(page.get_by_role("heading", name="231 papers")).to_be_visible()


def test_an_entry_chosen_from_the_list_is_joined_at_once(page):
    page.get_by_label("Find the other entry").fill("Berg")
    page.locator("main .choice").click()
    page.get_by_role("button", name="Join the two").click()
    expect(page.get_by_role("heading", name="231 papers")).to_be_visible()


def test_ticks_last_from_page_to_page_until_they_are_used_or_cleared(page, project):
    boxes, titles = page.get_by_role("checkbox"), set()
    for number in (2, 3):
        boxes.first.check()
        titles.add(boxes.first.get_attribute("aria-label").removeprefix("Not mine: "))
        page.get_by_role("link", name="Next").click()
        page.wait_for_url(f"**page={number}")
    expect(page.get_by_text("2 ticked, 2 of them on another page")).to_be_visible(timeout=5000)
    page.go_back()
    expect(boxes.first).to_be_checked()
    split = page.get_by_role("button", name="These are not my papers")
    split.click()
    expect(page.get_by_role("heading", name="228 papers")).to_be_visible()
    other = project.authors().filter(papers=2)["author_id"].item()
    assert set(project.person(other).papers["title"]) == titles

    page.get_by_role("button", name="Undo").click()
    expect(page.get_by_role("heading", name="230 papers")).to_be_visible()
    expect(split).to_be_hidden()
    boxes.first.check()
    page.get_by_role("button", name="Clear the ticks").click()
    page.reload()
    expect(split).to_be_hidden()
