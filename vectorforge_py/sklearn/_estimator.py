"""What scikit-learn's trees and forests have in common."""

from dataclasses import dataclass, fields
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy.sparse import issparse
from sklearn.base import ClassifierMixin, RegressorMixin
from sklearn.utils.validation import check_is_fitted

from .. import _core
from .._data.labels import Examples, own_labels
from ..trees._fitted import Fitted
from ..trees.tree_model import TreeModel
from ._arguments import criterion_name, feature_count, row_count
from ._features import (
    Mask,
    categories_of,
    declared_categories,
    dense_blocks,
    dense_for_fit,
    read_features,
    shape_of,
)
from ._nodes import Nodes
from ._targets import read_targets

_UNCHANGED = (
    "max_depth",
    "max_leaf_nodes",
    "min_weight_fraction_leaf",
    "min_impurity_decrease",
    "ccp_alpha",
    "monotonic_cst",
)


@dataclass(frozen=True, eq=False, kw_only=True)
class State(Fitted):
    """A fit that reads new tables as it read the first."""

    owner: str
    picked: Mask | None
    """The columns that `categorical_features` picked."""
    categories: Mask | None
    """Those, and the columns of text."""
    max_features: int

    def locate(self, names: list[str], count: int) -> list[int]:
        width = len(self.facts["columns"])
        if not names and count != width:
            raise ValueError(
                f"X has {count} features, but {self.owner} is expecting {width} features as input"
            )
        return super().locate(names, count)

    def query(self, name: str, X: Any, n_jobs: int | None, **arguments: object) -> NDArray[Any]:
        if issparse(X):
            blocks = [self.query(name, block, n_jobs, **arguments) for block in dense_blocks(X)]
            return np.concatenate(blocks)
        table = read_features(X, self.picked, self.locate)
        return self.core.query(name, table, n_jobs, **arguments)

    @cached_property
    def nodes(self) -> Nodes:
        return Nodes(self)

    def __getstate__(self) -> dict[str, Any]:
        """Leaves out what is cached."""
        return {each.name: getattr(self, each.name) for each in fields(self)}


class Estimator(TreeModel):
    """A tree model that takes scikit-learn's arguments."""

    _fitted: State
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
        categories = self._state.categories
        return None if categories is None else categories.copy()

    def __str__(self) -> str:
        return repr(self)

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = True
        return tags

    @property
    def _state(self) -> State:
        state = super()._state
        assert isinstance(state, State)
        return state

    def _read(
        self, X: Any, y: Any, sample_weight: Any, earlier: State | None = None
    ) -> tuple[Examples, Mask | None]:
        """The arguments of `fit` converted, and the columns that `categorical_features` picks."""
        X = dense_for_fit(X)
        picked = earlier.picked if earlier else declared_categories(X, self.categorical_features)
        table = read_features(X, picked, earlier.locate if earlier else None)
        return read_targets(table, y, sample_weight, self.mode == "classification"), picked

    def _core_parameters(self, training: Examples) -> dict[str, Any]:
        rows, width = shape_of(training.table)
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
            "threshold": "midpoint",
            "splitter": "best",
        }

    def _grow(
        self,
        training: Examples,
        picked: Mask | None,
        parameters: dict[str, Any],
        earlier: State | None = None,
        shows_progress: bool = False,
    ) -> State:
        """Fits, and leaves this model as it is."""
        start = earlier.core if earlier else None
        core, example_rows = _core.fit(
            self._type, parameters, training, None, start, self.n_jobs, shows_progress
        )
        dtype = training.labels.dtype
        return State(
            core,
            own_labels(training.labels, example_rows),
            dtype if isinstance(dtype, pd.CategoricalDtype) else None,
            owner=type(self).__name__,
            picked=picked,
            categories=categories_of(training.table),
            max_features=parameters["mtry"],
        )


class Classifier(ClassifierMixin, Estimator):
    """What only classifiers have."""

    mode = "classification"
    score = Estimator.score  # the mixin's refuses some labels that `fit` takes

    def predict_log_proba(self, X: Any) -> NDArray[np.float64]:
        """The logarithm of `predict_proba`, with -inf for a probability of 0."""
        with np.errstate(divide="ignore"):
            return np.log(self.predict_proba(X))

    @property
    def n_classes_(self) -> int:
        """The number of classes."""
        return len(self._state.classes)


class Regressor(RegressorMixin, Estimator):
    """What only regressors have."""

    mode = "regression"
    score = Estimator.score

    @property
    def predict_proba(self) -> Any:
        """Absent, since scikit-learn's tools ask `hasattr`."""
        raise AttributeError(f"a {type(self).__name__} has no predict_proba")

    def _compute_partial_dependence_recursion(self, grid: Any, features: Any) -> NDArray[Any]:
        """What `sklearn.inspection.partial_dependence` calls on a tree or a forest."""
        state, features = self._state, list(features)
        if state.categories is not None and state.categories[features].any():
            raise ValueError('partial dependence on a categorical column needs method="brute"')
        points, trees = np.asarray(grid, dtype=np.float64), range(int(state.facts["rounds"][0]))
        means = [Nodes(state, tree).partial_dependence(points, features) for tree in trees]
        return np.asarray(np.mean(means, axis=0))
