"""Fitted models across the bridge."""

import numpy as np
import pandas as pd
import polars as pl
import pytest
from sklearn.base import clone
from sklearn.exceptions import NotFittedError
from support import tables
from support.models import every_exact_model, every_model
from support.pinned import CASES

import vectorforge_py as vf
from vectorforge_py import r

X = np.arange(4.0).reshape(-1, 1)

# Each y, and the same written in R.
LABELS = {
    "text": (np.array(["ä", "B", "ä", "日本"], dtype=object), 'c("ä", "B", "ä", "日本")'),
    "integers": (np.array([5, -1, 5, 3]), "c(5L, -1L, 5L, 3L)"),
    "floats": (np.array([5.0, -1, 5, 3]), "c(5, -1, 5, 3)"),
    "booleans": (np.array([True, False, True, True]), "c(TRUE, FALSE, TRUE, TRUE)"),
    "ordered": (
        pd.Categorical(["low", "high", "low", "low"], ["low", "none", "high"], ordered=True),
        'ordered(c("low", "high", "low", "low"), c("low", "none", "high"))',
    ),
    "categories of numbers": (
        pd.Categorical([10, 2, 2, 10], [10, 7, 2]),
        "factor(c(10, 2, 2, 10), c(10, 7, 2))",
    ),
    "categories of booleans": (
        pd.Categorical([True, False, False, True], [True, False]),
        "factor(c(TRUE, FALSE, FALSE, TRUE), c(TRUE, FALSE))",
    ),
}
every_y = pytest.mark.parametrize(("y", "code"), LABELS.values(), ids=LABELS)


@every_exact_model
@every_y
def test_a_classifier_keeps_its_label_type_and_level_order(make, y, code):
    model = make(mode="classification").fit(X, y)
    back = r.from_r(r.to_r(model))

    assert back.to_bytes() == model.to_bytes()
    np.testing.assert_array_equal(back.predict(X), model.predict(X), strict=True)
    for each in (model, back):
        assert r.run(f"identical(model$predict(X), {code})", model=each, X=X)[0]


@every_y
@pytest.mark.parametrize("mode", ["auto", "classification"])
def test_a_fit_in_r_answers_as_a_fit_in_python(y, code, mode):
    ours, theirs = vf.DecisionTree(mode=mode).fit(X, y), r.fit(vf.DecisionTree(mode=mode), X, y)
    assert theirs.to_bytes() == ours.to_bytes()
    np.testing.assert_array_equal(theirs.predict(X), ours.predict(X), strict=True)
    assert r.run("identical(a$predict(X), b$predict(X))", a=ours, b=theirs, X=X)[0]


TABLES = {
    "nested lists": [[1, 2.5], [2, 0.5], [3, 1.5], [4, 1.0]],
    "mixed lists": [[1, "a"], [None, "b"], [3, None], [4, "a"]],
    "float32": X.astype(np.float32) / 3,
    "numbered columns": pd.DataFrame(X, index=[7, 7, 8, 9]),
    "polars": pl.DataFrame({"n": [1, None, 3, 4], "s": ["a", "b", None, "a"]}),
    "Arrow": pl.DataFrame({"n": [True, None, False, True], "s": ["a", "b", "c", "d"]}).to_arrow(),
}


@pytest.mark.parametrize("table", TABLES.values(), ids=TABLES)
def test_a_fit_in_r_takes_the_tables_that_python_takes(table):
    y = [1, 2, 4, 8]
    assert (
        r.fit(vf.DecisionTree(), table, y).to_bytes() == vf.DecisionTree().fit(table, y).to_bytes()
    )


def test_the_fit_really_happens_in_r(monkeypatch):
    monkeypatch.delattr(vf._core, "fit")
    assert r.fit(vf.DecisionTree(), X, [1, 2, 4, 8]).predict(X).tolist() == [1, 2, 4, 8]


@every_model
def test_settings_that_the_file_leaves_out_cross_too(make):
    model = make(n_jobs=1).fit(*tables.iris())
    assert r.run("model$n_jobs", model=model).tolist() == [1]
    assert r.from_r(r.to_r(model)).n_jobs == 1


def test_a_model_with_scikit_learns_names_crosses_once_it_is_fitted():
    model = vf.DecisionTreeClassifier().fit(*tables.iris())
    assert r.compare(model, r.to_r(model))
    with pytest.raises(TypeError, match="no class DecisionTreeClassifier"):
        r.fit(model, *tables.iris())


def test_the_package_can_be_called_as_in_rpy2():
    model = vf.DecisionTree().fit(*tables.iris())
    loaded = r.package().load_model(r.to_r(model.to_bytes()))
    assert r.from_r(loaded).to_bytes() == model.to_bytes()


def test_misuse_names_its_cause():
    with pytest.raises(r.RError, match="max_depth"):
        r.fit(vf.DecisionTree(max_depth=-1), X, [1, 2, 3, 4])
    with pytest.raises(NotFittedError):
        r.to_r(vf.DecisionTree())
    with pytest.raises(r.RError, match="not fitted"):
        r.run("DecisionTree$new()")
    with pytest.raises(TypeError, match="two tree models"):
        r.compare(X, X)
    with pytest.raises(TypeError, match="rpy2"):
        r.from_r(X)


@pytest.mark.parametrize(
    "name",
    ["tree, log_rank, real weights", "tree, several classes, no weights", "boosting, offset"],
)
def test_other_kinds_of_y_are_fitted_in_r(name):
    case = CASES[name]
    expected = clone(case.model).fit(*case.data(), **case.offset()).to_bytes()
    assert r.fit(case.model, *case.data(), **case.offset()).to_bytes() == expected


def test_positions_of_columns_count_from_1_in_r():
    X, y, _ = CASES["boosting, groups"].data()
    model = vf.GradientBoosting(3, interaction_cst=[[0, 4], [2]])
    assert r.fit(model, X, y).to_bytes() == model.fit(X, y).to_bytes()


def test_survival_times_cross_as_survival_times():
    y = vf.Surv([5, 12, 3], [1, 0, 1])
    assert r.run("survival::is.Surv(y)", y=y)[0]
    assert r.run("survival::Surv(c(5, 12, 3), c(1, 0, 1))").tolist() == y.tolist()


@pytest.mark.parametrize("make", [vf.GradientBoosting, vf.RandomForest])
def test_a_fit_in_r_continues_a_warm_start(make):
    x, y = np.random.default_rng(0).random((2, 200, 2))
    model = make(5, mode="regression", warm_start=True).fit(x, y[:, 0]).set_params(ntrees=9)
    assert r.fit(model, x, y[:, 1]).to_bytes() == model.fit(x, y[:, 1]).to_bytes()
