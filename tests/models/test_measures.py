import numpy as np
import pytest
from sklearn import metrics

from coscout.models.measures import draw_authors, interval, measure


@pytest.mark.parametrize("decimals", [0, 1, 8])
@pytest.mark.parametrize("seed", range(4))
def test_each_resample_equals_weighted_reference_measures(seed, decimals):
    rng = np.random.default_rng(seed)
    labels = rng.random(300) < 0.3
    scores = np.round(rng.normal(size=300) + labels - 0.5, decimals)
    pairs, draws = rng.integers(40, size=(300, 2)), draw_authors(40, rng, 3)
    ours = measure(scores, labels, pairs, draws)
    for r in range(4):
        weights = {"sample_weight": draws[pairs, r].astype(float).prod(axis=1)}
        expected = {
            "auc": metrics.roc_auc_score(labels, scores, **weights),
            "average_precision": metrics.average_precision_score(labels, scores, **weights),
        }
        for prefix, average in (("", "weighted"), ("positive_", "binary")):
            three = metrics.precision_recall_fscore_support(
                labels, scores > 0, average=average, **weights
            )
            expected |= zip(
                (prefix + n for n in ("precision", "recall", "f1")), three, strict=False
            )
        assert {name: values[r] for name, values in ours.items()} == pytest.approx(expected)


def test_a_model_that_predicts_no_link():
    labels = np.array([True, False, True, False])
    ours = measure(np.full(4, -1.0), labels, np.zeros((4, 2), int), np.ones((1, 1), np.uint8))
    assert [ours[name][0] for name in ("positive_precision", "recall", "auc")] == [0, 0.5, 0.5]


def test_every_resample_has_as_many_authors_as_the_data():
    draws = draw_authors(50, np.random.default_rng(0))
    assert (draws[:, 0] == 1).all()
    assert (draws.sum(axis=0) == 50).all()


def test_an_interval_passes_over_resamples_without_a_value():
    assert interval(np.array([7, np.nan, *range(101)])) == pytest.approx((7, 2.5, 97.5))
