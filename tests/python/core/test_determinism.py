"""The same bytes at any thread count, instruction set, search strategy and row order."""

import numpy as np
import pytest
from support import tables
from support.boosting_oracle import LOSSES, problem_for
from support.generated import (
    COLUMNS,
    CRITERIA,
    WEIGHTS,
    mode_for,
    quantile_for,
    random_table,
    random_target,
)
from support.models import every_model
from support.simd import INSTRUCTION_SETS, use_kernels

import vectorforge_py as vf


@pytest.fixture(params=INSTRUCTION_SETS)
def assert_one_result(request, monkeypatch):
    """Compares one instruction set, under each strategy, with one portable thread that sorts."""
    use_kernels(monkeypatch, request.param)
    turn = INSTRUCTION_SETS.index(request.param)
    reference = ("portable", "sort", 1)
    settings = [
        (request.param, search, (1, 2, 5)[(turn + j) % 3])
        for j, search in enumerate(["sort", "auto", "histogram"])
    ]

    def compare(model, X, y, weights=None, shuffles=True):
        rng, results = np.random.default_rng(turn), {}
        for simd, search, threads in dict.fromkeys([reference, *settings]):
            monkeypatch.setenv("VECTORFORGE_SIMD", simd)
            monkeypatch.setenv("VECTORFORGE_SEARCH", search)
            rows = rng.permutation(len(y)) if shuffles and results else np.arange(len(y))
            model.set_params(n_jobs=threads)
            model.fit(X.iloc[rows], np.asarray(y)[rows], None if weights is None else weights[rows])
            results[simd, search, threads] = model.to_bytes(), model.predict(X).tolist()
        assert not [setting for setting, result in results.items() if result != results[reference]]

    return compare


@pytest.mark.slow
@pytest.mark.parametrize("criterion", CRITERIA)
@pytest.mark.parametrize("weighting", WEIGHTS)
def test_tree_to_full_depth(assert_one_result, criterion, weighting):
    rng = np.random.default_rng(1)
    X = random_table(rng, 1000)
    tree = vf.DecisionTree(
        None, mode=mode_for(criterion), criterion=criterion, quantile=quantile_for(criterion, 0.9)
    )
    y = random_target(rng, X, criterion)
    assert_one_result(tree, X, y, WEIGHTS[weighting](rng, len(X)))


@pytest.mark.slow
@pytest.mark.parametrize(
    ("criterion", "classes", "weighting"),
    [
        ("gini", 2, "unweighted"),
        ("gini", 7, "whole"),
        ("entropy", 2, "real"),
        ("squared_error", 0, "unweighted"),
        ("squared_error", 0, "real"),
        ("poisson", 0, "unweighted"),
    ],
)
def test_tens_of_thousands_of_rows(assert_one_result, criterion, classes, weighting):
    rng = np.random.default_rng(2)
    X = random_table(rng, 30_000, list(COLUMNS)[:-2])
    tree = vf.DecisionTree(8, mode=mode_for(criterion), criterion=criterion)
    y = random_target(rng, X, criterion, classes, noise=2)
    assert_one_result(tree, X, y, WEIGHTS[weighting](rng, len(X)))


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(30))
def test_random_options(assert_one_result, seed):
    rng = np.random.default_rng(seed)
    criterion = ["gini", "entropy", "squared_error", "poisson"][seed % 4]
    X = random_table(rng, int(2 ** rng.uniform(4, 12)), rng.permutation(list(COLUMNS))[:5])
    classes = rng.choice([2, 2, 4, 40])
    y = random_target(rng, X, criterion, classes, noise=rng.choice([0.01, 2]))
    if criterion == "squared_error":
        y = [y, y.round(), np.exp(5 * y), 1e9 + y][seed // 4 % 4]
    extras = [
        {"min_samples_leaf": 11},
        {"max_leaf_nodes": 23},
        {"min_weight_fraction_leaf": 0.03},
        {"min_impurity_decrease": 1e-3},
        {"ccp_alpha": 1e-3},
        {"threshold": "observed"},
        {"mtry": 2},
        {"splitter": "random"},
    ]
    options = extras[rng.integers(8)] | extras[rng.integers(8)]
    if classes == 2:
        options["monotonic_cst"] = {X.select_dtypes("number").columns[0]: 1}
    tree = vf.DecisionTree(12, mode=mode_for(criterion), criterion=criterion, **options)
    assert_one_result(tree, X, y, list(WEIGHTS.values())[seed % 3](rng, len(X)))


@pytest.mark.slow
@every_model
@pytest.mark.parametrize("criterion", ["gini", "squared_error"])
def test_every_model_on_a_random_table(assert_one_result, make, criterion):
    rng = np.random.default_rng(3)
    X = random_table(rng, 4000)
    model = make(max_depth=9, mode=mode_for(criterion))
    assert_one_result(model, X, random_target(rng, X, criterion), shuffles=False)


@pytest.mark.slow
@pytest.mark.parametrize("loss", LOSSES)
@pytest.mark.parametrize(
    "extra",
    [{}, {"max_bins": None, "max_samples": 0.7, "mtry": 3, "early_stopping_rounds": 2}],
    ids=["binned", "exact and sampled"],
)
def test_boosting(assert_one_result, loss, extra):
    X, y, options = problem_for(loss, 20_000)
    weights = WEIGHTS["real"](np.random.default_rng(0), len(y)) if extra else None
    model = vf.GradientBoosting(3, 4, **options, **extra)
    assert_one_result(model, X, y, weights, shuffles=False)


def test_out_of_bag_results_and_kept_targets(assert_one_result):
    flags = dict.fromkeys(["oob_score", "oob_importance", "keep_targets"], True)
    forest = vf.RandomForest(25, mode="regression", **flags)
    assert_one_result(forest, *tables.air_time(), shuffles=False)


def test_raw_flights(assert_one_result):
    X, y = tables.flights()
    assert_one_result(vf.DecisionTree(8), X[::20], y[::20])


def test_the_settings_are_read_at_every_fit(monkeypatch):
    monkeypatch.setenv("VECTORFORGE_SIMD", "portable")
    assert vf.instruction_set() == "portable"
    for name in ("VECTORFORGE_SIMD", "VECTORFORGE_SEARCH"):
        with monkeypatch.context() as patch:
            patch.setenv(name, "other")
            with pytest.raises(ValueError, match=name):
                vf.DecisionTree().fit(*tables.iris())


@pytest.mark.slow
@every_model
@pytest.mark.parametrize("criterion", ["gini", "squared_error"])
def test_a_prediction_does_not_depend_on_its_batch(make, criterion):
    rng = np.random.default_rng(4)
    X = random_table(rng, 5000)
    y = random_target(rng, X, criterion)
    model = make(max_depth=14, mode=mode_for(criterion)).fit(X[:2000], y[:2000])
    predict = model.predict_proba if criterion == "gini" else model.predict
    whole = predict(X)
    for size in (1, 2, 7, 8, 9, 31, 64, 65, 257, 1025):
        np.testing.assert_array_equal(predict(X[-size:]), whole[-size:])
