"""Reads the `state_dict` of a configured model off the modules that its constructor made."""

import math

import msgspec

from layerdiff import catalog
from layerdiff.arrays import Array
from layerdiff.graph.records import Note
from layerdiff.graph.weights import ModuleWeights, Weights
from layerdiff.projection import limits, tensors
from layerdiff.projection.adapters.summaries import is_summary
from layerdiff.projection.machine import Machine
from layerdiff.projection.registration import (
    Holding,
    Registered,
    doubt_at,
    joined,
    registered,
    site_of,
)
from layerdiff.projection.symbols import describe, is_constant
from layerdiff.projection.trace import Trace
from layerdiff.projection.values import Class, Module, Parameter

_SAVING = ("state_dict", "_save_to_state_dict", "get_extra_state")
_LOADING = ("_load_from_state_dict", "load_state_dict")
_ORDER = (Holding.PARAMETER, Holding.BUFFER, Holding.VACANT, Holding.CHILD)


class _Entry(msgspec.Struct):
    array: Array
    weight: Parameter | None
    holders: tuple[tuple[Module, str], ...]
    """The modules on its way from the root, with their paths."""


class Inventory(msgspec.Struct):
    """Taken before the modules are readied for `forward`, which rewrites their slots."""

    machine: Machine
    entries: dict[str, _Entry] = msgspec.field(default_factory=dict)
    modules: list[tuple[str, Module]] = msgspec.field(default_factory=list)
    counts: dict[Module, int] = msgspec.field(default_factory=dict)
    vacant: set[str] = msgspec.field(default_factory=set)
    load_hooks: dict[Note, None] = msgspec.field(default_factory=dict)

    def take(
        self, module: Module, path: str = "", above: tuple[tuple[Module, str], ...] = ()
    ) -> dict[Parameter, int]:
        """Lists a module, and returns the sizes of the parameters in and below it."""
        if any(module is outer for outer, _ in above):
            doubt_at(self.machine, above[-1][0].site, f"{path} holds a module that is around it")
            return {}
        if len(self.modules) + len(self.entries) > limits.KEYS:
            raise limits.LimitReached(f"the limit of {limits.KEYS:,} modules and keys")
        self.modules.append((path, module))
        if module.layer_site is None and module.open is None:
            doubt_at(self.machine, module.site, "this module never calls super().__init__()")
        self._look_for_hooks(module, is_root=not above)
        holders = (*above, (module, path))
        sizes: dict[Parameter, int] = {}
        kept = (item for item in registered(self.machine, module) if item.holding in _ORDER)
        for item in sorted(kept, key=lambda item: _ORDER.index(item.holding)):
            key = joined(path, item.name)
            if isinstance(item.value, Module):
                sizes |= self.take(item.value, key, holders)
            elif item.holding is Holding.VACANT:
                self.vacant.add(key)
            elif array := self._array(module, item):
                weight = tensors.weight_of(item.value)
                self.entries[key] = _Entry(array, weight, holders)
                if weight and item.holding is Holding.PARAMETER:
                    sizes[weight] = math.prod(array.shape)
        self.counts[module] = sum(sizes.values())
        return sizes

    def _array(self, module: Module, item: Registered) -> Array | None:
        array = tensors.array_of(item.value)
        if array and array.repeats_elements:
            why = f"{item.name} is an expanded view, so torch cannot load a checkpoint into it"
            doubt_at(self.machine, site_of(module, item.name), why)
        if array and not array.is_numpy:
            return array
        weight = tensors.weight_of(item.value)
        source = weight.data if weight else item.value
        if ".Lazy" in (module.layer.type if module.layer else ""):
            why = "a lazy layer has no size before its first call"
        else:
            why = f"the shape of {item.name} is not known"
            options = (name for name, value in module.options.items() if not is_constant(value))
            if source is not None:
                why += f": it is {describe(source).text}"
            elif option := next(options, None):
                why += f": {option} is {module.layer_arguments[option].text}"
        doubt_at(self.machine, site_of(module, item.name), why)
        return None

    def _look_for_hooks(self, module: Module, is_root: bool) -> None:
        self.load_hooks.update(dict.fromkeys(module.load_hooks))
        if not module.cls or module.cls.member_names.isdisjoint(_SAVING + _LOADING):
            return
        for base in module.cls.order:
            if not isinstance(base, Class) or is_summary(base.scope.file):
                continue
            for name in base.members.keys() & {*_SAVING, *_LOADING}:
                line = (base.members[name] or [base.node])[-1].lineno
                file, title = base.scope.file.path, f"{base.name}.{name}"
                if name in _SAVING:
                    self.machine.claims.doubt(Note(file, line, f"{title} decides what is saved"))
                elif is_root or name != "load_state_dict":
                    self.load_hooks[Note(file, line, f"{title} may translate keys")] = None

    def weights(self) -> Weights:
        claims = self.machine.claims
        notes = list(claims.doubts)
        groups: dict[object, list[str]] = {}
        for key, entry in self.entries.items():
            groups.setdefault(entry.array.storage, []).append(key)
        return Weights(
            complete=not notes and not claims.failure,
            parameters=self.counts.get(self.modules[0][1], 0) if self.modules else 0,
            state={key: list(entry.array.shape) for key, entry in self.entries.items()},
            assumptions=[
                f"The version of torch is {catalog.torch_version()}.",
                *claims.assumptions,
            ],
            modules=[
                ModuleWeights(path, module.type, self.counts.get(module, 0))
                for path, module in self.modules
            ],
            tied=[keys for keys in groups.values() if len(keys) > 1],
            load_hooks=sorted(self.load_hooks),
            failure=claims.failure,
            notes=[claims.failure] if claims.failure else notes,
        )

    def attach(self, trace: Trace, weights: Weights) -> None:
        """Ties keys and counts to declarations, which exist only once the trace does."""
        trace.weights, trace.vacant = weights, self.vacant
        for key, entry in self.entries.items():
            holder, path = next(pair for pair in reversed(entry.holders) if pair[0].declaration)
            assert holder.declaration
            own = entry.weight.declaration if entry.weight else None
            rest = key.removeprefix(path).lstrip(".")
            if own and own.owner is holder.declaration and own.path.endswith(rest):
                trace.holders[key] = (own, "")
                if weights.complete and entry.weight and not entry.weight.is_buffer:
                    own.parameters = math.prod(entry.array.shape)
            else:
                trace.holders[key] = (holder.declaration, rest)
        for module, count in self.counts.items() if weights.complete else ():
            if module.declaration:
                module.declaration.parameters = count
