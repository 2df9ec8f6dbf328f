"""Worker processes with a deadline, which only a process can enforce on runaway source."""

import asyncio
import multiprocessing
import os
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TypeVar

from pebble import ProcessExpired, ProcessPool

from layerdiff.portal.refusals import DeadlineExceeded, WorkerCrashed

DEADLINE_SECONDS = 120.0

# Two let a diagram load beside a long review. Each one holds parsed source, so more cost memory.
WORKERS = max(2, min(4, os.cpu_count() or 1))

Result = TypeVar("Result")


class Pool:
    def __init__(
        self,
        deadline: float = DEADLINE_SECONDS,
        workers: int = WORKERS,
        prepare: Callable[[], None] | None = None,
        is_lazy: bool = False,
    ) -> None:
        """Each worker calls `prepare`. With it they start at once, unless the pool is lazy."""
        self._deadline = deadline
        # A new interpreter imports from its current folder first, and that is often the
        # repository under review: its `random.py` must not be run as the standard library's.
        os.environ["PYTHONSAFEPATH"] = "1"
        self._processes = ProcessPool(
            workers,
            initializer=_begin,
            initargs=[prepare],
            context=multiprocessing.get_context("spawn"),
        )
        if prepare and not is_lazy:
            self._processes.schedule(int)  # The first job is what starts them.

    async def run(self, job: Callable[..., Result], *arguments: object) -> Result:
        """The deadline counts from when a worker takes the job."""
        future = self._processes.schedule(job, args=list(arguments), timeout=self._deadline)
        with self._explained():
            return await asyncio.wrap_future(future)

    def call(self, job: Callable[..., Result], *arguments: object) -> Result:
        """As `run`, for a thread that may block."""
        future = self._processes.schedule(job, args=list(arguments), timeout=self._deadline)
        with self._explained():
            result: Result = future.result()
        return result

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

    @property
    def is_open(self) -> bool:
        return bool(self._processes.active)

    def close(self) -> None:
        self._processes.stop()  # type: ignore[no-untyped-call]
        self._processes.join()


def _begin(prepare: Callable[[], None] | None) -> None:
    _end_with_parent()
    if prepare:
        prepare()


def _end_with_parent() -> None:
    """A server that is killed cannot stop its workers, so each one watches for that."""
    parent = multiprocessing.parent_process()
    assert parent is not None

    def watch() -> None:
        parent.join()
        os._exit(1)

    threading.Thread(target=watch, daemon=True).start()
