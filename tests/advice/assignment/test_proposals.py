"""Proposals as offices keep them."""

import zipfile

import pytest
import xlsxwriter

from coscout import CoscoutError
from coscout.advice.assignment.proposals import read_proposals

EXPECTED = [
    ("A1", "Heart valves", "Valves, and how they leak.", ["Ada Quill", "Cy Dunn"]),
    ("A2", "Bone repair", "Scaffolds for bone.", ["Bo Chen"]),
]
SHEETS = {
    "plain": 'id,title,abstract,applicants\nA1,Heart valves,"Valves, and how they leak.",'
    "Ada Quill; Cy Dunn\nA2,Bone repair,Scaffolds for bone.,Bo Chen\n",
    "semicolons, a title and empty rows": "Spring round\n\nAPPLICATION NO.;Project Title;Summary;"
    'PI;Co-Is\n\nA1;Heart valves;Valves, and how they leak.;Dr Ada Quill;"Cy Dunn\n"\n;;;;\n'
    "A2;Bone repair;Scaffolds for bone.;Bo Chen;n/a\n",
    "a title of address, and reviewers": "Ref\tTitle\tApplicant\tTitle\tAbstract\tCo-applicant\t"
    "Suggested reviewers\nA1\tDr\tAda Quill\tHeart valves\tValves, and how they leak.\tCy Dunn\t"
    "Eve Hart\nA2\tProf\tBo Chen\tBone repair\tScaffolds for bone.\t\tEve Hart\n",
    "an unusual heading": "Proposal,Title,Abstract,Submitted by,Strand\nA1,Heart valves,"
    '"Valves, and how they leak.",Ada Quill and Cy Dunn,Heart Failure\n'
    "A2,Bone repair,Scaffolds for bone.,Bo Chen,Ageing Well\n",
}


def read(path):
    found = read_proposals(path, {"Ada Quill", "Bo Chen"}.__contains__)
    names = found.applicants.select("line", "name").rows_by_key("line")
    rows = enumerate(found.table.select("proposal", "title", "abstract").rows())
    return [(*row, [name for (name,) in names.get(at, [])]) for at, row in rows]


def write_docx(path, *paragraphs):
    body = "".join(f"<p><t>{text}</t></p>" for text in paragraphs)
    with zipfile.ZipFile(path, "w") as archive:
        archive.writestr("word/document.xml", f"<document>{body}</document>")


@pytest.mark.parametrize("ending", [".csv", ".txt"])
@pytest.mark.parametrize("kind", SHEETS)
def test_a_sheet_however_it_is_saved(kind, ending, tmp_path):
    path = tmp_path / f"round{ending}"
    path.write_text(SHEETS[kind], "utf-16")
    assert read(path) == EXPECTED


def test_the_proposals_may_be_on_any_sheet_of_a_workbook(tmp_path):
    with xlsxwriter.Workbook(tmp_path / "round.xlsx") as book:
        book.add_worksheet("Panel").write_row(0, 0, ["Title", "Name"])
        sheet = book.add_worksheet("Applications")
        sheet.write_row(1, 1, ["#", "Title", "Abstract (300 words)", "Applicants"])
        for row, (*texts, names) in enumerate(EXPECTED, 2):
            sheet.write_row(row, 1, [*texts, "\n".join(names)])
    assert read(tmp_path / "round.xlsx") == EXPECTED


def test_documents_name_their_title_and_applicants(tmp_path):
    form = "Project title", "Heart valves", "Applicants", "Ada Quill", "Cy Dunn"
    write_docx(tmp_path / "A1.docx", *form, "Summary", "Valves, and how they leak.")
    (tmp_path / "A2.txt").write_text("Bone repair\nPI: Bo Chen\n\nScaffolds for bone.")
    (tmp_path / "~$A1.docx").write_text("Word's lock")
    assert read(tmp_path) == EXPECTED
    assert read(tmp_path / "A2.txt") == EXPECTED[1:]


def test_a_sheet_beside_documents_names_the_applicants(tmp_path):
    (tmp_path / "A1 final.txt").write_text("Heart valves\nValves, and how they leak.")
    (tmp_path / "a2.txt").write_text("Bone repair\nScaffolds for bone.")
    (tmp_path / "list.csv").write_text("id,applicants\nA1,Ada Quill; Cy Dunn\nA2,Bo Chen\n")
    assert read(tmp_path) == EXPECTED
    (tmp_path / "A12.txt").write_text("Teeth")
    with pytest.raises(CoscoutError, match="A12 has no row"):
        read(tmp_path)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("name,budget\nAda Quill,5\n", "no column headed title or abstract"),
        ("id,title\n", "holds no proposal"),
        ("id,title\nA1,Valves\nA1,Bone\n", "A1 stands twice"),
        ("id,title,abstract\nA1,,\n", "A1 has no title and no abstract"),
        ("id,title\nA1,Valves, leaking\n", "line 2 has more cells"),
        ("id,title,PI,ORCID\n\nA1,Bone,Bo Chen,0000-0002-1825-0090\n", r"^round.csv, line 3"),
        ("title\n" + "Valves\n" * 5001, "more than 5,000 proposals"),
    ],
    ids=range(7),
)
def test_a_mistake_is_named(text, message, tmp_path):
    (tmp_path / "round.csv").write_text(text)
    with pytest.raises(CoscoutError, match=message):
        read(tmp_path / "round.csv")
