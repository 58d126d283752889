"""Data frames and series from pandas, polars, Arrow and any other library that narwhals supports.

No other module asks which library a value is from. narwhals refuses a table that repeats a column
name, which pandas and Arrow allow, so tables from those two are opened directly.
"""

from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple

import narwhals.stable.v2 as nw
import numpy as np
import pandas as pd
from narwhals.stable.v2.dependencies import get_pyarrow, is_dask_dataframe
from numpy.typing import NDArray
from pandas.api.types import is_list_like

from .sparse import SparseTable

_PANDAS_VECTORS = (pd.Series, pd.Index, pd.api.extensions.ExtensionArray)
_PLAIN_DTYPES = (np.dtype, pd.CategoricalDtype, pd.StringDtype)
# Asking narwhals about these common types would double the time of a one-row prediction.
_NEVER_WRAPPED = (np.ndarray, *_PANDAS_VECTORS, pd.DataFrame, list)
_MOST_ROWS_TO_COPY, _LEAST_COLUMNS_TO_COPY = 4000, 32


class Source(NamedTuple):
    """An opened table. Its columns are fetched on demand, so unused ones are never converted."""

    rows: int
    width: int
    names: list[str]
    """Empty if the columns have no names."""
    column: Callable[[int], Any]
    """Returns the column at a position, for `as_series` or `read_column` to convert."""
    matrix: NDArray[Any] | None = None
    """The whole table, if it is a numeric matrix."""
    sparse: SparseTable | None = None
    """The whole table, if it is sparse."""
    frame: pd.DataFrame | None = None
    """The whole table, if pandas holds it."""

    def columns(self, positions: Sequence[int]) -> list[Any]:
        """Several columns at once. Unlike those of `column`, they may lack a frame's index."""
        # Making a Series takes as long as copying thousands of cells.
        is_short = self.rows <= _MOST_ROWS_TO_COPY and len(positions) >= _LEAST_COLUMNS_TO_COPY
        plain = _plain_numbers(self.frame, positions) if is_short and self.frame is not None else {}
        return [plain[j] if j in plain else self.column(j) for j in positions]

    @property
    def shown_names(self) -> list[str]:
        """The names, or x1, x2, ... for a table that has none."""
        return self.names or [f"x{j + 1}" for j in range(self.width)]


def _unwrap(value: Any) -> Any:
    """The object inside a narwhals frame or series. Any other value is returned as it is."""
    return value if isinstance(value, _NEVER_WRAPPED) else nw.to_native(value, pass_through=True)


def _wrap(value: Any) -> Any:
    """An eager frame or a series in its narwhals wrapper, or else the value as it is."""
    if isinstance(value, (nw.Series, *_NEVER_WRAPPED)):
        return value
    return nw.from_native(value, eager_only=True, allow_series=True, pass_through=True)


def _is_arrow_table(value: object) -> bool:
    arrow = get_pyarrow()
    return arrow is not None and isinstance(value, (arrow.Table, arrow.RecordBatch))


def _is_arrow_array(value: object) -> bool:
    arrow = get_pyarrow()
    return arrow is not None and isinstance(value, (arrow.Array, arrow.ChunkedArray))


def is_frame(value: object) -> bool:
    """Whether a value is a data frame that is held in memory."""
    value = _unwrap(value)
    return _is_arrow_table(value) or isinstance(_wrap(value), (pd.DataFrame, nw.DataFrame))


def is_series(value: object) -> bool:
    """Whether a value is a single column from a data frame library."""
    value = _unwrap(value)
    return _is_arrow_array(value) or isinstance(_wrap(value), (*_PANDAS_VECTORS, nw.Series))


def _is_record(value: object) -> bool:
    """Whether a value is one row, rather than a dict of columns. Unused fields may hold lists."""
    return isinstance(value, Mapping) and not all(map(is_list_like, value.values()))


def as_record(X: Any) -> dict[Any, Any] | None:
    """X if it is a dict, or the row of a pandas frame that has only one. Otherwise None."""
    if type(X) is dict:
        return X
    if type(X) is not pd.DataFrame or len(X) != 1:
        return None
    # pandas finds one type for a row, which only for these is sure to keep every value.
    if not all(isinstance(dtype, _PLAIN_DTYPES) for dtype in X.dtypes.tolist()):
        return None
    names = X.columns.tolist()
    cells = (
        c.item() if isinstance(c, np.generic) and c.dtype.kind in "fiub" else c
        for c in X.iloc[0].tolist()
    )
    record = dict(zip(names, cells, strict=True))
    return record if len(record) == len(names) else None


def _plain_numbers(X: pd.DataFrame, wanted: Sequence[int]) -> dict[int, NDArray[Any]]:
    """Those of the wanted columns that hold plain numbers, fetched as one array for each type."""
    dtypes, positions = X.dtypes.tolist(), defaultdict(list)
    for j in wanted:
        if isinstance(dtype := dtypes[j], np.dtype) and dtype.kind in "fiub" and dtype.isnative:
            positions[dtype].append(j)
    columns: dict[int, NDArray[Any]] = {}
    for own in positions.values():
        columns.update(zip(own, X.iloc[:, own].to_numpy().T, strict=True))
    return columns


def open_frame(X: Any) -> Source | None:
    """Opens a data frame, a dict of columns, or one or more records. Returns None for other X."""
    X = _unwrap(X)
    if _is_record(X):
        X = [X]
    if isinstance(X, Mapping):
        X = pd.DataFrame(dict(X))
    elif isinstance(X, np.ndarray) and X.dtype.names:
        X = pd.DataFrame(X)
    elif isinstance(X, list | tuple) and X and isinstance(X[0], Mapping):
        if not all(isinstance(record, Mapping) for record in X):
            raise TypeError("X is a list of records, but not all of them are dicts")
        X = pd.DataFrame.from_records(list(X))
    elif not isinstance(X, _NEVER_WRAPPED) and is_dask_dataframe(X):
        X = X.compute()
    if isinstance(X, pd.DataFrame):
        names = list(map(str, X.columns.tolist()))
        return Source(*X.shape, names, lambda j: X.iloc[:, j], frame=X)
    if isinstance(X, _NEVER_WRAPPED):
        return None
    if _is_arrow_table(X):
        return Source(X.num_rows, X.num_columns, X.column_names, X.column)
    frame = nw.from_native(X, pass_through=True)
    if isinstance(frame, nw.LazyFrame):
        raise TypeError("X is a lazy frame; pass X.collect(), or its rows in another data frame")
    if not isinstance(frame, nw.DataFrame):
        return None
    names = frame.columns
    return Source(*frame.shape, [str(name) for name in names], lambda j: frame.get_column(names[j]))


def _from_narwhals(series: "nw.Series[Any]", exact_integers: bool) -> Any:
    """Converts through numpy, because polars needs pyarrow for its own `to_pandas`."""
    dtype = series.dtype
    if isinstance(dtype, nw.Enum):
        return pd.Categorical(series.to_numpy(), list(dtype.categories))
    if isinstance(dtype, nw.Categorical):
        return pd.Categorical(series.to_numpy())
    is_wide = isinstance(dtype, (nw.Int128, nw.UInt128))  # numpy has no 128-bit integers
    if exact_integers and dtype.is_integer() and (is_wide or series.null_count()):
        return np.array(series.to_list(), dtype=object)
    if is_wide:
        series = series.cast(nw.Float64)
    cells = series.to_numpy()
    return cells if cells.ndim == 1 else np.fromiter(cells, dtype=object)


def _without_null_labels(values: Any) -> Any:
    """An Arrow column in which rows that refer to a null or a NaN of its dictionary are null."""
    arrow = get_pyarrow()
    if not arrow.types.is_dictionary(values.type):
        return values
    chunks = values.chunks if isinstance(values, arrow.ChunkedArray) else [values]
    nulls = [chunk.dictionary.is_null(nan_is_null=True) for chunk in chunks]
    if not any(mask.true_count for mask in nulls):
        return values

    def without(chunk: Any, is_null: NDArray[np.bool_]) -> Any:
        positions = arrow.array(np.cumsum(~is_null) - 1, mask=is_null).take(chunk.indices)
        labels = chunk.dictionary.filter(arrow.array(~is_null))
        return arrow.DictionaryArray.from_arrays(positions, labels, ordered=values.type.ordered)

    masks = (mask.to_numpy(zero_copy_only=False) for mask in nulls)
    return arrow.chunked_array(list(map(without, chunks, masks)))


def is_enum(values: Any) -> bool:
    """Whether a column is a polars Enum, which lists its labels without saying that they rank."""
    series = _wrap(_unwrap(values))
    return isinstance(series, nw.Series) and isinstance(series.dtype, nw.Enum)


def time_zone(values: Any) -> str | None:
    """The zone of a polars column of times, which `to_numpy_or_pandas` leaves out."""
    series = _wrap(_unwrap(values))
    return getattr(series.dtype, "time_zone", None) if isinstance(series, nw.Series) else None


def to_numpy_or_pandas(values: Any, exact_integers: bool = False) -> Any:
    """Converts a column that Arrow or polars holds. Any other value is returned as it is."""
    if isinstance(values, _NEVER_WRAPPED):
        if not isinstance(getattr(values, "dtype", None), pd.ArrowDtype):
            return values
        values = get_pyarrow().array(pd.Series(values).array)
    if _is_arrow_array(values):  # narwhals would lose the order of a dictionary's categories.
        column = _without_null_labels(values).to_pandas(integer_object_nulls=exact_integers)
        if isinstance(column.dtype, pd.CategoricalDtype) and not column.cat.ordered:
            # Arrow lists the labels as they first appear, which is not an order that a user chose.
            return column.cat.reorder_categories(column.cat.categories.sort_values())
        return column
    series = _wrap(values)
    if not isinstance(series, nw.Series):
        return values
    if series.implementation.is_pandas() or series.implementation.is_pyarrow():
        return to_numpy_or_pandas(series.to_native(), exact_integers)
    return _from_narwhals(series, exact_integers)


def pandas_frame(X: Any) -> pd.DataFrame | None:
    """X if it is a pandas DataFrame, the only kind of table with row labels to keep, or None."""
    X = _unwrap(X)
    return X if isinstance(X, pd.DataFrame) else None


def row_labels(values: Any) -> "pd.Index[Any] | None":
    """The index of a pandas DataFrame or Series, or None for any other value."""
    if values is None or np.isscalar(values):
        return None
    values = _unwrap(values)
    return values.index if isinstance(values, pd.DataFrame | pd.Series) else None


def take_rows(values: Any, rows: NDArray[np.intp]) -> Any:
    """The rows at those positions, in the type that `values` has."""
    if isinstance(values, list | tuple | range):
        return [values[row] for row in rows]
    from_pandas = isinstance(values, pd.DataFrame | pd.Series)
    if from_pandas or _is_arrow_table(values) or _is_arrow_array(values):
        return values.take(rows)
    return values[rows]


def take_columns(frame: Any, positions: list[int]) -> Any:
    """The columns of a data frame at those positions, in the type that the frame has."""
    if isinstance(frame, pd.DataFrame):
        return frame.iloc[:, positions]
    return frame.select(positions) if _is_arrow_table(frame) else frame[:, positions]
