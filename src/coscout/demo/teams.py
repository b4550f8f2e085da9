"""Who writes with whom, year by year.

A paper has a leader, who may invite partners from other labs: an earlier co-author, a co-author's
co-author, a neighbour or someone on the same subject. Each of them brings colleagues and trainees.
"""

from dataclasses import dataclass

import numpy as np
from numpy.random import Generator

from coscout.arrays import Int64s
from coscout.arrays.lists import offsets
from coscout.demo.careers import YEAR_SHARES, Staff, hire_staff
from coscout.demo.labs import Labs, found_labs
from coscout.demo.sampling import Urn, owners, weighted

# How a partner is found: earlier co-author, introduced, same organisation, country, niche.
ROUTES = np.array([0.38, 0.44, 0.07, 0.03, 0.08])
MEMORY_YEARS = 3
PARTNERS_PER_AUTHOR = 0.36
TRAINEE_SHARE = 0.59
TRAINEE_RETURNS = 0.15
CONSORTIA = 0.001
TRAINEE = -1


@dataclass(frozen=True)
class Field:
    """The simulated field. Papers are in order of year, authorships in byline order."""

    labs: Labs
    year: Int64s  # by paper
    bounds: Int64s  # paper p has the authorships from bounds[p] up to bounds[p + 1]
    person: Int64s  # by authorship
    lab: Int64s  # by authorship
    home_lab: Int64s  # by person: where they began

    @property
    def leading_lab(self) -> Int64s:
        """By paper: the lab of the last author."""
        return self.lab[self.bounds[1:] - 1]


@dataclass(frozen=True)
class _Authorships:
    """Places in bylines, sorted by paper, each paper's leader first."""

    paper: Int64s
    person: Int64s
    lab: Int64s

    @staticmethod
    def joined(parts: list["_Authorships"]) -> "_Authorships":
        return _Authorships(
            np.concatenate([part.paper for part in parts]),
            np.concatenate([part.person for part in parts]),
            np.concatenate([part.lab for part in parts]),
        )


def simulate(rng: Generator, papers: int) -> Field:
    """A field of exactly `papers` papers."""
    labs = found_labs(rng, papers)
    staff = hire_staff(rng, labs)
    shares = np.cumsum(list(YEAR_SHARES.values()))
    counts = np.diff(shares * papers // shares[-1], prepend=0)
    past: list[_Authorships] = []
    for year, first, count in zip(YEAR_SHARES, offsets(counts), counts, strict=False):
        if count:
            numbers = np.arange(first, first + count)
            past.append(_write_year(rng, labs, staff, year, numbers, past[-MEMORY_YEARS:]))
    seats = _Authorships.joined(past)
    past.clear()
    years = np.repeat(list(YEAR_SHARES), counts)
    trainee_labs = _enrol_trainees(rng, seats, years, len(staff))
    order = _byline_order(rng, seats)
    return Field(
        labs,
        years,
        bounds=offsets(np.bincount(seats.paper[order])),
        person=seats.person[order],
        lab=seats.lab[order],
        home_lab=np.concatenate([staff.first_lab, trainee_labs]),
    )


def _write_year(
    rng: Generator, labs: Labs, staff: Staff, year: int, papers: Int64s, past: list[_Authorships]
) -> _Authorships:
    output, lab = staff.output(year), staff.lab(year)
    sizes = _team_sizes(rng, len(papers), len(labs))
    leaders = weighted(rng, output, len(papers))
    hosts_of = 1 + rng.binomial(sizes - 1, PARTNERS_PER_AUTHOR)
    hosts = _find_partners(rng, labs, staff, year, leaders[owners(hosts_of)], past)
    hosts[offsets(hosts_of)[:-1]] = leaders

    paper = owners(sizes)
    seat = np.arange(len(paper)) - offsets(sizes)[paper]
    is_host = seat < hosts_of[paper]
    # Squaring gives the leader's lab the most seats.
    brought_by = (rng.random(len(paper)) ** 2 * hosts_of[paper]).astype(np.int64)
    host = hosts[offsets(hosts_of)[paper] + np.where(is_host, seat, brought_by)]
    colleague = Urn(np.arange(len(staff)), lab, output).draw(rng, lab[host])
    colleague[rng.random(len(paper)) < TRAINEE_SHARE] = TRAINEE
    return _Authorships(papers[paper], np.where(is_host, host, colleague), lab[host])


def _team_sizes(rng: Generator, papers: int, labs: int) -> Int64s:
    """Mostly four to ten authors, with a power-law tail of consortia."""
    usual = np.ceil(rng.lognormal(2.0, 0.55, papers))
    usual[rng.random(papers) < 0.03] = 1
    consortium = np.minimum(40 * (1 + rng.pareto(1.5, papers)), min(labs, 900))
    return np.where(rng.random(papers) < CONSORTIA, consortium, usual).astype(np.int64)


def _find_partners(
    rng: Generator, labs: Labs, staff: Staff, year: int, leaders: Int64s, past: list[_Authorships]
) -> Int64s:
    """A partner for each leader. Where a route leads to nobody active, the niche supplies one."""
    output, lab = staff.output(year), staff.lab(year)
    everyone = np.arange(len(staff))
    near = [
        Urn(everyone, group[lab], output).draw(rng, group[lab[leaders]])
        for group in (labs.organisation, labs.country, labs.niche)
    ]
    known = introduced = near[-1]
    if past:
        recent = _RecentCoauthors(_Authorships.joined(past))
        known = recent.coauthors(rng, leaders, lab)
        introduced = recent.coauthors(rng, known, lab)
    partners = np.choose(weighted(rng, ROUTES, len(leaders)), [known, introduced, *near])
    return np.where(output[partners] > 0, partners, near[-1])


class _RecentCoauthors:
    """Who of the staff has lately written with whom."""

    def __init__(self, recent: _Authorships) -> None:
        is_staff = recent.person != TRAINEE
        paper, person = recent.paper[is_staff], recent.person[is_staff]
        evenly = np.ones(len(paper))
        self._papers_of, self._authors_of = Urn(paper, person, evenly), Urn(person, paper, evenly)

    def coauthors(self, rng: Generator, people: Int64s, lab: Int64s) -> Int64s:
        """A co-author of each person, by preference from another lab; themselves if none."""
        found = people
        for _ in range(3):
            shared = self._papers_of.draw(rng, people)
            again = (shared >= 0) & (lab[found] == lab[people])
            found = np.where(again, self._authors_of.draw(rng, np.maximum(shared, 0)), found)
        return found


def _enrol_trainees(rng: Generator, seats: _Authorships, years: Int64s, first: int) -> Int64s:
    """Fill the trainees' seats with people numbered from `first`, and return their labs.

    Most write one paper; some also take their lab's next seat.
    """
    vacant = np.flatnonzero(seats.person == TRAINEE)
    when = years[seats.paper[vacant]] + rng.uniform(0, 1.5, len(vacant))
    vacant = vacant[np.lexsort((when, seats.lab[vacant]))]
    lab = seats.lab[vacant]
    is_new = (rng.random(len(vacant)) > TRAINEE_RETURNS) | (np.diff(lab, prepend=-1) != 0)
    seats.person[vacant] = first + np.cumsum(is_new) - 1
    return lab[np.flatnonzero(is_new)]


def _byline_order(rng: Generator, seats: _Authorships) -> Int64s:
    """The seats in byline order, with the leader last and nobody twice on a paper."""
    _, kept = np.unique(seats.paper * (seats.person.max() + 1) + seats.person, return_index=True)
    leads = np.diff(seats.paper, prepend=-1)[kept] != 0
    place = np.where(leads, 0.9, rng.uniform(0, 0.8, len(kept)))
    order: Int64s = kept[np.argsort(seats.paper[kept] + place, kind="stable")]
    return order
