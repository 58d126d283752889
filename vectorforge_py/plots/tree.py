"""Drawing a tree with matplotlib. The core lays it out; this measures the text and paints."""

from collections.abc import Callable
from typing import Any

import matplotlib.pyplot as plt
import numpy as np
from matplotlib.axes import Axes
from matplotlib.backend_bases import RendererBase
from matplotlib.collections import LineCollection
from matplotlib.font_manager import FontProperties
from matplotlib.patches import Rectangle
from matplotlib.text import Text
from matplotlib.textpath import text_to_path

_FONT_POINTS, _LARGEST_POINTS = 9, 12
# Rendered text is a little wider than its outline.
_SLACK = 1.03
# Spare room spreads the drawing out by up to this factor. The rest of it is a margin.
_MOST_STRETCH = 1.25


class _Label(Text):
    """A line of text. Its font size is set at each draw, since the figure may resize."""

    def __init__(self, x: float, y: float, text: str, room: float, **style: Any) -> None:
        super().__init__(x, y, text, parse_math=False, usetex=False, in_layout=False, **style)
        self._room = room

    def draw(self, renderer: RendererBase) -> None:
        em = np.abs(self.get_transform().get_matrix().diagonal()[:2])
        self.set_fontsize(em.min() / renderer.points_to_pixels(1))
        # Small glyphs are rounded to whole pixels, which can make a line wider than its measure.
        while self.get_window_extent(renderer).width > (self._room + 0.25) * em[0]:
            points = self.get_fontproperties().get_size_in_points()
            if points <= 1:
                break
            self.set_fontsize(max(1, 0.95 * points))
        super().draw(renderer)


def _weight(is_bold: float) -> str:
    return "bold" if is_bold else "normal"


def _width(text: str, is_bold: float) -> float:
    font = FontProperties(size=100, weight=_weight(is_bold))
    outline = text_to_path.get_text_width_height_descent(text, font, ismath=False)[0] if text else 0
    return float(outline) / 100 * _SLACK


def _rows(scene: dict[str, Any], kind: str, *fields: str) -> "zip[tuple[Any, ...]]":
    return zip(*(scene[f"{kind}.{field}"] for field in fields), strict=True)


def plot_tree(diagram: Callable[..., dict[str, Any]], ax: Axes | None) -> Axes:
    """Paints a tree. `diagram(room=, widths=)` asks the core for its layout, in ems."""
    points = None if ax is None else np.array(ax.bbox.size) / ax.figure.dpi * 72
    room = None if points is None else points / _FONT_POINTS
    widths = [_width(*text) for text in _rows(diagram(room=room), "text", "string", "is_bold")]
    scene = diagram(room=room, widths=widths)
    size = view = scene["size"]
    if ax is None or points is None:
        ax = plt.figure(figsize=tuple(size * _FONT_POINTS / 72)).add_axes((0, 0, 1, 1))
    else:
        least = points / _LARGEST_POINTS
        excess = (size / least).max()
        view = least if excess <= 1 else np.maximum(size, least * excess / _MOST_STRETCH)
    low, high = (size - view) / 2, (size + view) / 2
    ax.set(xlim=(low[0], high[0]), ylim=(high[1], low[1]))
    ax.set_axis_off()

    ends = np.column_stack([scene[f"line.{end}"] for end in ("x0", "y0", "x1", "y1")])
    styles = ["dotted" if is_dotted else "solid" for is_dotted in scene["line.is_dotted"]]
    lines = list(ends.reshape(-1, 2, 2))
    ax.add_collection(
        LineCollection(lines, colors="0.45", linewidths=0.7, linestyles=styles), False
    )
    for left, top, width, height, fill, is_box in _rows(
        scene, "rect", "left", "top", "width", "height", "fill", "is_box"
    ):
        border = "0.45" if is_box else "none"
        ax.add_artist(Rectangle((left, top), width, height, fc=fill, ec=border, lw=0.6))
    for text, x, y, width, is_bold, align in _rows(
        scene, "text", "string", "x", "y", "width", "is_bold", "align"
    ):
        side = "right" if align else "left"
        ax.add_artist(_Label(x, y, text, width, weight=_weight(is_bold), ha=side, color="black"))
    return ax
