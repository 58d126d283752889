"""Noticing pandas arguments whose rows are those of X in another order.

Rows are matched by position. An index with other labels than X's says nothing against that, but one
with the same labels in another order nearly always means that only one of the two was sorted.
"""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from .frames import row_labels
from .warning import warn


class IndexedArray(np.ndarray[Any, Any]):
    """A structured array that remembers the index of the pandas columns it was made from.

    Picking rows picks their labels too. Any other new array has no index.
    """

    row_index: "pd.Index[Any] | None" = None

    def __getitem__(self, key: Any) -> Any:
        picked = super().__getitem__(key)
        if not isinstance(picked, IndexedArray):
            return picked
        if self.row_index is None or picked.dtype != self.dtype or picked.ndim != 1:
            return picked.view(np.ndarray)
        picked.row_index = self.row_index[np.arange(len(self))[key]]
        return picked

    def sort(self, *arguments: Any, **options: Any) -> None:
        super().sort(*arguments, **options)
        self.row_index = None


def with_index(values: NDArray[np.void], *sources: Any) -> NDArray[np.void]:
    """The array, with the index of the first of the sources that has one."""
    for source in sources:
        if (index := row_labels(source)) is not None:
            indexed = values.view(IndexedArray)
            indexed.row_index = index
            return indexed
    return values


def _is_reordered(index: "pd.Index[Any]", other: "pd.Index[Any]") -> bool:
    if len(index) != len(other) or index.nlevels != other.nlevels or index.equals(other):
        return False
    labels = np.concatenate([each.to_flat_index().to_numpy(object) for each in (index, other)])
    first, second = np.split(pd.factorize(labels)[0], 2)
    return not np.array_equal(first, second) and np.array_equal(np.sort(first), np.sort(second))


def check_row_order(
    X: Any, arguments: Mapping[str, Any], *, subject: str = "X", only_warns: bool = False
) -> None:
    """Refuses any of the named arguments whose index has X's labels in another order."""
    if (index := row_labels(X)) is None:
        return
    for name, values in arguments.items():
        is_array = isinstance(values, IndexedArray)
        other = values.row_index if is_array else row_labels(values)
        if other is None or not _is_reordered(index, other):
            continue
        by_label, by_position = (
            (f"make {name} from columns in {subject}'s order", f"pass np.asarray({name})")
            if is_array
            else (f"pass {name}.loc[{subject}.index]", f"{name}.to_numpy()")
        )
        message = (
            f"the index of {name} has the labels of {subject}'s in another order, but rows are "
            f"matched by position; {by_label} to match them by label, or {by_position} if the "
            "positions are right"
        )
        if not only_warns:
            raise ValueError(message)
        warn(message)
