"""The project's past, with who is who resolved as it could have been at the time."""

from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

import polars as pl

from coscout import identity, progress
from coscout.corpus import Corpus, assemble
from coscout.corpus.storage import load_records
from coscout.project.identities import settle_people
from coscout.project.manifest import CORRECTIONS
from coscout.project.snapshot import Snapshot


def frozen_past(snapshot: Snapshot, cutoff: int) -> Corpus:
    """The papers up to `cutoff`, whose bylines are grouped anew without the later ones.

    The user's corrections apply, and people keep the project's ids as they would in an update.
    """
    known = snapshot.corpus.until(cutoff)
    stored = load_records(snapshot.part("records"), bulky=False)
    if not stored.authorships["own_id"].has_nulls():
        return known
    records = replace(
        stored,
        papers=stored.papers.head(len(known.papers)),
        authorships=stored.authorships.head(len(known.authorships)),
        affiliations=stored.affiliations.head(len(known.affiliations)),
        left_out=stored.left_out.filter(pl.col("year") <= cutoff),
    )
    grouping = identity.group(records, known.bags, snapshot.settings.identity)
    # A correction that is about later papers waits here, which is no news to the user.
    with TemporaryDirectory() as name, progress.listening(progress.Silent()):
        folder, today = Path(name), snapshot.part("people")
        grouping.save(folder)
        people = settle_people(records, folder, today / CORRECTIONS, folder, today)
    hidden = ~known.visible[known.authorships["person"].to_numpy()]
    return assemble(
        replace(records, authorships=records.authorships.with_columns(people.orcids)),
        known.bags,
        people.author_ids,
        aliases=people.aliases,
        doubts=people.doubts,
        hidden=people.author_ids.filter(hidden),
    )
