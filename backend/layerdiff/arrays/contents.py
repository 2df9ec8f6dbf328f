"""Contents as recipes, which numpy follows only when somebody needs the numbers."""

import importlib
import math
import warnings
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

__all__ = ["MAX_ELEMENTS", "Contents", "Shape", "np", "recipe"]

if TYPE_CHECKING:
    import numpy as np
else:

    class _Numpy:
        """Importing numpy takes longer than building most models, which need only shapes."""

        def __getattr__(self, name):
            return getattr(importlib.import_module("numpy"), name)

    np = _Numpy()

Shape = tuple[int, ...]

MAX_ELEMENTS = 100_000
_MAX_WORK = 20_000_000
"""Elements computed for one answer."""
_STEP_WORK = 4_000
"""What a step costs however small it is, which bounds the length of a recipe."""


class Contents:
    """Numbers that never change. Writing to an array replaces its contents."""

    __slots__ = ("_chain", "_compute", "_inputs", "_numbers", "_shape", "_work")

    def __init__(
        self, shape: Shape, compute: Callable[..., Any], inputs: tuple["Contents", ...], work: int
    ) -> None:
        self._shape = shape
        self._compute: Callable[..., Any] | None = compute
        self._inputs = inputs
        self._numbers: Any = None
        self._work = work
        self._chain: int = work + max((each._chain for each in inputs), default=0)

    def numbers(self) -> Any:
        """A numpy array, or None if it cannot be computed within the limits."""
        if self._compute is None:
            return self._numbers
        pending, started, work = [self], set(), 0
        with warnings.catch_warnings(action="ignore"), np.errstate(all="ignore"):
            while pending and work <= _MAX_WORK:
                step = pending[-1]
                if step._compute is None or step in started:
                    pending.pop()._finish()
                else:
                    started.add(step)
                    work += step._work
                    pending.extend(step._inputs)
        if pending:
            self._compute, self._inputs = None, ()
        return self._numbers

    def _finish(self) -> None:
        compute, inputs = self._compute, [each._numbers for each in self._inputs]
        self._compute, self._inputs, self._chain = None, (), 0
        if compute is None or any(each is None for each in inputs):
            return
        try:
            numbers = np.asarray(compute(*inputs))
        except (ArithmeticError, LookupError, TypeError, ValueError):
            return
        if numbers.shape == self._shape:
            self._numbers = numbers


def recipe(shape: Shape, compute: Callable[..., Any], *inputs: Contents | None) -> Contents | None:
    """What `compute` makes of the numbers of `inputs`, or None if that is out of reach."""
    size = _size(shape)
    known = tuple(each for each in inputs if each is not None)
    if size > MAX_ELEMENTS or len(known) < len(inputs):
        return None
    work = max(_STEP_WORK, size, *(_size(each._shape) for each in known))
    contents = Contents(shape, compute, known, work)
    return contents if contents._chain <= _MAX_WORK else None


def _size(shape: Shape) -> int:
    # An empty array may still have very many rows.
    return math.prod(length or 1 for length in shape)
