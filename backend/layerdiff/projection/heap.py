"""Writes to cells, kept so that a branch can be undone and merged with its alternative."""

from collections.abc import Hashable

import msgspec

from layerdiff.projection.choices import choose
from layerdiff.projection.values import (
    ITEMS,
    MISSING,
    Cell,
    Condition,
    Dict,
    Instance,
    Module,
    Role,
    Sometimes,
    Value,
)

Slot = tuple[Cell, Hashable]
Writes = dict[Slot, Value]


class _Branch(msgspec.Struct):
    started: int
    before: Writes = msgspec.field(default_factory=dict)


class Heap:
    def __init__(self) -> None:
        self.clock = 0
        self.branch_count = 0
        self.version = 0
        """Changes with every write to a dictionary or to an object that is no module."""
        self._branches: list[_Branch] = []

    def tick(self) -> int:
        self.clock += 1
        return self.clock

    def write(self, cell: Cell, key: Hashable, value: Value) -> None:
        # A cell made inside the branch exists only there, so it has no other state to go back to.
        if self._branches and cell.born < self._branches[-1].started:
            self._branches[-1].before.setdefault((cell, key), cell.slots.get(key, MISSING))
        self.version += type(cell) is Instance or type(cell) is Dict
        if type(cell) is Module:
            cell.version += 1
        _put(cell, key, value)

    def begin(self) -> None:
        self.branch_count += 1
        self._branches.append(_Branch(self.tick()))

    def undo(self) -> Writes:
        """Ends the innermost branch, restores what was there, and returns what it wrote."""
        writes: Writes = {}
        self.version += 1
        for (cell, key), old in self._branches.pop().before.items():
            writes[cell, key] = cell.slots.get(key, MISSING)
            _put(cell, key, old)
        return writes

    def suspend(self) -> list[_Branch]:
        """Sets all branches aside, for work whose result holds in every one of them."""
        branches, self._branches = self._branches, []
        return branches

    def resume(self, branches: list[_Branch]) -> None:
        self._branches = branches


def merge(condition: Condition, key: Hashable, yes: Value, no: Value) -> Value:
    """One slot's value after two branches. Sequences keep what they have in common."""
    if key is not ITEMS:
        return choose(condition, yes, no)
    first, second = (side if isinstance(side, tuple) else () for side in (yes, no))
    shared = 0
    while shared < min(len(first), len(second)) and first[shared] is second[shared]:
        shared += 1
    if len(first) == len(second) and condition.role is not Role.LOOP:
        if not any(isinstance(item, Sometimes) for item in (*first[shared:], *second[shared:])):
            pairs = zip(first[shared:], second[shared:], strict=True)
            return first[:shared] + tuple(choose(condition, *pair) for pair in pairs)
    return (
        *first[:shared],
        *(under((condition,), item) for item in first[shared:]),
        *(under((condition.opposite(),), item) for item in second[shared:]),
    )


def under(conditions: tuple[Condition, ...], item: Value) -> Value:
    if isinstance(item, Sometimes):
        return Sometimes(item.value, conditions + item.conditions)
    return Sometimes(item, conditions) if conditions else item


def _put(cell: Cell, key: Hashable, value: Value) -> None:
    if value is MISSING:
        cell.slots.pop(key, None)
    else:
        cell.slots[key] = value
