"""Modules that a configured constructor calls, which it does to learn a shape."""

from layerdiff import arrays
from layerdiff.projection import frames, layers, tensors
from layerdiff.projection.classes import find_forward
from layerdiff.projection.machine import Machine
from layerdiff.projection.protocols import defines
from layerdiff.projection.sequences import iterate
from layerdiff.projection.symbols import call_of
from layerdiff.projection.values import MISSING, SCALARS, Arguments, Module, Value


def call_module(machine: Machine, module: Module, arguments: Arguments) -> Value:
    if module.has_call_hooks or defines(machine, module, "__call__"):
        machine.doubt("what runs around this module's forward is not followed")
    if "forward" in module.slots or (
        module.cls and find_forward(machine, module.cls) is not MISSING
    ):
        machine.effect("call", call_of(module, arguments))
        return machine.call(machine.attribute(module, "forward"), arguments)
    return inherited_forward(machine, module, arguments)


def inherited_forward(machine: Machine, module: Module, arguments: Arguments) -> Value:
    symbol = call_of(module, arguments)
    machine.effect("call", symbol)
    layer, given = module.layer, arguments.values
    if layer and layer.type.endswith("Sequential") and len(given) == 1:
        return frames.chain(machine, iterate(machine, module), given[0])
    if not (layer and layers.is_leaf(module)):
        machine.doubt("a module whose forward is not known is called")
    elif not given:
        machine.refuse("TypeError", "a layer is called without an input")
    elif layer.type.endswith(".Identity"):
        return given[0]
    elif "weight" in module.slots:
        pass  # Its options no longer say what size it gives.
    elif len(given) == 1 and (array := tensors.array_of(given[0])):
        members = (module.inherited.slots | module.slots).items()
        plain = {str(key): item for key, item in members if isinstance(item, (*SCALARS, tuple))}
        plain["training"] = module.is_training is not False
        return tensors.from_host(machine, arrays.layer_output(layer.type, plain, array), symbol)
    return tensors.data(symbol)
