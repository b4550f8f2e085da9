"""Slips at the command line cost nothing, and get a message that names them."""

import pytest
from small import paper, project_of

from coscout import Project


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "export.csv").write_text(
        'Authors,Year,Title\n"Berg, Jan; Li, Xin",2020,Heart valves'
    )
    (tmp_path / "staff.csv").write_text("Name\nJan Berg")
    Project().build("export.csv")
    return tmp_path


@pytest.mark.parametrize(
    ("line", "output"),
    [
        ("conflicts --applicants staff.csv --reviewers staff.csv", "staff.csv"),
        ("experts heart --roster staff.csv", "./staff.csv"),
        ("export papers", "export.csv"),
        ("authors search berg", "coscout-project/coscout.json"),
        ("export authors", "staff.csv/inside.csv"),
    ],
)
def test_an_output_never_replaces_an_input(folder, coscout, line, output):
    before = {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}
    ran = coscout(*line.split(), "--output", output)
    assert (ran.status, "write" in ran.err or "written" in ran.err) == (2, True)
    assert {path: path.read_bytes() for path in before} == before


def test_an_output_replaces_an_earlier_result(folder, coscout):
    for _ in range(2):
        assert coscout("experts", "heart " * 1000, "--output", "result.csv").status == 0


@pytest.mark.parametrize(
    ("line", "message"),
    [("experts staff.xlsx", "--each"), ("recommend Berg --active-since 22", "four digits")],
)
def test_a_slip_is_named(folder, coscout, line, message):
    ran = coscout(*line.split())
    assert (ran.status, message in ran.err) == (2, True)


def test_a_name_needs_no_quotes(folder, coscout):
    assert coscout("recommend", "Jan", "Berg").status == 0


def test_no_e_mail_address_is_exported_with_a_paper(tmp_path):
    texts = {"title": "Au@Ag shells", "abstract": "It works. (E mail: j.berg@uni.example.org)"}
    papers = project_of([paper(2020, "ann", keywords=["j@x.no"], **texts)], tmp_path).papers()
    assert papers.select("title", "abstract", "keywords").row(0) == (
        "Au@Ag shells",
        "It works. (E mail: …)",
        ["…"],
    )
