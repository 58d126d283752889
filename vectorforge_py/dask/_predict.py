"""Lazy predictions, one partition at a time."""

import copy
from dataclasses import dataclass, replace
from numbers import Real
from typing import Any
from uuid import uuid4

import dask.array as da
import dask.dataframe as dd
import numpy as np
import pandas as pd
from dask.dataframe.utils import make_meta
from dask.delayed import Delayed, delayed
from pandas.api.types import infer_dtype
from scipy.sparse import issparse
from sklearn.base import BaseEstimator

from .._base.model import Model
from ..pipelines.composite import Composite
from ._partitions import blocks_of, partitioned_like, whole_rows
from ._workers import yielding_thread


@dataclass(frozen=True)
class Call:
    """A method of a model. Dask does not look inside it, so the model is sent once, as it is."""

    model: Any
    method: str
    empty: Any = None
    """The result for no rows. scikit-learn's models refuse an empty partition."""

    def on(self, partition: Any, offset: Any = None) -> Any:
        if not partition.shape[0] and self.empty is not None:
            return self.empty.copy()
        options = {} if offset is None else {"offset": offset}
        result = getattr(self.model, self.method)(partition, **options)
        if isinstance(result, list):
            raise ValueError(
                f"{self.method} gives an array for each column of y, which Dask cannot hold as one "
                "table; call it inside map_partitions"
            )
        result = result.toarray() if issparse(result) else result
        if not isinstance(partition, pd.DataFrame):
            return np.asarray(result)
        if isinstance(result, pd.DataFrame | pd.Series):
            return result.set_axis(partition.index)
        values, classes = np.asarray(result), getattr(self.model, "classes_", None)
        # The type must not depend on the partition, and Parquet cannot hold Python's objects.
        dtype: Any = object if values.dtype.kind in "OUS" else values.dtype
        if self.method == "predict" and classes is not None and infer_dtype(classes) == "string":
            dtype = pd.StringDtype()
        if values.ndim == 1:
            return pd.Series(values, partition.index, dtype, name="prediction")
        names = classes if self.method == "predict_proba" else None
        return pd.DataFrame(values, partition.index, names, dtype)


def _apply(partition: Any, call: Call, offset: Any = None) -> Any:
    return call.on(partition, offset)


def _apply_with_column(partition: pd.DataFrame, call: Call, name: str) -> Any:
    return call.on(partition, partition[name])


def _map_with_offsets(X: Any, offset: Any, call: Delayed, meta: Any) -> Any:
    """Pairs the partitions of two collections, which Dask's optimizer might merge differently."""
    pairs = zip(blocks_of(X), blocks_of(partitioned_like(X, offset, "offset")), strict=True)
    parts = [delayed(_apply)(table, call, values) for table, values in pairs]
    if not isinstance(X, da.Array):
        return dd.from_delayed(parts, meta=meta, divisions=X.divisions, verify_meta=False)
    shapes = ((rows, *meta.shape[1:]) for rows in X.chunks[0])
    chunks = [da.from_delayed(*each, meta=meta) for each in zip(parts, shapes, strict=True)]
    return da.concatenate(chunks)


def _takes_no_rows(model: Any) -> bool:
    """Whether the model is wholly vectorforge's, and so answers an empty table."""
    if isinstance(model, Composite):
        return all(part is None or _takes_no_rows(part) for part in model._state[0])
    return isinstance(model, Model)


def _example(model: Any, X: Any) -> Any:
    """The fewest rows of X on which the model shows the shape and the types of its result."""
    is_array = isinstance(X, da.Array)
    if not _takes_no_rows(model):
        for part in X.to_delayed().ravel() if is_array else X.to_delayed():
            with yielding_thread():
                row = delayed(_first_rows)(part, 1).compute()
            if len(row):
                return row
    return np.empty((0, X.shape[1]), X.dtype) if is_array else make_meta(X)


def _first_rows(table: Any, count: int) -> Any:
    return table[:count] if isinstance(table, np.ndarray) else table.iloc[:count]


def _use_one_thread(value: Any) -> None:
    """Dask runs a partition on each of its threads, so a model need not start more."""
    if isinstance(value, BaseEstimator):
        if getattr(value, "n_jobs", 1) is None:
            value.n_jobs = 1
        value = list(vars(value).values())
    if isinstance(value, list | tuple):
        for each in value:
            _use_one_thread(each)


def _map(model: Any, method: str, X: Any, offset: Any = None) -> Any:
    X = whole_rows(X)
    names_column = isinstance(offset, str) and isinstance(X, dd.DataFrame)
    if names_column and offset not in X.columns:
        raise ValueError(f'offset names the column "{offset}", which X does not have')
    call = Call(copy.deepcopy(model), method)
    _use_one_thread(call.model)
    # This call also raises most errors early.
    meta = _first_rows(call.on(_example(model, X), None if offset is None else 0.0), 0)
    name = f"{type(model).__name__}-{uuid4().hex}"
    shared = delayed(replace(call, empty=meta), name=name, traverse=False)
    if not (offset is None or names_column or isinstance(offset, Real)):
        return _map_with_offsets(X, offset, shared, meta)
    if not isinstance(X, da.Array):
        apply = _apply_with_column if names_column else _apply
        return X.map_partitions(apply, shared, offset, meta=meta, enforce_metadata=False)
    chunks = (X.chunks[0], *((size,) for size in meta.shape[1:]))
    axes = {"drop_axis": 1} if meta.ndim == 1 else {}
    return X.map_blocks(_apply, shared, offset, chunks=chunks, meta=meta, **axes)


def predict(model: Any, X: Any, *, offset: Any = None) -> Any:
    """`model.predict` on each partition of a Dask DataFrame or array. Nothing is computed yet.

    A DataFrame gives a Series with its index, and an array gives an array. The model may be any
    fitted model or pipeline. Refitting it later does not change the result. A model from another
    library is tried on the first row at once, to learn the type of its result.

    A model that was fitted with an `offset` needs one: the name of a column of X, a Dask Series or
    array that is partitioned like X, or one number for all rows.
    """
    return _map(model, "predict", X, offset)


def predict_proba(model: Any, X: Any, *, offset: Any = None) -> Any:
    """As `predict`, for `model.predict_proba`. A DataFrame's columns are the classes."""
    return _map(model, "predict_proba", X, offset)


def transform(model: Any, X: Any) -> Any:
    """As `predict`, for `model.transform`."""
    return _map(model, "transform", X)
