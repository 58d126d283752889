"""Columns of over 32 categories: noise is ignored, and signal is kept."""

from functools import partial

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_array_equal
from sklearn.metrics import log_loss
from support import tables
from support.oracle import goes_left

import vectorforge_py as vf

DEFAULTS = {
    "tree": partial(vf.DecisionTree, mode="auto"),
    "deep tree": partial(vf.DecisionTree, None),
    "forest": partial(vf.RandomForest, mode="auto"),
    "deep forest": partial(vf.RandomForest, 20, None, mode="auto"),
    "adaboost": vf.AdaBoost,
    "plain boosting": partial(vf.GradientBoosting, 100),
    "exact boosting": partial(vf.GradientBoosting, 30, max_bins=None),
    "automatic boosting": vf.GradientBoosting,
}
every_default = pytest.mark.parametrize("make", DEFAULTS.values(), ids=DEFAULTS)


def labels(codes):
    return [f"c{code}" for code in codes]


def grouped(rows, categories, noise=1.0, seed=0):
    """y is a number's effect, plus a category's, plus noise."""
    rng = np.random.default_rng(seed)
    codes, x = rng.integers(categories, size=rows), rng.normal(size=rows)
    y = x + rng.normal(size=categories)[codes] + noise * rng.normal(size=rows)
    return pd.DataFrame({"x": x, "group": labels(codes)}), y


@pytest.mark.slow
@every_default
@pytest.mark.parametrize("table", [tables.air_time, tables.breast_cancer, tables.penguins])
@pytest.mark.parametrize("categories", [None, 1000])
def test_noise_gets_next_to_no_importance(make, table, categories):
    X, y = table()
    codes = np.random.default_rng(0).integers(categories, size=len(y)) if categories else X.index
    share = make().fit(X.assign(noise=labels(codes)), y).importance()["noise"]
    assert share <= (0.01 if categories else 0)


@pytest.mark.parametrize("make", [vf.DecisionTreeClassifier, vf.RandomForestClassifier])
@pytest.mark.parametrize("class_weight", [None, "balanced", {"benign": 1, "malignant": 6}])
def test_the_drop_ins_ignore_an_id(make, class_weight):
    X, y = tables.breast_cancer()
    model = make(class_weight=class_weight, random_state=0).fit(X.assign(id=labels(X.index)), y)
    assert model.feature_importances_[-1] == 0


@pytest.mark.parametrize("criterion", ["squared_error", "absolute_error", "poisson"])
@pytest.mark.parametrize("kind", ["real", "whole", "equal", "repeats"])
def test_an_id_changes_no_prediction_of_a_tree(criterion, kind):
    X, y = tables.diabetes()
    real = np.random.default_rng(0).lognormal(size=len(y))
    weights = {"real": real, "whole": np.ceil(real), "equal": np.full(len(y), 1.5)}.get(kind)
    if kind == "repeats":
        X, y = (each.loc[X.index.repeat(np.ceil(real))] for each in (X, y))
    tree, with_id = vf.DecisionTree(None, criterion=criterion), X.assign(id=labels(X.index))
    expected = tree.fit(X, y, weights).predict(X[::-1])
    assert_array_equal(tree.fit(with_id, y, weights).predict(with_id[::-1]), expected)


@pytest.mark.slow
@every_default
def test_signal_is_kept(make):
    X, y = grouped(8000, 200)
    codes = X.assign(group=X["group"].factorize()[0])
    errors = [
        np.mean((make().fit(each[:6000], y[:6000]).predict(each[6000:]) - y[6000:]) ** 2)
        for each in (X, codes)
    ]
    assert errors[0] < errors[1]


def test_boosting_finds_effects_that_a_stronger_column_hides():
    X, y = grouped(8000, 100, noise=0.3)
    y = y + 30 * (X["x"] > 0)
    X["x"] = X["x"].round(1).where(X["x"].abs() > 0.1, np.sign(X["x"]) / 10)
    model = vf.GradientBoosting().fit(X[:6000], y[:6000])
    assert np.mean((model.predict(X[6000:]) - y[6000:]) ** 2) < 0.12


def test_one_common_category_is_found_among_many_rare_ones():
    rng = np.random.default_rng(0)
    common = rng.random(6000) < 0.05
    X = pd.DataFrame({"group": np.where(common, "big", labels(rng.integers(2000, size=6000)))})
    tree = vf.DecisionTree().fit(X, 0.5 * common + rng.normal(size=6000))
    leaves = tree.apply(X)
    assert tree.predict(X[common]).mean() == pytest.approx(0.5, abs=0.15)
    assert np.mean(leaves[~common] == np.median(leaves)) > 0.99


@every_default
def test_a_small_category_that_stands_far_off_is_found(make):
    codes = np.r_[np.arange(2000) % 39 + 1, [0] * 25 if "Boosting" in repr(make) else [0] * 5]
    X = pd.DataFrame({"group": labels(codes)})
    y = np.random.default_rng(0).normal(size=len(X)) + 50 * (codes == 0)
    assert make().fit(X, y).predict(X[-1:])[0] == pytest.approx(50, abs=10)


@pytest.mark.parametrize(("classes", "rows"), [(2, 8), (5, 8), (10, 3), (60, 2)])
def test_categories_that_decide_the_class_are_fitted_exactly(classes, rows):
    codes = np.repeat(np.arange(60), rows)
    X, y = pd.DataFrame({"group": labels(codes)}), labels(codes % classes)
    assert vf.DecisionTree(None).fit(X, y).score(X, y) == 1


@pytest.mark.parametrize("criterion", ["squared_error", "absolute_error", "gini", "entropy"])
def test_a_tree_is_the_same_for_shuffled_and_for_repeated_rows(criterion):
    X, y = grouped(1500, 80)
    y = labels(np.digitize(y, [-1, 1])) if criterion in ("gini", "entropy") else y
    y, rng = np.array(y), np.random.default_rng(1)
    order, counts = rng.permutation(1500), rng.integers(0, 4, 1500)
    tree = vf.DecisionTree(6, criterion=criterion)
    weights = rng.random(1500)
    expected = tree.fit(X, y, weights).to_bytes()
    assert tree.importance()["group"] > 0.2
    assert tree.fit(X.iloc[order], y[order], weights[order]).to_bytes() == expected

    repeats, shown = np.repeat(np.arange(1500), counts), ["feature", "threshold", "categories"]
    expected = tree.fit(X, y, counts).splits()[shown]
    pd.testing.assert_frame_equal(tree.fit(X.iloc[repeats], y[repeats]).splits()[shown], expected)


@pytest.mark.parametrize("options", [{}, {"max_samples": 0.7}, {"max_leaf_nodes": 12}])
def test_binned_and_exact_boosting_agree_on_a_large_table(options):
    rows = 32_000  # With more, the binned search would round its gradients.
    X, y = grouped(rows, 300)
    more = {f"other{k}": grouped(rows, 40 * k, seed=k)[0]["group"] for k in range(1, 6)}
    X = X.assign(x=X["x"].round(1), **more)
    y = y + (X["other5"] < "c15") * (X["x"] > 0)
    exact = vf.GradientBoosting(4, max_bins=None, n_jobs=1, **options).fit(X, y)
    assert exact.importance()[["group", "other5"]].min() > 0
    for n_jobs in (1, 3):
        binned = vf.GradientBoosting(4, n_jobs=n_jobs, **options).fit(X, y)
        assert_array_equal(binned.predict(X), exact.predict(X))


def test_rules_name_the_categories_that_the_rows_follow():
    X, y = grouped(2000, 50)
    tree = vf.DecisionTree(1).fit(X[["group"]], y)
    root, left, _ = tree.splits().itertuples()
    on_left = goes_left(root, X["group"].to_numpy())
    assert (left.n, left.value) == (on_left.sum(), pytest.approx(y[on_left].mean()))
    lighter = X["group"][on_left == (root.unseen == "right")]
    listed = "{" + ", ".join(sorted(set(lighter))) + "}"
    assert f"group in {listed}" in tree.rules()
    assert f"group not in {listed}" in tree.rules()


def test_categories_of_weight_zero_do_not_count():
    X, y = grouped(300, 40, noise=5)
    kept = X["group"].isin(labels(range(30))).to_numpy()
    tree = vf.DecisionTree(3)
    expected = tree.fit(X[kept], y[kept]).predict(X[kept])
    assert_array_equal(tree.fit(X, y, kept * 1.0).predict(X[kept]), expected)


@pytest.mark.slow
def test_later_flights_are_predicted_better_than_by_a_constant():
    X, delay = tables.flights()
    late, earlier = delay > 15, X["month"] <= 9
    text = ["carrier", "origin", "dest", "tailnum", "flight"]
    X = X[["sched_dep_time", "distance", *text]].astype(dict.fromkeys(text, "category"))
    model = vf.GradientBoosting().fit(X[earlier][::8], late[earlier][::8])
    constant = log_loss(late[~earlier], np.full((~earlier).sum(), late[earlier].mean()))
    assert log_loss(late[~earlier], model.predict_proba(X[~earlier])) < constant - 0.01
