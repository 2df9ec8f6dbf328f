"""Method resolution, and what the bases of a class say about it."""

from layerdiff import catalog
from layerdiff.catalog.lookup import attribute_names
from layerdiff.projection.machine import Machine
from layerdiff.projection.names import class_member
from layerdiff.projection.values import MISSING, Bound, Class, Function, Instance, Method, Value
from layerdiff.source.codebase import External
from layerdiff.source.discovery import is_outside_base

MODULE = "torch.nn.modules.module.Module"
_HARMLESS = ("builtins.object", "abc.", "typing.", "typing_extensions.", "enum.")


def linearize(cls: Class, bases: list[Value]) -> list[Value]:
    """Python's method resolution order. Where the bases allow none, left to right."""
    chains = [list(_order_of(base)) for base in bases] + [list(bases)]
    order: list[Value] = [cls]
    while chains := [chain for chain in chains if chain]:
        free = (chain[0] for chain in chains if not any(chain[0] in other[1:] for other in chains))
        order.append(next(free, chains[0][0]))
        chains = [[item for item in chain if item != order[-1]] for chain in chains]
    return order


def _order_of(base: Value) -> list[Value]:
    if isinstance(base, Class):
        return base.order
    if isinstance(base, External):
        if layer := catalog.layer(base.name):
            return [base, *map(External, layer.bases)]
        if is_outside_base(base.name):
            return [base, External(MODULE)]
    return [base]


def torch_base(cls: Class) -> catalog.Layer | None:
    layers = (catalog.layer(base.name) for base in cls.order if isinstance(base, External))
    return next(filter(None, layers), None)


def unseen_bases(cls: Class) -> list[Value]:
    """The bases whose members are not known."""
    return [base for base in cls.order if not isinstance(base, Class) and not _is_understood(base)]


def _is_understood(base: Value) -> bool:
    return isinstance(base, External) and (
        base.name.startswith(_HARMLESS)
        or base.name.endswith("Mixin")
        or is_outside_base(base.name)
        or catalog.layer(base.name) is not None
    )


def mixins(cls: Class) -> list[External]:
    """Outside bases that are taken to add no layers only because of what they are called."""
    return [
        base
        for base in cls.order
        if isinstance(base, External) and base.name.endswith("Mixin")
        if not is_outside_base(base.name)
    ]


def has_base(cls: Class, *endings: str) -> bool:
    return any(isinstance(base, External) and base.name.endswith(endings) for base in cls.order)


def find_member(machine: Machine, cls: Class, name: str, after: Class | None = None) -> Value:
    """A member that the repository defines, unless a torch layer's own comes first."""
    start = cls.order.index(after) + 1 if after in cls.order else 0
    for base in cls.order[start:]:
        if isinstance(base, Class):
            if name in base.members and (value := class_member(machine, base, name)) is not MISSING:
                return value
            if name == "__init__" and base.is_dataclass:
                return Method(base, name)
        elif name in ("__init__", "forward") and isinstance(base, External):
            is_last = base.name != MODULE or (name == "__init__" and machine.is_configured)
            if is_last and catalog.layer(base.name):
                break
        elif machine.is_building and is_torchs_own(base, name):
            break
    return MISSING


def is_torchs_own(base: Value, name: str) -> bool:
    """Whether a torch class defines a name itself, and so hides that of the bases after it."""
    layer = catalog.layer(base.name) if isinstance(base, External) else None
    if layer is None or name.startswith("__") or name not in attribute_names(layer):
        return False
    root = catalog.layer(MODULE)
    return layer.type == MODULE or (root is not None and name not in attribute_names(root))


def find_forward(machine: Machine, cls: Class) -> Value:
    """The method that calling a module runs. Beside a `forward`, `__call__` is only plumbing."""
    method = find_member(machine, cls, "forward")
    layer = torch_base(cls)
    is_bare = layer is not None and layer.type == MODULE
    return find_member(machine, cls, "__call__") if method is MISSING and is_bare else method


def own_method(machine: Machine, value: Value, name: str) -> Bound | None:
    """A method such as `__call__`, where a class of the repository defines it."""
    if isinstance(value, Instance) and value.cls:
        if isinstance(function := find_member(machine, value.cls, name), Function):
            return Bound(function, value)
    return None
