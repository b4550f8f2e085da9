"""Referring to a byline in a way that outlasts rebuilds: source id, position and written name."""

from collections.abc import Iterable
from dataclasses import dataclass

import polars as pl

from coscout.spelling import fold


@dataclass(frozen=True)
class Anchor:
    """A byline. `paper` holds every id that the paper was known by."""

    paper: tuple[str, ...]
    position: int
    name: str


def paper_sources(papers: pl.DataFrame) -> pl.DataFrame:
    """The row (`paper`) of each `paper_id` and source id. A paper's own id outranks a source id."""
    numbered = papers.with_row_index("paper")
    copied = numbered.filter(pl.col("source_ids").list.len() > 1)
    sources = copied.select("paper", paper_id="source_ids").explode("paper_id")
    return pl.concat([numbered.select("paper", "paper_id"), sources]).unique(
        "paper_id", keep="first"
    )


def anchor(papers: pl.DataFrame, authorships: pl.DataFrame) -> tuple[Anchor, ...]:
    """Anchors for some rows of the authorships."""
    ids = papers.select("paper_id", "source_ids")[authorships["paper"]].iter_rows()
    bylines = authorships.select("position", "name").iter_rows()
    return tuple(
        Anchor(tuple(dict.fromkeys([paper_id, *(sources or ())])), position, name)
        for (paper_id, sources), (position, name) in zip(ids, bylines, strict=True)
    )


def locate(
    papers: pl.DataFrame, authorships: pl.DataFrame, anchors: Iterable[Anchor]
) -> dict[Anchor, int | None]:
    """The row of each anchor whose paper is here; None where that paper has no such byline."""
    anchors = set(anchors)
    if not anchors:
        return {}
    wanted = list({source for one in anchors for source in one.paper})
    sources = paper_sources(papers).filter(pl.col("paper_id").is_in(wanted))
    paper_of = {source: paper for paper, source in sources.iter_rows()}
    rows = authorships.with_row_index("row").filter(
        pl.col("paper").is_in(sources["paper"].implode())
    )
    bylines: dict[int, list[tuple[int, int, str]]] = {}
    for paper, row, position, name in rows.select("paper", "row", "position", "name").iter_rows():
        bylines.setdefault(paper, []).append((row, position, name))
    found = {}
    for one in anchors:
        if here := [paper_of[source] for source in one.paper if source in paper_of]:
            found[one] = _row(one, bylines[here[0]])
    return found


def _row(wanted: Anchor, bylines: list[tuple[int, int, str]]) -> int | None:
    """Another export of the paper may spell the name more fully, or count a group as an author."""
    for row, position, name in bylines:
        if position == wanted.position and name == wanted.name:
            return row
    for key in (fold, _family_and_initial):
        sought = key(wanted.name)
        fitting = {position: row for row, position, name in bylines if key(name) == sought}
        if wanted.position in fitting or len(fitting) == 1:
            return fitting.get(wanted.position, next(iter(fitting.values())))
    return None


def _family_and_initial(name: str) -> str:
    family, _, given = name.partition(",")
    return f"{fold(family).replace(' ', '')} {fold(given)[:1]}"
