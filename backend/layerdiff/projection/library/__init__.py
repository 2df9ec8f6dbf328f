"""Calls of names from outside the repository: Python's own, torch's, and adapted libraries'."""

from layerdiff import catalog
from layerdiff.projection import adapters, cards, layers
from layerdiff.projection.library import iterables, numbers, reflection, roles
from layerdiff.projection.machine import Machine
from layerdiff.projection.opaque import unknown_call
from layerdiff.projection.symbols import call_of
from layerdiff.projection.values import MISSING, Arguments, Value
from layerdiff.source.codebase import External

# Each of these returns `MISSING` for arguments that it cannot work with, and none has an effect
# that it leaves unrecorded. So the call as a symbol is then all there is to know.
_PURE = iterables.FUNCTIONS | numbers.FUNCTIONS | reflection.FUNCTIONS


def call_external(machine: Machine, callee: External, arguments: Arguments) -> Value:
    name = callee.name
    if function := _PURE.get(name):
        result = function(machine, arguments)
        return (
            call_of(callee, arguments, name in numbers.FUNCTIONS) if result is MISSING else result
        )
    if layer := catalog.layer(name) or adapters.layer(name):
        return layers.build(machine, layer, arguments)
    if (result := roles.call(machine, name, arguments)) is not MISSING:
        return result
    if operator := catalog.operator(name) or adapters.operator(name):
        return cards.operation(machine, operator, arguments)
    return unknown_call(machine, callee, arguments)
