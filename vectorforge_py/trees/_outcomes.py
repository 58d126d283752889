"""The base class of the models that take offsets and survival times."""

from typing import TYPE_CHECKING, Any, Self

import numpy as np
from numpy.typing import NDArray

from .._data.alignment import check_row_order
from .._data.frames import pandas_frame
from .._data.labels import read_plain_numbers
from .._data.outcomes import RowArguments, read_offset
from .._data.spelling import label_texts
from .tree_model import TreeModel

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_MOST_PLOTTED_TIMES = 500


def offset_argument(X: Any, offset: Any) -> dict[str, Any]:
    """An offset as the core's queries take it. Leaving out None keeps one-row calls quick."""
    if offset is None:
        return {}
    check_row_order(X, {"offset": offset})
    return {"offset": read_offset(offset)}


class OutcomeModel(TreeModel):
    """A tree, a forest or a booster."""

    def fit(
        self,
        X: Any,
        y: Any,
        sample_weight: Any = None,
        *,
        offset: Any = None,
        groups: Any = None,
        time: Any = None,
    ) -> Self:
        """Fits the model. A fit that fails or is interrupted leaves the previous one.

        Args:
            X: The table to learn from.
            y: Numbers or labels of any type, in one column or several, or `Surv(time, event)`.
                None may be missing.
            sample_weight: A weight for each row. In a tree, whole weights count as repeated rows.
                In a forest, all rows of positive weight are equally likely to be drawn, and a
                drawn row keeps its weight.
            offset: The logarithm of each row's exposure. It needs criterion="poisson", which counts
                then get by default.
            groups: A label for each row, such as its patient, when the model is for new groups.
                Rows are then held out a whole group at a time. It may be the name of a column of
                X, which is then not a predictor, and which positions in constraints do not count.
            time: A time or a number for each row, when the model is for later rows. The rows that
                are held out are then later than those trained on. It may be the name of a column
                of X, which stays a predictor.
        """
        return self._fit(X, RowArguments(y, sample_weight, offset, groups, time))

    def predict(self, X: Any, *, offset: Any = None) -> Any:
        """For each row a number, a class in y's own type, or a risk, which is higher for sooner.

        A tie goes to the first class. Several outputs have y's shape, and are a data frame if y
        was. A model that was fitted with an `offset` needs one: for each row, or one for all.
        """
        return self._state.predict(X, self.n_jobs, **offset_argument(X, offset))

    def predict_survival(self, X: Any, times: Any, *, offset: Any = None) -> NDArray[np.float64]:
        """The probability that each row lasts beyond each of `times`, with a column for each."""
        times = read_plain_numbers(times, "times")
        return self._state.query(
            "survival", X, self.n_jobs, times=times, **offset_argument(X, offset)
        )

    def plot_survival(
        self,
        X: Any,
        times: Any = None,
        *,
        offset: Any = None,
        ax: "Axes | None" = None,
        colors: Any = None,
        font_size: float | None = None,
        labels: Any = None,
        time_unit: str | None = None,
    ) -> "Axes":
        """Draws each row's `predict_survival`, by default at the fit's event times.

        Up to 12 rows are named by the index of a pandas X, or else by position. Of more, a single
        tree draws one curve for each of up to 12 leaves, and otherwise the curves are coloured by
        their quarter of the risks. `labels` may also be a list or a Series with a label for each
        row, and rows with the same label share a colour. The last four arguments are otherwise as
        in `plot`. Needs the `plot` extra.
        """
        from ..plots.survival import plot_survival

        if times is None:
            events = np.append(0, self._state.core.inspect("event_times")["time"])
            times = events[np.linspace(0, len(events) - 1, _MOST_PLOTTED_TIMES).round().astype(int)]
        times = np.unique(read_plain_numbers(times, "times"))
        curves = self.predict_survival(X, times, offset=offset)
        if np.ndim(labels) == 1:
            labels = label_texts(labels)
        style = self._style(colors, font_size, labels)
        rows = range(len(curves)) if (frame := pandas_frame(X)) is None else frame.index
        legend = style.ask(
            "curve_legend",
            rows=label_texts(rows),
            risks=self.predict(X, offset=offset),
            leaves=self.apply(X) if self._type == "DecisionTree" else None,
            time_unit=time_unit,
        )
        return plot_survival(times, curves, legend, style, ax)

    def score(self, X: Any, y: Any, sample_weight: Any = None, *, offset: Any = None) -> float:
        """Accuracy for classes, R squared for numbers, and Harrell's concordance for survival.

        Several outputs give their mean R squared, or the share of rows with every class right.
        """
        state = self._state
        if state.facts["scorecard"][0]:
            raise ValueError("a scorecard predicts points; score the model that it was made from")
        if len(state.facts["quantiles"]):
            raise ValueError(
                "score needs one prediction for each row, but the model has several quantiles; "
                "use the pinball loss of each column of predict(X)"
            )
        self._check_row_order(X, y=y, sample_weight=sample_weight)
        predictions = self.predict(X) if offset is None else self.predict(X, offset=offset)
        return state.score(y, predictions, sample_weight)

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.target_tags.multi_output = True
        if tags.classifier_tags:
            tags.classifier_tags.multi_label = True
        return tags
