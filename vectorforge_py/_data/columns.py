"""One column of any supported type, as numbers, times, durations, text or categories."""

import datetime
import decimal
import numbers
from collections.abc import Iterable, Sequence
from typing import Any, Literal, NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from .. import _core
from .frames import time_zone, to_numpy_or_pandas
from .spelling import label_texts

_FIRST_DAY, _LAST_DAY = np.array(["0001-01-02", "9999-12-31"], "M8[s]").astype(np.float64)


class Column(NamedTuple):
    """A converted column.

    Numbers, times and durations are floats, with NaN for missing. Text and categories are int32
    codes that index `levels`, with -1 for missing. The core decides what plain text holds.
    `midnights` pairs each time that is a midnight in its own zone with that zone's offset from UTC.
    """

    values: NDArray[Any]
    kind: Literal["number", "time", "duration", "text", "category", "ordered"] = "number"
    levels: Sequence[str] = ()
    is_boolean: bool = False
    midnights: Sequence[tuple[float, float]] = ()

    @property
    def has_levels(self) -> bool:
        return self.kind in ("text", "category", "ordered")


def as_series(values: Any, *, exact_integers: bool = False) -> "pd.Series[Any]":
    """A numpy, pandas, polars or Arrow column as a Series of one of pandas' own types.

    polars and Arrow convert integers with missing values to floats, which may round them. With
    `exact_integers` they become Python integers instead.
    """
    return _wrap_in_series(to_numpy_or_pandas(values, exact_integers))


def _wrap_in_series(values: Any) -> "pd.Series[Any]":
    if isinstance(values, np.ndarray):
        if not values.dtype.isnative:
            values = values.astype(values.dtype.newbyteorder("="))
        if values.dtype == object:  # pandas would guess a type, and fail on some text
            return pd.Series(values, dtype=object, copy=False)
    return values if isinstance(values, pd.Series) else pd.Series(values, copy=False)


def as_floats(array: NDArray[Any]) -> NDArray[Any]:
    """A numeric array in a type that the core reads. It is not copied if it already is."""
    return array if array.dtype in (np.float64, np.float32) else array.astype(np.float64)


def _cell_kind(value: object) -> str:
    """The kind of value in a cell of an object column, as error messages name it."""
    if isinstance(value, str):
        return "text"
    if isinstance(value, datetime.timedelta | np.timedelta64):
        return "durations"
    if isinstance(value, numbers.Real | decimal.Decimal | np.bool_):
        return "numbers"
    if isinstance(value, datetime.date | np.datetime64):
        return "dates"
    if isinstance(value, datetime.time):
        return "times of day"
    return f"{type(value).__name__} objects"


_TEXT_ENDS_AT_NUL = len(pd.factorize(np.array(["a", "a\0"], object))[1]) == 1
"""Older pandas compares text only up to a NUL, unless an array has another kind of value too."""


def _factorize_cells(series: "pd.Series[Any]") -> tuple[NDArray[Any], Any]:
    if series.dtype != object:
        return pd.factorize(series)
    # pandas 2 guesses a type for the distinct values of a Series, and can fail to.
    if not _TEXT_ENDS_AT_NUL:
        return pd.factorize(series.to_numpy())
    codes, cells = pd.factorize(np.concatenate([np.array([None]), series.to_numpy()]))
    return codes[1:], cells


def _is_marker(cell: object) -> bool:
    return isinstance(cell, str) and _core.is_missing_marker(cell.encode(errors="replace"))


def _factorize(series: "pd.Series[Any]", subject: str) -> tuple[NDArray[Any], list[Any]]:
    if isinstance(series.dtype, pd.CategoricalDtype):
        return series.cat.codes.to_numpy().astype(np.int32), series.cat.categories.tolist()
    try:
        codes, index = _factorize_cells(series)
    except TypeError as error:
        raise TypeError(
            f"{subject} has a list or another container in a cell; each argument must be a "
            "string or a number, one to a cell"
        ) from error
    return codes.astype(np.int32), index.tolist()


def _kinds(cells: Iterable[Any]) -> list[str]:
    """The kinds of value among the cells that are not empty text."""
    examples = {type(cell): cell for cell in cells if not (isinstance(cell, str) and not cell)}
    return sorted({_cell_kind(cell) for cell in examples.values()})


def _shared_kind(cells: list[Any], subject: str) -> str:
    """The one kind of the cells. Beside values of another kind, a missing marker is not text."""
    kinds = _kinds(cells)
    if len(kinds) > 1:
        kinds = _kinds(cell for cell in cells if not _is_marker(cell))
    if len(kinds) > 1:
        examples = (
            next(cell for cell in cells if _cell_kind(cell) == kind and not _is_marker(cell))
            for kind in kinds
        )
        raise ValueError(
            f"{subject} mixes {' and '.join(kinds)}; convert it to one type. It has "
            + " and ".join(map(repr, examples))
        )
    return kinds[0] if kinds else "text"


def distinct_cells(series: "pd.Series[Any]", subject: str) -> tuple[NDArray[Any], list[Any], str]:
    """Factorizes a column.

    Returns:
        A code for each row (-1 if it is missing), the distinct values that the codes index, and
        the kind that those values share, such as "text", "numbers", "dates" or "durations". Unless
        that is "text", a missing marker among the values has become the empty text.
    """
    codes, cells = _factorize(series, subject)
    kind = _shared_kind(cells, subject)
    if kind != "text":
        cells = ["" if isinstance(cell, str) else cell for cell in cells]
    return codes, cells, kind


def cell_numbers(cells: list[Any], subject: str) -> NDArray[np.float64]:
    """Distinct numeric values as floats. A NaN is appended, so the code -1 indexes it."""
    try:
        return np.array([None if isinstance(c, str) else c for c in [*cells, None]], dtype=float)
    except OverflowError:
        raise ValueError(f"{subject} has a number that is too large for a float") from None


def _seconds(series: "pd.Series[Any]") -> NDArray[np.float64]:
    """Times or durations in seconds. The result does not depend on the unit they are held in."""
    if isinstance(series.dtype, pd.DatetimeTZDtype):
        series = series.dt.tz_convert(None)
    array = series.to_numpy()
    per_second = {"s": 1, "ms": 10**3, "us": 10**6, "ns": 10**9}[np.datetime_data(array.dtype)[0]]
    whole, part = np.divmod(array.view(np.int64), per_second)
    seconds: NDArray[np.float64] = whole + part / per_second
    return np.where(np.isnat(array), np.nan, seconds)


def _zoned_column(times: NDArray[np.float64], zone: Any) -> Column:
    # pandas cannot show a time outside the years 1 to 9999 on a local clock.
    instants = times[(times == np.floor(times)) & (times > _FIRST_DAY) & (times <= _LAST_DAY)]
    shown = pd.Series(instants.astype(np.int64).view("M8[s]")).dt.tz_localize("UTC")
    clocks = shown.dt.tz_convert(zone).dt.tz_localize(None).to_numpy().view(np.int64)
    is_midnight = (clocks % 86400 == 0) & (clocks != instants)
    found, rows = np.unique(instants[is_midnight], return_index=True)
    offsets = clocks[is_midnight][rows] - found
    return Column(times, "time", midnights=list(zip(found.tolist(), offsets.tolist(), strict=True)))


def _midnights(cells: list[Any]) -> list[tuple[float, float]]:
    return [
        (cell.timestamp(), offset.total_seconds())
        for cell in cells
        if isinstance(cell, datetime.datetime)
        and (offset := cell.utcoffset())
        and cell.time() == datetime.time()
    ]


def _before_spelling(cell: object) -> object:
    """A cell of a mixed column, in a form whose text keeps its value."""
    is_fraction = isinstance(cell, decimal.Decimal) and "." in str(cell)
    return float(str(cell)) if is_fraction else cell


def _from_cells(series: "pd.Series[Any]", subject: str, is_fitted: bool) -> Column:
    codes, cells = _factorize(series, subject)
    if isinstance(series.dtype, pd.CategoricalDtype):
        if not is_fitted:
            _shared_kind(cells, subject)
        kind: Literal["ordered", "category"] = "ordered" if series.dtype.ordered else "category"
        return Column(codes, kind, label_texts(cells))
    if is_fitted and len(_kinds(cells)) > 1:
        return Column(codes, "text", label_texts(map(_before_spelling, cells), among_text=True))
    cell_kind = _shared_kind(cells, subject)
    if cell_kind == "text":
        return Column(codes, "text", cells)
    if cell_kind == "times of day":
        return Column(codes, "text", [str(cell) for cell in cells])
    if cell_kind == "numbers":
        is_boolean = all(isinstance(cell, bool | np.bool_ | str) for cell in cells)
        return Column(cell_numbers(cells, subject)[codes], is_boolean=is_boolean)
    cells = [None if isinstance(cell, str) else cell for cell in [*cells, None]]
    if cell_kind == "dates":
        times = _seconds(pd.Series(pd.to_datetime(cells, utc=True)))
        return Column(times[codes], "time", midnights=_midnights(cells))
    if cell_kind == "durations":
        return Column(_seconds(pd.Series(pd.to_timedelta(cells)))[codes], "duration")
    raise ValueError(f"{subject} holds {cell_kind}; convert it to numbers, dates or text")


def read_column(values: Any, subject: str, *, is_fitted: bool = False) -> Column:
    """Converts a column according to its type. `subject` is its name in error messages.

    If a model `is_fitted`, it knows what the column should hold. Cells of different types are then
    passed on as text, for the core to read as that.
    """
    given, values = values, to_numpy_or_pandas(values)
    # For a short column of plain numbers, building a Series would take most of the time.
    if type(values) is np.ndarray and values.dtype.kind in "fiub":
        return Column(as_floats(values), is_boolean=values.dtype.kind == "b")
    series = _wrap_in_series(values)
    dtype = series.dtype
    if isinstance(dtype, pd.PeriodDtype):
        return Column(_seconds(series.dt.to_timestamp()), "time")
    if dtype.kind == "M" and (zone := getattr(dtype, "tz", None) or time_zone(given)):
        return _zoned_column(_seconds(series), zone)
    if dtype.kind in "Mm":
        return Column(_seconds(series), "time" if dtype.kind == "M" else "duration")
    if dtype.kind == "c":
        raise ValueError(f"Complex data not supported: {subject} holds complex numbers")
    if dtype.kind not in "fiub":
        return _from_cells(series, subject, is_fitted)
    if isinstance(dtype, np.dtype):
        floats = as_floats(np.asarray(series.values))
    else:
        floats = series.to_numpy(dtype=np.float64, na_value=np.nan)
    return Column(floats, is_boolean=dtype.kind == "b")


def read_categories(values: Any, subject: str, *, is_fitted: bool = False) -> Column:
    """Converts a column of any type to unordered categories."""
    series = as_series(values)
    column = read_column(series, subject, is_fitted=is_fitted)
    if not column.has_levels:
        column = read_column(series.astype("category"), subject)
    return column._replace(kind="category")
