"""Python's functions that ask about or rearrange objects: types, attributes, partials, copies."""

import copy
import re
from collections.abc import Callable, Hashable
from dataclasses import replace

from layerdiff import catalog
from layerdiff.graph.nodes import Kind
from layerdiff.projection.attributes import find_attribute, set_attribute
from layerdiff.projection.choices import map_leaves
from layerdiff.projection.classes import MODULE, unseen_bases
from layerdiff.projection.comparisons import decide
from layerdiff.projection.library.numbers import Implementation
from layerdiff.projection.machine import Machine
from layerdiff.projection.mappings import key_for, look_up
from layerdiff.projection.sequences import iterate
from layerdiff.projection.symbols import combine, describe
from layerdiff.projection.truth import Truth, any_of, flatten
from layerdiff.projection.values import (
    MISSING,
    SCALARS,
    Arguments,
    Choice,
    Class,
    Dict,
    Function,
    Instance,
    List,
    Module,
    Parameter,
    Partial,
    Scope,
    Sometimes,
    Super,
    Symbol,
    Tensor,
    Value,
    is_definite,
)
from layerdiff.source.codebase import External, Namespace

_NAMED_TUPLE = "collections.namedtuple.instance"
_SEQUENCE = {"Sequence", "Iterable", "Sized", "Collection"}
_KINDS: dict[type, set[str]] = {
    bool: {"bool", "int", "Number", "Integral", "Real"},
    int: {"int", "Number", "Integral", "Real"},
    float: {"float", "Number", "Real"},
    str: {"str", *_SEQUENCE},
    tuple: {"tuple", "Tuple", *_SEQUENCE},
    List: {"list", "List", *_SEQUENCE},
    Dict: {"dict", "Dict", "OrderedDict", "Mapping", "Iterable", "Sized"},
    Function: {"FunctionType", "Callable"},
    Partial: {"partial", "Callable"},
    Class: {"type", "Callable"},
    Parameter: {"Parameter", "Tensor"},
    type(None): {"NoneType"},
}
"""The last names of the outside types that each kind of value is an instance of."""


def _is_instance(value: Value, wanted: Value) -> Truth:
    if isinstance(wanted, tuple):
        return any_of([_is_instance(value, option) for option in wanted])
    if isinstance(wanted, Class | External):
        last = wanted.name.rpartition(".")[2] if isinstance(wanted, External) else ""
        match value:
            case Instance():
                known = _is_subclass(value.cls or External(value.type), wanted)
                if isinstance(known, bool) and last not in {"Callable", *_SEQUENCE}:
                    return known
            case Tensor(card, "out") if card.kind in (Kind.LAYER, Kind.OPERATION):
                if not card.yields_several and last not in _SEQUENCE:
                    return last == "Tensor"
            case External(name) if catalog.layer(name):
                return last in _KINDS[Class]
            case _ if type(value) in _KINDS:
                return last in _KINDS[type(value)]
    return combine("isinstance({!s}, {!s})", value, wanted, atomic=True, not_none=True)


def _is_subclass(cls: Value, wanted: Value) -> Truth:
    if isinstance(wanted, tuple):
        return any_of([_is_subclass(cls, option) for option in wanted])
    if isinstance(wanted, Class | External):
        if isinstance(cls, Class) and (wanted in cls.order or not unseen_bases(cls)):
            return wanted in cls.order
        if isinstance(cls, External) and (layer := catalog.layer(cls.name)):
            return isinstance(wanted, External) and wanted.name in (layer.type, *layer.bases)
    return combine("issubclass({!s}, {!s})", cls, wanted, atomic=True, not_none=True)


def _question(ask: Callable[[Value, Value], Truth]) -> Implementation:
    def implementation(machine: Machine, arguments: Arguments) -> Value:
        if len(arguments.positional) != 2:
            return MISSING
        value, wanted = arguments.positional
        return decide(machine, value, lambda leaf: ask(leaf, wanted))

    return implementation


def _callable(machine: Machine, arguments: Arguments) -> Value:
    return _question(_is_instance)(
        machine, Arguments([*arguments.positional, External("Callable")])
    )


def _is_closed(value: Value) -> bool:
    """Whether all of its attributes are known, so that one that is not found is absent."""
    if not isinstance(value, Instance) or any(isinstance(key, Symbol) for key in value.slots):
        return False
    is_plain = value.cls is not None and all(
        isinstance(base, Class) or base == External(MODULE) for base in value.cls.order
    )
    return is_plain and not (isinstance(value, Module) and value.open)


def _has_attribute(machine: Machine, arguments: Arguments) -> Value:
    match arguments.positional:
        case [External(name), str(wanted)] if machine.is_configured:
            answer = catalog.has(f"{name}.{wanted}")
            return MISSING if answer is None else answer
        case [Instance() as owner, str(wanted)]:
            found = find_attribute(machine, owner, wanted)
            if found is not MISSING or _is_closed(owner):
                return flatten(machine, map_leaves(found, lambda leaf: leaf is not MISSING))
    return MISSING


def _get_attribute(machine: Machine, arguments: Arguments) -> Value:
    match arguments.positional:
        case [owner, str(name)]:
            return machine.attribute(owner, name)
        case [Instance() | Class() as owner, str(name), default]:
            found = find_attribute(machine, owner, name)
            if found is not MISSING or _is_closed(owner):
                return map_leaves(found, lambda leaf: default if leaf is MISSING else leaf)
        case [Instance() as owner, name, *default]:
            computed = machine.new_dict(
                (key, value) for key, value in owner.slots.items() if _may_be(key, describe(name))
            )
            machine.effect("getattr", owner, name)
            return look_up(machine, computed, name, default[0] if default else MISSING)
        case [Namespace(), *_]:
            machine.effect("getattr", *arguments.positional)
    return MISSING


def _may_be(key: Hashable, name: Symbol) -> bool:
    """Whether a computed name can equal a member's, judged by the literal text at its start."""
    prefix = re.match(r"f?['\"]([\w.]+)", name.text)
    if isinstance(key, Symbol):
        return prefix is None or prefix[1] in key.text
    return isinstance(key, str) and prefix is not None and key.startswith(prefix[1])


def _set_attribute(machine: Machine, arguments: Arguments) -> Value:
    if len(arguments.positional) == 3:
        owner, name, value = arguments.positional
        set_attribute(machine, owner, key_for(name), value)
    return None


def _super(machine: Machine, arguments: Arguments) -> Value:
    match arguments.positional:
        case [Class() as after, receiver]:
            return Super(after, receiver)
    scope: Scope | None = machine.scope
    while scope and scope.parent:
        if scope.function and scope.parent.owner and scope.function.node.args.args:
            return Super(scope.parent.owner, scope.find(scope.function.node.args.args[0].arg))
        scope = scope.parent
    return MISSING


def _type(machine: Machine, arguments: Arguments) -> Value:
    match arguments.positional:
        case [Instance() as instance]:
            return instance.cls or External(instance.type)
        case [value] if isinstance(value, (*SCALARS, tuple)):
            return External(f"builtins.{type(value).__name__}")
    return MISSING


def _partial(machine: Machine, arguments: Arguments) -> Value:
    if not arguments.positional:
        return MISSING
    function, *rest = arguments.positional
    return Partial(function, arguments.with_positional(*rest))


def _deep_copy(machine: Machine, arguments: Arguments) -> Value:
    machine.effect("copy")  # Which values are the same object, or start out equal, is not compared.
    copies: dict[int, Value] = {}

    def duplicate(value: Value) -> Value:
        machine.step()
        if id(value) in copies:
            return copies[id(value)]
        match value:
            case tuple():
                return tuple(map(duplicate, value))
            case Choice():
                return map_leaves(value, duplicate)
            case Sometimes():
                return Sometimes(duplicate(value.value), value.conditions)
            case Parameter():
                copies[id(value)] = copy.copy(value)
            case List() | Dict() | Instance():
                twin = copies[id(value)] = copy.copy(value)
                twin.born = machine.heap.tick()
                twin.slots = {key: duplicate(item) for key, item in value.slots.items()}
                if isinstance(twin, Module) and isinstance(value, Module):
                    twin.labels, twin.reassigned = list(twin.labels), set(twin.reassigned)
                    twin.assignments = {
                        name: [(duplicate(held), site) for held, site in sites]
                        for name, sites in value.assignments.items()
                    }
                    twin.site = replace(twin.site, conditions=machine.site().conditions)
                    machine.modules.append(twin)
                    value.was_called = True  # Its copies stand for it.
        return copies.get(id(value), value)

    return duplicate(arguments.positional[0]) if arguments.positional else MISSING


def _shallow_copy(machine: Machine, arguments: Arguments) -> Value:
    match arguments.positional:
        case [List() | Dict() as cell]:
            return machine.call(machine.attribute(cell, "copy"), Arguments())
    return _deep_copy(machine, arguments)


def _static_method(machine: Machine, arguments: Arguments) -> Value:
    match arguments.positional:
        case [Function() as function]:
            return replace(function, binding="static")
        case [other]:
            return other
    return MISSING


def _named_tuple(machine: Machine, arguments: Arguments) -> Value:
    """The class, as a partial call of what makes its instances."""
    match arguments.values:
        case [str(name), str(text)]:
            fields = tuple(text.replace(",", " ").split())
        case [str(name), tuple() | List() as listed]:
            fields = tuple(describe(item).text.strip("'") for item in iterate(machine, listed))
        case _:
            return MISSING
    return Partial(External(_NAMED_TUPLE), Arguments([name, fields]))


def _named_tuple_instance(machine: Machine, arguments: Arguments) -> Value:
    match arguments.positional:
        case [str(name), tuple(fields), *values] if is_definite(values):
            given = dict(zip(fields, values, strict=False)) | arguments.keywords
            if set(given) == set(fields):
                instance = record(machine, name, Arguments([], {key: given[key] for key in fields}))
                instance.is_record = True
                return instance
    return MISSING


def _field(machine: Machine, arguments: Arguments) -> Value:
    return record(machine, "dataclasses.field", arguments)


def record(machine: Machine, type_name: str, arguments: Arguments) -> Instance:
    """An object that holds its keyword arguments and does nothing else."""
    instance = Instance(machine.heap.tick(), None, type_name)
    instance.slots.update(arguments.keywords.items())
    return instance


FUNCTIONS: dict[str, Implementation] = {
    "builtins.isinstance": _question(_is_instance),
    "builtins.issubclass": _question(_is_subclass),
    "builtins.callable": _callable,
    "builtins.hasattr": _has_attribute,
    "builtins.getattr": _get_attribute,
    "builtins.setattr": _set_attribute,
    "builtins.super": _super,
    "builtins.type": _type,
    "functools.partial": _partial,
    "copy.deepcopy": _deep_copy,
    "copy.copy": _shallow_copy,
    "dataclasses.field": _field,
    "builtins.staticmethod": _static_method,
    "collections.namedtuple": _named_tuple,
    _NAMED_TUPLE: _named_tuple_instance,
    "types.SimpleNamespace": lambda machine, given: record(machine, "types.SimpleNamespace", given),
    "typing.cast": lambda machine, given: given.positional[-1] if given.positional else MISSING,
}
