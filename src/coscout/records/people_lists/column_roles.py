"""What the headings of a sheet of people say: who is in which columns, and on which side."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from coscout.spelling import fold

APPLICANT, REVIEWER = "applicant", "reviewer"


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


_SIDES = {
    APPLICANT: _words(
        """applicant pi investigator proposer collaborator personnel mentor supervisor team host
        antragsteller"""
    ),
    REVIEWER: _words(
        "reviewer referee assessor evaluator examiner rapporteur panel panelist panellist gutachter"
    ),
}
_PEOPLE = (_SIDES[APPLICANT] | _SIDES[REVIEWER]) - {"host", "panel", "team"} | _words(
    """author person people researcher member staff employee scientist expert participant candidate
    nominee lead leader"""
)
# Those who stand beside a row's main person.
_FURTHER = _words(
    "co other additional further collaborator personnel mentor supervisor partner team"
)
_QUALIFIERS = (_FURTHER | _SIDES[APPLICANT] | _SIDES[REVIEWER]) | _words(
    """name full display preferred of the and all list main principal chief key named senior first
    second third primary secondary external internal suggested proposed assigned academic faculty
    committee board project research"""
)
_WORK = "(?:load|proposals?|reviews?|applications?|assignments?|papers?)"
# A part of a person's entry, by how its heading ends once "name" is taken off.
_PARTS = {
    "family": r"family|last|sur|nach",
    "given": r"given|first|fore|vor|initial",
    "orcid": r"orcid(?: id| number)?",
    "id": r"(?:(?<=author )|(?<=person )|(?<=candidate )|^)id",
    "organisation": r"organi[sz]ation|institution|affiliation|university|employer|institute|"
    r"hospital|workplace|einrichtung",
    # The most proposals that a reviewer takes.
    "limit": rf"^(?:own |reviewer |{_WORK} )?(?:limit|capacity|quota|max(?:imum)?|load)"
    rf"(?: no| number)? ?{_WORK}?|^{_WORK} max(?:imum)? (?:no|number)",
}
_PAST = _words("previous former past prior phd degree funding")
# What a column holds that is no person, however much "Heart Failure" looks like one.
_THINGS = _words(
    """abstract address area call campus category centre center city country county department dept
    discipline division email expertise faculty field funder grade group interest job journal
    keyword location mail nationality position programme program project proposal rank region role
    scheme school section speciality specialty state status subject summary theme title topic town
    type unit knows covers paper panel"""
)
_GLUED = re.compile(
    rf"\b(co(?={'|'.join(sorted(_PEOPLE))})|\w+?(?=names?\b)|(?:author|person|orcid)(?=id\b))"
)
_KNOWN = _PEOPLE | _QUALIFIERS | _THINGS | {"initial", "affiliation", "institution", "orcid", "id"}


class Heading(NamedTuple):
    part: str  # "name", a key of `_PARTS`, "thing", or "" if the heading says nothing
    owner: frozenset[str]  # whose it is: "reviewer" and "2" in "Institution of reviewer 2"

    @property
    def side(self) -> str:
        sides = [side for side, words in _SIDES.items() if words & self.owner]
        return sides[-1] if sides else ""

    @property
    def is_further(self) -> bool:
        return bool(self.owner & _FURTHER)

    @property
    def is_plain(self) -> bool:
        """Whether all its words are known, so that it is no name such as "Ann Person"."""
        words = {word for word in self.owner if len(word) > 1 and not word.isdecimal()}
        return words <= _PEOPLE | _QUALIFIERS


@dataclass
class Person:
    """The columns of one person in each row, by part."""

    heading: Heading
    columns: dict[str, int] = field(default_factory=dict)


def parse_heading(text: str) -> Heading:
    text = re.sub(
        r"(?i:\bco[- ]is?|\bcois)(?![a-z])|\bCoI(?![a-z])", "co investigator ", text[:200]
    )
    text = _GLUED.sub(
        r"\1 ", re.sub(r"(\d+)(?:st|nd|rd|th)?", r" \1 ", fold(text.partition("(")[0]))
    )
    words = [
        word[:-1] if word[-1] == "s" and word[:-1] in _KNOWN else word for word in text.split()
    ]
    numbers = {word for word in words if word.isdecimal() or len(word) == 1}
    # The subject of "Name of reviewer" is as that of "Reviewer name".
    subject, _, whose = " ".join(word for word in words if word not in numbers).partition(" of ")
    phrase = f"{whose} {subject}".strip()
    stem = re.sub(r" ?\b(?:full )?name(?: and \w+)?$", "", phrase)
    for part, ending in _PARTS.items():
        if found := re.search(rf"\b(?:{ending})$", stem):
            owner = frozenset(stem[: found.start()].split()) | numbers
            return Heading("thing" if owner & _PAST else part, owner)
    last = stem.rpartition(" ")[2]
    owner = frozenset(stem.split()) | numbers
    if last in _PEOPLE or (phrase != stem and last in ("", "display", "preferred")):
        return Heading("name", owner)
    return Heading("thing" if last in _THINGS else "", owner)


def find_people(headings: Sequence[Heading]) -> list[Person]:
    """The people of a row, in order. A heading such as "Institution" goes to the likeliest one."""
    people: list[Person] = []
    for at, heading in enumerate(headings):
        if heading.part in ("name", "family", "given"):
            same = [person for person in people if person.heading.owner == heading.owner]
            if not same or heading.part in same[-1].columns:
                people.append(Person(heading))
                same = people
            same[-1].columns[heading.part] = at
    for person in [person for person in people if person.columns.keys() == {"given"}]:
        people.remove(person)  # as in "Applicant, First name"
        if owner := _owner(people, person.heading, person.columns["given"]):
            owner.columns |= person.columns
    parts = "orcid", "id", "organisation", "limit"
    details = [(at, heading) for at, heading in enumerate(headings) if heading.part in parts]
    for at, heading in sorted(details, key=lambda detail: not detail[1].owner & _PEOPLE):
        if owner := _owner(people, heading, at):
            owner.columns[heading.part] = at
        elif heading.part in ("orcid", "id") and (
            not people or heading.owner - {"author", "person"}
        ):
            people.append(Person(heading, {heading.part: at}))
    return people


def _owner(people: list[Person], heading: Heading, at: int) -> Person | None:
    """Whom the heading names, or else the main person before it, or else whoever is before it."""
    named = [p for p in people if heading.owner and p.heading.owner == heading.owner]
    if not named and (heading.is_further or "candidate" in heading.owner):
        return None
    fitting = named or [
        p for p in people if not heading.side or p.heading.side in ("", heading.side)
    ]
    before = [person for person in fitting if min(person.columns.values()) < at][::-1]
    main = [person for person in before if not person.heading.is_further]
    if heading.side:  # "Host organisation" is the main applicant's wherever it stands
        main += [person for person in fitting if not person.heading.is_further]
    likely = main[:1] + before[:1] or fitting[:1]
    return next((person for person in likely if heading.part not in person.columns), None)
