"""Charts of cross-validation, boosting's losses and importance."""

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.ticker import LogLocator, MaxNLocator, NullLocator, StrMethodFormatter

from ._axes import as_text, chart_axes, label_inches, plain_labels, series_style
from ._style import Style

_MOST_LINEAR_LEAVES = 30


def plot_cv(table: pd.DataFrame, style: Style, ax: Axes | None) -> Axes:
    """Each subtree's cross-validated error, with a band of one standard error."""
    across, up = map(as_text, style.words("leaves", "cross-validated error"))
    line = style.colours()[0]
    ax = chart_axes(ax, style)
    leaves, error, spread = table["leaves"], table["error"], table["standard_error"]
    is_long = leaves.max() > _MOST_LINEAR_LEAVES
    ax.fill_between(leaves, error - spread, error + spread, color=line, alpha=0.2, lw=0)
    ax.plot(leaves, error, color=line, marker="" if is_long else "o", markersize=3)
    chosen = table[table["chosen"]]
    count = chosen["leaves"].iloc[0]
    label = f"chosen: {count} {'leaf' if count == 1 else 'leaves'}"
    ax.plot(chosen["leaves"], chosen["error"], "D", color="black", label=label)
    if is_long:
        ax.set_xscale("log")
        ax.xaxis.set(major_formatter=StrMethodFormatter("{x:.0f}"), minor_locator=NullLocator())
    steps = (1, 2, 5) if leaves.max() < 2000 else (1,)
    ax.xaxis.set_major_locator(LogLocator(subs=steps) if is_long else MaxNLocator(integer=True))
    ax.set(xlabel=across, ylabel=up)
    ax.legend(frameon=False, loc="upper right", fontsize=style.font_size)
    return ax


def plot_history(history: pd.DataFrame, kept: int, style: Style, ax: Axes | None) -> Axes:
    """The losses by round, with a line at the last round that is kept."""
    losses = history.filter(["training", "validation"])
    across, up, *labels = map(as_text, style.words("round", "mean loss", *losses.columns))
    colours = style.colours(losses.columns)
    ax = chart_axes(ax, style)
    for k, name in enumerate(losses):
        ax.plot(history["round"], losses[name], label=labels[k], **series_style(k, colours))
    ax.axvline(kept, color="0.6", linestyle=":")
    ax.set(xlabel=across, ylabel=up)
    ax.legend(frameon=False, loc="upper center", fontsize=style.font_size)
    return ax


def plot_importance(
    table: pd.DataFrame, kind: str, top: int, style: Style, ax: Axes | None
) -> Axes:
    """A bar for each of the `top` columns, and for permutations a standard error on each side."""
    if top < 1:
        raise ValueError(f"top must be at least 1, but is {top}")
    shown = table.sort_values("importance", ascending=False, kind="stable").iloc[:top]
    is_permuted = kind == "permutation"
    [title] = style.words(
        "rise in loss when shuffled" if is_permuted else "share of the loss removed"
    )
    labels, [colour] = style.names(shown.index), style.colours()
    ax = chart_axes(ax, style, (5 + label_inches(labels), 1 + 0.25 * len(shown)))
    positions = -np.arange(len(shown))
    ax.barh(positions, shown["importance"], height=0.7, color=colour)
    if "standard_error" in shown and shown["standard_error"].notna().all():
        spread = shown["standard_error"]
        ax.errorbar(
            shown["importance"], positions, xerr=spread, fmt="none", color="black", lw=1, capsize=2
        )
    ax.set_yticks(positions, plain_labels(labels))
    ax.tick_params(axis="y", length=0)
    ax.set_xlabel(as_text(title))
    return ax
