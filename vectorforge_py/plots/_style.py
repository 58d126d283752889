"""The user's colours, text size and labels. The core checks them and applies the labels."""

from collections.abc import Iterable, Mapping
from typing import Any

import matplotlib.pyplot as plt
from matplotlib.axes import Axes
from matplotlib.colors import is_color_like, to_hex

from .. import _core
from .._data.spelling import by_label_text


def _hex(colour: Any) -> str:
    if not is_color_like(colour):
        raise ValueError(f"colors has {colour!r}, which is not a colour that matplotlib knows")
    return to_hex(colour)


def _hex_colours(colors: Any) -> dict[str, str] | list[str] | None:
    if colors is None:
        return None
    if isinstance(colors := by_label_text(colors), Mapping):
        return {name: _hex(colour) for name, colour in colors.items()}
    is_one = isinstance(colors, str) or not isinstance(colors, Iterable) or is_color_like(colors)
    return [_hex(colour) for colour in ([colors] if is_one else colors)]


class Style:
    """The arguments `colors`, `font_size` and `labels` of one plot."""

    def __init__(
        self, core: _core.Model, colors: Any, font_size: float | None, labels: Any
    ) -> None:
        self._core = core
        self._given = {
            "colors": _hex_colours(colors),
            "font_size": font_size,
            "labels": by_label_text(labels),
        }
        self.font_size = font_size
        self.labels = self._given["labels"]
        self.has_colours = bool(self._given["colors"])

    @property
    def points(self) -> float:
        """The size of a chart's text."""
        return float(self.font_size or plt.rcParams["font.size"])

    def ask(self, question: str, **arguments: object) -> dict[str, Any]:
        """Asks the core, with these arguments too."""
        return self._core.inspect(question, **self._given, **arguments)

    def colours(self, names: Iterable[str] = ("",)) -> list[str]:
        """A colour for each of the named series."""
        return list(self.ask("palette", names=list(names))["colour"])

    def scale(self) -> list[str]:
        """The user's colours as the steps of a scale, which starts at white if there is one."""
        steps = self.colours([""] * len(self._given["colors"]))
        return steps if len(steps) > 1 else ["#ffffff", *steps]

    def names(self, names: Iterable[str]) -> list[str]:
        """What to call columns, classes or outputs."""
        return list(self.ask("labels", names=list(names))["names"])

    def categories(self, column: str, labels: Iterable[str]) -> list[str]:
        return list(self.ask("labels", names=[column], categories=list(labels))["categories"])

    def words(self, *words: str) -> list[str]:
        """The user's version of a chart's own words."""
        return list(self.ask("labels", words=words)["words"])

    def set_size(self, ax: Axes) -> None:
        """Sizes the numbers and the titles of both axes."""
        if self.font_size is None:
            return
        ax.tick_params(labelsize=self.font_size)
        for axis in (ax.xaxis, ax.yaxis):
            axis.label.set_fontsize(self.font_size)
            axis.get_offset_text().set_fontsize(self.font_size)
