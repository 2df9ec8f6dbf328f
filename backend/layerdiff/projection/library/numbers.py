"""Pure functions of plain values, which the host computes."""

import keyword
import math
from collections.abc import Callable
from typing import Any

from layerdiff.projection import cards, tensors
from layerdiff.projection.choices import is_tensor
from layerdiff.projection.machine import Machine
from layerdiff.projection.operators import on_host
from layerdiff.projection.protocols import as_text, unwrap
from layerdiff.projection.sequences import iterate
from layerdiff.projection.truth import truth_of
from layerdiff.projection.values import MISSING, SCALARS, Arguments, List, Value, items_of

Implementation = Callable[[Machine, Arguments], Value]


def hosted(compute: Callable[..., Any]) -> Implementation:
    def implementation(machine: Machine, arguments: Arguments) -> Value:
        given = [_plain(machine, compute, item) for item in arguments.positional]
        flat = [part for item in given for part in (item if isinstance(item, tuple) else (item,))]
        machine.step(len(flat) // 16)
        is_plain = all(isinstance(part, SCALARS) for part in flat) and not arguments.keywords
        result = on_host(compute, *given) if is_plain else MISSING
        if is_plain and result is MISSING and compute in (int, float):
            error = "ValueError" if isinstance(given[0], str) else "TypeError"
            machine.refuse(error, f"{given[0]!r} is not a number")
        elif is_plain and result is MISSING and compute in _MATH:
            machine.doubt(f"{compute.__name__} may refuse these numbers")
        return result

    return implementation


def _plain(machine: Machine, compute: Callable[..., Any], value: Value) -> Value:
    value = as_text(machine, value) if compute is _text else unwrap(value)
    if isinstance(value, List):
        return items_of(value)
    if compute is _text or not tensors.array_of(value):
        return value
    number = tensors.convert(machine, "int" if compute is int else "float", value)
    if number is MISSING:
        return tuple(iterate(machine, value)) if compute is _product else value
    return number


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
    if arguments.positional and tensors.is_array(arguments.positional[0]):
        return tensors.convert(machine, "abs", arguments.positional[0])
    return hosted(abs)(machine, arguments)


def _boolean(machine: Machine, arguments: Arguments) -> Value:
    return truth_of(machine, arguments.positional[0]) if arguments.positional else False


_MATH: tuple[Callable[..., Any], ...] = (
    *(math.sqrt, math.log, math.log2, math.log10, math.exp, math.pow, math.ceil, math.floor),
    *(math.sin, math.cos, math.tan, math.tanh, math.gcd, math.isqrt, math.isclose, math.fabs),
    *(math.trunc, math.lcm, math.isinf, math.isnan, math.isfinite, math.atan, math.log1p, math.erf),
)
_BUILTINS: tuple[Callable[..., Any], ...] = (int, float, divmod, ord, chr)

FUNCTIONS: dict[str, Implementation] = {
    **{f"math.{function.__name__}": hosted(function) for function in _MATH},
    **{f"builtins.{function.__name__}": hosted(function) for function in _BUILTINS},
    "keyword.iskeyword": hosted(keyword.iskeyword),
    "math.prod": hosted(_product),
    "builtins.round": hosted(_rounded),
    "builtins.str": hosted(_text),
    "builtins.abs": _absolute,
    "builtins.bool": _boolean,
}
