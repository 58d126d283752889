"""The search skips the empty columns of a sparse table, and still gives the dense model."""

import numpy as np
import pytest
from scipy.sparse import csr_array

import vectorforge_py as vf


@pytest.mark.parametrize("filled", [0, 1, 12])
@pytest.mark.parametrize(
    "model",
    [
        vf.DecisionTree(None),
        vf.DecisionTree(None, mtry=7),
        vf.RandomForest(5, max_depth=None, mode="regression"),
        vf.RandomForest(5, max_depth=None, mode="regression", mtry=150),
        vf.ExtraTreesRegressor(5, max_features=3, random_state=0),
        vf.GradientBoosting(5, min_samples_leaf=1),
        vf.GradientBoosting(5, mtry=20, max_bins=None),
        vf.GradientBoosting(early_stopping_rounds=3),
    ],
    ids=repr,
)
def test_a_table_of_mostly_empty_columns_gives_the_dense_model(model, filled):
    rng = np.random.default_rng(filled)
    X = np.zeros((120, 150))
    # Each column comes three times, so the order of the draw decides the ties.
    cells = np.repeat(rng.choice([0, 0, 0, -1, 1, 2], (120, 4)), 3, axis=1)
    X[:, rng.permutation(150)[:filled]] = cells[:, :filled]
    y = cells.sum(axis=1) + rng.normal(size=120)
    assert model.fit(csr_array(X), y).to_bytes() == model.fit(X, y).to_bytes()
