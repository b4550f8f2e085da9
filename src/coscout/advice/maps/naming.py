"""Naming a map's clusters by their leaders, their topics and their regions."""

import numpy as np
import polars as pl
from scipy import sparse

from coscout.advice.maps.items import Items, Scope
from coscout.advice.maps.selection import Selection
from coscout.advice.maps.subjects import Subjects
from coscout.arrays import Int64s, Integers
from coscout.corpus import Corpus
from coscout.names.display import display_names

_LEADERS, _TOPICS = 3, 5
_LEAST_LED = 2  # papers as senior author, without which nobody is named as a leader
_OFTEN = 0.08  # the share of their papers from which a topic is fully a member's own
_HEARD = 0.2  # what is left of a member's say once a topic of theirs is in the name


def describe_clusters(subjects: Subjects, chosen: Selection, scope: Scope) -> pl.DataFrame:
    items, clusters = chosen.items, chosen.clusters
    rows = np.flatnonzero(clusters >= 0)
    shape = clusters.max() + 1, len(items)
    inside = sparse.csr_array((np.ones(len(rows)), (clusters[rows], rows)), shape=shape)
    papers = (inside @ items.papers).tocsr()
    if items.level == "topics":
        numbers = items.table["number"].to_numpy()
        order = 1 / np.arange(1, len(items) + 1)
        topics = [
            subjects.best(order * (clusters == at), _TOPICS, numbers) for at in range(shape[0])
        ]
        leaders = leading_people(subjects.corpus, papers)
    else:
        topics = _topics(subjects, items, inside, scope)
        leaders = _leading_items(subjects.corpus, items, clusters)
    regions = _regions(chosen)
    names = _names(subjects.named(topics).to_list(), leaders.to_list(), regions)
    return pl.DataFrame(
        {
            "cluster": np.arange(shape[0]) + 1,
            "name": pl.Series(names, dtype=pl.String),
            "leaders": leaders,
            "topics": subjects.named(topics),
            "members": np.bincount(clusters[rows], minlength=shape[0]),
            "papers": np.diff(papers.indptr).astype(np.int64),
        }
    )


def _topics(
    subjects: Subjects, items: Items, inside: sparse.csr_array, scope: Scope
) -> list[Integers]:
    """Each member has a say, and a topic counts for more the more of them write on it.

    The second topic speaks mainly for the members whom the first leaves out.
    """
    shares = (items.papers @ subjects.of_papers).multiply(1 / items.counts[:, None]).tocsr()
    theirs = (shares / _OFTEN).minimum(1)

    def chosen_by(says: sparse.csr_array) -> list[Integers]:
        voices = says.multiply(items.counts**-0.5).tocsr() @ items.papers
        breadth = says.multiply(items.counts**0.5).tocsr() @ theirs
        return subjects.distinctive(voices, scope.papers, _TOPICS, breadth)

    firsts, left = chosen_by(inside), inside.toarray()
    for says, topics in zip(left, firsts, strict=True):
        says *= 1 - (1 - _HEARD) * theirs[:, topics[:1]].sum(axis=1)
    merged = []
    for first, others in zip(firsts, chosen_by(sparse.csr_array(left)), strict=True):
        topics = np.concatenate([first[:1], others[:2], first[1:]])
        merged.append(subjects.best(1 / np.arange(1, len(topics) + 1), _TOPICS, topics))
    return merged


def _names(
    topics: list[list[str]], leaders: list[list[str]], regions: list[str | None]
) -> list[str]:
    """Two topics for each cluster, or its region and one. Those in earlier names are avoided."""
    taken: set[str] = set()
    names = []
    for number, (own, led_by, region) in enumerate(zip(topics, leaders, regions, strict=True), 1):
        free = [topic for topic in own if topic not in taken] or own
        parts = [*filter(None, [region]), *free][:2] or led_by[:1] or [f"Cluster {number}"]
        taken.update(parts)
        names.append(" · ".join(parts))
    return names


def _regions(chosen: Selection) -> list[str | None]:
    """Where each cluster of organisations lies: one or two cities, or else countries."""
    count = chosen.clusters.max() + 1
    if chosen.items.level != "organisations":
        return [None] * count
    table = chosen.items.table.with_columns(cluster=chosen.clusters, papers=chosen.items.counts)

    def main(own: pl.DataFrame, kind: str, least: float) -> str | None:
        sums = own.drop_nulls(kind).group_by(kind).agg(pl.sum("papers") / own["papers"].sum())
        first = sums.sort(-pl.col("papers"), kind).head(2).filter(pl.col("papers") >= 0.15)
        return ", ".join(first[kind]) if first["papers"].sum() >= least else None

    parts = (table.filter(cluster=cluster) for cluster in range(count))
    return [main(own, "city", 0.55) or main(own, "country", 0.4) for own in parts]


def _leading_items(corpus: Corpus, items: Items, clusters: Int64s) -> pl.Series:
    """Each cluster's people who led most papers, if any led enough, or its largest places."""
    labels, weights = items.table["label"], items.counts.astype(np.float64)
    if items.level == "people":
        led = items.papers.multiply(corpus.leadership.led[items.table["number"].to_numpy()])
        count = led.sum(axis=1)
        labels = display_names(labels)
        weights = (count + weights / weights.max() / 2) * (count >= _LEAST_LED)
    order = np.argsort(-weights, kind="stable")[: np.count_nonzero(weights)]
    firsts = (order[clusters[order] == at][:_LEADERS] for at in range(clusters.max() + 1))
    return pl.Series([labels.gather(rows).to_list() for rows in firsts], dtype=pl.List(pl.String))


def leading_people(corpus: Corpus, papers: sparse.csr_array) -> pl.Series:
    """For each row of weights on papers, the people who led most of them."""
    led = (papers @ corpus.leadership.led.multiply(corpus.visible[:, None]).T).tocsr()
    led.eliminate_zeros()
    led.sort_indices()
    names, lists = corpus.people["name"], []
    for start, stop in zip(led.indptr[:-1], led.indptr[1:], strict=True):
        first = np.argsort(-led.data[start:stop], kind="stable")[:_LEADERS]
        lists.append(display_names(names.gather(led.indices[start:stop][first])).to_list())
    return pl.Series(lists, dtype=pl.List(pl.String))
