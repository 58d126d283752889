"""Gradient boosting against its definition and against scikit-learn."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from pandas.testing import assert_frame_equal
from scipy.special import expit, softmax
from sklearn.ensemble import GradientBoostingRegressor, HistGradientBoostingClassifier
from support import boosting_oracle as oracle
from support import tables
from support.boosting_oracle import LOSSES, problem_for
from support.generated import WEIGHTS, random_table, random_target

import vectorforge_py as vf

every_loss = pytest.mark.parametrize("loss", LOSSES)
both_searches = pytest.mark.parametrize("max_bins", [255, None])


@every_loss
@both_searches
@pytest.mark.parametrize(("weighting", "l2"), [("unweighted", 0), ("whole", 3), ("real", 0.5)])
def test_each_split_is_the_best_and_each_leaf_is_its_step(loss, max_bins, weighting, l2):
    X, y, options = problem_for(loss, 250)
    given = WEIGHTS[weighting](np.random.default_rng(1), len(y))
    options |= {"max_bins": max_bins, "l2_regularization": l2, "min_samples_leaf": 9}
    model = vf.GradientBoosting(3, 3, 0.3, **options).fit(X, y, given)
    weights = np.ones(len(y)) if given is None else given
    X, y, weights = X[weights > 0], y[weights > 0], weights[weights > 0]

    scores = np.tile(oracle.initial_scores(loss, y, weights), (len(y), 1))
    for tree, nodes in model.splits().groupby("tree"):
        k = tree % scores.shape[1]
        if k == 0:
            pulls, curvatures = (s * weights[:, None] for s in oracle.slopes(loss, y, scores))
        masks = oracle.node_rows(nodes, X)
        for node in nodes.itertuples():
            rows = masks[node.node]
            pull, curvature = pulls[rows, k], curvatures[rows, k]
            assert node.n == rows.sum() >= 9
            if node.depth < 3:
                sides = oracle.numeric_splits(X[rows], 9)
                best = oracle.newton_gains(sides, pull, curvature, l2).max(initial=0)
                taken = None if pd.isna(node.left) else masks[node.left][rows]
                gain = 0 if taken is None else oracle.newton_gains(taken, pull, curvature, l2)
                assert gain >= best - 1e-8 * max(1, best)
            if pd.notna(node.left):
                continue
            step = pull.sum() / (curvature.sum() + l2)
            if level := oracle.level_of(loss):
                step = oracle.quantile_of((y - scores[:, 0])[rows], weights[rows], level)
            elif loss == "poisson" and step > 1:
                step = 1 + np.log(step)
            assert node.value == pytest.approx(0.3 * step, rel=1e-8, abs=1e-11)
            scores[rows, k] += node.value
    assert_allclose(model.predict_raw(X).reshape(scores.shape), scores, atol=1e-12)


@pytest.mark.parametrize("weighting", WEIGHTS)
@pytest.mark.parametrize("limits", [{"max_depth": 3}, {"max_depth": None, "max_leaf_nodes": 7}])
def test_exact_squared_error_is_scikit_learns(weighting, limits):
    """On training rows, with large leaves, and with X that float32 holds exactly."""
    X, y = tables.air_time()
    weights = WEIGHTS[weighting](np.random.default_rng(0), len(y))
    kept = slice(None) if weights is None else weights > 0
    X, y, weights = X[kept], y[kept], None if weights is None else weights[kept]
    ours = vf.GradientBoosting(40, max_bins=None, **limits).fit(X, y, weights)
    theirs = GradientBoostingRegressor(n_estimators=40, min_samples_leaf=20, **limits)
    theirs.fit(X, y, weights)
    assert_allclose(ours.predict(X), theirs.predict(X), rtol=1e-9)
    assert_allclose(ours.history()["training"][1:], theirs.train_score_, rtol=1e-9)
    assert_allclose(ours.feature_importances_, theirs.feature_importances_, atol=1e-6)


@pytest.mark.parametrize("l2", [0, 2])
def test_log_loss_is_scikit_learns_histogram_boosting(l2):
    """Each value has its own bin. The peer holds its gradients in float32."""
    X, y = tables.air_time()
    X = X.drop(columns="distance").floordiv([1, 1, 100, 5])
    options = {"max_depth": 3, "l2_regularization": l2}
    ours = vf.GradientBoosting(15, **options).fit(X, y > 130)
    theirs = HistGradientBoostingClassifier(max_iter=15, **options).fit(X, y > 130)
    assert_allclose(ours.predict_proba(X), theirs.predict_proba(X), atol=1e-6)


@every_loss
@pytest.mark.parametrize(
    "extra",
    [{}, {"max_samples": 0.6, "mtry": 2}, {"max_leaf_nodes": 9, "l2_regularization": 2}],
    ids=str,
)
def test_a_bin_for_each_value_is_the_exact_search(loss, extra):
    X, y, options = problem_for(loss, 1500)
    many = np.random.default_rng(0).integers(0, 300, len(y)).astype(str)
    X = X.round(1).assign(many=pd.Categorical(many))
    weights = WEIGHTS["whole"](np.random.default_rng(1), len(y))
    binned, exact = (
        vf.GradientBoosting(6, max_bins=bins, **options, **extra).fit(X, y, weights).splits()
        for bins in (255, None)
    )
    assert_frame_equal(binned, exact, check_exact=True)


@pytest.mark.parametrize("max_bins", [2, 16, 255])
def test_bins_hold_equal_numbers_of_rows(max_bins):
    x = np.exp(np.arange(max_bins * 8.0) / 10)
    model = vf.GradientBoosting(1, None, max_bins=max_bins, min_samples_leaf=1)
    nodes = model.fit(x[:, None], np.arange(len(x))).splits()
    assert nodes["n"][nodes["feature"].isna()].tolist() == [8] * max_bins


@every_loss
def test_predictions_follow_from_the_raw_scores(loss):
    X, y, options = problem_for(loss)
    model = vf.GradientBoosting(10, **options).fit(X, y)
    raw = model.predict_raw(X)
    if loss.endswith("classes"):
        expected = softmax(raw, axis=1) if raw.ndim == 2 else np.c_[expit(-raw), expit(raw)]
        assert_allclose(model.predict_proba(X), expected, rtol=1e-13)
        assert_array_equal(model.predict(X), expected.argmax(axis=1))
    else:
        assert_allclose(model.predict(X), np.exp(raw) if loss == "poisson" else raw, rtol=1e-14)


@pytest.mark.parametrize("quantile", [0.05, 0.5, 0.9])
def test_quantiles_cover_held_out_rows(quantile):
    rng = np.random.default_rng(0)
    X = rng.random((16_000, 2))
    y = 3 * X[:, 0] + (0.2 + X[:, 1]) * rng.normal(size=len(X))
    model = vf.GradientBoosting(
        max_depth=3, loss="quantile", quantile=quantile, min_samples_leaf=99
    )
    covered = y[8000:] <= model.fit(X[:8000], y[:8000]).predict(X[8000:])
    for column in X[8000:].T:
        for half in (column < 0.5, column >= 0.5):
            assert covered[half].mean() == pytest.approx(quantile, abs=0.03)


@pytest.mark.slow
@pytest.mark.parametrize("loss", LOSSES[:-1])
@both_searches
@pytest.mark.parametrize("extra", [{}, {"max_samples": 0.5, "max_leaf_nodes": 12}], ids=str)
def test_monotonic_constraints_hold_and_still_fit(loss, max_bins, extra):
    rng = np.random.default_rng(0)
    X, _, options = problem_for(loss, 800)
    signal = X["normal"] / 2 + np.sin(5 * X["normal"]) / 2 - X["gaps"].fillna(0) / 2
    y = rng.poisson(np.exp(signal))
    y = y > 0 if loss == "two classes" else y if loss == "poisson" else rng.normal(signal, 0.3)
    options |= extra | {"max_bins": max_bins, "min_samples_leaf": 5}
    signs = {"normal": 1, "gaps": -1}
    model = vf.GradientBoosting(25, 5, 0.3, monotonic_cst=signs, **options).fit(X, y)
    free = vf.GradientBoosting(25, 5, 0.3, **options).fit(X, y)

    def steps(model, name):
        curves = [model.predict_raw(X.assign(**{name: x})) for x in np.linspace(-3, 3, 30)]
        return signs[name] * np.diff(curves, axis=0)

    for name in signs:
        assert steps(model, name).min() >= 0 > steps(free, name).min()
        assert steps(model, name).sum(axis=0).mean() > 1


@every_loss
@both_searches
def test_whole_weights_are_repeated_rows(loss, max_bins):
    """Without categories, whose order is shrunk by a number of rows."""
    X, y, options = problem_for(loss, 200)
    X, weights = X.drop(columns="text"), np.random.default_rng(1).integers(0, 4, len(y))
    rows = np.repeat(np.arange(len(y)), weights)
    model = vf.GradientBoosting(5, 2, min_samples_leaf=1, max_bins=max_bins, **options)
    weighted = model.fit(X, y, weights).predict_raw(X.iloc[rows])
    assert_allclose(weighted, model.fit(X.iloc[rows], y[rows]).predict_raw(X.iloc[rows]), atol=1e-9)


@pytest.mark.parametrize("levels", [5, 254, 255, 256, 257, 3000])
@both_searches
def test_one_split_finds_any_subset_of_categories(levels, max_bins):
    codes = np.repeat(np.arange(levels + 1), 3)
    labels = pd.Categorical(np.where(codes == levels, None, codes.astype(str)))
    X = pd.DataFrame({"x": labels, "other": 1.0})
    y = np.r_[0, 1, np.random.default_rng(0).integers(0, 2, levels - 1)][codes]
    model = vf.GradientBoosting(1, 1, 1, max_bins=max_bins, min_samples_leaf=1).fit(X, y)
    assert_allclose(model.predict(X), y, atol=1e-12)


@pytest.mark.parametrize(("max_samples", "rows"), [(0.25, 100), (150, 150), (1, 400)])
def test_each_round_draws_its_own_rows(max_samples, rows):
    X, y = np.arange(400.0)[:, None], np.random.default_rng(0).normal(size=400)
    options = {"max_samples": max_samples, "min_samples_leaf": 1, "max_bins": None}
    leaves = vf.GradientBoosting(4, None, **options).fit(X, y).splits().groupby("tree")
    assert leaves["n"].first().tolist() == [rows] * 4
    gaps = {frozenset(nodes["threshold"].dropna()) for _, nodes in leaves}
    assert len(gaps) == (1 if rows == 400 else 4)


def test_columns_are_drawn_by_the_seed():
    X = np.random.default_rng(0).random((300, 4))

    def roots(**options):
        nodes = vf.GradientBoosting(30, 1, 0.01, **options).fit(X, X[:, 0]).splits()
        return nodes["feature"].dropna().tolist()

    assert set(roots()) == {"x1"}
    assert set(roots(mtry=1)) == {"x1", "x2", "x3", "x4"}
    assert roots(mtry=1) == roots(mtry=1) != roots(mtry=1, seed=1)


@pytest.mark.parametrize("labels", ["ab", "abc"])
def test_separable_classes_stay_finite(labels):
    X = np.arange(60.0)[:, None]
    y = np.repeat(list(labels), 60 // len(labels))
    model = vf.GradientBoosting(1000, learning_rate=1, min_samples_leaf=1).fit(X, y)
    assert np.isfinite(model.predict_raw(X)).all()
    assert_allclose(model.predict_proba(X), y[:, None] == model.classes_, atol=1e-4)


@pytest.mark.parametrize("scale", [1e-200, 1, 1e200])
def test_rates_of_any_size(scale):
    X, rates = np.arange(1000.0)[:, None], np.repeat([0.001, 1, 1000], [900, 80, 20]) * scale
    model = vf.GradientBoosting(300, loss="poisson", max_bins=None).fit(X, rates)
    assert_allclose(model.predict(X), rates, rtol=0.02)


@pytest.mark.slow
@pytest.mark.parametrize("criterion", ["gini", "squared_error"])
def test_boosting_beats_a_tree_on_every_kind_of_column(criterion):
    rng = np.random.default_rng(0)
    X = random_table(rng, 4000)
    y = random_target(rng, X, criterion, noise=0.1)
    y = y.astype(str) if criterion == "gini" else y
    boosted, single = (
        model.fit(X[:3000], y[:3000]).score(X[3000:], y[3000:])
        for model in (vf.GradientBoosting(), vf.DecisionTree(8))
    )
    assert boosted > single + 0.05


@pytest.mark.parametrize(("rows", "heavy"), [(1000, 1e6), (2**20, 1e8)])
def test_a_heavy_row_does_not_blur_the_steps_of_the_rest(rows, heavy):
    y = np.repeat([0.0, 1.0], rows // 2)
    X, weights = y[:, None], np.r_[heavy, np.full(rows - 1, 0.7)]
    assert_allclose(vf.GradientBoosting(1, 1, 1).fit(X, y, weights).predict([[1]]), 1, rtol=1e-3)
    assert vf.GradientBoosting(3, 1, 1).fit(X, y == 1, weights).predict([[1]])


@pytest.mark.parametrize("rate", [0.1, 0.3])
def test_rare_classes_do_not_make_the_fit_diverge(rate):
    random = np.random.default_rng(0)
    X, y = random.normal(size=(3000, 4)), random.geometric(0.4, 3000)
    losses = vf.GradientBoosting(30, 6, rate, "classification").fit(X, y).history()["training"]
    assert losses.max() == losses[0]
    assert losses.iloc[-1] < 0.8 * losses[0]


def test_validation_labels_may_be_plain_numbers_where_training_ones_were_categories():
    X, y = np.arange(240.0)[:, None], np.arange(240) // 2
    model = vf.GradientBoosting(1).fit(X, pd.Categorical(y), validation=(X, y))
    assert model.history()["validation"].tolist() == model.history()["training"].tolist()
