"""Each chart draws the numbers that its table has."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_array_equal
from support import tables
from support.drawings import legend_of
from support.generated import mixed_problem

import vectorforge_py as vf


def drawn(ax):
    ax.figure.draw_without_rendering()
    return ax


@pytest.mark.parametrize("table", [tables.iris, tables.diabetes])
def test_cross_validation(table):
    tree = vf.DecisionTree(None, ccp_alpha="cv_min").fit(*table())
    ax, path = drawn(tree.plot_cv()), tree.cv_table_
    assert_array_equal(ax.lines[0].get_xydata(), path[["leaves", "error"]])
    leaves = tree.splits()["feature"].isna().sum()
    assert ax.lines[1].get_xydata().tolist() == [[leaves, path["error"].min()]]


def test_importance_is_sorted_and_its_labels_are_text_inside_the_figure():
    X, y = mixed_problem()
    X.columns = ["W" * 80, r"$\frac{$", "two\nlines", "_plain"]
    forest = vf.RandomForest(5, mode="regression").fit(X, y)
    ax = drawn(forest.plot_importance("permutation", X, y, top=4, repeats=2))
    expected = forest.importance("permutation", X, y, repeats=2).sort_values(ascending=False)
    assert [bar.get_width() for bar in ax.patches] == expected.tolist()
    assert all(label.get_window_extent().x0 >= 0 for label in ax.get_yticklabels())
    assert len(forest.plot_importance(top=2).patches) == 2


def test_dependence_on_one_column():
    X, y = tables.penguins()
    forest = vf.RandomForest(5).fit(X, y)
    ax = drawn(forest.plot_dependence(X, "bill_length_mm"))
    table = forest.partial_dependence(X, "bill_length_mm")
    assert legend_of(ax) == ["Adelie", "Chinstrap", "Gentoo"]
    assert_array_equal(ax.lines[2].get_xydata(), table[["bill_length_mm", "probability_Gentoo"]])
    ax = drawn(forest.plot_dependence(X, "island", output="Gentoo"))
    assert [label.get_text() for label in ax.get_yticklabels()] == ["Biscoe", "Dream", "Torgersen"]
    assert_array_equal(
        ax.lines[0].get_xdata(), forest.partial_dependence(X, "island")["probability_Gentoo"]
    )


def test_dependence_on_two_columns():
    X, y = tables.penguins()
    forest = vf.RandomForest(5).fit(X, y == "Adelie")
    columns = ["bill_length_mm", "bill_depth_mm"]
    mesh = drawn(forest.plot_dependence(X, columns)).collections[0]
    assert_array_equal(
        mesh.get_array().T.ravel(), forest.partial_dependence(X, columns).iloc[:, -1]
    )
    ax = drawn(forest.plot_dependence(X, ["sex", "bill_length_mm"]))
    table = forest.partial_dependence(X, ["sex", "bill_length_mm"])
    assert legend_of(ax) == ["female", "male"]
    assert_array_equal(ax.lines[1].get_ydata(), table[table["sex"] == "male"].iloc[:, -1])
    with pytest.raises(ValueError, match='"Adelie", "Chinstrap", "Gentoo"'):
        vf.DecisionTree().fit(X, y).plot_dependence(X, columns)


@pytest.mark.parametrize("columns", ["day", "wait", ["day", "wait"], ["town", "day"]], ids=str)
def test_dependence_on_dates_durations_and_many_categories(columns):
    days = pd.date_range("2020-01-01", periods=30)
    X = pd.DataFrame({"day": days, "wait": days - days[0], "town": list("abcdefghij") * 3})
    ax = drawn(vf.DecisionTree().fit(X, np.arange(30)).plot_dependence(X, columns))
    assert ax.get_xlabel() == ("wait (days)" if columns == "wait" else "day")


def test_survival_curves():
    X, y = mixed_problem()
    forest = vf.RandomForest(5).fit(X, vf.Surv(np.exp(y), np.arange(len(y)) % 3 > 0))
    rows = X[:2].set_axis(["_first", "second"])
    ax = drawn(forest.plot_survival(rows))
    assert legend_of(ax) == ["_first", "second"]
    assert ax.lines[1].get_xydata()[0].tolist() == [0, 1]
    assert_array_equal(
        ax.lines[1].get_ydata(), forest.predict_survival(rows, ax.lines[1].get_xdata())[1]
    )
    assert len(legend_of(forest.plot_survival(X, [2, 1]))) == 4
