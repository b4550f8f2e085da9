"""The ranker's accuracy, calibration and speed.

python benchmarks/ranking.py accuracy        the judge and `backtest` on the real corpora
python benchmarks/ranking.py chances         stated chances and what came true, band by band
python benchmarks/ranking.py unseen          short and small corpora that the start never saw
python benchmarks/ranking.py concepts        what the MeSH concepts gain, before the cutoffs
python benchmarks/ranking.py speed PROJECT   training and suggesting on a built project

`accuracy` and `chances` end with status 1 if a target is missed. All but `speed` need ../shared.
"""

import os
import shlex
import statistics
import sys
import tarfile
import tempfile
import time
from dataclasses import replace
from pathlib import Path

import numpy as np
import polars as pl
from measuring import COSCOUT, SHARED, cost_of, print_header, print_row
from scipy import sparse

from coscout import Project, ranking
from coscout.advice.partners.suggestions import best_links
from coscout.corpus.ties import MAX_AUTHORS
from coscout.project.snapshot import Snapshot
from coscout.project.stages import prepare_serving
from coscout.ranking.profiles import Profiles
from coscout.ranking.training import train_ranker
from coscout.study import run_backtest
from coscout.study.intervals import Estimator
from coscout.study.partnerships import new_partners
from coscout.study.scoring import BANDS, calibration, try_model
from coscout.study.split import split_corpus

sys.path += [str(Path(__file__).resolve().parents[1] / "scripts"), str(SHARED / "bench")]
from train_ranker import benchmarks, corpus_of, examples_of, papers_of, starting_model

HORIZON = ranking.HORIZON


def accuracy():
    from judge import judge_ranking

    os.environ["COSCOUT"] = shlex.join(COSCOUT)
    print_header(
        *("corpus", "nDCG@10", "× paper", "× best baseline", "hit rate", "candidate recall"),
        "`backtest` nDCG@10",
    )
    ratios, missed = [], []
    for name, spec in benchmarks().items():
        papers = papers_of(name, spec["cutoff"] + HORIZON)
        scores, ratio = judge_ranking(papers, spec)
        backtest = run_backtest(corpus_of(papers), spec["cutoff"])
        ours = backtest.models.filter(model="ranker").row(0, named=True)
        print_row(
            *(name, f"{scores['ndcg']:.4f}", f"{ratio['paper']:.2f}", f"{ratio['best']:.2f}"),
            *(f"{scores['hit']:.1%}", f"{ours['candidate_recall']:.0%}", f"{ours['ndcg']:.4f}"),
        )
        ratios.append((ratio["paper"], ratio["best"]))
        targets = {
            "the best baseline": ratio["best"] >= 1,
            "agreement": abs(ours["ndcg"] / scores["ndcg"] - 1) <= 0.03,
        }
        missed += [f"{target} on {name}" for target, met in targets.items() if not met]
    paper, best = map(statistics.geometric_mean, zip(*ratios, strict=True))
    print_row("geometric mean", "", f"{paper:.2f}", f"{best:.2f}", *[""] * 3)
    if paper < 1.65 or best < 1.3:
        missed.append("the mean ratios")
    if missed:
        sys.exit(f"Missed: {', '.join(missed)}.")


def chances():
    """Each cell: the mean stated chance, the share that came true, and the count."""
    specs, missed, columns = benchmarks(), [], {}
    cuts = {name: (corpus_of(papers_of(name, 9999)), s["cutoff"]) for name, s in specs.items()}
    with tempfile.TemporaryDirectory() as folder:
        cuts["bone exports and Alzheimer"] = mixed_exports(Path(folder)), specs["bone"]["cutoff"]
        for name, (corpus, cutoff) in cuts.items():
            bands, links = stated_and_true(corpus, cutoff)
            columns[name] = cells = {}
            for row in (*bands, *links):
                cell = f"{row['chance']:.2%} / {row['came_true']:.2%} ({row['suggestions']:,})"
                off = row in bands and row["suggestions"] >= 200 and not borne_out(row)
                cells[row["band"]] = f"**{cell}**" if off else cell
                if off and name != "neuroimaging":  # which halves after its cutoff
                    missed.append(f"{row['band']} on {name}")
    print_header("stated chance", *columns)
    for band in ("all", *BANDS, *(row["band"] for row in links)):
        print_row(band, *(cells.get(band, "") for cells in columns.values()))
    if missed:
        sys.exit(f"Missed: {', '.join(missed)}.")


def mixed_exports(folder):
    """The exports on bone with 200 records of another field, and people told apart by coscout."""
    for name in ("wos-bone", "pubmed-alzheimer"):
        with tarfile.open(SHARED / "bench" / "raw" / f"{name}.tar.xz") as archive:
            archive.extractall(folder, filter="data")
    others = [folder / "pubmed-alzheimer" / f"pubmed_{n}_to_{n + 99}.xml" for n in (0, 100)]
    project = Project(folder / "project").build(folder / "wos-bone", *others)
    return Snapshot.open(project.path).corpus


def stated_and_true(corpus, cutoff):
    """The ranker's rows of the backtest's calibration table, and the same for `predict`."""
    past = corpus.until(cutoff)
    asked = past.active()
    truth = new_partners(corpus, cutoff, asked, MAX_AUTHORS).with_columns(came_true=True)
    ranker = ranking.recommender(past, ranking.train(past))
    links = best_links(past, ranker.suggest(asked, 30), 1000)
    links = links.join(truth, ["person", "candidate"], "left", maintain_order="left")
    links = links.select("chance", pl.col("came_true").fill_null(False))
    likeliest = [
        {"band": f"likeliest {top:,}", "suggestions": top} | links.head(top).mean().to_dicts()[0]
        for top in (1000, 100, 10)
    ]
    trial = try_model(ranker, truth, asked, asked[:1], 10)
    return calibration(trial, Estimator(split_corpus(corpus, cutoff).together)), likeliest


def borne_out(row):
    stated, true = row["chance"], row["came_true"]
    return min(true / 1.5, row["came_true_low"]) <= stated <= max(true * 1.5, row["came_true_high"])


def unseen():
    """Each cell: nDCG@10 as a multiple of `recent_walk`'s, and mean chance / share come true."""
    specs = benchmarks()
    examples = {name: examples_of(papers_of(name, spec["cutoff"])) for name, spec in specs.items()}
    for row, (name, spec) in enumerate(specs.items()):
        start = starting_model(
            [some for other in specs if other != name for some in examples[other]]
        )
        cutoff = spec["cutoff"]
        papers = papers_of(name, cutoff + HORIZON)
        lots = list(
            zip(papers, np.random.default_rng(0).integers(10, size=len(papers)), strict=True)
        )
        exports = {
            "whole": [papers],
            "1 year": [[p for p in papers if p["year"] >= cutoff]],
            "3 years": [[p for p in papers if p["year"] > cutoff - 3]],
            "each tenth alone": [[p for p, lot in lots if lot == tenth] for tenth in range(10)],
            "last year cut to 30%": [[p for p, lot in lots if p["year"] != cutoff or lot < 3]],
        }
        if not row:
            print_header("corpus", *exports)
        print_row(name, *(against_walks(parts, cutoff, start) for parts in exports.values()))


def against_walks(exports, cutoff, start):
    ours, walks = zip(
        *(trials(corpus_of(papers), cutoff, start) for papers in exports), strict=True
    )
    gain = sum(t.people["ndcg"].sum() for t in ours) / sum(t.people["ndcg"].sum() for t in walks)
    stated = pl.concat(trial.tallies for trial in ours).drop_nulls("band")
    chance, came_true = stated.select("chance", "came_true").mean().row(0)
    return f"{gain:.2f}" if chance is None else f"{gain:.2f} ({chance / came_true:.2f})"


def trials(corpus, cutoff, start):
    past = corpus.until(cutoff)
    asked = past.active()
    truth = new_partners(corpus, cutoff, asked, MAX_AUTHORS)
    models = (
        train_ranker(past, Profiles.of(past, MAX_AUTHORS), MAX_AUTHORS, start),
        ranking.train(past, "recent_walk"),
    )
    return [try_model(ranking.recommender(past, m), truth, asked, asked[:1], 10) for m in models]


def concepts():
    """The ranker with and without concepts, from its start on, three years before the cutoffs."""
    cutoffs = {name: spec["cutoff"] - HORIZON for name, spec in benchmarks().items()}
    examples = [e for name, year in cutoffs.items() for e in examples_of(papers_of(name, year))]
    start = starting_model(examples)
    for some in examples:
        some.features[:, some.names.index("topic.concepts")] = 0
    blind_start = starting_model(examples)
    print_header("nDCG@10", "without", "with", "gain ± standard error")
    for name, cutoff in cutoffs.items():
        corpus = corpus_of(papers_of(name, cutoff + HORIZON))
        nothing = sparse.csr_array(corpus.bags.concepts.shape, dtype=np.float32)
        blind = replace(corpus, bags=corpus.bags._replace(concepts=nothing))
        before, after = (
            trials(each, cutoff, model)[0].people["ndcg"].to_numpy()
            for each, model in ((blind, blind_start), (corpus, start))
        )
        gains = (after - before) / before.mean()
        gain = f"{gains.mean():+.1%} ± {gains.std() / len(gains) ** 0.5:.1%}"
        print_row(name, f"{before.mean():.4f}", f"{after.mean():.4f}", gain)


def speed(folder):
    state, project = Snapshot.open(Path(folder)), Project(folder)
    corpus = state.corpus
    active = corpus.active()
    ids = corpus.ids["author_id"].gather(np.random.default_rng(0).choice(active, 100)).to_list()
    print(f"{len(corpus.papers):,} papers, {len(active):,} active people\n")
    print_header("task", "cost")
    project.recommend(ids[0])
    prepared = prepare_serving(corpus, state.settings, state.part("serving"))
    print_row("training", f"{seconds(ranking.train, corpus, prepared=prepared):.1f} s")
    with tempfile.TemporaryDirectory() as scratch:
        print_row("profiles", f"{seconds(ranking.prepare, corpus, Path(scratch)):.1f} s")
        recommend = [*COSCOUT, "recommend", "--project", folder]
        everyone = cost_of(*recommend, "--all", "--output", Path(scratch, "all.csv"))
    rate = len(active) / everyone.seconds
    print_row("`recommend --all`", f"{rate:,.0f} authors a second, {everyone.megabytes:,.0f} MB")
    warm = [1000 * seconds(project.recommend, author) for author in ids]
    median, slow = np.quantile(warm, [0.5, 0.95])
    print_row("one author, warm", f"{median:.0f} ms (95th percentile {slow:.0f} ms)")
    cold = statistics.median(cost_of(*recommend, author).seconds for author in ids[:5])
    print_row("one author, whole command", f"{cold:.2f} s")


def seconds(function, *arguments, **options):
    start = time.perf_counter()
    function(*arguments, **options)
    return time.perf_counter() - start


if __name__ == "__main__":
    match sys.argv[1:]:
        case ["accuracy"]:
            accuracy()
        case ["chances"]:
            chances()
        case ["unseen"]:
            unseen()
        case ["concepts"]:
            concepts()
        case ["speed", folder]:
            speed(folder)
        case _:
            sys.exit(__doc__)
