"""What each person writes about, cites and publishes in."""

import numpy as np
from scipy import sparse

from coscout.arrays import Float32s
from coscout.arrays.csr import CSR, multiply, top_k
from coscout.ranking.profiles.history import History
from coscout.text import tfidf

_DECAY = 0.8
_IDF_POWER = 2  # backtests show 2 and 3 as equal, and 1 a little worse
_LEADING_WORDS = 12
_WRITERS = 40
_THEMES = 48
_PAPERS_FOR_THEMES = 20_000


def words_of(past: History) -> CSR:
    """Like references and venues: people by terms, of length 1."""
    return _profile(past, past.corpus.bags.words, per_paper=24, per_person=40)


def concepts_of(past: History) -> CSR:
    return _profile(past, past.corpus.bags.concepts, per_paper=12, per_person=24)


def references_of(past: History) -> CSR:
    return _profile(past, past.corpus.bags.references, per_paper=40, per_person=80)


def venues_of(past: History) -> CSR:
    return _profile(past, past.corpus.bags.venues, per_paper=1, per_person=12)


def themes_of(past: History) -> Float32s:
    """Papers by the main directions of the latest papers' words: latent semantic analysis.

    It matches people who write on one subject in different words. Two rounds of subspace iteration
    find the directions. Sums go through SciPy and `einsum`, since BLAS's depend on its threads.
    """
    words = tfidf(past.corpus.bags.words)
    latest = words[-_PAPERS_FOR_THEMES:]
    basis = np.random.default_rng(0).standard_normal((words.shape[1], _THEMES), np.float32)
    for _ in range(2):
        basis = latest.T @ (latest @ basis)
        lengths, axes = np.linalg.eigh(np.einsum("wi,wj->ij", basis, basis))
        kept = lengths > 1e-6 * lengths[-1]
        basis = np.einsum("wi,ij->wj", basis, axes * kept / np.sqrt(lengths.clip(1e-12)))
    themes: Float32s = words @ basis
    themes -= themes.mean(0) * (np.diff(words.indptr) > 0)[:, None]
    return themes


def circle_themes(past: History, by_paper: Float32s, ties: CSR) -> Float32s:
    """People by themes, of length 1: half their own papers' and half their co-authors'."""
    own = _unit(past.coauthorship.papers_of.scaled(_DECAY**past.ages).to_scipy() @ by_paper)
    own += ties.to_scipy() @ own
    return _unit(own)


def leading(words: CSR) -> CSR:
    """The few words by which people find one another."""
    return top_k(words, _LEADING_WORDS)


def writers_of(past: History, words: CSR) -> CSR:
    """Words by the active people for whom they matter most."""
    return top_k(leading(words).transposed().scaled(np.sqrt(past.activity)), _WRITERS)


def _profile(past: History, counts: sparse.csr_array, per_paper: int, per_person: int) -> CSR:
    """Rare terms count most, but for those of a single paper, which only co-authors can share."""
    terms = CSR.from_scipy(tfidf(counts, _IDF_POWER))
    by_paper = top_k(terms.scaled(terms.frequencies() > 1), per_paper)
    wrote = past.coauthorship.papers_of.scaled(_DECAY**past.ages)
    return multiply(wrote, by_paper.normalised(2), per_person).normalised(2)


def _unit(vectors: Float32s) -> Float32s:
    vectors /= np.sqrt(np.einsum("pt,pt->p", vectors, vectors)).clip(1e-9)[:, None]
    return vectors
