"""Linear, ridge, logistic and softmax regression. They refuse text and missing values."""

from typing import Any, Self

import numpy as np
from numpy.typing import NDArray
from scipy.special import expit, softmax

from .._base.array_model import Arrays
from .._base.predictor import Predictor
from .._data.labels import read_examples
from ._dense import least_squares, maximum_likelihood, standardize, unstandardize


def _scores(state: Arrays, X: Any) -> NDArray[np.float64]:
    """Measured from the columns' means, so that a large common part costs no precision."""
    return np.asarray(state.query(X) @ state.matrix("coefficients").T + state.stored["at_mean"])


class LinearModel(Predictor):
    """Scores that are linear in the columns. Duplicate columns share their coefficient."""

    @property
    def coef_(self) -> NDArray[np.float64]:
        """A coefficient for each column. Softmax regression has a row for each class."""
        coefficients = self._state.matrix("coefficients").copy()
        return coefficients if self._type == "SoftmaxRegression" else coefficients[0]

    @property
    def intercept_(self) -> Any:
        """The score where every column is 0. Softmax regression has one for each class."""
        state = self._state
        intercepts = state.stored["at_mean"] - state.matrix("coefficients") @ state.stored["mean"]
        return intercepts if self._type == "SoftmaxRegression" else float(intercepts[0])


class LinearRegressor(LinearModel):
    """A fit by least squares, with an intercept."""

    def predict(self, X: Any) -> NDArray[np.float64]:
        """A number for each row."""
        return _scores(self._state, X)[:, 0]

    def _fit(self, X: Any, y: Any, penalty: float) -> Self:
        self._check_row_order(X, y=y)
        examples = read_examples(X, y, None, False)
        parameters = {"lambda": penalty} if self._type == "RidgeRegression" else {}
        state = Arrays.learn(self._type, examples, None, **parameters)
        Z, drift = standardize(state, examples.table)
        targets, sd = state.found["targets"], state.found["sd"]
        level = targets.mean()
        slopes = least_squares(Z, targets - level, sd, float(penalty))
        self._fitted = unstandardize(state, slopes, level - slopes @ drift)
        return self

    def _classifies(self) -> bool:
        return False


class LinearRegression(LinearRegressor):
    """Ordinary least squares."""

    _type = "LinearRegression"

    def fit(self, X: Any, y: Any) -> Self:
        """Fits the model. A fit that fails leaves the previous one."""
        return self._fit(X, y, 0)


class RidgeRegression(LinearRegressor):
    """Least squares plus `lambda_` times the sum of the squared coefficients.

    Columns are centred but not scaled, and the intercept is not penalized.
    """

    _type = "RidgeRegression"

    def __init__(self, lambda_: float = 1) -> None:
        self.lambda_ = lambda_

    def fit(self, X: Any, y: Any, lambda_: float | None = None) -> Self:
        """Fits the model, with this penalty or else the constructor's."""
        return self._fit(X, y, self.lambda_ if lambda_ is None else lambda_)


class LinearClassifier(LinearModel):
    """A fit by maximum likelihood, without a penalty. It stays finite on separable data."""

    def fit(self, X: Any, y: Any) -> Self:
        """Fits the model to labels of any type. A fit that fails leaves the previous one."""
        self._check_row_order(X, y=y)
        examples = read_examples(X, y, None, True)
        state = Arrays.learn(self._type, examples)
        Z, drift = standardize(state, examples.table)
        slopes, levels = maximum_likelihood(Z, state.found["targets"], len(state.classes))
        scores = np.column_stack([levels - slopes @ drift, slopes])
        if self._type == "SoftmaxRegression":
            scores = np.vstack([np.zeros(scores.shape[1]), scores])
            scores -= scores.mean(axis=0)
        self._fitted = unstandardize(state, scores[:, 1:], scores[:, 0])
        return self

    def predict(self, X: Any) -> NDArray[Any]:
        """The likeliest class, in y's own type. A tie goes to the first class."""
        state = self._state
        return np.asarray(state.classes[self._probabilities(_scores(state, X)).argmax(axis=1)])

    def predict_proba(self, X: Any) -> NDArray[np.float64]:
        """The probability of each class, with columns in the order of `classes_`."""
        return self._probabilities(_scores(self._state, X))

    def _probabilities(self, scores: NDArray[np.float64]) -> NDArray[np.float64]:
        if self._type == "SoftmaxRegression":
            return np.asarray(softmax(scores, axis=1))
        return np.hstack([expit(-scores), expit(scores)])

    def _classifies(self) -> bool:
        return True


class LogisticRegression(LinearClassifier):
    """Two classes. The score is the log odds of the second of `classes_`."""

    _type = "LogisticRegression"


class SoftmaxRegression(LinearClassifier):
    """Any number of classes. Each column's coefficients add up to 0 over the classes."""

    _type = "SoftmaxRegression"


def fit_linear_model(X: Any, y: Any) -> LinearRegression:
    """A fitted `LinearRegression`."""
    return LinearRegression().fit(X, y)


def predict_linear_model(model: LinearRegression, X: Any) -> NDArray[np.float64]:
    """The predictions of a model from `fit_linear_model`."""
    if not isinstance(model, LinearRegression):
        raise TypeError(f"model must be a LinearRegression, but is a {type(model).__name__}")
    return model.predict(X)
