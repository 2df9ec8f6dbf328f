"""Making choices among values, and looking through them and through containers."""

from collections.abc import Callable, Iterator

from layerdiff.projection.values import (
    MISSING,
    SCALARS,
    Choice,
    Condition,
    Dict,
    Instance,
    List,
    Module,
    Parameter,
    Partial,
    Sometimes,
    Symbol,
    Tensor,
    Value,
    is_definite,
)
from layerdiff.source.codebase import External

_INDIVISIBLE = (Tensor, Symbol, *SCALARS)
_PLAIN = frozenset(_INDIVISIBLE)
_WITHOUT_PARTS = frozenset({Tensor, Symbol, Module, Parameter, External})
_NESTING = 3
"""How deep tuples are compared item by item. They share parts, so all levels could take forever."""


def same(first: Value, second: Value, depth: int = _NESTING) -> bool:
    if first is second:
        return True
    if type(first) is not type(second):
        return False
    if isinstance(first, tuple) and isinstance(second, tuple):
        pairs = zip(first, second, strict=False)
        return (
            bool(depth)
            and len(first) == len(second)
            and all(same(*pair, depth - 1) for pair in pairs)
        )
    if isinstance(first, Symbol) and isinstance(second, Symbol):
        return first == second and (first.declaration, first.array, first.weight) == (
            second.declaration,
            second.array,
            second.weight,
        )
    return first == second


def choose(condition: Condition, yes: Value, no: Value, depth: int = _NESTING) -> Value:
    if same(yes, no):
        return yes
    if isinstance(yes, tuple) and isinstance(no, tuple) and len(yes) == len(no):
        if depth and is_definite(yes) and is_definite(no):
            return tuple(choose(condition, *pair, depth - 1) for pair in zip(yes, no, strict=True))
    return Choice(condition, yes, no)


def leaves(value: Value) -> tuple[Value, ...]:
    """The values that a choice may be, in source order, without `MISSING`."""
    if not isinstance(value, Choice):
        return () if value is MISSING else (value,)
    if value.options is None:
        both = (*leaves(value.yes), *leaves(value.no))
        value.options = tuple({id(option): option for option in both}.values())
    return value.options


def may_be_missing(value: Value) -> bool:
    return True in leaves(map_leaves(value, lambda leaf: leaf is MISSING))


def map_leaves(value: Value, transform: Callable[[Value], Value]) -> Value:
    """The same choice among transformed values. Shared arms stay shared."""
    if not isinstance(value, Choice):
        return transform(value)
    done: dict[int, Value] = {}

    def visit(current: Value) -> Value:
        if id(current) not in done:
            done[id(current)] = (
                choose(current.condition, visit(current.yes), visit(current.no))
                if isinstance(current, Choice)
                else transform(current)
            )
        return done[id(current)]

    return visit(value)


def parts(value: Value) -> Iterator[Value]:
    """Every value inside containers and choices. Modules are not entered."""
    pending, seen = [value], set()
    while pending:
        current = pending.pop()
        if isinstance(current, SCALARS) or id(current) in seen:
            continue
        seen.add(id(current))
        yield current
        if type(current) in _WITHOUT_PARTS:
            continue
        match current:
            case tuple():
                pending += current
            case Choice():
                pending += leaves(current)
            case Sometimes():
                pending.append(current.value)
            case slice():
                pending += [current.start, current.stop, current.step]
            case Partial():
                pending += [current.function, *current.arguments.values]
            case List() | Dict() | Instance() if not isinstance(current, Module):
                pending += current.slots.values()
                if isinstance(current, Instance) and current.contents is not MISSING:
                    pending.append(current.contents)


def presume(value: Value) -> Value:
    """The value under the model's default arguments, or `MISSING` if they do not settle it."""
    while isinstance(value, Choice):
        test = value.condition.test.assumed
        if test is MISSING:
            return MISSING
        is_true = bool(test) if isinstance(test, (*SCALARS, tuple)) else True
        value = value.yes if is_true == value.condition.holds else value.no
    return value.assumed if isinstance(value, Symbol) else value


def is_tensor(value: Value) -> bool:
    """Whether a value is, or may be, something that edges can start from."""
    if isinstance(value, Choice):
        return any(map(is_tensor, leaves(value)))
    return type(value) is Tensor or (type(value) is Parameter and value.declaration is not None)


def holds_tensor(value: Value) -> bool:
    if isinstance(value, _INDIVISIBLE):
        return isinstance(value, Tensor)
    if type(value) is tuple and _PLAIN.issuperset(map(type, value)):
        return Tensor in map(type, value)
    if isinstance(value, Choice) and is_tensor(value):
        return True
    return any(not isinstance(part, Choice) and is_tensor(part) for part in parts(value))
