"""One attempt at boosting: making and loading the shards, and waiting for their model."""

from collections.abc import Callable
from functools import partial
from typing import Any
from uuid import uuid4

from dask.delayed import Delayed
from distributed import Client, wait

from .. import _core
from ._shard import LostWorkerError, ShardFit, load, occupy
from ._survey import Extent
from ._workers import Worker, cancelling, let_go, logger

_SECONDS_BETWEEN_CHECKS = 1


class Attempt:
    """`shards` gives each worker a range of the rows."""

    def __init__(self, client: Client, shards: list[tuple[Worker, range]]) -> None:
        self._client, self._shards = client, shards
        self._name = uuid4().hex

    def run(
        self, coded: list[tuple[Delayed, Extent]], kept: list[Any], *arguments: Any
    ) -> _core.Model:
        """Fits the model.

        Args:
            coded: Each partition's coded rows.
            kept: Futures to let go of once those are loaded.
            arguments: The last ones of `ShardFit`.
        """
        with cancelling(self._client) as futures:
            futures += [
                self._submit(index, ShardFit, rows, *arguments, actor=True)
                for index, (_, rows) in enumerate(self._shards)
            ]
            actors = self._gather(futures)
            self._load(coded)
            let_go(kept)
            return self._fit(actors, futures)

    def _submit(self, index: int, task: Callable[..., Any], *arguments: Any, **options: Any) -> Any:
        address = self._shards[index][0].address
        return self._client.submit(
            task, self._name, index, *arguments, workers=[address], pure=False, **options
        )

    def _load(self, coded: list[tuple[Delayed, Extent]]) -> None:
        with cancelling(self._client) as futures:
            pieces = self._client.compute([task for task, _ in coded])
            # The priority lets each piece be loaded, and freed, as soon as it has been made.
            futures += [
                self._submit(index, load, piece, extent.first_row, priority=1)
                for piece, (_, extent) in zip(pieces, coded, strict=True)
                for index, (_, rows) in enumerate(self._shards)
                if extent.first_row < rows.stop and rows.start < extent.first_row + extent.rows
            ]
            del pieces
            self._gather(futures)

    def _fit(self, actors: list[Any], futures: list[Any]) -> _core.Model:
        first, *others = actors
        try:
            for started in [actor.start() for actor in actors]:
                self._watch(started.result)
            futures += [self._submit(index, occupy) for index in range(len(actors))]
            self._watch(first.lead(others).result)
            while not (outcome := self._watch(first.outcome(_SECONDS_BETWEEN_CHECKS).result)):
                self._check_workers()
                self._client.gather([each for each in futures if each.status == "error"])
        except (OSError, RuntimeError) as error:
            raise LostWorkerError(str(error)) from error
        (kind, content), traffic = outcome
        if kind == "lost":
            raise LostWorkerError(content)
        if kind == "error":
            raise content
        logger.info("boosted on %d workers, each with %s", len(actors), traffic)
        model: _core.Model = content
        return model

    def _gather(self, futures: list[Any]) -> list[Any]:
        self._watch(partial(wait, futures))
        try:
            return list(self._client.gather(futures))
        except Exception:
            self._check_workers()
            raise

    def _watch(self, result: Callable[..., Any]) -> Any:
        """Waits for a result that would never come if a worker has gone."""
        while True:
            try:
                return result(timeout=_SECONDS_BETWEEN_CHECKS)
            except TimeoutError:
                self._check_workers()

    def _check_workers(self) -> None:
        alive = self._client.nthreads()
        for worker, _ in self._shards:
            if worker.address not in alive:
                raise LostWorkerError(f"the worker at {worker.address} has gone")
