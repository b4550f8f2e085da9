import html
import re

from small import paper, project_of

TWINS = [{"name": "Wang, Wei", "id": id_} for id_ in ("w1", "w2")]
PAPERS = [paper(2020, twin, "Bob", title="Gout", keywords=["gout"]) for twin in TWINS]


def test_a_list_is_kept_settled_and_used_by_its_name(visit, tmp_path):
    project = project_of(PAPERS, tmp_path)
    app = visit(project)
    assert "1 of 2 found 1 to look at" in app.words("/lists", people="Wei Wang\nBob")
    page = app.post("/lists/keep", data={"name": "our staff", "people": "Wei Wang\nBob"})
    assert re.findall(r'name="person" value="(\w+)"', page.text) == ["w1", "w2"]
    app.post("/lists/choose", data={"name": "our staff", "number": 1, "person": "w2"})
    assert "2 of 2 found Settled" in app.words("/lists", people="our staff")
    experts = app.rows("experts", text="gout", roster="Our staff")
    assert {row["author_id"] for row in experts} == {"w2", "Bob"}
    assert 'data-puts="roster" value="our staff"' in app.get("/team").text
    reader = visit(project, read_only=True)
    assert reader.post("/lists/forget", data={"name": "our staff"}).status_code == 403


def test_team_and_experts_offer_the_choice_and_keep_the_question(visit, tmp_path):
    app = visit(project_of(PAPERS, tmp_path))
    for path, box in ("/team", "roster"), ("/experts", "roster"), ("/experts", "applicants"):
        page = app.get(path, params={"text": "gout", "size": 1, box: "Wei Wang\nBob"}).text
        offer = app.get(html.unescape(re.search(r'href="([^"]*)">Choose the right one', page)[1]))
        chosen = html.unescape(re.findall(r'class="choice" href="(.*?)"', offer.text)[1])
        assert chosen.startswith(f"{path}?text=gout")
        settled = app.get(chosen).text
        assert "Wei Wang\tw2" in settled
        assert "Choose the right one" not in settled


def test_a_form_shows_a_name_for_an_id(visit, tmp_path):
    words = visit(project_of(PAPERS, tmp_path)).words("/experts", text="gout", without="w2")
    assert "Leave out Wei Wang" in words
