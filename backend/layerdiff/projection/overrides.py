"""Methods that torch's own code calls, and that a subclass in the repository may replace."""

from layerdiff.catalog.lookup import attribute_names
from layerdiff.projection.classes import find_member
from layerdiff.projection.machine import Machine
from layerdiff.projection.protocols import defines, special
from layerdiff.projection.values import MISSING, Module

_RESETS = ("reset_parameters", "_reset_parameters")


def doubt_replaced(machine: Machine, module: Module, *methods: str) -> None:
    """For where the evaluator does what torch's own versions of some methods do."""
    for name in methods:
        if module.cls and defines(machine, module, name):
            if find_member(machine, module.cls, name) is not MISSING:
                machine.doubt(f"torch calls {module.cls.name}.{name} here, which is not followed")


def finish_layer(machine: Machine, module: Module) -> None:
    """Runs the subclass's code that a layer's constructor ends with."""
    assert module.layer
    doubt_replaced(machine, module, "__setattr__", "register_parameter", "register_buffer")
    # Given a weight, an embedding keeps it as it is.
    if module.options.get("_weight") is None:
        for name in _RESETS:
            if defines(machine, module, name) and name in attribute_names(module.layer):
                special(machine, module, name)
