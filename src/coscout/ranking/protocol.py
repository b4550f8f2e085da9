"""What the paper's models and the study of them share: windows, the sample and its features."""

import numpy as np
import polars as pl

from coscout.arrays import Float64s, Int64s, Mask
from coscout.network import FEATURES

MODEL_NAMES = {"logistic": "logistic regression", "svm": "support vector machine"}
# With fewer links than this, ten folds and seven coefficients give noise.
MIN_LINKS = 20


def enough(linked: Mask) -> bool:
    """Whether both classes are large enough to learn from."""
    return min(int(linked.sum()), int((~linked).sum())) >= MIN_LINKS


def balanced_rows(linked: Mask, rng: np.random.Generator) -> Int64s:
    """All of the rarer class, which is nearly always the links, and as many of the other."""
    rare, common = sorted((np.flatnonzero(linked), np.flatnonzero(~linked)), key=len)
    return np.sort(np.concatenate([rare, rng.choice(common, len(rare), replace=False)]))


def feature_matrix(pairs: pl.DataFrame) -> Float64s:
    """Pairs by the six features."""
    return pairs.select(FEATURES).to_numpy()
