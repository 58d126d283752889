"""The two forest classes, against their own trees and against scikit-learn's forests."""

import numpy as np
import pandas as pd
import pytest
import sklearn.ensemble
import sklearn.tree
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.inspection import partial_dependence
from sklearn.metrics import accuracy_score, f1_score, mean_absolute_error, r2_score

import vectorforge_py as vf

RNG = np.random.default_rng(0)
X = RNG.normal(size=(400, 4)).astype(np.float32).astype(np.float64)
NUMBERS = X[:, 0] + X[:, 1] * X[:, 2] + RNG.normal(size=400) / 2
LABELS = np.where(NUMBERS > 1, "high", "low")
WEIGHTS = RNG.integers(0, 4, size=400).astype(float)


def regressor(n_estimators=5, **options):
    return vf.RandomForestRegressor(n_estimators, **{"random_state": 0} | options)


def classifier(n_estimators=5, **options):
    return vf.RandomForestClassifier(n_estimators, **{"random_state": 0} | options)


def draw_counts(forest):
    return np.array([np.bincount(rows, minlength=len(X)) for rows in forest.estimators_samples_])


def test_a_forest_is_the_mean_of_its_estimators():
    forest = classifier(max_depth=4).fit(X, LABELS)
    assert len(forest) == 5
    assert forest[0] is forest.estimators_[0]
    assert (forest[0].max_depth, forest[0].max_features_) == (4, 2)
    assert_allclose(forest.predict_proba(X), np.mean([t.predict_proba(X) for t in forest], axis=0))
    assert_array_equal(forest.apply(X).T, [tree.apply(X) for tree in forest])
    assert_allclose(
        forest.feature_importances_, np.mean([t.feature_importances_ for t in forest], 0)
    )
    assert_array_equal(forest[0].predict(X), forest[0].predict_proba(X).argmax(axis=1))
    assert_array_equal(vf.load_model(forest[3].to_bytes()).apply(X), forest[3].apply(X))
    paths, starts = forest.decision_path(X)
    for tree, first, end in zip(forest, starts[:-1], starts[1:], strict=True):
        assert_array_equal(paths[:, first:end].toarray(), tree.decision_path(X).toarray())


@pytest.mark.parametrize("weights", [None, WEIGHTS], ids=["unweighted", "weighted"])
def test_each_tree_is_scikit_learns_tree_on_the_rows_that_it_drew(weights):
    options = {"max_depth": 3, "min_samples_leaf": 25}
    forest = regressor(**options).fit(X, NUMBERS, weights)
    for tree, counts in zip(forest, draw_counts(forest), strict=True):
        expected = sklearn.tree.DecisionTreeRegressor(random_state=0, **options)
        expected.fit(X, NUMBERS, counts)
        assert_allclose(tree.predict(X[counts > 0]), expected.predict(X[counts > 0]))
        assert tree.tree_.weighted_n_node_samples[0] == 400


def test_rows_are_drawn_in_proportion_to_their_weight():
    counts = draw_counts(regressor(100, max_depth=1).fit(X, NUMBERS, WEIGHTS)).sum(axis=0)
    shares = np.bincount(WEIGHTS.astype(int), counts) / counts.sum()
    assert shares[0] == 0
    # 40,000 draws give a standard error of at most 0.0025.
    assert_allclose(shares, np.bincount(WEIGHTS.astype(int), WEIGHTS) / WEIGHTS.sum(), atol=0.01)


@pytest.mark.new_peer
@pytest.mark.filterwarnings("ignore:Using the fractional value")
@pytest.mark.parametrize("weights", [None, WEIGHTS], ids=["unweighted", "weighted"])
@pytest.mark.parametrize("max_samples", [None, 1, 2, 150, 900, 1e-9, 0.29, 1.0, 1.5])
def test_max_samples(max_samples, weights):
    ours, theirs = (
        library.RandomForestRegressor(1, max_samples=max_samples).fit(X, NUMBERS, weights)
        for library in (vf, sklearn.ensemble)
    )
    size = len(theirs.estimators_samples_[0])
    assert len(ours.estimators_samples_[0]) == ours[0].tree_.weighted_n_node_samples[0] == size


def test_balanced_subsample_evens_out_each_draw():
    forest = classifier(class_weight="balanced_subsample").fit(X, LABELS)
    assert_array_equal(draw_counts(forest), draw_counts(classifier().fit(X, LABELS)))
    for tree in forest:
        assert_allclose(tree.tree_.value[0, 0], [0.5, 0.5])
        assert tree.tree_.weighted_n_node_samples[0] == pytest.approx(400)


def test_balanced_draws_the_classes_evenly():
    counts = draw_counts(
        classifier(100, max_depth=1, class_weight="balanced").fit(X, LABELS, WEIGHTS)
    )
    assert counts[:, LABELS == "high"].sum() / counts.sum() == pytest.approx(0.5, abs=0.01)


@pytest.mark.new_peer
@pytest.mark.parametrize("class_weight", [None, "balanced", "balanced_subsample", {"high": 2.7}])
def test_without_the_bootstrap_it_is_scikit_learns_forest(class_weight):
    options = {"bootstrap": False, "max_features": None, "max_depth": 2, "min_samples_leaf": 40}
    ours, theirs = (
        library.RandomForestClassifier(2, class_weight=class_weight, random_state=0, **options).fit(
            X, LABELS, WEIGHTS + 0.37
        )
        for library in (vf, sklearn.ensemble)
    )
    assert_allclose(ours.predict_proba(X), theirs.predict_proba(X))
    assert_array_equal(ours.estimators_samples_, theirs.estimators_samples_)


def test_partial_dependence():
    options = {"bootstrap": False, "max_depth": 3, "min_samples_leaf": 30, "random_state": 0}
    ours, theirs = (
        partial_dependence(library.RandomForestRegressor(2, **options).fit(X, NUMBERS), X, [0])
        for library in (vf, sklearn.ensemble)
    )
    assert_allclose(ours.average, theirs.average)


@pytest.mark.parametrize(("oob_score", "metric"), [(True, r2_score), (mean_absolute_error,) * 2])
def test_out_of_bag_numbers(oob_score, metric):
    forest = regressor(40, oob_score=oob_score).fit(X, NUMBERS, WEIGHTS + 3)
    unseen = draw_counts(forest) == 0
    expected = np.average([tree.predict(X) for tree in forest], axis=0, weights=unseen)
    assert_allclose(forest.oob_prediction_, expected)
    assert forest.oob_score_ == pytest.approx(metric(NUMBERS, expected))


@pytest.mark.parametrize(("oob_score", "metric"), [(True, accuracy_score), (f1_score, f1_score)])
def test_out_of_bag_classes_leave_out_rows_that_every_tree_drew(oob_score, metric):
    with pytest.warns(UserWarning, match="do not have OOB scores"):
        forest = classifier(3, oob_score=oob_score).fit(X, LABELS)
    scored = (draw_counts(forest) == 0).any(axis=0)
    shares = forest.oob_decision_function_
    assert_array_equal(np.isnan(shares[:, 0]), ~scored)
    assert forest.oob_score_ == metric(LABELS[scored] == "low", shares[scored].argmax(axis=1))


def test_out_of_bag_score_is_near_scikit_learns():
    def mean_score(library):
        forests = (
            library.RandomForestRegressor(40, oob_score=True, random_state=s) for s in range(3)
        )
        return np.mean([forest.fit(X, NUMBERS).oob_score_ for forest in forests])

    assert mean_score(vf) == pytest.approx(mean_score(sklearn.ensemble), abs=0.02)


@pytest.mark.parametrize("random_state", [lambda: 3, lambda: np.random.RandomState(3)])
def test_warm_start_equals_one_fit(random_state):
    grown = classifier(30, warm_start=True, oob_score=True, random_state=random_state())
    grown.fit(X, LABELS).set_params(n_estimators=40).fit(X, LABELS)
    at_once = classifier(40, oob_score=True, random_state=random_state()).fit(X, LABELS)
    assert grown.to_bytes() == at_once.to_bytes()
    with pytest.warns(UserWarning, match="without increasing n_estimators"):
        grown.fit(X, LABELS)
    with pytest.raises(ValueError, match=r"n_estimators .* 40 trees"):
        grown.set_params(n_estimators=39).fit(X, LABELS)


def test_warm_start_on_other_rows_remembers_each_trees_draw():
    forest = regressor(2, warm_start=True).fit(X[:100], NUMBERS[:100])
    first = forest.estimators_samples_
    forest.set_params(n_estimators=3).fit(X, NUMBERS)
    assert_array_equal(forest.estimators_samples_[:2], first)
    assert len(forest.estimators_samples_[2]) == 400


@pytest.mark.parametrize("declared", [None, ["size"], ["code"]])
def test_warm_start_reads_categories_as_the_first_fit_did(declared):
    size = pd.cut(X[:, 0], 3, labels=["small", "medium", "large"])
    frame = pd.DataFrame({"size": size, "code": WEIGHTS})
    grown = regressor(2, warm_start=True, categorical_features=declared).fit(frame, NUMBERS)
    grown.set_params(n_estimators=4).fit(frame[["code", "size"]], NUMBERS)
    at_once = regressor(4, categorical_features=declared).fit(frame, NUMBERS)
    assert grown.to_bytes() == at_once.to_bytes()


def test_threads_and_verbosity_do_not_change_the_model():
    one, two = (regressor(n_jobs=n, verbose=n - 1).fit(X, NUMBERS) for n in (1, 2))
    assert one.to_bytes() == two.to_bytes()


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"n_estimators": 0}, "n_estimators"),
        ({"n_estimators": 2.0}, "n_estimators"),
        ({"max_samples": 0}, "max_samples"),
        ({"max_samples": 0.5, "bootstrap": False}, "max_samples needs bootstrap"),
        ({"oob_score": True, "bootstrap": False}, "oob_score needs bootstrap"),
        ({"oob_score": "yes"}, "oob_score"),
    ],
)
def test_bad_arguments(options, message):
    with pytest.raises(ValueError, match=message):
        regressor(**options).fit(X, NUMBERS)
