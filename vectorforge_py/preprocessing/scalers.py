"""Scaling columns, and dropping those that do not vary."""

from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from .. import _core
from .._base.array_model import Arrays, Transformer
from .._data.frames import is_frame, take_columns
from .._data.table import as_array, read_table


class StandardScaler(Transformer):
    """Gives each column a mean of 0 and a standard deviation of 1.

    Args:
        mean: With `sd`, a number for each column, which makes a scaler that needs no fit. A dict
            or a Series names the columns. `fit` replaces both with what it finds.
        sd: See `mean`.

    Example:
        >>> StandardScaler().fit_transform([[1], [2], [3]]).ravel().tolist()
        [-1.0, 0.0, 1.0]
    """

    _type = "StandardScaler"

    def __init__(self, mean: Any = None, sd: Any = None) -> None:
        self.mean = mean
        self.sd = sd

    @property
    def mean_(self) -> NDArray[np.float64]:
        """Each column's mean."""
        return self._array("mean")

    @property
    def sd_(self) -> NDArray[np.float64]:
        """Each column's standard deviation, with n - 1. It is 1 for a constant column."""
        return self._array("sd")

    def __sklearn_is_fitted__(self) -> bool:
        return super().__sklearn_is_fitted__() or self.mean is not None or self.sd is not None

    @property
    def _state(self) -> Arrays:
        if "_fitted" in self.__dict__ or not self.__sklearn_is_fitted__():
            return super()._state
        mean, sd = self.mean, self.sd
        table: Any = np.zeros((1, np.size(mean)))
        if hasattr(mean, "keys"):
            table = {name: [0] for name in dict(mean)}
            sd = [sd.get(name) for name in table] if hasattr(sd, "keys") else sd
            mean = [mean[name] for name in table]
        return Arrays.learn(self._type, read_table(table), mean=mean, sd=sd)


class MinMaxScaler(Transformer):
    """Maps each column's range to 0..1, and a constant column to 0."""

    _type = "MinMaxScaler"

    @property
    def minv_(self) -> NDArray[np.float64]:
        """Each column's least value."""
        return self._array("minv")

    @property
    def maxv_(self) -> NDArray[np.float64]:
        """Each column's greatest value."""
        return self._array("maxv")


class KeptColumns(NamedTuple):
    """A table, and where its columns were in the original, counting from 0."""

    X: Any
    keep: NDArray[np.intp]


def drop_constant_columns(X: Any, eps: float = 1e-12) -> KeptColumns:
    """Keeps the columns whose variance is above `eps`, or that have more than one label."""
    keep = _core.varying_columns(read_table(X), {"eps": eps})
    X = pd.DataFrame(X) if isinstance(X, dict) else X
    kept = take_columns(X, keep) if is_frame(X) else as_array(X)[:, keep]
    return KeptColumns(kept, np.array(keep, dtype=np.intp))
