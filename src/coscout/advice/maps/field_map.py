"""A map: the chosen items with their places, their named clusters, and the links between them."""

from dataclasses import dataclass

import numpy as np
import polars as pl
from scipy import sparse

from coscout import progress
from coscout.advice.maps.items import Items, Scope, items_of
from coscout.advice.maps.predictions import SCHEMA, predicted_links
from coscout.advice.maps.selection import Selection, select
from coscout.advice.maps.subjects import Subjects
from coscout.arrays import Float64s, Int64s, Integers
from coscout.choices import Level
from coscout.corpus import Corpus
from coscout.errors import whole_number
from coscout.names.display import display_names
from coscout.network.placement import place
from coscout.ranking import Recommender

WIDTH, HEIGHT = 1200, 800
YEARS = 10
SIZES = {"people": 240, "organisations": 150, "countries": 60, "topics": 200}
MOST_SHOWN = 2000
UNCLUSTERED = "In no large cluster"
_LEADERS, _TOPICS = 3, 5


@dataclass(frozen=True)
class Map:
    """People, organisations, countries or topics, placed in patches by cluster.

    Attributes:
        members: one row an item: `cluster` (null for none), `id`, `label`, `papers`, `topics`, `x`
            and `y`. People also have their `organisation`, and the leader of their `group`.
        clusters: `cluster`, `name`, `leaders`, `topics`, `members` and `papers`.
        links: `a` and `b`, which are ids, their joint `papers`, and the tie's `strength`.
        predicted: `a`, `b`, and the `chance` that the two `people` write a first joint paper.
        total: how many items there were to choose from.
    """

    level: Level
    first_year: int
    last_year: int
    total: int
    members: pl.DataFrame
    clusters: pl.DataFrame
    links: pl.DataFrame
    predicted: pl.DataFrame


def recent_years(corpus: Corpus) -> tuple[int, int]:
    return corpus.now - YEARS + 1, corpus.last_year


def draw_map(
    subjects: Subjects,
    recommender: Recommender | None,
    level: Level,
    scope: Scope,
    size: int | None = None,
    everyone: bool = False,
) -> Map:
    """Without a `recommender` nothing is predicted. `everyone` keeps those with no ties too."""
    corpus = subjects.corpus
    with progress.task("Drawing the map", 3) as advance:
        every = items_of(subjects, level, scope)
        size = whole_number(SIZES[level] if size is None else size, "The size", 2, MOST_SHOWN)
        chosen = select(subjects, every, scope, size, everyone)
        advance(1)
        items, clusters = chosen.items, _describe_clusters(subjects, chosen, scope)
        members = _describe_members(subjects, chosen)
        advance(1)
        predicted = pl.DataFrame(schema=SCHEMA)
        # The ranker knows every paper, so it has nothing to say to a map of the past.
        if recommender and level != "topics" and scope.last >= corpus.now:
            predicted = predicted_links(corpus, recommender, items, scope, len(items) // 8 + 1)
        ties = sparse.triu(chosen.ties).tocoo()
        joint = items.joint_papers(corpus, scope.max_authors).toarray()[ties.row, ties.col]
        links = pl.DataFrame(
            {"a": ties.row, "b": ties.col, "papers": joint.astype(int), "strength": ties.data}
        )
        ids = items.table["id"]
        links, predicted = (
            table.with_columns(a=ids.gather(table["a"]), b=ids.gather(table["b"]))
            for table in (links, predicted)
        )
    return Map(level, scope.first, scope.last, len(every), members, clusters, links, predicted)


def dot_radii(papers: Integers) -> Float64s:
    """Area grows with papers above a least size, and dots are smaller on a crowded map."""
    largest = float(np.clip(300 / np.sqrt(len(papers)), 8, 30))
    return np.asarray(largest * (0.14 + 0.86 * np.sqrt(papers / max(papers.max(), 30))))


def _describe_members(subjects: Subjects, chosen: Selection) -> pl.DataFrame:
    corpus, items, clusters = subjects.corpus, chosen.items, chosen.clusters
    x, y = place(chosen.ties, clusters, dot_radii(items.counts), WIDTH, HEIGHT).round(1).T
    members = items.described(corpus).with_columns(
        subjects.named(subjects.distinctive(items.papers, corpus.in_field, 4)),
        cluster=pl.Series(clusters + 1).replace(0, None),
        x=x,
        y=y,
    )
    if items.level == "people":
        groups = corpus.leadership.groups[members["number"].to_numpy()]
        leaders = pl.Series(np.where(corpus.visible[groups], groups, -1)).replace(-1, None)
        group = display_names(corpus.people["name"].gather(leaders))
        members = members.with_columns(label=display_names(members["label"]), group=group)
    elif items.level == "topics":
        members = members.drop("topics").with_columns(leaders=_leading_people(corpus, items.papers))
    first = "cluster", "id", "label"
    return members.select(*first, pl.exclude(*first, "number", "x", "y"), "x", "y")


def _describe_clusters(subjects: Subjects, chosen: Selection, scope: Scope) -> pl.DataFrame:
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
        leaders = _leading_people(subjects.corpus, papers)
    else:
        # Each member has a say, and the most published do not drown out the rest.
        voices = inside.multiply(items.counts**-0.5).tocsr() @ items.papers
        topics = subjects.distinctive(voices, scope.papers, _TOPICS)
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


def _names(
    topics: list[list[str]], leaders: list[list[str]], regions: list[str | None]
) -> list[str]:
    """Two topics for each cluster, or its region and one. No topic is in two names."""
    taken: set[str] = set()
    names = []
    for own, led_by, region in zip(topics, leaders, regions, strict=True):
        free = [topic for topic in own if topic not in taken] or own
        parts = [*filter(None, [region]), *free][:2] or led_by[:1]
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
    """Each cluster's people who led most papers, or its largest places."""
    labels, weights = items.table["label"], items.counts.astype(np.float64)
    if items.level == "people":
        led = items.papers.multiply(corpus.leadership.led[items.table["number"].to_numpy()])
        labels, weights = display_names(labels), led.sum(axis=1) + weights / weights.max() / 2
    order = np.argsort(-weights, kind="stable")
    firsts = (order[clusters[order] == at][:_LEADERS] for at in range(clusters.max() + 1))
    return pl.Series([labels.gather(rows).to_list() for rows in firsts], dtype=pl.List(pl.String))


def _leading_people(corpus: Corpus, papers: sparse.csr_array) -> pl.Series:
    """For each row of weights on papers, the people who led most of them."""
    led = (papers @ corpus.leadership.led.multiply(corpus.visible[:, None]).T).tocsr()
    led.eliminate_zeros()
    led.sort_indices()
    names, lists = corpus.people["name"], []
    for start, stop in zip(led.indptr[:-1], led.indptr[1:], strict=True):
        first = np.argsort(-led.data[start:stop], kind="stable")[:_LEADERS]
        lists.append(display_names(names.gather(led.indices[start:stop][first])).to_list())
    return pl.Series(lists, dtype=pl.List(pl.String))
