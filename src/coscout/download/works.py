"""OpenAlex's list of works, and single works for their whole bylines.

Only a caller with a key may follow a cursor. Others ask for pages by number, and at the deepest
page begin again from the date that it has reached. Either kind of position is called a cursor here.
"""

import re
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, TypeVar
from urllib.parse import parse_qsl, urlencode

import httpx
import orjson

from coscout import progress
from coscout.download.service import Provider, Refused, Service, TransientError
from coscout.errors import CoscoutError

T = TypeVar("T")
Work = dict[str, Any]

OPENALEX = Provider(
    "OpenAlex",
    "https://api.openalex.org/",
    "COSCOUT_OPENALEX_URL",
    "OPENALEX_API_KEY",
    "https://openalex.org/settings/api-key",
)
PER_PAGE = 100  # also the most values in one filter, and the most authors that a list gives
FIRST_PAGE = "*"
FIELDS = (
    "id,doi,ids,title,publication_year,publication_date,type,is_retracted,cited_by_count,"
    "primary_location,authorships,keywords,mesh,referenced_works,abstract_inverted_index"
)
DEEPEST_PAGE = 100  # that a page number reaches
# Requests a second, without a key and with one.
RATES, INTRICATE_RATES = (10, 20), (1, 2)
NEW_ACCOUNT_RATE = 100 / 300  # of searches
_NUMBERED = re.compile(r"page (\d+)(?: from (\S+))?")
_KINDS = {"stemmed": "", "exact": ".exact"}
_ID = re.compile(r"https?://openalex\.org/(W\d+)")


@dataclass(frozen=True)
class Page:
    count: int
    works: dict[str, Work]  # by id, as "W123"
    next_cursor: str | None
    is_part: bool = False  # `count` is only of the works from some date on


def search_of(*filters: str, **searches: str) -> str:
    """A search as the query of an address, by which the journal also knows it."""
    named = {"filter": ",".join(filter(None, filters))}
    named |= {f"search.title_and_abstract{_KINDS[kind]}": text for kind, text in searches.items()}
    return urlencode({name: value for name, value in named.items() if value})


class Works(Service):
    def __init__(self) -> None:
        super().__init__(OPENALEX, RATES[0])
        self._is_new_account = False

    def count(self, search: str) -> int:
        return self._list(dict(parse_qsl(search)) | {"select": "id", "per_page": "1"}).count

    def page(self, search: str, cursor: str = FIRST_PAGE, *, ids_only: bool = False) -> Page:
        """A page of a search, in an order that new citations do not change."""
        options = dict(parse_qsl(search)) | {"sort": "publication_date", "per_page": str(PER_PAGE)}
        options["select"] = "id,publication_date" if ids_only else FIELDS
        if numbered := _NUMBERED.fullmatch(cursor):
            return self._numbered(options, int(numbered[1]), numbered[2])
        if self._key:
            return self._list(options | {"cursor": cursor})
        if cursor != FIRST_PAGE:
            raise Refused(f"OpenAlex takes no cursor without a key. {OPENALEX.key_advice}")
        return self._numbered(options, 1, None)

    def ids(self, search: str, number: int, *, newest: bool) -> Page:
        """A page of ids by its number: the `newest` first, or else the best matches."""
        options = {"select": "id", "per_page": str(PER_PAGE), "page": str(number)}
        order = {"sort": "publication_date:desc"} if newest else {}
        return self._list(dict(parse_qsl(search)) | options | order)

    def _numbered(self, options: dict[str, str], number: int, since: str | None) -> Page:
        if number > DEEPEST_PAGE and self._key:
            raise Refused("OpenAlex has no such page.")  # the walk begins anew, by cursor
        if number > DEEPEST_PAGE:
            raise CoscoutError(
                f"Without a key OpenAlex lists no more works of {since}. {OPENALEX.key_advice}"
            )
        if since:
            filters = options.get("filter"), f"from_publication_date:{since}"
            options["filter"] = ",".join(filter(None, filters))
        page = self._list(options | {"page": str(number)})
        reached = max((w.get("publication_date") or "" for w in page.works.values()), default="")
        following = f"page {number + 1}" + (f" from {since}" if since else "")
        if number == DEEPEST_PAGE and reached > (since or ""):
            following = f"page 1 from {reached}"
        goes_on = number * PER_PAGE < page.count
        return Page(page.count, page.works, following if goes_on else None, is_part=bool(since))

    def with_all_authors(self, id_: str, work: Work) -> Work:
        """The work with its whole byline, or marked as cut if that cannot be had."""
        listed = work.get("authorships") or []
        if len(listed) != PER_PAGE and not work.get("is_authors_truncated"):
            return work
        self.rate = RATES[bool(self._key)]
        whole = self._get(f"works/{id_}", {"select": "id,authorships"}, self._authorships)
        if len(whole) < len(listed):
            return work | {"is_authors_truncated": True}
        return work | {"authorships": whole, "is_authors_truncated": False}

    def _list(self, options: dict[str, str]) -> Page:
        searched = " ".join(text for name, text in options.items() if "search" in name + text)
        is_intricate = len(re.findall(r"\b(?:AND|OR|NOT)\b", searched)) > 5
        self.rate = (INTRICATE_RATES if is_intricate else RATES)[bool(self._key)]
        if searched and self._is_new_account:
            self.rate = NEW_ACCOUNT_RATE
        return self._get("works", options, self._page)

    def slow_down(self, said: str) -> None:
        if "new account" in said.lower() and not self._is_new_account:
            self._is_new_account, self.rate = True, NEW_ACCOUNT_RATE
            progress.note("OpenAlex allows a new account 100 searches in five minutes at first.")

    def _get(self, path: str, options: dict[str, str], read: Callable[[httpx.Response], T]) -> T:
        # As a header the key stays out of logged addresses, and out of a redirect to another host.
        headers = {"Authorization": f"Bearer {self._key}"} if self._key else {}
        return self.ask(
            lambda client: client.get(path, params=options, headers=headers, follow_redirects=True),
            read,
        )

    def _page(self, response: httpx.Response) -> Page:
        match self._body(response):
            case {"meta": {"count": int(count)} as meta, "results": list(results)}:
                return Page(count, {_id(work): work for work in results}, meta.get("next_cursor"))
        raise TransientError("a reply without results")

    def _authorships(self, response: httpx.Response) -> list[Any]:
        if response.status_code == httpx.codes.NOT_FOUND:  # merged or deleted since it was listed
            return []
        match self._body(response):
            case {"authorships": list(authorships)}:
                return authorships
        raise TransientError("a reply without authors")

    def _body(self, response: httpx.Response) -> dict[str, Any]:
        try:
            body = orjson.loads(response.content)
        except orjson.JSONDecodeError:
            body = None
        if not isinstance(body, dict):
            body = {"error": f"a cut-off or foreign reply under HTTP {response.status_code}"}
        complaint = str(body.get("message") or body.get("error") or response.reason_phrase)
        if response.is_client_error and response.status_code != httpx.codes.REQUEST_TIMEOUT:
            raise Refused(f"OpenAlex refuses the request ({self.quote(complaint)}). Correct it.")
        if "error" in body or not response.is_success:
            raise TransientError(complaint)
        return body


def _id(work: object) -> str:
    if isinstance(work, dict) and (found := _ID.fullmatch(str(work.get("id")))):
        return found[1]
    raise TransientError("a work without an id")
