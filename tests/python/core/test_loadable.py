"""Whatever fits also predicts finite values, saves, loads and predicts the same."""

import inspect
import os
import re

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_array_equal
from support.generated import COLUMNS

import vectorforge_py as vf
from vectorforge_py import _core

LARGEST = np.finfo(float).max
SEEDS = int(os.environ.get("VECTORFORGE_TEST_SEEDS", "150"))

TARGETS = [
    lambda rng, n: rng.normal(size=n),
    lambda rng, n: rng.poisson(1, n) * 1.0,
    lambda rng, n: 1e9 + rng.integers(0, 2, n),
    lambda rng, n: rng.random(n) * 10.0 ** rng.integers(-323, 309),
    lambda rng, n: rng.random(n) * 2.0 ** rng.choice([-256, -255, 255, 256, 511]),
    lambda rng, n: 10.0 ** rng.uniform(-320, 308, n),
    lambda rng, n: rng.choice([0, 5e-324, 1e-320], n),
    lambda rng, n: rng.choice([0, LARGEST], n),
    lambda rng, n: rng.uniform(-1, 1, n) * LARGEST,
    lambda rng, n: np.where(rng.random(n) < 0.1, 1e300, rng.random(n)),
]
WEIGHTS = [
    lambda rng, n: None,
    lambda rng, n: rng.integers(0, 4, n),
    lambda rng, n: rng.choice([1, 1e10, 1e20], n),
    lambda rng, n: 10.0 ** rng.uniform(-320, 308, n),
    lambda rng, n: rng.choice([5e-324, 1, LARGEST], n),
    lambda rng, n: rng.random(n) * 10.0 ** rng.choice([-310, 308]),
    lambda rng, n: np.r_[2.0**29, np.ones(n - 1)],
]
# Those of these that a parameter's range allows are its values.
NUMBERS = [0, 5e-324, 1e-12, 0.01, 0.3, 0.5, 1 - 2**-53, 1, 3, 1000, 1e308]
INTEGERS = [0, 1, 2, 3, 8, 30]


def pick(rng, values):
    return values[rng.integers(len(values))]


def values_of(kind, allowed):
    """The values to try, from the type and the range that the core's table gives in words."""
    words = re.findall(r'"(\w+)"', allowed)
    if kind in ("word", "flag"):
        return words or [False, True]
    low, high = [*map(float, re.findall(r"-?\d[\d.e+-]*", allowed)), np.inf][:2]
    values = [each for each in (NUMBERS if kind == "number" else INTEGERS) if low <= each <= high]
    return values + words * 4 + [None] * (kind == "limit")


def random_options(rng, name, X, classes):
    table, taken = _core.parameter_table(name), inspect.signature(getattr(vf, name)).parameters
    options = {"ntrees": 5, "min_samples_leaf": 1, "n_jobs": 1}
    for option, kind, allowed in zip(table["name"], table["type"], table["range"], strict=True):
        if option == "monotonic_cst" and classes < 3 and rng.random() < 0.5:
            options[option] = {each: pick(rng, [-1, 0, 1]) for each in X.select_dtypes("number")}
        elif option == "class_weight" and classes and rng.random() < 0.3:
            options[option] = pick(rng, ["balanced", rng.choice(NUMBERS, classes)])
        elif option == "cost" and classes and rng.random() < 0.3:
            options[option] = rng.choice(NUMBERS[:-1], (classes, classes)) * (1 - np.eye(classes))
        elif option in ("loss", "criterion") and not classes:
            options[option] = pick(rng, [None, *values_of(kind, allowed)])
        elif option == "interaction_cst":
            options[option] = pick(rng, [None, None, [[0]]])
        elif kind != "numbers" and option != "n_jobs" and rng.random() < 0.2:
            options[option] = pick(rng, values_of(kind, allowed))
    if options.get("splitter") == "optimal":
        options["max_depth"] = pick(rng, [1, 2, 3])
    options["mode"] = "classification" if classes else "regression"
    return {option: value for option, value in options.items() if option in taken}


def check_predictions(model, X, classes):
    loaded = vf.load_model(model.to_bytes())
    assert loaded.to_bytes() == model.to_bytes()
    assert_array_equal(loaded.predict(X), model.predict(X))
    assert np.isfinite(model.predict(X)).all()
    if classes:
        probabilities = model.predict_proba(X)
        assert_array_equal(loaded.predict_proba(X), probabilities)
        assert ((probabilities >= 0) & (probabilities <= 1)).all()
        assert np.abs(probabilities.sum(axis=1) - 1).max() < 1e-9


def check_seed(name, seed):
    """Returns whether the fit was accepted."""
    rng = np.random.default_rng(seed)
    rows, classes = pick(rng, [3, 8, 40, 300]), pick(rng, [0, 0, 0, 2, 2, 4])
    X = pd.DataFrame({each: COLUMNS[each](rng, 2 * rows) for each in rng.choice(list(COLUMNS), 3)})
    target, weigh = pick(rng, TARGETS), pick(rng, WEIGHTS)
    y = rng.integers(0, classes, rows) if classes else target(rng, rows)
    model = getattr(vf, name)(**random_options(rng, name, X, classes))
    extra = {}
    if name == "GradientBoosting" and rng.random() < 0.3:
        extra["validation"] = X[rows:], rng.permutation(y), weigh(rng, rows)
    try:
        model.fit(X[:rows], y, weigh(rng, rows), **extra)
    except ValueError as error:
        # The last check of a fit keeps a user safe, but every cause needs a remedy of its own.
        if "could not be saved" in str(error):
            raise
        return False
    check_predictions(model, X, classes)
    assert np.isfinite(model.importance()).all()
    if name == "GradientBoosting":
        assert not model.history().isna().any(axis=None)
    elif name == "AdditiveBoosting":
        assert np.isfinite(model.terms()["contribution"]).all()
    elif not classes:
        assert y.min() <= model.predict(X).min() <= model.predict(X).max() <= y.max()
    if name == "DecisionTree":
        check_predictions(model.prune(pick(rng, NUMBERS)), X, classes)
    if getattr(model, "keep_targets", False):
        assert np.isin(model.predict_quantiles(X, [0, 0.5, 1]), y).all()
    return True


@pytest.mark.slow
@pytest.mark.parametrize(
    "name", ["DecisionTree", "RandomForest", "GradientBoosting", "AdaBoost", "AdditiveBoosting"]
)
def test_any_options_with_extreme_targets_and_weights(name):
    accepted = 0
    for seed in range(SEEDS):
        try:
            accepted += check_seed(name, seed)
        except Exception as error:
            error.add_note(f"with seed {seed}")
            raise
    assert accepted > SEEDS / 4


CONSTRAINED = {
    "tree": lambda **options: vf.DecisionTree(**options),
    "forest": lambda **options: vf.RandomForest(2, bootstrap=False, **options),
    "adaboost": lambda **options: vf.AdaBoost(5, 2, **options),
}


@pytest.mark.parametrize("name", [*CONSTRAINED, "boosting"])
@pytest.mark.parametrize("sign", [1, -1])
def test_a_constraint_keeps_probabilities_in_range_under_unequal_weights(name, sign):
    X, options = sign * np.arange(3.0)[:, None], {"mode": "classification", "min_samples_leaf": 1}
    model = CONSTRAINED.get(name, vf.GradientBoosting)(monotonic_cst=[sign], **options)
    check_predictions(model.fit(X, [1, 0, 1], [1e10, 1e20, 1]), X, 2)
    assert (np.diff(model.predict_proba(X)[:, 1]) >= 0).all()


@pytest.mark.parametrize("name", CONSTRAINED)
@pytest.mark.parametrize("criterion", ["squared_error", "poisson", "absolute_error"])
@pytest.mark.parametrize("high", [1, LARGEST])
@pytest.mark.parametrize("weights", [None, [1e20, 1, 1], [1e10, 1e20, 1]], ids=str)
def test_a_constraint_keeps_predictions_within_y(name, criterion, high, weights):
    X = np.arange(3.0)[:, None]
    model = CONSTRAINED[name](mode="regression", criterion=criterion, monotonic_cst=[1])
    check_predictions(model.fit(X, [high, 0, high], weights), X, 0)
    first, second, third = model.predict(X)
    assert 0 <= first <= second <= third <= high


def test_adaboost_with_a_constraint_reaches_unequal_weights_by_itself():
    for seed in range(30):
        rng = np.random.default_rng(seed)
        X = rng.normal(size=(100, 3))
        y = X[:, 0] + rng.normal(size=100) > 0
        check_predictions(vf.AdaBoost(200, 6, monotonic_cst=[1, 0, 0]).fit(X, y), X, 2)


@pytest.mark.parametrize("name", ["a\0b", "a\udc80"], ids=["NUL", "surrogate"])
def test_a_column_transformer_refuses_a_name_that_no_file_can_hold(name):
    table = pd.DataFrame([[1.0]], columns=pd.Index([name], dtype=object))
    with pytest.raises(ValueError, match=r"num_cols.*NUL character or invalid UTF-8"):
        vf.ColumnTransformer([name], []).fit(table)
