"""Exports follow surrogate splits, and give the class of least cost."""

import numpy as np
import pytest
from support.exported import assert_agrees, on_thresholds
from support.generated import related_columns

import vectorforge_py as vf

NEW = related_columns(1, 300, 0.4)[0].astype({"grade": object})
NEW.loc[::7, ["label", "grade"]] = "unseen"


@pytest.mark.slow
@pytest.mark.parametrize("depth", [3, None])
def test_surrogates(engine, depth):
    X, y = related_columns(0, 600, 0.1)
    tree = vf.DecisionTree(depth, surrogates=5).fit(X, y)
    assert_agrees(engine, tree, NEW)
    assert_agrees(engine, tree, on_thresholds(tree, NEW, np.random.default_rng(0), 30))


@pytest.mark.slow
@pytest.mark.parametrize(
    "kind", [vf.DecisionTree, vf.RandomForest, vf.GradientBoosting, vf.AdaBoost]
)
@pytest.mark.parametrize("cost", [[[0, 1], [3, 0]], [[0, 1, 0.3], [2, 0.1, 1], [9, 6, 0]]])
def test_costs(engine, kind, cost):
    X, y = related_columns(0, 300, 0.1)
    model = kind(4, cost=cost).fit(X, np.digitize(y, [0, 1.2][: len(cost) - 1]))
    assert_agrees(engine, model, NEW)
