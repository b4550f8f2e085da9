"""Searching for the people on a roster without drowning in their namesakes."""

import re
from collections.abc import Callable, Iterable
from typing import NamedTuple, Self

from anyascii import anyascii

from coscout import progress
from coscout.names.normalise import are_initials
from coscout.names.readings import is_common
from coscout.records import People, parse_name, parse_orcid, read_members

# The most hits that are taken for a family name with an initial, and for anything more exact.
FEW, MANY = 1000, 5000
SPARING = 300  # the `breadth` under a budget
CROWDED = 150  # under a budget, the most for a full name whose family name millions bear


class Person(NamedTuple):
    """A roster's entry. The name's parts are bare words, safe within any service's query."""

    written: str
    family: str
    given: str
    orcid: str | None
    organisation: str
    breadth: int = FEW  # the most hits that are taken for the family name with an initial
    openalex_id: str | None = None

    @classmethod
    def named(cls, written: str, name: str, orcid: str | None, organisation: str | None) -> Self:
        if bare_orcid := parse_orcid(name):
            name, orcid = "", bare_orcid
        family, given, _ = parse_name(name)
        if given and given.isalpha() and given.isupper() and are_initials(given, family.isupper()):
            given = " ".join(given)  # initials, as in "Smith JA" but not "LI, WEI"
        return cls(written, _bare(family), _bare(given), orcid, _bare(organisation))

    @property
    def first_name(self) -> str:
        """Empty where the roster has only initials."""
        first = self.given.partition(" ")[0]
        return first if len(first) > 1 else ""


class Wording(NamedTuple):
    """A search for a person, which will do if it has some hits and no more than `most`."""

    search: str
    most: int
    whole: bool = True  # it finds their papers wherever they worked, and with or without an ORCID


class Chosen(NamedTuple):
    searches: dict[str, int]  # with their hits
    people: dict[Person, bool]  # those who were found, and whether their search is `whole`


def by_name(person: Person, initial: str, full: str, placed: str) -> list[Wording]:
    """Which of a service's three searches for a name to try, from the broadest.

    With less than the usual `breadth`, a budget is at stake, and namesakes must not spend it.
    """
    if not person.family:
        return []
    there = [Wording(placed, MANY, whole=False)] if person.organisation else []
    broad = [Wording(initial, person.breadth)] if person.breadth and initial != full else []
    if person.breadth == FEW or not there:
        return [*broad, Wording(full, MANY), *there]
    most = CROWDED if is_common(person.family.replace(" ", "")) else FEW
    return [*broad, Wording(full, most), *there]


def read_people(roster: People) -> list[Person]:
    rows = read_members(roster).select("written", "name", "orcid", "organisation").iter_rows()
    people = (Person.named(written, name or "", *rest) for written, name, *rest in rows)
    return list(dict.fromkeys(people))


def choose_searches(
    people: list[Person],
    wordings: Callable[[Person], Iterable[Wording]],
    count: Callable[[Wording], int],
) -> Chosen:
    """For each person the first wording that will do, with its hits. Notes name the exceptions."""
    chosen = Chosen({}, {})
    narrowed: list[str] = []
    common: list[str] = []
    unknown: list[str] = []
    with progress.task("Searching for each person's papers", len(people)) as advance:
        for person in people:
            too_many = False
            for wording in wordings(person):
                hits = count(wording)
                if 0 < hits <= wording.most:
                    chosen.searches[wording.search], chosen.people[person] = hits, wording.whole
                    narrowed += [person.written] * too_many
                    break
                too_many |= hits > wording.most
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
    return chosen


def _bare(text: str | None) -> str:
    """Lower case also keeps AND, OR and NOT from acting as operators."""
    return " ".join(re.findall(r"[a-z0-9]+(?:['-][a-z0-9]+)*", anyascii(text or "").lower()))
