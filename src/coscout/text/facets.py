"""A phrase as its facets, each with every way in which papers put it.

"Prolia for ONJ" has two facets. The first is also found as "denosumab", and the second as
"osteonecrosis of the jaw". A paper matches the phrase as far as it has all of its facets.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from coscout.arrays import Float32s
from coscout.spelling import fold
from coscout.text.index import saturate
from coscout.text.weighting import idf

GENERIC = 0.25  # the weight of a word such as "expression", which a paper may lack
MOST_IDF = 4  # that of one paper in 50, so that a very rare facet does not dominate
MISSING = 4  # the power of the share of the facets that a paper has

Span = tuple[int, int]  # the first token, and the one after the last


@dataclass(frozen=True)
class Facet:
    span: Span
    written: str
    meaning: str | None  # the concept's name, or an abbreviation's long form
    counts: Float32s  # by paper, weighted by field
    generic: bool = False

    @cached_property
    def papers(self) -> int:
        return int(np.count_nonzero(self.counts))

    @property
    def translated(self) -> bool:
        """Whether its meaning says more than what was written."""
        return not is_same(self.written, self.meaning)

    @property
    def weight(self) -> float:
        rarity = float(np.clip(idf(self.papers, len(self.counts)), 1, MOST_IDF))
        return rarity * (GENERIC if self.generic else 1)


def is_same(written: str, meaning: str | None) -> bool:
    return meaning is None or fold(meaning).rstrip("s") == fold(written).rstrip("s")


def match(facets: list[Facet]) -> Float32s:
    """By paper, from 0 to 1. One passing mention gives 0.11, and title and abstract about 0.5.

    It is the squared saturation of the facets' mean count, times a steep loss for missing ones.
    """
    counts, share = _together(facets)
    return np.asarray(saturate(counts) ** 2 * share**MISSING, np.float32)


def _together(facets: list[Facet]) -> tuple[Float32s, Float32s]:
    """By paper: the geometric mean count of the facets that it has, and their share by weight."""
    if len(facets) == 1:
        return facets[0].counts, (facets[0].counts > 0).astype(np.float32)
    logs, held = np.zeros((2, len(facets[0].counts)), np.float32)
    for facet in facets:
        papers = np.flatnonzero(facet.counts > 0)
        logs[papers] += facet.weight * np.log(facet.counts[papers])
        held[papers] += facet.weight
    return np.exp(logs / held.clip(1e-9)), held / sum(facet.weight for facet in facets)
