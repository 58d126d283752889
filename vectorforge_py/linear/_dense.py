"""The dense linear algebra of the linear models and PCA, on numpy's LAPACK."""

import warnings

import numpy as np
from numpy.typing import NDArray
from sklearn.exceptions import ConvergenceWarning

from .. import _core
from .._base.array_model import Arrays, Data

Matrix = NDArray[np.float64]

_GRAM_LIMIT = 1e-5
"""A Gram matrix is used down to this ratio of eigenvalues, where it still gives 11 digits."""
_RANK_LIMIT = 1e-8
"""A direction with a smaller share of the largest singular value is taken for rounding."""
_SMOOTHING = 1e-10
"""The share of each label that is spread over all classes, so that the optimum is always finite."""


def standardize(state: Arrays, table: Data) -> tuple[Matrix, Matrix]:
    """The standardized training table, less the means that rounding left in it, and those."""
    Z = _core.query_arrays(state.stored | {"sd": state.found["sd"]}, table, False, None)
    drift = np.ones(len(Z)) @ Z / len(Z)
    if np.abs(drift).max() > 1e-13:
        Z -= drift
    return Z, drift


def gram_axes(X: Matrix, mean: Matrix, count: int) -> tuple[Matrix, Matrix] | None:
    """`principal_axes` of X - mean from its Gram matrix, unless that would lose precision."""
    if len(X) <= X.shape[1]:
        return None
    with np.errstate(over="ignore", invalid="ignore"):
        common = len(X) * np.outer(mean, mean)
        gram = X.T @ X - common
    if not np.isfinite(gram).all():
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


def least_squares(Z: Matrix, y: Matrix, sd: Matrix, penalty: float) -> Matrix:
    """The shortest b that minimizes |y - Z b|^2 + penalty |b / sd|^2."""
    rows, width = Z.shape
    if penalty > 0 and width >= rows:
        left, singular, axes = np.linalg.svd(Z * sd, full_matrices=False)
        shrunk = singular / (singular**2 + penalty) * (singular > 1e-15 * singular[0])
        return np.asarray((y @ left * shrunk) @ axes * sd)
    # The penalty is a row under each column, and columns are then brought to one length.
    extra = np.sqrt(penalty) / sd
    length = np.hypot(np.sqrt(max(rows - 1, 1)), extra)
    if width < rows:
        gram = Z.T @ Z / length / length[:, None] + np.diag((extra / length) ** 2)
        values, vectors = np.linalg.eigh(gram)
        if values[0] > _GRAM_LIMIT * values[-1]:
            return np.asarray(vectors @ (y @ Z / length @ vectors / values) / length)
    if penalty > 0:
        # The part of y that no column explains goes first, or rounding errors would fit it.
        left, singular, axes = np.linalg.svd(Z, full_matrices=False)
        kept = singular > _RANK_LIMIT * singular[0]
        Z = np.vstack([singular[kept, None] * axes[kept], np.diag(extra)])
        y = np.append(y @ left[:, kept], np.zeros(width))
    return np.asarray(np.linalg.lstsq(Z / length, y, rcond=_RANK_LIMIT)[0] / length)


def _evaluate(weights: Matrix, basis: Matrix, goal: Matrix) -> tuple[float, Matrix, Matrix]:
    """The mean log loss, its gradient and the probabilities. The first class's score is 0."""
    rows = basis.shape[1]
    shares = np.zeros(goal.shape)
    np.matmul(weights.reshape(-1, len(basis)), basis, out=shares[1:])
    shares -= shares.max(axis=0)
    fit = np.vdot(goal, shares)
    totals = np.exp(shares, out=shares).sum(axis=0)
    shares /= totals
    gradient = (shares[1:] - goal[1:]) @ basis.T / rows
    return float(np.log(totals).sum() - fit) / rows, gradient.ravel(), shares


def _inverse_hessian(basis: Matrix, shares: Matrix) -> Matrix:
    (width, rows), scores = basis.shape, len(shares) - 1
    hessian = np.zeros((scores, width, scores, width))
    for first in range(0, rows, 2048):  # blocks that stay in the cache
        block, p = basis[:, first : first + 2048], shares[1:, first : first + 2048]
        for a in range(scores):
            for b in range(a + 1):
                hessian[a, :, b] += (block * (p[a] * ((a == b) - p[b]))) @ block.T
    values, vectors = np.linalg.eigh(hessian.reshape(scores * width, -1) / rows, UPLO="L")
    return np.asarray(vectors / values.clip(1e-15 * values[-1] + 1e-30) @ vectors.T)


def _minimize(basis: Matrix, goal: Matrix) -> Matrix:
    """Newton's method. The Hessian is costly, so BFGS updates it while that converges quickly."""
    classes, width = len(goal), len(basis)
    weights = np.zeros((classes - 1) * width)
    inverse = np.kron(classes * (np.eye(classes - 1) + 1), np.eye(width))  # exact at zero
    loss, gradient, shares = _evaluate(weights, basis, goal)
    previous = np.inf
    for _ in range(500):
        if np.abs(gradient).max(initial=0) < 1e-15:
            break
        if not 0 < gradient @ inverse @ gradient < previous / 4:
            inverse = _inverse_hessian(basis, shares)
        step = -inverse @ gradient
        previous = -step @ gradient
        if previous < 1e-18 and np.abs(step).max() < 1e-8 * (1 + np.abs(weights).max()):
            weights += step
            break
        while (trial := _evaluate(weights + step, basis, goal))[0] > loss * (1 + 1e-12) + 1e-15:
            step /= 2
        weights += step
        change = trial[1] - gradient
        loss, gradient, shares = trial
        if (curvature := step @ change) > 0:
            moved = inverse @ change
            half = np.outer(step, step * (1 + change @ moved / curvature) / 2 - moved) / curvature
            inverse += half + half.T
    else:
        warnings.warn("the fit did not converge in 500 steps", ConvergenceWarning, stacklevel=4)
    return weights.reshape(-1, width)


def maximum_likelihood(Z: Matrix, codes: Matrix, classes: int) -> tuple[Matrix, Matrix]:
    """For each class but the first, the slopes and the intercept of its log odds against that."""
    rows = len(Z)
    singular, axes = principal_axes(Z, min(Z.shape))
    kept = singular > _RANK_LIMIT * singular[0]
    whitening = axes[kept] * (np.sqrt(rows) / singular[kept, None])
    basis = np.ones((len(whitening) + 1, rows))
    np.matmul(whitening, Z.T, out=basis[1:])
    goal = (codes == np.arange(classes)[:, None]) * (1 - _SMOOTHING) + _SMOOTHING / classes
    weights = _minimize(basis, goal)
    return weights[:, 1:] @ whitening, weights[:, 0]
