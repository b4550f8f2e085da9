"""Completing people's records, and fetching what is new, revised or retracted."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from datetime import date
from pathlib import Path

import polars as pl

from coscout import progress
from coscout.corpus import find_person, match_roster
from coscout.corpus.corpus import ACTIVE_YEARS
from coscout.download.batches import DIGEST_LENGTH, open_store
from coscout.download.catalogues import connect
from coscout.download.circle import service_id
from coscout.download.collector import Collector
from coscout.download.completeness import MAX_RECORDS
from coscout.download.ledger import Fetch, Search
from coscout.download.people import SPARING, Person
from coscout.errors import CoscoutError, whole_number
from coscout.files.origin import Origin
from coscout.notebooks import Displayed
from coscout.project import queries
from coscout.project.folder import Folder
from coscout.project.manifest import StoredSource
from coscout.project.snapshot import Snapshot
from coscout.project.staging import add_download, staging
from coscout.project.starting import check_budget
from coscout.records import People, Source, read_members
from coscout.records.cleaning.document_types import RETRACTED
from coscout.report.wording import counted

_REVISIONS = "revisions"
_PAPER = ("paper_id", "year", "title", "doi", "pmid", "background")
_HELD = pl.Schema(
    dict.fromkeys(("service", "id", "revised"), pl.String())
    | {"retracted": pl.Boolean(), "background": pl.Boolean(), "checked": pl.String()}
)


@dataclass(frozen=True)
class Changes(Displayed):
    """What a look-up or an update did to a project's papers.

    Each table has `paper_id`, `year`, `title`, `doi`, `pmid` and `background`.
    """

    new: pl.DataFrame
    revised: pl.DataFrame
    retracted: pl.DataFrame  # now left out, unless the project keeps such papers

    @property
    def headline(self) -> str:
        """Such as "12 new papers, 3 revised"."""
        parts = [counted(len(self.new), "new paper")] if len(self.new) else ["No new papers"]
        parts += [f"{len(self.revised):,} revised"] if len(self.revised) else []
        parts += [f"{len(self.retracted):,} retracted"] if len(self.retracted) else []
        return ", ".join(parts)


def complete(
    folder: Folder, people: People | None, around: str | None, top: int, service: str, budget: int
) -> Changes:
    before, budget = folder.snapshot(), check_budget(budget)
    if before.settings.synthetic:
        raise CoscoutError("The demo's people are made up, so they have no other papers.")
    searches = [
        Search(None, person._replace(breadth=SPARING), None, background=True, author_id=id_)
        for id_, person in _whom(before, people, around, whole_number(top, "top"))
    ]
    first = searches[0].person
    whose = first.written if first and len(searches) == 1 else f"{len(searches):,} people"
    held = _held(before)
    with staging(folder.path, service, searches, date.today()) as staged:
        with _collecting(before, held, service, staged, f"other papers of {whose}") as collector:
            collector.budget = budget
            collector.search_people(searches)
            collector.finish()
        add_download(folder, staged)
        queries.remember(folder.snapshot(), [staged])
    return _changes(before, held, folder.snapshot())


def _whom(
    snapshot: Snapshot, people: People | None, around: str | None, top: int
) -> list[tuple[str | None, Person]]:
    """Each with their id. A line of a list that is nobody in the project is sought as written."""
    corpus, strangers = snapshot.corpus, list[Person]()
    persons: list[int] = []
    if around is not None:
        suggester, person = snapshot.suggester("ranker", None), find_person(corpus, around)
        suggested = suggester.for_person(person, top)["candidate_id"]
        persons += [person, *(corpus.numbers[id_] for id_ in suggested)]
    if people is not None:
        lines = match_roster(corpus, read_members(people, corpus.lists.resolve(people)))
        persons.extend(lines["person"].drop_nulls())
        unknown = lines.filter(pl.col("person").is_null(), pl.col("status") != "hidden")
        rows = unknown.select("written", pl.col("name").fill_null(""), "orcid", "organisation")
        strangers = [Person.named(*row) for row in rows.rows()]
    if around is None and people is None:
        done = queries.completed(snapshot).filter("complete")["author_id"]
        lately = corpus.in_field & corpus.published_in(corpus.now - ACTIVE_YEARS + 1, None)
        ranked = corpus.ids.with_row_index("person").with_columns(recent=corpus.papers_of @ lately)
        ranked = ranked.filter(pl.col("recent") > 0, ~pl.col("author_id").is_in(done.implode()))
        ranked = ranked.filter(hidden=False).sort("recent", descending=True, maintain_order=True)
        persons.extend(ranked["person"].head(top))
    if not persons and not strangers:
        raise CoscoutError("Nobody is left whose other papers could be looked up.")
    known = corpus.people.select("author_id", "name", "orcid", "organisation")
    rows = known[pl.Series(persons, dtype=pl.UInt32).unique(maintain_order=True)]
    named = [(id_, Person.named(name, name, *rest)) for id_, name, *rest in rows.rows()]
    return [*named, *((None, stranger) for stranger in dict.fromkeys(strangers))]


def update(folder: Folder) -> Changes:
    before, today = folder.snapshot(), date.today().isoformat()
    fetches, held = queries.remembered(before), _held(before)
    if not (services := sorted({*held["service"], *(fetch.service for fetch in fetches)})):
        raise CoscoutError(
            "Nothing in this project was downloaded by coscout, so there is no query to repeat. "
            "Export the papers anew and add the files."
        )
    fetches.sort(key=lambda f: all(s.background for s in queries.as_repeated(before, f)))
    done: list[Fetch] = []
    with staging(folder.path, "update", sorted(before.manifest.sources), today) as staged:
        for service in services:
            for fetch in (fetch for fetch in fetches if fetch.service == service):
                done.append(_repeat(before, held, fetch, staged))
            _revise(before, held.filter(service=service), service, staged)
        add_download(folder, staged)
    # An entry without searches notes the day up to which its batches' records are current.
    after = folder.snapshot()
    for service in services:
        theirs = tuple(batch for batch, _, origin in _downloads(after) if origin.service == service)
        done.append(Fetch(service, _REVISIONS, today, (), theirs))
    queries.keep(after, done)
    return _changes(before, held, after)


def _repeat(snapshot: Snapshot, held: pl.DataFrame, fetch: Fetch, staged: Path) -> Fetch:
    """Download the new hits of a fetch's searches, and give its new entry in the ledger."""
    searches, since = queries.as_repeated(snapshot, fetch), date.fromisoformat(fetch.date)
    if not searches:
        return fetch
    with _collecting(snapshot, held, fetch.service, staged, fetch.title) as collector:
        collector.subject = fetch.subject
        with progress.task(f"Searching again: {fetch.title}", len(searches)) as advance:
            for search in searches:
                collector.search(search, since)
                advance(1)
        collector.account()
        written = collector.store.digests() if collector.store.written else ()
    return replace(fetch, date=date.today().isoformat(), batches=(*fetch.batches, *written))


def _revise(snapshot: Snapshot, held: pl.DataFrame, service: str, staged: Path) -> None:
    """Fetch the records again that changed after they were last checked."""
    current = held.filter(~pl.col("retracted")).sort("checked", "id")
    checked = dict(current["id", "checked"].rows())
    with _collecting(snapshot, held, service, staged, "revised records") as collector:
        catalogue, changed = collector.catalogue, set[str]()
        for ids in catalogue.requests("Checking for revisions and retractions", [*checked]):
            changed |= catalogue.changed(ids, date.fromisoformat(checked[ids[0]]))
        for (background,), rows in current.group_by("background"):
            wanted = collector.store.lacking(changed & {*rows["id"]})
            for ids in catalogue.requests("Downloading revised records", wanted):
                collector.file(catalogue.records(ids), background)


@contextmanager
def _collecting(
    snapshot: Snapshot, held: pl.DataFrame, service: str, staged: Path, purpose: str
) -> Iterator[Collector]:
    with connect(service) as catalogue:
        origin = Origin(catalogue.name, None, None, date.today().isoformat(), purpose=purpose)
        papers = snapshot.corpus.papers.select("pmid", "background").drop_nulls()
        known = dict(held["id", "background"].rows()) | dict(papers.rows())
        with open_store(staged, catalogue.layout, origin) as store:
            yield Collector(catalogue, store, MAX_RECORDS, known)


def _downloads(snapshot: Snapshot) -> list[tuple[str, StoredSource, Origin]]:
    sources = snapshot.manifest.sources.items()
    return [(d[:DIGEST_LENGTH], s, s.provenance.origin) for d, s in sources if s.provenance.origin]


def _held(snapshot: Snapshot) -> pl.DataFrame:
    """Each downloaded record in its latest version, and the day on which it was last `checked`."""
    revisions = (
        f for f in queries.remembered(snapshot) if f.title == _REVISIONS and not f.searches
    )
    checked = {b: f.date for f in sorted(revisions, key=lambda f: f.date) for b in f.batches}
    tables = [_HELD.to_frame()]
    for batch, source, origin in _downloads(snapshot):
        records = Source.load(snapshot.project / source.part.folder).records
        tables.append(
            records.select(
                service=pl.lit(origin.service),
                id=service_id(),
                revised="revised",
                retracted=pl.col("types").list.contains(RETRACTED).fill_null(False),
                background=source.background,
                checked=pl.lit(checked.get(batch, origin.date)),
            )
        )
    latest = pl.col("revised", "retracted", "checked").max()
    held = pl.concat(tables).drop_nulls("id").group_by("service", "id")
    return held.agg(latest, pl.col("background").all())


def _changes(before: Snapshot, held: pl.DataFrame, after: Snapshot) -> Changes:
    now = held.join(_held(after), on=["service", "id"], suffix="_now")
    retracted = pl.col("retracted_now") & ~pl.col("retracted")
    revised = (pl.col("revised_now") > pl.col("revised")) & ~retracted
    old, new = before.corpus.papers, after.corpus.papers
    earlier = old["source_ids"].explode(empty_as_null=False)
    return Changes(
        _papers(new, earlier, among=False),
        _papers(new, _labelled(now.filter(revised))),
        _papers(old, _labelled(now.filter(retracted))),
    )


def _labelled(held: pl.DataFrame) -> pl.Series:
    prefix = pl.col("service").replace({"PubMed": "pmid:", "OpenAlex": "openalex:"})
    return held.select(prefix + pl.col("id")).to_series()


def _papers(papers: pl.DataFrame, ids: pl.Series, *, among: bool = True) -> pl.DataFrame:
    """Those that have, or lack, any of these ids; the newest first."""
    sources = papers.select("paper_id", "source_ids").explode("source_ids", empty_as_null=False)
    having = sources.filter(pl.col("source_ids").is_in(ids.implode()))["paper_id"]
    return (
        papers.filter(pl.col("paper_id").is_in(having.implode()) == among).select(_PAPER).reverse()
    )
