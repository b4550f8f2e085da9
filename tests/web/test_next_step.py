"""From a suggestion to a letter and a shortlist, in a real browser."""

from urllib.parse import unquote

from playwright.sync_api import expect
from small import paper, project_of

from coscout.records import read_table

ANN = {"name": "Ann", "id": "Ann", "orcid": "0000-0002-1825-0097"}
LINE = [
    paper(2018, ANN, "Bo", title="Gout flares", doi="10.1000/a<b>", pmid="123"),
    paper(2019, "Bo", "Cy", title="Gout and diet"),
    paper(2020, "Cy", "Di", title="Sepsis scores"),
]


def test_a_letter_is_edited_copied_and_mailed(open_app, tmp_path):
    page = open_app(project_of(LINE, tmp_path), permissions=["clipboard-read", "clipboard-write"])
    page.goto("/person?id=Ann&needs=sepsis")
    page.locator("li[data-person=Di]").get_by_role("link", name="Draft a letter").click()
    text = page.get_by_label("Your letter to Bo")
    assert "who knows sepsis" in text.input_value()
    text.fill("Dear Bo & co,\nhello")
    page.get_by_role("button", name="Copy").click()
    expect(page.get_by_text("Copied.")).to_be_visible()
    assert page.evaluate("navigator.clipboard.readText()") == "Dear Bo & co,\nhello"
    address = page.get_by_role("link", name="Open in mail").get_attribute("href")
    assert unquote(address.partition("&body=")[2]) == "Dear Bo & co,\r\nhello"


def test_papers_and_people_link_to_their_registries(open_app, tmp_path):
    page = open_app(project_of(LINE, tmp_path))
    page.goto("/person/papers?id=Ann")
    for name, address in {
        "DOI": "https://doi.org/10.1000/a%3Cb%3E",
        "PubMed": "https://pubmed.ncbi.nlm.nih.gov/123",
        "ORCID": "https://orcid.org/0000-0002-1825-0097",
    }.items():
        expect(page.get_by_role("link", name=name, exact=True)).to_have_attribute("href", address)


def test_the_page_stays_put_and_the_shortlist_keeps_notes(open_app, own_project, busiest, tmp_path):
    page, person = open_app(own_project), busiest[0]["author_id"]
    page.goto(f"/person?id={person}")
    page.get_by_text("Group leaders elsewhere").click()
    expect(page.get_by_role("heading", name="group leaders at other")).to_be_visible()
    wanted = own_project.recommend(person, leaders=True)["candidate_id"]
    page.locator(f"li[data-person='{wanted[5]}']").get_by_role("button", name="Not for me").click()
    expect(page.get_by_text("Saved:")).to_be_in_viewport()
    assert page.evaluate("scrollY") > 500
    card = page.locator(f"li[data-person='{wanted[6]}']")
    card.get_by_role("button", name="Add to shortlist").click()
    card.get_by_role("link", name="On the shortlist").click()
    page.get_by_placeholder("Your note").fill("=ask in May")
    expect(page.get_by_text("Saved.")).to_be_visible()
    with page.expect_download() as saved:
        page.get_by_role("link", name="Download the shortlist as Excel").click()
    saved.value.save_as(tmp_path / "shortlist.xlsx")
    rows = read_table(tmp_path / "shortlist.xlsx")["candidate_id", "note"].rows()
    assert rows == [(wanted[6], "=ask in May")]
    page.once("dialog", lambda dialog: dialog.accept())
    page.get_by_role("button", name="Remove").click()
    expect(page.get_by_text("Nobody on the shortlist yet")).to_be_visible()


def test_a_read_only_app_shows_no_shortlist(visit, tmp_path):
    project = project_of(LINE, tmp_path)
    project.add_to_shortlist("Ann", "Di", "private")
    app = visit(project, read_only=True)
    assert app.get("/api/shortlist", params={"id": "Ann"}).status_code == 403
    assert "hortlist" not in app.words("/person", id="Ann")
