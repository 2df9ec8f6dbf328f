"""Calling a class of the repository: a module, a dataclass, or any other object."""

import ast

from layerdiff.projection import enums, fields, layers
from layerdiff.projection.binding import by_position, has_unpacking
from layerdiff.projection.classes import (
    find_member,
    has_base,
    is_torchs_own,
    mixins,
    torch_base,
    unseen_bases,
)
from layerdiff.projection.control import Unexpandable
from layerdiff.projection.functions import expand, new_activation
from layerdiff.projection.machine import Machine
from layerdiff.projection.opaque import unknown_call
from layerdiff.projection.symbols import call_of, describe, named
from layerdiff.projection.trace import Argument
from layerdiff.projection.values import (
    MISSING,
    Arguments,
    Class,
    Dict,
    Function,
    Instance,
    List,
    Method,
    Module,
    Value,
    is_definite,
)
from layerdiff.source.codebase import External
from layerdiff.source.syntax import defaults

_BUILT_IN = tuple(
    map(External, ("collections.OrderedDict", "builtins.dict", "builtins.list", "builtins.str"))
)


_COMPARE_NOTHING = (External("builtins.object"), External("abc.ABC"))


def instantiate(machine: Machine, cls: Class, arguments: Arguments) -> Value:
    if has_base(cls, "Enum") and len(arguments.positional) == 1:
        if machine.is_configured:
            member = enums.by_value(machine, cls, arguments.positional[0])
            return call_of(cls, arguments) if member is MISSING else member
        return arguments.positional[0]  # Members stand for their values.
    if has_base(cls, "Error", "Exception", "Warning") and machine.is_configured:
        return call_of(cls, arguments)
    _doubt_unfollowed(machine, cls)
    if machine.is_building and (abstract := _abstract_method(cls)):
        machine.refuse("TypeError", f"{cls.name} does not define the abstract method {abstract}")
    maker = find_member(machine, cls, "__new__") if machine.is_building else MISSING
    if maker is MISSING:
        made: Value = blank(machine, cls)
    else:
        made = machine.call(maker, arguments.with_positional(cls, *arguments.positional))
    if not (isinstance(made, Instance) and made.cls and cls in made.cls.order):
        return made
    try:
        if isinstance(made, Module):
            return construct(machine, made, arguments)
        return _plain(machine, made, arguments)
    except Unexpandable as stop:
        if stop.activation:
            raise
        return unknown_call(machine, cls, arguments, stop.why)


def _abstract_method(cls: Class) -> str | None:
    own = [base for base in cls.order if isinstance(base, Class)]
    keywords = (ast.unparse(item.value) for base in own for item in base.node.keywords)
    if External("abc.ABC") not in cls.order and not any("ABCMeta" in item for item in keywords):
        return None
    found = {name: written for base in reversed(own) for name, written in base.members.items()}
    for name, written in found.items():
        match written[-1:]:
            case [ast.FunctionDef(decorator_list=[*_, last])]:
                # An outside base may define it first.
                is_open = unseen_bases(cls) or any(is_torchs_own(base, name) for base in cls.order)
                if ast.unparse(last).endswith("abstractmethod") and not is_open:
                    return name
    return None


def blank(machine: Machine, cls: Class) -> Instance:
    """What `object.__new__` gives."""
    if _is_module(machine, cls):
        return layers.new_module(machine, cls, cls.type, torch_base(cls))
    made = Instance(machine.heap.tick(), cls, cls.type)
    made.is_unique = (
        machine.is_building
        and "__eq__" not in cls.member_names
        and all(
            not base.is_dataclass if isinstance(base, Class) else base in _COMPARE_NOTHING
            for base in cls.order
        )
    )
    return made


def _is_module(machine: Machine, cls: Class) -> bool:
    return torch_base(cls) is not None or (
        bool(unseen_bases(cls)) and find_member(machine, cls, "forward") is not MISSING
    )


def construct(machine: Machine, module: Module, arguments: Arguments) -> Module:
    assert module.cls
    if unseen := unseen_bases(module.cls):
        module.open = f"its base {describe(unseen[0]).text} comes from outside the repository"
    initializer = find_member(machine, module.cls, "__init__")
    module.arguments = _named_arguments(machine, initializer, arguments)
    with machine.inside(module, machine.frame), machine.quietly():
        if isinstance(initializer, Function):
            expand(machine, new_activation(machine, initializer, module, arguments))
            if layers.is_uninitialized(module) and isinstance(initializer.node, ast.stmt):
                machine.coverage.effects.setdefault(initializer.node, []).append(named("broken"))
        elif isinstance(initializer, Method):
            machine.call(initializer, arguments.with_positional(module, *arguments.positional))
        elif initializer is MISSING:
            initialize_outside(machine, module, arguments)
            module.arguments = module.layer_arguments or module.arguments
        else:
            module.open = "its constructor is wrapped by code that cannot be followed"
            unknown_call(machine, initializer, arguments)
    return module


def initialize_outside(machine: Machine, instance: Instance, arguments: Arguments) -> None:
    """Runs the constructor of a base from outside the repository."""
    cls = instance.cls
    if isinstance(instance, Module) and instance.layer and not (cls and unseen_bases(cls)):
        if cls and has_base(cls, "PreTrainedModel") and arguments.positional:
            machine.store(instance, "config", arguments.positional[0])
            instance.layer_site = machine.site()
            machine.effect("PreTrainedModel", *arguments.values)
        else:
            layers.initialize(machine, instance, arguments)
    elif isinstance(instance.contents, Dict | List):
        adding = "update" if isinstance(instance.contents, Dict) else "extend"
        if arguments.values:
            machine.call(Method(instance.contents, adding), arguments)
    elif arguments.values and instance.contents is MISSING:
        machine.doubt("a base's constructor gets arguments, and is not known")
        machine.escape(*arguments.values)
        machine.effect("base", call_of(named("super"), arguments))


def _named_arguments(machine: Machine, initializer: Value, given: Arguments) -> dict[str, Argument]:
    """What a call passes, by parameter name. What it leaves out has the default's own text."""
    if not isinstance(initializer, Function) or not is_definite(given.positional):
        return by_position(given).arguments
    signature = initializer.node.args
    names = [parameter.arg for parameter in (*signature.posonlyargs, *signature.args)][1:]
    renamed = Arguments(given.positional[len(names) :], {}, given.sources)
    renamed.keywords = {**dict(zip(names, given.positional, strict=False)), **given.keywords}
    listed = by_position(renamed).arguments
    for name, node in defaults(signature).items():
        if isinstance(node, ast.Constant) and not has_unpacking(given):
            usual = Argument(describe(node.value), is_default=True)
            if name not in listed or listed[name].value == usual.value:
                listed[name] = usual
    return listed


def _plain(machine: Machine, instance: Instance, arguments: Arguments) -> Value:
    cls = instance.cls
    assert cls
    initializer = find_member(machine, cls, "__init__")
    instance.is_record = has_base(cls, "NamedTuple", "ModelOutput")
    unseen = [
        base for base in unseen_bases(cls) if not (machine.is_configured and _is_followed(base))
    ]
    if machine.is_configured and (base := _built_in_base(cls)):
        is_changeable = base.name.lower().endswith(("dict", "list", "set"))
        instance.contents = machine.call(base, Arguments() if is_changeable else arguments)
    if instance.is_record and not (isinstance(initializer, Function) and not unseen):
        fields.initialize(machine, instance, cls, arguments)
    elif isinstance(initializer, Function) and not unseen:
        expand(machine, new_activation(machine, initializer, instance, arguments))
    elif isinstance(initializer, Method):
        machine.call(initializer, arguments.with_positional(instance, *arguments.positional))
    elif instance.contents is not MISSING and initializer is MISSING and not unseen:
        initialize_outside(machine, instance, arguments)
    elif unseen or initializer is not MISSING or arguments.values:
        raise Unexpandable("its base comes from outside the repository")
    return instance


def _is_followed(base: Value) -> bool:
    """The abstract containers have no constructor. What they add stays unknown."""
    is_abstract = isinstance(base, External) and base.name.startswith("collections.abc.")
    return is_abstract or base in _BUILT_IN


def _built_in_base(cls: Class) -> External | None:
    return next((base for base in _BUILT_IN if base in cls.order), None)


def _doubt_unfollowed(machine: Machine, cls: Class) -> None:
    for base in cls.order:
        if isinstance(base, Class) and base.unfollowed:
            machine.doubt(f"{base.name} may be changed by {base.unfollowed}")
    outside = [
        *mixins(cls),
        *(unseen_bases(cls) if _is_module(machine, cls) or cls.is_dataclass else ()),
    ]
    for base in outside:
        machine.doubt(f"{cls.name} has the base {describe(base).text}, whose code is not known")
