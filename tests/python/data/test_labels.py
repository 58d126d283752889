"""y in any type comes back as it was given."""

import datetime

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from numpy.testing import assert_array_equal
from sklearn.metrics import get_scorer
from support import tables
from support.models import every_exact_model, every_model

import vectorforge_py as vf

X = np.arange(5.0).reshape(-1, 1)
PATTERN = [0, 1, 1, -1, -1]


@every_exact_model
@pytest.mark.parametrize(
    "labels",
    [
        np.array([5, 3, 4]),
        np.array([10, 2, 1], dtype=np.uint8),
        np.array([1, -1]),
        np.array([2.0, -7.0], dtype=np.float32),
        np.array([2**53, -(2**53)]),
        np.array([True, False]),
        np.array(["é", "z", "E"]),
        np.array(["😀", "\uff21", "10"], dtype=object),
        np.array([10, 9], dtype=object),
        np.array([b"y", b"n"]),
        np.array(["2021-01-01", "2020-01-01"], dtype="M8[D]"),
        np.array([datetime.date(2021, 1, 1), datetime.date(2020, 1, 1)]),
    ],
    ids=str,
)
def test_labels_come_back_as_given(make, labels):
    y = labels[PATTERN]
    model = make(mode="classification").fit(X, y)
    assert_array_equal(model.predict(X), y, strict=True)
    assert_array_equal(model.classes_, np.unique(y), strict=True)
    probabilities = model.predict_proba(X)
    if isinstance(model, vf.GradientBoosting | vf.AdaBoost):  # which are never certain
        probabilities = probabilities.round()
    assert_array_equal(probabilities, y[:, None] == model.classes_)


@every_exact_model
@pytest.mark.parametrize("labels", [["b", "a", "c"], [True, False], [10, 2, 3]], ids=str)
@pytest.mark.parametrize(
    "convert",
    [
        tuple,
        pd.Series,
        pd.Index,
        pd.array,
        pd.Categorical,
        pd.DataFrame,
        pl.Series,
        pa.array,
        pytest.param(lambda y: np.array(y)[:, None], id="n x 1"),
        pytest.param(lambda y: pl.DataFrame({"y": y}), id="polars frame"),
        pytest.param(lambda y: pa.table({"y": y}), id="arrow table"),
        pytest.param(lambda y: pa.array(y).dictionary_encode(), id="arrow dictionary"),
    ],
)
def test_every_form_of_y_gives_one_model(make, labels, convert):
    y = [labels[i] for i in PATTERN]
    model = make(mode="classification").fit(X, convert(y))
    assert model.to_bytes() == make(mode="classification").fit(X, y).to_bytes()
    assert model.predict(X).tolist() == y
    assert model.score(X, convert(y)) == 1


@every_exact_model
@pytest.mark.parametrize("labels", [["b", "a", "c"], [True, False], [10, 2, 3]], ids=str)
def test_a_declared_order_changes_no_probability(make, labels):
    y = [labels[i] for i in PATTERN]
    declared = make(mode="classification").fit(X, pd.Categorical(y, labels))
    plain = make(mode="classification").fit(X, y)
    assert declared.predict(X).tolist() == y
    assert_array_equal(declared.classes_, plain.classes_, strict=True)
    assert_array_equal(declared.predict_proba(X), plain.predict_proba(X))


@every_model
def test_roc_auc_of_a_categorical_is_that_of_text(make):
    X, y = tables.diabetes()
    text = np.where(y > 140, "high", "low")
    scores = [
        get_scorer("roc_auc")(make(mode="classification").fit(X, labels), X, labels)
        for labels in (text, pd.Series(pd.Categorical(text, ["low", "high", "unused"], True)))
    ]
    assert scores[0] == scores[1] > 0.8


@pytest.mark.parametrize(
    ("y", "has_classes"),
    [([1, 2], False), ([1.5, 2], False), (["1", "2"], True), ([True, False], True)],
)
def test_the_mode_follows_y(y, has_classes):
    assert hasattr(vf.DecisionTree().fit(X[:2], y), "classes_") == has_classes
    assert hasattr(vf.DecisionTree().fit(X[:2], pd.Categorical(y)), "classes_")


@every_model
@pytest.mark.parametrize("y", [np.arange(101) % 2 + 0.5, np.arange(101)], ids=["halves", "prices"])
def test_classification_of_measurements_suggests_regression(make, y):
    with pytest.raises(ValueError, match="regression"):
        make(mode="classification").fit(np.zeros((101, 1)), y)


def test_thousands_of_text_classes():
    X = np.arange(6000.0).reshape(-1, 1)
    y = [f"class {row // 2}" for row in range(6000)]
    assert_array_equal(vf.DecisionTree(None).fit(X, y).predict(X), y)


@every_model
@pytest.mark.parametrize(
    ("y", "mode"),
    [
        ([1.0, np.nan], "auto"),
        ([1.0, np.inf], "auto"),
        ([1.0, np.inf], "classification"),
        (["a", None], "auto"),
        (["a", ""], "auto"),
        (["a", np.nan], "auto"),
        (pd.array([True, None]), "auto"),
        (pd.Categorical(["a", None]), "auto"),
        (np.ma.masked_equal([1, 2], 2), "auto"),
        (["a", 1], "auto"),
        (["a", "b"], "regression"),
        ([2**53, 2**53 + 1], "classification"),
        ([10**400, 1], "regression"),
        ([1j, 2j], "auto"),
        (pd.to_timedelta([1, 2], unit="s"), "auto"),
        (np.array([1, 2], dtype="M8[D]"), "auto"),
        ([[[1], [2]], [[3], [4]]], "auto"),
        ([1, 2, 3], "auto"),
        (None, "auto"),
    ],
    ids=lambda value: str(value)[:30],
)
def test_an_unusable_y(make, y, mode):
    with pytest.raises(ValueError, match=r"\by\b"):
        make(mode=mode).fit(X[:2], y)
