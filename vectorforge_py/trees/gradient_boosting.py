"""Gradient-boosted trees."""

from collections.abc import Collection, Mapping, Sequence
from typing import TYPE_CHECKING, Any, ClassVar, Literal, Self

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray

from .._data.grouping import column_values, read_groups
from .._data.outcomes import RowArguments
from .._data.table import open_table
from ..metrics.scores import score_numbers
from ._foreign_names import naming_our_arguments
from ._intervals import IntervalModel
from ._outcomes import offset_argument
from ._user_functions import Callback, Loss, Metric, is_least_at_y

if TYPE_CHECKING:
    from matplotlib.axes import Axes

Auto = Literal["auto"]


@naming_our_arguments
class GradientBoosting(IntervalModel):
    """Gradient boosting with Newton steps, for classes, numbers, survival times or rankings.

    With no arguments, the fit cross-validates a few settings, and averages the boosters that do
    best into one model. Printing it says what was chosen. It chooses each argument that is left at
    "auto", and keeps any that is given. Arguments that are not described here are those of
    `DecisionTree`.

    Args:
        ntrees: A number gives one plain booster of at most that many rounds. "auto" then means a
            depth of 6, a rate of 0.1, leaves of 20 rows (a quarter of under 80), no penalty, and
            all rows and columns. With more than two classes or several quantiles, a round grows a
            tree for each.
        learning_rate: The factor that shrinks each tree's leaf values.
        loss: "squared_error" (the default), "absolute_error", "huber", "quantile", "poisson",
            "gamma" or "tweedie" for numbers, "log_loss" for classes, "cox" for survival, and
            "lambdarank" to rank the rows of each of the `groups`. A function `f(y, raw)` must
            return the gradients and the hessians of all rows, and `predict` then gives `raw`.
        max_bins: The most bins of a numeric column, up to 255. None tries every threshold.
        l2_regularization: Added to a leaf's sum of hessians, which shrinks the leaf's value.
        max_samples: The rows that each round draws, without replacement: a fraction up to 1, and
            else a count.
        mtry: How many columns each node draws, or a float up to 1.0 for their share. None is all.
        quantile: The quantile to predict, or a list of them, whose predictions never cross. Giving
            it chooses loss="quantile", which otherwise predicts the median. With another loss it
            is an error.
        early_stopping_rounds: Stops after that many rounds without a lower validation loss, and
            keeps the rounds up to the best.
        validation_fraction: The share of rows that one booster holds out for early stopping, when
            `fit` is given no validation set.
        intervals: Whether to calibrate `predict_interval`.
        tweedie_power: For loss="tweedie", the power of the mean that the variance grows as, from 1
            (Poisson) to 2 (Gamma).
        metric: "auc", "average_precision" or "accuracy" for classes, "rmse" or "mae" for numbers,
            "ndcg" within `groups`, or a function `f(y, prediction)` that is lower for better ones.
            For classes it gets probabilities. Early stopping then watches it in place of the loss,
            and `history()` has it too.
        interaction_cst: Lists of columns, by name or by position. Each path of a tree keeps to one
            list, and the columns that none has make one more.
        warm_start: Whether `fit` keeps the existing rounds, and adds more until there are
            `ntrees`, on the same rows or on new ones.
        derive: Whether to also split on the calendar parts of dates and on the words of text, and
            in an automatic fit on pairs of columns. See `features()`. "auto" does if `ntrees` is.
        cost: As in `DecisionTree`. It changes only the class that `predict` gives.

    Example:
        >>> X, y = [[i] for i in range(100)], [0] * 50 + [10] * 50
        >>> GradientBoosting().fit(X, y).predict([[10], [90]]).round().astype(int).tolist()
        [0, 10]
    """

    _type = "GradientBoosting"
    # The groups that scikit-learn routes to a fit are queries only if `set_score_request` says so.
    __metadata_request__score: ClassVar = {"groups": False}

    def __init__(
        self,
        ntrees: int | Auto = "auto",
        max_depth: int | Auto | None = "auto",
        learning_rate: float | Auto = "auto",
        mode: str = "auto",
        *,
        loss: str | Loss | None = None,
        max_bins: int | None = 255,
        max_leaf_nodes: int | None = None,
        min_samples_leaf: int | Auto = "auto",
        l2_regularization: float | Auto = "auto",
        max_samples: float | Auto | None = "auto",
        mtry: float | Auto | None = "auto",
        quantile: float | Sequence[float] | None = None,
        class_weight: Mapping[Any, float] | Sequence[float] | Literal["balanced"] | None = None,
        monotonic_cst: Mapping[str, int] | Sequence[int] | None = None,
        early_stopping_rounds: int | None = None,
        validation_fraction: float = 0.1,
        seed: int | None = 42,
        n_jobs: int | None = None,
        intervals: bool = False,
        tweedie_power: float = 1.5,
        metric: str | Metric | None = None,
        interaction_cst: Sequence[Collection[str | int]] | None = None,
        warm_start: bool = False,
        derive: bool | Literal["auto"] = "auto",
        cost: ArrayLike | None = None,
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
        self.intervals = intervals
        self.tweedie_power = tweedie_power
        self.metric = metric
        self.interaction_cst = interaction_cst
        self.warm_start = warm_start
        self.derive = derive
        self.cost = cost

    def fit(
        self,
        X: Any,
        y: Any,
        sample_weight: Any = None,
        *,
        validation: Sequence[Any] | None = None,
        offset: Any = None,
        groups: Any = None,
        time: Any = None,
        callbacks: Sequence[Callback] | None = None,
    ) -> Self:
        """Fits the model. A fit that fails or is interrupted leaves the previous one.

        Args:
            X: The table to learn from.
            y: Numbers in one column or several, labels of any type, or `Surv(time, event)`. None
                may be missing.
            sample_weight: A weight for each row.
            validation: `(X, y)`, which `sample_weight`, `offset` and `groups` may follow, for
                `history()` and early stopping. An automatic fit makes its choices on these rows, in
                place of cross-validating. Its choices, early stopping and intervals leave out
                copies of training rows.
            offset: A known part of each row's `predict_raw`, such as the logarithm of an exposure.
                Counts then get the Poisson loss, and other numbers need their `loss` named.
            groups: A label for each row, such as its patient, when the model is for new groups.
                Rows are then held out a whole group at a time. It may be the name of a column of
                X, which is then not a predictor, and which positions in constraints do not count.
            time: A time or a number for each row, when the model is for later rows. The rows that
                are held out are then later than those trained on. It may be the name of a column
                of X, which stays a predictor.
            callbacks: Functions that are called with the latest row of `history()` after each
                round, as in `state.round` and `state.validation`. One that returns True stops the
                fit, which keeps the rounds so far.
        """
        rows = RowArguments(y, sample_weight, offset, groups, time)
        return self._fit(X, rows, validation, callbacks=callbacks)

    def predict(self, X: Any, *, ntrees: int | None = None, offset: Any = None) -> Any:
        """A number, class or relative risk for each row, from the first `ntrees` rounds or all.

        With several quantiles there is a column for each, in the order that they were given.
        Several outputs have y's shape. A model that was fitted with an `offset` needs one.
        """
        return self._state.predict(X, self.n_jobs, ntrees=ntrees, **offset_argument(X, offset))

    def predict_proba(
        self, X: Any, *, ntrees: int | None = None, offset: Any = None
    ) -> NDArray[np.float64]:
        """The probability of each class, with columns in the order of `classes_`."""
        return self._state.query(
            "probability", X, self.n_jobs, ntrees=ntrees, **offset_argument(X, offset)
        )

    def predict_raw(
        self, X: Any, *, ntrees: int | None = None, offset: Any = None
    ) -> NDArray[np.float64]:
        """The summed scores, which `explain` accounts for, plus any offset.

        For two classes they are the log-odds of the later one, in a Categorical y's declared order
        or else in sorted order. They are a column of scores for each of more `classes_`, the log of
        the prediction for the Poisson, Gamma, Tweedie and Cox losses, and else the predictions.
        """
        scores = self._state.query(
            "raw", X, self.n_jobs, ntrees=ntrees, **offset_argument(X, offset)
        )
        return scores[:, 0] if scores.shape[1] == 1 else scores

    def score(
        self, X: Any, y: Any, sample_weight: Any = None, *, offset: Any = None, groups: Any = None
    ) -> float:
        """Accuracy for classes, R squared for numbers, and Harrell's concordance for survival.

        If the loss or the metric ranks, it is the mean NDCG at 10 of the queries in `groups`. Any
        other model's score does not depend on them.
        """
        facts = self._state.facts
        if groups is None and facts["ranks"][0]:
            raise ValueError("the score of a ranking is NDCG, which needs groups")
        if groups is None or not facts["queries"][0]:
            score = super().score(X, y, sample_weight, offset=offset)
            if callable(self.loss) and not is_least_at_y(self.loss, y):
                raise ValueError(
                    "score is R squared, but your loss makes predict a score on another scale than "
                    "y's; measure it with a function of your own, as in scikit-learn's scoring"
                )
            return score
        self._check_row_order(X, y=y, sample_weight=sample_weight, groups=groups)
        queries = read_groups(column_values(open_table(X, accept_sparse=True), groups, "groups"))
        keys = (
            np.where(queries.values < 0, np.nan, queries.values)
            if len(queries.levels)
            else queries.values
        )
        predictions = self.predict(X, offset=offset)
        return score_numbers(
            "ndcg", (y, predictions), weights=sample_weight, groups=keys.astype(float)
        )

    def history(self) -> pd.DataFrame:
        """The mean `training` loss, and `validation` loss if any, after each `round` from 0.

        A `metric` adds columns such as `training_auc` and `validation_auc`.
        """
        return pd.DataFrame(self._state.results("history")).rename_axis("round").reset_index()

    def plot_history(
        self,
        ax: "Axes | None" = None,
        *,
        colors: Any = None,
        font_size: float | None = None,
        labels: Any = None,
    ) -> "Axes":
        """Draws the losses, with a line at the last round that is kept. Needs the `plot` extra."""
        from ..plots.charts import plot_history

        return plot_history(
            self.history(), self.ntrees_, self._style(colors, font_size, labels), ax
        )

    def _has_queries(self) -> bool:
        return self.loss == "lambdarank" or self.metric == "ndcg"

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        if tags.classifier_tags:
            tags.target_tags.multi_output = tags.classifier_tags.multi_label = False
        return tags

    @property
    def ntrees_(self) -> int:
        """The rounds that the model has, which the fit chose unless it ran all `ntrees`."""
        return self._state.rounds

    @property
    def chosen_params_(self) -> dict[str, float | None]:
        """What an automatic fit chose, as a flat dict for a log. A plain booster's is empty.

        It has `ntrees` in all, the number of `boosters` that are averaged, and the settings of
        each, such as `booster1_max_depth`.
        """
        chosen = {name: float(each[0]) for name, each in self._state.core.inspect("chosen").items()}
        is_count = ("ntrees", "boosters", "stumps", "max_depth", "min_samples_leaf", "mtry")
        return {
            name: None if value == np.inf else int(value) if name.endswith(is_count) else value
            for name, value in chosen.items()
        }
