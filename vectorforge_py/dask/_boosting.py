"""Boosting on a Dask table, of which each worker keeps only its own rows, binned.

After the survey, two passes may look for copies, one may gather the rows that features are learned
from, a few find the bins, and one loads the shards. A fit that cross-validates instead runs on the
gathered rows. See cpp/core/distributed/boosting_plan.hpp.
"""

import time
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import Any

import dask.config
import numpy as np
from dask.delayed import Delayed, delayed
from distributed import Client
from numpy.typing import NDArray

from .. import _core
from .._data.labels import Examples
from ..trees._fitted import Fitted
from ..trees._training import FitRequest
from ._attempt import Attempt
from ._budget import check_shards, has_room_for_table, largest_to_keep
from ._copies import NO_COPIES, MergedTable, Packed, Source, merge_copies
from ._gathering import derive_features, fit_on_one_worker, worker_for_fit
from ._partitions import Partition, naming_partition
from ._shard import LostWorkerError
from ._survey import Extent, Survey, survey
from ._workers import (
    Portable,
    Worker,
    cancelling,
    compute,
    divide,
    holding,
    let_go,
    list_workers,
    logger,
    reduce_in_groups,
    share,
)

Plan = Portable[_core.BoostingPlan]
Sketches = NDArray[np.float64]

_SKETCHES_PER_MERGE = 4
_SECONDS_TO_SETTLE = 2  # Workers often go together, and should count as one loss.
_SECONDS_FOR_A_REPLACEMENT = 120


def _sketch(
    partition: Partition,
    extent: Extent,
    new_weights: Packed | None,
    plan: Plan,
    questions: Sketches,
) -> Sketches:
    with naming_partition(extent.number):
        examples = partition.read(plan.core.classes > 0)
        return plan.core.sketch(examples, extent.for_core(new_weights), questions)


def _merge(*sketches: Sketches) -> Sketches:
    return _core.merge_sketches(sketches)


def _code(
    partition: Partition,
    extent: Extent,
    new_weights: Packed | None,
    coder: Portable[_core.RowCoder],
    as_classes: bool,
) -> tuple[Any, Any]:
    with naming_partition(extent.number):
        return coder.core.code(partition.read(as_classes), extent.for_core(new_weights))


def _search_overlap(
    partition: Partition, extent: Extent, plan: Plan, overlap: Portable[_core.Overlap]
) -> Packed:
    with naming_partition(extent.number):
        examples = partition.read(plan.core.classes > 0)
        return plan.core.search_overlap(overlap.core, examples, extent.for_core(None))


def _without_overlap(
    client: Client, found: Survey, plan: Plan, partitions: list[Any], validation: Examples
) -> Examples:
    """The validation set, with no weight on its copies of training rows."""
    overlap = Portable(_core.Overlap, plan, validation)
    with cancelling(client) as shared:
        shared += [share(client, plan), share(client, overlap)]
        search, extents = delayed(_search_overlap), found.extents(plan.core)
        evidence = compute(client, [search(partitions[e.number], e, *shared) for e in extents])
    weights = plan.core.weigh_overlap(overlap.core, np.concatenate(evidence))
    return validation._replace(weights=weights) if len(weights) else validation


def find_bins(client: Client, plan: Plan, sources: list[Source]) -> Sketches:
    finder = plan.core.find_bins()
    with cancelling(client) as shared:
        shared.append(share(client, plan))
        while len(questions := finder.questions()):
            shared.append(share(client, questions))
            sketches = [delayed(_sketch)(*each, shared[0], shared[-1]) for each in sources]
            [merged] = compute(client, [reduce_in_groups(_merge, sketches, _SKETCHES_PER_MERGE)])
            finder.answer(merged)
    return finder.bins()


def _assign_rows(
    client: Client, found: Survey, plan: Plan, n_jobs: int | None
) -> list[tuple[Worker, range]]:
    # Sorted so that a table too small to divide goes to the worker with most memory.
    workers = sorted(
        list_workers(client, _SECONDS_FOR_A_REPLACEMENT), key=lambda worker: worker.memory
    )
    shards = divide(range(found.rows), workers, plan.core.alignment)
    check_shards(found, plan.core, shards, n_jobs)
    return shards


def _reassign_rows(
    client: Client, found: Survey, plan: Plan, n_jobs: int | None, count: int
) -> list[tuple[Worker, range]]:
    """Goes on with the workers that are left if they suffice, and else waits for `count`."""
    with suppress(MemoryError):
        return _assign_rows(client, found, plan, n_jobs)
    with suppress(TimeoutError):
        client.wait_for_workers(count, timeout=_SECONDS_FOR_A_REPLACEMENT)
    return _assign_rows(client, found, plan, n_jobs)


def _boost(
    client: Client,
    found: Survey,
    table: MergedTable[_core.BoostingPlan],
    lazy: list[Delayed],
    kept: list[Any],
    validation: Examples | None,
    n_jobs: int | None,
) -> _core.Model:
    """`kept` has a future for each partition, to read in place of `lazy`, or is empty."""
    plan = table.plan
    count = len(list_workers(client))
    losses_left = dask.config.get("distributed.scheduler.allowed-failures")
    bins = find_bins(client, plan, table.sources(kept or lazy))
    with cancelling(client) as shared:
        shared += [share(client, Portable(_core.RowCoder, plan, bins)), share(client, validation)]
        code = partial(delayed(_code), coder=shared[0], as_classes=plan.core.classes > 0)
        while True:
            shards = _reassign_rows(client, found, plan, n_jobs, count)
            coded = [(code(*source), source[1]) for source in table.sources(kept or lazy)]
            try:
                return Attempt(client, shards).run(coded, kept, *shared, n_jobs)
            except LostWorkerError as error:
                if (losses_left := losses_left - 1) < 0:
                    raise RuntimeError(
                        "the fit lost workers more often than Dask's allowed-failures permits; "
                        "their logs should say why"
                    ) from error
                logger.warning("boosting starts again, since a worker was lost: %s", error)
                let_go(kept)
                time.sleep(_SECONDS_TO_SETTLE)


def train_booster(client: Client, lazy: list[Delayed], request: FitRequest) -> Fitted:
    """The `Trainer` that boosts on the rows of these partitions."""
    parameters, validation, n_jobs = request.parameters, request.validation, request.n_jobs
    _core.BoostingPlan.check(parameters)

    # Where there is room, the partitions stay in memory until they are binned.
    limit = largest_to_keep(list_workers(client), len(lazy))
    with holding() as kept, holding() as held:
        found = survey(client, lazy, parameters["mode"], kept, limit)

        def check_memory(plan: Plan) -> None:
            if plan.core.needs_one_worker:
                worker = worker_for_fit(client, found, plan.core, n_jobs)
                shards = [(worker, range(found.rows))]
            else:
                shards = _assign_rows(client, found, plan, n_jobs)
            if found.largest > limit or not has_room_for_table(found, plan.core, shards, n_jobs):
                let_go(kept)

        has_validation = validation is not None
        make_plan = partial(found.plan, _core.BoostingPlan, parameters, found.rows, has_validation)
        plan = make_plan(NO_COPIES)
        if validation is not None:
            plan.core.check_validation(validation)
        check_memory(plan)
        if validation is not None and plan.core.relies_on_validation:
            validation = _without_overlap(client, found, plan, kept or lazy, validation)
        table = merge_copies(client, found, plan, make_plan, kept or lazy, held)
        if table.new_weights:
            # The shards now have weights, and so few distinct rows may need a single worker.
            check_memory(table.plan)
        plan, sources = table.plan, table.sources(kept or lazy)
        if plan.core.needs_one_worker:
            booster = fit_on_one_worker(client, found, plan, sources, kept, validation, n_jobs)
        else:
            table = replace(table, plan=derive_features(client, found, plan, sources, n_jobs))
            check_memory(table.plan)
            booster = _boost(client, found, table, lazy, kept, validation, n_jobs)
    return Fitted.from_fit(booster, found.representatives.labels, plan.core.example_rows)
