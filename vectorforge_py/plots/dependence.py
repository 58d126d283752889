"""Charts of partial dependence."""

from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.colors import LinearSegmentedColormap
from matplotlib.dates import AutoDateLocator, ConciseDateFormatter

from .._data.spelling import label_texts
from ._axes import MOST_SERIES, as_text, chart_axes, label_inches, plain, plain_labels, series_style
from ._legend import add_legend
from ._style import Style

_MARKERS = "osD^v"
_MOST_UPRIGHT_CHARACTERS = 50


def _is_categorical(values: "pd.Series[Any]") -> bool:
    return isinstance(values.dtype, pd.CategoricalDtype)


def _shown(values: "pd.Series[Any]", style: Style) -> "pd.Series[Any]":
    """A column under the name that its axis has. Durations become numbers of a suitable unit."""
    [name] = style.names([str(values.name)])
    if values.dtype.kind != "m":
        return values.rename(name)
    seconds = values.dt.total_seconds()
    unit = style.ask("duration_unit", seconds=seconds.abs().max())
    return pd.Series(seconds / unit["seconds"][0], name=f"{name} ({unit['name'][0]})")


class _Axis:
    """A column of the grid: its `values`, their `places` and `labels`, and the axis' `title`."""

    def __init__(self, values: "pd.Series[Any]", style: Style) -> None:
        self.values = _shown(values, style)
        self.title = str(self.values.name)
        self.is_categorical = _is_categorical(values)
        self.places = values.cat.codes if self.is_categorical else self.values
        self.keys = self.labels = label_texts(self.values)
        if self.is_categorical:
            self.labels = style.categories(str(values.name), self.keys)


def _label_dates(axis: Any, values: "pd.Series[Any]") -> None:
    if values.dtype.kind == "M":
        axis.set_major_locator(locator := AutoDateLocator(maxticks=8))
        axis.set_major_formatter(ConciseDateFormatter(locator))


def _plot_series(
    x: _Axis,
    series: list[Any],
    legend: tuple[list[str], list[str], str],
    title: str,
    style: Style,
    ax: Axes | None,
) -> Axes:
    """A line for each series, or for categories a row of dots.

    `legend` has their colours, their labels and a title.
    """
    colours, labels, legend_title = legend
    handles = []
    count = len(x.labels)
    width = 5 + label_inches(labels if len(series) > 1 else ())
    if x.is_categorical:
        ax = chart_axes(ax, style, (width + label_inches(x.labels), max(2.5, 1 + 0.25 * count)))
        for k, means in enumerate(series):
            handles += ax.plot(means, -x.places, _MARKERS[k % len(_MARKERS)], color=colours[k])
        ax.set_yticks(-x.places, plain_labels(x.labels))
        ax.grid(axis="y", linestyle=":")
        ax.set(xlabel=title, ylabel=plain(x.title), ylim=(0.5 - count, 0.5))
    else:
        ax = chart_axes(ax, style, (width + 1, 4))
        marker = "o" if count <= 10 else ""
        for k, means in enumerate(series):
            handles += ax.plot(
                x.places, means, marker=marker, markersize=4, **series_style(k, colours)
            )
        ax.set(xlabel=plain(x.title), ylabel=title)
        _label_dates(ax.xaxis, x.values)
    if len(series) > 1:
        add_legend(ax, handles, labels, style, legend_title)
    return ax


def _plot_heat_map(
    x: _Axis, y: _Axis, means: Any, title: str, style: Style, ax: Axes | None
) -> Axes:
    """`means` has a row for each value of x."""
    scale = LinearSegmentedColormap.from_list("", style.scale()) if style.has_colours else "viridis"
    below, beside = (label_inches(each.labels) if each.is_categorical else 0 for each in (x, y))
    height = below + max(4.5, 1 + 0.22 * len(y.labels) * y.is_categorical)
    ax = chart_axes(ax, style, (6.5 + beside, height))
    cells = ax.pcolormesh(x.places, y.places, means.T, shading="nearest", cmap=scale)
    style.set_size(ax.figure.colorbar(cells, ax=ax, label=title).ax)
    ax.set(xlabel=plain(x.title), ylabel=plain(y.title))
    if x.is_categorical:
        labels = plain_labels(x.labels)
        ax.set_xticks(
            x.places, labels, rotation=90 * (len("".join(labels)) > _MOST_UPRIGHT_CHARACTERS)
        )
    if y.is_categorical:
        ax.set_yticks(y.places, plain_labels(y.labels))
        ax.invert_yaxis()
    _label_dates(ax.xaxis, x.values)
    _label_dates(ax.yaxis, y.values)
    return ax


def plot_dependence(
    grid: pd.DataFrame, means: dict[str, Any], stem: str, style: Style, ax: Axes | None
) -> Axes:
    """Draws the `means` of each output over a `grid` of one or two columns.

    With two columns there is one output. A second column of few values then has a line for each,
    and any other gives a heat map. `stem` says what the means are of, such as "probability".
    """
    outputs = style.names(means)
    title = as_text(style.words(f"mean {stem}")[0])
    if len(outputs) == 1 and outputs[0]:
        title += f" of {plain(outputs[0])}"
    x, *second = (_Axis(grid.iloc[:, c].drop_duplicates(), style) for c in range(grid.shape[1]))
    if not second:
        legend = (style.colours(means), outputs, "")
        return _plot_series(x, list(means.values()), legend, title, style, ax)
    [y], [values] = second, means.values()
    table = np.reshape(values, (len(x.labels), len(y.labels)))
    if x.is_categorical and not y.is_categorical:
        x, y, table = y, x, table.T
    if len(y.labels) > (MOST_SERIES // 2 if y.is_categorical else 3):
        return _plot_heat_map(x, y, table, title, style, ax)
    legend = (style.colours(y.keys), y.labels, y.title)
    return _plot_series(x, list(table.T), legend, title, style, ax)
