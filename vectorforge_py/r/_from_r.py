"""R values as Python values."""

from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy.sparse import csc_array

from .._data.survival import Surv
from ._models import SETTINGS, model_from_parts
from ._session import RObject, call, null, read_array, read_raw, read_texts, rinterface, texts
from ._to_r import NA_INTEGER, NAIVE_ZONE


def wrapped(value: RObject) -> RObject:
    """The same R object in the class that `rpy2.robjects` has for it."""
    from rpy2.robjects import default_converter

    with default_converter.context():
        return default_converter.rpy2py(value)


def _microseconds(seconds: NDArray[np.float64], unit: str) -> NDArray[Any]:
    """Seconds as microseconds. The fraction is scaled separately, to keep its last digit."""
    missing = np.isnan(seconds)
    seconds = np.where(missing, 0, seconds)
    if np.any(np.abs(seconds) > 9e12):
        raise ValueError("a time from R is infinite, or too far off for numpy to hold")
    whole = np.floor(seconds)
    ticks = whole.astype(np.int64) * 10**6 + np.rint((seconds - whole) * 1e6).astype(np.int64)
    return np.where(missing, np.iinfo(np.int64).min, ticks).view(unit)


def _vector(kind: str, values: RObject, detail: list[str]) -> Any:
    """A numpy array where one can hold the values, and else a pandas array."""
    if kind == "double":
        return read_array(values, np.float64)
    if kind == "duration":
        return _microseconds(read_array(values, np.float64), "timedelta64[us]")
    if kind == "time":
        times = _microseconds(read_array(values, np.float64), "datetime64[us]")
        zone = detail[0] or "UTC"
        aware = pd.DatetimeIndex(times, tz="UTC")
        return times if zone == NAIVE_ZONE else aware.tz_convert(zone).array
    if kind == "integer64":
        whole = read_array(values, np.int64)
        missing = whole == np.iinfo(np.int64).min
    else:
        whole = read_array(values, np.intc).astype(np.int64)
        missing = whole == NA_INTEGER
    if kind == "logical":
        return pd.arrays.BooleanArray(whole == 1, missing) if missing.any() else whole == 1
    if kind in ("integer", "integer64"):
        return pd.arrays.IntegerArray(whole, missing) if missing.any() else whole
    codes = np.where(missing, -1, whole - 1)
    if kind == "character":
        return np.array([*detail, None], dtype=object)[codes]
    return pd.Categorical.from_codes(codes, pd.Index(detail), ordered=kind == "ordered")


def _frame(columns: list[Any], names: list[str], rows: int, row_names: RObject) -> pd.DataFrame:
    cells = {
        j: np.fromiter(values, dtype=object, count=rows) if isinstance(values, list) else values
        for j, values in enumerate(columns)
    }
    table = pd.DataFrame(cells, index=pd.RangeIndex(rows))
    if names:
        table.columns = pd.Index(names)
    if (labels := from_r(row_names)) is not None:
        table.index = pd.Index(labels)
    return table


def from_r(value: RObject) -> Any:
    """An R table, vector, list or fitted model as Python's.

    A data.frame, or a matrix with column names, is a DataFrame. A vector is an array, even of one
    element, or a Series if it has names. A list is a list, or a dict if its names are distinct.
    A sparse matrix is a `csc_array`, without its names, and right-censored times are a `Surv`.
    What has no counterpart, such as a function, stays an rpy2 object.
    """
    if not isinstance(value, rinterface().Sexp):
        raise TypeError(f"from_r needs an object of rpy2's, but got a {type(value).__name__}")
    if isinstance(value, type(null())):
        return None
    kinds, values, detail, names, dimensions, row_names = call("describe", value)
    kind, names = read_texts(kinds)[0], read_texts(names)
    shape = read_array(dimensions, np.intc).tolist()
    if kind == "other":
        return wrapped(value)
    if kind == "model":
        return model_from_parts(from_r(call("model_parts", value, texts(SETTINGS))))
    if kind == "raw":
        return read_raw(values)
    if kind == "survival":
        return Surv(*map(from_r, values))
    if kind == "sparse":
        return csc_array(tuple(from_r(slot) for slot in values), shape=shape)
    if kind in ("list", "frame"):
        items = [from_r(item) for item in values]
        if kind == "frame":
            return _frame(items, names, shape[0], row_names)
        keyed = names and all(names) and len(set(names)) == len(names)
        return dict(zip(names, items, strict=True)) if keyed else items

    vector = _vector(kind, values, read_texts(detail))
    if len(shape) < 2:
        return pd.Series(vector, index=names) if names else vector
    if len(shape) == 2 and names:
        rows = shape[0]
        columns = [vector[j * rows : (j + 1) * rows] for j in range(shape[1])]
        return _frame(columns, names, rows, row_names)
    plain = vector if isinstance(vector, np.ndarray) else vector.to_numpy(object, na_value=None)
    return plain.reshape(shape, order="F")
