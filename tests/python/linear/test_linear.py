"""The linear models and PCA, beside scikit-learn."""

import signal

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn import datasets, decomposition, linear_model
from sklearn.exceptions import ConvergenceWarning
from support.array_models import numeric_table

import vectorforge_py as vf
from vectorforge_py.linear._dense import _DesignMatrix

pytestmark = pytest.mark.filterwarnings("error", "ignore:'C' was deprecated")
X, CLASSES, NUMBER = numeric_table(300)
FIVE = np.arange(1.0, 6)[:, None]
UNPENALIZED = linear_model.LogisticRegression(C=np.inf, solver="newton-cholesky", tol=1e-13)


def test_least_squares_equals_scikit_learn():
    ours, peer = vf.fit_linear_model(X, NUMBER), linear_model.LinearRegression().fit(X, NUMBER)
    assert_allclose(ours.coef_, peer.coef_, rtol=1e-10)
    assert_allclose(ours.intercept_, peer.intercept_, rtol=1e-10)
    assert_allclose(vf.predict_linear_model(ours, X), peer.predict(X), atol=1e-10)
    assert ours.score(X, NUMBER) == pytest.approx(peer.score(X, NUMBER))
    with pytest.raises(TypeError, match="must be a LinearRegression"):
        vf.predict_linear_model(vf.RidgeRegression().fit(X, NUMBER), X)


@pytest.mark.parametrize(
    "x",
    [1e9 + FIVE, 1e-5 * FIVE, 1e-200 * FIVE, 1e200 * FIVE, FIVE * [1, 1], FIVE * [1, 0] + 0.1],
    ids=["offset", "small", "tiny", "huge", "duplicate", "constant"],
)
def test_a_line_is_fitted_exactly(x):
    y = 2 * FIVE[:, 0] + 1
    assert_allclose(vf.LinearRegression().fit(x, y).predict(x), y, rtol=1e-12)


def test_nearly_collinear_columns_keep_their_precision():
    year = np.arange(2000.0, 2021)
    y = (year - 2010) ** 3 - year
    powers = year[:, None] ** [1, 2, 3]
    assert_allclose(vf.LinearRegression().fit(powers, y).predict(powers), y, atol=1e-4)


@pytest.mark.parametrize("shape", [(50, 4), (8, 30)])
@pytest.mark.parametrize("penalty", [1e-6, 1, 500])
def test_ridge_equals_scikit_learn(shape, penalty):
    rng = np.random.default_rng(0)
    x, y = rng.normal(size=shape) * rng.uniform(0.1, 10, shape[1]), rng.normal(size=shape[0])
    x[:, 1] = x[:, 0]
    ours, peer = vf.RidgeRegression(penalty).fit(x, y), linear_model.Ridge(penalty, solver="svd")
    assert_allclose(ours.coef_, peer.fit(x, y).coef_, atol=1e-7)
    assert ours.intercept_ == pytest.approx(peer.intercept_)


def test_the_ridge_penalty_comes_from_fit_or_else_the_constructor():
    y = np.arange(11.0, 16)
    assert_allclose(vf.RidgeRegression().fit(FIVE, y, lambda_=0).predict(FIVE), y)
    assert_allclose(vf.RidgeRegression().fit(FIVE, y).coef_, [10 / 11])
    assert_allclose(vf.RidgeRegression(1e12).fit(FIVE, y).predict(FIVE), 13)
    with pytest.raises(ValueError, match="lambda must be"):
        vf.RidgeRegression(-1).fit(FIVE, y)


@pytest.mark.parametrize(
    ("make", "y"), [(vf.LogisticRegression, NUMBER > 0), (vf.SoftmaxRegression, CLASSES)]
)
def test_classifiers_converge_on_unscaled_columns(make, y):
    scaled = (X - X.mean()) / X.std()
    peer, ours = UNPENALIZED.fit(scaled, y), make().fit(X, y)
    assert_allclose(ours.predict_proba(X), peer.predict_proba(scaled), atol=1e-8)
    assert_allclose(np.ravel(ours.coef_ * X.std().to_numpy()), peer.coef_.ravel(), atol=1e-7)
    assert_array_equal(ours.predict(X), peer.predict(scaled))
    doubled = X.assign(e=X["b"], f=1)
    assert_allclose(make().fit(doubled, y).predict_proba(doubled), ours.predict_proba(X), atol=1e-8)


def test_an_outlier_does_not_shrink_the_coefficients():
    x, y = X[["a"]].to_numpy(), NUMBER > 0
    spoiled = vf.LogisticRegression().fit(np.vstack([x, [[999_999]]]), np.append(y, True))
    assert_allclose(spoiled.coef_, UNPENALIZED.fit(x, y).coef_[0], rtol=1e-4)


@pytest.mark.parametrize("load", [datasets.load_wine, datasets.load_breast_cancer])
def test_separable_classes_give_a_finite_fit(load):
    x, y = load(return_X_y=True)
    model = vf.SoftmaxRegression().fit(x, y)
    assert np.isfinite(model.coef_).all()
    assert model.score(x, y) == 1


def test_a_fit_that_does_not_converge_warns_at_the_call(monkeypatch):
    # An overstated Hessian makes every Newton step far too short.
    grams = _DesignMatrix.scaled_grams
    monkeypatch.setattr(_DesignMatrix, "scaled_grams", lambda self, v: 1e6 * grams(self, v))
    with pytest.warns(ConvergenceWarning, match="did not converge in 500 steps") as caught:
        vf.SoftmaxRegression().fit(X, CLASSES)
    assert caught[0].filename == __file__


def test_ctrl_c_inside_the_optimizer_leaves_the_previous_model(monkeypatch):
    model = vf.LogisticRegression().fit(FIVE, [0, 1, 0, 1, 1])
    before = model.to_bytes()
    monkeypatch.setattr(_DesignMatrix, "times", lambda *_: signal.raise_signal(signal.SIGINT))
    with pytest.raises(KeyboardInterrupt):
        model.fit(X, NUMBER > 0)
    assert model.to_bytes() == before


def test_even_odds_give_the_first_class():
    model = vf.LogisticRegression().fit([[0], [0], [1], [1]], [2.5, 0.5, 0.5, 2.5])
    assert model.predict_proba([[0]]).tolist() == [[0.5, 0.5]]
    assert model.predict([[0]]).tolist() == [0.5]


def test_the_number_of_classes():
    with pytest.raises(ValueError, match="two classes, but y has 3"):
        vf.LogisticRegression().fit(X, CLASSES)
    assert vf.SoftmaxRegression().fit(FIVE, ["a"] * 5).predict_proba([[9]]).tolist() == [[1]]


def test_pca_rotates_iris():
    iris = datasets.load_iris().data
    model = vf.PCA()
    assert_allclose(model.fit_transform(iris).var(axis=0, ddof=1), [4.228, 0.243], atol=5e-4)
    assert model.ncomp_ == 2
    with pytest.raises(ValueError, match="n_components is 5, but X has only 4 columns"):
        vf.PCA(5).fit(iris)


@pytest.mark.parametrize("x", [X, X + 1e9, X * [1, 1e5, 1, 1], X.T], ids=range(4))
def test_pca_equals_scikit_learn(x):
    ours, peer = vf.PCA(3).fit(x), decomposition.PCA(3, svd_solver="full").fit(np.array(x))
    assert_allclose(ours.components_, peer.components_, atol=1e-8)
    assert_allclose(ours.explained_variance_, peer.explained_variance_, rtol=1e-8)
    assert_allclose(ours.explained_variance_ratio_, peer.explained_variance_ratio_, rtol=1e-8)
    assert_allclose(vf.PCA(3).fit_transform(np.array(x)), ours.transform(x), rtol=1e-8, atol=1e-8)
    assert list(ours.transform(x)) == ["PC1", "PC2", "PC3"]
