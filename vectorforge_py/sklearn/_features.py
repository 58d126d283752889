"""scikit-learn's `categorical_features`, and the `is_categorical_` that results from it."""

from typing import Any

import numpy as np
import pandas as pd

from .._base.state import FittedState
from .._data.columns import as_series
from .._data.frames import Source
from .._data.table import Data, Mask, Table


def categorical_mask(source: Source, declared: Any) -> Mask | None:
    """The columns that `categorical_features` selects."""
    if declared is None:
        return None
    if isinstance(declared, str) and declared == "from_dtype":
        if source.sparse is not None or source.matrix is not None:
            return None
        given = source.columns(range(source.width))
        dtypes = (None if type(each) is np.ndarray else as_series(each).dtype for each in given)
        return np.array([isinstance(dtype, pd.CategoricalDtype) for dtype in dtypes], dtype=bool)
    picks = np.asarray(declared)
    if picks.ndim == 1 and picks.dtype == bool and len(picks) == source.width:
        return picks
    if picks.ndim != 1 or (picks.size and picks.dtype.kind not in "iuUO"):
        raise ValueError(
            'categorical_features must be None, "from_dtype", column names, column positions, or '
            f"a boolean for each of the {source.width} columns, but got {declared!r}"
        )
    columns: list[Any] = list(range(source.width)) if picks.dtype.kind in "iu" else source.names
    mask = np.zeros(source.width, dtype=bool)
    for pick in picks.tolist():
        if pick not in columns:
            raise ValueError(f"categorical_features has {pick!r}, but X has no such column")
        mask[columns.index(pick)] = True
    return mask


def is_categorical(table: Data, fitted: FittedState) -> Mask | None:
    """Which columns of its training table a fit took for categories, or None if it took none."""
    if not isinstance(table, Table) or not any(column.has_levels for column in table.columns):
        return None
    declared = [column.kind in ("category", "ordered") for column in table.columns]
    mask = np.array(declared) | np.isin(
        fitted.schema_arrays["columns.kind"], ["category", "ordered"]
    )
    return mask if mask.any() else None
