"""Whether an attribute that was not found is certainly absent."""

from layerdiff import catalog
from layerdiff.catalog.members import attribute_names
from layerdiff.projection.adapters.summaries import is_summary
from layerdiff.projection.classes import has_base, mixins, torch_base, unseen_bases
from layerdiff.projection.protocols import unwrap
from layerdiff.projection.values import (
    SCALARS,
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
    Value,
)
from layerdiff.source.codebase import External, Namespace

_NAMES = {kind: frozenset(dir(kind)) for kind in (*SCALARS, list, set, slice, object)}
_NAMES[dict] = frozenset({*dir(dict), "move_to_end"})
_NAMES[tuple] = frozenset({*dir(tuple), "numel"})  # A shape is a tuple here.
_NAMES[Range] = frozenset(dir(range))
_BUILT_IN_BASES = ("builtins.", "collections.OrderedDict")


def built_in_names(value: Value) -> frozenset[str] | None:
    """The attributes of a value of one of Python's own types."""
    if isinstance(value, List):
        return _NAMES[set if value.is_set else list]
    return _NAMES.get(dict if isinstance(value, Dict) else type(value))


def lacks(value: Value, name: str) -> bool:
    if (names := built_in_names(value)) is not None:
        return name not in names
    if name in _NAMES[object] or name in ("__dict__", "__module__", "__annotations__"):
        return False
    match value:
        case Instance():
            return _instance_lacks(value, name)
        case Class() if has_base(value, "NamedTuple") and name.startswith("_"):
            return False
        case Class():
            return not name.startswith("__") and _class_lacks(value, name)
        case Function() | Bound() | Partial():
            if isinstance(value, Partial) and isinstance(value.function, External):
                if value.function.name.startswith(("contextlib.", "collections.namedtuple")):
                    return False  # It stands for a context manager or a class.
            return not name.startswith("__") or isinstance(value, Partial)
        case External(dotted) if layer := catalog.layer(dotted):
            return not name.startswith("__") and name not in attribute_names(layer)
        case External(dotted):
            return catalog.has(f"{dotted}.{name}") is False and not name.startswith("__")
    return isinstance(value, Namespace) and not name.startswith("__")


def _instance_lacks(instance: Instance, name: str) -> bool:
    if any(isinstance(key, Symbol) for key in instance.slots):
        return False
    if isinstance(instance, Module):
        if instance.open or not instance.layer or name in attribute_names(instance.layer):
            return False
    if instance.is_record and (name in _NAMES[tuple] or name.startswith("_")):
        return False
    if name in (built_in_names(unwrap(instance)) or ()):
        return False
    return instance.cls is None or _class_lacks(instance.cls, name)


def _class_lacks(cls: Class, name: str) -> bool:
    layer = torch_base(cls)
    unseen = [
        base
        for base in unseen_bases(cls)
        if not (isinstance(base, External) and base.name.startswith(_BUILT_IN_BASES))
    ]
    is_changed = any(isinstance(base, Class) and base.unfollowed for base in cls.order)
    return not (unseen or is_changed or mixins(cls) or (layer and name in attribute_names(layer)))


def is_summarised(value: Value) -> bool:
    """Whether a summary stands for one of its classes. The real one has more attributes."""
    cls = value.cls if isinstance(value, Instance) else value
    return isinstance(cls, Class) and any(
        isinstance(base, Class) and is_summary(base.scope.file) for base in cls.order
    )
