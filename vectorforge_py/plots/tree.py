"""Drawing a tree with matplotlib. The core lays it out; this measures the text and paints."""

from typing import Any

import matplotlib.pyplot as plt
import numpy as np
from matplotlib.axes import Axes
from matplotlib.backend_bases import RendererBase
from matplotlib.colors import hsv_to_rgb
from matplotlib.font_manager import FontProperties
from matplotlib.patches import FancyBboxPatch
from matplotlib.text import Text
from matplotlib.textpath import text_to_path

# Lengths are in ems, so that one font size scales the whole drawing.
_ROW, _BOX, _GAP, _PADDING = 3.5, 3.0, 1.6, 0.6
_FONT_POINTS, _LARGEST_POINTS = 8, 14
_MOST_BOXES = 1023


class _Label(Text):
    """A line of text in a box. Its font size is set at each draw, since the box may resize."""

    def __init__(self, x: float, y: float, text: str, weight: str, room: float) -> None:
        super().__init__(x, y, text, weight=weight, parse_math=False, usetex=False, in_layout=False)
        self._room = room

    def draw(self, renderer: RendererBase) -> None:
        em = np.abs(self.get_transform().get_matrix().diagonal()[:2])
        self.set_fontsize(min(em.min() / renderer.points_to_pixels(1), _LARGEST_POINTS))
        # Small glyphs are rounded to whole pixels, which can make a line wider than its measure.
        while self.get_window_extent(renderer).width > self._room * em[0]:
            points = self.get_fontproperties().get_size_in_points()
            if points <= 1:
                break
            self.set_fontsize(max(1, 0.95 * points))
        super().draw(renderer)


def _width(text: str, weight: str) -> float:
    font = FontProperties(size=100, weight=weight)
    return float(text_to_path.get_text_width_height_descent(text, font, ismath=False)[0]) / 100


def _fill(hue: float, strength: float) -> Any:
    index = 0 if np.isnan(hue) else int(hue)
    # Past the palette, steps of the golden angle keep hues apart.
    colour = (
        plt.get_cmap("tab10")(index)[:3] if index < 10 else hsv_to_rgb([index * 0.382 % 1, 1, 0.8])
    )
    return 1 - (1 - np.array(colour)) * (0.06 + 0.44 * strength ** (1 if np.isnan(hue) else 2))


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
    size = np.array([lefts[-1] + widths[-1] + _GAP / 2, middles.max() + _BOX + _GAP])

    if ax is None:
        ax = plt.figure(figsize=tuple(size * _FONT_POINTS / 72)).add_axes((0, 0, 1, 1))
    top = -(_BOX + _GAP) / 2
    ax.set(xlim=(0, size[0]), ylim=(top + size[1], top))
    ax.set_axis_off()

    for box, (depth, middle) in enumerate(zip(depths, middles, strict=True)):
        left, parent = lefts[depth], int(boxes["parent"][box])
        if parent >= 0:
            across = left - _GAP * np.array([1, 0.5, 0.5, 0])
            ax.plot(across, np.repeat([middles[parent], middle], 2), color="0.5", lw=0.7, zorder=0)
        fill = _fill(boxes["hue"][box], boxes["strength"][box])
        corner = (left, middle - _BOX / 2)
        shape = "round,pad=0,rounding_size=0.35"
        ax.add_patch(FancyBboxPatch(corner, widths[depth], _BOX, shape, fc=fill, ec="0.5", lw=0.6))
        start, room = left + _PADDING, widths[depth] - 1.5 * _PADDING
        ax.add_artist(_Label(start, middle - 0.28, boxes["condition"][box], "bold", room))
        ax.add_artist(_Label(start, middle + 0.95, boxes["outcome"][box], "normal", room))
    return ax
