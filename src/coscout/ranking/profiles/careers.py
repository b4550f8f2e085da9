"""Career features: each person's output, byline positions and co-authors."""

from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from coscout.arrays import Float32s
from coscout.arrays.csr import CSR, look_up, multiply
from coscout.corpus.ties import DECAY
from coscout.ranking.profiles.history import History
from coscout.ranking.profiles.network import Network
from coscout.ranking.profiles.places import Places

Columns = dict[str, NDArray[Any]]

_PRIOR_PAPERS = 4


def careers_of(past: History, network: Network, places: Places) -> NDArray[np.void]:
    """One record of named numbers for each person."""
    columns = _output(past) | _roles(past, network) | _coauthor_traits(past, network, places)
    columns["core_venues"] = _core_share(past, past.corpus.bags.venues)
    columns["core_references"] = _core_share(past, past.corpus.bags.references)
    careers = np.empty(past.people, [(name, np.float32) for name in columns])
    for name, column in columns.items():
        careers[name] = column
    return careers


def _output(past: History) -> Columns:
    papers_of, ages, years = past.coauthorship.papers_of, past.ages, past.corpus.years
    back = np.maximum(past.corpus.now - years, 0)
    in_year = CSR.one_hot(back, int(back[0]) + 1)
    active_years = multiply(papers_of, in_year).ones()
    return {
        "papers": papers_of.sizes,
        "activity": past.activity,
        "recent_activity": papers_of.dot(0.35**ages),
        "steadiness": active_years.dot(0.75 ** np.arange(in_year.width)),
        "idle_years": past.idle,
        "career_years": ages[papers_of.columns[papers_of.starts[:-1]]],
    }


def _roles(past: History, network: Network) -> Columns:
    sizes = past.coauthorship.bylines.sizes[past.paper]
    roles = {
        "first_author": past.first,
        "second_author": np.roll(past.first, 1) & ~past.first & ~past.last,
        "last_but_one": np.roll(past.last, -1) & ~past.first,
        "last_author": past.last,
        "sole_author": sizes == 1,
        "team_size": np.log(sizes),
    }
    weights = (DECAY**past.ages)[past.paper] / past.activity[past.person]
    themselves = CSR.one_hot(np.arange(past.people), past.people)
    return {name: np.bincount(past.person, weights * role) for name, role in roles.items()} | {
        "leadership": look_up(network.leaders, themselves)
    }


def _coauthor_traits(past: History, network: Network, places: Places) -> Columns:
    fresh, lasting, organisations = network.fresh, network.lasting, places.organisation
    papers_of, sizes = past.coauthorship.papers_of, past.coauthorship.bylines.sizes
    staff = np.bincount(organisations.columns, organisations.per_entry(past.activity))
    return {
        "coauthors": lasting.sizes,
        "loyalty": papers_of.dot(sizes - 1) / (1 + lasting.sizes),
        "concentration": fresh.with_values(fresh.values**2).reduce(),
        "coauthor_activity": fresh.dot(np.log1p(past.activity)),
        "coauthor_presence": fresh.dot(0.5**past.idle),
        "novices": fresh.dot(papers_of.sizes == 1),
        "organisations": organisations.sizes,
        "organisation_size": organisations.normalised().dot(staff),
    }


def _core_share(past: History, counts: sparse.csr_array) -> Float32s:
    """How far the person's venues, say, are those of returning authors; 1 is usual.

    Someone who publishes where most authors pass through once is less likely to be seen again.
    """
    papers_of = past.coauthorship.papers_of
    returning = papers_of.columns[papers_of.starts[:-1]][past.person] < past.paper
    share = np.bincount(past.paper, returning) / past.coauthorship.bylines.sizes
    weights = DECAY**past.ages
    share = (share + 0.01) / np.average(share + 0.01, weights=weights)
    items = CSR.from_scipy(counts).ones()
    matrix = items.to_scipy()
    by_item = ((weights * share) @ matrix + _PRIOR_PAPERS) / (weights @ matrix + _PRIOR_PAPERS)
    return papers_of.dot(matrix @ by_item / items.sizes.clip(1) * weights) / past.activity
