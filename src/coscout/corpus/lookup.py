"""Finding people by id, ORCID, or a name as someone would type it."""

import polars as pl

from coscout import progress
from coscout.corpus.corpus import Corpus
from coscout.corpus.names import Fit
from coscout.errors import CoscoutError
from coscout.records import parse_orcid
from coscout.spelling import fold

LISTED = 12


class AmbiguousName(CoscoutError):
    """A name fits several people; `people` has their rows of `Corpus.people`."""

    def __init__(self, typed: str, people: pl.DataFrame) -> None:
        self.typed, self.people = typed, people
        lines = [f"  {_describe(person)}" for person in people.head(LISTED).iter_rows(named=True)]
        if len(people) > LISTED:
            lines.append(f"  and {len(people) - LISTED} more, which `coscout authors search` lists")
        heading = f"{typed!r} fits {len(people)} people. Give one of their ids instead:"
        super().__init__("\n".join([heading, *lines]))


def find_person(corpus: Corpus, typed: str, *, typos: bool = True) -> int:
    """The number of the one person meant. Hidden people are not found.

    What changes a project passes `typos=False`, so that it never acts on a guess.
    """
    people = _best(_matches(corpus, typed).filter(~pl.col("hidden")))
    if people.is_empty():
        raise CoscoutError(
            f"Nobody in this project matches {typed!r}. "
            "Try the family name alone, or search for its first letters."
        )
    if len(people) > 1:
        raise AmbiguousName(typed, people.drop("person", "fit"))
    person = people.row(0, named=True)
    if person["fit"] == Fit.TYPO:
        if not typos:
            raise CoscoutError(f"Nobody is called {typed!r}. The nearest is {_describe(person)}.")
        progress.note(f"Taking {typed!r} to mean {person['name']}.")
    return int(person["person"])


def search_people(corpus: Corpus, typed: str, top: int = 10) -> pl.DataFrame:
    """People whose name begins as typed, best first: `Corpus.people` with person and a title."""
    people = _matches(corpus, typed, begun=True).filter(~pl.col("hidden")).head(top).drop("fit")
    wrote = corpus.papers_of
    latest = wrote.indices[wrote.indptr[people["person"].to_numpy() + 1] - 1]
    return people.with_columns(recent_title=corpus.papers["title"].gather(latest))


def match_roster(corpus: Corpus, roster: pl.DataFrame) -> pl.DataFrame:
    """Add to a roster's rows `status`, `person` (null unless found) and `candidates`.

    The status is "found", "ambiguous", "not found" or "hidden". An id or a known ORCID decides;
    the organisation tells namesakes apart. A name that fits only with a typo is not found, and its
    near misses are the candidates.
    """
    schema = pl.Schema(
        {"status": pl.String(), "person": pl.UInt32(), "candidates": pl.List(pl.UInt32)}
    )
    rows = [_match_row(corpus, row) for row in roster.iter_rows(named=True)]
    return roster.hstack(pl.DataFrame(rows, schema=schema, orient="row"))


def _match_row(corpus: Corpus, row: dict[str, str | None]) -> tuple[str, int | None, list[int]]:
    people = _people(corpus, [])
    for key in (row["id"], row["orcid"]):
        if key and people.is_empty():
            people = _people(corpus, _identified(corpus, key))
            if key.isdecimal() and row["name"] and len(people):  # may be a row or staff number
                named = _matches(corpus, row["name"])["person"]
                people = people.filter(pl.col("person").is_in(named.implode()))
    if people.is_empty() and (name := row["name"] or row["written"]):
        people = _matches(corpus, name)
        if row["orcid"]:
            people = people.filter(pl.col("orcid").is_null())
        if row["organisation"] and len(people) > 1:
            people = _working_at(corpus, people, row["organisation"])
        people = _best(people)
    shown = people.filter(~pl.col("hidden"))["person"].to_list()
    if people.is_empty() or people["fit"][0] == Fit.TYPO:
        return "not found", None, shown
    if len(people) > 1:
        return "ambiguous", None, shown
    return ("found", shown[0], shown) if shown else ("hidden", None, [])


def _working_at(corpus: Corpus, people: pl.DataFrame, place: str) -> pl.DataFrame:
    """Those of `people` with an address at `place`; all of them if there is none."""
    theirs = corpus.affiliations.filter(pl.col("person").is_in(people["person"].implode()))
    there = [
        person
        for person, address in theirs.select("person", "address").unique().iter_rows()
        if names_place(place, address)
    ]
    return people.filter(pl.col("person").is_in(there)) if there else people


def names_place(typed: str, written: str) -> bool:
    """Whether each typed word is in `written`, in full or cut short ("Univ", "Cardiol")."""
    words = fold(written).split()
    wanted = [w for w in fold(typed).split() if w not in ("of", "the", "and", "for", "de", "at")]
    short = {"dept": "department", "ctr": "cent", "natl": "national"}
    words += [short[word] for word in words if word in short]
    wanted = [short.get(word, word) for word in wanted]

    def same(one: str, other: str) -> bool:
        shorter, longer = sorted((one, other), key=len)
        return one == other or (len(shorter) >= 3 and longer.startswith(shorter))

    return bool(wanted) and all(any(same(one, word) for word in words) for one in wanted)


def _matches(corpus: Corpus, typed: str, *, begun: bool = False) -> pl.DataFrame:
    if numbers := _identified(corpus, typed):
        return _people(corpus, numbers)
    if parse_orcid(typed):
        return _people(corpus, [])
    bylines = corpus.names.match(typed, begun=begun)
    person = corpus.authorships["person"].gather(bylines["authorship"])
    fits = bylines.with_columns(person).group_by("person").agg(pl.col("fit").min())
    people = fits.hstack(corpus.people[fits["person"]])
    return people.sort(
        "fit", "papers", "last_year", "person", descending=[False, True, True, False]
    )


def _identified(corpus: Corpus, key: str) -> list[int]:
    """The people with this id, former id or ORCID."""
    key = key.strip()
    if numbers := (corpus.ids["author_id"] == key).arg_true().to_list():
        return numbers
    if numbers := corpus.aliases.filter(alias=key)["person"].to_list():
        return numbers
    orcid = parse_orcid(key)
    return (corpus.people["orcid"] == orcid).arg_true().to_list() if orcid else []


def _people(corpus: Corpus, numbers: list[int]) -> pl.DataFrame:
    person = pl.Series("person", numbers, pl.UInt32)
    return person.to_frame().with_columns(fit=Fit.FULL).hstack(corpus.people[person])


def _best(people: pl.DataFrame) -> pl.DataFrame:
    return people.filter(pl.col("fit") == pl.col("fit").min())


def _describe(person: dict[str, object]) -> str:
    first, last, papers = person["first_year"], person["last_year"], person["papers"]
    return (
        f"{person['author_id']}  {person['name']} ({person['organisation'] or 'no address'}; "
        f"{papers} {'paper' if papers == 1 else 'papers'}, "
        f"{first if first == last else f'{first}-{last}'})"
    )
