"""Calls of any value, each sent to the part of the evaluator that knows it."""

from layerdiff import catalog
from layerdiff.graph.families import Family
from layerdiff.graph.nodes import Kind
from layerdiff.projection import (
    adapters,
    cards,
    contexts,
    dry_run,
    fields,
    frames,
    mappings,
    module_methods,
    objects,
    sequences,
    strings,
)
from layerdiff.projection.binding import by_position
from layerdiff.projection.branches import as_unknown, distribute
from layerdiff.projection.choices import holds_tensor, is_tensor, leaves, map_leaves, presume
from layerdiff.projection.classes import own_method
from layerdiff.projection.control import Raised
from layerdiff.projection.functions import call_function
from layerdiff.projection.instances import initialize_outside, instantiate
from layerdiff.projection.library import call_external
from layerdiff.projection.machine import Machine
from layerdiff.projection.opaque import unknown_call
from layerdiff.projection.protocols import unwrap
from layerdiff.projection.symbols import attribute_of, call_of, describe, named
from layerdiff.projection.values import (
    MISSING,
    SCALARS,
    Arguments,
    Bound,
    Choice,
    Class,
    Condition,
    Dict,
    Function,
    Instance,
    List,
    Method,
    Module,
    Partial,
    Role,
    Super,
    Symbol,
    Tensor,
    Value,
    amended,
)
from layerdiff.source.codebase import External


def call(machine: Machine, callee: Value, arguments: Arguments) -> Value:
    machine.step()
    node = machine.node
    try:
        if type(callee) is Choice:
            callee = machine.narrow(callee)
        if type(callee) is External:
            return call_external(machine, callee, arguments)
        return _dispatch(machine, callee, arguments)
    finally:
        machine.node = node


def _dispatch(machine: Machine, callee: Value, arguments: Arguments) -> Value:
    if _bypasses_hooks(machine, callee):
        machine.effect("forward")
    match callee:
        case Bound(receiver=Module() as module) if machine.draws and module is not machine.module:
            if holds_tensor(tuple(arguments.values)) and module not in _open_modules(machine):
                return frames.call_method_of(machine, callee, arguments)
            return call_function(machine, callee, arguments)
        case Function() | Bound():
            return call_function(machine, callee, arguments)
        case Partial(contexts.MANAGER):
            machine.doubt("a context manager that is used as a decorator is not followed")
        case Module() if machine.is_building:
            return dry_run.call_module(machine, callee, arguments)
        case Module():
            return frames.call_module(machine, callee, arguments)
        case Class():
            return instantiate(machine, callee, arguments)
        case Method():
            result = _call_method(machine, callee, arguments)
            return _unknown_method(machine, callee, arguments) if result is MISSING else result
        case Partial(function, first):
            merged = Arguments(
                [*first.positional, *arguments.positional],
                first.keywords | arguments.keywords,
                first.sources | arguments.sources,
            )
            return call(machine, function, merged)
        case Choice() | Symbol() if _has_default_class(machine, callee):
            return _call_default(machine, callee, arguments)
        case Choice():
            return distribute(
                machine,
                callee,
                lambda arm: call(machine, arm, arguments),
                lambda arm: _has_default_class(machine, arm),
            )
        case Symbol() if machine.is_building and (function := contexts.generator_in(callee)):
            return Partial(contexts.MANAGER, Arguments([Partial(function, arguments)]))
        case Symbol():
            return _call_symbol(machine, callee, arguments)
        case int() | float() | str() | tuple() | List() | Dict():
            machine.refuse("TypeError", f"{describe(callee).text} cannot be called")
        case None if machine.is_in_branch or machine.is_building:
            raise Raised("TypeError", machine.site(), "None is called")
    if method := own_method(machine, callee, "__call__"):
        return call(machine, method, arguments)
    if is_tensor(callee):
        return unknown_call(machine, Method(callee, "call"), arguments)
    return unknown_call(machine, callee, arguments)


def _bypasses_hooks(machine: Machine, callee: Value) -> bool:
    """Whether it is `module.forward`, which draws like a call of the module but is not one."""
    if type(callee) is Bound:
        name, receiver = callee.function.name, callee.receiver
    elif type(callee) is Method:
        name, receiver = callee.name, callee.receiver
    else:
        return False
    return name == "forward" and isinstance(receiver, Module) and receiver is not machine.module


def _open_modules(machine: Machine) -> list[Value]:
    return [activation.receiver for activation in machine.stack]


def _has_default_class(machine: Machine, callee: Value) -> bool:
    """Whether a class is unknown only because the model's user may pass another."""
    if machine.frame or not any(isinstance(leaf, Symbol) for leaf in leaves(callee)):
        return False
    default = presume(callee)
    if isinstance(default, External):
        return catalog.layer(default.name) is not None
    return isinstance(default, Class | Partial | Function)


def _call_default(machine: Machine, callee: Value, arguments: Arguments) -> Value:
    default = presume(callee)
    # The class itself is compared as the layer's type, so the label leaves it out.
    others = map_leaves(callee, lambda leaf: named("default") if leaf is default else leaf)
    label = Condition("class by default", describe(others), role=Role.DEFAULT)
    made = len(machine.modules)
    result = call(machine, default, arguments)
    if not any(
        leaf in machine.modules[made:] for leaf in leaves(result) if isinstance(leaf, Module)
    ):
        return unknown_call(machine, as_unknown(machine, callee), arguments)
    for leaf in leaves(result):
        if isinstance(leaf, Module):
            leaf.labels.append(label)
    return result


def _call_symbol(machine: Machine, callee: Symbol, arguments: Arguments) -> Value:
    """A tensor that no card made, such as a layer's weight, still has a tensor's methods."""
    if callee.receiver and not callee.declaration:
        receiver, name = callee.receiver
        operator = catalog.operator(f"torch.Tensor.{name}")
        is_module = isinstance(receiver, Module) or describe(receiver).origin is not None
        if operator and not (is_module and holds_tensor(tuple(arguments.values))):
            is_fed = holds_tensor(tuple(arguments.values))
            with machine.quietly(machine.is_quiet or not is_fed):
                given = arguments.with_positional(receiver, *arguments.positional)
                result = cards.operation(machine, operator, given)
            # `backbone.to(device)` is still the backbone.
            if isinstance(result, Symbol) and is_module and isinstance(receiver, Symbol):
                return amended(result, origin=None, hides=receiver.hides)
            return result
    return unknown_call(machine, callee, arguments)


def _call_method(machine: Machine, method: Method, arguments: Arguments) -> Value:
    receiver, name = method.receiver, method.name
    match receiver, arguments.positional:
        case Class() as cls, [Instance() as instance, *rest] if name == "__init__":
            fields.initialize(machine, instance, cls, arguments.with_positional(*rest))
            return None
    if machine.is_configured:
        if (result := objects.call_method(machine, receiver, name, arguments)) is not MISSING:
            return result
    if isinstance(receiver, Super):
        receiver = receiver.receiver
        if name == "__init__" and isinstance(receiver, Instance):
            initialize_outside(machine, receiver, arguments)
            return None
        if name in ("forward", "__call__") and isinstance(receiver, Module) and machine.frame:
            return frames.inherited_forward(machine, receiver, arguments)
        receiver = unwrap(receiver)
    match receiver:
        case Module() if name in ("forward", "__call__") and machine.is_building:
            return dry_run.inherited_forward(machine, receiver, arguments)
        case Module() if name in ("forward", "__call__"):
            return frames.call_module(machine, receiver, arguments)
        case Module():
            return module_methods.call_method(machine, receiver, name, arguments)
        case List():
            return sequences.call_method(machine, receiver, name, arguments)
        case Dict():
            return mappings.call_method(machine, receiver, name, arguments)
        case str():
            result = strings.call_method(receiver, name, arguments)
            return machine.new_list(result) if isinstance(result, list) else result
        case Class() if machine.draws:
            return _autograd_card(machine, receiver, arguments)
    operator = catalog.operator(f"torch.Tensor.{name}") or adapters.method(machine.scope.file, name)
    if operator and is_tensor(receiver):
        given = arguments.with_positional(receiver, *arguments.positional)
        return cards.operation(machine, operator, given)
    return MISSING


def _unknown_method(machine: Machine, method: Method, arguments: Arguments) -> Value:
    if isinstance(method.receiver, SCALARS):
        if machine.attempts or method.name == "index":
            machine.doubt(f"whether {method.name} raises is not known")
        return amended(call_of(method, arguments, not_none=True), is_data=True)
    if is_tensor(method.receiver):
        return unknown_call(machine, method, arguments)
    return unknown_call(machine, attribute_of(method.receiver, method.name), arguments)


def _autograd_card(machine: Machine, function: Class, arguments: Arguments) -> Value:
    """A custom autograd function is one operation, as it is to torch."""
    binding = by_position(arguments)
    card = cards.add(
        machine, Kind.OPERATION, function.type, function.name, Family.COMPOSITE, binding
    )
    card.hides = machine.escape(function)
    return Tensor(card)
