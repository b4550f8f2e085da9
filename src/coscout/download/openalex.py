"""Downloading from OpenAlex: count, page, fetch what the folder lacks, reconcile."""

import math
import re
from collections.abc import Iterable, Iterator, Sequence
from functools import partial

import orjson

from coscout import progress
from coscout.download.batches import BatchStore, Layout, open_store
from coscout.download.completeness import (
    MAX_RECORDS,
    Download,
    Hits,
    check_size,
    note_others,
    reconcile,
)
from coscout.download.dois import fetch_by_doi
from coscout.download.journal import Journal
from coscout.download.ledger import record_fetch
from coscout.download.listed import read_listed
from coscout.download.people import MANY, Chosen, Person, Wording, by_name, choose_searches
from coscout.download.request import Location, Request, Years
from coscout.download.service import Refused
from coscout.download.wildcards import divide
from coscout.download.works import FIRST_PAGE, OPENALEX, PER_PAGE, Page, Work, Works, search_of
from coscout.errors import CoscoutError
from coscout.records import People

LAYOUT = Layout("openalex", ".jsonl.gz", re.compile(rb'(?m)^\{"id":"[^"]*/(W\d+)"'))
KEYLESS_DAY, KEYED_DAY = 100, 1000  # searches that a day's free budget buys; a page is one


def fetch_openalex(
    query: str | None = None,
    output: Location | None = None,
    *,
    years: Years | None = None,
    dois: Location | Iterable[str] | None = None,
    roster: People | None = None,
) -> Download:
    """Download OpenAlex works into the folder `output`, ready for `Project.build`.

    It gets the works whose title or abstract matches `query`, and those of the people in the file
    `roster`, within `years`, such as (2008, 2013). It also gets `dois`: a collection, a file that
    lists them, or an export to be completed. The same call resumes a download that was interrupted
    or raised `BudgetSpent`, and updates a finished one. A key is taken from OPENALEX_API_KEY.
    """
    if query is None and dois is None and roster is None:
        raise CoscoutError("Say what to fetch: a query, a file of DOIs or a roster.")
    if query is None and roster is None and years is not None:
        raise CoscoutError("Years limit a query or a roster. DOIs are fetched whatever their year.")
    request = Request.checked(query, years, roster)
    folder = request.folder(output, LAYOUT.prefix)
    topics = topics_of(request.query, request.years) if request.query else []
    listed = frozenset[str]() if dois is None else read_listed(dois, only_dois=True).dois
    origin = request.origin("OpenAlex", len(listed))
    with Works() as works, open_store(folder, LAYOUT, origin) as store:
        journal = Journal(folder, repr(request))
        by_doi = fetch_by_doi(listed, store, partial(_by_doi, works, store))
        searches, people = _searches(works, journal, request, topics, store)
        try:
            check_size("OpenAlex", len(by_doi) + sum(searches.values()))
        except CoscoutError:
            journal.discard()
            raise
        hits = _list(works, journal, list(searches), store)
        hits.ids |= by_doi
        _complete(works, hits, store)
        note_others(hits, store)
        record_fetch(store, request.searches(people))
        journal.discard()
        return reconcile("OpenAlex", hits, store)


def count_openalex(query: str, *, years: Years | None = None) -> int:
    """How many works OpenAlex has for a query."""
    request = Request.checked(query or "", years, None)
    topics = topics_of(request.query or "", request.years)
    if len(topics) > 1:
        progress.note(
            f"With its wildcards this query takes {len(topics)} searches, and a work is counted "
            "once for each that finds it."
        )
    with Works() as works:
        return sum(map(works.count, topics))


def topics_of(query: str, years: tuple[int, int] | None) -> list[str]:
    """A plain `search` would also match full texts, which mention a topic in passing."""
    if re.search(r"\[[A-Za-z /:]+\]", query):
        raise CoscoutError("OpenAlex has no field tags such as [tiab]. Take them out of the query.")
    # A question mark is a wildcard only within a word.
    words = re.sub(r"[,!]|\?(?!\w)", " ", query).replace("|", " OR ").split()
    return [_within(years, **each._asdict()) for each in divide(" ".join(words))]


def _within(years: tuple[int, int] | None, *filters: str, **searches: str) -> str:
    return search_of("publication_year:{}-{}".format(*years) if years else "", *filters, **searches)


def wordings(years: tuple[int, int] | None, person: Person) -> Iterator[Wording]:
    """An ORCID leads to a whole profile here, so it comes before the name."""
    if person.orcid:
        yield Wording(_within(years, f"authorships.author.orcid:{person.orcid}"), MANY)
    if person.openalex_id:
        yield Wording(_within(years, f"authorships.author.id:{person.openalex_id}"), MANY)
    givens = {person.given[:1], person.first_name} - {""} or {""}
    broad, full = _byline(person, givens), _byline(person, {person.first_name or person.given})
    placed = f'{full},raw_affiliation_strings.search:"{person.organisation}"'
    for name in by_name(person, broad, full, placed):
        yield name._replace(search=_within(years, name.search))


def _byline(person: Person, givens: set[str]) -> str:
    """The name in either order, with room for a middle name."""
    forms = (
        f'"{given} {person.family}"~1 OR "{person.family} {given}"' for given in sorted(givens)
    )
    return "raw_author_name.search:" + " OR ".join(forms)


def _searches(
    works: Works, journal: Journal, request: Request, topics: list[str], store: BatchStore
) -> Chosen:
    """The searches that cover the request, each with its number of hits."""

    def count(wording: Wording) -> int:
        """A count costs as much as a page, so the first page serves for both."""
        search, most, _ = wording
        if search not in journal.walks:
            page = works.page(search)
            if page.count > most:
                journal.record(search, page.count, FIRST_PAGE)
            else:
                journal.record(search, page.count, _following(page, set()), page.works)
                _shelve(works, page.works, store)
        return journal.walks[search].count

    with progress.task("Counting OpenAlex's hits"):
        searches = {topic: count(Wording(topic, MAX_RECORDS)) for topic in topics}
    ways = partial(wordings, request.years)
    named = [next(ways(person)) for person in request.people if _is_named(person)]
    _note_budget(sum(wording.search not in journal.walks for wording in named), "these names")
    chosen = choose_searches(request.people, ways, count)
    return Chosen(searches | chosen.searches, chosen.people)


def _is_named(person: Person) -> bool:
    return bool(person.family) and not person.orcid


def _note_budget(searches: int, what: str) -> None:
    daily = KEYED_DAY if OPENALEX.key() else KEYLESS_DAY
    if searches >= daily:
        hint = "" if OPENALEX.key() else f" A key buys ten times as many. {OPENALEX.key_advice}"
        progress.note(
            f"A day's free budget at OpenAlex buys {daily:,} searches, and {what} take at least "
            f"{searches:,}. When it runs out, run the same fetch again the next day.{hint}"
        )


def _list(works: Works, journal: Journal, searches: list[str], store: BatchStore) -> Hits:
    walks = [journal.walks[search] for search in searches]
    total, listed = sum(walk.count for walk in walks), sum(len(walk.ids) for walk in walks)
    pages = sum(math.ceil((walk.count - len(walk.ids)) / PER_PAGE) for walk in walks)
    _note_budget(pages, f"the {total - listed:,} works that remain")
    hits = Hits()
    with progress.task(f"Going through {total:,} works", total) as advance:
        advance(listed)
        for search, walk in zip(searches, walks, strict=True):
            for page in _pages(works, journal, search, store):
                advance(len(page.works))
            hits.add(walk.ids, walk.count)
    return hits


def _pages(works: Works, journal: Journal, search: str, store: BatchStore) -> Iterator[Page]:
    """Walk on from the last cursor. While most works are known, pages carry only their ids."""
    walk, ids_only = journal.walks[search], False
    visited: set[str] = set()
    while (cursor := walk.cursor) is not None:
        try:
            page = works.page(search, cursor, ids_only=ids_only)
        except Refused:
            if cursor == FIRST_PAGE or visited:
                raise
            journal.record(search, walk.count, FIRST_PAGE)  # the saved cursor no longer holds
            continue
        visited.add(cursor)
        following = None if page.next_cursor in visited else _following(page, walk.ids)
        journal.record(search, walk.count if page.is_part else page.count, following, page.works)
        is_known = len(store.lacking(page.works)) < len(page.works) / 2
        if not ids_only:
            _shelve(works, page.works, store)
        ids_only = is_known
        yield page


def _following(page: Page, earlier: set[str]) -> str | None:
    """The empty page that marks the end would cost as much as any other."""
    is_last = len(page.works) < PER_PAGE and len(earlier | page.works.keys()) >= page.count
    return page.next_cursor if page.works and not is_last else None


def _by_doi(works: Works, store: BatchStore, dois: Sequence[str]) -> dict[str, str]:
    arrived = works.page(search_of("doi:" + "|".join(dois))).works
    _shelve(works, arrived, store)
    return {
        (work.get("doi") or "").lower().partition("doi.org/")[2]: id_
        for id_, work in arrived.items()
    }


def _complete(works: Works, hits: Hits, store: BatchStore) -> None:
    """Fetch by id what was only listed, which costs a tenth of a search."""
    wanted = store.lacking(hits.ids)
    with progress.task(f"Downloading {len(wanted):,} works", len(wanted)) as advance:
        for start in range(0, len(wanted), PER_PAGE):
            ids = wanted[start : start + PER_PAGE]
            page = works.page(search_of("ids.openalex:" + "|".join(ids)))
            _shelve(works, {id_: page.works[id_] for id_ in page.works.keys() & ids}, store)
            advance(len(ids))


def _shelve(works: Works, arrived: dict[str, Work], store: BatchStore) -> None:
    for id_ in store.lacking(arrived):
        store.add({id_: as_record(works, id_, arrived[id_])})


def as_record(works: Works, id_: str, work: Work) -> bytes:
    whole = works.with_all_authors(id_, work)
    return orjson.dumps({"id": whole["id"]} | whole)  # the layout wants the id first
