"""Boosting's guards against divergence and overflow. Each test fails without its guard."""

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import vectorforge_py as vf

X = np.arange(100.0)[:, None]
STEP = np.repeat([0.0, 1.0], 50)


def test_gradients_that_outgrow_fixed_point_are_an_error():
    """Each round multiplies the residuals by -999. After 45, the loss is still finite."""
    with pytest.raises(ValueError, match="the fit has diverged; lower learning_rate"):
        vf.GradientBoosting(45, learning_rate=1000).fit(X, STEP)


def test_a_loss_that_overflows_in_the_last_round_is_an_error():
    with pytest.raises(ValueError, match="the fit has diverged; lower learning_rate"):
        vf.GradientBoosting(1, learning_rate=1000, loss="poisson").fit(X, STEP)


@pytest.mark.parametrize(
    ("loss", "rate"), [("squared_error", 0.1), ("huber", 0.1), ("quantile", 1)]
)
def test_a_prediction_that_could_overflow_is_an_error(loss, rate):
    """Every training row stays in range, but one with both columns high would not."""
    table = np.repeat([[0, 0], [0, 0], [0, 0], [0, 1], [1, 0]], 30, axis=0)
    y = np.where(table.any(axis=1), 1.7e308, -1.7e308)
    with pytest.raises(ValueError, match="too large for a float; rescale y"):
        vf.GradientBoosting(100, 1, rate, loss=loss).fit(table, y)


def test_a_huge_y_that_stays_in_range_fits_as_a_small_one_does():
    small, huge = (vf.GradientBoosting().fit(X, (2 * STEP - 1) * unit) for unit in (1, 2.0**1021))
    assert_array_equal(huge.predict(X), small.predict(X) * 2.0**1021)


def test_a_long_step_of_the_log_loss_is_cut_short():
    """The Newton step of a leaf that holds only a class of share p is 1 / p."""
    model = vf.GradientBoosting(1, 1, 1, min_samples_leaf=1).fit(X, X[:, 0] == 99)
    assert_allclose(model.predict_raw([[99]]), np.log(1 / 99) + np.log(1 + 100))


def test_a_long_step_of_the_poisson_loss_is_cut_short():
    """The Newton step from a mean of 1 to a count of 100 is 99."""
    model = vf.GradientBoosting(1, 1, 1, loss="poisson", min_samples_leaf=1)
    assert_allclose(model.fit(X, 100 * (X[:, 0] == 99)).predict_raw([[99]]), 1 + np.log(99))


@pytest.mark.parametrize(("loss", "mode"), [("log_loss", "classification"), ("poisson", "auto")])
def test_scores_stop_growing_once_the_hessians_vanish(loss, mode):
    """Without a least hessian, the score of the zeros would fall by about 1 in every round."""
    model = vf.GradientBoosting(200, 1, 1, mode, loss=loss).fit(X, STEP)
    assert -15 < model.predict_raw([[0]])[0] < -9


def test_validation_weights_that_overflow_with_class_weight_are_an_error():
    model = vf.GradientBoosting(20, class_weight=[1, 4], early_stopping_rounds=3)
    with pytest.raises(ValueError, match="validation set, sample_weight times class_weight"):
        model.fit(X, STEP > 0, validation=(X + 1e-3, STEP > 0, np.full(100, 1e308)))
    huge, plain = (
        model.fit(X, STEP > 0, validation=(X + 1e-3, STEP > 0, np.full(100, weight))).to_bytes()
        for weight in (2.0**1021, 1)
    )
    assert huge == plain


def test_a_validation_loss_that_overflows_is_an_error():
    with pytest.raises(ValueError, match="validation loss is too large"):
        vf.GradientBoosting(early_stopping_rounds=3).fit(X, STEP, validation=(X, STEP * 1e200))
