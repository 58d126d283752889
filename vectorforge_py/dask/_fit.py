"""Choosing how a forest is spread over a cluster."""

from functools import partial
from typing import Any, TypeVar

from dask import is_dask_collection
from distributed import Client, get_client

from ..sklearn._forest import Forest
from ..trees.random_forest import RandomForest
from ._in_memory import train_on_cluster
from ._out_of_core import fit_out_of_core

AnyForest = TypeVar("AnyForest", bound=RandomForest | Forest)


def fit(
    model: AnyForest, X: Any, y: Any, sample_weight: Any = None, *, client: Client | None = None
) -> AnyForest:
    """Fits a forest on a cluster, in place, and returns it. It has the bytes of a local fit.

    A fit that fails or is interrupted leaves the previous one.

    Args:
        model: A forest. Its `n_jobs` is the threads on each worker, by default all that it has.
        X: A table in memory, which every worker gets a copy of. Or, for a `RandomForest`, a Dask
            DataFrame or array, of which each tree gathers only the `max_samples` rows it draws.
        y: As for `model.fit`. With a Dask X, a Dask Series or array that is partitioned like X, or
            the name of the column of X to take out and predict.
        sample_weight: Given as y is.
        client: By default the current one.

    Raises:
        MemoryError: A tree's rows would not fit in a worker. The message gives the `max_samples`
            that would.
    """
    if not isinstance(model, RandomForest | Forest):
        raise TypeError(
            f"only a forest's trees can be spread over workers, but model is a "
            f"{type(model).__name__}; fit it with model.fit(X, y)"
        )
    client = client or get_client()
    if not is_dask_collection(X):
        if is_dask_collection(y) or is_dask_collection(sample_weight):
            raise TypeError("X is in memory, so y and sample_weight must be too; compute them")
        model._fit(X, y, sample_weight, trainer=partial(train_on_cluster, client))
    elif isinstance(model, RandomForest):
        fit_out_of_core(client, model, X, y, sample_weight)
    else:
        raise TypeError(
            f"a {type(model).__name__} needs X in memory; use RandomForest, or pass X.compute()"
        )
    return model
