"""A sparse table gives the bytes and the predictions of its dense form."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_array_equal
from scipy import sparse
from sklearn.base import clone
from support.processes import run_script

import vectorforge_py as vf

FOREST = {"ntrees": 4, "max_depth": None, "mode": "auto"}
BOOSTING = {"ntrees": 4, "min_samples_leaf": 3}
CASES = {
    "gini": (vf.DecisionTree(None), "classes"),
    "gini, two classes": (vf.DecisionTree(None, min_samples_leaf=3), "flags"),
    "entropy": (vf.DecisionTree(None, criterion="entropy"), "classes"),
    "squared error": (vf.DecisionTree(None, threshold="observed"), "numbers"),
    "absolute error": (vf.DecisionTree(5, criterion="absolute_error"), "numbers"),
    "poisson": (vf.DecisionTree(8, criterion="poisson"), "counts"),
    "random cuts": (vf.DecisionTree(None, splitter="random"), "numbers"),
    "best first": (vf.DecisionTree(None, max_leaf_nodes=20, mtry=3), "numbers"),
    "pruned": (vf.DecisionTree(6, ccp_alpha="cv"), "numbers"),
    "forest": (vf.RandomForest(**FOREST, oob_score=True, oob_importance=True), "classes"),
    "forest, intervals": (vf.RandomForest(**FOREST, keep_targets=True, intervals=True), "numbers"),
    "extra trees": (vf.RandomForest(**FOREST, splitter="random"), "flags"),
    "adaboost": (vf.AdaBoost(4, 3), "classes"),
    "boosting": (vf.GradientBoosting(**BOOSTING), "classes"),
    "boosting, few bins": (vf.GradientBoosting(**BOOSTING, max_bins=4), "numbers"),
    "boosting, exact": (vf.GradientBoosting(**BOOSTING, max_bins=None, max_samples=0.7), "flags"),
    "boosting, sampled": (vf.GradientBoosting(**BOOSTING, max_samples=0.6, mtry=3), "numbers"),
    "boosting, stopped": (vf.GradientBoosting(**BOOSTING, early_stopping_rounds=1), "counts"),
    "boosting, best first": (vf.GradientBoosting(**BOOSTING, max_leaf_nodes=9), "numbers"),
    "boosting, quantiles": (vf.GradientBoosting(**BOOSTING, quantile=[0.2, 0.8]), "numbers"),
    "automatic boosting": (vf.GradientBoosting(early_stopping_rounds=2), "numbers"),
    "drop-in": (vf.RandomForestClassifier(3, random_state=0), "flags"),
}


def problem(seed, rows=300, columns=12):
    """Columns from nearly empty to full, with ties, negative values, gaps and stored zeros."""
    rng = np.random.default_rng(seed)
    values = rng.normal(0.5, 2, (rows, columns))
    values[:, ::3] = values[:, ::3].round()
    values[:, 1] = np.where(rng.random(rows) < 0.2, np.nan, values[:, 1])
    values[0, 2], values[1, 2] = np.inf, -np.inf
    shares = np.r_[0.5, 0.5, 0.3, 1, 0, rng.random(columns - 5) ** 3 * 6 / columns]
    stored = rng.random((rows, columns)) < shares
    X = sparse.csr_array((values[stored], np.nonzero(stored)), (rows, columns))
    signal = np.nan_to_num(X.toarray()[:, :12], nan=3).clip(-3, 3).sum(axis=1)
    signal += rng.normal(size=rows)
    classes = np.array(list("abcd"))[np.digitize(signal, [-2, 1, 3])]
    return X, {
        "numbers": signal,
        "counts": abs(signal) // 1,
        "flags": signal > 1,
        "classes": classes,
    }


@pytest.mark.slow
@pytest.mark.parametrize("case", CASES)
@pytest.mark.parametrize(("seed", "columns"), [(0, 12), (1, 12), (2, 12), (3, 300)])
def test_the_model_is_that_of_the_dense_table(case, seed, columns):
    (model, target), (X, targets) = CASES[case], problem(seed, columns=columns)
    rng = np.random.default_rng(seed)
    weights = [None, rng.integers(0, 3, 300), rng.random(300), None][seed]
    expected = clone(model).fit(X.toarray(), targets[target], weights)
    found = clone(model).fit(X.tocsc() if seed == 1 else X, targets[target], weights)
    assert found.to_bytes() == expected.to_bytes()

    new = problem(seed + 10, columns=columns)[0]
    calls = ["predict", "apply"] + ["predict_interval"] * getattr(model, "intervals", False)
    for call in calls:
        assert_array_equal(getattr(found, call)(new), getattr(found, call)(new.toarray()))
    if getattr(model, "keep_targets", False):
        assert_array_equal(*(found.predict_quantiles(each, 0.3) for each in (new, new.toarray())))
    if not isinstance(model, vf.AdaBoost):
        assert_array_equal(found.explain(new[:40]).values, found.explain(new[:40].toarray()).values)


@pytest.mark.parametrize("case", ["gini", "forest", "boosting", "boosting, sampled"])
def test_a_larger_table_on_several_threads(case):
    (model, target), (X, targets) = CASES[case], problem(0, rows=40_000 if "boo" in case else 4000)
    expected = clone(model).set_params(n_jobs=1).fit(X.toarray(), targets[target])
    assert (
        clone(model).set_params(n_jobs=3).fit(X, targets[target]).to_bytes() == expected.to_bytes()
    )


def test_monotonic_constraints_and_a_validation_set():
    X, targets = problem(0)
    y, model = targets["numbers"], vf.GradientBoosting(9, monotonic_cst=[1, -1] * 6)
    expected = model.fit(X.toarray(), y, validation=(X[:99].toarray(), y[:99])).to_bytes()
    assert model.fit(X, y, validation=(X[:99], y[:99])).to_bytes() == expected


@pytest.mark.parametrize("form", ["coo", "lil", "dok", "bsr", "csc"])
@pytest.mark.parametrize("dtype", [bool, np.int8, np.float32])
def test_any_format_and_type(form, dtype):
    dense = np.random.default_rng(0).poisson(0.3, (60, 8)).astype(dtype)
    X, y = sparse.csr_matrix(dense).asformat(form), np.arange(60.0)
    assert vf.DecisionTree().fit(X, y).to_bytes() == vf.DecisionTree().fit(dense, y).to_bytes()


def test_cells_out_of_order_or_stored_twice_are_summed_and_left_as_they_are():
    indices = np.array([1, 0, 1, 0], np.int64)
    X = sparse.csr_array(([2.0, 1, 3, 4], indices.copy(), [0, 3, 4, 4]), (3, 2))
    tree = vf.DecisionTree().fit(X, [1, 2, 3])
    assert tree.to_bytes() == vf.DecisionTree().fit([[1, 5], [4, 0], [0, 0]], [1, 2, 3]).to_bytes()
    assert_array_equal(X.indices, indices)


@pytest.mark.parametrize("none", [[], [False] * 4, "from_dtype"])
def test_categorical_features_that_select_nothing(none):
    X, y = sparse.eye_array(4), [1, 2, 3, 4]
    assert_array_equal(vf.DecisionTreeRegressor(categorical_features=none).fit(X, y).predict(X), y)


def test_no_cells_and_no_rows():
    for model in (vf.DecisionTree(), vf.GradientBoosting(2), vf.GradientBoosting()):
        model.fit(sparse.csr_array((50, 3)), np.arange(50.0))
        assert model.predict(sparse.csr_array((1, 3))) == pytest.approx(24.5)
        assert model.predict(sparse.csr_array((0, 3))).shape == (0,)


def test_an_error_names_its_cause():
    X, y = sparse.eye_array(4, format="csr"), [1.0, 2, 3, 4]
    with pytest.raises(ValueError, match="X has 3 columns"):
        vf.DecisionTree().fit(X, y).predict(X[:, :3])
    with pytest.raises(ValueError, match=r'"a" held categories .* a sparse X has only numbers'):
        vf.DecisionTree().fit(pd.DataFrame({"a": list("wxyz")}), y).predict(X[:, :1])
    with pytest.raises(ValueError, match="categorical_features needs a dense X"):
        vf.DecisionTreeRegressor(categorical_features=[0]).fit(X, y)
    with pytest.raises(TypeError, match="toarray"):
        vf.LinearRegression().fit(X, y)
    X.indices[2] = 7
    with pytest.raises(ValueError, match="indices are out of range"):
        vf.DecisionTree().fit(X, y)


@pytest.mark.slow
def test_a_table_whose_dense_form_would_take_320_gigabytes():
    script = """
        import resource
        from scipy import sparse
        import vectorforge_py as vf
        rows = np.arange(200_000)
        X = sparse.eye_array(200_000, format="lil")
        X = sparse.hstack([sparse.csr_array(rows[:, None] % 2), X], format="csr")
        before = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
        forest = vf.RandomForest(2, 3, 150_000, oob_score=True)
        for model in (vf.DecisionTree(mode="classification"), forest, vf.GradientBoosting(3)):
            assert np.corrcoef(model.fit(X, rows % 2).predict(X), rows % 2)[0, 1] > 0.99
        print(resource.getrusage(resource.RUSAGE_SELF).ru_maxrss - before < 500_000)
    """
    assert run_script(script).stdout == "True\n"
