import numpy as np
import pytest
from scipy import sparse
from scipy.spatial.distance import cdist, pdist

from coscout.network.communities import fewer_communities, find_communities
from coscout.network.placement import place


def cliques(*sizes, bridges=()):
    weights = sparse.block_diag([np.ones((size, size)) - np.eye(size) for size in sizes]).tolil()
    for one, other in bridges:
        weights[one, other] = weights[other, one] = 1
    return sparse.csr_array(weights), np.repeat(np.arange(len(sizes)), sizes)


def test_cliques_in_a_chain_are_found_and_a_lone_node_stays_alone():
    weights, planted = cliques(6, 5, 4, 1, bridges=[(0, 6), (7, 11)])
    assert find_communities(weights).tolist() == planted.tolist()


def test_a_small_community_joins_its_neighbour_or_none():
    weights, planted = cliques(2, 5, 6, 2, bridges=[(0, 2), (1, 3)])
    assert (
        fewer_communities(weights, planted, np.ones(15), 9, 3).tolist()
        == [0] * 7 + [1] * 6 + [-1] * 2
    )
    assert (
        fewer_communities(weights, planted, np.arange(15.0), 1, 3).tolist()
        == [-1] * 7 + [0] * 6 + [-1] * 2
    )


@pytest.mark.parametrize("sizes", [(1,), (2,), (40, 3), (30, 20, 10, 10, 5, 5, 3, 1)])
def test_dots_stay_on_the_sheet_apart_and_in_their_own_patch(sizes):
    weights, labels = cliques(*sizes)
    radii = np.linspace(4, 14, len(labels))
    places = place(weights, labels, radii, 1200, 800)
    assert (places > 0).all() and (places < (1200, 800)).all()
    assert (pdist(places) >= (radii[:, None] + radii)[np.triu_indices(len(radii), 1)]).all()
    for label in range(1, len(sizes)):
        assert cdist(places[labels == label], places[labels != label]).min() > 30
    assert np.array_equal(places, place(weights, labels, radii, 1200, 800))


def test_tied_communities_lie_side_by_side():
    weights, labels = cliques(*[5] * 9, bridges=[(0, 40), (1, 41), (5, 35), (6, 36)])
    places = place(weights, labels, np.full(45, 5.0), 800, 800)
    middles = np.array([places[labels == label].mean(axis=0) for label in range(9)])
    apart = cdist(middles, middles)
    assert max(apart[0, 8], apart[1, 7]) < 1.25 * pdist(middles).min()
