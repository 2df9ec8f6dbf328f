"""Reading and writing `value.name`."""

import ast
import math
from collections.abc import Hashable
from dataclasses import replace

from layerdiff import catalog
from layerdiff.projection import cards, layers, names
from layerdiff.projection.branches import distribute
from layerdiff.projection.choices import is_tensor, leaves, map_leaves, presume
from layerdiff.projection.classes import find_member, has_base
from layerdiff.projection.machine import Machine
from layerdiff.projection.mappings import look_up
from layerdiff.projection.sequences import part_of
from layerdiff.projection.symbols import attribute_of, named
from layerdiff.projection.values import (
    MISSING,
    Arguments,
    Bound,
    Cell,
    Choice,
    Class,
    Dict,
    Function,
    Instance,
    List,
    Method,
    Module,
    Partial,
    Super,
    Symbol,
    Value,
)
from layerdiff.source.codebase import External, Namespace
from layerdiff.source.syntax import dotted_parts

_CONSTANTS = {
    "math.pi": math.pi,
    "math.e": math.e,
    "math.inf": math.inf,
    "typing.TYPE_CHECKING": False,
}
_TENSOR_FACTS = frozenset(
    {"shape", "dtype", "device", "ndim", "layout", "requires_grad", "is_cuda", "is_nested"}
)


def get_attribute(machine: Machine, value: Value, name: str) -> Value:
    value = machine.narrow(value)
    if isinstance(value, Choice) and any(isinstance(leaf, Cell) for leaf in leaves(value)):
        return distribute(machine, value, lambda arm: get_attribute(machine, arm, name))
    if is_tensor(value):
        return _of_tensor(machine, value, name)
    found = find_attribute(machine, value, name)
    if found is not MISSING:
        return machine.narrow(found)
    if isinstance(value, Instance) and (fallback := _fallback(machine, value, name)) is not MISSING:
        return fallback
    unknown = attribute_of(value, name)
    if isinstance(value, Symbol) and isinstance(value.assumed, Instance):
        return replace(unknown, assumed=presume(value.assumed.slots.get(name, MISSING)))
    return machine.fail("AttributeError", unknown) if isinstance(value, Instance) else unknown


def find_attribute(machine: Machine, value: Value, name: str) -> Value:
    """An attribute as far as it is known. Where it may be unset, the choice has a `MISSING` arm."""
    match value:
        case Instance():
            return _of_instance(machine, value, name)
        case Class():
            if name in ("__name__", "__qualname__"):
                return value.name
            if name == "apply" and has_base(value, "autograd.Function", "function.Function"):
                return Method(value, name)
            return _bind(machine, find_member(machine, value, name), None, value)
        case Super(after, Instance(cls=Class() as cls) as receiver):
            member = _bind(machine, find_member(machine, cls, name, after), receiver, cls)
            return Method(value, name) if member is MISSING else member
        case External() if name == "__name__" and catalog.layer(value.name):
            return value.name.rpartition(".")[2]
        case External():
            return external(f"{value.name}.{name}")
        case Namespace():
            meanings = machine.codebase.member(value, name)
            return names.value_of(machine, meanings, name) if meanings else MISSING
        case Partial() if name == "func":
            return value.function
        case Partial() if name == "keywords":
            return machine.new_dict(value.arguments.keywords.items())
        case Function() if name == "__name__":
            return value.name
        case str() | List() | Dict():
            return Method(value, name)
        case Choice() if all(isinstance(leaf, External | Class | None) for leaf in leaves(value)):
            return map_leaves(value, lambda leaf: find_attribute(machine, leaf, name))
    return MISSING


def external(name: str) -> Value:
    return _CONSTANTS.get(name, External(catalog.canonical(name)))


def _of_instance(machine: Machine, instance: Instance, name: str) -> Value:
    held = machine.narrow(instance.slots.get(name, MISSING), keep_missing=True)
    if instance.registry and isinstance(held, Dict) and not held.slots:
        machine.coverage.is_dynamic = True
        message = f"{instance.registry} is filled at run time, so what it holds is not known"
        machine.notes.append(machine.note(message))
        return named(f"{instance.registry}.{name}")
    if held is not MISSING and not isinstance(held, Choice):
        return held
    inherited: Value = MISSING
    if name == "__class__":
        inherited = instance.cls or External(instance.type)
    elif instance.cls:
        inherited = _bind(machine, find_member(machine, instance.cls, name), instance, instance.cls)
    if inherited is MISSING and isinstance(instance, Module):
        inherited = layers.builtin_attribute(instance, name)
    if inherited is MISSING:
        return held
    return map_leaves(held, lambda leaf: inherited if leaf is MISSING else leaf)


def _fallback(machine: Machine, instance: Instance, name: str) -> Value:
    """An attribute that was set under a computed name may be the one that is asked for."""
    computed = [key for key in instance.slots if isinstance(key, Symbol)]
    return look_up(machine, instance, name) if computed and not name.startswith("_") else MISSING


def _bind(machine: Machine, member: Value, instance: Instance | None, cls: Class) -> Value:
    if isinstance(member, Choice):
        return map_leaves(member, lambda leaf: _bind(machine, leaf, instance, cls))
    if not isinstance(member, Function) or member.binding == "static":
        return member
    if member.binding == "class":
        return Bound(member, cls)
    if instance is None:
        return member
    bound = Bound(member, instance)
    return machine.call(bound, Arguments()) if member.binding == "property" else bound


def _of_tensor(machine: Machine, value: Value, name: str) -> Value:
    if name in _TENSOR_FACTS:
        fact = attribute_of(value, name)
        owner = (
            dotted_parts(machine.node.value) if isinstance(machine.node, ast.Attribute) else None
        )
        return replace(fact, text=".".join((*owner, name)) if owner else fact.text, not_none=True)
    if name in ("T", "mT", "H", "mH", "real", "imag"):
        if machine.draws:
            return cards.infix(machine, f"Tensor.{name}", Arguments([value]))
        return attribute_of(value, name)
    if machine.node is machine.callee:
        return Method(value, name)
    return part_of(value, f".{name}")


def set_attribute(machine: Machine, owner: Value, name: Hashable, value: Value) -> None:
    owner = machine.narrow(owner)
    if isinstance(owner, Choice) and any(isinstance(leaf, Instance) for leaf in leaves(owner)):
        distribute(machine, owner, lambda arm: set_attribute(machine, arm, name, value))
    elif isinstance(owner, Module):
        layers.set_member(machine, owner, name, value)
    elif isinstance(owner, Instance):
        machine.store(owner, name, value)
    elif isinstance(owner, Class) and isinstance(name, str) and machine.activation.function is None:
        machine.effect("set attribute", owner, name)
        owner.members.setdefault(name, [])
        owner.values[name] = value
    else:
        machine.escape(value)
        machine.effect("set attribute", owner, name, value)
