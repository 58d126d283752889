"""`score`, which is the package's own accuracy or R squared for every kind of model."""

from functools import partial

import numpy as np
import pandas as pd
import pytest
from sklearn import metrics
from support.array_models import numeric_table
from support.models import MODELS

import vectorforge_py as vf

X, CLASSES, NUMBER = numeric_table()
WEIGHTS = np.arange(len(X)) % 4 / 3
CLASSIFIERS = [*MODELS.values(), vf.KNN, vf.SoftmaxRegression, vf.DecisionTreeClassifier]
REGRESSORS = [*MODELS.values(), partial(vf.KNN, mode="regression"), vf.LinearRegression]
REGRESSORS += [partial(vf.DecisionTreeRegressor, max_depth=2)]


@pytest.mark.parametrize("make", CLASSIFIERS)
def test_fractions_that_are_declared_as_classes_are_scored(make):
    codes = np.unique(CLASSES, return_inverse=True)[1]
    y = pd.Categorical(codes + 0.5)
    model = make().fit(X, y)
    predicted = (model.predict(X) - 0.5).astype(int)
    for weights in None, WEIGHTS:
        expected = metrics.accuracy_score(codes, predicted, sample_weight=weights)
        assert model.score(X, y, weights) == pytest.approx(expected)


@pytest.mark.parametrize("make", REGRESSORS)
def test_weighted_r_squared_is_scikit_learns(make):
    model = make().fit(X, NUMBER)
    expected = metrics.r2_score(NUMBER, model.predict(X), sample_weight=WEIGHTS)
    assert model.score(X, NUMBER, WEIGHTS) == pytest.approx(expected)
    assert model.score(X, pd.Categorical(NUMBER), WEIGHTS * 1e308) == pytest.approx(expected)


def test_a_row_of_weight_zero_is_left_out():
    assert vf.r2_score([1, 1, 5], [1, 1, 0], [1, 2, 0]) == 1


@pytest.mark.parametrize("score", [vf.accuracy_score, vf.r2_score])
@pytest.mark.parametrize("weights", [[1], [0, 0], [1, -1], [1, np.nan], [1, np.inf], ["a", "b"]])
def test_bad_weights_are_refused(score, weights):
    with pytest.raises(ValueError, match="sample_weight must"):
        score([1, 2], [1, 2], weights)
