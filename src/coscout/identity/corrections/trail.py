"""Following a correction's people after the papers that it names have been taken out.

The trail holds, for each side of each correction, the other bylines that its person has had.
"""

import hashlib
import json
from collections.abc import Sequence

import numpy as np
import polars as pl

from coscout import progress
from coscout.arrays import Int64s
from coscout.identity.corrections.anchors import Anchor, anchor, locate
from coscout.identity.corrections.file import Correction
from coscout.records import Records

Trail = dict[str, tuple[Anchor, ...]]
Sides = tuple[Int64s, Int64s]


def locate_sides(
    papers: pl.DataFrame, authorships: pl.DataFrame, corrections: Sequence[Correction], trail: Trail
) -> list[Sides]:
    """The rows that each correction is about. A side that has lost a byline takes its trail."""
    keyed = [_keyed_sides(correction) for correction in corrections]
    named = [one for sides in keyed for key, side in sides for one in side + trail.get(key, ())]
    found = locate(papers, authorships, named)

    def rows(key: str, side: tuple[Anchor, ...]) -> Int64s:
        if any(found.get(one) is None for one in side):
            side += trail.get(key, ())
        return np.unique(np.array([found[a] for a in side if found.get(a) is not None], np.int64))

    return [(rows(*one), rows(*other)) for one, other in keyed]


def extend_trail(
    records: Records, corrections: Sequence[Correction], concerned: Sequence[Sides], trail: Trail
) -> Trail:
    """The trail for the next settling, given all bylines of the people `concerned` by each side."""
    named = [one for c in corrections for one in c.bylines + c.others]
    earlier = [one for side in trail.values() for one in side]
    found = locate(records.papers, records.authorships, named + earlier)
    extended = {}
    for correction, sides in zip(corrections, concerned, strict=True):
        known = {found.get(one) for one in correction.bylines + correction.others}
        for (key, _), rows in zip(_keyed_sides(correction), sides, strict=True):
            extended[key] = tuple(one for one in trail.get(key, ()) if one not in found)
            if others := [row for row in rows.tolist() if row not in known]:
                extended[key] += anchor(records.papers, records.authorships[others])
    return {key: side for key, side in extended.items() if side}


def note_unplaced(records: Records, corrections: Sequence[Correction], sides: list[Sides]) -> None:
    """Name each correction that finds nobody, and each byline that its paper does not have."""
    named = [one for c in corrections for one in c.bylines + c.others]
    found = locate(records.papers, records.authorships, named)
    for c, located in zip(corrections, sides, strict=True):
        for side, rows in zip((c.bylines, c.others), located, strict=True):
            if wrong := [one for one in side if found.get(one, 0) is None]:
                progress.note(
                    f"Correction {c.number} names {wrong[0].name!r} on paper {wrong[0].paper[0]}, "
                    "which has no such author. That byline is left as it is."
                )
            elif side and not len(rows):
                progress.note(
                    f"Correction {c.number} ({c.action}) waits: the project has no paper "
                    f"{side[0].paper[0]} by {side[0].name}."
                )


def trail_to_json(trail: Trail) -> str:
    return json.dumps({key: [[a.paper, a.position, a.name] for a in trail[key]] for key in trail})


def trail_from_json(text: str) -> Trail:
    return {
        key: tuple(Anchor(tuple(paper), position, name) for paper, position, name in side)
        for key, side in json.loads(text).items()
    }


def _keyed_sides(correction: Correction) -> list[tuple[str, tuple[Anchor, ...]]]:
    """Keys derive from content, since a number may be edited or pass to another entry."""
    sides = correction.bylines, correction.others
    content = [[(one.paper, one.position, one.name) for one in side] for side in sides]
    digest = hashlib.sha256(json.dumps([correction.action, content]).encode()).hexdigest()[:16]
    return [(f"{digest}-{place}", side) for place, side in enumerate(sides)]
