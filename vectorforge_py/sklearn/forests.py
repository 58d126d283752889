"""`RandomForest` under scikit-learn's names."""

from collections.abc import Callable, Mapping
from typing import Any

import numpy as np
import sklearn.ensemble
from numpy.typing import NDArray

from ._estimator import Classifier, Regressor
from ._forest import Forest
from .trees import DecisionTreeClassifier, DecisionTreeRegressor


class RandomForestClassifier(Classifier, Forest):
    """An exact forest with the arguments of `sklearn.ensemble.RandomForestClassifier`.

    `n_jobs=None` is every core. It also has `rules`, `plot`, `splits` and `save`, and its file
    loads as a `RandomForest`.

    Example:
        >>> forest = RandomForestClassifier(random_state=0).fit([[1], [2], [8], [9]], [0, 0, 1, 1])
        >>> forest.predict([[0], [10]]).tolist()
        [0, 1]
    """

    _tree_class = DecisionTreeClassifier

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
        bootstrap: bool = True,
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


class RandomForestRegressor(Regressor, Forest):
    """An exact forest with the arguments of `sklearn.ensemble.RandomForestRegressor`.

    `n_jobs=None` is every core. It also has `rules`, `plot`, `splits` and `save`, and its file
    loads as a `RandomForest`.

    Example:
        >>> RandomForestRegressor(bootstrap=False).fit([[1], [9]], [3, 5]).predict([[2]]).tolist()
        [3.0]
    """

    _tree_class = DecisionTreeRegressor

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
        bootstrap: bool = True,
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


# scikit-learn's `partial_dependence` picks its method with `isinstance`. Registering as a virtual
# subclass passes that check, and inherits no code.
sklearn.ensemble.RandomForestClassifier.register(RandomForestClassifier)
sklearn.ensemble.RandomForestRegressor.register(RandomForestRegressor)
