"""Where the cells of an additive model's term lie along one of its features."""

from datetime import UTC, datetime
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.dates import AutoDateLocator, num2date
from matplotlib.ticker import MaxNLocator
from numpy.typing import NDArray

from ._style import Style

_CALENDAR = {
    "weekday": ["Mon", "Tue", "Wed", "Thu", "Fri", "Sat", "Sun"],
    "month": ["Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec"],
}
_LONGEST_GROUP = 22
_DAY = 86400


def _clipped(text: str, letters: int) -> str:
    return text if len(text) <= letters else f"{text[: letters - 11]}...{text[-8:]}"


def _group_text(labels: list[str]) -> str:
    """Labels that share a cell, on one short line."""
    text = ", ".join(labels)
    if len(labels) == 1 or len(text) <= _LONGEST_GROUP:
        return _clipped(text, _LONGEST_GROUP)
    more = f" +{len(labels) - 1}"
    return _clipped(labels[0], _LONGEST_GROUP - len(more)) + more


def _date_texts(seconds: Any) -> list[str]:
    """Dates in UTC, without the parts that say nothing."""
    texts = list(np.datetime_as_string(np.round(seconds).astype("datetime64[s]")))
    for end in (":00", "T00:00", "-01", "-01"):
        if not all(text.endswith(end) for text in texts):
            break
        texts = [text.removesuffix(end) for text in texts]
    return [text.replace("T", " ") for text in texts]


class TermAxis:
    """The slots of a feature: intervals, or groups of labels, and last any missing values.

    Attributes:
        member: Whether each cell (a row) takes each slot (a column).
        edges: The borders of the slots, from 0 to 1. Missing values lie beyond, in `beyond`.
        ticks, labels: Places on that scale, and their texts.
        is_steps: Whether the slots are intervals. If not, each has a label.
    """

    def __init__(self, cells: pd.DataFrame, end: str, kinds: dict[str, str], style: Style) -> None:
        feature = cells["feature" + end].iloc[0]
        self.kind, [self.title] = kinds[feature], style.names([feature])
        lower, upper = (cells[side + end].to_numpy()[:, None] for side in ("lower", "upper"))
        missing, rows = cells["missing" + end].to_numpy(), cells["rows"].to_numpy()
        cuts = np.unique(upper[np.isfinite(upper)])
        self.is_steps = len(cuts) > 1 or self.kind in _CALENDAR
        self.labels: list[str] = []
        if np.isnan(upper).all():
            self._group(cells["categories" + end], feature, style)
        else:
            tops = np.append(cuts, np.inf)
            if self.kind in _CALENDAR:
                self.labels = list(_CALENDAR[self.kind])
                tops = np.arange(1, len(self.labels) + 1)
            self.member = (lower < tops) & (tops <= upper)
            if not self.is_steps:
                texts = cells["values" + end].to_numpy()
                narrowest = np.where(self.member, self.member.sum(1)[:, None], np.inf).argmin(0)
                self.labels = [text.removesuffix(", (missing)") for text in texts[narrowest]]
        self.edges = np.linspace(0, 1, self.member.shape[1] + 1)
        self.ticks = (self.edges[:-1] + self.edges[1:]) / 2
        if self.is_steps and self.kind not in _CALENDAR:
            self._scale(cuts, self.rows(rows), style)
        self.beyond: tuple[float, float] | None = None
        if rows[missing].any():
            width = 0.08 if self.is_steps else 1 / max(1, len(self.labels))
            self.beyond = (1 + 0.1 * self.is_steps, 1 + 0.1 * self.is_steps + width)
            self.member = np.column_stack([self.member, missing])

    def rows(self, of_cells: Any) -> NDArray[np.float64]:
        """The rows of each slot. A cell's are shared evenly among its slots."""
        return np.asarray(of_cells / np.maximum(1, self.member.sum(1)) @ self.member)

    def _group(self, categories: "pd.Series[Any]", feature: str, style: Style) -> None:
        """A slot for each set of labels that no cell tells apart."""
        owners: dict[str, list[int]] = {}
        for cell, labels in enumerate(categories):
            for label in labels or ():
                owners.setdefault(label, []).append(cell)
        groups: dict[tuple[int, ...], list[str]] = {}
        for name, cells in zip(style.categories(feature, owners), owners.values(), strict=True):
            groups.setdefault(tuple(cells), []).append(name)
        self.member = np.zeros((len(categories), len(groups)), bool)
        for slot, group in enumerate(groups):
            self.member[list(group), slot] = True
        self.labels = [_group_text(names) for names in groups.values()]

    def _scale(self, cuts: Any, rows: Any, style: Style) -> None:
        """A linear scale, unless that crowds the rows. Then all intervals are equally wide."""
        if self.kind == "duration":
            unit = style.ask("duration_unit", seconds=np.abs(cuts).max())
            cuts, self.title = cuts / unit["seconds"][0], f"{self.title} ({unit['name'][0]})"
        is_date = self.kind in ("date", "time")
        open_end = max(0.06, 1 / len(rows))
        places = np.interp(cuts, cuts[[0, -1]], [open_end, 1 - open_end])
        edges = np.r_[0, places, 1]
        low, high = np.interp([0.1, 0.9], np.r_[0, rows.cumsum()] / rows.sum(), edges)
        if high - low >= 0.35:
            self.edges = edges
            if is_date:
                ends = (
                    datetime.fromtimestamp(0, UTC) + pd.Timedelta(s, "s") for s in cuts[[0, -1]]
                )
                days = AutoDateLocator(UTC, minticks=2, maxticks=12).tick_values(*ends)
                values = np.array([date.timestamp() for date in num2date(days, UTC)])
            else:
                values = np.asarray(MaxNLocator(5, steps=[1, 2, 5, 10]).tick_values(*cuts[[0, -1]]))
            values = values[(values >= cuts[0]) & (values <= cuts[-1])]
            if (cuts % 0.5 == 0).all():  # as the cuts between whole numbers are
                values = values[values % 1 == 0]
            values = values if len(values) > 1 else cuts[[0, -1]]
        else:
            self.title += " (uneven scale)"
            values = cuts[np.unique(np.linspace(0, len(cuts) - 1, 5).round().astype(int))]
            if is_date and np.diff(values).min() > 10 * _DAY:
                values = np.ceil(values / _DAY) * _DAY
            elif not is_date:
                values = np.array([self._rounded(value, cuts) for value in values])
        self.ticks = np.interp(values, cuts, self.edges[1:-1])
        self.labels = _date_texts(values) if is_date else [f"{v:.10g}" for v in values]

    def _rounded(self, cut: float, cuts: Any) -> float:
        """The roundest number that lies about where the cut does."""
        near = np.array([float(f"{cut:.{digits}g}") for digits in range(1, 18)])
        places = np.interp(near, cuts, self.edges[1:-1], left=-1, right=2)
        return float(near[np.abs(places - places[-1]) < 0.03][0])
