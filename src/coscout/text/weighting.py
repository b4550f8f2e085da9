"""Inverse document frequency and TF-IDF."""

import numpy as np
from numpy.typing import ArrayLike
from scipy import sparse

from coscout.arrays import Float32s, Int64s


def idf(frequencies: ArrayLike, documents: int) -> Float32s:
    """ln((documents + 1) / (document frequency + 0.5)), as in BM25. It is always positive.

    >>> idf([0, 2, 4], documents=4).round(2)
    array([2.3 , 0.69, 0.11], dtype=float32)
    """
    return np.asarray(np.log((documents + 1) / np.add(frequencies, 0.5)), np.float32)


def document_frequencies(counts: sparse.csr_array) -> Int64s:
    """How many rows have each column."""
    return np.bincount(counts.indices, minlength=counts.shape[1])


def tfidf(counts: sparse.csr_array, power: float = 1) -> sparse.csr_array:
    """Rows of (1 + ln count) * idf^power, scaled to length 1. An empty row stays empty."""
    by_column = idf(document_frequencies(counts), counts.shape[0]) ** power
    weights = (1 + np.log(counts.data)) * by_column[counts.indices]
    squares = sparse.csr_array((weights**2, counts.indices, counts.indptr), shape=counts.shape)
    weights /= np.repeat(np.sqrt(squares.sum(axis=1)), np.diff(counts.indptr))
    return sparse.csr_array((weights, counts.indices, counts.indptr), shape=counts.shape)
