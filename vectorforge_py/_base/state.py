"""The result of a fit."""

from dataclasses import dataclass, field, fields
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from .._data.table import BY_TYPE, Data, ReadOptions, locate_columns, read_table


@dataclass(frozen=True, eq=False, kw_only=True)
class FittedState:
    """Everything that a fit produces, as one immutable value.

    A refit replaces it in a single assignment. So a failed fit changes nothing, and a thread that
    is predicting never sees a mixture of two fits.
    """

    classes: NDArray[Any] = field(default_factory=lambda: np.empty(0))
    """The sorted class labels, in y's own type. Empty unless the model is a classifier."""
    declared: pd.CategoricalDtype | None = None
    """The categories of a Categorical y, in their declared order."""
    read_options: ReadOptions = BY_TYPE

    @property
    def columns(self) -> list[str]:
        """The names of the training columns, or x1, x2, ... if they had none."""
        raise NotImplementedError

    @property
    def named(self) -> bool:
        """Whether the training columns had names."""
        raise NotImplementedError

    @property
    def class_kind(self) -> str:
        """How the model file holds the classes: as "number", "boolean" or "text"."""
        raise NotImplementedError

    @property
    def schema_arrays(self) -> dict[str, Any]:
        """The arrays of the model file that describe the columns."""
        raise NotImplementedError

    def locate(self, names: list[str], count: int) -> list[int]:
        """The positions of the training columns in a table with `count` columns of those names."""
        columns = self.columns
        return locate_columns(columns if self.named else [], len(columns), names, count)

    def read(self, X: Any) -> Data:
        """Converts the training columns of a new table, as the fit converted them."""
        return read_table(X, self.locate, self.read_options)

    def field_values(self) -> dict[str, Any]:
        """The dataclass fields by name, without any cached properties."""
        return {each.name: getattr(self, each.name) for each in fields(self)}

    def __getstate__(self) -> dict[str, Any]:
        """Gives `declared` as plain values, since skops, which MLflow uses, cannot save a dtype."""
        state = self.field_values()
        if self.declared is not None:
            state["declared"] = (self.declared.categories.to_numpy(), bool(self.declared.ordered))
        return state

    def __setstate__(self, state: dict[str, Any]) -> None:
        """An older pickle holds `declared` as the dtype itself, or lacks it."""
        vars(self).update(state)
        if isinstance(state.get("declared"), tuple):
            vars(self)["declared"] = pd.CategoricalDtype(*state["declared"])
