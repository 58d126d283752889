"""Every split and every value, against brute force in exact arithmetic."""

import numpy as np
import pandas as pd
import pytest
from support.generated import CRITERIA, WEIGHTS, mode_for, quantile_for, random_table, random_target
from support.oracle import check_tree

import vectorforge_py as vf

every_criterion = pytest.mark.parametrize("criterion", CRITERIA)
every_weighting = pytest.mark.parametrize("weighting", WEIGHTS)


def fit_and_check(X, y, weights, criterion, **options):
    options = {"max_depth": None, "quantile": quantile_for(criterion, 0.25)} | options
    tree = vf.DecisionTree(mode=mode_for(criterion), criterion=criterion, **options)
    check_tree(tree.fit(X, y, weights), X, y, weights)
    return tree


@pytest.mark.slow
@every_criterion
@every_weighting
def test_small_trees_to_full_depth(criterion, weighting):
    rng = np.random.default_rng(1)
    for rows in (2, 3, 5, 8, 9, 16, 17, 33, 65):
        X = random_table(rng, rows, ["few", "gaps", "constant", "ulps", "text", "few_gaps"])
        y = random_target(rng, X, criterion, classes=2 + rows % 3)
        fit_and_check(X, y, WEIGHTS[weighting](rng, rows), criterion)


@pytest.mark.slow
@every_criterion
@every_weighting
def test_limits_on_rows(criterion, weighting):
    rng = np.random.default_rng(2)
    for least in (2, 7, 20):
        X = random_table(rng, 60, ["sparse", "gaps", "text", "few_gaps"])
        y = random_target(rng, X, criterion, classes=2 + least % 2)
        weights = WEIGHTS[weighting](rng, 60)
        fit_and_check(X, y, weights, criterion, min_samples_leaf=least, min_samples_split=9)


@pytest.mark.slow
@every_criterion
@pytest.mark.parametrize(
    ("rows", "weighting"), [(255, "real"), (256, "unweighted"), (257, "unweighted"), (600, "whole")]
)
def test_nodes_where_the_strategy_changes(criterion, rows, weighting):
    rng = np.random.default_rng(rows)
    X = random_table(rng, rows, ["skewed", "few_gaps", "sparse", "text"])
    y = random_target(rng, X, criterion, classes=2 + rows % 2)
    fit_and_check(X, y, WEIGHTS[weighting](rng, rows), criterion, max_depth=2)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("criterion", "classes", "weighting"),
    [
        ("gini", 2, "unweighted"),
        ("gini", 5, "real"),
        ("entropy", 3, "unweighted"),
        ("squared_error", 0, "unweighted"),
        ("squared_error", 0, "real"),
        ("poisson", 0, "whole"),
        ("absolute_error", 0, "unweighted"),
    ],
)
def test_large_nodes_of_mostly_noise(criterion, classes, weighting):
    """Many cuts are nearly best, so a filter that discards too much loses the winner."""
    rng = np.random.default_rng(3)
    X = random_table(rng, 2100, ["outliers", "hundreds", "few_gaps"])
    y = random_target(rng, X, criterion, classes, noise=30 if criterion != "poisson" else 1)
    fit_and_check(X, y, WEIGHTS[weighting](rng, 2100), criterion, max_depth=1, min_samples_leaf=9)


@every_criterion
def test_tables_full_of_ties(criterion):
    rng = np.random.default_rng(4)
    for _ in range(25):
        X = pd.DataFrame(rng.choice([0, 1, 2, np.nan], (12, 3)), columns=["a", "b", "c"])
        X = X.assign(mirrored=-X["a"], copied=X["b"])
        fit_and_check(X, np.r_[1, rng.integers(0, 3, 11)], None, criterion)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("criterion", "classes", "levels", "least"),
    [
        ("squared_error", 0, 14, 1),
        ("gini", 2, 13, 1),
        ("entropy", 2, 13, 1),
        ("gini", 4, 12, 1),
        ("entropy", 4, 12, 1),
        ("poisson", 0, 12, 1),
        ("squared_error", 0, 12, 55),
        ("gini", 2, 12, 55),
        ("absolute_error", 0, 8, 1),
        ("quantile", 0, 8, 1),
    ],
)
@pytest.mark.parametrize("weighting", ["unweighted", "real"])
def test_best_subset_of_categories(criterion, classes, levels, least, weighting):
    rng = np.random.default_rng(levels)
    labels = np.array([None, *"abcdefghijklm"])[:levels]
    X = pd.DataFrame({"label": rng.choice(labels, 120)})
    y = random_target(rng, X, criterion, classes, noise=2)
    weights = WEIGHTS[weighting](rng, 120)
    fit_and_check(X, y, weights, criterion, max_depth=2, min_samples_leaf=least)


@pytest.mark.parametrize("criterion", CRITERIA[2:])
@pytest.mark.parametrize(
    "distort",
    [
        pytest.param(lambda y: 1e12 + y, id="offset"),
        pytest.param(lambda y: np.exp(9 * y), id="skewed"),
        pytest.param(lambda y: np.r_[1e15, np.abs(y[1:]) * 1e-3], id="outlier"),
        pytest.param(lambda y: np.abs(y) * 1e-30, id="tiny"),
    ],
)
def test_awkward_targets(criterion, distort):
    rng = np.random.default_rng(5)
    X = random_table(rng, 50, ["normal", "few", "gaps"])
    fit_and_check(X, distort(random_target(rng, X, "squared_error")), None, criterion)


@every_criterion
def test_weights_that_span_many_orders_of_magnitude(criterion):
    rng = np.random.default_rng(6)
    X = random_table(rng, 40, ["normal", "few_gaps"])
    fit_and_check(X, random_target(rng, X, criterion), 10 ** rng.uniform(-6, 6, 40), criterion)


@pytest.mark.parametrize("quantile", [2**-7, 0.75, 1 - 2**-7])
def test_other_quantiles(quantile):
    rng = np.random.default_rng(7)
    X = random_table(rng, 64, ["normal", "few_gaps", "text"])
    fit_and_check(X, random_target(rng, X, "quantile"), None, "quantile", quantile=quantile)


@every_criterion
def test_the_oracle_rejects_a_tree_that_is_not_the_best(criterion):
    rng = np.random.default_rng(8)
    X = random_table(rng, 60, ["normal", "skewed"])
    y = random_target(rng, X, criterion)
    tree = vf.DecisionTree(3, mode=mode_for(criterion), criterion=criterion, mtry=1).fit(X, y)
    with pytest.raises(AssertionError, match="short of"):
        check_tree(tree, X, y)
