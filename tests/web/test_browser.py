"""A real browser against a real server on loopback."""

from itertools import product
from urllib.parse import urlencode

import numpy as np
import polars as pl
import pytest
from matplotlib.colors import to_rgb
from playwright.sync_api import expect
from services import made_up_papers

from coscout import Project
from coscout.names.display import display_name
from coscout.records import read_table

PATIENCE = 240_000  # milliseconds: a first build compiles the kernels


def click(page, role, name):
    page.get_by_role(role, name=name).first.click()


def test_from_an_upload_to_a_partner_a_correction_and_a_download(open_app, demo_files, tmp_path):
    project = Project(tmp_path / "project")
    page = open_app(project)
    page.locator("input[name=files]").set_input_files(demo_files[-1])
    click(page, "button", "Read these files")
    expect(page.get_by_role("heading", name="Your field is ready")).to_be_visible(timeout=PATIENCE)
    click(page, "link", "Find a collaborator")

    page.wait_for_url("/")  # and so for its scripts
    person = project.authors().sort("papers", "author_id").row(-1, named=True)
    page.get_by_label("Your name or ORCID").press_sequentially(display_name(person["name"]))
    expect(page.locator(".choice").first).to_have_attribute("data-id", person["author_id"])
    expect(page.locator(".htmx-request")).to_have_count(0)
    page.locator(".choice").first.click()
    expect(page.get_by_role("heading", level=1)).to_have_text(display_name(person["name"]))

    cards = page.locator("li.partner")
    first = project.recommend(person["author_id"])["candidate_id"][0]
    expect(cards.first).to_have_attribute("data-person", first)
    cards.first.hover()
    expect(page.locator(f".picture a.lit[data-person='{first}']")).to_be_visible()
    click(page, "button", "Not for me")
    expect(page.get_by_text("Saved:")).to_be_visible()
    expect(page.locator(f"[data-person='{first}']")).to_have_count(0)
    click(page, "button", "Undo")
    expect(cards.first).to_have_attribute("data-person", first)

    with page.expect_download() as saved:
        click(page, "link", "Download the suggestions as Excel")
    saved.value.save_as(tmp_path / "partners.xlsx")
    assert read_table(tmp_path / "partners.xlsx")["candidate_id"][0] == first

    click(page, "link", "How you are connected")
    expect(page.get_by_role("heading", name="Who can introduce them")).to_be_visible()
    page.go_back()
    click(page, "link", f"Papers {person['papers']}")
    page.get_by_role("checkbox").first.check()
    click(page, "button", "These are not my papers")
    expect(page.get_by_role("heading", name=f"{person['papers'] - 1} papers")).to_be_visible()
    click(page, "button", "Undo")
    expect(page.get_by_role("heading", name=f"{person['papers']} papers")).to_be_visible()


def test_from_a_pubmed_query_to_a_person_by_keyboard_alone(open_app, pubmed, tmp_path):
    pubmed.papers += made_up_papers(120)
    page = open_app(Project(tmp_path / "project"))
    page.get_by_label("Your field").focus()
    for typed, key in (("coronary", "Tab"), ("2008", "Enter")):
        page.keyboard.type(typed)
        page.keyboard.press(key)
    expect(page.get_by_role("heading", name="Your field is ready")).to_be_visible(timeout=PATIENCE)
    page.get_by_role("link", name="Find a collaborator").press("Enter")
    page.wait_for_url("/")
    expect(page.get_by_label("Your name or ORCID")).to_be_focused()
    page.keyboard.insert_text("Ashb")
    expect(page.locator(".choice").first).to_contain_text("Ashby")
    page.keyboard.press("ArrowDown")
    page.keyboard.press("Enter")
    expect(page.get_by_role("heading", level=1)).to_contain_text("Ashby")


def test_a_need_and_a_filter_change_the_list_in_place(open_app, demo_project, busiest):
    page, person = open_app(demo_project), busiest[0]["author_id"]
    topic = demo_project.topics(busiest[1]["author_id"])["topic"][0]
    page.goto(f"/person?id={person}")
    page.evaluate("window.samePage = true")
    page.get_by_label("I need someone who knows").fill(topic)
    page.keyboard.press("Enter")
    first = demo_project.recommend(person, needs=topic)["candidate_id"][0]
    expect(page.get_by_role("heading", name="with that knowledge")).to_be_visible()
    expect(page.locator(".picture a.suggested").first).to_have_attribute("data-person", first)

    page.get_by_text("Filters").first.click()
    page.get_by_label("Only people on this list: Load").set_input_files(
        {"name": "staff.csv", "mimeType": "text/csv", "buffer": f"author id\n{first}\n".encode()}
    )
    expect(page.locator("li.partner")).to_have_count(1)
    expect(page.locator("#told")).to_have_text("1 person with that knowledge")
    assert page.evaluate("window.samePage")
    page.reload()  # the address holds the whole view
    expect(page.locator("li.partner")).to_have_count(1)


def test_a_team_is_built_changed_and_downloaded(open_app, demo_project, busiest):
    page, lead = open_app(demo_project), busiest[0]
    click(page, "link", "Build a team")
    topics = demo_project.topics(lead["author_id"], 4)["topic"]
    page.get_by_label("What is the team for?").fill(", ".join(topics))
    page.get_by_label("Name of the lead").fill(lead["name"])
    page.locator(f".choice[data-id='{lead['author_id']}']").click()
    click(page, "button", "Build the team")
    names = page.locator("li.partner h3")
    expect(names).to_have_count(5)
    assert f"lead={lead['author_id']}" in page.url
    before = names.all_inner_texts()
    click(page, "link", "Swap")
    expect(names.nth(1)).not_to_have_text(before[1])
    click(page, "link", "Drop")
    expect(names).to_have_text([before[0], *before[2:]])
    with page.expect_download() as saved:
        click(page, "link", "Download the team as CSV")
    assert [
        display_name(name) for name in pl.read_csv(saved.value.path())["name"]
    ] == names.all_inner_texts()

    click(page, "link", "Pin")
    page.wait_for_url("**pin=*")
    extra = next(person for person in busiest if display_name(person["name"]) not in before)
    page.get_by_label("Name of a member").fill(extra["name"])
    page.locator(f".choice[data-id='{extra['author_id']}']").click()
    for left_out in page.get_by_role("checkbox", name="Leave out").all():
        left_out.uncheck()
    click(page, "button", "Build the team")
    expect(page.get_by_role("link", name="Unpin")).to_have_count(2)
    assert {before[2], display_name(extra["name"])} < set(names.all_inner_texts())


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_text_colours_stand_out_from_their_grounds(open_app, demo_project, scheme):
    page = open_app(demo_project, color_scheme=scheme)

    def luminance(name):
        read = "name => getComputedStyle(document.body).getPropertyValue(`--${name}`)"
        shares = np.array(to_rgb(page.evaluate(read, name)))
        linear = np.where(shares <= 0.04045, shares / 12.92, ((shares + 0.055) / 1.055) ** 2.4)
        return linear @ [0.2126, 0.7152, 0.0722]

    grounds = ("page", "card", "sunken", "accent-wash", "new-wash", "bad-wash")
    pairs = [*product(("ink", "soft", "accent", "new", "bad"), grounds), ("on-accent", "accent")]
    for pair in [*pairs, ("soft-on-deep", "deep-glow"), ("deep", "spark")]:
        darker, lighter = sorted(map(luminance, pair))
        assert (lighter + 0.05) / (darker + 0.05) >= 4.5, pair


def test_every_page_fits_a_phone(open_app, demo_project, busiest):
    page = open_app(demo_project, viewport={"width": 340, "height": 700}, color_scheme="dark")
    ids = [person["author_id"] for person in busiest]
    text = demo_project.topics(ids[0])["topic"][0]
    asked = {"id": ids[0], "a": ids[0], "b": ids[1], "q": "a", "text": text, "about": text}
    asked |= {"applicants": ids[0], "reviewers": "\n".join(ids)}
    paths = "/ /search /person /person/papers /person/coauthors /pair /newcomer /experts /team"
    for path in f"{paths} /conflicts /review /data /field".split():
        page.goto(f"{path}?{urlencode(asked)}")
        if path == "/field":
            expect(page.get_by_role("link", name="Download the links as CSV")).to_be_visible()
        assert page.evaluate("document.documentElement.scrollWidth") <= 340, path
