"""Layouts, colours, text sizes, labels, titles and legends."""

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import pytest
from matplotlib.colors import to_hex
from matplotlib.container import ErrorbarContainer
from numpy.testing import assert_allclose, assert_array_equal
from support import tables
from support.drawings import assert_legible, awkward_text, boxes_of, legend_of, texts_of
from support.generated import mixed_problem

import vectorforge_py as vf


def column(height=4):
    return plt.figure(figsize=(3.3, height), dpi=300, layout="constrained").add_subplot()


def lives():
    X, y = mixed_problem()
    return X, vf.Surv(np.exp(y), np.arange(len(y)) % 3 > 0)


@pytest.mark.parametrize("layout", ["sideways", "top_down", "indented"])
@pytest.mark.parametrize(
    ("table", "depth"), [(tables.penguins, 0), (tables.penguins, 5), (awkward_text, 3), (lives, 3)]
)
def test_nothing_overlaps_and_children_follow_their_parent(layout, table, depth):
    tree = vf.DecisionTree(depth).fit(*table())
    ax = tree.plot(layout=layout, max_depth=None)
    assert_legible(ax)
    boxes = [box.get_bbox() for box in boxes_of(ax)]
    for split in tree.splits().dropna(subset="feature").itertuples():
        parent, left, right = (boxes[int(i)] for i in (split.node, split.left, split.right))
        if layout == "top_down":
            assert parent.y1 < left.y0 == right.y0
            assert left.x1 < right.x0
        else:
            assert parent.x0 < left.x0 == right.x0
            assert left.y1 < right.y0
            assert parent.y1 < left.y0 if layout == "indented" else parent.x1 < left.x0


@pytest.mark.parametrize("table", [tables.penguins, tables.iris])
def test_in_a_column_the_root_comes_first_and_the_text_can_be_read(table):
    ax = vf.DecisionTree(3).fit(*table()).plot(ax=column(4.5))
    assert_legible(ax)
    root, *others = boxes_of(ax)
    assert all(root.get_x() < box.get_x() and root.get_y() < box.get_y() for box in others)
    assert all(root.get_linewidth() > 2 * box.get_linewidth() for box in others)
    assert min(text.get_fontsize() for text in ax.texts) > 6


def test_an_indented_figure_of_its_own_fits_a_column():
    ax = vf.DecisionTree(3).fit(*tables.penguins()).plot(layout="indented")
    assert ax.figure.get_figwidth() <= 3.3


def test_the_text_has_the_size_that_was_set():
    tree = vf.DecisionTree(2).fit(*tables.penguins())
    own = tree.plot(font_size=14)
    own.figure.set_dpi(300)
    for size, ax in [(7, tree.plot(ax=column(), font_size=7)), (14, own)]:
        assert_legible(ax)
        assert_allclose([text.get_fontsize() for text in ax.texts], size)
    with pytest.raises(ValueError, match="does not fit at a font_size of 20, but would at about"):
        tree.plot(ax=column(), font_size=20)
    ax = tree.plot_importance(font_size=6)
    ax.figure.draw_without_rendering()
    texts = [ax.xaxis.label, *ax.get_xticklabels(), *ax.get_yticklabels()]
    assert {text.get_fontsize() for text in texts} == {6}


def test_colours_in_order_and_by_name():
    X, y = tables.iris()
    tree = vf.DecisionTree(2).fit(X, y)

    def keys(colors):
        return [to_hex(key.get_facecolor()) for key in tree.plot(colors=colors).patches[-3:]]

    assert keys(["red", (0, 1, 0), "0"]) == ["#ff0000", "#00ff00", "#000000"]
    assert keys({"virginica": "red"}) == ["#0072b2", "#e69f00", "#ff0000"]
    ax = tree.plot_dependence(X, 2, colors={"virginica": "red"}, output="virginica")
    assert ax.lines[0].get_color() == "#ff0000"
    grey = vf.DecisionTree(2).fit(*tables.diabetes()).plot(colors="black")
    assert all(len(set(patch.get_facecolor()[:3])) == 1 for patch in grey.patches)


def test_a_label_renames_one_kind_of_thing():
    X = pd.DataFrame({"n": ["no", "no", "yes", "yes"]})
    tree = vf.DecisionTree().fit(X, X["n"])
    labels = {"n": r"Smokes, $\frac{$", "yes": "died", "n=no": "never", "all rows": "Everyone"}
    assert tree.rules(labels=labels).splitlines() == [
        "[0] Everyone: no (50% of 4 rows)",
        r"| [1] Smokes, $\frac{$ in {never}: no (100% of 2 rows) *",
        r"| [2] Smokes, $\frac{$ in {yes}: died (100% of 2 rows) *",
    ]
    ax = tree.plot(labels=labels)
    assert_legible(ax)
    assert {"Everyone", "died", "n", r"Smokes, $\frac{$ in {never}"} <= set(texts_of(ax))
    ax = tree.plot_dependence(X, "n", labels=labels | {"mean probability": "Risk"})
    ax.figure.draw_without_rendering()
    assert [label.get_text() for label in ax.get_yticklabels()] == ["never", "yes"]
    assert ax.get_xlabel() == "Risk of died"


@pytest.mark.parametrize("y", [[False, True], [0, 1], [0.0, 1.0]], ids=str)
def test_classes_are_named_in_their_own_type(y):
    tree = vf.DecisionTree(mode="classification").fit([[0], [1]], y)
    assert "died" in texts_of(tree.plot(labels={y[1]: "died"}, colors={y[1]: "red"}))


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"layout": "up"}, 'layout must be one of "auto"'),
        ({"colors": ["red", "blue"]}, "has 2 colours, but this plot needs 3"),
        ({"colors": "reddish"}, "'reddish', which is not a colour"),
        ({"colors": {"rose": "red"}}, 'colors names "rose"'),
        ({"font_size": 0}, "font_size must be a number from 1"),
        ({"font_size": "big"}, "font_size must be a number from 1"),
        ({"labels": {"petal": "Petal"}}, 'labels names "petal"'),
        ({"labels": ["a", "b", "c"]}, "labels must be new names by old name"),
        ({"labels": {"setosa": 1}}, "labels must be new names by old name"),
        ({"labels": {"setosa": " "}}, "must not be blank"),
        ({"time_unit": "days"}, "not a survival model"),
    ],
    ids=str,
)
def test_bad_arguments_open_no_figure(arguments, message):
    with pytest.raises(ValueError, match=message):
        vf.DecisionTree(2).fit(*tables.iris()).plot(**arguments)
    assert not plt.get_fignums()


def test_a_member_of_an_ensemble_says_so():
    X, y = tables.iris()

    def words(model, y, tree=0):
        ax = model.fit(X, y).plot(tree=tree)
        assert_legible(ax)
        return " ".join(texts_of(ax))

    assert words(vf.GradientBoosting(4, 1), y, 4).startswith(
        "Tree 5 of 12 A leaf's score is what this tree adds to the score of class versicolor."
    )
    backwards = pd.Categorical(np.where(y == "setosa", "a", "b"), ["b", "a"])
    assert "the log-odds of class a." in words(vf.GradientBoosting(2, 1), backwards)
    counts = np.arange(len(y))
    assert "the log of the prediction." in words(vf.GradientBoosting(2, 1, loss="poisson"), counts)
    assert words(vf.RandomForest(3, 1), y, 2).startswith("Tree 3 of 3 A leaf is this tree's own")
    assert "vote, which has weight" in words(vf.AdaBoost(3), y)
    assert "Tree" not in words(vf.DecisionTree(1), y)


def test_importance_has_whiskers_of_one_standard_error():
    X, y = tables.iris()
    forest = vf.RandomForest(20, oob_importance=True).fit(X, y)
    table = forest.importance("permutation", standard_error=True)
    ax = forest.plot_importance("permutation")
    [whiskers] = [each for each in ax.containers if isinstance(each, ErrorbarContainer)]
    lengths = [np.ptp(line[:, 0]) for line in whiskers.lines[2][0].get_segments()]
    assert_allclose(lengths, 2 * table.sort_values("importance")["standard_error"][::-1])
    assert not forest.plot_importance("permutation", standard_error=False).collections


def test_a_tree_has_one_curve_for_each_leaf():
    X = pd.DataFrame({"dose": np.repeat([1, 2, 3, 4], 10)})
    y = vf.Surv(np.arange(1, 41), np.ones(40))
    tree = vf.DecisionTree(None).fit(X, y)
    ax = tree.plot_survival(X, [5, 15], labels={"dose": "d"}, time_unit="days")
    assert legend_of(ax) == ["d <= 1.5", "d <= 2.5; d > 1.5", "d > 2.5; d <= 3.5", "d > 3.5"]
    assert_allclose([line.get_ydata() for line in ax.lines], [[0.5, 0], [1, 0.5], [1, 1], [1, 1]])
    assert ax.get_xlabel() == "time (days)"


def test_many_curves_are_grouped_by_risk_or_by_label():
    X, y = lives()
    forest = vf.RandomForest(10).fit(X, y)
    X = X[:40]
    colours = [line.get_color() for line in forest.plot_survival(X).lines]
    quarters = pd.qcut(forest.predict(X), 4).codes
    assert_array_equal(pd.factorize(np.array(colours))[0], pd.factorize(quarters)[0])
    arms = pd.Series(["placebo", "drug"] * 20, X.index)
    ax = forest.plot_survival(X, labels=arms, colors={"drug": "red"})
    assert legend_of(ax) == ["placebo", "drug"]
    assert {line.get_color() for line in ax.lines[1::2]} == {"#ff0000"}
    assert legend_of(forest.plot_survival(X[:2], labels={1: "Ann"})) == ["0", "Ann"]
    with pytest.raises(ValueError, match="each of the 40 rows, but has 2"):
        forest.plot_survival(X, labels=["a", "b"])


@pytest.mark.parametrize("size", [(3.3, 4), (6.4, 4.8)])
@pytest.mark.parametrize("layout", [None, "constrained"])
def test_a_legend_stays_in_the_figure(size, layout):
    X, y = lives()
    for model in (vf.DecisionTree(2), vf.RandomForest(3)):
        ax = plt.figure(figsize=size, layout=layout).add_subplot()
        model.fit(X, y).plot_survival(X[:30], ax=ax, font_size=8).figure.draw_without_rendering()
        legend = ax.get_legend().get_window_extent()
        assert ax.figure.bbox.padded(1).count_contains(legend.corners()) == 4
        assert not legend.fully_overlaps(ax.bbox)
