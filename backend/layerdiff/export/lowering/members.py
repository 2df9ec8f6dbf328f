"""The tree of registered modules, and the way from one module to what another holds."""

from collections import deque
from collections.abc import Hashable, Iterator
from dataclasses import dataclass, replace

from layerdiff.export.lowering.identities import identity
from layerdiff.export.program import SELF, Entry, Term, attribute, constant, index
from layerdiff.projection import layers
from layerdiff.projection.values import ITEMS, Module, Named, Parameter, Symbol, Value, items_of


@dataclass(frozen=True, eq=False)
class Member:
    holder: Module
    key: Hashable
    """A name, or a position in a container."""
    value: Value
    entry: Entry | None = None

    def term(self, holder: Term) -> Term:
        is_item = self.entry and self.entry.is_named and not str(self.key).isidentifier()
        if isinstance(self.key, str) and not is_item:
            return replace(attribute(holder, self.key), value=self.entry)
        return replace(index(holder, constant(self.key)), value=self.entry)


def is_dictionary(module: Module) -> bool:
    return module.layer is not None and module.layer.type.endswith("Dict")


def members_of(module: Module) -> list[Member]:
    """A container's entries in their order, then the other attributes."""
    found: dict[Hashable, Value] = {}
    for position, item in enumerate(items_of(module)):
        if isinstance(item, Named):
            found[item.name] = module.slots.get(item.name)
        else:
            found[position] = item
    is_named = is_dictionary(module)
    members = [
        Member(module, key, value, Entry(position, len(found), is_named, module.cls is None))
        for position, (key, value) in enumerate(found.items())
    ]
    others = (key for key in module.slots if key is not ITEMS and key not in found)
    return [*members, *(Member(module, key, module.slots[key]) for key in others)]


class Tree:
    def __init__(self, root: Module) -> None:
        self.root = root
        self.members: dict[Module, list[Member]] = {}
        self.homes: dict[Module | Parameter, Member] = {}
        """Where each is first held. It is built there, and shared from there."""
        self.needed: set[Member] = set()
        """The plain attributes that `forward` reads."""
        self._routes: dict[Module, dict[Hashable, tuple[Term, Member]]] = {}
        self._visit(root)

    def _visit(self, module: Module) -> None:
        self.members[module] = members_of(module)
        for member in self.members[module]:
            value = member.value
            if isinstance(value, Module | Parameter) and value is not self.root:
                if self.homes.setdefault(value, member) is member and isinstance(value, Module):
                    self._visit(value)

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
