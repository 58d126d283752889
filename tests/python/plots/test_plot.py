"""Drawings of trees: boxes stay apart, and text stays in its box."""

import itertools

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import pytest
from support import tables
from support.generated import mixed_problem
from support.models import every_model

import vectorforge_py as vf


@pytest.fixture(autouse=True)
def _without_a_screen():
    plt.switch_backend("agg")
    yield
    plt.close("all")


def awkward_text():
    X, y = mixed_problem("gini", 500)
    X.columns = ["W" * 80, r"from $1 to $\frac{", "two\nlines", "100% <b>Größe</b>"]
    return X, np.array(["$a$", "a class with a rather long name " * 3, "_"])[y]


def assert_legible(ax):
    ax.figure.draw_without_rendering()
    boxes = [patch.get_window_extent() for patch in ax.patches]
    assert len(ax.texts) == 2 * len(boxes)
    assert not any(a.overlaps(b) for a, b in itertools.combinations(boxes, 2))
    for box, condition, outcome in zip(boxes, ax.texts[::2], ax.texts[1::2], strict=True):
        lines = condition.get_window_extent(), outcome.get_window_extent()
        assert all(box.count_contains(line.corners()) == 4 for line in lines), condition
        assert ax.bbox.count_contains(box.corners()) == 4


@pytest.mark.parametrize("depth", [0, 3, 5])
@pytest.mark.parametrize("table", [tables.penguins, tables.air_time, awkward_text])
def test_a_figure_of_its_own(table, depth):
    tree = vf.DecisionTree(depth).fit(*table())
    ax = tree.plot()
    assert len(ax.patches) == len(tree.splits())
    assert_legible(ax)


@pytest.mark.parametrize("size", [(6.4, 4.8), (12, 2), (4, 9)])
@pytest.mark.parametrize("layout", [None, "constrained"])
def test_axes_that_are_given(size, layout):
    ax = plt.figure(figsize=size, layout=layout).add_subplot()
    assert vf.DecisionTree(3).fit(*tables.penguins()).plot(ax=ax) is ax
    assert_legible(ax)


def test_a_figure_that_shrinks_afterwards():
    ax = vf.DecisionTree(3).fit(*tables.penguins()).plot()
    ax.figure.set_size_inches(ax.figure.get_size_inches() * 0.7)
    assert_legible(ax)


@every_model
def test_a_deep_tree_is_cut_off(make):
    ax = make(max_depth=9).fit(*tables.air_time()).plot(max_depth=2)
    assert [text.get_text().endswith("...") for text in ax.texts].count(True) == 4


def test_too_many_boxes():
    with pytest.raises(ValueError, match="max_depth"):
        vf.DecisionTree(None).fit(*tables.air_time()).plot(max_depth=None)


def test_dollar_signs_are_not_mathematics():
    ax = vf.DecisionTree().fit(pd.DataFrame({r"$\frac{$": [1, 2]}), ["a", "b"]).plot()
    ax.figure.draw_without_rendering()
    assert "$" in ax.texts[2].get_text()


def test_long_names_that_differ_at_the_end_stay_apart():
    names = [f"household income before tax in {year}" for year in (2019, 2020)]
    X = pd.DataFrame([[0, 0], [0, 1], [1, 0], [1, 1]], columns=names)
    texts = [text.get_text() for text in vf.DecisionTree().fit(X, [0, 1, 5, 6]).plot().texts]
    assert texts[2] != texts[4]


def test_each_of_many_classes_has_its_own_colour():
    tree = vf.DecisionTree(None, mode="classification").fit(np.c_[:26], np.arange(26))
    leaves = tree.splits()["feature"].isna()
    patches = itertools.compress(tree.plot(max_depth=None).patches, leaves)
    assert len({patch.get_facecolor() for patch in patches}) == 26
