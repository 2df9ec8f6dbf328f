"""The tree of registered modules, and the way from one module to what another holds."""

from collections import deque
from collections.abc import Hashable, Iterator
from dataclasses import dataclass, replace

from layerdiff.export.lowering.identities import identity, resolved
from layerdiff.export.program import SELF, Entry, Term, attribute, constant, index
from layerdiff.projection import layers
from layerdiff.projection.values import (
    ITEMS,
    Module,
    Named,
    Parameter,
    Registration,
    Symbol,
    Value,
    items_of,
)


@dataclass(frozen=True, eq=False)
class Member:
    holder: Module
    key: Hashable
    """A name, or a position in a container."""
    value: Value
    entry: Entry | None = None
    is_inherited: bool = False
    """Whether torch's own code makes it, as a part of a layer."""

    @property
    def registration(self) -> Registration | None:
        """`BUFFER` or `TRANSIENT` if it is a buffer."""
        value, role = self.value, self.holder.roles.slots.get(self.key)
        if value is not None and role in (Registration.BUFFER, Registration.TRANSIENT):
            return role
        if isinstance(value, Parameter) and value.is_buffer and value.array is None:
            # Only a configured model has roles.
            persistent = value.arguments.get("persistent")
            is_saved = persistent is None or persistent.value.key == "True"
            return Registration.BUFFER if is_saved else Registration.TRANSIENT
        return None

    @property
    def is_saved(self) -> bool:
        """Whether it is a key of the `state_dict`."""
        is_parameter = isinstance(self.value, Parameter) and not self.value.is_buffer
        return is_parameter or self.registration is Registration.BUFFER

    def term(self, holder: Term) -> Term:
        is_item = self.entry and self.entry.is_named and not str(self.key).isidentifier()
        if isinstance(self.key, str) and not is_item:
            return replace(attribute(holder, self.key), value=self.entry)
        return replace(index(holder, constant(self.key)), value=self.entry)


def is_dictionary(module: Module) -> bool:
    return module.layer is not None and module.layer.type.endswith("Dict")


def members_of(module: Module, is_inner: bool) -> list[Member]:
    """A container's entries in their order, then the other attributes."""
    found: dict[Hashable, Value] = {}
    for position, item in enumerate(items_of(module)):
        if isinstance(item, Named):
            found[item.name] = module.slots.get(item.name)
        else:
            found[position] = item
    is_named = is_dictionary(module)
    members = [
        Member(
            module,
            key,
            resolved(value),
            Entry(position, len(found), is_named, module.cls is None),
            is_inner,
        )
        for position, (key, value) in enumerate(found.items())
    ]
    others = (key for key in module.slots if key is not ITEMS and key not in found)
    members += [Member(module, key, resolved(module.slots[key])) for key in others]
    return members + [
        Member(module, key, value, is_inherited=True)
        for key, value in module.inherited.slots.items()
        if key not in module.slots and isinstance(value, Module | Parameter)
    ]


class Tree:
    def __init__(self, root: Module) -> None:
        self.root = root
        self.members: dict[Module, list[Member]] = {}
        self.homes: dict[Module | Parameter, Member] = {}
        """Where each is first held. It is built there, and shared from there."""
        self.needed: set[Member] = set()
        """The plain attributes that `forward` reads."""
        self._routes: dict[Module, dict[Hashable, tuple[Term, Member]]] = {}
        self._visit(root, False)

    def _visit(self, module: Module, is_inner: bool) -> None:
        self.members[module] = members_of(module, is_inner)
        for member in self.members[module]:
            value = member.value
            if isinstance(value, Module | Parameter) and value is not self.root:
                first = self.homes.setdefault(value, member)
                if first is member and isinstance(value, Module):
                    self._visit(value, member.is_inherited)
                elif isinstance(value, Parameter) and member.is_inherited > first.is_inherited:
                    self.homes[value] = member  # Its layer makes it, whoever names it first.

    def lineage(self, module: Module) -> list[Module]:
        """From the root down to the module."""
        if module is self.root:
            return [module]
        return [*self.lineage(self.homes[module].holder), module]

    def home_path(self, start: Module, module: Module) -> Term:
        if module is start:
            return SELF
        home = self.homes[module]
        return home.term(self.home_path(start, home.holder))

    def is_unit(self, module: Module) -> bool:
        return module is self.root or module.cls is not None or not layers.is_leaf(module)

    def reach(self, start: Module, value: Value) -> Term | None:
        """The shortest way from `self`, if there is one."""
        if value is start:
            return SELF
        if start not in self._routes:
            self._routes[start] = {}
            for term, member in self._below(start):
                self._routes[start].setdefault(identity(member.value), (term, member))
        if (route := self._routes[start].get(identity(value))) is None:
            return None
        self.needed.add(route[1])
        return route[0]

    def _below(self, start: Module) -> Iterator[tuple[Term, Member]]:
        pending, seen = deque([(SELF, start)]), {start}
        while pending:
            path, module = pending.popleft()
            for member in self.members.get(module, []):
                if isinstance(member.value, Module | Parameter | Symbol):
                    yield member.term(path), member
                if isinstance(member.value, Module) and member.value not in seen:
                    seen.add(member.value)
                    pending.append((member.term(path), member.value))
