"""The attributes and methods that torch gives a module."""

from layerdiff.catalog.lookup import attribute_names
from layerdiff.projection import (
    introspection,
    mappings,
    registering,
    sequences,
    tensors,
)
from layerdiff.projection.choices import leaves
from layerdiff.projection.layers import (
    append,
    doubt_renumbering,
    fill,
    hold,
    is_container,
    set_member,
)
from layerdiff.projection.machine import Machine
from layerdiff.projection.protocols import unwrap
from layerdiff.projection.sequences import entry_value, present
from layerdiff.projection.symbols import argument
from layerdiff.projection.values import (
    MISSING,
    Arguments,
    Method,
    Module,
    Parameter,
    Registration,
    Super,
    Symbol,
    Value,
    items_of,
)

_RETURN_SELF = frozenset(
    [
        "to",
        "cuda",
        "cpu",
        "float",
        "half",
        "double",
        "bfloat16",
        "type",
        "train",
        "eval",
        "requires_grad_",
        "apply",
        "to_empty",
    ]
)
_REGISTER = frozenset({"add_module", "register_module", "register_parameter", "register_buffer"})
_OF_CONTAINERS = frozenset(
    ["append", "extend", "insert", "pop", "update", "keys", "values", "items"]
)
_METHODS = _RETURN_SELF | _REGISTER | {"forward", "__call__", "children", "named_children"}
_OF_SOME = _OF_CONTAINERS | {
    "reset_parameters",
    "_reset_parameters",
    "reset_running_stats",
    "flatten_parameters",
}
_TRAINING = Symbol("self.training", "training", not_none=True, is_data=True)


def builtin_attribute(machine: Machine, module: Module, name: str) -> Value:
    """An attribute that torch gives a module."""
    if name == "training":
        return (
            module.is_training
            if machine.is_building and module.is_training is not None
            else _TRAINING
        )
    if machine.is_building and module.layer and name in _OF_SOME and not module.open:
        if name not in attribute_names(module.layer):
            return MISSING
    if name in _METHODS or (name in _OF_CONTAINERS and is_container(module)):
        return Method(module, name)
    if machine.is_building:
        if name in introspection.METHODS or name == "_get_name":
            return Method(module, name)
        if name in ("__setattr__", "__getattr__", "__delattr__"):
            return Method(Super(module.cls, module, is_torchs=True), name)
        if (position := registering.position_of(module, name)) is not None:
            return items_of(module)[position]
        return introspection.table(machine, module, name)
    # A convolution's `bias` argument is a flag, and its sizes become tuples.
    is_kept_as_given = name.endswith(("_features", "_channels", "_dim", "eps", "groups", "_heads"))
    return module.options.get(name, MISSING) if is_kept_as_given else MISSING


def call_method(machine: Machine, module: Module, name: str, arguments: Arguments) -> Value:
    """The result of one of torch's own module methods, or `MISSING` where it is not known."""
    if machine.is_building and name in introspection.METHODS:
        return introspection.call_method(machine, module, name, arguments)
    if name in ("train", "eval", "requires_grad_") and machine.is_building:
        introspection.set_mode(machine, module, name, (*arguments.values, name != "eval")[0])
    if name in ("to", "type", "half", "double", "bfloat16") and machine.is_building:
        introspection.mark_moved(machine, module)
    if name == "_get_name":
        return module.type.rpartition(".")[2]
    if name in _RETURN_SELF:
        machine.escape(*arguments.values)
        machine.effect(name, module, *arguments.values)
        return module
    if name in _REGISTER:
        return _register(machine, module, name, arguments)
    if name in ("children", "named_children"):
        return _children(machine, module, name == "named_children")
    if mappings.is_mapping(module) and name != "update":
        result = mappings.call_method(machine, module, name, arguments)
        if name == "pop" and machine.is_building and arguments.positional:
            set_member(machine, module, mappings.key_for(arguments.positional[0]), MISSING)
        return result
    if not is_container(module) and machine.is_building:
        return MISSING
    if name == "append" and len(arguments.values) == 1 and machine.is_building:
        append(machine, module, arguments.values)
        return module
    if name in ("insert", "pop"):
        doubt_renumbering(machine, module)
    if name in ("extend", "update") and arguments.positional:
        fill(machine, module, arguments.positional[0])
        return module
    hold(tuple(arguments.positional))
    result = sequences.call_method(machine, module, name, arguments)
    return module if result is None else result


def _register(machine: Machine, module: Module, method: str, arguments: Arguments) -> Value:
    keywords = dict(arguments.keywords)
    given = [*arguments.positional]
    given += [keywords.pop(key) for key in ("name", "module", "param", "tensor") if key in keywords]
    if len(given) < 2:
        return MISSING
    name, value, *rest = given
    name = mappings.key_for(unwrap(name))
    persistent = rest[0] if rest else keywords.get("persistent", True)
    if machine.is_building:
        registering.check(machine, module, method, name, value)
    if method == "register_buffer" and value is not None:
        listed = {
            "data": argument(value, arguments),
            "persistent": argument(persistent, arguments, is_default=persistent is True),
        }
        array = tensors.array_of(value)
        value = Parameter(registering.BUFFER, listed, machine.site(), True, array=array, data=value)
    if method == "register_buffer" and machine.is_building:
        machine.store(module.roles, name, registering.buffer_role(machine, persistent))
    is_child = method.endswith("_module")
    if value is None and method != "register_buffer" and machine.is_building:
        machine.store(
            module.roles, name, Registration.CHILD if is_child else Registration.PARAMETER
        )
    set_member(machine, module, name, value, is_child and is_container(module))
    return None


def _children(machine: Machine, module: Module, with_names: bool) -> Value:
    if is_container(module) and not with_names:
        return machine.new_list(entry_value(module, entry) for entry in items_of(module))
    if is_container(module) or module.open:
        return MISSING
    return machine.new_list(
        present(name, value, (name, value) if with_names else value)
        for name, value in module.slots.items()
        if any(isinstance(leaf, Module) for leaf in leaves(value))
    )
