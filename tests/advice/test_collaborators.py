"""The list of co-authors for a funder."""

from datetime import date

import pytest
from small import paper, write_jsonl

from coscout import Project
from coscout.records.files import workbooks

YEAR = date.today().year


def author(name, place=None):
    return {"name": name, "id": name.split(",")[0].lower(), "affiliations": [place] * bool(place)}


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    folder, quill = tmp_path_factory.mktemp("collaborators"), author("Quill, Ada")
    field = [
        paper(YEAR - 5, quill, author("Old, Otto")),
        paper(YEAR - 4, quill, author("Dunn, Cy", "University of York, UK")),
        paper(YEAR - 4, quill, author("Édouard, Zoé")),
        paper(YEAR - 1, author("Dunn, Cy", "Department of Surgery, University of Leeds, UK")),
        paper(YEAR - 1, quill, author("Hidden, Hal")),
        paper(YEAR, quill, *(author(f"Many{n}, Mo") for n in range(120))),
    ]
    outside = [paper(YEAR - 2, quill, author("Far, Fay"))]
    (folder / "retracted.ris").write_text(
        f"TY  - JOUR\nAU  - Quill, Ada\nAU  - Gone, Gil\n"
        f"TI  - RETRACTED: Valves\nPY  - {YEAR}\nER  - \n"
    )
    files = write_jsonl(folder / "field.jsonl", field), folder / "retracted.ris"
    background = [write_jsonl(folder / "outside.jsonl", outside)]
    project = Project(folder / "project").build(*files, background=background)
    project.hide("hidden")
    return project


def test_every_joint_record_of_the_period_counts(project):
    found = project.collaborators("Ada Quill")
    rows = found.table.rows()
    assert [row[1] for row in rows[:4]] == ["Dunn, Cy", "Édouard, Zoé", "Far, Fay", "Gone, Gil"]
    assert len(rows) == 124 and (found.since, found.until) == (YEAR - 4, YEAR)
    kind, _, organisation, department, active = rows[0]
    assert (kind, active) == ("A:", date(YEAR - 4, 12, 31))
    assert "Leeds" in organisation and "Surgery" in department
    assert rows[-1][-1] == date.today()
    assert "retracted" in found.evidence["note"][3]
    assert "hidden in this project are not listed: 1." in " ".join(found.caveats)
    assert len(project.collaborators("quill", months=60).table) == 125
    assert project.collaborators("old").table.is_empty()


def test_an_old_corpus_is_counted_from_its_end_and_says_so(tmp_path):
    papers = [paper(year, "quill", f"of{year}") for year in range(2005, 2014)]
    project = Project(tmp_path / "project").build(write_jsonl(tmp_path / "p.jsonl", papers))
    found = project.collaborators("quill")
    assert found.evidence["last_year"].to_list() == [2010, 2011, 2012, 2013]
    assert "A funder counts from today" in found.caveats[1]


def test_a_paper_in_press_does_not_move_the_end_of_the_papers(tmp_path):
    papers = [paper(year, "quill", f"of{year}") for year in [2011, 2012, 2013] * 25 + [2014]]
    project = Project(tmp_path / "project").build(write_jsonl(tmp_path / "p.jsonl", papers))
    found = project.collaborators("quill", months=24)
    assert (found.since, found.until) == (2012, 2013) and "end in 2013" in found.caveats[1]
    assert found.evidence["author_id"].to_list() == ["of2012", "of2013", "of2014"]


def test_the_command_writes_table_4_and_says_that_the_record_is_partial(coscout, project, tmp_path):
    ran = coscout("collaborators", "Ada Quill", "-p", project.path, "-o", tmp_path / "coa.xlsx")
    assert ran.status == 0 and "124 co-authors" in ran.out and "was not completed" in ran.err
    book = dict(workbooks.sheets((tmp_path / "coa.xlsx").read_bytes(), "coa"))
    header = "4|Name:|Organizational Affiliation|Optional  (email, Department)|Last Active"
    assert "|".join(book["table 4"][0]) == header and "was not completed" in book["caveats"][1][0]
