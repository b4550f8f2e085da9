"""Frames in, other libraries' objects out, and results that display."""

import subprocess
import sys

import lxml.html
import networkx as nx
import pandas as pd
import polars as pl
import pytest
from small import paper, project_of

from coscout import CoscoutError, Project

ANN, BO, CY = "Lind, Ann", "Müller, Bo", "Okafor, Cy"
BYLINES = [[ANN, BO], [BO, CY], [ANN, BO]]
FIELDS = {"paper_id": ["p1", "p2", "p3"], "Year": [2019, 2020, 2021], "title": ["A, b", None, "C"]}
NESTED = FIELDS | {"authors": [[{"name": name} for name in names] for names in BYLINES]}
JOINED = FIELDS | {"Authors": ["; ".join(names) for names in BYLINES]}
FRAMES = {
    "polars, records": lambda: pl.DataFrame(NESTED),
    "lazy, lists": lambda: pl.LazyFrame(FIELDS | {"authors": BYLINES}),
    "pandas, arrays": lambda: pl.DataFrame(NESTED).to_pandas(),
    "pandas, text": lambda: (
        pd.DataFrame(JOINED).astype({"Year": float}).convert_dtypes().set_index("paper_id")
    ),
    "pandas, a row an author": lambda: (
        pd.DataFrame(FIELDS | {"author": BYLINES}).explode("author").astype({"Year": float})
    ),
}


@pytest.mark.parametrize("make", FRAMES.values(), ids=FRAMES)
def test_a_frame_builds_a_project(make, tmp_path):
    project = Project(tmp_path).build(make(), identity="name")
    assert project.papers()["paper_id", "year", "title"].rows() == list(
        zip(*FIELDS.values(), strict=True)
    )
    assert project.authorships()["name"].to_list() == [name for names in BYLINES for name in names]
    assert project.sources()["name"].to_list() == ["data frame"]


@pytest.mark.parametrize(
    "frame", [pl.DataFrame(), pd.DataFrame(FIELDS), pd.Series([1])], ids=["empty", "bare", "series"]
)
def test_a_frame_without_papers_is_refused(frame, tmp_path):
    with pytest.raises(CoscoutError, match=r"^The data frame"):
        Project(tmp_path).build(frame)


def test_the_network_as_a_matrix_and_as_a_graph(tmp_path):
    papers = [
        paper(2019, "h", "a", "b"),
        paper(2020, "b", "c"),
        paper(2021, "a", "b"),
        paper(2021, "d"),
    ]
    project = project_of(papers, tmp_path)
    project.hide("h")
    graph, ids = project.network("networkx"), project.authors()["author_id"]
    assert sorted(graph.edges(data="weight")) == [("a", "b", 2), ("b", "c", 1)]
    assert graph.nodes["b"]["papers"] == 3
    assert (project.network() != nx.to_scipy_sparse_array(graph, list(ids))).nnz == 0
    assert list(project.network("networkx", years=(2020, 2020))) == ["b", "c"]
    assert project.network(years=(2020, 2020)).shape == (4, 4)
    for wrong in ({"kind": "igraph"}, {"years": (1990, 1991)}):
        with pytest.raises(CoscoutError):
            project.network(**wrong)


def test_a_missing_library_names_the_extra(demo_project):
    script = f"""
import sys
sys.modules.update(dict.fromkeys(["pandas", "pyarrow", "networkx"]))
from coscout import Project
project = Project({str(demo_project.path)!r})
for call in (project.authors().head().to_pandas, lambda: project.network("networkx")):
    try:
        call()
    except Exception as error:
        print(error)
"""
    printed = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert printed.stdout.count("`notebook` extra") == 2, printed.stderr


def test_results_display_as_tables(demo_project):
    one, other = demo_project.authors().sort("papers").tail(2)["author_id"]
    name = demo_project.person(one).name
    for result in (
        demo_project.person(one),
        demo_project.pair(one, other),
        demo_project.circle(one),
        demo_project.team("anticoagulation", 3, lead=one),
        demo_project.conflicts([one], [other]),
    ):
        cells = lxml.html.fromstring(result._repr_html_()).xpath("//td/text()")
        assert any(name in cell for cell in cells), type(result)
