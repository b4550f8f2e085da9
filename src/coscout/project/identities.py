"""The build's two steps for who is who: the slow grouping, and the quick settling."""

from pathlib import Path

import polars as pl

from coscout import identity
from coscout.errors import Damaged
from coscout.frames import load_frame, save_frame
from coscout.identity import People
from coscout.records import Records
from coscout.text import Bags


def group_bylines(
    records: Records, bags: Bags, method: str, into: Path, previous: Path | None = None
) -> None:
    """Store the uncorrected grouping in the folder `into`, reusing work stored in `previous`."""
    earlier = identity.Grouping.load(previous) if previous else None
    identity.group(records, bags, method, earlier).save(into)


def knows_ids(people: Path) -> bool:
    """Whether the ids that `settle_people` stored in that folder can still be read."""
    try:
        load_frame(people / "ledger.parquet")
    except Damaged:
        return False
    return True


def settle_people(
    records: Records, grouping: Path, corrections: Path, into: Path, previous: Path | None = None
) -> People:
    """Apply the corrections file, and keep the ids that were stored in the folder `previous`."""
    ledger = load_frame(previous / "ledger.parquet") if previous else None
    people = identity.settle(
        records,
        identity.Grouping.load(grouping),
        identity.read_corrections(corrections),
        identity.LEDGER.to_frame() if ledger is None else ledger,
    )
    tables = {"ledger": people.ledger, "ties": people.ties, "doubts": people.doubts}
    for name, table in tables.items():
        save_frame(table, into / f"{name}.parquet")
    return people


def stored_ids(folder: Path) -> pl.Series:
    """The `author_id` of each authorship, as settled in `folder`; former ids follow them."""
    others = [column for column in identity.LEDGER if column != "author_id"]
    return load_frame(folder / "ledger.parquet", without=others).to_series()
