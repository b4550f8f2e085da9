"""Downloading from OpenAlex: count, page by cursor, fetch what the folder lacks, reconcile."""

import re
from collections.abc import Iterator
from functools import partial

import orjson

from coscout import progress
from coscout.download.batches import BatchStore, Layout, open_store
from coscout.download.completeness import Download, Hits, check_size, reconcile
from coscout.download.journal import Journal
from coscout.download.people import FEW, MANY, Person, Wording, choose_searches
from coscout.download.request import Location, Request, Years
from coscout.download.service import Refused
from coscout.download.works import FIRST_PAGE, OPENALEX, PER_PAGE, Page, Work, Works
from coscout.errors import CoscoutError
from coscout.records import People

LAYOUT = Layout("openalex", ".jsonl.gz", re.compile(rb'(?m)^\{"id":"[^"]*/(W\d+)"'))
KEYLESS_DAY, KEYED_DAY = 10_000, 100_000  # searched works that a day's free budget buys


def fetch_openalex(
    query: str | None = None,
    output: Location | None = None,
    *,
    years: Years | None = None,
    roster: People | None = None,
) -> Download:
    """Download OpenAlex works into the folder `output`, ready for `Project.build`.

    It gets the works whose title or abstract matches `query`, and those of the people in the file
    `roster`, within `years`, such as (2008, 2013). The same call resumes a download that was
    interrupted or raised `BudgetSpent`, and updates a finished one. A key is taken from
    OPENALEX_API_KEY.
    """
    if query is None and roster is None:
        raise CoscoutError("Say what to fetch: a query or a roster.")
    request = Request.checked(query, years, roster)
    folder = request.folder(output, LAYOUT.prefix)
    topic = _topic(request) if request.query else None
    with Works() as works, open_store(folder, LAYOUT) as store:
        journal = Journal(folder, repr(request))
        searches = _searches(works, journal, request, topic)
        hits = _list(works, journal, searches, store)
        _complete(works, hits, store)
        store.save()
        journal.discard()
        return reconcile("OpenAlex", hits, store)


def count_openalex(query: str, *, years: Years | None = None) -> int:
    """How many works OpenAlex has for a query."""
    with Works() as works:
        return works.count(_topic(Request.checked(query or "", years, None)))


def _topic(request: Request) -> str:
    """A plain `search` would also match full texts, which mention a topic in passing."""
    query = request.query or ""
    if re.search(r"\[[A-Za-z /:]+\]", query):
        raise CoscoutError("OpenAlex has no field tags such as [tiab]. Take them out of the query.")
    # Commas, bars and "!" would be read as the filter's own syntax.
    words = re.sub(r"[,!]|\?(?!\w)", " ", query).replace("|", " OR ").split()
    exact = ".exact" if any("*" in word or "?" in word for word in words) else ""
    return _within(request, f"title_and_abstract.search{exact}:{' '.join(words)}")


def _within(request: Request, search: str) -> str:
    return "publication_year:{}-{},{}".format(*request.years, search) if request.years else search


def _wordings(request: Request, person: Person) -> Iterator[Wording]:
    """An ORCID leads to a whole profile here, so it comes before the name."""
    if person.orcid:
        yield Wording(_within(request, f"authorships.author.orcid:{person.orcid}"), MANY)
    if not person.family:
        return
    givens = {person.given[:1], person.first_name} - {""} or {""}
    broad, full = _byline(person, givens), _byline(person, {person.first_name or person.given})
    names = {broad: FEW} | {full: MANY}
    if person.organisation:
        names[f'{full},raw_affiliation_strings.search:"{person.organisation}"'] = MANY
    for name, most in names.items():
        yield Wording(_within(request, name), most)


def _byline(person: Person, givens: set[str]) -> str:
    """The name in either order, with room for a middle name."""
    forms = (
        f'"{given} {person.family}"~1 OR "{person.family} {given}"' for given in sorted(givens)
    )
    return "raw_author_name.search:" + " OR ".join(forms)


def _searches(works: Works, journal: Journal, request: Request, topic: str | None) -> list[str]:
    def count(search: str) -> int:
        if search not in journal.walks:
            journal.record(search, works.count(search), FIRST_PAGE)
        return journal.walks[search].count

    with progress.task("Counting OpenAlex's hits"):
        searches = {topic: count(topic)} if topic else {}
    searches |= choose_searches(request.people, partial(_wordings, request), count)
    try:
        check_size("OpenAlex", sum(searches.values()))
    except CoscoutError:
        journal.discard()
        raise
    return list(searches)


def _list(works: Works, journal: Journal, searches: list[str], store: BatchStore) -> Hits:
    walks = [journal.walks[search] for search in searches]
    total, listed = sum(walk.count for walk in walks), sum(len(walk.ids) for walk in walks)
    daily = KEYED_DAY if OPENALEX.key() else KEYLESS_DAY
    if total - listed > daily:
        progress.note(
            f"A day's free budget at OpenAlex buys about {daily:,} searched works, and "
            f"{total - listed:,} remain. If it runs out, run the same fetch again the next day."
        )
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
    walk, ids_only = journal.walks[search], bool(store.held)
    visited: set[str | None] = {None}
    while (cursor := walk.cursor) is not None:
        try:
            page = works.page(search, cursor, ids_only=ids_only)
        except Refused:
            if cursor == FIRST_PAGE or len(visited) > 1:
                raise
            journal.record(search, walk.count, FIRST_PAGE)  # the saved cursor has expired
            continue
        visited.add(cursor)
        # The empty page that marks the end would cost as much as any other.
        is_last = len(page.works) < PER_PAGE and len(walk.ids | page.works.keys()) >= page.count
        goes_on = page.works and not is_last and page.next_cursor not in visited
        journal.record(search, page.count, page.next_cursor if goes_on else None, page.works)
        is_known = len(store.lacking(page.works)) < len(page.works) / 2
        if not ids_only:
            _shelve(works, page.works, store)
        ids_only = is_known
        yield page


def _complete(works: Works, hits: Hits, store: BatchStore) -> None:
    """Fetch by id what was only listed, which costs a tenth of a search."""
    wanted = store.lacking(hits.ids)
    with progress.task(f"Downloading {len(wanted):,} works", len(wanted)) as advance:
        for start in range(0, len(wanted), PER_PAGE):
            ids = wanted[start : start + PER_PAGE]
            page = works.page("ids.openalex:" + "|".join(ids))
            _shelve(works, {id_: page.works[id_] for id_ in page.works.keys() & ids}, store)
            advance(len(ids))


def _shelve(works: Works, arrived: dict[str, Work], store: BatchStore) -> None:
    for id_ in store.lacking(arrived):
        work = works.with_all_authors(id_, arrived[id_])
        store.add({id_: orjson.dumps({"id": work["id"]} | work)})  # the layout wants the id first
