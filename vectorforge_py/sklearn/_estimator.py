"""The base classes of the models that take scikit-learn's arguments."""

from dataclasses import dataclass
from functools import cached_property
from numbers import Integral
from typing import Any, ClassVar

import numpy as np
from numpy.typing import NDArray
from sklearn.base import ClassifierMixin, RegressorMixin

from .._data.frames import Source
from .._data.labels import Examples
from .._data.table import Data, Mask, ReadOptions
from ..trees._fitted import Fitted
from ..trees._training import FitRequest
from ..trees.tree_model import TreeModel
from ._arguments import seed_of
from ._features import categorical_mask, is_categorical
from ._nodes import Nodes
from ._targets import read_targets, weigh_classes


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
    _takes_several_outputs: ClassVar[bool] = False
    _matches_by_position = True
    random_state: Any
    categorical_features: Any
    class_weight: Any = None

    @property
    def is_categorical_(self) -> Mask | None:
        """Which columns are categories, or None if none is."""
        mask = self._state.is_categorical
        return None if mask is None else mask.copy()

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.target_tags.multi_output = self._takes_several_outputs
        return tags

    def __str__(self) -> str:
        return repr(self)

    def _set_arguments(self, arguments: dict[str, Any]) -> None:
        """Stores a constructor's arguments under their own names, as scikit-learn requires."""
        for name, value in arguments.items():
            if name != "self":
                setattr(self, name, value)

    def _read_options(self, source: Source) -> ReadOptions:
        mask = categorical_mask(source, self.categorical_features)
        return ReadOptions(mask, numeric_categories_as_numbers=True)

    def _add_targets(self, table: Data, y: Any, sample_weight: Any) -> Examples:
        training = read_targets(
            table, y, sample_weight, self.mode == "classification", self._takes_several_outputs
        )
        return self._apply_class_weight(training)

    def _apply_class_weight(self, training: Examples) -> Examples:
        """Multiplies the row weights by `class_weight`."""
        return weigh_classes(training, self.class_weight, balances_weight=False)

    def _core_parameters(self, training: Examples) -> dict[str, Any]:
        rows, width = training.table.shape
        if not width:
            raise ValueError(
                f"X has 0 feature(s) (shape=({rows}, 0)) while a minimum of 1 is required."
            )
        return {"mode": self.mode, "seed": seed_of(self.random_state), "independent_rows": True}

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

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.classifier_tags.multi_label = self._takes_several_outputs
        return tags

    def predict_log_proba(self, X: Any) -> Any:
        """The logarithm of `predict_proba`, with -inf for a probability of 0."""
        shares = self.predict_proba(X)
        with np.errstate(divide="ignore"):
            return list(map(np.log, shares)) if isinstance(shares, list) else np.log(shares)

    @property
    def n_classes_(self) -> Any:
        """The number of classes, or a list of that for each of several columns of y."""
        state = self._state
        return list(map(len, state.target_classes)) or len(state.classes)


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
        regressors, which ours are registered as. It has no public counterpart.
        """
        state, features = self._state, list(features)
        if state.is_categorical is not None and state.is_categorical[features].any():
            raise ValueError('partial dependence on a categorical column needs method="brute"')
        if state.outputs > 1:
            raise ValueError('partial dependence of several outputs needs method="brute"')
        points, trees = np.asarray(grid, dtype=np.float64), range(state.rounds)
        means = [Nodes(state, tree).partial_dependence(points, features) for tree in trees]
        return np.asarray(np.mean(means, axis=0))
