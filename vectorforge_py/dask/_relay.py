"""Carrying the messages of boosting's shards.

A shard's fit stops whenever it needs a sum over the whole table. The first worker then adds up or
joins the words of all shards, and hands back the result. It knows nothing of trees. See
cpp/core/support/shard.hpp.
"""

import asyncio
from collections.abc import Sequence
from concurrent.futures import CancelledError
from contextlib import suppress
from dataclasses import dataclass
from queue import SimpleQueue
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

Words = NDArray[np.uint64]
Message = tuple[Literal["add", "join", "model", "error", "lost"], Any]


class Channel:
    """Joins the thread of a shard's fit to its worker's event loop."""

    def __init__(self) -> None:
        self.loop = asyncio.get_running_loop()
        self._is_closed = False
        self._messages: asyncio.Queue[Message] = asyncio.Queue()
        self._replies: SimpleQueue[Words] = SimpleQueue()

    # The fit's thread calls these three.

    def post(self, message: Message) -> None:
        with suppress(RuntimeError):  # The worker has shut down.
            self.loop.call_soon_threadsafe(self._messages.put_nowait, message)

    def exchange(self, words: Words, adds: bool) -> Words:
        self.post(("add" if adds else "join", words))
        reply = self._replies.get()
        self.poll()
        return reply

    def poll(self) -> None:
        if self._is_closed:
            raise CancelledError

    async def answer(self, reply: Words | None) -> Message:
        """Answers the last message, if there was one, and returns the next."""
        if reply is not None:
            self._replies.put(reply)
        return await self._messages.get()

    def close(self) -> None:
        """Ends the fit, even in the middle of a step."""
        self._is_closed = True
        self._replies.put(np.empty(0, np.uint64))


@dataclass
class Traffic:
    """The messages of one shard, and their bytes."""

    round_trips: int = 0
    sent: int = 0
    received: int = 0


def combine(messages: Sequence[Message], spare: Words) -> Words:
    """The reply to one message from each shard. A sum is put in `spare` if that has room."""
    parts = [words for _, words in messages]
    if messages[0][0] == "join":
        return np.concatenate(parts)
    size = len(parts[0])
    if any(len(part) != size for part in parts):
        raise ValueError("the workers are out of step; give them all one version of vectorforge")
    total = spare[:size] if size <= len(spare) else np.empty(size, np.uint64)
    total[:] = parts[0]
    for part in parts[1:]:
        total += part
    return total


async def _converse(own: Channel, others: list[Any], traffic: Traffic) -> Message:
    reply, spare = None, np.empty(0, np.uint64)
    while True:
        calls = [other.answer(reply) for other in others]
        await asyncio.sleep(0)  # This lets the calls leave before this worker's fit takes a core.
        messages = [await own.answer(reply), *[await call for call in calls]]
        errors = [message for message in messages if message[0] in ("error", "lost")]
        if errors or all(kind == "model" for kind, _ in messages):
            return (errors or messages)[0]
        reply = combine(messages, spare)
        spare = max(spare, reply, key=len)
        traffic.round_trips += 1
        traffic.sent += messages[0][1].nbytes
        traffic.received += reply.nbytes


async def relay(own: Channel, others: list[Any]) -> tuple[Message, Traffic]:
    """Runs on the first worker, with the actors of the others.

    It returns an error as a message, since a traceback would keep the actors alive.
    """
    traffic = Traffic()
    try:
        return await _converse(own, others, traffic), traffic
    except (OSError, RuntimeError) as error:
        return ("lost", str(error)), traffic
    except Exception as error:
        return ("error", error.with_traceback(None)), traffic
