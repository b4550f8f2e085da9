"""Everything that the report on a unit says, as tables."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import polars as pl
import polars.selectors as cs

from coscout import progress
from coscout.advice.maps.field_map import Map, draw_map
from coscout.advice.maps.items import Scope
from coscout.advice.maps.subjects import Subjects
from coscout.advice.outlook import careers
from coscout.advice.outlook.institutions import Institutions
from coscout.advice.outlook.meetings import who_should_meet
from coscout.advice.outlook.partners import present_partners, suggested_partners
from coscout.advice.outlook.strengths import contrast
from coscout.advice.outlook.unit import PAPERS, PEOPLE, Schema, Unit
from coscout.arrays import Mask
from coscout.errors import CoscoutError
from coscout.ranking import Recommender
from coscout.spelling import fold_all

MAPPED = 300


@dataclass(frozen=True)
class Outlook:
    """A count of papers, such as `papers`, has their ids beside it, in `papers_ids`."""

    title: str
    years: tuple[int, int]
    career_years: tuple[tuple[int, int], tuple[int, int]]
    peers: tuple[str, ...]
    own_share: float  # of the field's recent papers
    one_sided: bool  # whether that is so large that the corpus shows no field
    compared: bool  # whether there was anything to measure strengths and gaps against
    mixed: tuple[str, ...]  # names that seem to stand for several people
    notes: tuple[str, ...]
    map: Map
    figures: pl.DataFrame
    groups: pl.DataFrame
    people: pl.DataFrame  # those with a paper in `years`
    meetings: pl.DataFrame
    partners: pl.DataFrame
    prospects: pl.DataFrame
    strengths: pl.DataFrame
    gaps: pl.DataFrame
    rising: pl.DataFrame
    fading: pl.DataFrame
    growing: pl.DataFrame
    stepping_up: pl.DataFrame
    papers: pl.DataFrame  # every paper that a figure counts


def make_outlook(
    title: str,
    unit: Unit,
    peers: Sequence[str],
    subjects: Subjects,
    recommender: Recommender,
    max_authors: int | None,
    notes: Sequence[str] = (),
) -> Outlook:
    corpus = unit.corpus
    if not unit.recent.any():
        raise CoscoutError(f"Nobody of {title} has a paper here since {unit.since}.")
    with progress.task("Writing the report", 4) as advance:
        size = int(np.clip(unit.current.sum(), 2, MAPPED))
        scope = Scope(unit.recent, unit.current, unit.since, corpus.last_year, max_authors)
        drawn = draw_map(subjects, recommender, "people", scope, size, size < MAPPED)
        advance(1)
        places = Institutions(unit)
        tables = {
            "figures": _figures(unit, places),
            "groups": _groups(unit, drawn),
            "people": _people(unit, drawn),
            "meetings": who_should_meet(unit, subjects, max_authors),
            "partners": present_partners(places, subjects),
        }
        advance(1)
        tables["prospects"] = suggested_partners(places, subjects, recommender)
        advance(1)
        field = corpus.published_in(unit.since, None) & corpus.in_field
        ours = unit.recent & field
        rivals = _people_at(unit, peers) if peers else ~unit.people
        others = field & ~ours & (corpus.bylines @ rivals > 0)
        others &= bool(peers) or not unit.one_sided
        tables |= {
            "strengths": contrast(unit, subjects, ours, others, True, unit.people),
            "gaps": contrast(unit, subjects, ours, others, False, rivals),
            "rising": contrast(unit, subjects, unit.recent, unit.earlier, True, unit.people),
            "fading": contrast(unit, subjects, unit.recent, unit.earlier, False, unit.people),
            "growing": careers.growing(unit, subjects),
            "stepping_up": careers.stepping_up(unit, subjects),
        }
        advance(1)
    lists = (column for table in tables.values() for column in table.select(cs.ends_with("_ids")))
    cited = pl.concat(column.explode() for column in lists).unique().implode()
    papers = corpus.papers["paper_id", "year", "title", "venue", "doi", "pmid"]
    return Outlook(
        title,
        (unit.since, corpus.now),
        careers.spans(unit),
        tuple(peers),
        unit.share,
        unit.one_sided,
        bool(others.any()),
        tuple(person["name"] for person in unit.named(unit.mixed)),
        (*notes, *filter(None, [corpus.leadership.caveat])),
        drawn,
        papers=papers.filter(pl.col("paper_id").is_in(cited)),
        **{name: _with_counts(table) for name, table in tables.items()},
    )


def _people_at(unit: Unit, organisations: Sequence[str]) -> Mask:
    there = [unit.corpus.organisations.people_at(name) for name in organisations]
    return np.asarray(np.any(there, axis=0) & ~unit.people)


def _figures(unit: Unit, places: Institutions) -> pl.DataFrame:
    """All papers, those led from within, and those with other institutions and countries."""
    kinds = {
        "all": unit.papers,
        "led": unit.people @ unit.corpus.leadership.led > 0,
        "with other institutions": places.joint.sum(axis=0) > 0,
        "international": places.abroad @ places.joint > 0,
    }
    rows = [
        (kind, *(unit.cite(np.flatnonzero(papers & span)) for span in (unit.recent, unit.earlier)))
        for kind, papers in kinds.items()
    ]
    schema: Schema = {"kind": pl.String, "papers_ids": PAPERS, "earlier_papers_ids": PAPERS}
    return pl.DataFrame(rows, schema, orient="row")


def _groups(unit: Unit, drawn: Map) -> pl.DataFrame:
    """The map's clusters with their people and their recent papers."""
    ids, lists, people = unit.corpus.ids["author_id"], [], []
    for cluster in drawn.clusters["cluster"]:
        members = drawn.members.filter(cluster=cluster)
        papers = unit.corpus.bylines @ ids.is_in(members["id"].implode()).to_numpy() > 0
        lists.append(unit.cite(np.flatnonzero(papers & unit.recent)))
        people.append(members.select(author_id="id", name="label").to_dicts())
    return drawn.clusters.drop("papers").with_columns(
        papers_ids=pl.Series(lists, dtype=PAPERS), people=pl.Series(people, dtype=PEOPLE)
    )


def _people(unit: Unit, drawn: Map) -> pl.DataFrame:
    """In the order of their family names. Those who are not on the map have no cluster."""
    people = np.flatnonzero(unit.current)
    people = people[fold_all(unit.corpus.people["name"].gather(people)).arg_sort().to_numpy()]
    papers = pl.Series(
        [unit.cite(unit.own(person, unit.recent)) for person in people], dtype=PAPERS
    )
    mapped = drawn.members.select("cluster", "group", "topics", author_id="id")
    table = pl.DataFrame(unit.named(people)).with_columns(papers_ids=papers)
    return table.join(mapped, on="author_id", how="left", maintain_order="left")


def _with_counts(table: pl.DataFrame) -> pl.DataFrame:
    """Put each list's length in its place, and the lists at the end."""
    lists = cs.expand_selector(table, cs.ends_with("_ids"))
    counted = (
        pl.col(name).list.len().alias(name.removesuffix("_ids")) if name in lists else pl.col(name)
        for name in table.columns
    )
    return table.select(*counted, *lists)
