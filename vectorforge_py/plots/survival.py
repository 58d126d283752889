"""The chart of survival curves."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes
from numpy.typing import NDArray

from ._axes import MOST_SERIES, as_text, chart_axes, label_inches, series_style
from ._legend import add_legend, is_long
from ._style import Style


def plot_survival(
    times: NDArray[np.float64],
    curves: NDArray[np.float64],
    legend: dict[str, Any],
    style: Style,
    ax: Axes | None,
) -> Axes:
    """A step for each curve that the core's `legend` picks. Many of them are drawn thin."""
    labels, entries = legend["label"], legend["entry"].astype(int)
    size = (6, 4 + 0.25 * len(labels)) if is_long(labels) else (6 + label_inches(labels), 4)
    ax = chart_axes(ax, style, size)
    thin = {"alpha": 0.4, "lw": 0.6, "linestyle": "solid"} if len(entries) > MOST_SERIES else {}
    handles = {}
    for row, entry in zip(legend["row"].astype(int), entries, strict=True):
        look: dict[str, Any] = series_style(entry, legend["colour"]) | thin
        handles[entry] = ax.step(times, curves[row], where="post", **look)[0]
    across, up = map(as_text, legend["axes"])
    ax.set(xlabel=across, ylabel=up, ylim=(-0.02, 1.02))
    add_legend(ax, [handles[entry] for entry in sorted(handles)], labels, style)
    return ax
