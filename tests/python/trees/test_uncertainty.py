"""Prediction intervals, several quantiles in one booster, and a forest's calibrated quantiles."""

import pickle
from functools import cache, partial

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.metrics import mean_pinball_loss
from support import tables
from support.generated import mixed_problem

import vectorforge_py as vf

MODELS = {
    "forest": partial(vf.RandomForest, mode="regression"),
    "deep forest": partial(vf.RandomForest, max_depth=None, mode="regression"),
    "plain boosting": partial(vf.GradientBoosting, 50, 3),
    "automatic boosting": vf.GradientBoosting,
}
every_model = pytest.mark.parametrize("name", MODELS)


@cache
def uneven_noise(seed=0):
    """2,000 training rows and 6,000 more, whose noise is five times as large where x1 > 0.5."""
    rng = np.random.default_rng(seed)
    X = rng.random((8000, 3))
    y = 20 * X[:, 0] + rng.normal(size=8000) * np.where(X[:, 1] > 0.5, 5, 1)
    return X[:2000], X[2000:], y[:2000], y[2000:]


@cache
def fitted(name):
    X, _, y, _ = uneven_noise()
    return MODELS[name](intervals=True).fit(X, y)


def covered(bounds, y):
    return (bounds[:, 0] <= y) & (y <= bounds[:, 1])


@every_model
@pytest.mark.parametrize("coverage", [0.5, 0.9, 0.98])
def test_intervals_cover_what_was_asked(name, coverage):
    _, X, _, y = uneven_noise()
    share = covered(fitted(name).predict_interval(X, coverage), y).mean()
    assert share == pytest.approx(coverage, abs=3 * np.sqrt(coverage * (1 - coverage) / 1500))


@every_model
def test_intervals_are_wider_where_the_noise_is(name):
    _, X, _, y = uneven_noise()
    bounds, noisy = fitted(name).predict_interval(X), X[:, 1] > 0.5
    widths = np.diff(bounds)
    assert widths[noisy].mean() > 3.5 * widths[~noisy].mean()
    shares = [pd.Series(covered(bounds, y)).groupby(noisy).mean()]
    for X, X_test, y, y_test in map(uneven_noise, (1, 2)):
        hits = covered(MODELS[name](intervals=True).fit(X, y).predict_interval(X_test), y_test)
        shares.append(pd.Series(hits).groupby(X_test[:, 1] > 0.5).mean())
    assert_allclose(np.mean(shares, axis=0), 0.9, atol=0.04)


@every_model
def test_intervals_change_no_prediction_and_are_saved(name):
    X, X_test, y, _ = uneven_noise()
    model = fitted(name)
    assert_array_equal(MODELS[name]().fit(X, y).predict(X_test), model.predict(X_test))
    for copy in (vf.load_model(model.to_bytes()), pickle.loads(pickle.dumps(model))):
        assert copy.intervals is True
        assert copy.to_bytes() == model.to_bytes()
        assert_array_equal(copy.predict_interval(X_test), model.predict_interval(X_test))
    assert MODELS[name](intervals=True, n_jobs=3).fit(X, y).to_bytes() == model.to_bytes()


@every_model
def test_any_form_of_a_table_gives_the_same_intervals(name):
    X = uneven_noise()[1][:100].astype(np.float32)
    expected = fitted(name).predict_interval(X.astype(float))
    for form in (X, np.asfortranarray(X, float), X.tolist()):
        assert_array_equal(fitted(name).predict_interval(form), expected)
    assert fitted(name).predict_interval(X[:0]).shape == (0, 2)


@every_model
def test_intervals_on_a_real_table(name):
    X, X_test, y, y_test = tables.held_out(*tables.air_time())
    bounds = MODELS[name](intervals=True).fit(X, y).predict_interval(X_test)
    assert covered(bounds, y_test).mean() == pytest.approx(0.9, abs=0.04)


@every_model
def test_coverage_is_by_weight(name):
    rng = np.random.default_rng(0)
    heavy = rng.random(3000) < 0.5
    X, y = rng.random((3000, 1)), rng.normal(size=3000) * np.where(heavy, 1, 10)
    model = MODELS[name](intervals=True, min_samples_leaf=50).fit(X, y, np.where(heavy, 1, 1e-4))
    assert_allclose(model.predict_interval(X).mean(axis=0), [-1.645, 1.645], atol=0.2)


@every_model
def test_bounds_keep_to_the_limits_of_y(name):
    X, _, y, _ = uneven_noise()
    bounds = MODELS[name](intervals=True).fit(X, y.clip(3, 15)).predict_interval(X, 0.99)
    assert (bounds.min(), bounds.max()) == (3, 15)
    assert_array_equal(MODELS[name](intervals=True).fit(X, y * 0 - 2).predict_interval(X), -2)


@pytest.mark.parametrize("options", [{"loss": "poisson"}, {"quantile": 0.8}, {"loss": "huber"}])
def test_intervals_with_another_loss_and_a_validation_set(options):
    X, X_test, y, y_test = uneven_noise()
    model = vf.GradientBoosting(intervals=True, **options)
    model.fit(X, y + 30, validation=(X_test[:500], y_test[:500] + 30))
    assert covered(model.predict_interval(X_test), y_test + 30).mean() == pytest.approx(
        0.9, abs=0.03
    )


def test_a_warm_start_calibrates_again():
    X, y = mixed_problem()
    grown = MODELS["forest"](5, intervals=True, warm_start=True).fit(X, y)
    grown.set_params(ntrees=9).fit(X, y)
    assert grown.to_bytes() == MODELS["forest"](9, intervals=True).fit(X, y).to_bytes()
    with pytest.raises(ValueError, match="intervals need the same rows"):
        grown.set_params(ntrees=12).fit(X, -y)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda X, y: vf.GradientBoosting(3).fit(X, y).predict_interval(X), "set to true"),
        (lambda X, y: vf.GradientBoosting(intervals=True).fit(X, y > 9), "regression only"),
        (lambda X, y: vf.GradientBoosting(intervals=True).fit(X[:1], y[:1]), "at least 2 rows"),
        (lambda X, y: vf.GradientBoosting(intervals="yes").fit(X, y), "intervals must be"),
        (lambda X, y: MODELS["forest"](intervals=True, bootstrap=False).fit(X, y), "not seen"),
        (lambda X, y: fitted("forest").predict_interval(X, 90), "coverage must be"),
        (
            lambda X, y: vf.GradientBoosting(quantile=[0.1, 0.9], intervals=True).fit(X, y),
            "several",
        ),
        (lambda X, y: vf.GradientBoosting(quantile=[0.1, 0.1]).fit(X, y), "different numbers"),
        (lambda X, y: vf.GradientBoosting(quantile=[0.1, 1]).fit(X, y), "quantile must be"),
        (lambda X, y: vf.GradientBoosting(2, quantile=[0.1, 0.9]).fit(X, y).score(X, y), "pinball"),
        (lambda X, y: vf.DecisionTree(quantile=[0.1, 0.9]).fit(X, y), "quantile must be"),
    ],
)
def test_an_error_names_its_cause(call, message):
    X, _, y, _ = uneven_noise()
    with pytest.raises(ValueError, match=message):
        call(X, y)


def test_several_quantiles_are_the_single_ones_sorted():
    X, y = mixed_problem()
    levels, make = [0.55, 0.45, 0.5], partial(vf.GradientBoosting, 30, 3, 0.5)
    alone = np.transpose([make(quantile=level).fit(X, y).predict(X) for level in sorted(levels)])
    assert (np.diff(alone) < 0).any()
    model = make(quantile=levels).fit(X, y)
    assert_array_equal(model.predict(X), np.sort(alone)[:, [2, 0, 1]])
    losses = [mean_pinball_loss(y, alone[:, k], alpha=q) for k, q in enumerate(sorted(levels))]
    assert model.history()["training"].iloc[-1] == pytest.approx(np.mean(losses))

    explanation = model.explain(X)
    assert explanation.output_names == ["0.55", "0.45", "0.5"]
    total = explanation.base_values + explanation.values.sum(axis=1)
    assert_allclose(total, model.predict(X), atol=1e-9)
    loaded = vf.load_model(model.to_bytes())
    assert loaded.quantile == levels
    assert_array_equal(loaded.predict(X), model.predict(X))


def test_automatic_quantiles_have_their_share_of_new_rows_below_them():
    X, X_test, y, y_test = uneven_noise()
    levels = [0.05, 0.5, 0.95]
    found = vf.GradientBoosting(quantile=levels).fit(X, y).predict(X_test)
    assert np.diff(found).min() >= 0
    assert_allclose((y_test[:, None] <= found).mean(axis=0), levels, atol=0.025)


@pytest.mark.parametrize("depth", [3, 6, None])
def test_a_forests_quantiles_are_calibrated(depth):
    rng = np.random.default_rng(0)
    X = rng.random((8000, 9))
    y = 10 * X[:, :5].sum(axis=1) + rng.normal(size=8000)
    forest = vf.RandomForest(100, depth, mode="regression", keep_targets=True)
    levels = [0, 0.05, 0.25, 0.5, 0.95, 1]
    found = forest.fit(X[:3000], y[:3000]).predict_quantiles(X[3000:], levels)
    assert_allclose((y[3000:, None] <= found).mean(axis=0), levels, atol=0.025)
    loaded = vf.load_model(forest.to_bytes())
    assert_array_equal(loaded.predict_quantiles(X[3000:], levels), found)
