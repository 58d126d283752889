"""A legend outside the axes, where it hides nothing."""

import re
import textwrap
from collections.abc import Sequence
from typing import Any

from matplotlib.axes import Axes
from matplotlib.transforms import ScaledTranslation

from ._axes import LONGEST_LABEL, as_text, plain
from ._style import Style

# In ems: an average letter, an entry's line and its padding, and the numbers and title of an axis.
_LETTER, _HANDLE, _AXIS = 0.58, 4, 3.3
_NARROWEST_CHART_INCHES = 2.5


def is_long(labels: Sequence[str]) -> bool:
    """Whether the labels go below the axes, however wide those are."""
    return max(map(len, labels)) > LONGEST_LABEL


def _wrapped(label: str, letters: int) -> str:
    """A label that is too long for one line breaks first between a leaf's conditions."""
    parts = [label] if len(label) <= letters else re.split("(?<=;) ", label)
    return "\n".join(textwrap.fill(part, letters) for part in parts)


def add_legend(
    ax: Axes, handles: Sequence[Any], labels: Sequence[str], style: Style, title: str = ""
) -> None:
    """Puts it beside the axes, or below them if that would leave too narrow a chart."""
    em, width = style.points / 72, ax.bbox.width / ax.figure.dpi
    needed = (_LETTER * max(map(len, labels)) + _HANDLE) * em
    is_below = is_long(labels) or width - needed < _NARROWEST_CHART_INCHES
    place: dict[str, Any] = {"bbox_to_anchor": (1, 1)}
    if is_below:
        letters = max(12, int((width / em - _HANDLE) / _LETTER))
        labels = [_wrapped(label, letters) for label in labels]
        below = ScaledTranslation(0, -_AXIS * em, ax.figure.dpi_scale_trans)
        place = {
            "bbox_to_anchor": (0, 0),
            "bbox_transform": ax.transAxes + below,
            "ncols": max(1, int(width / needed)),
            "columnspacing": 1,
            "borderaxespad": 0,
        }
    legend = ax.legend(
        handles,
        [""] * len(handles),
        title=plain(title),
        alignment="left",
        frameon=False,
        loc="upper left",
        fontsize=style.font_size,
        title_fontsize=style.font_size,
        **place,
    )
    # Given to `legend`, a label that starts with an underscore is dropped by older matplotlibs.
    for text, label in zip(legend.get_texts(), labels, strict=True):
        text.set_text(as_text(label))
    for handle in legend.get_lines():
        handle.set(alpha=1, linewidth=1.5)
    if ax.figure.figure.get_layout_engine() is None:
        _make_room(ax, legend.get_window_extent(), is_below)


def _make_room(ax: Axes, legend: Any, is_below: bool) -> None:
    """Shrinks axes that nothing lays out, since the figure's edge would cut the legend off."""
    left, bottom, width, height = ax.get_position().bounds
    if is_below:
        taken = height * min(0.7, legend.height / ax.bbox.height)
        ax.set_position((left, bottom + taken, width, height - taken))
    else:
        ax.set_position((left, bottom, width * (1 - legend.width / ax.bbox.width), height))
    # A later `tight_layout` would pass over axes whose position was set.
    ax.set_in_layout(True)
