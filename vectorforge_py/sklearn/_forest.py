"""The base class of the forests that take scikit-learn's arguments."""

import warnings
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any, ClassVar, Self

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_matrix, hstack
from sklearn.base import clone
from sklearn.metrics import r2_score

from .._data.labels import Examples
from .._data.outcomes import RowArguments
from ..trees._fitted import Fitted
from ..trees._training import FitRequest
from ._arguments import draw_size
from ._cart import Cart
from ._estimator import EstimatorState
from ._nodes import Nodes, padded_classes
from ._targets import class_codes, weigh_classes
from .trees import DecisionTreeClassifier, DecisionTreeRegressor, Tree

_DRAW_PARAMETERS = ("seed", "bootstrap", "max_samples", "weighted_draws")


@dataclass(frozen=True, eq=False, kw_only=True)
class ForestState(EstimatorState):
    """A fitted forest."""

    template: Tree
    """An unfitted tree with the parameters of the fit."""
    draws: list[dict[str, Any]]
    """For each tree, the parameters from which the core can repeat its bootstrap sample."""
    oob_score: float | None

    @cached_property
    def trees(self) -> tuple[Tree, ...]:
        trees = tuple(clone(self.template) for _ in self.draws)
        for index, tree in enumerate(trees):
            tree._fitted = EstimatorState(
                self.core.tree(index),
                classes=np.arange(len(self.classes), dtype=np.float64),
                target_classes=tuple(
                    np.arange(len(c), dtype=np.float64) for c in self.target_classes
                ),
                read_options=self.read_options,
                class_name=type(tree).__name__,
                is_categorical=self.is_categorical,
                max_features=self.max_features,
            )
        return trees


def _oob_predictions(state: Fitted) -> NDArray[np.float64]:
    """Rows by classes by outputs, without the axes that the model lacks."""
    results = state.results("oob")
    if "prediction" not in results:
        raise AttributeError("out-of-bag results need a forest that was fitted with oob_score")
    values = state.by_row(results["prediction"])
    return padded_classes(state, values).swapaxes(1, 2) if state.target_classes else values


def _share_all_right(truth: NDArray[Any], predicted: NDArray[Any]) -> float:
    return float(np.mean((truth == predicted).reshape(len(truth), -1).all(axis=1)))


def _oob_score(state: Fitted, training: Examples, metric: Any) -> float:
    predicted: NDArray[Any] = _oob_predictions(state)
    columns = [class_codes(t)[0] if state.classifies else t.y.values for t in training.targets]
    truth = np.column_stack(columns) if state.outputs > 1 else columns[0]
    scored = ~np.isnan(predicted.reshape(len(truth), -1)[:, 0])
    if not np.all(scored if training.weights is None else scored[training.weights > 0]):
        warnings.warn(
            "Some inputs do not have OOB scores, since every tree drew them. They are left out of "
            "oob_score_; use more trees.",
            UserWarning,
            stacklevel=5,
        )
    if state.classifies:
        predicted = predicted.argmax(axis=1)
    if not callable(metric):
        metric = _share_all_right if state.classifies else r2_score
    return metric(truth[scored], predicted[scored]) if scored.any() else np.nan


class Forest(Cart):
    """The methods of every forest."""

    _type = "RandomForest"
    _fitted: ForestState
    _tree_class: ClassVar[type[DecisionTreeClassifier | DecisionTreeRegressor]]
    _splitter: ClassVar[str] = "best"
    n_estimators: int
    bootstrap: bool
    max_samples: float | None
    oob_score: bool | Callable[[Any, Any], float]
    verbose: int
    warm_start: bool

    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> Self:
        """Fits the forest. A fit that fails or is interrupted leaves the previous one.

        With the bootstrap, a row's weight is its chance of being drawn.
        """
        return self._fit(X, RowArguments(y, sample_weight))

    def decision_path(self, X: Any) -> tuple[csr_matrix, NDArray[np.intp]]:
        """The trees' decision paths side by side, and the column at which each tree's begins."""
        state = self._state
        leaves = state.query("leaf", X, self.n_jobs)
        paths = [Nodes(state, tree).paths_to(column) for tree, column in enumerate(leaves.T)]
        return hstack(paths, format="csr"), np.cumsum([0] + [path.shape[1] for path in paths])

    @property
    def estimator_(self) -> Tree:
        """An unfitted tree with the forest's parameters."""
        tree: Tree = clone(self._state.template)
        return tree

    @property
    def estimators_(self) -> tuple[Tree, ...]:
        """Copies of the trees. A classifier's trees predict positions in its `classes_`."""
        return self._state.trees

    @property
    def estimators_samples_(self) -> list[NDArray[np.int32]]:
        """The rows that each tree drew, in ascending order, each as often as it was drawn."""
        state = self._state
        counts = (
            state.core.inspect("draws", tree=tree, **draw)["counts"].astype(np.intp)
            for tree, draw in enumerate(state.draws)
        )
        return [np.repeat(np.arange(len(each), dtype=np.int32), each) for each in counts]

    @property
    def oob_score_(self) -> float:
        """Out-of-bag accuracy, R squared, or what a callable `oob_score` gave."""
        score = self._state.oob_score
        if score is None:
            raise AttributeError("oob_score_ needs a forest that was fitted with oob_score")
        return score

    def __len__(self) -> int:
        return len(self._state.draws)

    def __getitem__(self, index: Any) -> Any:
        return self.estimators_[index]

    def __iter__(self) -> Iterator[Tree]:
        return iter(self.estimators_)

    def _out_of_bag(self) -> NDArray[np.float64]:
        return _oob_predictions(self._state)

    def _balances_each_draw(self) -> bool:
        return bool(self.bootstrap and self.class_weight == "balanced_subsample")

    def _warm_start_state(self) -> Fitted | None:
        earlier = super()._warm_start_state()
        self._check_size(earlier.rounds if earlier else 0)
        return earlier

    def _check_size(self, grown: int) -> None:
        if not isinstance(self.n_estimators, int | np.integer) or self.n_estimators < max(1, grown):
            least = f"the {grown} trees that warm_start keeps" if grown else "1"
            raise ValueError(
                f"n_estimators must be an int of at least {least}, but got {self.n_estimators!r}"
            )
        if self.n_estimators == grown:
            warnings.warn(
                "Warm-start fitting without increasing n_estimators grows no tree.", stacklevel=5
            )

    def _apply_class_weight(self, training: Examples) -> Examples:
        if self._balances_each_draw() and training.other_targets:
            raise ValueError(
                'class_weight="balanced_subsample" needs one column of y; use "balanced"'
            )
        if self._balances_each_draw():  # The core then weighs each tree's sample itself.
            return training
        preset = "balanced" if self.class_weight == "balanced_subsample" else self.class_weight
        return weigh_classes(training, preset, balances_weight=True)

    def _core_parameters(self, training: Examples) -> dict[str, Any]:
        if not self.bootstrap and (self.oob_score or self.max_samples is not None):
            raise ValueError(
                f"{'oob_score' if self.oob_score else 'max_samples'} needs bootstrap=True"
            )
        rows, weights = training.table.shape[0], training.weights if self.bootstrap else None
        return super()._core_parameters(training) | {
            "ntrees": self.n_estimators,
            "splitter": self._splitter,
            "bootstrap": self.bootstrap,
            "max_samples": draw_size(self.max_samples, rows, weights),
            "weighted_draws": weights is not None or None,
            "balanced_subsample": self._balances_each_draw() or None,
            "oob_score": callable(self.oob_score) or self.oob_score,
        }

    def _shows_progress(self) -> bool:
        return self.verbose > 0

    def _finish(self, fitted: Fitted, request: FitRequest) -> ForestState:
        training = request.training
        weights = training.weights if self.bootstrap else None
        draw = {name: request.parameters[name] for name in _DRAW_PARAMETERS} | {
            "rows": len(training.labels),
            "weights": None if weights is None else weights.copy(),
        }
        kept = request.earlier.draws if isinstance(request.earlier, ForestState) else []
        shared = self._tree_class._parameter_defaults().keys() - {"splitter", "class_weight"}
        return ForestState(
            **super()._finish(fitted, request).field_values(),
            template=self._tree_class(
                splitter=self._splitter, **{name: getattr(self, name) for name in shared}
            ),
            draws=kept + [draw] * (self.n_estimators - len(kept)),
            oob_score=_oob_score(fitted, training, self.oob_score) if self.oob_score else None,
        )
