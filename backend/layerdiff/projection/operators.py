"""Arithmetic: on the host for plain values, as cards for tensors, else as symbols."""

import ast
import operator
from collections.abc import Callable
from typing import Any, NamedTuple

from layerdiff.projection import cards, limits, sets, strings, tensors
from layerdiff.projection.choices import is_tensor
from layerdiff.projection.heap import under
from layerdiff.projection.machine import Machine
from layerdiff.projection.protocols import special, unwrap
from layerdiff.projection.sequences import iterate, loop_over
from layerdiff.projection.symbols import combine, describe
from layerdiff.projection.values import (
    ITEMS,
    MISSING,
    SCALARS,
    Arguments,
    Dict,
    Instance,
    List,
    Module,
    Symbol,
    Value,
    amended,
)
from layerdiff.source.codebase import External

Sources = dict[int, ast.expr]
_NUMBERS = (bool, int, float, complex)


class _Operator(NamedTuple):
    sign: str
    compute: Callable[..., Any]
    torch_name: str


_BINARY: dict[type[ast.operator], _Operator] = {
    ast.Add: _Operator("+", operator.add, "add"),
    ast.Sub: _Operator("-", operator.sub, "sub"),
    ast.Mult: _Operator("*", operator.mul, "mul"),
    ast.Div: _Operator("/", operator.truediv, "div"),
    ast.FloorDiv: _Operator("//", operator.floordiv, "floor_divide"),
    ast.Mod: _Operator("%", operator.mod, "remainder"),
    ast.Pow: _Operator("**", operator.pow, "pow"),
    ast.MatMult: _Operator("@", operator.matmul, "matmul"),
    ast.BitAnd: _Operator("&", operator.and_, "bitwise_and"),
    ast.BitOr: _Operator("|", operator.or_, "bitwise_or"),
    ast.BitXor: _Operator("^", operator.xor, "bitwise_xor"),
    ast.LShift: _Operator("<<", operator.lshift, "bitwise_left_shift"),
    ast.RShift: _Operator(">>", operator.rshift, "bitwise_right_shift"),
}
_UNARY: dict[type[ast.unaryop], _Operator] = {
    ast.USub: _Operator("-", operator.neg, "neg"),
    ast.UAdd: _Operator("+", operator.pos, "positive"),
    ast.Invert: _Operator("~", operator.invert, "bitwise_not"),
}


def unary(machine: Machine, node: ast.unaryop, operand: Value) -> Value:
    sign, compute, torch_name = _UNARY[type(node)]
    if isinstance(operand, _NUMBERS) and (result := on_host(compute, operand)) is not MISSING:
        return result
    if is_tensor(operand) and machine.draws:
        return cards.infix(machine, torch_name, Arguments([operand]))
    symbol = combine(sign + "{}", operand, not_none=True)
    return _on_arrays(machine, compute.__name__, symbol, operand)


def binary(
    machine: Machine, node: ast.operator, left: Value, right: Value, sources: Sources
) -> Value:
    sign, compute, torch_name = _BINARY[type(node)]
    if isinstance(left, Module) and machine.is_building:
        if (result := _on_modules(machine, sign, left, right)) is not MISSING:
            return result
    if isinstance(left, Instance) or isinstance(right, Instance):
        if (result := _on_objects(machine, compute.__name__, left, right)) is not MISSING:
            return result
        left, right = unwrap(left), unwrap(right)
    if isinstance(left, _NUMBERS) and isinstance(right, _NUMBERS):
        if not right and sign in ("/", "//", "%"):
            if machine.claims.has_numpy_numbers:
                machine.doubt("a division by zero raises, unless the number is one of numpy's")
            machine.refuse("ZeroDivisionError", f"{left!r} is divided by zero")
        result = MISSING if _is_huge(sign, left, right) else on_host(compute, left, right)
    elif tensors.is_array(left) or tensors.is_array(right):
        result = MISSING
    else:
        result = _on_containers(machine, sign, left, right)
    if result is not MISSING:
        return result
    if machine.draws and (is_tensor(left) or is_tensor(right)):
        return cards.infix(machine, torch_name, Arguments([left, right], {}, sources))
    symbol = combine(f"{{}} {sign} {{}}", left, right, not_none=True)
    if isinstance(left, SCALARS) and isinstance(right, SCALARS):
        if None in (left, right) or (
            isinstance(left, str) != isinstance(right, str) and sign not in "*%"
        ):
            machine.refuse("TypeError", f"{symbol.text} cannot be computed")
    if stride := _stride(sign, left, right) or _stride(sign, right, left):
        symbol = amended(symbol, stride=stride)
    return _on_arrays(machine, compute.__name__, symbol, left, right)


def _on_arrays(machine: Machine, name: str, symbol: Symbol, *operands: Value) -> Value:
    if not any(map(tensors.is_array, operands)):
        return symbol
    return tensors.compute(machine, f"operator.{name}", Arguments(list(operands)), symbol)


def _on_objects(machine: Machine, name: str, left: Value, right: Value) -> Value:
    name = name.rstrip("_")
    result = special(machine, left, f"__{name}__", right)
    return special(machine, right, f"__r{name}__", left) if result is MISSING else result


def _on_modules(machine: Machine, sign: str, left: Module, right: Value) -> Value:
    """Joining or repeating containers gives a new one, numbered afresh."""
    kind = left.type.rpartition(".")[2] if left.cls is None else ""
    if sign == "+" and isinstance(right, Module) and right.type == left.type:
        if kind in ("Sequential", "ModuleList"):
            items = [*iterate(machine, left), *iterate(machine, right)]
            return machine.call(
                External(left.type), Arguments(items if kind == "Sequential" else [tuple(items)])
            )
    if sign == "*" and kind == "Sequential" and isinstance(right, int) and right > 0:
        return machine.call(External(left.type), Arguments(_repeated(machine, left, right)))
    return MISSING


def _stride(sign: str, unknown: Value, number: Value) -> tuple[int, int] | None:
    """Keeps track of `2 * i + 1`, which picks the same entry of each pair in a list of pairs."""
    if not (isinstance(unknown, Symbol) and isinstance(number, int) and 0 < number < 100):
        return None
    step, offset = unknown.stride or (1, 0)
    if sign == "*" and step < 100:
        return step * number, offset * number
    return (step, offset + number) if sign == "+" and step > 1 else None


def augmented(machine: Machine, node: ast.AugAssign, current: Value, operand: Value) -> Value:
    """The value that `current op= operand` leaves in its target."""
    if isinstance(node.op, ast.Add) and isinstance(unwrap(current), List | Module):
        machine.call(machine.attribute(current, "extend"), Arguments([operand]))
        return current
    if machine.is_building and not isinstance(current, SCALARS):
        if (result := _in_place(machine, node.op, current, operand)) is not MISSING:
            return result
    sources: Sources = {id(current): node.target, id(operand): node.value}
    if machine.draws and is_tensor(current):
        arguments = Arguments([current, operand], {}, sources)
        return cards.infix(machine, _BINARY[type(node.op)].torch_name, arguments, in_place=True)
    return binary(machine, node.op, current, operand, sources)


def _in_place(machine: Machine, node: ast.operator, current: Value, operand: Value) -> Value:
    """`current op= operand` for what others may hold too, or `MISSING` for anything else."""
    sign, compute, _ = _BINARY[type(node)]
    name = f"i{compute.__name__.rstrip('_')}"
    if tensors.is_array(current):
        symbol = combine(f"{{}} {sign} {{}}", current, operand, not_none=True)
        return _on_arrays(machine, name, symbol, current, operand)
    if isinstance(current, Dict) and sign == "|":
        machine.call(machine.attribute(current, "update"), Arguments([operand]))
        return current
    if isinstance(current, List):
        result = binary(machine, node, current, operand, {})
        machine.store(current, ITEMS, tuple(iterate(machine, result)))
        return current
    return special(machine, current, f"__{name}__", operand)


def on_host(compute: Callable[..., Any], *operands: Value) -> Value:
    """An allow-listed host function on plain values, or `MISSING` if it fails."""
    try:
        result = compute(*operands)
    except (ArithmeticError, TypeError, ValueError):
        return MISSING
    is_huge = isinstance(result, int) and result.bit_length() > limits.INTEGER_BITS
    return MISSING if is_huge else result


def _is_huge(sign: str, left: complex, right: complex) -> bool:
    if not (isinstance(left, int) and isinstance(right, int)):
        return False
    if sign == "**":
        return left.bit_length() * right > 2 * limits.INTEGER_BITS
    return sign == "<<" and right > limits.INTEGER_BITS


def _on_containers(machine: Machine, sign: str, left: Value, right: Value) -> Value:
    for sequence, other in ((left, right), (right, left)):
        if isinstance(sequence, tuple | List) and isinstance(other, int | float | None):
            is_set = isinstance(sequence, List) and sequence.is_set
            if not (is_set or (sign == "*" and isinstance(other, int)) or sign == "|"):
                # One of numpy's numbers would make an array of the sequence.
                if machine.claims.has_numpy_numbers:
                    machine.doubt(f"what {sign} makes of a sequence and {other!r} is not known")
                else:
                    machine.refuse("TypeError", f"{sign} does not take a sequence and {other!r}")
    match sign, left, right:
        case "+", str(), str():
            return strings.concatenate([left, right])
        case "%", str(template), _:
            return strings.percent(template, right)
        case "*", str(text), int(count):
            return (
                text * max(count, 0)
                if len(text) * count <= limits.TEXT_LENGTH and abs(count) < 2**32
                else MISSING
            )
        case _, List(is_set=True) as members, _ if sign in sets.OPERATORS and machine.is_configured:
            return sets.call_method(machine, members, sets.OPERATORS[sign], Arguments([right]))
        case "*", int(), str():
            return _on_containers(machine, sign, right, left)
        case ("+", tuple(), List()) | ("+", List(), tuple()) if machine.is_building:
            machine.doubt("a list and a tuple are added")
        case "|", Dict() as first, Dict() as second:
            return machine.new_dict([*first.slots.items(), *second.slots.items()])
        case ("+", tuple() | List(), _) | ("+", _, tuple() | List()):
            items = [*iterate(machine, left), *iterate(machine, right)]
            return _like(machine, left if isinstance(left, tuple | List) else right, items)
        case "*", tuple() | List() as sequence, count:
            return _like(machine, sequence, _repeated(machine, sequence, count))
        case "*", count, tuple() | List() as sequence:
            return _like(machine, sequence, _repeated(machine, sequence, count))
    return MISSING


def _repeated(machine: Machine, sequence: Value, count: Value) -> list[Value]:
    items = iterate(machine, sequence)
    if isinstance(count, int) and len(items) * count <= limits.ITEMS:
        return items * max(count, 0) if items else []
    loop = loop_over(combine("range({!s})", count, atomic=True), describe(count))
    return [under((loop,), item) for item in items]


def _like(machine: Machine, model: Value, items: list[Value]) -> Value:
    if len(items) > limits.ITEMS:
        raise limits.LimitReached(f"the limit of {limits.ITEMS:,} items in one list")
    return machine.new_list(items) if isinstance(model, List) else tuple(items)
