import json
from itertools import combinations

import numpy as np
import pytest
from scipy import optimize
from sklearn.linear_model import LogisticRegression
from sklearn.svm import SVC

from coscout.models import design as designs
from coscout.models.design import design_matrix, stratified_folds
from coscout.models.linear import LEARNERS, cross_validate, fit_linear, prior_shift, probability
from coscout.models.logistic import fit_weighted
from coscout.models.measures import measure
from coscout.models.svm import fit_plane
from coscout.models.wrapper import select_features


@pytest.fixture(scope="module")
def weka(shared):
    folder = shared / "oracle"
    table = np.loadtxt(folder / "table.tsv", skiprows=1)
    predicted = np.genfromtxt(folder / "table.weka_predictions.tsv", names=True)
    results = json.loads((folder / "table.weka.json").read_text(encoding="utf-8"))
    return table[:, :6], table[:, 6] > 0, predicted, results


def table(seed, rows=400, width=3):
    """Heavy tails and one feature of small counts, as link features have."""
    rng = np.random.default_rng(seed)
    features = rng.lognormal(size=(rows, width))
    features[:, 0] = np.ceil(features[:, 0])
    labels = rng.random(rows) < probability(np.log(features).sum(axis=1) - 0.5)
    return features, labels, stratified_folds(labels, 5, rng)


def unit_scaled(features):
    return (features - features.min(axis=0)) / np.ptp(features, axis=0)


def hinge_objective(weights, bias, features, labels):
    margins = np.where(labels, 1, -1) * (unit_scaled(features) @ weights + bias)
    return weights @ weights / 2 + np.maximum(0, 1 - margins).sum()


def our_objective(features, labels):
    design = design_matrix(features, labels)
    plane = fit_plane(design)
    weights = plane[:-1] * (design.highest - design.lowest)[0]
    return hinge_objective(weights, plane[-1] + plane[:-1] @ design.lowest[0], features, labels)


def test_logistic_probabilities_are_wekas(weka):
    features, labels, predicted, _ = weka
    whole = fit_linear("logistic", features, labels).log_odds(features)
    held_out = cross_validate("logistic", features, labels, predicted["fold"].astype(int))
    assert probability(whole) == pytest.approx(predicted["logistic_full_p1"], abs=1e-4)
    assert probability(held_out) == pytest.approx(predicted["logistic_cv_p1"], abs=1e-4)


def test_svm_reaches_wekas_objective(weka):
    features, labels, predicted, results = weka
    smo = results["smo"]
    theirs = hinge_objective(np.array(smo["weights_on_minmax_scaled"]), -smo["b"], features, labels)
    assert our_objective(features, labels) == pytest.approx(theirs, rel=1e-4)
    held_out = cross_validate("svm", features, labels, predicted["fold"].astype(int))
    assert probability(held_out) == pytest.approx(predicted["smo_cv_p1"], abs=2e-3)


@pytest.mark.parametrize(("learner", "name"), [("logistic", "logistic"), ("svm", "smo")])
def test_measures_are_wekas(weka, learner, name):
    features, labels, predicted, results = weka
    log_odds = cross_validate(learner, features, labels, predicted["fold"].astype(int))
    ours = measure(log_odds, labels, np.zeros((len(labels), 2), int), np.ones((1, 1), np.uint8))
    for key, value in results[name]["cv10_seed1"].items():
        if key.startswith(("weighted", "positive")):
            own = "auc" if key.endswith("auc") else key.removeprefix("weighted_")
            assert ours[own][0] == pytest.approx(value, abs=0.003), key


@pytest.mark.parametrize("seed", range(5))
def test_logistic_maximises_the_likelihood(seed):
    features, labels, _ = table(seed)
    twin = LogisticRegression(C=np.inf, solver="newton-cholesky", tol=1e-10).fit(features, labels)
    ours = fit_linear("logistic", features, labels).log_odds(features)
    assert ours == pytest.approx(twin.decision_function(features), abs=1e-5)


@pytest.mark.parametrize("seed", range(3))
def test_a_weighted_fit_minimises_the_penalised_loss(seed):
    rng = np.random.default_rng(seed)
    terms, centre = rng.normal(size=(200, 3)), np.array([1.0, 0.0, -2.0])
    labels, counts = rng.random(200) < probability(terms[:, 0]), rng.choice([0.3, 1, 40], 200)

    def loss(point):
        margins = np.where(labels, 1, -1) * (terms @ point[:-1] + point[-1])
        return counts @ np.logaddexp(0, -margins) + 25 * ((point[:-1] - centre) ** 2).sum()

    expected = optimize.minimize(loss, np.zeros(4)).x
    assert fit_weighted(terms, labels, counts, centre, 25) == pytest.approx(expected, abs=1e-4)


@pytest.mark.parametrize("width", [1, 2, 6])
@pytest.mark.parametrize("seed", range(4))
def test_svm_minimises_the_hinge_loss(seed, width):
    features, labels, _ = table(seed, width=width)
    twin = SVC(kernel="linear", tol=1e-8).fit(unit_scaled(features), labels)
    least = hinge_objective(twin.coef_[0], twin.intercept_[0], features, labels)
    assert our_objective(features, labels) == pytest.approx(least, rel=1e-4)


@pytest.mark.parametrize("learner", LEARNERS)
@pytest.mark.parametrize("seed", range(4))
def test_shared_work_gives_what_separate_fits_give(learner, seed, monkeypatch):
    monkeypatch.setattr(designs, "PILOT_ROWS", 500)
    features, labels, folds = table(seed, rows=3000)
    together = cross_validate(learner, features, labels, folds)
    for fold in range(5):
        held = folds == fold
        alone = fit_linear(learner, features[~held], labels[~held]).log_odds(features[held])
        assert probability(together[held]) == pytest.approx(probability(alone), abs=1e-4)


@pytest.mark.parametrize("learner", LEARNERS)
def test_constant_repeated_and_separating_features_are_harmless(learner):
    features, labels, folds = table(0)
    awkward = np.column_stack([features, features[:, 1], np.full(len(labels), 0.1)])
    assert fit_linear(learner, awkward, labels).weights[-1] == 0
    assert np.isfinite(cross_validate(learner, awkward, labels, folds)).all()
    telling = np.column_stack([features, labels])
    assert ((cross_validate(learner, telling, labels, folds) > 0) == labels).all()
    nothing = fit_linear(learner, awkward[:, -1:], labels).log_odds(awkward[:, -1:])
    assert probability(nothing) == pytest.approx(labels.mean())


def test_the_prior_shift_restores_the_real_rate():
    rng = np.random.default_rng(0)
    features = rng.normal(size=(100_000, 1))
    labels = rng.random(len(features)) < probability(features[:, 0] - 3.5)
    links, others = np.flatnonzero(labels), np.flatnonzero(~labels)
    sample = np.concatenate([links, others[: len(links)]])
    balanced = fit_linear("logistic", features[sample], labels[sample]).log_odds(features)
    needed = optimize.brentq(lambda s: probability(balanced + s).mean() - labels.mean(), -9, 0)
    assert prior_shift(labels) == pytest.approx(needed, abs=0.05)


def test_folds_hold_equal_shares_of_each_class():
    labels = np.arange(103) < 31
    folds = stratified_folds(labels, 10, np.random.default_rng(0))
    assert set(np.bincount(folds[labels])) == {3, 4}
    assert set(np.bincount(folds)) == {10, 11}


@pytest.mark.parametrize("learner", LEARNERS)
def test_selection_agrees_with_plain_nested_cross_validation(learner):
    features, labels, folds = table(1)
    features[:, 2] = np.random.default_rng(5).random(len(labels))
    subsets = [s for size in (1, 2, 3) for s in combinations(range(3), size)]

    def accuracies(rows):
        renumbered = np.unique(folds[rows], return_inverse=True)[1]
        scores = (
            cross_validate(learner, features[rows][:, s], labels[rows], renumbered) for s in subsets
        )
        return [((score > 0) == labels[rows]).mean() for score in scores]

    selection = select_features(learner, features, labels, folds)
    assert selection.accuracy == pytest.approx(accuracies(folds >= 0))
    assert selection.best == subsets[np.argmax(selection.accuracy)]
    for fold, chosen in enumerate(selection.best_without):
        held = folds == fold
        assert chosen == subsets[np.argmax(accuracies(~held))]
        model = fit_linear(learner, features[~held][:, chosen], labels[~held])
        expected = model.log_odds(features[held][:, chosen])
        assert selection.nested_log_odds[held] == pytest.approx(expected, abs=0.01)
