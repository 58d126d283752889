"""Every kind of y that tree models take: one column, several, or survival times."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from .columns import Column
from .frames import Source, is_frame, is_series, pandas_frame
from .grouping import column_values, read_groups, read_time
from .labels import (
    Examples,
    Target,
    Vector,
    declared_levels,
    read_labels,
    read_plain_numbers,
    read_vector,
    read_weights,
)
from .survival import is_survival, read_survival
from .table import Data, as_array, open_table


class RowArguments(NamedTuple):
    """The arguments of a fit that have a value for each row of X, as the user gave them."""

    y: Any
    sample_weight: Any = None
    offset: Any = None
    groups: Any = None
    time: Any = None

    def with_columns_of(self, source: Source) -> "RowArguments":
        """Replaces a `groups` or a `time` that names a column of X with that column."""
        return self._replace(
            groups=column_values(source, self.groups, "groups"),
            time=column_values(source, self.time, "time"),
        )

    def complete(self, examples: Examples) -> Examples:
        """Converts the arguments other than y and the weights, which `examples` already has."""
        return examples._replace(
            offsets=read_offset(self.offset),
            groups=None if self.groups is None else read_groups(self.groups),
            times=None if self.time is None else read_time(self.time),
        )


def split_columns(y: Any) -> tuple[list[Vector], tuple[Any, ...]]:
    """The columns of y, and their names if there are several that have them."""
    is_table = is_frame(y)
    if not (is_table or y is None or is_series(y)):
        y = as_array(y)
        is_table = y.ndim == 2
    if not is_table or (source := open_table(y)).width < 2:
        return [read_vector(y, "y")], ()
    frame = pandas_frame(y)
    columns = [read_vector(source.column(j), "y") for j in range(source.width)]
    return columns, tuple(source.names if frame is None else frame.columns)


def join_targets(
    table: Data,
    columns: list[Vector],
    weights: NDArray[np.float64] | None,
    read: Callable[[Vector], Target],
) -> Examples:
    """Converts each column of y, and joins them to a converted table."""
    first, *others = map(read, columns)
    return Examples(table, first.y, first.label_kind, weights, *first[2:], tuple(others))


def read_outcome(table: Data, y: Any, sample_weight: Any, as_classes: bool) -> Examples:
    """As `add_targets`, for any kind of y."""
    if is_survival(y):
        times, events = read_survival(y)
        weights = read_weights(sample_weight)
        return Examples(table, Column(times), "number", weights, times, events=events)

    def read(labels: Vector) -> Target:
        return Target(*read_labels(labels, as_classes), labels, *declared_levels(labels))

    columns, names = split_columns(y)
    examples = join_targets(table, columns, read_weights(sample_weight), read)
    return examples._replace(target_names=names)


def read_offset(offset: Any) -> NDArray[np.float64] | None:
    """An offset as floats. One number becomes an array of one."""
    return None if offset is None else read_plain_numbers(offset, "offset")
