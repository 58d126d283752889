"""The panel of one term: steps, dots or a heat map."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.colors import Colormap
from matplotlib.text import Text
from matplotlib.ticker import MaxNLocator

from ._axes import plain, plain_labels
from ._style import Style
from ._term_axis import TermAxis

_ROWS_GREY, _EMPTY_GREY = "0.8", "0.7"
_MISSING = "missing"
_MOST_UPRIGHT_CHARACTERS = 20


@dataclass(frozen=True)
class Scale:
    """What the panels share. Heat maps run from -`reach` to `reach`."""

    title: str
    low: float
    high: float
    reach: float
    colour: str
    colours: Colormap
    style: Style

    def ticks(self) -> list[float]:
        ticks = MaxNLocator(5, steps=[1, 2, 5, 10]).tick_values(self.low, self.high)
        return [tick for tick in ticks if self.low <= tick <= self.high]


def _mark(ax: Axes, side: int, axis: TermAxis) -> None:
    """Labels the lower (0) or the left (1) side."""
    ticks, labels = list(axis.ticks), axis.labels
    if axis.beyond:
        ticks, labels = [*ticks, np.mean(axis.beyond)], [*labels, _MISSING]
    is_turned = side == 0 and not axis.is_steps and len("".join(labels)) > _MOST_UPRIGHT_CHARACTERS
    (ax.xaxis, ax.yaxis)[side].set_ticks(ticks, plain_labels(labels), rotation=90 * is_turned)


def thin_labels(ax: Axes) -> None:
    """Once the figure is laid out, drops the labels that would overlap. The last one stays."""
    for axis, gap in ((ax.xaxis, 0.03 * ax.figure.dpi), (ax.yaxis, -0.015 * ax.figure.dpi)):
        kept: list[Text] = []
        for label in [*axis.get_ticklabels(), *axis.get_ticklabels(minor=True)][::-1]:
            box = label.get_window_extent().padded(gap)
            if kept and box.overlaps(kept[-1].get_window_extent()):
                label.set_visible(False)
            else:
                kept.append(label)


def draw_steps(ax: Axes, cells: pd.DataFrame, axis: TermAxis, scale: Scale) -> None:
    """A step line in a band, over a histogram of the rows."""
    shown = cells.iloc[axis.member.argmax(0)]
    value, spread = shown["contribution"].to_numpy(), shown["spread"].fillna(0).to_numpy()
    rows, edges, count = axis.rows(cells["rows"].to_numpy()), axis.edges, len(axis.edges) - 1
    ax.axhline(0, color="0.6", lw=0.6)
    if spread.any():
        low, high = (value - spread)[:count], (value + spread)[:count]
        ax.stairs(high, edges, baseline=low, fill=True, color=scale.colour, alpha=0.25, lw=0)
    ax.stairs(value[:count], edges, baseline=None, color=scale.colour, lw=1.5)
    # Narrow intervals share a bar, since one of them alone would dwarf the rest.
    kept = np.unique(np.round(edges * 25), return_index=True)[1]
    kept[-1] = count
    starts, widths = edges[kept[:-1]], np.diff(edges[kept])
    counts = np.diff(np.r_[0, rows.cumsum()][kept])
    if axis.beyond:
        ax.errorbar(np.mean(axis.beyond), value[-1], spread[-1], fmt="o", ms=4, color=scale.colour)
        starts, widths = np.r_[starts, axis.beyond[0]], np.r_[widths, np.diff(axis.beyond)]
        counts = np.r_[counts, rows[-1]]
    strip, density = 0.18 * (scale.high - scale.low), counts / widths
    floor = scale.low - strip
    ax.bar(
        starts, 0.9 * strip * density / density.max(), widths, floor, align="edge", color=_ROWS_GREY
    )
    ax.set_yticks(scale.ticks())
    ax.set_yticks([floor + strip / 3], ["rows"], minor=True, color="0.4", size=scale.style.points)
    ax.tick_params(which="minor", length=0)
    ax.set(xlim=(0, (axis.beyond or (1, 1))[1]), ylim=(floor, scale.high))
    ax.set(xlabel=plain(axis.title), ylabel=scale.title)
    _mark(ax, 0, axis)


def draw_dots(ax: Axes, cells: pd.DataFrame, axis: TermAxis, scale: Scale) -> None:
    """A dot with whiskers for each cell, and its rows. Of too many, those that matter most."""
    labels = [*axis.labels, _MISSING][: axis.member.shape[1]]
    owners = axis.member.argmax(0)
    if axis.beyond and owners[-1] in owners[:-1]:
        labels[list(owners).index(owners[-1])] += f", {_MISSING}"
        labels, owners = labels[:-1], owners[:-1]
    shown = cells.iloc[owners].assign(label=labels).reset_index(drop=True)
    ems = ax.bbox.height / ax.figure.dpi * 72 / scale.style.points
    most, title = max(3, int(ems / 1.15)), plain(axis.title)
    if len(shown) > most:
        title += f"\n({most} of {len(shown)} groups)"
        effect = shown["contribution"].abs() * shown["rows"]
        shown = shown.loc[effect.nlargest(most).index].sort_index()
    if axis.kind in ("category", "text"):
        shown = shown.sort_values("contribution", ascending=False, kind="stable")
    places, rows = -np.arange(len(shown)), shown["rows"]
    ax.axvline(0, color="0.6", lw=0.6)
    ax.hlines(places, scale.low, scale.high, color="0.85", lw=0.6, linestyle=":")
    spread = shown["spread"].fillna(0)
    ax.errorbar(shown["contribution"], places, xerr=spread, fmt="o", ms=4, color=scale.colour)
    strip = 0.3 * (scale.high - scale.low)
    wall = scale.high + strip
    ax.barh(places, -0.9 * strip * rows / rows.max(), 0.7, wall, color=_ROWS_GREY)
    for place, count in zip(places.tolist(), rows, strict=True):
        ax.text(wall, place, f"{count:,}", ha="right", va="center", size=0.85 * scale.style.points)
    ax.set_yticks(places, plain_labels(shown["label"]))
    ax.set_xticks([tick for tick in scale.ticks() if tick < scale.high - strip / 4])
    ax.set_xticks([wall - strip / 3], ["rows"], minor=True, color="0.4", size=scale.style.points)
    ax.tick_params(which="minor", length=0, pad=7)
    ax.set(xlim=(scale.low, wall), ylim=(0.4 - len(shown), 0.6), xlabel=scale.title, ylabel=title)


def draw_pair(ax: Axes, cells: pd.DataFrame, x: TermAxis, y: TermAxis, scale: Scale) -> None:
    """A heat map, which is grey where a cell has no rows."""
    if y.is_steps and not x.is_steps:
        x, y = y, x
    value = cells["contribution"].where(cells["rows"] > 0).to_numpy()
    table = np.full((y.member.shape[1], x.member.shape[1]), np.nan)
    for cell, each in enumerate(value):
        table[np.ix_(y.member[cell], x.member[cell])] = each
    edges = [np.r_[axis.edges, axis.beyond or ()] for axis in (x, y)]
    for along, axis in enumerate((y, x)):
        if axis.beyond:
            table = np.insert(table, -1, np.nan, along)
    colours = scale.colours.with_extremes(bad=_EMPTY_GREY)
    mesh = ax.pcolormesh(*edges, table, cmap=colours, vmin=-scale.reach, vmax=scale.reach)
    for axis, span in ((x, ax.axvspan), (y, ax.axhspan)):
        if axis.beyond and axis.is_steps:
            span(1, axis.beyond[0], color="white", lw=0)
    ends = "both" if np.nanmax(np.abs(value)) > scale.reach else "neither"
    beside = ax.inset_axes((1.03, 0, 0.05, 1))
    bar = ax.figure.colorbar(mesh, cax=beside, label=scale.title, extend=ends)
    scale.style.set_size(bar.ax)
    _mark(ax, 0, x)
    _mark(ax, 1, y)
    if not y.is_steps:
        ax.invert_yaxis()
    ax.set(xlabel=plain(x.title), ylabel=plain(y.title))
