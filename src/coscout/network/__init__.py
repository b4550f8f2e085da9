"""Networks, their pairs two hops apart, and the six link features of those pairs."""

from coscout.network.features import BETA, FEATURES, LENGTH, pair_features
from coscout.network.graph import Graph
from coscout.network.inputs import link_feature_blocks, link_features
from coscout.network.local import two_hop_pairs

__all__ = [
    "BETA",
    "FEATURES",
    "LENGTH",
    "Graph",
    "link_feature_blocks",
    "link_features",
    "pair_features",
    "two_hop_pairs",
]
