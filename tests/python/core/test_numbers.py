"""Values at which floating point goes wrong, and degenerate tables."""

import numpy as np
import pytest
from numpy.testing import assert_array_equal
from support.models import every_exact_model, every_model, with_options

import vectorforge_py as vf

EIGHT = np.arange(8.0)
STEP = np.repeat([0.0, 1.0], 4)
ULP = 2.0**-52
LARGEST = np.finfo(float).max


def column(values):
    return np.reshape(values, (-1, 1))


def is_all_leaves(model):
    return model.splits()["feature"].isna().all()


@every_exact_model
@pytest.mark.parametrize("mode", ["classification", "regression"])
@pytest.mark.parametrize("x", [1.7e9 + EIGHT, 1e-9 * EIGHT, 5e-324 * EIGHT, 2.0**53 - EIGHT])
def test_x_of_any_size(make, mode, x):
    assert_array_equal(make(mode=mode).fit(column(x), STEP).predict(column(x)), STEP)


@every_exact_model
@pytest.mark.parametrize("criterion", ["squared_error", "absolute_error", "quantile"])
@pytest.mark.parametrize(
    "y",
    [1e9 + STEP, 1e-9 * STEP, 1e-300 * STEP, 1e300 * STEP, 5e-324 * STEP, 1 + ULP * STEP],
    ids=lambda y: repr(y[-1].item()),
)
def test_y_of_any_size(make, criterion, y):
    model = make(criterion=criterion, max_depth=1).fit(column(EIGHT), y)
    assert_array_equal(model.predict(column(EIGHT)), y)
    assert model.importance().tolist() == [1]


@every_exact_model
@pytest.mark.parametrize("criterion", ["squared_error", "absolute_error"])
def test_y_whose_range_overflows(make, criterion):
    y = (2 * STEP - 1) * LARGEST
    model = make(criterion=criterion, max_depth=1).fit(column(EIGHT), y)
    assert_array_equal(model.predict(column(EIGHT)), y)
    assert model.splits()["value"][0] == 0


@every_exact_model
@pytest.mark.parametrize("threshold", ["midpoint", "observed"])
@pytest.mark.parametrize(
    "x",
    [
        (1 + ULP, 1 + 2 * ULP),
        (1e308, 1.7e308),
        (-1.7e308, 1.7e308),
        (5, np.inf),
        (-np.inf, 5),
        (-np.inf, np.inf),
        (LARGEST, np.inf),
        (-5e-324, 0),
        (np.inf, np.nan),
        (-np.inf, np.nan),
    ],
    ids=str,
)
def test_any_two_values_are_separated(make, threshold, x):
    model = with_options(make, threshold=threshold).fit(column(x), ["a", "b"])
    for copy in (model, vf.load_model(model.to_bytes())):
        assert copy.predict(column(x)).tolist() == ["a", "b"]
        assert copy.predict(column(np.tile(x, 100))).tolist() == ["a", "b"] * 100


def test_float32_input_is_compared_with_the_float64_threshold():
    x = column(np.array([1, np.nextafter(np.float32(1), np.float32(2))], dtype=np.float32))
    for near in (x + np.float32(2**-23), x):
        tree = vf.DecisionTree().fit(near, [0.0, 1.0])
        assert tree.predict(np.tile(near, (100, 1))).tolist() == [0, 1] * 100


@pytest.mark.parametrize(("threshold", "expected"), [("midpoint", 6), ("observed", 2)])
def test_a_row_on_the_threshold_goes_left(threshold, expected):
    tree = vf.DecisionTree(threshold=threshold).fit([[1], [2], [10]], ["a", "a", "b"])
    assert tree.splits()["threshold"][0] == expected
    assert tree.predict([[expected], [np.nextafter(expected, 99)]]).tolist() == ["a", "b"]


@every_exact_model
def test_the_two_zeros_are_one_value(make):
    assert is_all_leaves(make().fit([[-0.0], [0.0]], ["a", "b"]))


@pytest.mark.slow
@every_model
def test_a_constant_on_a_million_rows(make):
    model = make().fit(column(np.arange(1e6)), np.full(10**6, 0.1))
    assert is_all_leaves(model)
    assert model.predict([[5]]).tolist() == [0.1]


@pytest.mark.parametrize("criterion", ["squared_error", "absolute_error"])
@pytest.mark.parametrize("rows", [50, 3000])
def test_an_outlier_does_not_blur_the_rest(criterion, rows):
    rng = np.random.default_rng(0)
    X, y = rng.random((rows, 3)), 1e-3 * rng.random(rows)
    without = vf.DecisionTree(4, criterion=criterion).fit(X, y)
    tree = vf.DecisionTree(5, criterion=criterion).fit(np.r_[X, [[9, 9, 9]]], np.r_[y, 1e15])
    assert_array_equal(tree.predict(X), without.predict(X))
    assert tree.predict([[9, 9, 9]]) == 1e15


@every_exact_model
def test_missing_is_split_from_present(make):
    model = make().fit(column([0, 0, 0, np.nan, np.nan]), [0, 0, 0, 1, 1])
    assert model.predict(column([0, np.nan, 7, np.inf])).tolist() == [0, 1, 0, 0]


@pytest.mark.parametrize(
    ("y", "weights", "expected"),
    [("abbb", None, "b"), ("aaab", None, "a"), ("aabb", None, "a"), ("abbb", [9, 1, 1, 1], "a")],
)
def test_a_first_missing_value_goes_to_the_heavier_child(y, weights, expected):
    tree = vf.DecisionTree().fit(column(range(4)), list(y), weights)
    assert tree.predict([[np.nan]]) == expected


@every_exact_model
@pytest.mark.parametrize("mode", ["classification", "regression"])
def test_xor(make, mode):
    X, y = [[0, 0], [0, 1], [1, 0], [1, 1]], [0, 1, 1, 0]
    assert make(max_depth=2, mode=mode).fit(X, y).predict(X).tolist() == y


@every_exact_model
@pytest.mark.parametrize(
    ("X", "y", "expected"),
    [
        pytest.param([[1, 2]], [2.5], 2.5, id="one row"),
        pytest.param([[1], [2]], ["a", "a"], "a", id="one class"),
        pytest.param([[1, 2], [1, 2]], [1.0, 2.0], 1.5, id="constant"),
        pytest.param([[np.nan], [np.nan]], ["b", "a"], "a", id="missing, and a tied vote"),
    ],
)
def test_a_single_leaf(make, X, y, expected):
    model = make().fit(X, y)
    assert is_all_leaves(model)
    assert model.predict(X).tolist() == [expected] * len(X)
    assert not model.importance().any()


@every_model
def test_zero_rows(make):
    with pytest.raises(ValueError, match=r"no rows|0 (rows|sample)"):
        make().fit(np.empty((0, 2)), [])
    model = make().fit([[1, 2], [3, 4]], ["a", "b"])
    assert model.predict(np.empty((0, 2))).shape == (0,)
    assert model.predict_proba(np.empty((0, 2))).shape == (0, 2)
    assert len(model.apply(np.empty((0, 2)))) == 0
