"""Boosting on enough rows for its search to round the gradients, and to draw rows by their size."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy import sparse
from scipy.special import expit
from sklearn.base import clone
from support.simd import use_kernels

import vectorforge_py as vf

ROWS, THINNED_ROWS = 40_000, 200_000


def table(rows, seed=0):
    """The last four columns have few enough bins to share bytes."""
    rng = np.random.default_rng(seed)
    X = pd.DataFrame(
        {
            "smooth": rng.normal(size=rows),
            "gaps": np.where(rng.random(rows) < 0.1, np.nan, rng.lognormal(size=rows)),
            "shop": pd.Categorical(rng.integers(60, size=rows)),
            "flag": rng.random(rows) < 0.3,
            "count": np.where(rng.random(rows) < 0.1, np.nan, rng.integers(6, size=rows)),
            "town": pd.Categorical(rng.choice(list("abcd"), rows)),
            "rare": rng.random(rows) < 0.02,
        }
    )
    signal = np.sin(2 * X["smooth"]) + X["flag"] * X["count"].fillna(-2) / 3 + X["rare"]
    signal += (X["shop"].cat.codes % 3 - 1) / 2 + X["gaps"].isna() - (X["town"] == "c")
    return X, signal.to_numpy(), rng


def leaf_sums(leaves, values):
    return np.bincount(leaves, values)[leaves]


@pytest.mark.parametrize("depth", [5, 10])
@pytest.mark.parametrize("weighted", [False, True])
def test_leaves_are_newton_steps_of_the_exact_gradients(depth, weighted):
    X, signal, rng = table(ROWS)
    y = rng.random(ROWS) < expit(signal)
    weights = rng.random(ROWS) * (rng.random(ROWS) < 0.9) if weighted else np.ones(ROWS)
    model = vf.GradientBoosting(3, depth, 0.5, l2_regularization=2).fit(X, y, weights)
    before, leaves = model.predict_raw(X, ntrees=2), model.apply(X)[:, 2].astype(int)
    p = expit(before)
    gradient, hessian = (leaf_sums(leaves, weights * each) for each in (y - p, p * (1 - p)))
    assert_allclose(model.predict_raw(X) - before, 0.5 * gradient / (hessian + 2), atol=1e-11)


def test_clear_splits_and_their_gains_are_those_of_the_exact_search():
    X, signal, rng = table(ROWS)
    X, y = X[["flag", "count", "town", "rare"]], signal + rng.normal(size=ROWS)
    model = vf.GradientBoosting(2, 3, 0.3, l2_regularization=50)
    binned, exact = (clone(model).set_params(max_bins=n).fit(X, y) for n in (255, None))
    assert_allclose(binned.predict(X), exact.predict(X), atol=1e-11)
    assert_allclose(binned.importance(), exact.importance(), rtol=1e-9)


@pytest.mark.parametrize("spoiled", [[7], [5000], slice(0, None, 50)], ids=str)
def test_huge_targets_do_not_round_the_others_away(spoiled):
    x = np.random.default_rng(0).integers(20, size=ROWS) * 1.0
    y, marked = (x % 2) * 1e-3, np.zeros(ROWS)
    y[spoiled], marked[spoiled] = 1e6, 1
    X = np.column_stack([x, marked])
    model = vf.GradientBoosting(2, 25, 1, min_samples_leaf=1).fit(X, y)
    assert_allclose(model.predict(X), y, atol=1e-8)


@pytest.mark.parametrize("mode", ["regression", "classification"])
def test_a_node_with_nothing_to_learn_is_not_split(mode):
    X = np.random.default_rng(0).integers(50, size=(ROWS, 3)) * 1.0
    model = vf.GradientBoosting(10, mode=mode).fit(X, (X[:, 0] > 14) * 1)
    assert len(model.splits()) == 3 * 10


def test_a_group_of_small_weight_is_fitted_as_the_exact_search_fits_it():
    rng = np.random.default_rng(0)
    X = rng.integers(50, size=(ROWS, 4)) * 1.0
    is_light = X[:, 0] >= 45
    y = np.where(is_light, X[:, 1], X[:, 2]) / 5 + rng.normal(size=ROWS) / 3
    models = [vf.GradientBoosting(15, 5, 0.4, max_bins=n) for n in (255, None)]
    binned, exact = (m.fit(X, y, np.where(is_light, 1e-3, 1)).predict(X) for m in models)
    assert_allclose(binned, exact, atol=1e-9)


def test_a_given_leaf_size_counts_all_rows():
    rng = np.random.default_rng(0)
    X = np.column_stack([rng.normal(size=THINNED_ROWS), np.arange(THINNED_ROWS) % 150 == 0])
    model = vf.GradientBoosting(max_depth=2, learning_rate=0.5, min_samples_leaf=1000, derive=False)
    model.fit(X, X[:, 1] + rng.normal(size=THINNED_ROWS))
    assert np.diff(model.predict([[0, 0], [0, 1]]))[0] == pytest.approx(1, abs=0.15)


@pytest.fixture(scope="module")
def thinned():
    X, signal, rng = table(THINNED_ROWS)
    y = rng.random(THINNED_ROWS) < expit(2 * signal - 6)
    validation = X[:2000].assign(smooth=X["smooth"][:2000] + 1e-3), y[:2000]

    def fit(**options):
        model = vf.GradientBoosting(max_depth=4, learning_rate=0.4, derive=False, **options)
        return model.set_params(early_stopping_rounds=3).fit(X, y, validation=validation)

    return X, y, fit


def test_trees_on_drawn_rows_describe_all_rows(thinned):
    X, y, fit = thinned
    model = fit()
    nodes, leaves = model.splits().query("tree == 2"), model.apply(X)[:, 2].astype(int)
    counts = np.bincount(leaves, minlength=len(nodes))
    assert_array_equal(nodes["n"][counts > 0], counts[counts > 0])
    splits = nodes.dropna(subset="left")
    left, right = (nodes["n"].to_numpy()[splits[side].astype(int)] for side in ("left", "right"))
    is_clear = (abs(left - right) > 0.01 * (left + right)) & splits["unseen"].notna()
    assert_array_equal((splits["unseen"] == "left")[is_clear], (left > right)[is_clear])
    loss = -np.mean(np.log(model.predict_proba(X)[np.arange(len(y)), y * 1]))
    assert model.history()["training"][model.ntrees_] == pytest.approx(loss, rel=1e-9)


def test_drawing_rows_costs_no_accuracy_on_a_rare_class(thinned):
    fresh, signal, _ = table(50_000, 1)
    truth = expit(2 * signal - 6)

    def loss(model):
        p = model.predict_proba(fresh)
        return -np.mean(truth * np.log(p[:, 1]) + (1 - truth) * np.log(p[:, 0]))

    drawn, whole = thinned[2](), thinned[2](max_samples=1.0)
    assert not np.array_equal(drawn.predict_raw(fresh), whole.predict_raw(fresh))
    assert loss(drawn) < 1.01 * loss(whole)


def test_monotonic_constraints_hold_after_the_leaves_are_refitted(thinned):
    X, _, fit = thinned
    model = fit(monotonic_cst={"smooth": 1})
    scores = [model.predict_raw(X[:300].assign(smooth=x)) for x in np.linspace(-3, 3, 60)]
    assert np.diff(scores, axis=0).min() >= 0
    assert np.ptp(scores, axis=0).min() > 0.2


@pytest.mark.parametrize("simd", ["portable", "avx2"])
def test_the_bytes_are_the_same_on_any_threads_and_instructions(thinned, monkeypatch, simd):
    X, _, fit = thinned
    expected = fit(n_jobs=3)
    values = expected.explain(X[:70]).values
    use_kernels(monkeypatch, simd)
    model = fit(n_jobs=1)
    assert model.to_bytes() == expected.to_bytes()
    assert_array_equal(model.explain(X[:70]).values, values)


@pytest.mark.parametrize("ntrees", [5, "auto"])
def test_a_sparse_table_gives_the_model_of_the_dense_one(ntrees):
    rng = np.random.default_rng(0)
    X = rng.normal(size=(THINNED_ROWS, 4)) * (rng.random((THINNED_ROWS, 4)) < [0.9, 0.3, 0.1, 0.01])
    X[::1000, 2] = np.nan
    y = np.nan_to_num(X, nan=3).sum(axis=1) + rng.normal(size=THINNED_ROWS)
    model = vf.GradientBoosting(ntrees, 4, 0.7, early_stopping_rounds=1, derive=False)
    assert model.fit(X, y).to_bytes() == model.fit(sparse.csr_array(X), y).to_bytes()
