import html
import re

import pytest
from matplotlib.figure import Figure
from small import paper, project_of


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    def author(name):
        return {"name": name, "id": name, "affiliations": [f"University of {name}"]}

    subjects = {"Oslo": "gout", "Lund": "asthma", "Kyoto": "malaria"}
    papers = [paper(2020, author(name), title=title) for name, title in subjects.items()]
    papers += [paper(2000, author(name), title="acne") for name in ("Oslo", "Lund")]
    return project_of(papers, tmp_path_factory.mktemp("calls"))


def links(page, label):
    found = re.findall(rf'aria-label="{label}[^"]*" href="([^"]+)"', page.text)
    return list(map(html.unescape, found))


def test_anyone_can_be_dropped_whatever_the_conditions(visit, project):
    visitor = visit(project)
    asked = {"text": "gout, asthma, malaria", "size": 3, "organisations": 3, "early_career": True}
    drops = links(visitor.get("/team", params=asked), "Drop")
    assert len(drops) == 3
    for drop in drops:
        words = visitor.words(drop)
        assert "Covers 67% of the call" in words
        assert "conditions were eased" in words


def test_a_row_is_taken_out(visit, project):
    visitor = visit(project)
    page = visitor.get("/team", params={"text": "gout, xylophones", "size": 1})
    assert "Covers 50% of the call" in page.text
    assert "Covers 100% of the call" in visitor.words(*links(page, "Leave out xylophones"))


def test_a_document_becomes_text_even_in_a_read_only_app(visit, project, tmp_path):
    figure = Figure()
    figure.text(0.1, 0.5, "gout")
    figure.savefig(tmp_path / "call.pdf")
    files = {"file": ("call.pdf", (tmp_path / "call.pdf").read_bytes())}
    answer = visit(project, read_only=True).post("/api/document", files=files)
    assert answer.json()["text"].strip() == "gout"
