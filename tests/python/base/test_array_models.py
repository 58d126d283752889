"""What holds for every model that is not a tree: names, copies, files and failures."""

import copy
import pickle
import struct
import zlib

import numpy as np
import pandas as pd
import polars as pl
import pytest
from numpy.testing import assert_array_equal
from sklearn.base import clone
from sklearn.exceptions import NotFittedError
from support.array_models import CASES, answer, case, numeric_table
from support.processes import run_script

import vectorforge_py as vf
from vectorforge_py import _core

every_case = pytest.mark.parametrize("name", CASES)


def packed(arrays):
    """A model file with a valid checksum, written without the core's checks."""

    def text(value):
        return struct.pack("<I", len(value.encode())) + value.encode()

    body = b""
    for name, array in arrays.items():
        is_text = isinstance(array, list)
        cells = b"".join(map(text, array)) if is_text else np.asarray(array, float).tobytes()
        body += text(name) + struct.pack("<BQ", 0 if is_text else 8, len(array)) + cells
    body = b"\x89VFM\r\n\x1a\n" + struct.pack("<IQ", 1, len(body) + 24) + body
    return body + struct.pack("<I", zlib.crc32(body))


def unpacked(stored):
    """Every array of a model file."""
    if _core.stored_type(stored) not in ("Pipeline", "ColumnTransformer"):
        return _core.unpack_arrays(stored)
    arrays, files = _core.unpack_composite(stored)
    steps = np.frombuffer(b"".join(files), np.uint8)
    return arrays | {"steps.size": np.array([len(file) for file in files]), "steps": steps}


@every_case
def test_columns_are_matched_by_name(name):
    model, X, y = case(name)
    expected = answer(model.fit(X, y), X)
    shuffled = X[["d", "c", "b", "a"]].assign(extra="text")
    assert_array_equal(answer(model, shuffled), expected)
    assert_array_equal(answer(model, pl.from_pandas(shuffled)), expected)
    assert len(answer(model, X[:0])) == 0
    with pytest.raises(ValueError, match=r'no column "[ad]"'):
        answer(model, X[["b", "c"]])


@every_case
def test_copies_and_files_are_independent_working_models(name, tmp_path):
    model, X, y = case(name)
    expected, stored = answer(model.fit(X, y), X), model.to_bytes()
    model.save(tmp_path / "model")
    copies = [
        pickle.loads(pickle.dumps(model)),
        copy.deepcopy(model),
        vf.load_model(tmp_path / "model"),
    ]
    assert model.fit(*case(name, seed=1)[1:]).to_bytes() != stored
    for other in copies:
        assert_array_equal(answer(other, X), expected)
        assert other.to_bytes() == stored
        assert clone(other).fit(X, y).to_bytes() == stored
        assert "not fitted" not in str(other)


@every_case
def test_a_failed_fit_leaves_the_previous_model(name):
    model, X, y = case(name)
    with pytest.raises(NotFittedError):
        answer(model, X)
    stored = model.fit(X, y).to_bytes()
    with pytest.raises(ValueError, match="no rows"):
        model.fit(X[:0], None if y is None else y[:0])
    assert model.to_bytes() == stored


@pytest.mark.parametrize("name", [name for name in CASES if CASES[name][2] or name == "KMeans"])
@pytest.mark.parametrize(
    ("cell", "message"),
    [(np.nan, "has a missing"), (np.inf, "has an infinite"), ("x", "held|text")],
)
def test_dense_models_name_the_column_that_they_refuse(name, cell, message):
    model, X, y = case(name)
    spoiled = X.assign(c=cell if cell == "x" else X["c"].where(X.index != 7, cell))
    with pytest.raises(ValueError, match=f'column "c" .*({message})'):
        model.fit(spoiled, y)
    with pytest.raises(ValueError, match=f'column "c" .*({message})'):
        answer(model.fit(X, y), spoiled)


@pytest.mark.parametrize("make", [lambda: vf.KNN(1), vf.LogisticRegression, vf.SoftmaxRegression])
@pytest.mark.parametrize(
    "labels", [[7, 3], [1, -1], [True, False], ["é", "z"], pd.Categorical(["b", "a"], ["b", "a"])]
)
def test_labels_come_back_as_given(make, labels):
    y = pd.Series(labels).repeat(2)
    model = make().fit([[0], [1], [5], [6]], y)
    assert model.predict([[0], [6]]).tolist() == list(labels)
    assert model.classes_.tolist() == sorted(labels)
    assert vf.load_model(model.to_bytes()).predict([[0], [6]]).tolist() == list(labels)


@every_case
def test_a_crafted_file_is_refused_or_works(name):
    model, X, y = case(name)
    arrays = unpacked(model.fit(X, y).to_bytes())
    assert vf.load_model(packed(arrays)).to_bytes() == model.to_bytes()
    for key, array in arrays.items():
        numbers = [np.full(len(array), value) for value in (-1, 0, 0.5, 1e9, 1e300, np.nan)]
        shorter = arrays | {key: array[:-1]}
        if len(array) and key not in ("num_cols", "cat_cols"):
            with pytest.raises(ValueError, match="model file"):
                vf.load_model(packed(shorter))
        for changed in [*numbers, ["x"] * len(array), array[:0], np.zeros(len(array) + 1)]:
            try:
                with np.errstate(all="ignore"):
                    result = answer(vf.load_model(packed(arrays | {key: changed})), X)
            except ValueError:
                continue
            assert len(result) == len(X)


def test_a_file_limits_the_nesting_of_pipelines():
    model = vf.MinMaxScaler()
    for _ in range(8):
        model = vf.Pipeline([model])
    steps = np.frombuffer(model.fit([[0], [1]]).to_bytes(), np.uint8)
    stored = packed({"type": ["Pipeline"], "steps.size": np.array([len(steps)]), "steps": steps})
    with pytest.raises(ValueError, match="nested at most 8"):
        vf.load_model(stored)


@pytest.mark.slow
def test_ctrl_c_stops_clustering_and_a_search_for_neighbours():
    run_script("""
        import signal
        signal.signal(signal.SIGALRM, signal.default_int_handler)
        X = np.random.default_rng(0).normal(size=(400_000, 20))
        clusters = vf.KMeans(50, n_init=1).fit(X[:100])
        stored = clusters.set_params(n_init=10**6).to_bytes()
        neighbours = vf.KNN(mode="regression").fit(X, X[:, 0])
        for call in (clusters.fit, neighbours.predict):
            signal.setitimer(signal.ITIMER_REAL, 0.3)
            with pytest.raises(KeyboardInterrupt):
                call(X)
        assert clusters.to_bytes() == stored
    """)


@pytest.mark.parametrize("make", [vf.KNN, vf.DecisionTree, vf.GradientBoosting])
def test_default_column_numbers_are_names_only_if_the_models_are(make):
    X, y, _ = numeric_table()
    numbered = X.set_axis(range(4), axis=1)
    named, backwards = make().fit(X, y), make().fit(numbered[[3, 2, 1, 0]], y)
    assert list(named.predict(numbered)) == list(named.predict(X))
    assert list(backwards.predict(numbered)) == list(backwards.predict(X.to_numpy()[:, ::-1]))
