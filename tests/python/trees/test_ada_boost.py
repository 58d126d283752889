"""SAMME against scikit-learn, and AdaBoost.R2 against its definition."""

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.ensemble import AdaBoostClassifier
from sklearn.tree import DecisionTreeClassifier
from support import boosting_oracle as oracle
from support import tables
from support.generated import WEIGHTS

import vectorforge_py as vf


@pytest.mark.parametrize("classes", [2, 4])
@pytest.mark.parametrize(("depth", "rate"), [(1, 1), (2, 0.3)])
@pytest.mark.parametrize("weighting", ["unweighted", "real"])
def test_samme_is_scikit_learns(classes, depth, rate, weighting):
    """On training rows, with large leaves, and with X that float32 holds exactly."""
    rng = np.random.default_rng(0)
    X = rng.normal(size=(1200, 4)).astype(np.float32)
    y = (X[:, 0] + X[:, 1] ** 2 + rng.normal(size=1200)).argsort().argsort() * classes // 1200
    weights = WEIGHTS[weighting](rng, len(y))
    ours = vf.AdaBoost(20, depth, rate, "classification", min_samples_leaf=40).fit(X, y, weights)
    tree = DecisionTreeClassifier(max_depth=depth, min_samples_leaf=40)
    theirs = AdaBoostClassifier(tree, n_estimators=20, learning_rate=rate, random_state=0)
    theirs.fit(X, y, weights)
    assert_allclose(ours.tree_errors_, theirs.estimator_errors_, rtol=1e-9)
    assert_allclose(ours.tree_weights_, theirs.estimator_weights_, rtol=1e-9)
    assert_allclose(ours.feature_importances_, theirs.feature_importances_, atol=1e-9)
    stages = zip(theirs.staged_predict(X), theirs.staged_predict_proba(X), strict=True)
    for count, (labels, probabilities) in enumerate(stages, 1):
        assert_array_equal(ours.predict(X, ntrees=count), labels)
        assert_allclose(ours.predict_proba(X, ntrees=count), probabilities, rtol=1e-9)


@pytest.mark.parametrize("loss", ["linear", "square", "exponential"])
@pytest.mark.parametrize("rate", [1, 0.4])
@pytest.mark.parametrize("weighting", WEIGHTS)
def test_r2_follows_its_definition(loss, rate, weighting):
    X, y = (part.to_numpy(float) for part in tables.air_time())
    given = WEIGHTS[weighting](np.random.default_rng(0), len(y))
    model = vf.AdaBoost(10, 2, rate, loss=loss, min_samples_leaf=30).fit(X, y, given)
    weights = np.ones(len(y)) if given is None else given
    X, y, weights = X[weights > 0], y[weights > 0], weights[weights > 0]
    predictions, says, errors = oracle.adaboost_r2(
        X, y, weights, loss, rate, 10, max_depth=2, min_samples_leaf=30
    )
    assert len(says) > 2
    assert_allclose(model.tree_errors_, errors, rtol=1e-8)
    assert_allclose(model.tree_weights_, says, rtol=1e-7)
    for count in (1, 2, len(says)):
        expected = oracle.weighted_medians(predictions[:count], says[:count])
        assert_allclose(model.predict(X, ntrees=count), expected, rtol=1e-8)


@pytest.mark.parametrize("rate", [3, 1000])
@pytest.mark.parametrize("table", [tables.iris, tables.diabetes])
def test_a_large_learning_rate_stays_finite(rate, table):
    X, y = table()
    model = vf.load_model(vf.AdaBoost(200, learning_rate=rate).fit(X, y).to_bytes())
    assert np.isfinite(model.tree_weights_).all()
    assert (model.tree_weights_ > 0).all()
    assert model.importance().sum() == pytest.approx(1)
    assert np.isfinite(model.predict_proba(X) if table is tables.iris else model.predict(X)).all()


@pytest.mark.parametrize("y", [list("aabb"), [1.0, 1.0, 5.0, 5.0]], ids=str)
def test_a_perfect_first_stump_ends_the_fit(y):
    X = [[0], [1], [2], [3]]
    model = vf.AdaBoost().fit(X, y)
    assert (model.tree_weights_.tolist(), model.tree_errors_.tolist()) == ([1], [0])
    assert model.predict(X).tolist() == y
    assert model.importance().tolist() == [1]


def test_a_perfect_later_tree_outweighs_the_earlier_ones():
    X, y = np.arange(12.0)[:, None], list("aaabbaaaaaba")
    model = vf.AdaBoost(max_depth=3).fit(X, y)
    assert_allclose(model.tree_errors_, [1 / 12, 0])
    assert_allclose(model.tree_weights_, [np.log(11), 1 + np.log(11)])
    assert model.predict(X).tolist() == y


@pytest.mark.parametrize("mode", ["classification", "regression"])
def test_a_fit_that_ends_with_a_perfect_tree_has_no_training_error(mode):
    X, perfect = np.arange(12.0)[:, None], 0
    for seed in range(200):
        y = np.random.default_rng(seed).choice(3, 12, p=[0.7, 0.2, 0.1])
        model = vf.AdaBoost(max_depth=3, mode=mode).fit(X, y)
        if len(model.tree_errors_) > 1 and model.tree_errors_[-1] == 0:
            perfect += 1
            assert_array_equal(model.predict(X), y)
    assert perfect > 5


@pytest.mark.parametrize(("y", "expected"), [(list("abab"), "a"), ([0.0, 2.0, 0.0, 2.0], 1)])
def test_a_useless_first_tree_ends_the_fit(y, expected):
    model = vf.AdaBoost().fit([[0]] * 4, y)
    assert model.tree_weights_.tolist() == [1]
    assert model.predict([[0]]).tolist() == [expected]


def test_a_useless_later_tree_is_dropped():
    model = vf.AdaBoost().fit([[0]] * 4, list("aaab"))
    assert model.tree_errors_.tolist() == [0.25]
    assert model.tree_weights_.tolist() == [pytest.approx(np.log(3))]


def test_categories_and_gaps():
    X_train, X_test, y_train, y_test = tables.held_out(*tables.penguins())
    model = vf.AdaBoost(max_depth=2).fit(X_train, y_train)
    assert model.importance()["island"] > 0
    assert model.score(X_test, y_test) > 0.95
