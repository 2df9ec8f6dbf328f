"""Writing `value.name`."""

from collections.abc import Hashable

from layerdiff.projection import layers, tensors
from layerdiff.projection.branches import distribute
from layerdiff.projection.choices import leaves
from layerdiff.projection.classes import find_member
from layerdiff.projection.machine import Machine
from layerdiff.projection.names import settle_members
from layerdiff.projection.protocols import defines, special, unwrap
from layerdiff.projection.provenance import reaches_state
from layerdiff.projection.symbols import describe
from layerdiff.projection.values import (
    MISSING,
    Arguments,
    Bound,
    Choice,
    Class,
    Dict,
    Function,
    Instance,
    Module,
    Parameter,
    Value,
)
from layerdiff.source.codebase import External, Namespace
from layerdiff.source.files import Definition

TORCH_TABLES = ("_modules", "_parameters", "_buffers", "_non_persistent_buffers_set", "state_dict")


def set_attribute(machine: Machine, owner: Value, name: Hashable, value: Value) -> None:
    """A value of `MISSING` deletes."""
    owner = machine.narrow(owner)
    if isinstance(owner, Choice) and any(isinstance(leaf, Instance) for leaf in leaves(owner)):
        distribute(machine, owner, lambda arm: set_attribute(machine, arm, name, value))
    elif isinstance(owner, Instance):
        hook, operands = ("__delattr__", []) if value is MISSING else ("__setattr__", [value])
        if special(machine, owner, hook, name, *operands) is MISSING:
            if owner.cls and _is_frozen(machine, owner, owner.cls, name):
                machine.refuse("FrozenInstanceError", f"{owner.cls.name} is frozen")
            store_attribute(machine, owner, name, value)
    elif isinstance(owner, Class) and isinstance(name, str) and _may_change_code(machine):
        machine.effect("set attribute", owner, name)
        if machine.is_configured and name in owner.members:
            settle_members(machine, owner, name)
        owner.members.setdefault(name, [])
        owner.member_names.add(name)
        owner.values[name] = value
    else:
        machine.escape(value)
        machine.effect("set attribute", owner, name, value)
        if machine.is_building:
            _set_elsewhere(machine, owner, name, value)


def _is_frozen(machine: Machine, owner: Instance, cls: Class, name: Hashable) -> bool:
    is_frozen = any(isinstance(base, Class) and base.is_frozen for base in cls.order)
    return is_frozen and (cls.is_frozen or name in owner.slots)


def _may_change_code(machine: Machine) -> bool:
    """Classes are no cells, so a write to one cannot be undone with its branch."""
    if machine.is_building:
        return not machine.is_undecided
    return machine.activation.function is None


def store_attribute(machine: Machine, owner: Instance, name: Hashable, value: Value) -> None:
    """What `__setattr__` does unless a class of the repository overrides it."""
    if machine.is_configured and isinstance(name, str) and _is_taken(machine, owner, name, value):
        return
    if isinstance(owner, Module):
        layers.set_member(machine, owner, name, value)
    else:
        machine.store(owner, name, value)


def _is_taken(machine: Machine, owner: Instance, name: str, value: Value) -> bool:
    """Whether something other than a slot takes the value, such as a property."""
    if name == "__dict__" and isinstance(table := unwrap(value), Dict):
        if not (isinstance(owner, Module) or machine.is_undecided):
            owner.slots = table.slots
            return True
    if value is MISSING and name not in owner.slots and not isinstance(owner, Module):
        machine.doubt(f"{name} is deleted, and may not be there")
    if owner.is_record and machine.activation.function and _is_tuple(owner) and name in owner.slots:
        machine.refuse("AttributeError", f"the field {name} of a named tuple cannot be set")
    if isinstance(owner, Module) and name == "training" and machine.is_building:
        owner.is_training = value if isinstance(value, bool) and not machine.is_undecided else None
        machine.effect("set attribute", owner, name, value)
        return True
    if name in ("__dict__", "__class__") or (isinstance(owner, Module) and name in TORCH_TABLES):
        machine.doubt(f"{name} is replaced, which is not followed")
    is_registered = isinstance(owner, Module) and (
        isinstance(value, Module) or tensors.weight_of(value) is not None
    )
    if is_registered or not (owner.cls and defines(machine, owner, name)):
        return False
    member = find_member(machine, owner.cls, name)
    if isinstance(member, Function) and member.binding == "property" and member.results is None:
        if member.setter and value is not MISSING:
            machine.call(Bound(member.setter, owner), Arguments([value]))
            return True
        machine.doubt(f"{name} is a property that cannot be set")
    return special(machine, member, "__set__", owner, value) is not MISSING


def _is_tuple(record: Instance) -> bool:
    return record.cls is None and not record.type.startswith("transformers.")


def _set_elsewhere(machine: Machine, owner: Value, name: Hashable, value: Value) -> None:
    match owner:
        case _ if name == "data" and tensors.is_array(owner):
            _replace_data(machine, tensors.weight_of(owner), value)
        case _ if name == "requires_grad" and (weight := tensors.weight_of(owner)):
            tensors.set_trainable(machine, weight, value)
        case _ if tensors.is_array(owner) and name != "shape":
            pass  # A mark of the code's own.
        case Function() if isinstance(name, str) and not machine.is_undecided:
            owner.attributes[name] = value
        case Namespace() if isinstance(name, str):
            match machine.codebase.member(owner, name):
                case [Definition() as own] if own.file.path == machine.codebase.path_of(owner):
                    machine.store(machine.rebound, (own.file, name), value)
                case _:
                    machine.doubt(f"{describe(owner).text}.{name} is replaced")
        case Dict(is_plain=True):
            machine.refuse("AttributeError", f"a dictionary takes no attribute {name}")
        case Dict():
            pass  # An `OrderedDict` takes attributes. Reading one gives an unknown.
        case None:
            machine.refuse("AttributeError", f"None has no attribute {name}")
        case External(dotted) if not dotted.startswith("torch.nn"):
            pass  # A setting of another library.
        case _ if isinstance(owner, External) or reaches_state(owner) or tensors.is_array(owner):
            machine.doubt(f"setting {name} on {describe(owner).text} is not followed")


def _replace_data(machine: Machine, weight: Parameter | None, value: Value) -> None:
    if weight is None or machine.is_undecided:
        machine.doubt("the data of a tensor is replaced in a way that cannot be followed")
    else:
        weight.array, weight.data = tensors.array_of(value), value
