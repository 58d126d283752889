"""Default fits predict the right level, whatever the exposures or extreme rows."""

from functools import partial

import numpy as np
import pytest
from sklearn.metrics import mean_poisson_deviance

import vectorforge_py as vf

deep_forest = partial(vf.RandomForest, 100, None)


def policies(seed, rows=20_000):
    rng = np.random.default_rng(seed)
    X, exposure = rng.normal(size=(rows, 5)), rng.uniform(0.02, 1, rows)
    return X, rng.poisson(0.1 * np.exp(0.3 * X[:, 0] - 0.045) * exposure), np.log(exposure)


def test_a_deep_forest_of_rare_counts_beats_a_constant_and_keeps_the_total():
    (X, y, offset), (fresh, fresh_y, fresh_offset) = policies(0), policies(1, 100_000)
    model = deep_forest(mode="regression", criterion="poisson", oob_score=True).fit(
        X, y, offset=offset
    )
    predictions = model.predict(fresh, offset=fresh_offset)
    constant = y.sum() / np.exp(offset).sum() * np.exp(fresh_offset)
    assert mean_poisson_deviance(fresh_y, predictions) < mean_poisson_deviance(fresh_y, constant)
    assert predictions.sum() == pytest.approx(constant.sum(), rel=0.02)
    deviance = mean_poisson_deviance(y, model.oob_prediction_)
    assert f"out-of-bag Poisson deviance {deviance:.4g}" in str(model)


@pytest.mark.parametrize("loss", ["squared_error", "poisson", "tweedie", "gamma"])
@pytest.mark.parametrize("rows", [5000, pytest.param(130_000, marks=pytest.mark.slow)])
@pytest.mark.parametrize("validates", [False, True])
def test_automatic_boosting_keeps_the_total_of_claim_costs(loss, rows, validates):
    rng = np.random.default_rng(0)
    X = rng.normal(size=(rows + 1000, 4))
    y = rng.lognormal(7 + 0.4 * X[:, 1], 1.3)
    if loss != "gamma":
        y *= rng.poisson(0.15 * np.exp(0.5 * X[:, 0]))
    validation = (X[rows:], y[rows:]) if validates else None
    model = vf.GradientBoosting(loss=loss).fit(X[:rows], y[:rows], validation=validation)
    assert model.predict(X[:rows]).sum() == pytest.approx(y[:rows].sum(), rel=0.01)


@pytest.mark.parametrize(
    "rows", [2000, *(pytest.param(n, marks=pytest.mark.slow) for n in (119_999, 120_000))]
)
@pytest.mark.parametrize("extreme", ["y", "weight"])
def test_one_extreme_row_does_not_decide_an_automatic_fit(rows, extreme):
    rng = np.random.default_rng(0)
    X = rng.normal(size=(rows + 100_000, 4))
    y, weights = 2 * X[:, 0] + X[:, 1] + rng.normal(size=len(X)), np.ones(rows)
    if extreme == "y":
        y[7] = rows / 12
    else:
        weights[7] = 10 * rows
    model = vf.GradientBoosting().fit(X[:rows], y[:rows], weights)
    assert np.mean((model.predict(X[rows:]) - y[rows:]) ** 2) < 1.3


@pytest.mark.parametrize("rule", ["cv", "cv_min"])
def test_pruning_keeps_a_split_that_changes_a_risk_but_no_class(rule):
    rng = np.random.default_rng(0)
    X = rng.normal(size=(5000, 3))
    y = rng.random(5000) < np.where(X[:, 0] > 0, 0.3, 0.02)
    tree = vf.DecisionTree(None, min_samples_leaf=3, ccp_alpha=rule).fit(X, y)
    assert tree.predict_proba([[-1, 0, 0], [1, 0, 0]])[:, 1] == pytest.approx([0.02, 0.3], abs=0.02)
    assert "Cross-validated error (Brier score)" in str(tree)


@pytest.mark.slow
@pytest.mark.parametrize("ntrees", [1, "auto"])
def test_a_depth_left_auto_does_not_limit_the_leaves(ntrees):
    X = np.random.default_rng(0).random((30_000 if ntrees == 1 else 3000, 3))
    model = vf.GradientBoosting(ntrees, max_leaf_nodes=255).fit(X, np.sin(9 * X).prod(axis=1))
    assert model.splits().groupby("tree").size().max() == 2 * 255 - 1


@pytest.mark.parametrize("classifies", [False, True])
@pytest.mark.parametrize(
    "make",
    [partial(vf.DecisionTree, 8), partial(vf.RandomForest, 5), partial(vf.GradientBoosting, 10)],
)
def test_a_monotonic_constraint_leaves_no_split_between_equal_leaves(make, classifies):
    rng = np.random.default_rng(0)
    X = rng.normal(size=(3000, 3))
    y = X[:, 0] + np.sin(3 * X[:, 1]) + rng.normal(size=3000)
    model = make(mode="auto", monotonic_cst=[1, 0, 0]).fit(X, y > 0 if classifies else y)
    nodes = model.splits()
    is_leaf = nodes["feature"].isna().to_numpy()
    twins = np.flatnonzero(~is_leaf[:-2] & is_leaf[1:-1] & is_leaf[2:])
    if "count_true" in nodes:
        nodes["value"] = nodes["count_true"] / (nodes["count_true"] + nodes["count_false"])
    values = nodes["value"].to_numpy(float)
    assert len(twins) > 10
    assert (np.abs(values[twins + 1] - values[twins + 2]) > 1e-12).all()
