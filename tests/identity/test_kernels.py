"""Each kernel beside a slow, obvious twin."""

from collections import Counter

import numpy as np
import pytest
from scipy import sparse

from coscout.identity.model.batch import Bylines, make_batch
from coscout.identity.model.blocking import AMBIGUITY, MARKS
from coscout.identity.model.candidates import LOOK_BACK, NEIGHBOURS, PULL, neighbours
from coscout.identity.model.classifier import PairModel, shipped_model
from coscout.identity.model.features import Feature
from coscout.identity.model.pair_features import compare
from coscout.identity.model.union_find import link

pytestmark = pytest.mark.parametrize("seed", range(5))
COUNT = 60


def random_bylines(random):
    def feature(items, density):
        held = sparse.csr_array((random.random((COUNT, items)) < density).astype(np.float32))
        weight = (random.random(items) * (random.random(items) < 0.9)).astype(np.float32)
        return Feature(held, weight, random.permutation(COUNT), random.integers(items, size=COUNT))

    rows = np.arange(COUNT)
    return Bylines(
        {"words": feature(50, 0.2), "city": feature(8, 0.1), "paper": feature(100, 0.01)},
        {t: random.random(COUNT).astype(np.float32) for t in (*AMBIGUITY, "year", "own_address")},
        rows // 25,
        rows // 5,
        random.integers(3, size=(COUNT, len(MARKS))) * (random.random((COUNT, len(MARKS))) < 0.2),
        rows,
        rows,
        np.zeros(COUNT, bool),
    )


def items_of(feature, row):
    held = feature.items[[feature.of_byline[row]]].indices
    return [item for item in held if item != feature.own[row] and feature.weight[item] > 0]


def conflicting(marks):
    return any(len(set(column) - {0}) > 1 for column in marks.T)


def test_link(seed):
    random = np.random.default_rng(seed)
    a, b = random.integers(COUNT, size=(2, 150))
    marks = random.integers(4, size=(COUNT, 2)) * (random.random((COUNT, 2)) < 0.3)
    paper = random.integers(30, size=COUNT)
    expected, joined = np.arange(COUNT), []
    for one, other in zip(a, b, strict=True):
        both = np.isin(expected, expected[[one, other]])
        papers = paper[both][paper[both] > 0]
        free = not conflicting(marks[both]) and len(set(papers)) == len(papers)
        joined.append(free and expected[one] != expected[other])
        if free:
            expected[both] = both.argmax()
    half, early = link(np.arange(COUNT), a[:40], b[:40], marks, paper)
    group, late = link(half, a[40:], b[40:], marks, paper)
    assert group.tolist() == expected.tolist()
    assert [*early, *late] == joined


def test_batch_and_overlaps(seed):
    random = np.random.default_rng(seed)
    bylines = random_bylines(random)
    group = np.array([row - row % 5 if row % 5 < 3 else row for row in range(COUNT)])
    leads = np.unique(group)
    a, b = np.array([(x, y) for x in leads for y in leads if x < y and x // 25 == y // 25]).T.copy()
    pairs = compare(make_batch(bylines, np.arange(COUNT)), group, a, b)
    for kind, feature in bylines.features.items():
        for at, ends in enumerate(zip(a, b, strict=True)):
            sides = [
                Counter(
                    item for row in np.flatnonzero(group == end) for item in items_of(feature, row)
                )
                for end in ends
            ]
            shared = list(sides[0].keys() & sides[1].keys())
            most = max(
                sum(side[i] * feature.weight[i] for i in shared)
                / (sum(n * feature.weight[i] for i, n in side.items()) or 1)
                for side in sides
            )
            expected = feature.weight[shared].sum(), most, (1 - most) * all(sides)
            found = [pairs.features[f"{kind}_{m}"][at] for m in ("shared", "most", "unlike")]
            assert found == pytest.approx(expected, abs=1e-5)


def test_neighbours(seed):
    bylines = random_bylines(np.random.default_rng(seed))
    a, b = neighbours(make_batch(bylines, np.arange(COUNT)))
    for row in range(COUNT):
        earlier = [other for other in range(row) if bylines.block[other] == bylines.block[row]]
        score = Counter(dict.fromkeys(earlier[-NEIGHBOURS:], 1e-6))
        for kind in ("words", "city"):
            feature = bylines.features[kind]
            for item in items_of(feature, row):
                for other in [o for o in earlier if item in items_of(feature, o)][-LOOK_BACK:]:
                    score[other] += PULL[kind] * feature.weight[item]
        free = [s for o, s in score.most_common() if not conflicting(bylines.marks[[row, o]])]
        assert [score[o] for o in b[a == row]] == pytest.approx(free[:NEIGHBOURS], abs=1e-5)


def test_trees(seed):
    random, model = np.random.default_rng(seed), shipped_model()
    features = {name: random.exponential(size=700).astype(np.float32) for name in model.features}
    found = PairModel.from_text(model.to_text()).log_odds(features)
    for pair in (0, 511, 512, 699):
        total = 0
        for splits, thresholds, leaves in zip(
            model.splits, model.thresholds, model.leaves, strict=True
        ):
            node = 0
            while node < 7:
                node = (
                    2 * node + 1 + (features[model.features[splits[node]]][pair] > thresholds[node])
                )
            total += leaves[node - 7]
        assert found[pair] == pytest.approx(total, abs=1e-4)
