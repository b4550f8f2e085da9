"""Holding a download to the service's own count."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from coscout import progress
from coscout.download.batches import BatchStore
from coscout.errors import CoscoutError

MAX_RECORDS = 1_250_000
# A live index gains and withdraws a few records during a download: this many, or this share.
DRIFT, DRIFT_SHARE = 5, 0.01


@dataclass(frozen=True)
class Download:
    """How a fetch ended: `found` = `downloaded` + `already_there` + `missing`."""

    folder: Path
    found: int
    downloaded: int
    already_there: int
    missing: int


@dataclass
class Hits:
    """The ids that a service has listed, and how many more it counted without listing them."""

    ids: set[str] = field(default_factory=set)
    unlisted: int = 0

    def add(self, ids: set[str], count: int) -> None:
        self.ids |= ids
        self.unlisted += max(count - len(ids), 0)


def check_size(service: str, count: int) -> None:
    if count == 0:
        raise CoscoutError(f"{service} finds nothing. Check the spelling and the years.")
    if count > MAX_RECORDS:
        raise CoscoutError(
            f"{service} finds {count:,} records, and a fetch takes at most {MAX_RECORDS:,}. "
            "Narrow the query or the years."
        )


def reconcile(service: str, hits: Hits, store: BatchStore) -> Download:
    """Account for every hit. A shortfall is noted, and one beyond the drift is an error."""
    lacking = store.lacking(hits.ids)
    found, missing = len(hits.ids) + hits.unlisted, len(lacking) + hits.unlisted
    if missing:
        which = f" ({some(lacking, 10)})" if lacking else ""
        shortfall = f"{service} did not deliver {missing:,} of {found:,} records{which}."
        if missing == found or missing > max(DRIFT, DRIFT_SHARE * found):
            raise CoscoutError(
                f"{shortfall} The rest is in {store.folder}. "
                "If those records exist, run the same fetch again."
            )
        progress.note(f"{shortfall} They may have been withdrawn or merged.")
    return Download(store.folder, found, store.added, found - missing - store.added, missing)


def note_others(hits: Hits, store: BatchStore) -> None:
    if others := len(store.held - hits.ids):
        progress.note(f"{store.folder} also holds {others:,} other records from earlier fetches.")


def some(items: Sequence[str], most: int) -> str:
    rest = f" and {len(items) - most:,} more" if len(items) > most else ""
    return "; ".join(items[:most]) + rest
