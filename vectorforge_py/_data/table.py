"""The table reader: X, in any supported form, as arrays that the core reads without a copy.

`open_table` finds a table's shape and names. `read_table` then converts the wanted columns.
"""

from collections.abc import Callable, Sequence
from os import PathLike
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy.sparse import issparse

from .. import _core
from .columns import Column, as_floats, read_categories, read_column
from .frames import Source, open_frame, to_numpy_or_pandas
from .sparse import SparseTable, are_mostly_sparse, join_sparse, read_sparse

Mask = NDArray[np.bool_]
Locate = Callable[[list[str], int], Sequence[int]]
"""Takes a table's column names, if any, and its width. Returns the wanted columns' positions."""


class Table(NamedTuple):
    """Converted columns. `names` is empty when they have none."""

    rows: int
    columns: list[Column]
    names: list[str]

    @property
    def shape(self) -> tuple[int, int]:
        return self.rows, len(self.columns)


Data = Table | SparseTable | NDArray[Any]
"""A converted table. A numeric matrix stays a matrix."""


class ReadOptions(NamedTuple):
    """How columns are interpreted. A fitted model reads new tables with the options of its fit."""

    categorical: Mask | None = None
    """Marks those of the wanted columns that are unordered categories, whatever their type."""
    numeric_categories_as_numbers: bool = False
    """Whether an unmarked Categorical of numbers is read as numbers, as scikit-learn reads it."""


BY_TYPE = ReadOptions()
"""Reads each column as its type suggests."""


def locate_columns(wanted: list[str], width: int, names: list[str], count: int) -> list[int]:
    """Finds the `width` wanted columns among a table's `count` columns.

    They are matched by name if both `wanted` and `names` are given, and otherwise by position.
    pandas' default names 0, 1, 2, ... count as names only if the wanted names are numbers too.
    """
    numbered = all(name == str(j) for j, name in enumerate(names))
    if numbered and not all(name.isdigit() for name in wanted):
        names = []
    return _core.locate_like(wanted, width, names, count)


def as_array(values: Any) -> NDArray[Any]:
    """An array in which every cell keeps its own type, and masked cells are missing."""
    if np.ma.isMaskedArray(values):
        kind = np.float64 if values.dtype.kind in "fiu" else object
        return np.where(np.ma.getmaskarray(values), np.nan, values.data.astype(kind))
    if hasattr(values, "__array__"):
        return np.asarray(values)
    try:
        array = np.asarray(values)
    except ValueError:  # The rows differ in length, which the caller reports.
        return np.fromiter(values, dtype=object)
    return np.array(values, dtype=object) if array.dtype.kind in "US" else array


def _open_matrix(X: Any) -> Source:
    if isinstance(X, str | PathLike):
        raise ValueError("X is one string or path; read the file first, as with pandas.read_csv")
    if isinstance(X, pd.Series):
        raise ValueError(
            "X is a Series. Reshape your data with X.to_frame() if it is one column, or select one "
            "row with df.iloc[[i]]"
        )
    matrix = as_array(X)
    if matrix.ndim == 1 and matrix.dtype == object and len(matrix) and np.ndim(matrix[0]):
        raise ValueError("the rows of X differ in length, or have a list in a cell")
    if matrix.ndim != 2:
        raise ValueError(
            f"X must be a table of rows and columns, but has shape {matrix.shape}. Reshape your "
            "data with X.reshape(-1, 1) if it is one column, or X.reshape(1, -1) if it is one row"
        )
    numeric = matrix if matrix.dtype.kind in "fiub" else None
    return Source(len(matrix), matrix.shape[1], [], lambda j: matrix[:, j], numeric)


def open_table(X: Any, *, accept_sparse: bool = False) -> Source:
    """Finds the shape and the column names of X. An opened table is returned as it is."""
    if isinstance(X, Source):
        return X
    if issparse(X):
        if not accept_sparse:
            raise TypeError("X is sparse, but this call needs a dense table; pass X.toarray()")
        table = read_sparse(X)
        return Source(*table.shape, [], lambda j: X.tocsc()[:, [j]].toarray()[:, 0], sparse=table)
    return open_frame(X) or _open_matrix(X)


def _read_feature(
    values: Any, subject: str, index: int, options: ReadOptions, is_fitted: bool
) -> Column:
    if options.categorical is not None and options.categorical[index]:
        return read_categories(values, subject, is_fitted=is_fitted)
    if options.numeric_categories_as_numbers:
        values = to_numpy_or_pandas(values)
        dtype = values.dtype
        if isinstance(dtype, pd.CategoricalDtype) and dtype.categories.dtype.kind in "fiub":
            values = values.astype(np.float64)
    return read_column(values, subject, is_fitted=is_fitted)


def read_table(
    X: Any,
    locate: Locate | None = None,
    options: ReadOptions = BY_TYPE,
    *,
    keep_sparse: bool = False,
) -> Data:
    """Converts all columns of X, or those that a fitted model's `locate` picks.

    A numeric matrix is returned whole, and the core checks its width. With `keep_sparse`, a pandas
    frame of mostly sparse columns becomes a sparse table.
    """
    keeps_matrix = options.categorical is None or not options.categorical.any()
    # This shortcut matters when a single row is predicted.
    if keeps_matrix and type(X) is np.ndarray and X.ndim == 2 and X.dtype.kind in "fiub":
        return as_floats(X)
    source = open_table(X)
    if keeps_matrix and source.matrix is not None:
        return as_floats(source.matrix)
    if source.sparse is not None:
        if not keeps_matrix:
            raise ValueError(
                "categorical_features needs a dense X, but X is sparse; pass X.toarray()"
            )
        return source.sparse
    positions = locate(source.names, source.width) if locate else range(source.width)
    names = source.shown_names
    kept_names = [names[j] for j in positions] if source.names else []
    given = source.columns(positions)
    if keep_sparse and keeps_matrix and are_mostly_sparse(given):
        return join_sparse(source.rows, given, kept_names)
    columns = [
        _read_feature(given[index], f'column "{names[j]}"', index, options, locate is not None)
        for index, j in enumerate(positions)
    ]
    return Table(source.rows, columns, kept_names)
