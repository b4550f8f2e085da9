"""PubMed and OpenAlex behind one interface, for fetches that choose their own searches."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from datetime import date, timedelta
from itertools import count
from typing import ClassVar, NamedTuple
from urllib.parse import parse_qsl, urlencode

from coscout import progress
from coscout.download import openalex, pubmed
from coscout.download.batches import Layout
from coscout.download.completeness import check_size
from coscout.download.eutils import CEILING, Eutils
from coscout.download.listing import list_pmids
from coscout.download.people import Person, Wording
from coscout.download.works import FIRST_PAGE, PER_PAGE, Works, search_of
from coscout.errors import CoscoutError

Span = tuple[int, int] | None
_YEAR = timedelta(days=366)


class Listing(NamedTuple):
    hits: int
    ids: set[str]


class Catalogue(ABC):
    name: ClassVar[str]
    layout: ClassVar[Layout]
    per_request: ClassVar[int]  # records

    @abstractmethod
    def wordings(self, person: Person, years: Span) -> Iterator[Wording]:
        """The searches to try for a person, in turn."""

    @abstractmethod
    def newest(self, wording: Wording, most: int, since: date | None = None) -> Listing:
        """Up to `most` hits, of those that may have come `since`. Too many may go unlisted."""

    @abstractmethod
    def best(self, query: str, years: Span, most: int, since: date | None = None) -> set[str]:
        """The best matches of a query."""

    @abstractmethod
    def every(self, query: str, years: Span) -> set[str]:
        """All hits of a query."""

    @abstractmethod
    def about(self, query: str, ids: Sequence[str]) -> set[str]:
        """Those of one request's records that match a query."""

    @abstractmethod
    def changed(self, ids: Sequence[str], since: date) -> set[str]:
        """Those of one request's records that may have been revised or retracted."""

    @abstractmethod
    def records(self, ids: Sequence[str]) -> dict[str, bytes]:
        """Those of one request's records that are delivered."""

    def requests(self, label: str, ids: Sequence[str]) -> Iterator[Sequence[str]]:
        """The ids in as few parts as the service takes, with progress."""
        with progress.task(label, len(ids)) as advance:
            for start in range(0, len(ids), self.per_request):
                yield (part := ids[start : start + self.per_request])
                advance(len(part))


class PubMed(Catalogue):
    name, layout, per_request = "PubMed", pubmed.LAYOUT, pubmed.PER_REQUEST

    def __init__(self, eutils: Eutils) -> None:
        self._eutils = eutils

    def wordings(self, person: Person, years: Span) -> Iterator[Wording]:
        return pubmed.wordings(self._eutils, years, person)

    def newest(self, wording: Wording, most: int, since: date | None = None) -> Listing:
        found = self._eutils.search(wording.search, most, _from(since), sort="pub_date")
        return Listing(0, set()) if found.ignored else Listing(found.count, found.pmids)

    def best(self, query: str, years: Span, most: int, since: date | None = None) -> set[str]:
        term = pubmed.within(years, query)
        found = self._eutils.search(term, min(most, CEILING), _from(since), sort="relevance")
        pubmed.check_ignored(term, found)
        return set() if found.ignored else found.pmids  # what the rest finds is another subject

    def every(self, query: str, years: Span) -> set[str]:
        term = pubmed.within(years, query)
        if hits := self._eutils.search(term).count:
            check_size(self.name, hits)
        return set().union(*list_pmids(self._eutils, term, hits))

    def about(self, query: str, ids: Sequence[str]) -> set[str]:
        return self._eutils.search(f"({query}) AND ({_any_of(ids)})", len(ids)).pmids & {*ids}

    def changed(self, ids: Sequence[str], since: date) -> set[str]:
        found = self._eutils.search(_any_of(ids), len(ids), _from(since), datetype="mdat")
        return found.pmids & {*ids}

    def records(self, ids: Sequence[str]) -> dict[str, bytes]:
        arrived = self._eutils.records(ids)
        again = [pmid for pmid in ids if pmid not in arrived]  # a reply can be short unannounced
        return arrived | self._eutils.records(again) if again else arrived


class OpenAlex(Catalogue):
    """Its dates of entry and revision are for paying users, so a work's own date stands in."""

    name, layout, per_request = "OpenAlex", openalex.LAYOUT, PER_PAGE

    def __init__(self, works: Works) -> None:
        self._works = works

    def wordings(self, person: Person, years: Span) -> Iterator[Wording]:
        return openalex.wordings(years, person)

    def newest(self, wording: Wording, most: int, since: date | None = None) -> Listing:
        return self._first(wording.search, most, since, wording.most)

    def best(self, query: str, years: Span, most: int, since: date | None = None) -> set[str]:
        searches = openalex.topics_of(query, years)
        share = max(min(most, CEILING) // len(searches), 1)
        return set().union(*(self._first(search, share, since).ids for search in searches))

    def every(self, query: str, years: Span) -> set[str]:
        ids: set[str] = set()
        for search in openalex.topics_of(query, years):
            cursor, visited = FIRST_PAGE, set()
            while cursor and cursor not in visited:
                visited.add(cursor)
                page = self._works.page(search, cursor, ids_only=True)
                ids |= page.works.keys()
                cursor = page.next_cursor or "" if len(page.works) == PER_PAGE else ""
        return ids

    def about(self, query: str, ids: Sequence[str]) -> set[str]:
        searches = openalex.topics_of(query, None)
        return set().union(*(self._among(search, ids) for search in searches))

    def changed(self, ids: Sequence[str], since: date) -> set[str]:
        return self._among(search_of("is_retracted:true"), ids)

    def records(self, ids: Sequence[str]) -> dict[str, bytes]:
        works = self._works.page(search_of("ids.openalex:" + "|".join(ids))).works
        return {
            id_: openalex.as_record(self._works, id_, works[id_]) for id_ in ids if id_ in works
        }

    def _among(self, search: str, ids: Sequence[str]) -> set[str]:
        page = self._works.page(_filtered(search, "ids.openalex:" + "|".join(ids)), ids_only=True)
        return page.works.keys() & ids

    def _first(self, search: str, most: int, since: date | None, limit: int = 0) -> Listing:
        """With a `limit` the newest, unless there are more hits than that; else the best."""
        if since:
            search = _filtered(search, f"from_publication_date:{since - _YEAR}")
        ids: list[str] = []
        for number in count(1):
            page = self._works.ids(search, number, newest=bool(limit))
            ids += page.works
            if number * PER_PAGE >= min(page.count, most) or 0 < limit < page.count:
                break
        return Listing(page.count, set(ids[:most]))


@contextmanager
def connect(service: str) -> Iterator[Catalogue]:
    if str(service).lower() == "pubmed":
        with Eutils() as eutils:
            progress.note(pubmed.NCBI_NOTICE)
            yield PubMed(eutils)
    elif str(service).lower() == "openalex":
        with Works() as works:
            yield OpenAlex(works)
    else:
        raise CoscoutError(f"The service is pubmed or openalex, not {service!r}.")


def _from(day: date | None) -> tuple[date, date] | None:
    """A day early, since the service keeps another time zone."""
    return (day - timedelta(days=1), date.today() + _YEAR) if day else None


def _any_of(pmids: Sequence[str]) -> str:
    return " OR ".join(f"{pmid}[uid]" for pmid in pmids)


def _filtered(search: str, condition: str) -> str:
    options = dict(parse_qsl(search))
    conditions = filter(None, [options.get("filter"), condition])
    return urlencode(options | {"filter": ",".join(conditions)})
