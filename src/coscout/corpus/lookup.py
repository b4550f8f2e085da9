"""Finding people by id, ORCID, or a name as someone would type it."""

import re
from functools import cache
from typing import Any, NamedTuple

import numpy as np
import polars as pl

from coscout import progress
from coscout.corpus.corpus import Corpus
from coscout.errors import CoscoutError, Remedy
from coscout.names.compare import Fit
from coscout.names.parse import less_signature
from coscout.places.match import people_at
from coscout.records import parse_orcid
from coscout.records.entries import looks_like_name
from coscout.spelling import fold

LISTED = 12
_SPELLED_OUT = re.compile(r"(?!St\b|[A-Z]{2})\w\S+(?: \S+)* \w[^\sA-Z]\S*")  # not "UC Davis"
_MATCH = {
    "status": pl.String(),
    "person": pl.UInt32(),
    "candidates": pl.List(pl.UInt32),
    "loosely": pl.Boolean(),
}
_FITS = {"person": pl.UInt32(), "fit": pl.Int32()}

Row = dict[str, Any]


class AmbiguousName(CoscoutError):
    """A name fits several people; `people` has their rows of `Corpus.people`."""

    def __init__(self, typed: str, people: pl.DataFrame) -> None:
        self.typed, self.people = typed, people
        lines = [f"  {_describe(person)}" for person in people.head(LISTED).iter_rows(named=True)]
        heading = f"{typed!r} fits {len(people)} people. Give one of their ids instead:"
        if more := max(len(people) - LISTED, 0):
            lines.append(f"  and {more} more.")
        super().__init__("\n".join([heading, *lines]), Remedy.SEARCH if more else None)


def find_person(corpus: Corpus, typed: str, *, typos: bool = True) -> int:
    """The number of the one person meant. Hidden people are not found.

    What changes a project passes `typos=False`, so that it never acts on a guess.
    """
    typed = str(typed)
    people = _matches(corpus, typed).filter(pl.col("fit") == pl.col("fit").min(), ~pl.col("hidden"))
    if people.is_empty() or people["fit"][0] == Fit.FAR:
        hint = "Try the family name alone, or search for its first letters."
        if len(people):
            hint = (
                f"If the family name comes first, as in {people['name'][0]}, put a comma after it."
            )
        raise CoscoutError(f"Nobody in this project matches {typed!r}. {hint}")
    if len(people) > 1:
        raise AmbiguousName(typed, people.drop("person", "fit"))
    person = people.row(0, named=True)
    if person["fit"] == Fit.TYPO and not typos:
        raise CoscoutError(f"Nobody is called {typed!r}. The nearest is {_describe(person)}.")
    if person["fit"] != Fit.FULL:
        progress.note(f"Taking {typed!r} to mean {person['name']}.")
    return int(person["person"])


def search_people(corpus: Corpus, typed: str, top: int = 10) -> pl.DataFrame:
    """People whose name begins as typed, best first: `Corpus.people` with person and a title."""
    people = _matches(corpus, typed, begun=True).filter(~pl.col("hidden")).head(top).drop("fit")
    wrote = corpus.papers_of
    latest = wrote.indices[wrote.indptr[people["person"].to_numpy() + 1] - 1]
    return people.with_columns(recent_title=corpus.papers["title"].gather(latest))


def match_roster(corpus: Corpus, roster: pl.DataFrame, *, typos: bool = True) -> pl.DataFrame:
    """Add to a roster's rows `status`, `person` (null unless found), `candidates` and `loosely`.

    The status is "found", "ambiguous", "not found", "hidden", or "mismatched" where a name and an
    ORCID point to different people. An id or a known ORCID decides; the organisation tells
    namesakes apart. A name that fits only with a typo is not found, and with `typos` its near
    misses are the candidates. `loosely` marks those found by bylines that say less, such as
    initials. A row that proves to hold several people becomes a row for each.
    """
    matcher, rows = _Matcher(corpus, typos), []
    with progress.task("Finding the people on the list", len(roster)) as advance:
        for listed in roster.iter_rows(named=True):
            rows += [row | matcher.match(row)._asdict() for row in matcher.people_in(listed)]
            advance(1)
    return pl.DataFrame(rows, schema=pl.Schema({**roster.schema, **_MATCH}))


class _Match(NamedTuple):
    status: str
    person: int | None
    candidates: list[int]
    loosely: bool = False


class _Matcher:
    """Looks up the entries of one list, and no name twice."""

    def __init__(self, corpus: Corpus, typos: bool) -> None:
        self.corpus, self.typos = corpus, typos
        self.hidden = corpus.ids["hidden"].to_numpy()
        self.has_orcid = corpus.people["orcid"].is_not_null().to_numpy()
        self.papers = np.diff(corpus.papers_of.indptr)
        self.keys = {*corpus.ids["author_id"], *corpus.aliases["alias"]}
        self.fits = cache(self._fits)

    def _fits(self, name: str, typos: bool = False) -> dict[int, int]:
        if name in self.keys or parse_orcid(name):
            return dict.fromkeys(_identified(self.corpus, name), Fit.FULL)
        return _fits(self.corpus, name, typos=typos)

    def people_in(self, row: Row) -> list[Row]:
        """Only the corpus can tell "Ada Quill, Cy Dunn" from "García López, Ana María", and
        "Ada Quill - Cy Dunn" from "Ada Quill - Johns Hopkins".
        """

        def entry(name: str) -> Row:
            return row | {"written": name, "name": name, "orcid": None, "id": None}

        rows, found = [row], list[Row]()
        halves = [half.strip() for half in (row["name"] or "").split(",")]
        if len(halves) == 2 and all(map(looks_like_name, halves)) and not self._knows(row["name"]):
            rows = [*map(entry, halves)] if any(map(self._knows, halves)) else rows
        texts = re.split("([,;] ?| and | & )", row["organisation"] or "")
        for at in range(len(texts) - 1, -1, -2):  # from the end, as each place follows its person
            if _SPELLED_OUT.fullmatch(texts[at]) and Fit.FULL in self.fits(texts[at]).values():
                found.insert(
                    0, entry(texts[at]) | {"organisation": "".join(texts[at + 2 :]) or None}
                )
                del texts[max(at - 1, 0) :]
        return [one | {"organisation": "".join(texts) or None} for one in rows] + found

    def _knows(self, name: str) -> bool:
        return bool(_plausible(self.fits(name)))

    def match(self, row: Row) -> _Match:
        corpus, name, fits = self.corpus, row["name"], dict[int, int]()
        if (key := row["id"]) and (key in self.keys or parse_orcid(key)):
            fits = self.fits(key)
            if key.isdecimal() and name:  # may be a row or staff number
                fits = {person: fit for person, fit in fits.items() if person in self.fits(name)}
        if not fits and row["orcid"]:
            fits = self.fits(row["orcid"])
            if name and fits and not _might_be_called(corpus, list(fits), name):
                return self._open("mismatched", [*fits, *_closest(_plausible(self.fits(name)))])
        if not fits:
            name = name or row["written"]
            fits = _plausible(self.fits(name))
            if not fits:
                near = self.fits(name, self.typos)
                return self._open("not found", _closest(near))
            if row["orcid"]:
                free = {person: fit for person, fit in fits.items() if not self.has_orcid[person]}
                if not free:
                    return self._open("mismatched", _closest(fits))
                fits = free
            if row["organisation"] and len(fits) > 1:
                theirs = corpus.affiliations.filter(pl.col("person").is_in(list(fits)))
                fits = {p: fits[p] for p in people_at(row["organisation"], theirs)} or fits
        person, *others = people = _closest(fits)
        if others or self.hidden[person]:
            return self._open("ambiguous" if others else "hidden", people)
        return _Match("found", person, people, fits[person] != Fit.FULL)

    def _open(self, status: str, people: list[int]) -> _Match:
        """Nobody for certain. The candidates with most papers come first."""
        shown = (person for person in people if not self.hidden[person])
        return _Match(
            status, None, sorted(shown, key=lambda person: (-self.papers[person], person))
        )


def _plausible(fits: dict[int, int]) -> dict[int, int]:
    return {person: fit for person, fit in fits.items() if fit <= Fit.PART_VARIANT}


def _closest(fits: dict[int, int]) -> list[int]:
    best = min(fits.values(), default=None)
    return [person for person, fit in fits.items() if fit == best]


def _might_be_called(corpus: Corpus, people: list[int], name: str) -> bool:
    """Whether the name fits or shares a word with one of theirs: family names do change."""
    written = corpus.authorships.filter(pl.col("person").is_in(people))["name"].unique()
    words = {word for word in fold(name).split() if len(word) > 2}
    shares = not words.isdisjoint(fold(" ".join(written)).split())
    return shares or _matches(corpus, name)["person"].is_in(people).any()


def _fits(corpus: Corpus, typed: str, *, begun: bool = False, typos: bool = True) -> dict[int, int]:
    """The people whom a name may mean, each with their best fit."""
    persons = corpus.authorships["person"]
    bylines = corpus.names.match(less_signature(typed), persons, begun=begun, typos=typos)
    return dict(sorted(bylines.unique().rows(), reverse=True))


def _matches(corpus: Corpus, typed: str, *, begun: bool = False) -> pl.DataFrame:
    """The rows of `Corpus.people` that an id, ORCID or name may mean, best first."""
    fits: dict[int, int] = dict.fromkeys(_identified(corpus, typed), Fit.FULL)
    if not fits and not parse_orcid(typed):
        fits = _fits(corpus, typed, begun=begun)
    found = pl.DataFrame([list(fits), list(fits.values())], _FITS, orient="col")
    return found.hstack(corpus.people[found["person"]]).sort(
        "fit", "papers", "last_year", "person", descending=[False, True, True, False]
    )


def _identified(corpus: Corpus, key: str) -> list[int]:
    """The people with this id, former id or ORCID."""
    key = key.strip()
    if numbers := (corpus.ids["author_id"] == key).arg_true().to_list():
        return numbers
    if numbers := corpus.aliases.filter(alias=key)["person"].to_list():
        return numbers
    if not (orcid := parse_orcid(key)):
        return []
    numbers = (corpus.people["orcid"] == orcid).arg_true().to_list()
    # After a merge, a person may have a second ORCID on some of their papers.
    return numbers or corpus.authorships.filter(orcid=orcid)["person"].unique().sort().to_list()


def _describe(person: dict[str, object]) -> str:
    first, last, papers = person["first_year"], person["last_year"], person["papers"]
    return (
        f"{person['author_id']}  {person['name']} ({person['organisation'] or 'no address'}; "
        f"{papers} {'paper' if papers == 1 else 'papers'}, "
        f"{first if first == last else f'{first}-{last}'})"
    )
