"""The columns that raise each row's score most."""

from functools import partial

import numpy as np
import pandas as pd
import polars as pl
import pytest
from numpy.testing import assert_array_equal
from scipy import sparse

import vectorforge_py as vf

RNG = np.random.default_rng(0)
X = pd.DataFrame(
    {
        "debt": RNG.normal(size=300),
        "late": RNG.integers(5, size=300),
        "home": RNG.choice(["rent", "own"], 300),
        "since": pd.Timestamp("2020-01-01") + pd.to_timedelta(RNG.integers(900, size=300), "D"),
        "income": [f"${k:,}" for k in RNG.integers(1000, 9000, 300)],
    }
).set_axis([f"id{k}" for k in range(300)])
SCORE = (X["debt"] + X["late"] / 2 + (X["home"] == "rent") + RNG.normal(size=300)).to_numpy()
THREE = np.array(list("abc"))[np.digitize(SCORE, [1, 2])]
MODELS = [partial(vf.RandomForest, 5, 5, 3, mode="auto"), partial(vf.GradientBoosting, 9)]


def assert_lists(found, values, top):
    """`values` are rows by columns."""
    expected = [
        (r, rank + 1, X.columns[j], X.iloc[r, j], own[j])
        for r, own in enumerate(values)
        for rank, j in enumerate(np.argsort(-own, kind="stable")[:top])
        if own[j] > 1e-13
    ]
    lines = found[["row", "rank", "column", "value", "contribution"]]
    assert list(lines.itertuples(index=False, name=None)) == expected


@pytest.mark.parametrize("make", MODELS)
@pytest.mark.parametrize("background", [None, X[:50]], ids=["alone", "background"])
@pytest.mark.parametrize("top", [1, 4, 99])
def test_reasons_are_the_largest_positive_values(make, background, top):
    model = make().fit(X, SCORE)
    found = model.reasons(X.iloc[:, ::-1], top, background=background)
    assert list(found) == ["row", "rank", "column", "value", "contribution"]
    assert_lists(found, model.explain(X, background=background).values, top)
    assert list(found.index) == list(X.index[found["row"]])
    assert {type(value) for value in found["value"][found["column"] == "late"]} == {int}


@pytest.mark.parametrize("make", MODELS)
@pytest.mark.parametrize("order", [["good", "bad"], ["bad", "good"]])
def test_of_two_classes_the_score_is_the_positive_ones(make, order):
    model = make().fit(X, pd.Categorical(np.where(SCORE > 2, "bad", "good"), order))
    found, values = model.reasons(X), model.explain(X).values
    assert set(found["output"]) == {order[1]}
    assert_lists(
        found, values[..., sorted(order).index(order[1])] if values.ndim > 2 else values, 4
    )
    homes = set(found["value"][found["column"] == "home"])
    assert homes == {"rent" if order[1] == "bad" else "own"}


@pytest.mark.parametrize("make", MODELS)
@pytest.mark.parametrize("cost", [None, [[0, 1, 1], [9, 0, 9], [1, 1, 0]]])
def test_of_more_classes_the_score_is_the_predicted_ones(make, cost):
    model = make(cost=cost).fit(X, THREE)
    found, predicted = model.reasons(X), model.predict(X)
    assert_array_equal(found["output"], predicted[found["row"]])
    values = model.explain(X).values[range(len(X)), :, np.searchsorted(model.classes_, predicted)]
    assert_lists(found, values, 4)


def test_each_quantile_or_column_of_y_has_its_own_lines():
    for model in (
        vf.GradientBoosting(9, loss="quantile", quantile=[0.1, 0.9]).fit(X, SCORE),
        vf.DecisionTree(4).fit(X, np.c_[SCORE, -SCORE]),
    ):
        found, explained = model.reasons(X, 2), model.explain(X)
        for k, name in enumerate(explained.output_names):
            assert_lists(found[found["output"] == name], explained.values[..., k], 2)
    y = pd.DataFrame({"bad": SCORE > 2, "grade": THREE}, X.index)
    model = vf.DecisionTree(4).fit(X, y)
    found = model.reasons(X)
    grades = found[found["output"].str.startswith("grade")]
    assert list(grades["output"]) == list("grade=" + model.predict(X)["grade"].iloc[grades["row"]])
    assert set(found["output"]) - set(grades["output"]) == {model.explain(X).output_names[1]}


def test_other_forms_of_table():
    model = vf.GradientBoosting(9).fit(X, SCORE)
    expected = model.reasons(X).reset_index(drop=True)
    pd.testing.assert_frame_equal(model.reasons(pl.from_pandas(X)), expected)
    row = expected["row"][0]
    found = model.reasons(X.iloc[row].to_dict())
    assert list(found["value"]) == list(expected["value"][expected["row"] == row])
    assert list(model.reasons(X[:0])) == list(expected)
    assert model.reasons(X[:1], background=X[:1]).empty


@pytest.mark.slow
def test_a_wide_sparse_table_is_taken_in_batches():
    wide = sparse.random_array((400, 50_000), density=0.002, random_state=0).tocsr()
    model = vf.GradientBoosting(5, min_samples_leaf=1).fit(wide, RNG.normal(size=400))
    found = model.reasons(wide, 2)
    assert found["row"].max() > 300
    cells = found["row"].to_numpy(), found["column"].str[1:].astype(int).to_numpy() - 1
    assert_array_equal(found["value"], wide[cells])
    assert_array_equal(found["contribution"], model.explain(wide).values[cells])


@pytest.mark.parametrize("top", [0, -1, 1.5, "all"])
def test_a_bad_top_is_refused(top):
    with pytest.raises(ValueError, match="top"):
        vf.DecisionTree(2).fit(X, SCORE).reasons(X, top)
