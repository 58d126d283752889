"""The methods that show what a tree model has learned."""

from functools import partial
from itertools import islice
from typing import TYPE_CHECKING, Any, Literal

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from .._base.supervised import Supervised
from .._data.outcomes import read_offset, read_outcome
from .._data.spelling import label_texts
from .._data.table import open_table
from ._dependence import Dependence
from ._fitted import Fitted
from ._splits import splits_frame
from .explanation import Explanation, explain

if TYPE_CHECKING:
    from matplotlib.axes import Axes


class Readable(Supervised):
    """Tables, rules and plots of a tree model.

    Every plot is drawn in `ax` or a new figure, returns its axes, and needs the `plot` extra.
    """

    _fitted: Fitted
    n_jobs: int | None

    def features(self) -> pd.DataFrame:
        """What trees may split on: the columns of X, and then the features derived from them.

        Each row has the `feature`'s name, its `kind`, and a list of the `columns` that it reads.
        """
        table = self._state.core.inspect("features")
        sources = iter(table["columns"])
        columns = [list(islice(sources, int(count))) for count in table["count"]]
        return pd.DataFrame(
            {"feature": table["feature"], "kind": table["kind"], "columns": columns}
        )

    def splits(self, *, counts: bool = True) -> pd.DataFrame:
        """The model as a table, with a row for each node in preorder.

        With the values of `features()`, it is all that `predict` and `predict_proba` need. A row
        goes `left` when its `feature` is at most the `threshold`, or is in `categories`, and
        `right` when it is above it, or in `right_categories`. `missing` and `unseen` give the side
        of a missing value and of any other category. A node has `n` training rows, and predicts
        `value`. On a column of over 32 categories, the `unseen` side lists none, since it takes all
        the rest.

        Args:
            counts: Whether a tree of classes has a `count_<class>` for each, which is its weight.
        """
        return splits_frame(self._state, counts)

    def rules(
        self, *, max_depth: int | None = None, tree: int = 0, digits: int | None = None
    ) -> str:
        """One tree as text, with a line for each node down to `max_depth`. A star marks a leaf.

        `digits` rounds every number to that many significant digits, but never past one decimal.
        Without it, thresholds are given in full.
        """
        answer = self._state.core.inspect("rules", max_depth=max_depth, tree=tree, digits=digits)
        return str(answer["text"][0])

    def importance(
        self,
        kind: str = "impurity",
        X: Any = None,
        y: Any = None,
        *,
        sample_weight: Any = None,
        offset: Any = None,
        repeats: int = 5,
        seed: int = 42,
    ) -> "pd.Series[float]":
        """The importance of each column, by name.

        Args:
            kind: "impurity" is the column's share of the loss that splits removed. "permutation" is
                the rise in loss when the column is shuffled.
            X: The rows to shuffle, which are best held out from the fit. Without them, a forest
                that was fitted with `oob_importance=True` uses its out-of-bag rows.
            y: Their targets. The loss is a booster's own, and for other models misclassification
                or the criterion. For survival it is 1 less the concordance.
            sample_weight: A weight for each of those rows.
            offset: An offset for each, if the fit had one.
            repeats: How many shuffles of each column are averaged.
            seed: The seed of the shuffles.
        """
        state = self._state
        if all(given is None for given in (X, y, sample_weight, offset)):
            found = state.core.inspect("importance", kind=kind)
        elif kind != "permutation" or X is None or y is None:
            raise ValueError('importance on given rows is importance("permutation", X, y)')
        else:
            self._check_row_order(X, y=y, sample_weight=sample_weight, offset=offset)
            table = state.read(open_table(X, accept_sparse=True))
            rows = read_outcome(table, y, sample_weight, state.classifies)
            rows = rows._replace(offsets=read_offset(offset))
            found = state.core.permute_rows(rows, self.n_jobs, repeats=repeats, seed=seed)
        return pd.Series(found["importance"], index=state.columns, name="importance")

    @property
    def feature_importances_(self) -> NDArray[np.float64]:
        """`importance()` as an array."""
        return np.array(self.importance(), dtype=np.float64)

    def partial_dependence(
        self, X: Any, columns: Any, *, points: int | None = None
    ) -> pd.DataFrame:
        """The mean prediction for the rows of X, when some columns are set to each of their values.

        The result has those columns, and `prediction` or a `probability_<class>` for each class.
        An offset is taken to be 0. Each point costs up to one prediction of X.

        Args:
            X: The rows to average over.
            columns: One or two columns, by name or by position.
            points: The most values of a column: 50 for one, and 20 for two. They are quantiles of
                its values in X, or its commonest categories there.
        """
        return self._dependence(X, columns, points).frame()

    def explain(self, X: Any) -> Explanation:
        """Exact path-dependent SHAP values, which add up to the raw prediction.

        That is the number or the class probabilities of a tree or forest, and `predict_raw` of
        gradient boosting. AdaBoost has none.
        """
        return explain(self._state, X, self.n_jobs)

    def plot(
        self,
        *,
        max_depth: int | Literal["auto"] | None = "auto",
        tree: int = 0,
        ax: "Axes | None" = None,
        digits: int | None = None,
    ) -> "Axes":
        """Draws one tree down to `max_depth`. "auto" is as deep as 32 leaves allow, up to 8."""
        from ..plots.tree import plot_tree

        core = self._state.core
        return plot_tree(
            partial(core.inspect, "diagram", max_depth=max_depth, tree=tree, digits=digits), ax
        )

    def plot_importance(
        self,
        kind: str = "impurity",
        X: Any = None,
        y: Any = None,
        *,
        top: int = 20,
        ax: "Axes | None" = None,
        **options: Any,
    ) -> "Axes":
        """Draws `importance(kind, X, y, **options)` for the `top` columns."""
        from ..plots.charts import plot_importance

        values = self.importance(kind, X, y, **options)
        return plot_importance(values, kind, top, self._state.palette, ax)

    def plot_dependence(
        self,
        X: Any,
        columns: Any,
        *,
        points: int | None = None,
        output: Any = None,
        ax: "Axes | None" = None,
    ) -> "Axes":
        """Draws `partial_dependence`.

        `output` picks a class, a quantile or a column of y. Without it, one column shows them all,
        and of two classes the positive one.
        """
        from ..plots.dependence import plot_dependence

        state = self._state
        found = self._dependence(X, columns, points)
        means = found.shown(
            None if output is None else label_texts([output])[0], len(state.classes) == 2
        )
        stem = (
            "probability"
            if state.classifies
            else "risk"
            if state.facts["survival"][0]
            else "prediction"
        )
        return plot_dependence(found.grid, means, stem, state.palette, ax)

    def _dependence(self, X: Any, columns: Any, points: int | None) -> Dependence:
        return Dependence(
            self._state, open_table(X, accept_sparse=True), columns, points, self.n_jobs
        )
