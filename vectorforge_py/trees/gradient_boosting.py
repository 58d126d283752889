"""Gradient-boosted trees."""

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any, Literal, Self

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from .tree_model import TreeModel

if TYPE_CHECKING:
    from matplotlib.axes import Axes


class GradientBoosting(TreeModel):
    """Gradient boosting with Newton steps, for classes or for numbers.

    Arguments that are not described here are those of `DecisionTree`.

    Args:
        ntrees: The most rounds. With more than two classes, a round grows a tree for each.
        learning_rate: The factor that shrinks each tree's leaf values.
        loss: "squared_error" (the default), "absolute_error", "huber", "quantile" or "poisson" for
            numbers, and "log_loss" for classes.
        max_bins: The most bins of a numeric column, up to 255. None tries every threshold.
        l2_regularization: Added to a leaf's sum of hessians, which shrinks the leaf's value.
        max_samples: The rows that each round draws, without replacement: a fraction up to 1, and
            else a count.
        mtry: How many columns each node draws. None is all of them.
        quantile: The quantile to predict. Giving it chooses loss="quantile", which otherwise
            predicts the median. With another loss it is an error.
        early_stopping_rounds: Stops after that many rounds without a lower validation loss, and
            keeps the rounds up to the best.
        validation_fraction: The share of rows that early stopping holds out, when `fit` is given
            no validation set.

    Example:
        >>> X, y = [[i] for i in range(100)], [0] * 50 + [10] * 50
        >>> GradientBoosting().fit(X, y).predict([[10], [90]]).round(2).tolist()
        [0.0, 10.0]
    """

    _type = "GradientBoosting"

    def __init__(
        self,
        ntrees: int = 100,
        max_depth: int | None = 6,
        learning_rate: float = 0.1,
        mode: str = "auto",
        *,
        loss: str | None = None,
        max_bins: int | None = 255,
        max_leaf_nodes: int | None = None,
        min_samples_leaf: int = 20,
        l2_regularization: float = 0,
        max_samples: float | None = None,
        mtry: int | None = None,
        quantile: float | None = None,
        class_weight: Mapping[Any, float] | Sequence[float] | Literal["balanced"] | None = None,
        monotonic_cst: Mapping[str, int] | Sequence[int] | None = None,
        early_stopping_rounds: int | None = None,
        validation_fraction: float = 0.1,
        seed: int | None = 42,
        n_jobs: int | None = None,
    ) -> None:
        self.ntrees = ntrees
        self.max_depth = max_depth
        self.learning_rate = learning_rate
        self.mode = mode
        self.loss = loss
        self.max_bins = max_bins
        self.max_leaf_nodes = max_leaf_nodes
        self.min_samples_leaf = min_samples_leaf
        self.l2_regularization = l2_regularization
        self.max_samples = max_samples
        self.mtry = mtry
        self.quantile = quantile
        self.class_weight = class_weight
        self.monotonic_cst = monotonic_cst
        self.early_stopping_rounds = early_stopping_rounds
        self.validation_fraction = validation_fraction
        self.seed = seed
        self.n_jobs = n_jobs

    def fit(
        self, X: Any, y: Any, sample_weight: Any = None, *, validation: Sequence[Any] | None = None
    ) -> Self:
        """Fits the model. A fit that fails or is interrupted leaves the previous one.

        Args:
            X: The table to learn from.
            y: Numbers, or labels of any type. None may be missing.
            sample_weight: A weight for each row.
            validation: `(X, y)` or `(X, y, sample_weight)`, for `history()` and early stopping.
        """
        return self._fit(X, y, sample_weight, validation)

    def predict(self, X: Any, *, ntrees: int | None = None) -> NDArray[Any]:
        """A number or a class for each row, from the first `ntrees` rounds or from all."""
        return self._state.predict(X, self.n_jobs, ntrees=ntrees)

    def predict_proba(self, X: Any, *, ntrees: int | None = None) -> NDArray[np.float64]:
        """The probability of each class, with columns in the order of `classes_`."""
        return self._state.query("probability", X, self.n_jobs, ntrees=ntrees)

    def predict_raw(self, X: Any, *, ntrees: int | None = None) -> NDArray[np.float64]:
        """The summed scores, which `explain` accounts for.

        For two classes they are the log-odds of the later one, in a Categorical y's declared order
        or else in sorted order. They are a column of scores for each of more `classes_`, the log of
        the rate for the Poisson loss, and else the predictions.
        """
        scores = self._state.query("raw", X, self.n_jobs, ntrees=ntrees)
        return scores[:, 0] if scores.shape[1] == 1 else scores

    def history(self) -> pd.DataFrame:
        """The mean `training` loss, and `validation` loss if any, after each `round` from 0."""
        return pd.DataFrame(self._state.results("history")).rename_axis("round").reset_index()

    def plot_history(self, ax: "Axes | None" = None) -> "Axes":
        """Draws `history()`, with a line at the last round that is kept. Needs the `plot` extra."""
        ax = self.history().plot(x="round", ylabel="mean loss", ax=ax)
        ax.axvline(self.ntrees_, color="0.6", linestyle=":")
        return ax

    @property
    def ntrees_(self) -> int:
        """The rounds that the model has, which early stopping can make fewer than `ntrees`."""
        return self._state.rounds
