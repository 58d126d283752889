"""Choosing how a fit is spread over a cluster."""

from functools import partial
from typing import Any, TypeVar

from dask import is_dask_collection
from distributed import Client, get_client

from ..sklearn._forest import Forest
from ..trees.gradient_boosting import GradientBoosting
from ..trees.random_forest import RandomForest
from ._boosting import fit_boosting
from ._in_memory import train_on_cluster
from ._out_of_core import fit_out_of_core

Model = TypeVar("Model", bound=GradientBoosting | RandomForest | Forest)


def _check_arguments(
    model: object, X: Any, y: Any, sample_weight: Any, offset: Any, validation: Any
) -> None:
    if not isinstance(model, GradientBoosting | RandomForest | Forest):
        raise TypeError(
            f"only GradientBoosting and the forests can be fitted on a cluster, but model is a "
            f"{type(model).__name__}; fit it with model.fit(X, y)"
        )
    boosts = isinstance(model, GradientBoosting)
    if not boosts and (offset is not None or validation is not None):
        raise TypeError("on a cluster, only GradientBoosting takes offset or validation")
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
    elif is_dask_collection(y) or is_dask_collection(sample_weight):
        raise TypeError("X is in memory, so y and sample_weight must be too; compute them")


def fit(
    model: Model,
    X: Any,
    y: Any,
    sample_weight: Any = None,
    *,
    offset: Any = None,
    validation: Any = None,
    client: Client | None = None,
) -> Model:
    """Fits a model on a cluster, in place, and returns it. It has the bytes of a local fit.

    A fit that fails or is interrupted leaves the previous one.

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

    Raises:
        MemoryError: The workers have too little memory. The message says how much they need.
    """
    _check_arguments(model, X, y, sample_weight, offset, validation)
    client = client or get_client()
    if isinstance(model, GradientBoosting):
        labels = {"y": y, "sample_weight": sample_weight, "offset": offset}
        model._fitted = fit_boosting(client, model, X, validation, **labels)
    elif isinstance(model, RandomForest) and is_dask_collection(X):
        model._fitted = fit_out_of_core(client, model, X, y, sample_weight)
    else:
        model._fit(X, y, sample_weight, trainer=partial(train_on_cluster, client))
    return model
