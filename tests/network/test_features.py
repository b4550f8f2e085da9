import math
from collections import deque
from pathlib import Path

import networkx as nx
import numpy as np
import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st
from polars.testing import assert_frame_equal
from small import corpus_of, number, paper

from coscout import CoscoutError, link_features
from coscout.network import Graph, local, multi_source, pair_features, stream, two_hop_pairs
from coscout.network.coauthors import coauthor_graph

HERE = Path(__file__).parent


def slow_propflow(graph, source, length):
    score, depth, queue = {source: 1.0}, {source: 0}, deque([source])
    while queue and depth[queue[0]] < length:
        x = queue.popleft()
        flow, total = score[x], graph.degree(x, "weight")
        for y in sorted(graph[x]):
            score[y] = score.get(y, 0) + flow * graph[x][y]["weight"] / total
            if y not in depth:
                depth[y] = depth[x] + 1
                queue.append(y)
    return score


def slow_features(graph, beta, length):
    links = nx.to_numpy_array(graph, sorted(graph), weight=None)
    katz = sum(np.linalg.matrix_power(beta * links, k) for k in range(1, length + 1))
    flow = {node: slow_propflow(graph, node, length) for node in graph}
    rows = []
    for u, v in sorted(tuple(sorted(pair)) for pair in nx.non_edges(graph)):
        if shared := set(graph[u]) & set(graph[v]):
            jaccard = len(shared) / len(set(graph[u]) | set(graph[v]))
            adamic_adar = sum(1 / math.log(len(graph[w])) for w in shared)
            near = len(shared), jaccard, adamic_adar, len(graph[u]) * len(graph[v])
            flows = flow[u][v], flow[v][u], (flow[u][v] + flow[v][u]) / 2
            rows.append((u, v, *near, katz[u, v], *flows))
    return rows


def teams_graph(seed, people, papers):
    """Overlapping cliques, as co-authorship makes them, and some people left alone."""
    random = np.random.default_rng(seed)
    graph = nx.empty_graph(people)
    for _ in range(papers):
        team = random.choice(people, min(people, random.integers(2, 6)), replace=False).tolist()
        for u, v in nx.complete_graph(team).edges:
            graph.add_edge(u, v, weight=random.uniform(0.1, 3))
    return graph


def as_graph(graph):
    return Graph.from_symmetric(nx.to_scipy_sparse_array(graph, sorted(graph)))


def check_oracle(folder, name):
    expected = pl.read_csv(folder / f"{name}.lpmade.tsv", separator="\t")
    checked = set()
    for length, beta in (5, 0.005), (10, 0.05), (2, 0.005), (3, 0.005):
        found = link_features(folder / f"{name}.edges.tsv", beta=beta, length=length).rename(
            {
                "katz": f"katz_l{length}_b{beta}",
                "propflow_uv": f"propflow_l{length}_uv",
                "propflow_vu": f"propflow_l{length}_vu",
            }
        )
        for column in set(found.columns) & set(expected.columns):
            np.testing.assert_allclose(found[column], expected[column], rtol=1e-12, err_msg=column)
            checked.add(column)
    assert checked == set(expected.columns)


def test_a_tiny_network_equals_lpmade():
    check_oracle(HERE, "tiny")


@pytest.mark.parametrize("name", ["netscience", "condmat500"])
def test_real_networks_equal_lpmade(shared, name):
    check_oracle(shared / "oracle", name)


@given(st.integers(0, 10**6), st.integers(2, 70), st.integers(1, 40), st.integers(2, 8))
def test_features_equal_their_definitions(seed, people, papers, length):
    graph = teams_graph(seed, people, papers)
    found = link_features(graph, beta=0.07, length=length).rows()
    np.testing.assert_allclose(found, slow_features(graph, 0.07, length), rtol=1e-12)


def test_pairs_are_in_order_across_the_words_of_the_node_set():
    leaves = [0, 63, 64, 4095, 4096, 9000, 300_000]
    graph = Graph.from_edges(300_001, [70] * len(leaves), leaves, np.ones(len(leaves)))
    assert two_hop_pairs(graph).select("u", "v").rows() == list(nx.complete_graph(leaves).edges)


def test_a_pair_has_the_same_values_however_it_is_asked_for():
    graph = as_graph(teams_graph(1, 200, 120))
    everything = pair_features(graph, two_hop_pairs(graph))
    sample = everything.sample(60, seed=1, shuffle=True)
    assert_frame_equal(pair_features(graph, sample[:, :6]), sample, check_exact=True)

    turned = everything.rename(
        {"u": "v", "v": "u", "propflow_uv": "propflow_vu", "propflow_vu": "propflow_uv"}
    )
    both_ways = pl.concat([everything, turned.select(everything.columns)]).sort("u", "v")
    expected = pl.concat(both_ways.filter(u=source) for source in (150, 3, 77))
    found = pair_features(graph, two_hop_pairs(graph, [150, 3, 77]))
    assert len(found) > 20
    assert_frame_equal(found, expected, check_exact=True)


@pytest.mark.parametrize("threads", ["1", "3"])
def test_blocks_bands_and_threads_change_nothing(monkeypatch, threads):
    graph = teams_graph(2, 300, 200)
    expected = link_features(graph)
    monkeypatch.setenv("COSCOUT_THREADS", threads)
    monkeypatch.setattr(local, "WALKS_PER_BLOCK", 1)
    monkeypatch.setattr(multi_source, "WALKS_PER_BLOCK", 1)
    monkeypatch.setattr(stream, "PAIRS_AT_ONCE", 1000)
    assert len(expected) > 4000
    assert_frame_equal(link_features(graph), expected, check_exact=True)


def test_walk_counts_do_not_overflow():
    graph = nx.complete_bipartite_graph(40, 40)
    expected = sum(0.5**k * 40.0 ** (k - 1) for k in range(2, 31, 2))
    assert link_features(graph, beta=0.5, length=30)["katz"][0] == pytest.approx(expected)


def test_too_many_pairs_are_refused(monkeypatch):
    with pytest.raises(CoscoutError, match=r"over 100,000,000 pairs.*link_feature_blocks"):
        link_features([(0, leaf) for leaf in range(1, 20_000)])
    monkeypatch.setattr(local, "WALKS_PER_BLOCK", 1)
    for at_once in 100, 10**6:
        monkeypatch.setattr(stream, "PAIRS_AT_ONCE", at_once)
        with pytest.raises(CoscoutError, match="over 1,000 pairs"):
            next(stream.feature_blocks(as_graph(teams_graph(2, 300, 200)), 0.1, 5, 1000))


@pytest.mark.parametrize(
    "option",
    [{"beta": b} for b in (0, -1, 2, math.nan, "x", True)] + [{"length": n} for n in (1, 2.5, 99)],
)
def test_senseless_options_are_refused(option):
    with pytest.raises(CoscoutError, match=next(iter(option))):
        link_features([(0, 1), (1, 2)], **option)


def test_the_coauthor_graph_counts_joint_papers():
    papers = [paper(2000, "a", "b"), paper(2001, "a", "b", "c"), paper(2002, "a", "b", "c", "d")]
    corpus = corpus_of(papers)
    ids = corpus.ids["author_id"].to_list()

    def links(*span, **options):
        u, v, weights = coauthor_graph(corpus, *span, **options).edges()
        return {"".join(sorted(ids[a] + ids[b])): w for a, b, w in zip(u, v, weights, strict=True)}

    assert links() == {"ab": 3, "ac": 2, "bc": 2, "ad": 1, "bd": 1, "cd": 1}
    assert links(2001, 2001) == {"ab": 1, "ac": 1, "bc": 1}
    assert links(max_authors=2) == {"ab": 1}
    assert links(among=np.array([number(corpus, "a"), number(corpus, "d")])) == {"ad": 1}
    assert links(1990, 1991) == {}
    ends = pl.Series([number(corpus, "a")] * 2), pl.Series([number(corpus, end) for end in "bd"])
    assert coauthor_graph(corpus, 2000, 2001).linked(*ends).tolist() == [True, False]
