"""Surrogate splits. The R package's tests compare them with rpart's."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy import sparse
from sklearn import datasets
from support.generated import related_columns

import vectorforge_py as vf


def side(test, value):
    """The side that a row of `splits` or `surrogate_splits` gives a value, or None."""
    if pd.isna(value):
        return None
    if isinstance(test["categories"], list):
        sides = dict.fromkeys(test["categories"], "left")
        sides |= dict.fromkeys(test["right_categories"], "right")
        return sides.get(value, test.get("unseen"))
    is_left = (value <= test["threshold"]) == (test.get("below", "left") == "left")
    return "left" if is_left else "right"


def follow_tables(tree, X):
    nodes = tree.splits().to_dict("records")
    surrogates = tree.surrogate_splits().to_dict("records")
    for row in X.to_dict("records"):
        node = nodes[0]
        while pd.notna(node["feature"]):
            tests = [node, *(test for test in surrogates if test["node"] == node["node"])]
            sides = (side(test, row[test["feature"]]) for test in tests)
            node = nodes[node[next(filter(None, sides), node["missing"])]]
        yield node["node"]


def test_a_column_that_is_missing_only_at_prediction_costs_little():
    X, y = datasets.load_iris(return_X_y=True, as_frame=True)
    new = X.assign(**{"petal length (cm)": np.nan})
    plain, ours = (
        vf.DecisionTree(2, mode="classification", surrogates=count).fit(X, y) for count in (0, 5)
    )
    assert plain.score(new, y) < 0.7
    assert ours.score(new, y) == 0.96
    pd.testing.assert_frame_equal(ours.splits(), plain.splits())
    assert ours.rules().splitlines()[1] == (
        "| if petal length (cm) is missing, [1] takes petal width (cm) <= 0.8 (agrees on 100%), "
        "failing that sepal length (cm) <= 5.45 (92%), "
        "failing that sepal width (cm) > 3.35 (83.3%)"
    )


@pytest.mark.parametrize("gaps", [0, 0.15])
@pytest.mark.parametrize("alpha", [0, 0.01, "cv_min"])
def test_every_way_of_predicting_follows_them(gaps, alpha):
    X, y = related_columns(0, 400, gaps)
    tree = vf.DecisionTree(6, surrogates=3, ccp_alpha=alpha).fit(X, y)
    assert tree.surrogate_splits().groupby("node").size().max() == 3
    new, _ = related_columns(1, 300, 0.4)
    new.loc[::7, "label"] = "unseen"
    leaves, table = np.array(list(follow_tables(tree, new))), tree.splits()
    expected = table["value"].to_numpy()[leaves]
    assert_array_equal(tree.apply(new).ravel(), leaves)
    assert_array_equal(vf.load_model(tree.to_bytes()).predict(new), expected)
    assert_array_equal([tree.predict(row)[0] for row in new[:30].to_dict("records")], expected[:30])
    explanation = tree.explain(new)
    assert_allclose(explanation.base_values + explanation.values.sum(axis=1), expected, atol=1e-12)

    # The training rows were sent the same way.
    trained = pd.Series(y).groupby(tree.apply(X).ravel())
    assert_array_equal(trained.size(), table["n"][table["feature"].isna()])
    assert_allclose(trained.mean(), table["value"][table["feature"].isna()])
    assert tree.pruning_path()["impurities"].iloc[-1] == pytest.approx(y.var())


def test_a_loaded_tree_keeps_those_of_its_pruned_nodes():
    X, y = related_columns(0, 300, 0.1)
    whole = vf.DecisionTree(surrogates=2).fit(X, y)
    pruned = vf.load_model(whole.prune(0.1).to_bytes())
    assert len(pruned.surrogate_splits()) < len(whole.surrogate_splits())
    assert pruned.prune(0).to_bytes() == whole.to_bytes()


def test_the_best_one_is_that_of_most_agreement():
    X, y = related_columns(2, 200, 0)
    X, weights = X.select_dtypes(float), np.random.default_rng(0).lognormal(size=200)
    tree = vf.DecisionTree(1, surrogates=1).fit(X, y, sample_weight=weights)
    left = tree.apply(X).ravel() == 1
    agreements = [
        np.average((X[name] <= value) == left, weights=weights)
        for name in X.columns.drop(tree.splits()["feature"][0])
        for value in np.sort(X[name])[1:-2]
    ]
    expected = max(max(agreements), 1 - min(agreements))
    assert tree.surrogate_splits()["agreement"].tolist() == pytest.approx([expected])


def test_gaps_that_tell_something_keep_their_learned_side():
    X, y = related_columns(0, 500, 0)
    X = X[["a", "b"]].assign(a=X["a"].mask(np.arange(500) % 5 == 0))
    y = 10.0 * ((X["a"] > 0.5) | X["a"].isna()) + y / 10
    tree = vf.DecisionTree(1, surrogates=5).fit(X, y)
    assert tree.surrogate_splits().empty
    assert tree.score(X, y) > 0.99


@pytest.mark.parametrize("splitter", ["best", "lookahead", "optimal"])
def test_row_order_and_threads_change_no_byte(splitter):
    X, y = related_columns(0, 500, 0.1)
    order = np.random.default_rng(0).permutation(500)
    tree = vf.DecisionTree(2, surrogates=5, splitter=splitter, n_jobs=1)
    expected = tree.fit(X, y).to_bytes()
    assert tree.set_params(n_jobs=3).fit(X.iloc[order], y[order]).to_bytes() == expected


def test_limits_and_constraints_still_hold():
    X, y = related_columns(0, 600, 0.25)
    tree = vf.DecisionTree(None, surrogates=5, min_samples_leaf=9, monotonic_cst={"b": 1}).fit(X, y)
    assert tree.splits()["n"].min() >= 9
    lower, higher = (tree.predict(X.assign(b=X["b"] + step)) for step in (0, 0.4))
    assert (higher >= lower).all()
    assert (higher > lower).any()


def test_bad_input_is_refused():
    with pytest.raises(ValueError, match="surrogates must be 0 for a sparse X"):
        vf.DecisionTree(surrogates=1).fit(sparse.eye_array(3), [1, 2, 3])
    with pytest.raises(ValueError, match="surrogates must be a whole number from 0"):
        vf.DecisionTree(surrogates=-1).fit([[1]], [1])
