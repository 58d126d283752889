"""Validation rows that are copies of training rows do not flatter a fit."""

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy import sparse
from sklearn.metrics import log_loss

import vectorforge_py as vf

RNG = np.random.default_rng(0)
X = RNG.normal(size=(4000, 4))
Y = X[:, 0] + RNG.normal(size=4000)
TRAINING, FRESH, BOTH, NEW = slice(600), slice(600, 1000), slice(1000), slice(1000, None)
RELYING = {
    "automatic": {},
    "early stopping": {"ntrees": 100, "early_stopping_rounds": 5},
    "intervals": {"ntrees": 100, "min_samples_leaf": 1, "intervals": True},
}
every_use = pytest.mark.parametrize("options", RELYING.values(), ids=RELYING)


def fit(options, rows, X=X, y=Y):
    model = vf.GradientBoosting(**options)
    return model.fit(X[TRAINING], y[TRAINING], validation=(X[rows], y[rows]))


@every_use
@pytest.mark.parametrize(
    ("table", "y"),
    [(X, Y), (sparse.csr_array(X), Y), (X, Y > 0), (X, np.column_stack([Y, -Y]))],
    ids=["dense", "sparse", "classes", "several outputs"],
)
def test_the_training_set_is_refused(options, table, y):
    with pytest.raises(ValueError, match="600 of the 600 rows are copies of training rows"):
        fit(options, TRAINING, table, y)


@every_use
def test_the_other_rows_decide(options):
    mixed, clean = fit(options, BOTH), fit(options, FRESH)
    assert_array_equal(mixed.predict(X), clean.predict(X))
    assert_allclose(mixed.history()["validation"], clean.history()["validation"])


def test_intervals_cover_new_rows():
    low, high = fit(RELYING["intervals"], BOTH).predict_interval(X[NEW], coverage=0.9).T
    assert np.mean((low <= Y[NEW]) & (high >= Y[NEW])) == pytest.approx(0.9, abs=0.03)


def test_an_oversampled_class_keeps_its_share():
    y = Y > 1
    copies = np.flatnonzero(y[TRAINING])
    rows = np.concatenate([copies, np.arange(600, 1000)])
    model = fit(RELYING["early stopping"], rows, y=y)
    weights = np.where(y[FRESH], y[rows].sum() / y[FRESH].sum(), 1)
    expected = log_loss(y[FRESH], model.predict_proba(X[FRESH]), sample_weight=weights)
    assert model.history()["validation"].min() == pytest.approx(expected)
    with pytest.raises(ValueError, match="rows of one class are copies"):
        fit({}, np.concatenate([copies, 600 + np.flatnonzero(~y[FRESH])]), y=y)


def test_the_repeats_of_a_coarse_table_all_count():
    coarse, y = np.sign(X), 1.0 * (Y > 0)
    model = fit(RELYING["early stopping"], FRESH, coarse, y)
    expected = np.mean((model.predict(coarse[FRESH]) - y[FRESH]) ** 2)
    assert model.history()["validation"].min() == pytest.approx(expected)


def test_a_plain_booster_may_watch_its_training_rows():
    history = fit({"ntrees": 10}, TRAINING).history()
    assert_allclose(history["validation"], history["training"])


def test_a_drop_in_takes_the_rows_as_they_are():
    model = vf.HistGradientBoostingRegressor(max_iter=10, early_stopping=True)
    model.fit(X[TRAINING], Y[TRAINING], X_val=X[BOTH], y_val=Y[BOTH])
    expected = np.mean((model.predict(X[BOTH]) - Y[BOTH]) ** 2) / 2
    assert -model.validation_score_[-1] == pytest.approx(expected)
