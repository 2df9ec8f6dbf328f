"""Assignment to names, attributes, items and patterns of them."""

import ast

from layerdiff.projection import names
from layerdiff.projection.assignment import set_attribute
from layerdiff.projection.branches import distribute
from layerdiff.projection.choices import is_tensor, leaves
from layerdiff.projection.machine import Machine
from layerdiff.projection.sequences import any_item, iterate, part_of
from layerdiff.projection.subscripts import set_item
from layerdiff.projection.symbols import combine, describe
from layerdiff.projection.values import Cell, Choice, Symbol, Value, is_definite
from layerdiff.projection.variables import private_name


def assign(machine: Machine, target: ast.expr, value: Value) -> None:
    match target:
        case ast.Name(name):
            names.store(machine, name, value)
        case ast.Attribute(owner, name):
            held = machine.evaluate(owner)
            machine.node = machine.statement or target
            set_attribute(machine, held, private_name(machine, name), value)
        case ast.Subscript(container, index_node):
            held, index = machine.evaluate(container), machine.evaluate(index_node)
            sources = {id(held): container, id(index): index_node}
            if isinstance(machine.statement, ast.Assign):
                sources[id(value)] = machine.statement.value
            machine.node = machine.statement or target
            set_item(machine, held, index, value, sources)
        case ast.Starred(inner):
            assign(machine, inner, value)
        case ast.Tuple(targets) | ast.List(targets):
            for inner, item in zip(targets, _unpack(machine, value, targets), strict=True):
                assign(machine, inner, item)


def _unpack(machine: Machine, value: Value, targets: list[ast.expr]) -> tuple[Value, ...]:
    value = machine.narrow(value)
    count = len(targets)
    star = next((i for i, target in enumerate(targets) if isinstance(target, ast.Starred)), count)
    after = max(count - star - 1, 0)
    indices: list[int | slice] = [*range(star)]
    indices += [slice(star, -after or None), *range(-after, 0)] if star < count else []
    if isinstance(value, Choice) and any(isinstance(leaf, tuple | Cell) for leaf in leaves(value)):
        merged = distribute(machine, value, lambda arm: _unpack(machine, arm, targets))
        assert isinstance(merged, tuple)
        return merged
    if is_tensor(value):
        return tuple(part_of(value, f"[{describe(index).text}]") for index in indices)
    is_iterable = isinstance(value, tuple | Cell)
    if machine.is_building and not isinstance(value, Choice):
        is_iterable = not isinstance(value, Symbol) or value.array is not None
    if not is_iterable:
        return tuple(combine("{}[{!s}]", value, index, atomic=True) for index in indices)
    items = iterate(machine, value)
    if is_definite(items) and (len(items) == count or (star < count and len(items) >= count - 1)):
        return tuple(
            machine.new_list(items[i]) if isinstance(i, slice) else items[i] for i in indices
        )
    if is_definite(items):
        machine.refuse("ValueError", f"{len(items)} values cannot be unpacked into {count}")
    machine.effect("unpack", value, count)
    picked = (any_item(items, describe(index)) if items else describe(value) for index in indices)
    return tuple(
        items[index]
        if isinstance(index, int) and 0 <= index < len(items) and is_definite(items[: index + 1])
        else guess
        for index, guess in zip(indices, picked, strict=True)
    )
