"""A forest that is fitted on a cluster has the bytes of a local fit."""

import copy
from decimal import Decimal
from itertools import cycle

import dask
import dask.array as da
import dask.dataframe as dd
import numpy as np
import pandas as pd
import pytest
from sklearn.base import clone
from support.cluster import local_client, partitioned
from support.generated import (
    CRITERIA,
    mixed_problem,
    mode_for,
    random_table,
    random_target,
    related_columns,
)

import vectorforge_py as vf
import vectorforge_py.dask as vfd
from vectorforge_py.dask import _out_of_core
from vectorforge_py.dask._workers import Worker, assign_trees

pytestmark = pytest.mark.slow

ROWS = 900
CUTS = [0, 1, 1, 250, 600, ROWS]  # with a partition of one row, and an empty one


@pytest.fixture(scope="module", autouse=True)
def client():
    with local_client(threads=2) as client, dask.config.set({"dataframe.convert-string": False}):
        yield client


def cut(values, cuts=CUTS):
    return partitioned(values, cuts)


def assert_as_local(model, X, y, weights=None, cuts=CUTS):
    local = clone(model).fit(X, y, weights)
    vfd.fit(model, cut(X, cuts), cut(y, cuts), None if weights is None else cut(weights, cuts))
    assert model.to_bytes() == local.to_bytes()
    np.testing.assert_array_equal(model.predict(X), local.predict(X), strict=True)


@pytest.mark.parametrize("kind", [vf.RandomForest, vf.GradientBoosting])
def test_costs(kind):
    X, y = related_columns(0, ROWS, 0.1)
    assert_as_local(kind(5, cost=[[0, 1], [4, 0]]), X, pd.Series(y > 1))


@pytest.mark.parametrize(
    "model",
    [
        vf.RandomForest(7, oob_score=True, oob_importance=True, class_weight="balanced"),
        vf.RandomForest(1),
        vf.RandomForest(5, None, mode="regression", keep_targets=True, ccp_alpha=0.001),
        vf.RandomForestClassifier(5, class_weight="balanced_subsample", random_state=1),
        vf.RandomForestRegressor(30, max_samples=0.5, oob_score=True, random_state=1),
    ],
    ids=repr,
)
def test_table_in_memory(model):
    X, y = mixed_problem("gini")
    weights = np.random.default_rng(0).integers(0, 4, len(y))
    local = clone(model).fit(X, y, weights)
    assert vfd.fit(model, X, y, weights) is model
    assert model.to_bytes() == local.to_bytes()
    assert vars(model).keys() == vars(local).keys()
    assert getattr(model, "oob_score_", None) == getattr(local, "oob_score_", None)


def test_the_parts_of_a_survival_forest_join():
    rng = np.random.default_rng(0)
    X = pd.DataFrame(rng.random((ROWS, 3)), columns=list("abc"))
    y = vf.Surv(rng.exponential(size=ROWS) / (1 + 3 * X["a"]), X["b"] < 0.7)
    model = vf.RandomForest(7, oob_score=True, oob_importance=True)
    assert vfd.fit(model, X, y).to_bytes() == clone(model).fit(X, y).to_bytes()


def test_warm_start_in_memory():
    X, y = mixed_problem("gini")
    model = vf.RandomForest(3, warm_start=True).fit(X, y).set_params(ntrees=8, oob_score=True)
    assert vfd.fit(model, X, y).to_bytes() == clone(model).fit(X, y).to_bytes()
    with pytest.raises(ValueError, match="ntrees is below the 8"):
        vfd.fit(model.set_params(ntrees=2), X, y)


def test_warm_start_on_other_rows_in_memory():
    X, y = mixed_problem("gini")
    here, there = (vf.RandomForest(3, warm_start=True).fit(X, y).set_params(ntrees=5) for _ in "ab")
    assert vfd.fit(there, X[::-1], y[::-1]).to_bytes() == here.fit(X[::-1], y[::-1]).to_bytes()


@pytest.mark.parametrize(
    ("model", "size"),
    [
        (vf.RandomForest(3, seed=None, warm_start=True), "ntrees"),
        (vf.RandomForestClassifier(3, random_state=None, warm_start=True), "n_estimators"),
    ],
    ids=["native", "drop-in"],
)
def test_a_warm_start_keeps_the_drawn_seed(model, size):
    X, y = mixed_problem("gini")
    there = clone(model).fit(X, y).set_params(**{size: 6})
    here = copy.copy(there)
    assert vfd.fit(there, X, y).to_bytes() == here.fit(X, y).to_bytes()


@pytest.mark.parametrize("lazy", [False, True])
def test_one_drawn_seed_serves_all_workers(lazy):
    X, y = mixed_problem("gini", ROWS)
    model = vfd.fit(vf.RandomForest(4, seed=None), *((cut(X), cut(y)) if lazy else (X, y)))
    assert model.seed is None
    assert clone(vf.load_model(model.to_bytes())).fit(X, y).to_bytes() == model.to_bytes()


@pytest.mark.parametrize(("criterion", "bootstrap"), list(zip(CRITERIA, cycle([True, False]))))
def test_partitioned_table(criterion, bootstrap):
    rng = np.random.default_rng(1)
    X = random_table(rng, ROWS)
    model = vf.RandomForest(
        5, None, None, mode_for(criterion), criterion=criterion, bootstrap=bootstrap, max_samples=90
    )
    assert_as_local(model, X, random_target(rng, X, criterion))


WEIGHTS = {
    "none": lambda rng: None,
    "equal": lambda rng: np.full(ROWS, 0.25),
    "ones and zeros": lambda rng: 1.0 * (np.arange(ROWS) > 300),
    "whole": lambda rng: rng.integers(0, 5, ROWS),
    "real": lambda rng: rng.lognormal(sigma=3, size=ROWS),
    "huge": lambda rng: rng.random(ROWS) * 1e307,
}


@pytest.mark.parametrize("weights", WEIGHTS)
@pytest.mark.parametrize(
    "options",
    [
        {"class_weight": "balanced", "max_samples": 0.1},
        {"class_weight": {0: 0, 2: 3}, "max_samples": 2},
        {"mode": "regression", "bootstrap": False, "splitter": "random"},
        {"max_leaf_nodes": 9, "min_weight_fraction_leaf": 0.05, "ccp_alpha": 0.002},
    ],
    ids=str,
)
def test_weights(weights, options):
    X, y = mixed_problem("gini", ROWS)
    model = vf.RandomForest(4, **options)
    assert_as_local(model, X, y, WEIGHTS[weights](np.random.default_rng(2)), [0, 250, ROWS])


@pytest.mark.parametrize("cuts", [[0, ROWS], CUTS, range(0, ROWS + 1, 50)], ids=len)
def test_columns_and_classes_are_coded_over_all_partitions(cuts):
    row = np.arange(ROWS)
    days = pd.Timestamp("2020-01-01") + pd.to_timedelta(row % 50, "D")
    X = pd.DataFrame(
        {
            "sorted text": [f"t{9 - i // 100}" for i in row],
            "late text": pd.Series(np.where(row > 700, "z", None), dtype=object),
            "late number": pd.Series(np.where(row > 700, row % 7, None), dtype=object),
            "dates": days,
            "one time": days + pd.to_timedelta(1 * (row == 800), "h"),
            "ordered": pd.Categorical.from_codes(row // 300, ["low", "mid", "high", "top"], True),
            "nothing": np.nan,
        }
    )
    y = pd.Series(np.where(row == 899, "a rare one", np.where(row % 50 < row // 20, "c", "b")))
    assert_as_local(vf.RandomForest(6, max_samples=100), X, y, cuts=cuts)


@pytest.mark.parametrize(
    "convert",
    [
        lambda y: y > 0,
        lambda y: (y * 3 - 1).astype(np.int8),
        lambda y: pd.Series(pd.Categorical.from_codes(y, ["z", "m", "a", "unused"])),
    ],
)
def test_labels_come_back_in_their_own_type(convert):
    X, y = mixed_problem("gini", ROWS)
    assert_as_local(vf.RandomForest(2, max_samples=50), X, convert(np.sort(y)))


def test_the_loss_unit_is_that_of_all_rows_of_positive_weight():
    X, y = mixed_problem(rows=ROWS)
    y[700], y[5] = 1e100, 1e300
    model = vf.RandomForest(3, mode="auto", max_samples=20)
    assert_as_local(model, X, y, 1.0 * (np.arange(ROWS) != 5))


def test_arrays_in_any_chunks():
    X = np.random.default_rng(3).normal(size=(ROWS, 5)).astype(np.float32)
    y = X[:, 0] > X[:, 1]
    model = vf.RandomForest(4, max_samples=100)
    vfd.fit(model, da.from_array(X, (200, 2)), da.from_array(y, 333))
    assert model.to_bytes() == clone(model).fit(X, y).to_bytes()


def test_columns_by_name_and_categories_that_each_partition_codes_alone():
    X, y = mixed_problem("gini", ROWS)
    table = X.assign(label=y.astype(str), weight=np.arange(ROWS) % 3).sort_values("text")
    lazy = cut(table.reset_index(drop=True)).astype({"text": "category", "label": "category"})
    model = vfd.fit(vf.RandomForest(4, max_samples=100), lazy, "label", "weight")
    local = clone(model).fit(table[X.columns], table["label"], table["weight"])
    assert model.to_bytes() == local.to_bytes()


def test_rows_keep_their_labels_through_a_shuffle():
    table = pd.DataFrame({"x": np.arange(ROWS) % 2, "key": np.arange(ROWS) % 7})
    lazy = cut(table.assign(y=table["x"])).shuffle("key")
    model = vfd.fit(vf.RandomForest(2, None), lazy[["x"]], lazy["y"])
    assert model.predict_proba(table[:2]).tolist() == [[1, 0], [0, 1]]


def test_x_and_y_from_separate_parquet_reads(tmp_path):
    table = pd.DataFrame(np.random.default_rng(4).random((ROWS, 20))).add_prefix("x")
    cut(table, range(0, ROWS + 1, 150)).to_parquet(tmp_path)
    X, y = dd.read_parquet(tmp_path), dd.read_parquet(tmp_path, columns=["x0"])["x0"] > 0.5
    model = vfd.fit(vf.RandomForest(2, max_samples=50), X, y)
    assert model.to_bytes() == clone(model).fit(table, table["x0"] > 0.5).to_bytes()


def test_several_waves(monkeypatch):
    monkeypatch.setattr(_out_of_core, "trees_at_once", lambda *_: 2)
    assert_as_local(vf.RandomForest(9, max_samples=60), *mixed_problem("gini", ROWS))


def test_a_local_warm_start_continues_a_partitioned_one():
    X, y = mixed_problem("gini", ROWS)
    model = vfd.fit(vf.RandomForest(2, warm_start=True), cut(X), cut(y))
    model.set_params(ntrees=5, oob_score=True)
    with pytest.raises(ValueError, match="the same rows"):
        model.fit(X, y[::-1])
    assert model.fit(X, y).to_bytes() == clone(model).fit(X, y).to_bytes()


@pytest.mark.parametrize("threads", [[1], [1, 1, 1], [1, 8], [3, 2, 7]])
@pytest.mark.parametrize("most", [1, 2, 100])
def test_trees_are_assigned_once_each_within_the_limit(threads, most):
    runs = [run for _, run in assign_trees(range(3, 20), [Worker("", n, 1) for n in threads], most)]
    assigned = [tree for run in runs for tree in run]
    assert assigned == list(range(3, 3 + len(assigned)))
    assert 1 <= max(map(len, runs)) <= most


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"oob_score": True}, "oob_score needs all rows in one place"),
        ({"oob_importance": True}, "oob_importance needs all rows in one place"),
        ({"keep_targets": True}, "keep_targets needs all rows in one place"),
        ({"warm_start": True}, "warm_start needs X in memory"),
        ({"max_depth": -1}, "max_depth must be"),
        ({"mode": "ranking"}, "mode must be one of"),
        ({"n_jobs": "all"}, "n_jobs must be"),
        ({"class_weight": {7: 1}}, "no such class"),
        ({"bootstrap": False, "max_samples": 901}, "at most the 900 rows"),
    ],
    ids=str,
)
def test_a_refused_fit_leaves_the_previous_model(options, message):
    X, y = mixed_problem("gini", ROWS)
    model = vf.RandomForest(2).fit(X, y)
    before = model.to_bytes()
    with pytest.raises(ValueError, match=message):
        vfd.fit(model.set_params(**options), cut(X), cut(y))
    assert model.to_bytes() == before


def test_bad_input_is_named():
    X, y = mixed_problem("gini", ROWS)
    late = np.arange(ROWS) >= 600
    mixed = X.assign(few=pd.Series([*range(600), *"abc" * 100], dtype=object))
    for error, message, arguments in [
        (ValueError, "partition 4: y has a missing", (cut(X), cut(np.where(late, np.nan, y)))),
        (ValueError, "partition 4: sample_weight must", (cut(X), cut(y), cut(1.0 - 2 * late))),
        (ValueError, "every row with a weight of zero", (cut(X), cut(y), cut(0 * y))),
        (ValueError, "over 100 distinct numbers", (cut(X), cut(np.arange(ROWS) // 8))),
        (ValueError, '"few" does not have the same type', (cut(mixed), cut(y))),
        (ValueError, "5 partitions, but y has 1", (cut(X), cut(y, [0, ROWS]))),
        (ValueError, r"X has \d+ rows?, but y has", (cut(X), cut(y, [0, 2, 2, 250, 600, ROWS]))),
        (ValueError, "X has no rows", (cut(X, [0, 0, 0]), cut(y, [0, 0, 0]))),
        (ValueError, 'the column "price"', (cut(X), "price")),
        (TypeError, "y must be a Dask Series", (cut(X), y)),
        (TypeError, "X is in memory", (X, cut(y))),
        (TypeError, "X must be a Dask DataFrame", (cut(y), cut(y))),
    ]:
        with pytest.raises(error, match=message):
            vfd.fit(vf.RandomForest(2), *arguments)
    with pytest.raises(TypeError, match="model is a DecisionTree"):
        vfd.fit(vf.DecisionTree(), X, y)
    with pytest.raises(TypeError, match="needs X in memory"):
        vfd.fit(vf.RandomForestClassifier(), cut(X), cut(y))


def test_a_table_that_changes_between_passes_is_refused(tmp_path):
    def read():
        rows = 20 + len(list(tmp_path.iterdir()))
        (tmp_path / str(rows)).touch()
        return pd.DataFrame({"x": np.arange(rows), "y": np.arange(rows) % 2})

    lazy = dd.from_delayed([dask.delayed(read)()], meta={"x": int, "y": int})
    with pytest.raises(ValueError, match="same rows each time"):
        vfd.fit(vf.RandomForest(2), lazy, "y")


def test_text_is_read_as_in_the_whole_table():
    rng = np.random.default_rng(0)
    counts = rng.integers(0, 500, ROWS).astype(str).astype(object)
    counts[700] = "?"  # Only this partition shows that the others hold numbers and not codes.
    X = pd.DataFrame(
        {
            "count": counts,
            "few": np.where(np.arange(ROWS) < 600, rng.choice(["1", "2"], ROWS), "2.5"),
            "code": np.where(np.arange(ROWS) == 0, "007", rng.choice(["1", "2"], ROWS)),
            "town": rng.choice(["Bern", " Bern", "Oslo"], ROWS),
            "day": pd.date_range("2020-01-01", periods=ROWS).strftime("%Y-%m-%d"),
        }
    )
    model = vf.RandomForest(3, mode="regression")
    assert_as_local(model, X, rng.normal(size=ROWS))
    assert model.schema()["kind"].tolist() == ["number", "number", "category", "category", "date"]


def test_objects_that_dask_turns_into_strings_give_the_local_model():
    days = pd.date_range("2020-01-01", periods=ROWS).date
    X = pd.DataFrame({"day": days, "price": [Decimal(i % 70) / 4 for i in range(ROWS)]})
    y = pd.Series(np.arange(ROWS) % 7)
    with dask.config.set({"dataframe.convert-string": True}):
        table = dd.from_pandas(X.assign(y=y), 4)
        assert table["price"].dtype == "string"
        model = vfd.fit(vf.RandomForest(3), table, "y")
    assert model.to_bytes() == vf.RandomForest(3).fit(X, y).to_bytes()


def test_class_codes_are_judged_on_the_whole_table():
    X = pd.DataFrame({"x": np.arange(ROWS)})
    assert_as_local(vf.RandomForest(2), X, np.arange(ROWS) * 7 % 100)
    with pytest.raises(ValueError, match="20 distinct numbers in 900 rows"):
        vfd.fit(vf.RandomForest(2), cut(X), cut(np.arange(ROWS) // 45 * 2))
