"""The layout of the picture of a person's network.

Co-authors stand on an arc to the person's left and suggestions on one to the right, each on a line
of its own. So no two names can overlap, however large or dense the network is.
"""

import math
from collections.abc import Collection
from dataclasses import dataclass, replace
from typing import Any

from coscout import Circle

WIDTH = 420
LINE = 23  # the least height of a name's line
WIDEST_LINE = 46
REACH = 92  # from the centre to the middle of an arc


@dataclass(frozen=True)
class Dot:
    person: dict[str, Any]
    x: float
    y: float
    radius: float


@dataclass(frozen=True)
class Line:
    a: str
    b: str
    # own, suggested, introduction, introduction far (with further people in between), or
    # other (shown only when traced)
    kind: str
    path: str
    width: float


@dataclass(frozen=True)
class Layout:
    """Coordinates count from the centre."""

    box: str
    dots: list[Dot]
    lines: list[Line]


def draw(circle: Circle, introductions: Collection[tuple[str, str]] = ()) -> Layout:
    """`introductions` are the links from a co-author to a suggestion that always show."""
    people, links = circle.people.to_dicts(), circle.links.rows()
    left = _order_by_group([p for p in people if p["role"] == "coauthor"], links)
    if circle.others:
        left.append({"author_id": "", "role": "rest", "papers": 0, "count": circle.others})
    right = [person for person in people if person["role"] == "suggested"]
    height = max(LINE * len(left), LINE * len(right), 6 * LINE)
    most = max((person["papers"] for person in left), default=1)
    centre = Dot(people[0], 0, 0, 21)
    dots = [centre, *_arc(left, -1, height, most), *_arc(right, 1, height, most)]
    by_id = {dot.person["author_id"]: dot for dot in dots}
    direct = {(a, b): papers / max(most, papers) for a, b, papers in links}
    lines = [
        _line(by_id[a], by_id[b], strength)
        for (a, b), strength in direct.items()
        if (a, b) not in introductions
    ]
    for a, b in introductions:
        if a in by_id:
            kind = "introduction" if (a, b) in direct else "introduction far"
            lines.append(replace(_line(by_id[a], by_id[b], 0), kind=kind))
    lines += [_line(centre, dot, 0) for dot in dots if dot.person["role"] in ("suggested", "rest")]
    return Layout(f"{-WIDTH / 2} {-height / 2} {WIDTH} {height}", dots, lines)


def _order_by_group(
    coauthors: list[dict[str, Any]], links: list[tuple[str, str, int]]
) -> list[dict[str, Any]]:
    """Each is followed by their closest co-author among the rest, so groups stay together."""
    joint = {frozenset((a, b)): papers for a, b, papers in links}
    waiting = sorted(coauthors, key=lambda person: -person["papers"])
    ordered = waiting[:1]
    for _ in waiting[1:]:
        last = ordered[-1]["author_id"]
        rest = (person for person in waiting if person not in ordered)
        ordered.append(max(rest, key=lambda p: joint.get(frozenset((last, p["author_id"])), 0)))
    return ordered


def _arc(people: list[dict[str, Any]], side: int, height: float, most: int) -> list[Dot]:
    line = min(height / max(len(people), 1), WIDEST_LINE)
    dots = []
    for place, person in enumerate(people):
        y = (place - (len(people) - 1) / 2) * line
        x = side * REACH * math.sqrt(1 - (1.7 * y / height) ** 2)
        radius = 4.5 + 4.5 * math.sqrt(person["papers"] / max(most, 3)) if person["papers"] else 6.5
        dots.append(Dot(person, round(x, 1), round(y, 1), round(radius, 1)))
    return dots


def _line(one: Dot, other: Dot, strength: float) -> Line:
    roles = one.person["role"], other.person["role"]
    if roles[0] == "self":
        kind = "suggested" if roles[1] == "suggested" else "own"
        bend = other.x / 2, other.y * 0.85
    elif roles[0] == roles[1]:
        inwards = max(1 - abs(one.y - other.y) / 130, 0.1)
        kind, bend = "other", (inwards * (one.x + other.x) / 2, (one.y + other.y) / 2)
    else:
        kind, bend = "other", (0, (one.y + other.y) / 2)
    path = f"M{one.x},{one.y} Q{bend[0]:.1f},{bend[1]:.1f} {other.x},{other.y}"
    width = round(1.2 + 2.5 * strength, 1) if kind == "own" else 1.2
    return Line(one.person["author_id"], other.person["author_id"], kind, path, width)
