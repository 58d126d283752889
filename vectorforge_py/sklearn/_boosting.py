"""The base classes of the boosters that take scikit-learn's arguments."""

import warnings
from collections.abc import Iterator
from numbers import Integral, Real
from typing import Any, ClassVar, Self

import numpy as np
from numpy.typing import NDArray

from .._data.labels import Examples
from .._data.outcomes import RowArguments
from .._data.table import open_table
from ._estimator import Classifier, Estimator, Regressor


def refuse(name: str, value: Any, expected: str) -> ValueError:
    return ValueError(f"{name} must be {expected}, but got {value!r}")


def require_count(name: str, value: Any) -> int:
    """An argument that the core knows by another name is checked here."""
    if not isinstance(value, Integral) or int(value) < 1:
        raise refuse(name, value, "an int of at least 1")
    return int(value)


def require_share(name: str, value: Any, may_be_one: bool) -> float:
    if not isinstance(value, Real) or not 0 < float(value) <= 1 or (value == 1 and not may_be_one):
        raise refuse(name, value, "above 0 and " + ("at most 1" if may_be_one else "below 1"))
    return float(value)


class Boosting(Estimator):
    """One plain booster."""

    _type = "GradientBoosting"
    _rounds_argument: ClassVar[str]
    _losses: ClassVar[tuple[str, ...]]
    n_jobs = None
    loss: str
    learning_rate: float
    max_depth: int | None
    max_leaf_nodes: int | None
    n_iter_no_change: int | None
    tol: float
    verbose: int
    warm_start: bool

    @property
    def n_trees_per_iteration_(self) -> int:
        """1, or the number of classes if there are more than two."""
        classes = len(self._state.classes)
        return classes if classes > 2 else 1

    def _boost(self, X: Any, y: Any, sample_weight: Any, validation: Any = None) -> Self:
        name, earlier = self._rounds_argument, self._warm_start_state()
        rounds, grown = require_count(name, getattr(self, name)), earlier.rounds if earlier else 0
        if rounds < grown:
            raise refuse(name, rounds, f"at least the {grown} rounds that warm_start keeps")
        if rounds == grown:
            warnings.warn(
                f"Warm-start fitting without increasing {name} grows no tree.", stacklevel=3
            )
            return self
        return self._fit(X, RowArguments(y, sample_weight), validation)

    def _core_parameters(self, training: Examples) -> dict[str, Any]:
        if not isinstance(self.loss, str) or self.loss not in self._losses:
            raise refuse("loss", self.loss, "one of " + ", ".join(map(repr, self._losses)))
        return super()._core_parameters(training) | {
            "ntrees": getattr(self, self._rounds_argument),
            "loss": self.loss,
            "learning_rate": self.learning_rate,
            "max_depth": self.max_depth,
            "max_leaf_nodes": self.max_leaf_nodes,
        }

    def _stopping_parameters(self, validation_fraction: Any, loss_factor: float) -> dict[str, Any]:
        """scikit-learn's `tol` is for the core's loss times `loss_factor`."""
        if not isinstance(self.tol, Real) or not self.tol >= 0:
            raise refuse("tol", self.tol, "a number of at least 0")
        return {
            "early_stopping_rounds": require_count("n_iter_no_change", self.n_iter_no_change),
            "min_improvement": self.tol / loss_factor,
            "validation_fraction": validation_fraction,
        }

    def _shows_progress(self) -> bool:
        return self.verbose > 0

    def _stages(self, X: Any, output: str) -> Iterator[NDArray[Any]]:
        """That output after each round. A stage adds its own trees to the last one's raw scores."""
        state, scores = self._state, None
        table = state.read(open_table(X, accept_sparse=True))
        for rounds in range(1, state.rounds + 1):
            stage = {"ntrees": rounds, "earlier_scores": scores}
            scores = state.core.query("raw", table, None, **stage)
            # The caller may change what it gets, and the next stage starts from these scores.
            yield (
                scores.copy() if output == "raw" else state.core.query(output, table, None, **stage)
            )


def _squeezed(scores: NDArray[np.float64]) -> NDArray[np.float64]:
    return scores[:, 0] if scores.shape[1] == 1 else scores


class BoostingClassifier(Classifier, Boosting):
    """The methods that only boosted classifiers have."""

    _losses = ("log_loss",)

    def decision_function(self, X: Any) -> NDArray[np.float64]:
        """The log-odds of the second of two classes, or a score for each of more."""
        return _squeezed(self._state.query("raw", X, None))

    def staged_decision_function(self, X: Any) -> Iterator[NDArray[np.float64]]:
        """`decision_function` after each round."""
        return map(_squeezed, self._stages(X, "raw"))

    def staged_predict_proba(self, X: Any) -> Iterator[NDArray[np.float64]]:
        """`predict_proba` after each round."""
        return self._stages(X, "probability")

    def staged_predict(self, X: Any) -> Iterator[NDArray[Any]]:
        """`predict` after each round."""
        classes = self._state.classes
        return (classes.take(positions[:, 0]) for positions in self._stages(X, "value"))


class BoostingRegressor(Regressor, Boosting):
    """The methods that only boosted regressors have."""

    def staged_predict(self, X: Any) -> Iterator[NDArray[np.float64]]:
        """`predict` after each round."""
        return map(_squeezed, self._stages(X, "value"))
