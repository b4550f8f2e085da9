"""The likeliest new links between the items of a map."""

import numpy as np
import polars as pl

from coscout.advice.maps.items import Items, Scope
from coscout.advice.maps.selection import Selection
from coscout.arrays import Int64s
from coscout.corpus import Corpus
from coscout.names.display import display_names
from coscout.ranking import Recommender

ASKED = 500  # on a map of places, so many of their most published people are given suggestions
DEPTH = 12
ITEMS_A_LINK = 8
MOST_EACH = 2  # so that a few stars do not take every link
SCHEMA = {"a": pl.Int64, "b": pl.Int64, "chance": pl.Float64, "people": pl.String}


def predicted_links(
    corpus: Corpus, recommender: Recommender, chosen: Selection, scope: Scope
) -> pl.DataFrame:
    """Pairs of rows `a` and `b` with no joint paper, the likeliest first.

    Two places are linked through their likeliest pair of `people`, whose `chance` it is. At most
    half of the links lie inside a cluster, where they surprise least.
    """
    items, clusters = chosen.items, chosen.clusters
    top = len(items) // ITEMS_A_LINK + 1
    inside_left = (top + 1) // 2
    item_of = _item_of(corpus, items)
    active = corpus.active()
    active = active[(item_of[active] >= 0) & scope.people[active]]
    if items.level != "people":
        papers = (corpus.papers_of @ scope.papers)[active]
        active = active[np.argsort(-papers, kind="stable")[:ASKED]]
    allowed = np.zeros(len(item_of), np.bool_)
    allowed[active] = True
    barred = corpus.dismissed.to_numpy()
    barred = np.concatenate([barred, barred[:, ::-1]])
    found = recommender.suggest(active, DEPTH, allowed, barred=barred, apart=item_of)
    found = found.sort("chance", "score", descending=True, nulls_last=True, maintain_order=True)
    one, other = (
        display_names(corpus.people["name"].gather(found[end])) for end in ("person", "candidate")
    )
    ends = item_of[found.select("person", "candidate").to_numpy()]
    linked = items.links(scope.papers).toarray() > 0
    used = np.zeros(len(items), np.int64)
    rows: list[tuple[int, int, float | None, str]] = []
    for (a, b), chance, people in zip(ends, found["chance"], one + " and " + other, strict=True):
        inside = int(clusters[a] == clusters[b] >= 0)
        if (
            len(rows) < top
            and inside <= inside_left
            and not linked[a, b]
            and max(used[a], used[b]) < MOST_EACH
        ):
            rows.append((int(a), int(b), chance, people))
            used[[a, b]] += 1
            inside_left -= inside
            linked[a, b] = linked[b, a] = True
    return pl.DataFrame(rows, SCHEMA, orient="row")


def _item_of(corpus: Corpus, items: Items) -> Int64s:
    """By person, the row of the item that they are or work at, or -1."""
    column = {"people": "author_id", "organisations": "organisation", "countries": "country"}
    rows = corpus.people[column[items.level]].replace_strict(
        items.table["id"], range(len(items)), default=-1, return_dtype=pl.Int64
    )
    return rows.fill_null(-1).to_numpy()
