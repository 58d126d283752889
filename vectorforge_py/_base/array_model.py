"""The base classes of the models whose fitted state is a few named arrays instead of trees."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Self

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from sklearn.utils import TransformerTags

from .. import _core
from .._data.frames import pandas_frame
from .._data.labels import Examples, declared_categories, own_labels, stored_labels
from .._data.table import Data, read_table
from .output import ChoosesOutput
from .state import FittedState
from .table_model import TableModel


@dataclass(frozen=True, eq=False)
class Arrays(FittedState):
    """The fitted state of a model that is not made of trees."""

    stored: dict[str, Any]
    """The arrays of the model file. cpp/core/baselines/stored.cpp checks their shapes."""
    found: dict[str, Any] = field(default_factory=dict)
    """Further results of the fit, which the model file does not keep."""

    @classmethod
    def learn(
        cls, kind: str, data: Examples | Data, n_jobs: int | None = None, **parameters: object
    ) -> "Arrays":
        """Runs the core's part of a fit. Python may then add arrays with `finished`."""
        arrays = _core.fit_arrays(kind, parameters, data, isinstance(data, Examples), n_jobs)
        found = {name[4:]: arrays.pop(name) for name in list(arrays) if name.startswith("fit.")}
        if not isinstance(data, Examples):
            return cls(arrays, found)
        classes = own_labels(data.labels, found.pop("example_rows").astype(np.intp))
        return cls(arrays, found, classes=classes, declared=declared_categories(data.labels))

    def finished(self, **arrays: Any) -> "Arrays":
        """A copy that stores these arrays too, and drops `found`."""
        flat = {name: np.array(values, dtype=np.float64).ravel() for name, values in arrays.items()}
        if flat:  # The core has checked any model that it fitted alone.
            _core.check_arrays(self.stored | flat)
        return replace(self, stored=self.stored | flat, found={})

    @property
    def columns(self) -> list[str]:
        return list(self.stored["columns.name"])

    @property
    def named(self) -> bool:
        return bool(self.stored["columns.named"][0])

    @property
    def class_kind(self) -> str:
        return str(self.stored["classes.kind"][0])

    @property
    def schema_arrays(self) -> dict[str, Any]:
        return self.stored

    def matrix(self, name: str) -> NDArray[np.float64]:
        """A stored array as a matrix, with one column for each training column."""
        return np.reshape(self.stored[name], (-1, len(self.stored["columns.name"])))

    def query(
        self, X: Any, n_jobs: int | None = None, *, probabilities: bool = False
    ) -> NDArray[np.float64]:
        return _core.query_arrays(self.stored, self.read(X), probabilities, n_jobs)

    def frame(self, values: NDArray[Any], names: Sequence[str], X: Any) -> Any:
        """A transformer's result: a DataFrame if the training columns had names, or an array."""
        if not self.named:
            return values
        given = pandas_frame(X)
        index = None if given is None else given.index
        return pd.DataFrame(values, index, list(names), copy=False)


class ArrayModel(TableModel):
    """A model whose fitted state is `Arrays`."""

    _fitted: Arrays

    def to_bytes(self) -> bytes:
        """The contents of the model file. `load_model` reads them, in Python or in R."""
        return _core.pack_arrays(self._state.stored)

    def __str__(self) -> str:
        if not self.__sklearn_is_fitted__():
            return f"{self!r}, not fitted"
        width = self.n_features_in_
        return f"{self!r}, fitted on {width} column{'' if width == 1 else 's'}"

    def _array(self, name: str) -> NDArray[np.float64]:
        return np.array(self._state.stored[name])

    @classmethod
    def _from_bytes(cls, stored: bytes) -> Self:
        arrays = _core.unpack_arrays(stored)
        arguments = {}
        for name in cls._parameter_defaults():
            kept = arrays.get("parameters." + name.rstrip("_"), ())
            # The core does not validate these three in a file, so they keep their defaults.
            if len(kept) and name not in ("n_jobs", "mean", "sd"):
                value = kept[0] if isinstance(kept, list) else float(kept[0])
                whole = isinstance(value, float) and value.is_integer()
                arguments[name] = int(value) if whole else value
        model = cls(**arguments)
        labels = arrays.get("classes.label", ())
        classes = stored_labels(arrays["classes.kind"][0], labels) if len(labels) else np.empty(0)
        model._fitted = Arrays(arrays, classes=classes)
        return model


class Transformer(ArrayModel, ChoosesOutput):
    """A model that transforms a table: to a DataFrame if the training columns had names."""

    def fit(self, X: Any, y: Any = None) -> Self:
        """Learns from X, and ignores y. A fit that fails leaves the previous one."""
        self._fitted = Arrays.learn(self._type, read_table(X)).finished()
        return self

    def transform(self, X: Any) -> Any:
        """The transformed table. A missing cell stays missing."""
        state = self._state
        return self._result(state, state.query(X), X)

    def fit_transform(self, X: Any, y: Any = None) -> Any:
        """`fit`, and then `transform`."""
        return self.fit(X).transform(X)

    def get_feature_names_out(self, input_features: Any = None) -> NDArray[np.object_]:
        """The names of the result's columns.

        Args:
            input_features: Names for the columns of the fit, in place of x1, x2, ... If those had
                names, these must be the same.
        """
        state = self._state
        inputs = state.columns if input_features is None else list(map(str, input_features))
        if state.named and inputs != state.columns:
            raise ValueError("input_features is not equal to feature_names_in_")
        if len(inputs) != len(state.columns):
            raise ValueError(
                f"input_features should have length equal to the {len(state.columns)} columns of "
                f"the fit, but has {len(inputs)}"
            )
        return np.array(self._output_names(state, inputs), dtype=object)

    def _output_names(self, state: Arrays, inputs: list[str]) -> Sequence[str]:
        """The names of the result's columns, if those of the fit are called `inputs`."""
        return inputs

    def _result(self, state: Arrays, values: NDArray[Any], X: Any) -> Any:
        """The transformed values of X, as the table that `transform` returns."""
        names = self._output_names(state, state.columns)
        return self._as_chosen(state.frame(values, names, X), X, names)

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.transformer_tags = TransformerTags()
        return tags
