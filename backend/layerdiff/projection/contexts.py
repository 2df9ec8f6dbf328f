"""`with`, and the context managers that a configured constructor enters."""

import ast
from collections.abc import Callable
from contextlib import ExitStack

from layerdiff.projection.control import Flow, Raised
from layerdiff.projection.exceptions import catches
from layerdiff.projection.machine import Machine
from layerdiff.projection.protocols import defines, special
from layerdiff.projection.provenance import stranger_in
from layerdiff.projection.symbols import describe
from layerdiff.projection.values import (
    Arguments,
    Choice,
    Condition,
    Function,
    Partial,
    Role,
    Symbol,
    Value,
)
from layerdiff.source.codebase import External

MANAGER = External("contextlib.contextmanager")


def run_with(machine: Machine, statement: ast.With, place: int = 0) -> Flow:
    if place == len(statement.items):
        return machine.run(statement.body)
    item = statement.items[place]
    with machine.quietly():
        value = machine.evaluate(item.context_expr)
    manager = describe(value)

    def inside(entered: Value) -> Flow:
        if item.optional_vars:
            machine.assign(item.optional_vars, entered)
        machine.effect("with", manager)
        text = f"with {ast.unparse(item.context_expr)}"
        with machine.assuming(Condition(text, manager, role=Role.CONTEXT, statement=statement)):
            return run_with(machine, statement, place + 1)

    match value:
        case _ if not machine.is_building:
            return inside(manager)
        case Partial(External(MANAGER.name), Arguments([start])):
            return _around(machine, start, inside)
        case Symbol(called=(External("contextlib.suppress"), given)):
            return _suppressing(machine, given.values, inside)
    with ExitStack() as contexts:
        return inside(_enter(machine, value, contexts))


def generator_in(value: Value) -> Function | None:
    """The function that `@contextmanager` was put on."""
    match value:
        case Symbol(called=(External(MANAGER.name), Arguments([Function() as function]))):
            return function
    return None


def _around(machine: Machine, start: Value, inside: Callable[[Value], Flow]) -> Flow:
    """Runs a generator, and the block at the place where that yields."""
    outer, statement, flows = machine.activation, machine.statement, []

    def resume(value: Value) -> None:
        if machine.is_undecided:
            machine.doubt("where this context manager yields is not known")
        inner = machine.statement
        machine.stack.append(outer)
        machine.statement = statement
        try:
            flows.append(inside(value))
        finally:
            machine.stack.pop()
            machine.statement = inner

    machine.at_yield = resume
    machine.call(start, Arguments())
    machine.at_yield = None
    if len(flows) != 1:
        machine.doubt("this context manager does not yield once, or it handles an error")
    return flows[0] if flows else Flow.NEXT


def _suppressing(machine: Machine, errors: list[Value], inside: Callable[[Value], Flow]) -> Flow:
    machine.attempts += 1
    try:
        return inside(None)
    except Raised as raised:
        if not catches(errors, raised):
            raise
        return Flow.NEXT
    finally:
        machine.attempts -= 1


def _enter(machine: Machine, manager: Value, contexts: ExitStack) -> Value:
    if not defines(machine, manager, "__enter__"):
        if stranger_in(manager) or not isinstance(manager, Symbol | External | Choice):
            machine.doubt(f"what {describe(manager).text} does to the code inside is not known")
        return describe(manager)

    def leave(kind: object, error: BaseException | None, traceback: object) -> None:
        if error is None:
            special(machine, manager, "__exit__", None, None, None)
        elif isinstance(error, Raised):
            machine.doubt("a context manager gets to handle an error")

    entered = special(machine, manager, "__enter__")
    contexts.push(leave)
    return entered
