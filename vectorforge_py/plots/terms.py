"""The terms of an additive model, in a grid of panels."""

import math
import textwrap
from numbers import Integral
from typing import Any

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.colors import LinearSegmentedColormap
from matplotlib.figure import Figure

from .. import _core
from .._data.spelling import label_texts
from ._axes import as_text, chart_axes
from ._style import Style
from ._term_axis import TermAxis
from ._term_panels import Scale, draw_dots, draw_pair, draw_steps, thin_labels

_DIVERGING = ("#0072b2", "#ffffff", "#d55e00")
_PANEL_EMS = np.array([30, 20])


def _listed(names: Any) -> str:
    return ", ".join([f'"{name}"' for name in names[:12]] + ["..."] * (len(names) > 12))


def _of_output(
    table: pd.DataFrame, core: _core.Model, output: Any, style: Style
) -> tuple[pd.DataFrame, str]:
    """The cells of one score, and what they add to."""
    names = list(core.inspect("outputs")["output"])
    [loss] = core.inspect("parameters").get("loss", [""])
    is_binary = loss == "log_loss" and "output" not in table
    names = names[1:] if is_binary else names
    name = names[0] if output is None else label_texts([output])[0]
    if name not in names:
        if len(names) == 1:
            raise ValueError("output picks one of several scores, but this model has one")
        raise ValueError(f"output must be one of {_listed(names)}, but is {output!r}")
    if "output" in table:
        table = table[table["output"] == table["output"].iloc[names.index(name)]]
    [shown] = style.names([name])
    if core.inspect("describe")["scorecard"][0]:
        return table, "points"
    if loss == "log_loss":
        return table, f"{'log-odds' if is_binary else 'score'} of {shown}"
    if loss in ("poisson", "gamma", "tweedie"):
        return table, "log of the mean"
    return table, f"quantile {shown}" if shown else "contribution"


def _chosen(table: pd.DataFrame, terms: Any, top: int) -> list[pd.DataFrame]:
    """The cells of each term that is named, or else of the `top` ones."""
    if isinstance(top, bool) or not isinstance(top, Integral) or top < 1:
        raise ValueError(f"top must be a whole number of at least 1, but is {top!r}")
    groups = table.dropna(subset="feature").groupby(["term", "feature"], sort=False)
    found = [cells for _, cells in groups]
    if not found:
        raise ValueError("this model has no terms to draw, only an intercept")
    if terms is None:
        return sorted(found, key=lambda cells: -cells["contribution"].abs() @ cells["rows"])[:top]
    by_name = {cells["term"].iloc[0]: cells for cells in found}
    names = [terms] if np.ndim(terms) == 0 else list(terms)
    if not names or any(name not in by_name for name in names):
        raise ValueError(f"terms must be some of {_listed(list(by_name))}, but is {terms!r}")
    return [by_name[name] for name in names]


def _reach(cells: pd.DataFrame) -> float:
    """Where the colours of heat maps end. A few extreme rows must not leave all others white."""
    if not cells["contribution"].any():
        return 1
    cells = cells.sort_values("contribution", key=abs)
    sizes, rows = cells["contribution"].abs().to_numpy(), cells["rows"].cumsum().to_numpy()
    return float(max(sizes[rows >= 0.99 * rows[-1]][0], sizes[-1] / 5))


def _scale(shown: list[pd.DataFrame], title: str, style: Style) -> Scale:
    cells = pd.concat(shown).query("rows > 0")
    is_pair, value = cells["feature2"].notna(), cells["contribution"]
    ends = np.r_[0, (value - cells["spread"].fillna(0))[~is_pair]]
    ends = np.r_[ends, (value + cells["spread"].fillna(0))[~is_pair]]
    margin = 0.05 * np.ptp(ends) or 1
    steps = style.scale() if style.has_colours else list(_DIVERGING)
    if len(steps) == 2:
        steps = [_DIVERGING[0] if steps[0] == "#ffffff" else steps[0], "#ffffff", steps[1]]
    return Scale(
        as_text(textwrap.fill(title, 26, max_lines=2, placeholder="...")),
        ends.min() - margin,
        ends.max() + margin,
        _reach(cells[is_pair]),
        style.colours()[0],
        LinearSegmentedColormap.from_list("", steps, 255),
        style,
    )


def _grid(count: int, lines: int, style: Style) -> list[Axes]:
    """The panels of a new figure. One alone is larger, and has room for that many lines."""
    across = 2 if count == 4 else min(count, 3)
    down = math.ceil(count / across)
    ems = _PANEL_EMS * (across, down) if count > 1 else (43, np.clip(1.6 * lines, 29, 65))
    figure = plt.figure(figsize=tuple(np.multiply(ems, style.points / 72)), layout="constrained")
    if count == 1:
        return [figure.add_subplot()]
    # In a figure of its own, a panel's long labels take no room from the others.
    places = figure.add_gridspec(down, across)
    return [figure.add_subfigure(places[k]).add_subplot() for k in range(count)]


def plot_terms(
    table: pd.DataFrame,
    core: _core.Model,
    terms: Any,
    top: int,
    output: Any,
    style: Style,
    ax: Axes | None,
) -> Figure:
    """Draws the chosen terms of `table`, which is the model's `terms()`."""
    labelled = core.inspect("terms", labels=style.labels)
    table = table.assign(values=labelled["values"], values2=labelled["values2"])
    table, title = _of_output(table, core, output, style)
    shown = _chosen(table, terms, top)
    if ax is not None and len(shown) > 1:
        raise ValueError(f"ax has room for one term, not {len(shown)}: name it in terms")
    features, schema = core.inspect("features"), core.inspect("schema")
    kinds = dict(zip(features["feature"], features["kind"], strict=True))
    kinds.update(zip(features["feature"], schema["columns.kind"], strict=False))
    scale = _scale(shown, title, style)
    lines = int(shown[0]["categories"].count() * shown[0]["feature2"].isna().all())
    panels = _grid(len(shown), lines, style) if ax is None else [ax]
    for panel, cells in zip(panels, shown, strict=True):
        chart_axes(panel, style)
        axis = TermAxis(cells, "", kinds, style)
        if cells["feature2"].notna().any():
            draw_pair(panel, cells, axis, TermAxis(cells, "2", kinds, style), scale)
        else:
            (draw_steps if axis.is_steps else draw_dots)(panel, cells, axis, scale)
    figure = panels[0].figure.figure
    figure.draw_without_rendering()
    for panel in panels:
        thin_labels(panel)
    return figure
