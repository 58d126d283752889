"""Python values as R values. Every column is converted by its own type."""

import datetime
import numbers
import os
from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy.sparse import issparse

from .._base.model import Model
from .._data.columns import as_series, distinct_cells, read_column
from .._data.frames import Source, is_frame, is_series, pandas_frame
from .._data.sparse import read_sparse
from .._data.spelling import label_texts
from .._data.survival import SURVIVAL_FIELDS, is_survival, read_survival
from .._data.table import as_array, open_table
from ._install import attach_package
from ._models import model_parts
from ._session import RObject, call, doubles, integers, null, r_list, raw, rinterface, texts

NA_INTEGER = -(2**31)
NAIVE_ZONE = "GMT"
"""Every time in R has a zone, so this spelling of UTC marks a time that had none."""

_NA_REAL = np.uint64(0x7FF00000000007A2).view(np.float64)
_CELLS = str | numbers.Number | np.generic | datetime.date | datetime.timedelta


def _whole_numbers(values: NDArray[Any], missing: NDArray[np.bool_], subject: str) -> RObject:
    """R's integers where they hold all the values, and else its doubles."""
    largest = max(-int(values.min()), int(values.max())) if len(values) else 0
    if largest > 2**53:
        raise ValueError(
            f"{subject} has an integer past 2**53, which R cannot hold exactly; convert it to "
            "text, or to float if rounding does no harm"
        )
    if largest < -NA_INTEGER:
        return integers(np.where(missing, NA_INTEGER, values.astype(np.int64)))
    return doubles(np.where(missing, _NA_REAL, values.astype(np.float64)))


def _logicals(values: NDArray[Any], missing: NDArray[np.bool_]) -> RObject:
    return call("as.logical", integers(np.where(missing, NA_INTEGER, values.astype(np.intc))))


def _positions(codes: NDArray[Any]) -> RObject:
    return integers(np.where(codes < 0, NA_INTEGER, codes.astype(np.intc) + 1))


def _seconds(series: "pd.Series[Any]", subject: str) -> RObject:
    seconds = read_column(series, subject).values
    return doubles(np.where(np.isnan(seconds), _NA_REAL, seconds))


def _times(series: "pd.Series[Any]", subject: str) -> RObject:
    """A zone for which R has no name becomes UTC. The instants are kept."""
    zone = getattr(series.dtype, "tz", None)
    offset = zone and zone.utcoffset(None)
    hours = offset.total_seconds() / 3600 if offset else 0.0
    fixed = f"Etc/GMT{-hours:+.0f}" if hours and hours in range(-12, 15) else "UTC"
    name = getattr(zone, "key", None) or getattr(zone, "zone", None) or fixed
    name = NAIVE_ZONE if zone is None else "Etc/GMT" if name == NAIVE_ZONE else name
    return call(".POSIXct", _seconds(series, subject), texts([name]))


def _factor(series: "pd.Series[Any]", subject: str) -> RObject:
    levels = label_texts(series.cat.categories)
    if len(set(levels)) < len(levels):
        raise ValueError(f"{subject} has different categories that read the same as text")
    codes = _positions(series.cat.codes.to_numpy())
    return call("make_factor", codes, texts(levels), integers([bool(series.cat.ordered)]))


def _objects(series: "pd.Series[Any]", subject: str) -> RObject:
    """A column of text or of Python objects, as the type that its cells share."""
    if series.dtype == object and any(isinstance(cell, list) for cell in series):
        return r_list([convert(cell, subject) for cell in series])
    codes, cells, kind = distinct_cells(series, subject)
    if kind in ("text", "times of day"):
        return call("[", texts([str(cell) for cell in cells]), _positions(codes))
    present = [cell for cell in cells if not isinstance(cell, str)]
    if kind == "dates":
        if not any(isinstance(cell, datetime.datetime | np.datetime64) for cell in present):
            return call("make_date", _seconds(series, subject))
        zones = {getattr(cell, "tzinfo", None) for cell in present}
        blank = series.mask(series.map(lambda cell: isinstance(cell, str)))
        return _times(pd.to_datetime(blank, utc=len(zones) > 1), subject)
    if kind == "durations":
        return call(".difftime", _seconds(series, subject), texts(["secs"]))
    if kind == "numbers" and all(isinstance(c, numbers.Integral | np.bool_) for c in present):
        padded = [*cells, ""]
        missing = np.array([isinstance(cell, str) for cell in padded])[codes]
        values = np.array([0 if isinstance(c, str) else int(c) for c in padded], dtype=object)[
            codes
        ]
        if all(isinstance(cell, bool | np.bool_) for cell in present):
            return _logicals(values, missing)
        return _whole_numbers(values, missing, subject)
    return _seconds(series, subject)  # other numbers, or an error that names what the cells are


def column(values: Any, subject: str) -> RObject:
    """A numpy, pandas, polars or Arrow column as an R vector. `subject` is its name in errors."""
    if isinstance(values, np.ndarray) and values.dtype == "datetime64[D]":
        return call("make_date", _seconds(as_series(values), subject))
    series = as_series(values, exact_integers=True)
    dtype = series.dtype
    if isinstance(dtype, pd.CategoricalDtype):
        return _factor(series, subject)
    if dtype.kind == "M" or isinstance(dtype, pd.PeriodDtype):
        return _times(series, subject)
    if dtype.kind == "m":
        return call(".difftime", _seconds(series, subject), texts(["secs"]))
    if dtype.kind == "b":
        return _logicals(series.to_numpy(dtype=bool, na_value=False), series.isna().to_numpy())
    if dtype.kind in "iu":
        whole = series.to_numpy(dtype=f"{dtype.kind}8", na_value=0)
        return _whole_numbers(whole, series.isna().to_numpy(), subject)
    if dtype.kind == "f" and isinstance(dtype, np.dtype):
        return doubles(series.to_numpy())
    return _seconds(series, subject) if dtype.kind in "fc" else _objects(series, subject)


def _row_names(index: "pd.Index[Any]") -> RObject:
    """An index as R's row names, which must be distinct text or integers. Others are dropped."""
    if index.equals(pd.RangeIndex(len(index))) or not index.is_unique:
        return null()
    if index.inferred_type == "string" and not index.hasnans:
        return texts(index.tolist())
    if index.dtype.kind not in "iu" or index.hasnans:
        return null()
    fits = bool(np.all(np.abs(index.to_numpy(np.float64)) < -NA_INTEGER))
    return integers(index.to_numpy(np.intc)) if fits else texts([str(label) for label in index])


def frame(source: Source, row_names: RObject) -> RObject:
    """A table as a data.frame, which has no column names if the table has none."""
    names = source.shown_names
    columns = [column(source.column(j), f'column "{name}"') for j, name in enumerate(names)]
    shape = integers([source.rows])
    return call("make_frame", r_list(columns), texts(source.names), shape, row_names)


def _sparse(matrix: Any, subject: str) -> RObject:
    """A dgCMatrix."""
    if max(matrix.nnz, *matrix.shape) >= -NA_INTEGER:
        raise ValueError(f"{subject} has 2**31 stored cells, rows or columns, too many for R")
    table = read_sparse(matrix.tocsc() if matrix.ndim == 2 else matrix)
    slots = integers(table.starts), integers(table.indices), doubles(table.values)
    return call("make_sparse", *slots, integers(table.shape))


def _is_cell(value: object) -> bool:
    return value is None or value is pd.NA or isinstance(value, _CELLS)


def _is_table(value: object) -> bool:
    if isinstance(value, np.ndarray):
        return bool(value.dtype.names)
    return is_frame(value)


def _cells(values: list[Any], subject: str) -> RObject:
    if values and all(isinstance(value, float) for value in values):
        return doubles(values)
    return column(np.fromiter(values, dtype=object, count=len(values)), subject)


def _model(model: Model) -> RObject:
    stored, settings, prototype = model_parts(model)
    attach_package()
    arguments = raw(stored), convert(settings, "the settings"), convert(prototype, "y")
    return call("restore_model", *arguments)


def survival(y: Any) -> RObject:
    return call("make_survival", *map(doubles, read_survival(y)))


def _is_censored(value: Any) -> bool:
    """Whether this is what `Surv` makes. Any other structured array is a table."""
    return is_survival(value) and value.dtype == SURVIVAL_FIELDS


def convert(value: Any, subject: str) -> RObject:
    """Does the work of `to_r`, and returns one of rpy2's low-level objects."""
    if value is None:
        return null()
    if isinstance(value, rinterface().Sexp):
        return value
    if isinstance(value, Model):
        return _model(value)
    if isinstance(value, bytes | bytearray):
        return raw(bytes(value))
    if isinstance(value, os.PathLike):
        return texts([os.fsdecode(value)])
    if _is_cell(value):
        return _cells([value], subject)
    if isinstance(value, Mapping):
        items = [convert(item, f"{subject}[{key!r}]") for key, item in value.items()]
        return call("names<-", r_list(items), texts(label_texts(value)))
    if isinstance(value, list | tuple | range):
        if all(map(_is_cell, value)):
            return _cells(list(value), subject)
        return r_list([convert(item, subject) for item in value])
    if issparse(value):
        return _sparse(value, subject)
    if _is_censored(value):
        return survival(value)
    if _is_table(value):
        given = pandas_frame(value)
        return frame(open_table(value), null() if given is None else _row_names(given.index))
    if isinstance(value, np.ndarray):
        array = as_array(value)
        vector = column(array.ravel(order="F"), subject)
        return call("dim<-", vector, integers(array.shape)) if array.ndim > 1 else vector
    if isinstance(value, pd.Series):
        return call("names<-", column(value, subject), _row_names(value.index))
    if is_series(value):
        return column(value, subject)
    raise TypeError(f"{subject} is a {type(value).__name__}, which has no counterpart in R")
