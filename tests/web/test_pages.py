import csv
import html
import io
import re
from itertools import pairwise
from urllib.parse import parse_qs

import pytest
import xlsxwriter
from small import paper, project_of

from coscout import Filters
from coscout.names.display import display_name
from coscout.records.missing_fields import Gap
from coscout.web.network_layout import LINE, draw
from coscout.web.pages import field
from coscout.web.template_filters import code_spans, page_remedy


@pytest.fixture(scope="module")
def subject(demo_project, busiest):
    return ", ".join(demo_project.topics(busiest[0]["author_id"], 3)["topic"])


def link(page, label):
    """The address of the first link whose text or label begins so."""
    for tag, text in re.findall(r"(<a [^>]*>)(?:<svg.*?</svg>)?([^<]*)", page.text):
        if text.startswith(label) or f'aria-label="{label}' in tag:
            return html.unescape(re.search(r'href="([^"#]*)', tag)[1])
    raise AssertionError(f"no link {label!r}")


def test_page_json_and_download_give_the_project_s_answer(demo, demo_project, busiest):
    person = busiest[0]
    asked = {"id": person["author_id"], "elsewhere": "true", "country": "", "since": ""}
    expected = demo_project.recommend(asked["id"], filters=Filters(other_organisation=True))
    ids = expected["candidate_id"].to_list()
    page = demo.get("/person", params=asked)
    assert re.findall(r'partner" data-person="(\w+)"', page.text) == ids
    assert [row["candidate_id"] for row in demo.rows("partners", **asked)] == ids
    sheet = demo.get(link(page, "Download the suggestions as CSV")).content.decode("utf-8-sig")
    assert [row["candidate_id"] for row in csv.DictReader(io.StringIO(sheet))] == ids
    assert expected["reasons"][0][0] in html.unescape(page.text)


def test_a_spreadsheet_names_people_and_cites_papers(visit, tmp_path):
    papers = [paper(2020, "Ann", "Bob"), paper(2021, "Bob", "Cy", title="Heart", doi="10.1000/a")]
    app = visit(project_of(papers, tmp_path))

    def first(address):
        return next(csv.DictReader(io.StringIO(app.get(address).content.decode("utf-8-sig"))))

    assert first("/api/partners.csv?id=Ann")["introducers"] == "Bob"
    assert first("/api/experts.csv?text=heart")["papers"] == "Heart (2021) doi:10.1000/a"


def test_everything_in_the_api_description_answers_and_is_typed(demo, busiest, subject):
    one, other = (person["author_id"] for person in busiest[:2])
    asked = {"id": one, "a": one, "b": other, "q": one, "applicants": one, "reviewers": other}
    asked |= {"text": subject, "about": subject, "people": one, "name": busiest[0]["organisation"]}
    paths = demo.get("/api/openapi.json").json()["paths"]
    assert len(paths) > 30
    for path, methods in paths.items():
        # These need earlier work, and have tests of their own.
        if "get" not in methods or path.startswith(("/api/backtest", "/api/study", "/api/assign")):
            continue
        for ending in ("csv", "xlsx") if "{" in path else [""]:
            unit = {"organisation": asked["name"]} if path.startswith("/api/report") else {}
            answer = demo.get(path.format(ending=ending), params=asked | unit)
            assert answer.status_code == 200, (path, answer.text)
        if "{" not in path:
            content = methods["get"]["responses"]["200"]["content"]
            assert "$ref" in content["application/json"]["schema"], path
    assert demo.get("/docs").status_code == 404


def test_search_tells_people_apart_by_place_years_and_title(demo, demo_project, busiest):
    typed = busiest[0]["name"]
    found = demo_project.search(typed).row(0, named=True)
    words = html.unescape(demo.words("/search/choices", q=typed))
    for fact in (found["organisation"], found["recent_title"], str(found["last_year"])):
        assert fact in words
    assert "Nobody by that name" in demo.words("/search", q="Qqqqzzz")


def test_a_name_that_fits_several_is_asked_about_and_the_question_kept(visit, tmp_path):
    twins = [{"name": "Wang, Wei", "id": id} for id in ("w1", "w2")]
    app = visit(project_of([paper(2020, twin, "Bob", title="Heart") for twin in twins], tmp_path))
    page = app.get("/pair", params={"a": "Bob", "b": "Wei Wang"})
    assert re.findall(r'class="choice" href="(.*?)"', page.text) == [
        "/pair?a=Bob&amp;b=w1",
        "/pair?a=Bob&amp;b=w2",
    ]
    assert app.get("/api/person", params={"id": "Wei Wang"}).status_code == 400

    for applicants in ("Bob\r\n\r\nWei Wang", "name\torcid\nBob\t\nWang, Wei\t"):
        matrix = app.get("/conflicts", params={"applicants": applicants, "reviewers": "w2"})
        offer = app.get(link(matrix, "Choose the right one")).text
        chosen = html.unescape(re.findall(r'class="choice" href="(.*?)"', offer)[1])
        assert "Bob 1 paper Wei Wang Same person" in app.words(chosen)
        assert re.search(r"\n(Wei Wang|Wang, Wei)\tw2", app.get(chosen).text)


def test_a_mistake_is_told_beside_the_form_that_keeps_its_text(demo, busiest):
    page = demo.get("/person", params={"id": busiest[0]["author_id"], "country": "Atlantis"}).text
    assert "Nobody in this project works in" in page
    assert 'value="Atlantis"' in page


@pytest.mark.parametrize(
    ("path", "status", "told"),
    [
        ("/person", 422, "Id: field required"),
        ("/person?id=Qqqqzzz", 400, "Nobody in this project matches"),
        ("/experts?text=a&top=many", 422, "Top:"),
        ("/team?text=heart&size=99", 200, "from 1 to 30"),
        ("/conflicts?applicants=A", 200, "Reviewers lists nobody"),
        ("/jobs/7", 404, "no longer listed"),
        ("/field/study.html", 404, "Start it under Field"),
        ("/nowhere", 404, "Check the address"),
    ],
)
def test_a_bad_request_gets_a_page_that_says_why(demo, path, status, told):
    page = demo.get(path)
    assert (page.status_code, told in page.text) == (status, True)
    assert "Find a researcher" in page.text


def test_a_roster_is_uploaded_as_text_and_its_strangers_are_noted(demo, busiest, subject):
    book = io.BytesIO()
    with xlsxwriter.Workbook(book) as workbook:
        sheet = workbook.add_worksheet()
        sheet.write_row(0, 0, ["Name", "E-mail", "Author ID"])
        sheet.write_row(1, 0, [busiest[0]["name"], "me@mail.example", busiest[0]["author_id"]])
        sheet.write_row(2, 0, ["Qqqq, Zzz"])
    text = demo.post("/api/list", files={"file": ("staff.xlsx", book.getvalue())}).json()["text"]
    assert "mail.example" not in text
    answer = demo.get("/api/experts", params={"text": subject, "roster": text}).json()
    assert [row["author_id"] for row in answer["rows"]] == [busiest[0]["author_id"]]
    assert "Left out of your list: Qqqq, Zzz" in answer["notes"][0]
    assert "Left out of your list" in demo.words("/experts", text=subject, roster=text)
    assert "Left out" not in demo.get("/api/experts", params={"text": subject}).text


def test_swapping_and_dropping_leave_the_other_members_seated(demo, subject):
    def members(address):
        return demo.get(f"/api{address}").json()["members"]

    def ids(address):
        return [member["author_id"] for member in members(address)]

    page = demo.get("/team", params={"text": subject, "size": 3})
    first, *others = members(f"/team?{page.url.query.decode()}")
    others = [member["author_id"] for member in others]
    assert ids(link(page, "Swap")) == [first["stand_in_id"], *others]
    assert ids(link(page, "Drop")) == others
    assert " was " in demo.words(link(page, "Drop"))
    pinned = demo.get(link(page, "Pin"))
    assert f"Keep {display_name(first['name'])}" in html.unescape(pinned.text)
    assert "pin=" not in link(pinned, "Unpin")


def test_a_team_leads_to_reviewers_from_outside_it(demo, subject, busiest):
    page = demo.get("/team", params={"text": subject, "size": 3, "pin": busiest[1]["name"]})
    assert "pin=" not in link(page, "Unpin")
    members = demo.get(f"/api/team?{page.url.query.decode()}").json()["members"]
    reviewers = demo.get(f"/api{link(page, 'Find reviewers')}").json()
    assert [row["conflicts"] for row in reviewers["rows"]] == ["none found in this corpus"] * 10
    assert not {m["author_id"] for m in members} & {r["author_id"] for r in reviewers["rows"]}


def test_the_examples_of_an_empty_page_have_answers(demo):
    for path in ("/experts", "/team"):
        example = re.search(r'Or try <a [^>]*href="(.*?)"', demo.get(path).text)[1]
        assert "Papers on it" in demo.words(html.unescape(example))


def test_a_request_for_an_introduction_is_drafted_with_no_recipient(visit, tmp_path):
    papers = [paper(2020, "Ann", "Bob"), paper(2021, "Bob", "Cy", title="Heart &bcc=lung")]
    page = visit(project_of(papers, tmp_path)).get("/pair", params={"a": "Ann", "b": "Cy"})
    recipient, _, query = link(page, "Open in mail").partition("?")
    letter = parse_qs(query)
    assert (recipient, letter.keys()) == ("mailto:", {"subject", "body"})
    assert re.match(r"(?s)Dear Bob,.*Cy.*“Heart &bcc=lung” with Cy in 2021.*Ann", *letter["body"])


def test_a_command_in_a_message_is_marked_and_the_rest_stays_text():
    assert code_spans("<b> `a <i>`") == "&lt;b&gt; <code>a &lt;i&gt;</code>"


def test_the_matrix_never_clears_a_name_that_it_could_not_check(visit, tmp_path):
    papers = [paper(2020, "Ann", "Bob", title="Heart valves", doi="10.1000/a"), paper(2020, "Cy")]
    app = visit(project_of(papers, tmp_path))
    asked = {"applicants": "Ann\nStranger", "reviewers": "Bob\nCy\nAnn"}
    words = app.words("/conflicts", **asked)
    assert "Ann 1 paper None found Same person Stranger Unchecked Unchecked Unchecked" in words
    assert "2 pairs in conflict 3 unchecked" in words
    assert "Heart valves" in words
    assert 'href="https://doi.org/10.1000/a"' in app.get("/conflicts", params=asked).text
    assert "Nobody could be checked" in app.words("/conflicts", applicants="Zed", reviewers="Bob")


def test_corrections_are_confirmed_listed_and_undone(visit, own_project, busiest):
    app, (one, other) = visit(own_project), busiest[:2]
    pair = {"person": one["author_id"], "other": other["author_id"], "back": "/review"}
    assert "Saved:" in app.post("/corrections/merge", data=pair).text
    assert len(app.rows("person/papers", id=other["author_id"])) > one["papers"]
    assert "Undone:" in app.post("/corrections/undo", data={"number": 1, "back": "/review"}).text
    assert len(app.rows("person/papers", id=other["author_id"])) == other["papers"]
    assert [row["status"] for row in app.rows("corrections")] == ["undone"]


def test_a_large_field_s_links_are_found_as_a_job(visit, demo_project, monkeypatch):
    monkeypatch.setattr(field, "AUTOMATIC_LINKS_LIMIT", 0)
    app = visit(demo_project)
    assert 'action="/field/links"' in app.get("/field").text
    assert demo_project.predict(10)["candidate_id"][0] in app.finish(app.post("/field/links")).text
    assert link(visit(demo_project, read_only=True).get("/field"), "Find them") == "/field/links"


def test_the_backtest_is_kept_for_other_visitors_until_the_papers_change(visit, own_project):
    app = visit(own_project)
    page = app.finish(app.post("/field/backtest"))
    reader = visit(own_project, read_only=True)
    assert reader.get("/api/backtest").json()["headline"] in page.text
    assert reader.get("/api/backtest.xlsx").content.startswith(b"PK")
    assert (
        reader.get("/field/backtest.html").headers["content-security-policy"].startswith("sandbox")
    )
    own_project.build(max_authors=10)
    assert reader.get("/api/backtest").status_code == 404


@pytest.mark.parametrize("coauthors", [0, 2, 500])
def test_names_in_the_picture_have_a_line_each(tmp_path, coauthors):
    papers = [paper(2020, "me", f"c{n}", f"c{n // 2}") for n in range(coauthors)]
    last = f"c{coauthors - 1}"
    project = project_of([*papers, paper(2020, "me"), paper(2021, last, "new")], tmp_path)
    circle = project.circle("me", ["new"], [last])
    assert len(circle.people.filter(role="coauthor")) + circle.others == coauthors
    picture = draw(circle, [(last, "new")])
    heights = sorted(dot.y for dot in picture.dots if dot.x < 0)
    assert len(heights) == min(coauthors, 17)
    assert all(below - above >= LINE for above, below in pairwise(heights))
    introductions = [(line.a, line.b) for line in picture.lines if line.kind == "introduction"]
    assert introductions == ([(last, "new")] if coauthors else [])


def test_the_data_page_points_to_its_own_form_and_not_to_a_command():
    remedy = page_remedy(
        Gap("Embase", "names", 1, 1, "", "Embase has only initials.", "FETCH_PUBMED")
    )
    assert remedy == "Embase has only initials. “Search PubMed” gets the full records."
