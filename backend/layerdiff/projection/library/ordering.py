"""Sorting, and the least and greatest of some items."""

from collections.abc import Callable, Mapping
from typing import Any

from layerdiff.projection import tensors
from layerdiff.projection.library.numbers import Implementation, hosted
from layerdiff.projection.machine import Machine
from layerdiff.projection.operators import on_host
from layerdiff.projection.protocols import unwrap
from layerdiff.projection.sequences import iterate
from layerdiff.projection.values import MISSING, Arguments, List, Value, is_definite, items_of


def ordered(
    machine: Machine, items: list[Value], options: Mapping[Any, Value]
) -> list[Value] | None:
    """The items as `sorted` would give them, or None if their order is not known."""
    reverse = options.get("reverse", False)
    ranks = _ranks(machine, items, options.get("key"))
    if ranks is None or not isinstance(reverse, bool):
        return None
    places = on_host(lambda: sorted(range(len(items)), key=ranks.__getitem__, reverse=reverse))
    return [items[place] for place in places] if isinstance(places, list) else None


def _ranks(machine: Machine, items: list[Value], key: Value) -> list[Any] | None:
    if not is_definite(items) or (key is not None and not machine.is_configured):
        machine.escape(key)
        return None
    machine.step(len(items))
    keys = items if key is None else [machine.call(key, Arguments([item])) for item in items]
    ranks = [_rank(machine, item) for item in keys]
    return None if any(rank is MISSING for rank in ranks) else ranks


def _rank(machine: Machine, value: Value, depth: int = 2) -> Value:
    value = unwrap(value)
    if isinstance(value, tuple | List) and depth:
        parts = items_of(value)
        # A part that cannot be ranked makes the host refuse, but only if it comes to that part.
        ranks = (_rank(machine, part, depth - 1) for part in parts)
        return tuple(object() if rank is MISSING else rank for rank in ranks)
    return (
        value if isinstance(value, int | float | str) else tensors.convert(machine, "float", value)
    )


def _sorted(machine: Machine, arguments: Arguments) -> Value:
    if len(arguments.positional) == 1:
        result = ordered(machine, iterate(machine, arguments.positional[0]), arguments.keywords)
        if result is not None:
            return machine.new_list(result)
    machine.escape(*arguments.values)
    return MISSING


def _extreme(pick: Callable[..., Any]) -> Implementation:
    def implementation(machine: Machine, arguments: Arguments) -> Value:
        if not machine.is_building:
            return hosted(pick)(machine, arguments)
        given = arguments.positional
        items = iterate(machine, given[0]) if len(given) == 1 else given
        if not items and "default" not in arguments.keywords:
            machine.refuse("ValueError", f"{pick.__name__} gets nothing to choose from")
        if not items:
            return arguments.keywords["default"]
        ranks = _ranks(machine, items, arguments.keywords.get("key"))
        if ranks is None:
            return MISSING
        place = on_host(lambda: pick(range(len(items)), key=ranks.__getitem__))
        return items[place] if isinstance(place, int) else MISSING

    return implementation


FUNCTIONS: dict[str, Implementation] = {
    "builtins.sorted": _sorted,
    "builtins.min": _extreme(min),
    "builtins.max": _extreme(max),
}
