"""`cost`. The R package's tests compare it with rpart's `loss`."""

from functools import partial

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.base import clone
from support.generated import related_columns

import vectorforge_py as vf

X, NUMBER = related_columns(0, 600, 0.1)
CLASSES = np.array(["a", "b", "c"])
Y = CLASSES[np.digitize(NUMBER, [0, 1.2])]
COST = np.array([[0, 1, 1.5], [2, 0.25, 1], [9, 6, 0]])
MODELS = {
    "tree": partial(vf.DecisionTree, 2),
    "forest": partial(vf.RandomForest, 10),
    "boosting": partial(vf.GradientBoosting, 10, 2),
    "automatic": partial(vf.GradientBoosting, early_stopping_rounds=1),
    "adaboost": partial(vf.AdaBoost, 10, 2),
}


def mean_cost(predictions):
    return COST[np.searchsorted(CLASSES, Y), np.searchsorted(CLASSES, predictions)].mean()


@pytest.mark.parametrize("make", MODELS.values(), ids=MODELS)
def test_predict_gives_the_cheapest_class_and_probabilities_stay(make):
    plain, model = make().fit(X, Y), make(cost=COST).fit(X, Y)
    shares = plain.predict_proba(X)
    assert_array_equal(model.predict_proba(X), shares)
    expected = CLASSES[(shares @ COST).argmin(axis=1)]
    assert (expected != plain.predict(X)).any()
    assert_array_equal(model.predict(X), expected)
    assert [model.predict(row)[0] for row in X[:40].to_dict("records")] == expected[:40].tolist()
    loaded = vf.load_model(model.to_bytes())
    assert_array_equal(loaded.predict(X), expected)
    assert clone(loaded).fit(X, Y).to_bytes() == model.to_bytes()


def test_a_matrix_is_read_by_its_labels_or_else_in_the_declared_order():
    expected = vf.DecisionTree(cost=COST).fit(X, Y)
    labelled = pd.DataFrame(COST, CLASSES, CLASSES).loc[["c", "a", "b"], ["b", "c", "a"]]
    assert vf.DecisionTree(cost=labelled).fit(X, Y).to_bytes() == expected.to_bytes()
    declared = pd.Categorical(Y, CLASSES[::-1])
    for cost in (COST[::-1, ::-1].tolist(), labelled):
        tree = vf.DecisionTree(cost=cost).fit(X, declared)
        assert_array_equal(tree.predict(X), expected.predict(X))


def test_labels_that_pandas_keeps_as_a_range_are_still_labels():
    y, cost = (Y == "a").astype(int), pd.DataFrame([[0, 1], [10, 0]])
    trees = [vf.DecisionTree(cost=each).fit(X, y) for each in (cost, cost.iloc[::-1, ::-1])]
    assert trees[0].to_bytes() == trees[1].to_bytes()


def test_a_labelled_matrix_may_have_classes_that_y_lacks():
    rows = Y != "b"
    tree = vf.DecisionTree(cost=pd.DataFrame(COST, CLASSES, CLASSES)).fit(X[rows], Y[rows])
    assert tree.to_bytes() == vf.DecisionTree(cost=COST[::2, ::2]).fit(X[rows], Y[rows]).to_bytes()


def test_a_tree_shows_the_class_that_it_predicts():
    tree = vf.DecisionTree(3, cost=COST).fit(X, Y)
    shown = tree.splits()["value"]
    assert_array_equal(shown[tree.apply(X).ravel()], tree.predict(X))
    assert [line.split(": ")[1][0] for line in tree.rules().splitlines()] == shown.tolist()


def test_pruning_follows_the_cost():
    tree = vf.DecisionTree(None, cost=COST, min_samples_leaf=5).fit(X, Y)
    path = tree.pruning_path().drop_duplicates("ccp_alphas", keep="last")
    costs = [mean_cost(tree.prune(alpha).predict(X)) for alpha in path["ccp_alphas"]]
    assert_allclose(costs, path["impurities"])
    assert costs[-1] == pytest.approx(min(mean_cost(np.full(len(Y), name)) for name in CLASSES))


def test_cross_validation_measures_the_cost():
    tree = vf.DecisionTree(2, cost=COST, ccp_alpha="cv", folds=600).fit(X, Y)
    assert tree.cv_table_["error"].iloc[-1] == pytest.approx(tree.cv_table_["impurities"].iloc[-1])
    held_out = [
        vf.DecisionTree(2, cost=COST).fit(X.drop(row), np.delete(Y, row)).predict(X.loc[[row]])[0]
        for row in range(600)
    ]
    assert tree.cv_table_["error"][0] == pytest.approx(mean_cost(held_out))


def test_the_out_of_bag_score_is_that_of_the_cheapest_classes():
    forest = vf.RandomForest(40, cost=COST, oob_score=True).fit(X, Y)
    cheapest = CLASSES[(forest.oob_prediction_ @ COST).argmin(axis=1)]
    assert forest.oob_score_ == pytest.approx(np.mean(cheapest == Y))


def test_it_makes_whole_numbers_classes():
    tree = vf.DecisionTree(cost=[[0, 1], [5, 0]]).fit(X, (NUMBER > 0).astype(int))
    assert tree.classes_.tolist() == [0, 1]


@pytest.mark.parametrize(
    ("cost", "y", "message"),
    [
        (COST[:2, :2], Y, "each of the 3 classes"),
        (COST[:2], Y, "square"),
        ([1, 2, 3], Y, "square"),
        (COST - 1, Y, "from 0"),
        (COST * np.nan, Y, "from 0"),
        (9 - COST, Y, 'class "a" cheaper than the right one'),
        (pd.DataFrame(COST, list("abd"), list("abc")), Y, 'no row for the class "c"'),
        (pd.DataFrame(COST, list("abc"), list("abb")), Y, 'more than one column for "b"'),
        (COST, NUMBER, "one column of classes"),
    ],
)
def test_bad_input_is_refused(cost, y, message):
    with pytest.raises(ValueError, match=message):
        vf.DecisionTree(cost=cost).fit(X, y)
