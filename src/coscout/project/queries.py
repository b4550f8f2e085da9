"""The searches that a project remembers, and whose record they have completed."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path

import polars as pl

from coscout import progress
from coscout.corpus import Corpus, match_roster
from coscout.corpus.lists import KEPT
from coscout.download.batches import DIGEST_LENGTH
from coscout.download.ledger import LEDGER, OPEN_END, Fetch, Search, add_fetches, read_fetches
from coscout.files.locks import locked
from coscout.identity.corrections.anchors import paper_sources
from coscout.project.manifest import QUERIES
from coscout.project.snapshot import Snapshot

_YEARS = {"from_year": pl.Int64(), "to_year": pl.Int64()}
_QUERIES = pl.Schema(
    dict.fromkeys(("service", "fetch", "query", "person", "orcid", "organisation"), pl.String())
    | _YEARS
    | {"background": pl.Boolean(), "last_run": pl.String()}
)
_COMPLETED = pl.Schema(
    {"person": pl.UInt32(), "service": pl.String(), "looked_up": pl.String()}
    | _YEARS
    | {"complete": pl.Boolean()}
)


def remember(snapshot: Snapshot, folders: Iterable[Path]) -> None:
    """Take over the ledgers of downloads that were built from."""
    if fetches := [fetch for folder in folders for fetch in read_fetches(folder / LEDGER)]:
        keep(
            snapshot, [replace(f, searches=_with_ids(snapshot.corpus, f.searches)) for f in fetches]
        )


def keep(snapshot: Snapshot, fetches: Sequence[Fetch]) -> None:
    """One that brought nothing lasts as long as any of the present sources."""
    present = tuple(digest[:DIGEST_LENGTH] for digest in snapshot.manifest.sources)
    with locked(snapshot.project / ".queries-lock", "Waiting for another change to the queries"):
        add_fetches(
            snapshot.project / QUERIES, (replace(f, batches=f.batches or present) for f in fetches)
        )


def remembered(snapshot: Snapshot) -> list[Fetch]:
    """Those whose papers are in the project. A batch that came without its ledger has its query."""
    sources = {d[:DIGEST_LENGTH]: source for d, source in snapshot.manifest.sources.items()}
    fetches = [f for f in read_fetches(snapshot.project / QUERIES) if sources.keys() & f.batches]
    listed = {batch for fetch in fetches for batch in fetch.batches}
    strays: dict[object, Fetch] = {}
    for batch, source in sources.items():
        if (origin := source.provenance.origin) and origin.query and batch not in listed:
            search = Search(origin.query, None, origin.years).running_on(origin.date)
            fetch = Fetch(origin.service, origin.query, origin.date, (search,), ())
            earlier = strays.get(fetch.key, fetch)
            strays[fetch.key] = replace(earlier, batches=(*earlier.batches, batch))
    return [*fetches, *strays.values()]


def as_repeated(snapshot: Snapshot, fetch: Fetch) -> list[Search]:
    """What was built as background stays so."""
    sources, batches = snapshot.manifest.sources, set(fetch.batches)
    background = all(s.background for d, s in sources.items() if d[:DIGEST_LENGTH] in batches)
    return [replace(each, background=each.background or background) for each in fetch.searches]


def overview(snapshot: Snapshot) -> pl.DataFrame:
    rows = []
    for fetch in remembered(snapshot):
        for search in as_repeated(snapshot, fetch):
            who = search.person
            named = (who.written, who.orcid, who.organisation or None) if who else (None,) * 3
            asked = fetch.service, fetch.title, search.query, *named, *_span(search)
            rows.append((*asked, search.background, fetch.date))
    table = pl.DataFrame(rows, _QUERIES, orient="row")
    return table.with_columns(pl.col("last_run").str.to_date("%F"))


def completed(snapshot: Snapshot) -> pl.DataFrame:
    """For each person the most complete look-up, and of those the latest."""
    corpus = snapshot.corpus
    rows = [
        (person, fetch.service, fetch.date, *_span(search), search.whole and not search.years)
        for fetch in remembered(snapshot)
        for search in fetch.searches
        if (person := corpus.numbers.get(search.author_id or "")) is not None
    ]
    table = pl.DataFrame(rows, _COMPLETED, orient="row").sort("person", "complete", "looked_up")
    table = table.unique("person", keep="last", maintain_order=True)
    people = corpus.people[table["person"]].select("author_id", "name", "hidden")
    table = people.hstack(table).filter(hidden=False).drop("person", "hidden")
    return table.with_columns(pl.col("looked_up").str.to_date("%F"))


def _span(search: Search) -> tuple[int | None, int | None]:
    first, last = search.years or (None, None)
    return first, None if last == OPEN_END else last


def _with_ids(corpus: Corpus, searches: Sequence[Search]) -> tuple[Search, ...]:
    """A person is found by their byline, or else as a line of a list is."""
    persons = _by_byline(corpus, searches) | _by_name(corpus, searches)
    return tuple(
        replace(search, author_id=corpus.ids["author_id"][persons[at]]) if at in persons else search
        for at, search in enumerate(searches)
    )


def _by_byline(corpus: Corpus, searches: Sequence[Search]) -> dict[int, int]:
    rows = [
        (at, f"{'pmid' if paper.isdecimal() else 'openalex'}:{paper}", position)
        for at, search in enumerate(searches)
        for paper, position in filter(None, [search.byline])
    ]
    schema = {"at": pl.Int64, "paper_id": pl.String, "position": pl.UInt16}
    wanted = pl.DataFrame(rows, schema, orient="row")
    wanted = wanted.join(paper_sources(corpus.papers, wanted["paper_id"]), on="paper_id")
    return dict(wanted.join(corpus.authorships, on=["paper", "position"])["at", "person"].rows())


def _by_name(corpus: Corpus, searches: Sequence[Search]) -> dict[int, int]:
    rows = [
        {"line": at, "written": who.written, "orcid": who.orcid}
        | {"name": f"{who.family}, {who.given}".title() if who.family else None}
        | {"organisation": who.organisation or None}
        for at, search in enumerate(searches)
        if (who := search.person) and not (search.byline or search.author_id)
    ]
    if not rows:
        return {}
    with progress.listening(progress.Silent()):
        matched = match_roster(corpus, pl.DataFrame(rows, KEPT), typos=False)
    return dict(matched.drop_nulls("person")["line", "person"].rows())
