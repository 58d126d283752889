"""What the charts share."""

from collections.abc import Iterable, Sequence
from typing import Any

import matplotlib.pyplot as plt
from matplotlib.axes import Axes

_LONGEST_LABEL = 40
# Lines differ in their dashes too, so that they can be told apart in grey.
DASHES = ("solid", "dashed", "dashdot", "dotted")
MOST_SERIES = 12


def chart_axes(ax: Axes | None, size: tuple[float, float] = (6, 4)) -> Axes:
    """`ax`, or else the axes of a new figure of that size in inches, with an open frame."""
    if ax is None:
        ax = plt.figure(figsize=size, layout="constrained").add_subplot()
    ax.spines[["top", "right"]].set_visible(False)
    return ax


def plain(label: object) -> str:
    """A user's label on one short line, which matplotlib does not read as mathematics."""
    text = str(label).replace("\n", " ")
    if len(text) > _LONGEST_LABEL:
        half = _LONGEST_LABEL // 2
        text = f"{text[:half]}...{text[3 - half :]}"
    return text.replace("$", r"\$")


def plain_labels(labels: Iterable[object]) -> list[str]:
    return [plain(label) for label in labels]


def label_inches(labels: Iterable[object]) -> float:
    """About how much room the longest label takes."""
    return 0.08 * max(map(len, plain_labels(labels)), default=0)


def series_style(index: int, palette: Sequence[str]) -> dict[str, Any]:
    return {"color": palette[index % len(palette)], "linestyle": DASHES[index % len(DASHES)]}


def add_legend(
    ax: Axes, handles: Sequence[Any], labels: Iterable[object], title: object = ""
) -> None:
    """A legend beside the axes, where it hides nothing."""
    legend = ax.legend(
        handles,
        [""] * len(handles),
        title=plain(title),
        alignment="left",
        frameon=False,
        loc="upper left",
        bbox_to_anchor=(1, 1),
    )
    # Given to `legend`, a label that starts with an underscore is dropped by older matplotlibs.
    for text, label in zip(legend.get_texts(), plain_labels(labels), strict=True):
        text.set_text(label)
