"""The evaluator's model of torch modules: building them, holding them, and their own methods."""

from collections.abc import Hashable

from layerdiff.catalog import Layer
from layerdiff.catalog.signatures import parse_signature
from layerdiff.graph.families import Family
from layerdiff.projection import (
    mappings,
    overrides,
    registering,
    sequences,
    torch_layers,
)
from layerdiff.projection.binding import Binding, bind
from layerdiff.projection.choices import leaves, parts
from layerdiff.projection.classes import MODULE
from layerdiff.projection.machine import Machine
from layerdiff.projection.protocols import unwrap
from layerdiff.projection.sequences import entry_value, extend, iterate, present
from layerdiff.projection.symbols import describe, named
from layerdiff.projection.values import (
    ITEMS,
    MISSING,
    Arguments,
    Choice,
    Class,
    Dict,
    Module,
    Named,
    Parameter,
    Sometimes,
    Symbol,
    Value,
    is_definite,
    items_of,
)
from layerdiff.source.codebase import External

_MISSPELT = parse_signature("**options: any")
"""One keyword that a layer does not take must not cost the others their names."""
_SLIDING = (Family.CONVOLUTION, Family.POOLING)


def new_module(machine: Machine, cls: Class | None, type_name: str, layer: Layer | None) -> Module:
    module = Module(machine.heap.tick(), cls, type_name, machine.site())
    module.layer = layer
    module.is_unique = machine.is_building and not (
        cls and ("__eq__" in cls.member_names or cls.is_dataclass)
    )
    if is_container(module):
        module.slots[ITEMS] = ()
    machine.modules.append(module)
    return module


def is_container(module: Module) -> bool:
    return module.layer is not None and module.layer.family is Family.CONTAINER


def is_leaf(module: Module) -> bool:
    """Whether it is, or derives from, a torch layer that computes something itself."""
    return module.layer is not None and module.layer.type != MODULE and not is_container(module)


def is_uninitialized(module: Module) -> bool:
    return module.layer_site is None and module.open is None


def build(machine: Machine, layer: Layer, arguments: Arguments) -> Module:
    module = new_module(machine, None, layer.type, layer)
    initialize(machine, module, arguments)
    module.arguments = module.layer_arguments
    return module


def container_of(machine: Machine, original: Module, items: list[Value]) -> Module:
    """A slice of a container. It belongs to no module, so its entries keep their paths."""
    assert original.layer
    container = Module(machine.heap.tick(), None, original.layer.type, machine.site())
    container.layer, container.slots[ITEMS] = original.layer, tuple(items)
    container.layer_site = container.site
    return container


def slice_of(machine: Machine, original: Module, index: slice) -> Value:
    """A slice as torch makes it: of the same class, and for a `Sequential` with the same names."""
    assert original.layer
    cls = original.cls or External(original.type)
    part: Value = machine.new_list(iterate(machine, original)[index])
    if original.layer.type.endswith("Sequential"):
        entries = enumerate(items_of(original))
        keys = [item.name if isinstance(item, Named) else str(place) for place, item in entries]
        part = machine.new_dict(zip(keys[index], iterate(machine, part), strict=True))
    return machine.call(cls, Arguments([part]))


def initialize(machine: Machine, module: Module, arguments: Arguments) -> None:
    """Does what the constructor of the module's torch class does."""
    assert module.layer
    if module.layer_site:
        machine.effect("forgets its members")
        if module.inherited.slots or any(map(_is_registered, module.slots.values())):
            machine.doubt("torch's constructor runs twice, and forgets what was registered")
    module.layer_site = machine.site()
    if is_leaf(module):
        machine.escape(*arguments.values)
        signature = module.layer.signature
        binding = bind((signature, (*signature, *_MISSPELT)), arguments)
        as_given = dict(binding.values)
        _shorten_sizes(module.layer, binding, arguments)
        module.options, module.layer_arguments = binding.values, binding.arguments
        if machine.is_building:
            torch_layers.furnish(machine, module, as_given)
    elif not is_container(module):
        if arguments.values:
            machine.doubt("nn.Module is given arguments")
            machine.effect("Module", *arguments.values)
    elif module.layer.type.endswith("Parallel"):
        binding = bind((module.layer.signature,), arguments)
        set_member(machine, module, "module", binding.values.get("module", named("module")))
        module.layer_arguments = {k: v for k, v in binding.arguments.items() if k != "module"}
    elif module.layer.type.endswith("Sequential") and not _is_one_mapping(arguments.positional):
        if any(isinstance(name, str) for name in arguments.keywords):
            machine.refuse("TypeError", "Sequential takes no keyword arguments")
        append(machine, module, arguments.positional)
    else:
        match arguments.values:
            case [Dict(is_plain=True)] if module.layer.type.endswith("Sequential"):
                machine.refuse("TypeError", "Sequential takes an OrderedDict, but no other mapping")
            case [_, _, *_] if is_definite(arguments.values):
                machine.refuse("TypeError", "this container takes its entries as one argument")
        for given in arguments.values:
            if given is not None:
                fill(machine, module, given)


def _is_registered(value: Value) -> bool:
    return isinstance(value, Module | Parameter) or (isinstance(value, tuple) and bool(value))


def _shorten_sizes(layer: Layer, binding: Binding, given: Arguments) -> None:
    """To a two-dimensional layer, `(3, 3)` and `3` are the same size."""
    for parameter in layer.signature if layer.family in _SLIDING else ():
        match binding.values.get(parameter.name):
            case tuple((int(size), *_) as sizes) if all(item == size for item in sizes):
                if layer.type.endswith(f"{len(sizes)}d"):
                    binding.add(parameter.name, size, given, parameter.default)


def _is_one_mapping(values: list[Value]) -> bool:
    return len(values) == 1 and any(isinstance(unwrap(leaf), Dict) for leaf in leaves(values[0]))


def fill(machine: Machine, module: Module, given: Value) -> None:
    if mappings.is_mapping(module) or _is_one_mapping([given]):
        entries = mappings.entries_of(machine, given)
        if _sorts_keys(machine, module, given) and all(isinstance(key, str) for key, _ in entries):
            entries.sort(key=lambda entry: str(entry[0]))
        for key, value in entries:
            set_member(machine, module, key if isinstance(key, str) else describe(key), value, True)
    else:
        for items in sequences.in_turn(machine, given):
            append(machine, module, items)


def _sorts_keys(machine: Machine, module: Module, given: Value) -> bool:
    is_plain = machine.is_building and isinstance(given, Dict) and given.is_plain
    return is_plain and module.layer is not None and module.layer.type.endswith("ParameterDict")


def append(machine: Machine, container: Module, items: list[Value]) -> None:
    if items:
        overrides.doubt_replaced(machine, container, "add_module")
    items = [registering.as_entry(machine, container, item) for item in items]
    hold(tuple(items))
    extend(machine, container, items)


def hold(value: Value) -> None:
    for part in parts(value):
        if isinstance(part, Module):
            part.is_held = True


def set_member(
    machine: Machine, module: Module, name: Hashable, value: Value, is_entry: bool = False
) -> None:
    """`is_entry` tells `add_module` and `table[name] = value` from assigning an attribute."""
    if machine.is_building:
        value = registering.as_entry(machine, module, value) if is_entry else value
        if is_entry and isinstance(value, Module) and isinstance(name, str):
            registering.check(machine, module, "add_module", name, value)
        if (position := registering.position_of(module, name)) is not None:
            return set_entry(machine, module, position, value)
        registering.prepare(machine, module, name, value)
    site = machine.site(machine.statement) if _is_assignment(machine) else machine.site()
    earlier = module.assignments.setdefault(name, [])
    old = module.slots.get(name, MISSING)
    if earlier and old is not None and old is not MISSING and not machine.frame:
        previous = earlier[-1][1]
        is_repeat = previous.function is site.function and previous.conditions == site.conditions
        if is_repeat and previous.statement is not site.statement:
            module.reassigned.add(name)
        if previous.statement and previous.conditions[: len(site.conditions)] == site.conditions:
            machine.coverage.effects.setdefault(previous.statement, []).append(describe(old))
    if is_uninitialized(module) and any(
        isinstance(leaf, Module | Parameter) for leaf in leaves(value)
    ):
        machine.effect("too early")  # Torch refuses this until its own constructor has run.
    earlier.append((value, site))
    hold(value)
    if is_container(module) and machine.is_building:
        _enter(machine, module, name, value, is_entry)
    elif is_container(module) and old is MISSING and _is_entry(machine, module, value):
        extend(machine, module, [present(name, value, Named(name))])
    machine.store(module, name, value)
    return None


def _enter(
    machine: Machine, container: Module, name: Hashable, value: Value, is_entry: bool
) -> None:
    items, entry = items_of(container), Named(name)
    if value is MISSING:
        if entry in items and not all(isinstance(item, Named) for item in items):
            machine.doubt("deleting this entry leaves a gap in the names of the others")
        machine.store(container, ITEMS, tuple(item for item in items if item != entry))
    elif is_entry or any(isinstance(leaf, Module) for leaf in leaves(value)):
        machine.step(len(items) // 64)
        if entry not in items:
            extend(machine, container, [present(name, value, entry)])


def set_entry(machine: Machine, container: Module, position: int, value: Value) -> None:
    """Replaces an entry of a configured model's container. It keeps its name."""
    items = items_of(container)
    if value is MISSING:
        machine.doubt("deleting this entry leaves a gap in the names of the others")
    elif isinstance(entry := items[position], Named):
        set_member(machine, container, entry.name, value, is_entry=True)
    else:
        hold(value)
        kept = registering.as_entry(machine, container, value)
        machine.store(container, ITEMS, (*items[:position], kept, *items[position + 1 :]))


def drop_names(machine: Machine, container: Module) -> None:
    """Once an entry of a `Sequential` is deleted by its place, torch numbers all of them anew."""
    items = items_of(container)
    is_certain = not any(isinstance(item, Sometimes | Choice) for item in items)
    if container.layer and container.layer.type.endswith("Sequential") and is_certain:
        machine.store(container, ITEMS, tuple(entry_value(container, item) for item in items))
        for item in items:
            if isinstance(item, Named):
                machine.store(container, item.name, MISSING)
    doubt_renumbering(machine, container)


def doubt_renumbering(machine: Machine, container: Module) -> None:
    if any(isinstance(item, Named) for item in items_of(container)):
        machine.doubt("this renumbers entries that have names, which is not followed")


def _is_assignment(machine: Machine) -> bool:
    """Whether a statement is storing the member, rather than a call such as `add_module`."""
    return machine.node is machine.statement


def _is_entry(machine: Machine, container: Module, value: Value) -> bool:
    if not _is_assignment(machine) or mappings.is_mapping(container):
        return value is not None
    return any(
        isinstance(leaf, Module) or (isinstance(leaf, Symbol) and leaf.origin is not None)
        for leaf in leaves(value)
    )
