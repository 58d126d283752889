"""Reading a confusion matrix."""

from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
import pandas as pd

from .._data.spelling import label_text
from .scores import class_scores

if TYPE_CHECKING:
    from matplotlib.axes import Axes


class ConfusionStats(NamedTuple):
    """The accuracy, and each class's scores by its label."""

    accuracy: float
    precision: "pd.Series[float]"
    recall: "pd.Series[float]"
    f1: "pd.Series[float]"


def _read_counts(cm: Any) -> pd.DataFrame:
    counts = pd.DataFrame(cm)
    values = counts.to_numpy()
    square = counts.shape[0] == counts.shape[1] and values.dtype.kind in "fiu"
    if not (square and np.isfinite(values).all() and (values >= 0).all() and values.any()):
        raise ValueError("cm must be a square matrix of counts, which are not all 0")
    if isinstance(counts.index, pd.RangeIndex):
        return counts.set_axis(counts.columns)
    if list(map(label_text, counts.index)) != list(map(label_text, counts.columns)):
        raise ValueError("cm must have the same classes in its rows as in its columns")
    return counts


def confusion_stats(cm: Any) -> ConfusionStats:
    """The scores of a `confusion_matrix`. A zero denominator gives 0."""
    counts = _read_counts(cm)
    values, labels = counts.to_numpy(), counts.index.rename(None)
    scores = class_scores(values.diagonal(), values.sum(axis=1), values.sum(axis=0))
    series = (pd.Series(score, labels, name=name) for name, score in scores.items())
    return ConfusionStats(float(values.trace() / values.sum()), *series)


def plot_confusion_matrix(cm: Any, normalize: bool = True, *, ax: "Axes | None" = None) -> "Axes":
    """Draws a heat map of a `confusion_matrix`, in `ax` or a new figure. Needs the `plot` extra.

    With `normalize`, each cell shows its share of its row, and otherwise its count.
    """
    import matplotlib.pyplot as plt

    counts = _read_counts(cm)
    values, size = counts.to_numpy(np.float64), len(counts)
    if normalize:
        totals = values.sum(axis=1, keepdims=True)
        values = values / np.where(totals > 0, totals, 1)
    if ax is None:
        ax = plt.subplots(layout="constrained")[1]
    top, points = 1 if normalize else values.max(), min(10, 100 / size)
    ax.imshow(values, cmap="Blues", vmin=0, vmax=top)
    for (row, column), value in np.ndenumerate(values):
        text = f"{value:.2f}" if normalize else f"{value:.15g}"
        colour = "white" if value > 0.55 * top else "black"
        ax.text(column, row, text, color=colour, size=points, ha="center", va="center")
    labels = [label_text(label) for label in counts.index]
    style: dict[str, Any] = {"parse_math": False, "usetex": False, "size": min(10, 2 * points)}
    crowded = size * max(map(len, labels)) > 40
    ax.set_xticks(range(size), labels, rotation=90 if crowded else 0, **style)
    ax.set_yticks(range(size), labels, **style)
    ax.set(xlabel="Predicted", ylabel="Actual")
    return ax
