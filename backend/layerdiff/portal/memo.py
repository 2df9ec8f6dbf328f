"""Answers that depend on their key alone: cached, under way, or else computed now."""

import asyncio
from collections.abc import Awaitable, Callable, Hashable
from dataclasses import dataclass
from typing import NamedTuple

from cachetools import LRUCache

from layerdiff.operations import metrics

_BYTES_PER_ENTRY = 512


class _Entry(NamedTuple):
    answer: bytes
    size: int
    """With its key, which holds the asker's text and may be far longer than the answer."""


@dataclass
class _Computation:
    task: asyncio.Task[bytes]
    askers: int = 0


class Memo:
    def __init__(self, most_bytes: int, is_queued: Callable[[asyncio.Task[bytes]], bool]) -> None:
        self._cache: LRUCache[Hashable, _Entry] = LRUCache(most_bytes, lambda entry: entry.size)
        self._running: dict[Hashable, _Computation] = {}
        self._is_queued = is_queued

    async def recall(self, key: Hashable, compute: Callable[[], Awaitable[bytes]]) -> bytes:
        if entry := self._cache.get(key):
            metrics.CACHE_LOOKUPS.labels("answers", "hit").inc()
            return entry.answer
        computation = self._running.get(key)
        metrics.CACHE_LOOKUPS.labels("answers", "joined" if computation else "miss").inc()
        if computation is None:
            computation = _Computation(asyncio.create_task(self._compute(key, compute)))
            computation.task.add_done_callback(_heed)
            self._running[key] = computation
        computation.askers += 1
        try:
            return await asyncio.shield(computation.task)
        finally:
            computation.askers -= 1
            # Work that has begun goes on, so that a page that is loaded again joins it.
            if not computation.askers and self._is_queued(computation.task):
                del self._running[key]
                computation.task.cancel()

    def keep(self, key: Hashable, answer: bytes) -> None:
        entry = _Entry(answer, len(answer) + len(repr(key)) + _BYTES_PER_ENTRY)
        if entry.size <= self._cache.maxsize:
            self._cache[key] = entry
            metrics.CACHE_BYTES.labels("answers").set(self._cache.currsize)

    async def _compute(self, key: Hashable, compute: Callable[[], Awaitable[bytes]]) -> bytes:
        try:
            answer = await compute()
        finally:
            if key in self._running and self._running[key].task is asyncio.current_task():
                del self._running[key]
        self.keep(key, answer)
        return answer


def _heed(task: asyncio.Task[bytes]) -> None:
    """Or asyncio logs, as an error, a refusal that nobody was left to hear."""
    if not task.cancelled():
        task.exception()
