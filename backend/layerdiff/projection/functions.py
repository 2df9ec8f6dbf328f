"""Calls of the repository's own functions: running them, or giving up on them."""

import ast
from contextlib import nullcontext
from dataclasses import replace
from functools import lru_cache

from layerdiff.projection import laziness, limits
from layerdiff.projection.adapters.summaries import is_summary
from layerdiff.projection.choices import choose, holds_tensor, leaves, parts, presume
from layerdiff.projection.control import Activation, Flow, Guard, Raised, Unexpandable
from layerdiff.projection.machine import Machine
from layerdiff.projection.mappings import key_for
from layerdiff.projection.opaque import unknown_call
from layerdiff.projection.parameters import bind_parameters
from layerdiff.projection.symbols import call_of, describe
from layerdiff.projection.values import (
    MISSING,
    Arguments,
    Bound,
    Cell,
    Choice,
    Class,
    Function,
    Module,
    Parameter,
    Role,
    Scope,
    Symbol,
    Tensor,
    Value,
    amended,
)
from layerdiff.source.syntax import walk_scope


def call_function(machine: Machine, callee: Function | Bound, arguments: Arguments) -> Value:
    """Expands a call whole, or not at all."""
    function, receiver = (
        (callee.function, callee.receiver) if isinstance(callee, Bound) else (callee, None)
    )
    if function.results is not None and machine.is_building:
        return _remembered(machine, function, receiver, arguments)
    activation = new_activation(machine, function, receiver, arguments)
    frame = machine.frame
    drawn = len(frame.children) if frame else 0
    try:
        result = expand(machine, activation)
    except Unexpandable as stop:
        if stop.activation not in (None, activation):
            raise
        if frame:
            del frame.children[drawn:]
        return unknown_call(machine, callee, arguments, stop.why)
    if (
        isinstance(callee, Function)
        and not machine.is_building
        and _is_tangle(result)
        and drawn == (len(frame.children) if frame else 0)
    ):
        return _summary(machine, callee, arguments, result)
    return result


def _remembered(
    machine: Machine, function: Function, receiver: Value, arguments: Arguments
) -> Value:
    """A cached function gives the same object again, which shares any weights in it."""
    assert function.results is not None
    given = (receiver, *arguments.values)
    key = (
        *arguments.keywords,
        *(item if isinstance(item, Cell) else key_for(item) for item in given),
    )
    if key not in function.results:
        plain = replace(function, results=None)
        callee = plain if receiver is None else Bound(plain, receiver)
        function.results[key] = call_function(machine, callee, arguments)
    return function.results[key]


def _is_tangle(result: Value) -> bool:
    """Whether a result is a choice among unknowns, which says less than the call itself."""
    if not isinstance(result, Choice):
        return False
    inside = list(parts(result))
    is_tied = any(
        isinstance(part, Module | Parameter | Tensor)
        or (isinstance(part, Symbol) and (part.declaration or part.origin))
        for part in inside
    )
    is_shared = any(isinstance(leaf, Cell) for leaf in leaves(result))
    return not is_tied and not is_shared and any(isinstance(part, Symbol) for part in inside)


def _summary(machine: Machine, function: Function, arguments: Arguments, result: Value) -> Symbol:
    """`to_2tuple(size)` as just that. The function escapes, so an edit to it is still reported."""
    machine.escape(function)
    assumed = presume(result)
    if assumed is MISSING and not machine.is_presuming and machine.frame is None:
        assumed = _with_defaults(machine, function, arguments)
    code = (part for part in parts(result) if isinstance(part, Function | Class))
    return amended(call_of(function, arguments), assumed=assumed, hides=tuple(code))


def _with_defaults(machine: Machine, function: Function, arguments: Arguments) -> Value:
    """What a call gives when the model gets its default arguments."""

    def usual(value: Value) -> Value:
        return value if presume(value) is MISSING else presume(value)

    keywords = {name: usual(value) for name, value in arguments.keywords.items()}
    machine.is_presuming = True
    effects, machine.coverage.effects = machine.coverage.effects, {}
    machine.heap.begin()
    try:
        given = Arguments(list(map(usual, arguments.positional)), keywords)
        return presume(expand(machine, new_activation(machine, function, None, given)))
    except (Raised, Unexpandable):
        return MISSING
    finally:
        machine.heap.undo()
        machine.is_presuming, machine.coverage.effects = False, effects


def new_activation(
    machine: Machine, function: Function, receiver: Value, arguments: Arguments
) -> Activation:
    scope = Scope(machine.heap.tick(), function.scope.definition, function.scope)
    scope.function = function
    at_yield, machine.at_yield = machine.at_yield, None
    return Activation(scope, function, receiver, arguments, at_yield=at_yield)


def expand(machine: Machine, activation: Activation) -> Value:
    function, arguments, receiver = activation.function, activation.arguments, activation.receiver
    assert function and arguments
    _refuse_endless(machine, activation)
    if receiver is not None:
        arguments = arguments.with_positional(receiver, *arguments.positional)
    activation.scope.slots.update(bind_parameters(machine, function, arguments).items())
    machine.coverage.called.add(function.node)
    if is_summary(function.scope.file) and not machine.activation.caller:
        machine.effect(function.name, *arguments.values[receiver is not None :])
    position = machine.enter(activation)
    try:
        machine.calls += ((function.name, machine.node),)
        if function.context:
            machine.guards.append(Guard(function.context))  # Leaving takes it away.
        return _run_body(machine, function)
    finally:
        machine.leave(position)


def _run_body(machine: Machine, function: Function) -> Value:
    activation = machine.activation
    if isinstance(function.node, ast.Lambda):
        return machine.evaluate(function.node.body)
    if _is_generator(function.node) and not activation.at_yield:
        activation.yields = machine.new_list(())
        activation.yields.reads_left = 1 if machine.is_building else None
    result: Value = MISSING
    try:
        yields = activation.yields
        with laziness.generating(machine, yields, function.node) if yields else nullcontext():
            if machine.run(function.node.body) is not Flow.RETURN:
                result = None
    except Raised:
        if activation.yields:
            machine.doubt("a generator raises, perhaps after the last item that is read")
        if not activation.returns:
            raise
    for conditions, value in reversed(activation.returns):
        for condition in reversed(conditions if result is not MISSING else []):
            value = choose(condition, value, result)
        result = value
    return activation.yields or result


@lru_cache(maxsize=4096)
def _is_generator(node: ast.FunctionDef | ast.AsyncFunctionDef) -> bool:
    inner = (item for statement in node.body for item in walk_scope(statement))
    return any(isinstance(item, ast.Yield | ast.YieldFrom) for item in inner)


def _refuse_endless(machine: Machine, activation: Activation) -> None:
    """Recursion is followed only while constants decide where it ends."""
    assert activation.function and activation.arguments
    if machine.is_building and len(machine.stack) <= limits.CALL_DEPTH and not machine.is_undecided:
        return
    is_constructor = activation.function.name == "__init__"
    earlier = [
        other
        for other in machine.stack
        if other.function and other.function.node is activation.function.node
        if is_constructor or other.receiver is activation.receiver
    ]
    is_too_deep = len(machine.stack) > limits.CALL_DEPTH
    if is_too_deep and not earlier:
        raise Unexpandable(f"it is past the limit of {limits.CALL_DEPTH} nested calls")
    if not earlier:
        return
    since = machine.guards[earlier[-1].first_guard :]
    is_decided = not any(guard.condition.role in (Role.BRANCH, Role.LOOP) for guard in since)
    if is_too_deep or not (is_decided or _makes_progress(earlier[-1], activation)):
        is_drawn = machine.frame and holds_tensor(tuple(activation.arguments.values))
        raise Unexpandable("its recursion has no known end", earlier[0] if is_drawn else None)


def _makes_progress(outer: Activation, inner: Activation) -> bool:
    """Whether a known number among the arguments differs, as a counter does, and no unknown."""
    assert outer.arguments and inner.arguments
    pairs = zip(outer.arguments.values, inner.arguments.values, strict=False)
    changed = [pair for pair in pairs if describe(pair[0]).key != describe(pair[1]).key]
    if any(isinstance(value, Symbol) for pair in changed for value in pair):
        return False
    return any(type(old) is type(new) is int for old, new in changed)
