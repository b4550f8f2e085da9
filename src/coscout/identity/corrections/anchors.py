"""Referring to a byline in a way that outlasts rebuilds: source id, position and written name."""

import re
from collections.abc import Iterable
from dataclasses import dataclass

import polars as pl

from coscout.names.compare import family_keys
from coscout.spelling import fold


@dataclass(frozen=True)
class Anchor:
    """A byline. `paper` holds every id that the paper was known by."""

    paper: tuple[str, ...]
    position: int
    name: str


def id_forms(written: str) -> list[str]:
    """A paper's id as written and, if it is a DOI or a PMID, bare or as a link, as it is stored."""
    doi = re.search(r"\b10\.\d{4,9}/\S+", written)
    pmid = re.fullmatch(r"(?i)(?:pmid:? *|https?://pubmed\S*/)?(\d+)/?", written.strip())
    return [written, *([f"doi:{doi[0].lower()}"] if doi else [f"pmid:{pmid[1]}"] if pmid else [])]


def paper_sources(papers: pl.DataFrame, wanted: pl.Series) -> pl.DataFrame:
    """The row (`paper`) of each wanted `paper_id`, which may also be one of a paper's source ids.

    A paper's own id outranks a source id.
    """
    numbered = papers.with_row_index("paper")
    own = numbered.select("paper", "paper_id").filter(pl.col("paper_id").is_in(wanted.implode()))
    others = wanted.filter(~wanted.is_in(own["paper_id"].implode()))
    if others.is_empty():
        return own
    sources = numbered.select("paper", paper_id="source_ids").explode(
        "paper_id", empty_as_null=False
    )
    sources = sources.filter(pl.col("paper_id").is_in(others.implode()))
    return pl.concat([own, sources.unique("paper_id", keep="first")])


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
    ids = {one: [form for paper in one.paper for form in id_forms(paper)] for one in anchors}
    sources = paper_sources(papers, pl.Series([form for forms in ids.values() for form in forms]))
    paper_of = {source: paper for paper, source in sources.iter_rows()}
    rows = authorships.with_row_index("row").filter(
        pl.col("paper").is_in(sources["paper"].implode())
    )
    bylines: dict[int, list[tuple[int, int, str]]] = {}
    for paper, row, position, name in rows.select("paper", "row", "position", "name").iter_rows():
        bylines.setdefault(paper, []).append((row, position, name))
    found = {}
    for one in anchors:
        if here := [paper_of[source] for source in ids[one] if source in paper_of]:
            found[one] = _row(one, bylines[here[0]])
    return found


def _row(wanted: Anchor, bylines: list[tuple[int, int, str]]) -> int | None:
    """Another export of the paper may spell the name more fully, or count a group as an author."""
    for row, position, name in bylines:
        if position == wanted.position and name == wanted.name:
            return row
    keys = {name: _keys(name) for _, _, name in bylines}
    for level, sought in enumerate(_keys(wanted.name)):
        fitting = {position: row for row, position, name in bylines if keys[name][level] == sought}
        if wanted.position in fitting or len(fitting) == 1:
            return fitting.get(wanted.position, next(iter(fitting.values())))
    return None


def _keys(name: str) -> list[str]:
    """Ever looser keys of a name: as spelled, and then its family name with the first initial."""
    family, _, given = map(fold, name.partition(","))
    return [fold(name), *(f"{key} {given[:1]}" for key in family_keys(family))]
