"""Who will write with whom: candidates, scores and chances for a corpus cut at a year."""

from coscout.ranking.interface import EVIDENCE, HORIZON, Recommender
from coscout.ranking.model import Model, load_model
from coscout.ranking.registry import (
    MODELS,
    describe_pairs,
    prepare,
    recommender,
    train,
)

__all__ = [
    "EVIDENCE",
    "HORIZON",
    "MODELS",
    "Model",
    "Recommender",
    "describe_pairs",
    "load_model",
    "prepare",
    "recommender",
    "train",
]
