"""Drawing a tree with matplotlib. The core lays it out; this measures the text and paints."""

from collections.abc import Callable
from functools import cache, partial
from typing import Any

import matplotlib.pyplot as plt
import numpy as np
from matplotlib.axes import Axes
from matplotlib.backend_bases import RendererBase
from matplotlib.collections import LineCollection
from matplotlib.font_manager import FontProperties, findfont
from matplotlib.patches import Rectangle
from matplotlib.text import Text
from matplotlib.textpath import text_to_path

_FONT_POINTS, _LARGEST_POINTS = 9, 12
# Rendered text is a little wider than its outline.
_SLACK = 1.03
# Spare room spreads the drawing out by up to this factor. The rest of it is a margin.
_MOST_STRETCH = 1.25
_SIDES = {0: "left", 0.5: "center", 1: "right"}


class _Label(Text):
    """A line of text. Its font size is set at each draw, since the figure may resize."""

    def __init__(
        self, x: float, y: float, text: str, room: float, largest: float, **style: Any
    ) -> None:
        super().__init__(x, y, text, parse_math=False, usetex=False, in_layout=False, **style)
        self._room, self._largest = room, largest

    def draw(self, renderer: RendererBase) -> None:
        em = np.abs(self.get_transform().get_matrix().diagonal()[:2])
        self.set_fontsize(min(self._largest, em.min() / renderer.points_to_pixels(1)))
        # Small glyphs are rounded to whole pixels, which can make a line wider than its measure.
        while self.get_window_extent(renderer).width > (self._room + 0.25) * em[0]:
            points = self.get_fontproperties().get_size_in_points()
            if points <= 1:
                break
            self.set_fontsize(max(1, 0.95 * points))
        super().draw(renderer)


def _weight(is_bold: float) -> str:
    return "bold" if is_bold else "normal"


def _font(is_bold: float) -> FontProperties:
    return FontProperties(size=100, weight=_weight(is_bold))


def _width(text: str, font: FontProperties) -> float:
    outline = text_to_path.get_text_width_height_descent(text, font, ismath=False)[0] if text else 0
    return float(outline) / 100 * _SLACK


@cache
def _letters(font: FontProperties, _file: str) -> list[float]:
    """How much each printable ASCII character adds to a line. The font's file keys the cache."""
    return [_width(f"|{chr(code)}|", font) - _width("||", font) for code in range(32, 127)]


def _points_of(ax: Axes) -> Any:
    """The width and the height that the axes will have, once they have no numbers around them."""
    ax.set_axis_off()
    figure = ax.figure.figure
    if figure is not None and (engine := figure.get_layout_engine()) is not None:
        engine.execute(figure)
    return np.array(ax.bbox.size) / ax.figure.dpi * 72


def _rows(scene: dict[str, Any], kind: str, *fields: str) -> "zip[tuple[Any, ...]]":
    return zip(*(scene[f"{kind}.{field}"] for field in fields), strict=True)


def plot_tree(
    diagram: Callable[..., dict[str, Any]], font_size: float | None, ax: Axes | None
) -> Axes:
    """Paints a tree. `diagram(room=, letters=, widths=)` asks the core for its layout, in ems."""
    diagram(max_depth=0)  # Bad arguments are refused before they are used here.
    em = font_size or _FONT_POINTS
    points = None if ax is None else _points_of(ax)
    fonts = [_font(False), _font(True)]
    letters = [width for font in fonts for width in _letters(font, findfont(font))]
    ask = partial(diagram, room=None if points is None else points / em, letters=letters)
    texts = _rows(ask(), "text", "string", "is_bold")
    scene = ask(widths=[_width(text, fonts[int(is_bold)]) for text, is_bold in texts])
    size = view = scene["size"]
    if ax is None or points is None:
        ax = plt.figure(figsize=tuple(size * em / 72)).add_axes((0, 0, 1, 1))
    else:
        least = points / (font_size or _LARGEST_POINTS)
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
    for left, top, width, height, fill, is_box, is_root in _rows(
        scene, "rect", "left", "top", "width", "height", "fill", "is_box", "is_root"
    ):
        border = "black" if is_root else "0.45" if is_box else "none"
        ax.add_artist(
            Rectangle((left, top), width, height, fc=fill, ec=border, lw=1.4 if is_root else 0.6)
        )
    for text, x, y, width, is_bold, align in _rows(
        scene, "text", "string", "x", "y", "width", "is_bold", "align"
    ):
        look = {"weight": _weight(is_bold), "ha": _SIDES[align], "color": "black"}
        ax.add_artist(_Label(x, y, text, width, font_size or np.inf, **look))
    return ax
