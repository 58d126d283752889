"""Reading a confusion matrix."""

from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
import pandas as pd

from .. import _core
from .._data.spelling import label_texts

if TYPE_CHECKING:
    from matplotlib.axes import Axes


class ConfusionStats(NamedTuple):
    """The accuracy, and each class's scores by its label."""

    accuracy: float
    precision: "pd.Series[float]"
    recall: "pd.Series[float]"
    f1: "pd.Series[float]"


def confusion_stats(cm: Any) -> ConfusionStats:
    """The scores of a `confusion_matrix`. A zero denominator gives 0."""
    table = pd.DataFrame(cm)
    counts = table.to_numpy()
    labels = table.columns if isinstance(table.index, pd.RangeIndex) else table.index
    stats = _core.confusion_stats(
        {
            "counts": counts.astype(np.float64) if counts.dtype.kind in "fiu" else None,
            "shape": counts.shape,
            "row_labels": label_texts(labels),
            "column_labels": label_texts(table.columns),
        }
    )
    scores = (
        pd.Series(stats[name], labels.rename(None), name=name)
        for name in ("precision", "recall", "f1")
    )
    return ConfusionStats(float(stats["accuracy"][0]), *scores)


def plot_confusion_matrix(cm: Any, normalize: bool = True, *, ax: "Axes | None" = None) -> "Axes":
    """Draws a heat map of a `confusion_matrix`, in `ax` or a new figure. Needs the `plot` extra.

    With `normalize`, each cell shows its share of its row, and otherwise its count.
    """
    import matplotlib.pyplot as plt

    labels = label_texts(confusion_stats(cm).recall.index)  # This also checks cm.
    values, size = pd.DataFrame(cm).to_numpy(np.float64), len(labels)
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
    style: dict[str, Any] = {"parse_math": False, "usetex": False, "size": min(10, 2 * points)}
    crowded = size * max(map(len, labels)) > 40
    ax.set_xticks(range(size), labels, rotation=90 if crowded else 0, **style)
    ax.set_yticks(range(size), labels, **style)
    ax.set(xlabel="Predicted", ylabel="Actual")
    return ax
