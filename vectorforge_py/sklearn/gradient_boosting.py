"""`GradientBoosting` with an exact search, under the names of scikit-learn's classic boosters."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from .._data.labels import Examples
from ..trees._fitted import Fitted
from ..trees._training import FitRequest
from ._arguments import feature_count, row_count
from ._boosting import Boosting, BoostingClassifier, BoostingRegressor, refuse, require_share
from ._estimator import EstimatorState
from .trees import DecisionTreeRegressor

# The core has no counterpart for any other value of these.
_FIXED = {"min_weight_fraction_leaf": 0, "min_impurity_decrease": 0, "ccp_alpha": 0, "init": None}


@dataclass(frozen=True, eq=False, kw_only=True)
class BoosterState(EstimatorState):
    """A fitted booster."""

    learning_rate: float

    @cached_property
    def trees(self) -> NDArray[np.object_]:
        classes = len(self.classes)
        trees = np.empty((self.rounds, classes if classes > 2 else 1), dtype=object)
        for index in range(trees.size):
            tree = trees.flat[index] = DecisionTreeRegressor()
            tree._fitted = EstimatorState(
                self.core.tree(index, self.learning_rate),
                read_options=self.read_options,
                class_name=type(tree).__name__,
                is_categorical=self.is_categorical,
                max_features=self.max_features,
            )
            # A booster keeps each split's gain, but not the residuals' spread.
            tree.tree_.impurity = np.broadcast_to(np.nan, tree.tree_.node_count)
        return trees


class ExactBoosting(Boosting):
    """The methods of both classes."""

    _fitted: BoosterState
    _rounds_argument = "n_estimators"
    categorical_features = None
    subsample: float
    criterion: str
    min_samples_split: float
    min_samples_leaf: float
    max_features: float | str | None
    validation_fraction: float

    def fit(self, X: Any, y: Any, sample_weight: Any = None, monitor: Any = None) -> Self:
        """Fits the model. A fit that fails or is interrupted leaves the previous one."""
        if monitor is not None:
            raise ValueError("monitor is not supported; use n_iter_no_change, or staged_predict")
        return self._boost(X, y, sample_weight)

    def apply(self, X: Any) -> NDArray[np.intp]:
        """Each row's leaf in each round, and for a classifier in each of the round's trees."""
        state = self._state
        leaves = state.query("leaf", X, None)
        shape = len(leaves), state.rounds, self.n_trees_per_iteration_
        return leaves.reshape(shape) if len(state.classes) else leaves

    @property
    def n_estimators_(self) -> int:
        """The rounds that the model has."""
        return self._state.rounds

    @property
    def max_features_(self) -> int:
        """`max_features` as a number of columns."""
        return self._state.max_features

    @property
    def estimators_(self) -> NDArray[np.object_]:
        """Copies of the trees, with a row for each round, before `learning_rate` shrinks them."""
        return self._state.trees

    @property
    def train_score_(self) -> NDArray[np.float64]:
        """The training loss after each round."""
        return self._losses_of(self._state.results("history")["training"][1:])

    @property
    def oob_scores_(self) -> NDArray[np.float64]:
        """After each round, the loss of the rows that it did not draw under `subsample`."""
        return self._out_of_bag("after")

    @property
    def oob_score_(self) -> float:
        """The last of `oob_scores_`."""
        return float(self.oob_scores_[-1])

    @property
    def oob_improvement_(self) -> NDArray[np.float64]:
        """How far each of `oob_scores_` is below the one before."""
        return -np.diff(self.oob_scores_, prepend=self._out_of_bag("before")[0])

    def _out_of_bag(self, name: str) -> NDArray[np.float64]:
        results = self._state.results("oob")
        if name not in results:
            raise AttributeError("out-of-bag losses need a fit with subsample below 1")
        return self._losses_of(results[name])

    def _losses_of(self, losses: NDArray[np.float64]) -> NDArray[np.float64]:
        """The kept rounds' losses. scikit-learn reports the deviance of two classes."""
        state = self._state
        return losses[: state.rounds] * (2 if len(state.classes) == 2 else 1)

    def _core_parameters(self, training: Examples) -> dict[str, Any]:
        for name, fixed in _FIXED.items():
            if (value := getattr(self, name)) != fixed:
                raise refuse(name, value, f"left at {fixed}, since no other value is supported")
        if self.criterion not in ("deprecated", "friedman_mse", "squared_error"):
            raise refuse("criterion", self.criterion, '"friedman_mse" or "squared_error"')
        rows, width = training.table.shape
        subsample = require_share("subsample", self.subsample, may_be_one=True)
        parameters = super()._core_parameters(training) | {
            "max_bins": None,
            "min_samples_split": row_count("min_samples_split", self.min_samples_split, rows, 2),
            "min_samples_leaf": row_count("min_samples_leaf", self.min_samples_leaf, rows, 1),
            "mtry": feature_count(self.max_features, width),
            "max_samples": subsample,
            "oob_losses": subsample < 1 or None,
        }
        if self.n_iter_no_change is None:
            return parameters
        stopping = self._stopping_parameters(self.validation_fraction, 1)
        return parameters | stopping | {"stops_by_recent": True}

    def _finish(self, fitted: Fitted, request: FitRequest) -> BoosterState:
        fields = super()._finish(fitted, request).field_values()
        return BoosterState(**fields, learning_rate=self.learning_rate)


class GradientBoostingClassifier(BoostingClassifier, ExactBoosting):
    """Exact boosting with the arguments of `sklearn.ensemble.GradientBoostingClassifier`.

    Its file loads as a `GradientBoosting`.

    Example:
        >>> model = GradientBoostingClassifier().fit([[1], [2], [8], [9]], [0, 0, 1, 1])
        >>> model.predict([[0], [10]]).tolist()
        [0, 1]
    """

    def __init__(
        self,
        *,
        loss: str = "log_loss",
        learning_rate: float = 0.1,
        n_estimators: int = 100,
        subsample: float = 1.0,
        criterion: str = "deprecated",
        min_samples_split: float = 2,
        min_samples_leaf: float = 1,
        min_weight_fraction_leaf: float = 0.0,
        max_depth: int | None = 3,
        min_impurity_decrease: float = 0.0,
        init: Any = None,
        random_state: int | np.random.RandomState | None = None,
        max_features: float | str | None = None,
        verbose: int = 0,
        max_leaf_nodes: int | None = None,
        warm_start: bool = False,
        validation_fraction: float = 0.1,
        n_iter_no_change: int | None = None,
        tol: float = 1e-4,
        ccp_alpha: float = 0.0,
    ) -> None:
        self._set_arguments(locals())


class GradientBoostingRegressor(BoostingRegressor, ExactBoosting):
    """Exact boosting with the arguments of `sklearn.ensemble.GradientBoostingRegressor`.

    Its file loads as a `GradientBoosting`.

    Example:
        >>> GradientBoostingRegressor().fit([[1], [9]], [3, 5]).predict([[2]]).round(2).tolist()
        [3.0]
    """

    _losses = ("squared_error", "absolute_error", "huber", "quantile")
    alpha: float

    def __init__(
        self,
        *,
        loss: str = "squared_error",
        learning_rate: float = 0.1,
        n_estimators: int = 100,
        subsample: float = 1.0,
        criterion: str = "deprecated",
        min_samples_split: float = 2,
        min_samples_leaf: float = 1,
        min_weight_fraction_leaf: float = 0.0,
        max_depth: int | None = 3,
        min_impurity_decrease: float = 0.0,
        init: Any = None,
        random_state: int | np.random.RandomState | None = None,
        max_features: float | str | None = None,
        alpha: float = 0.9,
        verbose: int = 0,
        max_leaf_nodes: int | None = None,
        warm_start: bool = False,
        validation_fraction: float = 0.1,
        n_iter_no_change: int | None = None,
        tol: float = 1e-4,
        ccp_alpha: float = 0.0,
    ) -> None:
        self._set_arguments(locals())

    def _core_parameters(self, training: Examples) -> dict[str, Any]:
        alpha = require_share("alpha", self.alpha, may_be_one=False)
        return super()._core_parameters(training) | {
            "quantile": alpha if self.loss == "quantile" else None,
            "huber_quantile": alpha if self.loss == "huber" else None,
        }
