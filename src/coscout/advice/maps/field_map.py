"""A map: the chosen items with their places, their named clusters, and the links between them."""

from dataclasses import dataclass

import numpy as np
import polars as pl
from scipy import sparse

from coscout import progress
from coscout.advice.maps.items import Scope, items_of
from coscout.advice.maps.naming import describe_clusters, leading_people
from coscout.advice.maps.predictions import SCHEMA, predicted_links
from coscout.advice.maps.selection import Selection, select
from coscout.advice.maps.subjects import Subjects
from coscout.arrays import Float64s, Integers
from coscout.choices import Level
from coscout.corpus import Corpus
from coscout.errors import whole_number
from coscout.names.display import display_names
from coscout.network.placement import place
from coscout.ranking import Recommender

WIDTH, HEIGHT = 1200, 800
_EDGE = 10
YEARS = 10
SIZES = {"people": 240, "organisations": 150, "countries": 60, "topics": 200}
MOST_SHOWN = 2000
UNCLUSTERED = "In no large cluster"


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
        items, clusters = chosen.items, describe_clusters(subjects, chosen, scope)
        members = _describe_members(subjects, chosen)
        advance(1)
        predicted = pl.DataFrame(schema=SCHEMA)
        # The ranker knows every paper, so it has nothing to say to a map of the past.
        if recommender and level != "topics" and scope.last >= corpus.now:
            predicted = predicted_links(corpus, recommender, chosen, scope)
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
    radii = 0.14 + 0.86 * np.sqrt(papers / max(papers.max(), 30))
    # The largest dot is bounded, and so is the part of the sheet that all of them cover.
    largest = min(np.clip(300 / np.sqrt(len(papers)), 8, 30), 125 / np.sqrt((radii**2).sum()))
    return np.asarray(largest * radii)


def _describe_members(subjects: Subjects, chosen: Selection) -> pl.DataFrame:
    corpus, items, clusters = subjects.corpus, chosen.items, chosen.clusters
    inner = WIDTH - 2 * _EDGE, HEIGHT - 2 * _EDGE
    x, y = (place(chosen.ties, clusters, dot_radii(items.counts), *inner) + _EDGE).round(1).T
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
        members = members.drop("topics").with_columns(leaders=leading_people(corpus, items.papers))
    first = "cluster", "id", "label"
    return members.select(*first, pl.exclude(*first, "number", "x", "y"), "x", "y")
