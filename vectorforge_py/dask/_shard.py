"""A worker's side of boosting: its binned rows, and the thread that fits them."""

import asyncio
import weakref
from threading import Thread
from typing import Any

from .. import _core
from .._data.labels import Examples
from ._relay import Channel, Message, Traffic, Words, relay
from ._workers import Portable, task_threads

_fits: "weakref.WeakValueDictionary[tuple[str, int], ShardFit]" = weakref.WeakValueDictionary()
"""The shards in this process, by the name of their fit and their position in it."""
_RESTARTED = "a worker has restarted"


class LostWorkerError(RuntimeError):
    """A worker has gone, and its shard with it."""


def _find(name: str, index: int) -> "ShardFit":
    if (name, index) not in _fits:
        raise LostWorkerError(_RESTARTED)
    return _fits[name, index]


def load(name: str, index: int, coded: tuple[Any, Any], first_row: int) -> None:
    """A task that adds a partition's coded rows to a shard of the worker that runs it."""
    _find(name, index).add(coded, first_row)


def occupy(name: str, index: int) -> None:
    """A task that lasts as long as a shard's fit, so that Dask does not take its worker for idle.

    The fit has a thread of its own, since two fits could otherwise wait for each other's slots.
    """
    if not (thread := _find(name, index).thread):
        raise LostWorkerError(_RESTARTED)
    thread.join()


def _fit(
    table: _core.ShardTable,
    validation: Examples | None,
    threads: int,
    is_first: bool,
    channel: Channel,
) -> None:
    try:
        model = table.fit(validation, channel.exchange, channel.poll, threads)
    except Exception as error:
        channel.post(("error", error.with_traceback(None)))
    else:
        channel.post(("model", model if is_first else None))  # All shards have the same one.


class ShardFit:
    """A Dask actor. Releasing it ends its fit and frees its rows, so neither may refer to it."""

    def __init__(
        self,
        name: str,
        index: int,
        rows: range,
        coder: Portable[_core.RowCoder],
        validation: Examples | None,
        n_jobs: int | None,
    ) -> None:
        self._table = _core.ShardTable(coder.core, index, rows.start, rows.stop)
        self._arguments = validation, task_threads(n_jobs), index == 0
        self._rows = len(rows)
        self._added: dict[int, int] = {}  # By first row, since Dask may run a task twice.
        self.thread: Thread | None = None
        _fits[name, index] = self

    def add(self, coded: tuple[Any, Any], first_row: int) -> None:
        self._added[first_row] = self._table.add(*coded, first_row)

    async def start(self) -> None:
        """Starts the fit, once all rows are loaded."""
        # Dask makes the actor again, but empty, on a worker that restarts at the same address.
        if sum(self._added.values()) != self._rows:
            raise LostWorkerError(_RESTARTED)
        self._channel = Channel()
        weakref.finalize(self, self._channel.close)
        arguments = (self._table, *self._arguments, self._channel)
        self.thread = Thread(target=_fit, args=arguments, name="vectorforge-shard", daemon=True)
        self.thread.start()

    async def answer(self, reply: Words | None) -> Message:
        if not self.thread:
            return "lost", _RESTARTED
        return await self._channel.answer(reply)

    async def lead(self, others: list[Any]) -> None:
        """Starts to relay the messages of this shard and of the other actors."""
        self._relay = asyncio.create_task(relay(self._channel, others))
        loop, task = self._channel.loop, self._relay
        weakref.finalize(self, lambda: loop.is_closed() or loop.call_soon_threadsafe(task.cancel))

    async def outcome(self, seconds: float) -> tuple[Message, Traffic] | None:
        """What the relay ends with, or None if that takes longer."""
        if not self.thread:
            raise LostWorkerError(_RESTARTED)
        await asyncio.wait([self._relay], timeout=seconds)
        return self._relay.result() if self._relay.done() else None
