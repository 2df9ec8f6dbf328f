"""Decides tests where constants allow it, and otherwise gives the test as a symbol."""

import ast
from contextlib import ExitStack

from layerdiff import catalog
from layerdiff.projection import tensors
from layerdiff.projection.choices import leaves, map_leaves
from layerdiff.projection.machine import Machine
from layerdiff.projection.protocols import defines, special, unwrap
from layerdiff.projection.symbols import combine, condition_for, conjunction, describe, negation
from layerdiff.projection.values import (
    ITEMS,
    MISSING,
    SCALARS,
    Bound,
    Choice,
    Class,
    Dict,
    Function,
    Instance,
    List,
    Module,
    Partial,
    Sometimes,
    Spread,
    Symbol,
    Value,
    items_of,
)
from layerdiff.source.codebase import External, Namespace

Truth = bool | Symbol


def negate(truth: Truth) -> Truth:
    return not truth if isinstance(truth, bool) else negation(truth)


def all_of(truths: list[Truth]) -> Truth:
    if False in truths:
        return False
    open_tests = [truth for truth in truths if isinstance(truth, Symbol)]
    return conjunction(open_tests) if open_tests else True


def any_of(truths: list[Truth]) -> Truth:
    return negate(all_of([negate(truth) for truth in truths]))


def test(machine: Machine, node: ast.expr) -> Truth:
    """The truth of an expression that is only tested. Its operations draw nothing."""
    was_quiet, machine.is_quiet = machine.is_quiet, True  # `quietly`, spelled out for speed.
    try:
        match node:
            case ast.UnaryOp(ast.Not(), operand):
                return negate(test(machine, operand))
            case ast.BoolOp(operator, operands):
                return _all_or_any(machine, operands, isinstance(operator, ast.Or))
        return truth_of(machine, machine.evaluate(node))
    finally:
        machine.is_quiet = was_quiet


def _all_or_any(machine: Machine, operands: list[ast.expr], is_any: bool) -> Truth:
    """`a or b` is taken as `not (not a and not b)`, so there is one kind of compound test."""
    open_tests: list[Symbol] = []
    with ExitStack() as assumptions:
        for operand in operands:
            truth = test(machine, operand)
            truth = negate(truth) if is_any else truth
            if truth is False:
                return is_any
            if isinstance(truth, Symbol):
                open_tests.append(truth)
                assumptions.enter_context(machine.assuming(condition_for(truth)))
    if not open_tests:
        return not is_any
    together = conjunction(open_tests)
    return _settle(machine, negation(together) if is_any else together)


def truth_of(machine: Machine, value: Value) -> Truth:
    if isinstance(value, bool):
        return value
    value = machine.narrow(value)
    if isinstance(value, Choice):
        return flatten(machine, map_leaves(value, lambda leaf: truth_of(machine, leaf)))
    if machine.is_configured and isinstance(value, Instance | Symbol):
        value = _as_tested(machine, value)
    truth = _plain_truth(value)
    return truth if isinstance(truth, bool) else _settle(machine, truth)


def _as_tested(machine: Machine, value: Value) -> Value:
    """What decides the truth of an object or a tensor."""
    for method in ("__bool__", "__len__"):
        if defines(machine, value, method):
            return truth_of(machine, special(machine, value, method))
    if isinstance(value, Module) and ITEMS in value.slots and value.layer:
        return value.layer.type.endswith("Parallel") or items_of(value)
    known = tensors.convert(machine, "bool", value)
    return unwrap(value) if known is MISSING else known


def flatten(machine: Machine, truths: Value) -> Truth:
    """A choice among truths as one truth."""
    truths = machine.narrow(truths)
    if isinstance(truths, bool):
        return truths
    if isinstance(truths, Choice):
        arms = [machine.narrow(truths.yes), machine.narrow(truths.no)]
        if all(isinstance(arm, bool) for arm in arms):
            if arms[0] == arms[1]:
                return bool(arms[0])
            is_same = arms[0] == truths.condition.holds
            return truths.condition.test if is_same else negation(truths.condition.test)
        if len(set(leaves(truths))) == 1:
            return flatten(machine, leaves(truths)[0])
    return _settle(machine, describe(truths))


def _settle(machine: Machine, symbol: Symbol) -> Truth:
    known = machine.known(symbol)
    return symbol if known is None else known


def _plain_truth(value: Value) -> Truth:
    match value:
        case _ if isinstance(value, SCALARS):
            return bool(value)
        case List() if value.reads_left is not None:
            return True
        case tuple() | List():
            items = items_of(value)
            if not items or not all(isinstance(item, Sometimes) for item in items):
                return bool(items)
        case Dict():
            entries = value.slots.items()
            if not entries or any(
                not isinstance(key, Spread) and not isinstance(item, Choice)
                for key, item in entries
            ):
                return bool(entries)
        case Module() if value.layer and value.layer.family == "container":
            return combine("bool({!s})", value, atomic=True)
        case Instance() | Function() | Class() | Bound() | Partial() | Namespace():
            return True
        case External(name) if name.startswith("torch.nn.") or catalog.operator(name):
            return True
        case _ if value is MISSING:
            return False
    return describe(value)
