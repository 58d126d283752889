"""Sampling, averaging, out-of-bag results and quantiles of a forest."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.metrics import accuracy_score, r2_score
from support import tables
from support.generated import CRITERIA, mixed_problem, mode_for
from support.streams import bootstrap_counts

import vectorforge_py as vf


def regressor(*arguments, **options):
    return vf.RandomForest(*arguments, mode="regression", **options)


def trees_of(forest):
    return [tree.drop(columns="tree").to_csv() for _, tree in forest.splits().groupby("tree")]


def roots_of(forest):
    return forest.splits().query("node == 0")


@pytest.mark.parametrize("criterion", CRITERIA)
@pytest.mark.parametrize("weighted", [False, True])
def test_a_forest_is_the_mean_of_trees_on_bootstrap_samples(criterion, weighted):
    """With one column there is no draw of columns, so single trees can be fitted to compare."""
    X, y = mixed_problem(criterion, 300)
    X = X[["gaps"]]
    weights = np.random.default_rng(0).integers(1, 4, 300) if weighted else np.ones(300)
    options = {"max_depth": 4, "mode": mode_for(criterion), "criterion": criterion}
    forest = vf.RandomForest(6, seed=3, oob_score=True, **options).fit(X, y, weights)
    method = "predict_proba" if hasattr(forest, "classes_") else "predict"

    counts = np.array([bootstrap_counts(300, 3, tree) for tree in range(6)])
    trees = [vf.DecisionTree(**options).fit(X, y, drawn * weights) for drawn in counts]
    outputs = np.array([getattr(tree, method)(X) for tree in trees])
    assert_array_equal(forest.apply(X).T, [tree.apply(X) for tree in trees])
    assert_allclose(getattr(forest, method)(X), outputs.mean(axis=0), atol=1e-12)

    unseen = counts == 0
    scored = unseen.any(axis=0)
    expected = np.array([outputs[unseen[:, i], i].mean(axis=0) for i in np.flatnonzero(scored)])
    assert_allclose(forest.oob_prediction_[scored], expected, atol=1e-12)
    assert np.isnan(forest.oob_prediction_[~scored]).all()
    if method == "predict":
        score = r2_score(y[scored], expected, sample_weight=weights[scored])
    else:
        score = accuracy_score(y[scored], expected.argmax(axis=1), sample_weight=weights[scored])
    assert forest.oob_score_ == pytest.approx(score)


def test_the_out_of_bag_score_is_not_fooled_by_noise():
    rng = np.random.default_rng(0)
    X, y = rng.random((1000, 4)), rng.random(1000) < 0.5
    forest = vf.RandomForest(max_depth=None, oob_score=True).fit(X, y)
    assert forest.score(X, y) > 0.99
    assert forest.oob_score_ == pytest.approx(0.5, abs=0.05)


def test_importances():
    rng = np.random.default_rng(0)
    X = pd.DataFrame(rng.normal(size=(3000, 3)), columns=["strong", "weak", "noise"])
    forest = regressor(30, None, oob_importance=True).fit(X, 2 * X["strong"] + X["weak"])
    assert_allclose(forest.importance(), [0.8, 0.2, 0], atol=0.03)
    # Shuffling a standard normal column with slope b adds 2 b^2 to the squared error.
    assert_allclose(forest.importance("permutation"), [8, 2, 0], rtol=0.1, atol=0.02)


def test_duplicate_columns_share_their_importance():
    x = np.random.default_rng(0).random(300)
    assert_allclose(regressor(200).fit(np.c_[x, x], x).importance(), 0.5, atol=0.1)


@pytest.mark.parametrize(
    ("columns", "mode", "mtry"),
    [(2, "regression", 2), (5, "regression", 3), (20, "regression", 6), (24, "classification", 4)],
)
def test_default_mtry(columns, mode, mtry):
    rng = np.random.default_rng(0)
    X, y = rng.random((60, columns)), rng.integers(0, 2, 60)
    default, given = (vf.RandomForest(3, 3, drawn, mode).fit(X, y) for drawn in (None, mtry))
    assert trees_of(default) == trees_of(given)


@pytest.mark.parametrize("mtry", [1, 3, 6])
def test_each_node_draws_mtry_columns(mtry):
    X = np.random.default_rng(0).random((100, 6))
    roots = roots_of(vf.RandomForest(1000, 1, mtry).fit(X, X[:, 4] > 0.5))
    assert (roots["feature"] == "x5").mean() == pytest.approx(mtry / 6, abs=0.05)


def test_a_node_that_draws_constant_columns_draws_again():
    X = np.c_[np.zeros((40, 30)), np.arange(40)]
    assert set(roots_of(vf.RandomForest(mtry=1).fit(X, X[:, -1] > 20))["feature"]) == {"x31"}


@pytest.mark.parametrize(("max_samples", "rows"), [(0.25, 50), (0.29, 58), (1, 200), (30, 30)])
def test_max_samples_without_replacement(max_samples, rows):
    forest = regressor(5, bootstrap=False, max_samples=max_samples).fit(*mixed_problem())
    assert roots_of(forest)["n"].tolist() == [rows] * 5


@pytest.mark.parametrize("bootstrap", [True, False])
def test_every_row_is_as_likely_to_be_drawn(bootstrap):
    forest = vf.RandomForest(4000, 0, bootstrap=bootstrap, max_samples=3)
    forest.fit(np.zeros((8, 1)), np.arange(8))
    assert_allclose(forest.predict_proba([[0]]), 1 / 8, atol=0.012)


@pytest.mark.parametrize("criterion", ["gini", "squared_error"])
@pytest.mark.parametrize("reloaded", [False, True])
def test_fifty_trees_grown_on_to_a_hundred(criterion, reloaded):
    X, y = mixed_problem(criterion)
    options = {"mode": mode_for(criterion), "oob_score": True, "oob_importance": True}
    options["keep_targets"] = criterion != "gini"
    forest = vf.RandomForest(50, **options).fit(X, y)
    forest = vf.load_model(forest.to_bytes()) if reloaded else forest
    forest.set_params(ntrees=100, warm_start=True).fit(X.iloc[:, ::-1], y)
    assert forest.to_bytes() == vf.RandomForest(100, **options).fit(X, y).to_bytes()


def test_a_warm_start_keeps_its_trees():
    X, y = mixed_problem()
    forest = regressor(4, warm_start=True).fit(X, y)
    before = trees_of(forest)
    assert trees_of(forest.set_params(ntrees=6).fit(X, -y))[:4] == before
    with pytest.raises(ValueError, match="ntrees"):
        forest.set_params(ntrees=5).fit(X, y)


def test_neighbouring_seeds_share_no_trees():
    forests = [regressor(20, seed=seed).fit(*mixed_problem()) for seed in range(4)]
    assert len({tree for forest in forests for tree in trees_of(forest)}) == 80


def uncalibrated(*sizes, **options):
    """Without out-of-bag rows, the quantiles are those of the votes as they are."""
    return regressor(*sizes, keep_targets=True, bootstrap=False, **options)


@pytest.mark.parametrize("weighted", [False, True])
@pytest.mark.parametrize("depth", [0, 2, 5])
def test_quantiles_of_large_leaves(depth, weighted):
    rng = np.random.default_rng(0)
    X, y = rng.random((4000, 3)), rng.normal(size=4000).round(2)
    weights = rng.lognormal(size=4000) if weighted else np.ones(4000)
    forest = uncalibrated(7, depth, mtry=1).fit(X, y, weights)
    leaves, levels = forest.apply(X), [0, 0.0501, 0.5001, 0.9501, 1]
    for row, found in zip(leaves, forest.predict_quantiles(X[:30], levels), strict=False):
        shared = (leaves == row) * weights[:, None]
        votes = (shared / shared.sum(axis=0)).sum(axis=1)
        values, votes = y[votes > 0], votes[votes > 0]
        assert_array_equal(found, np.quantile(values, levels, weights=votes, method="inverted_cdf"))


def test_a_quantile_that_is_met_exactly_in_a_large_leaf():
    forest = uncalibrated(7, 0)
    forest.fit(np.zeros((3000, 1)), np.arange(1, 3001))
    assert forest.predict_quantiles([[0]], [0.1, 0.5, 0.7]).tolist() == [[300, 1500, 2100]]


def test_quantiles_are_those_of_the_rows_that_share_a_leaf():
    X, y = mixed_problem(rows=260)
    weights, levels = np.random.default_rng(0).random(200), [0.03, 0.5, 0.9]
    forest = uncalibrated(7, 4, mtry=2).fit(X[:200], y[:200], weights)
    together = forest.apply(X[200:])[:, None] == forest.apply(X[:200])
    votes = together * weights[:, None]
    votes = (votes / votes.sum(axis=1, keepdims=True)).sum(axis=2)
    expected = [np.quantile(y[:200], levels, weights=row, method="inverted_cdf") for row in votes]
    for model in (forest, vf.load_model(forest.to_bytes())):
        assert_array_equal(model.predict_quantiles(X[200:], levels), expected)


def test_intervals_cover_held_out_rows_at_every_level_of_noise():
    rng = np.random.default_rng(0)
    X = rng.random((8000, 3))
    y = X[:, 0] + (4 + rng.normal(size=8000)) * np.where(X[:, 1] > 0.5, 5, 1)
    forest = regressor(50, None, min_samples_leaf=30, keep_targets=True).fit(X[:4000], y[:4000])
    low, high = forest.predict_quantiles(X[4000:], [0.05, 0.95]).T
    covered = pd.Series((low <= y[4000:]) & (y[4000:] <= high))
    assert_allclose(covered.groupby(X[4000:, 1] > 0.5).mean(), [0.9, 0.9], atol=0.03)


def test_intervals_on_a_real_table_are_narrow_and_cover_enough():
    X_train, X_test, y_train, y_test = tables.held_out(*tables.air_time())
    forest = regressor(100, None, min_samples_leaf=10, keep_targets=True).fit(X_train, y_train)
    low, high = forest.predict_quantiles(X_test, [0.05, 0.95]).T
    assert 0.87 < y_test.between(low, high).mean() < 0.94
    assert np.mean(high - low) < np.ptp(y_test.quantile([0.05, 0.95])) / 4


def test_results_that_were_not_asked_for():
    X, y = mixed_problem()
    forest = regressor(3).fit(X, y)
    with pytest.raises(AttributeError, match="oob_score"):
        _ = forest.oob_score_
    with pytest.raises(ValueError, match="oob_importance"):
        forest.importance("permutation")
    with pytest.raises(ValueError, match="keep_targets"):
        forest.predict_quantiles(X, 0.5)
    with pytest.raises(ValueError, match="bootstrap"):
        regressor(bootstrap=False, oob_score=True).fit(X, y)
    with pytest.raises(ValueError, match="quantiles"):
        regressor(keep_targets=True).fit(X, y).predict_quantiles(X, [5, 95])


def test_a_forest_without_a_seed_grows_on_with_the_one_it_drew():
    X, y = tables.penguins()
    forest = vf.RandomForest(3, seed=None, oob_score=True, warm_start=True).fit(X, y)
    drawn = vf.load_model(forest.to_bytes()).seed
    forest.set_params(ntrees=6).fit(X, y)
    at_once = vf.RandomForest(6, seed=drawn, oob_score=True).fit(X, y)
    assert forest.to_bytes() == at_once.to_bytes()
    assert forest.seed is None


@pytest.mark.parametrize("make", [vf.RandomForest, vf.RandomForestClassifier])
@pytest.mark.parametrize("value", ["no", None, 2, [True], np.array([1, 1])])
def test_warm_start_must_be_a_flag(make, value):
    with pytest.raises(ValueError, match="warm_start must be True or False"):
        make(warm_start=value).fit([[1], [2]], [0, 1])


def noise():
    random = np.random.default_rng(0)
    return random.normal(size=(200, 4)), random.integers(2, size=200)


def test_a_forest_of_mixed_draws_never_gives_out_of_bag_results():
    X, y = noise()
    forest = vf.RandomForest(10, seed=1, warm_start=True).fit(X, y)
    forest.set_params(ntrees=11, seed=2).fit(X, y)
    with pytest.raises(ValueError, match="out-of-bag results need the same rows"):
        forest.set_params(ntrees=12, oob_score=True).fit(X, y)


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"ntrees": 11, "oob_score": True}, "out-of-bag results need the same rows"),
        ({"ntrees": 11, "monotonic_cst": [1, 0, 0, 0]}, "monotonic_cst has changed"),
        ({}, "ntrees must rise"),
    ],
)
def test_growing_on_other_rows_refuses_what_would_be_false(changes, message):
    X, y = noise()
    forest = vf.RandomForest(10, warm_start=True).fit(X, y)
    with pytest.raises(ValueError, match=message):
        forest.set_params(**changes).fit(X[::-1], y)
