"""Finding the organisation that a user means by a name, an acronym or a ROR id."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import polars as pl

from coscout import progress
from coscout.errors import CoscoutError, Remedy
from coscout.places.analysis import records_named
from coscout.places.organisations import abbreviate, organisation_key, organisation_keys
from coscout.spelling import fold

LISTED = 8
_ID = re.compile(r"(?:(?:https?://)?ror\.org/)?(0[0-9a-z]{6}[0-9]{2})/?")
_DOMINANT = 0.8  # of the papers of all that fit: the share with which one is taken to be meant


class AmbiguousOrganisation(CoscoutError):
    """A name fits several organisations; `organisations` has their rows, the largest first."""

    def __init__(self, typed: str, organisations: pl.DataFrame) -> None:
        self.typed, self.organisations = typed, organisations
        lines = [f"  {_describe(row)}" for row in organisations.head(LISTED).iter_rows(named=True)]
        if more := max(len(organisations) - LISTED, 0):
            lines.append(f"  and {more:,} more.")
        heading = f"{typed!r} fits {len(organisations):,} organisations. Give one's full name:"
        super().__init__("\n".join([heading, *lines]), Remedy.ORGANISATIONS if more else None)


class UnknownOrganisation(CoscoutError):
    """No address of the project names this organisation."""

    def __init__(self, typed: str) -> None:
        super().__init__(f"Nobody in this project works at {typed!r}.", Remedy.ORGANISATIONS)


@dataclass(frozen=True, eq=False)
class Directory:
    """A project's organisations by all their names."""

    entries: pl.DataFrame  # organisation, ror, city, country, people, papers, spellings; by size
    registered: pl.DataFrame  # the registry's records, each with the `organisation` it counts as

    def find(self, typed: str, *, guess: bool = True) -> str:
        """The name of the one organisation meant. A note tells of a `guess`."""
        for certain, names in self._readings(typed.strip()):
            fitting = self._rows(names if certain or guess else names.clear())
            share = _DOMINANT if guess else 1
            if len(fitting) > 1 and fitting["papers"][0] <= share * int(fitting["papers"].sum()):
                raise AmbiguousOrganisation(typed, fitting)
            if len(fitting):
                name: str = fitting["organisation"][0]
                if len(fitting) > 1 or not certain:
                    progress.note(f"Took {typed!r} to mean {name}.")
                return name
        raise UnknownOrganisation(typed)

    def search(self, typed: str) -> pl.DataFrame:
        """The entries with a name whose words begin as typed; exact names first, then by size."""
        exact = self._rows(pl.concat([self._with_id(typed.strip()), self.called(typed)]))
        begun = self._rows(self._with_words(typed, unfinished=True))
        return pl.concat([exact, begun]).unique("organisation", keep="first", maintain_order=True)

    def called(self, typed: str) -> pl.Series:
        """The organisations with just this name or acronym, however it is abbreviated."""
        return self._names.filter("official", key=organisation_key(typed))["organisation"]

    def _readings(self, typed: str) -> Iterator[tuple[bool, pl.Series]]:
        """What the text may mean, the most literal reading first, and whether it is certain."""
        names = self.entries["organisation"]
        yield True, names.filter(names == typed)
        yield True, self._with_id(typed)
        yield True, self.called(typed)
        if len(organisation_key(typed).split()) > 1:
            spelled = self._names.filter(key=organisation_key(typed))["organisation"].unique()
            if len(spelled) == 1:
                yield True, spelled
            if ids := records_named([typed])[0]:
                yield False, self.registered.filter(pl.col("ror").is_in(ids))["organisation"]
                # It is a known organisation, and so not another whose name holds the same words.
                return
            yield True, spelled
        yield False, self._with_words(typed)
        yield False, self._with_words(typed, unfinished=True)

    def _rows(self, names: pl.Series) -> pl.DataFrame:
        return self.entries.filter(pl.col("organisation").is_in(names.implode()))

    def _with_id(self, typed: str) -> pl.Series:
        match = _ID.fullmatch(typed.lower())
        return self.registered.filter(ror=match[1] if match else "")["organisation"]

    def _with_words(self, typed: str, *, unfinished: bool = False) -> pl.Series:
        words = [word for word in fold(typed).split() if abbreviate(word)]
        names = self._names.filter(pl.lit(bool(words)), "official")
        for at, word in enumerate(words, 1):
            found = pl.col("key").str.contains(rf"\b{abbreviate(word)}\b")
            if unfinished and at == len(words):
                found |= pl.col("name").str.contains(rf"(?i)\b{word}")
                found |= pl.col("key").str.contains(rf"\b{word}")
            names = names.filter(found)
        return names["organisation"]

    @cached_property
    def _names(self) -> pl.DataFrame:
        """(organisation, name, key, official). An address's spelling is not official."""
        bare = pl.col("name").str.replace(r" \([^()]*\)$", "")
        official = pl.concat_list("label", bare, "names", "acronyms")
        lists = [
            self.entries.select("organisation", name=pl.concat_list("organisation"), official=True),
            self.registered.select("organisation", name=official, official=True),
            self.entries.select("organisation", name="spellings", official=False),
        ]
        names = pl.concat(lists).explode("name").drop_nulls().unique()
        return names.with_columns(key=organisation_keys(names["name"]))


def _describe(row: dict[str, object]) -> str:
    place = ", ".join(str(row[part]) for part in ("city", "country") if row[part])
    people = f"{row['people']:,} {'person' if row['people'] == 1 else 'people'}"
    return f"{row['organisation']} ({'; '.join(filter(None, (place, people)))})"
