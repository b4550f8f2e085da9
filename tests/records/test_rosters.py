import csv
import io

import pytest
from xlsxwriter import Workbook

from coscout.records import read_roster
from coscout.records.rosters import roster_text

JANE, JOHN = ("Jane Smith", "Univ Leeds"), ("John Doe", "York Hospital")


@pytest.mark.parametrize(
    "content",
    [
        "Jane Smith, Univ Leeds\nJohn Doe - York Hospital\n",
        "PI,Host institution,Co-applicant 1,Co-applicant 1 institution,Co-applicant 2\n"
        "Jane Smith,Univ Leeds,John Doe,York Hospital,n/a\n",
        "Name (in full),Institution,Co-investigators\n"
        "Jane Smith,Univ Leeds,John Doe (York Hospital);\n",
        "Applicant,Reviewer name,Reviewer institution\n"
        "Al Bo,Jane Smith,Univ Leeds\nAl Bo,John Doe,York Hospital\n",
    ],
    ids=range(4),
)
def test_everyone_is_read_with_their_organisation(save, content):
    assert read_roster(save(content), "reviewer")["name", "organisation"].rows() == [JANE, JOHN]


@pytest.mark.parametrize(
    "content", ["Li, X; Roe, K\nPoe, L\n", 'Name,Unit\n"Li, X and Roe, K",A\n"Poe, L",B\n']
)
def test_several_people_on_a_line_are_all_read(save, content):
    assert read_roster(save(content))["name"].to_list() == ["Li, X", "Roe, K", "Poe, L"]


ADA, BEN, CY, EVE = "Ada Quill", "Ben Rook", "Cy Dunn", "Eve Fenn"
BOTH_SIDES = "Proposal,Applicant,Reviewer 1,Reviewer 2\nP1,Ada Quill,Ben Rook,Eve Fenn\n"
FURTHER = "Co-Is|CoIs|Co-I 2|Other applicants|Key personnel|Named collaborators|Co-PI name(s)"
SHEETS = [
    *(
        (f"Applicant,{heading}\n{EVE},{ADA}", "applicant", [EVE, ADA])
        for heading in FURTHER.split("|")
    ),
    (
        f"Name of reviewer,Role\n{BEN},Chair\n{CY},Member\n{EVE},Observer",
        "reviewer",
        [BEN, CY, EVE],
    ),
    (f"Staff member,Position\n{ADA},Researcher\n{CY},Associate Professor", "", [ADA, CY]),
    (f"{ADA},Researcher\n{CY},Professor\n{EVE},Member", "", [ADA, CY, EVE]),
    (BOTH_SIDES, "applicant", [ADA]),
    (BOTH_SIDES, "reviewer", [BEN, EVE]),
    (BOTH_SIDES, "", [ADA, BEN, EVE]),
    (f"Reviewer,Institution\n{ADA},UCL", "applicant", [ADA]),
    (f"Reviewer,Reviewer\n{ADA},{BEN}", "reviewer", [ADA, BEN]),
    (
        f'PI,Co-Is\n{ADA},"{BEN}, {CY}, Dr {EVE}"\nDean Head,n/a',
        "",
        [ADA, BEN, CY, EVE, "Dean Head"],
    ),
    (f'PI,Title\n"{ADA}\n{BEN}",Heart Failure', "", [ADA, BEN]),
    (
        "PI first name,PI surname,Co-I first name,Co-I surname\nAda,Quill,Cy,Dunn",
        "applicant",
        ["Quill, Ada", "Dunn, Cy"],
    ),
    (f"Applicants\n{ADA}\nReviewers:\n{BEN}\n{CY}", "reviewer", [BEN, CY]),
    (f"{ADA}\nOther members\n{BEN}\nAnn Person", "reviewer", [ADA, BEN, "Ann Person"]),
    ('"van Dunn",Cy\n"Quill",Ada', "", ["van Dunn, Cy", "Quill, Ada"]),
]


def as_workbook(path, **sheets):
    with Workbook(path) as book:
        for title, content in sheets.items():
            sheet = book.add_worksheet(title)
            for number, row in enumerate(csv.reader(io.StringIO(content))):
                sheet.write_row(number, 0, row)
    return path


@pytest.mark.parametrize(("content", "role", "names"), SHEETS, ids=range(len(SHEETS)))
def test_a_sheet_gives_all_the_people_of_its_side(save, tmp_path, content, role, names):
    for path in save(content), as_workbook(tmp_path / "list.xlsx", Sheet1=content):
        assert read_roster(path, role)["name", "unread"].rows() == [(name, None) for name in names]


@pytest.mark.parametrize(
    "line",
    [
        f"{CY}; {ADA}",
        f"{CY} and {ADA}",
        f"{CY} / {ADA}",
        f"{CY} at Tarnwick University; {ADA}",
        f"{CY}\t{ADA}",
        f"{CY} (Guy's and St Thomas'; London), {ADA} (Chair)",
        f"{CY} <cy@example.org>, {ADA} <ada@example.org>",
        f"PI: {CY}; Co-I: {ADA}",
        f"{CY} MD FRCP; Prof. Dr. med. {ADA}",
        f"{CY}, M.D., Ph.D. & Univ.-Prof. Dr.-Ing. habil. {ADA}, Professor of Cardiology",
        f"Dr. {CY}, MD, Dr. {ADA}, PhD",
    ],
)
def test_a_line_gives_all_its_people_without_their_titles(save, line):
    assert read_roster(save(f"{line}\n{EVE}"))["name"].to_list() == [CY, ADA, EVE]


@pytest.mark.parametrize(
    "name",
    ["Dunn MD", "Dunn, M.D.", "van Dunn MS", "Xiao Li MA", "Md Ali Khan", "Smith, Dean", "Li, Na"],
)
def test_initials_and_names_are_not_taken_for_degrees_or_jobs(save, name):
    assert read_roster(save(name))["name"].to_list() == [name]


@pytest.mark.parametrize(
    "heading", ["Host organisation", "Current institution", "Name of employer", "Affiliation(s)"]
)
def test_an_organisation_goes_to_its_own_person(save, heading):
    sheet = save(
        f"Applicant,Previous institution,Co-Is,{heading},Reviewer,Institution\n"
        f"{EVE},Lund,{CY},Tarnwick,{BEN},Eldermoor"
    )
    assert read_roster(sheet)["name", "organisation"].rows() == [
        (EVE, "Tarnwick"),
        (CY, None),
        (BEN, "Eldermoor"),
    ]


def test_every_column_is_accounted_for_and_unread_names_are_kept_apart(save, caplog):
    sheet = save(f"Applicant,Theme,Sponsor,Sum,\n{EVE},Heart Failure,Dr {ADA},9,{CY}", "a.csv")
    roster = read_roster(sheet, "applicant")
    expected = [(EVE, None), (ADA, "Sponsor"), (CY, "column 5")]
    assert roster["name", "unread"].rows() == expected
    assert caplog.messages == [
        "Columns of a.csv read: Applicant. Not read: Theme, Sponsor, Sum, column 5."
    ]
    assert read_roster(save(roster_text(roster)))["name", "unread"].rows() == expected
    assert caplog.messages[-1].endswith("read: name. Not read: Sponsor, column 5.")


def test_the_host_is_the_main_applicants_in_any_order_of_columns(save):
    roster = read_roster(save(f"Co-Is,Host organisation,Applicant\n{CY},Tarnwick,{EVE}"))
    assert roster["name", "organisation"].rows() == [(CY, None), (EVE, "Tarnwick")]


def test_no_sheet_of_a_workbook_is_lost(tmp_path):
    sheets = {"Applicants": ADA, "Late": f"Name\n{BEN}", "More": CY, "Panel": f"Name\n{EVE}"}
    roster = read_roster(as_workbook(tmp_path / "round.xlsx", **sheets), "applicant")
    assert roster["name", "unread"].rows() == [(ADA, None), (BEN, None), (CY, "sheet More")]
