import gzip
import math

import networkx as nx
import numpy as np
import polars as pl
import pytest
from polars.testing import assert_frame_equal
from scipy import sparse

from coscout import CoscoutError, link_features
from coscout.network import local, stream

EDGES = [(1, 2, 1.5), (2, 10, 2.0), (2, 3, 1.0), (3, 10, 0.25), (10, 11, 3.0), (9, 11, 1.0)]


def lines(template, edges=EDGES):
    return "".join(template.format(*edge) + "\n" for edge in edges)


def from_text(tmp_path, text):
    path = tmp_path / "edges.txt"
    path.write_bytes(text if isinstance(text, bytes) else text.encode())
    return link_features(path)


CLEAN = "u,v,weight\n" + lines("{},{},{}")
SAVED = {
    "clean": CLEAN,
    "gzip": gzip.compress(CLEAN.encode()),
    "utf-16 from Excel": CLEAN.replace(",", "\t").replace("\n", "\r\n").encode("utf-16"),
    "no header": lines("{},{},{}"),
    "spaces and comments": "# a network, small\n% of six edges\n" + lines("{} {} {}"),
    "aligned": lines("{:4} {:4} {:6}"),
    "SNAP": "# Undirected graph\n# FromNodeId\tToNodeId\tweight\n" + lines("{}\t{}\t{}"),
    "decimal commas": CLEAN.replace(",", ";").replace(".", ","),
    "Gephi": "Id,Target,Source,Type,Weight\n" + lines("7,{},{},Undirected,{}"),
    "R": '"","from","to","weight"\n' + lines('"5","{}","{}",{}'),
    "NetworkX": lines("{} {} {{'kind': 'x', 'weight': {}}}").replace("'weight': 1.0", "'a': 2"),
    "own headings": "first,second,weight\n" + lines("{},{},{}"),
    "ids as floats": "u,v,weight\n" + lines("{}.0,{}.0,{}"),
    "title and gaps": "My network,,\n\n" + CLEAN.replace("\n", "\n,,\n"),
    "two files joined": "".join("u,v,w\n" + lines("{},{},{}", e) for e in (EDGES[:2], EDGES[2:])),
    "turned round": "u,v,weight\n" + lines("{1},{0},{2}", EDGES[::-1]),
    "both directions": CLEAN + lines("{1},{0},{2}"),
    "loop and zero": CLEAN + "2,2,5\n1,9,0\n",
    "repeated edge": CLEAN.replace("10,11,3.0", "10,11,1\n11,10,2"),
}


@pytest.mark.parametrize("way", SAVED)
def test_every_way_of_saving_gives_the_same_result(tmp_path, way):
    assert_frame_equal(from_text(tmp_path, SAVED[way]), link_features(EDGES), check_exact=True)


def test_every_kind_of_object_gives_the_same_result(tmp_path):
    u, v, weight = zip(*EDGES, strict=True)
    table = pl.DataFrame({"weight": weight, "u": u, "v": v})
    table.write_excel(tmp_path / "edges.xlsx")
    table.write_parquet(tmp_path / "edges.parquet")
    upper = sparse.coo_array((weight, (u, v)), shape=(12, 12))
    graph = nx.Graph()
    graph.add_weighted_edges_from(EDGES[::-1])
    networks = [table, table.lazy(), table.to_dict(), np.array(EDGES), *tmp_path.iterdir()]
    networks += [upper, sparse.csr_matrix(upper + upper.T), graph, nx.MultiDiGraph(graph)]
    for network in networks:
        assert_frame_equal(link_features(network), link_features(EDGES), check_exact=True)


def test_names_are_kept_and_integers_are_in_numeric_order(tmp_path):
    assert link_features(EDGES)["v"].to_list() == [3, 10, 11, 11, 10]
    found = from_text(tmp_path, 'u,v\nhub,007\nhub,10\nhub,7\nhub,"Åse, N"\nhub,NaN\n')
    assert [found["u"][0], *found["v"][:4]] == ["007", "7", "10", "NaN", "Åse, N"]
    assert from_text(tmp_path, "a,b\nb,c\n").select("u", "v").rows() == [("a", "c")]


def test_names_that_look_the_same_are_one_node(caplog):
    found = link_features([("a", "José B"), ("Jose\u0301\xa0B ", "c"), ("c", "A")])
    assert found.select("u", "v").rows() == [("A", "José B"), ("a", "c")]
    assert "'A' and 'a' count as different nodes" in caplog.text


def test_a_column_of_another_name_is_not_taken_for_weights(tmp_path, caplog):
    found = from_text(tmp_path, CLEAN.replace("weight", "year"))
    assert_frame_equal(found, link_features([edge[:2] for edge in EDGES]))
    assert "If `year` holds weights" in caplog.text


@pytest.mark.parametrize("network", [nx.empty_graph(3), nx.complete_graph(3), [(1, 1)]])
def test_a_network_without_pairs_gives_an_empty_table(network):
    assert link_features(network).schema == link_features(EDGES).schema
    assert link_features(network).is_empty()


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "is empty"),
        ("u,v\n", "has no edges"),
        ("u\n1\n2\n", "no row with two nodes"),
        ("title,year,doi,venue\nA,2000,x,y\n", "Call an edge's ends u and v"),
        (CLEAN + "\n4,5,-1\n", "line 9 has the weight -1, which is negative"),
        (CLEAN + "4,5,NaN\n", "line 8 has the weight NaN, which is not a finite"),
        (CLEAN + "4,5,inf\n", "not a finite"),
        (CLEAN + "4,5,much\n", "weight much"),
        (CLEAN + "4,5", "line 8 has no weight"),
        (CLEAN + "4", "line 8 lacks one end"),
        (CLEAN + "4,#N/A,1\n", "line 8 has the node #N/A among numbers"),
        (CLEAN + "4,1.23E+11,1\n", "number in full"),
        (CLEAN + "4,5,1,5\n", "line 8 has more than the 3 cells"),
        ("u;v;weight\n1;2;1,200\n2;3;4\n", "decimals or thousands"),
        ("u,v,weight\n1,2,1e308\n2,3,1e308\n", "too large"),
        (",a,b,c\na,0,1,0\nb,1,0,1\nc,0,1,0\n", "adjacency matrix"),
        ("0 1 0 0\n1 0 1 0\n0 1 0 1\n0 0 1 0\n", "adjacency matrix"),
        ('*Vertices 2\n1 "a"\n2 "b"\n*Edges\n1 2\n', "is a Pajek file"),
        ("<?xml version='1.0'?>\n<graphml/>\n", "GraphML"),
        (gzip.compress(CLEAN.encode(), mtime=0)[:-12], "cut off"),
        (b"\x00\x01\x02" * 9, "not one table of edges"),
    ],
)
def test_a_faulty_file_is_refused_with_its_cause(tmp_path, text, message):
    with pytest.raises(CoscoutError, match=message):
        from_text(tmp_path, text)


@pytest.mark.parametrize(
    ("network", "message"),
    [
        ("missing.csv", "no file"),
        (42, "none of those"),
        ([(1, 2), (2, 3, 1)], "none of those"),
        (np.ones((3, 3)), "square array"),
        (sparse.csr_array(np.ones((2, 3))), "must be square"),
        (sparse.csr_array([[0, -1], [-1, 0]]), "negative"),
        (nx.Graph([(1, 2, {"weight": math.nan})]), "row 1"),
        (nx.Graph([(1, "1")]), "same as text"),
        ({"u": [1, None], "v": [2, 3]}, "row 2 lacks one end"),
        ({"u": np.array([1, math.nan]), "v": np.array([2.0, 3])}, "row 2 lacks one end"),
    ],
)
def test_a_faulty_object_is_refused_with_its_cause(network, message):
    with pytest.raises(CoscoutError, match=message):
        link_features(network)


@pytest.mark.parametrize("suffix", ["csv", "tsv", "json", "parquet"])
@pytest.mark.parametrize("at_once", [50, 10**6])
def test_the_command_writes_what_the_function_gives(
    coscout, tmp_path, monkeypatch, suffix, at_once
):
    graph, output = nx.gnm_random_graph(60, 150, seed=1), tmp_path / f"out.{suffix}"
    nx.write_edgelist(graph, tmp_path / "edges", data=False)
    expected = link_features(graph, beta=0.1, length=4)
    monkeypatch.setattr(local, "WALKS_PER_BLOCK", 1)
    monkeypatch.setattr(stream, "PAIRS_AT_ONCE", at_once)
    ran = coscout("features", tmp_path / "edges", "-o", output, "--beta", 0.1, "--length", 4)
    assert ran.status == 0
    read = {"json": pl.read_json, "parquet": pl.read_parquet}.get(suffix)
    found = read(output) if read else pl.read_csv(output, separator=",\t"[suffix == "tsv"])
    assert_frame_equal(found, expected, check_dtypes=False, rel_tol=1e-15, abs_tol=0)
    assert {path.name for path in tmp_path.iterdir()} == {"edges", output.name}


def test_the_command_harms_no_file(coscout, tmp_path):
    edges, output = tmp_path / "edges.csv", tmp_path / "out.csv"
    edges.write_text("u,v\nhub,=1+1\nhub,x\n", encoding="utf-8")
    assert coscout("features", edges, "-o", edges).status == 2
    assert coscout("features", edges, "-o", output).status == 0
    written = output.read_bytes()
    assert b"\n'=1+1,x," in written
    assert coscout("features", edges, "-o", output, "--beta", "nan").status == 2
    assert output.read_bytes() == written
