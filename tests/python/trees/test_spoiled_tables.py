"""A table that real work has spoiled gives a model as good on fresh rows as the clean one."""

from functools import cache, partial

import numpy as np
import pandas as pd
import pytest

import vectorforge_py as vf

ROWS = 800
MODELS = {
    "pruned tree": partial(vf.DecisionTree, None, ccp_alpha="cv_min"),
    "forest": partial(vf.RandomForest, max_depth=None),
    "AdaBoost": partial(vf.AdaBoost, 20),
    "early stopping": partial(vf.GradientBoosting, 300, 3, early_stopping_rounds=10),
    "automatic boosting": vf.GradientBoosting,
}
SEEDS = range(3)


@cache
def clean_table(seed, classifies):
    rng = np.random.default_rng(seed)
    rows = ROWS + 4000
    X = pd.DataFrame(rng.normal(size=(rows, 3)), columns=["a", "b", "noise"])
    X["grade"] = pd.Categorical(rng.choice([0, 1, 3, 6], rows), ordered=True)
    X["town"] = rng.choice(list("pqrst"), rows)
    signal = X["a"] + (X["b"] > 0.5) + X["grade"].cat.codes / 2 + (X["town"] < "r")
    y = (signal + rng.normal(size=rows)).to_numpy()
    return X, y > 2.5 if classifies else y


def with_id(X):
    return X.assign(id=[f"r{row}" for row in X.index])


# Each takes the training rows' y, and gives the rows to train on, their weights, and a change to X.
# Where it changes how much a row counts, the clean table gets that as weights.
SPOILS = {
    "repeats": lambda y, rng: (np.r_[:ROWS, :40, :40], None, None),
    "doubled": lambda y, rng: (np.tile(np.arange(ROWS), 2), None, None),
    "a bad join": lambda y, rng: (
        np.repeat(np.arange(ROWS), rng.integers(1, 6, ROWS)),
        None,
        with_id,
    ),
    "oversampling": lambda y, rng: (np.r_[:ROWS, np.tile(np.argsort(y)[-100:], 4)], None, None),
    "an id": lambda y, rng: (np.arange(ROWS), None, with_id),
    "an id and uneven weights": lambda y, rng: (np.arange(ROWS), rng.integers(1, 4, ROWS), with_id),
    "sorted rows": lambda y, rng: (np.argsort(y), None, None),
    "unused levels": lambda y, rng: (
        np.arange(ROWS),
        None,
        lambda X: X.assign(
            grade=X["grade"].cat.set_categories(range(8)),
            town=pd.Categorical(X["town"], list("opqrstu")),
        ),
    ),
}


def loss(model, X, y):
    predictions = model.predict_proba(X)[:, 1] if y.dtype == bool else model.predict(X)
    return np.mean((predictions - y) ** 2)


@pytest.mark.slow
@pytest.mark.parametrize("classifies", [False, True], ids=["numbers", "classes"])
@pytest.mark.parametrize("spoil", SPOILS)
@pytest.mark.parametrize("name", MODELS)
def test_a_spoiled_table_does_as_well_as_the_clean_one(name, spoil, classifies):
    spoiled = clean = 0
    for seed in SEEDS:
        X, y = clean_table(seed, classifies)
        rows, weights, change = SPOILS[spoil](y[:ROWS], np.random.default_rng(seed))
        changed, make = change(X) if change else X, partial(MODELS[name], mode="auto")
        spoiled += loss(make().fit(changed.iloc[rows], y[rows], weights), changed[ROWS:], y[ROWS:])
        counts = np.bincount(rows, weights)
        clean += loss(make().fit(X[:ROWS], y[:ROWS], counts), X[ROWS:], y[ROWS:])
    assert spoiled < 1.05 * clean
