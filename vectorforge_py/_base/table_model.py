"""The base class of the models that learn directly from a table's columns."""

from typing import Self

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from .._data.schema import schema_frame
from .model import Model
from .state import FittedState


class TableModel(Model):
    """Any model except `Pipeline` and `ColumnTransformer`. Named columns are matched by name."""

    _fitted: FittedState

    @property
    def n_features_in_(self) -> int:
        """The number of columns in the fit."""
        return len(self._state.columns)

    @property
    def feature_names_in_(self) -> NDArray[np.object_]:
        """The names of the columns in the fit, if they had any."""
        state = self._state
        if not state.named:
            raise AttributeError("the columns that this model was fitted on had no names")
        return np.array(state.columns, dtype=object)

    def schema(self) -> pd.DataFrame:
        """How the fit read each `column`: its `kind`, and a list of its `levels` if it has any.

        The kinds are "number", "date", "time", "duration", "category", "ordered", "text"
        and "empty". Free text has no levels, since only its words are read.
        Of a column with over 32 categories, a tree model keeps only the labels that its predictions
        need, and `omitted` counts the others. `format` shows how text spelled numbers or dates,
        such as "$1,234.5" or "DD/MM/YYYY", and is otherwise empty.
        """
        return schema_frame(self._state.schema_arrays)

    @classmethod
    def _from_bytes(cls, stored: bytes) -> Self:
        raise NotImplementedError
