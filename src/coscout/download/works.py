"""OpenAlex's list of works, and single works for their whole bylines."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, TypeVar

import httpx
import orjson

from coscout.download.service import Provider, Refused, Service, TransientError

T = TypeVar("T")
Work = dict[str, Any]

OPENALEX = Provider(
    "OpenAlex", "https://api.openalex.org/", "COSCOUT_OPENALEX_URL", "OPENALEX_API_KEY"
)
PER_PAGE = 100  # also the most values in one filter, and the most authors that a list gives
FIRST_PAGE = "*"
FIELDS = (
    "id,doi,ids,title,publication_year,publication_date,type,is_retracted,primary_location,"
    "authorships,keywords,mesh,referenced_works,abstract_inverted_index"
)
RATE = 20
_ID = re.compile(r"https?://openalex\.org/(W\d+)")


@dataclass(frozen=True)
class Page:
    count: int
    works: dict[str, Work]  # by id, as "W123"
    next_cursor: str | None


class Works(Service):
    def __init__(self) -> None:
        super().__init__(OPENALEX, RATE)

    def count(self, search: str) -> int:
        return self._list(search, {"select": "id", "per_page": "1"}).count

    def page(self, search: str, cursor: str = FIRST_PAGE, *, ids_only: bool = False) -> Page:
        """A page of the works that pass the filter `search`."""
        select = "id" if ids_only else FIELDS
        return self._list(search, {"select": select, "per_page": str(PER_PAGE), "cursor": cursor})

    def with_all_authors(self, id_: str, work: Work) -> Work:
        """The work with its whole byline, or marked as cut if that cannot be had."""
        listed = work.get("authorships") or []
        if len(listed) != PER_PAGE and not work.get("is_authors_truncated"):
            return work
        self.rate = RATE
        whole = self._get(f"works/{id_}", {"select": "id,authorships"}, self._authorships)
        if len(whole) < len(listed):
            return work | {"is_authors_truncated": True}
        return work | {"authorships": whole, "is_authors_truncated": False}

    def _list(self, search: str, options: dict[str, str]) -> Page:
        is_intricate = len(re.findall(r"\b(?:AND|OR|NOT)\b", search)) > 5
        self.rate = (5 if self._key else 1) if is_intricate else RATE
        return self._get("works", {"filter": search} | options, self._page)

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
