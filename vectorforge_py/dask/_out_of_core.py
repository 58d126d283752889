"""A forest on a Dask table, of which each tree gathers only the rows that it draws.

After the survey, the search for copies and any study of features, trees are grown in waves. A wave
reads every partition once, and gives each worker the rows of as many trees as its memory holds.
Each fallback is then grown in the same way. See cpp/core/distributed/forest_plan.hpp.
"""

from functools import partial
from typing import Any

import numpy as np
from dask.delayed import Delayed, delayed
from distributed import Client, wait
from numpy.typing import NDArray

from .. import _core
from ..trees._fitted import Fitted
from ..trees._training import FitRequest
from ._budget import trees_at_once
from ._copies import NO_COPIES, Packed, Source, merge_copies
from ._gathering import derive_features
from ._partitions import Partition, naming_partition
from ._survey import Extent, Survey, survey
from ._workers import (
    Portable,
    Worker,
    assign_trees,
    cancelling,
    holding,
    list_workers,
    share,
    submit_to,
    task_threads,
)

Plan = Portable[_core.ForestPlan]
Indices = NDArray[np.uint64]
"""Sorted row numbers in the population, which is the table's rows of positive weight."""


def _draw(plan: Plan, trees: range) -> Indices:
    """The rows that any of those trees draws."""
    return plan.core.places(trees.start, trees.stop)


def _gather(
    partition: Partition, extent: Extent, new_weights: Packed | None, plan: Plan, *drawn: Indices
) -> tuple[Any, ...]:
    """Returns the partition's fingerprint, followed by its drawn rows for each batch of trees."""
    start, count = extent.first_index, extent.population
    bounds = np.array([start, start + count], dtype=np.uint64)
    wanted = [indices[slice(*indices.searchsorted(bounds))] - bounds[0] for indices in drawn]
    with naming_partition(extent.number):
        examples = partition.read(plan.core.classes > 0)
        fingerprint, pieces = plan.core.gather(examples, extent.for_core(new_weights), wanted)
    return fingerprint, *pieces


def _grow(
    plan: Plan, n_jobs: int | None, trees: range, drawn: Indices, *pieces: NDArray[np.float64]
) -> _core.Model:
    threads = task_threads(n_jobs)
    return plan.core.grow(trees.start, trees.stop, drawn, np.concatenate(pieces), threads)


def _run_wave(
    client: Client,
    plan: Any,
    n_jobs: int | None,
    sources: list[Source],
    assignments: list[tuple[Worker, range]],
) -> tuple[list[_core.Model], int]:
    """Grows one batch of trees on each worker. Returns them, and the table's fingerprint."""
    with cancelling(client) as futures:
        futures += [submit_to(client, worker, _draw, plan, batch) for worker, batch in assignments]
        drawn = futures[:]
        wait(drawn)  # Otherwise partitions are read before they can be used, and fill the memory.
        step = len(assignments) + 1
        gather = delayed(_gather, nout=step)
        gathered = client.compute(
            [part for source in sources for part in gather(*source, plan, *drawn)]
        )
        futures += gathered
        parts = [
            submit_to(
                client, worker, _grow, plan, n_jobs, batch, drawn[i], *gathered[i + 1 :: step]
            )
            for i, (worker, batch) in enumerate(assignments)
        ]
        fingerprints = gathered[::step]
        # With no future left for the rows, the cluster frees them as soon as their trees are grown.
        futures[:] = [*parts, *fingerprints]
        del gathered, drawn
        return client.gather(parts), sum(client.gather(fingerprints)) % 2**64


def _grow_forest(
    client: Client,
    found: Survey,
    workers: list[Worker],
    n_jobs: int | None,
    sources: list[Source],
    plan: Plan,
) -> tuple[list[_core.Model], int]:
    """Grows all of a plan's trees. Returns them in parts, and the table's fingerprint."""
    most = trees_at_once(found, plan.core, workers, n_jobs)
    parts: list[_core.Model] = []
    trees = range(plan.core.ntrees)
    with cancelling(client) as shared:
        shared.append(share(client, plan))
        while trees:
            assignments = assign_trees(trees, workers, most)
            grown, fingerprint = _run_wave(client, shared[0], n_jobs, sources, assignments)
            parts += grown
            trees = range(assignments[-1][1].stop, trees.stop)
    return parts, fingerprint


def train_out_of_core(client: Client, lazy: list[Delayed], request: FitRequest) -> Fitted:
    """The `Trainer` that grows a forest on the rows of these partitions."""
    parameters = request.parameters
    for name in ("oob_score", "oob_importance", "keep_targets", "intervals"):
        if parameters[name]:
            raise ValueError(
                f"{name} needs all rows in one place, but X is a Dask collection; "
                "turn it off, or pass X in memory"
            )
    workers = list_workers(client)
    found = survey(client, lazy, parameters["mode"])
    make_plan = partial(found.plan, _core.ForestPlan, parameters)
    with holding() as held:
        table = merge_copies(client, found, make_plan(NO_COPIES), make_plan, lazy, held)
        sources = table.sources(lazy)
        plan = derive_features(client, found, table.plan, sources, request.n_jobs)
        grow = partial(_grow_forest, client, found, workers, request.n_jobs, sources)
        forest = plan.core.join(*grow(plan))
        for column in plan.core.fallback_columns(forest):
            parts, _ = grow(Portable(_core.ForestPlan, plan, column))
            forest = _core.ForestPlan.add_fallback(forest, column, parts)
    forest = _core.abridged(forest)
    return Fitted.from_fit(forest, found.representatives.labels, plan.core.example_rows)
