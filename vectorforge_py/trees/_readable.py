"""The methods that show what a tree model has learned."""

from functools import partial
from itertools import islice
from typing import TYPE_CHECKING, Any, Literal, overload

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from .._base.supervised import Supervised
from .._data.outcomes import read_offset, read_outcome
from .._data.spelling import by_label_text, label_texts
from .._data.table import open_table
from ._dependence import Dependence
from ._fitted import Fitted
from ._reasons import reasons_frame
from ._splits import splits_frame
from .explanation import Explanation, explain, explain_interactions

if TYPE_CHECKING:
    from matplotlib.axes import Axes

    from ..plots._style import Style


class Readable(Supervised):
    """Tables, rules and plots of a tree model.

    Every plot is drawn in `ax` or a new figure, returns its axes, and needs the `plot` extra. Each
    takes the `colors`, `font_size` and `labels` that `plot` describes.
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

        With the values of `features()` and any surrogate splits, it gives every prediction. A row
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
        self,
        *,
        max_depth: int | None = None,
        tree: int = 0,
        digits: int | None = None,
        labels: Any = None,
        time_unit: str | None = None,
    ) -> str:
        """One tree as text, with a line for each node down to `max_depth`. A star marks a leaf.

        `digits` rounds every number to that many significant digits, but never past one decimal.
        Without it, thresholds are given in full. `labels` and `time_unit` are as in `plot`.
        """
        answer = self._state.core.inspect(
            "rules",
            max_depth=max_depth,
            tree=tree,
            digits=digits,
            labels=by_label_text(labels),
            time_unit=time_unit,
        )
        return str(answer["text"][0])

    @overload
    def importance(
        self,
        kind: str = ...,
        X: Any = ...,
        y: Any = ...,
        *,
        sample_weight: Any = ...,
        offset: Any = ...,
        repeats: int = ...,
        seed: int = ...,
        standard_error: Literal[False] = ...,
    ) -> "pd.Series[float]": ...

    @overload
    def importance(
        self,
        kind: str = ...,
        X: Any = ...,
        y: Any = ...,
        *,
        sample_weight: Any = ...,
        offset: Any = ...,
        repeats: int = ...,
        seed: int = ...,
        standard_error: Literal[True],
    ) -> pd.DataFrame: ...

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
        standard_error: bool = False,
    ) -> "pd.Series[float] | pd.DataFrame":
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
            standard_error: Whether to give a frame of each permutation `importance` and its
                `standard_error`, as a mean of the shuffles or, out of bag, of the trees.
        """
        state = self._state
        if standard_error not in (True, False):
            raise ValueError(f"standard_error must be True or False, but is {standard_error!r}")
        if standard_error and kind != "permutation":
            raise ValueError('only importance("permutation") has a standard_error')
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
        if standard_error:
            return pd.DataFrame(found, index=state.columns)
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

    def explain(self, X: Any, *, background: Any = None) -> Explanation:
        """Exact SHAP values, which add up to the raw prediction.

        That is the number or the class probabilities of a tree or forest, and `predict_raw` of
        gradient boosting. An offset is taken to be 0. AdaBoost has none.

        Args:
            X: The rows to explain.
            background: A table of rows to compare them with, all of which are used. The values are
                then interventional, and the base value is its mean raw prediction. Without it
                they are path-dependent, and the base value is the mean in training.
        """
        return explain(self._state, X, self.n_jobs, background)

    def explain_interactions(self, X: Any) -> NDArray[np.float64]:
        """Exact path-dependent SHAP interaction values, as rows by columns by columns.

        There is a last axis of outputs wherever `explain` has one. Each row's matrix is symmetric,
        with half of a pair's interaction on each side and the main effects on the diagonal. Its
        rows add up to the values of `explain(X)`. A result of over 500 million numbers is refused.
        """
        return explain_interactions(self._state, X, self.n_jobs)

    def reasons(self, X: Any, top: int = 4, *, background: Any = None) -> pd.DataFrame:
        """The columns that raise each row's score most, with a line for each.

        A line has the `row`'s position in X, a `rank` from 1, the `column`, its `value` in X, and
        its SHAP value as `contribution`. A column that does not raise the score is never listed,
        so a row may have few lines or none. The lines keep the index of a pandas X. A scorecard
        lists the columns that lose most points instead.

        The score is that of the positive class of two, or of the predicted class of more. Several
        quantiles or columns of y each have their own lines. In all these cases `output` says which.

        Args:
            X: The rows to give reasons for.
            top: The most reasons for one score of one row.
            background: The rows to compare with, as in `explain`, such as approved applicants.
        """
        return reasons_frame(self._state, X, top, background, self.n_jobs)

    def plot(
        self,
        *,
        max_depth: int | Literal["auto"] | None = "auto",
        tree: int = 0,
        ax: "Axes | None" = None,
        digits: int | None = None,
        layout: Literal["auto", "sideways", "top_down", "indented"] = "auto",
        colors: Any = None,
        font_size: float | None = None,
        labels: Any = None,
        time_unit: str | None = None,
    ) -> "Axes":
        """Draws one tree.

        Args:
            max_depth: The deepest nodes to draw. "auto" is as deep as 32 leaves allow, up to 8.
            tree: Which tree of an ensemble, counting from 0.
            ax: The axes to fill. Without them, a new figure takes the drawing's size.
            digits: The significant digits of every number.
            layout: "sideways" has the root on the left, and "top_down" at the top. "indented" is an
                outline, for a narrow column. "auto" is sideways, and indents if room is short.
            colors: Colours in the order of the classes or curves, or some of them in a dict by
                name. A tree of numbers is shaded in one colour.
            font_size: The size of the text, in points. Without it, a tree's is the largest that
                fits. A tree that does not fit `ax` at that size is refused.
            labels: A dict of new names for columns, classes, categories ("column=category" for one
                column's) and the plot's own words, such as "all rows".
            time_unit: The unit of a survival model's times, such as "days".
        """
        from ..plots.tree import plot_tree

        ask = self._style(colors, font_size, labels).ask
        given = {"max_depth": max_depth, "tree": tree, "digits": digits, "time_unit": time_unit}
        return plot_tree(partial(ask, "diagram", layout=layout, **given), font_size, ax)

    def plot_importance(
        self,
        kind: str = "impurity",
        X: Any = None,
        y: Any = None,
        *,
        top: int = 20,
        ax: "Axes | None" = None,
        colors: Any = None,
        font_size: float | None = None,
        labels: Any = None,
        **options: Any,
    ) -> "Axes":
        """Draws `importance(kind, X, y, **options)` for the `top` columns.

        A permutation importance has a whisker of one standard error on each side.
        """
        from ..plots.charts import plot_importance

        style = self._style(colors, font_size, labels)
        options.setdefault("standard_error", kind == "permutation")
        return plot_importance(
            pd.DataFrame(self.importance(kind, X, y, **options)), kind, top, style, ax
        )

    def plot_dependence(
        self,
        X: Any,
        columns: Any,
        *,
        points: int | None = None,
        output: Any = None,
        ax: "Axes | None" = None,
        colors: Any = None,
        font_size: float | None = None,
        labels: Any = None,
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
        return plot_dependence(found.grid, means, stem, self._style(colors, font_size, labels), ax)

    def _style(self, colors: Any, font_size: float | None, labels: Any) -> "Style":
        from ..plots._style import Style

        return Style(self._state.core, colors, font_size, labels)

    def _dependence(self, X: Any, columns: Any, points: int | None) -> Dependence:
        return Dependence(
            self._state, open_table(X, accept_sparse=True), columns, points, self.n_jobs
        )
