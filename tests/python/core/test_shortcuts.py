"""What only long tables reach: copies of rows for the caches, and columns with the same ranks."""

import numpy as np
import pandas as pd
import pytest

import vectorforge_py as vf


@pytest.mark.slow
@pytest.mark.parametrize("splitter", ["best", "random"])
def test_a_tree_grown_on_copies_of_copies_is_the_one_grown_in_place(splitter):
    rng = np.random.default_rng(0)
    X = pd.DataFrame(rng.normal(size=(70_000, 60))).add_prefix("x")
    y = X.to_numpy() @ rng.normal(size=60)
    weights = rng.integers(0, 9, len(y))
    tree = vf.DecisionTree(11, splitter=splitter, n_jobs=1)
    on_copies = tree.fit(X, y, weights).splits()
    # Best-first growth never copies rows.
    in_place = tree.set_params(max_leaf_nodes=10**6).fit(X, y, weights).splits()
    pd.testing.assert_frame_equal(on_copies, in_place, check_exact=True)


@pytest.mark.parametrize(
    "model",
    [
        vf.DecisionTree(4),
        vf.DecisionTree(4, monotonic_cst=[-1, 0, 0, 0]),
        vf.RandomForest(8, 4, 3, "regression"),
    ],
    ids=["tree", "constrained", "forest"],
)
def test_columns_with_the_same_ranks_split_as_a_full_search_does(model, monkeypatch):
    rng = np.random.default_rng(0)
    x = rng.normal(size=9000)
    nearly = x.copy()
    extremes = [x.argmin(), x.argmax()]
    nearly[extremes] = x[extremes[::-1]]
    X = np.column_stack([x, np.exp(x), nearly, x**3])
    y = np.sin(2 * nearly) + 3 * nearly + rng.normal(size=len(x))
    quick = model.fit(X, y).to_bytes()
    assert model.splits()["feature"].nunique() > 1
    monkeypatch.setenv("VECTORFORGE_SEARCH", "sort")
    assert model.fit(X, y).to_bytes() == quick
