"""The arguments of a metric, as the core reads them. See cpp/core/metrics/input.hpp."""

from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from .._data.columns import Column, as_series, cell_numbers, distinct_cells, read_column
from .._data.labels import read_vector
from .._data.spelling import label_texts
from .._data.table import Table


class MetricVector(NamedTuple):
    """A table of one column, and what the core cannot tell from that column."""

    table: Table
    traits: dict[str, Any]


def _metric_vector(column: Column, **traits: Any) -> MetricVector:
    return MetricVector(Table(len(column.values), [column], []), traits)


def number_vector(values: Any, subject: str, **traits: Any) -> MetricVector:
    """Converts numbers, including those that a Categorical holds."""
    vector = read_vector(values, subject)
    if isinstance(vector.dtype, pd.CategoricalDtype):
        vector = np.asarray(vector)
    return _metric_vector(read_column(vector, subject), **traits)


def _read_labels(values: Any, subject: str) -> tuple[MetricVector, list[Any], str]:
    """The converted labels, the distinct ones in their own type, and their kind."""
    series = as_series(read_vector(values, subject))
    codes, cells, kind = distinct_cells(series, subject)
    vector = _metric_vector(
        Column(codes, "category", label_texts(cells)),
        is_declared=isinstance(series.dtype, pd.CategoricalDtype),
        level_values=cell_numbers(cells, subject)[:-1] if kind == "numbers" else None,
    )
    return vector, cells, kind


def label_vectors(y_true: Any, y_pred: Any) -> tuple[MetricVector, MetricVector, list[Any]]:
    """Converts both vectors. Also returns the distinct labels of y_true, then those of y_pred."""
    actual, actual_cells, kind = _read_labels(y_true, "y_true")
    predicted, predicted_cells, predicted_kind = _read_labels(y_pred, "y_pred")
    if kind == predicted_kind and kind not in ("text", "numbers"):
        # Only Python knows the order of durations, intervals and other objects.
        sides = (actual, actual_cells), (predicted, predicted_cells)
        undeclared = {
            cell for side, cells in sides if not side.traits["is_declared"] for cell in cells
        }
        ranks = {cell: rank for rank, cell in enumerate(sorted(undeclared - {""}))}
        for side, cells in sides:
            side.traits["level_ranks"] = [ranks.get(cell, 0) for cell in cells]
    return actual, predicted, actual_cells + predicted_cells


def positive_vector(positive: Any) -> MetricVector:
    """Converts the label of the positive class. The core checks that there is exactly one."""
    return _read_labels(np.array(positive, dtype=object).ravel(), "positive")[0]
