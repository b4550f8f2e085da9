"""Finding one person by id, ORCID, or a name as someone would type it."""

import heapq

import polars as pl

from coscout import progress
from coscout.corpus.candidates import (
    Bearers,
    closest,
    decide,
    describe,
    named,
    needs_support,
    weight,
)
from coscout.corpus.corpus import Corpus
from coscout.errors import CoscoutError, Remedy
from coscout.names.compare import Fit

LISTED = 12


class AmbiguousName(CoscoutError):
    """A name does not settle who is meant; `people` has the candidates' rows, likeliest first."""

    def __init__(self, typed: str, people: pl.DataFrame) -> None:
        self.typed, self.people = typed, people
        first = people.head(LISTED)
        lines = [
            f"  {id_}  {told}"
            for id_, told in zip(first["author_id"], describe(first), strict=True)
        ]
        heading = f"{typed!r} fits {len(people)} people. Give one of their ids instead:"
        if len(people) == 1:
            heading = f"Nobody is called exactly {typed!r}. If this person is meant, give the id:"
        if more := max(len(people) - LISTED, 0):
            lines.append(f"  and {more} more.")
        super().__init__("\n".join([heading, *lines]), Remedy.SEARCH if more else None)


def find_person(corpus: Corpus, typed: str, *, typos: bool = True) -> int:
    """The number of the one person meant. Hidden people are not found.

    What changes a project passes `typos=False`: it takes no typo, and nobody for their many papers.
    """
    typed = str(typed)
    bearers = closest(named(corpus, typed, typos=True))
    best = min((bearer.fit for bearer in bearers.values()), default=Fit.FAR)
    if not typos:
        bearers = {person: bearer for person, bearer in bearers.items() if bearer.fit == best}
    person, shares = decide(corpus, bearers)
    people = corpus.people[list(shares)].filter(hidden=False)
    if people.is_empty() or best >= Fit.FAR or (person is not None and not corpus.visible[person]):
        hint = "Try the family name alone, or search for its first letters."
        if len(people) and best >= Fit.FAR:
            hint = (
                f"If the family name comes first, as in {people['name'][0]}, put a comma after it."
            )
        raise CoscoutError(f"Nobody in this project matches {typed!r}. {hint}")
    if person is None or (len(people) > 1 and not typos):
        raise AmbiguousName(typed, people)
    bearer = bearers[person]
    if needs_support(bearer._replace(fit=bearer.fit & ~Fit.TYPO) if typos else bearer):
        raise AmbiguousName(typed, people)
    if len(people) > 1:
        others = "1 other" if len(people) == 2 else f"{len(people) - 1:,} others"
        split = not shares.keys().isdisjoint(corpus.duplicates.get(person, ()))
        rest = "and this person may be listed twice" if split else "far less likely"
        progress.note(
            f"Taking {typed!r} to mean {describe(people.head(1))[0]}. "
            f"It also fits {others}, {rest}."
        )
    elif bearer.fit:
        progress.note(f"Taking {typed!r} to mean {people['name'][0]}.")
    return person


def search_people(corpus: Corpus, typed: str, top: int = 10) -> pl.DataFrame:
    """People whose name begins as typed, best first: `Corpus.people` with person and a title."""
    return people_shown(corpus, _best(corpus, named(corpus, typed, begun=True, typos=True), top))


def people_shown(corpus: Corpus, people: list[int] | pl.Series) -> pl.DataFrame:
    """Their rows of `Corpus.people`, with `person` and the `recent_title` of their latest paper."""
    numbers, wrote = pl.Series("person", people, pl.UInt32), corpus.papers_of
    latest = wrote.indices[wrote.indptr[numbers.to_numpy() + 1] - 1]
    shown = numbers.to_frame().hstack(corpus.people[numbers])
    return shown.with_columns(recent_title=corpus.papers["title"].gather(latest))


def _best(corpus: Corpus, bearers: Bearers, top: int) -> list[int]:
    visible, bearers = corpus.visible, closest(bearers)

    def order(person: int) -> tuple[int, float, int]:
        return bearers[person].fit // Fit.BEGUN, -weight(bearers[person]), person

    return heapq.nsmallest(top, (person for person in bearers if visible[person]), key=order)
