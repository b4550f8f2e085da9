import csv
import json
import zipfile

import polars as pl
import pytest
from python_calamine import CalamineWorkbook

from coscout import CoscoutError
from coscout.report.tables import write_table

HOSTILE = ["=1+1", "+cmd", "-x", "@SUM(A1)", "\t=1", "{=1+1}", "Müller"]


def test_csv_cells_never_start_a_formula(tmp_path):
    table = pl.DataFrame({"name": HOSTILE, "names": [[text, "b"] for text in HOSTILE], "n": -1})
    write_table(table, tmp_path / "t.csv")
    with (tmp_path / "t.csv").open(encoding="utf-8-sig", newline="") as file:
        rows = list(csv.DictReader(file))
    assert [row["name"] for row in rows] == [f"'{text}" for text in HOSTILE[:5]] + HOSTILE[5:]
    assert rows[0] == {"name": "'=1+1", "names": "'=1+1; b", "n": "-1"}


def test_excel_cells_are_the_text_itself(tmp_path):
    path = tmp_path / "t.xlsx"
    write_table(pl.DataFrame({"name": HOSTILE, "x": [float("nan")] + [0.5] * 6}), path)
    rows = (
        CalamineWorkbook.from_path(path).get_sheet_by_index(0, load_merged_cells=False).to_python()
    )
    assert [row[0] for row in rows] == ["name", *HOSTILE]
    assert b"<f" not in zipfile.ZipFile(path).read("xl/worksheets/sheet1.xml")


def test_json_and_parquet_keep_values_and_lists(tmp_path):
    table = pl.DataFrame({"name": ["=a"], "papers": [[{"id": "p", "year": 2020}]]})
    write_table(table, tmp_path / "new" / "t.JSON")
    write_table(table, tmp_path / "t.parquet")
    assert json.loads((tmp_path / "new" / "t.JSON").read_bytes()) == table.to_dicts()
    assert pl.read_parquet(tmp_path / "t.parquet").equals(table)


def test_a_refused_table_leaves_the_old_file(tmp_path):
    path = tmp_path / "t.xlsx"
    path.write_bytes(b"old")
    with pytest.raises(CoscoutError, match="do not fit"):
        write_table(pl.DataFrame({"n": range(1_100_000)}), path)
    with pytest.raises(CoscoutError, match=r"\.csv"):
        write_table(pl.DataFrame({"n": [1]}), tmp_path / "t.docx")
    assert [file.read_bytes() for file in tmp_path.iterdir()] == [b"old"]
