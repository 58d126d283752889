"""`GradientBoosting` under the names of scikit-learn's histogram boosters."""

import copy
import math
from collections.abc import Mapping
from itertools import combinations
from numbers import Integral, Real
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from .._data.labels import Examples
from .._data.table import open_table
from ..trees._parameters import flat_groups, with_text_keys
from ._boosting import Boosting, BoostingClassifier, BoostingRegressor, refuse, require_share

_MOST_ROWS_WITHOUT_STOPPING = 10_000
_METRICS = {
    "loss": None,
    "accuracy": "accuracy",
    "roc_auc": "auc",
    "neg_root_mean_squared_error": "rmse",
    "neg_mean_absolute_error": "mae",
}


class HistogramBoosting(Boosting):
    """The methods of both classes."""

    _rounds_argument = "max_iter"
    max_features: float
    monotonic_cst: Any
    interaction_cst: Any
    early_stopping: bool | str
    scoring: str | None
    validation_fraction: float | None

    def fit(
        self,
        X: Any,
        y: Any,
        sample_weight: Any = None,
        *,
        X_val: Any = None,  # scikit-learn's name
        y_val: Any = None,
        sample_weight_val: Any = None,
    ) -> Self:
        """Fits the model. A fit that fails or is interrupted leaves the previous one.

        Early stopping watches `X_val` and `y_val` if they are given.
        """
        stops = self._stops_early(open_table(X, accept_sparse=True).rows)
        if X_val is None and y_val is None and sample_weight_val is None:
            watches_training = stops and self.validation_fraction is None
            return self._boost(
                X, y, sample_weight, (X, y, sample_weight) if watches_training else None
            )
        if X_val is None or y_val is None or not self.early_stopping:
            raise ValueError("X_val and y_val go together, and need early_stopping to be on")
        stopping = copy.copy(self)
        stopping.early_stopping = True  # which is what "auto" means with a validation set
        stopping._boost(X, y, sample_weight, (X_val, y_val, sample_weight_val))
        self._fitted = stopping._fitted
        return self

    @property
    def n_iter_(self) -> int:
        """The rounds that the model has."""
        return self._state.rounds

    @property
    def do_early_stopping_(self) -> bool:
        """Whether the fit used early stopping."""
        return "early_stopping_rounds" in self._state.core.inspect("parameters")

    @property
    def train_score_(self) -> NDArray[np.float64]:
        """Under early stopping, the training rows' `scoring` at the start and after each round."""
        return self._scores("training")

    @property
    def validation_score_(self) -> NDArray[np.float64]:
        """The same for the validation rows."""
        return self._scores("validation")

    def _scores(self, rows: str) -> NDArray[np.float64]:
        state = self._state
        stored, history = state.core.inspect("parameters"), state.results("history")
        if "early_stopping_rounds" not in stored:
            return np.empty(0)
        if metric := stored.get("metric"):
            scores = history[f"{rows}_{metric[0]}"] * (1 if len(state.classes) else -1)
        else:
            scores = -history[rows] * _loss_factor(stored["loss"][0])
        return np.asarray(scores[: state.rounds + 1])

    def _stops_early(self, rows: int) -> bool:
        if self.early_stopping not in ("auto", True, False):
            raise refuse("early_stopping", self.early_stopping, '"auto", True or False')
        if self.early_stopping == "auto":
            return rows > _MOST_ROWS_WITHOUT_STOPPING
        return bool(self.early_stopping)

    def _undamped(self, classes: int) -> dict[str, float]:
        """The core multiplies the hessians of K > 2 classes by K / (K - 1). These undo that."""
        if earlier := self._warm_start_state():
            classes = len(earlier.classes)
        given = {name: getattr(self, name) for name in ("learning_rate", "l2_regularization")}
        return {
            name: float(value) * classes / (classes - 1)
            for name, value in given.items()
            if classes > 2 and isinstance(value, Real) and float(value) > 0
        }

    def _groups(self, width: int) -> Any:
        if not isinstance(self.interaction_cst, str):
            return self.interaction_cst
        size = {"no_interactions": 1, "pairwise": 2}.get(self.interaction_cst)
        return list(combinations(range(width), size)) if size else self.interaction_cst

    def _core_parameters(self, training: Examples) -> dict[str, Any]:
        rows, width = training.table.shape
        share = require_share("max_features", self.max_features, may_be_one=True)
        unchanged = ("min_samples_leaf", "l2_regularization", "max_bins")
        parameters = {
            **super()._core_parameters(training),
            **{name: getattr(self, name) for name in unchanged},
            **flat_groups(self._groups(width)),
            "monotonic_cst": with_text_keys(self.monotonic_cst),
            "mtry": math.ceil(share * width),
        }
        if self.mode == "classification":
            parameters |= self._undamped(len(np.unique(training.y.values)))
        if not self._stops_early(rows):
            return parameters
        scoring = self.scoring or ("accuracy" if self.mode == "classification" else None)
        if not isinstance(scoring, str) or scoring not in _METRICS:
            raise refuse("scoring", self.scoring, "one of " + ", ".join(map(repr, _METRICS)))
        held = self.validation_fraction
        fraction = int(held) / rows if isinstance(held, Integral) else held
        factor = _loss_factor(self.loss) if scoring == "loss" else 1
        return (
            parameters | self._stopping_parameters(fraction, factor) | {"metric": _METRICS[scoring]}
        )


def _loss_factor(loss: str) -> float:
    """scikit-learn's loss over the core's."""
    return 0.5 if loss == "squared_error" else 1


class HistGradientBoostingClassifier(BoostingClassifier, HistogramBoosting):
    """Binned boosting with the arguments of `sklearn.ensemble.HistGradientBoostingClassifier`.

    Its file loads as a `GradientBoosting`.

    Example:
        >>> X, y = [[i] for i in range(100)], [0] * 50 + [1] * 50
        >>> HistGradientBoostingClassifier().fit(X, y).predict([[10], [90]]).tolist()
        [0, 1]
    """

    def __init__(
        self,
        loss: str = "log_loss",
        *,
        learning_rate: float = 0.1,
        max_iter: int = 100,
        max_leaf_nodes: int | None = 31,
        max_depth: int | None = None,
        min_samples_leaf: int = 20,
        l2_regularization: float = 0.0,
        max_features: float = 1.0,
        max_bins: int = 255,
        categorical_features: Any = "from_dtype",
        monotonic_cst: Any = None,
        interaction_cst: Any = None,
        warm_start: bool = False,
        early_stopping: bool | str = "auto",
        scoring: str | None = "loss",
        validation_fraction: float | None = 0.1,
        n_iter_no_change: int = 10,
        tol: float = 1e-7,
        verbose: int = 0,
        random_state: int | np.random.RandomState | None = None,
        class_weight: Mapping[Any, float] | str | None = None,
    ) -> None:
        self._set_arguments(locals())


class HistGradientBoostingRegressor(BoostingRegressor, HistogramBoosting):
    """Binned boosting with the arguments of `sklearn.ensemble.HistGradientBoostingRegressor`.

    Its file loads as a `GradientBoosting`.

    Example:
        >>> X, y = [[i] for i in range(100)], [0] * 50 + [10] * 50
        >>> HistGradientBoostingRegressor().fit(X, y).predict([[10], [90]]).round().tolist()
        [0.0, 10.0]
    """

    _losses = ("squared_error", "absolute_error", "gamma", "poisson", "quantile")
    quantile: float | None

    def __init__(
        self,
        loss: str = "squared_error",
        *,
        quantile: float | None = None,
        learning_rate: float = 0.1,
        max_iter: int = 100,
        max_leaf_nodes: int | None = 31,
        max_depth: int | None = None,
        min_samples_leaf: int = 20,
        l2_regularization: float = 0.0,
        max_features: float = 1.0,
        max_bins: int = 255,
        categorical_features: Any = "from_dtype",
        monotonic_cst: Any = None,
        interaction_cst: Any = None,
        warm_start: bool = False,
        early_stopping: bool | str = "auto",
        scoring: str | None = "loss",
        validation_fraction: float | None = 0.1,
        n_iter_no_change: int = 10,
        tol: float = 1e-7,
        verbose: int = 0,
        random_state: int | np.random.RandomState | None = None,
    ) -> None:
        self._set_arguments(locals())

    def _core_parameters(self, training: Examples) -> dict[str, Any]:
        parameters = super()._core_parameters(training)
        if self.loss == "quantile":
            parameters["quantile"] = require_share("quantile", self.quantile, may_be_one=False)
        return parameters
