"""The same partitions as scikit-learn, and the published results.

scikit-learn casts X to float32 and breaks ties at random. So X is exact in float32, leaves are
large, and only training rows are compared.
"""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor
from support.generated import WEIGHTS, mode_for, random_target

import vectorforge_py as vf

pytestmark = pytest.mark.new_peer

DATA = Path(__file__).parents[2] / "data"
SHARED_CRITERIA = ["gini", "entropy", "squared_error", "absolute_error", "poisson"]
SMOOTH_CRITERIA = ["gini", "entropy", "squared_error", "poisson"]


def fit_both(criterion, weighting="real", gaps=0.0, classes=3, **options):
    rng = np.random.default_rng(11)
    X = rng.normal(size=(3000, 5)).astype(np.float32)
    X[rng.random(X.shape) < gaps] = np.nan
    kind = "squared_error" if criterion == "poisson" else criterion
    y = random_target(rng, pd.DataFrame(X), kind, classes)
    y = np.exp(y) if criterion == "poisson" else y
    weights = WEIGHTS[weighting](rng, len(X))
    if weighting == "real":
        weights = np.sqrt(weights)
    options = {"max_depth": 5, "min_samples_leaf": 40, "criterion": criterion} | options
    mode = mode_for(criterion)
    peer = DecisionTreeClassifier if mode == "classification" else DecisionTreeRegressor
    ours = vf.DecisionTree(mode=mode, **options).fit(X, y, weights)
    return ours, peer(random_state=0, **options).fit(X, y, weights), (X, y, weights)


def assert_same_fit(ours, theirs, training):
    X = training[0]
    assert theirs.get_n_leaves() > 3
    assert_array_equal(pd.factorize(ours.apply(X))[0], pd.factorize(theirs.apply(X))[0])
    assert_same_predictions(ours, theirs, X)


def assert_same_predictions(ours, theirs, X):
    method = "predict_proba" if hasattr(theirs, "classes_") else "predict"
    assert_allclose(getattr(ours, method)(X), getattr(theirs, method)(X), rtol=1e-9, atol=1e-12)


@pytest.mark.parametrize("criterion", SHARED_CRITERIA)
@pytest.mark.parametrize("weighting", WEIGHTS)
def test_criteria_and_importances(criterion, weighting):
    # Without real weights, neighbouring cuts often tie in absolute error. Large nodes seldom do.
    depth = 2 if criterion == "absolute_error" and weighting != "real" else 5
    ours, theirs, training = fit_both(criterion, weighting, max_depth=depth)
    assert_same_fit(ours, theirs, training)
    assert_allclose(ours.importance(), theirs.feature_importances_, atol=1e-9)


@pytest.mark.parametrize("criterion", SMOOTH_CRITERIA)
def test_missing_values(criterion):
    assert_same_fit(*fit_both(criterion, gaps=0.15))


@pytest.mark.parametrize("criterion", SHARED_CRITERIA)
@pytest.mark.parametrize(
    "options",
    [
        {"min_impurity_decrease": 0.003},
        {"max_leaf_nodes": 13, "max_depth": None},
        {"max_leaf_nodes": 7, "max_depth": 3},
        {"min_samples_split": 400},
        {"min_weight_fraction_leaf": 0.07},
        {"ccp_alpha": 0.003},
    ],
    ids=str,
)
def test_size_limits(criterion, options):
    assert_same_fit(*fit_both(criterion, **options))


@pytest.mark.parametrize("criterion", SHARED_CRITERIA)
def test_monotonic_constraints(criterion):
    ours, theirs, (X, _, _) = fit_both(criterion, classes=2, monotonic_cst=[1, -1, 0, 0, 1])
    # scikit-learn keeps a split between equal leaves, so each of its leaves lies in one of ours.
    assert (pd.Series(ours.apply(X)).groupby(theirs.apply(X)).nunique() == 1).all()
    assert_same_predictions(ours, theirs, X)


@pytest.mark.parametrize("class_weight", ["balanced", {0: 0.3, 2: 4.0}], ids=str)
@pytest.mark.parametrize("weighting", ["unweighted", "real"])
def test_class_weight(class_weight, weighting):
    assert_same_fit(*fit_both("gini", weighting, classes=7, class_weight=class_weight))


@pytest.mark.parametrize("criterion", SHARED_CRITERIA)
def test_pruning_path(criterion):
    ours, theirs, training = fit_both(criterion)
    path, expected = ours.pruning_path(), theirs.cost_complexity_pruning_path(*training)
    assert_allclose(path["ccp_alphas"], expected.ccp_alphas, rtol=1e-7, atol=1e-13)
    assert_allclose(path["impurities"], expected.impurities, rtol=1e-9)


def published(name):
    frames = [pd.read_csv(DATA / f"{name}_{part}.csv") for part in ("train", "test")]
    return [(frame.iloc[:, :-1], frame.iloc[:, -1]) for frame in frames]


@pytest.mark.parametrize(("least", "expected"), [(1, [100.0, 97.2]), (2, [99.3, 97.2])])
def test_published_accuracy_on_blobs(least, expected):
    parts = published("blobs")
    tree = vf.DecisionTree(6, mode="classification", min_samples_leaf=least).fit(*parts[0])
    assert [round(100 * tree.score(*part), 1) for part in parts] == expected


def test_published_error_on_sine():
    parts = published("sine")
    tree = vf.DecisionTree(7, min_samples_split=5).fit(*parts[0])
    errors = [np.sqrt(np.mean((tree.predict(X) - y) ** 2)) for X, y in parts]
    assert np.round(errors, 3).tolist() == [0.068, 0.134]
