"""The interpreter settings that work on large syntax trees needs, for as long as it lasts."""

import gc
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TypeVar

from layerdiff.errors import Refusal

Result = TypeVar("Result")

_FRAMES = 20_000
# Trees are millions of long-lived objects. At the usual rate, collecting takes longer than parsing.
_ALLOCATIONS_BETWEEN_COLLECTIONS = 200_000
_ALLOCATIONS_IN_ONE_JOB = 2_000_000


def prepare_for_one_job() -> None:
    """For a process that ends with its answer. Most such jobs then never look for garbage."""
    gc.set_threshold(_ALLOCATIONS_IN_ONE_JOB)


@contextmanager
def recursion_limit(frames: int) -> Iterator[None]:
    saved = sys.getrecursionlimit()
    sys.setrecursionlimit(frames)
    try:
        yield
    finally:
        sys.setrecursionlimit(saved)


@contextmanager
def room_to_work() -> Iterator[None]:
    saved = gc.get_threshold()
    gc.set_threshold(max(saved[0], _ALLOCATIONS_BETWEEN_COLLECTIONS), *saved[1:])
    try:
        with recursion_limit(_FRAMES):
            yield
    except RecursionError as error:
        raise Refusal("the source is nested too deeply to follow") from error
    finally:
        gc.set_threshold(*saved)


def on_wide_stack(work: Callable[[], Result]) -> Result:
    """CPython maps and unmaps memory whenever calls cross the end of a 16 kB piece of its stack.

    The evaluator does so all the time. This frame is declared huge, so its piece has room for all.
    """
    return work()


on_wide_stack.__code__ = on_wide_stack.__code__.replace(co_stacksize=2**17)
