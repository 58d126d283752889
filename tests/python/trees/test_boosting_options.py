"""Boosting's `metric`, `interaction_cst` and `warm_start`, and its progress bar."""

import sys

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn import metrics
from sklearn.base import clone
from support.pinned import CASES, table
from support.processes import run_script

import vectorforge_py as vf

X, TARGETS, WEIGHTS = table(1200)
METRICS = {
    "auc": lambda y, model, w: metrics.roc_auc_score(
        pd.get_dummies(y), model.predict_proba(X[900:]), sample_weight=w
    ),
    "accuracy": lambda y, model, w: model.score(X[900:], y, w),
    "rmse": lambda y, model, w: metrics.root_mean_squared_error(
        y, model.predict(X[900:]), sample_weight=w
    ),
    "mae": lambda y, model, w: metrics.mean_absolute_error(
        y, model.predict(X[900:]), sample_weight=w
    ),
}


@pytest.mark.slow
@pytest.mark.parametrize("ntrees", [300, "auto"])
@pytest.mark.parametrize(
    ("metric", "target", "loss"),
    [
        *(
            (metric, target, None)
            for metric in ("auc", "accuracy")
            for target in ("boolean", "text")
        ),
        ("rmse", "number", None),
        ("mae", "count", "poisson"),
    ],
)
def test_a_metric_chooses_the_round_and_joins_the_history(metric, target, loss, ntrees):
    y, w = TARGETS[target], WEIGHTS["real"]
    model = vf.GradientBoosting(ntrees, loss=loss, metric=metric, early_stopping_rounds=5)
    model.fit(X[:900], y[:900], validation=(X[900:], y[900:], w[900:]))
    watched = model.history()[f"validation_{metric}"][1:]
    assert model.ntrees_ == (watched.idxmin() if metric in ("rmse", "mae") else watched.idxmax())
    assert watched[model.ntrees_] == pytest.approx(METRICS[metric](y[900:], model, w[900:]))
    assert f"training_{metric}" in model.history()


def test_a_metric_that_stands_still_does_not_end_automatic_boosting():
    rng = np.random.default_rng(0)
    x = rng.random((2000, 1))
    y = rng.random(2000) < 0.3 * x[:, 0] ** 2
    shares = vf.GradientBoosting(metric="accuracy").fit(x, y).predict_proba([[0.1], [0.9]])
    assert shares[1, 1] > 3 * shares[0, 1]


def paths(model):
    """The set of columns on the way to each leaf."""
    columns = model.features().set_index("feature")["columns"]
    for _, nodes in model.splits().groupby("tree"):
        above = []
        for depth, feature in zip(nodes["depth"], nodes["feature"], strict=True):
            above[depth:] = [feature]
            if pd.isna(feature):
                yield frozenset(column for each in above[:-1] for column in columns[each])


@pytest.mark.parametrize(
    "options",
    [{"ntrees": 30}, {"ntrees": 30, "max_bins": None}, {"ntrees": 30, "max_leaf_nodes": 9}, {}],
    ids=str,
)
def test_no_path_mixes_two_groups(options):
    groups = [["smooth", "skewed"], ["skewed", "town", "gaps"]]
    allowed = [*map(set, groups), {"tied", "shop", "grade", "when"}]
    model = vf.GradientBoosting(interaction_cst=groups, **options).fit(X, TARGETS["number"])
    found = set(paths(model))
    assert all(any(path <= group for group in allowed) for path in found)
    assert all(any(len(path) > 1 and path <= group for path in found) for group in allowed)
    by_position = clone(model).set_params(interaction_cst=[(1, 0), {3, 4, 1}])
    assert by_position.fit(X, TARGETS["number"]).to_bytes() == model.to_bytes()
    assert list(map(set, vf.load_model(model.to_bytes()).interaction_cst)) == allowed[:2]


PLAIN = {
    name: case
    for name, case in CASES.items()
    if name.startswith("boosting") and case.rows == 1200 and "stopped" not in name
}


@pytest.mark.parametrize("case", PLAIN.values(), ids=PLAIN)
def test_two_fits_have_the_bytes_of_one(case):
    x, y, weights = case.data()
    model = clone(case.model).set_params(ntrees=6, early_stopping_rounds=None, warm_start=False)
    expected = model.fit(x, y, weights, **case.offset()).to_bytes()
    model = vf.load_model(model.set_params(ntrees=3).fit(x, y, weights, **case.offset()).to_bytes())
    model.set_params(ntrees=6, warm_start=True)
    assert model.fit(x, y, weights, **case.offset()).to_bytes() == expected


@pytest.mark.parametrize("options", [{}, {"early_stopping_rounds": 9, "metric": "auc"}])
def test_50_and_50_rounds_are_100(options):
    y = pd.Categorical(np.where(TARGETS["boolean"], "high", "low"), ["low", "high"])
    model = vf.GradientBoosting(50, 2, max_samples=0.8, warm_start=True, **options).fit(X, y)
    whole = clone(model).set_params(ntrees=100).fit(X, y)
    assert model.set_params(ntrees=100).fit(X, y).to_bytes() == whole.to_bytes()


def test_new_rows_may_have_other_categories_and_fewer_classes():
    y = TARGETS["text"]
    first = ~X["shop"].isin(["s0", "s17"]).to_numpy()
    model = vf.GradientBoosting(10, 3, warm_start=True).fit(X[first], y[first])
    before, classes = model.predict_proba(X[first]), model.classes_
    later = (y != "a") & (X["town"] != "Bern").to_numpy()
    model.set_params(ntrees=20).fit(X[later].iloc[:, ::-1], y[later])
    assert_array_equal(model.classes_, classes)
    assert_array_equal(model.predict_proba(X[first], ntrees=10), before)
    assert "s17" in model.schema().set_index("column")["levels"]["shop"]
    loss = metrics.log_loss(y[later], model.predict_proba(X[later]), labels=classes)
    assert_allclose(model.history()["training"].iloc[-1], loss)
    assert loss < 0.8 * model.history()["training"][10]


@pytest.mark.parametrize(
    ("changes", "y", "message"),
    [
        ({}, "boolean", "ntrees must be above the 2"),
        ({"ntrees": "auto"}, "boolean", "ntrees must be a number"),
        ({"ntrees": 3, "interaction_cst": [[0]]}, "boolean", "interaction_cst has changed"),
        ({"ntrees": 3}, "number", "mode has changed"),
        ({"ntrees": 3}, "text", "y has the class"),
        ({"warm_start": False, "metric": "rmse"}, "boolean", "metric must be one for class"),
        ({"warm_start": False, "interaction_cst": ["smooth"]}, "number", "lists of columns"),
        ({"warm_start": False, "interaction_cst": [["age"]]}, "number", 'names "age"'),
        ({"warm_start": False, "interaction_cst": [[8]]}, "number", "X's 8 columns"),
    ],
)
def test_a_refusal_leaves_the_previous_fit(changes, y, message):
    model = vf.GradientBoosting(2, warm_start=True).fit(X, TARGETS["boolean"])
    before = model.to_bytes()
    with pytest.raises(ValueError, match=message):
        model.set_params(**changes).fit(X, TARGETS[y])
    assert model.to_bytes() == before


@pytest.mark.slow
@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no alarm signal")
def test_the_progress_bar_shows_the_validation_loss():
    script = """
        import signal
        X = np.random.default_rng(0).random((20_000, 3))
        signal.signal(signal.SIGALRM, signal.default_int_handler)
        sys.ps1 = ">>> "
        signal.alarm(3)
        with pytest.raises(KeyboardInterrupt):
            vf.GradientBoosting(10**6, 1, 1e-12).fit(X, X[:, 0] * 0, validation=(X[:2], [3, 3]))
    """
    assert "/1000000 trees, validation loss 9" in run_script(script).stderr


def test_a_plain_booster_splits_a_small_table():
    X, y = np.arange(16.0)[:, None], np.repeat([0.0, 1, 5, 6], 4)
    assert vf.GradientBoosting(1, learning_rate=1).fit(X, y).predict(X) == pytest.approx(y)
