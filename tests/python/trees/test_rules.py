"""A model as text and as a table."""

import numpy as np
import pandas as pd
import pytest
from support import tables
from support.generated import mixed_problem
from support.models import every_model

import vectorforge_py as vf


def conditions(values, y=(0, 1)):
    lines = vf.DecisionTree(1).fit(pd.DataFrame({"x": values}), y).rules().splitlines()
    return [line.partition("] ")[2].rpartition(": ")[0] for line in lines[1:]]


def test_the_rules_of_iris():
    assert vf.DecisionTree(2).fit(*tables.iris()).rules().splitlines() == [
        "[0] all rows: setosa (33.3% of 150 rows)",
        "| [1] petal length (cm) <= 2.45: setosa (100% of 50 rows) *",
        "| [2] petal length (cm) > 2.45: versicolor (50% of 100 rows)",
        "| | [3] petal width (cm) <= 1.75: versicolor (90.7% of 54 rows) *",
        "| | [4] petal width (cm) > 1.75: virginica (97.8% of 46 rows) *",
    ]


@pytest.mark.parametrize(
    ("values", "expected"),
    [
        (["b", "a"], ["x in {a}", "x in {b}"]),
        (["a, b", "c\nd"], ['x in {"a, b"}', 'x in {"c\\nd"}']),
        ([1, None], ["x is not missing", "x is missing"]),
        (["a", None], ["x is not missing", "x is missing"]),
        ([1.7e9, 1.7e9 + 1], ["x <= 1700000000.5", "x > 1700000000.5"]),
        (pd.Categorical(["low", "high"], ["low", "high"], True), ["x <= low", "x > low"]),
        (pd.to_datetime(["1945-05-08", "1945-05-09"]), ["x <= 1945-05-08", "x > 1945-05-08"]),
        (pd.to_datetime(["2024-02-28", "2024-03-01"]), ["x <= 2024-02-29", "x > 2024-02-29"]),
    ],
    ids=lambda value: str(list(value)),
)
def test_conditions(values, expected):
    assert conditions(values) == expected


def test_times_are_shown_in_utc():
    times = pd.to_datetime(["2020-01-01 12:00+02:00", "2020-01-01 13:00+02:00"])
    assert conditions(times)[0].startswith("x <= 2020-01-01 10:30")


def test_the_side_of_missing_values_is_shown():
    assert conditions([1, 2, None], [0, 1, 1]) == ["x <= 1.5", "x > 1.5 or missing"]


@pytest.mark.parametrize("values", [[2.4, 2.5], [1e-9, 2e-9], [2.0**53 - 2, 2.0**53], [-1, np.inf]])
def test_a_printed_threshold_parts_the_rows(values):
    assert values[0] <= float(conditions(values)[0].split()[-1]) < values[1]


@every_model
def test_rules_have_a_line_for_each_node(make):
    X, y = mixed_problem("gini")
    model = make().fit(X.add_suffix("\n"), np.array(["a\nb", "c\rd", "e"])[y])
    nodes = model.splits()
    nodes = nodes[nodes["tree"] == 0] if "tree" in nodes else nodes
    assert len(model.rules().splitlines()) == len(nodes)
    assert len(model.rules(max_depth=2).splitlines()) == (nodes["depth"] <= 2).sum()
    with pytest.raises(ValueError, match="tree"):
        model.rules(tree=10**6)


def test_digits_round_every_number():
    lines = vf.DecisionTree(2).fit(*tables.iris()).rules(digits=2).splitlines()
    assert lines[3] == "| | [3] petal width (cm) <= 1.8: versicolor (91% of 54 rows) *"
    tree = vf.DecisionTree(1).fit([[1000], [1001]], [1 / 3, 2000 / 3])
    assert tree.rules(digits=2).splitlines()[1:] == [
        "| [1] x1 <= 1000.5: 0.33 (1 row) *",
        "| [2] x1 > 1000.5: 666.7 (1 row) *",
    ]
    assert "0.333333333 (1 row)" in tree.rules(digits=9)
    with pytest.raises(ValueError, match="digits must be a whole number from 1 to 17"):
        tree.rules(digits=0)


@pytest.mark.parametrize(("digits", "shown"), [(2, ">99%"), (3, "99.9%"), (4, "99.99%")])
def test_only_a_pure_node_is_all_of_one_class(digits, shown):
    tree = vf.DecisionTree(0).fit([[0], [0]], ["a", "b"], [10**6, 1])
    assert f"a ({shown} of" in tree.rules(digits=digits)


def test_a_boosted_tree_says_what_it_adds_to():
    X, y = tables.iris()
    assert "all rows, for class versicolor:" in vf.GradientBoosting(1).fit(X, y).rules(tree=1)
    several = vf.GradientBoosting(2).fit(X.iloc[:, :2], X.iloc[:, 2:])
    assert "all rows, for petal width (cm):" in several.rules(tree=3)


def test_a_weighted_share_is_shown_with_the_weight():
    X, y = [[0], [0], [0], [1]], list("abbb")
    assert vf.DecisionTree().fit(X, y, [6, 1, 1, 0.5]).rules().splitlines() == [
        "[0] all rows: a (70.6% of weight 8.5)",
        "| [1] x1 <= 0.5: a (75% of weight 8) *",
        "| [2] x1 > 0.5: b (100% of weight 0.5) *",
    ]
    by_class = vf.DecisionTree(class_weight={"a": 7}).fit(X, y)
    assert by_class.rules().startswith("[0] all rows: a (70% of weight 10)")
    assert (
        vf.DecisionTree().fit(X, y, [1] * 4).rules().startswith("[0] all rows: b (75% of 4 rows)")
    )


def test_a_share_of_a_bootstrap_sample_is_shown_with_its_draws():
    assert "% of weight 150)" in vf.RandomForest(1).fit(*tables.iris()).rules().splitlines()[0]


def test_the_summary():
    summary = str(vf.DecisionTree(2).fit(*tables.iris()))
    assert summary == "DecisionTree for classification: 3 classes, 4 columns, 3 leaves, depth 2"
