"""`DecisionTree` under scikit-learn's names."""

import copy
from collections.abc import Mapping
from typing import Any, ClassVar, Self

import numpy as np
import sklearn.tree
from numpy.typing import NDArray
from scipy.sparse import csr_matrix
from sklearn.utils import Bunch
from sklearn.utils.metadata_routing import UNUSED

from .._data.labels import Examples
from .._data.outcomes import RowArguments
from ._cart import Cart
from ._estimator import Classifier, Regressor
from ._nodes import Nodes


class Tree(Cart):
    """The methods of both trees. They accept `check_input`, and check their input regardless."""

    _type = "DecisionTree"
    n_jobs = None
    splitter: str
    ccp_alpha: float

    __metadata_request__fit: ClassVar = {"check_input": UNUSED}
    __metadata_request__predict: ClassVar = {"check_input": UNUSED}

    def fit(self, X: Any, y: Any, sample_weight: Any = None, check_input: bool = True) -> Self:
        """Fits the tree. A fit that fails or is interrupted leaves the previous one."""
        return self._fit(X, RowArguments(y, sample_weight))

    def predict(self, X: Any, check_input: bool = True) -> Any:
        """A number for each row, or a class in y's own type."""
        return super().predict(X)

    def apply(self, X: Any, check_input: bool = True) -> NDArray[np.intp]:
        """The node of `tree_` that each row ends in."""
        return super().apply(X)

    def decision_path(self, X: Any, check_input: bool = True) -> csr_matrix:
        """A row for each row of X, with a 1 for every node that it passes through."""
        return self.tree_.decision_path(X)

    def cost_complexity_pruning_path(self, X: Any, y: Any, sample_weight: Any = None) -> Bunch:
        """The `ccp_alphas` at which an unpruned tree loses a branch, and its `impurities` there."""
        unpruned = copy.copy(self)
        unpruned.ccp_alpha = 0.0
        path = unpruned._fit(X, RowArguments(y, sample_weight))._state.core.inspect("pruning_path")
        return Bunch(ccp_alphas=path["ccp_alphas"], impurities=path["impurities"])

    def get_depth(self) -> int:
        """The most splits on the way to a leaf."""
        return self.tree_.max_depth

    def get_n_leaves(self) -> int:
        """The number of leaves."""
        return self.tree_.n_leaves

    @property
    def tree_(self) -> Nodes:
        """The nodes, as scikit-learn's parallel arrays."""
        return self._state.nodes

    @property
    def max_features_(self) -> int:
        """`max_features` as a number of columns."""
        return self._state.max_features

    def _core_parameters(self, training: Examples) -> dict[str, Any]:
        return super()._core_parameters(training) | {
            "splitter": self.splitter,
            "has_class_weights": self.class_weight is not None or None,
        }


class DecisionTreeClassifier(Classifier, Tree):
    """An exact classification tree with the arguments of `sklearn.tree.DecisionTreeClassifier`.

    It also has `rules`, `plot`, `splits` and `save`, and its file loads as a `DecisionTree`.

    Example:
        >>> DecisionTreeClassifier().fit([[1], [2], [3]], [7, 7, 9]).predict([[2.8]]).tolist()
        [9]
    """

    __metadata_request__predict_proba: ClassVar = {"check_input": UNUSED}

    def __init__(
        self,
        *,
        criterion: str = "gini",
        splitter: str = "best",
        max_depth: int | None = None,
        min_samples_split: float = 2,
        min_samples_leaf: float = 1,
        min_weight_fraction_leaf: float = 0.0,
        max_features: float | str | None = None,
        random_state: int | np.random.RandomState | None = None,
        max_leaf_nodes: int | None = None,
        min_impurity_decrease: float = 0.0,
        class_weight: Mapping[Any, float] | str | None = None,
        ccp_alpha: float = 0.0,
        monotonic_cst: Any = None,
        categorical_features: Any = None,
    ) -> None:
        self._set_arguments(locals())

    def predict_proba(self, X: Any, check_input: bool = True) -> Any:
        """The probability of each class, with columns in the order of `classes_`."""
        return super().predict_proba(X)


class DecisionTreeRegressor(Regressor, Tree):
    """An exact regression tree with the arguments of `sklearn.tree.DecisionTreeRegressor`.

    It also has `rules`, `plot`, `splits` and `save`, and its file loads as a `DecisionTree`.

    Example:
        >>> DecisionTreeRegressor().fit([[1], [2], [3]], [7, 7, 9]).predict([[2.8]]).tolist()
        [9.0]
    """

    def __init__(
        self,
        *,
        criterion: str = "squared_error",
        splitter: str = "best",
        max_depth: int | None = None,
        min_samples_split: float = 2,
        min_samples_leaf: float = 1,
        min_weight_fraction_leaf: float = 0.0,
        max_features: float | str | None = None,
        random_state: int | np.random.RandomState | None = None,
        max_leaf_nodes: int | None = None,
        min_impurity_decrease: float = 0.0,
        ccp_alpha: float = 0.0,
        monotonic_cst: Any = None,
        categorical_features: Any = None,
    ) -> None:
        self._set_arguments(locals())


# scikit-learn's `export_text` and `plot_tree` check their argument with `isinstance`. Registering
# as a virtual subclass passes that check, and inherits no code.
sklearn.tree.DecisionTreeClassifier.register(DecisionTreeClassifier)
sklearn.tree.DecisionTreeRegressor.register(DecisionTreeRegressor)
