"""What torch registers on the modules of a configured model: children, parameters and buffers."""

from collections.abc import Hashable, Iterator
from enum import Enum, auto

import msgspec

from layerdiff.graph.records import Note
from layerdiff.projection import tensors
from layerdiff.projection.choices import leaves
from layerdiff.projection.machine import Machine
from layerdiff.projection.provenance import stranger_in
from layerdiff.projection.symbols import attribute_of, describe
from layerdiff.projection.trace import Site
from layerdiff.projection.values import (
    ITEMS,
    MISSING,
    SCALARS,
    Choice,
    Module,
    Named,
    Parameter,
    Registration,
    Sometimes,
    Symbol,
    Value,
    amended,
    items_of,
)

_TAKE_MODULES = ("torch.nn.modules.transformer.", "torch.nn.modules.loss.")
"""Torch's layers whose options may be modules."""
_SETTINGS = frozenset(SCALARS)


class Holding(Enum):
    CHILD = auto()
    PARAMETER = auto()
    BUFFER = auto()
    TRANSIENT = auto()
    VACANT = auto()
    """A child that is None."""


_PLACES = (Holding.CHILD, Holding.VACANT)


class Registered(msgspec.Struct, frozen=True):
    name: str
    holding: Holding
    value: Value


def inherited(module: Module, name: str) -> Value:
    """A member that torch's own code made. A weight has no card, so it is read as a symbol."""
    value = module.inherited.slots[name]
    if isinstance(value, Parameter):
        return amended(attribute_of(module, name), weight=value, not_none=True)
    return value


def registered(machine: Machine, module: Module) -> list[Registered]:
    """Everything that the module has registered. What may be but is not known is doubted."""
    if module.open is not None:
        name = module.type.rpartition(".")[2]
        why = module.open and f"{name} may hold more than is known: {module.open}"
        if why:
            doubt_at(machine, module.site, why)
    entries = dict(_entries(machine, module)) if ITEMS in module.slots else {}
    members: dict[Hashable, Value] = {**module.inherited.slots, **entries, **module.slots}
    members.pop(ITEMS, None)
    machine.step(len(members) // 4)
    roles = module.roles.slots
    return [
        Registered(name, holding, value)
        for name, value in members.items()
        if type(value) not in _SETTINGS or name in roles or name in entries
        if (holding := _holding(machine, module, name, value, name in entries))
        if isinstance(name, str)
    ]


def _entries(machine: Machine, module: Module) -> Iterator[tuple[Hashable, Value]]:
    seen: set[Hashable] = set()
    for index, entry in enumerate(items_of(module)):
        name = entry.name if isinstance(entry, Named) else str(index)
        if isinstance(entry, Sometimes | Choice) or name in seen:
            doubt_at(machine, module.site, "which entries this container gets is not known")
        else:
            seen.add(name)
            yield name, module.slots.get(name, MISSING) if isinstance(entry, Named) else entry


def _holding(
    machine: Machine, module: Module, name: Hashable, value: Value, is_entry: bool
) -> Holding | None:
    role = module.roles.slots.get(name)
    if role is None and type(name) is str:
        if type(value) is Module:
            return Holding.CHILD
        if type(value) is Parameter and not value.is_buffer:
            return Holding.PARAMETER
    if value is None:
        return Holding.VACANT if is_entry or role is Registration.CHILD else None
    if role is Registration.BYPASSED or value is MISSING:
        return None
    if isinstance(name, str) and not isinstance(value, Choice) and not isinstance(role, Choice):
        if isinstance(value, Module):
            return Holding.CHILD
        if role in (Registration.BUFFER, Registration.TRANSIENT):
            return Holding.BUFFER if role is Registration.BUFFER else Holding.TRANSIENT
        if tensors.is_parameter(value):
            return Holding.PARAMETER
    is_option = name not in module.slots and not is_entry
    if is_option and not (module.layer and module.layer.type.startswith(_TAKE_MODULES)):
        return None
    _doubt_member(machine, module, name, value, is_entry or role is not None)
    return None


def _doubt_member(
    machine: Machine, module: Module, name: Hashable, value: Value, is_registered: bool
) -> None:
    site = site_of(module, name)
    title = name if isinstance(name, str) else "a member with a computed name"
    title = f"entry {title}" if title.isdigit() else title
    stranger = stranger_in(value)
    if isinstance(stranger, Symbol) and stranger.origin:
        why = stranger.origin.why or "its code is not in the repository"
        doubt_at(
            machine,
            site,
            f"{title} may hold weights: {stranger.origin.callee.text} is not followed, as {why}",
        )
    elif stranger is not None:
        doubt_at(machine, site, f"{title} may hold weights: {describe(stranger).text} is not known")
    elif is_registered or any(map(_is_registrable, leaves(value))):
        condition = value.condition.text if isinstance(value, Choice) else ""
        reason = f"it depends on {condition}" if condition else "it is not known"
        doubt_at(machine, site, f"what {title} holds is open: {reason}")


def _is_registrable(value: Value) -> bool:
    return isinstance(value, Module) or tensors.is_parameter(value)


def site_of(module: Module, name: Hashable) -> Site:
    assignments = module.assignments.get(name)
    return assignments[-1][1] if assignments else module.layer_site or module.site


def doubt_at(machine: Machine, site: Site, message: str) -> None:
    machine.claims.doubt(Note(site.span.file, site.span.line, message))


def descendants(
    machine: Machine, module: Module, prefix: str = "", is_distinct: bool = True
) -> Iterator[tuple[str, Module]]:
    """The module and all below it with their paths, as `named_modules` gives them."""
    pending: list[tuple[str, Iterator[tuple[str, Module]]]] = [("", iter([(prefix, module)]))]
    seen: set[Module] = set()
    while pending:
        machine.step(2)
        above, rest = pending[-1]
        if (child := next(rest, None)) is None:
            pending.pop()
        elif not (is_distinct and child[1] in seen):
            path, current = joined(above, child[0]), child[1]
            seen.add(current)
            yield path, current
            pending.append((path, children(machine, current)))


def children(machine: Machine, module: Module) -> Iterator[tuple[str, Module]]:
    """Each child as it is when it is asked for, since the reader may replace those to come."""

    def table() -> dict[str, Value]:
        return {
            item.name: item.value for item in registered(machine, module) if item.holding in _PLACES
        }

    version, current = module.version, table()
    names = list(current)
    for name in names:
        if isinstance(child := current[name], Module):
            yield name, child
        if module.version != version:
            version, current = module.version, table()
            if list(current) != names:
                machine.doubt("a module gets or loses a child while its children are gone through")
                return


def joined(path: str, name: str) -> str:
    return f"{path}.{name}" if path else name
