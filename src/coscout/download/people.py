"""Searching for the people on a roster without drowning in their namesakes."""

import re
from collections.abc import Callable, Iterable
from typing import NamedTuple

from anyascii import anyascii

from coscout import progress
from coscout.names.normalise import are_initials
from coscout.records import People

# The most hits that are taken for a family name with an initial, and for anything more exact.
FEW, MANY = 1000, 5000


class Person(NamedTuple):
    """A roster's entry. The name's parts are bare words, safe within any service's query."""

    written: str
    family: str
    given: str
    orcid: str | None
    organisation: str

    @property
    def first_name(self) -> str:
        """Empty where the roster has only initials."""
        first = self.given.partition(" ")[0]
        return first if len(first) > 1 else ""


class Wording(NamedTuple):
    """A search for a person, which will do if it has some hits and no more than `most`."""

    search: str
    most: int


def read_people(roster: People) -> list[Person]:
    from coscout.records import parse_name, read_members

    people = []
    for row in read_members(roster).iter_rows(named=True):
        family, given, _ = parse_name(row["name"] or "")
        if given and given.isalpha() and given.isupper() and are_initials(given, family.isupper()):
            given = " ".join(given)  # initials, as in "Smith JA" but not "LI, WEI"
        parts = _bare(family), _bare(given), row["orcid"], _bare(row["organisation"])
        people.append(Person(row["written"], *parts))
    return list(dict.fromkeys(people))


def choose_searches(
    people: list[Person],
    wordings: Callable[[Person], Iterable[Wording]],
    count: Callable[[Wording], int],
) -> dict[str, int]:
    """For each person the first wording that will do, with its hits. Notes name the exceptions."""
    searches: dict[str, int] = {}
    narrowed: list[str] = []
    common: list[str] = []
    unknown: list[str] = []
    with progress.task("Counting each person's papers", len(people)) as advance:
        for person in people:
            too_many = False
            for search, most in wordings(person):
                hits = count(Wording(search, most))
                if 0 < hits <= most:
                    searches[search] = hits
                    narrowed += [person.written] * too_many
                    break
                too_many |= hits > most
            else:
                (common if too_many else unknown).append(person.written)
            advance(1)
    for names, message in (
        (narrowed, "Searched more narrowly because of namesakes, so papers may be missed: {}."),
        (common, "Left out for having too many namesakes (add an ORCID or organisation): {}."),
        (unknown, "No papers found (check the spelling, or add an ORCID): {}."),
    ):
        if names:
            progress.note(message.format("; ".join(names)))
    return searches


def _bare(text: str | None) -> str:
    """Lower case also keeps AND, OR and NOT from acting as operators."""
    return " ".join(re.findall(r"[a-z0-9]+(?:['-][a-z0-9]+)*", anyascii(text or "").lower()))
