"""Sets. As written they are lists with a mark; a configured target needs their real members."""

from collections.abc import Hashable, Iterable

from layerdiff.projection.machine import Machine
from layerdiff.projection.mappings import key_for
from layerdiff.projection.sequences import iterate
from layerdiff.projection.values import (
    ITEMS,
    MISSING,
    Arguments,
    List,
    Symbol,
    Value,
    items_of,
)

OPERATORS = {"|": "union", "&": "intersection", "-": "difference", "^": "symmetric_difference"}
ORDERS = {"<=": "issubset", ">=": "issuperset"}
_CHANGES = {
    "add": "union",
    "update": "union",
    "discard": "difference",
    "remove": "difference",
    "difference_update": "difference",
    "intersection_update": "intersection",
}
Members = dict[Hashable, Value]


def new_set(machine: Machine, items: Iterable[Value]) -> List:
    listed = list(items)
    members = _members(listed) if machine.is_configured else None
    if members is None:
        machine.doubt("which members of this set are equal is not known")
        return machine.new_list(listed, is_set=True)
    return machine.new_list(_ordered(members), is_set=True)


def _members(items: Iterable[Value]) -> Members | None:
    members: Members = {}
    for item in items:
        members.setdefault(key_for(item), item)
    return None if any(isinstance(key, Symbol) for key in members) else members


def _ordered(members: Members) -> list[Value]:
    """Numbers come in the order that Python gives them. That of strings differs from run to run."""
    is_numbers = all(isinstance(key, int | float) for key in members)
    return [members[key] for key in (set(members) if is_numbers else members)]


def call_method(machine: Machine, cell: List, name: str, arguments: Arguments) -> Value:
    """The result of a set's method, or `MISSING` where it is not known."""
    is_single = name in ("add", "discard", "remove")
    given = [[item] if is_single else iterate(machine, item) for item in arguments.positional]
    columns = [
        members for items in (items_of(cell), *given) if (members := _members(items)) is not None
    ]
    if len(columns) <= len(given):
        return MISSING
    result, *others = columns
    machine.step(sum(map(len, columns)) // 16)
    if name == "remove" and not others[0].keys() <= result.keys():
        machine.refuse("KeyError", "the set has no such member")
    for other in others:
        match _CHANGES.get(name, name):
            case "issubset":
                return result.keys() <= other.keys()
            case "issuperset":
                return result.keys() >= other.keys()
            case "isdisjoint":
                return result.keys().isdisjoint(other)
            case "union":
                result = result | other
            case "intersection":
                result = {key: item for key, item in result.items() if key in other}
            case "difference":
                result = {key: item for key, item in result.items() if key not in other}
            case "symmetric_difference":
                both = result | other
                result = {key: both[key] for key in both if (key in result) != (key in other)}
            case _:
                return MISSING
    if name in _CHANGES:
        machine.store(cell, ITEMS, tuple(_ordered(result)))
        return None
    return (
        machine.new_list(_ordered(result), is_set=True) if name in OPERATORS.values() else MISSING
    )
