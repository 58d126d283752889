"""Turning categories into numbers."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any, Self

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from .. import _core
from .._base.array_model import Arrays, Transformer
from .._data.columns import as_series, read_column
from .._data.labels import own_labels, read_vector, stored_labels
from .._data.table import Table, open_table, read_table


def _is_boolean(values: Any) -> bool:
    return pd.api.types.infer_dtype(as_series(values), skipna=True) == "boolean"


def _categories(state: Arrays) -> list[NDArray[Any]]:
    """Each column's categories in the model file's types: text, times, booleans or numbers."""
    stored, columns = state.stored, []
    ends = np.cumsum(stored["categories.count"]).astype(int)
    for j, (start, end) in enumerate(zip([0, *ends], ends, strict=False)):
        values, kind = stored["categories.value"][start:end], stored["columns.kind"][j]
        missing = np.isnan(values)
        if kind in ("category", "ordered"):
            typed = stored_labels("text", stored["categories.label"][start:end])
        elif kind in ("date", "time"):
            typed = np.round(values * 1e6).astype("datetime64[us]")
        else:
            kind = "boolean" if stored["categories.boolean"][j] else "number"
            typed = stored_labels(kind, np.where(missing, 0, values))
        columns.append(np.where(missing, np.array(None), typed) if missing.any() else typed)
    return columns


class LabelEncoder(Transformer):
    """Codes the values of one vector from 0, in first-seen order.

    Example:
        >>> LabelEncoder().fit_transform(["b", "a", "b"]).tolist()
        [0, 1, 0]
    """

    _type = "LabelEncoder"
    _output = "default"  # Codes stay a vector under scikit-learn's global setting, as its own do.

    def fit(self, x: Any, y: Any = None) -> Self:
        """Learns the values, which may be text, numbers, booleans, dates or categories."""
        values = read_vector(x, "x")
        state = Arrays.learn(self._type, self._table(values), booleans=[_is_boolean(values)])
        labels = own_labels(values, state.found["example_rows"].astype(np.intp))
        self._fitted = replace(state, found={"labels": labels})
        return self

    def transform(self, x: Any) -> Any:
        """The codes as integers, or as floats if a missing or unseen value makes one NaN."""
        table = self._table(read_vector(x, "x"), is_fitted=True)
        codes = _core.query_arrays(self._state.stored, table, False, None)[:, 0]
        return self._as_chosen(codes if np.isnan(codes).any() else codes.astype(np.int64), x, ["x"])

    def fit_transform(self, x: Any, y: Any = None) -> Any:
        """`fit`, and then `transform`."""
        return self.fit(x).transform(x)

    def inverse_transform(self, x: Any) -> NDArray[Any]:
        """The values with those codes. A missing code gives None."""
        labels, column = self._labels(), read_column(read_vector(x, "x"), "x")
        missing = column.values < 0 if column.has_levels else np.isnan(column.values)
        known = np.isin(column.values, np.arange(len(labels))) & (column.kind == "number")
        if not (known | missing).all():
            raise ValueError(f"x must hold codes from 0 to {len(labels) - 1}")
        if not missing.any():
            return np.asarray(labels[column.values.astype(np.intp)])
        cells = np.array([*pd.Series(labels), None], dtype=object)
        return np.asarray(cells[np.where(missing, -1, column.values).astype(np.intp)])

    @property
    def map_(self) -> dict[Any, int]:
        """Each value's code."""
        return {label: code for code, label in enumerate(pd.Series(self._labels()))}

    def get_feature_names_out(self, input_features: Any = None) -> NDArray[np.object_]:
        """The name of the result's one column: the one in `input_features`, or else x."""
        names = super().get_feature_names_out()
        return names if input_features is None else np.array(input_features, object).reshape(1)

    def _labels(self) -> NDArray[Any]:
        state = self._state
        return np.asarray(state.found["labels"]) if state.found else _categories(state)[0]

    @staticmethod
    def _table(values: Any, is_fitted: bool = False) -> Table:
        return Table(len(values), [read_column(values, "x", is_fitted=is_fitted)], ["x"])


class OneHotEncoder(Transformer):
    """Gives each value of each column a column of 0 and 1, named `column_value`.

    Values are in first-seen order. Missing is a value, named NA. An unseen value gives zeros.
    """

    _type = "OneHotEncoder"

    def fit(self, df: Any, y: Any = None) -> Self:
        """Learns each column's values."""
        source = open_table(df)
        booleans = [_is_boolean(source.column(j)) for j in range(source.width)]
        self._fitted = Arrays.learn(self._type, read_table(df), booleans=booleans).finished()
        return self

    def transform(self, df: Any) -> Any:
        """The indicator columns."""
        state = self._state
        return self._result(state, state.query(df), df)

    def fit_transform(self, df: Any, y: Any = None) -> Any:
        """`fit`, and then `transform`."""
        return self.fit(df).transform(df)

    @property
    def categories_(self) -> dict[str, list[Any]]:
        """Each column's values, with None for missing."""
        state = self._state
        return {
            name: values.tolist()
            for name, values in zip(state.columns, _categories(state), strict=True)
        }

    def _output_names(self, state: Arrays, inputs: list[str]) -> Sequence[str]:
        outputs: list[str] = state.stored["categories.output"]
        columns = state.columns
        if inputs == columns:
            return outputs
        owners = np.repeat(range(len(columns)), state.stored["categories.count"].astype(int))
        pairs = zip(owners, outputs, strict=True)
        return [inputs[j] + output.removeprefix(columns[j]) for j, output in pairs]
