"""Choosing how a fit is spread over a cluster."""

from functools import partial
from typing import Any, TypeVar

import numpy as np
from dask import is_dask_collection
from distributed import Client, get_client

from .._data.outcomes import RowArguments
from ..sklearn._forest import Forest
from ..trees._fitted import Fitted
from ..trees._training import FitRequest, Trainer
from ..trees.gradient_boosting import GradientBoosting
from ..trees.random_forest import RandomForest
from ._boosting import train_booster
from ._in_memory import train_on_cluster
from ._out_of_core import train_out_of_core
from ._partitions import list_partitions
from ._workers import yielding_thread

Model = TypeVar("Model", bound=GradientBoosting | RandomForest | Forest)


def _check_arguments(model: object, X: Any, rows: RowArguments, validation: Any) -> None:
    if not isinstance(model, GradientBoosting | RandomForest | Forest):
        raise TypeError(
            f"only GradientBoosting and the forests can be fitted on a cluster, but model is a "
            f"{type(model).__name__}; fit it with model.fit(X, y)"
        )
    boosts = isinstance(model, GradientBoosting)
    if not boosts and (rows.offset is not None or validation is not None):
        raise TypeError("on a cluster, only GradientBoosting takes offset or validation")
    for name in ("groups", "time"):
        if boosts or getattr(rows, name) is None:
            continue
        if isinstance(model, Forest):
            raise TypeError(f"a {type(model).__name__} takes no {name}; use RandomForest")
        if is_dask_collection(X):
            raise TypeError(
                f"a forest takes {name} only with X in memory; pass X.compute(), or use "
                "GradientBoosting"
            )
    if is_dask_collection(X):
        if isinstance(model, Forest):
            raise TypeError(
                f"a {type(model).__name__} needs X in memory; use RandomForest, or pass X.compute()"
            )
        if model._warm_start_state():
            raise ValueError("warm_start needs X in memory, but X is a Dask collection")
    elif boosts:
        raise TypeError(
            "boosting on a cluster needs X as a Dask DataFrame or array; convert it, or fit "
            "it with model.fit(X, y)"
        )
    elif any(map(is_dask_collection, rows)):
        raise TypeError(
            "X is in memory, so y, sample_weight, groups and time must be too; compute them"
        )
    for part in validation if isinstance(validation, tuple | list) else ():
        if is_dask_collection(part) or isinstance(part, str):
            raise TypeError(
                "validation is copied to every worker, so it takes tables and columns in memory, "
                "and no Dask collections or column names"
            )


def _in_mode(mode: str | None, train: Trainer, request: FitRequest) -> Fitted:
    """Trains with the mode that the parameters imply, which each partition's y is read in."""
    return train(request._replace(parameters=request.parameters | {"mode": mode}))


def fit(
    model: Model,
    X: Any,
    y: Any,
    sample_weight: Any = None,
    *,
    offset: Any = None,
    validation: Any = None,
    client: Client | None = None,
    groups: Any = None,
    time: Any = None,
) -> Model:
    """Fits a model on a cluster, in place, and returns it. It has the bytes of a local fit.

    A fit that fails or is interrupted leaves the previous one. On a cluster with no workers, it
    waits for one. It may be called inside a task.

    Args:
        model: A `GradientBoosting` or a forest. Its `n_jobs` is the threads on each worker, by
            default all that it has.
        X: A Dask DataFrame or array. For boosting, each worker keeps a share of the rows, binned.
            A tree of a `RandomForest` gathers only the `max_samples` rows that it draws. Any forest
            also takes a table in memory, which every worker gets a copy of.
        y: As for `model.fit`. With a Dask X, a Dask Series or array that is partitioned like X, or
            the name of the column of X to take out and predict.
        sample_weight: Given as y is.
        offset: For boosting. Given as y is.
        validation: For boosting, as for `model.fit`. It must be in memory.
        client: By default the current one.
        groups: As for `model.fit`, and given as y is. A `RandomForest` takes it only with X in
            memory.
        time: Likewise, but a column that it names stays a predictor.

    Raises:
        MemoryError: The workers have too little memory. The message says how much they need.
    """
    rows = RowArguments(y, sample_weight, offset, groups, time)
    _check_arguments(model, X, rows, validation)
    with yielding_thread():
        client = client or get_client()
        if is_dask_collection(X):
            partitions, empty = list_partitions(X, rows)
            train = train_booster if isinstance(model, GradientBoosting) else train_out_of_core
            trainer = partial(_in_mode, model._settled_mode(), partial(train, client, partitions))
            model._fit(empty, RowArguments(np.empty(0)), validation, trainer)
        else:
            model._fit(X, rows, trainer=partial(train_on_cluster, client))
    return model
