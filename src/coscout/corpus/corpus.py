"""A field's papers and people, which can be cut at a year."""

from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np
import polars as pl
from scipy import sparse

from coscout.arrays import Float32s, Float64s, Int16s, Int32s, Int64s, Mask
from coscout.corpus.calendar import paper_ages, present_year
from coscout.corpus.leadership import Leadership
from coscout.corpus.lists import Lists
from coscout.corpus.organisations import Organisations
from coscout.corpus.people import describe_people
from coscout.names.index import NameIndex
from coscout.names.match import NameMatcher
from coscout.text import Bags

ACTIVE_YEARS = 3


@dataclass(frozen=True, eq=False)
class Corpus:
    """Papers are numbered by year and people by first appearance, both from 0.

    So a cut is a prefix of every table, and a number means the same in every cut. Background papers
    stand among the others, but the years, the present and who may be suggested are the field's.
    """

    papers: pl.DataFrame  # as in the records, less abstract and references, plus `size`
    authorships: pl.DataFrame  # paper, position, name, family, given, orcid, year, person
    affiliations: pl.DataFrame  # as in the records, plus year and person
    bags: Bags
    ids: pl.DataFrame  # author_id and hidden, by person
    aliases: pl.DataFrame  # alias, person: ids that were merged away
    doubts: pl.DataFrame  # a, b, and probability or else reason: people who may be one person
    dismissed: pl.DataFrame  # person, candidate: suggestions that the user turned down
    acquaintances: pl.DataFrame  # who wrote the records that are not among the papers
    registered: pl.DataFrame  # the registry's records of the organisations, and those above them
    lists: Lists = field(default_factory=Lists)  # the lists of people that the project keeps

    @cached_property
    def people(self) -> pl.DataFrame:
        """By person: ids, name, orcid, organisation, country, papers, first_year, last_year."""
        return self.ids.hstack(describe_people(self.authorships, self.affiliations, self.now))

    @cached_property
    def leadership(self) -> Leadership:
        return Leadership.of(self)

    @cached_property
    def organisations(self) -> Organisations:
        return Organisations(self)

    @cached_property
    def names(self) -> NameIndex:
        return NameIndex.of(self.authorships)

    @cached_property
    def matcher(self) -> NameMatcher:
        return NameMatcher(self.names, self.authorships["person"])

    @cached_property
    def numbers(self) -> dict[str, int]:
        """The person of each id, former ones included."""
        current = zip(self.ids["author_id"].to_list(), range(len(self.ids)), strict=True)
        return dict(self.aliases.select("alias", "person").iter_rows()) | dict(current)

    @cached_property
    def by_orcid(self) -> dict[str, list[int]]:
        """After a merge, a person may have a second ORCID on some of their papers."""
        main = self.people.select("orcid").with_row_index("person")
        return _grouped(self.authorships, "orcid", "person") | _grouped(main, "orcid", "person")

    @cached_property
    def duplicates(self) -> dict[int, list[int]]:
        """The probable duplicates of each person who has any."""
        both = pl.concat([self.doubts.select("a", "b"), self.doubts.select(a="b", b="a")])
        return _grouped(both, "a", "b")

    @cached_property
    def years(self) -> Int16s:
        """The year of each paper."""
        return self.papers["year"].to_numpy()

    @cached_property
    def in_field(self) -> Mask:
        """By paper, whether it is the field's and not a background paper."""
        return ~self.papers["background"].to_numpy()

    @cached_property
    def field_years(self) -> Int16s:
        """The year of each of the field's papers."""
        return self.years[self.in_field]

    @property
    def first_year(self) -> int:
        return int(self.field_years[0])

    @property
    def last_year(self) -> int:
        return int(self.field_years[-1])

    @cached_property
    def now(self) -> int:
        """The present year, from which every age and window is counted."""
        return present_year(self.field_years)

    @cached_property
    def ages(self) -> Float32s:
        """The age of each paper in years. One dated after `now` is of the present."""
        return paper_ages(self.field_years, self.years)

    @property
    def late_papers(self) -> pl.DataFrame:
        """The field's papers dated after `now`: paper_id, year and title."""
        late = self.papers.filter(pl.col("year") > self.now, background=False)
        return late.select("paper_id", "year", "title")

    @cached_property
    def papers_of(self) -> sparse.csr_array:
        """People by papers, 1 where they wrote it; each row runs from old to new."""
        person, paper = (self.authorships[c].cast(pl.Int32).to_numpy() for c in ("person", "paper"))
        ones = np.ones(len(paper), np.float32)
        wrote = sparse.csr_array((ones, (person, paper)), shape=(len(self.ids), len(self.papers)))
        wrote.data[:] = 1
        return wrote

    @cached_property
    def bylines(self) -> sparse.csr_array:
        """Papers by people: the transpose of `papers_of`."""
        return self.papers_of.T.tocsr()

    @cached_property
    def last_years(self) -> Int16s:
        """The year of each person's latest paper."""
        years: Int16s = self.years[self.papers_of.indices[self.papers_of.indptr[1:] - 1]]
        return years

    @property
    def visible(self) -> Mask:
        """By person, whether they are not hidden."""
        return ~self.ids["hidden"].to_numpy()

    @cached_property
    def members(self) -> Mask:
        """By person, whether they have a paper in the field."""
        members = np.zeros(len(self.ids), np.bool_)
        paper, person = (self.authorships[column].to_numpy() for column in ("paper", "person"))
        members[person[self.in_field[paper]]] = True
        return members

    @property
    def suggestible(self) -> Mask:
        """By person, whether they may be suggested: the field's people, less the hidden."""
        return self.visible & self.members

    def without_duplicates(self, people: Int64s, scores: Float64s) -> Mask:
        """By row, whether no probable duplicate of that person is kept for a higher score."""
        kept, rows = np.ones(len(people), np.bool_), {p: n for n, p in enumerate(people.tolist())}
        for person in sorted(rows.keys() & self.duplicates, key=lambda p: (-scores[rows[p]], p)):
            if kept[rows[person]]:
                kept[[rows[other] for other in self.duplicates[person] if other in rows]] = False
        return kept

    def papers_by(self, person: int) -> Int32s:
        """A person's papers, from old to new."""
        papers: Int32s = self.papers_of.indices[slice(*self.papers_of.indptr[person : person + 2])]
        return papers

    def joint_papers(self, one: int, other: int) -> Int32s:
        """The papers that two people share, from old to new."""
        return np.intersect1d(self.papers_by(one), self.papers_by(other))

    def published_in(self, first: int | None, last: int | None) -> Mask:
        """By paper, whether it appeared from `first` to `last`. `None` leaves that end open."""
        since = self.years >= (-np.inf if first is None else first)
        return since if last is None else since & (self.years <= last)

    def place_numbers(self, kind: str) -> Int64s:
        """By person, a number for their "organisation" or "country"; -1 if it is unknown."""
        return self.people[kind].rank("dense").cast(pl.Int64).fill_null(-1).to_numpy()

    def active(self, since: int | None = None) -> Int64s:
        """The field's people with any paper in the last three years, or from `since` on."""
        since = self.now - ACTIVE_YEARS + 1 if since is None else since
        return np.flatnonzero((self.last_years >= since) & self.members)

    def until(self, year: int) -> "Corpus":
        """The corpus as it stood at the end of `year`. Who is who stays as resolved in full."""
        papers = int(np.searchsorted(self.years, np.int64(year), side="right"))
        if papers == len(self.papers):
            return self
        authorships = self.authorships.head(self.authorships["paper"].search_sorted(papers))
        people = int(authorships["person"].to_numpy().astype(np.int64).max(initial=-1)) + 1
        return replace(
            self,
            papers=self.papers.head(papers),
            authorships=authorships,
            affiliations=self.affiliations.head(self.affiliations["paper"].search_sorted(papers)),
            bags=self.bags.head(papers),
            ids=self.ids.head(people),
            aliases=self.aliases.filter(pl.col("person") < people),
            doubts=self.doubts.filter(pl.max_horizontal("a", "b") < people),
            dismissed=self.dismissed.filter(pl.max_horizontal("person", "candidate") < people),
            acquaintances=self.acquaintances.filter(
                pl.col("year") <= year, pl.col("person") < people
            ),
        )


def _grouped(table: pl.DataFrame, key: str, people: str) -> dict[Any, list[int]]:
    groups = table.drop_nulls(key).group_by(key).agg(pl.col(people).unique().sort())
    return dict(groups.iter_rows())
