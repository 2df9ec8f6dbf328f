"""Calling a class of the repository: a module, a dataclass, or any other object."""

import ast

from layerdiff.projection import layers
from layerdiff.projection.binding import by_position, has_unpacking
from layerdiff.projection.classes import find_member, has_base, own_method, torch_base, unseen_bases
from layerdiff.projection.functions import expand, new_activation
from layerdiff.projection.machine import Machine, Unexpandable
from layerdiff.projection.mappings import look_up
from layerdiff.projection.opaque import unknown_call
from layerdiff.projection.symbols import call_of, describe, named
from layerdiff.projection.trace import Argument
from layerdiff.projection.values import (
    MISSING,
    Arguments,
    Class,
    Function,
    Instance,
    Module,
    Value,
    is_definite,
)
from layerdiff.source.syntax import defaults


def instantiate(machine: Machine, cls: Class, arguments: Arguments) -> Value:
    if has_base(cls, "Enum") and len(arguments.positional) == 1:
        return arguments.positional[0]  # Members stand for their values.
    is_module = torch_base(cls) is not None or (
        bool(unseen_bases(cls)) and find_member(machine, cls, "forward") is not MISSING
    )
    try:
        if is_module:
            return construct(
                machine, layers.new_module(machine, cls, cls.type, torch_base(cls)), arguments
            )
        return _plain(machine, cls, arguments)
    except Unexpandable as stop:
        if stop.activation:
            raise
        return unknown_call(machine, cls, arguments, stop.why)


def construct(machine: Machine, module: Module, arguments: Arguments) -> Module:
    assert module.cls
    if unseen := unseen_bases(module.cls):
        module.open = f"its base {describe(unseen[0]).text} comes from outside the repository"
    initializer = find_member(machine, module.cls, "__init__")
    module.arguments = _named_arguments(machine, initializer, arguments)
    with machine.inside(module, machine.frame), machine.quietly():
        if isinstance(initializer, Function):
            expand(machine, new_activation(machine, initializer, module, arguments))
            if layers.is_uninitialized(module) and isinstance(initializer.node, ast.stmt):
                machine.coverage.effects.setdefault(initializer.node, []).append(named("broken"))
        elif initializer is MISSING:
            initialize_outside(machine, module, arguments)
            module.arguments = module.layer_arguments or module.arguments
        else:
            module.open = "its constructor is wrapped by code that cannot be followed"
            unknown_call(machine, initializer, arguments)
    return module


def initialize_outside(machine: Machine, instance: Instance, arguments: Arguments) -> None:
    """Runs the constructor of a base from outside the repository."""
    cls = instance.cls
    if isinstance(instance, Module) and instance.layer and not (cls and unseen_bases(cls)):
        if cls and has_base(cls, "PreTrainedModel") and arguments.positional:
            machine.store(instance, "config", arguments.positional[0])
            instance.layer_site = machine.site()
            machine.effect("PreTrainedModel", *arguments.values)
        else:
            layers.initialize(machine, instance, arguments)
    elif arguments.values:
        machine.escape(*arguments.values)
        machine.effect("base", call_of(named("super"), arguments))


def _named_arguments(machine: Machine, initializer: Value, given: Arguments) -> dict[str, Argument]:
    """What a call passes, by parameter name. What it leaves out has the default's own text."""
    if not isinstance(initializer, Function) or not is_definite(given.positional):
        return by_position(given).arguments
    signature = initializer.node.args
    names = [parameter.arg for parameter in (*signature.posonlyargs, *signature.args)][1:]
    renamed = Arguments(given.positional[len(names) :], {}, given.sources)
    renamed.keywords = {**dict(zip(names, given.positional, strict=False)), **given.keywords}
    listed = by_position(renamed).arguments
    for name, node in defaults(signature).items():
        if isinstance(node, ast.Constant) and not has_unpacking(given):
            usual = Argument(describe(node.value), is_default=True)
            if name not in listed or listed[name].value == usual.value:
                listed[name] = usual
    return listed


def _plain(machine: Machine, cls: Class, arguments: Arguments) -> Value:
    instance = Instance(machine.heap.tick(), cls, cls.type)
    initializer = find_member(machine, cls, "__init__")
    instance.is_record = has_base(cls, "NamedTuple", "ModelOutput")
    if isinstance(initializer, Function) and not unseen_bases(cls):
        expand(machine, new_activation(machine, initializer, instance, arguments))
    elif instance.is_record or any(isinstance(b, Class) and b.is_dataclass for b in cls.order):
        _set_fields(machine, instance, cls, arguments)
    elif unseen_bases(cls) or initializer is not MISSING or arguments.values:
        raise Unexpandable("its base comes from outside the repository")
    return instance


def _set_fields(machine: Machine, instance: Instance, cls: Class, arguments: Arguments) -> None:
    fields = {
        statement.target.id: statement
        for base in reversed(cls.order)
        if isinstance(base, Class)
        for statement in base.node.body
        if isinstance(statement, ast.AnnAssign) and isinstance(statement.target, ast.Name)
    }
    if not is_definite(arguments.positional) or len(arguments.positional) > len(fields):
        raise Unexpandable("its arguments do not fit its fields")
    given = machine.new_dict(
        [*zip(fields, arguments.positional, strict=False), *arguments.keywords.items()]
    )
    for name in fields:
        default = MISSING if name in given.slots else _field_default(machine, cls, name)
        value = look_up(machine, given, name, default)
        if value is not MISSING and not (value is None and has_base(cls, "ModelOutput")):
            instance.slots[name] = value
    if not instance.is_record and (finish := own_method(machine, instance, "__post_init__")):
        machine.call(finish, Arguments())


def _field_default(machine: Machine, cls: Class, name: str) -> Value:
    default = find_member(machine, cls, name)
    if isinstance(default, Instance) and default.type == "dataclasses.field":
        if "default_factory" in default.slots:
            return machine.call(default.slots["default_factory"], Arguments())
        return default.slots.get("default", MISSING)
    return default
