"""The base class of all recommenders, with the filtering and ranking that they share."""

from abc import ABC, abstractmethod
from dataclasses import dataclass

import numpy as np
import polars as pl
from numpy.typing import ArrayLike

from coscout.arrays import Float64s, Integers, Mask
from coscout.arrays.csr import CSR
from coscout.blocks import map_blocks, split
from coscout.corpus import Corpus
from coscout.errors import CoscoutError, whole_number
from coscout.ranking.eligibility import Coauthorship, Eligible
from coscout.ranking.model import Model

HORIZON = 3
"""The years within which a suggestion is to come true."""

MOST_LISTED = 100_000
"""The longest single list: one person's suggestions, or the field's likeliest links."""

MOST_EACH = 1_000
"""The most suggestions a person, when everyone is asked."""

ROWS_AT_ONCE = 2_500_000

EVIDENCE = ("network", "place", "topic", "activity")
BLOCK = 256

_SUGGESTIONS = {
    "person": pl.UInt32,
    "rank": pl.UInt32,
    "candidate": pl.UInt32,
    "score": pl.Float64,
    "chance": pl.Float64,
    "lift": pl.Float64,
}


@dataclass(frozen=True)
class _Request:
    recommender: "Recommender"
    allowed: Mask
    beyond_circle: bool = False
    barred: CSR | None = None
    top: int | None = None
    explain: bool = False
    apart: Integers | None = None


class Recommender(ABC):
    """A model bound to one cut of a corpus. People are the corpus's person numbers.

    A model implements `rate`, and if it has chances or more evidence than the network, `chances`
    and `drivers`. It keeps arrays rather than the corpus, since it travels to a cluster's workers.
    """

    def __init__(self, corpus: Corpus, model: Model) -> None:
        self.name = model.name
        self.description = model.description
        self.max_authors = model.max_authors
        self.coauthorship = Coauthorship.of(corpus)

    @abstractmethod
    def rate(self, eligible: Eligible, top: int | None, explain: bool) -> pl.DataFrame:
        """Score candidates for a block of people: `person`, `candidate` and `score`.

        `chance`, `lift` and the columns of `EVIDENCE` are optional. Pairs that are not eligible
        may be among the rows, and those past a person's `top` eligible ones may be left out.
        """

    def for_leaders(self) -> "Recommender":
        """The model to use where only group leaders at other organisations are `allowed`."""
        return self

    def blocks(self, people: Integers) -> list[Integers]:
        """How people are shared out among calls of `rate`."""
        return split(people, BLOCK) if len(people) else []

    def suggest(
        self,
        people: ArrayLike,
        top: int = 10,
        allowed: Mask | None = None,
        beyond_circle: bool = False,
        barred: ArrayLike | None = None,
        explain: bool = False,
        apart: Integers | None = None,
    ) -> pl.DataFrame:
        """Each person's best new partners: person, rank, candidate, score, chance, lift.

        Only `allowed` people are candidates, and no (person, candidate) row of `barred`.
        `beyond_circle` leaves out whoever has a co-author in common with the person, and `apart`,
        a number for everyone (-1 if unknown), whoever has the person's number. `explain` adds the
        columns of `drivers`. Rows are sorted by person and rank, and equal scores by candidate.
        Chance and lift are null where the model has none.
        """
        anyone = self.coauthorship.suggestible
        allowed = anyone if allowed is None else anyone & allowed
        top = min(whole_number(top, "The number of suggestions"), len(anyone))
        request = _Request(self, allowed, beyond_circle, self._matrix(barred), top, explain, apart)
        return _answer(request, people)

    def candidates(self, people: ArrayLike) -> pl.DataFrame:
        """`person` and `candidate` for all whom the model scores: what it could have found."""
        return _answer(_Request(self, self.coauthorship.suggestible), people).select(
            "person", "candidate"
        )

    def chances(self, person: int, candidates: ArrayLike) -> Float64s:
        """The chance of a first joint paper within three years; NaN if the model has none."""
        return np.full(np.shape(candidates), np.nan)

    def drivers(self, persons: ArrayLike, candidates: ArrayLike) -> pl.DataFrame:
        """How far each kind of `EVIDENCE` raised the score of each pair, in the pairs' order.

        A model that sees only the network gives it 1 and the other kinds 0.
        """
        count = np.size(candidates)
        return pl.DataFrame({kind: np.full(count, float(kind == "network")) for kind in EVIDENCE})

    def _matrix(self, pairs: ArrayLike | None) -> CSR | None:
        if pairs is None or not np.size(pairs):
            return None
        persons, candidates = np.asarray(pairs, np.int64).reshape(-1, 2).T
        count = len(self.coauthorship.suggestible)
        return CSR.from_entries(persons, candidates, None, (count, count))


def batches(people: Integers, top: int) -> list[Integers]:
    """People in their order, so many at a time that their suggestions fit in memory."""
    return split(people, max(ROWS_AT_ONCE // top, 1))


def checked_people(people: ArrayLike, count: int) -> Integers:
    """Person numbers that the kernels, which check no bounds, can be trusted with."""
    numbers = np.asarray(people, np.int64).ravel()
    if len(numbers) and not 0 <= numbers.min() <= numbers.max() < count:
        raise CoscoutError("Someone asked about has no paper in this cut of the corpus.")
    return numbers


def scored_pairs(people: Integers, scores: CSR) -> pl.DataFrame:
    """A matrix of people by candidates as the frame that `Recommender.rate` returns."""
    return pl.DataFrame(
        {"person": scores.per_entry(people), "candidate": scores.columns, "score": scores.values}
    )


def _answer(request: _Request, people: ArrayLike) -> pl.DataFrame:
    numbers = np.unique(checked_people(people, len(request.allowed)))
    blocks = request.recommender.blocks(numbers)
    label = "Ranking candidates" if len(blocks) > 1 else None
    empty = pl.DataFrame(schema=_SUGGESTIONS)
    if request.explain:
        empty = empty.hstack(request.recommender.drivers([], []))
    ranked = map_blocks(_rank_block, request, blocks, label)
    return pl.concat([empty, *ranked], how="diagonal_relaxed").cast(empty.schema)


def _rank_block(request: _Request, people: Integers) -> pl.DataFrame:
    recommender = request.recommender
    eligible = recommender.coauthorship.eligible(
        people, request.allowed, request.beyond_circle, request.barred, request.apart
    )
    rated = recommender.rate(eligible, request.top, request.explain)
    rated = rated.sort("person", "score", "candidate", descending=[False, True, False])
    pairs = eligible.pairs(rated["person"].to_numpy(), rated["candidate"].to_numpy())
    admitted = eligible.admits(pairs)
    pairs = pairs.where(admitted)
    rank = np.arange(len(pairs.columns)) - pairs.per_entry(pairs.starts[:-1]) + 1
    ranked = rated.filter(admitted).with_columns(rank=rank)
    if request.top is not None:
        ranked = ranked.filter(rank <= request.top)
    if request.explain and EVIDENCE[0] not in ranked.columns:
        ranked = ranked.hstack(recommender.drivers(ranked["person"], ranked["candidate"]))
    return ranked
