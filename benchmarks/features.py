"""The link features beside python-graphblas and NetworKit, all with the same number of threads.

    python benchmarks/features.py [physics] [acl] [small]

`physics` has the paper's scale. `acl` is dense: the ACL Anthology's authors with at least ten
papers. Slow peers run on a sample of the source nodes and their time is scaled up, which "~" marks.
Every peer's values are checked against ours.
"""

import json
import lzma
import os
import sys
import tempfile
import time
from collections import Counter
from itertools import combinations
from pathlib import Path

import graphblas as gb
import networkit as nk
import numpy as np
import polars as pl
from measuring import COSCOUT, SHARED, cost_of, print_header, print_row

from coscout.blocks import worker_count
from coscout.network import BETA, LENGTH, Graph, two_hop_pairs
from coscout.network.features import ends_of
from coscout.network.katz import katz
from coscout.network.propflow import propflow

SAMPLED_SOURCES, SOURCES_AT_ONCE = 4000, 500
SAMPLED_PAIRS = 400_000


def physics():
    return pl.read_csv(SHARED / "bench/graphs/physics.edges.tsv.gz", separator="\t")


def small():
    return pl.read_csv(SHARED / "oracle/condmat500.edges.tsv", separator="\t")


def acl():
    with lzma.open(SHARED / "bench/corpora/acl.jsonl.xz") as lines:
        teams = [{author["id"] for author in json.loads(line)["authors"]} for line in lines]
    papers = Counter(author for team in teams for author in team)
    numbers = {a: n for n, a in enumerate(sorted(a for a in papers if papers[a] >= 10))}
    known = (sorted(numbers[a] for a in team if a in numbers) for team in teams)
    joint = Counter(pair for team in known for pair in combinations(team, 2))
    return pl.DataFrame(
        [(*pair, n) for pair, n in joint.items()], ["u", "v", "weight"], orient="row"
    )


def timed(work, repeats=1):
    """The result, and the seconds of the fastest run."""
    runs = []
    for _ in range(repeats):
        start = time.perf_counter()
        result = work()
        runs.append(time.perf_counter() - start)
    return result, min(runs)


def graphblas_local(links):
    degrees = links.reduce_rowwise().new()
    common = (links @ links).new(mask=~links.S).select("triu", 1).new()
    rarity = (1 / gb.unary.log(degrees.select(">", 1))).new().diag()
    adamic_adar = ((links @ rarity).new() @ links).new(mask=common.S)
    u, v, shared = common.to_coo()
    degree = degrees.to_dense(0)
    jaccard = shared / (degree[u] + degree[v] - shared)
    return jaccard, adamic_adar.to_coo()[2], degree[u] * degree[v]


def graphblas_katz(links, wanted, batches):
    """Sparse products, of which the last two are masked to what can still reach a pair."""
    totals = []
    for rows in batches:
        ends = wanted[rows, :].new()
        near = gb.semiring.any_pair(ends @ links).new()
        near(gb.binary.any) << ends
        walks, total = links[rows, :].new(), gb.Matrix(float, *ends.shape)
        for step in range(2, LENGTH + 1):
            mask = {LENGTH - 1: near.S, LENGTH: ends.S}.get(step)
            walks = (walks @ links).new(mask=mask)
            total(gb.binary.plus) << (walks.dup(mask=ends.S) * BETA**step)
        totals.append(total.to_coo()[2])
    return np.concatenate(totals)


def networkit_local(graph, sample):
    """Seconds for the pairs and four features, the features scaled from `sample`."""
    u, v, _ = graph.edges()
    network = nk.Graph(graph.height)
    network.addEdges((u.astype(np.uint64), v.astype(np.uint64)))
    finder = nk.linkprediction.MissingLinksFinder(network)
    pairs, seconds = timed(lambda: finder.findAtDistance(2))
    scale, pairs = len(pairs) / len(sample), sample.select("u", "v").rows()
    indices = {
        "common_neighbors": nk.linkprediction.CommonNeighborsIndex,
        "jaccard": nk.linkprediction.JaccardIndex,
        "adamic_adar": nk.linkprediction.AdamicAdarIndex,
        "preferential_attachment": nk.linkprediction.PreferentialAttachmentIndex,
    }
    for column, index in indices.items():
        scores, took = timed(lambda index=index: index(network).runOn(pairs))
        np.testing.assert_allclose([score for _, score in scores], sample[column], rtol=1e-9)
        seconds += took * scale
    return seconds


def whole_command(edges, suffix):
    with tempfile.TemporaryDirectory() as folder:
        edges.write_csv(Path(folder, "edges.csv"))
        files = Path(folder, "edges.csv"), "--output", Path(folder, f"features.{suffix}")
        return cost_of(*COSCOUT, "features", *files)


def report(step, ours, peer, theirs, sampled):
    print_row(step, f"{ours:.3g}", peer, f"{'~' * sampled}{theirs:.3g}", f"{theirs / ours:.1f}")


def compare(name, edges):
    graph = Graph.from_edges(edges["v"].max() + 1, *(column.to_numpy() for column in edges))
    pairs, local = timed(lambda: two_hop_pairs(graph), 5)
    print(f"\n{name}: {graph.height:,} nodes, {graph.edge_count:,} edges, {len(pairs):,} pairs\n")
    print_header("step", "coscout, s", "peer", "its s", "times as fast")
    links = gb.io.from_scipy_sparse((graph.to_scipy() != 0).astype(float))
    values, theirs = timed(lambda: graphblas_local(links), 3)
    np.testing.assert_allclose(values, pairs[:, 3:].to_numpy().T, rtol=1e-9)
    report("pairs and four local features", local, "python-graphblas", theirs, False)

    u, v = ends_of(pairs)
    walks, ours = timed(lambda: katz(graph, u, v, BETA, LENGTH), 2)
    wanted = gb.Matrix.from_coo(u, v, 1.0, nrows=graph.height, ncols=graph.height)
    random = np.random.default_rng(0)
    sources = np.sort(random.permutation(graph.height)[:SAMPLED_SOURCES])
    batches = np.array_split(sources, -(-len(sources) // SOURCES_AT_ONCE))
    values, theirs = timed(lambda: graphblas_katz(links, wanted, batches), 2)
    np.testing.assert_allclose(values, walks[np.isin(u, sources)], rtol=1e-9)
    peer = theirs * graph.height / len(sources), len(sources) < graph.height
    report("Katz", ours, "python-graphblas", *peer)
    _, ours = timed(lambda: propflow(graph, [(u, v), (v, u)], LENGTH), 2)
    report("PropFlow, both directions", ours, "python-graphblas's Katz", *peer)

    sample = pairs.sample(min(SAMPLED_PAIRS, len(pairs)), seed=0).sort("u", "v")
    peer = networkit_local(graph, sample), len(sample) < len(pairs)
    for suffix in "parquet", "csv":
        ours, megabytes = whole_command(edges, suffix)
        step = f"all six, whole command, .{suffix} ({megabytes:.0f} MB)"
        report(step, ours, "NetworKit's four, in memory", *peer)


if __name__ == "__main__":
    gb.ss.config["nthreads"] = worker_count()
    nk.setNumberOfThreads(worker_count())
    print(f"{worker_count()} threads on {os.cpu_count()} cores")
    for name in sys.argv[1:] or ["small", "physics", "acl"]:
        compare(name, {"small": small, "physics": physics, "acl": acl}[name]())
