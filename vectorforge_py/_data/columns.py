"""One column of any supported type, as numbers, times or categories."""

import datetime
import decimal
import numbers
from collections.abc import Sequence
from typing import Any, Literal, NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from .spelling import label_text


class Column(NamedTuple):
    """Floats with NaN for missing, or int32 positions in `levels` with -1 for missing."""

    values: NDArray[Any]
    kind: Literal["number", "time", "category", "ordered"] = "number"
    levels: Sequence[str] = ()


def library_of(value: object) -> str:
    """The package that a value's type is from, found without importing it."""
    return type(value).__module__.partition(".")[0]


def as_series(values: Any) -> "pd.Series[Any]":
    """A numpy, pandas, polars or Arrow column as a Series that pandas' own types back."""
    if library_of(values) == "pyarrow":
        values = values.to_pandas()
    elif library_of(values) == "polars":
        wide = str(values.dtype) in ("Int128", "UInt128")  # numpy has no such integers
        cells = (values.cast(float) if wide else values).to_numpy()
        if type(values.dtype).__name__ == "Enum":
            return pd.Series(pd.Categorical(cells, list(values.dtype.categories), ordered=True))
        values = cells if cells.ndim == 1 else list(cells)
    elif isinstance(getattr(values, "dtype", None), pd.ArrowDtype):
        values = pd.Series(values).array.__arrow_array__().to_pandas()  # type: ignore[attr-defined]
    elif isinstance(values, np.ndarray):
        if not values.dtype.isnative:
            values = values.astype(values.dtype.newbyteorder("="))
        if values.dtype == object:  # pandas would guess a type, and fail on some text
            return pd.Series(values, dtype=object, copy=False)
    return values if isinstance(values, pd.Series) else pd.Series(values, copy=False)


def as_floats(array: NDArray[Any]) -> NDArray[Any]:
    """A numeric array in a type that the core reads. It is not copied if it already is."""
    return array if array.dtype in (np.float64, np.float32) else array.astype(np.float64)


def family_of(value: object) -> str:
    """What a cell of an object column is, in the words of an error message."""
    if isinstance(value, str):
        return "text"
    if isinstance(value, datetime.timedelta | np.timedelta64):
        return "durations"
    if isinstance(value, numbers.Real | decimal.Decimal | np.bool_):
        return "numbers"
    if isinstance(value, datetime.date | np.datetime64):
        return "dates"
    return f"{type(value).__name__} objects"


def distinct_cells(series: "pd.Series[Any]", subject: str) -> tuple[NDArray[Any], list[Any], str]:
    """Each cell's position among the distinct cells (-1 if missing), those, and their family."""
    if isinstance(series.dtype, pd.CategoricalDtype):
        codes, cells = series.cat.codes.to_numpy(), series.cat.categories.tolist()
    else:
        try:
            codes, index = pd.factorize(series)
        except TypeError as error:
            raise TypeError(
                f"{subject} has a list or another container in a cell; each argument must be a "
                "string or a number, one to a cell"
            ) from error
        cells = index.tolist()
    examples = {type(cell): cell for cell in cells if not (isinstance(cell, str) and not cell)}
    families = sorted({family_of(cell) for cell in examples.values()})
    if len(families) > 1:
        raise ValueError(f"{subject} mixes {' and '.join(families)}; convert it to one type")
    return codes.astype(np.int32), cells, families[0] if families else "text"


def cell_numbers(cells: list[Any], subject: str) -> NDArray[np.float64]:
    """Distinct numeric cells as floats, and then a NaN for the position -1 to pick."""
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


def _from_cells(series: "pd.Series[Any]", subject: str) -> Column:
    codes, cells, family = distinct_cells(series, subject)
    if isinstance(series.dtype, pd.CategoricalDtype):
        kind: Literal["ordered", "category"] = "ordered" if series.dtype.ordered else "category"
        return Column(codes, kind, [label_text(cell) for cell in cells])
    if family == "text":
        return Column(codes, "category", cells)
    if family == "numbers":
        return Column(cell_numbers(cells, subject)[codes])
    cells = [None if isinstance(cell, str) else cell for cell in [*cells, None]]
    if family == "dates":
        return Column(_seconds(pd.Series(pd.to_datetime(cells, utc=True)))[codes], "time")
    if family == "durations":
        return Column(_seconds(pd.Series(pd.to_timedelta(cells)))[codes])
    raise ValueError(f"{subject} holds {family}; convert it to numbers, dates or text")


def read_column(values: Any, subject: str) -> Column:
    """Converts a column. `subject` is what an error calls it."""
    series = as_series(values)
    dtype = series.dtype
    if isinstance(dtype, pd.PeriodDtype):
        return Column(_seconds(series.dt.to_timestamp()), "time")
    if dtype.kind in "Mm":
        return Column(_seconds(series), "time" if dtype.kind == "M" else "number")
    if dtype.kind == "c":
        raise ValueError(f"Complex data not supported: {subject} holds complex numbers")
    if dtype.kind not in "fiub":
        return _from_cells(series, subject)
    if isinstance(dtype, np.dtype):
        return Column(as_floats(series.to_numpy()))
    return Column(series.to_numpy(dtype=np.float64, na_value=np.nan))
