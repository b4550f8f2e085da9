"""Users' tables, rosters and aliases."""

import pytest
import xlsxwriter
from records.samples import ORCID

from coscout.errors import CoscoutError
from coscout.records import read_aliases, read_roster, read_table, read_text

TABLE = [
    {"from": "Müller, J", "to": "007", "weight": None},
    {"from": "Li", "to": "Wu", "weight": "2"},
]


@pytest.mark.parametrize(
    "content",
    [
        'from,to,weight\n"Müller, J",007,\nLi,Wu,2',
        "My network\n\nfrom;to;weight;\r\nMüller, J;007;;\r\n;;;\r\nLi; Wu ;2;\r\n".encode(
            "cp1252"
        ),
        "sep=\t\nfrom\tto\tweight\nMüller, J\t007\nLi\tWu\t2\n".encode("utf-16"),
    ],
    ids=range(3),
)
def test_tables_are_read_as_saved(save, content):
    assert read_table(save(content)).to_dicts() == TABLE


def test_a_workbook_is_a_table(tmp_path):
    with xlsxwriter.Workbook(tmp_path / "book") as book:
        sheet = book.add_worksheet()
        for at, row in enumerate(
            [["Title"], [], list(TABLE[0]), ["Müller, J", "007"], ["Li", "Wu", 2]]
        ):
            sheet.write_row(at, 1, row)
    assert read_table(tmp_path / "book").to_dicts() == TABLE


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("\n", "is empty"),
        ("a,b\n1,2\n1,2\n1,2,3\n1,2\n", "line 4 has more cells"),
        (b"\0\1\2", "neither text"),
    ],
)
def test_bad_tables_are_refused(save, content, message):
    with pytest.raises(CoscoutError, match=message):
        read_table(save(content))


def test_text_is_read_as_saved(save, tmp_path):
    assert read_text(save("Peña\r\nLi".encode("cp1252"))) == "Peña\nLi"
    with pytest.raises(CoscoutError, match="There is no file"):
        read_text(tmp_path / "missing")


@pytest.mark.parametrize(
    "content",
    [
        f"Müller, Jörg (Univ Oslo) {ORCID}\n\n# on leave\nLi, Xin\n",
        f"Name\n1. Müller, Jörg; Univ Oslo; https://orcid.org/{ORCID}\n2. Li, Xin <x@y.example>\n",
        f"Reviewers\nName,E-mail,ORCID iD,Institution\n"
        f'"Müller, Jörg",j@y.example,{ORCID},Univ Oslo\n"Li, Xin",,n/a,\n',
        f"FIRST NAME;Last name;orcid;Organization\nJörg;Müller;{ORCID};Univ Oslo\n;;;\n"
        f"Xin;Li\n".encode("cp1252"),
        f"Müller\tJörg\tUniv Oslo\t{ORCID}\nLi\tXin\n",
    ],
    ids=range(5),
)
def test_rosters_are_read_as_typed(save, content):
    assert read_roster(save(content)).select("name", "orcid", "organisation").rows() == [
        ("Müller, Jörg", ORCID, "Univ Oslo"),
        ("Li, Xin", None, None),
    ]


def test_a_roster_line_may_be_an_id_or_an_orcid(save):
    assert read_roster(save(f"Last, Jane\n\na17\n{ORCID}\nMadonna\n")).drop(
        "unread", "limit"
    ).rows() == [
        (1, "Last, Jane", "Last, Jane", None, None, None),
        (3, "a17", None, None, "a17", None),
        (4, ORCID, None, ORCID, None, None),
        (5, "Madonna", "Madonna", None, "Madonna", None),
    ]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("Name\n", "lists nobody"),
        ("Li, Xin\n0000-0002-1825-0098\n", "line 2: 0000-0002-1825-0098 is no valid ORCID"),
        ("name,organisation\nLi, Xin,Univ Oslo\n", "line 2 has more cells"),
    ],
)
def test_bad_rosters_are_refused(save, content, message):
    with pytest.raises(CoscoutError, match=message):
        read_roster(save(content))


@pytest.mark.parametrize(
    "content",
    [
        "UiO,Univ Oslo\n",
        "Spelling;Organisation\nUiO;Univ Oslo\n",
        "organisation,alias\nUniv Oslo,UiO",
    ],
)
def test_aliases_are_read(save, content):
    assert read_aliases(save(content)) == {"UiO": "Univ Oslo"}


def test_an_alias_has_one_organisation(save):
    with pytest.raises(CoscoutError, match="line 2 gives UiO a second organisation"):
        read_aliases(save("UiO,Univ Oslo\nUiO,Univ Otago\n"))
