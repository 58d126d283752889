"""Noticing pandas arguments whose rows are those of X in another order.

Rows are matched by position. An index with other labels than X's says nothing against that, but one
with the same labels in another order nearly always means that only one of the two was sorted.
"""

import inspect
import os
import warnings
from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd

from .frames import row_labels

_PACKAGE = os.path.dirname(os.path.dirname(__file__)) + os.sep


def _is_reordered(index: "pd.Index[Any]", other: "pd.Index[Any]") -> bool:
    if len(index) != len(other) or index.nlevels != other.nlevels or index.equals(other):
        return False
    labels = np.concatenate([each.to_flat_index().to_numpy(object) for each in (index, other)])
    first, second = np.split(pd.factorize(labels)[0], 2)
    return not np.array_equal(first, second) and np.array_equal(np.sort(first), np.sort(second))


def _warn_caller(message: str) -> None:
    """Warns at the first line outside this package."""
    frame, level = inspect.currentframe(), 1
    while frame and frame.f_code.co_filename.startswith(_PACKAGE):
        frame, level = frame.f_back, level + 1
    warnings.warn(message, stacklevel=level)


def check_row_order(
    X: Any, arguments: Mapping[str, Any], *, subject: str = "X", only_warns: bool = False
) -> None:
    """Refuses any of the named arguments whose index has X's labels in another order."""
    if (index := row_labels(X)) is None:
        return
    for name, values in arguments.items():
        if (other := row_labels(values)) is None or not _is_reordered(index, other):
            continue
        message = (
            f"the index of {name} has the labels of {subject}'s in another order, but rows are "
            f"matched by position; pass {name}.loc[{subject}.index] to match them by label, or "
            f"{name}.to_numpy() if the positions are right"
        )
        if not only_warns:
            raise ValueError(message)
        _warn_caller(message)
