"""Iteration, and the methods of lists and sets."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace

from layerdiff.projection import enums, laziness, limits, tensors
from layerdiff.projection.choices import holds_tensor, is_tensor, leaves, map_leaves, parts
from layerdiff.projection.classes import has_base
from layerdiff.projection.heap import merge, under
from layerdiff.projection.machine import Machine
from layerdiff.projection.protocols import defines, special, unwrap
from layerdiff.projection.symbols import combine, condition_for, describe, named
from layerdiff.projection.values import (
    ITEMS,
    MISSING,
    SCALARS,
    Arguments,
    Cell,
    Choice,
    Class,
    Condition,
    Dict,
    Instance,
    List,
    Module,
    Named,
    Role,
    Sometimes,
    Spread,
    Symbol,
    Tensor,
    Value,
    amended,
    is_definite,
    items_of,
)

_CONDITIONS = 64
"""Past this many conditions on its items, a list of plain values says no more than an unknown."""


def loop_over(iterable: Symbol, rounds: Symbol | None = None) -> Condition:
    rounds = rounds or combine("len({!s})", iterable, atomic=True)
    return Condition(f"for each of {iterable.text}", rounds, role=Role.LOOP)


def unknown_items(machine: Machine, iterable: Value, rounds: Symbol | None = None) -> list[Value]:
    loop = loop_over(describe(iterable), rounds)
    # Two nested loops over one iterable have different variables.
    depth = sum(guard.condition.test == loop.test for guard in machine.guards)
    item = combine("each({!s})" + "'" * depth, iterable, atomic=True)
    if is_tensor(iterable):
        return [Sometimes(part_of(iterable, "[*]"), (loop,))]
    return [Sometimes(item, (loop,))]


def part_of(value: Value, suffix: str) -> Value:
    """A part of what a card gives, which needs no card of its own."""

    def part(leaf: Value) -> Value:
        if isinstance(leaf, Tensor):
            return amended(leaf, port=leaf.port + suffix)
        if leaf is None or leaf is MISSING:
            return MISSING
        return leaf if is_tensor(leaf) else combine("{}{!s}", leaf, named(suffix), atomic=True)

    return map_leaves(value, part)


def iterate(machine: Machine, value: Value, is_fresh: bool = True) -> list[Value]:
    """The items of anything. Where their number is unknown, one `Sometimes` stands for all."""
    value = machine.narrow(value)
    if machine.is_configured and not isinstance(value, tuple | List):
        value = _as_iterable(machine, value)
    match value:
        case tuple():
            items = list(value)
        case List():
            source = value.source if is_fresh and machine.is_building else None
            items = list(source() if source else items_of(value))
            if value.reads_left is not None:
                value.reads_left -= 1
                if value.reads_left < 0:
                    machine.effect("exhausted", value)
                    machine.doubt("an iterator is read a second time, and may be used up")
        case str() if len(value) <= limits.ITEMS:
            items = list(value)
        case Dict():
            items = [present(key, entry, _key_value(key)) for key, entry in value.slots.items()]
        case Module() if ITEMS in value.slots:
            wants_names = value.layer is not None and value.layer.type.endswith("Dict")
            items = [entry_value(value, entry, wants_names) for entry in items_of(value)]
        case Instance(is_record=True):
            items = list(value.slots.values())
        case Choice() if 0 < len(_sequences_in(value)) <= limits.ALTERNATIVES:
            arms = (tuple(iterate(machine, arm)) for arm in (value.yes, value.no))
            merged = merge(value.condition, ITEMS, *arms)
            assert isinstance(merged, tuple)
            is_simple = (
                sum(len(item.conditions) for item in merged if isinstance(item, Sometimes))
                <= _CONDITIONS
            )
            items = (
                list(merged) if is_simple or holds_tensor(value) else unknown_items(machine, value)
            )
        case None:
            items = []
        case _:
            items = unknown_items(machine, value)
    machine.step(len(items) // 16)
    if len(items) > _CONDITIONS and all(isinstance(item, Sometimes) for item in items):
        return _condensed(machine, value, items)
    return items


def running(machine: Machine, value: Value) -> Iterable[Value]:
    """The items of anything for a loop, whose body may change those that are still to come."""
    items = iterate(machine, value, is_fresh=False)
    laziness.doubt_effects(machine, value)
    source = source_of(machine, value)
    return source() if source else items


def in_turn(machine: Machine, value: Value) -> Iterable[list[Value]]:
    """The items of anything in batches. An iterator gives one at a time, and may see each kept."""
    is_lazy = machine.is_building and isinstance(value, List) and value.reads_left is not None
    items = iterate(machine, value, is_fresh=not is_lazy)
    source = source_of(machine, value) if is_lazy else None
    return ([item] for item in source()) if source else [items]


def source_of(machine: Machine, value: Value) -> Callable[[], Iterator[Value]] | None:
    if not machine.is_building or defines(machine, value, "__iter__"):
        return None
    match unwrap(value):
        case List() as cell:
            return cell.source or (lambda: laziness.by_position(lambda: items_of(cell)))
        case Dict() as table:
            return lambda: laziness.by_key(machine, table, lambda key: key)
        case Module(layer=layer) as held if layer and layer.type.endswith(("List", "Sequential")):
            return lambda: _entries_now(machine, held)
    return None


def _entries_now(machine: Machine, container: Module) -> Iterator[Value]:
    count = len(items_of(container))
    for entry in laziness.by_position(lambda: items_of(container)):
        yield entry_value(container, entry)
        if len(items_of(container)) != count:
            machine.doubt("this loop changes the container that it runs over")
            return


def _as_iterable(machine: Machine, value: Value) -> Value:
    if defines(machine, value, "__iter__"):
        return special(machine, value, "__iter__")
    if isinstance(value, Instance) and value.cls and has_base(value.cls, "abc.Sequence"):
        count = special(machine, value, "__len__")
        if isinstance(count, int) and count <= limits.ITEMS:
            return tuple(special(machine, value, "__getitem__", place) for place in range(count))
    if isinstance(value, Class) and enums.is_enumeration(machine, value):
        return tuple(enums.members(machine, value))
    if value is None or isinstance(value, int | float):
        machine.refuse("TypeError", f"{describe(value).text} is not iterable")
    rows = tensors.convert(machine, "list", value)
    return unwrap(value) if rows is MISSING else rows


def _condensed(machine: Machine, whole: Value, items: list[Value]) -> list[Value]:
    """Loops over uncertain lists multiply them. Past some length, one item stands for all."""
    distinct = {id(item.value): item.value for item in items if isinstance(item, Sometimes)}
    machine.effect("each", whole)
    loop = loop_over(describe(whole))
    return [Sometimes(any_item(list(distinct.values()), named("i")), (loop,))]


def _sequences_in(choice: Choice) -> list[Value]:
    found = list(leaves(choice))
    is_short = len(found) <= limits.ALTERNATIVES
    return [leaf for leaf in found if is_short and isinstance(leaf, tuple | Cell)]


def _key_value(key: Value) -> Value:
    return combine("key({!s})", key.symbol, atomic=True) if isinstance(key, Spread) else key


def present(key: Value, entry: Value, item: Value) -> Value:
    """An item for a dictionary entry, under the conditions on which the entry exists."""
    if isinstance(key, Spread):
        return Sometimes(item, (loop_over(key.symbol),))
    conditions = []
    while isinstance(entry, Choice) and MISSING in (entry.yes, entry.no):
        is_yes = entry.no is MISSING
        conditions.append(entry.condition if is_yes else entry.condition.opposite())
        entry = entry.yes if is_yes else entry.no
    return under(tuple(conditions), item)


def entry_value(container: Module, entry: Value, wants_name: bool = False) -> Value:
    """What a container's entry holds, or its name."""
    if isinstance(entry, Sometimes):
        return replace(entry, value=entry_value(container, entry.value, wants_name))

    def held(leaf: Value) -> Value:
        if not isinstance(leaf, Named):
            return leaf
        return leaf.name if wants_name else container.slots.get(leaf.name, MISSING)

    return map_leaves(entry, held)


def any_item(items: Sequence[Value], selector: Symbol) -> Value:
    """Whichever of some items an unknown index selects."""
    values = [item.value if isinstance(item, Sometimes) else item for item in items]
    if not any(map(_is_structure, parts(tuple(values)))):
        return combine("{}[{!s}]", tuple(items), selector, atomic=True)
    chosen: Value = MISSING
    for position, value in reversed(list(enumerate(values))):
        test = combine("{} selects {}", selector, position)
        wording = "" if len(values) == 1 else f"{selector.text} is {position}"
        condition = replace(condition_for(test), text=wording, opposite_text="")
        is_last = position == len(values) - 1
        chosen = Choice(condition, value, value if is_last else chosen)
    return chosen


def _is_structure(value: Value) -> bool:
    """Whether it is more than a plain value, so that a symbol could not stand for it."""
    if isinstance(value, Symbol):
        return value.declaration is not None
    return not isinstance(value, tuple | Choice | Sometimes | slice)


def extend(machine: Machine, cell: Cell, items: Iterable[Value]) -> None:
    extended = (*items_of(cell), *items)
    if len(extended) > limits.ITEMS:
        raise limits.LimitReached(f"the limit of {limits.ITEMS:,} items in one list")
    machine.step(len(extended) // 256)
    machine.store(cell, ITEMS, extended)


def blur(machine: Machine, cell: Cell, action: str, *operands: Value) -> None:
    """After a change that cannot be followed, a list holds each item any number of times."""
    machine.effect(action, cell, *operands)
    machine.doubt(f"what {action} makes of this list is not known")
    loop = loop_over(combine("{}.{!s}{!s}", cell, named(action), operands, atomic=True))
    loop = replace(loop, text=f"after {action}")
    # The loop's key tells all that came before, so the items need no older conditions.
    values = (item.value if isinstance(item, Sometimes) else item for item in items_of(cell))
    items = list({id(value): value for value in values}.values())
    if items and not any(map(_is_structure, parts(tuple(items)))):
        items = [combine("each({!s})", loop.test, atomic=True)]
    machine.store(cell, ITEMS, tuple(under((loop,), item) for item in items))


def call_method(machine: Machine, cell: Cell, name: str, arguments: Arguments) -> Value:
    """The result of a method of a list or module list, or `MISSING` where it is not known."""
    items = items_of(cell)
    match name, arguments.positional:
        case "pop", [] if not items and machine.is_building:
            machine.refuse("IndexError", "there is nothing to pop")
        case "append" | "add", [item]:
            extend(machine, cell, [item])
        case "extend" | "update", [more]:
            for added in in_turn(machine, more):
                extend(machine, cell, added)
        case "insert", [int(index), item] if index == 0 or is_definite(items):
            if _is_in_unknown_loop(machine, cell):
                machine.effect("insert", index)
            machine.store(cell, ITEMS, (*items[:index], item, *items[index:]))
        case "insert", [index, item]:
            extend(machine, cell, [item])
            blur(machine, cell, name, index)
        case "pop", [] | [_]:
            return _pop(machine, cell, arguments.positional[0] if arguments.positional else -1)
        case "reverse", []:
            machine.effect("reverse")
            machine.store(cell, ITEMS, items[::-1])
        case "clear", []:
            machine.store(cell, ITEMS, ())
        case "copy", [] if isinstance(cell, List):
            return machine.new_list(items, cell.is_set)
        case "sort" | "remove" | "discard", _:
            blur(machine, cell, name, *arguments.values)
        case "index", [wanted] if all(isinstance(item, SCALARS) for item in (*items, wanted)):
            return items.index(wanted) if wanted in items else MISSING
        case _:
            return MISSING
    return None


def _is_in_unknown_loop(machine: Machine, cell: Cell) -> bool:
    """Whether what happens to a list now happens any number of times."""
    return any(
        guard.condition.role is Role.LOOP and guard.since > cell.born for guard in machine.guards
    )


def _pop(machine: Machine, cell: Cell, index: Value) -> Value:
    items = items_of(cell)
    if isinstance(index, int) and is_definite(items) and not _is_in_unknown_loop(machine, cell):
        if -len(items) <= index < len(items):
            index %= len(items)
            machine.store(cell, ITEMS, items[:index] + items[index + 1 :])
            return items[index]
    machine.effect("pop", cell, index)
    machine.doubt("which item pop removes is not known")
    return any_item(items, combine("pop({!s})", index, atomic=True))
