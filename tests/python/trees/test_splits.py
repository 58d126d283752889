"""`splits()` alone gives every prediction."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.special import expit, softmax
from support import tables
from support.generated import mixed_problem
from support.models import every_model

import vectorforge_py as vf


def goes_left(node, value):
    if pd.isna(value):
        return node["missing"] == "left"
    if node["categories"] is None:
        return value <= node["threshold"]
    if value in node["categories"] or value in node["right_categories"]:
        return value in node["categories"]
    return node["unseen"] == "left"


def leaves_by_tree(table, X):
    """For each tree, the table's row for each row of X."""
    records = X.to_dict("records")
    for _, tree in table.groupby(table.get("tree", np.zeros(len(table), int))):
        nodes, ends = tree.to_dict("records"), []
        for record in records:
            node = nodes[0]
            while not pd.isna(node["feature"]):
                node = nodes[node["left" if goes_left(node, record[node["feature"]]) else "right"]]
            ends.append(node["node"])
        yield tree.iloc[ends]


def problem(criterion):
    """Training rows, and new ones with labels that the fit or a node never saw."""
    X, y = mixed_problem(criterion, 120)
    levels = ["-2", "-1", "0", "1", "2"]
    X["few"] = pd.Categorical(X["few"].astype(int).astype(str), levels, ordered=True)
    rng = np.random.default_rng(1)
    new = X.assign(
        few=rng.choice(np.array([*levels, "other", None]), len(X)),
        text=rng.choice(np.array([*"abcdez", None]), len(X)),
    )
    return X, y, new


@every_model
def test_numbers(make):
    X, y, new = problem("squared_error")
    model = make().fit(X, y)
    table = model.splits()
    leaves = list(leaves_by_tree(table, new))
    assert_array_equal(
        np.transpose([each["node"] for each in leaves]), model.apply(new).reshape(len(X), -1)
    )
    values = np.array([each["value"] for each in leaves])
    if "start" in table:
        expected = table["start"][0] + values.sum(axis=0)
    elif "tree_weight" in table:
        weights = table.groupby("tree")["tree_weight"].first()
        expected = np.quantile(values, 0.5, axis=0, weights=weights, method="inverted_cdf")
    else:
        expected = values.mean(axis=0)
    assert_allclose(model.predict(new), expected, rtol=1e-12, atol=1e-14)


@every_model
@pytest.mark.parametrize("labels", [["b", "c", "a"], ["no", "yes", "yes"]])
def test_classes(make, labels):
    X, y, new = problem("gini")
    model = make().fit(X, np.array(labels)[y], np.linspace(0.1, 3, len(X)))
    table, classes = model.splits(), model.classes_
    leaves = list(leaves_by_tree(table, new))
    if "tree_weight" in table:
        votes = sum(
            (each[["value"]].to_numpy() == classes) * each[["tree_weight"]].to_numpy()
            for each in leaves
        )
        assert_array_equal(model.predict(new), classes[votes.argmax(axis=1)])
        return
    if "output" in table:
        scores = table.groupby("output")["start"].first()[classes].to_numpy()
        scores = scores + sum(
            (each[["output"]].to_numpy() == classes) * each[["value"]].to_numpy() for each in leaves
        )
        expected = softmax(scores, axis=1)
    elif "start" in table:
        positive = expit(table["start"][0] + sum(each["value"].to_numpy() for each in leaves))
        expected = np.c_[1 - positive, positive]
    else:
        counts = np.array([each[[f"count_{label}" for label in classes]] for each in leaves])
        expected = (counts / counts.sum(axis=2, keepdims=True)).mean(axis=0)
    assert_allclose(model.predict_proba(new), expected, rtol=1e-11, atol=1e-14)


def test_counts_are_the_weights_of_the_classes():
    X, y = tables.iris()
    weights = np.linspace(0, 2e-3, len(X))
    tree = vf.DecisionTree(2).fit(X, y, weights)
    table = tree.splits().filter(like="count_")
    expected = pd.crosstab(tree.apply(X), y, weights, aggfunc="sum").fillna(0)
    assert_allclose(table.loc[expected.index], expected)
    assert_allclose(table.loc[0], expected.sum())
    assert tree.splits(counts=False).filter(like="count_").empty


def test_counts_of_several_outputs():
    y = pd.DataFrame({"a": list("ppqq"), "b": list("uvvv")})
    root = vf.DecisionTree().fit(np.c_[:4], y, [1, 2, 3, 4]).splits().filter(like="count_").loc[0]
    assert root.to_dict() == pytest.approx(
        {"count_a=p": 3, "count_a=q": 7, "count_b=u": 1, "count_b=v": 9}
    )


@pytest.mark.slow
def test_too_many_counts_are_refused():
    tree = vf.DecisionTree(None).fit(np.c_[:24_000], [f"class {i // 2}" for i in range(24_000)])
    with pytest.raises(ValueError, match="counts off"):
        tree.splits()


def test_only_the_ordered_levels_that_reach_a_node_are_listed():
    levels = [f"level {i}" for i in range(2048)]
    X = pd.DataFrame({"x": pd.Categorical(levels, levels, ordered=True)})
    nodes = vf.DecisionTree(None).fit(X, np.arange(2048)).splits()
    for node in nodes.dropna(subset="feature").itertuples():
        # y is a level's position, so a node's mean and size give its first level.
        first = int(node.value - (node.n - 1) / 2)
        assert node.categories == levels[first : first + node.n // 2]
        assert node.right_categories == levels[first + node.n // 2 : first + node.n]
