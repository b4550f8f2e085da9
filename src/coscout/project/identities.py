"""Cluster authorships into people, then apply the user's corrections."""

import shutil
from pathlib import Path

import polars as pl

from coscout import identity
from coscout.choices import Method
from coscout.corpus.storage import load_records
from coscout.errors import Damaged
from coscout.files.memo import Memo
from coscout.files.stored import load_frame, save_frame
from coscout.identity import People
from coscout.identity.corrections.trail import Trail, trail_from_json, trail_to_json
from coscout.names.analysis import analyse_names, distinct_names
from coscout.project.manifest import Part
from coscout.records import Records
from coscout.text import Bags

_LEDGER, _TRAIL = "ledger.parquet", "trail.json"


def group_bylines(stored: Path, method: Method, into: Path, previous: Path | None = None) -> None:
    """Cluster the `stored` records' bylines into the folder `into`, reusing `previous`.

    The records are read back, so that no abstract is held.
    """
    records = load_records(stored, bulky=False)
    names = Memo(stored).apply(analyse_names, distinct_names(records.authorships))
    earlier = identity.Grouping.load(previous) if previous else None
    identity.group(records, Bags.load(stored), method, earlier, names).save(into)


def knows_ids(project: Path, people: Part) -> bool:
    """Whether the ids that `settle_people` stored in that part can still be trusted."""
    try:
        load_frame(project / people.folder / _LEDGER)
    except Damaged:
        return False
    return not people.changed(
        project, *(name for name in (_LEDGER, _TRAIL) if name in people.sizes)
    )


def settle_people(
    records: Records, grouping: Path, corrections: Path, into: Path, previous: Path | None = None
) -> People:
    """Apply the corrections file, and keep the ids that were stored in the folder `previous`."""
    if corrections.exists():
        shutil.copyfile(corrections, into / corrections.name)
    people = identity.settle(
        records,
        identity.Grouping.load(grouping),
        identity.read_corrections(corrections),
        load_frame(previous / _LEDGER) if previous else identity.LEDGER.to_frame(),
        stored_trail(previous) if previous else {},
    )
    save_frame(people.ledger, into / _LEDGER)
    save_frame(people.ties, into / "ties.parquet")
    (into / _TRAIL).write_text(trail_to_json(people.trail), "utf-8")
    return people


def stored_trail(folder: Path) -> Trail:
    """Format 1 has none."""
    path = folder / _TRAIL
    return trail_from_json(path.read_text("utf-8")) if path.exists() else {}


def stored_ids(folder: Path) -> pl.Series:
    """The `author_id` of each authorship, as settled in `folder`; former ids follow them."""
    others = [column for column in identity.LEDGER if column != "author_id"]
    return load_frame(folder / _LEDGER, without=others).to_series()
