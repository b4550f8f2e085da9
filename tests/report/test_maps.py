from xml.etree import ElementTree

import networkx as nx
import polars as pl
import pytest
from labs import LABS, lab_paper, labs_field, member
from small import paper, project_of

from coscout import CoscoutError, Filters
from coscout.records import read_table

ODD = {"name": '</script><b>&"\x01', "id": 'a"<&'}


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    odd = [lab_paper(year, "Fiore", ODD, member("Fiore", 0)) for year in range(2012, 2020)]
    project = project_of(labs_field() + odd, tmp_path_factory.mktemp("labs"))
    project.hide("Endo0")
    return project


def test_each_lab_is_a_cluster_named_by_its_leader_and_subject(project):
    found = project.map()
    for lab in ("Abel", "Berg", "Cruz", "Dahl", "Fiore"):
        own = found.members.filter(pl.col("id").str.starts_with(lab))
        assert own["group"].unique().to_list() == [f"Lea {lab}"]
        [number] = own["cluster"].unique()
        cluster = found.clusters.row(by_predicate=pl.col("cluster") == number, named=True)
        assert (cluster["leaders"][0], cluster["topics"][0]) == (f"Lea {lab}", LABS[lab][1])
    assert len(found.clusters) == 6


def test_a_hidden_leader_is_nowhere(project):
    assert "Lea Endo" not in project.map().html() + project.map("topics").html()


def test_places_are_linked_by_joint_papers(project):
    found = project.map("countries")
    assert dict(found.members.select("id", "papers").rows())["Sweden"] == 50
    assert found.links.select("a", "b", "papers").rows() == [("Norway", "Sweden", 10)]


def test_filters_and_years_narrow_the_papers(project):
    found = project.map("organisations", years=(2018, 2030), filters=Filters(countries="Sweden"))
    assert found.members["papers"].to_list() == [10, 2]
    assert (found.first_year, found.last_year) == (2018, 2019)


def test_predicted_links_are_new_and_spread_and_not_on_a_map_of_the_past(demo_project):
    found = demo_project.map(size=60)
    assert len(found.predicted) == len(found.members) // 8 + 1
    assert (
        pl.concat([found.predicted["a"], found.predicted["b"]]).value_counts()["count"].max() <= 2
    )
    for a, b in found.predicted.select("a", "b").rows():
        papers = demo_project.authorships().filter(pl.col("author_id").is_in([a, b]))["paper_id"]
        assert not papers.is_duplicated().any()
    assert demo_project.map(size=60, years=(0, found.last_year - 2)).predicted.is_empty()


@pytest.mark.parametrize("level", ["people", "organisations", "countries", "topics"])
def test_the_command_writes_a_page_a_picture_and_tables(coscout, project, tmp_path, level):
    ran = coscout("map", "--level", level, "-p", project.path, "-o", tmp_path / "out")
    assert ran.status == 0, ran.err
    members = read_table(tmp_path / "out" / "map.xlsx")
    assert sorted(members["id"]) == sorted(project.map(level).members["id"])
    texts = {
        text.strip()
        for text in ElementTree.parse(tmp_path / "out" / "map.svg").getroot().itertext()
    }
    assert project.map(level).members["label"][0] in texts
    assert (tmp_path / "out" / "map.html").read_text("utf-8").count("</script>") == 2


def test_people_who_never_wrote_together_still_make_a_map(tmp_path):
    alone = project_of([paper(2020, "ann"), paper(2020, "bo")], tmp_path)
    assert alone.map().members["cluster"].to_list() == [None, None]
    assert "ann" in alone.map().svg()
    with pytest.raises(CoscoutError, match="name no countries"):
        alone.map("countries")


def test_mistakes_are_named(project, tmp_path):
    with pytest.raises(CoscoutError, match="level is one of"):
        project.map("labs")
    with pytest.raises(CoscoutError, match="from 2 to 2,000"):
        project.map(size=2001)
    with pytest.raises(CoscoutError, match="svg"):
        project.map().save(tmp_path / "map.png")


def test_a_network_file_takes_the_levels_the_filters_and_the_size(coscout, project, tmp_path):
    def exported(*options):
        path = tmp_path / "net.graphml"
        assert coscout("export", "network", *options, "-p", project.path, "-o", path).status == 0
        return nx.read_graphml(path)

    assert list(exported("--level", "countries").edges(data="weight")) == [("Norway", "Sweden", 10)]
    assert set(exported("--country", "Sweden")) == {f"Dahl{number}" for number in range(5)}
    shown = project.map(size=12).members
    assert dict(exported("--size", 12).nodes(data="cluster")) == dict(shown["id", "cluster"].rows())
    items, _ = project.export_network(tmp_path / "net.txt", size=12)
    assert pl.read_csv(items, separator="\t")["x"].to_list() == shown["x"].to_list()
