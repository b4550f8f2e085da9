"""The field that a study is of: its growth, its degree distribution, and each paper's part."""

import numpy as np
import polars as pl

from coscout.corpus import Corpus
from coscout.corpus.ties import within_limit
from coscout.network.coauthors import coauthor_graph
from coscout.study.experiment import papers_in
from coscout.study.plan import Plan


def degrees(corpus: Corpus, plan: Plan) -> pl.DataFrame:
    """How many of each window's authors had each number of co-authors in it."""
    windows = []
    for window, years in (("T1", plan.t1), ("T2", plan.t2)):
        sizes = coauthor_graph(corpus, *years, plan.max_authors).sizes
        coauthors, people = np.unique(sizes[papers_in(corpus, years) > 0], return_counts=True)
        at_least = np.cumsum(people[::-1])[::-1] / people.sum()
        columns = {"coauthors": coauthors, "people": people, "share_at_least": at_least}
        windows.append(pl.DataFrame({"window": window} | columns))
    return pl.concat(windows)


def papers_used(corpus: Corpus, plan: Plan) -> pl.DataFrame:
    """Every paper. Those outside both windows still serve identity and the ranker's evidence."""
    in_t1, in_t2 = (pl.col("year").is_between(*years) for years in (plan.t1, plan.t2))
    return corpus.papers.select(
        *("paper_id", "doi", "year"),
        authors="size",
        window=pl.when(in_t1).then(pl.lit("T1")).when(in_t2).then(pl.lit("T2")),
        makes_links=(in_t1 | in_t2) & pl.Series(within_limit(corpus, plan.max_authors)),
    )
