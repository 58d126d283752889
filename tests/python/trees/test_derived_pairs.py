"""The features that automatic boosting searches for."""

import numpy as np
import pandas as pd
import pytest
import scipy.sparse
from support import featured
from support.featured import derived

import vectorforge_py as vf


def numbers(rows, seed, names="abcdef"):
    rng = np.random.default_rng(seed)
    return pd.DataFrame(rng.uniform(1, 5, (rows, len(names))), columns=list(names)), rng


def fresh_errors(signal, rows=2000, **arguments):
    """The squared errors with and without derived features, and those features."""
    (X, rng), (fresh, _) = numbers(rows, 0), numbers(2000, 1)
    y = signal(X) + rng.normal(size=rows) / 10
    models = [vf.GradientBoosting(derive=flag, **arguments).fit(X, y) for flag in (True, False)]
    errors = [np.mean((model.predict(fresh) - signal(fresh)) ** 2) for model in models]
    return *errors, models[0]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "limit"), [("a / b", 1.3), ("a - b", 0.5), ("a * b", 8), ("a + b", 5.5)]
)
def test_arithmetic_is_found_and_pays(name, limit):
    error, without, model = fresh_errors(lambda X: 1.0 * (X.eval(name) > limit))
    assert error < without / 3
    assert model.features().set_index("feature")["columns"][name] == ["a", "b"]
    assert model.importance()[["a", "b"]].sum() > 0.98


def test_a_direction_through_many_columns_pays():
    error, without, model = fresh_errors(lambda X: np.tanh(X @ [1, -1, 2, -2, 1, -1]))
    assert error < without / 3
    assert "direction(a, b, c, d, e, f)" in derived(model)


@pytest.mark.slow
@pytest.mark.parametrize("rows", [45_000, 125_000])
def test_larger_tables_get_them_too(rows):
    error, without, _ = fresh_errors(lambda X: 1.0 * (X["a"] / X["b"] > 1.3), rows, max_depth=3)
    assert error < without / 2


def test_the_time_between_two_dates_is_found():
    rng = np.random.default_rng(0)
    start = pd.Timestamp("2020-01-01") + pd.to_timedelta(rng.integers(0, 80, 3000), "D")
    days = rng.integers(0, 80, 3000)
    X = pd.DataFrame({"sent": start, "paid": start + pd.to_timedelta(days, "D")})
    model = vf.GradientBoosting().fit(X[:2000], days[:2000] > 30)
    assert "paid - sent" in derived(model)
    assert model.score(X[2000:], days[2000:] > 30) == 1


@pytest.mark.slow
def test_a_pair_of_categories_is_looked_up_and_a_new_label_is_no_error():
    X, y = featured.table(3000)
    model = vf.GradientBoosting().fit(X, y)
    assert derived(model)["effect(shop, item)"] == "effect"
    assert np.isfinite(model.predict(X[:5].assign(shop="new", item=None))).all()


@pytest.mark.parametrize("seed", range(5))
@pytest.mark.parametrize("slope", [0, 1])
def test_noise_gains_none(seed, slope):
    X, rng = numbers(1000, seed)
    X["shop"], X["item"] = rng.choice(list("pqrstu"), (2, 1000))
    y = slope * X["a"] + rng.normal(size=1000)
    model = vf.GradientBoosting().fit(X, y)
    assert derived(model) == {}
    without = vf.GradientBoosting(derive=False).fit(X, y)
    np.testing.assert_array_equal(model.predict(X), without.predict(X))


@pytest.mark.slow
def test_the_search_does_not_flatter_the_held_out_errors():
    covered, ratios = [], []
    for seed in range(12):
        X, rng = numbers(2300, seed, [f"x{k}" for k in range(12)])
        y = X["x0"] / X["x1"] + X[["x2", "x3", "x4", "x5"]].sum(axis=1) / 2 + rng.normal(size=2300)
        model = vf.GradientBoosting(intervals=True).fit(X[:300], y[:300])
        bounds = np.asarray(model.predict_interval(X[300:]))
        covered.append(np.mean((bounds[:, 0] <= y[300:]) & (y[300:] <= bounds[:, 1])))
        error = np.mean((model.predict(X[300:]) - y[300:]) ** 2)
        ratios.append(model.history()["validation"].iloc[-1] / error)
    assert 0.875 < np.mean(covered) < 0.94
    assert np.mean(ratios) > 0.97


def test_lookups_respect_groups():
    rng = np.random.default_rng(0)
    person = np.arange(3000) // 10
    X = pd.DataFrame({"person": [f"p{k}" for k in person], "x": rng.normal(size=3000)})
    y = 2 * rng.normal(size=300)[person] + X["x"] + rng.normal(size=3000) / 2
    model = vf.GradientBoosting().fit(X[:2000], y[:2000], groups=person[:2000])
    error = np.mean((model.predict(X[2000:]) - y[2000:]) ** 2)
    assert model.history()["validation"].iloc[-1] > 0.75 * error


@pytest.mark.slow
@pytest.mark.parametrize("count", [2, 3, 7])
@pytest.mark.parametrize("name", ["groups", "time"])
def test_a_few_groups_or_times_are_enough_for_the_fit(name, count):
    (X, y), (fresh, fresh_y) = featured.table(900), featured.table(300, seed=1)
    model = vf.GradientBoosting().fit(X, y, **{name: np.arange(900) % count})
    assert model.score(fresh, fresh_y) > 0.7


@pytest.mark.slow
def test_copies_give_the_model_of_weights():
    X, y = featured.table(800)
    X["review"] = X["review"].astype("category")  # as cells that repeat are anyway
    twice = np.arange(1600) % 800
    copied = vf.GradientBoosting().fit(X.iloc[twice], y[twice])
    weighted = vf.GradientBoosting().fit(X, y, np.full(800, 2.0))
    assert "product" in derived(copied).values()
    np.testing.assert_array_equal(copied.predict(X), weighted.predict(X))


def test_a_sparse_table_gives_the_bytes_of_the_dense_one():
    X, rng = numbers(1000, 0)
    X = X.to_numpy() * (rng.random(X.shape) < 0.7)
    y = 1.0 * (X[:, 0] > X[:, 1]) + rng.normal(size=1000) / 10
    sparse = scipy.sparse.csr_array(X)
    dense, model = (vf.GradientBoosting(intervals=True).fit(form, y) for form in (X, sparse))
    assert "x1 - x2" in derived(model)
    assert model.to_bytes() == dense.to_bytes()
    np.testing.assert_array_equal(model.predict_interval(sparse), dense.predict_interval(X))
    pd.testing.assert_series_equal(
        model.importance("permutation", sparse, y), dense.importance("permutation", X, y)
    )


@pytest.mark.parametrize("arguments", [{"max_depth": 1}, {"interaction_cst": [["a"], ["b"]]}])
def test_columns_that_may_not_meet_make_no_pair(arguments):
    X, _ = numbers(1000, 0)
    assert derived(vf.GradientBoosting(**arguments).fit(X, X["a"] / X["b"])) == {}


def test_extreme_values_are_missing_in_a_pair():
    X, rng = numbers(1500, 0)
    y = X["a"] / X["b"] + rng.normal(size=1500) / 10
    X.iloc[:60, :2] = rng.choice([0, np.inf, -np.inf, 1e308, 1e-308, np.nan], (60, 2))
    model = vf.GradientBoosting().fit(X, y)
    assert derived(model)
    assert np.isfinite(model.predict(X)).all()
