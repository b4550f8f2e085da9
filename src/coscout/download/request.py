"""What a user asks to have fetched, checked before anything is sent."""

import os
import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from datetime import date
from pathlib import Path

from coscout.download.ledger import Search
from coscout.download.people import Person, read_people
from coscout.errors import CoscoutError, whole_number
from coscout.files.origin import Origin
from coscout.records import People
from coscout.spelling import fold

Location = str | os.PathLike[str]
Years = tuple[int, int] | int

MAX_QUERY_CHARACTERS = 20_000
_TYPESET = str.maketrans("“”„‘’", '"""\'\'')  # as a word processor leaves them


@dataclass(frozen=True)
class Request:
    """The hits of `query` together with the papers of `people`, both within `years`."""

    query: str | None
    years: tuple[int, int] | None
    people: list[Person]

    @classmethod
    def checked(cls, query: str | None, years: Years | None, roster: People | None) -> "Request":
        return cls(
            None if query is None else _query(query),
            None if years is None else _years(years),
            [] if roster is None else read_people(roster),
        )

    def origin(self, service: str, listed: int) -> Origin:
        today = date.today().isoformat()
        return Origin(service, self.query, self.years, today, len(self.people), listed)

    def searches(self, found: Mapping[Person, bool]) -> list[Search]:
        """What an update repeats: the query, and a search for each person who was `found`."""
        people = [Search(None, person, self.years, whole=whole) for person, whole in found.items()]
        return [Search(self.query, None, self.years), *people] if self.query else people

    def folder(self, output: Location | None, prefix: str) -> Path:
        """`output`, or else a folder that is named after the query."""
        if output is None:
            words = fold(self.query or "")[:40].split() or ["papers"]
            output = "-".join([prefix, *words, *map(str, dict.fromkeys(self.years or ()))])
        if (folder := location(output)).is_file():
            raise CoscoutError(f"{folder} is a file. Name a folder for the download.")
        return folder


def location(path: Location) -> Path:
    if not isinstance(path, str | os.PathLike) or not str(path) or "\0" in str(path):
        raise CoscoutError(f"Give the path of a file or folder, not {path!r}.")
    return Path(path).expanduser()


def _query(query: str) -> str:
    if not isinstance(query, str) or not re.search(r"\w", query):
        raise CoscoutError('The query must be some words, such as "coronary artery disease".')
    if len(query) > MAX_QUERY_CHARACTERS:
        raise CoscoutError(f"The query has over {MAX_QUERY_CHARACTERS:,} characters. Split it.")
    query = " ".join(
        "".join(c if c.isprintable() else " " for c in query).translate(_TYPESET).split()
    )
    # Otherwise the years, which are joined to the query, could bind to only a part of it.
    if query.count('"') % 2 or not _brackets_match(re.sub(r'"[^"]*"', "", query)):
        raise CoscoutError(f"A bracket or a double quote lacks its partner in: {query}")
    return query


def _brackets_match(text: str) -> bool:
    depth = 0
    for character in text:
        depth += (character == "(") - (character == ")")
        if depth < 0:
            return False
    return depth == 0


def _years(years: Years) -> tuple[int, int]:
    span = list(years) if isinstance(years, Iterable) else [years, years]
    if len(span) == 2:
        first, last = (whole_number(year, "A year", 1500, 3000) for year in span)
        if first <= last:
            return first, last
    raise CoscoutError(f"Give a first and a last year, such as (2008, 2013), not {years!r}.")
