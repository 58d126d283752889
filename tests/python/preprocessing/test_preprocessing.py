"""Scalers, encoders and the split."""

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn import preprocessing

import vectorforge_py as vf


def test_scalers_equal_scikit_learn_with_gaps():
    rng = np.random.default_rng(0)
    X = rng.lognormal(size=(20_001, 3)) * [1, 1e6, 1e-6]
    X[rng.random(len(X)) < 0.2, 1] = X[:9000, 2] = np.nan
    expected = (X - np.nanmean(X, axis=0)) / np.nanstd(X, axis=0, ddof=1)
    assert_allclose(vf.StandardScaler().fit_transform(X), expected, atol=1e-11)
    peer = preprocessing.MinMaxScaler().fit_transform(X)
    assert_allclose(vf.MinMaxScaler().fit_transform(X), peer, atol=1e-14)


def test_standard_deviations_at_any_magnitude():
    x = np.arange(1.0, 11)
    X = pd.DataFrame({"t": 1.7e9 + x, "tiny": x * 1e-300, "huge": x * 1e300, "same": 1234.567})
    X.index += 5
    scaler = vf.StandardScaler().fit(X)
    assert_allclose(scaler.sd_, [*(x.std(ddof=1) * np.array([1, 1e-300, 1e300])), 1], rtol=1e-14)
    scaled = scaler.transform(X)
    assert scaled.columns.equals(X.columns)
    assert scaled.index.equals(X.index)
    assert (scaled["same"] == 0).all()


def test_a_scaler_can_be_given_its_numbers():
    assert vf.StandardScaler([1, 2], [2, 4]).transform([[3, 10]]).tolist() == [[1, 2]]
    named = vf.StandardScaler({"a": 1, "b": 2}, {"b": 4, "a": 2})
    assert vf.load_model(named.to_bytes()).transform({"b": [10], "a": [3]}).iloc[0].tolist() == [
        1,
        2,
    ]
    with pytest.raises(ValueError, match="sd must be"):
        vf.StandardScaler([1], [0]).transform([[1]])


def test_min_max_scaling_is_exact_for_each_column():
    scaler = vf.MinMaxScaler().fit([[1, 10, 7], [2, 20, 7], [3, 30, 7]])
    assert scaler.transform([[1, 10, 7], [2, 20, 7], [3, 30, 9]]).T.tolist() == [
        [0, 0.5, 1],
        [0, 0.5, 1],
        [0, 0, 0],
    ]
    assert (scaler.minv_.tolist(), scaler.maxv_.tolist()) == ([1, 10, 7], [3, 30, 7])


@pytest.mark.parametrize("convert", [pd.DataFrame, pl.DataFrame, pa.table])
def test_constant_columns_are_dropped(convert):
    columns = {"a": 1e9 + np.arange(3), "b": [1234.567] * 3, "c": [1, None, 3], "d": list("xxy")}
    X, keep = vf.drop_constant_columns(convert(columns | {"e": list("xxx"), "f": [0.0, 1e-7, 0.0]}))
    assert keep.tolist() == [0, 2, 3]
    assert X.equals(convert({name: columns[name] for name in "acd"}))


@pytest.mark.parametrize(
    "values",
    [["b", "a"], [30, 10], [0.5, 0.25], [True, False], pd.Categorical(["z", "y"]), ["NA", "ä"]],
)
def test_labels_are_coded_in_first_seen_order(values):
    x = pd.Series(values).iloc[[0, 1, 0]]
    fitted = vf.LabelEncoder().fit(x=x)
    for encoder in (fitted, vf.load_model(fitted.to_bytes())):
        assert encoder.transform(x).tolist() == [0, 1, 0]
        assert encoder.map_ == {values[0]: 0, values[1]: 1}
        assert encoder.inverse_transform([1, None, 0]).tolist() == [values[1], None, values[0]]


def test_unseen_labels_and_codes():
    encoder = vf.LabelEncoder().fit(["a", None, "b"])
    assert_array_equal(encoder.transform(["b", "new", None]), [1, np.nan, np.nan])
    with pytest.raises(ValueError, match="codes from 0 to 1"):
        encoder.inverse_transform([-1])


def test_one_hot_columns():
    df = pd.DataFrame({"town": ["b", None, "NA"], "n": [10, 2, 10], "ok": [True, False, None]})
    encoder = vf.OneHotEncoder()
    coded = encoder.fit_transform(df=df)
    assert " ".join(coded) == "town_b town_NA town_NA.1 n_10 n_2 ok_TRUE ok_FALSE ok_NA"
    assert coded.iloc[1].tolist() == [0, 1, 0, 0, 1, 0, 1, 0]
    assert encoder.categories_ == {
        "town": ["b", None, "NA"],
        "n": [10, 2],
        "ok": [True, False, None],
    }
    new = encoder.transform({"ok": [None], "n": [5], "town": ["new"]})
    assert new.iloc[0].tolist() == [0, 0, 0, 0, 0, 0, 0, 1]


def test_a_seeded_split_picks_the_rows_that_r_does():
    before = np.random.get_state()[1].copy()  # noqa: NPY002
    rows = np.arange(1, 100_001)
    split = vf.train_test_split(rows[:10], rows[:10], seed=42)
    assert [*split.X_train, *split.X_test] == [1, 5, 10, 8, 2, 4, 6, 9, 7, 3]
    first = vf.train_test_split(rows, rows, seed=7).y_train[:5]
    assert first.tolist() == [91603, 4572, 51906, 63706, 95624]
    assert_array_equal(np.random.get_state()[1], before)  # noqa: NPY002


@pytest.mark.parametrize(("n", "share", "training"), [(2, 0.2, 1), (90, 0.3, 63), (9, 1e-20, 8)])
def test_every_row_is_in_one_half(n, share, training):
    split = vf.train_test_split(range(n), range(n), share)
    assert len(split.X_train) == training
    assert sorted(split.X_train + split.X_test) == list(range(n))


@pytest.mark.parametrize("convert", [pd.DataFrame, pl.DataFrame, pa.table])
def test_a_split_keeps_frames_and_categories(convert):
    y = pd.Categorical(list("abcde"), list("edcba"))
    split = vf.train_test_split(convert({"x": list("abcde")}), y, 0.4, 1)
    assert type(split.X_test) is type(convert({"x": []}))
    assert np.asarray(split.X_test["x"]).tolist() == list(split.y_test)
    assert split.y_test.dtype == y.dtype


def test_what_a_split_refuses():
    with pytest.raises(ValueError, match="X has 3 rows, but y has 2"):
        vf.train_test_split([1, 2, 3], [1, 2])
    with pytest.raises(ValueError, match="test_size must be"):
        vf.train_test_split([1, 2], [1, 2], 1)
    with pytest.raises(ValueError, match="too few to split"):
        vf.train_test_split([1], [1])


@pytest.mark.parametrize("make", [vf.StandardScaler, vf.MinMaxScaler])
def test_scaling_does_not_depend_on_the_layout(make):
    X = np.random.default_rng(0).normal(size=(1000, 5))
    X[300, 4] = np.nan
    assert_array_equal(make().fit_transform(X), make().fit_transform(np.asfortranarray(X)))
    with pytest.raises(ValueError, match='column "x5" has an infinite value in row 301'):
        make().fit(X).transform(np.nan_to_num(X, nan=np.inf))
