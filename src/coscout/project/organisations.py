"""A project's organisations as users see them, and corrections about them."""

from dataclasses import dataclass

import numpy as np
import polars as pl

from coscout.corpus import Corpus
from coscout.errors import CoscoutError
from coscout.identity import Correction
from coscout.notebooks import Displayed
from coscout.places.corrections import written_as
from coscout.places.directory import UnknownOrganisation
from coscout.places.organisations import organisation_key
from coscout.project.snapshot import Snapshot

_TOPICS = 12


@dataclass(frozen=True)
class Organisation(Displayed):
    """An organisation, together with its parts and predecessors."""

    name: str
    ror: str | None
    city: str | None
    country: str | None
    kind: str | None
    papers: int
    people: pl.DataFrame
    """Who works there now: author_id, name, organisation, and their papers and years there."""
    topics: pl.DataFrame
    """topic, papers and weight."""
    partners: pl.DataFrame
    """Its people's co-authors' organisations: organisation, country, papers (joint), last_year."""
    related: pl.DataFrame
    """The project's organisations that it belongs together with: organisation and relation."""
    spellings: pl.DataFrame
    """spelling and papers."""
    years: pl.DataFrame
    """year and papers."""


def list_organisations(corpus: Corpus, text: str | None) -> pl.DataFrame:
    places = corpus.organisations
    return (
        places.table if text is None else places.directory.search(text).filter(pl.col("papers") > 0)
    )


def describe_organisation(snapshot: Snapshot, typed: str) -> Organisation:
    corpus, places = snapshot.corpus, snapshot.corpus.organisations
    name = places.find(typed)
    entry = places.directory.entries.row(by_predicate=pl.col("organisation") == name, named=True)
    own = places.mentions.filter(pl.col("organisation").is_in(places.within(name)))
    papers = own["paper"].unique().sort()
    written = own.group_by("person").agg(
        papers=pl.n_unique("paper"), first_year=pl.min("year"), last_year=pl.max("year")
    )
    people = corpus.people.select("author_id", "name", "organisation").with_row_index("person")
    people = people.filter(places.people_at(name)).join(written, on="person").drop("person")
    related = places.related([name], places.table["organisation"], []).drop_nulls("relation")
    spellings = corpus.affiliations.filter(organisation=name).drop_nulls("spelling")
    return Organisation(
        name,
        entry["ror"],
        entry["city"],
        entry["country"],
        entry["kind"],
        len(papers),
        people.sort("papers", "last_year", "author_id", descending=[True, True, False]),
        snapshot.expertise.topics_of_papers(papers.to_numpy().astype(np.int64), _TOPICS),
        places.partners(name, snapshot.settings.max_authors),
        related.select(organisation="other_at", relation="relation"),
        _papers_by(spellings, "spelling").sort("papers", "spelling", descending=[True, False]),
        _papers_by(own, "year").sort("year"),
    )


def join(snapshot: Snapshot, one: str, other: str) -> Correction:
    names = tuple(_exactly(snapshot.corpus, typed) for typed in (one, other))
    if names[0] == names[1]:
        raise CoscoutError(f"{one!r} and {other!r} are one organisation already: {names[0]}.")
    return Correction("join", organisations=names)


def part(snapshot: Snapshot, one: str, other: str) -> Correction:
    """`other` is a spelling or a unit that counts as `one`, or an organisation related to it."""
    corpus, places = snapshot.corpus, snapshot.corpus.organisations
    name = _exactly(corpus, one)
    members = [
        *places.registered.filter(organisation=name)["label"],
        *corpus.affiliations.filter(organisation=name)["spelling"].drop_nulls().unique().sort(),
    ]
    if organisation_key(other) == organisation_key(name):
        raise CoscoutError(
            f"{other!r} is the name of {name} itself, so it cannot be parted from it."
        )
    for member in members:
        if organisation_key(member) == organisation_key(other):
            return Correction("part", organisations=(name, member))
    own = corpus.affiliations.filter(organisation=name)
    if len(own.filter(written_as(own, other))):
        return Correction("part", organisations=(name, other.strip()))
    relative = _exactly(corpus, other)
    if relative == name:
        raise CoscoutError(f"No address of {name} is spelled {other!r}. Give one of its spellings.")
    if places.related([name], [relative], []).drop_nulls("relation").is_empty():
        raise CoscoutError(f"{name} and {relative} are apart already.")
    return Correction("part", organisations=(name, relative))


def status(corpus: Corpus, correction: Correction) -> str:
    """A correction waits while its organisation is not in the project."""
    return (
        "applied"
        if len(corpus.organisations.directory.called(correction.organisations[0]))
        else "waiting"
    )


def _exactly(corpus: Corpus, typed: str) -> str:
    """A lasting correction rests on no guess."""
    try:
        return corpus.organisations.directory.find(typed, guess=False)
    except UnknownOrganisation as error:
        near = corpus.organisations.directory.search(typed)["organisation"].head(3)
        hint = f" Did you mean {' or '.join(near)}?" if len(near) else ""
        raise CoscoutError(f"No organisation is called {typed!r}.{hint}", error.remedy) from None


def _papers_by(rows: pl.DataFrame, column: str) -> pl.DataFrame:
    return rows.group_by(column).agg(papers=pl.n_unique("paper"))
