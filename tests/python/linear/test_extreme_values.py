"""At the ends of a double's range, a fit is finite and can be saved, or it names the column."""

from fractions import Fraction

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

import vectorforge_py as vf

pytestmark = pytest.mark.filterwarnings("error")

RNG = np.random.default_rng(0)
PLAIN, NOISE, SHARES = RNG.normal(size=12), RNG.normal(size=12), RNG.uniform(size=12)
ONE_ROW = np.arange(12) == 3
COLUMNS = {
    "one subnormal": ONE_ROW * 1e-317,
    "the least double": ONE_ROW * 5e-324,
    "tiny": SHARES * 1e-300,
    "plain": SHARES,
    "square overflows": SHARES * 1e154,
    "one huge": ONE_ROW * 1.7e308,
    "huge": SHARES * 1.7e308,
    "huge and close": 1.7e308 - SHARES * 1e300,
    "huge and constant": np.full(12, 1.7e308),
    "huge of both signs": (2 * SHARES - 1) * 1.7e308,
}
TARGETS = [NOISE, NOISE * 1e-300, SHARES * 1.7e308, np.sign(NOISE) * 1.7e308]
REGRESSORS = [vf.LinearRegression(), *map(vf.RidgeRegression, [1e-300, 1, 1e308])]
OTHERS = [vf.LogisticRegression(), vf.SoftmaxRegression(), vf.PCA(1), vf.StandardScaler()]
OTHERS += [vf.MinMaxScaler(), vf.KMeans(1), vf.KNN(3)]


@pytest.fixture(autouse=True)
def lapack_gets_only_finite_values(monkeypatch):
    def checked(function):
        def call(*arrays, **options):
            assert all(np.isfinite(array).all() for array in arrays)
            return function(*arrays, **options)

        return call

    for name in ("svd", "eigh", "qr", "lstsq"):
        monkeypatch.setattr(np.linalg, name, checked(getattr(np.linalg, name)))


@pytest.mark.parametrize("others", [0, 1, 14])
@pytest.mark.parametrize("column", COLUMNS)
def test_a_fit_is_finite_or_names_the_column(column, others):
    X = pd.DataFrame({f"x{j}": np.roll(PLAIN, j) for j in range(others)} | {"odd": COLUMNS[column]})
    cases = [(model, y) for model in REGRESSORS for y in TARGETS]
    for model, y in cases + [(model, NOISE > 0) for model in OTHERS]:
        try:
            model.fit(X, y)
        except ValueError as error:
            named = 'column "odd"' if y is NOISE or y.dtype == bool else 'column "'
            assert named in str(error), model  # noqa: PT017
            continue
        loaded = vf.load_model(model.to_bytes())
        result = loaded.predict(X) if hasattr(model, "predict") else loaded.transform(X)
        assert np.isfinite(np.asarray(result, float)).all(), model
        for name in ("coef_", "intercept_", "components_", "explained_variance_", "centers_"):
            assert np.isfinite(getattr(model, name, 0)).all(), model


@pytest.mark.parametrize("padding", [0, 14])
@pytest.mark.parametrize(
    ("x_scale", "y_scale", "penalty"),
    [(1e308, 1e308, 1), (1e308, 1, 1e308), (1, 1e308, 1), (1e150, 1, 1e300), (1, 1e300, 1e308)],
)
def test_ridge_equals_exact_fractions(x_scale, y_scale, penalty, padding):
    x, y = SHARES * x_scale, SHARES[::-1] * y_scale
    xs, ys = np.array([*map(Fraction, x)]), np.array([*map(Fraction, y)])
    xs -= xs.sum() / len(xs)
    slope = float((xs * ys).sum() / ((xs * xs).sum() + Fraction(penalty)))
    model = vf.RidgeRegression(penalty).fit(np.column_stack([x, np.zeros((12, padding))]), y)
    assert_allclose(model.coef_, [slope] + [0] * padding, rtol=1e-9)


@pytest.mark.parametrize("penalty", [1, 1e308])
def test_ridge_ignores_a_column_that_hardly_varies(penalty):
    X = np.column_stack([PLAIN, COLUMNS["one subnormal"]])
    expected = vf.RidgeRegression(penalty).fit(X[:, :1], NOISE).predict(X[:, :1])
    assert_allclose(vf.RidgeRegression(penalty).fit(X, NOISE).predict(X), expected)


@pytest.mark.parametrize(("x", "y", "fault"), [(1e-317, 1, "large"), (1e300, 1e-300, "small")])
def test_a_coefficient_out_of_range_is_refused_and_leaves_the_previous_fit(x, y, fault):
    model = vf.LinearRegression().fit([[0], [1]], [0, 2])
    with pytest.raises(ValueError, match=f'column "x1" .* too {fault}'):
        model.fit([[0], [x]], [0, y])
    assert_allclose(model.coef_, [2])


def test_neighbours_whose_squared_distances_overflow_are_in_order():
    x = np.array([*range(20), -1.7e308, 1e200, 1.7e308, 3e200, 1e308], float)
    model = vf.KNN(2, mode="regression").fit(x[:, None], np.arange(25))
    assert model.predict([[3e200], [1.7e308]]).tolist() == [(23 + 21) / 2, (22 + 24) / 2]


@pytest.mark.parametrize("column", ["one huge", "huge and constant"])
def test_kmeans_names_a_column_that_would_hide_the_others(column):
    with pytest.raises(ValueError, match='column "odd"'):
        vf.KMeans(3).fit(pd.DataFrame({"plain": PLAIN, "odd": COLUMNS[column]}))
