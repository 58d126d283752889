"""Weights of rows and of classes."""

from types import MappingProxyType

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from pandas.testing import assert_frame_equal
from support import tables
from support.generated import CRITERIA, WEIGHTS, mixed_problem, mode_for, quantile_for
from support.models import every_model

import vectorforge_py as vf

every_criterion = pytest.mark.parametrize("criterion", CRITERIA)


def options_for(criterion):
    return {
        "criterion": criterion,
        "mode": mode_for(criterion),
        "max_depth": 8,
        "quantile": quantile_for(criterion, 0.3),
    }


@pytest.mark.slow
@every_model
@every_criterion
def test_a_weight_of_zero_is_an_absent_row(make, criterion):
    X, y = mixed_problem(criterion, 500)
    kept = np.random.default_rng(1).random(500) < 0.7
    weighted = make(**options_for(criterion)).fit(X, y, kept * 1.0)
    without = make(**options_for(criterion)).fit(X[kept], y[kept])
    assert_frame_equal(weighted.splits(), without.splits(), check_exact=True)


@every_model
@pytest.mark.parametrize("extreme", [1e300, -1e300])
def test_the_target_of_a_row_without_weight_has_no_effect(make, extreme):
    X, y = mixed_problem()
    weighted = make().fit(X, np.r_[extreme, y[1:]], np.r_[0, np.ones(len(y) - 1)])
    without = make().fit(X[1:], y[1:])
    assert_array_equal(weighted.predict(X), without.predict(X))
    assert_allclose(weighted.importance(), without.importance())


def test_a_bootstrap_never_yields_an_empty_tree():
    X, y = mixed_problem()
    forest = vf.RandomForest(100, mode="regression").fit(X, y, np.arange(len(y)) == 7)
    assert forest.splits()["value"].tolist() == [y[7]] * 100


@every_criterion
def test_whole_weights_are_repeated_rows(criterion):
    X, y = mixed_problem(criterion, 400)
    weights = np.random.default_rng(1).integers(0, 5, 400)
    rows = np.repeat(np.arange(400), weights)
    weighted = vf.DecisionTree(**options_for(criterion)).fit(X, y, weights).splits()
    repeated = vf.DecisionTree(**options_for(criterion)).fit(X.iloc[rows], y[rows]).splits()
    assert_frame_equal(weighted.drop(columns="n"), repeated.drop(columns="n"), rtol=1e-13)


@pytest.mark.slow
@every_model
@every_criterion
@pytest.mark.parametrize("weighting", ["whole", "real"])
def test_the_scale_of_the_weights_has_no_effect(make, criterion, weighting):
    X, y = mixed_problem(criterion, 300)
    weights = WEIGHTS[weighting](np.random.default_rng(1), 300)
    model = make(**options_for(criterion))

    def splits(power):
        table = model.fit(X, y, weights * 2.0**power).splits()
        counts = table.filter(like="count_")  # These are sums of weights.
        table[counts.columns] = counts / counts.iloc[0].sum()
        return table

    expected = splits(0)
    for power in (-900, -40, 40, 900):
        assert_frame_equal(splits(power), expected, check_exact=True)


@every_model
@pytest.mark.parametrize("mode", ["classification", "regression"])
def test_one_weight_that_dwarfs_the_rest(make, mode):
    X, y = np.arange(40.0).reshape(-1, 1), np.arange(40) // 20
    model = make(mode=mode)
    # Boosting makes no leaf with less curvature than a thousandth of a typical row's weight.
    model.fit(X, y, np.r_[1e4 if isinstance(model, vf.GradientBoosting) else 1e30, np.ones(39)])
    assert model.predict([[0], [39]]).round().tolist() == [0, 1]


@every_model
@pytest.mark.parametrize(
    "weights",
    [[1, -1], [1, np.nan], [1, None], [1, np.inf], [0, 0], [1], ["a", "b"], [[1, 2], [3, 4]]],
    ids=str,
)
def test_bad_weights(make, weights):
    with pytest.raises(ValueError, match="sample_weight"):
        make().fit([[1], [2]], [1.0, 2.0], weights)


@every_model
def test_class_weights_are_row_weights(make):
    X, y = tables.penguins()

    def probabilities(weights=None, **options):
        return make(max_depth=2, **options).fit(X, y, weights).predict_proba(X)

    by_row = probabilities(np.where(y == "Chinstrap", 5, 1))
    assert_array_equal(probabilities(class_weight={"Chinstrap": 5}), by_row)
    assert_array_equal(probabilities(class_weight=[1, 5, 1]), by_row)
    balancing = len(y) / 3 / y.map(y.value_counts())
    assert_allclose(probabilities(class_weight="balanced"), probabilities(balancing))


def test_balanced_classes_ignore_rows_without_weight():
    tree = vf.DecisionTree(class_weight="balanced").fit([[0]] * 4, list("aaab"), [1, 0, 0, 1])
    assert_allclose(tree.predict_proba([[0]]), [[0.5, 0.5]])


@pytest.mark.parametrize("labels", [[False, True], [1.0, 10.0], ["a", "b"]], ids=str)
@pytest.mark.parametrize("mapping", [dict, MappingProxyType, pd.Series])
def test_class_weights_are_matched_by_label(labels, mapping):
    tree = vf.DecisionTree(
        mode="classification", class_weight=mapping({labels[1]: 3, labels[0]: 1})
    )
    assert tree.fit([[0], [0]], labels).predict_proba([[0]]).tolist() == [[0.25, 0.75]]
