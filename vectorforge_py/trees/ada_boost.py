"""AdaBoost."""

from collections.abc import Mapping, Sequence
from typing import Any, Literal, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from .._data.outcomes import RowArguments
from ._foreign_names import naming_our_arguments
from .tree_model import TreeModel


@naming_our_arguments
class AdaBoost(TreeModel):
    """SAMME for classes, and AdaBoost.R2 on weighted rows for numbers.

    A tree that makes no error, or that is no better than guessing, ends the fit. One that makes no
    error outweighs all the others. Arguments that are not described here are those of
    `DecisionTree`, and apply to each tree.

    Args:
        ntrees: The most trees.
        learning_rate: The factor that shrinks each tree's weight.
        loss: For numbers, how an error counts relative to the largest: "linear" (the default),
            "square" or "exponential".

    Example:
        >>> model = AdaBoost().fit([[1], [2], [3], [4], [5], [6]], list("aabbaa"))
        >>> model.predict([[1], [3.5], [6]]).tolist()
        ['a', 'b', 'a']
    """

    _type = "AdaBoost"

    def __init__(
        self,
        ntrees: int = 50,
        max_depth: int | None = 1,
        learning_rate: float = 1,
        mode: str = "auto",
        *,
        loss: str | None = None,
        criterion: str | None = None,
        min_samples_split: int = 2,
        min_samples_leaf: int = 1,
        min_impurity_decrease: float = 0,
        max_leaf_nodes: int | None = None,
        quantile: float | None = None,
        class_weight: Mapping[Any, float] | Sequence[float] | Literal["balanced"] | None = None,
        monotonic_cst: Mapping[str, int] | Sequence[int] | None = None,
        threshold: str = "midpoint",
        seed: int | None = 42,
        n_jobs: int | None = None,
        min_weight_fraction_leaf: float = 0,
        mtry: float | None = None,
        splitter: str = "best",
        derive: bool | Literal["auto"] = "auto",
        cost: ArrayLike | None = None,
    ) -> None:
        self.ntrees = ntrees
        self.max_depth = max_depth
        self.learning_rate = learning_rate
        self.mode = mode
        self.loss = loss
        self.criterion = criterion
        self.min_samples_split = min_samples_split
        self.min_samples_leaf = min_samples_leaf
        self.min_impurity_decrease = min_impurity_decrease
        self.max_leaf_nodes = max_leaf_nodes
        self.quantile = quantile
        self.class_weight = class_weight
        self.monotonic_cst = monotonic_cst
        self.threshold = threshold
        self.seed = seed
        self.n_jobs = n_jobs
        self.min_weight_fraction_leaf = min_weight_fraction_leaf
        self.mtry = mtry
        self.splitter = splitter
        self.derive = derive
        self.cost = cost

    def fit(
        self, X: Any, y: Any, sample_weight: Any = None, *, groups: Any = None, time: Any = None
    ) -> Self:
        """Fits the model. A fit that fails or is interrupted leaves the previous one.

        Args:
            X: The table to learn from.
            y: Numbers, or labels of any type. None may be missing.
            sample_weight: A weight for each row. Whole weights count as repeated rows.
            groups: A label for each row, such as its patient, when the model is for new groups.
                Rows are then held out a whole group at a time. It may be the name of a column of
                X, which is then not a predictor, and which positions in constraints do not count.
            time: A time or a number for each row, when the model is for later rows. The rows that
                are held out are then later than those trained on. It may be the name of a column
                of X, which stays a predictor.
        """
        return self._fit(X, RowArguments(y, sample_weight, groups=groups, time=time))

    def predict(self, X: Any, *, ntrees: int | None = None) -> NDArray[Any]:
        """The weighted vote or weighted median of the first `ntrees` trees, or of all."""
        predictions: NDArray[Any] = self._state.predict(X, self.n_jobs, ntrees=ntrees)
        return predictions

    def predict_proba(self, X: Any, *, ntrees: int | None = None) -> NDArray[np.float64]:
        """SAMME's probability of each class, with columns in the order of `classes_`."""
        return self._state.query("probability", X, self.n_jobs, ntrees=ntrees)

    @property
    def tree_weights_(self) -> NDArray[np.float64]:
        """Each tree's weight in the prediction."""
        return np.array(self._state.facts["tree_weights"])

    @property
    def tree_errors_(self) -> NDArray[np.float64]:
        """Each tree's weighted error, under the row weights that it was fitted with."""
        return np.asarray(self._state.results("history")["error"])
