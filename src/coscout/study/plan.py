"""A study's settings, and the choice of its two windows."""

from dataclasses import dataclass
from numbers import Integral

import numpy as np

from coscout.corpus import Corpus
from coscout.corpus.calendar import last_full_year
from coscout.corpus.ties import MAX_AUTHORS
from coscout.errors import CoscoutError, Remedy, whole_number
from coscout.network import BETA, LENGTH
from coscout.network.features import check_walks
from coscout.years import Years, span

WINDOW = 3
FOLDS = 10


class Unanswerable(CoscoutError):
    """The corpus does not hold what the chosen years need."""


@dataclass(frozen=True)
class Plan:
    """T1 gives the features and T2 the labels. `beta` and `length` are Katz's and PropFlow's."""

    t1: Years
    t2: Years
    max_authors: int | None = MAX_AUTHORS
    beta: float = BETA
    length: int = LENGTH
    seed: int = 1

    def __post_init__(self) -> None:
        check_walks(self.beta, self.length)
        whole_number(self.seed, "The seed", 0)
        if self.max_authors is not None:
            whole_number(self.max_authors, "The limit on authors per paper (0 for none)", 2)

    def random(self, purpose: str) -> np.random.Generator:
        """A stream for each purpose, so that no part of the study changes the draws of another."""
        return np.random.default_rng([self.seed, *purpose.encode()])


def choose_windows(corpus: Corpus, t1: Years | None, t2: Years | None) -> tuple[Years, Years]:
    """By default the last six full years, halved. One window alone gets its equal beside it."""
    t1, t2 = _checked(t1, "T1"), _checked(t2, "T2")
    if t2 is None and t1 is not None:
        t2 = t1[1] + 1, 2 * t1[1] - t1[0] + 1
    if t2 is None:
        last = last_full_year(corpus.years)
        if last == corpus.first_year:
            raise refusal(corpus, "The study needs two windows of at least one full year each.")
        t2 = last - min(WINDOW, (last - corpus.first_year + 1) // 2) + 1, last
        t1 = max(t2[0] - WINDOW, corpus.first_year), t2[0] - 1
    if t1 is None:
        t1 = 2 * t2[0] - t2[1] - 1, t2[0] - 1
    if t1[1] >= t2[0]:
        raise refusal(corpus, f"T1 ({span(t1)}) must end before T2 ({span(t2)}) begins.")
    for name, (first, last) in (("T1", t1), ("T2", t2)):
        if not corpus.published_in(first, last).any():
            raise refusal(corpus, f"{name} ({span((first, last))}) holds no paper.")
    # A window is reported as the years that the corpus can fill.
    return (max(t1[0], corpus.first_year), t1[1]), (t2[0], min(t2[1], corpus.last_year))


def _checked(years: object, name: str) -> Years | None:
    match years:
        case None:
            return None
        case (Integral() as first, Integral() as last) if 0 < int(first) <= int(last) <= 9999:
            return int(first), int(last)
    raise CoscoutError(f"{name} is a first and a last year, such as (2008, 2010), not {years!r}.")


def refusal(corpus: Corpus, cause: str, remedy: Remedy = Remedy.WINDOWS) -> Unanswerable:
    """The cause, with the years that the corpus does have."""
    years, counts = np.unique(corpus.years, return_counts=True)
    listed = [f"{year} ({count:,})" for year, count in zip(years, counts, strict=True)]
    shown = ", ".join(listed if len(listed) <= 15 else [listed[0], "…", *listed[-14:]])
    return Unanswerable(f"{cause} The corpus has papers from {shown}.", remedy)
