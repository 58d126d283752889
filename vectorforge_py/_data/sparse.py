"""scipy's sparse matrices and pandas' sparse columns, in the form that the core reads."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray


class SparseTable(NamedTuple):
    """The arrays of the CSR or the CSC form, with no cell stored twice."""

    shape: tuple[int, int]
    starts: NDArray[np.int64]
    indices: NDArray[np.int32]
    values: NDArray[np.float64]
    is_by_row: bool
    names: Sequence[str] = ()


def read_sparse(X: Any) -> SparseTable:
    """Converts any format. A sorted CSR or CSC of float64 is not copied, and X never changes."""
    if X.ndim != 2:
        raise ValueError(f"X must be a table of rows and columns, but has shape {X.shape}")
    if X.dtype.kind == "c":
        raise ValueError("Complex data not supported: X holds complex numbers")
    if X.format not in ("csr", "csc"):
        X = X.tocsr()
    if not X.has_canonical_format:
        X = X.copy()
        X.sum_duplicates()
    return SparseTable(
        X.shape,
        np.ascontiguousarray(X.indptr, np.int64),
        np.ascontiguousarray(X.indices, np.int32),
        np.ascontiguousarray(X.data, np.float64),
        X.format == "csr",
    )


def _omits_zeros(column: "pd.Series[Any]") -> bool:
    dtype = column.dtype
    return (
        isinstance(dtype, pd.SparseDtype) and pd.notna(dtype.fill_value) and dtype.fill_value == 0
    )


def are_mostly_sparse(columns: Sequence[Any]) -> bool:
    """Whether all are columns of numbers, and over half of them leave out their zeros."""
    kinds = (pd.Series, np.ndarray)
    if not all(isinstance(each, kinds) and each.dtype.kind in "fiub" for each in columns):
        return False
    return 2 * sum(map(_omits_zeros, columns)) > len(columns)


def _stored_cells(column: Any) -> tuple[NDArray[Any], NDArray[Any]]:
    if _omits_zeros(column):
        return column.array.sp_index.to_int_index().indices, column.array.sp_values
    values = pd.Series(column).to_numpy(dtype=np.float64, na_value=np.nan)
    rows = np.flatnonzero(values)
    return rows, values[rows]


def join_sparse(rows: int, columns: Sequence[Any], names: Sequence[str]) -> SparseTable:
    """Joins columns that `are_mostly_sparse`."""
    indices, values = zip(*map(_stored_cells, columns), strict=True)
    return SparseTable(
        (rows, len(columns)),
        np.cumsum([0, *map(len, indices)], dtype=np.int64),
        np.concatenate(indices, dtype=np.int32),
        np.concatenate(values, dtype=np.float64),
        is_by_row=False,
        names=names,
    )
