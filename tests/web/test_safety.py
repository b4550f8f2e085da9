"""Foreign names stand only in headers: every request goes to the test's own server."""

import io
import shutil
import zipfile

import pytest
from small import paper, project_of

from coscout import CoscoutError, Project
from coscout.web import Access
from coscout.web.uploads import safe_name

TOKEN = "sixteen-or-more-letters"
MARKUP = '<img src=x onerror="alert(1)">'


def changes():
    """Every address that takes a POST."""
    fixed = ["files", "pubmed", "demo", "remove"]
    corrections = ["merge", "split", "separate", "dismiss", "hide", "undo"]
    return [
        *(f"/data/{name}" for name in fixed),
        *(f"/corrections/{name}" for name in corrections),
        *("/field/backtest", "/field/study", "/field/links", "/jobs/1/cancel"),
    ]


@pytest.mark.parametrize("host", ["localhost", "LOCALHOST:8000", "127.0.0.1:1", "[::1]:8000"])
def test_this_machine_is_served_by_any_of_its_names(demo, host):
    assert demo.get("/", headers={"Host": host}).status_code == 200


@pytest.mark.parametrize(
    "host", ["other.example", "localhost.other.example", "127.0.0.1.example", "192.0.2.1", ""]
)
def test_a_foreign_host_gets_nothing(demo, host):
    for path in ("/", "/api/people", "/static/base.css"):
        assert demo.get(path, headers={"Host": host}).status_code == 421


@pytest.mark.parametrize(
    "headers",
    [
        {"Sec-Fetch-Site": "cross-site"},
        {"Sec-Fetch-Site": "same-site"},
        {"Origin": "http://other.example"},
        {"Origin": "http://127.0.0.1:1"},
        {"Origin": "null"},
    ],
)
def test_another_site_cannot_change_anything(visit, tmp_path, headers):
    app = visit(Project(tmp_path / "project"))
    assert {app.post(path, headers=headers).status_code for path in changes()} == {403}
    assert not (tmp_path / "project").exists()


def test_the_app_s_own_pages_may_send_changes(demo):
    for headers in ({"Origin": demo.origin}, {"Sec-Fetch-Site": "same-origin"}):
        assert "Tick the files" in demo.post("/data/remove", headers=headers).text


def test_read_only_refuses_every_change_and_offers_none(visit, demo_project, busiest):
    app = visit(demo_project, read_only=True)
    assert {app.post(path).status_code for path in changes()} == {403}
    for path in ("/data", "/review", "/field", "/person", "/person/papers"):
        page = app.get(path, params={"id": busiest[0]["author_id"]})
        assert page.status_code == 200
        assert 'method="post"' not in page.text
    assert app.post("/api/list", files={"file": ("a.txt", b"Ashby, Anna")}).status_code == 200


def test_read_only_does_not_tell_who_is_hidden(visit, own_project, busiest):
    hidden, one, other = (person["author_id"] for person in busiest[:3])
    own_project.dismiss(one, other)
    own_project.dismiss(one, hidden)
    own_project.hide(hidden)
    assert len(visit(own_project).rows("corrections")) == 3
    assert [row["number"] for row in visit(own_project, read_only=True).rows("corrections")] == [1]


@pytest.mark.parametrize(
    ("host", "names"), [("0.0.0.0", []), ("::", []), ("127.0.0.1", ["a.example"])]
)
def test_an_app_that_others_can_reach_answers_to_addresses_but_not_to_any_name(host, names):
    access = Access.at(host, TOKEN, names)
    assert access.knows("192.0.2.1:8000")
    assert not access.knows("other.example")


def test_a_short_token_is_refused():
    for token in ("", "secret", "a token with spaces in it"):
        with pytest.raises(CoscoutError, match="16 or more"):
            Access.at("127.0.0.1", token=token)


def test_the_token_is_asked_for_once_and_leaves_the_address(visit, demo_project):
    app = visit(demo_project, token=TOKEN)
    for path in ("/", "/api/people", "/api/openapi.json", "/?token=wrong", "/?token=é"):
        refused = app.get(path)
        assert refused.status_code == 401
        assert "papers of" not in refused.text
    assert app.post(f"/data/demo?token={TOKEN}").status_code == 401
    assert app.get("/api/summary", headers={"Authorization": f"Bearer {TOKEN}"}).status_code == 200

    admitted = app.get(f"/search?q=a&token={TOKEN}")
    assert admitted.url == f"{app.origin}/search?q=a"
    assert "HttpOnly" in admitted.history[0].headers["set-cookie"]
    assert app.get("/api/summary").status_code == 200


def test_redirects_stay_on_this_site(visit, own_project, busiest):
    app = visit(own_project, token=TOKEN)
    entry = app.get(f"{app.origin}//other.example?token={TOKEN}", follow_redirects=False)
    assert entry.headers["location"] == "/other.example"
    for back in (
        "//other.example",
        "https://other.example",
        "/\\other.example",
        "/review?\r\nA: b",
    ):
        sent = {"person": busiest[0]["author_id"], "back": back}
        assert app.post("/corrections/hide", data=sent).status_code == 422
    assert own_project.corrections().is_empty()


@pytest.mark.parametrize("path", ["/", "/api/summary", "/static/forms.js", "/nowhere"])
def test_every_answer_carries_the_policy(demo, path):
    headers = demo.get(path).headers
    assert "default-src 'none'" in headers["content-security-policy"]
    assert "unsafe" not in headers["content-security-policy"]
    assert headers["x-content-type-options"] == "nosniff"


def test_an_upload_over_the_limit_is_refused_with_or_without_a_stated_length(visit, tmp_path):
    app = visit(Project(tmp_path / "project"), upload_megabytes=1)
    assert "Up to 1 MB" in app.words("/")
    request = app.build_request("POST", "/data/files", files={"files": ("a.txt", b"x" * 2**21)})
    stated = app.send(request)
    assert (stated.status_code, "At most 1 MB" in stated.text) == (413, True)
    kind = {"Content-Type": request.headers["content-type"]}
    assert app.post("/data/files", content=iter([request.read()]), headers=kind).status_code == 413
    assert not any(app.site.scratch.iterdir())


@pytest.mark.parametrize(
    ("sent", "kept"),
    [
        ("savedrecs (2).txt", "savedrecs (2).txt"),
        ("Müller 文献.ris", "Müller 文献.ris"),
        ("../../coscout.json", "coscout.json"),
        ("C:\\Users\\me\\a.csv", "a.csv"),
        ("..", "upload"),
        (".hidden", "hidden"),
        ("nul.txt", "_nul.txt"),
        ("<b>\x00\n.txt", "_b___.txt"),
        ("a" * 500 + ".txt", "a" * 56 + ".txt"),
    ],
)
def test_a_file_s_name_cannot_choose_its_place(sent, kept):
    assert safe_name(sent) == kept


def test_a_path_in_a_question_is_only_text(demo, busiest, tmp_path):
    listed = tmp_path / "people.txt"
    listed.write_text(busiest[0]["author_id"], "utf-8")
    check = demo.get("/api/conflicts", params={"applicants": listed, "reviewers": listed}).json()
    assert [person["checked"] for person in check["people"]] == [False, False]
    assert demo.get("/api/experts", params={"text": "heart", "roster": listed}).status_code == 400


@pytest.fixture(scope="module")
def hostile(tmp_path_factory):
    """Markup, formulas and addresses wherever a record has room for them."""
    names = {"../a?b=c&d#e": f"{MARKUP}, Ann", "b": "=1+1, Bob", "c": "Cole, {{ 7 * 7 }}"}
    a, b, c = (
        {"id": id, "name": name, "affiliations": [f"{MARKUP} Univ, Oslo, Norway. ann@mail.example"]}
        for id, name in names.items()
    )
    said = {"title": f"=HYPERLINK(1) heart {MARKUP}", "venue": MARKUP, "doi": '10.1000/"><b>'}
    papers = [paper(2020, a, b, **said), paper(2021, b, c, **said), paper(2021, a, b, **said)]
    return project_of(papers, tmp_path_factory.mktemp("hostile"))


def test_records_and_questions_stay_text_on_every_page(visit, hostile):
    app, a = visit(hostile), "../a?b=c&d#e"
    asked = {
        "id": a,
        "a": a,
        "b": "c",
        "q": a,
        "text": f"heart {MARKUP}",
        "about": f"heart {MARKUP}",
    }
    asked |= {"applicants": f"b\n{MARKUP}", "reviewers": "c", "size": 2}
    pages = "/ /search /search/choices /person /person/papers /person/coauthors /pair /newcomer"
    for path in f"{pages} /experts /team /conflicts /field /field/links /review /data".split():
        page = app.get(path, params=asked)
        assert page.status_code == 200, path
        for forbidden in ("<img src=x", '"><b>"', "Cole, 49", "49 Cole", "mail.example"):
            assert forbidden not in page.text, path
    assert "&lt;img src=x" in app.get("/person/papers", params=asked).text
    assert "<img src=x" not in app.get("/person", params={"id": f"{MARKUP} nobody else"}).text


def test_downloads_hold_no_formula_and_no_e_mail_address(visit, hostile):
    app = visit(hostile)
    text = app.get("/api/person/papers.csv", params={"id": "b"}).text
    assert "'=HYPERLINK(1)" in text
    assert (
        "mail.example" not in text + app.get("/api/people.csv").text + app.get("/api/people").text
    )
    book = app.get("/api/person/papers.xlsx", params={"id": "b"})
    assert (
        book.headers["content-disposition"] == 'attachment; filename="coscout-person-papers.xlsx"'
    )
    sheet = zipfile.ZipFile(io.BytesIO(book.content)).read("xl/worksheets/sheet1.xml").decode()
    assert "<t>=HYPERLINK(1)" in sheet
    assert "<f>" not in sheet


def test_a_damaged_project_says_so_without_telling_where_it_lies(visit, tmp_path):
    folder = project_of([paper(2020, "Ann", "Bob")], tmp_path).path
    shutil.rmtree(folder / "parts")
    page = visit(Project(folder)).get("/").text
    assert "is damaged" in page
    assert str(tmp_path) not in page
