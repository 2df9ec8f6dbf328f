"""Worker processes with a deadline, which only a process can enforce on runaway source.

Work waits here, and not in Pebble's queue, which has no bound and cannot give work back without
killing a process.
"""

import asyncio
import math
import multiprocessing
import os
import threading
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from concurrent.futures import Future
from contextlib import contextmanager
from functools import partial
from typing import Any, NamedTuple, TypeVar

from pebble import ProcessExpired, ProcessPool

from layerdiff.operations import metrics
from layerdiff.operations.context import current_labels, labelled
from layerdiff.portal.refusals import DeadlineExceeded, ServerBusy, WorkerCrashed
from layerdiff.processes import end_with_parent

_LONGEST_HINT_SECONDS = 30

Result = TypeVar("Result")


class _Work(NamedTuple):
    job: Callable[..., object]
    arguments: Sequence[object]
    labels: Mapping[str, str]
    task: asyncio.Task[Any] | None
    """The one that awaits it."""


class Pool:
    def __init__(
        self,
        workers: int,
        deadline: float,
        queue_length: int = 0,
        *,
        prepare: Callable[[], None] | None = None,
        is_lazy: bool = False,
        name: str = "requests",
    ) -> None:
        """Each worker calls `prepare`. With it they start at once, unless the pool is lazy."""
        self._workers = workers
        self._deadline = deadline
        self._queue_length = queue_length
        self._name = name
        self._lock = threading.RLock()
        self._waiting: dict[Future[Any], _Work] = {}
        """Oldest first, by the outcome that each will have."""
        self._running = 0
        self._usual_seconds = 0.0
        self._has_begun = False
        # A new interpreter imports from its current folder first, and that is often the
        # repository under review: its `random.py` must not be run as the standard library's.
        os.environ["PYTHONSAFEPATH"] = "1"
        self._processes = ProcessPool(
            workers,
            initializer=_begin,
            initargs=[prepare],
            context=multiprocessing.get_context("spawn"),
        )
        metrics.POOL_PROCESSES.labels(name).set(workers)
        metrics.POOL_RUNNING.labels(name).set_function(lambda: self._running)
        metrics.POOL_QUEUED.labels(name).set_function(lambda: len(self._waiting))
        self._refusals = metrics.POOL_REFUSED.labels(name)
        if prepare and not is_lazy:
            self._has_begun = True
            self._processes.schedule(int)  # The first job is what starts them.

    async def run(self, job: Callable[..., Result], *arguments: object) -> Result:
        """Refused if the queue is full. The deadline counts from when a worker takes the job."""
        with self._lock:
            self.require_room()
            outcome = self._submit(_Work(job, arguments, current_labels(), asyncio.current_task()))
        with self._explained():
            result: Result = await asyncio.wrap_future(outcome)
        return result

    def call(self, job: Callable[..., Result], *arguments: object) -> Result:
        """As `run`, for a job's thread. It is never refused, as a worker has only so many."""
        outcome = self._submit(_Work(job, arguments, current_labels(), None))
        with self._explained():
            result: Result = outcome.result()
        return result

    def require_room(self) -> None:
        if self._running + len(self._waiting) >= self._workers + self._queue_length:
            self._refusals.inc()
            # By then about half of the queue has had its turn.
            seconds = self._usual_seconds * (1 + self._queue_length / self._workers / 2)
            raise ServerBusy(min(max(1, math.ceil(seconds)), _LONGEST_HINT_SECONDS))

    def keeps_waiting(self, task: asyncio.Task[Any]) -> bool:
        """Whether the task's work is still in the queue, which cancelling the task takes it off."""
        with self._lock:
            return any(work.task is task for work in self._waiting.values())

    @property
    def is_open(self) -> bool:
        # Asking Pebble would start the processes of a lazy pool.
        return not self._has_begun or bool(self._processes.active)

    def close(self) -> None:
        self._has_begun = True
        self._processes.stop()  # type: ignore[no-untyped-call]
        self._processes.join()

    def _submit(self, work: _Work) -> Future[Any]:
        outcome: Future[Any] = Future()
        outcome.add_done_callback(self._forget)
        with self._lock:
            self._waiting[outcome] = work
            self._advance()
        return outcome

    def _forget(self, outcome: Future[Any]) -> None:
        with self._lock:
            self._waiting.pop(outcome, None)

    def _advance(self) -> None:
        while self._waiting and self._running < self._workers:
            outcome = next(iter(self._waiting))
            job, arguments, labels, _ = self._waiting.pop(outcome)
            if not outcome.set_running_or_notify_cancel():
                continue
            self._has_begun = True
            try:
                taken = self._processes.schedule(
                    _perform, args=[labels, job, *arguments], timeout=self._deadline
                )
            except RuntimeError as error:  # The pool is closed.
                outcome.set_exception(error)
            else:
                self._running += 1
                taken.add_done_callback(partial(self._finish, outcome, time.monotonic()))

    def _finish(self, outcome: Future[Any], started: float, taken: Future[Any]) -> None:
        seconds = time.monotonic() - started
        metrics.POOL_SECONDS.labels(self._name).observe(seconds)
        with self._lock:
            self._running -= 1
            self._usual_seconds += (seconds - self._usual_seconds) / 8
            self._advance()
        if error := taken.exception():
            outcome.set_exception(error)
        else:
            outcome.set_result(taken.result())

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except TimeoutError as error:
            message = f"the work was stopped at its deadline of {self._deadline:g} seconds"
            raise DeadlineExceeded(message) from error
        except ProcessExpired as error:
            message = f"the worker process ended with exit code {error.exitcode}"
            raise WorkerCrashed(message) from error


def _perform(labels: Mapping[str, str], job: Callable[..., Result], *arguments: object) -> Result:
    with labelled(**labels):
        return job(*arguments)


def _begin(prepare: Callable[[], None] | None) -> None:
    end_with_parent()
    if prepare:
        prepare()
