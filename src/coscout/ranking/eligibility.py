"""Who may be suggested to whom, whatever the model."""

from dataclasses import dataclass, replace

import numpy as np

from coscout.arrays import Float32s, Integers, Mask
from coscout.arrays.csr import ALL, CSR, add, look_up, multiply, top_k
from coscout.corpus import Corpus


@dataclass(frozen=True)
class Scope:
    """A kind of list: whom it is trained for, and whom it offers."""

    askers: Integers
    allowed: Mask
    apart: Integers | None = None  # as in `Eligible`

    @classmethod
    def anyone(cls, corpus: Corpus) -> "Scope":
        return cls(corpus.active(), corpus.suggestible)

    @classmethod
    def leaders(cls, corpus: Corpus) -> "Scope":
        """Group leaders at other organisations, for anyone."""
        leaders = corpus.leadership.leaders & corpus.visible
        return cls(corpus.active(), leaders, corpus.place_numbers("organisation"))

    @classmethod
    def between_leaders(cls, corpus: Corpus) -> "Scope":
        scope = cls.leaders(corpus)
        return replace(scope, askers=np.flatnonzero(scope.allowed))


@dataclass(frozen=True)
class Eligible:
    """A block of people, in ascending order, and whom each may be offered."""

    people: Integers
    allowed: Mask
    barred: CSR
    apart: Integers | None = None  # by person: those with one number, unless -1, are not paired

    def admits(self, pairs: CSR) -> Mask:
        """For each entry of a matrix of these people by candidates, whether it may be suggested."""
        admitted: Mask = self.allowed[pairs.columns] & (look_up(self.barred, pairs) == 0)
        if self.apart is not None:
            own = pairs.per_entry(self.apart[self.people])
            admitted &= (own != self.apart[pairs.columns]) | (own < 0)
        return admitted

    def most_refused(self) -> Integers:
        """For each person, a bound on how many of the allowed people `admits` turns down."""
        if self.apart is None:
            return self.barred.sizes
        own = self.apart[self.people]
        fellows = np.bincount(self.apart[self.allowed & (self.apart >= 0)], minlength=own.max() + 2)
        return self.barred.sizes + np.where(own < 0, 0, fellows[own])

    def best(self, scores: CSR, count: int) -> CSR:
        """Each person's `count` highest-scoring candidates among those who may be suggested."""
        return top_k(scores.with_values(scores.values * self.admits(scores)), count)

    def pairs(self, persons: Integers, candidates: Integers) -> CSR:
        """Pairs sorted by person, as a matrix of these people by candidates."""
        shape = (len(self.people), len(self.allowed))
        return CSR.from_entries(np.searchsorted(self.people, persons), candidates, None, shape)


@dataclass(frozen=True)
class Coauthorship:
    """Everyone's co-authors on papers of any size, and who may be the same person as whom."""

    papers_of: CSR
    bylines: CSR
    duplicates: CSR
    suggestible: Mask
    left_out_of: CSR  # people by the records that are not among the papers
    left_out_bylines: CSR

    @classmethod
    def of(cls, corpus: Corpus) -> "Coauthorship":
        count = len(corpus.ids)
        a, b = corpus.doubts["a"].to_numpy(), corpus.doubts["b"].to_numpy()
        known = corpus.acquaintances.filter("likeliest")
        person, record = known["person"].to_numpy(), known["record"].to_numpy()
        left_out = CSR.from_entries(person, record, None, (count, int(record.max(initial=0)) + 1))
        return cls(
            CSR.from_scipy(corpus.papers_of),
            CSR.from_scipy(corpus.bylines),
            CSR.from_entries(np.concatenate([a, b]), np.concatenate([b, a]), None, (count, count)),
            corpus.suggestible,
            left_out,
            left_out.transposed(),
        )

    def ties(self, weights: Float32s, keep: int = ALL) -> CSR:
        """People by people: the summed `tie_weights` of their joint papers, top `keep` a row."""
        papers_of = self.papers_of.scaled(weights)
        return multiply(papers_of.where(papers_of.values > 0), self.bylines, keep).off_diagonal()

    def with_coauthors(self, people: CSR) -> CSR:
        """Each row's people together with everyone who ever shared a byline with one of them."""
        circle = multiply(multiply(people, self.papers_of), self.bylines)
        if not len(self.left_out_of.columns):
            return circle
        return add([circle, multiply(multiply(people, self.left_out_of), self.left_out_bylines)])

    def eligible(
        self,
        people: Integers,
        allowed: Mask,
        beyond_circle: bool = False,
        barred: CSR | None = None,
        apart: Integers | None = None,
    ) -> Eligible:
        """Bar the `barred` pairs, and whoever may have written with the person already.

        That is the person, their co-authors, those of their probable duplicates, and the probable
        duplicates of all these.
        """
        own = CSR.one_hot(people, len(self.suggestible))
        circle = self.with_coauthors(add([own, multiply(own, self.duplicates)]))
        parts = [
            self.with_coauthors(circle) if beyond_circle else circle,
            multiply(circle, self.duplicates),
        ]
        if barred is not None:
            parts.append(barred.take(people))
        return Eligible(people, allowed, add(parts), apart)
