"""y and the weights, as the core reads them."""

from typing import Any, Literal, NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from .columns import (
    Column,
    as_floats,
    as_series,
    cell_numbers,
    distinct_cells,
    library_of,
    read_column,
)
from .spelling import label_text
from .table import Locate, Table, as_array, open_table, read_table

LabelKind = Literal["number", "boolean", "text", "nominal"]
Vector = NDArray[Any] | pd.Series


class Examples(NamedTuple):
    """A table with its y and its weights. `labels` is y in the user's own type."""

    table: Table | NDArray[Any]
    y: Column
    label_kind: LabelKind
    weights: NDArray[np.float64] | None
    labels: Vector


def read_vector(values: Any, subject: str) -> Vector:
    """A sequence, or a table of one column, in one dimension and in its own type."""
    if values is None:
        raise ValueError(f"this model requires {subject} to be passed, but the target y is None")
    if isinstance(values, pd.DataFrame) or library_of(values) in ("polars", "pyarrow"):
        if len(getattr(values, "shape", ())) != 2:
            return as_series(values)
        if values.shape[1] == 1:
            return as_series(open_table(values).column(0))
    if isinstance(values, pd.Series | pd.Index | pd.api.extensions.ExtensionArray):
        return as_series(values)
    array = as_array(values)
    if array.ndim == 2 and array.shape[1] == 1:
        return array[:, 0]
    if array.ndim != 1:
        advice = "; multi-output is not supported, so fit one model for each column"
        raise ValueError(
            f"{subject} must have one value for each row, but has shape {array.shape}"
            + (advice if subject == "y" and array.ndim == 2 else "")
        )
    return array


def _refuse_inexact(integers: Any) -> None:
    if len(integers) and max(-int(np.min(integers)), int(np.max(integers))) > 2**53:
        raise ValueError("y has an integer past 2**53, too large for a class; give labels as text")


def read_labels(labels: Vector, as_classes: bool) -> tuple[Column, LabelKind]:
    """Converts y. `as_classes` says that even numbers are labels."""
    dtype = labels.dtype
    if dtype.kind in "fiubc":
        if as_classes and dtype.kind in "iu":
            _refuse_inexact(labels if isinstance(labels, np.ndarray) else labels.dropna())
        plain = isinstance(labels, np.ndarray) and dtype.kind != "c"
        column = Column(as_floats(np.asarray(labels))) if plain else read_column(labels, "y")
        return column, "boolean" if dtype.kind == "b" else "number"

    codes, cells, family = distinct_cells(as_series(labels), "y")
    declared = isinstance(dtype, pd.CategoricalDtype)
    if family in ("dates", "durations") and not (as_classes or declared):
        raise ValueError(
            f'y holds {family}; convert it to numbers, or give mode="classification" for classes'
        )
    if family != "numbers":
        texts = [label_text(cell) for cell in cells]
        if len(set(texts)) < len(texts):
            raise ValueError("y has different labels that read the same as text; rename them")
        return Column(codes, "category", texts), "text"
    if as_classes or declared:
        _refuse_inexact([cell for cell in cells if isinstance(cell, int)])
    numbers = cell_numbers(cells, "y")
    if all(isinstance(cell, bool | np.bool_) for cell in cells):
        return Column(numbers[codes]), "boolean"
    return Column(numbers[codes]), "nominal" if declared else "number"


def read_weights(sample_weight: Any) -> NDArray[np.float64] | None:
    """Converts weights to floats. The core checks their values."""
    if sample_weight is None:
        return None
    column = read_column(read_vector(sample_weight, "sample_weight"), "sample_weight")
    if column.kind != "number":
        raise ValueError("sample_weight must hold numbers")
    return column.values.astype(np.float64, copy=False)


def read_examples(
    X: Any, y: Any, sample_weight: Any, as_classes: bool, locate: Locate | None = None
) -> Examples:
    """Converts the arguments of `fit`."""
    table = read_table(X, locate)
    labels = read_vector(y, "y")
    return Examples(table, *read_labels(labels, as_classes), read_weights(sample_weight), labels)


def own_labels(labels: Vector, rows: list[int]) -> NDArray[Any]:
    """The labels in those rows, as an array of y's own type."""
    if isinstance(labels, np.ndarray):
        return labels[rows]
    picked = labels.iloc[rows]
    if isinstance(picked.dtype, pd.CategoricalDtype):
        picked = picked.astype(picked.dtype.categories.dtype)
    return picked.to_numpy()


def stored_labels(kind: str, labels: Any) -> NDArray[Any]:
    """The classes of a model file, which knows only numbers, booleans and text."""
    if kind == "text":
        return np.array(labels, dtype=object)
    if kind == "boolean":
        return np.asarray(labels, dtype=bool)
    whole = np.all((labels == np.floor(labels)) & (np.abs(labels) <= 2**53))
    return np.asarray(labels, dtype=np.int64 if whole else np.float64)
