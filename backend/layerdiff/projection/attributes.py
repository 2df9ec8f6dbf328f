"""Reading `value.name`."""

import ast
import math
from functools import lru_cache

from layerdiff import catalog
from layerdiff.projection import (
    cards,
    contexts,
    enums,
    module_methods,
    names,
    registration,
    tensors,
)
from layerdiff.projection.branches import distribute
from layerdiff.projection.choices import is_tensor, leaves, map_leaves, presume
from layerdiff.projection.classes import find_member, has_base
from layerdiff.projection.control import Raised
from layerdiff.projection.machine import Machine
from layerdiff.projection.mappings import look_up
from layerdiff.projection.presence import built_in_names, is_summarised, lacks
from layerdiff.projection.protocols import defines, special
from layerdiff.projection.sequences import part_of
from layerdiff.projection.symbols import attribute_of, describe, named
from layerdiff.projection.values import (
    MISSING,
    Arguments,
    Bound,
    Cell,
    Choice,
    Class,
    Dict,
    Function,
    Instance,
    List,
    Method,
    Module,
    Parameter,
    Partial,
    Registration,
    Super,
    Symbol,
    Value,
    amended,
)
from layerdiff.source.codebase import External, Namespace
from layerdiff.source.syntax import dotted_parts

_CONSTANTS = {
    "math.pi": math.pi,
    "math.e": math.e,
    "math.inf": math.inf,
    "sys.maxsize": 2**63 - 1,
    "numpy.pi": math.pi,
    "numpy.newaxis": None,
    "torch.pi": math.pi,
    "typing.TYPE_CHECKING": False,
}
_TENSOR_FACTS = frozenset(
    {"shape", "dtype", "device", "ndim", "layout", "requires_grad", "is_cuda", "is_nested"}
)


_OF_NUMPY = frozenset(
    {"item", "tolist", "astype", "round", "clip", "sum", "copy", "shape", "dtype"}
)


def get_attribute(machine: Machine, value: Value, name: str) -> Value:
    if type(value) is External:
        if member := _outside_member(value.name, name, machine.is_configured):
            return member
    elif type(value) is Choice:
        value = machine.narrow(value)
        if isinstance(value, Choice) and any(isinstance(leaf, Cell) for leaf in leaves(value)):
            return distribute(machine, value, lambda arm: get_attribute(machine, arm, name))
    if is_tensor(value):
        return _of_tensor(machine, value, name)
    found = find_attribute(machine, value, name)
    if found is not MISSING:
        return machine.narrow(found)
    if isinstance(value, Instance) and (fallback := _fallback(machine, value, name)) is not MISSING:
        return fallback
    if isinstance(value, int | float) and machine.claims.has_numpy_numbers and name in _OF_NUMPY:
        return Method(value, name)
    is_open = isinstance(value, Namespace) or (isinstance(value, Dict) and not value.is_plain)
    if machine.is_building and lacks(value, name) and not is_open:
        if machine.attempts or not is_summarised(value):
            machine.refuse("AttributeError", f"{_kind(value)} has no attribute {name}")
    unknown = attribute_of(value, name)
    if tensors.is_array(value):
        known = tensors.attribute(machine, value, name, unknown)
        is_numpy = (array := tensors.array_of(value)) is not None and array.is_numpy
        is_needed = machine.attempts or (machine.node is machine.callee and not is_numpy)
        if known is MISSING and is_needed and not catalog.has(f"torch.Tensor.{name}"):
            machine.doubt(f"whether a tensor has the attribute {name} is not known")
        return amended(unknown, is_data=True) if known is MISSING else known
    if isinstance(value, Symbol) and isinstance(value.assumed, Instance):
        return amended(unknown, assumed=presume(value.assumed.slots.get(name, MISSING)))
    is_absent = isinstance(value, Instance) and not machine.is_building
    return machine.fail("AttributeError", unknown) if is_absent else unknown


@lru_cache(maxsize=4096)
def _outside_member(owner: str, name: str, is_configured: bool) -> External | None:
    """One that is just another outside name, as in `nn.Linear`. Half of all attributes are."""
    dotted = f"{owner}.{name}"
    if name.startswith("__") or dotted in _CONSTANTS or lacks(External(owner), name):
        return None
    member, summary = names.known_as(dotted, is_configured)
    return None if summary else member


def _kind(value: Value) -> str:
    return value.type.rpartition(".")[2] if isinstance(value, Instance) else describe(value).text


def find_attribute(machine: Machine, value: Value, name: str) -> Value:
    """An attribute as far as it is known. Where it may be unset, the choice has a `MISSING` arm."""
    match value:
        case Instance():
            return _through_hooks(machine, value, name)
        case Class():
            return _of_class(machine, value, name)
        case Super():
            return _of_ancestors(machine, value, name)
        case External() if name == "__name__" and catalog.layer(value.name):
            return value.name.rpartition(".")[2]
        case External("torch.Tensor") if name == "__name__":
            return "Tensor"
        case External("torch.nn") if name == "__dict__" and machine.is_building:
            return machine.call(names.outside_value(machine, _VARIABLES), Arguments([value]))
        case External() if machine.is_building and lacks(value, name):
            return MISSING
        case External():
            dotted = f"{value.name}.{name}"
            if dotted in _CONSTANTS:
                return _CONSTANTS[dotted]
            return names.outside_value(machine, External(dotted))
        case Namespace() if name == "__dict__" and machine.is_configured:
            return machine.call(names.outside_value(machine, _VARIABLES), Arguments([value]))
        case Namespace() if name in ("__name__", "__file__") and machine.is_configured:
            return value.stem.replace("/", ".") if name == "__name__" else value.stem
        case Namespace():
            meanings = machine.codebase.member(value, name)
            return names.value_of(machine, meanings, name) if meanings else MISSING
        case Partial() if name == "func":
            return value.function
        case Partial() if name == "args":
            return tuple(value.arguments.positional)
        case Partial() if name == "keywords":
            keywords = machine.new_dict(value.arguments.keywords.items())
            keywords.is_copy = True
            return keywords
        case Function() | Bound():
            return _of_function(value.function if isinstance(value, Bound) else value, name)
        case slice() if name in ("start", "stop", "step"):
            return {"start": value.start, "stop": value.stop, "step": value.step}[name]
        case _ if machine.is_configured and (own := built_in_names(value)) is not None:
            return Method(value, name) if name in own else MISSING
        case str() | List() | Dict():
            return Method(value, name)
        case Choice() if all(isinstance(leaf, External | Class | None) for leaf in leaves(value)):
            return map_leaves(value, lambda leaf: find_attribute(machine, leaf, name))
    return MISSING


_VARIABLES = External("sys.Variables")
_MODULE_VARIABLES = External("torch.ModuleVariables")


def _of_function(function: Function, name: str) -> Value:
    own = {"__name__": function.name, "__module__": function.scope.file.module_name}
    own["__qualname__"], own["__doc__"] = function.name, ""  # No model is built from its docstring.
    return function.attributes.get(name, own.get(name, MISSING))


def _of_class(machine: Machine, cls: Class, name: str) -> Value:
    match name:
        case "__name__" | "__qualname__":
            return cls.name
        case "__doc__" if machine.is_configured:
            return ""
        case "__module__":
            return cls.scope.file.module_name
        case "apply" if has_base(cls, "autograd.Function", "function.Function"):
            return Method(cls, name)
        case "__dict__" if machine.is_building:
            own = ((key, names.class_member(machine, cls, key)) for key in list(cls.members))
            return machine.new_dict((key, item) for key, item in own if item is not MISSING)
        case "__members__" if enums.is_enumeration(machine, cls):
            keys = enums.member_names(cls)
            return machine.new_dict((key, enums.member(machine, cls, key)) for key in keys)
    if enums.is_enumeration(machine, cls):
        if (member := enums.member(machine, cls, name)) is not MISSING:
            return member
    return _bind(machine, find_member(machine, cls, name), None, cls)


def _of_ancestors(machine: Machine, view: Super, name: str) -> Value:
    match view.receiver:
        case Instance(cls=Class() as cls) as instance:
            member = _bind(machine, find_member(machine, cls, name, view.after), instance, cls)
        case Class() as cls if machine.is_configured:
            member = _bind(machine, find_member(machine, cls, name, view.after), None, cls)
            if name == "__init_subclass__" and isinstance(member, Function):
                return Bound(member, cls)
        case _:
            return MISSING
    return Method(view, name) if member is MISSING else member


def _through_hooks(machine: Machine, instance: Instance, name: str) -> Value:
    if defines(machine, instance, "__getattribute__"):
        # Configs have one, and are read so often that running it each time would take the longest.
        found, version = instance.slots.get(name, MISSING), machine.heap.version
        if machine.passed_through.get((instance, name)) != version:
            stored, found = found, _attempt(machine, instance, "__getattribute__", name)
            if found is stored is not MISSING and not isinstance(instance, Module):
                machine.passed_through[instance, name] = version
    else:
        found = stored_attribute(machine, instance, name)
    if found is MISSING and defines(machine, instance, "__getattr__"):
        return _attempt(machine, instance, "__getattr__", name)
    return found


def _attempt(machine: Machine, instance: Instance, hook: str, name: str) -> Value:
    try:
        # Even in `forward`, these say that an attribute is absent by raising.
        with machine.inside_constructor():
            return special(machine, instance, hook, name)
    except Raised as raised:
        if "AttributeError" not in raised.kinds:
            raise
        return MISSING


def stored_attribute(machine: Machine, instance: Instance, name: str) -> Value:
    """What the instance or its classes hold, without asking `__getattr__` or `__getattribute__`."""
    held = machine.narrow(instance.slots.get(name, MISSING), keep_missing=True)
    if instance.registry and isinstance(held, Dict) and not held.slots:
        machine.coverage.is_dynamic = True
        message = f"{instance.registry} is filled at run time, so what it holds is not known"
        machine.notes.append(machine.note(message))
        return named(f"{instance.registry}.{name}")
    if isinstance(held, Module | Parameter) and _is_shadowed(machine, instance, name):
        return _inherited(machine, instance, name)
    if held is not MISSING and not isinstance(held, Choice):
        return held
    inherited = _inherited(machine, instance, name)
    if inherited is MISSING:
        return held
    return map_leaves(held, lambda leaf: inherited if leaf is MISSING else leaf)


def _is_shadowed(machine: Machine, instance: Instance, name: str) -> bool:
    """Torch keeps what it registers out of `__dict__`, so a class's own member comes first."""
    if not (isinstance(instance, Module) and instance.cls and defines(machine, instance, name)):
        return False
    held, member = instance.slots.get(name), find_member(machine, instance.cls, name)
    is_plain = instance.roles.slots.get(name) is Registration.BYPASSED or (
        isinstance(held, Parameter) and held.is_buffer
    )
    is_value = member is not MISSING and not isinstance(member, Function)
    return machine.is_building and is_value and not is_plain


def _inherited(machine: Machine, instance: Instance, name: str) -> Value:
    if name == "__class__":
        return instance.cls or External(instance.type)
    if name == "__doc__" and machine.is_configured:
        return ""
    if name == "__dict__" and machine.is_configured:
        return variables_of(machine, instance)
    if isinstance(instance, Module) and name in instance.inherited.slots:
        return registration.inherited(instance, name)
    if instance.cls:
        member = find_member(machine, instance.cls, name)
        if member is not MISSING:
            return _bind(machine, member, instance, instance.cls)
    if isinstance(instance, Module):
        return module_methods.builtin_attribute(machine, instance, name)
    if name in (built_in_names(instance.contents) or ()):
        return Method(instance.contents, name)
    return Method(instance, name) if instance.is_record and name in _OF_RECORDS else MISSING


_OF_RECORDS = ("_asdict", "_replace")


def variables_of(machine: Machine, instance: Instance) -> Value:
    """An object's `__dict__`. That of a module also holds torch's tables, so a summary answers."""
    if isinstance(instance, Module):
        if not machine.is_building:
            return MISSING
        return machine.call(names.outside_value(machine, _MODULE_VARIABLES), Arguments([instance]))
    view = Dict(instance.born)
    view.slots = instance.slots
    return view


def _fallback(machine: Machine, instance: Instance, name: str) -> Value:
    """An attribute that was set under a computed name may be the one that is asked for."""
    computed = [key for key in instance.slots if isinstance(key, Symbol)]
    return look_up(machine, instance, name) if computed and not name.startswith("_") else MISSING


def _bind(machine: Machine, member: Value, instance: Instance | None, cls: Class) -> Value:
    match member:
        case Choice():
            return map_leaves(member, lambda leaf: _bind(machine, leaf, instance, cls))
        case Method(Class(), "__init__") if instance:
            return Partial(member, Arguments([instance]))
        case Instance() if defines(machine, member, "__get__"):
            return special(machine, member, "__get__", instance, cls)
        case Symbol() if instance and machine.is_building and contexts.generator_in(member):
            return Partial(member, Arguments([instance]))
        case Function(binding="class"):
            return Bound(member, cls)
        case Function(binding="instance") if instance:
            return Bound(member, instance)
        case Function(binding="property") if instance:
            return machine.call(Bound(member, instance), Arguments())
    return member


def _of_tensor(machine: Machine, value: Value, name: str) -> Value:
    if name in _TENSOR_FACTS:
        fact = attribute_of(value, name)
        if (known := tensors.attribute(machine, value, name, fact)) is not MISSING:
            return known
        owner = (
            dotted_parts(machine.node.value) if isinstance(machine.node, ast.Attribute) else None
        )
        return amended(fact, text=".".join((*owner, name)) if owner else fact.text, not_none=True)
    if name in ("T", "mT", "H", "mH", "real", "imag"):
        if machine.draws:
            return cards.infix(machine, f"Tensor.{name}", Arguments([value]))
        return attribute_of(value, name)
    if machine.node is machine.callee:
        return Method(value, name)
    return part_of(value, f".{name}")
