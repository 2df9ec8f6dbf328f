"""Turns a constructed module into its tree of declarations, and readies it for `forward`."""

import ast
from collections.abc import Hashable, Iterator
from dataclasses import dataclass, replace

from layerdiff.graph.families import Family
from layerdiff.graph.nodes import Kind
from layerdiff.projection import layers
from layerdiff.projection.choices import leaves, map_leaves, parts
from layerdiff.projection.classes import find_member
from layerdiff.projection.machine import Machine
from layerdiff.projection.symbols import attribute_of, describe, is_constant, named
from layerdiff.projection.trace import Argument, Declaration, Site
from layerdiff.projection.values import (
    ITEMS,
    MISSING,
    Choice,
    Class,
    Condition,
    Dict,
    List,
    Module,
    Named,
    Parameter,
    Role,
    Sometimes,
    Symbol,
    Value,
    amended,
    items_of,
)
from layerdiff.source.writes import runs_in_forward

_SHARED = Condition("with shared weights", named("shared"), role=Role.CONTEXT)


@dataclass
class _Place:
    """Where a value is held."""

    owner: Declaration | None
    name: str | None
    step: str
    """The last part of its path."""
    assignments: list[tuple[Value, Site]]
    conditions: tuple[Condition, ...] = ()
    is_ambiguous: bool = False
    is_entry: bool = False


def declare_root(machine: Machine, root: Module) -> Declaration:
    root.is_held = True
    declarer = _Declarer(machine)
    declarer.declare(root, _Place(None, None, "", []))
    # An attribute may name a module that is declared after it, so these wait until all are.
    for declaration, value in declarer.attributes:
        declaration.arguments["value"] = amended(
            declaration.arguments["value"], value=describe(value)
        )
    assert root.declaration
    return root.declaration


class _Declarer:
    def __init__(self, machine: Machine) -> None:
        self.machine = machine
        self.attributes: list[tuple[Declaration, Value]] = []
        self.entered: set[int] = set()

    def hold(self, value: Value, place: _Place) -> Value:
        """Declares what a slot holds, and returns it with unknowns tied to declarations."""
        is_split = place.is_entry or any(map(_is_structure, leaves(value)))
        if not isinstance(value, Choice) or not is_split:
            whole = self.declare(value, place)
            if isinstance(value, Choice):
                return map_leaves(value, lambda leaf: _tied(leaf, place.owner))
            return whole
        held = {
            id(leaf): self.declare(leaf, replace(place, conditions=place.conditions + conditions))
            for leaf, conditions in _alternatives(value)
        }
        return map_leaves(value, lambda leaf: held.get(id(leaf), leaf))

    def declare(self, value: Value, place: _Place) -> Value:
        match value:
            case Module(declaration=None):
                self._module(value, place)
            case Parameter(declaration=None):
                kind = Kind.BUFFER if value.is_buffer else Kind.PARAMETER
                value.declaration = _add(place, value, kind, value.type, value.site)
                value.declaration.arguments = value.arguments
                value.declaration.shape = value.array.shape if value.array else None
            case Symbol(origin=origin) if origin:
                kind = Kind.OPAQUE if place.is_entry else Kind.ATTRIBUTE
                declaration = _add(place, value, kind, origin.callee.text, origin.site)
                declaration.arguments = {**origin.arguments, "callee": Argument(origin.callee)}
                return amended(value, declaration=declaration)
            case tuple() | List() | Dict() if (
                _holds_structure(value) and id(value) not in self.entered
            ):
                self.entered.add(id(value))
                return self._collection(value, place)
            case _:
                kind = (
                    Kind.OPAQUE if place.is_entry and isinstance(value, Symbol) else Kind.ATTRIBUTE
                )
                declaration = _add(place, value, kind, "", None)
                declaration.arguments["value"] = Argument(
                    describe(None), _source(declaration, value)
                )
                self.attributes.append((declaration, value))
                return (
                    amended(value, declaration=declaration) if isinstance(value, Symbol) else value
                )
        return value

    def _module(self, module: Module, place: _Place) -> None:
        is_layer = module.cls is None and layers.is_leaf(module)
        declaration = _add(
            place, module, Kind.LAYER if is_layer else Kind.MODULE, module.type, module.site
        )
        declaration.module, module.declaration, module.is_held = module, declaration, True
        declaration.arguments = module.arguments
        declaration.conditions += tuple(module.labels)
        declaration.family = Family.COMPOSITE
        if module.layer and module.cls is None:
            declaration.family, declaration.modifier = module.layer.family, module.layer.modifier
        elif module.layer and layers.is_leaf(module):
            base = _Place(declaration, "super()", "", [])
            module.base = _add(base, None, Kind.OPERATION, module.layer.type, module.layer_site)
            module.base.title = module.layer.type.rpartition(".")[2]
            module.base.family, module.base.arguments = module.layer.family, module.layer_arguments
        entries = {
            leaf.name
            for entry in items_of(module)
            for leaf in leaves(entry.value if isinstance(entry, Sometimes) else entry)
            if isinstance(leaf, Named)
        }
        for name, value in list(module.slots.items()):
            if name is ITEMS:
                module.slots[name] = self._entries(items_of(module), declaration, is_entry=True)
            else:
                place = _named(declaration, name, module.assignments.get(name, []))
                place.is_ambiguous, place.is_entry = name in module.reassigned, name in entries
                module.slots[name] = self.hold(value, place)
        self._forget_changing_attributes(module)

    def _collection(self, value: tuple[Value, ...] | List | Dict, place: _Place) -> Value:
        """Modules in a plain list are not registered, but they are called all the same."""
        type_name = f"builtins.{type(value).__name__.lower()}"
        declaration = _add(place, value, Kind.MODULE, type_name, None)
        declaration.family = Family.CONTAINER
        if isinstance(value, tuple):
            return self._entries(value, declaration, is_entry=False)
        for key, item in list(value.slots.items()):
            if key is ITEMS:
                value.slots[key] = self._entries(items_of(value), declaration, is_entry=False)
            else:
                value.slots[key] = self.hold(item, _named(declaration, key, []))
        return value

    def _entries(
        self, items: tuple[Value, ...], owner: Declaration, is_entry: bool
    ) -> tuple[Value, ...]:
        held: list[Value] = []
        is_counted = True
        for index, item in enumerate(items):
            value = item.value if isinstance(item, Sometimes) else item
            conditions = item.conditions if isinstance(item, Sometimes) else ()
            is_counted &= not any(condition.role is Role.LOOP for condition in conditions)
            if not any(isinstance(leaf, Named) for leaf in leaves(value)):
                step = str(index) if is_counted else "*"
                conditions += (_SHARED,) if _is_shared(value, conditions) else ()
                value = self.hold(
                    value, _Place(owner, None, step, [], conditions, is_entry=is_entry)
                )
            held.append(replace(item, value=value) if isinstance(item, Sometimes) else value)
            is_counted &= not isinstance(item, Sometimes)
        return tuple(held)

    def _forget_changing_attributes(self, module: Module) -> None:
        """A value that other code may rewrite is not the one that the constructor gave."""
        classes = [
            base for base in (module.cls.order if module.cls else []) if isinstance(base, Class)
        ]
        is_configured = self.machine.is_configured
        nodes = frozenset(cls.node for cls in classes)
        changing = {
            write.attr
            for file in {cls.scope.file for cls in classes}
            for owner, write in file.attribute_writes
            if (owner in nodes or (owner is None and write.attr in module.slots))
            and write.value not in self.machine.coverage.visited
            and (not is_configured or (owner and runs_in_forward(nodes, owner, write)))
        }
        if not is_configured:
            changing |= {name for name in module.reassigned if isinstance(name, str)}
        for name in changing:
            value = module.slots.get(name, MISSING)
            if value is MISSING and module.cls:
                value = find_member(self.machine, module.cls, name)
            if not any(map(_is_structure, leaves(value))):
                unknown = amended(attribute_of(module, name), text=f"self.{name}", receiver=None)
                held = value.declaration if isinstance(value, Symbol) else None
                module.slots[name] = amended(
                    unknown, hides=self.machine.escape(value), declaration=held
                )


def _is_shared(value: Value, conditions: tuple[Condition, ...]) -> bool:
    """Whether one module, made outside any loop, is entered in each round of one."""
    made = [
        item for leaf in leaves(value) if isinstance(leaf, Module) for item in leaf.site.conditions
    ]
    is_module = any(isinstance(leaf, Module) for leaf in leaves(value))
    is_entered, is_made = (
        any(item.role is Role.LOOP for item in side) for side in (conditions, made)
    )
    return is_module and is_entered and not is_made


def _named(owner: Declaration, key: Hashable, assignments: list[tuple[Value, Site]]) -> _Place:
    if isinstance(key, str | int):
        return _Place(owner, str(key), str(key), assignments)
    # A computed name is as good as a position. It is compared like a condition.
    computed = describe(key)
    label = Condition(f"named {computed.text}", computed, role=Role.CONTEXT)
    return _Place(owner, None, "*", assignments, (label,))


def _add(
    place: _Place, value: Value, kind: Kind, type_name: str, created: Site | None
) -> Declaration:
    owner = place.owner
    own = [site for held, site in place.assignments if any(leaf is value for leaf in leaves(held))]
    sites = own or [site for _, site in place.assignments]
    site = sites[-1] if sites else created or (owner.site if owner else None)
    assert site
    if created and isinstance(site.node, ast.Call) and created.statement is site.statement:
        site = created if place.is_entry else site
    decided = [item for item in site.conditions if item.role is Role.DECIDED]
    declaration = Declaration(
        kind=kind,
        type=type_name,
        title=_title(place) or type_name.rpartition(".")[2],
        family=Family.UNCLASSIFIED,
        conditions=(*decided, *place.conditions),
        site=site,
        name=place.name,
        path=".".join(part for part in (owner.path if owner else "", place.step) if part),
        owner=owner,
        created=created or site,
        assignments=sites,
        is_ambiguous=place.is_ambiguous,
    )
    if owner:
        owner.children.append(declaration)
    return declaration


def _title(place: _Place) -> str:
    if place.name or place.owner is None:
        return place.step
    computed = [item.test.text for item in place.conditions if item.text.startswith("named ")]
    if computed:
        return (
            computed[0].removeprefix("f").strip("'") if "'" in computed[0][:2] else "computed name"
        )
    index = next((name for name in "ijk" if f"[{name}]" not in place.owner.title), "…")
    return f"{place.owner.title}[{place.step.replace('*', index)}]"


def _source(declaration: Declaration, value: Value) -> ast.expr | None:
    match declaration.site.node:
        case ast.Assign([ast.Attribute()], source) | ast.AnnAssign(value=source):
            return None if is_constant(value) or len(declaration.assignments) > 1 else source
    return None


def _tied(leaf: Value, owner: Declaration | None) -> Value:
    return (
        amended(leaf, declaration=owner.children[-1])
        if owner and isinstance(leaf, Symbol)
        else leaf
    )


def _is_structure(value: Value) -> bool:
    if isinstance(value, Symbol):
        return value.origin is not None
    return isinstance(value, Module | Parameter) or _holds_structure(value)


def _holds_structure(value: Value) -> bool:
    return isinstance(value, tuple | List | Dict) and any(
        isinstance(part, Module | Parameter) and part.declaration is None for part in parts(value)
    )


def _alternatives(choice: Choice) -> Iterator[tuple[Value, tuple[Condition, ...]]]:
    """Each value of a choice once, with the conditions of the first way to it."""
    pending: list[tuple[Value, tuple[Condition, ...]]] = [(choice, ())]
    seen: set[int] = {id(MISSING)}
    while pending:
        value, conditions = pending.pop()
        if id(value) in seen:
            continue
        seen.add(id(value))
        if isinstance(value, Choice):
            pending.append((value.no, (*conditions, value.condition.opposite())))
            pending.append((value.yes, (*conditions, value.condition)))
        else:
            yield value, conditions
