"""Boosting's defaults are as accurate as LightGBM's on real tables."""

import statistics
from functools import cache, partial

import lightgbm
import numpy as np
import pytest
from sklearn.metrics import log_loss, mean_squared_error
from sklearn.model_selection import KFold
from support import tables

import vectorforge_py as vf

pytestmark = pytest.mark.slow

# Satellite is left out for its time. The last three have categories, and two of them have gaps.
TABLES = {name: load for name, load in tables.ACCURACY_TABLES.items() if name != "satellite"} | {
    "boston": partial(tables.mlbench, "BostonHousing"),
    "ozone": partial(tables.mlbench, "Ozone"),
    "penguins": tables.penguins,
}


def held_out_loss(model, X, y):
    losses = []
    for train, test in KFold(3, shuffle=True, random_state=0).split(X):
        model.fit(X.iloc[train], y.iloc[train])
        if tables.mode_of(y) == "regression":
            losses.append(mean_squared_error(y.iloc[test], model.predict(X.iloc[test])))
        else:
            shares = model.predict_proba(X.iloc[test])
            losses.append(log_loss(y.iloc[test], shares, labels=model.classes_))
    return np.mean(losses)


@cache
def loss_ratio(name):
    X, y = TABLES[name]()
    X = X.apply(lambda column: column if column.dtype.kind in "fi" else column.astype("category"))
    peer = lightgbm.LGBMRegressor if tables.mode_of(y) == "regression" else lightgbm.LGBMClassifier
    theirs = held_out_loss(peer(verbose=-1, n_jobs=1), X, y)
    return held_out_loss(vf.GradientBoosting(), X, y) / theirs


@pytest.mark.parametrize("name", TABLES)
def test_no_table_is_much_worse(name):
    # With a few hundred rows, a handful of confident mistakes moves the log loss by a tenth.
    assert loss_ratio(name) < 1.1


def test_the_tables_together_are_clearly_better():
    assert statistics.geometric_mean(map(loss_ratio, TABLES)) < 0.9
