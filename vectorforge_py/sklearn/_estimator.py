"""The base classes of the trees and forests that take scikit-learn's arguments."""

from dataclasses import dataclass
from functools import cached_property
from numbers import Integral
from typing import Any

import numpy as np
from numpy.typing import NDArray
from sklearn.base import ClassifierMixin, RegressorMixin
from sklearn.utils.validation import check_is_fitted

from .._data.frames import Source
from .._data.labels import Examples
from .._data.table import Data, Mask, ReadOptions
from ..trees._fitted import Fitted
from ..trees._training import FitRequest
from ..trees.tree_model import TreeModel
from ._arguments import criterion_name, feature_count, row_count, seed_of
from ._features import categorical_mask, is_categorical
from ._nodes import Nodes
from ._targets import read_targets

# These arguments have the same name and meaning in the core.
_UNCHANGED = (
    "max_depth",
    "max_leaf_nodes",
    "min_weight_fraction_leaf",
    "min_impurity_decrease",
    "ccp_alpha",
    "monotonic_cst",
)


@dataclass(frozen=True, eq=False, kw_only=True)
class EstimatorState(Fitted):
    """A fit, with what scikit-learn's fitted attributes and error messages need."""

    class_name: str
    """The name of the estimator's class, for error messages."""
    is_categorical: Mask | None
    """The columns that were read as categories: those of `categorical_features`, and text."""
    max_features: int

    def locate(self, names: list[str], count: int) -> list[int]:
        if not names:
            self._check_width(count)
        return super().locate(names, count)

    def read(self, X: Any) -> Data:
        table = super().read(X)
        self._check_width(table.shape[1])
        return table

    @cached_property
    def nodes(self) -> Nodes:
        return Nodes(self)

    def _check_width(self, count: int) -> None:
        """Reports a wrong number of columns in the words that scikit-learn's checks expect."""
        width = len(self.facts["columns"])
        if count != width:
            raise ValueError(
                f"X has {count} features, but {self.class_name} is expecting {width} features as "
                "input"
            )


class Estimator(TreeModel):
    """A tree model that takes scikit-learn's arguments, and translates them for the core."""

    _fitted: EstimatorState
    criterion: str
    min_samples_split: float
    min_samples_leaf: float
    max_features: float | str | None
    random_state: Any
    categorical_features: Any
    class_weight: Any = None

    @property
    def n_outputs_(self) -> int:
        """Always 1."""
        check_is_fitted(self)
        return 1

    @property
    def is_categorical_(self) -> Mask | None:
        """Which columns are categories, or None if none is."""
        mask = self._state.is_categorical
        return None if mask is None else mask.copy()

    def __str__(self) -> str:
        return repr(self)

    def _read_options(self, source: Source) -> ReadOptions:
        mask = categorical_mask(source, self.categorical_features)
        return ReadOptions(mask, numeric_categories_as_numbers=True)

    def _add_targets(self, table: Data, y: Any, sample_weight: Any) -> Examples:
        training = read_targets(table, y, sample_weight, self.mode == "classification")
        return self._apply_class_weight(training)

    def _apply_class_weight(self, training: Examples) -> Examples:
        """Multiplies the row weights by `class_weight`."""
        raise NotImplementedError

    def _core_parameters(self, training: Examples) -> dict[str, Any]:
        rows, width = training.table.shape
        if not width:
            raise ValueError(
                f"X has 0 feature(s) (shape=({rows}, 0)) while a minimum of 1 is required."
            )
        return {name: getattr(self, name) for name in _UNCHANGED} | {
            "mode": self.mode,
            "criterion": criterion_name(self.criterion),
            "min_samples_split": row_count("min_samples_split", self.min_samples_split, rows, 2),
            "min_samples_leaf": row_count("min_samples_leaf", self.min_samples_leaf, rows, 1),
            "mtry": feature_count(self.max_features, width),
            "seed": seed_of(self.random_state),
        }

    def _draws_seed(self) -> bool:
        return not isinstance(self.random_state, Integral)

    def _shows_progress(self) -> bool:
        return False

    def _finish(self, fitted: Fitted, request: FitRequest) -> EstimatorState:
        return EstimatorState(
            **fitted.field_values(),
            class_name=type(self).__name__,
            is_categorical=is_categorical(request.training.table, fitted),
            max_features=request.parameters["mtry"],
        )


class Classifier(ClassifierMixin, Estimator):
    """The methods that only classifiers have."""

    mode = "classification"
    # ClassifierMixin.score refuses some labels that `fit` accepts.
    score = Estimator.score

    def predict_log_proba(self, X: Any) -> NDArray[np.float64]:
        """The logarithm of `predict_proba`, with -inf for a probability of 0."""
        with np.errstate(divide="ignore"):
            return np.log(self.predict_proba(X))

    @property
    def n_classes_(self) -> int:
        """The number of classes."""
        return len(self._state.classes)


class Regressor(RegressorMixin, Estimator):
    """The methods that only regressors have."""

    mode = "regression"
    score = Estimator.score

    @property
    def predict_proba(self) -> Any:
        """Raises AttributeError, because scikit-learn's tools test for it with `hasattr`."""
        raise AttributeError(f"a {type(self).__name__} has no predict_proba")

    def _compute_partial_dependence_recursion(self, grid: Any, features: Any) -> NDArray[Any]:
        """The mean prediction at each grid point, for `sklearn.inspection.partial_dependence`.

        That function calls this private hook on any instance of scikit-learn's tree and forest
        regressors, which these classes are registered as. It has no public counterpart.
        """
        state, features = self._state, list(features)
        if state.is_categorical is not None and state.is_categorical[features].any():
            raise ValueError('partial dependence on a categorical column needs method="brute"')
        points, trees = np.asarray(grid, dtype=np.float64), range(state.rounds)
        means = [Nodes(state, tree).partial_dependence(points, features) for tree in trees]
        return np.asarray(np.mean(means, axis=0))
