"""A model that can be shown whole: a sum of small tables."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, Any, Literal

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray

from .._data.spelling import label_texts
from ._foreign_names import naming_our_arguments
from ._outcomes import OutcomeModel, offset_argument
from ._splits import terms_frame

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure


@naming_our_arguments
class AdditiveBoosting(OutcomeModel):
    """A sum of one function for each column, and of a few functions of two columns.

    `terms()` is the whole model: a row's raw score is the sum of the contributions that it matches.
    The fit cross-validates itself, and stops when the held-out loss does. Arguments that are not
    described here are those of `DecisionTree`.

    Args:
        pairs: The most functions of two columns. "auto" takes those that stand out from chance. A
            column with a monotonic constraint is in no pair.
        loss: "squared_error" (the default), "absolute_error", "huber", "quantile", "poisson",
            "gamma" or "tweedie" for numbers, "log_loss" for classes, and "cox" for survival.
        tweedie_power: The power of the Tweedie loss.
        learning_rate: The share of its step that the term of highest gain takes in a round.
        max_bins: The most intervals of a numeric column.
        derive: Whether the calendar parts of dates and the words of text get terms too. "auto"
            gives them none.

    Example:
        >>> X = [[dose] for dose in range(100)]
        >>> model = AdditiveBoosting().fit(X, ["ill" if dose > 60 else "well" for [dose] in X])
        >>> model.predict([[20], [80]]).tolist()
        ['well', 'ill']
    """

    _type = "AdditiveBoosting"

    def __init__(
        self,
        pairs: int | Literal["auto"] = "auto",
        *,
        mode: str = "auto",
        loss: str | None = None,
        quantile: float | Sequence[float] | None = None,
        tweedie_power: float = 1.5,
        monotonic_cst: Mapping[str, int] | Sequence[int] | None = None,
        class_weight: Mapping[Any, float] | Sequence[float] | Literal["balanced"] | None = None,
        cost: ArrayLike | None = None,
        learning_rate: float = 0.3,
        max_bins: int = 255,
        derive: bool | Literal["auto"] = "auto",
        seed: int | None = 42,
        n_jobs: int | None = None,
    ) -> None:
        self.pairs = pairs
        self.mode = mode
        self.loss = loss
        self.quantile = quantile
        self.tweedie_power = tweedie_power
        self.monotonic_cst = monotonic_cst
        self.class_weight = class_weight
        self.cost = cost
        self.learning_rate = learning_rate
        self.max_bins = max_bins
        self.derive = derive
        self.seed = seed
        self.n_jobs = n_jobs

    def predict_proba(self, X: Any, *, offset: Any = None) -> NDArray[np.float64]:
        """The probability of each class, with columns in the order of `classes_`."""
        return self._state.query("probability", X, self.n_jobs, **offset_argument(X, offset))

    def predict_raw(self, X: Any, *, offset: Any = None) -> NDArray[np.float64]:
        """The sum of each row's terms, plus any offset, on the scale of a booster's raw scores."""
        scores = self._state.query("raw", X, self.n_jobs, **offset_argument(X, offset))
        return scores[:, 0] if scores.shape[1] == 1 else scores

    def terms(self) -> pd.DataFrame:
        """The whole model, with a row for the intercept and for each cell of each `term`.

        A cell takes the `values` of its `feature`: numbers above `lower` and up to `upper`, the
        `categories`, missing values if `missing`, and any other label if `unseen`. Dates and
        durations are in seconds. A pair's second feature has the same columns, ending in 2.
        `contribution` is what the cell adds to the raw score, `spread` its standard deviation over
        the folds, and `rows` its distinct training rows. Several scores have a column `output`.
        """
        return terms_frame(self._state)

    def plot_terms(
        self,
        terms: str | Sequence[str] | None = None,
        *,
        top: int = 12,
        output: Any = None,
        ax: "Axes | None" = None,
        colors: Any = None,
        font_size: float | None = None,
        labels: Any = None,
    ) -> "Figure":
        """Draws each term with its spread over the folds and its rows, and returns the figure.

        A number is a step line, categories are dots, and a pair is a heat map.

        Args:
            terms: Names from the column `term` of `terms()`, in the order to draw them.
            top: Without `terms`, how many to draw, by their mean absolute contribution.
            output: The class or quantile, where each has a score. By default it is the first.
            ax: The axes for a single term.
        """
        from ..plots.terms import plot_terms

        style = self._style(colors, font_size, labels)
        return plot_terms(self.terms(), self._state.core, terms, top, output, style, ax)

    def scorecard(
        self, points: float = 600, odds: float = 50, double: float = 20, *, good: Any = None
    ) -> "AdditiveBoosting":
        """For two classes, a new model of whole points for a few intervals of each column.

        Its `predict` and its exports give the points. Printing it shows the card, and what the
        intervals and the rounding cost on held-out rows. It leaves out the pairs.

        Args:
            points: The score at which the good class has those `odds`.
            odds: Of the good class against the other.
            double: How many more points double the odds.
            good: The class that high scores stand for. By default it is the commoner one, if the
                rows and the weights agree on that.
        """
        label = None if good is None else label_texts([good])
        core = self._state.core.scorecard(points=points, odds=odds, double=double, good=label)
        card = self._from_bytes(core.to_bytes())
        card._fitted = replace(card._fitted, read_options=self._state.read_options)
        card.n_jobs = self.n_jobs
        return card

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.target_tags.multi_output = False
        if tags.classifier_tags:
            tags.classifier_tags.multi_label = False
        return tags
