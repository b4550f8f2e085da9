"""Chains of introductions: the shortest ways from one person to another through co-authors."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from coscout.arrays import Float32s, Float64s, Int32s, Mask
from coscout.arrays.csr import CSR
from coscout.blocks import kernel, map_blocks, split
from coscout.corpus import Corpus
from coscout.corpus.ties import tie_weights, within_limit

LONGEST_CHAIN = 6
BLOCK = 10_000  # pairs


@dataclass(frozen=True)
class Chains:
    """For each pair, its strongest shortest chains. Whatever is missing is -1."""

    steps: Int32s  # 2 if a co-author in common can introduce them
    common: Int32s  # how many co-authors they have in common, on papers of any size
    through_large: Int32s  # how many of those share only large papers with one of the two
    people: Int32s  # pair, chain, place: from the person to the candidate
    joint: Int32s  # pair, chain, link: how many papers the two ends of the link share
    latest: Int32s  # pair, chain, link: the last of those papers


class _Network(NamedTuple):
    papers_of: CSR
    bylines: CSR
    weights: Float32s
    visible: Mask


class _Search(NamedTuple):
    """A breadth-first search whose level k is `queue[ends[k - 1]:ends[k]]`; level 1 is its root."""

    level: NDArray[np.int8]
    strength: Float64s  # the sum over the ways there of the product of their weights
    strongest: Float64s
    parent: Int32s
    queue: Int32s
    ends: Int32s


class Introductions:
    """Chains along `tie_weights`. None passes through a hidden person, or counts one."""

    def __init__(self, corpus: Corpus, max_authors: int | None) -> None:
        self.max_authors = max_authors
        papers_of, bylines = CSR.from_scipy(corpus.papers_of), CSR.from_scipy(corpus.bylines)
        weights = tie_weights(corpus, max_authors)
        self._network = _Network(papers_of, bylines, weights, corpus.visible)
        self._on_large = corpus.papers_of @ ~within_limit(corpus, max_authors) > 0

    def between(self, persons: ArrayLike, candidates: ArrayLike, top: int, steps: int) -> Chains:
        """Up to `top` chains of 2 to `steps` links a pair. Keep equal persons together."""
        blocks = split(np.array([persons, candidates], np.int32).T, BLOCK)
        found = map_blocks(_trace, (self._network, self._on_large, top, steps), blocks)
        return Chains(*map(np.concatenate, zip(*found, strict=True)))


def _trace(shared: tuple[_Network, Mask, int, int], pairs: Int32s) -> tuple[Int32s, ...]:
    """The fields of `Chains` for a block of pairs."""
    network, on_large, top, steps = shared
    one, other = pairs.T.copy()
    people = np.full((len(one), top, steps + 1), -1, np.int32)
    searches = _new_search(len(network.visible), steps), _new_search(len(network.visible), steps)
    lengths, close = _find_chains(network, one, other, searches, people)
    common = close.copy()
    if (again := on_large[one] | on_large[other]).any():
        every_paper = network._replace(weights=np.ones_like(network.weights))
        no_chains = np.empty((again.sum(), 0, 3), np.int32)
        _, common[again] = _find_chains(every_paper, one[again], other[again], searches, no_chains)
    links = people[..., :-1].flatten(), people[..., 1:].flatten()
    joint, latest = _joint_papers(network.papers_of, *links)
    shape = len(one), top, steps
    return lengths, common, common - close, people, joint.reshape(shape), latest.reshape(shape)


def _new_search(size: int, steps: int) -> _Search:
    parent, queue, ends = (np.zeros(length, np.int32) for length in (size, size, steps + 2))
    return _Search(np.zeros(size, np.int8), np.empty(size), np.empty(size), parent, queue, ends)


@kernel
def _find_chains(
    network: _Network,
    persons: Int32s,
    candidates: Int32s,
    searches: tuple[_Search, _Search],
    chains: Int32s,
) -> tuple[Int32s, Int32s]:
    """Search from both ends in turn until they meet. A person's search serves all their pairs."""
    near, far = searches
    lengths, common = np.full(len(persons), -1, np.int32), np.zeros(len(persons), np.int32)
    for pair, person in enumerate(persons):
        if pair == 0 or person != persons[pair - 1]:
            _restart(near, person)
        _restart(far, candidates[pair])
        for steps in range(2, chains.shape[2]):
            near_level, far_level = (steps + 1) // 2 + 1, steps // 2 + 1
            _deepen(network, near, near_level)
            _deepen(network, far, far_level)
            meetings = _meet(near, near_level, far, far_level, chains[pair])
            if meetings:
                lengths[pair], common[pair] = steps, meetings if steps == 2 else 0
            # Co-authors need no longer chain, and one would lead through themselves.
            if meetings or near.level[candidates[pair]] == 2:
                break
    return lengths, common


@kernel
def _restart(search: _Search, root: int) -> None:
    for level in range(1, len(search.ends)):
        for at in range(search.ends[level - 1], search.ends[level]):
            search.level[search.queue[at]] = 0
    for level in range(1, len(search.ends)):
        search.ends[level] = level == 1
    search.queue[0], search.level[root], search.strength[root] = root, 1, 1.0


@kernel
def _deepen(network: _Network, search: _Search, level: int) -> None:
    """Add `level`, if the search has only got as far as the one before it."""
    if search.ends[level]:
        return
    (paper_starts, papers, _, _), (author_starts, authors, _, _), weights, visible = network
    levels, strength, strongest, parent, queue, ends = search
    count = ends[level - 1]
    for x in queue[ends[level - 2] : ends[level - 1]]:
        for paper in papers[paper_starts[x] : paper_starts[x + 1]]:
            tie = strength[x] * weights[paper]
            if tie == 0:
                continue
            for at in range(author_starts[paper], author_starts[paper + 1]):
                y = authors[at]
                if levels[y] == 0 and visible[y]:
                    levels[y], queue[count] = level, y
                    strength[y], strongest[y], parent[y] = tie, tie, x
                    count += 1
                elif levels[y] == level:
                    strength[y] += tie
                    if tie > strongest[y]:
                        strongest[y], parent[y] = tie, x
    ends[level] = count


@kernel
def _meet(near: _Search, near_level: int, far: _Search, far_level: int, chains: Int32s) -> int:
    """Write the chains through the strongest meeting points; gives the number of such points."""
    middle, meetings = near_level - 1, 0
    best = np.zeros(len(chains))
    for at in range(far.ends[far_level - 1], far.ends[far_level]):
        person = far.queue[at]
        if near.level[person] != near_level:
            continue
        meetings += 1
        strength = near.strength[person] * far.strength[person]
        displaced = False
        for chain in range(len(chains)):
            if displaced or strength > best[chain]:
                best[chain], strength = strength, best[chain]
                chains[chain, middle], person = person, chains[chain, middle]
                displaced = True
    for chain in range(min(meetings, len(chains))):
        for place in range(middle, 0, -1):
            chains[chain, place - 1] = near.parent[chains[chain, place]]
        for place in range(middle, middle + far_level - 1):
            chains[chain, place + 1] = far.parent[chains[chain, place]]
    return meetings


@kernel
def _joint_papers(papers_of: CSR, ones: Int32s, others: Int32s) -> tuple[Int32s, Int32s]:
    """How many papers each two people share, and the latest; -1 where the second is -1."""
    starts, papers = papers_of.starts, papers_of.columns
    counts, latest = np.full(len(ones), -1, np.int32), np.full(len(ones), -1, np.int32)
    for link, other in enumerate(others):
        if other < 0:
            continue
        counts[link], here, there = 0, starts[ones[link]], starts[other]
        while here < starts[ones[link] + 1] and there < starts[other + 1]:
            mine, theirs = papers[here], papers[there]
            if mine == theirs:
                counts[link], latest[link] = counts[link] + 1, mine
            here, there = here + (mine <= theirs), there + (theirs <= mine)
    return counts, latest
