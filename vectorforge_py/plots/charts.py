"""Charts of cross-validation, boosting's losses, importance and survival."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.ticker import LogLocator, MaxNLocator, NullLocator, StrMethodFormatter
from numpy.typing import NDArray

from ._axes import MOST_SERIES, add_legend, chart_axes, label_inches, plain_labels, series_style

_MOST_LINEAR_LEAVES = 30


def plot_cv(table: pd.DataFrame, palette: Sequence[str], ax: Axes | None) -> Axes:
    """Each subtree's cross-validated error, with a band of one standard error."""
    ax = chart_axes(ax)
    leaves, error, spread = table["leaves"], table["error"], table["standard_error"]
    is_long = leaves.max() > _MOST_LINEAR_LEAVES
    ax.fill_between(leaves, error - spread, error + spread, color=palette[0], alpha=0.2, lw=0)
    ax.plot(leaves, error, color=palette[0], marker="" if is_long else "o", markersize=3)
    chosen = table[table["chosen"]]
    count = chosen["leaves"].iloc[0]
    label = f"chosen: {count} {'leaf' if count == 1 else 'leaves'}"
    ax.plot(chosen["leaves"], chosen["error"], "D", color=palette[5], label=label)
    if is_long:
        ax.set_xscale("log")
        ax.xaxis.set(major_formatter=StrMethodFormatter("{x:.0f}"), minor_locator=NullLocator())
    steps = (1, 2, 5) if leaves.max() < 2000 else (1,)
    ax.xaxis.set_major_locator(LogLocator(subs=steps) if is_long else MaxNLocator(integer=True))
    ax.set(xlabel="leaves", ylabel="cross-validated error")
    ax.legend(frameon=False, loc="upper right")
    return ax


def plot_history(history: pd.DataFrame, kept: int, palette: Sequence[str], ax: Axes | None) -> Axes:
    """The losses by round, with a line at the last round that is kept."""
    ax = chart_axes(ax)
    for k, (name, losses) in enumerate(history.filter(["training", "validation"]).items()):
        ax.plot(history["round"], losses, label=name, **series_style(k, palette))
    ax.axvline(kept, color="0.6", linestyle=":")
    ax.set(xlabel="round", ylabel="mean loss")
    ax.legend(frameon=False, loc="upper center")
    return ax


def plot_importance(
    values: "pd.Series[float]", kind: str, top: int, palette: Sequence[str], ax: Axes | None
) -> Axes:
    """A bar for each of the `top` columns, with the most important at the top."""
    if top < 1:
        raise ValueError(f"top must be at least 1, but is {top}")
    shown = values.sort_values(ascending=False, kind="stable").iloc[:top]
    ax = chart_axes(ax, (5 + label_inches(shown.index), 1 + 0.25 * len(shown)))
    positions = -np.arange(len(shown))
    ax.barh(positions, shown, height=0.7, color=palette[0])
    ax.set_yticks(positions, plain_labels(shown.index))
    ax.tick_params(axis="y", length=0)
    ax.set_xlabel(
        "rise in loss when shuffled" if kind == "permutation" else "share of the loss removed"
    )
    return ax


def plot_survival(
    times: NDArray[np.float64],
    curves: NDArray[np.float64],
    labels: Sequence[Any],
    palette: Sequence[str],
    ax: Axes | None,
) -> Axes:
    """A step for each row of `curves`. Too many for a legend are drawn thin, in one colour."""
    ax = chart_axes(ax, (6 + label_inches(labels if len(curves) <= MOST_SERIES else ()), 4))
    if len(curves) > MOST_SERIES:
        ax.step(times, curves.T, where="post", color=palette[0], alpha=0.3, lw=0.6)
    else:
        lines = [
            ax.step(times, curve, where="post", **series_style(k, palette))[0]
            for k, curve in enumerate(curves)
        ]
        add_legend(ax, lines, labels)
    ax.set(xlabel="time", ylabel="probability of survival", ylim=(-0.02, 1.02))
    return ax
