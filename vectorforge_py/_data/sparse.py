"""scipy's sparse matrices and arrays, in the form that the core reads."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray


class SparseTable(NamedTuple):
    """The arrays of the CSR or the CSC form, with no cell stored twice."""

    shape: tuple[int, int]
    starts: NDArray[np.int64]
    indices: NDArray[np.int32]
    values: NDArray[np.float64]
    is_by_row: bool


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
