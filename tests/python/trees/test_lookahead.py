"""splitter="lookahead"."""

import numpy as np
import pandas as pd
import pytest
from sklearn import datasets
from support.optimal_oracle import messy_table

import vectorforge_py as vf

SETTINGS = [
    {"criterion": name}
    for name in ("gini", "entropy", "squared_error", "absolute_error", "quantile", "poisson")
] + [
    {"min_samples_leaf": 25},
    {"min_samples_split": 80},
    {"min_weight_fraction_leaf": 0.1},
    {"max_depth": None, "min_samples_leaf": 10},
]


def interacting(rng, rows):
    """A table in which the best first split gains little by itself."""
    X = messy_table(rng, rows)
    X["town"] = pd.Categorical(rng.integers(0, 40, rows))
    signal = 3 * ((X["real"] > 0) != (X["tied"] > 1.5)) + X["label"].isin(["a", "c"])
    return X, (signal + rng.exponential(size=rows)).to_numpy()


def training_loss(tree):
    return tree.pruning_path()["impurities"][0]


@pytest.mark.parametrize("settings", SETTINGS, ids=str)
def test_it_is_never_worse_on_the_training_rows_and_often_better(settings):
    ratios = []
    for seed in range(6):
        rng = np.random.default_rng(seed)
        X, y = interacting(rng, 300)
        if settings.get("criterion") in ("gini", "entropy"):
            y = np.digitize(y, [1.5, 4])
        weights = rng.lognormal(sigma=0.3, size=300) if seed % 2 else np.ones(300)
        ours, greedy = (
            vf.DecisionTree(**{"max_depth": 2 + seed % 3, **settings}, splitter=splitter).fit(
                X, y, sample_weight=weights
            )
            for splitter in ("lookahead", "best")
        )
        ratios.append(training_loss(ours) / training_loss(greedy))
        leaves = np.ravel(ours.apply(X))
        assert np.bincount(leaves)[leaves].min() >= settings.get("min_samples_leaf", 1)
        least_weight = settings.get("min_weight_fraction_leaf", 0) * weights.sum()
        assert np.bincount(leaves, weights)[leaves].min() >= least_weight
    assert max(ratios) <= 1 + 1e-12
    assert min(ratios) < 0.9


def test_it_does_better_on_fresh_rows():
    X, y = interacting(np.random.default_rng(0), 4000)
    ours, greedy = (
        vf.DecisionTree(3, splitter=splitter).fit(X[:2000], y[:2000]).score(X[2000:], y[2000:])
        for splitter in ("lookahead", "best")
    )
    assert ours > greedy + 0.02


def test_it_serves_several_outputs():
    X, y = interacting(np.random.default_rng(0), 500)
    Y = np.column_stack([y, -2 * y])
    ours, greedy = (vf.DecisionTree(2, splitter=name).fit(X, Y) for name in ("lookahead", "best"))
    assert ours.score(X, Y) > greedy.score(X, Y) + 0.2


def test_by_misclassification_it_lies_between_the_greedy_and_the_optimal_tree():
    X, y = datasets.load_breast_cancer(return_X_y=True)
    trees = [
        vf.DecisionTree(2, splitter="optimal", criterion="misclassification"),
        vf.DecisionTree(2, splitter="lookahead", criterion="misclassification"),
        vf.DecisionTree(2, criterion="gini"),
    ]
    errors = [(tree.fit(X, y).predict(X) != y).sum() for tree in trees]
    assert errors[0] <= errors[1] < errors[2]
    path = trees[1].pruning_path()["impurities"] * len(y)
    np.testing.assert_allclose(path.iloc[[0, -1]], [errors[1], (y == 0).sum()])


def test_survival_is_refused():
    with pytest.raises(ValueError, match="survival"):
        vf.DecisionTree(splitter="lookahead").fit([[1], [2]], vf.Surv([1, 2], [True, True]))
