"""Categories are matched by label, and may be many."""

import numpy as np
import pandas as pd
import polars as pl
import pytest
from numpy.testing import assert_array_equal
from support import tables
from support.models import every_exact_model, every_model
from support.processes import run_script

import vectorforge_py as vf


def frame(values):
    return pd.DataFrame({"x": values})


@every_model
def test_levels_may_be_dropped_reordered_or_text(make):
    X, y = tables.penguins()
    model = make().fit(X.astype({"island": "category"}), y)
    rest = X[X["island"] != "Biscoe"]
    expected = model.predict_proba(X)[rest.index]
    for levels in (["Dream", "Torgersen"], ["Torgersen", "new", "Dream", "Biscoe"]):
        for ordered in (False, True):
            recoded = rest.astype({"island": pd.CategoricalDtype(levels, ordered)})
            assert_array_equal(model.predict_proba(recoded), expected)


@every_exact_model
@pytest.mark.parametrize(("labels", "heavier"), [("abb", 1), ("aab", 0), ("ab", 0)])
def test_a_new_category_goes_to_the_heavier_child(make, labels, heavier):
    model = make().fit(frame(list(labels)), [float(label == "b") for label in labels])
    assert model.predict(frame(["new", None])).tolist() == [heavier] * 2


@pytest.mark.parametrize("ordered", [False, True])
def test_a_new_category_is_not_a_missing_value(ordered):
    X = frame(pd.Categorical(["a", None, "b", "b", "b"], ordered=ordered))
    tree = vf.DecisionTree().fit(X, [0, 0, 1, 1, 1])
    assert tree.predict(frame(["new", None])).tolist() == [1, 0]


def test_a_category_that_only_another_node_saw_goes_to_the_heavier_child():
    X = pd.DataFrame({"side": [0, 0, 0, 1], "x": list("abbc")})
    tree = vf.DecisionTree().fit(X, [0, 1, 1, 50])
    assert tree.predict(pd.DataFrame({"side": [0], "x": ["c"]})) == 1


def test_ordered_categories_split_by_their_order():
    levels = ["low", "middle", "high"]
    tree = vf.DecisionTree(1).fit(frame(pd.Categorical(levels, levels, ordered=True)), [0, 9, 1])
    assert tree.splits()["categories"][0] == ["low"]
    assert tree.predict(frame(levels)).tolist() == [0, 5, 5]
    assert vf.DecisionTree(1).fit(frame(levels), [0, 9, 1]).predict(frame(levels))[1] == 9


def test_categories_are_in_code_point_order():
    labels = ["😀", "\uff21", "ä", "a", "B", "9", "10", "z"]
    tree = vf.DecisionTree(1).fit(frame(labels), [0, 0, 0, 0, 0, 0, 0, 1])
    assert tree.splits()["categories"][0] == sorted(labels[:-1])


@pytest.mark.parametrize("labels", [["é", "e\u0301"], ["a", "a "], ["NA", "nan"], ["1", "1.0"]])
def test_similar_declared_labels_stay_apart(labels):
    X = frame(pd.Categorical(labels))
    assert vf.DecisionTree().fit(X, [0, 1]).predict(X).tolist() == [0, 1]


@pytest.mark.parametrize("levels", [33, 54, 65, 256, 1000])
@pytest.mark.parametrize("criterion", ["gini", "squared_error", "absolute_error"])
def test_one_split_finds_any_subset(levels, criterion):
    rng = np.random.default_rng(0)
    codes = np.repeat(np.arange(levels), 3)
    X, y = frame(pd.Categorical(codes)), rng.integers(0, 2, levels)[codes]
    mode = "classification" if criterion == "gini" else "regression"
    assert_array_equal(vf.DecisionTree(1, mode=mode, criterion=criterion).fit(X, y).predict(X), y)


@pytest.mark.slow
@pytest.mark.parametrize("levels", [1000, 50_000])
def test_many_categories_fit_in_bounded_memory(levels):
    script = f"""
        rng = np.random.default_rng(0)
        codes = rng.integers(0, {levels}, 60_000)
        X = pd.DataFrame({{"x": np.char.add("k", codes.astype(str))}})
        limit_memory(200)
        for make in MODELS.values():
            for classes in (2, 20):
                model = make(max_depth=None, mode="classification", n_jobs=1)
                if isinstance(model, vf.GradientBoosting):
                    model.set_params(ntrees=2)  # each round has a tree for each class
                assert model.fit(X, codes % classes).score(X, codes % classes) > 0.9
                assert len(model.to_bytes()) < 30e6
        print("fitted")
    """
    assert run_script(script).stdout == "fitted\n"


def test_an_enum_keeps_its_order_as_a_time():
    months = ["Jan", "Feb", "Mar", "Apr", "May", "Jun"]
    X, cells = np.arange(120.0)[:, None], np.repeat(months, 20)
    enum, ordered = pl.Series(cells, dtype=pl.Enum(months)), pd.Categorical(cells, months, True)
    fits = [vf.DecisionTree(ccp_alpha="cv").fit(X, X[:, 0], time=time) for time in (enum, ordered)]
    assert fits[0].to_bytes() == fits[1].to_bytes()
