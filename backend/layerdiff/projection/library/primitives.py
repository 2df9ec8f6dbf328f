"""What summaries are built on, and the parts of Python that only a configured target follows."""

import ast
import json
from collections.abc import Sequence

from layerdiff import catalog
from layerdiff.projection import fields, laziness, names
from layerdiff.projection.adapters.summaries import is_summary
from layerdiff.projection.attributes import variables_of
from layerdiff.projection.definitions import PROPERTY
from layerdiff.projection.library import patterns
from layerdiff.projection.library.numbers import Implementation
from layerdiff.projection.library.reflection import record
from layerdiff.projection.machine import Machine
from layerdiff.projection.operators import on_host
from layerdiff.projection.parameters import default_of
from layerdiff.projection.protocols import defines, special
from layerdiff.projection.sequences import iterate
from layerdiff.projection.symbols import describe, named
from layerdiff.projection.values import (
    ITEMS,
    MISSING,
    Arguments,
    Bound,
    Choice,
    Class,
    Function,
    Instance,
    List,
    Method,
    Sometimes,
    Symbol,
    Value,
    items_of,
)
from layerdiff.source.codebase import External, Namespace
from layerdiff.source.files import SourceFile
from layerdiff.source.syntax import parameters, walk

_EMPTY = External("dataclasses.MISSING")
_EXPRESSION_LENGTH = 200


def _assume(machine: Machine, arguments: Arguments) -> Value:
    (text,) = arguments.positional
    machine.claims.assume(text if isinstance(text, str) else describe(text).text)
    return None


def _unknown(machine: Machine, arguments: Arguments) -> Value:
    (why,) = arguments.positional
    machine.doubt(why if isinstance(why, str) else describe(why).text)
    return named("unknown")


def _is_installed(machine: Machine, arguments: Arguments) -> Value:
    match arguments.positional:
        case [str(name)]:
            is_own = machine.codebase.module(machine.site().file, name) is not None
            return is_own or names.is_installed(machine, name)
    return MISSING


def _module(machine: Machine, arguments: Arguments) -> Value:
    match arguments.positional:
        case [str(name)] if all(part.isidentifier() for part in name.split(".")):
            file = machine.site().file
            if name == file.module_name:
                return _namespace(file)
            return machine.codebase.module(file, name) or External(name)
    return MISSING


def _namespace(file: SourceFile) -> Namespace:
    return Namespace(file.path.removesuffix(".py").removesuffix("/__init__"))


def _globals(machine: Machine, arguments: Arguments) -> Value:
    return machine.attribute(_namespace(machine.site().file), "__dict__")


def _home_of(machine: Machine, arguments: Arguments) -> Value:
    """The module that defines a function with a given decorator, those that run now first."""
    name, decorator = arguments.positional
    if not (isinstance(name, str) and name.isascii()):
        return MISSING
    codebase = machine.codebase
    running = [item.scope.file.path for item in machine.stack if not is_summary(item.scope.file)]
    for path in dict.fromkeys((*reversed(running), *codebase.paths)):
        file = codebase.file(path) if name.encode() in codebase.content(path) else None
        if file and name in file.definitions:
            node = file.definitions[name].bindings[-1]
            decorators = node.decorator_list if isinstance(node, ast.FunctionDef) else []
            if any(ast.unparse(item).rpartition(".")[2] == decorator for item in decorators):
                return _namespace(file)
    return None


def _parameters(machine: Machine, arguments: Arguments) -> Value:
    """The name, kind and default of each parameter, the kinds numbered as `inspect` does."""
    (callee,) = arguments.positional
    if isinstance(callee, External) and (layer := catalog.layer(callee.name)):
        kinds = {"POSITIONAL": 1, "VARIADIC": 2, "KEYWORD": 3, "KEYWORDS": 4}
        return tuple(
            (item.name, kinds[item.kind.name], _EMPTY if item.required else named(item.name))
            for item in layer.signature
        )
    is_bound = isinstance(callee, Class | Bound)
    function = machine.attribute(callee, "__init__") if isinstance(callee, Class) else callee
    function = function.function if isinstance(function, Bound) else function
    while isinstance(function, Function) and "__wrapped__" in function.attributes:
        function = function.attributes["__wrapped__"]
    if isinstance(function, Method) and isinstance(function.receiver, Class):
        generated = fields.fields_of(function.receiver)
        rows = [
            (item.name, 3 if item.is_keyword_only else 1, named(item.name)) for item in generated
        ]
        return (("self", 1, _EMPTY), *rows)[is_bound:]
    if not isinstance(function, Function):
        return MISSING
    node = function.node.args
    groups: tuple[Sequence[ast.arg | None], ...] = (
        node.posonlyargs,
        node.args,
        [node.vararg],
        node.kwonlyargs,
        [node.kwarg],
    )
    listed = [
        (item.arg, kind, default_of(machine, function, item.arg))
        for kind, group in enumerate(groups)
        for item in group
        if item
    ]
    return tuple((*row[:2], _EMPTY if row[2] is MISSING else row[2]) for row in listed[is_bound:])


def _constructor_variables(machine: Machine, arguments: Arguments) -> Value:
    """The parameters of each running constructor of an object, innermost first."""
    (instance,) = arguments.positional
    found = []
    for activation in reversed(machine.stack):
        function = activation.function
        if function and function.name == "__init__" and not is_summary(function.scope.file):
            own, *rest = parameters(function.node.args)
            if activation.scope.find(own.arg) is instance:
                signature, values = function.node.args, machine.new_dict()
                for item in rest:
                    value = activation.scope.find(item.arg)
                    if item is signature.kwarg:
                        machine.call(machine.attribute(values, "update"), Arguments([value]))
                    elif item is not signature.vararg:
                        values.slots[item.arg] = value
                found.append(values)
    return tuple(found)


def _variables(machine: Machine, arguments: Arguments) -> Value:
    match arguments.positional:
        case [Instance() as instance]:
            return variables_of(machine, instance)
        case [Class() | Namespace() as owner]:
            return machine.attribute(owner, "__dict__")
    return MISSING


def _locals(machine: Machine, arguments: Arguments) -> Value:
    scope = machine.scope
    while scope.is_comprehension and scope.parent and not scope.slots:
        scope = scope.parent  # The outermost iterable is evaluated in the function itself.
    variables = machine.new_dict(scope.slots.items())
    if scope.function and scope.parent and scope.parent.owner:
        used = {node.id for node in walk(scope.function.node) if isinstance(node, ast.Name)}
        if used & {"super", "__class__"}:
            variables.slots["__class__"] = scope.parent.owner
    return variables


def _evaluate_text(machine: Machine, arguments: Arguments, is_literal: bool = False) -> Value:
    """`eval` of a known string. The expression is followed like any other, and never run."""
    match arguments.values:
        case [str(text)] if machine.is_building and len(text) <= _EXPRESSION_LENGTH:
            try:
                tree = ast.parse(text.strip(), mode="eval").body
            except (SyntaxError, ValueError):
                return MISSING
            for node in walk(tree):
                ast.copy_location(node, machine.node)
                if is_literal and isinstance(node, ast.Name | ast.Call | ast.BinOp):
                    return MISSING
            machine.coverage.is_dynamic = True
            machine.effect("eval", text)
            return machine.evaluate(tree)
    return MISSING


def _size(machine: Machine, arguments: Arguments) -> Value:
    if not machine.is_building:
        return MISSING
    return machine.call(External("builtins.tuple"), arguments)


def _method(machine: Machine, arguments: Arguments) -> Value:
    match arguments.values:
        case [Function() as function, Instance() as receiver]:
            return Bound(function, receiver)
    return MISSING


def _make_dataclass(machine: Machine, arguments: Arguments) -> Value:
    match arguments.positional, arguments.keywords:
        case [Class() as cls], options:
            if options.get("init", True) is not True:
                cls.unfollowed = "dataclass(init=False)"
            cls.is_dataclass, cls.is_keyword_only = True, options.get("kw_only") is True
            cls.is_frozen = options.get("frozen") is True
            return cls
        case [], _:
            partial = External("functools.partial")
            return machine.call(
                partial, arguments.with_positional(External("dataclasses.dataclass"))
            )
    return MISSING


def _dataclass_of(value: Value) -> Class | None:
    cls = value.cls if isinstance(value, Instance) else value
    order = cls.order if isinstance(cls, Class) else []
    is_one = any(isinstance(base, Class) and base.is_dataclass for base in order)
    return cls if is_one and isinstance(cls, Class) else None


def _is_dataclass(machine: Machine, arguments: Arguments) -> Value:
    match arguments.values:
        case [value] if not isinstance(value, Symbol | Choice):
            return _dataclass_of(value) is not None
    return MISSING


def _fields(machine: Machine, arguments: Arguments) -> Value:
    cls = _dataclass_of(arguments.values[0]) if arguments.values else None
    if cls is None:
        return MISSING
    usual: dict[object, Value] = {"default": _EMPTY, "default_factory": _EMPTY, "init": True}
    listed = []
    for field in fields.fields_of(cls):
        if not field.is_passed_on:
            listed.append(record(machine, fields.FIELD, Arguments([], {"name": field.name})))
            listed[-1].slots.update((usual | fields.options_of(machine, cls, field.name)).items())
            listed[-1].slots.setdefault("type", named("type"))
            listed[-1].slots.setdefault("metadata", machine.new_dict())
    return tuple(listed)


def _iterator(machine: Machine, arguments: Arguments) -> Value:
    match arguments.positional:
        case [List(reads_left=int()) as running]:
            return running
        case [iterable] if not defines(machine, iterable, "__next__"):
            return once(machine, iterable)
    return MISSING


def once(machine: Machine, iterable: Value) -> List:
    listed = machine.new_list(iterate(machine, iterable))
    listed.reads_left = 1
    return listed


def _next(machine: Machine, arguments: Arguments) -> Value:
    match arguments.positional:
        case [List(reads_left=1) as running, *default]:
            items = items_of(running)
            if not items and not default:
                machine.refuse("StopIteration", "the iterator is used up")
            if not items:
                return default[0] if default else MISSING
            if not isinstance(items[0], Sometimes):
                laziness.doubt_effects(machine, running)
                first = next(running.source(), items[0]) if running.source else items[0]
                running.source = None
                machine.store(running, ITEMS, items[1:])
                return first
        case [Instance() as running]:
            return special(machine, running, "__next__")
    machine.doubt("which item comes next is not known")
    return MISSING


def _from_json(machine: Machine, arguments: Arguments) -> Value:
    def adopt(value: object) -> Value:
        if isinstance(value, dict):
            return machine.new_dict((key, adopt(item)) for key, item in value.items())
        return machine.new_list(map(adopt, value)) if isinstance(value, list) else value

    match arguments.positional:
        case [str(text)] if not arguments.keywords:
            return adopt(on_host(json.loads, text))
    return MISSING


def _default_dictionary(machine: Machine, arguments: Arguments) -> Value:
    factory, *rest = arguments.positional or [None]
    table = machine.new_dict()
    table.factory = factory
    machine.call(machine.attribute(table, "update"), arguments.with_positional(*rest))
    return table


FUNCTIONS: dict[str, Implementation] = {
    "evaluator.assume": _assume,
    "evaluator.unknown": _unknown,
    "evaluator.is_installed": _is_installed,
    "evaluator.matches": patterns.matches,
    "evaluator.is_attempted": lambda machine, given: machine.attempts > 0,
    "evaluator.module": _module,
    "evaluator.home_of": _home_of,
    "evaluator.parameters": _parameters,
    "evaluator.constructor_variables": _constructor_variables,
    "evaluator.torch_version": lambda machine, given: catalog.torch_version(),
    "builtins.globals": _globals,
    "builtins.locals": _locals,
    "torch.Size": _size,
    "builtins.eval": _evaluate_text,
    "ast.literal_eval": lambda machine, given: _evaluate_text(machine, given, is_literal=True),
    "types.MethodType": _method,
    "builtins.vars": _variables,
    "builtins.property": lambda machine, given: machine.call(
        names.outside_value(machine, PROPERTY), given
    ),
    "json.loads": _from_json,
    "builtins.iter": _iterator,
    "builtins.next": _next,
    "builtins.object": lambda machine, given: record(machine, "builtins.object", given),
    "collections.defaultdict": _default_dictionary,
    "dataclasses.dataclass": _make_dataclass,
    "dataclasses.is_dataclass": _is_dataclass,
    "dataclasses.fields": _fields,
}
