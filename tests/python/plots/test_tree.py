"""Drawings of trees: what they say, and that nothing overlaps."""

import itertools

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import pytest
from matplotlib.colors import to_hex
from support import tables
from support.drawings import assert_legible, awkward_text, boxes_of, texts_of
from support.models import every_model

import vectorforge_py as vf


@pytest.mark.slow
@pytest.mark.parametrize("depth", [0, 3, 5])
@pytest.mark.parametrize("table", [tables.penguins, tables.air_time, awkward_text])
def test_a_figure_of_its_own(table, depth):
    tree = vf.DecisionTree(depth).fit(*table())
    ax = tree.plot()
    assert len(boxes_of(ax)) == len(tree.splits())
    assert_legible(ax)


@pytest.mark.parametrize("size", [(6.4, 4.8), (12, 2), (4, 9)])
@pytest.mark.parametrize("layout", [None, "constrained"])
def test_axes_that_are_given(size, layout):
    ax = plt.figure(figsize=size, layout=layout).add_subplot()
    assert vf.DecisionTree(3).fit(*tables.penguins()).plot(ax=ax) is ax
    assert_legible(ax)


def test_32_leaves_can_be_read_on_a_page():
    ax = plt.figure(figsize=(7, 9), dpi=200).add_axes((0, 0, 1, 1))
    vf.DecisionTree(5).fit(*tables.air_time()).plot(ax=ax)
    assert len(boxes_of(ax)) == 63
    assert_legible(ax)
    assert min(text.get_fontsize() for text in ax.texts) > 6


def test_a_figure_that_shrinks_afterwards():
    ax = vf.DecisionTree(3).fit(*tables.penguins()).plot()
    ax.figure.set_size_inches(ax.figure.get_size_inches() * 0.7)
    assert_legible(ax)


def test_every_share_and_count_and_a_legend():
    X, y = tables.iris()
    tree = vf.DecisionTree(2).fit(X, y)
    assert texts_of(tree.plot()) == [
        *[
            "all rows",
            "n = 150: 33% 33% 33%",
            "petal length (cm) <= 2.45",
            "petal length (cm) > 2.45",
        ],
        *["n = 100: 0% 50% 50%", "petal width (cm) <= 1.75", "petal width (cm) > 1.75"],
        *["class", "setosa", "versicolor", "virginica"],
        *["100%", "0%", "0%", "0%", "91%", "2%", "0%", "9%", "98%"],
        *["n", "50", "54", "46", "setosa", "versicolor", "virginica"],
    ]
    assert "90.74%" in texts_of(tree.plot(digits=4))
    assert [to_hex(key.get_facecolor()) for key in tree.plot().patches[-3:]] == [
        "#0072b2",
        "#e69f00",
        "#009e73",
    ]


def test_classes_keep_their_declared_order_and_weights_are_shown():
    y = pd.Categorical(["high", "low", "low", "low"], ["low", "high"])
    texts = texts_of(vf.DecisionTree(0).fit(np.c_[:4], y, [7, 1, 1, 1]).plot())
    assert texts == [
        "all rows",
        "class",
        "high",
        "30%",
        "70%",
        "n",
        "4",
        "weight",
        "10",
        "low",
        "high",
    ]


def test_numbers_survival_and_outputs_are_named():
    X = np.c_[[0, 0, 1, 1]]
    assert texts_of(vf.DecisionTree().fit(X, [1, 2, 5, 7]).plot())[-7:] == [
        *["mean", "1.5", "6", "n", "2", "2", "mean from 1.5 to 6"]
    ]
    survival = vf.DecisionTree().fit(X, vf.Surv([1, 2, 5, 7], [1, 1, 0, 0]))
    assert {"risk", "median time", "not reached"} <= set(texts_of(survival.plot()))
    outputs = vf.DecisionTree().fit(X, pd.DataFrame({"width": [1, 1, 2, 2], "height": 9}))
    assert texts_of(outputs.plot())[4:10] == ["width", "1", "2", "height", "9", "9"]


def test_a_long_list_of_categories_is_said_briefly():
    towns = pd.DataFrame({"town": np.repeat([f"town number {i:02}" for i in range(30)], 2)})

    def words(rare):
        return " ".join(texts_of(vf.DecisionTree().fit(towns, np.arange(60) < 2 * rare).plot()))

    assert "town not in {town number 00, town number 01}" in words(2)
    assert "town number 08, +5 more}" in words(14)


@every_model
def test_a_deep_tree_is_cut_off(make):
    texts = texts_of(make(max_depth=9).fit(*tables.air_time()).plot(max_depth=2))
    assert [text.endswith("...") for text in texts].count(True) == 4
    assert "... splits further" in texts


def test_a_narrow_tree_is_drawn_deeper():
    chain = vf.DecisionTree(None).fit(np.c_[:12], 10.0 ** np.arange(12))
    assert len(boxes_of(chain.plot())) == 2 * 8 + 1


def test_too_many_boxes():
    with pytest.raises(ValueError, match="max_depth"):
        vf.DecisionTree(None).fit(*tables.air_time()).plot(max_depth=None)


def test_dollar_signs_are_not_mathematics():
    ax = vf.DecisionTree().fit(pd.DataFrame({r"$\frac{$": [1, 2]}), ["a", "b"]).plot()
    ax.figure.draw_without_rendering()
    assert "$" in ax.texts[2].get_text()


def test_long_names_that_differ_at_the_end_stay_apart():
    names = [
        f"household income before tax and benefits, in the year {year}" for year in (2019, 2020)
    ]
    X = pd.DataFrame([[0, 0], [0, 1], [1, 0], [1, 1]], columns=names)
    words = " ".join(texts_of(vf.DecisionTree().fit(X, [0, 1, 5, 6]).plot()))
    assert "2019" in words
    assert "2020" in words


@pytest.mark.parametrize(("classes", "colours"), [(26, 26), (40, 33)])
def test_each_of_many_classes_has_its_own_colour(classes, colours):
    tree = vf.DecisionTree(None, mode="classification").fit(np.c_[:classes], np.arange(classes))
    leaves = itertools.compress(
        boxes_of(tree.plot(max_depth=None)), tree.splits()["feature"].isna()
    )
    assert len({box.get_facecolor() for box in leaves}) == colours
