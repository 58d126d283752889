"""Handing work and data to a cluster's workers."""

import math
from collections.abc import Callable
from functools import partial
from itertools import pairwise
from typing import Any, NamedTuple

import dask.config
from distributed import Client, Future, get_worker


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


def deal(trees: range, workers: list[Worker], most: int) -> list[tuple[Worker, range]]:
    """Deals out the first trees in runs, in proportion to threads, and at most `most` to each."""
    threads = [worker.threads for worker in workers]
    count = min(len(trees), most * sum(threads) // max(threads))
    ends = [count * sum(threads[:i]) // sum(threads) for i in range(len(workers) + 1)]
    runs = [trees[first:last] for first, last in pairwise(ends)]
    return [(worker, run) for worker, run in zip(workers, runs, strict=True) if run]


def submit_to(client: Client, worker: Worker, task: Callable[..., Any], *arguments: Any) -> Any:
    """Runs a task on that worker, or on another if that one is gone."""
    return client.submit(
        task, *arguments, workers=[worker.address], allow_other_workers=True, pure=False
    )


def _same(value: object) -> object:
    return value


def share(client: Client, value: object) -> "Future[Any]":
    """Puts a value on the cluster. Unlike scattered data, it outlives the workers that hold it."""
    with dask.config.set({"distributed.admin.large-graph-warning-threshold": "1 PB"}):
        # Dask searches a task's arguments for keys, but leaves its function alone.
        return client.submit(partial(_same, value), pure=False)


def task_threads(n_jobs: int | None) -> int:
    """The threads for a task that has its worker to itself."""
    return get_worker().state.nthreads if n_jobs is None else n_jobs
