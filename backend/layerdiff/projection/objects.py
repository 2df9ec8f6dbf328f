"""The methods that Python's own types give to a configured target's objects."""

from layerdiff.projection import sets, strings, tensors
from layerdiff.projection.assignment import TORCH_TABLES, store_attribute
from layerdiff.projection.attributes import stored_attribute
from layerdiff.projection.classes import unseen_bases
from layerdiff.projection.comparisons import equals
from layerdiff.projection.instances import blank
from layerdiff.projection.library.ordering import ordered
from layerdiff.projection.machine import Machine
from layerdiff.projection.mappings import is_exact
from layerdiff.projection.presence import lacks
from layerdiff.projection.protocols import unwrap
from layerdiff.projection.sequences import iterate
from layerdiff.projection.subscripts import get_item, set_item
from layerdiff.projection.symbols import attribute_of
from layerdiff.projection.values import (
    ITEMS,
    MISSING,
    Arguments,
    Choice,
    Class,
    Dict,
    Instance,
    List,
    Module,
    Registration,
    Super,
    Value,
    is_definite,
    items_of,
)
from layerdiff.source.codebase import External


def call_method(machine: Machine, receiver: Value, name: str, given: Arguments) -> Value:
    """The result, or `MISSING` if the method is left to the rules that hold in every mode."""
    if isinstance(receiver, Super):
        if isinstance(receiver.receiver, Class):
            if name == "__new__" and not unseen_bases(receiver.receiver):
                made = (*given.positional, receiver.receiver)[0]
                return blank(machine, made) if isinstance(made, Class) else MISSING
            return None if name == "__init_subclass__" else MISSING
        if isinstance(receiver.receiver, Instance) and "attr" in name:
            is_bare = receiver.after is None and not receiver.is_torchs
            return _access(machine, receiver.receiver, is_bare, name, given)
        receiver = unwrap(receiver.receiver)
        if isinstance(receiver, Instance):
            return MISSING
    match receiver, name, given.positional:
        case _, "__getitem__", [index]:
            return get_item(machine, receiver, index, {})
        case _, "__setitem__" | "__delitem__", [index, *value]:
            set_item(machine, receiver, index, value[0] if value else MISSING, {})
            return None
        case List(is_set=True) as members, _, _:
            return sets.call_method(machine, members, name, given)
        case tuple() | List(), _, _:
            return _of_sequence(machine, receiver, name, given)
        case str(text), "join", [parts]:
            joined = tuple(map(unwrap, iterate(machine, parts)))
            return strings.call_method(text, name, Arguments([joined]))
        case float(number), "is_integer", []:
            return number.is_integer()
        case int() | float(), "item" | "tolist", []:
            return receiver
        case int() | float(), "astype", [External("builtins.int" | "numpy.int32" | "numpy.int64")]:
            return machine.call(External("builtins.int"), Arguments([receiver]))
        case Dict() as table, "move_to_end", [str(key)] if not given.keywords and _is_exact(
            machine, table
        ):
            if key in table.slots:
                moved = table.slots[key]
                machine.store(table, key, MISSING)
                machine.store(table, key, moved)
                return None
        case Dict() as table, "popitem", [] if not given.keywords and _is_exact(machine, table):
            last = next(reversed(table.slots.items()))
            machine.store(table, last[0], MISSING)
            return last
        case int(number), "bit_length", []:
            return number.bit_length()
        case Instance(is_record=True) as record, "_asdict", []:
            return machine.new_dict(record.slots.items())
        case Instance(is_record=True) as record, "_replace", []:
            twin = Instance(machine.heap.tick(), record.cls, record.type)
            twin.is_record, twin.slots = (
                True,
                dict([*record.slots.items(), *given.keywords.items()]),
            )
            return twin
    return MISSING


def _access(
    machine: Machine, instance: Instance, is_bare: bool, method: str, given: Arguments
) -> Value:
    """`is_bare` is for the methods of `object` itself, which go past those of `nn.Module`."""
    match method, given.positional:
        case "__getattribute__" | "__getattr__", [str(name)]:
            found = stored_attribute(machine, instance, name)
            if found is MISSING and lacks(instance, name):
                machine.refuse("AttributeError", f"there is no attribute {name}")
            return attribute_of(instance, name) if found is MISSING else found
        case "__setattr__", [str(name), value] if is_bare and isinstance(instance, Module):
            old = instance.slots.get(name, instance.inherited.slots.get(name))
            role = instance.roles.slots.get(name, Registration.BYPASSED)
            is_bypassed = name in instance.roles.slots and role is Registration.BYPASSED
            is_weighty = isinstance(old, Module | Choice) or tensors.weight_of(old)
            if name in TORCH_TABLES or (
                not is_bypassed and (is_weighty or role is not Registration.BYPASSED)
            ):
                machine.doubt(f"{name} is replaced past torch's own tables")
            machine.store(instance.roles, name, Registration.BYPASSED)
            machine.store(instance, name, value)
        case "__setattr__", [str(name), value]:
            store_attribute(machine, instance, name, value)
        case "__delattr__", [str(name)]:
            store_attribute(machine, instance, name, MISSING)
        case _:
            return MISSING
    return None


def _of_sequence(machine: Machine, sequence: Value, name: str, given: Arguments) -> Value:
    assert isinstance(sequence, tuple | List)
    items = items_of(sequence)
    if not is_definite(items):
        return MISSING
    match name, given.positional, sequence:
        case "numel", [], _:
            return machine.call(External("math.prod"), Arguments([items]))
        case "sort", [], List() as cell:
            if (result := ordered(machine, list(items), given.keywords)) is None:
                return MISSING
            machine.store(cell, ITEMS, tuple(result))
            return None
        case "count" | "index" | "remove", [wanted], _:
            machine.step(len(items) // 4)
            matches = [item is wanted or equals(item, wanted) for item in items]
            if not all(isinstance(match, bool) for match in matches):
                return MISSING
            if name == "count":
                return matches.count(True)
            if True not in matches:
                machine.refuse("ValueError", "the item is not in the sequence")
                return MISSING
            if name == "index":
                return matches.index(True)
            set_item(machine, sequence, matches.index(True), MISSING, {})
            return None
    return MISSING


def _is_exact(machine: Machine, table: Dict) -> bool:
    return bool(table.slots) and is_exact(machine, table) and not machine.is_undecided
