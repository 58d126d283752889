"""Sending tasks and data to a cluster's workers."""

import math
from collections.abc import Callable
from functools import partial
from itertools import pairwise
from typing import Any, NamedTuple

import dask.config
from distributed import Client, Future, get_worker

from .. import _core


class Worker(NamedTuple):
    """`memory` is the limit in bytes, and infinite if there is none."""

    address: str
    threads: int
    memory: float


def list_workers(client: Client) -> list[Worker]:
    """The workers that the cluster has now."""
    found = client.scheduler_info(n_workers=-1)["workers"]
    if not found:
        raise RuntimeError("the cluster has no workers; call client.wait_for_workers(1) first")
    return [
        Worker(address, each["nthreads"], each["memory_limit"] or math.inf)
        for address, each in found.items()
    ]


def assign_trees(trees: range, workers: list[Worker], most: int) -> list[tuple[Worker, range]]:
    """Gives each worker a batch of consecutive trees, in proportion to its threads.

    No batch has more than `most` trees, so the last trees may be left for another call.
    """
    threads = [worker.threads for worker in workers]
    count = min(len(trees), most * sum(threads) // max(threads))
    ends = [count * sum(threads[:i]) // sum(threads) for i in range(len(workers) + 1)]
    batches = [trees[first:last] for first, last in pairwise(ends)]
    return [(worker, batch) for worker, batch in zip(workers, batches, strict=True) if batch]


def submit_to(client: Client, worker: Worker, task: Callable[..., Any], *arguments: Any) -> Any:
    """Runs a task on that worker, or on another if that one is gone."""
    return client.submit(
        task, *arguments, workers=[worker.address], allow_other_workers=True, pure=False
    )


def _identity(value: object) -> object:
    return value


def share(client: Client, value: object) -> "Future[Any]":
    """Puts a value on the cluster. Unlike scattered data, it outlives the workers that hold it."""
    with dask.config.set({"distributed.admin.large-graph-warning-threshold": "1 PB"}):
        # Dask searches a task's arguments for graph keys, so the value goes inside the function.
        return client.submit(partial(_identity, value), pure=False)


def task_threads(n_jobs: int | None) -> int:
    """The number of threads for a task: `n_jobs`, or where None and -1 are all its worker has."""
    return _core.thread_count(-1 if n_jobs is None else n_jobs, get_worker().state.nthreads)
