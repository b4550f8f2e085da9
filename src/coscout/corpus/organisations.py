"""A corpus by organisation: who works where, on which papers, and what belongs together."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np
import polars as pl

from coscout.arrays import Mask
from coscout.places.analysis import records_named
from coscout.places.directory import Directory
from coscout.places.registry.table import load_registry
from coscout.places.relations import Relations, related_pairs

if TYPE_CHECKING:
    from coscout.corpus.corpus import Corpus

_LATELY = 2  # years up to a person's latest address at their organisation


@dataclass(frozen=True, eq=False)
class Organisations:
    """An organisation is known by its name, which is unique in a corpus."""

    corpus: "Corpus"

    @cached_property
    def registered(self) -> pl.DataFrame:
        """The corpus's records of the registry, each with the `organisation` that it counts as."""
        return self._named(self.corpus.registered)

    @cached_property
    def mentions(self) -> pl.DataFrame:
        """(paper, year, person, organisation, main, city) for all that each address names.

        `main` marks the address's own `organisation`. A hospital beside a university is not main.
        """
        rows = self.corpus.affiliations.drop_nulls("organisation")
        besides = rows.select("organisation", "named").drop_nulls().unique()
        besides = besides.with_columns(ror=pl.col("named").str.split(" ")).explode("ror")
        besides = besides.join(self.registered.select("ror", other="organisation"), on="ror")
        besides = besides.filter(pl.col("other") != pl.col("organisation")).drop("ror").unique()
        others = rows.join(besides, on=["organisation", "named"], maintain_order="left")
        columns = "paper", "year", "person", "city"
        return pl.concat(
            [
                rows.select(*columns, "organisation", main=True, beside="organisation"),
                others.select(*columns, organisation="other", main=False, beside="organisation"),
            ]
        )

    @cached_property
    def staff(self) -> pl.DataFrame:
        """(organisation, person) for where people work now, less the hidden.

        That is their own organisation, and whatever their latest addresses there name beside it.
        """
        own = self.corpus.people.with_row_index("person").filter(~pl.col("hidden"))
        own = own.select("organisation", "person").drop_nulls()
        there = self.mentions.join(own.rename({"organisation": "beside"}), on=["beside", "person"])
        lately = there.filter(pl.col("year") > pl.max("year").over("person") - _LATELY)
        return pl.concat([own, lately.select(own.columns)]).unique().sort("person", "organisation")

    @cached_property
    def table(self) -> pl.DataFrame:
        """One row an organisation, those with most papers first.

        Columns: organisation, ror, city, country, kind, people, papers, first_year, last_year and
        spellings. The registry gives the place and the kind, and else the addresses give the place.
        """
        counts = self.mentions.group_by("organisation").agg(
            papers=pl.n_unique("paper"), first_year=pl.min("year"), last_year=pl.max("year")
        )
        about = self._institutions.select("organisation", "ror", "city", "country", "kind")
        table = counts.join(about, on="organisation", how="left")
        table = table.join(
            self.staff.group_by("organisation").len("people"), on="organisation", how="left"
        )
        for column in ("spelling", "city", "country"):
            table = table.join(self._commonest(column), on="organisation", how="left")
        return table.select(
            "organisation",
            "ror",
            *(pl.coalesce(c, pl.col(f"{c}s").list.first()) for c in ("city", "country")),
            "kind",
            pl.col("people").fill_null(0),
            *("papers", "first_year", "last_year"),
            pl.col("spellings").fill_null([]),
        ).sort("papers", "people", "organisation", descending=[True, True, False])

    @cached_property
    def directory(self) -> Directory:
        """Also holds parents that no address names, such as a state's system of universities."""
        parents = self._institutions.join(self.table, on="organisation", how="anti")
        parents = parents.select(
            "organisation", "ror", "city", "country", "kind", people=0, papers=0
        )
        entries = pl.concat([self.table, parents.sort("organisation")], how="diagonal_relaxed")
        return Directory(entries, self.registered)

    @cached_property
    def relations(self) -> Relations:
        return Relations(self.registered)

    def find(self, typed: str) -> str:
        """The organisation that a name, an acronym or a ROR id means."""
        return self.directory.find(typed)

    def within(self, name: str) -> list[str]:
        """The organisation, its parts that are organisations of their own, and its predecessors."""
        ids = dict(self._institutions.select("organisation", "ror").rows())
        if name not in ids:
            return [name]
        above = self.relations.above
        return [name, *(n for n, ror in ids.items() if ids[name] in above(ror, umbrellas=True))]

    def people_at(self, name: str) -> Mask:
        """By person, whether they now work at the organisation or at anything `within` it."""
        there = np.zeros(len(self.corpus.ids), np.bool_)
        staff = self.staff.filter(pl.col("organisation").is_in(self.within(name)))
        there[staff["person"].to_numpy()] = True
        return there

    def partners(self, name: str, max_authors: int | None = None) -> pl.DataFrame:
        """Where its people's co-authors work: organisation, country, papers (joint), last_year.

        A paper with over `max_authors` authors makes no partners.
        """
        inside = pl.col("organisation").is_in(self.within(name))
        ours = self.mentions.filter(inside)
        if max_authors is not None:
            ours = ours.filter(self.corpus.papers["size"].gather(ours["paper"]) <= max_authors)
        others = self.mentions.filter("main", ~inside).join(ours, on="paper", how="semi")
        joint = others.join(ours, on=["paper", "person"], how="anti")
        joint = joint.group_by("organisation").agg(
            papers=pl.n_unique("paper"), last_year=pl.max("year")
        )
        found = self.table.select("organisation", "country").join(joint, on="organisation")
        return found.sort("papers", "last_year", "organisation", descending=[True, True, False])

    def employers(self, people: pl.Series) -> pl.DataFrame:
        """(person, year, at) for some people's addresses.

        An umbrella counts only where an address names nothing else, and then with its city.
        """
        umbrellas = self._institutions.filter("umbrella")["organisation"].implode()
        name = pl.col("organisation")
        local = pl.concat_str(name, "city", separator=", ", ignore_nulls=True)
        theirs = self.mentions.filter(pl.col("person").is_in(people.implode()))
        return theirs.filter(pl.col("main") | ~name.is_in(umbrellas)).select(
            "person", "year", at=pl.when(name.is_in(umbrellas)).then(local).otherwise(name)
        )

    def related(self, ours: Iterable[str], theirs: Iterable[str], typed: list[str]) -> pl.DataFrame:
        """`related_pairs` of `employers`, and of organisations as they are `typed` in lists."""
        registered = self.registered
        ids = {name: [ror] for name, ror in self._institutions.select("organisation", "ror").rows()}
        unknown = []
        for text in set(typed) - ids.keys():
            called = self.directory.called(text).unique()
            if len(called) == 1 and called[0] in ids:
                ids[text] = ids[called[0]]
            else:
                unknown.append(text)
        if unknown:
            named = records_named(unknown)
            more = load_registry().about(pl.Series(named, dtype=pl.List(pl.String)).explode())
            more = more.join(registered, on="ror", how="anti")
            registered = self._named(pl.concat([self.corpus.registered, more]))
            owner = dict(registered.select("ror", "institution").rows())
            ids |= {text: [owner[r] for r in its] for text, its in zip(unknown, named, strict=True)}
        known = self.corpus.affiliations["organisation"].drop_nulls().unique()
        return related_pairs(ours, theirs, ids, Relations(registered), known)

    @cached_property
    def _institutions(self) -> pl.DataFrame:
        own = self.registered.filter(pl.col("ror") == pl.col("institution"))
        return own.unique("organisation", keep="first", maintain_order=True)

    def _named(self, records: pl.DataFrame) -> pl.DataFrame:
        """The user's aliases may call an institution otherwise than the registry does."""
        shown = self.corpus.affiliations.select("organisation", institution="ror").drop_nulls()
        names = pl.concat([shown, records.select(organisation="label", institution="ror")])
        names = names.unique("institution", keep="first")
        return records.join(names, on="institution", maintain_order="left")

    def _commonest(self, column: str) -> pl.DataFrame:
        """Each organisation's values of an address's column, the commonest first."""
        rows = self.corpus.affiliations.select("organisation", column).drop_nulls()
        counts = rows.group_by(pl.all()).len().sort("len", column, descending=[True, False])
        return counts.group_by("organisation").agg(pl.col(column).alias(f"{column}s"))
