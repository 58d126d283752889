"""The chart of docs/performance.md."""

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
