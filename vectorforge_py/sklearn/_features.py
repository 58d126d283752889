"""X as scikit-learn's users give it: sparse, or with numbers that stand for categories."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy.sparse import issparse

from .._data.columns import Column, as_series, read_column
from .._data.table import Locate, Table, open_table, read_table

Mask = NDArray[np.bool_]

_MOST_DENSE_CELLS = 2**28
_CELLS_IN_A_BLOCK = 2**22


def dense_for_fit(X: Any) -> Any:
    """X itself, or a dense copy of a sparse X."""
    if not issparse(X):
        return X
    if np.prod(X.shape, dtype=float) > _MOST_DENSE_CELLS:
        raise ValueError(
            f"X is sparse with shape {X.shape}, but a fit makes it dense only up to "
            f"{_MOST_DENSE_CELLS:,} cells. Pass X.toarray() if memory allows, keep fewer columns, "
            "or give categories as they are instead of one-hot encoded"
        )
    return X.toarray(order="F")


def dense_blocks(X: Any) -> Iterator[Any]:
    """A sparse X as dense blocks of rows, so that prediction takes little memory."""
    X, step = X.tocsr(), max(1, _CELLS_IN_A_BLOCK // max(1, X.shape[-1]))
    for first in range(0, max(1, X.shape[0]), step):
        yield X[first : first + step].toarray()


def declared_categories(X: Any, declared: Any) -> Mask | None:
    """The columns that `categorical_features` picks."""
    if declared is None:
        return None
    source = open_table(X)
    if isinstance(declared, str) and declared == "from_dtype":
        dtypes = (as_series(source.column(j)).dtype for j in range(source.width))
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


def _read_feature(values: Any, subject: str, is_category: bool) -> Column:
    series = as_series(values)
    dtype = series.dtype
    of_numbers = isinstance(dtype, pd.CategoricalDtype) and dtype.categories.dtype.kind in "fiub"
    if of_numbers and not is_category:
        series = series.astype(np.float64)
    column = read_column(series, subject)
    if not is_category:
        return column
    if column.kind in ("number", "time"):
        column = read_column(series.astype("category"), subject)
    return column._replace(kind="category")


def read_features(X: Any, categories: Mask | None, locate: Locate | None = None) -> Any:
    """Converts a dense X. The columns in `categories` become unordered categories.

    Of the others, a Categorical of numbers is read as numbers, and text is still a category.
    """
    if categories is None and isinstance(X, np.ndarray) and not X.dtype.names:
        table = read_table(X, locate)
        if locate and isinstance(table, np.ndarray):
            locate([], table.shape[1])
        return table
    source = open_table(X)
    positions = locate(source.names, source.width) if locate else range(source.width)
    names = source.shown_names
    columns = [
        _read_feature(
            source.column(j), f'column "{names[j]}"', categories is not None and categories[k]
        )
        for k, j in enumerate(positions)
    ]
    return Table(source.rows, columns, [names[j] for j in positions] if source.names else [])


def shape_of(table: Table | NDArray[Any]) -> tuple[int, int]:
    """The rows and columns of a converted table."""
    if isinstance(table, Table):
        return table.rows, len(table.columns)
    return table.shape[0], table.shape[1]


def categories_of(table: Table | NDArray[Any]) -> Mask | None:
    """Which columns of a converted table are categories, or None if none is."""
    columns = table.columns if isinstance(table, Table) else []
    mask = np.array([column.kind in ("category", "ordered") for column in columns], dtype=bool)
    return mask if mask.any() else None
