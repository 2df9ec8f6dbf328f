"""Calls of names from outside the repository: Python's own, torch's, and adapted libraries'."""

from layerdiff import catalog
from layerdiff.projection import adapters, cards, layers
from layerdiff.projection.adapters.adapter import words
from layerdiff.projection.classes import MODULE
from layerdiff.projection.library import (
    iterables,
    kinds,
    numbers,
    ordering,
    primitives,
    reflection,
    roles,
)
from layerdiff.projection.machine import Machine
from layerdiff.projection.opaque import unknown_call
from layerdiff.projection.symbols import call_of
from layerdiff.projection.values import (
    MISSING,
    Arguments,
    Class,
    Instance,
    Method,
    Super,
    Value,
    amended,
)
from layerdiff.source.codebase import External

# Each of these returns `MISSING` for arguments that it cannot work with, and none has an effect
# that it leaves unrecorded. So the call as a symbol is then all there is to know.
_PURE = (
    iterables.FUNCTIONS
    | kinds.FUNCTIONS
    | numbers.FUNCTIONS
    | ordering.FUNCTIONS
    | reflection.FUNCTIONS
)
_ITERATORS = words("builtins.zip builtins.map builtins.enumerate builtins.reversed itertools.chain")
_OF_TYPES = (
    "builtins.dict",
    "builtins.list",
    "builtins.str",
    "builtins.object",
    "collections.OrderedDict",
    MODULE,
)
"""The classes whose methods may be called through the class, as in `object.__setattr__(...)`."""


def call_external(machine: Machine, callee: External, arguments: Arguments) -> Value:
    name = callee.name
    if machine.is_configured and (result := _configured(machine, name, arguments)) is not MISSING:
        return result
    if function := _PURE.get(name):
        result = function(machine, arguments)
        if result is MISSING:
            return _unknown(callee, arguments)
        is_once = name in _ITERATORS and machine.is_building
        if not is_once:
            return result
        iterator = primitives.once(machine, result)
        iterator.source = iterables.source_for(machine, name, arguments, iterator)
        return iterator
    if layer := catalog.layer(name) or adapters.layer(name):
        return layers.build(machine, layer, arguments)
    if (result := roles.call(machine, name, arguments)) is not MISSING:
        return result
    if operator := catalog.operator(name) or adapters.operator(name):
        return cards.operation(machine, operator, arguments)
    return unknown_call(machine, callee, arguments)


def _unknown(callee: External, arguments: Arguments) -> Value:
    is_number = callee.name in numbers.FUNCTIONS or callee.name in ("builtins.min", "builtins.max")
    symbol = call_of(callee, arguments, is_number)
    is_data = callee.name in numbers.FUNCTIONS or callee.name in (
        "builtins.len",
        "builtins.hasattr",
    )
    return amended(symbol, is_data=is_data)


def _configured(machine: Machine, name: str, arguments: Arguments) -> Value:
    if function := primitives.FUNCTIONS.get(name):
        is_for_constructor = name in ("builtins.iter", "builtins.next")
        return MISSING if is_for_constructor and machine.frame else function(machine, arguments)
    if package := adapters.asked_for(name):
        return primitives.FUNCTIONS["evaluator.is_installed"](machine, Arguments([package]))
    owner, _, method = name.rpartition(".")
    if owner in _OF_TYPES and arguments.positional and name != f"{MODULE}.__init__":
        receiver, *rest = arguments.positional
        if isinstance(receiver, Class):
            receiver = Super(None, receiver)
        elif isinstance(receiver, Instance):
            receiver = Super(receiver.cls if owner == MODULE else None, receiver, owner == MODULE)
        return machine.call(Method(receiver, method), arguments.with_positional(*rest))
    return MISSING
