"""What Python's compiler decides about a name: whose variable it is, and how it is spelt."""

import ast
from functools import lru_cache

from layerdiff.projection.machine import Machine
from layerdiff.projection.values import (
    Scope,
)
from layerdiff.source.syntax import bound_names, statements_in


def will_hold(machine: Machine, scope: Scope, name: str) -> bool:
    """Whether the name is a function's own variable, assigned yet or not."""
    if not (machine.is_building and scope.function):
        return False
    is_own = not (scope.is_comprehension or name in scope.outer_names)
    return is_own and name in _assigned_in(scope.function.node)


@lru_cache(maxsize=4096)
def _assigned_in(function: ast.FunctionDef | ast.Lambda) -> frozenset[str]:
    body = function.body if isinstance(function.body, list) else []
    inner = statements_in(body)
    outer = {
        name for node in inner if isinstance(node, ast.Global | ast.Nonlocal) for name in node.names
    }
    return frozenset(bound_names(body)) - outer


def private_name(machine: Machine, name: str) -> str:
    """Inside a class `Net`, the attribute `__fc` is `_Net__fc`, and so is its key."""
    if name.startswith("__") and not name.endswith("__") and machine.is_configured:
        scope: Scope | None = machine.scope
        while scope and not scope.owner:
            scope = scope.parent
        if scope and scope.owner:
            return scope.owner.private(name)
    return name


def is_assigned_later(machine: Machine, name: str) -> bool:
    """Whether a global that a function reads is bound again below the call that runs it."""
    file = machine.scope.file
    definition = file.definitions.get(name)
    if not (machine.is_building and machine.calls and definition and definition.bindings[1:]):
        return False
    top = next(item for item in reversed(machine.stack) if item.function is None)
    call, last = machine.calls[0][1], definition.bindings[-1]
    is_below = isinstance(call, ast.expr) and call.lineno < last.lineno
    return top.scope.file is file and is_below and name in bound_names([last])
