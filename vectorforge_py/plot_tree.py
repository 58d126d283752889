"""Drawing a tree with matplotlib. The core lays it out; this measures the text and paints."""

from typing import Any

import matplotlib.pyplot as plt
import numpy as np
from matplotlib.axes import Axes
from matplotlib.font_manager import FontProperties
from matplotlib.patches import Rectangle
from matplotlib.textpath import text_to_path

# Lengths are in ems, so that one font size scales the whole drawing.
_ROW, _BOX, _GAP, _PADDING = 3.1, 2.7, 1.6, 0.6
_FONT_POINTS = 8
_MOST_BOXES = 1023


def _width(text: str, weight: str) -> float:
    font = FontProperties(size=100, weight=weight)
    return float(text_to_path.get_text_width_height_descent(text, font, ismath=False)[0]) / 100


def _fill(hue: float, strength: float) -> Any:
    colour = np.array(plt.get_cmap("tab10")(0 if np.isnan(hue) else int(hue) % 10)[:3])
    return 1 - (1 - colour) * (0.06 + 0.5 * strength ** (1 if np.isnan(hue) else 2))


def plot_tree(boxes: dict[str, Any], ax: Axes | None) -> Axes:
    """Draws the core's diagram, with the root on the left."""
    depths, middles = boxes["depth"].astype(int), boxes["row"] * _ROW
    if len(depths) > _MOST_BOXES:
        raise ValueError(f"{len(depths)} boxes are too many to draw; lower max_depth")
    widths = np.zeros(depths.max() + 1)
    for depth, condition, outcome in zip(depths, boxes["condition"], boxes["outcome"], strict=True):
        needed = max(_width(condition, "bold"), _width(outcome, "normal")) * 1.04 + 2 * _PADDING
        widths[depth] = max(widths[depth], needed)
    lefts = np.cumsum(widths + _GAP) - widths - _GAP / 2
    size = np.array([lefts[-1] + widths[-1] + _GAP / 2, middles.max() + _ROW])

    if ax is None:
        ax = plt.figure(figsize=tuple(size * _FONT_POINTS / 72)).add_axes((0, 0, 1, 1))
    ax.set(xlim=(0, size[0]), ylim=(size[1] - _ROW / 2, -_ROW / 2))
    ax.set_axis_off()
    room = ax.get_window_extent().size * 72 / ax.figure.dpi
    style: dict[str, Any] = {"size": min(*(room / size), 14), "va": "center", "parse_math": False}

    for box, (depth, middle) in enumerate(zip(depths, middles, strict=True)):
        left, parent = lefts[depth], int(boxes["parent"][box])
        if parent >= 0:
            across = left - _GAP * np.array([1, 0.5, 0.5, 0])
            ax.plot(across, np.repeat([middles[parent], middle], 2), color="0.5", linewidth=0.7)
        fill = _fill(boxes["hue"][box], boxes["strength"][box])
        corner = (left, middle - _BOX / 2)
        ax.add_patch(Rectangle(corner, widths[depth], _BOX, fc=fill, ec="0.5", linewidth=0.6))
        ax.text(left + _PADDING, middle - 0.55, boxes["condition"][box], weight="bold", **style)
        ax.text(left + _PADDING, middle + 0.65, boxes["outcome"][box], **style)
    return ax
