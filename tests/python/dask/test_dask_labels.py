"""A Dask table's text, classes, indexes and offsets are read as those of a table in memory."""

from itertools import pairwise

import dask.array as da
import dask.dataframe as dd
import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_array_equal
from support.cluster import assert_fits_as_local, local_client, partitioned

import vectorforge_py as vf
import vectorforge_py.dask as vfd

X = pd.DataFrame({"x": np.arange(120.0)})
CUTS = [0, 10, 60, 120]
every_learner = pytest.mark.parametrize("make", [vf.GradientBoosting, vf.RandomForest])


@pytest.fixture(scope="module")
def client():
    with local_client(workers=1) as client:
        yield client


@pytest.mark.slow
@every_learner
@pytest.mark.usefixtures("client")
@pytest.mark.parametrize(
    "y",
    [X["x"] // 60, X["x"] // 5, X["x"] % 3 + (X["x"] == 70) / 2, X["x"] // 11 + 0.0],
    ids=["classes", "many", "one fraction", "many in all"],
)
def test_a_text_y_of_whole_values(make, y):
    assert_fits_as_local(make(3, mode="auto"), X, y.astype(str), cuts=CUTS)


@every_learner
@pytest.mark.usefixtures("client")
def test_class_weights_settle_the_mode(make):
    model = make(3, mode="auto", class_weight="balanced")
    assert assert_fits_as_local(model, X, X["x"] // 80, cuts=CUTS).classes_.tolist() == [0, 1]


@pytest.mark.slow
@every_learner
@pytest.mark.usefixtures("client")
@pytest.mark.parametrize(
    ("table", "y", "message"),
    [
        (X.astype(int).astype(str), X["x"], 'column "x" holds whole numbers as text'),
        (X, "id" + X["x"].astype(str), "looks like an id"),
        (X, X["x"].iloc[[1, 0, *range(2, 120)]], "in partition 0: the index of y"),
    ],
)
def test_mistakes_are_refused(make, table, y, message):
    with pytest.raises(ValueError, match=message):
        vfd.fit(make(3, mode="auto"), partitioned(table, CUTS), partitioned(y, CUTS))


@pytest.mark.usefixtures("client")
def test_predictions_take_an_offset():
    offset = np.log(X["x"] + 1)
    model = vf.GradientBoosting(3, loss="poisson").fit(X, X["x"] % 4, offset=offset)
    cuts = [0, 10, 10, 120]
    parts = [slice(*ends) for ends in pairwise(cuts)]
    chunks = tuple(np.diff(cuts))
    frame, array = partitioned(X, cuts), da.from_array(X.to_numpy(), (chunks, 1))
    expected = model.predict(X, offset=offset)
    for table in frame, array:
        for given in (
            dd.from_map(lambda part: offset.iloc[part], parts, meta=offset[:0]),
            partitioned(offset, cuts),
            da.from_array(offset.to_numpy(), (chunks,)),
        ):
            assert_array_equal(vfd.predict(model, table, offset=given).compute(), expected)
        one = vfd.predict(model, table, offset=0.5).compute()
        assert_array_equal(one, model.predict(X, offset=0.5))
    with_column = partitioned(X.assign(exposure=offset), cuts)
    assert_array_equal(vfd.predict(model, with_column, offset="exposure").compute(), expected)
    with pytest.raises(ValueError, match='offset names the column "exposure"'):
        vfd.predict(model, frame, offset="exposure")

    model = vf.GradientBoosting(3).fit(X, X["x"] > 50, offset=offset)
    shares = vfd.predict_proba(model, with_column, offset="exposure").compute()
    assert_array_equal(shares, model.predict_proba(X, offset=offset))


@pytest.mark.usefixtures("client")
def test_an_array_is_fitted_with_labels_from_delayed():
    y, offset = X["x"] % 4, np.log(X["x"] + 1)
    array = da.from_array(X.to_numpy(), (tuple(np.diff(CUTS)), 1))
    model = vf.GradientBoosting(3)
    vfd.fit(model, array, partitioned(y, CUTS), offset=partitioned(offset, CUTS))
    local = vf.GradientBoosting(3, loss="poisson").fit(X.to_numpy(), y, offset=offset)
    assert model.to_bytes() == local.to_bytes()


@pytest.mark.usefixtures("client")
def test_one_fraction_shows_that_y_is_not_counts():
    y = X["x"] % 4 + (X["x"] == 73) / 2
    with pytest.raises(ValueError, match="y is not counts"):
        vfd.fit(
            vf.GradientBoosting(3),
            *(partitioned(each, CUTS) for each in (X, y)),
            offset=partitioned(y, CUTS),
        )


@pytest.mark.usefixtures("client")
def test_validation_rows_that_are_training_rows_are_left_out():
    rng = np.random.default_rng(0)
    table = pd.DataFrame(rng.normal(size=(200, 3))).add_prefix("x")
    y = table["x0"] + rng.normal(size=200)
    model = vf.GradientBoosting(30, early_stopping_rounds=3)
    assert_fits_as_local(model, table[:120], y[:120], cuts=CUTS, validation=(table, y))
    new = np.mean((model.predict(table[120:]) - y[120:]) ** 2)
    assert model.history()["validation"].min() == pytest.approx(new)
    lazy = (partitioned(each[:120], CUTS) for each in (table, y))
    with pytest.raises(ValueError, match="120 of the 120 rows are copies"):
        vfd.fit(model, *lazy, validation=(table[:120], y[:120]))


@pytest.mark.usefixtures("client")
def test_an_offset_from_parquet_files_whose_narrow_reads_dask_would_merge(tmp_path):
    offset = np.log(X["x"] + 1)
    model = vf.GradientBoosting(3, loss="poisson").fit(X, X["x"] % 4, offset=offset)
    dd.from_pandas(X.assign(exposure=offset), npartitions=3).to_parquet(tmp_path)
    table, expected = dd.read_parquet(tmp_path), model.predict(X, offset=offset)
    for given in "exposure", table["exposure"]:
        predicted = vfd.predict(model, table, offset=given)
        assert_array_equal(predicted.compute(), expected)
        scored = table.assign(predicted=predicted).compute()
        assert_array_equal(scored["predicted"].sort_index(), expected)
