"""`def`, `lambda` and `class`, and their decorators."""

import ast
from dataclasses import replace

from layerdiff.projection import adapters, names
from layerdiff.projection.choices import leaves
from layerdiff.projection.classes import find_member, linearize
from layerdiff.projection.machine import Machine
from layerdiff.projection.symbols import call_of, describe
from layerdiff.projection.values import (
    Arguments,
    Bound,
    Choice,
    Class,
    Condition,
    Function,
    Role,
    Symbol,
    Value,
    amended,
)
from layerdiff.source.codebase import External
from layerdiff.source.syntax import bound_names, defaults, dotted_parts, walk_scope
from layerdiff.source.writes import changed_name

PROPERTY = External("builtins.Property")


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
        if (accessor := (dotted_parts(decorator) or ("",))[-1]) in ("setter", "deleter"):
            if accessor == "setter" and machine.is_configured:
                _add_setter(machine, node.name, decorator, value)
            return
        value = _decorate(machine, decorator, value)
    names.store(machine, node.name, value)


def _add_setter(machine: Machine, name: str, decorator: ast.expr, setter: Value) -> None:
    assert isinstance(decorator, ast.Attribute)
    getter = machine.evaluate(decorator.value)
    if isinstance(getter, Function) and isinstance(setter, Function):
        names.store(machine, name, replace(getter, setter=setter))


def _decorate(machine: Machine, decorator: ast.expr, value: Value) -> Value:
    name = _outside_name(machine, decorator)
    if isinstance(value, Function) and machine.is_configured:
        _follow_plumbing(machine, name, decorator, value)
    if adapters.is_transparent(name):
        return value
    if isinstance(value, Function):
        if binding := adapters.BINDINGS.get(name):
            return replace(value, binding=binding)
        if name.startswith(adapters.CONTEXTS):
            manager = describe(machine.evaluate(decorator))
            text = f"with {ast.unparse(decorator)}"
            return replace(value, context=Condition(text, manager, role=Role.CONTEXT))
    if machine.is_configured and _only_registers(machine, name):
        return value
    wrapper = machine.evaluate(decorator)
    machine.node = decorator
    decorated = machine.call(wrapper, Arguments([value]))
    if isinstance(decorated, Function):
        return decorated
    if machine.is_configured and not isinstance(decorated, Symbol | Choice):
        return decorated
    return amended(call_of(wrapper, Arguments([value])), hides=machine.escape(value, wrapper))


def _follow_plumbing(machine: Machine, name: str, decorator: ast.expr, function: Function) -> None:
    """What `functools` does to a function beside passing its calls on."""
    match name, decorator:
        case "functools.cache" | "functools.lru_cache" | "functools.cached_property", _:
            is_off = isinstance(decorator, ast.Call) and ast.unparse(decorator).endswith(
                ("(0)", "=0)")
            )
            function.results = None if is_off else {}
        case "functools.wraps", ast.Call(args=[original]):
            wrapped = function.attributes["__wrapped__"] = machine.evaluate(original)
            if isinstance(wrapped, Function):
                function.attributes = {"__name__": wrapped.name} | wrapped.attributes
                function.attributes["__wrapped__"] = wrapped


def _only_registers(machine: Machine, name: str) -> bool:
    """Whether an unknown library's decorator is named like one that only lists what it is given."""
    last = name.rpartition(".")[2]
    if last.startswith("register"):
        machine.claims.assume(f"{name} leaves what it decorates as it is.")
    return last.startswith("register")


def _outside_name(machine: Machine, decorator: ast.expr) -> str:
    """The library's name for a decorator, found without evaluating its arguments."""
    callee = decorator.func if isinstance(decorator, ast.Call) else decorator
    value = machine.evaluate(callee) if dotted_parts(callee) else None
    if isinstance(value, Symbol) and value.receiver and machine.is_configured:
        return value.text  # A method of something unknown, such as a registry.
    return next((leaf.name for leaf in leaves(value) if isinstance(leaf, External)), "")


def define_class(machine: Machine, node: ast.ClassDef) -> None:
    cls = Class(node, machine.scope)
    bases = [machine.evaluate(base) for base in node.bases]
    for index, base in enumerate(bases):
        if base == External("builtins.property") and machine.is_configured:
            bases[index] = names.outside_value(machine, PROPERTY)
        elif isinstance(base, Choice):
            machine.effect("base", base)
            cls.unfollowed = "a base that depends on something unknown"
            bases[index] = leaves(base)[0]
    cls.order = linearize(cls, bases)
    for statement in node.body:
        if machine.is_configured and isinstance(statement, ast.AnnAssign) and not statement.value:
            continue
        for name in dict.fromkeys(bound_names([statement])):
            cls.members.setdefault(name, []).append(statement)
        if machine.is_configured and isinstance(statement, ast.Expr | ast.Assign | ast.For):
            for changed in {changed_name(inner) for inner in walk_scope(statement)}:
                if changed in cls.members and statement not in cls.members[changed]:
                    cls.members[changed].append(statement)
    for name in list(cls.members) if machine.is_configured else ():
        if name.startswith("__") and not name.endswith("__"):
            cls.members[cls.private(name)] = cls.members.pop(name)
            cls.written_names[cls.private(name)] = name
    cls.member_names = set(cls.members).union(
        *(base.member_names for base in bases if isinstance(base, Class))
    )
    if machine.is_configured:
        names.store(machine, node.name, _finish_class(machine, cls))
        return
    # Class decorators register or document. One that did more would still show when it is edited.
    cls.is_dataclass = any(
        _outside_name(machine, decorator).endswith(".dataclass")
        for decorator in node.decorator_list
    )
    names.store(machine, node.name, cls)


def _finish_class(machine: Machine, cls: Class) -> Value:
    """Does what Python does once a class's body has run."""
    if cls.scope.function:
        names.settle_members(machine, cls)  # The variables around it may change.
    keywords = {str(item.arg): machine.evaluate(item.value) for item in cls.node.keywords}
    metaclass = keywords.pop("metaclass", None)
    if metaclass not in (None, External("abc.ABCMeta")):
        cls.unfollowed = f"its metaclass {describe(metaclass).text}"
    if isinstance(hook := find_member(machine, cls, "__init_subclass__", after=cls), Function):
        machine.call(Bound(hook, cls), Arguments([], dict(keywords.items())))
    for decorator in reversed(cls.node.decorator_list):
        name = _outside_name(machine, decorator)
        if adapters.is_transparent(name) or _only_registers(machine, name):
            continue
        wrapper = machine.evaluate(decorator)
        machine.node = decorator
        decorated = machine.call(wrapper, Arguments([cls]))
        if isinstance(decorated, Class | Function):
            if not isinstance(decorated, Class):
                return decorated
            cls = decorated
        else:
            cls.unfollowed = f"its decorator {name or describe(wrapper).text}"
    return cls
