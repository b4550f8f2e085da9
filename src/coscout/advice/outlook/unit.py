"""The people whom a report is about, their papers, and the evidence behind its figures."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import polars as pl
from scipy import sparse

from coscout.arrays import Float64s, Integers, Mask
from coscout.corpus import Corpus
from coscout.names.display import display_names

YEARS = 5
OWN_CORPUS = 1 / 3
HOME = 0.15  # an organisation at which this share of a list's people work is their own
SCATTERED, TELLING = 0.3, 15  # see `Unit.mixed`
Schema = dict[str, pl.DataType | type[pl.DataType]]
PERSON = pl.Struct({"author_id": pl.String, "name": pl.String})
PEOPLE, PAPERS = pl.List(PERSON), pl.List(pl.String)


@dataclass(frozen=True)
class Unit:
    """Its papers are those of its present people, wherever they wrote them."""

    corpus: Corpus
    people: Mask
    home: tuple[str, ...]  # the organisations that are no partners, being its own

    @classmethod
    def at(cls, corpus: Corpus, organisation: str) -> "Unit":
        places = corpus.organisations
        return cls(corpus, places.people_at(organisation), tuple(places.within(organisation)))

    @classmethod
    def listed(cls, corpus: Corpus, people: Mask, organisation: str | None = None) -> "Unit":
        places = corpus.organisations
        staff = places.staff.filter(people[places.staff["person"].to_numpy()])
        counts = staff.group_by("organisation").len().sort("organisation")
        usual = counts.filter(pl.col("len") >= max(HOME * staff["person"].n_unique(), 1))
        named = [*filter(None, [organisation]), *usual["organisation"]]
        return cls(corpus, people, tuple(part for name in named for part in places.within(name)))

    @property
    def since(self) -> int:
        """The first of the recent years."""
        return max(self.corpus.now - YEARS + 1, self.corpus.first_year)

    @cached_property
    def mixed(self) -> Integers:
        """Those who look like several namesakes taken for one person.

        They have `TELLING` recent papers with an address, and no city is on `SCATTERED` of those.
        """
        own = self._addresses.filter(pl.col("year") >= self.since).drop_nulls("city")
        total = own.group_by("person").agg(all=pl.n_unique("paper"))
        most = own.group_by("person", "city").agg(most=pl.n_unique("paper"))
        people = total.join(most.group_by("person").agg(pl.max("most")), on="person")
        scattered = (pl.col("all") >= TELLING) & (pl.col("most") < SCATTERED * pl.col("all"))
        return people.filter(scattered)["person"].sort().to_numpy()

    @cached_property
    def papers(self) -> Mask:
        """By paper, whether it is the unit's. One of the `mixed` must sign it from home."""
        sure = self.people.copy()
        sure[self.mixed] = False
        papers: Mask = self.corpus.bylines @ sure > 0
        at_home = self._addresses.filter(pl.col("organisation").is_in(self.home))
        papers[at_home["paper"].to_numpy()] = True
        return papers

    @cached_property
    def _addresses(self) -> pl.DataFrame:
        signed = self.corpus.affiliations["person", "paper", "year", "organisation", "city"]
        signed = signed.drop_nulls("person")
        return signed.filter(self.people[signed["person"].to_numpy()])

    @cached_property
    def share(self) -> float:
        """The unit's part of the field's recent papers."""
        field = self.corpus.published_in(self.since, None) & self.corpus.in_field
        return float(self.recent[field].mean())

    @property
    def one_sided(self) -> bool:
        """Whether the corpus was collected around the unit, and so shows little of anyone else."""
        return self.share >= OWN_CORPUS

    @cached_property
    def recent(self) -> Mask:
        """By paper, whether it is the unit's and of the last five years."""
        return self.papers & self.corpus.published_in(self.since, None)

    @cached_property
    def earlier(self) -> Mask:
        """The same for the five years before."""
        return self.papers & self.corpus.published_in(self.since - YEARS, self.since - 1)

    @cached_property
    def current(self) -> Mask:
        """By person, whether they are the unit's and have a recent paper."""
        return np.asarray(self.people & (self.corpus.papers_of @ self.recent > 0))

    def own(self, person: int, papers: Mask) -> Integers:
        """Those of a person's papers that are among `papers`."""
        theirs = self.corpus.papers_by(person)
        return theirs[papers[theirs]]

    def cite(self, papers: Integers) -> list[str]:
        """The ids of papers, the newest first."""
        return self.corpus.papers["paper_id"].gather(np.sort(papers)[::-1]).to_list()

    def named(self, people: Iterable[int]) -> list[dict[str, str]]:
        rows = self.corpus.people["author_id", "name"][[int(person) for person in people]]
        return rows.with_columns(display_names(rows["name"])).to_dicts()

    def foremost(self, papers: Integers, among: Mask, top: int = 3) -> list[dict[str, str]]:
        """Those `among` who wrote most of these papers. Leading one counts as writing two.

        Someone counts for less the more else they wrote, so that a few stars are not everywhere.
        """
        corpus = self.corpus
        written = np.bincount(corpus.bylines[papers].indices, minlength=len(among))
        led = np.bincount(self._leaders_of[papers].indices, minlength=len(among))
        part = written / (np.diff(corpus.papers_of.indptr) + 30)
        return self.named(largest((written + led) * part**0.4 * (among & corpus.visible), top))

    @cached_property
    def _leaders_of(self) -> sparse.csr_array:
        return self.corpus.leadership.led.T.tocsr()


def largest(values: Float64s | Integers, top: int) -> Integers:
    """The indices of the `top` greatest positive values, the earlier among equals."""
    positive = np.flatnonzero(values > 0)
    return positive[np.argsort(-values[positive], kind="stable")[:top]]
