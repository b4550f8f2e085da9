"""The backtest as a test bed: an outside learner, what identity is worth, and the intervals.

python benchmarks/backtest.py lambdamart         LightGBM beside the ranker, on the real corpora
python benchmarks/backtest.py identity           the ranker under each way of telling who is who
python benchmarks/backtest.py intervals          how often the intervals cover the truth

The first two need ../shared.
"""

import statistics
import sys
import tempfile
from pathlib import Path

import polars as pl
from measuring import SHARED, print_header, print_row
from scipy import sparse

from coscout import Project, ranking
from coscout.corpus import assemble
from coscout.corpus.storage import load_records
from coscout.identity import identify
from coscout.project.frozen import frozen_past
from coscout.project.snapshot import Snapshot
from coscout.report.printed_tables import estimated
from coscout.study import run_backtest
from coscout.study.intervals import Estimator
from coscout.study.scoring import try_model
from coscout.study.split import counterparts, split_corpus

sys.path += [str(Path(__file__).resolve().parents[1] / folder) for folder in ("scripts", "tests")]
from fields import ring_field
from small import write_jsonl
from train_ranker import benchmarks, corpus_of, papers_of

TOP = 10
LAMBDAMART = {
    "n_estimators": 300,
    "learning_rate": 0.04,
    "num_leaves": 15,
    "min_child_samples": 100,
    "colsample_bytree": 0.5,
    "subsample": 0.8,
    "subsample_freq": 1,
    "reg_lambda": 10,
    "random_state": 1,
    "deterministic": True,
    "n_jobs": 1,
    "verbose": -1,
}


def with_interval(row, name, style):
    cell = estimated(row, name, style)
    return f"{cell.text} ({cell.small})" if cell.small else cell.text


def lambdamart():
    from lightgbm import LGBMRanker

    print_header("corpus, cutoff", "ranker", "LambdaMART", "LambdaMART less ranker (95%)")
    ratios = []
    for name, spec in benchmarks().items():
        corpus = corpus_of(papers_of(name, spec["cutoff"] + ranking.HORIZON))
        result = run_backtest(corpus, spec["cutoff"], models={"trees": LGBMRanker(**LAMBDAMART)})
        ndcg = dict(result.models["model", "ndcg"].rows())
        gap = result.differences.filter(model="trees", other="ranker").row(0, named=True)
        scores = f"{ndcg['ranker']:.4f}", f"{ndcg['trees']:.4f}"
        print_row(f"{name}, {spec['cutoff']}", *scores, with_interval(gap, "ndcg", ".4f"))
        ratios.append(ndcg["trees"] / ndcg["ranker"])
    print_row("geometric mean of the ratio", "", f"{statistics.geometric_mean(ratios):.3f}", "")


def identity():
    """Under one answer key, every row scores the same people on the same new partners."""
    print_header(
        *("corpus", "people of the answers", "people of the ranker", "scored", "hit rate"),
        *("less the first row's (95%)", "nDCG@10", "less the first row's (95%)"),
    )
    with tempfile.TemporaryDirectory() as folder:
        unnumbered = [
            paper | {"authors": [author | {"id": None} for author in paper["authors"]]}
            for paper in papers_of("archaeology", 9999)
        ]
        for name, papers, cutoff in (
            ("bone", SHARED / "bench" / "raw" / "wos-bone.tar.xz", 2021),
            ("archaeology", write_jsonl(Path(folder, "papers.jsonl"), unnumbered), 2020),
        ):
            project = Project(Path(folder, name)).build(papers)
            for row in identity_rows(Snapshot.open(project.path), cutoff):
                print_row(name, *row)


def identity_rows(snapshot, cutoff):
    learned, records = snapshot.corpus, load_records(snapshot.part("records"), bulky=False)
    named = assemble(records, learned.bags, identify(records, learned.bags, "name"))
    pasts = {
        "learned, all years": learned.until(cutoff),
        "learned, frozen": frozen_past(snapshot, cutoff),
        "name": named.until(cutoff),
    }
    advice = {
        name: ranking.recommender(past, ranking.train(past)).suggest(past.active(), TOP)
        for name, past in pasts.items()
    }
    for key, corpus in (("learned", learned), ("name", named)):
        split, first = split_corpus(corpus, cutoff), None
        for name, past in pasts.items():
            people = scored_across(split, counterparts(split.past, past), advice[name])
            first = people if first is None else first
            among, cells = Estimator(split.together).among(people["person"]), []
            for measure, style in (("hit", ".1%"), ("ndcg", ".4f")):
                gap = among.ratio(measure, people[measure] - first[measure], limits=(-1, 1))
                cells.append(format(people[measure].mean(), style))
                cells.append("" if people is first else with_interval(gap, measure, style))
            yield key, name, f"{len(people):,}", *cells


def scored_across(split, counterpart, advice):
    """Each person's measures, where `advice` speaks of their and their partners' counterparts."""
    ends = {f"other_{end}": counterpart[split.truth[end]] for end in ("person", "candidate")}
    truth = split.truth.with_columns(**ends).cast(pl.UInt32)
    advice = advice.select("rank", other_person="person", other_candidate="candidate")
    rank, place = pl.col("rank").drop_nulls().unique(), pl.int_range(1, pl.len() + 1).head(TOP)
    return (
        truth.join(advice, list(ends), "left", maintain_order="left")
        .group_by("person", maintain_order=True)
        .agg(
            hit=(rank.len() > 0).cast(pl.Float64),
            ndcg=(1 / (rank + 1).log(2)).sum() / (1 / (place + 1).log(2)).sum(),
        )
    )


def intervals(fields="300"):
    """Fields drawn from one process. The truth is the mean over all of them."""
    rows = []
    for seed in range(int(fields)):
        split = split_corpus(corpus_of(ring_field(seed, 600, range(2010, 2017), 150)))
        walk, adamic_adar = (
            try_model(
                ranking.recommender(split.past, ranking.train(split.past, name)),
                *(split.truth, split.asked, split.asked[:1], TOP),
            ).people
            for name in ("recent_walk", "adamic_adar")
        )
        measures = {
            "nDCG@10": walk["ndcg"],
            "hit rate": walk["hit"],
            "a paired difference in nDCG@10": walk["ndcg"] - adamic_adar["ndcg"],
        }
        alone = sparse.eye_array(split.together.shape[0], format="csr")
        for method, together in (("independent", alone), ("together", split.together)):
            among = Estimator(together).among(walk["person"])
            for measure, values in measures.items():
                found = among.ratio("x", values, limits=(-1, 1))
                rows.append({"measure": measure, "method": method, **found})
    truth = pl.col("x").mean().is_between(pl.col("x_low"), pl.col("x_high"))
    covered = (
        pl.DataFrame(rows).group_by("measure", "method", maintain_order=True).agg(truth.mean())
    )
    print_header("95% interval of", "people as independent", "allowing for joint papers")
    for measure, *shares in covered.pivot("method", index="measure").rows():
        print_row(measure, *(f"{share:.0%}" for share in shares))


if __name__ == "__main__":
    parts = {part.__name__: part for part in (lambdamart, identity, intervals)}
    if len(sys.argv) < 2 or sys.argv[1] not in parts:
        sys.exit(__doc__)
    parts[sys.argv[1]](*sys.argv[2:])
