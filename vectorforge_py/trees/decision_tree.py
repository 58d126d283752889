"""One CART tree."""

import copy
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, Any, Literal, Self

import pandas as pd
from numpy.typing import ArrayLike

from ._foreign_names import naming_our_arguments
from ._outcomes import OutcomeModel
from ._splits import surrogates_frame

if TYPE_CHECKING:
    from matplotlib.axes import Axes


@naming_our_arguments
class DecisionTree(OutcomeModel):
    """An exact CART tree, for classes, numbers or survival times.

    The same values and parameters give the same bytes in Python and in R, at any thread count and
    in any order of the rows.

    Args:
        max_depth: The most splits on the way to a leaf. None is unlimited, and 0 is a single leaf.
        mode: "classification", "regression", or "auto", which takes a numeric y for regression.
        criterion: "gini" (the default) or "entropy" for classes. "squared_error" (the default),
            "absolute_error", "quantile" or "poisson" for numbers. "log_rank" for survival.
            "lookahead" and "optimal" also take "misclassification".
        min_samples_split: The fewest rows in a node that is split.
        min_samples_leaf: The fewest rows in a leaf.
        min_impurity_decrease: The least that a split must lower the mean training loss by.
        max_leaf_nodes: The most leaves. The tree then grows best split first.
        ccp_alpha: The cost of a leaf in pruning. "cv_min" chooses the one with the least error in
            cross-validation, and "cv" the largest within one standard error of that.
        quantile: The quantile to predict. Giving it chooses criterion="quantile", which otherwise
            predicts the median. With another criterion it is an error.
        class_weight: "balanced", a weight by label, or a weight for each class: in a Categorical
            y's declared order, and else in sorted order.
        monotonic_cst: 1 (rising), -1 (falling) or 0, by column name or for each column. With two
            classes it constrains the probability of the later one in that order.
        threshold: "midpoint" between neighbouring values, or the "observed" value on the left.
        seed: For cross-validation folds, `mtry` and random cuts. None draws one from numpy.
        n_jobs: Threads. None or -1 is every core that the process may use.
        min_weight_fraction_leaf: The least share of all weight in a leaf.
        mtry: How many columns each node draws. None is all of them.
        splitter: "best", or "random" to try one random threshold for each numeric column.
            "lookahead" chooses each split by the subtree that it leads to. "optimal" finds the
            tree of least training loss within `max_depth`, `min_samples_leaf` and `ccp_alpha`, and
            suits a depth of up to 3 or 4.
        derive: Whether to also split on the calendar parts of dates and on the words of text. See
            `features()`. "auto" does not.
        surrogates: How many surrogate splits a node keeps, for rows that lack its column.
        cost: A matrix with a row for each actual class and a column for each predicted one: a data
            frame labelled by the classes, or else in the order of `class_weight`. `predict` gives
            the class of least expected cost, and pruning follows it.
        folds: The number of folds in cross-validated pruning.

    Example:
        >>> tree = DecisionTree(max_depth=1).fit([[1], [2], [3], [4]], ["a", "a", "b", "b"])
        >>> tree.predict([[1.5], [3.5]]).tolist()
        ['a', 'b']
    """

    _type = "DecisionTree"

    def __init__(
        self,
        max_depth: int | None = 5,
        *,
        mode: str = "auto",
        criterion: str | None = None,
        min_samples_split: int = 2,
        min_samples_leaf: int = 1,
        min_impurity_decrease: float = 0,
        max_leaf_nodes: int | None = None,
        ccp_alpha: float | Literal["cv", "cv_min"] = 0,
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
        surrogates: int = 0,
        cost: ArrayLike | None = None,
        folds: int = 10,
    ) -> None:
        self.max_depth = max_depth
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
        self.mtry = mtry
        self.splitter = splitter
        self.derive = derive
        self.surrogates = surrogates
        self.cost = cost
        self.folds = folds

    def surrogate_splits(self) -> pd.DataFrame:
        """The surrogate splits of each `node`, in the order in which a row tries them.

        Values up to the `threshold` go to the side `below`, and `categories` go left. `agreement`
        is the share of the weight that goes the same way as by the node's own split, and `adjusted`
        is how much of the way from the heavier side's share to 1 that is.
        """
        return surrogates_frame(self._state)

    def pruning_path(self) -> pd.DataFrame:
        """The subtrees that pruning the fully grown tree gives, one weakest link at a time.

        Each row has the alpha from which that subtree is best (`ccp_alphas`), its mean training
        loss (`impurities`) and its `leaves`.
        """
        return pd.DataFrame(self._state.core.inspect("pruning_path")).astype({"leaves": int})

    def prune(self, alpha: float) -> Self:
        """A new model: the one that a fit with `ccp_alpha=alpha` gives. This one is unchanged.

        A pruned tree keeps the nodes that it lost, so `alpha` may be lower than its own. An
        optimal tree is only pruned, whereas a fit would search again at that cost of a leaf.
        """
        state = self._state
        pruned = copy.copy(self)
        pruned._fitted = replace(state, core=state.core.prune(alpha=alpha))
        pruned.ccp_alpha = float(pruned._fitted.core.inspect("parameters")["ccp_alpha"][0])
        return pruned

    @property
    def cv_table_(self) -> pd.DataFrame:
        """After cross-validation, the path with each subtree's `error` and `standard_error`.

        The error is the mean `cost`, or without one half the Brier score summed over the classes.
        For survival it is 1 less the concordance, and else the tree's loss. `chosen` marks a row.
        """
        table = self._state.results("cv")
        if not table:
            raise AttributeError('cv_table_ needs a tree that was fitted with ccp_alpha="cv"')
        return pd.DataFrame(table).astype({"leaves": int, "chosen": bool})

    def plot_cv(
        self,
        *,
        ax: "Axes | None" = None,
        colors: Any = None,
        font_size: float | None = None,
        labels: Any = None,
    ) -> "Axes":
        """Draws `cv_table_`: the error by the number of leaves. Needs the `plot` extra."""
        from ..plots.charts import plot_cv

        return plot_cv(self.cv_table_, self._style(colors, font_size, labels), ax)
