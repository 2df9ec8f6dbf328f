"""`def`, `lambda` and `class`, and their decorators."""

import ast
from dataclasses import replace

from layerdiff.projection import adapters, names
from layerdiff.projection.choices import leaves
from layerdiff.projection.classes import linearize
from layerdiff.projection.machine import Machine
from layerdiff.projection.symbols import call_of, describe
from layerdiff.projection.values import Arguments, Choice, Class, Condition, Function, Role, Value
from layerdiff.source.codebase import External
from layerdiff.source.syntax import bound_names, defaults, dotted_parts


def make_function(machine: Machine, node: ast.FunctionDef | ast.Lambda) -> Function:
    function = Function(node, machine.scope)
    # The defaults of a top-level function can wait until a call needs them. A closure's cannot.
    if machine.scope.function:
        function.defaults = {
            name: machine.evaluate(default) for name, default in defaults(node.args).items()
        }
    return function


def define_function(machine: Machine, node: ast.FunctionDef) -> None:
    value: Value = make_function(machine, node)
    for decorator in reversed(node.decorator_list):
        if (dotted_parts(decorator) or ("",))[-1] in ("setter", "deleter"):
            return
        value = _decorate(machine, decorator, value)
    names.store(machine, node.name, value)


def _decorate(machine: Machine, decorator: ast.expr, value: Value) -> Value:
    name = _outside_name(machine, decorator)
    if adapters.is_transparent(name):
        return value
    if isinstance(value, Function):
        if binding := adapters.BINDINGS.get(name):
            return replace(value, binding=binding)
        if name.startswith(adapters.CONTEXTS):
            manager = describe(machine.evaluate(decorator))
            text = f"with {ast.unparse(decorator)}"
            return replace(value, context=Condition(text, manager, role=Role.CONTEXT))
    wrapper = machine.evaluate(decorator)
    machine.node = decorator
    decorated = machine.call(wrapper, Arguments([value]))
    if isinstance(decorated, Function):
        return decorated
    return replace(call_of(wrapper, Arguments([value])), hides=machine.escape(value, wrapper))


def _outside_name(machine: Machine, decorator: ast.expr) -> str:
    """The library's name for a decorator, found without evaluating its arguments."""
    callee = decorator.func if isinstance(decorator, ast.Call) else decorator
    value = machine.evaluate(callee) if dotted_parts(callee) else None
    return next((leaf.name for leaf in leaves(value) if isinstance(leaf, External)), "")


def define_class(machine: Machine, node: ast.ClassDef) -> None:
    cls = Class(node, machine.scope)
    bases = [machine.evaluate(base) for base in node.bases]
    for index, base in enumerate(bases):
        if isinstance(base, Choice):
            machine.effect("base", base)
            bases[index] = leaves(base)[0]
    cls.order = linearize(cls, bases)
    for statement in node.body:
        for name in dict.fromkeys(bound_names([statement])):
            cls.members.setdefault(name, []).append(statement)
    # Class decorators register or document. One that did more would still show when it is edited.
    cls.is_dataclass = any(
        _outside_name(machine, decorator).endswith(".dataclass")
        for decorator in node.decorator_list
    )
    names.store(machine, node.name, cls)
