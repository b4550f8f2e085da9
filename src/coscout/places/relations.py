"""How two organisations belong together, as far as that makes their people colleagues."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

import polars as pl

from coscout.places.organisations import is_generic, organisation_key

PAIRS = pl.Schema(
    {"at": pl.String(), "other_at": pl.String(), "relation": pl.String(), "guessed": pl.Boolean()}
)
_LONGEST_NAME = 8  # words of an organisation that another's name may begin or end with
# By the way in which each of two is tied to a third, which may be itself: the relation in words.
_WORDS = {
    ("is", "is"): None,
    ("part", "is"): "{one} is part of {other}",
    ("became", "is"): "{one} is now {other}",
    ("related", "is"): "{one} is related to {other}",
    ("part", "part"): "{one} and {other} are both part of {third}",
    ("became", "became"): "{one} and {other} are now {third}",
    ("part", "became"): "{one} is part of {third}, which {other} is now",
    ("related", "became"): "{one} is related to {third}, which {other} is now",
}

Record = Mapping[str, Any]


class Relations:
    """The registry's relations between institutions. None passes through an umbrella."""

    def __init__(self, registered: pl.DataFrame) -> None:
        self._records = {row["ror"]: row for row in registered.iter_rows(named=True)}
        self._units: dict[str, list[Record]] = defaultdict(list)
        for record in self._records.values():
            self._units[record["institution"]].append(record)

    def name(self, ror: str) -> str:
        return str(self._records[ror]["organisation"])

    def is_umbrella(self, ror: str) -> bool:
        return bool(self._records[ror]["umbrella"])

    def above(self, ror: str, *, umbrellas: bool = False) -> dict[str, str]:
        """The institutions that this one is "part" of, or that it "became", however far up."""
        found, waiting = {ror: "is"}, [ror]
        while waiting:
            record = self._records[waiting.pop()]
            for column, way in (("successors", "became"), ("parents", "part")):
                for other in self._institutions(record[column], umbrellas):
                    if other not in found:
                        found[other] = "part" if found[record["ror"]] == "part" else way
                        waiting.append(other)
        del found[ror]
        return found

    def ties(self, ror: str) -> dict[str, str]:
        """By institution, how this one is tied to it: "is", "part", "became" or "related"."""
        own = self._records[ror]
        if own["umbrella"]:
            return {ror: "is"}
        listed = (other for unit in self._units[ror] for other in unit["related"])
        # Between two universities, "related" marks an alliance.
        related = {
            other: "related"
            for other in self._institutions(listed, False)
            if {own["kind"], self._records[other]["kind"]} != {"education"}
        }
        return related | self.above(ror) | {ror: "is"}

    def _institutions(self, ids: Iterable[str], umbrellas: bool) -> Iterator[str]:
        for ror in ids:
            owner = self._records[ror]["institution"] if ror in self._records else None
            if owner and (umbrellas or not self._records[owner]["umbrella"]):
                yield owner


def related_pairs(
    ours: Iterable[str],
    theirs: Iterable[str],
    ids: Mapping[str, list[str]],
    relations: Relations,
    known: Iterable[str],
) -> pl.DataFrame:
    """(at, other_at, relation, guessed) for each of `ours` and of `theirs` that belong together.

    `ids` has the institutions that a name stands for. The relation is null for one organisation.
    A pair is `guessed` if it rests on an unregistered name that begins or ends with one of the
    `known`: "Varnholt Institute of Neurology" may belong to Varnholt.
    """
    sides = sorted(set(ours)), sorted(set(theirs))
    by_key = {organisation_key(name): name for name in (*sides[0], *sides[1], *known)}
    by_key = {
        key: name
        for key, name in by_key.items()
        if not any(map(relations.is_umbrella, ids.get(name, ())))
    }
    holders: dict[str, list[tuple[str, str]]] = defaultdict(list)

    def ties(name: str) -> dict[str, str]:
        found = {}
        if not ids.get(name):
            found = {key: "guess" for key in _ends(name) if key in by_key and not is_generic(key)}
            for key in list(found):
                found |= dict.fromkeys(ids.get(by_key[key], ()), "guess")
            return found | {organisation_key(name): "is"}
        for ror in ids[name]:
            found |= relations.ties(ror)
        # An address without a place leaves a name open that several records bear.
        bare = organisation_key(re.sub(r" \([^()]*\)$", "", name))
        return found | {bare: "bears"} | dict.fromkeys(ids[name], "is")

    for other in sides[1]:
        for third, way in ties(other).items():
            holders[third].append((other, way))
    rows: list[tuple[int, str, str, str | None, bool]] = []
    for one in sides[0]:
        for third, way in ties(one).items():
            for other, other_way in holders[third]:
                ways = way, other_way
                if ("guess" in ways and "related" not in ways) or {*ways} == {"bears", "is"}:
                    rows.append((2 * len(_WORDS), one, other, None, True))
                for (a, b), key in (((one, other), ways), ((other, one), ways[::-1])):
                    if key in _WORDS:
                        words = _WORDS[key]
                        told = words and words.format(one=a, other=b, third=relations.name(third))
                        rows.append(
                            (2 * list(_WORDS).index(key) + (a != one), one, other, told, False)
                        )
                        break
    pairs = pl.DataFrame(rows, {"distance": pl.Int64(), **PAIRS}, orient="row")
    pairs = pairs.sort("distance", "at", "other_at", "relation")
    return pairs.unique(["at", "other_at"], keep="first", maintain_order=True).drop("distance")


def _ends(name: str) -> Iterator[str]:
    for words in (part.split() for part in re.split(r"[,;/-]| and ", name)):
        for count in range(1, min(len(words), _LONGEST_NAME) + 1):
            yield from map(organisation_key, (" ".join(words[:count]), " ".join(words[-count:])))
