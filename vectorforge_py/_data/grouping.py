"""The arguments `groups` and `time`, which have a value for each row or name a column of X."""

from numbers import Number
from typing import Any

import numpy as np
import pandas as pd

from .columns import Column, as_series, distinct_cells, read_column
from .frames import Source, is_enum, is_frame, is_series, open_frame, take_columns
from .labels import Vector, read_vector
from .spelling import label_texts


def column_values(source: Source, given: Any, subject: str) -> Any:
    """The column that `given` names if it is a string, and otherwise `given` itself."""
    if isinstance(given, Number):
        raise ValueError(
            f"{subject} is the number {given}; pass a value for each row, or the name of one "
            "column as text"
        )
    if not isinstance(given, str):
        return given
    count = source.names.count(given)
    if count > 1:
        raise ValueError(f'{subject} names the column "{given}", but X has {count} of that name')
    if not count:
        advice = "" if source.names else "; X has no column names, so pass a value for each row"
        raise ValueError(f'{subject} names the column "{given}", which X does not have{advice}')
    return source.column(source.names.index(given))


def without_groups(source: Source, groups: Any) -> Source:
    """An opened table without the column that `groups` names, if it names one."""
    if not isinstance(groups, str):
        return source
    kept = [j for j, name in enumerate(source.names) if name != groups]
    names = [source.names[j] for j in kept]
    return Source(source.rows, len(kept), names, lambda j: source.column(kept[j]))


def drop_column(X: Any, name: str) -> Any:
    """X without that column, which it need not have. A data frame keeps its type."""
    source = open_frame(X)
    if source is None or name not in source.names:
        return X
    kept = [j for j, each in enumerate(source.names) if each != name]
    if is_frame(X):
        return take_columns(X, kept)
    return pd.DataFrame({source.names[j]: source.column(j) for j in kept})


def group_vector(groups: Any) -> Vector:
    """As `read_vector`, but it never rounds a whole number to a float."""
    if is_series(groups):
        return as_series(groups, exact_integers=True)
    if np.ma.isMaskedArray(groups) and groups.dtype.kind in "iu":
        groups = groups.astype(object)
    elif isinstance(groups, list | tuple):
        groups = np.array(groups, dtype=object)
    return read_vector(groups, "groups")


def read_groups(groups: Any) -> Column:
    """Converts the groups. Whole numbers that are too large for a float become text."""
    vector = group_vector(groups)
    column = read_column(vector, "groups")
    may_be_rounded = column.kind == "number" and vector.dtype.kind != "f"
    if not (may_be_rounded and (np.abs(column.values) >= 2**53).any()):
        return column
    codes, cells, _ = distinct_cells(as_series(vector), "groups")
    return Column(codes, "text", label_texts(cells))


def read_time(time: Any) -> Column:
    """Converts the times. The core checks that they have an order."""
    column = read_column(read_vector(time, "time"), "time")
    return column._replace(kind="ordered") if is_enum(time) else column
