"""Survival models against their definitions. R's tests compare them with survival and ranger."""

import pickle
from functools import partial

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy import sparse
from scipy.optimize import minimize_scalar
from sklearn.model_selection import cross_val_score
from support.fixtures import FOLDERS, read_table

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


def deviance(y, weights, left):
    """Half the Poisson deviance of both sides' events from a log-rank test's expected events."""
    observed, expected = np.full((2, 2), 0.5)
    sides = np.array([left, ~left]) * weights
    for time in np.unique(y["time"][y["event"]]):
        died, at_risk = sides @ ((y["time"] == time) & y["event"]), sides @ (y["time"] >= time)
        observed += died
        expected += died.sum() * at_risk / at_risk.sum()
    return (observed * np.log(observed / expected)).sum()


@pytest.mark.parametrize("kind", ["none", "whole", "real"])
def test_each_split_departs_most_from_the_hazard_of_its_own_node(kind):
    X, y, _ = patients(120)
    rng = np.random.default_rng(0)
    weights = {"none": np.ones(120), "whole": rng.integers(1, 4, 120), "real": rng.random(120)}
    x, weights = X["age"].to_numpy(), weights[kind]
    tree = vf.DecisionTree(2, threshold="observed").fit(X[["age"]], y, weights)
    nodes = tree.splits()
    cuts = nodes["threshold"]
    for node, own in (0, x >= 0), (1, x <= cuts[0]), (int(nodes["right"][0]), x > cuts[0]):
        counts = weights[own] / (weights[own].mean() if kind == "real" else 1)
        gains = {cut: deviance(y[own], counts, x[own] <= cut) for cut in np.sort(x[own])[:-1]}
        assert cuts[node] == max(gains, key=gains.get)


def test_a_split_of_categories_is_the_best_subset():
    _, y, hazard = patients(300)
    codes = np.argsort(np.argsort(hazard)) // 50 * 5 % 6
    X = pd.DataFrame({"ward": pd.Categorical(codes)})
    sides = [(subset >> codes) % 2 == 1 for subset in range(1, 32)]
    best = max(sides, key=partial(deviance, y, np.ones(300)))
    leaves = vf.DecisionTree(1).fit(X, y).apply(X)
    assert_array_equal(leaves == leaves[0], best == best[0])


def test_every_search_finds_the_same_tree(monkeypatch):
    X, y, _ = patients(5000)
    weights, models = np.random.default_rng(0).random(5000), set()
    for strategy in ("sort", "histogram"):
        monkeypatch.setenv("VECTORFORGE_SEARCH", strategy)
        models.add(tuple(vf.DecisionTree(8).fit(X, y, w).to_bytes() for w in (None, weights)))
    assert len(models) == 1


def test_threads_that_share_a_tree_give_it_the_same_risks():
    X, y, _ = patients(60_000)
    alone, shared = (vf.DecisionTree(12, n_jobs=jobs).fit(X, y) for jobs in (1, 4))
    assert alone.to_bytes() == shared.to_bytes()


def test_a_stump_has_the_hazard_ratio_of_cox():
    rng = np.random.default_rng(0)
    ill = rng.random(4000) < 0.5
    times = rng.exponential(1 / 5.0**ill)
    times, ill = np.sort(times), ill[np.argsort(times)]

    def loss(beta):
        return (np.log(np.cumsum(np.exp(beta * ill)[::-1])[::-1]) - beta * ill).sum()

    stump = vf.DecisionTree(1).fit(ill[:, None], vf.Surv(times, np.ones(4000)))
    low, high = stump.predict([[0], [1]])
    assert high - low == pytest.approx(minimize_scalar(loss).x, abs=0.02)


TREES = {
    "tree": partial(vf.DecisionTree, 2),
    "pruned": partial(vf.DecisionTree, None, min_samples_leaf=15, ccp_alpha="cv_min"),
    "forest": vf.RandomForest,
    "deep forest": partial(vf.RandomForest, 50, None, min_samples_leaf=3),
}
every_tree_model = pytest.mark.parametrize("make", TREES.values(), ids=TREES)


@every_tree_model
def test_a_risk_follows_the_hazard_and_not_the_follow_up(make):
    rng = np.random.default_rng(0)
    group = rng.integers(3, size=6000)
    X, times = np.c_[group, rng.normal(size=6000)], rng.exponential(1 / 2.0**group)
    ends = np.where(group == 2, 0.05, 3)
    risks = make().fit(X, vf.Surv(np.minimum(times, ends), times < ends)).predict(X)
    steps = np.diff(pd.Series(risks).groupby(group).mean())
    assert steps == pytest.approx(np.log([2, 2]), abs=0.2)


def staggered_entry(rows=6000):
    rng = np.random.default_rng(0)
    X = pd.DataFrame({"ill": rng.integers(2, size=rows), "year": rng.integers(10, size=rows)})
    times, ends = rng.exponential(20 / 5.0 ** X["ill"]), 10 - X["year"]
    return X, vf.Surv(np.minimum(times, ends), times < ends)


@every_tree_model
def test_the_year_of_entry_has_no_importance_if_it_only_sets_the_follow_up(make):
    assert make().fit(*staggered_entry()).importance()["year"] < 0.03


def test_shuffling_the_year_of_entry_costs_no_concordance():
    X, y = staggered_entry()
    rises = vf.RandomForest(oob_importance=True).fit(X, y).importance("permutation")
    expected = concordance(y[:2000], X["ill"].to_numpy()[:2000], np.ones(2000)) - 0.5
    assert rises.to_dict() == pytest.approx({"ill": expected, "year": 0}, abs=0.015)


def test_rows_that_the_end_of_a_study_censors_together_are_not_copies():
    X, y = staggered_entry()
    assert "copies" not in str(vf.RandomForest(oob_score=True).fit(X, y))
    X, y, _ = patients(300)
    rows = np.tile(np.arange(300), 2)
    assert "300 " in str(vf.RandomForest(oob_score=True).fit(X.iloc[rows], y[rows]))


def test_a_leaf_without_events_has_a_lower_risk_the_longer_it_was_followed():
    def risk(follow_up):
        times = np.r_[np.linspace(0.01, 1, 100), np.full(20, follow_up)]
        X = (np.arange(120) >= 100)[:, None]
        return np.diff(vf.DecisionTree(1).fit(X, vf.Surv(times, ~X[:, 0])).predict([[0], [1]]))[0]

    assert -4 < risk(0.9) < risk(0.3) < risk(0.02) < 0
    assert risk(0.02) > -0.2


@pytest.mark.parametrize("make", [partial(vf.DecisionTree, 8), partial(vf.RandomForest, 10, None)])
def test_a_monotonic_constraint_holds_for_the_risks(make):
    X, y, _ = patients()
    X = X[["age", "noise"]].fillna(0).to_numpy()
    model = make(monotonic_cst=[1, -1]).fit(X, y)
    grid = np.stack(np.meshgrid(*[np.linspace(0, 1, 40)] * 2, indexing="ij"), axis=-1)
    risks = model.predict(grid.reshape(-1, 2)).reshape(40, 40)
    assert (np.diff(risks, axis=0) >= 0).all()
    assert (np.diff(risks, axis=1) <= 0).all()
    assert (risks[30] - risks[10]).mean() == pytest.approx(1, abs=0.35)


@pytest.mark.parametrize(("rows", "tolerance"), [(60, 1e-12), (3000, 0.005)])
@pytest.mark.parametrize("depth", [3, None])
def test_a_forest_has_the_curve_of_the_pooled_rows_of_its_leaves(rows, tolerance, depth):
    X, y, _ = patients(rows)
    y["time"] += np.random.default_rng(0).random(rows) / 200
    forest = vf.RandomForest(8, depth, bootstrap=False, mtry=1, min_samples_leaf=5).fit(X, y)
    leaves, times = forest.apply(X), np.array([0.7, 0, 0.01, 0.2, 0.21, 1.5, np.inf])
    curves = forest.predict_survival(X, times)
    for row in range(6):
        shared = leaves == leaves[row]
        weights = (shared / shared.sum(axis=0)).sum(axis=1)
        assert_allclose(curves[row], kaplan_meier(y, weights, times), atol=tolerance)
    for k, time in enumerate(times):
        assert_allclose(forest.predict_survival(X[:6], time)[:, 0], curves[:6, k], atol=1e-12)


def test_a_warm_start_adds_only_to_a_forest_with_the_same_scale_of_risk():
    X, y, _ = patients(300)
    grown = vf.RandomForest(3, warm_start=True).fit(X, y).set_params(ntrees=6).fit(X, y)
    assert_array_equal(grown.predict(X), vf.RandomForest(6).fit(X, y).predict(X))
    stored = vf.load_model(FOLDERS[2] / "survival-forest.vf")
    X = read_table()[list(stored.feature_names_in_)]
    with pytest.raises(ValueError, match=r"scale of vectorforge 0\.2\.0"):
        stored.set_params(ntrees=6, warm_start=True).fit(X, y[: len(X)])


def test_surv_keeps_the_index_that_shows_a_reordered_table():
    X, y, _ = patients(100)
    table = X.assign(time=y["time"], event=y["event"])
    indexed, order = vf.Surv(table["time"], table["event"]), np.argsort(X["age"].to_numpy())
    tree = vf.DecisionTree().fit(X, indexed)
    for call in (vf.DecisionTree().fit, tree.score):
        with pytest.raises(ValueError, match=r"another order.*np\.asarray\(y\)"):
            call(X.iloc[order], indexed)
        with pytest.raises(ValueError, match="another order"):
            call(X, indexed[order])
        call(X.iloc[order], np.asarray(indexed))
    for picked in (indexed[order], indexed.take(order)):
        assert vf.DecisionTree().fit(X.iloc[order], picked).to_bytes() == tree.to_bytes()
    assert type(indexed["time"]) is np.ndarray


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
    assert [line.split(", ", 1)[1] for line in lines[1:]] == [
        "median 2 (3 rows, 3 events, time at risk 6) *",
        "median not reached (3 rows, 0 events, time at risk 24) *",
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
