import polars as pl
import pytest
from python_calamine import CalamineWorkbook

from coscout.report import wording
from coscout.report.tables import flatten, write_sheets


@pytest.mark.parametrize(
    ("share", "shown"),
    [(0, "0%"), (0.00002, "<0.01%"), (0.00096, "0.1%"), (0.0999, "10%"), (None, "–")],
)
def test_a_share_keeps_its_first_digit(share, shown):
    assert wording.percent(share) == shown


def test_a_chance_is_never_nothing_or_certain():
    assert [wording.chance(p) for p in (0, 0.0004, 1)] == ["<0.01%", "0.04%", ">99%"]


def test_a_lift_has_two_significant_digits():
    assert [wording.lift(x) for x in (0.456, 3, 12.7, 12_345)] == ["0.46×", "3×", "13×", "12,000×"]


def test_a_cell_cites_its_papers():
    papers = [
        {"title": "Valves.", "year": 2020, "doi": "10.1/x", "paper_id": "p1"},
        {"title": None, "year": 2021, "doi": None, "paper_id": "p2"},
    ]
    cells = flatten(pl.DataFrame({"papers": [papers, [], None]}))["papers"].to_list()
    assert cells == ["Valves (2020) doi:10.1/x; p2 (2021)", None, None]


def test_excel_gets_every_sheet_and_csv_the_first_each_with_the_notes(tmp_path):
    sheets = {"one": pl.DataFrame({"a": [1, 2]}), "two": pl.DataFrame({"b": [3]})}
    for name in ("t.xlsx", "t.csv"):
        write_sheets(sheets, tmp_path / name, ["Mind this."])
    assert CalamineWorkbook.from_path(tmp_path / "t.xlsx").sheet_names == ["one", "two", "notes"]
    assert pl.read_csv(tmp_path / "t.csv").rows() == [(1, "Mind this."), (2, None)]
