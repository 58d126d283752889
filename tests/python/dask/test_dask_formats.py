"""Partitions agree on one format for their text, even where only one of them settles it."""

import numpy as np
import pandas as pd
import pytest
from support.cluster import assert_fits_as_local, local_client, partitioned
from support.spelled import SPELLINGS, spelled_table

import vectorforge_py as vf
import vectorforge_py.dask as vfd

CUTS = [0, 5, 100, 200]
ROWS = np.arange(200)
pytestmark = pytest.mark.usefixtures("client")
every_learner = pytest.mark.parametrize("make", [vf.GradientBoosting, vf.RandomForest])

# Only the last row of each shows how the others are to be read.
LATE = pd.DataFrame(
    {
        "day": [f"{k % 12 + 1}/{k // 12 % 12 + 1}/2024" for k in ROWS[1:]] + ["12/31/2024 9:30"],
        "comma": [f"{1000 + 7 * k:,}" for k in ROWS[1:]] + ["1,000,000"],
        "point": [f"{1000 + 7 * k:,}".replace(",", ".") for k in ROWS[1:]] + ["1.000,5"],
        "plain": [f"{k}.5" for k in ROWS[1:]] + ["1,000.5"],
    }
)


@pytest.fixture(scope="module")
def client():
    with local_client(workers=1) as client:
        yield client


@pytest.mark.slow
@every_learner
def test_every_spelling(make):
    _, X, y = spelled_table(list(SPELLINGS), 0, rows=200)
    model = assert_fits_as_local(make(3, mode="auto"), X, y, cuts=CUTS)
    assert model.schema()["format"].tolist() == list(SPELLINGS)


@pytest.mark.slow
@every_learner
@pytest.mark.parametrize("mode", ["auto", "regression"])
@pytest.mark.parametrize("y", ["comma", "point"])
def test_the_last_partition_settles_x_and_y(make, mode, y):
    model = assert_fits_as_local(make(3, mode=mode), LATE, LATE[y], cuts=CUTS)
    assert model.schema()["format"].tolist() == [
        "MM/DD/YYYY hh:mm",
        "1,234.5",
        "1.234,5",
        "1,234.5",
    ]
    assert model.predict(LATE).min() > 500


def test_the_last_partition_settles_the_times():
    booster = vf.GradientBoosting(5, early_stopping_rounds=2)
    assert_fits_as_local(booster, LATE, ROWS * 1.0, cuts=CUTS, time=LATE["day"])


@every_learner
def test_a_y_of_a_few_labels_is_classes(make):
    y = pd.Series([f"{k // 70}0%" for k in ROWS])
    model = assert_fits_as_local(make(3, mode="auto"), LATE, y, cuts=CUTS)
    assert model.classes_.tolist() == ["00%", "10%", "20%"]


@pytest.mark.parametrize(
    ("cells", "message"),
    [
        ([f"{k} kg" if k < 100 else f"{k} lb" for k in ROWS], "different units"),
        ([f"{k}.5" if k < 100 else f"{k},5" for k in ROWS], "needs the point"),
        ([f"13/1/{1900 + k}" if k < 100 else f"1/13/{1900 + k}" for k in ROWS], "different orders"),
        ([f"${k}" if k < 100 else f"word {k}" for k in ROWS], "not have the same type"),
    ],
)
def test_partitions_that_disagree_are_refused(cells, message):
    X = partitioned(pd.DataFrame({"x": cells}), CUTS)
    with pytest.raises(ValueError, match=f'column "x" .*{message}'):
        vfd.fit(vf.GradientBoosting(3), X, partitioned(ROWS * 1.0, CUTS))
