"""A forest on a Dask table, of which each tree gathers only the rows that it draws.

After the survey, trees are grown in waves. A wave reads every partition once, and gives each worker
the rows of as many trees as its memory holds. See cpp/core/distributed/forest_plan.hpp.
"""

from typing import Any

import numpy as np
import pandas as pd
from dask.delayed import Delayed, delayed
from distributed import Client, wait
from numpy.typing import NDArray

from .. import _core
from .._data.labels import own_labels
from ..trees._fitted import Fitted
from ..trees.random_forest import RandomForest
from ._budget import trees_at_once
from ._partitions import Partition, list_partitions, naming_partition
from ._survey import Extent, Plan, as_classes, survey
from ._workers import Worker, deal, list_workers, share, submit_to, task_threads

Places = NDArray[np.uint64]


def _draw(plan: Plan, trees: range) -> Places:
    return plan.core.places(trees.start, trees.stop)


def _gather(partition: Partition, extent: Extent, plan: Plan, *runs: Places) -> tuple[Any, ...]:
    """The partition's fingerprint, and then its rows for each run of trees."""
    bounds = np.array([extent.first_place, extent.first_place + extent.places], dtype=np.uint64)
    wanted = [places[slice(*places.searchsorted(bounds))] - bounds[0] for places in runs]
    with naming_partition(extent.number):
        examples = partition.read(as_classes(plan.parameters))
        fingerprint, pieces = plan.core.gather(examples, extent.first_row, extent.places, wanted)
    return fingerprint, *pieces


def _grow(plan: Plan, trees: range, places: Places, *pieces: NDArray[np.float64]) -> _core.Model:
    threads = task_threads(plan.parameters["n_jobs"])
    return plan.core.grow(trees.start, trees.stop, places, np.concatenate(pieces), threads)


def _run_wave(
    client: Client,
    plan: Any,
    partitions: list[tuple[Delayed, Extent]],
    runs: list[tuple[Worker, range]],
) -> tuple[list[_core.Model], int]:
    """A part of the forest for each run, and the table's fingerprint."""
    places = [submit_to(client, worker, _draw, plan, run) for worker, run in runs]
    wait(places)  # or partitions would be read, and pile up, before they can be used
    step = len(runs) + 1
    gather = delayed(_gather, nout=step)
    gathered = client.compute(
        [output for each, extent in partitions for output in gather(each, extent, plan, *places)]
    )
    parts = [
        submit_to(client, worker, _grow, plan, run, places[i], *gathered[i + 1 :: step])
        for i, (worker, run) in enumerate(runs)
    ]
    fingerprints = gathered[::step]
    del gathered, places  # so that the cluster forgets rows once their trees are grown
    return client.gather(parts), sum(client.gather(fingerprints)) % 2**64


def _refuse_whole_table_options(model: RandomForest) -> None:
    for name in ("oob_score", "oob_importance", "keep_targets"):
        if getattr(model, name):
            raise ValueError(
                f"{name} needs all rows in one place, but X is a Dask collection; "
                "turn it off, or pass X in memory"
            )
    if model.warm_start and model.__sklearn_is_fitted__():
        raise ValueError("warm_start needs X in memory, but X is a Dask collection")


def fit_out_of_core(
    client: Client, model: RandomForest, X: Any, y: Any, sample_weight: Any
) -> None:
    """Fits the model in place."""
    _refuse_whole_table_options(model)
    lazy = list_partitions(X, y, sample_weight)
    workers = list_workers(client)
    parameters = model._core_parameters(None)  # type: ignore[arg-type]
    found = survey(client, lazy, parameters)
    plan = found.plan
    most = trees_at_once(found, workers, model.n_jobs)

    shared = share(client, plan)
    partitions = [(lazy[extent.number], extent) for extent in found.extents]
    parts: list[_core.Model] = []
    trees = range(plan.core.ntrees)
    while trees:
        runs = deal(trees, workers, most)
        grown, fingerprint = _run_wave(client, shared, partitions, runs)
        parts += grown
        trees = range(runs[-1][1].stop, trees.stop)

    labels = plan.representatives.labels
    model._fitted = Fitted(
        _core.ForestPlan.join(parts, fingerprint),
        own_labels(labels, plan.core.example_rows),
        labels.dtype if isinstance(labels.dtype, pd.CategoricalDtype) else None,
    )
