"""`raise`, `assert` and `try`."""

import ast
import builtins

from layerdiff.projection import names, tensors
from layerdiff.projection.branches import fork
from layerdiff.projection.control import Flow, Raised
from layerdiff.projection.machine import Machine
from layerdiff.projection.symbols import named
from layerdiff.projection.truth import test
from layerdiff.projection.values import Class, Symbol, Value
from layerdiff.source.codebase import External
from layerdiff.source.syntax import ImportNode, dotted_parts, walk

_ANCESTORS = {
    name: {base.__name__ for base in error.__mro__}
    for name, error in vars(builtins).items()
    if isinstance(error, type) and issubclass(error, BaseException)
}


_CAUGHT = tensors.data(named("the error"))
_EXITS = ("SystemExit", "KeyboardInterrupt", "GeneratorExit", "BaseException")


def run_raise(machine: Machine, statement: ast.Raise) -> None:
    with machine.quietly():
        value = machine.evaluate(statement.exc) if statement.exc else None
        machine.effect("raise", value)
    if statement.exc is None and machine.activation.handling:
        raise machine.activation.handling
    for activation in machine.stack if machine.is_building else ():
        if activation.handling and isinstance(value, Symbol) and value == _CAUGHT:
            raise (machine.activation.handling or activation.handling)
    error = statement.exc.func if isinstance(statement.exc, ast.Call) else statement.exc
    callee, given = value.called if isinstance(value, Symbol) and value.called else (value, None)
    message = given.positional[0] if given and given.positional else ""
    title = ast.unparse(error) if error else "Exception"
    if machine.is_building and isinstance(callee, Class | External):
        title = title if title.endswith(_last_name(callee)) else _last_name(callee)
    elif machine.attempts:
        machine.doubt("which error this raises is not known")
    raise Raised(
        title,
        machine.site(statement),
        message if isinstance(message, str) else "",
        map(_last_name, callee.order) if isinstance(callee, Class) else (),
    )


def run_assert(machine: Machine, statement: ast.Assert) -> None:
    truth = test(machine, statement.test)
    machine.effect("assert", truth)
    if truth is False and (machine.is_in_branch or machine.is_building):
        reason = f"{ast.unparse(statement.test)} is false"
        raise Raised("AssertionError", machine.site(statement), reason)
    if isinstance(truth, Symbol) and machine.is_building:
        if machine.attempts:
            machine.doubt("whether this assertion fails is not known, and that would be handled")
        machine.assume_passed(machine.site(statement))


def run_try(machine: Machine, statement: ast.Try) -> Flow:
    machine.effect("try")
    returns = machine.activation.returns
    first = len(returns)
    try:
        flow = _without_cleanup(machine, statement)
    except Raised:
        if machine.is_building and (flow := machine.run(statement.finalbody)):
            return flow
        raise
    last = len(returns)
    final = machine.run(statement.finalbody)
    if final and machine.is_building:
        del returns[first:last]  # Leaving from `finally` drops what was being returned.
    return final or flow


def _without_cleanup(machine: Machine, statement: ast.Try) -> Flow:
    optional = _optional_import(machine, statement)
    if not (optional and statement.handlers):
        return _attempt(machine, statement)
    missing = Raised("ModuleNotFoundError", machine.site(statement))
    if machine.is_configured:
        handler = _handler_for(machine, statement, missing)
        if handler and not names.is_installed(machine, optional):
            return _handle(machine, handler, missing)
        return _attempt(machine, statement)
    return fork(
        machine,
        names.import_works(optional),
        lambda: _attempt(machine, statement),
        lambda: _handle(machine, statement.handlers[0], missing),
    )


def _attempt(machine: Machine, statement: ast.Try) -> Flow:
    activation = machine.activation
    caught: Raised | None = None
    activation.try_depth += 1
    machine.attempts += bool(statement.handlers)
    try:
        if machine.is_configured:
            _probe_dropped(machine, statement)
        flow = machine.run(statement.body)
    except Raised as raised:
        caught = raised
    finally:
        activation.try_depth -= 1
        machine.attempts -= bool(statement.handlers)
    if caught is None:
        return flow or machine.run(statement.orelse)
    if handler := _handler_for(machine, statement, caught):
        return _handle(machine, handler, caught)
    raise caught


def _probe_dropped(machine: Machine, statement: ast.Try) -> None:
    """A top-level `try` is cut down to one name, but the rest of it decides if it raises."""
    file = machine.scope.file
    whole = file.originals.get(statement, statement)
    assert isinstance(whole, ast.Try)
    for other in whole.body if any(handler.body for handler in statement.handlers) else ():
        match other:
            case ast.Assign(value=probe) | ast.Expr(probe) if other not in statement.body:
                if (dotted_parts(probe) or ("",))[1:] and isinstance(probe, ast.Attribute):
                    machine.evaluate(probe)
            case ast.ImportFrom(names=aliases):
                for alias in aliases:
                    found = machine.codebase.imported(file, other, alias)[:1]
                    if found and names.is_missing(machine, found[0]):
                        raise Raised("ImportError", machine.site(other))


def _handle(machine: Machine, handler: ast.ExceptHandler, raised: Raised) -> Flow:
    if handler.name:
        names.store(machine, handler.name, _CAUGHT)
    activation = machine.activation
    outer, activation.handling = activation.handling, raised
    try:
        return machine.run(handler.body)
    finally:
        activation.handling = outer


def _handler_for(machine: Machine, statement: ast.Try, raised: Raised) -> ast.ExceptHandler | None:
    kinds = _kinds_of(raised)
    if machine.is_building and raised.error in _EXITS:
        kinds.remove("Exception")
    for handler in statement.handlers:
        if handler.type is None or not kinds.isdisjoint(_caught_by(machine, handler.type)):
            return handler
    return None


def catches(errors: list[Value], raised: Raised) -> bool:
    return not _kinds_of(raised).isdisjoint(map(_last_name, errors))


def _kinds_of(raised: Raised) -> set[str]:
    ancestors = (_ANCESTORS.get(kind, ()) for kind in raised.kinds)
    return {"Exception", "BaseException", *raised.kinds}.union(*ancestors)


def _caught_by(machine: Machine, node: ast.expr) -> list[str]:
    if machine.is_building:
        value = machine.evaluate(node)
        return list(map(_last_name, value if isinstance(value, tuple) else (value,)))
    listed = node.elts if isinstance(node, ast.Tuple) else [node]
    return [(dotted_parts(item) or ("",))[-1] for item in listed]


def _last_name(error: Value) -> str:
    return error.name.rpartition(".")[2] if isinstance(error, Class | External) else ""


def _optional_import(machine: Machine, statement: ast.Try) -> str | None:
    file = machine.scope.file
    whole = file.originals.get(statement, statement)
    assert isinstance(whole, ast.Try)
    for node in (inner for outer in whole.body for inner in walk(outer)):
        if isinstance(node, ImportNode):
            meaning = machine.codebase.imported(file, node, node.names[0])[0]
            if isinstance(meaning, External) and names.is_optional(meaning.name):
                return meaning.name
    return None
