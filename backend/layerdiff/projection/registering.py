"""The rules by which torch takes, or refuses, what is assigned to a configured model's module."""

from collections.abc import Hashable

from layerdiff import catalog
from layerdiff.catalog.lookup import attribute_names
from layerdiff.projection import tensors
from layerdiff.projection.classes import MODULE, find_member
from layerdiff.projection.machine import Machine
from layerdiff.projection.presence import lacks
from layerdiff.projection.symbols import describe
from layerdiff.projection.trace import Argument
from layerdiff.projection.truth import truth_of
from layerdiff.projection.values import (
    ITEMS,
    MISSING,
    Choice,
    Function,
    Module,
    Named,
    Parameter,
    Registration,
    Sometimes,
    Symbol,
    Value,
    items_of,
)
from layerdiff.source.codebase import External

PARAMETER = "torch.nn.parameter.Parameter"
BUFFER = "torch.nn.parameter.Buffer"
_BUFFERS = (Registration.BUFFER, Registration.TRANSIENT)
_OPTIONAL = ("weight", "bias")


def prepare(machine: Machine, module: Module, name: Hashable, value: Value) -> None:
    """Checks an assignment as `Module.__setattr__` does, and notes what the name now is."""
    old = module.slots.get(name, module.inherited.slots.get(name, MISSING))
    role = module.roles.slots.get(name, MISSING)
    weight = tensors.weight_of(value)
    is_parameter = tensors.is_parameter(value)
    if module.layer_site is None and (is_parameter or isinstance(value, Module)):
        if module.open is None:
            machine.refuse("AttributeError", f"{name} is assigned before super().__init__()")
    new: Value
    if value is MISSING:
        is_absent = old is MISSING and Named(name) not in items_of(module)
        if is_absent and isinstance(name, str) and lacks(module, name):
            machine.refuse("AttributeError", f"there is no attribute {name} to delete")
        machine.store(module.inherited, name, MISSING)
        new = MISSING
    elif is_parameter or isinstance(value, Module):
        if isinstance(value, Module) and tensors.is_parameter(old):
            machine.refuse("TypeError", f"{name} is a parameter, so it cannot become a module")
        if isinstance(value, Module) and not isinstance(old, Module | Choice) and role is MISSING:
            machine.store(module, name, MISSING)  # Children are in the order of registration.
        new = MISSING
    elif weight and weight.registration:
        new = weight.registration
    elif value is None:
        new = Registration.CHILD if isinstance(old, Module) else role
        new = Registration.PARAMETER if tensors.is_parameter(old) else new
    else:
        if old is None and role is MISSING and name not in module.slots and name in _OPTIONAL:
            machine.doubt(f"{name} may be a parameter's place, which takes nothing else")
        if _is_known(value) and role is not Registration.BYPASSED:
            _refuse_replacement(machine, name, old, role, value)
        new = role
    if new is not role:
        machine.store(module.roles, name, new)


def _refuse_replacement(
    machine: Machine, name: Hashable, old: Value, role: Value, value: Value
) -> None:
    if tensors.is_parameter(old) or role is Registration.PARAMETER:
        machine.refuse("TypeError", f"{name} is a parameter, so it takes only a parameter or None")
    if isinstance(old, Module) or role is Registration.CHILD:
        machine.refuse("TypeError", f"{name} is a child, so it takes only a module or None")
    if role in _BUFFERS and not tensors.is_array(value):
        machine.refuse("TypeError", f"{name} is a buffer, so it takes only a tensor or None")


def _is_known(value: Value) -> bool:
    if isinstance(value, Symbol):
        return tensors.is_array(value) and not value.may_be_weight
    if isinstance(value, External):
        return bool(catalog.layer(value.name) or catalog.operator(value.name))
    return not isinstance(value, Choice | Sometimes)


def as_entry(machine: Machine, container: Module, value: Value) -> Value:
    """What a container keeps of a value. It refuses what it cannot hold."""
    if value is None or value is MISSING:
        return value
    if not (machine.is_building and container.layer and _is_known(value)):
        return value
    kind = container.layer.type.rpartition(".")[2]
    if not kind.startswith("Parameter"):
        if not isinstance(value, Module):
            machine.refuse("TypeError", f"{kind} takes modules, not {_kind_of(value)}")
    elif tensors.is_array(value) and not tensors.is_parameter(value):
        listed = {"data": Argument(describe(value))}
        return Parameter(
            PARAMETER, listed, machine.site(), array=tensors.array_of(value), data=value
        )
    return value


def _kind_of(value: Value) -> str:
    if tensors.is_array(value):
        return "a tensor"
    return value.name if isinstance(value, External) else f"a {type(value).__name__.lower()}"


def buffer_role(machine: Machine, persistent: Value) -> Registration:
    truth = truth_of(machine, persistent)
    if not isinstance(truth, bool):
        machine.doubt("whether this buffer is persistent is not known")
    return Registration.TRANSIENT if truth is False else Registration.BUFFER


def check(machine: Machine, module: Module, method: str, name: Value, value: Value) -> None:
    """The checks of `add_module` and the `register_` methods."""
    if module.layer_site is None and module.open is None:
        machine.refuse("AttributeError", f"{method} is called before super().__init__()")
    if value is not None and _is_known(value):
        fits = {"register_buffer": tensors.is_array, "register_parameter": tensors.is_parameter}
        if not fits.get(method, lambda child: isinstance(child, Module))(value):
            machine.refuse("TypeError", f"{method} does not take {_kind_of(value)}")
    if not isinstance(name, str):
        if _is_known(name):
            machine.refuse("TypeError", f"{method} takes a string as the name")
        return
    if not name or "." in name:
        machine.refuse("KeyError", f"{name!r} cannot be the name of a member")
    if _is_taken(machine, module, method, name):
        machine.refuse("KeyError", f"the attribute {name} exists already")


def _is_taken(machine: Machine, module: Module, method: str, name: str) -> bool:
    """Whether the name certainly stands for something other than what `method` registers."""
    old = module.slots.get(name, module.inherited.slots.get(name, MISSING))
    role = module.roles.slots.get(name, MISSING)
    if old is MISSING:
        member = find_member(machine, module.cls, name) if module.cls else MISSING
        if member is not MISSING:
            return not (isinstance(member, Function) and member.binding == "property")
        is_own = module.layer and module.layer.family == "container"
        layer = module.layer if is_own else catalog.layer(MODULE)
        return layer is not None and name in attribute_names(layer)
    if not _is_known(old) or isinstance(role, Choice):
        return False
    if old is None and role is MISSING and name in module.inherited.slots:
        return False
    if method == "register_buffer":
        return role not in _BUFFERS
    if method == "register_parameter":
        return not (tensors.is_parameter(old) or role is Registration.PARAMETER)
    return not (
        isinstance(old, Module) or role is Registration.CHILD or Named(name) in items_of(module)
    )


def position_of(module: Module, name: Hashable) -> int | None:
    """Where the entry is that a name such as `"0"` stands for."""
    if isinstance(name, str) and name.isdecimal() and len(name) < 6 and ITEMS in module.slots:
        items, index = items_of(module), int(name)
        if index < len(items) and not isinstance(items[index], Named | Sometimes):
            return index
    return None
