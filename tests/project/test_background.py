import networkx as nx
import pytest
from fields import ring_field
from polars.testing import assert_frame_equal
from small import paper, project_of, write_jsonl

from coscout import CoscoutError, Project

FIELD = [
    paper(2019, "ann", "bo", title="Gout flares"),
    paper(2020, "bo", "cy", title="Gout and diet"),
    paper(2020, "bo", "di", title="Gout in athletes"),
    paper(2020, "eve", "fay", title="Gout genetics"),
]
OTHER = [
    paper(2001, "ann", "old", title="Asthma"),
    paper(2018, "ann", "cy", title="Asthma in children"),
    paper(2020, "ann", "guest", title="Asthma and gout"),
    paper(2024, "guest", "eve", title="Asthma registries"),
]


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    folder = tmp_path_factory.mktemp("background")
    return project_of(FIELD, folder, background=write_jsonl(folder / "other.jsonl", OTHER))


def test_they_bring_no_new_people_and_bar_old_coauthors(project):
    suggested = project.recommend("ann")
    assert set(suggested["candidate_id"]) == {"di", "eve", "fay"}
    assert suggested.filter(candidate_id="eve")["introducers"][0][0]["author_id"] == "guest"
    everyone = project.recommend_all()
    assert "guest" not in {*everyone["author_id"], *everyone["candidate_id"]}
    assert "guest" not in project.experts("asthma")["author_id"]
    assert project.authors().filter("background")["author_id"].to_list() == ["old", "guest"]


def test_they_count_for_conflicts_and_careers(project):
    assert project.conflicts(["ann"], ["cy"]).conflicts["kind"].to_list() == ["coauthor"]
    ann = project.person("ann")
    assert ann.first_year == 2001
    assert ann.papers["background"].to_list() == [True, False, True, True]


def test_the_field_keeps_its_years_growth_and_network(project, tmp_path):
    alone, summary = project_of(FIELD, tmp_path), project.summary()
    assert (summary.papers, summary.people, summary.background_papers) == (4, 6, 4)
    assert (summary.first_year, summary.now, summary.late_note) == (2019, 2020, None)
    assert_frame_equal(project.growth(), alone.growth())
    files = [p.export_network(tmp_path / f"{n}.graphml")[0] for n, p in enumerate((project, alone))]
    graphs = [nx.read_graphml(file) for file in files]
    assert nx.utils.graphs_equal(*graphs) and len(graphs[0]) == 6


def test_a_paper_or_file_given_both_ways_is_the_fields(tmp_path):
    field = write_jsonl(tmp_path / "field.jsonl", FIELD)
    other = write_jsonl(tmp_path / "other.jsonl", [OTHER[0], FIELD[0] | {"id": "field00000"}])
    project = Project(tmp_path / "project").build(field, background=[other, field])
    assert project.papers().filter("background")["title"].to_list() == ["Asthma"]
    assert project.build(background=field).summary().background_papers == 1
    with pytest.raises(CoscoutError, match="Only background papers"):
        project.build(remove="field.jsonl")
    (project.path / "coscout.json").unlink()
    assert project.build(retrain=True).summary().background_papers == 1
    assert project.build(other).summary().background_papers == 0


def test_the_study_ignores_them_and_the_backtest_sees_only_the_earlier_ones(tmp_path):
    papers = ring_field()
    field, earlier = papers[::2], [p for p in papers[1::2] if p["year"] <= 2014]
    project = project_of(field, tmp_path)
    alone = project.study().features
    project.build(background=write_jsonl(tmp_path / "earlier.jsonl", earlier))
    assert_frame_equal(project.study().features, alone)

    before = project.backtest(2014).models
    known = [author["id"] for p in field for author in p["authors"]][:200]
    later = [paper(2015, author, f"stranger{n}") for n, author in enumerate(known)]
    project.build(background=write_jsonl(tmp_path / "later.jsonl", later))
    assert_frame_equal(project.backtest(2014).models, before)
