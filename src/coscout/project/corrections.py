"""Turning requests about people into corrections about bylines, and listing those in words."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import polars as pl

from coscout.corpus import Corpus, find_person
from coscout.errors import CoscoutError, Remedy
from coscout.identity import Anchor, Correction, anchor, in_force, read_corrections
from coscout.identity.corrections.anchors import id_forms
from coscout.identity.corrections.trail import locate_sides
from coscout.project import organisations
from coscout.project.identities import stored_ids, stored_trail
from coscout.project.manifest import CORRECTIONS
from coscout.project.profiles import rows_of, ties
from coscout.project.snapshot import Snapshot

_LISTING = pl.Schema(
    {
        "number": pl.Int64(),
        "made": pl.Date(),
        "action": pl.String(),
        "description": pl.String(),
        "status": pl.String(),
        "author_ids": pl.List(pl.String),
    }
)
_WORDING = {
    "merge": "Merged {both}",
    "split": "Split {papers} off {other}",
    "separate": "{one} and {other} are different people",
    "join": "{1} counts as {0}",
    "part": "{1} does not belong to {0}",
    "hide": "Hid {name}",
    "dismiss": "Dismissed {other_name} as a partner for {name}",
}


@dataclass(frozen=True)
class Corrected:
    """`number` is what `undo` takes; `author_ids` are the people concerned, as they are now."""

    number: int
    description: str
    author_ids: tuple[str, ...]


def merge(snapshot: Snapshot, names: Sequence[str]) -> Correction:
    corpus = snapshot.corpus
    people = _distinct_people(corpus, names)
    rows = [rows_of(corpus, person) for person in people]
    if sum(_has_own_id(snapshot, theirs).any() for theirs in rows) > 1:
        raise CoscoutError(
            "These people have different ids in your files, and those are final. "
            "Give them one id there and build again."
        )
    papers = corpus.authorships["paper"].gather(pl.concat(rows))
    if len(shared := papers.filter(papers.is_duplicated())):
        raise CoscoutError(
            f"They are both authors of {corpus.papers['paper_id'][shared[0]]}, so they cannot be "
            "one person. If that paper is not theirs, split it off first."
        )
    return Correction("merge", _anchors(corpus, rows[0]), _anchors(corpus, pl.concat(rows[1:])))


def split(snapshot: Snapshot, name: str, papers: Sequence[str]) -> Correction:
    corpus = snapshot.corpus
    person = find_person(corpus, name, typos=False)
    rows, called = rows_of(corpus, person), corpus.people["name"][person]
    sources = corpus.papers["source_ids"].gather(corpus.authorships["paper"].gather(rows))
    known = {source: row for row, ids in zip(rows, sources, strict=True) for source in ids}
    known = {source.lower(): row for source, row in known.items()} | known
    leaving = {
        paper: next(
            (known[form] for form in (*id_forms(paper), paper.lower()) if form in known), None
        )
        for paper in papers
    }
    if strange := [paper for paper, row in leaving.items() if row is None]:
        raise CoscoutError(f"{strange[0]!r} is not a paper of {called}.", Remedy.PAPERS)
    leaves = rows.is_in(list(leaving.values())) if leaving else rows != rows
    if leaves.all() or not leaves.any():
        raise CoscoutError(f"Name some of the papers of {called} to split off, but not all.")
    if _has_own_id(snapshot, rows.filter(leaves)).any():
        raise CoscoutError(
            f"Your files give {called} an id on that paper, and it is final. "
            "Change it there and build again."
        )
    return Correction(
        "split", _anchors(corpus, rows.filter(leaves)), _anchors(corpus, rows.filter(~leaves))
    )


def about_people(snapshot: Snapshot, action: str, *names: str) -> Correction:
    """An entry about the whole of one person, or of two."""
    corpus = snapshot.corpus
    sides = [
        _anchors(corpus, rows_of(corpus, person)) for person in _distinct_people(corpus, names)
    ]
    return Correction(action, sides[0], sides[1] if len(sides) > 1 else ())


def undo(snapshot: Snapshot, number: int | None) -> Correction:
    earlier = read_corrections(snapshot.project / CORRECTIONS)
    standing = [correction.number for correction in in_force(earlier)]
    if not standing:
        raise CoscoutError("There is no correction to undo.")
    if number is not None and (type(number) is not int or number not in standing):
        raise CoscoutError(f"No correction in force has the number {number!r}.", Remedy.CORRECTIONS)
    return Correction("undo", undoes=number or standing[-1])


def list_corrections(
    corpus: Corpus, snapshot: Snapshot, corrections: Sequence[Correction]
) -> pl.DataFrame:
    """The corrections in words, with what has become of each. Undos show as a status.

    Only the bylines are taken from `corpus`, so it may be that of the snapshot before a correction.
    """
    author_ids = stored_ids(snapshot.part("people"))
    standing = {correction.number for correction in in_force(corrections)}
    entries = [correction for correction in corrections if correction.action != "undo"]
    sides = locate_sides(
        corpus.papers, corpus.authorships, entries, stored_trail(snapshot.part("people"))
    )
    rows = []
    for c, located in zip(entries, sides, strict=True):
        one, other = (list(dict.fromkeys(author_ids.gather(side))) for side in located)
        status = organisations.status(corpus, c) if c.organisations else _status(c, one, other)
        status = status if c.number in standing else "undone"
        rows.append(
            (c.number, c.made, c.action, _words(c), status, list(dict.fromkeys(one + other)))
        )
    return pl.DataFrame(rows, _LISTING, orient="row")


def _status(correction: Correction, one: list[str], other: list[str]) -> str:
    if not one or (correction.others and not other):
        return "waiting"
    if correction.action == "merge":
        return "applied" if len({*one, *other}) == 1 else "overruled"
    divided = correction.action in ("split", "separate")
    return "overruled" if divided and {*one} & {*other} else "applied"


def _words(correction: Correction) -> str:
    if correction.organisations:
        return _WORDING[correction.action].format(*correction.organisations)
    sides = correction.bylines, correction.others
    name, other_name = (
        Counter(a.name for a in side).most_common(1)[0][0] if side else "" for side in sides
    )
    papers, other_papers = (f"{len(side)} paper{'s' * (len(side) != 1)}" for side in sides)
    one, other = f"{name} ({papers})", f"{other_name} ({other_papers})"
    both = f"{one} with {other}" if correction.others else one
    return _WORDING[correction.action].format(
        one=one, other=other, both=both, name=name, other_name=other_name, papers=papers
    )


def _distinct_people(corpus: Corpus, names: Sequence[str]) -> list[int]:
    people = [find_person(corpus, name, typos=False) for name in names]
    if again := [
        name for name, person in zip(names, people, strict=True) if people.count(person) > 1
    ]:
        raise CoscoutError(f"{again[0]!r} and {again[-1]!r} are one person in this project.")
    return people


def _anchors(corpus: Corpus, rows: pl.Series) -> tuple[Anchor, ...]:
    return anchor(corpus.papers, corpus.authorships[rows])


def _has_own_id(snapshot: Snapshot, rows: pl.Series) -> pl.Series:
    return ties(snapshot)["tie"].gather(rows).eq_missing("your id")
