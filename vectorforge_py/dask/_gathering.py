"""The work that one worker does on gathered rows: deriving features, and cross-validating.

Both take the rows that a local fit learns its features from, of which there are under 120,000. See
cpp/core/distributed/table_plan.hpp.
"""

from collections.abc import Callable
from functools import partial
from typing import Any, TypeVar

import numpy as np
from dask.delayed import delayed
from distributed import Client
from numpy.typing import NDArray

from .. import _core
from .._data.labels import Examples
from ._budget import worker_to_gather
from ._copies import Packed, Source
from ._partitions import Partition, naming_partition
from ._survey import Extent, Survey
from ._workers import (
    Portable,
    Worker,
    cancellation_check,
    holding,
    let_go,
    list_workers,
    share,
    submit_to,
    task_threads,
)

Plan = TypeVar("Plan", _core.BoostingPlan, _core.ForestPlan)
Bundle = tuple[NDArray[np.float64], list[str]]
"""The studied rows of one partition, and their cells of free text."""


def _bundle(
    partition: Partition,
    extent: Extent,
    new_weights: Packed | None,
    plan: Portable[_core.TablePlan],
) -> tuple[Bundle, int]:
    """Also returns the bytes of the text."""
    with naming_partition(extent.number):
        examples = partition.read(plan.core.classes > 0)
        numbers, texts = plan.core.studied_rows(examples, extent.for_core(new_weights))
    return (numbers, texts), sum(len(cell.encode()) for cell in texts)


def _study(plan: Portable[_core.TablePlan], n_jobs: int | None, *bundles: Bundle) -> dict[str, Any]:
    return plan.core.study(bundles, cancellation_check(), task_threads(n_jobs))


def _with_features(plan: Plan, features: dict[str, Any]) -> Plan:
    return plan.with_features(features)


def _fit_gathered(
    plan: Portable[_core.BoostingPlan],
    validation: Examples | None,
    n_jobs: int | None,
    *bundles: Bundle,
) -> _core.Model:
    return plan.core.fit_gathered(bundles, validation, cancellation_check(), task_threads(n_jobs))


def _run_on_rows(
    client: Client,
    plan: Portable[Plan],
    sources: list[Source],
    choose_worker: Callable[[int], Worker],
    task: Callable[..., Any],
    *arguments: Any,
) -> Any:
    """Returns task(plan, *arguments, *bundles). `choose_worker` takes the bytes of their text."""
    with holding() as futures:
        futures += (shared := [share(client, each) for each in (plan, *arguments)])
        bundle = delayed(_bundle, nout=2)
        futures += (
            parts := client.compute([part for each in sources for part in bundle(*each, shared[0])])
        )
        worker = choose_worker(sum(client.gather(parts[1::2])))
        futures.append(submit_to(client, worker, task, *shared, *parts[::2]))
        return futures[-1].result()


def derive_features(
    client: Client, found: Survey, plan: Portable[Plan], sources: list[Source], n_jobs: int | None
) -> Portable[Plan]:
    """The plan with its derived features. It reads the table only if the plan asks for any."""
    if not plan.core.derives:
        return plan

    def choose_worker(text_bytes: int) -> Worker:
        need = partial(plan.core.study_bytes, text_bytes)
        work = "deriving features, which derive=False turns off,"
        return worker_to_gather(found, list_workers(client), n_jobs, work, need)

    features = _run_on_rows(client, plan, sources, choose_worker, _study, n_jobs)
    return Portable(_with_features, plan, features)


def worker_for_fit(
    client: Client, found: Survey, plan: _core.BoostingPlan, n_jobs: int | None, text_bytes: int = 0
) -> Worker:
    """The worker for a fit that cross-validates. Raises MemoryError if none can hold it."""
    work = f"cross-validating {found.rows:,} rows, which a number for ntrees avoids,"
    need = partial(plan.gathered_bytes, text_bytes)
    return worker_to_gather(found, list_workers(client), n_jobs, work, need)


def fit_on_one_worker(
    client: Client,
    found: Survey,
    plan: Portable[_core.BoostingPlan],
    sources: list[Source],
    kept: list[Any],
    validation: Examples | None,
    n_jobs: int | None,
) -> _core.Model:
    """Runs a fit that cross-validates. It lets go of `kept` once the rows are gathered."""

    def choose_worker(text_bytes: int) -> Worker:
        let_go(kept)
        return worker_for_fit(client, found, plan.core, n_jobs, text_bytes)

    model: _core.Model = _run_on_rows(
        client, plan, sources, choose_worker, _fit_gathered, validation, n_jobs
    )
    return model
