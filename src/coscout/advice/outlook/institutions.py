"""The institutions that a unit writes with, and those that it is likeliest to write with next."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import polars as pl
from scipy import sparse

from coscout.advice.maps.items import places_of
from coscout.advice.outlook.unit import Unit, largest
from coscout.arrays import Float64s, Int64s, Integers, Mask
from coscout.corpus.ties import DECAY
from coscout.ranking import Recommender
from coscout.text import tfidf

MOST_AUTHORS = 30  # a place on a consortium's paper makes no partnership
QUIET_YEARS = 3  # an institution is suggested only if there was no joint paper in so many years
UNREGISTERED_STAFF = 5
DEPTH = 20
MOST_ASKED = 3000
SHORTLIST = 300  # only so many are compared by subject
# A logistic model, which `python benchmarks/outlook.py fit` fits on years before its cutoffs.
WEIGHTS = {
    "size": 0.2,
    "past": 0.29,
    "chance": 0.25,
    "walk": 0.46,
    "country": 1.17,
    "city": 0.46,
    "subject": 5.41,
}


@dataclass(frozen=True)
class Institutions:
    """Every institution of the corpus, by its row in `table`, as the unit sees it."""

    unit: Unit

    @cached_property
    def _places(self) -> tuple[pl.DataFrame, sparse.csr_array]:
        return places_of(self.unit.corpus, "organisation")

    @property
    def table(self) -> pl.DataFrame:
        """`organisation`, `city` and `country`."""
        return self._places[0].select(organisation="id", city="city", country="country")

    @property
    def papers(self) -> sparse.csr_array:
        """Institutions by the papers that they sign."""
        return self._places[1]

    @cached_property
    def at(self) -> Int64s:
        """By person, where they work now, or -1."""
        return self._rows(self.unit.corpus.people["organisation"])

    @cached_property
    def outside(self) -> pl.DataFrame:
        """(row, paper, person): the authors of the unit's papers who are not its own, and where."""
        unit = self.unit
        signed = unit.corpus.affiliations.select("organisation", "paper", "person").drop_nulls()
        paper, person = signed["paper"].to_numpy(), signed["person"].to_numpy()
        signed = signed.filter((unit.papers & self._small)[paper] & ~unit.people[person])
        signed = signed.filter(~pl.col("organisation").is_in(unit.home))
        return signed.select("paper", "person", row=self._rows(signed["organisation"]))

    @cached_property
    def joint(self) -> sparse.csr_array:
        """Institutions by the unit's papers that they are partners on."""
        pairs = self.outside.select("row", "paper").unique().to_numpy()
        return sparse.csr_array((np.ones(len(pairs)), tuple(pairs.T)), shape=self.papers.shape)

    @cached_property
    def last_joint(self) -> Int64s:
        """The year of the latest joint paper, or 0."""
        years = self.joint.multiply(self.unit.corpus.years.astype(np.int64))
        return np.asarray(years.max(axis=1).toarray(), np.int64)

    @cached_property
    def sizes(self) -> Float64s:
        """Their papers, each fading with its age."""
        return np.asarray(self.papers @ self._weights)

    @cached_property
    def open(self) -> Mask:
        """Who may be suggested: others, with people now in the field and no recent joint paper.

        One that the registry lacks needs a few people, or it may be a job title. Where the corpus
        is `one_sided` it knows former partners only, and the rest are those of namesakes.
        """
        unit, corpus, names = self.unit, self.unit.corpus, self.table["organisation"]
        active = corpus.active()
        there = self.at[active[corpus.visible[active] & ~unit.people[active]]]
        staff = np.bincount(there[there >= 0], minlength=len(names))
        registered = names.is_in(corpus.organisations.registered["organisation"].implode())
        real = staff >= np.where(registered.to_numpy(), 1, UNREGISTERED_STAFF)
        known = (self.last_joint > 0) | (not unit.one_sided)
        quiet = self.last_joint <= corpus.now - QUIET_YEARS
        return np.asarray(real & known & quiet & ~names.is_in(unit.home).to_numpy())

    @property
    def abroad(self) -> Mask:
        return np.asarray(self.table["country"].is_not_null().to_numpy() & ~self.near("country"))

    def likely_pairs(self, recommender: Recommender) -> pl.DataFrame:
        """(person, candidate, chance, row): the ranker's advice to the unit's people, elsewhere."""
        unit, corpus = self.unit, self.unit.corpus
        active = np.zeros(len(unit.people), np.bool_)
        active[corpus.active()] = True
        asked = largest(corpus.papers_of @ unit.recent * (active & unit.people), MOST_ASKED)
        at_home = corpus.people["organisation"].is_in(unit.home).fill_null(False).to_numpy()
        barred = corpus.dismissed.to_numpy()
        found = recommender.suggest(asked, DEPTH, ~unit.people & ~at_home, barred=barred)
        rows = self.at[found["candidate"].to_numpy()]
        pairs = found.select("person", "candidate", pl.col("chance").fill_null(0), row=rows)
        return pairs.filter(pl.col("row") >= 0)

    def evidence(self, pairs: pl.DataFrame) -> pl.DataFrame:
        """The shortlist of `open` institutions: `row`, the columns of `WEIGHTS`, and `score`.

        The odds of a joint paper within three years grow with an institution's size, earlier joint
        papers, the summed chances of the `likely_pairs`, its ties with the unit's partners, being
        near, and writing on like subjects. The highest score comes first.
        """
        corpus = self.unit.corpus
        chances = np.bincount(pairs["row"].to_numpy(), pairs["chance"].to_numpy(), len(self.table))
        known = {
            "size": np.log(self.sizes + 0.1),
            "past": np.log1p(3 * (self.joint @ 0.85**corpus.ages)),
            "chance": np.log1p(100 * chances),
            "walk": np.log1p(1000 * self._walk()),
            "country": self.near("country") * 1.0,
            "city": self.near("city") * self.near("country") * 1.0,
        }
        score = pl.sum_horizontal(WEIGHTS[name] * pl.col(name) for name in known)
        table = pl.DataFrame(known).with_row_index("row").with_columns(score=score)
        listed = table.filter(self.open).sort(-pl.col("score"), "row").head(SHORTLIST)
        listed = listed.with_columns(subject=self._cosines(listed["row"].to_numpy()))
        score = pl.col("score") + WEIGHTS["subject"] * pl.col("subject")
        return listed.with_columns(score).sort(-pl.col("score"), "row")

    def _cosines(self, rows: Integers) -> Float64s:
        """Between the words of the unit's papers and those of each institution's."""
        sets = sparse.vstack([sparse.csr_array(self.unit.papers[None]), self.papers[rows]])
        profiles = sets.multiply(self._weights).tocsr() @ tfidf(self.unit.corpus.bags.words)
        lengths = np.sqrt((profiles * profiles).sum(axis=1)).clip(1e-9)
        return np.asarray(profiles[1:] @ profiles[[0]].toarray()[0] / (lengths[1:] * lengths[0]))

    def _walk(self) -> Float64s:
        """Where two steps along joint papers lead: to a partner, and on to one of theirs."""
        partners, signed = self.joint @ self._weights, self.papers.sum(axis=0)
        ties = self.papers @ (self._weights * (signed - 1))
        leaving = partners / ties.clip(1e-9) / max(partners.sum(), 1e-9)
        arriving = self.papers @ (self._weights * (leaving @ self.papers)) - leaving * self.sizes
        return np.asarray(arriving.clip(0))

    def near(self, kind: str) -> Mask:
        """Whether each is in the "city" or "country" where most of the unit's people work."""
        own = self.at[self.unit.current]
        usual = self.table[kind].gather(own[own >= 0]).drop_nulls().mode().sort().head(1)
        return self.table[kind].is_in(usual.implode()).fill_null(False).to_numpy()

    @cached_property
    def _small(self) -> Mask:
        return np.asarray(self.unit.corpus.papers["size"].to_numpy() <= MOST_AUTHORS)

    @cached_property
    def _weights(self) -> Float64s:
        return np.asarray(DECAY**self.unit.corpus.ages * self._small, np.float64)

    def _rows(self, names: pl.Series) -> Int64s:
        known = pl.Enum(self.table["organisation"])
        return names.cast(known, strict=False).to_physical().cast(pl.Int64).fill_null(-1).to_numpy()
