"""Interventional SHAP values and interaction values, for every kind of model and table."""

import signal
import time
from functools import partial

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy import sparse
from sklearn.tree import DecisionTreeRegressor
from support.shapley import (
    coalitions,
    interventional_values,
    raw,
    shapley_interactions,
    shapley_values,
)

import vectorforge_py as vf

MODELS = {
    "tree": partial(vf.DecisionTree, None),
    "forest": partial(vf.RandomForest, 4, 7, 3, mode="auto"),
    "boosting": partial(vf.GradientBoosting, 6, 4, min_samples_leaf=3),
}
every_model = pytest.mark.parametrize("make", MODELS.values(), ids=MODELS)


def mixed(rows=400):
    rng = np.random.default_rng(0)
    X = pd.DataFrame(rng.normal(size=(rows, 4)), columns=list("abcd"))
    X["kind"] = rng.choice(list("uvwxyz"), rows)
    score = X["a"] * X["b"] + X["c"] + X["kind"].isin(["u", "x"]) * X["d"] + rng.normal(size=rows)
    return X.mask(rng.random(X.shape) < 0.1), score.to_numpy()


def dense(rows, columns):
    rng = np.random.default_rng(0)
    X = rng.integers(0, 50, (rows, columns)).astype(float)
    return X, X.sum(axis=1) / 50 + rng.normal(size=rows)


def assert_is_interventional(model, X, background, predict=None):
    predict = predict or partial(raw, model)
    found = model.explain(X, background=background)
    assert_allclose(found.values, interventional_values(predict, X, background), atol=1e-11)
    assert_allclose(found.base_values[-1], predict(background).mean(axis=0), atol=1e-12)


def assert_pairs_add_up(model, X):
    pairs = model.explain_interactions(X)
    assert_array_equal(pairs, pairs.swapaxes(1, 2))
    assert_allclose(pairs.sum(axis=2), model.explain(X).values, atol=1e-11, strict=True)


@pytest.mark.filterwarnings("ignore:.*never")
@every_model
@pytest.mark.parametrize("target", ["number", "two", "three", "numbers", "labels", "survival"])
@pytest.mark.parametrize("others", [1, 70])
def test_values_are_those_of_the_definition(make, target, others):
    X, score = mixed()
    three = np.array(list("pqr"))[np.digitize(score, [-1, 1])]
    y = {
        "number": score,
        "two": score > 0,
        "three": three,
        "numbers": np.c_[score, score**2],
        "labels": np.c_[three, np.where(score > 0, "yes", "no")],
        "survival": vf.Surv(np.exp(-score), np.arange(len(score)) % 4 > 0),
    }[target]
    if target == "labels" and make.func is vf.GradientBoosting:
        return
    model = make().fit(X, y)
    assert_is_interventional(model, X[:20], X[-others:])
    assert_pairs_add_up(model, X[:20])


def test_long_paths_are_those_of_the_definition():
    X, y = dense(3000, 11)
    X = pd.DataFrame(X).add_prefix("x")
    assert_is_interventional(vf.DecisionTree(None).fit(X, y), X[:3], X[-66:])


@every_model
@pytest.mark.parametrize("target", ["number", "classes"])
def test_a_mixture_takes_the_fallback_of_its_labels(make, target):
    rng = np.random.default_rng(0)
    user, shop, x = rng.integers(60, size=3000), rng.integers(50, size=3000), rng.normal(size=3000)
    score = 1.5 * rng.normal(size=60)[user] + rng.normal(size=50)[shop] + x + rng.normal(size=3000)
    X = pd.DataFrame({"user": [f"u{k}" for k in user], "shop": [f"s{k}" for k in shop], "x": x})
    y = score if target == "number" else np.array(list("abc"))[np.digitize(score, [-1, 1])]
    if make.func is vf.DecisionTree:
        make = partial(vf.GradientBoosting, 20)
    model = make().fit(X, y)
    assert "unseen label in" in str(model)
    rows = X[:40].copy()
    rows.loc[::3, "user"], rows.loc[::4, "shop"], rows.loc[::7, "user"] = "new", "new", None
    assert_is_interventional(model, rows[:20], rows[20:])
    assert_is_interventional(model, rows[:20], X[:9])
    assert_is_interventional(model, X[:9], rows[20:])
    assert_pairs_add_up(model, rows)


def test_a_surrogates_side_counts_for_the_column_of_its_split():
    X = pd.DataFrame({"a": np.arange(40.0), "b": np.arange(40.0)})
    X.loc[[3, 30], "b"] = [35, 2]
    tree = vf.DecisionTree(1, surrogates=1).fit(X, (X["a"] >= 20) * 8.0)
    rows = pd.DataFrame({"a": np.nan, "b": [0, 39]})
    assert_array_equal(tree.predict(rows), [0, 8])
    assert_allclose(tree.explain(rows, background=rows).values, [[-4, 0], [4, 0]])
    X, y = mixed()
    tree = vf.DecisionTree(6, surrogates=3).fit(X, y)
    found = tree.explain(X, background=X[:90])
    assert_allclose(found.base_values + found.values.sum(axis=1), tree.predict(X), atol=1e-11)
    assert_pairs_add_up(tree, X)


def test_quantiles_add_up_where_they_cross():
    X, y = mixed()
    make = partial(vf.GradientBoosting, 30, 4, loss="quantile")
    model = make(quantile=[0.5, 0.45, 0.55]).fit(X, y)
    found = model.explain(X, background=X[:90])
    assert np.ptp(model.explain(X).base_values, axis=0).all(), "the quantiles do not cross"
    assert_allclose(found.base_values[0], model.predict(X[:90]).mean(axis=0))
    assert_allclose(found.base_values + found.values.sum(axis=1), model.predict(X), atol=1e-11)
    assert_pairs_add_up(model, X)
    assert_is_interventional(
        make(learning_rate=0.02, quantile=[0.9, 0.1]).fit(X, y), X[:9], X[9:40]
    )


@pytest.mark.parametrize(
    "model", [vf.DecisionTree(5, criterion="poisson"), vf.GradientBoosting(9, loss="poisson")]
)
def test_an_offset_is_taken_to_be_zero(model):
    X, score = mixed()
    model.fit(X, np.round(np.exp(score / 2)), offset=np.linspace(-1, 1, len(X)))
    predict = partial(getattr(model, "predict_raw", model.predict), offset=0)
    assert_is_interventional(model, X[:9], X[9:40], predict)
    assert_pairs_add_up(model, X[:9])


def test_a_derived_feature_shares_its_part_among_its_columns():
    rng = np.random.default_rng(0)
    X = pd.DataFrame(rng.normal(size=(3000, 3)), columns=list("abc"))
    y = 3 * X["a"] * X["b"] + X["c"] * (X["a"] > 0) + rng.normal(size=3000) / 9
    model = vf.GradientBoosting().fit(X, y)
    assert model.features()["columns"].map(len).max() > 1
    found = model.explain(X[:50], background=X[50:200])
    assert_allclose(found.base_values + found.values.sum(axis=1), model.predict(X[:50]), atol=1e-10)
    assert_allclose(found.base_values, model.predict(X[50:200]).mean())
    assert_pairs_add_up(model, X[:50])


def test_the_interactions_of_a_calendar_part_are_those_of_its_column():
    hours, x = np.arange(24 * 60) % 24, np.random.default_rng(0).integers(2, size=24 * 60)
    X = pd.DataFrame({"x": x, "when": pd.date_range("2024-01-01", periods=len(x), freq="h")})
    y = (hours >= 12) * (1.0 + 4 * x)
    derived = vf.DecisionTree(2, derive=True).fit(X, y)
    given = X.assign(when=hours)
    plain = vf.DecisionTree(2).fit(given, y)
    assert_allclose(derived.explain_interactions(X), plain.explain_interactions(given))
    expected = plain.explain(given, background=given[:30]).values
    assert_allclose(derived.explain(X, background=X[:30]).values, expected)


def test_interactions_of_a_product_on_a_full_grid():
    known = coalitions(4)
    X, y = known.astype(float), known[:, :3].all(axis=1) + 2.0 * known[:, 3]
    worth = np.array([[y[(X[:, k] == row[k]).all(axis=1)].mean() for row in X] for k in known])
    tree = vf.DecisionTree(None, mode="regression").fit(X, y)
    assert_allclose(tree.explain_interactions(X), shapley_interactions(worth, known), atol=1e-12)
    assert_allclose(tree.explain(X, background=X).values, shapley_values(worth, known), atol=1e-12)


@pytest.mark.new_peer
def test_values_are_those_of_the_shap_package():
    import shap

    X, y = dense(4000, 12)
    options = {"max_depth": 12, "min_samples_leaf": 20}
    theirs, ours = (make(**options).fit(X, y) for make in (DecisionTreeRegressor, vf.DecisionTree))
    assert_allclose(ours.predict(X), theirs.predict(X))
    expected = shap.TreeExplainer(theirs, X[-100:]).shap_values(X[:50])
    assert_allclose(ours.explain(X[:50], background=X[-100:]).values, expected, atol=1e-6)
    expected = shap.TreeExplainer(theirs).shap_interaction_values(X[:50])
    assert_allclose(ours.explain_interactions(X[:50]), expected, atol=1e-10)


@every_model
def test_sparse_tables_give_the_values_of_dense_ones(make):
    X = sparse.random_array((300, 30), density=0.2, random_state=0).tocsr()
    full = X.toarray()
    model = make().fit(X, full[:, :9].sum(axis=1))
    expected = model.explain(full, background=full[:99]).values
    for rows, others in [(X, X[:99]), (X.tocsc(), full[:99]), (full, X[:99])]:
        assert_array_equal(model.explain(rows, background=others).values, expected)
    assert_array_equal(model.explain_interactions(X), model.explain_interactions(full))


@pytest.mark.parametrize("make", [MODELS["tree"], MODELS["boosting"]], ids=["tree", "boosting"])
@pytest.mark.parametrize("others", [5, 900])
def test_values_depend_on_neither_threads_nor_batch(make, others, monkeypatch):
    """One row is matched with the background, where many rows take a table."""
    X, y = dense(9000, 20)
    model = make(n_jobs=3).fit(X[:2000], y[:2000])
    whole, pairs = model.explain(X, background=X[:others]), model.explain_interactions(X[-200:])
    monkeypatch.setenv("VECTORFORGE_SIMD", "portable")
    model.set_params(n_jobs=1)
    for size in (0, 1, 17, 200):
        found = model.explain(X[9000 - size :], background=X[:others])
        assert found.values.tobytes() == whole.values[9000 - size :].tobytes()
        assert (
            model.explain_interactions(X[9000 - size :]).tobytes() == pairs[200 - size :].tobytes()
        )


@every_model
def test_a_column_that_agrees_with_the_background_gets_exactly_zero(make):
    X, y = mixed()
    same = X.assign(a=0.25)
    assert not make().fit(X, y).explain(same, background=same).values[:, 0].any()


def test_a_bad_background_is_named():
    X, y = mixed()
    model = vf.DecisionTree().fit(X, y)
    for background in (X[:0], X.drop(columns="a"), X.assign(a="word"), 100, np.ones((3, 2))):
        with pytest.raises(ValueError, match="background"):
            model.explain(X, background=background)


def test_too_many_interactions_are_refused():
    X, y = dense(600, 1000)
    with pytest.raises(ValueError, match=r"600 rows of 1000 by 1000 .* at most 500 rows"):
        vf.DecisionTree(1).fit(X, y).explain_interactions(X)


@pytest.mark.slow
@pytest.mark.skipif(not hasattr(signal, "setitimer"), reason="needs a timer")
@pytest.mark.parametrize("method", ["explain", "reasons", "explain_interactions"])
def test_a_long_call_can_be_interrupted(method):
    X, y = dense(20_000, 25)
    model = vf.RandomForest(20, None, 3, "regression").fit(X, y)
    options = {} if method == "explain_interactions" else {"background": X}
    earlier = signal.signal(signal.SIGALRM, signal.default_int_handler)
    start = time.monotonic()
    try:
        signal.setitimer(signal.ITIMER_REAL, 0.5)
        with pytest.raises(KeyboardInterrupt):
            getattr(model, method)(X[:2000] if method == "explain_interactions" else X, **options)
    finally:
        signal.setitimer(signal.ITIMER_REAL, 0)
        signal.signal(signal.SIGALRM, earlier)
    assert time.monotonic() - start < 2
