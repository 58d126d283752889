"""Permutation importance on given rows.

A shuffle gives each row each row's value with the same chance. So the mean rise of a loss that sums
over rows is known exactly, from the table of all pairs.
"""

import numpy as np
import pandas as pd
import pytest
import scipy.sparse
from numpy.testing import assert_allclose, assert_array_equal
from sklearn import metrics
from sklearn.inspection import permutation_importance
from support import tables
from support.generated import mixed_problem

import vectorforge_py as vf


def of_values(metric, **options):
    return lambda model, X, y: metric(y, model.predict(X), **options)


def log_loss(model, X, y):
    return metrics.log_loss(np.asarray(y), model.predict_proba(X), labels=model.classes_)


def half_deviance(model, X, y):
    return metrics.mean_poisson_deviance(y, model.predict(X)) / 2


def reversed_levels(y):
    return pd.Series(pd.Categorical(np.where(y > 0, "high", "low"), ["low", "high"]))


SQUARES, ERRORS = of_values(metrics.mean_squared_error), of_values(metrics.zero_one_loss)
CASES = {
    "tree": (vf.DecisionTree(), "squared_error", None, SQUARES),
    "huge y": (vf.DecisionTree(), "squared_error", lambda y: y * 1e120, SQUARES),
    "forest": (vf.RandomForest(9), "gini", None, ERRORS),
    "adaboost": (vf.AdaBoost(5, 2, mode="classification"), "gini", None, ERRORS),
    "quantile": (
        vf.DecisionTree(quantile=0.8),
        "quantile",
        None,
        of_values(metrics.mean_pinball_loss, alpha=0.8),
    ),
    "poisson tree": (vf.DecisionTree(3, criterion="poisson"), "poisson", None, half_deviance),
    "booster": (vf.GradientBoosting(20), "squared_error", None, SQUARES),
    "softmax": (vf.GradientBoosting(20, mode="classification"), "gini", None, log_loss),
    "reversed levels": (vf.GradientBoosting(20), "squared_error", reversed_levels, log_loss),
    "outputs": (vf.GradientBoosting(20), "squared_error", lambda y: np.c_[y, 3 * y**2], SQUARES),
}


@pytest.mark.parametrize("name", CASES)
def test_it_is_the_expected_rise_in_loss(name):
    model, criterion, convert, loss = CASES[name]
    X, y = mixed_problem(criterion, 400)
    y = convert(y) if convert else y
    model.fit(X[100:], y[100:])
    X, y = X[:100], y[:100]
    own, other = np.divmod(np.arange(100**2), 100)
    expected = [
        loss(model, X.iloc[own].assign(**{column: X[column].to_numpy()[other]}), y[own])
        - loss(model, X, y)
        for column in X
    ]
    found = model.importance("permutation", X, y, repeats=1000)
    assert_allclose(found, expected, atol=0.04 * np.abs(expected).max())


def test_scikit_learn_agrees():
    X, y = tables.diabetes()
    model = vf.RandomForest(10, 4, mode="regression").fit(X, y)
    theirs = permutation_importance(
        model, X, y, scoring="neg_mean_squared_error", n_repeats=40, random_state=0
    )
    ours = model.importance("permutation", X, y, repeats=200)
    assert_allclose(ours, theirs.importances_mean, atol=0.06 * ours.max())


def test_survival_loses_its_concordance():
    X = pd.DataFrame({"age": np.arange(200.0), "none": 0})
    y = vf.Surv(300 - X["age"], np.arange(200) % 4 > 0)
    model = vf.DecisionTree().fit(X, y)
    found = model.importance("permutation", X, y, repeats=200)
    assert found.tolist() == [pytest.approx(model.score(X, y) - 0.5, abs=0.01), 0]


def test_the_result_depends_only_on_the_rows_and_the_seed():
    X = scipy.sparse.random(3000, 12, 0.3, "csr", random_state=0)
    y = X.toarray()[:, :3].sum(axis=1)
    model = vf.GradientBoosting(20, n_jobs=1).fit(X, y)
    expected = model.importance("permutation", X.toarray(), y)
    assert_array_equal(model.set_params(n_jobs=2).importance("permutation", X, y), expected)
    assert not model.importance("permutation", X, y, seed=1).equals(expected)
    weights = np.arange(3000) % 2
    weighted = model.importance("permutation", X, y, sample_weight=weights)
    assert_allclose(weighted, model.importance("permutation", X[1::2], y[1::2]), atol=1e-14)


def test_offsets_stay_with_their_rows():
    X, y = mixed_problem()
    offset = np.linspace(-50, 50, len(y))
    shifted = vf.GradientBoosting(9, loss="squared_error").fit(X, y + offset, offset=offset)
    expected = vf.GradientBoosting(9).fit(X, y).importance("permutation", X, y)
    assert_allclose(
        shifted.importance("permutation", X, y + offset, offset=offset), expected, atol=1e-6
    )
    with pytest.raises(ValueError, match="must be an offset"):
        shifted.importance("permutation", X, y)


def test_columns_of_y_are_matched_by_name():
    X, y = mixed_problem()
    y = pd.DataFrame({"p": y, "q": X["few"]})
    model = vf.DecisionTree().fit(X, y)
    assert model.importance("permutation", X, y[["q", "p"]]).equals(
        model.importance("permutation", X, y)
    )


def test_refusals():
    X, y = tables.iris()
    tree = vf.DecisionTree().fit(X, y)
    for arguments, message in [
        (("permutation",), "needs rows X and y"),
        (("permutation", X), "on given rows is"),
        (("impurity", X, y), "on given rows is"),
        (("permutation", X, y[:9]), "150 rows, but y has 9"),
        (("permutation", X, ["rose"] * 150), 'class "rose"'),
    ]:
        with pytest.raises(ValueError, match=message):
            tree.importance(*arguments)
