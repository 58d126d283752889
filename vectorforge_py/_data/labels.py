"""y and the weights, as the core reads them."""

from collections.abc import Iterable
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
    read_column,
)
from .frames import is_frame, is_series
from .spelling import label_texts
from .table import Data, as_array, open_table, read_table

LabelKind = Literal["number", "boolean", "text", "nominal"]
Vector = NDArray[Any] | pd.Series


class Target(NamedTuple):
    """One column of y, with the fields that `Examples` has for its first."""

    y: Column
    label_kind: LabelKind
    labels: Vector
    levels: tuple[str, ...] = ()
    is_ordered: bool = False


class Examples(NamedTuple):
    """A table with its y and its weights. `labels` is y in the user's own type."""

    table: Data
    y: Column
    label_kind: LabelKind
    weights: NDArray[np.float64] | None
    labels: Vector
    levels: tuple[str, ...] = ()
    """The categories of a Categorical y as text, in their declared order."""
    is_ordered: bool = False
    other_targets: tuple[Target, ...] = ()
    target_names: tuple[Any, ...] = ()
    """Those of all columns of y, if there are several and they have names."""
    offsets: NDArray[np.float64] | None = None
    events: NDArray[np.float64] | None = None
    """For survival, where `y` holds the times."""
    groups: Column | None = None
    times: Column | None = None
    """When each row was observed, from the argument `time`."""
    time_format: str = ""
    """The format of a whole Dask table's times, if they are formatted text."""

    @property
    def targets(self) -> tuple[Target, ...]:
        first = Target(self.y, self.label_kind, self.labels, self.levels, self.is_ordered)
        return first, *self.other_targets


def may_classify(mode: str | None) -> bool:
    """Whether a mode takes numbers for classes. None does, or else the fit fails."""
    return mode in ("classification", None)


def read_vector(values: Any, subject: str) -> Vector:
    """A sequence or a one-column table as a 1-D array or Series. Its values keep their type."""
    if values is None:
        raise ValueError(f"this model requires {subject} to be passed, but the target y is None")
    if is_series(values):
        return as_series(values)
    if is_frame(values) and (source := open_table(values)).width == 1:
        return as_series(source.column(0))
    array = as_array(values)
    if array.dtype.names:
        raise ValueError(
            f"{subject} is a structured array; only trees, forests and gradient boosting take a "
            "survival y"
        )
    if array.ndim == 2 and array.shape[1] == 1:
        return array[:, 0]
    if array.ndim == 0 and isinstance(array.item(), str):
        raise ValueError(f"{subject} is one string; pass a column's values, and not its name")
    if array.ndim != 1:
        advice = "; only trees, forests and gradient boosting take several columns of y"
        raise ValueError(
            f"{subject} must have one value for each row, but has shape {array.shape}"
            + (advice if subject == "y" and array.ndim == 2 else "")
        )
    return array


def _refuse_inexact(integers: Any) -> None:
    if len(integers) and max(-int(np.min(integers)), int(np.max(integers))) > 2**53:
        raise ValueError("y has an integer past 2**53, too large for a class; give labels as text")


def _refuse_merged(labels: Iterable[Any]) -> None:
    """Refuses distinct numbers, such as Decimals, that are one number as floats."""
    first_with: dict[float, Any] = {}
    for label in labels:
        first = first_with.setdefault(float(label), label)
        if first is not label:
            raise ValueError(
                f"y has the classes {first!s} and {label!s}, which are too close for a float to "
                "tell apart; give labels as text"
            )


def read_labels(labels: Vector, as_classes: bool) -> tuple[Column, LabelKind]:
    """Converts y. With `as_classes`, numbers are class labels too."""
    dtype = labels.dtype
    if dtype.kind in "fiubc":
        if as_classes and dtype.kind in "iu":
            _refuse_inexact(labels if isinstance(labels, np.ndarray) else labels.dropna())
        if as_classes and dtype == np.longdouble:
            _refuse_merged(np.unique(labels))
        plain = isinstance(labels, np.ndarray) and dtype.kind != "c"
        column = Column(as_floats(np.asarray(labels))) if plain else read_column(labels, "y")
        return column, "boolean" if dtype.kind == "b" else "number"

    codes, cells, cell_kind = distinct_cells(as_series(labels), "y")
    declared = isinstance(dtype, pd.CategoricalDtype)
    if cell_kind in ("dates", "durations") and not (as_classes or declared):
        raise ValueError(
            f'y holds {cell_kind}; convert it to numbers, or give mode="classification" for classes'
        )
    if cell_kind != "numbers":
        texts = label_texts(cells)
        if len(set(filter(None, texts))) < len(texts) - texts.count(""):
            raise ValueError("y has different labels that read the same as text; rename them")
        return Column(codes, "category" if declared else "text", texts), "text"
    numbers = cell_numbers(cells, "y")
    if as_classes or declared:
        _refuse_inexact([cell for cell in cells if isinstance(cell, int | np.integer)])
        _refuse_merged(cell for cell in cells if not isinstance(cell, str))
    if all(isinstance(cell, bool | np.bool_) for cell in cells):
        return Column(numbers[codes]), "boolean"
    return Column(numbers[codes]), "nominal" if declared else "number"


def read_numbers(values: Any, subject: str) -> NDArray[np.float64]:
    """Converts a vector to floats, with durations in seconds. The core checks their values."""
    column = read_column(read_vector(values, subject), subject)
    if column.kind not in ("number", "duration"):
        raise ValueError(f"{subject} must hold numbers")
    return column.values.astype(np.float64, copy=False)


def read_plain_numbers(values: Any, subject: str) -> NDArray[np.float64]:
    """As `read_numbers`, for one number or several whose unit matters, so durations are refused."""
    column = read_column(read_vector([values] if np.isscalar(values) else values, subject), subject)
    if column.kind != "number":
        raise ValueError(
            f"{subject} must hold plain numbers; for durations, divide by their unit, as in "
            "time / pd.Timedelta(days=1)"
        )
    return column.values.astype(np.float64, copy=False)


def read_weights(sample_weight: Any) -> NDArray[np.float64] | None:
    return None if sample_weight is None else read_numbers(sample_weight, "sample_weight")


def add_targets(table: Data, y: Any, sample_weight: Any, as_classes: bool) -> Examples:
    """Converts y and the weights, and joins them to a converted table."""
    labels = read_vector(y, "y")
    column, kind = read_labels(labels, as_classes)
    weights = read_weights(sample_weight)
    return Examples(table, column, kind, weights, labels, *declared_levels(labels))


def read_examples(X: Any, y: Any, sample_weight: Any, as_classes: bool) -> Examples:
    """Converts the arguments of `fit`."""
    return add_targets(read_table(X), y, sample_weight, as_classes)


def declared_categories(labels: Vector) -> pd.CategoricalDtype | None:
    """The categories that a Categorical y declares, or None for any other y."""
    return labels.dtype if isinstance(labels.dtype, pd.CategoricalDtype) else None


def declared_levels(labels: Vector) -> tuple[tuple[str, ...], bool]:
    """A Categorical y's categories as text, and whether it is ordered. Any other y has none."""
    declared = declared_categories(labels)
    if declared is None:
        return (), False
    return tuple(label_texts(declared.categories.tolist())), bool(declared.ordered)


def own_labels(labels: Vector, rows: list[int]) -> NDArray[Any]:
    """The labels in those rows, as an array of y's own type."""
    if isinstance(labels, np.ndarray):
        return labels[rows]
    picked = labels.iloc[rows]
    if isinstance(picked.dtype, pd.CategoricalDtype):
        picked = picked.astype(picked.dtype.categories.dtype)
    return picked.to_numpy()


def stored_labels(kind: str, labels: Any) -> NDArray[Any]:
    """A model file's classes as an array. The file holds them as numbers, booleans or text."""
    if kind == "text":
        return np.array(labels, dtype=object)
    if kind == "boolean":
        return np.asarray(labels, dtype=bool)
    whole = np.all((labels == np.floor(labels)) & (np.abs(labels) <= 2**53))
    return np.asarray(labels, dtype=np.int64 if whole else np.float64)
