"""Reading and writing `value[index]`."""

import ast

from layerdiff.projection import adapters, cards, enums, layers, tensors
from layerdiff.projection.branches import distribute
from layerdiff.projection.choices import is_tensor, leaves
from layerdiff.projection.classes import own_method
from layerdiff.projection.control import Raised
from layerdiff.projection.heap import under
from layerdiff.projection.machine import Machine
from layerdiff.projection.mappings import has_key, is_mapping, key_for, look_up, store_entry
from layerdiff.projection.protocols import defines, special, unwrap
from layerdiff.projection.provenance import reaches_state
from layerdiff.projection.sequences import any_item, blur, extend, iterate, loop_over, part_of
from layerdiff.projection.symbols import combine, describe
from layerdiff.projection.values import (
    ITEMS,
    MISSING,
    Arguments,
    Cell,
    Choice,
    Class,
    Dict,
    Instance,
    List,
    Module,
    Role,
    Sometimes,
    Symbol,
    Tensor,
    Value,
    is_definite,
    items_of,
)
from layerdiff.source.codebase import External

_GENERIC = ("builtins.dict", "builtins.list", "builtins.tuple", "builtins.set", "collections.abc.")


def get_item(machine: Machine, value: Value, index: Value, sources: dict[int, ast.expr]) -> Value:
    if isinstance(value, Choice) and any(isinstance(leaf, tuple | Cell) for leaf in leaves(value)):
        return distribute(machine, value, lambda arm: get_item(machine, arm, index, sources))
    if method := own_method(machine, value, "__getitem__"):
        return machine.call(method, Arguments([index], {}, sources))
    if is_tensor(value):
        several = all(
            leaf.card.yields_several for leaf in leaves(value) if isinstance(leaf, Tensor)
        )
        is_whole = all(isinstance(leaf, Tensor) and leaf.port == "out" for leaf in leaves(value))
        if isinstance(index, str) or (isinstance(index, int) and several and is_whole):
            return part_of(value, f"[{index!r}]")
        if machine.draws:
            return cards.infix(
                machine, "Tensor.__getitem__", Arguments([value, index], {}, sources)
            )
    if defines(machine, value, "__missing__") and isinstance(table := unwrap(value), Dict):
        if has_key(machine, table, index) is False:
            return special(machine, value, "__missing__", index)
    if machine.is_configured:
        value, index = unwrap(value), _as_index(machine, value, index)
        if (exact := _exactly(machine, value, index)) is not MISSING:
            return exact
    found: Value = MISSING
    match value:
        case tuple() | List() if isinstance(index, str) and machine.is_in_branch:
            raise Raised("TypeError", machine.site())
        case _ if is_mapping(value) or (isinstance(value, Instance) and isinstance(index, str)):
            found = look_up(machine, value, index)
        case tuple() | List() | Instance(is_record=True):
            found = _from_items(machine, value, index)
        case Module() if ITEMS in value.slots:
            found = _from_items(machine, value, index)
        case str() if isinstance(index, int) and -len(value) <= index < len(value):
            found = value[index]
        case str() if isinstance(index, slice) and _is_constant(index):
            found = value[index]
        case External(name) if adapters.role(name) == "activation":
            found = machine.call(value, Arguments([index], {}, sources))
        case External(name) if adapters.role(name) == "attention table":
            machine.effect("kernel", index)
            found = adapters.ATTENTION_KERNEL
        case External(name) if machine.is_configured and name.startswith(_GENERIC):
            found = value
        case Class() | External("typing.Generic" | "typing.Protocol" | "collections.OrderedDict"):
            found = value
    if found is not MISSING:
        return found
    if machine.draws and is_tensor(index):
        return cards.infix(machine, "Tensor.__getitem__", Arguments([value, index], {}, sources))
    unknown = combine("{}[{!s}]", value, index, atomic=True)
    if tensors.is_array(value):
        return tensors.compute(machine, "operator.getitem", Arguments([value, index]), unknown)
    if is_mapping(value):
        machine.refuse("KeyError", f"{describe(index).text} is not a key")
    elif isinstance(index, int) and _is_counted(value):
        machine.refuse("IndexError", f"there is no item {index}")
    elif value is None or isinstance(value, int | float):
        machine.refuse("TypeError", f"{describe(value).text} has no items")
    return machine.fail("KeyError", unknown) if isinstance(value, Dict) else unknown


def _is_counted(value: Value) -> bool:
    if isinstance(value, List | Module) and ITEMS in value.slots:
        value = items_of(value)
    return isinstance(value, str) or (isinstance(value, tuple) and is_definite(value))


def _as_index(machine: Machine, value: Value, index: Value) -> Value:
    return index if tensors.is_array(value) else tensors.as_integer(machine, unwrap(index))


def _exactly(machine: Machine, value: Value, index: Value) -> Value:
    """The subscripts that only a configured target follows."""
    match value, index:
        case List(is_set=True) | List(reads_left=int()), _:
            machine.refuse("TypeError", "a set, a view or an iterator has no items by position")
        case tuple() | List(), str() | float() | None:
            machine.refuse("TypeError", f"{index!r} is no index of a sequence")
        case Class() as cls, str(name) if enums.is_enumeration(machine, cls):
            found = enums.member(machine, cls, name)
            if found is MISSING:
                machine.refuse("KeyError", f"{name} is no member of {cls.name}")
            return found
        case Dict() as table, _ if table.factory and has_key(machine, table, index) is False:
            store_entry(machine, table, index, machine.call(table.factory, Arguments()))
        case Module() as container, slice() as part if machine.is_building and _is_constant(part):
            if _is_counted(container) and not is_mapping(container):
                return layers.slice_of(machine, container, part)
    return MISSING


def _is_constant(index: slice) -> bool:
    bounds = (index.start, index.stop, index.step)
    return index.step != 0 and all(isinstance(bound, int | None) for bound in bounds)


def _from_items(machine: Machine, sequence: Value, index: Value) -> Value:
    items = iterate(machine, sequence)
    if isinstance(index, slice):
        if _is_constant(index) and (is_definite(items) or _keeps_all(index)):
            if not is_definite(items):
                machine.effect("slice", index)  # A loop's items have no order of their own.
            items = items[index]
        else:
            loop = loop_over(combine("{}[{!s}]", sequence, index, atomic=True))
            items = [under((loop,), item) for item in items]
        if isinstance(sequence, Module):
            return layers.container_of(machine, sequence, items)
        return machine.new_list(items) if isinstance(sequence, List) else tuple(items)
    if isinstance(index, int):
        # Items that are certain still have a known place from the nearer end.
        if is_definite(items[: index + 1] if index >= 0 else items[index:]):
            return machine.narrow(items[index]) if -len(items) <= index < len(items) else MISSING
    if isinstance(index, Symbol) and index.stride and items:
        step, offset = index.stride
        loops = {item.conditions if isinstance(item, Sometimes) else () for item in items}
        is_one_loop = len(loops) == 1 and all(item.role is Role.LOOP for item in loops.pop())
        if is_one_loop and (is_definite(items) or step % len(items) == 0):
            items = (
                items[offset % step :: step] if is_definite(items) else [items[offset % len(items)]]
            )
    return any_item(items, describe(index))


def _keeps_all(index: slice) -> bool:
    return index.start is None and index.stop is None and index.step in (None, -1)


def set_item(
    machine: Machine, target: Value, index: Value, value: Value, sources: dict[int, ast.expr]
) -> None:
    if machine.is_configured:
        method, operands = ("__delitem__", []) if value is MISSING else ("__setitem__", [value])
        if special(machine, target, method, index, *operands) is not MISSING:
            return
        target, index = unwrap(target), _as_index(machine, target, index)
        if machine.is_building and _is_set_exactly(machine, target, index, value):
            return
    if isinstance(target, Choice) and not is_tensor(target):
        distribute(machine, target, lambda arm: set_item(machine, arm, index, value, sources))
    elif isinstance(module := target, Module) and is_mapping(target):
        layers.set_member(machine, module, key_for(index), value, is_entry=True)
    elif isinstance(target, Dict):
        store_entry(machine, target, index, value)
    elif isinstance(target, List | Module) and ITEMS in target.slots:
        items = items_of(target)
        if isinstance(index, int) and is_definite(items) and -len(items) <= index < len(items):
            index %= len(items)
            placed = () if value is MISSING else (value,)
            machine.store(target, ITEMS, (*items[:index], *placed, *items[index + 1 :]))
        else:
            extend(machine, target, [] if value is MISSING else [value])
            blur(machine, target, "assignment", index)
    elif machine.draws and (is_tensor(target) or is_tensor(value)) and not isinstance(index, str):
        result = cards.infix(
            machine, "Tensor.__setitem__", Arguments([target, index, value], {}, sources)
        )
        cards.overwrite(machine, target, result)
    else:
        machine.escape(value)
        machine.effect("set item", target, index, value)
        if tensors.is_array(target):
            given = Arguments([target, index, value])
            tensors.compute(machine, "operator.setitem", given, describe(target))
        elif reaches_state(target):
            machine.doubt(f"setting an item of {describe(target).text} is not followed")


def _is_set_exactly(machine: Machine, target: Value, index: Value, value: Value) -> bool:
    match target, index:
        case Dict(mirrors=Module() as owner) as table, str(name):
            is_entry = isinstance(value, Module) and layers.is_container(owner)
            if not (isinstance(value, Module) or value is MISSING or name in table.slots):
                return False
            layers.set_member(machine, owner, name, value, is_entry)
            machine.heap.write(table, name, value)
        case Dict() as table, _ if value is MISSING and has_key(machine, table, index) is False:
            machine.refuse("KeyError", f"{describe(index).text} is not a key")
        case tuple() | str() | None, _:
            machine.refuse("TypeError", f"the items of {describe(target).text} cannot be set")
        case Module() as container, _ if value is MISSING and not is_mapping(container):
            layers.drop_names(machine, container)
            return False
        case Module() as container, int(place) if _is_counted(container):
            count = len(items_of(container))
            if not -count <= place < count:
                machine.refuse("IndexError", f"there is no item {place}")
            layers.set_entry(machine, container, place % count, value)
        case List() as cell, slice() as part if _is_constant(part) and part.step is None:
            items = list(items_of(cell))
            items[part] = [] if value is MISSING else iterate(machine, value)
            if not _is_counted(cell):
                return False
            machine.store(cell, ITEMS, ())
            extend(machine, cell, items)
        case _:
            return False
    return True
