"""A fit on a cluster learns the answer for unseen labels that a local fit does."""

from functools import partial

import dask
import numpy as np
import pandas as pd
import pytest
from support.cluster import assert_fits_as_local, local_client

import vectorforge_py as vf
import vectorforge_py.dask as vfd
from vectorforge_py.dask import _out_of_core

pytestmark = pytest.mark.slow

ROWS = 9000  # Each of two workers gets some.
CUTS = [0, 1, 1, 3000, 6000, ROWS]  # with a partition of one row, and an empty one
assert_as_local = partial(assert_fits_as_local, cuts=CUTS)


def customers(rows):
    """A table in which y depends on two columns of many categories, one of them with gaps."""
    rng = np.random.default_rng(rows)
    who, shop = rng.integers(0, 300, rows), rng.integers(0, 40, rows)
    table = pd.DataFrame(
        {
            "a": rng.normal(size=rows),
            "who": pd.Series([f"c{each}" for each in who]).mask(rng.random(rows) < 0.02),
            "shop": [f"s{each}" for each in shop],
        }
    )
    effects = rng.normal(size=300)[who] + rng.normal(size=40)[shop]
    return table, table["a"] + effects + rng.normal(size=rows)


X, Y = customers(ROWS)
ROW = np.arange(ROWS)


@pytest.fixture(scope="module", autouse=True)
def client():
    with local_client() as client, dask.config.set({"dataframe.convert-string": False}):
        yield client


def assert_has_both_fallbacks(model):
    for name in ("who", "shop"):
        assert f'A row with an unseen label in "{name}" is predicted' in " ".join(
            str(model).split()
        )


@pytest.mark.parametrize(
    ("options", "others"),
    [
        ({}, {}),
        ({"max_samples": 0.6}, {"sample_weight": ROW % 3}),
        ({"early_stopping_rounds": 1}, {}),
        ({"early_stopping_rounds": 1}, {"validation": customers(300)}),
        ({"early_stopping_rounds": 1}, {"groups": ROW % 70}),
        ({"early_stopping_rounds": 1}, {"time": ROW // 100}),
    ],
    ids=["plain", "sampled", "stopped", "validation", "groups", "time"],
)
def test_boosting_on_several_shards(options, others):
    model = vf.GradientBoosting(4, 3, 0.7, **options)
    assert_has_both_fallbacks(assert_as_local(model, X, Y, **others))


@pytest.mark.parametrize(
    ("model", "rows"),
    [
        (vf.GradientBoosting(max_depth=3, learning_rate=0.9, early_stopping_rounds=1), 2000),
        (vf.GradientBoosting(max_depth=3, learning_rate=0.9, early_stopping_rounds=1), 121_000),
        (vf.GradientBoosting(12, 2, 0.3), 51_000),
        (vf.RandomForest(12, 4, max_samples=3000, mode="regression"), 51_000),
    ],
    ids=["automatic", "automatic on shards", "fewer rounds", "fewer trees"],
)
def test_the_effort_follows_the_size_of_the_whole_table(model, rows):
    assert_has_both_fallbacks(assert_as_local(model, *customers(rows), cuts=[0, 900, rows]))


def test_a_forest_in_several_waves_on_a_table_with_copies(monkeypatch):
    monkeypatch.setattr(_out_of_core, "trees_at_once", lambda *_: 1)
    table, y = (each.iloc[ROW % 7000].reset_index(drop=True) for each in (X, Y > 0))
    model = vf.RandomForest(3, max_samples=5000, class_weight="balanced")
    assert_has_both_fallbacks(assert_as_local(model, table, y))
    unseen = X[:50].assign(who=X["who"][:50].mask(ROW[:50] % 2 == 0, "new"))
    expected = vf.RandomForest(**model.get_params()).fit(table, y).predict_proba(unseen)
    np.testing.assert_array_equal(model.predict_proba(unseen), expected)


@pytest.mark.parametrize("others", [{}, {"groups": ROW % 70}], ids=["rows", "groups"])
def test_a_forest_on_a_table_in_memory_with_copies(others):
    table, y = (each.iloc[ROW % 7000] for each in (X, Y))
    make = partial(vf.RandomForest, 4, mode="regression", oob_score=True)
    model = vfd.fit(make(), table, y, **others)
    assert model.to_bytes() == make().fit(table, y, **others).to_bytes()
    assert_has_both_fallbacks(model)


def test_labels_that_no_split_needs_are_left_out():
    table = X.assign(email=[f"person{row}@example.com" for row in ROW])
    for model in (vf.GradientBoosting(4, 3), vf.RandomForest(4, 3, mode="regression")):
        assert b"example.com" not in assert_as_local(model, table, Y).to_bytes()
    make = partial(vf.RandomForest, max_depth=3, mode="regression", seed=1, warm_start=True)
    model = vfd.fit(vfd.fit(make(2), table, Y).set_params(ntrees=5), table, Y)
    assert b"example.com" not in model.to_bytes()
    assert model.to_bytes() == make(5).fit(table, Y).to_bytes()
