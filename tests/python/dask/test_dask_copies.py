"""A fit on a Dask table merges the copies that a local fit does."""

import time
from functools import partial

import dask
import numpy as np
import pandas as pd
import pytest
from support.cluster import assert_fits_as_local, local_client, partitioned

import vectorforge_py as vf
import vectorforge_py.dask as vfd
from vectorforge_py.dask import _boosting, _copies, _out_of_core
from vectorforge_py.trees._fitted import Fitted

pytestmark = pytest.mark.slow

ROWS = 9000  # Each of two workers gets some.
CUTS = [0, 1, 1, 3000, 6000, ROWS]  # with a partition of one row, and an empty one
RNG = np.random.default_rng(0)
X = pd.DataFrame(
    {
        "a": RNG.normal(size=ROWS),
        "gaps": np.where(RNG.random(ROWS) < 0.2, np.nan, RNG.normal(size=ROWS)),
        "text": RNG.choice([*"pqrs"], ROWS),
    }
)
NUMBERS = X["a"] + RNG.normal(size=ROWS)
CLASSES = pd.Series(np.array([*"cab"])[np.digitize(NUMBERS, [-1.5, 0.5])])
COARSE = pd.DataFrame(RNG.integers(0, 3, (ROWS, 3))).add_prefix("x")
WEIGHTS = RNG.lognormal(sigma=2, size=ROWS) * (RNG.random(ROWS) < 0.9)
PICKS = {
    "doubled": np.arange(ROWS) // 2,
    "appended": np.arange(ROWS) % 3000,  # The last two partitions have nothing but copies.
    "bootstrap": RNG.integers(0, ROWS, ROWS),
    "one": np.append(np.arange(ROWS - 1), 0),
}
boosting = partial(vf.GradientBoosting, 4, 3, early_stopping_rounds=2)
forest = partial(vf.RandomForest, 3, mode="regression")
both_models = pytest.mark.parametrize("make", [boosting, forest], ids=["boosting", "forest"])
assert_as_local = partial(assert_fits_as_local, cuts=CUTS)


@pytest.fixture(scope="module", autouse=True)
def client():
    with local_client() as client, dask.config.set({"dataframe.convert-string": False}):
        yield client


@pytest.fixture
def three_buckets(monkeypatch):
    monkeypatch.setattr(_copies, "count_buckets", lambda *_: 3)


def pick(rows, *tables):
    return [each.iloc[rows].reset_index(drop=True) for each in tables]


def copies_in(model):
    return int(sum(Fitted.from_bytes(model.to_bytes()).results("holdout").get("copies", [])))


@both_models
@pytest.mark.parametrize("rows", PICKS.values(), ids=PICKS)
def test_copies_within_and_between_partitions(make, rows):
    model = assert_as_local(make(), *pick(rows, X, NUMBERS))
    copies = ROWS - len(set(rows))
    assert copies_in(model) == (copies if copies > ROWS / 100 else 0)


@both_models
@pytest.mark.usefixtures("three_buckets")
@pytest.mark.parametrize(
    ("weights", "options"),
    [
        (WEIGHTS, {"max_samples": 2500}),
        (None, {"class_weight": "balanced"}),
        (WEIGHTS, {"class_weight": {"a": 0, "b": 0.3}, "max_samples": 0.5}),
    ],
    ids=["weights", "balanced", "both"],
)
def test_weights_are_added_in_the_order_of_the_rows(make, weights, options):
    table, y = pick(PICKS["bootstrap"], X, CLASSES)
    model = make(mode="classification", **options)
    assert copies_in(assert_as_local(model, table, y, sample_weight=weights)) > 1000


@both_models
def test_repeats_by_chance_are_not_merged(make):
    assert copies_in(assert_as_local(make(mode="classification"), COARSE, CLASSES)) == 0


@pytest.mark.usefixtures("three_buckets")
def test_rows_with_the_same_cells_but_another_y():
    # Copies of a finely measured y are found although the cells are coarse.
    model = assert_as_local(forest(), *pick(PICKS["doubled"], COARSE, NUMBERS))
    assert copies_in(model) == ROWS // 2
    # Here, rows are not copies if another partition has their cells with another class.
    table, y = pick(PICKS["appended"], X, CLASSES)
    y[-20:] = "other"
    assert copies_in(assert_as_local(forest(mode="classification"), table, y)) == 6000 - 2 * 20


def test_copies_may_differ_in_group_or_time_but_not_in_offset():
    table, y = pick(PICKS["appended"], X, NUMBERS)
    row = np.arange(ROWS)
    others = {"groups": row % 30 + (row >= 8900), "time": row % 50 + (row < 200)}
    model = assert_as_local(
        boosting(loss="squared_error"), table, y, offset=0.5 * (row // 1000 == 4), **others
    )
    assert copies_in(model) == 6000 - 1000


def test_a_large_table_of_few_distinct_rows_is_cross_validated():
    rows = np.random.default_rng(1).integers(0, 30_000, 121_000)
    table = pd.DataFrame({"a": np.sin(rows), "b": np.cos(3 * rows)})
    model = vf.GradientBoosting(max_depth=2, learning_rate=0.9, early_stopping_rounds=1)
    assert_as_local(model, table, pd.Series(np.sin(rows**2.0)), cuts=[0, 50_000, len(rows)])
    assert copies_in(model) == len(rows) - len(set(rows))


@pytest.mark.parametrize(
    "model",
    [vf.GradientBoosting(2), forest(bootstrap=False)],
    ids=["boosting", "forest"],
)
def test_a_fit_that_ignores_copies_does_not_look_for_them(monkeypatch, model):
    monkeypatch.setattr(_copies, "_key_rows", None)
    assert copies_in(assert_as_local(model, *pick(PICKS["doubled"], X, NUMBERS))) == 0


@both_models
def test_weights_that_overflow_are_refused_and_leave_nothing_behind(client, make):
    data = *pick(PICKS["appended"], X, NUMBERS), np.full(ROWS, 1e308)
    with pytest.raises(
        ValueError, match="the weights of a row's copies add up to more than"
    ) as kept:
        vfd.fit(make(), *(partitioned(each, CUTS) for each in data))
    deadline = time.monotonic() + 60
    while tasks := list(client.cluster.scheduler.tasks):
        assert time.monotonic() < deadline, (kept, tasks)
        time.sleep(0.05)


@pytest.mark.parametrize(
    ("make", "module", "step"),
    [(boosting, _boosting, "_reassign_rows"), (forest, _out_of_core, "trees_at_once")],
    ids=["boosting", "forest"],
)
def test_new_weights_that_are_lost_are_found_again(client, monkeypatch, make, module, step):
    def holders():
        tasks = list(client.cluster.scheduler.tasks.values())
        joined = [each for each in tasks if str(each.key).startswith("_join_weights")]
        return [worker.address for each in joined for worker in each.who_has or ()]

    def restart_first(*arguments):
        deadline = time.monotonic() + 60
        while not restarted:
            assert time.monotonic() < deadline
            restarted.extend(holders()[:1])
            time.sleep(0.05)
        client.restart_workers(restarted, timeout=300)
        monkeypatch.setattr(module, step, original)
        return original(*arguments)

    original, restarted = getattr(module, step), []
    monkeypatch.setattr(module, step, restart_first)
    assert_as_local(make(), *pick(PICKS["bootstrap"], X, NUMBERS))
    assert restarted[0] not in client.nthreads()
