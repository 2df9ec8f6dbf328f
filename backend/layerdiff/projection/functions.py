"""Calls of the repository's own functions: binding, running, and giving up on recursion."""

import ast
from contextlib import nullcontext
from functools import lru_cache

from layerdiff.projection import limits
from layerdiff.projection.machine import Activation, Flow, Machine, Raised
from layerdiff.projection.mappings import look_up
from layerdiff.projection.opaque import unknown_call
from layerdiff.projection.sequences import any_item
from layerdiff.projection.symbols import describe
from layerdiff.projection.values import (
    MISSING,
    Arguments,
    Bound,
    Choice,
    Dict,
    Function,
    Role,
    Scope,
    Sometimes,
    Value,
    choose,
    holds_tensor,
)
from layerdiff.source.syntax import defaults, walk_scope


class Unexpandable(Exception):
    """The call that `activation` runs, or else the innermost one, must become an opaque card."""

    def __init__(self, why: str, activation: Activation | None = None) -> None:
        super().__init__(why)
        self.why = why
        self.activation = activation


def call_function(machine: Machine, callee: Function | Bound, arguments: Arguments) -> Value:
    """Expands a call whole, or not at all."""
    function, receiver = (
        (callee.function, callee.receiver) if isinstance(callee, Bound) else (callee, None)
    )
    activation = new_activation(machine, function, receiver, arguments)
    frame = machine.frame
    drawn = len(frame.children) if frame else 0
    try:
        return expand(machine, activation)
    except Unexpandable as stop:
        if stop.activation not in (None, activation):
            raise
        if frame:
            del frame.children[drawn:]
        return unknown_call(machine, callee, arguments, stop.why)


def new_activation(
    machine: Machine, function: Function, receiver: Value, arguments: Arguments
) -> Activation:
    scope = Scope(machine.heap.tick(), function.scope.definition, function.scope)
    scope.function = function
    return Activation(scope, function, receiver, arguments)


def expand(machine: Machine, activation: Activation) -> Value:
    function, arguments, receiver = activation.function, activation.arguments, activation.receiver
    assert function and arguments
    _refuse_endless(machine, activation)
    if receiver is not None:
        arguments = arguments.with_positional(receiver, *arguments.positional)
    activation.scope.slots.update(bind_parameters(machine, function, arguments).items())
    machine.coverage.called.add(function.node)
    call = machine.node
    with machine.entering(activation):
        machine.calls += ((function.name, call),)
        with machine.assuming(function.context) if function.context else nullcontext():
            return _run_body(machine, function)


def _run_body(machine: Machine, function: Function) -> Value:
    activation = machine.activation
    if isinstance(function.node, ast.Lambda):
        return machine.evaluate(function.node.body)
    if _is_generator(function.node):
        activation.yields = machine.new_list(())
    result: Value = MISSING
    try:
        if machine.run(function.node.body) is not Flow.RETURN:
            result = None
    except Raised:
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
    is_constructor = activation.function.name == "__init__"
    earlier = [
        other
        for other in machine.stack
        if other.function and other.function.node is activation.function.node
        if is_constructor or other.receiver is activation.receiver
    ]
    is_too_deep = len(machine.stack) > limits.CALL_DEPTH
    if is_too_deep and not earlier:
        raise Unexpandable(f"calls are nested more than {limits.CALL_DEPTH} deep")
    if not earlier:
        return
    since = machine.guards[earlier[-1].first_guard :]
    is_decided = not any(guard.condition.role in (Role.BRANCH, Role.LOOP) for guard in since)
    if is_too_deep or not (is_decided or _makes_progress(earlier[-1], activation)):
        is_drawn = machine.frame and holds_tensor(tuple(activation.arguments.values))
        raise Unexpandable("its recursion has no known end", earlier[0] if is_drawn else None)


def _makes_progress(outer: Activation, inner: Activation) -> bool:
    """Whether a constant argument differs, as a counter does, and all that changed is constant."""
    assert outer.arguments and inner.arguments
    pairs = list(zip(outer.arguments.values, inner.arguments.values, strict=False))
    changed = [new for old, new in pairs if describe(old).key != describe(new).key]
    return any(isinstance(value, int) and not isinstance(value, bool) for value in changed)


def bind_parameters(machine: Machine, function: Function, given: Arguments) -> dict[str, Value]:
    signature = function.node.args
    positional, keywords = list(given.positional), machine.new_dict(given.keywords.items())
    bound: dict[str, Value] = {}
    for position, parameter in enumerate((*signature.posonlyargs, *signature.args)):
        if positional and not isinstance(positional[0], Sometimes):
            bound[parameter.arg] = positional.pop(0)
        elif positional and parameter.arg not in keywords.slots:
            if machine.draws and holds_tensor(tuple(positional)):
                raise Unexpandable("its arguments are unpacked from an unknown sequence")
            bound[parameter.arg] = any_item(positional, describe(position))
    if signature.vararg:
        bound[signature.vararg.arg] = tuple(positional)
    elif positional and not isinstance(positional[0], Sometimes):
        raise Unexpandable("it is given too many arguments")
    for parameter in (*signature.posonlyargs, *signature.args, *signature.kwonlyargs):
        if parameter.arg not in bound:
            bound[parameter.arg] = _from_keywords(machine, function, parameter.arg, keywords)
            keywords.slots.pop(parameter.arg, None)
    if signature.kwarg:
        bound[signature.kwarg.arg] = keywords
    elif unexpected := [name for name in keywords.slots if isinstance(name, str)]:
        raise Unexpandable(f"it does not take the argument {unexpected[0]}")
    return bound


def _from_keywords(machine: Machine, function: Function, name: str, keywords: Dict) -> Value:
    passed = keywords.slots.get(name, MISSING)
    if passed is not MISSING and not isinstance(passed, Choice):
        return passed
    value = look_up(machine, keywords, name, default_of(machine, function, name))
    if value is MISSING:
        raise Unexpandable(f"its argument {name} is missing")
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
