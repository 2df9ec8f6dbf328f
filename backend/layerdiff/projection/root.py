"""Evaluates a target from its constructor to the value that `forward` returns."""

import ast
import copy
import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace

from layerdiff.errors import UnknownTarget
from layerdiff.graph.families import Family
from layerdiff.graph.nodes import Kind
from layerdiff.graph.records import Note
from layerdiff.projection import cards, frames, layers, limits, names
from layerdiff.projection.binding import Binding
from layerdiff.projection.choices import is_tensor, leaves, presume
from layerdiff.projection.classes import find_forward, find_member, own_method, torch_base
from layerdiff.projection.completion import complete
from layerdiff.projection.control import Raised, Unexpandable
from layerdiff.projection.declarations import declare_root
from layerdiff.projection.evaluator import Evaluator
from layerdiff.projection.failures import failure_of, note_for
from layerdiff.projection.instances import construct
from layerdiff.projection.machine import Machine
from layerdiff.projection.parameters import default_of
from layerdiff.projection.patching import enclosing_packages
from layerdiff.projection.sequences import unknown_items
from layerdiff.projection.symbols import describe, named
from layerdiff.projection.targets import Target
from layerdiff.projection.trace import Argument, Card, Reading, Trace
from layerdiff.projection.values import (
    MISSING,
    Arguments,
    Class,
    Function,
    Module,
    Scope,
    Spread,
    Symbol,
    Tensor,
    Value,
    amended,
)
from layerdiff.projection.weights import Inventory
from layerdiff.source.codebase import Codebase
from layerdiff.source.files import Definition
from layerdiff.source.runtime import on_wide_stack
from layerdiff.source.syntax import defaults, walk, walk_scope

_PLAIN_TYPES = frozenset(
    [
        "bool",
        "int",
        "float",
        "str",
        "None",
        "Optional",
        "Union",
        "List",
        "list",
        "Tuple",
        "tuple",
        "Sequence",
        "Literal",
        "typing",
    ]
)


def trace_target(
    codebase: Codebase,
    target: Target,
    reading: Reading | None = None,
    *,
    forward: bool = True,
    evaluator: Callable[[Codebase, Definition, bool, Reading], Evaluator] = Evaluator,
) -> Trace:
    """Without `forward` the model is only built, which is all that its weights need."""
    definition = target.definition(codebase)
    machine = evaluator(codebase, definition, target.is_configured, reading or Reading())
    return on_wide_stack(lambda: _trace(machine, target, definition, forward))


def _trace(machine: Machine, target: Target, definition: Definition, forward: bool) -> Trace:
    entries: list[Function] = []
    if target.is_configured:
        module = _configured(machine, target, definition)
        entries += _constructor_of(machine, module)
    else:
        module, entries = _as_written(machine, definition)
    machine.renew_budget()
    inventory = Inventory(machine)
    if target.is_configured:
        with _within_limits(machine, module):
            inventory.take(module)
    weights = inventory.weights() if target.is_configured else None
    if module.cls:
        machine.stack[0].scope = Scope(0, module.cls.scope.definition)
        machine.node = module.cls.node
        module.site = machine.site()
    declaration = declare_root(machine, module)
    root = Card(
        kind=Kind.MODULE,
        type=declaration.type,
        title=declaration.title,
        family=declaration.family,
        site=declaration.site,
        frame=None,
        declaration=declaration,
    )
    machine.constructed = machine.heap.tick()
    with _within_limits(machine, module), machine.inside(module, root):
        entries += _run_forward(machine, module) if forward else []
    complete(machine, root)
    trace = Trace(str(target), root, declaration, machine.coverage, machine.notes, entries)
    if weights:
        inventory.attach(trace, weights)
    return trace


@contextmanager
def _within_limits(machine: Machine, module: Module | None) -> Iterator[None]:
    """Turns whatever ends evaluation early into a note, and keeps what was seen until then."""
    try:
        yield
    except Raised as raised:
        failure = failure_of(machine, raised)
        machine.claims.failure = machine.claims.failure or failure
        note = failure or note_for(raised, "evaluation stops here, as this raises")
    except limits.LimitReached as limit:
        message = f"evaluation stopped at {limit}"
        note = Note(*limit.place, message) if limit.place else machine.note(message)
    except RecursionError:
        note = machine.note("evaluation stopped, as values are nested too deeply")
    except Unexpandable as stop:
        note = machine.note(f"the model is not expanded: {stop.why}")
    else:
        return
    machine.notes.append(note)
    machine.claims.doubt(note)
    machine.coverage.is_truncated = True
    if module:
        module.open = module.open or ""


def _as_written(machine: Machine, definition: Definition) -> tuple[Module, list[Function]]:
    options: list[Value] = []
    with _within_limits(machine, None):
        options += leaves(names.own_value(machine, definition))
    cls = next((option for option in options if isinstance(option, Class)), None)
    if cls is None:
        module = layers.new_module(machine, None, definition.name, None)
        module.open = "it is replaced by a value that cannot be followed"
        machine.coverage.is_truncated = True
        return module, []
    module = layers.new_module(machine, cls, cls.type, torch_base(cls))
    entries: list[Function] = []
    with _within_limits(machine, module):
        initializer = find_member(machine, cls, "__init__")
        if isinstance(initializer, Function):
            entries.append(initializer)
            arguments = _symbols_for(machine, initializer)
        else:
            arguments = Arguments()
            if layers.is_leaf(module):
                arguments.keywords[Spread(named("arguments"))] = named("arguments")
        construct(machine, module, arguments)
    module.arguments = {}
    return module, entries


def _symbols_for(machine: Machine, function: Function) -> Arguments:
    def symbol(parameter: ast.arg) -> Value:
        default = default_of(machine, function, parameter.arg)
        assumed = MISSING if parameter.arg in machine.reading.unassumed else presume(default)
        return amended(named(parameter.arg), assumed=assumed)

    return _arguments_for(machine, function, symbol)


def _arguments_for(
    machine: Machine, function: Function, value_for: Callable[[ast.arg], Value]
) -> Arguments:
    """A value for each parameter after `self`. One that gets `MISSING` is left to its default."""
    signature = function.node.args
    positional = [value_for(item) for item in (*signature.posonlyargs, *signature.args)[1:]]
    arguments = Arguments([value for value in positional if value is not MISSING])
    if signature.vararg and (rest := value_for(signature.vararg)) is not MISSING:
        arguments.positional += unknown_items(machine, rest)
    for parameter in signature.kwonlyargs:
        if (value := value_for(parameter)) is not MISSING:
            arguments.keywords[parameter.arg] = value
    if signature.kwarg and not machine.is_configured:
        arguments.keywords[Spread(named(signature.kwarg.arg))] = named(signature.kwarg.arg)
    return arguments


def _configured(machine: Machine, target: Target, definition: Definition) -> Module:
    file = target.file(machine.codebase)
    anchor = (file.definitions.get(target.name) or definition).bindings[-1]
    call = copy.deepcopy(target.expression)
    for node in walk(call):
        ast.copy_location(node, anchor)  # The call is in no file, so it points at what it calls.
    machine.stack[0].scope = Scope(0, file.definitions.get(target.name) or Definition(file, ""))
    built: Value = None
    with _within_limits(machine, None):
        for imported in (*enclosing_packages(machine.codebase, file), file):
            names.enter_file(machine, imported)
        built = machine.evaluate(call)
    modules = [leaf for leaf in leaves(built) if isinstance(leaf, Module)]
    if modules and len(leaves(built)) > 1:
        machine.notes.append(machine.note("the call can build several models; this is the first"))
        machine.claims.doubt(machine.notes[-1])
        machine.coverage.is_truncated = True
    if modules:
        return modules[0]
    if not (
        machine.coverage.is_truncated or any(isinstance(leaf, Symbol) for leaf in leaves(built))
    ):
        raise UnknownTarget(f"{target} gives {describe(built).text}, not a torch module")
    module = layers.new_module(machine, None, target.name, None)
    why = built.origin.why if isinstance(built, Symbol) and built.origin else ""
    # What cut evaluation short has its own note.
    is_noted = machine.coverage.is_truncated
    module.open = "" if is_noted else why or "what the call builds is not known from source"
    machine.coverage.is_truncated = True
    return module


def _constructor_of(machine: Machine, module: Module) -> list[Function]:
    """A configured model's constructor, with all its defaults evaluated for a review to compare."""
    found: list[Function] = []
    with _within_limits(machine, module):
        if method := own_method(machine, module, "__init__"):
            found.append(method.function)
            for name in defaults(method.function.node.args):
                default_of(machine, method.function, name)
    return found


def _run_forward(machine: Machine, module: Module) -> list[Function]:
    method = find_forward(machine, module.cls) if module.cls else MISSING
    hidden = method.hides if isinstance(method, Symbol) else (method,)
    function = next((item for item in hidden if isinstance(item, Function)), None)
    if function:
        machine.stack[0].scope = Scope(0, function.scope.definition)
        machine.node = function.node
        arguments = _arguments_for(machine, function, lambda item: _input(machine, function, item))
    elif layers.is_leaf(module) or (module.layer and module.layer.type.endswith("Sequential")):
        card = cards.add(machine, Kind.INPUT, "input", "input", Family.INPUT, Binding())
        arguments = Arguments([Tensor(card)])
    else:
        return []
    result = frames.forward(machine, module, arguments)
    binding = Binding()
    binding.add("output", result, Arguments())
    output = cards.add(machine, Kind.OUTPUT, "output", "output", Family.OUTPUT, binding)
    if function and not isinstance(function.node, ast.Lambda):
        inner = (node for statement in function.node.body for node in walk_scope(statement))
        returns = [node for node in inner if isinstance(node, ast.Return)]
        if returns:
            output.site = replace(output.site, node=returns[-1], statement=returns[-1])
            binding.arguments["output"] = _as_returned(binding.arguments["output"], result, returns)
    return [function] if function else []


def _as_returned(argument: Argument, result: Value, returns: list[ast.Return]) -> Argument:
    """A lone tensor is all in the edge. Anything else also has a structure that callers rely on."""
    value = argument.value if is_tensor(result) else describe(result)
    return amended(argument, value=value, source=returns[0].value if len(returns) == 1 else None)


def _input(machine: Machine, function: Function, parameter: ast.arg) -> Value:
    default = defaults(function.node.args).get(parameter.arg)
    if default and machine.is_configured and machine.reading.binds_defaults:
        if not _is_main_input(function, parameter, default):
            return MISSING
    default_of(machine, function, parameter.arg)  # Evaluated so that a review can compare it.
    if _is_option(parameter, default) or parameter.arg in machine.reading.options:
        return named(parameter.arg)
    title = "*" * (parameter is function.node.args.vararg) + parameter.arg
    card = cards.add(machine, Kind.INPUT, "input", title, Family.INPUT, Binding())
    card.site = replace(card.site, node=parameter)
    return Tensor(card)


def _is_main_input(function: Function, parameter: ast.arg, default: ast.expr) -> bool:
    """A `forward` that requires nothing is fed its first parameter, or no data would flow."""
    signature = function.node.args
    listed = [*signature.posonlyargs, *signature.args, *signature.kwonlyargs][1:]
    is_first = not signature.vararg and listed[:1] == [parameter]
    is_none = isinstance(default, ast.Constant) and default.value is None
    requires_nothing = all(item.arg in defaults(signature) for item in listed)
    return is_first and is_none and requires_nothing and not _is_option(parameter, default)


def _is_option(parameter: ast.arg, default: ast.expr | None) -> bool:
    """Whether a parameter of `forward` is a setting rather than a tensor."""
    if default is not None and not (isinstance(default, ast.Constant) and default.value is None):
        return isinstance(default, ast.Constant | ast.UnaryOp | ast.Tuple)
    words = set(re.findall(r"[A-Za-z_]\w*", ast.unparse(parameter.annotation or ast.Name(""))))
    return bool(words & {"bool", "int", "float", "str"}) and words <= _PLAIN_TYPES
