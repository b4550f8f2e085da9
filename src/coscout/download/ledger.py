"""What was searched for, kept so that an update can repeat it.

A download's folder has a ledger of its fetches, which a build copies into the project's own.
"""

import json
from collections.abc import Iterable, Sequence
from dataclasses import asdict, dataclass, replace
from datetime import date
from pathlib import Path
from typing import Any

from coscout.download.batches import BatchStore
from coscout.download.people import Person
from coscout.errors import CoscoutError
from coscout.files.atomic import replacing

LEDGER = ".fetches.json"
OPEN_END = 3000  # as a last year


@dataclass(frozen=True)
class Search:
    """For a query's hits, or for a person's papers."""

    query: str | None
    person: Person | None
    years: tuple[int, int] | None = None
    most: int | None = None  # only so many are taken: a person's newest, a query's best matches
    background: bool = False
    whole: bool = True  # neither a limit nor namesakes made it pass over papers of its years
    byline: tuple[str, int] | None = None  # the person's, by a paper's id and their position
    author_id: str | None = None  # the person's, once a project knows them

    def running_on(self, day: str) -> "Search":
        """Years that reach the `day` of their fetch have no end."""
        if self.years and self.years[1] >= int(day[:4]):
            return replace(self, years=(self.years[0], OPEN_END))
        return self


@dataclass(frozen=True)
class Fetch:
    """It is repeated for as long as a project holds any of its `batches`."""

    service: str
    title: str
    date: str  # on which it last ran, as 2026-01-31
    searches: tuple[Search, ...]
    batches: tuple[str, ...]  # how their digests begin
    subject: str | None = None  # background hits that match it belong to the field

    @property
    def key(self) -> object:
        asked = tuple((each.query, each.person, each.years) for each in self.searches)
        return self.service, self.subject, asked or self.title


def record_fetch(
    store: BatchStore, searches: Sequence[Search], subject: str | None = None
) -> Fetch:
    """Enter a fetch that has run to its end in the ledger of its folder."""
    origin = store.origin
    title = str(origin).removeprefix(f"{origin.service}: ")
    asked = tuple(search.running_on(origin.date) for search in searches)
    fetch = Fetch(origin.service, title, origin.date, asked, tuple(store.digests()), subject)
    add_fetches(store.folder / LEDGER, [fetch])
    return fetch


def read_fetches(path: Path) -> list[Fetch]:
    if not path.is_file():
        return []
    try:
        return [_fetch(each) for each in json.loads(path.read_text("utf-8-sig"))]
    except (ValueError, KeyError, TypeError, RecursionError) as error:
        raise CoscoutError(
            f"{path} no longer lists what was searched for ({error}). Mend or delete it."
        ) from None


def add_fetches(path: Path, fetches: Iterable[Fetch]) -> None:
    """One that is there already gains the batches, and keeps the later date."""
    kept = {fetch.key: fetch for fetch in read_fetches(path)}
    for fetch in fetches:
        earlier = kept.get(fetch.key, fetch)
        batches = tuple(dict.fromkeys(earlier.batches + fetch.batches))
        kept[fetch.key] = replace(fetch, batches=batches, date=max(earlier.date, fetch.date))
    with replacing(path) as draft:
        rows = [asdict(fetch) for fetch in kept.values()]
        draft.write_text(json.dumps(rows, ensure_ascii=False, indent=1), "utf-8")


def _fetch(stored: dict[str, Any]) -> Fetch:
    searches = tuple(
        replace(
            Search(**each),
            person=each["person"] and Person(*each["person"]),
            years=each["years"] and tuple(each["years"]),
            byline=each["byline"] and tuple(each["byline"]),
        )
        for each in stored["searches"]
    )
    day = date.fromisoformat(stored["date"]).isoformat()
    return replace(Fetch(**stored), date=day, searches=searches, batches=tuple(stored["batches"]))
