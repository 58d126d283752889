"""What the models that are not trees have in common: their state is a few named arrays."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any, ClassVar, Self

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from sklearn.exceptions import NotFittedError
from sklearn.utils import TransformerTags

from .. import _core
from .._data.labels import Examples, own_labels, stored_labels
from .._data.table import Table, names_to_match, read_table
from .model import Model

Data = Table | NDArray[Any]


@dataclass(frozen=True, eq=False)
class Arrays:
    """All that a fit leaves behind, in one value, so that a refit replaces it in one step."""

    stored: dict[str, Any]
    """The arrays of the model file. cpp/core/baselines/stored.cpp checks their shapes."""
    classes: NDArray[Any]
    """Sorted, in y's own type. Empty unless the model is a classifier."""
    declared: pd.CategoricalDtype | None = None
    found: dict[str, Any] = field(default_factory=dict)
    """What the fit found, and the file does not keep."""

    @classmethod
    def learn(
        cls, kind: str, data: Examples | Data, n_jobs: int | None = None, **parameters: object
    ) -> "Arrays":
        """The core's part of a fit."""
        arrays = _core.fit_arrays(kind, parameters, data, isinstance(data, Examples), n_jobs)
        found = {name[4:]: arrays.pop(name) for name in list(arrays) if name.startswith("fit.")}
        if not isinstance(data, Examples):
            return cls(arrays, np.empty(0), None, found)
        classes = own_labels(data.labels, found.pop("example_rows").astype(np.intp))
        dtype = data.labels.dtype
        declared = dtype if isinstance(dtype, pd.CategoricalDtype) else None
        return cls(arrays, classes, declared, found)

    def finished(self, **arrays: Any) -> "Arrays":
        """With the arrays that Python computed, and without what only the fit needed."""
        flat = {name: np.array(values, dtype=np.float64).ravel() for name, values in arrays.items()}
        return replace(self, stored=self.stored | flat, found={})

    @property
    def columns(self) -> list[str]:
        return list(self.stored["columns.name"])

    @property
    def named(self) -> bool:
        return bool(self.stored["columns.named"][0])

    def matrix(self, name: str) -> NDArray[np.float64]:
        """An array with a column for each of the model's."""
        return np.reshape(self.stored[name], (-1, len(self.stored["columns.name"])))

    def locate(self, names: list[str], count: int) -> list[int]:
        """Finds the model's columns."""
        columns = self.columns
        matched = names_to_match(names, columns) if self.named else []
        return _core.locate_like(columns, len(columns), matched, count)

    def query(
        self, X: Any, n_jobs: int | None = None, *, probabilities: bool = False
    ) -> NDArray[np.float64]:
        return _core.query_arrays(self.stored, read_table(X, self.locate), probabilities, n_jobs)

    def frame(self, values: NDArray[Any], names: Sequence[str], X: Any) -> Any:
        """A transformer's result, which has names if the columns of the fit had any."""
        if not self.named:
            return values
        index = X.index if isinstance(X, pd.DataFrame) else None
        return pd.DataFrame(values, index, list(names), copy=False)


class ArrayModel(Model):
    """A model whose named columns are matched by name, as a tree's are."""

    _type: ClassVar[str]
    _fitted: Arrays

    def to_bytes(self) -> bytes:
        """The contents of the model file. `load_model` reads them, in Python or in R."""
        return _core.pack_arrays(self._state.stored)

    @property
    def n_features_in_(self) -> int:
        """The number of columns in the fit."""
        return len(self._state.columns)

    @property
    def feature_names_in_(self) -> NDArray[np.object_]:
        """The names of the columns in the fit, if they had any."""
        state = self._state
        if not state.named:
            raise AttributeError("the columns that this model was fitted on had no names")
        return np.array(state.columns, dtype=object)

    def __str__(self) -> str:
        if not self.__sklearn_is_fitted__():
            return f"{self!r}, not fitted"
        width = self.n_features_in_
        return f"{self!r}, fitted on {width} column{'' if width == 1 else 's'}"

    def __sklearn_is_fitted__(self) -> bool:
        return "_fitted" in self.__dict__

    @property
    def _state(self) -> Arrays:
        """Read it once in a method: another thread may refit the model at any time."""
        try:
            return self._fitted
        except AttributeError:
            name = type(self).__name__
            raise NotFittedError(f"this {name} is not fitted yet; call fit first") from None

    def _array(self, name: str) -> NDArray[np.float64]:
        return np.array(self._state.stored[name])

    @classmethod
    def _from_bytes(cls, stored: bytes) -> Self:
        arrays = _core.unpack_arrays(stored)
        arguments = {}
        for name in cls._get_param_names():
            kept = arrays.get("parameters." + name.rstrip("_"), ())
            if len(kept) and name not in ("n_jobs", "mean", "sd"):  # which the core does not check
                value = kept[0] if isinstance(kept, list) else float(kept[0])
                whole = isinstance(value, float) and value.is_integer()
                arguments[name] = int(value) if whole else value
        model = cls(**arguments)
        labels = arrays.get("classes.label", ())
        classes = stored_labels(arrays["classes.kind"][0], labels) if len(labels) else np.empty(0)
        model._fitted = Arrays(arrays, classes)
        return model


class Transformer(ArrayModel):
    """Its result is a DataFrame if the columns of the fit had names, and otherwise an array."""

    def fit(self, X: Any, y: Any = None) -> Self:
        """Learns from X, and ignores y. A fit that fails leaves the previous one."""
        self._fitted = Arrays.learn(self._type, read_table(X)).finished()
        return self

    def transform(self, X: Any) -> Any:
        """The transformed table. A missing cell stays missing."""
        state = self._state
        return state.frame(state.query(X), state.columns, X)

    def fit_transform(self, X: Any, y: Any = None) -> Any:
        """`fit`, and then `transform`."""
        return self.fit(X).transform(X)

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.transformer_tags = TransformerTags()
        return tags
