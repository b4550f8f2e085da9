"""The staff of the labs: when each person is in the field, how productive, and where."""

from dataclasses import dataclass

import numpy as np
from numpy.random import Generator

from coscout.arrays import Float64s, Int64s
from coscout.demo.labs import Labs
from coscout.demo.sampling import Urn, owners

# Each year's share of the papers: the six years of the original study, after a thinner run.
YEAR_SHARES = {
    2005: 2,
    2006: 3,
    2007: 4,
    2008: 13,
    2009: 14,
    2010: 15,
    2011: 16,
    2012: 16,
    2013: 17,
}
FIRST_YEAR, LAST_YEAR = min(YEAR_SHARES), max(YEAR_SHARES)
STAFF_PER_LAB = 13
MOVERS = 0.15


@dataclass(frozen=True)
class Staff:
    """Arrays by person. Person n is the head of lab n, and stays there throughout."""

    first_lab: Int64s
    second_lab: Int64s
    moves_in: Int64s
    joins: Int64s
    leaves: Int64s
    productivity: Float64s

    def __len__(self) -> int:
        return len(self.productivity)

    def lab(self, year: int) -> Int64s:
        return np.where(year < self.moves_in, self.first_lab, self.second_lab)

    def output(self, year: int) -> Float64s:
        """How much each person writes in a year: it grows over a career's first four years."""
        return (
            self.productivity * np.clip((year - self.joins + 1) / 4, 0, 1) * (year <= self.leaves)
        )


def hire_staff(rng: Generator, labs: Labs) -> Staff:
    """A head for each lab and a staff that turns over. Those who move keep their topic."""
    every_lab = np.arange(len(labs))
    lab = np.concatenate([every_lab, owners(rng.poisson(STAFF_PER_LAB * labs.productivity**0.5))])
    count = len(lab)
    head = np.arange(count) < len(labs)
    joins = np.where(head, FIRST_YEAR - 10, rng.integers(FIRST_YEAR - 4, LAST_YEAR, count))
    elsewhere = Urn(every_lab, labs.topic, labs.productivity).draw(rng, labs.topic[lab])
    return Staff(
        first_lab=lab,
        second_lab=np.where(~head & (rng.random(count) < MOVERS), elsewhere, lab),
        moves_in=joins + rng.integers(2, 9, count),
        joins=joins,
        leaves=np.where(head, LAST_YEAR, joins + 2 + rng.geometric(1 / 14, count)),
        productivity=labs.productivity[lab] ** 0.5
        * rng.lognormal(0, 1.05, count)
        * np.where(head, 2.5, 1),
    )
