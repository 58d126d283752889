"""Sparse matrices. The core reads only dense ones, so they are expanded first."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

_MOST_DENSE_CELLS = 2**28
_CELLS_IN_A_BLOCK = 2**22


def to_dense(X: Any) -> NDArray[Any]:
    """A dense copy of a whole sparse matrix, as a fit needs."""
    if np.prod(X.shape, dtype=float) > _MOST_DENSE_CELLS:
        raise ValueError(
            f"X is sparse with shape {X.shape}, but a fit makes it dense only up to "
            f"{_MOST_DENSE_CELLS:,} cells. Pass X.toarray() if memory allows, keep fewer columns, "
            "or give categories as they are instead of one-hot encoded"
        )
    return np.asarray(X.toarray(order="F"))


def dense_blocks(X: Any) -> Iterator[NDArray[Any]]:
    """A sparse matrix as dense blocks of rows, so that prediction takes little memory."""
    X, step = X.tocsr(), max(1, _CELLS_IN_A_BLOCK // max(1, X.shape[-1]))
    for first in range(0, max(1, X.shape[0]), step):
        yield X[first : first + step].toarray()
