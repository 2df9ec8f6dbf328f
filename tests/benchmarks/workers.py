"""Runs jobs on every core, so that one job's crash or stall is a result and not the end."""

import os
import traceback
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

from pebble import ProcessExpired, ProcessPool

Job = TypeVar("Job")
Result = TypeVar("Result")


@dataclass(frozen=True)
class Failure:
    message: str
    is_time_out: bool = False

    @classmethod
    def of(cls, error: Exception) -> "Failure":
        frame = traceback.extract_tb(error.__traceback__)[-1]
        return cls(f"{error!r} at {Path(frame.filename).name}:{frame.lineno}")


def run_all(
    work: Callable[[Job], Result], jobs: Sequence[Job], deadline: float
) -> Iterator[tuple[Job, Result | Failure]]:
    """Each job with its result, in order. `deadline` is in seconds, for one job."""
    with ProcessPool(max_workers=os.cpu_count() or 1) as pool:
        futures = [pool.schedule(_guarded, [work, job], timeout=deadline) for job in jobs]
        try:
            for job, future in zip(jobs, futures, strict=True):
                try:
                    yield job, future.result()
                except TimeoutError:
                    yield job, Failure(f"no answer in {deadline:g} s", is_time_out=True)
                except ProcessExpired as error:
                    yield job, Failure(f"its process ended with status {error.exitcode}")
        finally:
            # Or an interrupted run would wait for every job in the queue.
            pool.stop()  # type: ignore[no-untyped-call]


def _guarded(work: Callable[[Job], Result], job: Job) -> Result | Failure:
    try:
        return work(job)
    except Exception as error:
        return Failure.of(error)
