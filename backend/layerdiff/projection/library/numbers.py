"""Pure functions of plain values, which the host computes."""

import math
from collections.abc import Callable
from typing import Any

from layerdiff.projection import cards
from layerdiff.projection.choices import is_tensor
from layerdiff.projection.machine import Machine
from layerdiff.projection.operators import on_host
from layerdiff.projection.truth import truth_of
from layerdiff.projection.values import MISSING, SCALARS, Arguments, List, Value, items_of

Implementation = Callable[[Machine, Arguments], Value]


def _hosted(compute: Callable[..., Any]) -> Implementation:
    def implementation(machine: Machine, arguments: Arguments) -> Value:
        given = [
            items_of(item) if isinstance(item, List) else item for item in arguments.positional
        ]
        flat = [part for item in given for part in (item if isinstance(item, tuple) else (item,))]
        machine.step(len(flat) // 16)
        is_plain = all(isinstance(part, SCALARS) for part in flat) and not arguments.keywords
        return on_host(compute, *given) if is_plain else MISSING

    return implementation


def _rounded(number: float, digits: int | None = None) -> Value:
    return MISSING if digits and abs(digits) > 100 else round(number, digits)


def _product(numbers: tuple[float, ...]) -> Value:
    is_small = len(numbers) <= 64 and all(isinstance(item, int | float) for item in numbers)
    return math.prod(numbers) if is_small else MISSING


def _text(value: object = "") -> Value:
    return MISSING if isinstance(value, tuple) else str(value)


def _absolute(machine: Machine, arguments: Arguments) -> Value:
    if machine.draws and any(map(is_tensor, arguments.positional)):
        return cards.infix(machine, "abs", arguments)
    return _hosted(abs)(machine, arguments)


def _boolean(machine: Machine, arguments: Arguments) -> Value:
    return truth_of(machine, arguments.positional[0]) if arguments.positional else False


_MATH: tuple[Callable[..., Any], ...] = (
    *(math.sqrt, math.log, math.log2, math.log10, math.exp, math.pow, math.ceil, math.floor),
    *(math.sin, math.cos, math.tan, math.tanh, math.gcd, math.isqrt, math.isclose, math.fabs),
)
_BUILTINS: tuple[Callable[..., Any], ...] = (int, float, min, max, divmod, ord, chr)

FUNCTIONS: dict[str, Implementation] = {
    **{f"math.{function.__name__}": _hosted(function) for function in _MATH},
    **{f"builtins.{function.__name__}": _hosted(function) for function in _BUILTINS},
    "math.prod": _hosted(_product),
    "builtins.round": _hosted(_rounded),
    "builtins.str": _hosted(_text),
    "builtins.abs": _absolute,
    "builtins.bool": _boolean,
}
