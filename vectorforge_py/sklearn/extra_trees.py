"""`RandomForest` with random cuts, under scikit-learn's names."""

from collections.abc import Callable, Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ._estimator import Classifier, Regressor
from ._forest import Forest
from .trees import DecisionTreeClassifier, DecisionTreeRegressor


class ExtraTreesClassifier(Classifier, Forest):
    """A forest of random cuts with the arguments of `sklearn.ensemble.ExtraTreesClassifier`.

    `n_jobs=None` is every core. Its file loads as a `RandomForest`.

    Example:
        >>> forest = ExtraTreesClassifier(random_state=0).fit([[1], [2], [8], [9]], [0, 0, 1, 1])
        >>> forest.predict([[0], [10]]).tolist()
        [0, 1]
    """

    _tree_class = DecisionTreeClassifier
    _splitter = "random"

    def __init__(
        self,
        n_estimators: int = 100,
        *,
        criterion: str = "gini",
        max_depth: int | None = None,
        min_samples_split: float = 2,
        min_samples_leaf: float = 1,
        min_weight_fraction_leaf: float = 0.0,
        max_features: float | str | None = "sqrt",
        max_leaf_nodes: int | None = None,
        min_impurity_decrease: float = 0.0,
        bootstrap: bool = False,
        oob_score: bool | Callable[[Any, Any], float] = False,
        n_jobs: int | None = None,
        random_state: int | np.random.RandomState | None = None,
        verbose: int = 0,
        warm_start: bool = False,
        class_weight: Mapping[Any, float] | str | None = None,
        ccp_alpha: float = 0.0,
        max_samples: float | None = None,
        monotonic_cst: Any = None,
        categorical_features: Any = None,
    ) -> None:
        self._set_arguments(locals())

    @property
    def oob_decision_function_(self) -> NDArray[np.float64]:
        """Each training row's probabilities from the trees that did not draw it, or NaN."""
        return self._out_of_bag()


class ExtraTreesRegressor(Regressor, Forest):
    """A forest of random cuts with the arguments of `sklearn.ensemble.ExtraTreesRegressor`.

    `n_jobs=None` is every core. Its file loads as a `RandomForest`.

    Example:
        >>> ExtraTreesRegressor().fit([[1], [9]], [3, 5]).predict([[1]]).tolist()
        [3.0]
    """

    _tree_class = DecisionTreeRegressor
    _splitter = "random"

    def __init__(
        self,
        n_estimators: int = 100,
        *,
        criterion: str = "squared_error",
        max_depth: int | None = None,
        min_samples_split: float = 2,
        min_samples_leaf: float = 1,
        min_weight_fraction_leaf: float = 0.0,
        max_features: float | str | None = 1.0,
        max_leaf_nodes: int | None = None,
        min_impurity_decrease: float = 0.0,
        bootstrap: bool = False,
        oob_score: bool | Callable[[Any, Any], float] = False,
        n_jobs: int | None = None,
        random_state: int | np.random.RandomState | None = None,
        verbose: int = 0,
        warm_start: bool = False,
        ccp_alpha: float = 0.0,
        max_samples: float | None = None,
        monotonic_cst: Any = None,
        categorical_features: Any = None,
    ) -> None:
        self._set_arguments(locals())

    @property
    def oob_prediction_(self) -> NDArray[np.float64]:
        """Each training row's prediction from the trees that did not draw it, or NaN."""
        return self._out_of_bag()
