"""How much, how lately and in what company each person publishes."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from coscout.ranking.profiles.network import Network
from coscout.ranking.profiles.past import Past
from coscout.ranking.profiles.places import Places
from coscout.ranking.rows import Rows, look_up, multiply
from coscout.ranking.ties import DECAY, shares

Columns = dict[str, NDArray[Any]]


def careers_of(past: Past, network: Network, places: Places) -> NDArray[np.void]:
    """One record of named numbers for each person."""
    columns = _output(past) | _roles(past, network) | _company(past, network, places)
    careers = np.empty(past.people, [(name, np.float32) for name in columns])
    for name, column in columns.items():
        careers[name] = column
    return careers


def _output(past: Past) -> Columns:
    papers_of, ages, years = past.circles.papers_of, past.ages, past.corpus.years
    sizes = past.circles.bylines.sizes
    in_year = Rows.pointing_at(years[-1] - years, int(years[-1] - years[0]) + 1)
    active_years = multiply(papers_of, in_year).ones()
    return {
        "papers": papers_of.sizes,
        "activity": past.activity,
        "recent_activity": papers_of.total(0.35**ages),
        "fractional_activity": papers_of.total(DECAY**ages / sizes),
        "steadiness": active_years.total(0.75 ** np.arange(in_year.width)),
        "idle_years": past.idle,
        "career_years": ages[papers_of.columns[papers_of.starts[:-1]]],
        "team_size": papers_of.total(DECAY**ages * np.log(sizes)) / past.activity,
        "tie_strength": papers_of.total(shares(past.circles, ages) * (sizes - 1)),
    }


def _roles(past: Past, network: Network) -> Columns:
    weights = (DECAY**past.ages)[past.paper]
    themselves = Rows.pointing_at(np.arange(past.people), past.people)
    return {
        "first_author": np.bincount(past.person, weights * past.first) / past.activity,
        "last_author": np.bincount(past.person, weights * past.last) / past.activity,
        "leadership": look_up(network.leaders, themselves),
    }


def _company(past: Past, network: Network, places: Places) -> Columns:
    steps, organisations = network.steps, places.organisation
    staff = np.bincount(organisations.columns, organisations.each(past.activity))
    return {
        "coauthors": network.lasting.reduce(),
        "fresh_coauthors": network.fresh.reduce(),
        "concentration": steps.holding(steps.values**2).reduce(),
        "coauthor_activity": steps.total(np.log1p(past.activity)),
        "coauthor_presence": steps.total(0.5**past.idle),
        "organisations": organisations.sizes,
        "organisation_size": organisations.normalised().total(staff),
        "countries": places.country.sizes,
    }
