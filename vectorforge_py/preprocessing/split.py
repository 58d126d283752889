"""Splitting rows into a training part and a test part."""

from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from .. import _core
from .._base.model import resolve_seed
from .._data.alignment import check_row_order
from .._data.frames import take_rows


class Split(NamedTuple):
    """The parts of X and y, each in its own type."""

    X_train: Any
    X_test: Any
    y_train: Any
    y_test: Any


def _count_rows(values: Any, subject: str) -> int:
    shape = getattr(values, "shape", None) or (hasattr(values, "__len__") and [len(values)])
    if not shape:
        raise TypeError(f"{subject} must be a table or a vector, but is {values!r}")
    return int(shape[0])


def train_test_split(X: Any, y: Any, test_size: float = 0.2, seed: int | None = None) -> Split:
    """Shuffles the rows, and trains on the first floor(n * (1 - test_size)).

    A seed picks the rows that R's `set.seed(seed); sample(n)` does. None draws a seed from numpy's
    global generator.

    Example:
        >>> train_test_split(range(10), range(10), seed=42).y_test
        [6, 2]
    """
    X = pd.DataFrame(X) if isinstance(X, Mapping) else X
    rows, labels = _count_rows(X, "X"), _count_rows(y, "y")
    if rows != labels:
        raise ValueError(f"X has {rows} rows, but y has {labels} values")
    check_row_order(X, {"y": y})
    order, training = _core.split_rows(rows, {"test_size": test_size, "seed": resolve_seed(seed)})
    halves = np.split(order.astype(np.intp), [training])
    return Split(*(take_rows(values, half) for values in (X, y) for half in halves))
