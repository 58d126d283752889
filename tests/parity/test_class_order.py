"""A Categorical y and a factor with the same levels give one model."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.special import expit
from sklearn.base import clone

import vectorforge_py as vf
from vectorforge_py import r

X = pd.DataFrame({"x": np.arange(60.0)})
IS_LATER = X["x"].to_numpy() + 15 * np.sin(np.arange(60)) > 30
# The two levels that occur come first and last, and are the reverse of their sorted order.
LEVELS = [["low", "unused", "high"], [10, 7, 2], [True, False]]
OPTIONS = {"monotonic_cst": [1], "class_weight": [1, 3]}
MODELS = [vf.DecisionTree(), vf.RandomForest(5), vf.AdaBoost(5), vf.GradientBoosting(20)]

every_model = pytest.mark.parametrize("model", MODELS, ids=lambda model: type(model).__name__)
every_kind = pytest.mark.parametrize("levels", LEVELS, ids=["text", "numbers", "booleans"])


def declared(levels, ordered=False):
    return pd.Categorical.from_codes(IS_LATER * (len(levels) - 1), levels, ordered)


@every_model
@every_kind
def test_the_parameters_follow_the_declared_order(model, levels):
    fitted = clone(model).set_params(**OPTIONS).fit(X, declared(levels))
    assert fitted.classes_.tolist() == [levels[-1], levels[0]]
    later = fitted.predict_proba(X)[:, 0]
    assert np.all(np.diff(later) >= 0)
    assert np.ptp(later) > 0.3
    by_row = clone(model).set_params(monotonic_cst=[1]).fit(X, declared(levels), 1 + 2 * IS_LATER)
    assert_array_equal(later, by_row.predict_proba(X)[:, 0])


@every_model
@every_kind
def test_a_fit_in_r_and_a_refit_give_the_same_bytes(model, levels):
    model, y = clone(model).set_params(**OPTIONS), declared(levels, ordered=True)
    stored = model.fit(X, y).to_bytes()
    assert r.fit(model, X, y).to_bytes() == stored
    loaded = vf.load_model(stored)
    assert loaded.class_weight == {levels[0]: 1, levels[-1]: 3}
    assert loaded.fit(X, y).to_bytes() == stored


@pytest.mark.parametrize("ordered", [False, True])
def test_a_factor_and_a_categorical_give_the_same_booster(ordered):
    y = declared(LEVELS[0], ordered)
    model = vf.GradientBoosting(20, **OPTIONS).fit(X, y)
    code = "GradientBoosting$new(20, monotonic_cst = 1, class_weight = c(1, 3))$fit(X, y)"
    assert r.run(f"{code}$to_bytes()", X=X, y=y) == model.to_bytes()
    assert_array_equal(r.run(f"{code}$predict_raw(X)", X=X, y=y), model.predict_raw(X))
    assert_allclose(expit(model.predict_raw(X)), model.predict_proba(X)[:, 0])


@pytest.mark.parametrize(
    "model",
    [*MODELS, vf.KNN(), vf.SoftmaxRegression(), vf.Pipeline([vf.StandardScaler(), vf.KNN()])],
    ids=lambda model: type(model).__name__,
)
def test_r_reads_the_levels_from_a_file_of_pythons(model):
    stored = clone(model).fit(X, declared(LEVELS[0])).to_bytes()
    assert list(r.run("load_model(b)$predict(X)", b=stored, X=X).categories) == LEVELS[0]


@every_kind
def test_sorted_categories_give_the_bytes_of_plain_labels(levels):
    y, tree = declared(sorted(levels)), vf.DecisionTree(mode="classification")
    assert tree.fit(X, y).to_bytes() == tree.fit(X, np.array(y.tolist())).to_bytes()


def test_a_drop_in_class_keeps_scikit_learns_order():
    y, tree = declared(LEVELS[0]), vf.DecisionTreeClassifier(monotonic_cst=[-1])
    assert tree.fit(X, y).to_bytes() == tree.fit(X, y.tolist()).to_bytes()
    assert np.ptp(tree.predict_proba(X)[:, 1]) > 0.3
