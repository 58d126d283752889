"""The dense linear algebra of the linear models and PCA, on numpy's LAPACK."""

import warnings

import numpy as np
from numpy.typing import NDArray
from sklearn.exceptions import ConvergenceWarning

from .. import _core
from .._base.array_model import Arrays
from .._data.table import Data

Matrix = NDArray[np.float64]

_GRAM_LIMIT = 1e-5
"""A Gram matrix is used down to this ratio of eigenvalues, where it still gives 11 digits."""
_RANK_LIMIT = 1e-8
"""A direction with a smaller share of the largest singular value is taken for rounding."""
_BLOCK_ROWS = 2048
"""A Gram matrix is summed over blocks of this many rows, which stay in the cache."""


def standardize(state: Arrays, table: Data) -> tuple[Matrix, Matrix]:
    """The standardized training table, less the means that rounding left in it, and those."""
    Z = _core.query_arrays(state.stored | {"sd": state.found["sd"]}, table, False, None)
    drift = np.ones(len(Z)) @ Z / len(Z)
    if np.abs(drift).max() > 1e-13:
        Z -= drift
    return Z, drift


def unstandardize(state: Arrays, slopes: Matrix, levels: Matrix | float) -> Arrays:
    """The fitted state, from each score's slopes on the standardized table and its level at 0."""
    fit = state.stored | state.found | {"slopes": slopes, "levels": levels}
    return state.finished(**_core.finish_linear_fit(fit))


def gram_axes(X: Matrix, mean: Matrix, count: int) -> tuple[Matrix, Matrix] | None:
    """`principal_axes` of X - mean from its Gram matrix, unless that would lose precision."""
    if len(X) <= X.shape[1]:
        return None
    with np.errstate(over="ignore", invalid="ignore"):
        common = len(X) * np.outer(mean, mean)
        gram = X.T @ X - common
        # No eigenvalue exceeds the trace, so their sums below are finite too.
        in_range = np.isfinite(gram).all() and np.isfinite(2 * (gram.trace() + common.trace()))
    if not in_range:
        return None
    values, vectors = np.linalg.eigh(gram)
    if values[-count] <= max(_GRAM_LIMIT * (values[-1] + common.trace()), 1e-200):
        return None
    return np.sqrt(values[::-1].clip(0)), vectors.T[::-1]


def principal_axes(Z: Matrix, count: int) -> tuple[Matrix, Matrix]:
    """The singular values, and the right singular vectors as rows. The first `count` are exact."""
    if found := gram_axes(Z, np.zeros(Z.shape[1]), count):
        return found
    _, singular, axes = np.linalg.svd(np.linalg.qr(Z, mode="r"), full_matrices=False)
    return singular, axes


class _Operations:
    """What the core runs on numpy. Each operation takes vectors as rows."""

    def eigen(self, matrix: Matrix) -> Matrix:
        values, vectors = np.linalg.eigh(matrix)
        return np.vstack([values, vectors.T])


class _LinearSystem(_Operations):
    """See cpp/core/baselines/least_squares.hpp."""

    def __init__(self, Z: Matrix, y: Matrix) -> None:
        self._Z, self._y = Z, y

    def normal_equations(self, _: Matrix) -> Matrix:
        return np.vstack([self._Z.T @ self._Z, self._y @ self._Z])

    def decompose(self, scales: Matrix) -> Matrix:
        scaled = self._Z * scales if scales.size else self._Z
        left, singular, self._axes = np.linalg.svd(scaled, full_matrices=False)
        return np.vstack([singular, self._y @ left])

    def combine(self, vectors: Matrix) -> Matrix:
        return np.asarray(vectors @ self._axes)

    def replace(self, vectors: Matrix) -> Matrix:
        self._Z, self._y = vectors[:-1].T, vectors[-1]
        return np.empty(0)

    def solve(self, limit: Matrix) -> Matrix:
        return np.asarray(np.linalg.lstsq(self._Z, self._y, rcond=limit.item())[0])


def least_squares(Z: Matrix, y: Matrix, sd: Matrix, penalty: float) -> Matrix:
    """The shortest b that minimizes |y - Z b|^2 + penalty |b / sd|^2."""
    return np.array(_core.fit_least_squares(_LinearSystem(Z, y), len(Z), sd, penalty))


class _DesignMatrix(_Operations):
    """See cpp/core/baselines/logistic.hpp."""

    def __init__(self, transposed: Matrix) -> None:
        self._transposed = transposed
        self.columns = len(transposed)

    def times(self, vectors: Matrix) -> Matrix:
        return np.asarray(vectors @ self._transposed)

    def transposed_times(self, vectors: Matrix) -> Matrix:
        return np.asarray(vectors @ self._transposed.T)

    def scaled_grams(self, vectors: Matrix) -> Matrix:
        grams = np.zeros((len(vectors), self.columns, self.columns))
        for first in range(0, vectors.shape[1], _BLOCK_ROWS):
            rows = slice(first, first + _BLOCK_ROWS)
            for gram, scales in zip(grams, vectors, strict=True):
                scaled = self._transposed[:, rows] * scales[rows]
                gram += scaled @ scaled.T
        return grams


def maximum_likelihood(Z: Matrix, codes: Matrix, classes: int) -> tuple[Matrix, Matrix]:
    """For each class but the first, the slopes and the intercept of its log odds against that."""
    rows = len(Z)
    singular, axes = principal_axes(Z, min(Z.shape))
    kept = singular > _RANK_LIMIT * singular[0]
    whitening = axes[kept] * (np.sqrt(rows) / singular[kept, None])
    whitened = np.ones((len(whitening) + 1, rows))
    np.matmul(whitening, Z.T, out=whitened[1:])
    fit = _core.fit_logistic(_DesignMatrix(whitened), codes, classes)
    for message in fit.get("warning", ()):
        warnings.warn(message, ConvergenceWarning, stacklevel=3)
    weights = fit["coefficients"].reshape(-1, len(whitened))
    return weights[:, 1:] @ whitening, weights[:, 0]
