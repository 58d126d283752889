"""The Huber loss against scikit-learn and against its definition."""

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.special import huber
from sklearn.datasets import make_friedman1
from sklearn.ensemble import GradientBoostingRegressor

import vectorforge_py as vf


def contaminated(rows=401, share=0.05):
    """X that float32 holds exactly, a y with gross outliers, and that y without them."""
    X, clean = make_friedman1(rows, noise=0.5, random_state=0)
    rng = np.random.default_rng(0)
    outliers = rng.normal(size=rows) * 300 * (rng.random(rows) < share)
    return X.astype(np.float32).astype(float), clean + outliers, clean


def test_it_is_scikit_learns_on_the_training_rows():
    """With real weights no quantile falls between two rows, where the conventions differ."""
    X, y, _ = contaminated()
    weights = np.random.default_rng(1).uniform(0.5, 2, len(y))
    ours = vf.GradientBoosting(30, 3, loss="huber", max_bins=None).fit(X, y, weights)
    theirs = GradientBoostingRegressor(loss="huber", n_estimators=30, min_samples_leaf=20)
    assert_allclose(ours.predict(X), theirs.fit(X, y, weights).predict(X), rtol=1e-9)


def test_the_history_is_the_loss_at_the_first_delta():
    X, y, _ = contaminated(601)
    model = vf.GradientBoosting(20, loss="huber").fit(X[:401], y[:401], validation=(X, y))
    delta = np.quantile(abs(y[:401] - np.median(y[:401])), 0.9, method="inverted_cdf")
    losses = huber(delta, y - model.predict(X, ntrees=12))
    assert_allclose(model.history().loc[12, "training"], losses[:401].mean())
    assert_allclose(model.history().loc[12, "validation"], losses.mean())


def test_outliers_hardly_move_it():
    X, y, clean = contaminated(4000)

    def error(loss, target):
        model = vf.GradientBoosting(100, loss=loss).fit(X[:3000], target[:3000])
        return vf.rmse(clean[3000:], model.predict(X[3000:]))

    assert error("huber", y) < 1.5 * error("squared_error", clean)
    assert error("squared_error", y) > 5 * error("huber", y)


def test_early_stopping_stops_on_noise():
    rng = np.random.default_rng(0)
    model = vf.GradientBoosting(300, None, 0.3, loss="huber", min_samples_leaf=1)
    model.set_params(early_stopping_rounds=5).fit(rng.random((500, 3)), rng.normal(size=500))
    assert model.ntrees_ < 5


@pytest.mark.parametrize("nonzero", [0, 20])
def test_a_y_that_is_nearly_all_one_value_is_fitted(nonzero):
    X, y = np.arange(400.0)[:, None], np.repeat([0.0, 7.0], [400 - nonzero, nonzero])
    assert_allclose(vf.GradientBoosting(100, loss="huber").fit(X, y).predict(X), y, atol=1e-3)


def test_whole_weights_are_repeated_rows():
    X, y, _ = contaminated()
    counts = np.random.default_rng(0).integers(0, 4, len(y))
    model = vf.GradientBoosting(5, 3, loss="huber", max_bins=None, min_samples_leaf=1)
    weighted = model.fit(X, y, counts).predict(X)[counts > 0]
    repeated = model.fit(X.repeat(counts, 0), y.repeat(counts)).predict(X)[counts > 0]
    assert_allclose(weighted, repeated, rtol=1e-9)


def test_a_monotonic_constraint_holds():
    X, y, _ = contaminated()
    model = vf.GradientBoosting(loss="huber", monotonic_cst={"x3": 1}).fit(X, y)
    grid = X[:20].repeat(50, 0)
    grid[:, 2] = np.tile(np.linspace(0, 1, 50), 20)
    steps = np.diff(model.predict(grid).reshape(20, 50))
    assert_array_equal(steps >= 0, True)
    assert steps.max() > 0
