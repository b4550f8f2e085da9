import numpy as np
import pytest

from coscout.models.listwise import Lists, Schedule, Scorer, fit, gradients, product


def lists_where(rule, count=400, size=8):
    features = np.random.default_rng(0).exponential(size=(count * size, 3)).astype("f")
    merit = rule(*features.T).reshape(count, size)
    gains = (merit == merit.max(1, keepdims=True)).ravel().astype("f")
    return Lists(features, np.full(count, size), gains, np.ones_like(gains))


def share_first(scorer, lists):
    first = scorer.rate(lists.features).reshape(len(lists.sizes), -1).argmax(1)
    return lists.gains.reshape(len(first), -1)[np.arange(len(first)), first].mean()


@pytest.mark.parametrize("shape", [(1, 1, 1), (3, 7, 300), (5, 8, 2)])
def test_the_product_is_the_matrix_product(shape):
    rng = np.random.default_rng(0)
    left, right = (rng.integers(-9, 9, size).astype("f") for size in (shape[:2], shape[1:]))
    np.testing.assert_array_equal(product(left, right), left @ right)


def test_gradients_are_the_slopes_of_the_loss():
    rng = np.random.default_rng(1)
    lists = lists_where(lambda a, b, c: a * b, count=6)
    lists.sample_weights[:] = rng.integers(1, 5, len(lists.gains))
    weights = Scorer.untrained(lists.features).weights

    def loss(w):
        hidden = np.maximum(np.maximum(lists.features @ w[0] + w[1], 0) @ w[2] + w[3], 0)
        scores = (hidden @ w[4] + lists.features @ w[5]).reshape(6, -1)
        whole = (np.exp(scores) * lists.sample_weights.reshape(6, -1)).sum(1, keepdims=True)
        return -(lists.gains.reshape(6, -1) * (scores - np.log(whole))).sum() / 6

    for place, slope in enumerate(gradients(weights, lists)):
        moved, step = [w.astype(float) for w in weights], 1e-7 * rng.normal(size=slope.shape)
        before = loss(moved)
        moved[place] += step
        assert loss(moved) - before == pytest.approx((slope * step).sum(), rel=1e-3)


def test_it_learns_an_order_that_no_line_gives():
    lists = lists_where(lambda a, b, c: -abs(np.log1p(a) - np.log1p(b)))
    start = Scorer.untrained(lists.features)
    learned = fit(start, lists, Schedule(rate=0.02, epochs=30, decay=0, dropout=0))
    assert share_first(start, lists) < 0.3 and share_first(learned, lists) > 0.7


def test_anchored_weights_fall_back_to_their_start_and_others_to_nothing():
    lists = lists_where(lambda a, b, c: a)
    start = Scorer.untrained(lists.features)
    held, freed = (
        fit(start, lists, Schedule(rate=0.001, epochs=10, decay=300, anchored=anchored)).weights[0]
        for anchored in (True, False)
    )
    assert abs(held - start.weights[0]).max() < 0.01 and abs(freed).max() < 0.01
