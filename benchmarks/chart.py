"""The charts of docs/performance.md and docs/accuracy.md."""

from collections.abc import Mapping
from pathlib import Path

import numpy as np
from matplotlib.figure import Figure


def draw_speedups(times: dict[str, dict[str, float]], path: Path) -> None:
    """Bars of how many times faster than scikit-learn each contender fits each workload."""
    names = [who for who in next(iter(times.values())) if who not in ("from R", "scikit-learn")]
    figure = Figure(figsize=(8, 3.4), layout="constrained")
    ax = figure.add_subplot()
    width = 0.85 / len(names)
    for position, who in enumerate(names):
        ratios = [row["scikit-learn"] / row.get(who, np.nan) for row in times.values()]
        bars = ax.bar(np.arange(len(times)) + position * width, ratios, width, label=who)
        ax.bar_label(bars, fmt=lambda ratio: f"{ratio:.{int(ratio < 10)}f}", fontsize=7)
    ax.set_xticks(np.arange(len(times)) + width * (len(names) - 1) / 2, list(times))
    ax.set(ylabel="times faster than scikit-learn", title="Fitting one tree of depth 10")
    ax.spines[["top", "right"]].set_visible(False)
    ax.legend(frameon=False)
    path.parent.mkdir(exist_ok=True)
    figure.savefig(path, dpi=110)


def draw_loss_against_time(points: Mapping[str, tuple[float, float]], path: Path) -> None:
    """A point for each library's (loss, time)."""
    figure = Figure(figsize=(8, 3.8), layout="constrained")
    ax = figure.add_subplot()
    ax.axhline(1, color="0.85", zorder=0)
    for who, (loss, seconds) in points.items():
        ax.scatter(seconds, loss, color="C0" if who.startswith("vectorforge") else "0.45")
        ax.annotate(who, (seconds, loss), (5, 4), textcoords="offset points", fontsize=8)
    ax.set(title="Medians over the unseen tables", xscale="log", xlabel="CPU time / CatBoost's")
    ax.set_ylabel("held-out loss / the best peer's")
    ax.margins(0.2, 0.1)
    ax.spines[["top", "right"]].set_visible(False)
    path.parent.mkdir(exist_ok=True)
    figure.savefig(path, dpi=110)
