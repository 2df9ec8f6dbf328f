"""`isinstance`, `issubclass`, `callable` and `type`."""

from collections.abc import Callable

from layerdiff import catalog
from layerdiff.graph.nodes import Kind
from layerdiff.projection import tensors
from layerdiff.projection.classes import has_base, unseen_bases
from layerdiff.projection.comparisons import decide
from layerdiff.projection.library.numbers import Implementation
from layerdiff.projection.machine import Machine
from layerdiff.projection.symbols import combine
from layerdiff.projection.truth import Truth, any_of
from layerdiff.projection.values import (
    ITEMS,
    MISSING,
    SCALARS,
    Arguments,
    Bound,
    Class,
    Dict,
    Function,
    Instance,
    List,
    Module,
    Partial,
    Range,
    Symbol,
    Tensor,
    Value,
)
from layerdiff.source.codebase import External

_COLLECTION = {"Iterable", "Sized", "Collection", "Container"}
_SEQUENCE = {"Sequence", "Reversible", *_COLLECTION}
_NUMBER = {"Number", "Complex", "Real", "Hashable"}
_KINDS: dict[type, set[str]] = {
    bool: {"bool", "int", "Integral", "Rational", *_NUMBER},
    int: {"int", "Integral", "Rational", *_NUMBER},
    float: {"float", *_NUMBER},
    str: {"str", "Text", "Hashable", *_SEQUENCE},
    tuple: {"tuple", "Tuple", "Hashable", *_SEQUENCE},
    Range: {"range", "Hashable", *_SEQUENCE},
    List: {"list", "List", "MutableSequence", *_SEQUENCE},
    Dict: {"dict", "Dict", "OrderedDict", "Mapping", "MutableMapping", *_COLLECTION},
    Function: {"FunctionType", "LambdaType", "Callable", "Hashable"},
    Bound: {"MethodType", "Callable", "Hashable"},
    Partial: {"partial", "Callable", "Hashable"},
    Class: {"type", "Type", "Callable", "Hashable"},
    slice: {"slice"},
    type(None): {"NoneType", "Hashable"},
}
"""The last names of the outside types that each kind of value is an instance of."""
_SET = {"set", "frozenset", "Set", "AbstractSet", *_COLLECTION}
_ITERATOR = {"Iterable", "Iterator", "Generator", "GeneratorType"}
_BY_METHOD = {
    "Callable": "__call__",
    "Iterable": "__iter__",
    "Sized": "__len__",
    "Container": "__contains__",
}


def _options(wanted: Value) -> tuple[Value, ...] | None:
    """The classes of a tuple, or of `int | float`."""
    if isinstance(wanted, Symbol) and wanted.form and wanted.form[0] == "{} | {}":
        return tuple(item or External("types.NoneType") for item in wanted.form[1])
    return wanted if isinstance(wanted, tuple) else None


def _is_instance(value: Value, wanted: Value) -> Truth:
    if (options := _options(wanted)) is not None:
        return any_of([_is_instance(value, option) for option in options])
    if isinstance(wanted, Class | External):
        last = wanted.name.rpartition(".")[2] if isinstance(wanted, External) else ""
        if last == "object":
            return True
        match value:
            case Instance() if (known := _of_instance(value, wanted, last)) is not None:
                return known
            case Tensor(card, "out") if card.kind in (Kind.LAYER, Kind.OPERATION):
                if not card.yields_several and last not in _SEQUENCE:
                    return last == "Tensor"
            case Dict(is_plain=True) if last == "OrderedDict":
                return False
            case tuple((int(), *_)) if last == "Size":
                pass  # A shape is a tuple here.
            case _ if (kinds := _kinds_of(value)) is not None:
                return last in kinds
    return combine("isinstance({!s}, {!s})", value, wanted, atomic=True, not_none=True)


def _kinds_of(value: Value) -> set[str] | None:
    if tensors.is_array(value):
        array = tensors.array_of(value)
        own = "ndarray" if array and array.is_numpy else "Tensor"
        return {own, *_COLLECTION, *(["Parameter"] if tensors.is_parameter(value) else [])}
    match value:
        case Class() if has_base(value, "Enum"):
            return {"EnumMeta", "EnumType", *_KINDS[Class], *_COLLECTION}
        case List(is_set=True):
            return _SET
        case List() if value.reads_left is not None:
            return _ITERATOR
        case External(name) if catalog.layer(name):
            return _KINDS[Class]
        case External(name) if name.startswith("torch.nn.") and catalog.operator(name):
            return _KINDS[Function]
    return _KINDS.get(type(value))


def _of_instance(instance: Instance, wanted: Value, last: str) -> bool | None:
    if last in (_kinds_of(() if instance.is_record else instance.contents) or ()):
        return True
    if last == "Hashable" and instance.cls and "__eq__" not in instance.cls.member_names:
        return True
    if isinstance(instance, Module):
        if last == "Callable" or (last in _BY_METHOD and ITEMS in instance.slots):
            return True
    elif instance.cls is None:
        return isinstance(wanted, External) and wanted.name == instance.type
    known = _is_subclass(instance.cls or External(instance.type), wanted)
    if known is False and last in _BY_METHOD:
        return instance.cls is not None and _BY_METHOD[last] in instance.cls.member_names
    return known if isinstance(known, bool) else None


def _is_subclass(cls: Value, wanted: Value) -> Truth:
    if (options := _options(wanted)) is not None:
        return any_of([_is_subclass(cls, option) for option in options])
    if isinstance(wanted, Class | External):
        if isinstance(cls, Class):
            if wanted in cls.order or (wanted == External("enum.Enum") and has_base(cls, "Enum")):
                return True
            unseen = unseen_bases(cls)
            # No class from outside derives from one of the repository, or from a torch layer.
            if all(isinstance(base, External) and _is_standard(base) for base in unseen):
                return False
        if isinstance(cls, External) and (layer := catalog.layer(cls.name)):
            return isinstance(wanted, External) and wanted.name in (layer.type, *layer.bases)
    return combine("issubclass({!s}, {!s})", cls, wanted, atomic=True, not_none=True)


def _is_standard(base: External) -> bool:
    return base.name.startswith(("builtins.", "collections.OrderedDict"))


def _question(ask: Callable[[Value, Value], Truth]) -> Implementation:
    def implementation(machine: Machine, arguments: Arguments) -> Value:
        if len(arguments.positional) != 2:
            return MISSING
        value, wanted = arguments.positional
        return decide(machine, value, lambda leaf: ask(leaf, wanted))

    return implementation


def _callable(machine: Machine, arguments: Arguments) -> Value:
    given = Arguments([*arguments.positional, External("Callable")])
    return _question(_is_instance)(machine, given)


def _type(machine: Machine, arguments: Arguments) -> Value:
    match arguments.positional:
        case [Instance() as instance]:
            return instance.cls or External(instance.type)
        case [value] if isinstance(value, (*SCALARS, tuple)):
            return External(f"builtins.{type(value).__name__.replace('Range', 'range')}")
        case [List(is_set=False, reads_left=None) | Dict() as cell] if machine.is_configured:
            return External("builtins.list" if isinstance(cell, List) else "builtins.dict")
        case [Class() | Function() | Partial() as code] if machine.is_configured:
            names = {Class: "builtins.type", Function: "types.FunctionType"}
            return External(names.get(type(code), "functools.partial"))
    return MISSING


FUNCTIONS: dict[str, Implementation] = {
    "builtins.isinstance": _question(_is_instance),
    "builtins.issubclass": _question(_is_subclass),
    "builtins.callable": _callable,
    "builtins.type": _type,
}
