"""Gives a configured model's torch layer the members that its real constructor would."""

from layerdiff import catalog
from layerdiff.arrays import Array
from layerdiff.catalog import members
from layerdiff.projection import adapters, overrides, tensors
from layerdiff.projection.copies import deep_copy
from layerdiff.projection.machine import Machine
from layerdiff.projection.protocols import unwrap
from layerdiff.projection.registering import PARAMETER
from layerdiff.projection.values import (
    ITEMS,
    MISSING,
    List,
    Module,
    Parameter,
    Registration,
    Sometimes,
    Value,
    is_definite,
    items_of,
)


def furnish(machine: Machine, module: Module, values: dict[str, Value]) -> None:
    layer = module.layer
    assert layer
    name = layer.type.rpartition(".")[2]
    if any(key.startswith("*") or isinstance(item, Sometimes) for key, item in values.items()):
        machine.doubt(f"the arguments of {name} are not known")
    elif any(key.isdigit() for key in values):
        machine.refuse("TypeError", f"the arguments do not fit {name}")
    elif catalog.layer(layer.type):
        _furnish(machine, module, {key: _option(machine, item) for key, item in values.items()})
        for key in module.inherited.slots.keys() & module.slots.keys():
            if module.slots[key] != module.inherited.slots[key]:
                machine.store(module, key, MISSING)  # Torch's constructor assigns it again.
        overrides.finish_layer(machine, module)
    elif adapters.may_have_weights(layer, values):
        machine.doubt(f"whether this {name} has weights is not known")


def _option(machine: Machine, value: Value, depth: int = 2) -> object:
    value = unwrap(value)
    if isinstance(value, tuple | List) and depth:
        items = items_of(value)
        if is_definite(items):
            return tuple(_option(machine, item, depth - 1) for item in items)
        return List(0, items)
    return tensors.as_integer(machine, value)


def _furnish(machine: Machine, module: Module, options: dict[str, object]) -> None:
    layer = module.layer
    assert layer
    try:
        found = members.members(layer, options)
    except members.Rejected as rejected:
        machine.refuse(rejected.error, rejected.message)
        return
    if found is None:
        name = layer.type.rpartition(".")[2]
        machine.doubt(f"which weights this {name} has cannot be told from its arguments")
        return
    machine.step(len(found) // 4)
    for name in members.buffer_names(layer):
        module.roles.slots[name] = Registration.BUFFER
    for name, member in found.items():
        module.inherited.slots[name] = _make(machine, module, member)
        if isinstance(member, members.Weight) and member.is_buffer:
            module.roles.slots[name] = Registration.BUFFER


def _make(machine: Machine, owner: Module, member: object) -> Value:
    match member:
        case members.Weight():
            return _weight(machine, owner, member)
        case members.Clone(original):
            copy = deep_copy(machine, _make(machine, owner, original))
            if isinstance(copy, Module):
                copy.was_called = True  # Its owner's card stands for it.
            return copy
        case members.Inner():
            layer = catalog.layer(member.type)
            assert layer
            inner = inner_module(machine, owner, layer)
            if ITEMS in inner.slots:
                inner.slots[ITEMS] = tuple(_make(machine, owner, item) for item in member.entries)
            else:
                _furnish(machine, inner, member.options)
            return inner
    return member


def inner_module(machine: Machine, owner: Module, layer: catalog.Layer) -> Module:
    """A module that torch's own code makes. No source declares it, so it gets no card."""
    inner = Module(machine.heap.tick(), None, layer.type, owner.layer_site or owner.site)
    inner.layer, inner.layer_site, inner.was_called = layer, inner.site, True
    if layer.family == "container":
        inner.slots[ITEMS] = ()
    return inner


def _weight(machine: Machine, owner: Module, weight: members.Weight) -> Parameter:
    dtype = None if weight.dtype == members.UNKNOWN_DTYPE else weight.dtype
    array = None if weight.shape is None else Array(weight.shape, dtype)
    if weight.like is not None:
        given = tensors.array_of(weight.like)
        array = given if given and weight.shape in (None, given.shape) else None
    site = owner.layer_site or owner.site
    made = Parameter(PARAMETER, {}, site, weight.is_buffer, array=array, data=weight.like)
    made.requires_grad = None if owner.options.get("_freeze") else True
    return made
