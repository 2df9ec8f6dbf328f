"""Python's functions that make and consume sequences."""

import ast
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace

from layerdiff.projection import laziness, limits, operators, tensors
from layerdiff.projection.branches import for_each
from layerdiff.projection.choices import holds_tensor, is_tensor, map_leaves
from layerdiff.projection.control import Flow
from layerdiff.projection.library.numbers import Implementation
from layerdiff.projection.machine import Machine
from layerdiff.projection.mappings import entries_of
from layerdiff.projection.protocols import special, unwrap
from layerdiff.projection.sequences import (
    any_item,
    extend,
    iterate,
    loop_over,
    part_of,
    source_of,
    unknown_items,
)
from layerdiff.projection.sets import new_set
from layerdiff.projection.symbols import call_of, combine, describe, named
from layerdiff.projection.truth import Truth, all_of, any_of, truth_of
from layerdiff.projection.values import (
    ITEMS,
    MISSING,
    Arguments,
    Cell,
    Dict,
    Instance,
    List,
    Module,
    Range,
    Role,
    Sometimes,
    Symbol,
    Value,
    amended,
    is_definite,
    items_of,
)


def _range(machine: Machine, arguments: Arguments) -> Value:
    bounds = [tensors.as_integer(machine, unwrap(bound)) for bound in arguments.positional]
    if any(bound is None or isinstance(bound, float | str) for bound in bounds):
        machine.refuse("TypeError", "range takes only whole numbers")
    whole = [bound for bound in bounds if isinstance(bound, int)]
    if len(whole) == len(bounds) and (numbers := operators.on_host(range, *whole)) is not MISSING:
        assert isinstance(numbers, range)
        if len(numbers[: limits.ITEMS + 1]) <= limits.ITEMS:
            machine.step(len(numbers) // 16)
            return Range(numbers) if machine.is_building else tuple(numbers)
    whole_range = call_of(named("range"), arguments)
    rounds = describe(bounds[0]) if len(bounds) == 1 else None
    if len(bounds) == 2:
        length = combine("{} - {}", *reversed(bounds)) if bounds[0] != 0 else describe(bounds[1])
        rounds = amended(loop_over(whole_range).test, text=length.text, atomic=length.atomic)
    (item,) = unknown_items(machine, whole_range, rounds)
    match bounds, item:
        case [int(start), _, int(step)], Sometimes(Symbol() as index) as each if step > 1:
            return (replace(each, value=amended(index, stride=(step, start))),)
    return (item,)


def _length(machine: Machine, arguments: Arguments) -> Value:
    def length(value: Value) -> Value:
        if machine.is_configured and (known := _own_length(machine, value)) is not MISSING:
            return known
        value = unwrap(value)
        if isinstance(value, str):
            return len(value)
        if isinstance(value, tuple | List | Dict) or (
            isinstance(value, Module) and ITEMS in value.slots
        ):
            items = iterate(machine, value)
            if is_definite(items) and not (isinstance(value, List) and value.is_set):
                return len(items)
            match items:
                case [Sometimes(conditions=[loop])] if loop.role is Role.LOOP:
                    return loop.test
            # What the items are has no bearing on how many there are.
            counted = (
                replace(item, value=1) if isinstance(item, Sometimes) else 1 for item in items
            )
            if not (isinstance(value, List) and value.is_set):
                symbol = combine("len({!s})", tuple(counted), atomic=True, not_none=True)
                return amended(symbol, text=f"len({describe(value).text})")
        return (
            MISSING if value is MISSING else combine("len({!s})", value, atomic=True, not_none=True)
        )

    return (
        map_leaves(arguments.positional[0], length) if len(arguments.positional) == 1 else MISSING
    )


def _own_length(machine: Machine, value: Value) -> Value:
    if value is None or isinstance(value, int | float):
        machine.refuse("TypeError", f"{value!r} has no length")
    if isinstance(value, List) and value.reads_left is not None:
        machine.refuse("TypeError", "an iterator has no length")
    if isinstance(value, List) and value.is_set and machine.is_building:
        return len(iterate(machine, value))  # Members that are not known were doubted before.
    if isinstance(value, Instance) and value.is_record:
        return len(value.slots)
    found = special(machine, value, "__len__")
    return tensors.convert(machine, "len", value) if found is MISSING else found


def _collector(make: Callable[[Machine, list[Value]], Value]) -> Implementation:
    def implementation(machine: Machine, arguments: Arguments) -> Value:
        given = arguments.positional[0] if arguments.positional else ()
        return make(machine, iterate(machine, given))

    return implementation


def _tuple(machine: Machine, arguments: Arguments) -> Value:
    given = arguments.positional[0] if arguments.positional else ()
    # An unknown keeps its items' places when it stays one value.
    return (
        MISSING if isinstance(given, Symbol) and not given.array else tuple(iterate(machine, given))
    )


def _dictionary(machine: Machine, arguments: Arguments) -> Dict:
    given = [entry for source in arguments.positional for entry in entries_of(machine, source)]
    return machine.new_dict([*given, *arguments.keywords.items()])


def _plain_dictionary(machine: Machine, arguments: Arguments) -> Value:
    made = _dictionary(machine, arguments)
    made.is_plain = True
    return made


def _enumerate(machine: Machine, arguments: Arguments) -> Value:
    if not arguments.positional:
        return MISSING
    index = (*arguments.values, 0)[1]
    numbered: list[Value] = []
    for item in iterate(machine, arguments.positional[0]):
        if isinstance(item, Sometimes):
            tests = tuple(condition.test for condition in item.conditions)
            index = amended(combine("index({!s}, {!s})", index, tests), text="i", atomic=True)
            numbered.append(replace(item, value=(index, item.value)))
        else:
            numbered.append((index, item))
        index = operators.binary(machine, ast.Add(), index, 1, {})
    return tuple(numbered)


def _zip(machine: Machine, arguments: Arguments) -> Value:
    columns = [iterate(machine, value) for value in arguments.positional]
    if all(map(is_definite, columns)):
        if arguments.keywords.get("strict") is True and len(set(map(len, columns))) > 1:
            machine.refuse("ValueError", "zip gets sequences of different lengths")
        return tuple(zip(*columns, strict=False))
    if all(len(column) == 1 and isinstance(column[0], Sometimes) for column in columns):
        loops = [column[0] for column in columns if isinstance(column[0], Sometimes)]
        first, *rest = loops[0].conditions
        tests = tuple(condition.test for loop in loops for condition in loop.conditions)
        rounds = amended(combine("min{!s}", tests), text=first.test.text)
        together = replace(first, test=rounds) if len(set(tests)) > 1 else first
        return (Sometimes(tuple(loop.value for loop in loops), (together, *rest)),)
    machine.doubt("how many items zip gives is not known")
    definite = [column for column in columns if is_definite(column)]
    if definite:
        # The shortest known column bounds the rest, whose items are picked by position.
        return tuple(
            tuple(
                column[row] if is_definite(column) else any_item(column, describe(row))
                for column in columns
            )
            for row in range(min(map(len, definite)))
        )
    loop = loop_over(call_of(named("zip"), arguments))
    return (Sometimes(tuple(any_item(column, named("i")) for column in columns), (loop,)),)


def source_for(
    machine: Machine, name: str, arguments: Arguments, made: List
) -> Callable[[], Iterator[Value]] | None:
    """`enumerate` and `zip` read their sequences only as they are read themselves."""
    given = arguments.positional
    made.has_effects = any(isinstance(item, List) and item.has_effects for item in given)
    if name not in ("builtins.enumerate", "builtins.zip") or not is_definite(items_of(made)):
        return None
    rows = [row for row in items_of(made) if isinstance(row, tuple)]
    if name == "builtins.enumerate":
        source, start = source_of(machine, given[0]), (*arguments.values, 0)[1]
        return (lambda: enumerate(source(), start)) if source and isinstance(start, int) else None
    sources = [source_of(machine, item) for item in given]

    def columns() -> Iterator[Iterable[Value]]:
        for place, source in enumerate(sources):
            yield source() if source else [row[place] for row in rows]

    return (lambda: zip(*columns(), strict=False)) if any(sources) else None


def _reversed(machine: Machine, arguments: Arguments) -> Value:
    if len(arguments.positional) != 1:
        return MISSING
    return tuple(map(_backwards, reversed(iterate(machine, arguments.positional[0]))))


def _backwards(item: Value) -> Value:
    if not isinstance(item, Sometimes):
        return item
    conditions = (
        replace(loop, test=amended(combine("reversed({!s})", loop.test), text=loop.test.text))
        if loop.role is Role.LOOP
        else loop
        for loop in item.conditions
    )
    return replace(item, conditions=tuple(conditions))


def _map(machine: Machine, arguments: Arguments) -> Value:
    if len(arguments.positional) < 2:
        return MISSING
    function, *columns = arguments.positional
    results = machine.new_list(())

    def apply(row: Value) -> Flow:
        extend(machine, results, [machine.call(function, Arguments(iterate(machine, row)))])
        return Flow.NEXT

    if len(columns) == 1 and is_tensor(columns[0]) and (count := _unpacked_into(machine)):
        columns = [tuple(part_of(columns[0], f"[{index}]") for index in range(count))]
    for_each(machine, iterate(machine, _zip(machine, Arguments(columns))), apply)
    return results


def _unpacked_into(machine: Machine) -> int:
    """In `q, k, v = map(split, chunks)`, the targets tell how many chunks there are."""
    match machine.statement:
        case ast.Assign([ast.Tuple(targets)], value) if value is machine.node:
            return 0 if any(isinstance(target, ast.Starred) for target in targets) else len(targets)
    return 0


def _fold(
    machine: Machine, items: list[Value], combine_two: Callable[[Value, Value], Value], start: Value
) -> Value:
    running = Cell(machine.heap.tick())
    running.slots["total"] = start

    def add(item: Value) -> Flow:
        machine.store(running, "total", combine_two(running.slots["total"], item))
        return Flow.NEXT

    for_each(machine, items, add, ["total"], running)
    return running.slots["total"]


def _sum(machine: Machine, arguments: Arguments) -> Value:
    if not arguments.positional:
        return MISSING
    items = iterate(machine, arguments.positional[0])
    if not is_definite(items) and not holds_tensor(tuple(items)):
        return MISSING
    start = (*arguments.values, 0)[1]
    if start == 0 and items and is_tensor(items[0]):
        start, *items = items
    return _fold(machine, items, lambda a, b: operators.binary(machine, ast.Add(), a, b, {}), start)


def _reduce(machine: Machine, arguments: Arguments) -> Value:
    if len(arguments.positional) >= 2:
        function, given, *start = arguments.positional
        items = [*start, *iterate(machine, given)]
        if items and is_definite(items[:1]):
            return _fold(
                machine,
                items[1:],
                lambda *pair: machine.call(function, Arguments([*pair])),
                items[0],
            )
    machine.escape(*arguments.values)
    return MISSING


def _quantifier(together: Callable[[list[Truth]], Truth]) -> Implementation:
    def implementation(machine: Machine, arguments: Arguments) -> Value:
        items = iterate(machine, arguments.positional[0]) if arguments.positional else []
        laziness.doubt_effects(machine, (*arguments.positional, None)[0])
        return (
            together([truth_of(machine, item) for item in items]) if is_definite(items) else MISSING
        )

    return implementation


def _repeat(machine: Machine, arguments: Arguments) -> Value:
    if len(arguments.values) != 2:
        return MISSING
    item, count = arguments.values
    return operators.binary(machine, ast.Mult(), (item,), count, {})


def _chain(machine: Machine, arguments: Arguments) -> Value:
    return tuple(item for part in arguments.positional for item in iterate(machine, part))


FUNCTIONS: dict[str, Implementation] = {
    "builtins.range": _range,
    "builtins.len": _length,
    "builtins.list": _collector(Machine.new_list),
    "builtins.set": _collector(new_set),
    "builtins.frozenset": _collector(new_set),
    "builtins.tuple": _tuple,
    "builtins.dict": _plain_dictionary,
    "collections.OrderedDict": _dictionary,
    "builtins.enumerate": _enumerate,
    "builtins.zip": _zip,
    "builtins.reversed": _reversed,
    "builtins.map": _map,
    "builtins.sum": _sum,
    "functools.reduce": _reduce,
    "builtins.all": _quantifier(all_of),
    "builtins.any": _quantifier(any_of),
    "builtins.slice": lambda machine, arguments: operators.on_host(slice, *arguments.positional),
    "itertools.repeat": _repeat,
    "itertools.chain": _chain,
}
