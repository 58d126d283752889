"""Lazy predictions, one partition at a time."""

import copy
from dataclasses import dataclass
from typing import Any
from uuid import uuid4

import dask.array as da
import numpy as np
import pandas as pd
from dask.dataframe.utils import make_meta
from dask.delayed import delayed
from sklearn.base import BaseEstimator

from ._partitions import whole_rows


@dataclass(frozen=True)
class Call:
    """A method of a model. Dask does not look inside it, so the model is sent once, as it is."""

    model: Any
    method: str

    def on_array(self, block: Any) -> Any:
        return np.asarray(getattr(self.model, self.method)(block))

    def on_frame(self, frame: pd.DataFrame) -> Any:
        result = getattr(self.model, self.method)(frame)
        if isinstance(result, pd.DataFrame | pd.Series):
            return result.set_axis(frame.index)
        values = np.asarray(result)
        # Left to guess, pandas would give text another type in an empty partition.
        dtype = object if values.dtype.kind in "OUS" else values.dtype
        if values.ndim == 1:
            return pd.Series(values, frame.index, dtype, name="prediction")
        names = getattr(self.model, "classes_", None) if self.method == "predict_proba" else None
        return pd.DataFrame(values, frame.index, names, dtype)


def _apply(partition: Any, call: Any) -> Any:
    on = call.on_frame if isinstance(partition, pd.DataFrame) else call.on_array
    return on(partition)


def _use_one_thread(value: Any) -> None:
    """Dask runs a partition on each of its threads, so a model need not start more."""
    if isinstance(value, BaseEstimator):
        if getattr(value, "n_jobs", 1) is None:
            value.n_jobs = 1
        value = list(vars(value).values())
    if isinstance(value, list | tuple):
        for each in value:
            _use_one_thread(each)


def _map(model: Any, method: str, X: Any) -> Any:
    X = whole_rows(X)
    call = Call(copy.deepcopy(model), method)
    _use_one_thread(call.model)
    shared = delayed(call, name=f"{type(model).__name__}-{uuid4().hex}", traverse=False)
    # A call on an empty table gives the result's shape and types, and raises most errors early.
    if not isinstance(X, da.Array):
        meta = call.on_frame(make_meta(X))
        return X.map_partitions(_apply, shared, meta=meta, enforce_metadata=False)
    meta = call.on_array(np.empty((0, X.shape[1]), X.dtype))
    chunks = (X.chunks[0], *((size,) for size in meta.shape[1:]))
    axes = {"drop_axis": 1} if meta.ndim == 1 else {}
    return X.map_blocks(_apply, shared, chunks=chunks, meta=meta, **axes)


def predict(model: Any, X: Any) -> Any:
    """`model.predict` on each partition of a Dask DataFrame or array. Nothing is computed yet.

    A DataFrame gives a Series with its index, and an array gives an array. The model may be any
    fitted model or pipeline. Refitting it later does not change the result.
    """
    return _map(model, "predict", X)


def predict_proba(model: Any, X: Any) -> Any:
    """As `predict`, for `model.predict_proba`. A DataFrame's columns are the classes."""
    return _map(model, "predict_proba", X)


def transform(model: Any, X: Any) -> Any:
    """As `predict`, for `model.transform`."""
    return _map(model, "transform", X)
