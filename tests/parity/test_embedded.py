"""Python's build against R's, side by side in one process."""

import numpy as np
import pandas as pd
import pytest
from sklearn.base import clone
from support import tables
from support.parity_cases import every_case, random_table

import vectorforge_py as vf
from vectorforge_py import r

pytestmark = pytest.mark.slow


def assert_same_table(theirs, ours):
    """Cell for cell. R has no counterpart of the difference between int64 and Int64."""

    def cells(table):
        for name in {"categories", "right_categories"} & set(table):
            table = table.assign(**{name: table[name].map(list, na_action="ignore")})
        return table.astype(object).where(table.notna(), None).to_dict("list")

    assert list(theirs) == list(ours)
    assert cells(theirs) == cells(ours)


@every_case
def test_a_fit_in_r_is_the_fit_in_python(case):
    X, y, weights = case.data()
    ours = clone(case.model).fit(X, y, weights)
    theirs = r.fit(case.model, X, y, weights)

    assert r.compare(ours, theirs)
    assert theirs.to_bytes() == ours.to_bytes()
    assert theirs.get_params() == ours.get_params()
    assert not case.model.__sklearn_is_fitted__()
    np.testing.assert_array_equal(theirs.predict(X), ours.predict(X), strict=True)


@every_case
def test_r_reads_a_model_as_python_does(case):
    X, y, weights = case.data()
    model, rows = clone(case.model).fit(X, y, weights), X.head(2000)
    seen = r.run(
        """list(splits = model$splits(), predictions = model$predict(X),
                leaves = unname(model$apply(X)), importance = model$importance())""",
        model=model,
        X=rows,
    )
    assert_same_table(seen["splits"], model.splits())
    assert list(seen["predictions"]) == list(model.predict(rows))
    np.testing.assert_array_equal(seen["leaves"], model.apply(rows))
    assert seen["importance"].to_dict() == model.importance().to_dict()


@pytest.mark.parametrize("target", ["number", "text"])
def test_pruning_agrees(target):
    X, y = random_table(target)
    grown, chosen = vf.DecisionTree().fit(X, y), vf.DecisionTree(ccp_alpha="cv").fit(X, y)
    alpha = grown.pruning_path()["ccp_alphas"].median()
    path, pruned, table = r.run(
        """
        grown <- DecisionTree$new()$fit(X, y)
        chosen <- DecisionTree$new(ccp_alpha = "cv")$fit(X, y)
        list(grown$pruning_path(), grown$prune(alpha), chosen$cv_table)
        """,
        X=X,
        y=y,
        alpha=alpha,
    )
    assert_same_table(path, grown.pruning_path())
    assert_same_table(table, chosen.cv_table_)
    assert pruned.to_bytes() == grown.prune(alpha).to_bytes() != grown.to_bytes()


def test_forest_results_agree():
    X, y = random_table("number")
    ours = vf.RandomForest(
        20, mode="regression", oob_score=True, oob_importance=True, keep_targets=True
    ).fit(X, y)
    quantiles, importance = r.run(
        """
        model <- RandomForest$new(
          20, mode = "regression", oob_score = TRUE, oob_importance = TRUE, keep_targets = TRUE
        )$fit(X, y)
        list(unname(model$predict_quantiles(X, c(0.125, 0.75))), model$importance("permutation"))
        """,
        X=X,
        y=y,
    )
    np.testing.assert_array_equal(quantiles, ours.predict_quantiles(X, [0.125, 0.75]))
    assert importance.to_dict() == ours.importance("permutation").to_dict()


@pytest.mark.parametrize("name", ["DecisionTree", "RandomForest", "GradientBoosting", "AdaBoost"])
def test_the_defaults_are_the_same(name):
    X, y = tables.penguins()
    theirs = r.run("get(name)$new()$fit(X, y)", name=name, X=X, y=y)
    assert theirs.to_bytes() == getattr(vf, name)().fit(X, y).to_bytes()


def test_threads_and_row_order_do_not_matter_across_languages():
    X, y = random_table("number", rows=60_000)
    ours = vf.DecisionTree(max_depth=12, n_jobs=1).fit(X, y)
    theirs = r.fit(vf.DecisionTree(max_depth=12, n_jobs=2), X[::-1], y[::-1])
    assert theirs.to_bytes() == ours.to_bytes()


def test_the_comparison_catches_a_threshold_that_moved_by_one_bit():
    def fitted(edge):
        X = pd.DataFrame({"x": [1.0, 2.0, edge, 4.0]})
        return r.fit(vf.DecisionTree(threshold="observed"), X, [0, 0, 10, 11])

    assert r.compare(fitted(3.0), r.to_r(fitted(3.0)))
    comparison = r.compare(fitted(3.0), fitted(np.nextafter(3.0, 4.0)))
    assert not comparison
    assert str(comparison).startswith("node 2 differs")
    assert "3.0000000000000004" in str(comparison)


@pytest.mark.parametrize(
    ("changes", "words"),
    [({"max_depth": 2}, "differs"), ({"seed": 1}, "tree 0, node"), ({"ntrees": 4}, "3 trees")],
)
def test_the_comparison_catches_a_changed_forest(changes, words):
    X, y = tables.penguins()
    model = vf.RandomForest(ntrees=3).fit(X, y)
    comparison = r.compare(model, r.fit(clone(model).set_params(**changes), X, y))
    assert not comparison
    assert words in str(comparison)
