"""A random forest of exact trees."""

from collections.abc import Mapping, Sequence
from typing import Any, Literal

import numpy as np
from numpy.typing import ArrayLike, NDArray

from .._data.labels import read_plain_numbers
from ._foreign_names import naming_our_arguments
from ._intervals import IntervalModel


@naming_our_arguments
class RandomForest(IntervalModel):
    """A random forest, for classes, numbers or survival times.

    Tree number i depends only on the data, the parameters, the seed and i. Arguments that are not
    described here are those of `DecisionTree`.

    Args:
        ntrees: The number of trees.
        max_depth: The most splits on the way to a leaf. None is unlimited.
        mtry: How many columns each node draws. None is the square root of their number for classes
            and survival, and a third of it for numbers, but at least 3. A node that finds no split
            draws more.
        mode: "classification", "regression", or "auto", which takes a numeric y for regression.
            None takes text, categories, booleans and numbers that look like the codes of classes,
            and refuses any other y.
        bootstrap: Whether rows are drawn with replacement.
        max_samples: The rows drawn for each tree: a fraction up to 1, and else a count.
        oob_score: Whether to compute `oob_score_` and `oob_prediction_`, which `oob_survival`
            needs too.
        oob_importance: Whether to compute `importance("permutation")`.
        keep_targets: Whether to store what `predict_quantiles` needs: each training row's target,
            and its leaf in each tree.
        warm_start: Whether `fit` keeps the existing trees, and adds more until there are `ntrees`.
            With `seed=None` it keeps their seed too.
        intervals: Whether to calibrate `predict_interval`.

    Example:
        >>> forest = RandomForest(ntrees=20).fit([[1], [2], [8], [9]], ["a", "a", "b", "b"])
        >>> forest.predict([[0], [10]]).tolist()
        ['a', 'b']
    """

    _type = "RandomForest"

    def __init__(
        self,
        ntrees: int = 50,
        max_depth: int | None = 6,
        mtry: float | None = None,
        mode: str | None = None,
        *,
        criterion: str | None = None,
        min_samples_split: int = 2,
        min_samples_leaf: int = 1,
        min_impurity_decrease: float = 0,
        max_leaf_nodes: int | None = None,
        ccp_alpha: float = 0,
        quantile: float | None = None,
        class_weight: Mapping[Any, float] | Sequence[float] | Literal["balanced"] | None = None,
        monotonic_cst: Mapping[str, int] | Sequence[int] | None = None,
        threshold: str = "midpoint",
        seed: int | None = 42,
        n_jobs: int | None = None,
        min_weight_fraction_leaf: float = 0,
        splitter: str = "best",
        bootstrap: bool = True,
        max_samples: float | None = None,
        oob_score: bool = False,
        oob_importance: bool = False,
        keep_targets: bool = False,
        warm_start: bool = False,
        intervals: bool = False,
        derive: bool | Literal["auto"] = "auto",
        cost: ArrayLike | None = None,
    ) -> None:
        self.ntrees = ntrees
        self.max_depth = max_depth
        self.mtry = mtry
        self.mode = mode
        self.criterion = criterion
        self.min_samples_split = min_samples_split
        self.min_samples_leaf = min_samples_leaf
        self.min_impurity_decrease = min_impurity_decrease
        self.max_leaf_nodes = max_leaf_nodes
        self.ccp_alpha = ccp_alpha
        self.quantile = quantile
        self.class_weight = class_weight
        self.monotonic_cst = monotonic_cst
        self.threshold = threshold
        self.seed = seed
        self.n_jobs = n_jobs
        self.min_weight_fraction_leaf = min_weight_fraction_leaf
        self.splitter = splitter
        self.bootstrap = bootstrap
        self.max_samples = max_samples
        self.oob_score = oob_score
        self.oob_importance = oob_importance
        self.keep_targets = keep_targets
        self.warm_start = warm_start
        self.intervals = intervals
        self.derive = derive
        self.cost = cost

    def predict_quantiles(self, X: Any, quantiles: float | Sequence[float]) -> NDArray[np.float64]:
        """Quantiles of y for each row, with a column for each. Needs `keep_targets=True`.

        They are calibrated on the out-of-bag rows, if the trees leave any out.
        """
        return self._state.query("quantiles", X, self.n_jobs, quantiles=quantiles)

    def oob_survival(self, X: Any, times: Any) -> NDArray[np.float64]:
        """As `predict_survival` for the training rows, from the trees that did not see each.

        X must be the training table, in its order. A row that every tree drew, or that had no
        weight, has NaN. Needs `oob_score=True`.
        """
        times = read_plain_numbers(times, "times")
        return self._state.query("oob_survival", X, self.n_jobs, times=times)

    @property
    def oob_score_(self) -> float:
        """The out-of-bag `score`, weighted by the sample and class weights.

        Needs `oob_score=True`.
        """
        return float(self._out_of_bag("score")[0])

    @property
    def oob_prediction_(self) -> Any:
        """Each training row's number or class probabilities, from the trees that did not see it.

        A row that every tree drew has NaN. Needs `oob_score=True`. Several outputs are shaped as
        `predict_proba` or `predict` gives them.
        """
        state = self._state
        return state.by_target(state.by_row(self._out_of_bag("prediction")))

    def _out_of_bag(self, name: str) -> NDArray[np.float64]:
        results = self._state.results("oob")
        if name not in results:
            raise AttributeError(f"oob_{name}_ needs a forest that was fitted with oob_score=True")
        return np.asarray(results[name])
