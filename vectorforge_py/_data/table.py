"""X, in any supported form, as something that the core can read where it lies."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy.sparse import issparse

from .columns import Column, as_floats, library_of, read_column

Locate = Callable[[list[str], int], Sequence[int]]
"""Given a table's names (none, if it has none) and width, the positions of the wanted columns."""


class Table(NamedTuple):
    """Converted columns. `names` is empty when they have none."""

    rows: int
    columns: list[Column]
    names: list[str]


class Source(NamedTuple):
    """A table whose columns are yet to be converted, so that unused ones never are."""

    rows: int
    width: int
    names: list[str]
    column: Callable[[int], Any]

    @property
    def shown_names(self) -> list[str]:
        """The names, or x1, x2, ... for a table that has none."""
        return self.names or [f"x{j + 1}" for j in range(self.width)]


def names_to_match(names: list[str], wanted: Sequence[str]) -> list[str]:
    """A table's names, or none: pandas' default 0, 1, 2 are names only if the wanted ones are."""
    numbered = all(name == str(j) for j, name in enumerate(names))
    return [] if numbered and not all(name.isdigit() for name in wanted) else names


def as_array(values: Any) -> NDArray[Any]:
    """An array in which every cell keeps its own type, and masked cells are missing."""
    if np.ma.isMaskedArray(values):
        kind = np.float64 if values.dtype.kind in "fiu" else object
        return np.where(np.ma.getmaskarray(values), np.nan, values.data.astype(kind))
    if hasattr(values, "__array__"):
        return np.asarray(values)
    try:
        array = np.asarray(values)
    except ValueError:  # ragged, which the caller reports
        return np.fromiter(values, dtype=object)
    return np.array(values, dtype=object) if array.dtype.kind in "US" else array


def _open_frame(X: Any) -> Source | None:
    if isinstance(X, Mapping) or (isinstance(X, np.ndarray) and X.dtype.names):
        X = pd.DataFrame(X)
    elif isinstance(X, list) and X and isinstance(X[0], Mapping):
        X = pd.DataFrame.from_records(X)
    if isinstance(X, pd.DataFrame):
        return Source(*X.shape, [str(name) for name in X.columns], lambda j: X.iloc[:, j])
    if library_of(X) == "polars" and hasattr(X, "to_series"):
        return Source(X.height, X.width, X.columns, X.to_series)
    if library_of(X) == "pyarrow" and hasattr(X, "column_names"):
        return Source(X.num_rows, X.num_columns, X.column_names, X.column)
    return None


def _open_matrix(X: Any) -> NDArray[Any]:
    if issparse(X):
        raise TypeError("X is sparse, and sparse input is not supported; pass X.toarray()")
    if library_of(X) == "polars" and hasattr(X, "collect"):
        raise TypeError("X is a lazy frame; pass X.collect()")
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
    return matrix


def open_table(X: Any) -> Source:
    """Finds the shape and the names of X, and converts nothing."""
    source = _open_frame(X)
    if source is not None:
        return source
    matrix = _open_matrix(X)
    return Source(len(matrix), matrix.shape[1], [], lambda j: matrix[:, j])


def read_table(X: Any, locate: Locate | None = None) -> Table | NDArray[Any]:
    """Converts all columns of X, or those that `locate` picks. A numeric matrix stays a matrix."""
    plain = type(X) is np.ndarray and X.ndim == 2
    source = None if plain else _open_frame(X)
    if source is None:
        matrix = X if plain else _open_matrix(X)
        if matrix.dtype.kind in "fiub":
            return as_floats(matrix)
        source = open_table(matrix)
    positions = locate(source.names, source.width) if locate else range(source.width)
    names = source.shown_names
    columns = [read_column(source.column(j), f'column "{names[j]}"') for j in positions]
    return Table(source.rows, columns, [names[j] for j in positions] if source.names else [])
