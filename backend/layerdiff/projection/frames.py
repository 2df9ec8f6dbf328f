"""Calling a module: a card for a torch layer, a frame for anything that holds more."""

from layerdiff.catalog import Returns
from layerdiff.graph.families import Family
from layerdiff.graph.nodes import Kind
from layerdiff.projection import cards, layers
from layerdiff.projection.binding import Binding, bind
from layerdiff.projection.branches import for_each
from layerdiff.projection.classes import find_forward
from layerdiff.projection.control import Flow, Raised
from layerdiff.projection.failures import note_for
from layerdiff.projection.functions import call_function
from layerdiff.projection.listener import Listener
from layerdiff.projection.machine import Machine
from layerdiff.projection.opaque import unknown_call
from layerdiff.projection.sequences import iterate
from layerdiff.projection.symbols import attribute_of, call_of
from layerdiff.projection.values import (
    MISSING,
    Arguments,
    Bound,
    Cell,
    Function,
    Module,
    Role,
    Tensor,
    Value,
)


def call_module(machine: Machine, module: Module, arguments: Arguments) -> Value:
    if machine.frame is None:
        # A constructor that runs a module does so to learn a shape.
        result = call_of(module, arguments)
        machine.effect("call", result)
        return result
    module.was_called = True
    if module.cls is None and layers.is_leaf(module):
        return inherited_forward(machine, module, arguments)
    is_slice = module.cls is None and module.declaration is None
    with machine.quietly(False):
        if is_slice or module is machine.module:
            return forward(machine, module, arguments)
        return in_frame(machine, module, None, arguments)


def in_frame(machine: Machine, module: Module, method: Bound | None, arguments: Arguments) -> Value:
    """Runs a method, or else what calling the module runs, in a new frame."""
    if module.declaration:
        frame = cards.add_call(machine, module.declaration, Binding())
    else:
        title = module.type.rpartition(".")[2]
        own = Binding(arguments=dict(module.arguments))
        frame = cards.add(machine, Kind.MODULE, module.type, title, Family.COMPOSITE, own)
    if isinstance(machine, Listener):
        machine.entered(frame, module, method, arguments)
    with machine.inside(module, frame):
        if method:
            result = call_function(machine, method, arguments)
        else:
            result = forward(machine, module, arguments)
        if isinstance(machine, Listener):
            machine.returned(frame, result)
    return result


def call_method_of(machine: Machine, method: Bound, arguments: Arguments) -> Value:
    """A method of another module runs in that module's frame, if it draws anything."""
    module, outer = method.receiver, machine.frame
    assert isinstance(module, Module) and outer
    module.was_called = True
    result = in_frame(machine, module, method, arguments)
    if not outer.children[-1].children:
        outer.children.pop()
    return result


def forward(machine: Machine, module: Module, arguments: Arguments) -> Value:
    if isinstance(machine, Listener) and machine.frame and not machine.has_started:
        result = _forward(machine, module, machine.started(module, arguments))
        machine.returned(machine.frame, result)
        return result
    return _forward(machine, module, arguments)


def _forward(machine: Machine, module: Module, arguments: Arguments) -> Value:
    method = module.slots.get("forward", MISSING)
    if method is MISSING and module.cls:
        method = find_forward(machine, module.cls)
        method = Bound(method, module) if isinstance(method, Function) else method
    if method is MISSING:
        return inherited_forward(machine, module, arguments)
    try:
        return machine.call(method, arguments)
    except Raised as raised:
        # Inside a branch this is the check that rules the branch out.
        if machine.is_in_branch:
            raise
        why = f"it raises {raised.error} at line {raised.site.span.line}"
        result = unknown_call(machine, method, arguments, why)
        if machine.is_configured and not isinstance(result, Tensor):
            machine.notes.append(note_for(raised, "this raises"))  # No card is there to say so.
        return result


def inherited_forward(machine: Machine, module: Module, arguments: Arguments) -> Value:
    """What the module's torch class does when it is called."""
    layer = module.layer
    if layer and layers.is_leaf(module) and not module.open:
        return _layer_card(machine, module, arguments)
    if layer and layer.type.endswith("Sequential") and len(arguments.values) == 1:
        return chain(machine, iterate(machine, module), arguments.values[0])
    if layer and layer.type.endswith("Parallel"):
        return machine.call(module.slots["module"], arguments)
    why = module.open or "it defines no forward"
    return unknown_call(machine, attribute_of(module, "forward"), arguments, why)


def chain(machine: Machine, steps: list[Value], value: Value) -> Value:
    running = Cell(machine.heap.tick())
    running.slots["value"] = value
    node = machine.node

    def apply(step: Value) -> Flow:
        machine.node = node
        machine.store(running, "value", machine.call(step, Arguments([running.slots["value"]])))
        return Flow.NEXT

    for_each(machine, steps, apply, ["value"], running)
    return running.slots["value"]


def _layer_card(machine: Machine, module: Module, arguments: Arguments) -> Value:
    layer = module.layer
    assert layer
    binding = bind((layer.forward,), arguments)
    if declaration := module.base if module.cls else module.declaration:
        card = cards.add_call(machine, declaration, binding)
    else:
        binding.arguments = module.layer_arguments | binding.arguments
        title = layer.type.rpartition(".")[2]
        card = cards.add(machine, Kind.OPERATION, layer.type, title, layer.family, binding)
        card.modifier = layer.modifier
    if isinstance(machine, Listener):
        machine.drew(card, module, arguments)
    card.yields_several = layer.returns is Returns.TENSORS
    is_certain = not any(label.role is Role.DEFAULT for label in module.labels)
    if module.options.get("inplace") is True and arguments.positional and is_certain:
        cards.overwrite(machine, arguments.positional[0], Tensor(card))
    return Tensor(card)
