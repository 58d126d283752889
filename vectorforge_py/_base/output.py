"""scikit-learn's `set_output`, for the transformers.

scikit-learn's own mixin is not used, because it renames the first argument of `transform` to X.
"""

from collections.abc import Sequence
from typing import Any, Self

import numpy as np
import pandas as pd
from sklearn import get_config

from .._data.frames import pandas_frame
from .model import Model

_CONTAINERS = ("default", "pandas", "polars")


class ChoosesOutput(Model):
    """A model whose `transform` returns the kind of table that the user has chosen."""

    _output: str | None = None
    """The choice of `set_output`. None follows scikit-learn's `transform_output` setting."""

    def set_output(self, *, transform: str | None = None) -> Self:
        """Makes `transform` and `fit_transform` return a "pandas" or a "polars" DataFrame.

        With "default", they return a pandas DataFrame if the columns of the fit had names, and
        otherwise an array. None changes nothing. The model file does not keep the choice.
        """
        if transform is not None:
            if transform not in _CONTAINERS:
                raise ValueError(f"transform must be one of {_CONTAINERS}, but is {transform!r}")
            self._output = transform
        return self

    def __sklearn_clone__(self) -> Self:
        copy: Self = super().__sklearn_clone__()
        if "_output" in vars(self):
            copy._output = self._output
        return copy

    def _as_chosen(self, result: Any, X: Any, names: Sequence[str] = ()) -> Any:
        """The result of transforming X, as the chosen kind of table. `names` names an array."""
        container = self._output or get_config()["transform_output"]
        if container == "default":
            return result
        if isinstance(result, np.ndarray):
            given = X if isinstance(X, pd.Series) else pandas_frame(X)
            index = None if given is None else given.index
            result = pd.DataFrame(result, index, list(names), copy=False)
        if container == "pandas":
            return result
        import polars

        return polars.from_pandas(result, nan_to_null=False)
