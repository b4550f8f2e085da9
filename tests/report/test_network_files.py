import networkx as nx
import polars as pl
import pytest
from small import paper, project_of

from coscout import CoscoutError

ODD = {"name": 'O\'Neil <b>&, "Jo"', "id": 'a"<&'}


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    papers = [paper(2000, ODD, "bo", "hid"), paper(2002, ODD, "bo", "cy"), paper(2003, "solo")]
    project = project_of(papers, tmp_path_factory.mktemp("network"))
    project.hide("hid")
    return project


def test_graphml_has_the_visible_people_and_their_joint_papers(project, tmp_path):
    [path] = project.export_network(tmp_path / "field.graphml")
    graph = nx.read_graphml(path)
    assert set(graph) == {ODD["id"], "bo", "cy", "solo"}
    assert (
        graph.nodes[ODD["id"]]["label"] == project.authors().filter(author_id=ODD["id"])["name"][0]
    )
    assert graph.nodes["bo"] | {"papers": 2, "first_year": 2000} == graph.nodes["bo"]
    assert dict(graph["bo"]) == {ODD["id"]: {"weight": 2}, "cy": {"weight": 1}}


def test_vosviewer_files_refer_to_each_other(project, tmp_path):
    items, links = project.export_network(tmp_path / "field.txt", years=(2000, 2001))
    assert (items.name, links.name) == ("field.map.txt", "field.network.txt")
    table = pl.read_csv(items, separator="\t")
    assert table["id"].to_list() == [1, 2]
    assert table["weight<Papers>"].to_list() == [1, 1]
    assert not table["description"].str.contains("<").any()
    assert links.read_text("utf-8") == "1\t2\t1\n"


def test_a_wrong_ending_or_span_is_refused(project, tmp_path):
    with pytest.raises(CoscoutError, match="graphml"):
        project.export_network(tmp_path / "field.gexf")
    with pytest.raises(CoscoutError, match="within 2000-2003"):
        project.export_network(tmp_path / "field.txt", years=(1990, 1991))
    assert not list(tmp_path.iterdir())
