"""Sending tasks and data to a cluster's workers."""

import logging
import math
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, nullcontext
from functools import cached_property, partial
from itertools import accumulate, pairwise
from threading import RLock
from typing import Any, Generic, NamedTuple, TypeVar

import dask.config
from dask.delayed import Delayed, delayed
from distributed import Client, Future, get_worker, wait, worker_client

from .. import _core

Core = TypeVar("Core")

logger = logging.getLogger("vectorforge_py.dask")

_settings_lock = RLock()


class Portable(Generic[Core]):
    """An object of the core in a form that can be pickled. Each worker makes it once."""

    def __init__(self, make: Callable[..., Core], *arguments: Any) -> None:
        self._make, self._arguments = make, arguments

    @cached_property
    def core(self) -> Core:
        return self._make(
            *(each.core if isinstance(each, Portable) else each for each in self._arguments)
        )

    def __reduce__(self) -> tuple[Any, ...]:
        return Portable, (self._make, *self._arguments)


class Worker(NamedTuple):
    """`memory` is the limit in bytes, and infinite if there is none."""

    address: str
    threads: int
    memory: float


def _is_on_worker() -> bool:
    try:
        get_worker()
    except ValueError:
        return False
    return True


@contextmanager
def yielding_thread() -> Iterator[None]:
    """Inside a task, gives its slot back to the worker, which may have no other for our tasks."""
    with worker_client() if _is_on_worker() else nullcontext():
        yield


def list_workers(client: Client, patience: float | None = None) -> list[Worker]:
    """The cluster's workers. If it has none, this waits for one, for up to `patience` seconds."""
    while not (found := client.scheduler_info(n_workers=-1)["workers"]):
        logger.warning("the cluster has no workers, so the fit is waiting for one")
        with cancelling(client) as futures:
            # An adaptive cluster starts a worker only when there is a task for it.
            futures.append(client.submit(_identity, None, pure=False))
            try:
                wait(futures, timeout=patience)
            except TimeoutError:
                raise RuntimeError(
                    f"the cluster has had no workers for {patience} seconds"
                ) from None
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
    return divide(trees[:count], workers)


def divide(items: range, workers: list[Worker], step: int = 1) -> list[tuple[Worker, range]]:
    """Consecutive items for each worker that gets any, in proportion to its threads.

    Each share starts at a multiple of `step`.
    """
    threads = [0, *accumulate(worker.threads for worker in workers)]
    steps = math.ceil(len(items) / step)
    ends = [steps * before // threads[-1] * step for before in threads]
    shares = [items[first:last] for first, last in pairwise(ends)]
    return [(worker, share) for worker, share in zip(workers, shares, strict=True) if share]


@contextmanager
def cancelling(client: Client) -> Iterator[list[Any]]:
    """Yields a list, and cancels the futures that are in it at the end.

    After Ctrl-C, the traceback would otherwise keep their tasks and their results alive.
    """
    futures: list[Any] = []
    try:
        yield futures
    finally:
        release(client, futures)


def release(client: Client, futures: list[Any]) -> None:
    """Cancels the futures, and empties the list."""
    client.cancel(futures)
    futures.clear()


def let_go(futures: list[Any]) -> None:
    """Frees the futures' results once no task needs them, and empties the list.

    Use it for futures that others may still be computed from. Cancelling them would cancel those
    too, and Dask's scheduler drops the client if that meets a task which has no future.
    """
    for future in futures:
        future.release()
    futures.clear()


@contextmanager
def holding() -> Iterator[list[Any]]:
    """Yields a list, and lets go of the futures that are in it at the end."""
    futures: list[Any] = []
    try:
        yield futures
    finally:
        let_go(futures)


def compute(client: Client, tasks: list[Delayed]) -> list[Any]:
    with cancelling(client) as futures:
        futures += client.compute(tasks)
        return list(client.gather(futures))


def reduce_in_groups(merge: Callable[..., Any], parts: Sequence[Delayed], size: int) -> Delayed:
    """Merges the parts in a tree of tasks, each of which takes up to `size` of them."""
    while len(parts) > 1:
        parts = [delayed(merge)(*parts[i : i + size]) for i in range(0, len(parts), size)]
    return parts[0]


def submit_to(client: Client, worker: Worker, task: Callable[..., Any], *arguments: Any) -> Any:
    """Runs a task on that worker, or on another if that one is gone."""
    return client.submit(
        task, *arguments, workers=[worker.address], allow_other_workers=True, pure=False
    )


@contextmanager
def setting(name: str, value: object) -> Iterator[None]:
    """Changes one of Dask's settings. Without the lock, two threads could leave it changed."""
    with _settings_lock, dask.config.set({name: value}):
        yield


def _identity(value: object) -> object:
    return value


def share(client: Client, value: object) -> "Future[Any]":
    """Puts a value on the cluster. Unlike scattered data, it outlives the workers that hold it."""
    with setting("distributed.admin.large-graph-warning-threshold", "1 PB"):
        # Dask searches a task's arguments for graph keys, so the value goes inside the function.
        return client.submit(partial(_identity, value), pure=False)


def thread_count(n_jobs: int | None, slots: int) -> int:
    """The threads that `n_jobs` asks of a worker with that many, where None and -1 are all."""
    return _core.thread_count(-1 if n_jobs is None else n_jobs, slots)


def cancellation_check() -> Callable[[], None]:
    """A function that raises once the running task is cancelled, since Dask cannot stop a task."""
    worker = get_worker()
    task = worker.state.tasks[worker.get_current_task()]

    def check() -> None:
        if task.state == "cancelled":
            raise RuntimeError("the fit was cancelled")

    return check


def task_threads(n_jobs: int | None) -> int:
    """The same for the worker that runs this task."""
    return thread_count(n_jobs, get_worker().state.nthreads)
