"""Binds the arguments of a call to the parameters of one of the repository's functions."""

import ast

from layerdiff.graph.nodes import Kind
from layerdiff.projection.choices import holds_tensor, may_be_missing, presume
from layerdiff.projection.control import Raised, Unexpandable
from layerdiff.projection.machine import Machine
from layerdiff.projection.mappings import look_up
from layerdiff.projection.sequences import any_item
from layerdiff.projection.symbols import combine, describe
from layerdiff.projection.values import (
    MISSING,
    Arguments,
    Choice,
    Dict,
    Function,
    Sometimes,
    Symbol,
    Tensor,
    Value,
    amended,
)
from layerdiff.source.syntax import defaults


def bind_parameters(machine: Machine, function: Function, given: Arguments) -> dict[str, Value]:
    signature = function.node.args
    positional, keywords = list(given.positional), machine.new_dict(given.keywords.items())
    bound: dict[str, Value] = {}
    for position, parameter in enumerate((*signature.posonlyargs, *signature.args)):
        if positional and not isinstance(positional[0], Sometimes):
            bound[parameter.arg] = positional.pop(0)
            if parameter.arg in keywords.slots and parameter in signature.args:
                machine.refuse("TypeError", f"{function.name} is given {parameter.arg} twice")
        elif positional and parameter.arg not in keywords.slots:
            bound[parameter.arg] = _from_spread(
                machine,
                function,
                parameter.arg,
                positional,
                position - len(given.positional) + len(positional),
            )
    if signature.vararg:
        bound[signature.vararg.arg] = tuple(positional)
    elif positional and not isinstance(positional[0], Sometimes):
        raise _mismatch(machine, function, "is given too many arguments")
    for parameter in (*signature.posonlyargs, *signature.args, *signature.kwonlyargs):
        if parameter.arg not in bound:
            bound[parameter.arg] = _from_keywords(machine, function, parameter.arg, keywords)
            keywords.slots.pop(parameter.arg, None)
    if signature.kwarg:
        bound[signature.kwarg.arg] = keywords
    elif unexpected := [
        name
        for name, value in keywords.slots.items()
        if isinstance(name, str) and not may_be_missing(value)
    ]:
        raise _mismatch(machine, function, f"does not take the argument {unexpected[0]}")
    return bound


def _mismatch(machine: Machine, function: Function, why: str) -> Exception:
    """Inside a branch, a call that cannot work shows that the branch is not taken."""
    if machine.is_in_branch or machine.is_building:
        owner = function.scope.owner
        name = owner.name if owner and function.name == "__init__" else function.name
        return Raised("TypeError", machine.site(), f"{name} {why}")
    return Unexpandable(f"it {why}")


def _from_spread(
    machine: Machine, function: Function, name: str, spread: list[Value], index: int
) -> Value:
    """The value of a parameter that `*unknown` may fill."""
    default = default_of(machine, function, name)
    match spread:
        case [Sometimes(Tensor(card, "out[*]"))] if (
            card.kind is Kind.INPUT and card.title[0] == "*"
        ):
            # The model's own `*args` are whatever the function that it passes them to takes.
            if default is MISSING or default is None:
                card.unpacked.setdefault(index, name)
                return Tensor(card, f"out[{index}]")
            return combine("option({}, {})", index, default, atomic=True)
    if machine.draws and holds_tensor(tuple(spread)):
        raise Unexpandable("its arguments are unpacked from an unknown sequence")
    value = any_item(spread, describe(index))
    if not isinstance(value, Symbol):
        return value
    filled = combine("{!s} or else {!s}", value, default)
    return amended(filled, text=name, atomic=True, assumed=presume(default))


def _from_keywords(machine: Machine, function: Function, name: str, keywords: Dict) -> Value:
    passed = keywords.slots.get(name, MISSING)
    if passed is not MISSING and not isinstance(passed, Choice):
        return passed
    value = look_up(machine, keywords, name, default_of(machine, function, name))
    if value is MISSING:
        raise _mismatch(machine, function, f"is not given its argument {name}")
    return value


def default_of(machine: Machine, function: Function, name: str) -> Value:
    if name not in function.defaults:
        node = defaults(function.node.args).get(name)
        if node is None:
            return MISSING
        with machine.at_import(function.scope):
            machine.statement = function.node if isinstance(function.node, ast.stmt) else None
            function.defaults[name] = machine.evaluate(node)
    return function.defaults[name]
