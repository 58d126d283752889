"""Partial dependence, as a table and as the series of a plot."""

from typing import Any

import numpy as np
import pandas as pd

from ._fitted import Fitted


def _grid_column(values: Any, kind: str) -> Any:
    """The core's labels, numbers or seconds, in the type that the column was fitted as."""
    if kind in ("category", "ordered"):
        return pd.Categorical(values, list(dict.fromkeys(values)), ordered=kind == "ordered")
    if kind in ("date", "time", "duration"):
        microseconds = np.round(values * 1e6).astype(np.int64)
        return microseconds.astype("m8[us]" if kind == "duration" else "M8[us]")
    return values


class Dependence:
    """The core's answer: a `grid` of the columns' values, and the `means` of each output."""

    def __init__(
        self, fitted: Fitted, X: Any, columns: Any, points: int | None, n_jobs: int | None
    ) -> None:
        wanted = [columns] if np.ndim(columns) == 0 else list(columns)
        # A frame's column labels may be integers, which the model knows by their spelling.
        if fitted.named and all(str(column) in fitted.columns for column in wanted):
            wanted = list(map(str, wanted))
        found = fitted.core.partial_dependence(
            fitted.read(X), n_jobs, columns=wanted, points=points
        )
        kinds, names = found["kind"], found["name"]
        self.grid = pd.DataFrame(
            {names[c]: _grid_column(found[f"grid{c}"], kind) for c, kind in enumerate(kinds)}
        )
        self.means = dict(
            zip(found["output"], found["mean"].reshape(-1, len(self.grid)), strict=True)
        )
        self._names = names[len(kinds) :]

    def frame(self) -> pd.DataFrame:
        means = pd.DataFrame(dict(zip(self._names, self.means.values(), strict=True)))
        return pd.concat([self.grid, means], axis=1)

    def shown(self, output: object, is_binary: bool) -> dict[str, Any]:
        """The means to plot: of one output, or else of all that the plot has room for."""
        names = list(self.means)
        if output is None and is_binary:
            output = names[-1]
        if output is None and len(names) <= (12 if self.grid.shape[1] == 1 else 1):
            return self.means
        if output not in names:
            listed = ", ".join(f'"{name}"' for name in names[:12]) + ", ..." * (len(names) > 12)
            raise ValueError(f"output must say which of the model's outputs to draw: {listed}")
        return {str(output): self.means[output]}
