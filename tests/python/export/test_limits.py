"""Deep trees and large ensembles stay within the engines' limits, or are refused by name."""

import numpy as np
import pandas as pd
import pytest
from support.exported import assert_agrees

import vectorforge_py as vf


def chain(rows):
    """A tree that splits one row off at each level."""
    X = pd.DataFrame({"x": np.arange(rows) / 3})
    return vf.DecisionTree(None, mode="classification").fit(X, np.arange(rows) % 2), X


def smooth(rows, columns=3):
    X = pd.DataFrame(np.random.default_rng(0).random((rows, columns))).add_prefix("x")
    return X, np.sin(9 * X).sum(axis=1)


@pytest.mark.slow
def test_a_deep_tree(engine):
    tree, X = chain(1000 if engine.name == "onnx" else 3000)
    assert tree.splits()["depth"].max() == len(X) - 1
    assert_agrees(engine, tree, X)


@pytest.mark.slow
def test_thousands_of_trees(engine):
    X, y = smooth(200)
    assert_agrees(engine, vf.GradientBoosting(3000, 1).fit(X, y), X[:40])


@pytest.mark.slow
def test_hundreds_of_classes_and_of_votes(engine):
    X, y = smooth(600)
    assert_agrees(engine, vf.RandomForest(2, 4).fit(X, pd.Categorical(y.rank() // 4)), X[:20])
    assert_agrees(engine, vf.AdaBoost(600, 2, 0.01).fit(X, y), X[:20])


@pytest.mark.slow
def test_thousands_of_categories(engine):
    rng = np.random.default_rng(0)
    codes = rng.integers(0, 2500, 25_000)
    X = pd.DataFrame({"town": [f"town {code}" for code in codes]})
    y = rng.normal(size=2500)[codes]
    assert_agrees(engine, vf.DecisionTree(7).fit(X, y), X[:200])
    steps = [vf.OneHotEncoder(), vf.DecisionTree()]
    assert_agrees(engine, vf.Pipeline(steps).fit(X[:3000], y[:3000]), X[:200])


@pytest.mark.parametrize("export", ["sql", "c", "onnx"])
def test_size_grows_with_the_model(export):
    def size(model):
        if export == "onnx":
            return model.to_onnx().ByteSize()
        return len(model.to_c("m") if export == "c" else model.to_sql("t", "sqlite"))

    X, y = smooth(300)
    for small, large in [
        (chain(100)[0], chain(800)[0]),
        (vf.GradientBoosting(100, 1).fit(X, y), vf.GradientBoosting(800, 1).fit(X, y)),
        (vf.AdaBoost(20, 2, 0.01).fit(X, y), vf.AdaBoost(160, 2, 0.01).fit(X, y)),
    ]:
        assert size(small) < size(large) < 10 * size(small)


@pytest.mark.slow
def test_past_a_limit_the_limit_is_named():
    X, y = smooth(30_000)
    with pytest.raises(ValueError, match="limit of 500000 tests for DuckDB"):
        vf.RandomForest(30, None, mode="regression").fit(X, y).to_sql("t", "duckdb")
    with pytest.raises(ValueError, match="limit of 150 subqueries for SQLite"):
        vf.GradientBoosting(40_000, 1).fit(X[:99], y[:99]).to_sql("t", "sqlite")
    with pytest.raises(ValueError, match="limit of 800 outputs for PostgreSQL"):
        vf.DecisionTree().fit(X[:1800], pd.Categorical([*range(900)] * 2)).to_sql("t", "postgresql")
    X, y = smooth(600, 4000)
    with pytest.raises(ValueError, match="limit of 1600 columns in a subquery for PostgreSQL"):
        vf.RandomForest(20, None, mode="regression").fit(X, y).to_sql("t", "postgresql")
    with pytest.raises(ValueError, match="limit of 1000 for ONNX"):
        chain(1002)[0].to_onnx()


@pytest.mark.slow
def test_pairs_of_words_beside_over_a_thousand_trees(engine):
    rng = np.random.default_rng(0)
    words = rng.integers(0, 60, (1500, 6))
    X, y = smooth(1500)
    names = [f"very {first}{second}" for first in "bcdfghjklm" for second in "aeiouy"]
    X["note"] = [" ".join(names[k] for k in row) for row in words]
    y += rng.normal(size=60)[words].sum(axis=1)
    model = vf.GradientBoosting().fit(X, y)
    assert "word_score" in set(model.features()["kind"])
    model.set_params(ntrees=model.ntrees_ + 1200, max_depth=1, warm_start=True).fit(X, y)
    assert_agrees(engine, model, X[:20])
