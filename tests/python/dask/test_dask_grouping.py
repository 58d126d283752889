"""Groups and times on a cluster."""

from itertools import pairwise

import dask
import dask.dataframe as dd
import numpy as np
import pandas as pd
import pytest
from support import grouped
from support.cluster import assert_fits_as_local, local_client, partitioned

import vectorforge_py as vf
import vectorforge_py.dask as vfd

pytestmark = pytest.mark.slow

ROWS = 9000  # Each of two workers gets some.
CUTS = [0, 1, 1, 3000, 6000, ROWS]  # with a partition of one row, and an empty one
RNG = np.random.default_rng(0)
IDS, DAYS = pd.Series(RNG.integers(0, 300, ROWS)), pd.Series(RNG.integers(0, 200, ROWS))
X = pd.DataFrame({"a": RNG.normal(size=ROWS), "day": DAYS})
Y = X["a"] + RNG.normal(size=300)[IDS]
boosting, forest = grouped.MODELS["boosting"], grouped.MODELS["forest"]


@pytest.fixture(scope="module", autouse=True)
def client():
    with local_client() as client, dask.config.set({"dataframe.convert-string": False}):
        yield client


def cut(values):
    return partitioned(values, CUTS)


def in_types(values, types):
    """A Dask Series whose partitions have those types."""
    pieces = [
        values[slice(*ends)].astype(kind) for ends, kind in zip(pairwise(CUTS), types, strict=True)
    ]
    return dd.from_delayed(list(map(dask.delayed, pieces)), meta=values[:0], verify_meta=False)


@pytest.mark.parametrize(
    "names", [{"groups": "id"}, {"time": "day"}, {"groups": "id", "time": "day"}]
)
def test_a_booster_has_the_bytes_of_a_local_fit(names):
    weights, offset = RNG.integers(0, 3, ROWS), RNG.normal(size=ROWS)
    model, table = boosting(loss="squared_error"), X.assign(id=IDS)
    expected = model.fit(table, Y, weights, offset=offset, **names).to_bytes()
    others = {"sample_weight": cut(weights), "offset": cut(offset)}
    assert vfd.fit(model, cut(table.assign(y=Y)), "y", **others, **names).to_bytes() == expected
    series = {name: cut(table[column]) for name, column in names.items()}
    predictors = cut(X if "groups" in names else table)
    assert vfd.fit(model, predictors, cut(Y), **others, **series).to_bytes() == expected


@pytest.mark.parametrize("names", [["groups"], ["time"], ["groups", "time"]], ids=str)
@pytest.mark.parametrize("is_sorted", [False, True], ids=["mixed", "sorted"])
def test_several_shards_hold_out_the_rows_that_a_local_fit_does(caplog, names, is_sorted):
    caplog.set_level("INFO", "vectorforge_py.dask")
    # In a sorted table, one shard has all late rows, and the shards share hardly any group.
    values = {"groups": IDS, "time": DAYS}
    given = {name: np.sort(values[name]) if is_sorted else values[name] for name in names}
    model = assert_fits_as_local(boosting(), X, Y, cuts=CUTS, **given)
    assert [each.args[0] for each in caplog.records if each.name == "vectorforge_py.dask"] == [2]
    for name in names:
        without = boosting().fit(X, Y, **{key: given[key] for key in names if key != name})
        assert not np.array_equal(model.predict(X), without.predict(X))


@pytest.mark.parametrize(
    ("given", "message"),
    [
        ({"groups": np.zeros(ROWS)}, "groups puts all rows in a single group"),
        ({"time": np.zeros(ROWS)}, "time has a single value"),
        ({"groups": IDS % 2, "sample_weight": IDS % 2}, "groups puts all rows in a single group"),
    ],
    ids=["group", "time", "group of positive weight"],
)
def test_a_single_group_or_time_gives_the_error_of_a_local_fit(given, message):
    with pytest.raises(ValueError, match=message) as local:
        boosting().fit(X, Y, **given)
    with pytest.raises(ValueError, match=message) as spread:
        vfd.fit(boosting(), cut(X), cut(Y), **{name: cut(each) for name, each in given.items()})
    assert str(spread.value) == str(local.value)


def test_one_group_and_one_time_on_each_shard_are_enough():
    later = 1 * (np.arange(ROWS) >= 4096)
    assert_fits_as_local(boosting(), X, Y, cuts=CUTS, groups=later)
    assert_fits_as_local(boosting(), X, Y, cuts=CUTS, time=later)


def test_partitions_agree_on_groups_of_different_types():
    groups = in_types(IDS, [int, int, float, "category", str])
    expected = boosting().fit(X, Y, groups=IDS).to_bytes()
    assert vfd.fit(boosting(), cut(X), cut(Y), groups=groups).to_bytes() == expected


@pytest.mark.parametrize("name", ["groups", "time"])
def test_bad_partitions_are_refused(name):
    for values, message in [
        (in_types(DAYS, [int] * 4 + ["datetime64[s]"]), f'"{name}" does not have the same type'),
        (cut(DAYS.mask(DAYS.index == 3000)), f"in partition 3: {name} must be given for every row"),
        ("who", f'{name} names the column "who", which X does not have'),
    ]:
        with pytest.raises(ValueError, match=message):
            vfd.fit(boosting(), cut(X), cut(Y), **{name: values})


def test_ordered_times_need_the_same_levels_in_all_partitions():
    rising, falling = (pd.CategoricalDtype(range(200)[::step], True) for step in (1, -1))
    with pytest.raises(ValueError, match='"time" does not have the same ordered categories'):
        vfd.fit(boosting(), cut(X), cut(Y), time=in_types(DAYS, [rising] * 4 + [falling]))


@pytest.mark.parametrize("names", [{"groups": "id"}, {"time": "day"}])
def test_only_a_random_forest_on_a_table_in_memory_takes_them(names):
    table, [name] = X.assign(id=IDS), names
    expected = forest().fit(table, Y, **names).to_bytes()
    assert vfd.fit(forest(), table, Y, **names).to_bytes() == expected
    with pytest.raises(TypeError, match=f"a forest takes {name} only with X in memory"):
        vfd.fit(forest(), cut(table), cut(Y), **names)
    with pytest.raises(TypeError, match=f"a RandomForestRegressor takes no {name}"):
        vfd.fit(vf.RandomForestRegressor(), table, Y, **names)
