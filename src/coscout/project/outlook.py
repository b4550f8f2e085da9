"""The report on an organisation or a list of staff."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
import polars as pl

from coscout.advice.outlook.outlook import make_outlook
from coscout.advice.outlook.unit import Unit
from coscout.corpus import Corpus, match_roster
from coscout.errors import CoscoutError
from coscout.project.evidence import SYNTHETIC
from coscout.project.maps import subjects_of
from coscout.project.snapshot import Snapshot
from coscout.records.rosters import People, list_name, read_members
from coscout.report.outlook import OutlookReport, report_files


def report(
    snapshot: Snapshot,
    organisation: str | None,
    roster: People | None,
    peers: Sequence[str],
    title: str | None,
    output: str | Path | None,
) -> OutlookReport:
    if output is not None:
        report_files(output)
    corpus, places = snapshot.corpus, snapshot.corpus.organisations
    name = places.find(organisation) if organisation else None
    unsettled = pl.DataFrame(schema=dict.fromkeys(("written", "status", "evidence"), pl.String))
    if roster is not None:
        unit, unsettled = _listed(corpus, roster, name)
        name = name or corpus.lists.name_of(roster) or _stem(roster)
    elif name:
        unit = Unit.at(corpus, name)
    else:
        raise CoscoutError("Name an organisation, or give a list of its people.")
    others = list(dict.fromkeys(map(places.find, peers)))
    asked = subjects_of(snapshot), snapshot.recommender(), snapshot.settings.max_authors
    notes = [SYNTHETIC] if snapshot.settings.synthetic else []
    outlook = make_outlook(title or name, unit, others, *asked, notes)
    made = OutlookReport(**vars(outlook), unsettled=unsettled)
    if output is not None:
        made.save(output)
    return made


def _listed(corpus: Corpus, roster: People, organisation: str | None) -> tuple[Unit, pl.DataFrame]:
    """The people found, and the lines that were not found or were found loosely."""
    lines = read_members(roster, corpus.lists.resolve(roster))
    lines = lines.with_columns(pl.col("organisation").fill_null(pl.lit(organisation, pl.String)))
    matched = match_roster(corpus, lines, typos=False)
    people = np.zeros(len(corpus.ids), np.bool_)
    people[matched["person"].drop_nulls().to_numpy()] = True
    if not people.any():
        raise CoscoutError(f"Nobody in {list_name(roster)} could be identified in this project.")
    unsettled = matched.filter(pl.col("person").is_null() | pl.col("loosely"))
    return Unit.listed(corpus, people, organisation), unsettled["written", "status", "evidence"]


def _stem(roster: People) -> str:
    stem = Path(roster).stem if isinstance(roster, str | Path) else "our people"
    return stem.replace("_", " ").replace("-", " ")
