"""Charts of partial dependence."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.dates import AutoDateLocator, ConciseDateFormatter

from ._axes import (
    MOST_SERIES,
    add_legend,
    chart_axes,
    label_inches,
    plain,
    plain_labels,
    series_style,
)

_MARKERS = "osD^v"
_MOST_UPRIGHT_CHARACTERS = 50


def _is_categorical(values: "pd.Series[Any]") -> bool:
    return isinstance(values.dtype, pd.CategoricalDtype)


def _axis_values(values: "pd.Series[Any]") -> tuple[Any, str]:
    """A column as matplotlib takes it, and the title of its axis."""
    if _is_categorical(values):
        return values.cat.codes, plain(values.name)
    if values.dtype.kind == "m":
        return values.dt.total_seconds(), f"{plain(values.name)} (seconds)"
    return values, plain(values.name)


def _label_dates(axis: Any, values: "pd.Series[Any]") -> None:
    if values.dtype.kind == "M":
        axis.set_major_locator(locator := AutoDateLocator(maxticks=8))
        axis.set_major_formatter(ConciseDateFormatter(locator))


def _plot_series(
    x: "pd.Series[Any]",
    series: dict[Any, Any],
    titles: tuple[str, object],
    palette: Sequence[str],
    ax: Axes | None,
) -> Axes:
    """A line for each series, or for categories a row of dots. `titles` name axis and legend."""
    places, name = _axis_values(x)
    handles = []
    width = 5 + label_inches(series if len(series) > 1 else ())
    if _is_categorical(x):
        ax = chart_axes(ax, (width + label_inches(x), max(2.5, 1 + 0.25 * len(x))))
        for k, means in enumerate(series.values()):
            marker = _MARKERS[k % len(_MARKERS)]
            handles += ax.plot(means, -places, marker, color=palette[k % len(palette)])
        ax.set_yticks(-places, plain_labels(x))
        ax.grid(axis="y", linestyle=":")
        ax.set(xlabel=titles[0], ylabel=name, ylim=(0.5 - len(x), 0.5))
    else:
        ax = chart_axes(ax, (width + 1, 4))
        marker = "o" if len(x) <= 10 else ""
        for k, means in enumerate(series.values()):
            handles += ax.plot(
                places, means, marker=marker, markersize=4, **series_style(k, palette)
            )
        ax.set(xlabel=name, ylabel=titles[0])
        _label_dates(ax.xaxis, x)
    if len(series) > 1:
        add_legend(ax, handles, series, titles[1])
    return ax


def _plot_heat_map(
    x: "pd.Series[Any]", y: "pd.Series[Any]", means: Any, title: str, ax: Axes | None
) -> Axes:
    """`means` has a row for each value of x."""
    below, beside = (label_inches(each) if _is_categorical(each) else 0 for each in (x, y))
    ax = chart_axes(ax, (6.5 + beside, below + max(4.5, 1 + 0.22 * len(y) * _is_categorical(y))))
    (across, x_name), (down, y_name) = _axis_values(x), _axis_values(y)
    cells = ax.pcolormesh(across, down, means.T, shading="nearest", cmap="viridis")
    ax.figure.colorbar(cells, ax=ax, label=title)
    ax.set(xlabel=x_name, ylabel=y_name)
    if _is_categorical(x):
        labels = plain_labels(x)
        ax.set_xticks(
            across, labels, rotation=90 * (len("".join(labels)) > _MOST_UPRIGHT_CHARACTERS)
        )
    if _is_categorical(y):
        ax.set_yticks(down, plain_labels(y))
        ax.invert_yaxis()
    _label_dates(ax.xaxis, x)
    _label_dates(ax.yaxis, y)
    return ax


def plot_dependence(
    grid: pd.DataFrame, means: dict[str, Any], stem: str, palette: Sequence[str], ax: Axes | None
) -> Axes:
    """Draws the `means` of each output over a `grid` of one or two columns.

    With two columns there is one output. A second column of few values then has a line for each,
    and any other gives a heat map. `stem` says what the means are of, such as "probability".
    """
    (output, values), *others = means.items()
    title = f"mean {stem}" + (f" of {plain(output)}" if output and not others else "")
    if grid.shape[1] == 1:
        return _plot_series(grid.iloc[:, 0], means, (title, ""), palette, ax)
    x, y = (grid.iloc[:, c].drop_duplicates() for c in range(2))
    table = np.reshape(values, (len(x), len(y)))
    if _is_categorical(x) and not _is_categorical(y):
        x, y, table = y, x, table.T
    if len(y) > (MOST_SERIES // 2 if _is_categorical(y) else 3):
        return _plot_heat_map(x, y, table, title, ax)
    return _plot_series(x, dict(zip(y, table.T, strict=True)), (title, y.name), palette, ax)
