"""What the charts share."""

from collections.abc import Iterable, Sequence
from typing import Any

import matplotlib.pyplot as plt
from matplotlib.axes import Axes

from ._style import Style

LONGEST_LABEL = 40
# Lines differ in their dashes too, so that they can be told apart in grey.
DASHES = ("solid", "dashed", "dashdot", "dotted")
MOST_SERIES = 12


def chart_axes(ax: Axes | None, style: Style, size: tuple[float, float] = (6, 4)) -> Axes:
    """`ax`, or else the axes of a new figure of that size in inches, with an open frame."""
    if ax is None:
        ax = plt.figure(figsize=size, layout="constrained").add_subplot()
    ax.spines[["top", "right"]].set_visible(False)
    style.set_size(ax)
    return ax


def as_text(label: str) -> str:
    """A label that matplotlib does not read as mathematics."""
    return label.replace("$", r"\$")


def plain(label: object) -> str:
    """A user's label as text on one short line."""
    text = str(label).replace("\n", " ")
    if len(text) > LONGEST_LABEL:
        half = LONGEST_LABEL // 2
        text = f"{text[:half]}...{text[3 - half :]}"
    return as_text(text)


def plain_labels(labels: Iterable[object]) -> list[str]:
    return [plain(label) for label in labels]


def label_inches(labels: Iterable[object]) -> float:
    """About how much room the longest label takes."""
    return 0.08 * max(map(len, plain_labels(labels)), default=0)


def series_style(index: int, palette: Sequence[str]) -> dict[str, Any]:
    return {"color": palette[index % len(palette)], "linestyle": DASHES[index % len(DASHES)]}
