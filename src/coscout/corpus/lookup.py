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
    typed = str(typed)
    people = _best(_matches(corpus, typed)).filter(~pl.col("hidden"))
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


def match_roster(corpus: Corpus, roster: pl.DataFrame) -> pl.DataFrame:
    """Add to a roster's rows `status`, `person` (null unless found), `candidates` and `loosely`.

    The status is "found", "ambiguous", "not found", "hidden", or "mismatched" where a name and an
    ORCID point to different people. An id or a known ORCID decides; the organisation tells
    namesakes apart. A name that fits only with a typo is not found, and its near misses are the
    candidates. `loosely` marks those found by bylines that say less, such as initials.
    """
    schema = pl.Schema(
        {
            "status": pl.String(),
            "person": pl.UInt32(),
            "candidates": pl.List(pl.UInt32),
            "loosely": pl.Boolean(),
        }
    )
    rows = [_match_row(corpus, row) for row in roster.iter_rows(named=True)]
    return roster.hstack(pl.DataFrame(rows, schema=schema, orient="row"))


def _match_row(
    corpus: Corpus, row: dict[str, str | None]
) -> tuple[str, int | None, list[int], bool]:
    people, name, mismatched = _people(corpus, []), row["name"], False
    if key := row["id"]:
        people = _people(corpus, _identified(corpus, key))
        if key.isdecimal() and name and len(people):  # may be a row or staff number
            people = people.join(_matches(corpus, name), on="person", how="semi")
    if people.is_empty() and row["orcid"]:
        people = _people(corpus, _identified(corpus, row["orcid"]))
        if name and len(people) and not _might_be_called(corpus, people["person"], name):
            named = _best(_matches(corpus, name)).filter(pl.col("fit") <= Fit.PART)
            people, mismatched = pl.concat([people, named]), True
    if people.is_empty() and (name := name or row["written"]):
        people = _matches(corpus, name)
        if row["orcid"]:
            free = people.filter(pl.col("orcid").is_null() & (pl.col("fit") <= Fit.PART))
            mismatched = free.is_empty() and (people["fit"] <= Fit.PART).any()
            people = free if len(free) else people
        if row["organisation"] and len(people) > 1:
            plausible = people.filter(pl.col("fit") <= Fit.PART)
            people = _working_at(
                corpus, plausible if len(plausible) else people, row["organisation"]
            )
        people = _best(people)
    shown = people.filter(~pl.col("hidden"))["person"].to_list()
    if mismatched:
        return "mismatched", None, shown, False
    if people.is_empty() or people["fit"][0] >= Fit.TYPO:
        return "not found", None, shown, False
    if len(people) > 1:
        return "ambiguous", None, shown, False
    if not shown:
        return "hidden", None, [], False
    return "found", shown[0], shown, people["fit"][0] != Fit.FULL


def _might_be_called(corpus: Corpus, people: pl.Series, name: str) -> bool:
    """Whether the name fits or shares a word with one of theirs: family names do change."""
    written = corpus.authorships.filter(pl.col("person").is_in(people.implode()))["name"].unique()
    words = {word for word in fold(name).split() if len(word) > 2}
    shares = not words.isdisjoint(fold(" ".join(written)).split())
    return shares or _matches(corpus, name)["person"].is_in(people.implode()).any()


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
    bylines = corpus.names.match(typed, corpus.authorships["person"], begun=begun)
    fits = bylines.group_by("person").agg(pl.col("fit").min())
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
    if not (orcid := parse_orcid(key)):
        return []
    numbers = (corpus.people["orcid"] == orcid).arg_true().to_list()
    # After a merge, a person may have a second ORCID on some of their papers.
    return numbers or corpus.authorships.filter(orcid=orcid)["person"].unique().sort().to_list()


def _people(corpus: Corpus, numbers: list[int]) -> pl.DataFrame:
    person = pl.Series("person", numbers, pl.UInt32)
    return (
        person.to_frame().with_columns(fit=pl.lit(Fit.FULL, pl.Int32)).hstack(corpus.people[person])
    )


def _best(people: pl.DataFrame) -> pl.DataFrame:
    return people.filter(pl.col("fit") == pl.col("fit").min())


def _describe(person: dict[str, object]) -> str:
    first, last, papers = person["first_year"], person["last_year"], person["papers"]
    return (
        f"{person['author_id']}  {person['name']} ({person['organisation'] or 'no address'}; "
        f"{papers} {'paper' if papers == 1 else 'papers'}, "
        f"{first if first == last else f'{first}-{last}'})"
    )
