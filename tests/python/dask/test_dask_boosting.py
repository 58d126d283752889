"""A booster that is fitted on a cluster has the bytes of a local fit."""

import dask
import dask.array as da
import numpy as np
import pandas as pd
import pytest
from sklearn.base import clone
from support.cluster import local_client, partitioned
from support.generated import random_table, random_target

import vectorforge_py as vf
import vectorforge_py.dask as vfd
from vectorforge_py.dask import _boosting

pytestmark = pytest.mark.slow

ROWS = 13_000  # Each of three workers gets some.
CUTS = [0, 1, 1, 4100, 9000, ROWS]  # with a partition of one row, and an empty one
RNG = np.random.default_rng(0)
X = random_table(RNG, ROWS)
Y = {
    "number": random_target(RNG, X, "squared_error"),
    "count": random_target(RNG, X, "poisson"),
    "two": random_target(RNG, X, "gini", 2) > 0,
    "three": pd.Series(np.array([*"cab"])[random_target(RNG, X, "gini")]),
}
Y["amount"] = np.exp(Y["number"])
WEIGHTS = {
    None: None,
    "whole": RNG.integers(0, 4, ROWS),
    "real": RNG.lognormal(sigma=2, size=ROWS),
    "late": 1.0 * (np.arange(ROWS) > 5000),  # One worker has no row of positive weight.
}
OFFSET = RNG.normal(scale=0.3, size=ROWS)


@pytest.fixture(scope="module", autouse=True)
def client():
    with local_client(3) as client, dask.config.set({"dataframe.convert-string": False}):
        yield client


@pytest.fixture
def shard_counts(caplog):
    """A function that gives the workers of each fit so far."""
    caplog.set_level("INFO", "vectorforge_py.dask")
    return lambda: [each.args[0] for each in caplog.records if each.name == "vectorforge_py.dask"]


def cut(values, cuts=CUTS):
    return None if values is None else partitioned(values, cuts)


def assert_as_local(model, X, y, weights=None, offset=None, cuts=CUTS, **others):
    local = clone(model).fit(X, y, weights, offset=offset, **others)
    lazy = [cut(each, cuts) for each in (X, y, weights)]
    assert vfd.fit(model, *lazy, offset=cut(offset, cuts), **others) is model
    assert model.to_bytes() == local.to_bytes()
    rows, shift = X[:50], None if offset is None else offset[:50]
    expected = local.predict(rows, offset=shift)
    np.testing.assert_array_equal(model.predict(rows, offset=shift), expected, strict=True)


@pytest.mark.parametrize("count", [1, 2, 3])
def test_any_number_of_workers(monkeypatch, shard_counts, count):
    everyone = _boosting.list_workers
    monkeypatch.setattr(_boosting, "list_workers", lambda *given: everyone(*given)[:count])
    assert_as_local(vf.GradientBoosting(5), X, Y["two"])
    assert shard_counts() == [count]


@pytest.mark.parametrize(
    ("y", "weights", "has_offset", "options"),
    [
        (
            "number",
            "real",
            True,
            {"loss": "squared_error", "max_samples": 0.5, "mtry": 3, "l2_regularization": 2},
        ),
        ("number", "late", False, {"max_leaf_nodes": 9, "monotonic_cst": {"normal": 1}}),
        ("number", None, False, {"max_depth": None, "min_samples_leaf": 30, "max_bins": 7}),
        ("two", "whole", True, {"early_stopping_rounds": 1, "learning_rate": 1.5}),
        ("two", None, False, {"interaction_cst": [["text", "gaps"]], "metric": "accuracy"}),
        ("three", "late", False, {"class_weight": "balanced", "early_stopping_rounds": 2}),
        ("count", "real", True, {"loss": "poisson", "metric": "rmse", "n_jobs": 2}),
        ("count", None, False, {"loss": "tweedie", "tweedie_power": 1.3}),
        ("amount", "whole", True, {"loss": "gamma", "max_samples": 999}),
    ],
    ids=str,
)
def test_losses_and_options(y, weights, has_offset, options):
    model = vf.GradientBoosting(**{"ntrees": 4, "max_depth": 4} | options)
    assert_as_local(model, X, Y[y], WEIGHTS[weights], OFFSET if has_offset else None)


def test_a_validation_set_in_memory():
    model = vf.GradientBoosting(8, 3, 1.0, early_stopping_rounds=1, class_weight="balanced")
    assert_as_local(
        model, X, Y["three"], validation=(X.iloc[:300, ::-1], Y["three"][300:600].to_numpy())
    )
    with pytest.raises(ValueError, match='in the validation set, y has the class "z"'):
        vfd.fit(model, cut(X), cut(Y["three"]), validation=(X[:1], ["z"]))


def test_the_automatic_default_on_a_large_table(shard_counts):
    rng = np.random.default_rng(1)
    table = random_table(rng, 200_000, ["normal", "gaps", "text"])
    y = rng.random(len(table)) < 0.5 + 0.05 * np.sign(table["normal"].to_numpy())
    model = vf.GradientBoosting(early_stopping_rounds=2, learning_rate=0.5)
    assert_as_local(model, table, y, cuts=[0, 70_000, len(table)])
    assert shard_counts() == [3]


def test_the_automatic_default_on_a_small_table():
    assert_as_local(vf.GradientBoosting(), X[:900], Y["number"][:900], cuts=[0, 10, 900])


def test_arrays_and_columns_by_name():
    numbers = X.select_dtypes("number").drop(columns="outliers").to_numpy(np.float32)
    model = vfd.fit(vf.GradientBoosting(2), da.from_array(numbers, (3000, 4)), da.asarray(Y["two"]))
    assert model.to_bytes() == clone(model).fit(numbers, Y["two"]).to_bytes()
    model.set_params(loss="squared_error")
    vfd.fit(model, cut(X.assign(y=Y["number"], start=OFFSET)), "y", offset="start")
    assert model.to_bytes() == clone(model).fit(X, Y["number"], offset=OFFSET).to_bytes()


def test_a_sorted_raw_table_whose_workers_see_other_categories_and_classes():
    row = np.arange(ROWS)
    table = pd.DataFrame(
        {
            "shop": [f"s{i // 40:03}" for i in row],
            "day": pd.Timestamp("2020-01-01") + pd.to_timedelta(row // 20, "D"),
            "size": pd.Categorical.from_codes(row % 3, ["low", "mid", "high"], True),
            "late": np.where(row > 12_000, row % 7, np.nan),
            "edges": RNG.choice([-np.inf, -0.0, 0.0, 5e-324, np.inf], ROWS),
            "nothing": np.nan,
        }
    )
    y = pd.Series(pd.Categorical.from_codes(np.where(row > 9000, 2, row // 40 % 2), [*"zma"]))
    assert_as_local(vf.GradientBoosting(3, max_samples=0.7), table, y)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"loss": "huber"}, 'loss="huber" needs all rows'),
        ({"loss": "absolute_error"}, 'loss="absolute_error" needs all rows'),
        ({"loss": "cox"}, 'loss="cox" needs all rows'),
        ({"quantile": 0.9}, "quantile needs all rows"),
        ({"intervals": True}, "intervals needs all rows"),
        ({"max_bins": None}, "max_bins=None needs all rows"),
        ({"metric": "auc"}, 'metric="auc" needs all rows'),
        ({"metric": "average_precision"}, 'metric="average_precision" needs all rows'),
        ({"loss": "lambdarank"}, 'loss="lambdarank" needs all rows'),
        ({"loss": np.subtract}, "loss=.<function>. needs all rows"),
        ({"metric": np.vecdot}, "metric=.<function>. needs all rows"),
        ({"warm_start": True}, "warm_start needs X in memory"),
    ],
    ids=str,
)
def test_a_refusal_comes_before_any_work_and_leaves_the_model(options, message):
    model = vf.GradientBoosting(2).fit(X[:99], Y["number"][:99])
    before = model.to_bytes()
    unreadable = cut(X).map_partitions(lambda part: 1 / 0, meta=X[:0])
    with pytest.raises(ValueError, match=message):
        vfd.fit(model.set_params(**options), unreadable, "normal")
    assert model.to_bytes() == before


def test_bad_input_is_named():
    model, lazy, y = vf.GradientBoosting(2, loss="poisson"), cut(X), cut(Y["count"])
    with pytest.raises(TypeError, match="needs X as a Dask DataFrame"):
        vfd.fit(model, X, Y["count"])
    with pytest.raises(TypeError, match="validation is copied to every worker"):
        vfd.fit(model, lazy, y, validation=(lazy, y))
    with pytest.raises(TypeError, match="only GradientBoosting takes offset"):
        vfd.fit(vf.RandomForest(), lazy, y, offset=y)
    with pytest.raises(ValueError, match="y has several columns"):
        vfd.fit(model, lazy, lazy[["few", "normal"]])
    with pytest.raises(ValueError, match=r"but y has -2$"):
        vfd.fit(model, lazy, "few")
    with pytest.raises(ValueError, match="in partition 4: offset must be a logarithm"):
        vfd.fit(model, lazy, y, offset=cut(500.0 * (np.arange(ROWS) == ROWS - 1)))
    with pytest.raises(ValueError, match=r"diverged|too large for a float"):
        vfd.fit(vf.GradientBoosting(90, 1, 1000), lazy, "normal")
