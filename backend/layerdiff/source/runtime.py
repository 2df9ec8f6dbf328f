"""The interpreter settings that work on large syntax trees needs, for as long as it lasts."""

import gc
import sys
from collections.abc import Iterator
from contextlib import contextmanager

from layerdiff.errors import Refusal

_FRAMES = 20_000
# Trees are millions of long-lived objects. At the usual rate, collecting takes longer than parsing.
_ALLOCATIONS_BETWEEN_COLLECTIONS = 200_000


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
    gc.set_threshold(_ALLOCATIONS_BETWEEN_COLLECTIONS, *saved[1:])
    try:
        with recursion_limit(_FRAMES):
            yield
    except RecursionError as error:
        raise Refusal("the source is nested too deeply to follow") from error
    finally:
        gc.set_threshold(*saved)
