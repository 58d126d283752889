"""Survival models against their definitions. R's tests compare them with survival and ranger."""

import pickle

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy import sparse
from sklearn.model_selection import cross_val_score

import vectorforge_py as vf

MODELS = {
    "tree": lambda: vf.DecisionTree(4, min_samples_leaf=30),
    "pruned": lambda: vf.DecisionTree(None, ccp_alpha="cv"),
    "forest": lambda: vf.RandomForest(oob_score=True, oob_importance=True),
    "deep forest": lambda: vf.RandomForest(100, None),
    "plain": lambda: vf.GradientBoosting(60, 2),
    "stopped": lambda: vf.GradientBoosting(200, 2, early_stopping_rounds=10),
    "automatic": vf.GradientBoosting,
}
every_model = pytest.mark.parametrize("make", MODELS.values(), ids=MODELS)


def patients(rows=1500, seed=0, follow_up=1.0):
    """X, a y with tied times, and each row's true hazard."""
    rng = np.random.default_rng(seed)
    X = pd.DataFrame({"age": rng.random(rows), "arm": rng.choice(["a", "b", None], rows)})
    X["noise"] = np.where(rng.random(rows) < 0.2, np.nan, rng.random(rows))
    hazard = np.exp(2 * X["age"] + (X["arm"] == "b") - 1).to_numpy()
    death, lost = rng.exponential(1 / hazard), rng.exponential(follow_up, rows)
    return X, vf.Surv(np.ceil(np.minimum(death, lost) * 200) / 200, death <= lost), hazard


def kaplan_meier(y, weights, times):
    survival = np.ones(len(times))
    for time in np.unique(y["time"][y["event"] & (weights > 0)]):
        died = weights[(y["time"] == time) & y["event"]].sum()
        survival[times >= time] *= 1 - died / weights[y["time"] >= time].sum()
    return survival


def concordance(y, risk, weights):
    time, event = y["time"], y["event"]
    pairs = event[:, None] & ((time[:, None] < time) | ((time[:, None] == time) & ~event))
    agrees = (np.sign(risk[:, None] - risk) + 1) / 2
    return np.average(agrees[pairs], weights=np.outer(weights, weights)[pairs])


@pytest.mark.parametrize("seed", range(6))
def test_each_leaf_has_the_kaplan_meier_curve_of_its_rows(seed):
    X, y, _ = patients(400, seed, [0.05, 3][seed % 2])
    rng = np.random.default_rng(seed)
    weights = [np.ones(400), rng.integers(0, 3, 400) * 1.0, rng.random(400)][seed % 3]
    times = np.array([5, 0, *y["time"][:20], 0.001, np.inf])
    grown = vf.DecisionTree(5).fit(X, y, weights)
    for tree in (grown, grown.prune(np.median(grown.pruning_path()["ccp_alphas"]))):
        leaves, curves = tree.apply(X), tree.predict_survival(X, times)
        for leaf in np.unique(leaves):
            own = leaves == leaf
            assert_allclose(curves[own] - kaplan_meier(y[own], weights[own], times), 0, atol=1e-12)
    assert grown.score(X, y, weights) == pytest.approx(concordance(y, grown.predict(X), weights))


def test_a_stump_has_the_largest_log_rank_statistic():
    X, y, _ = patients(120)
    x, n = X["age"].to_numpy(), len(y)

    def statistic(left):
        excess = 0
        for time in np.unique(y["time"][y["event"]]):
            at_risk, died = y["time"] >= time, (y["time"] == time) & y["event"]
            excess += died[left].sum() - died.sum() * at_risk[left].sum() / at_risk.sum()
        return excess**2 / (left.sum() * (n - left.sum()))

    best = max(np.sort(x)[:-1], key=lambda cut: statistic(x <= cut))
    stump = vf.DecisionTree(1, threshold="observed").fit(X[["age"]], y)
    assert stump.splits()["threshold"][0] == best


@every_model
@pytest.mark.parametrize("follow_up", [2, 0.15], ids=["light censoring", "heavy censoring"])
def test_risks_and_curves_are_near_the_truth(make, follow_up):
    (X, y, _), (new, new_y, hazard) = patients(3000, 0, follow_up), patients(1000, 1, follow_up)
    model = make().fit(X, y)
    assert model.score(new, new_y) > concordance(new_y, hazard, np.ones(1000)) - 0.085
    times = np.array([0, 0.05, 0.1, 0.2])
    curves = model.predict_survival(new, times)
    assert (curves[:, 0] == 1).all()
    assert (np.diff(curves) <= 0).all()
    assert_allclose(curves.mean(axis=0), np.exp(-np.outer(hazard, times)).mean(axis=0), atol=0.04)


@every_model
def test_it_has_what_other_models_have(make):
    X, y, _ = patients(600)
    model = make().fit(X, y)
    assert "for survival" in str(model)
    assert model.importance().idxmax() == "age"
    explanation = model.explain(X[:9])
    raw = getattr(model, "predict_raw", model.predict)(X[:9])
    assert_allclose(explanation.base_values + explanation.values.sum(axis=1), raw, atol=1e-9)
    for copy in (vf.load_model(model.to_bytes()), pickle.loads(pickle.dumps(model))):
        assert_array_equal(copy.predict_survival(X, [0.1, 1]), model.predict_survival(X, [0.1, 1]))
        assert copy.rules() == model.rules()
    assert vf.load_model(model.to_bytes()).fit(X, y).to_bytes() == model.to_bytes()
    assert model.predict_survival(X[:0], 1).shape == (0, 1)
    assert model.set_params(n_jobs=1).fit(X, y).to_bytes() == make().fit(X, y).to_bytes()


def test_rules_show_the_median():
    y = vf.Surv([1, 2, 3, 7, 8, 9], [1, 1, 1, 0, 0, 0])
    lines = vf.DecisionTree(1).fit([[0]] * 3 + [[1]] * 3, y).rules().splitlines()
    assert [line.split(", ")[1] for line in lines[1:]] == [
        "median 2 (3 rows) *",
        "median not reached (3 rows) *",
    ]


def test_whole_weights_are_repeats_in_any_order():
    X, y, _ = patients(300)
    weights = np.random.default_rng(0).integers(0, 3, 300)
    rows = np.random.default_rng(1).permutation(np.repeat(np.arange(300), weights))
    weighted, repeated = (
        vf.DecisionTree().fit(X, y, weights),
        vf.DecisionTree().fit(X.iloc[rows], y[rows]),
    )
    assert_array_equal(weighted.predict(X), repeated.predict(X))
    assert_array_equal(weighted.predict_survival(X, 0.3), repeated.predict_survival(X, 0.3))


def test_out_of_bag_score_is_concordance():
    X, y, _ = patients(500)
    forest = MODELS["forest"]().fit(X, y)
    assert forest.oob_score_ == pytest.approx(concordance(y, forest.oob_prediction_, np.ones(500)))
    assert forest.importance("permutation").idxmin() == "noise"


def test_size_grows_with_the_rows_and_not_with_their_square():
    def size(rows):
        rng = np.random.default_rng(0)
        y = vf.Surv(rng.random(rows), rng.random(rows) < 0.7)
        return len(vf.RandomForest(3, None).fit(rng.random((rows, 3)), y).to_bytes())

    assert size(8000) < 9 * size(1000)


def test_other_forms_of_input():
    X, y, _ = patients(300)
    X = X[["age", "noise"]].fillna(0).to_numpy()
    expected = vf.DecisionTree().fit(X, y).to_bytes()
    theirs = np.array(y[["time", "event"]].tolist(), [("days", "f8"), ("dead", "?")])
    assert vf.DecisionTree().fit(sparse.csr_array(X), theirs).to_bytes() == expected
    assert cross_val_score(vf.RandomForest(mode="regression"), X, y, cv=2).min() > 0.53


@pytest.mark.parametrize(
    ("model", "time", "event", "message"),
    [
        (vf.DecisionTree(), [1, -2, 3], [1, 1, 0], "has -2 in row 2"),
        (vf.DecisionTree(), [1, None, 3], [1, 1, 0], "missing value in row 2"),
        (vf.DecisionTree(), [1, 2, 3], [1, 2, 1], "0 or 1, but row 2"),
        (vf.DecisionTree(), [1, 2, 3], [1, 1], "event has 2"),
        (vf.DecisionTree(), pd.to_timedelta([1, 2, 3], "D"), [1, 1, 0], "durations"),
        (vf.RandomForest(), [1, 2, 3], [0, 0, 0], "every time in y is censored"),
        (vf.RandomForest(mode="classification"), [1, 2, 3], [1, 0, 1], "leave mode out"),
        (vf.RandomForest(keep_targets=True), [1, 2, 3], [1, 0, 1], "keep_targets .* survival"),
        (vf.DecisionTree(criterion="poisson"), [1, 2, 3], [1, 0, 1], "criterion must be left out"),
        (vf.GradientBoosting(metric="rmse"), [1, 2, 3], [1, 0, 1], "metric must be left out"),
        (vf.AdaBoost(), [1, 2, 3], [1, 0, 1], "takes no survival y"),
        (vf.KNN(), [1, 2, 3], [1, 0, 1], "survival y"),
    ],
)
def test_bad_input_is_named(model, time, event, message):
    with pytest.raises(ValueError, match=message):
        model.fit([[1], [2], [3]], vf.Surv(time, event))


def test_other_outcomes_are_not_survival():
    X = [[1], [2], [3]]
    with pytest.raises(ValueError, match="start and stop times"):
        vf.DecisionTree().fit(X, np.ones(3, [("start", "f8"), ("stop", "f8"), ("event", "?")]))
    with pytest.raises(ValueError, match="needs a survival y"):
        vf.GradientBoosting(loss="cox").fit(X, [1, 2, 3])
    with pytest.raises(ValueError, match="fitted on a survival y"):
        vf.DecisionTree().fit(X, [1, 2, 3]).predict_survival(X, 1)


def test_durations_are_not_read_as_seconds():
    X, y, _ = patients(100)
    model, days = vf.GradientBoosting(2).fit(X, y), pd.to_timedelta(y["time"], unit="D")
    with pytest.raises(ValueError, match="times must hold plain numbers"):
        model.predict_survival(X, days[:2])
    with pytest.raises(ValueError, match="offset must hold plain numbers"):
        model.fit(X, y, offset=days)
    with pytest.raises(ValueError, match='status == "dead"'):
        vf.Surv([1, 2], ["dead", "alive"])


def test_a_pipeline_passes_on_times_and_offsets():
    X, y, hazard = patients(200)
    X, offset = X[["age"]], np.log(hazard)
    pipeline = vf.Pipeline([vf.StandardScaler(), vf.GradientBoosting(5)]).fit(X, y, offset=offset)
    scaled = vf.StandardScaler().fit_transform(X)
    alone = vf.GradientBoosting(5).fit(scaled, y, offset=offset)
    assert_array_equal(
        pipeline.predict_survival(X, 0.3, offset=0), alone.predict_survival(scaled, 0.3, offset=0)
    )
    assert pipeline.score(X, y, offset=offset) == alone.score(scaled, y, offset=offset)
    with pytest.raises(TypeError, match="offset needs y, and a last step that predicts"):
        vf.Pipeline([vf.StandardScaler()]).fit(X, y, offset=offset)
