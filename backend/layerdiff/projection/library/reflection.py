"""Python's functions that ask about or rearrange objects: types, attributes, partials, copies."""

import re
from collections.abc import Callable, Hashable
from dataclasses import replace

from layerdiff import catalog
from layerdiff.projection import tensors
from layerdiff.projection.assignment import set_attribute
from layerdiff.projection.attributes import find_attribute
from layerdiff.projection.choices import map_leaves
from layerdiff.projection.classes import MODULE
from layerdiff.projection.control import Raised
from layerdiff.projection.copies import deep_copy, shallow_copy
from layerdiff.projection.library.numbers import Implementation
from layerdiff.projection.machine import Machine
from layerdiff.projection.mappings import key_for, look_up
from layerdiff.projection.presence import lacks
from layerdiff.projection.protocols import unwrap
from layerdiff.projection.sequences import iterate
from layerdiff.projection.symbols import describe, named
from layerdiff.projection.truth import flatten
from layerdiff.projection.values import (
    MISSING,
    Arguments,
    Class,
    Function,
    Instance,
    List,
    Module,
    Partial,
    Scope,
    Super,
    Symbol,
    Value,
    is_definite,
)
from layerdiff.source.codebase import External, Namespace

_NAMED_TUPLE = "collections.namedtuple.instance"
_REFUSED = named("absent")


def _is_absent(machine: Machine, owner: Value, name: str) -> bool:
    """Whether an attribute that was not found is not there."""
    if machine.is_configured:
        return lacks(owner, name)
    if not isinstance(owner, Instance) or any(isinstance(key, Symbol) for key in owner.slots):
        return False
    is_plain = owner.cls is not None and all(
        isinstance(base, Class) or base == External(MODULE) for base in owner.cls.order
    )
    return is_plain and not (isinstance(owner, Module) and owner.open)


def _found(machine: Machine, owner: Value, name: str) -> Value:
    """An attribute, with the error that a property may raise taken for its absence."""
    machine.attempts += machine.is_building
    try:
        return find_attribute(machine, owner, name)
    except Raised as raised:
        if "AttributeError" not in raised.kinds:
            raise
        return _REFUSED
    finally:
        machine.attempts -= machine.is_building


def _or_else(machine: Machine, owner: Value, name: str, default: Value) -> tuple[Value] | None:
    """An attribute or a default, in a tuple. None if it is not known which."""
    if isinstance(owner, External):
        if machine.is_configured and name == "__file__":
            return (machine.attribute(owner, name),)
        is_known = machine.is_configured and catalog.has(f"{owner.name}.{name}") is not None
        if not is_known and not (machine.is_configured and catalog.layer(owner.name)):
            return None
        return (default if lacks(owner, name) else machine.attribute(owner, name),)
    if not (isinstance(owner, Instance | Class) or machine.is_configured):
        return None
    found = _found(machine, owner, name)
    if found is _REFUSED or (found is MISSING and _is_absent(machine, owner, name)):
        return (default,)
    if found is MISSING:
        return (machine.attribute(owner, name),) if _is_built_in(owner, name) else None
    return (map_leaves(found, lambda leaf: default if leaf is MISSING else leaf),)


def _is_built_in(owner: Value, name: str) -> bool:
    return tensors.is_array(owner) and catalog.has(f"torch.Tensor.{name}") is True


def _has_attribute(machine: Machine, arguments: Arguments) -> Value:
    match arguments.positional:
        case [owner, str(name)] if found := _or_else(machine, owner, name, _REFUSED):
            return flatten(machine, map_leaves(found[0], lambda leaf: leaf is not _REFUSED))
    return MISSING


def _get_attribute(machine: Machine, arguments: Arguments) -> Value:
    match [unwrap(item) if place == 1 else item for place, item in enumerate(arguments.positional)]:
        case [owner, str(name)]:
            return machine.attribute(owner, name)
        case [owner, str(name), default] if found := _or_else(machine, owner, name, default):
            return found[0]
        case [Instance() as owner, name, *default] if not isinstance(name, str):
            computed = machine.new_dict(
                (key, value) for key, value in owner.slots.items() if _may_be(key, describe(name))
            )
            machine.effect("getattr", owner, name)
            machine.doubt("an attribute is read by a name that is not known")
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
        set_attribute(machine, owner, key_for(unwrap(name)), value)
    return None


def _super(machine: Machine, arguments: Arguments) -> Value:
    match arguments.positional:
        case [Class() as after, receiver]:
            return Super(after, receiver)
        case [External() as after, Module(cls=Class() as cls) as module] if machine.is_building:
            return _past_layer(machine, after, module, cls)
    scope: Scope | None = machine.scope
    while scope and scope.parent:
        if scope.function and scope.parent.owner and scope.function.node.args.args:
            return Super(scope.parent.owner, scope.find(scope.function.node.args.args[0].arg))
        scope = scope.parent
    return MISSING


def _past_layer(machine: Machine, after: External, module: Module, cls: Class) -> Value:
    """`super(nn.Linear, self)`, by which a subclass skips the layer's own constructor."""
    rest = cls.order[cls.order.index(after) + 1 :] if after in cls.order else []
    if rest != [External(MODULE)]:
        machine.doubt(f"what comes after {after.name} among the bases is not followed")
    initializer = Partial(External(f"{MODULE}.__init__"), Arguments([module]))
    view = record(machine, "builtins.super", Arguments([], {"__init__": initializer}))
    view.slots[named("method")] = named("method")  # The others stay unknown.
    return view


def _partial(machine: Machine, arguments: Arguments) -> Value:
    if not arguments.positional:
        return MISSING
    function, *rest = arguments.positional
    if isinstance(function, Partial) and machine.is_configured:
        first = function.arguments
        merged = Arguments([*first.positional, *rest], first.keywords | arguments.keywords)
        merged.sources = first.sources | arguments.sources
        return Partial(function.function, merged, machine.is_building)
    return Partial(function, arguments.with_positional(*rest), machine.is_building)


def _copier(copy: Callable[[Machine, Value], Value]) -> Implementation:
    return lambda machine, given: copy(machine, given.values[0]) if given.values else MISSING


def _static_method(machine: Machine, arguments: Arguments) -> Value:
    match arguments.positional:
        case [Function() as function]:
            return replace(function, binding="static")
        case [other]:
            return other
    return MISSING


def _named_tuple(machine: Machine, arguments: Arguments) -> Value:
    """The class, as a partial call of what makes its instances. Defaults follow the fields."""
    keywords = dict(arguments.keywords)
    usual = iterate(machine, keywords.pop("defaults", ()) or ()) if machine.is_configured else []
    match [*arguments.positional, *keywords.values()]:
        case [str(name), str(text)]:
            fields = tuple(text.replace(",", " ").split())
        case [str(name), tuple() | List() as listed]:
            fields = tuple(describe(item).text.strip("'") for item in iterate(machine, listed))
        case _:
            return MISSING
    filled = tuple(zip(reversed(fields), reversed(usual), strict=False))
    return Partial(External(_NAMED_TUPLE), Arguments([name, fields + filled]))


def _named_tuple_instance(machine: Machine, arguments: Arguments) -> Value:
    match arguments.positional:
        case [str(name), tuple(fields), *values] if is_definite(values):
            usual = {item[0]: item[1] for item in fields if isinstance(item, tuple)}
            fields = tuple(item for item in fields if isinstance(item, str))
            given = usual | dict(zip(fields, values, strict=False)) | arguments.keywords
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
    "builtins.hasattr": _has_attribute,
    "builtins.getattr": _get_attribute,
    "builtins.setattr": _set_attribute,
    "builtins.super": _super,
    "builtins.delattr": lambda machine, given: _set_attribute(
        machine, given.with_positional(*given.positional, MISSING)
    ),
    "functools.partial": _partial,
    "copy.deepcopy": _copier(deep_copy),
    "copy.copy": _copier(shallow_copy),
    "dataclasses.field": _field,
    "builtins.staticmethod": _static_method,
    "collections.namedtuple": _named_tuple,
    _NAMED_TUPLE: _named_tuple_instance,
    "types.SimpleNamespace": lambda machine, given: record(machine, "types.SimpleNamespace", given),
    "argparse.Namespace": lambda machine, given: record(machine, "argparse.Namespace", given),
    "typing.cast": lambda machine, given: given.positional[-1] if given.positional else MISSING,
}
